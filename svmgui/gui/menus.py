"""The explorer's own commands, menu by menu, and the toolbar. Features add theirs afterwards."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QSizePolicy, QToolBar, QWidget

from svmgui import __version__
from svmgui.document.look import VIEWS, applies
from svmgui.features import TABS
from svmgui.gui.commands import Command, Commands, Entries
from svmgui.gui.files.classifying import Classifying
from svmgui.gui.files.exporting import Exporting
from svmgui.gui.files.opening import Opening
from svmgui.gui.files.saving import Saving, recent_files
from svmgui.gui.help import ShortcutSheet
from svmgui.gui.language import language_menu
from svmgui.gui.results import Results
from svmgui.gui.sidebar.class_list import ClassList
from svmgui.gui.sidebar.sidebar import LAYERS
from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.stage.strip import Strip
from svmgui.gui.widgets.basics import Places
from svmgui.gui.widgets.dialog import message
from svmgui.gui.widgets.offer import FigureOffer, list_offers
from svmgui.gui.workspace import Workspace
from svmgui.plot.theme import DARK
from svmgui.plot.viewport import zoomed
from svmgui.runtime.language import later, tr, tr_in

_VIEW_TIPS = {
    "regions": later("The class of every place, with boundaries and margins"),
    "votes": later("How many duels the winner, or one class, wins"),
    "probability": later("The calibrated probability of the top class, or of one class"),
    "compare": later("Strategies, kernels, losses, or values of C, γ or ν, side by side"),
}
_LINE = "|"
_SLACK = " "
_TOOLBAR = (
    *("samples", "open", "export", _LINE),
    *("tool-point", "tool-brush", "tool-erase", "tool-select", "snap", _LINE),
    *("undo", "redo", _SLACK),
    *(f"view-{view}" for view in VIEWS),
    *(_SLACK, "fit-to-data"),
)


def file_menu(
    window: QWidget,
    workspace: Workspace,
    opening: Opening,
    saving: Saving,
    exporting: Exporting,
    classifying: Classifying,
) -> Entries:
    """The commands that bring work in and write results out."""

    def has_rows() -> bool:
        return workspace.document.unlabelled is not None

    yield Command("new", tr("New"), "Ctrl+N", opening.new)
    yield Command(
        "open", tr("Open…"), "Ctrl+O", opening.choose, tr("Open a table, a project or a model")
    )
    yield _recent_menu(window, opening)
    yield Command(
        "samples",
        tr("Samples…"),
        "Ctrl+Shift+O",
        opening.choose_sample,
        tr("Lessons, and data that each make a point"),
    )
    yield Command("generate", tr("Generate…"), "Ctrl+G", opening.generate, needs_data=True)
    yield None
    yield Command(
        "choose-columns", tr("Choose columns…"), "Ctrl+K", opening.choose_columns, needs_data=True
    )
    yield Command(
        "load-test-set", tr("Load a test set…"), "Ctrl+T", opening.choose_test_set, needs_data=True
    )
    yield None
    yield Command("classify", tr("Classify a table…"), "Ctrl+Shift+T", classifying.choose)
    yield Command(
        "save-classified",
        tr("Save the classified rows…"),
        "Ctrl+Shift+E",
        classifying.save,
        enabled=has_rows,
    )
    yield Command(
        "clear-classified",
        tr("Clear the classified rows"),
        "Shift+U",
        classifying.clear,
        enabled=has_rows,
    )
    yield None
    yield Command("save", tr("Save"), "Ctrl+S", saving.save, needs_data=True)
    yield Command("save-as", tr("Save as…"), "Ctrl+Shift+S", saving.save_as, needs_data=True)
    yield Command(
        "revert",
        tr("Revert to saved"),
        "Ctrl+Shift+R",
        opening.revert,
        enabled=lambda: workspace.path is not None,
    )
    yield Command(
        "export",
        tr("Export…"),
        "Ctrl+E",
        exporting.choose,
        tr("Write the model, the picture or the points"),
    )
    yield None
    yield Command("quit", tr("Quit"), "Ctrl+Q", window.close)


def _recent_menu(window: QWidget, opening: Opening) -> QMenu:
    menu = QMenu(tr("Open recent"), window)

    def fill() -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(str(path).replace("&", "&&"), partial(opening.open, path))
        if menu.isEmpty():
            menu.addAction(tr("None yet")).setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


def edit_menu(
    window: QWidget,
    workspace: Workspace,
    opening: Opening,
    exporting: Exporting,
    back_out: Callable[[], None],
) -> Entries:
    """The commands for undo, the clipboard and the selection."""
    yield Command(
        "undo",
        tr("Undo"),
        "Ctrl+Z",
        workspace.undo,
        enabled=lambda: workspace.history.can_undo,
        button_text="↶",
    )
    yield Command(
        "redo",
        tr("Redo"),
        "Ctrl+Shift+Z; Ctrl+Y",
        workspace.redo,
        enabled=lambda: workspace.history.can_redo,
        button_text="↷",
    )
    yield None
    yield Command("copy-picture", tr("Copy the picture"), "Ctrl+C", exporting.copy_picture)
    yield _figures_menu(window)
    yield Command(
        "copy-python", tr("Copy as Python"), "Ctrl+Shift+C", exporting.copy_python, needs_data=True
    )
    yield Command(
        "copy-command",
        tr("Copy as command"),
        "Ctrl+Shift+K",
        exporting.copy_command,
        needs_data=True,
    )
    yield Command("paste", tr("Paste cells"), "Ctrl+V", opening.paste)
    yield None
    yield Command(
        "select-all",
        tr("Select all"),
        "Ctrl+A",
        lambda: workspace.select(np.arange(len(workspace.document.X))),
    )
    yield Command("back-out", tr("Back to the whole"), "Esc", back_out)
    yield Command(
        "delete-selection",
        tr("Delete the selection"),
        "Del; Backspace",
        partial(_edit_selection, workspace, delete=True),
        needs_data=True,
    )
    yield Command(
        "relabel-selection",
        tr("Give the selection the picked class"),
        "L",
        partial(_edit_selection, workspace, delete=False),
        needs_data=True,
    )


def _figures_menu(window: QWidget) -> QMenu:
    """The charts and tables that are in sight. The menu is filled afresh whenever it opens."""
    menu = QMenu(tr("Copy or save a &figure"), window)

    def height_of(offer: FigureOffer) -> int:
        return offer.widget.mapTo(window, QPoint()).y()

    def fill() -> None:
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        offers = [offer for offer in window.findChildren(FigureOffer) if offer.is_open]
        list_offers(menu, sorted(offers, key=height_of))
        if not offers:
            menu.addAction(tr("No chart or table is in sight")).setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


def classes_menu(workspace: Workspace, classes: ClassList) -> Entries:
    """The commands that act on the picked class. The list of classes offers them too."""
    yield Command("add-class", tr("Add class"), "A", classes.add, needs_data=True)
    yield Command("rename-class", tr("Rename class"), "F2", classes.rename, needs_data=True)
    yield Command("recolour-class", tr("Colour of class…"), "C", classes.recolour, needs_data=True)
    yield Command(
        "unknown-class", tr("Mark class as unknown"), "U", classes.mark_unknown, needs_data=True
    )
    yield Command(
        "swap-signs",
        tr("Swap +1 and −1"),
        "Shift+X",
        classes.swap_signs,
        enabled=lambda: bool(workspace.document.signs),
        needs_data=True,
    )
    yield Command("delete-class", tr("Delete class"), "Shift+Del", classes.delete, needs_data=True)


def class_picks(workspace: Workspace) -> Entries:
    """The commands that pick one of the first nine classes."""
    yield None
    for k in range(9):
        yield Command(
            f"pick-class-{k + 1}",
            tr("Pick class {number}", number=k + 1),
            str(k + 1),
            partial(workspace.pick_class, k),
        )


def _edit_selection(workspace: Workspace, *, delete: bool) -> None:
    rows = workspace.selection
    label = workspace.current_class
    if len(rows):
        workspace.edit(
            lambda document: document.removed(rows) if delete else document.relabelled(rows, label)
        )


def tools_menu(results: Results, canvas: Canvas) -> Entries:
    """The commands that choose what the mouse does on the canvas, and start or stop slow work."""
    workspace = results.workspace

    def is_in_sight() -> bool:
        """Whether the canvas is in sight, so that a tool can be seen to be on."""
        return workspace.look.view != "compare"

    tools = {  # each one's title, key and tip
        "point": (
            tr_in("tool", "Point"),
            "P",
            tr("Click to add a point, drag one to move it, drag empty space to pan"),
        ),
        "brush": (tr_in("tool", "Brush"), "B", tr("Spray points of the picked class")),
        "erase": (tr_in("tool", "Erase"), "E", tr("Rub points out")),
        "select": (
            tr_in("tool", "Select"),
            "S",
            tr("Select points, to move, relabel or delete them"),
        ),
    }
    for tool, (title, keys, tip) in tools.items():
        using = partial(lambda tool: is_in_sight() and canvas.tool == tool, tool)
        yield Command(
            f"tool-{tool}",
            title,
            keys,
            partial(canvas.tools.use_tool, tool),
            tip,
            using,
            is_in_sight,
            obstacle=partial(canvas.tools.why_no_tool, tool),
            needs_data=True,
        )
    yield None
    for name, title, keys, factor in (
        ("larger-brush", tr("Larger brush"), "]", 1.25),
        ("smaller-brush", tr("Smaller brush"), "[", 0.8),
    ):
        resize = partial(canvas.tools.resize_tool, factor)
        yield Command(name, title, keys, resize, enabled=is_in_sight, needs_data=True)
    yield Command(
        "snap",
        tr("Snap to grid"),
        "G",
        lambda: canvas.tools.use_snap(not canvas.tools.snap),
        checked=lambda: canvas.tools.snap,
        enabled=is_in_sight,
        button_text=tr("Snap"),
        obstacle=canvas.tools.why_no_snap,
        needs_data=True,
    )
    yield Command(
        "pin-probe",
        tr("Pin the probe"),
        "X",
        partial(_toggle_pin, workspace),
        checked=lambda: workspace.pinned,
    )
    yield None
    yield Command(
        "cross-validate", tr("Cross-validate"), "Ctrl+R", results.validate, needs_data=True
    )
    yield Command("cancel-fit", tr("Cancel the fit"), "Ctrl+.", results.cancel)


def _toggle_pin(workspace: Workspace) -> None:
    centre = (workspace.box.x, workspace.box.y)
    workspace.move_probe(workspace.probe or centre, pinned=not workspace.pinned)


def view_menu(
    window: QWidget,
    workspace: Workspace,
    strip: Strip,
    places: Places,
    toggle_theme: Callable[[], None],
) -> Entries:
    """The commands that change how the work is looked at. None of them is an undo step."""
    for number, (view, title) in enumerate(VIEWS.items(), 1):
        show = partial(workspace.change_look, view=view)
        showing = partial(lambda view: workspace.look.view == view, view)
        yield Command(
            f"view-{view}",
            tr(title),
            f"Ctrl+{number}",
            show,
            tr(_VIEW_TIPS[view]),
            showing,
            applies=partial(_offers_view, workspace, view),
        )
    yield None
    for name, layer in LAYERS.items():
        shown = partial(lambda name: getattr(workspace.look, name), name)
        toggle = partial(_toggle_layer, workspace, name)
        offered = partial(lambda name: applies(name, workspace.document, workspace.look), name)
        yield Command(
            f"layer-{name}", tr(layer.title), layer.key, toggle, tr(layer.tip), shown, offered
        )
    yield Command(
        "next-machine",
        tr("Next machine"),
        ".",
        partial(strip.step, 1),
        enabled=lambda: workspace.look.view != "compare",
    )
    yield Command(
        "previous-machine",
        tr("Previous machine"),
        ",",
        partial(strip.step, -1),
        enabled=lambda: workspace.look.view != "compare",
    )
    yield None
    yield Command(
        "fit-to-data",
        tr("Fit to data"),
        "F; Ctrl+0",
        workspace.fit_to_data,
        tr("Pan and zoom to show every point"),
    )
    yield Command("zoom-in", tr("Zoom in"), "+; Ctrl++; Ctrl+=", partial(_zoom, workspace, 0.8))
    yield Command("zoom-out", tr("Zoom out"), "-; Ctrl+-", partial(_zoom, workspace, 1.25))
    yield None
    for number, (name, tab) in enumerate(TABS.items(), 1):
        pick = partial(workspace.change_panels, tab=name)
        yield Command(f"tab-{name}", tr("{title} tab", title=tr(tab.title)), f"Alt+{number}", pick)
    yield Command(
        "enlarge-tab",
        tr("Enlarge the tab"),
        "F6",
        lambda: places.swap(not places.are_swapped),
        tr("Let this tab and the canvas change places"),
        checked=lambda: places.are_swapped,
        button_text="⇄",
    )
    yield None
    yield Command(
        "dark-theme",
        tr("Dark theme"),
        "Ctrl+D",
        toggle_theme,
        checked=lambda: workspace.theme is DARK,
    )
    yield language_menu(window)


def _offers_view(workspace: Workspace, view: str) -> bool:
    """Two classes have no votes to count. The view that is in use stays in sight."""
    return view != "votes" or workspace.has_many_classes or workspace.look.view == view


def _toggle_layer(workspace: Workspace, layer: str) -> None:
    workspace.change_look(**{layer: not getattr(workspace.look, layer)})


def _zoom(workspace: Workspace, factor: float) -> None:
    box = workspace.box
    workspace.show_box(zoomed(box, workspace.document.scaling, factor, (box.x, box.y)))


def help_menu(window: QMainWindow) -> Entries:
    """The commands that tell of the program itself."""
    about = f"svmgui {__version__}\n" + tr("An explorer for support vector machines. MIT licence.")
    yield Command("shortcuts", tr("Shortcuts"), "F1", lambda: ShortcutSheet(window).open())
    yield Command(
        "about",
        tr("About"),
        "Shift+F1",
        lambda: message(window, tr("About svmgui"), about, QMessageBox.Icon.NoIcon).open(),
    )


def toolbar(commands: Commands) -> QToolBar:
    """A bar with a button for each of the commonest commands."""
    bar = QToolBar(tr("Tools"), movable=False)
    bar.setObjectName("tools")
    bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
    for name in _TOOLBAR:
        if name == _LINE:
            bar.addSeparator()
        elif name == _SLACK:
            spacer = QWidget()
            spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            bar.addWidget(spacer)
        else:
            action = commands.actions[name]
            bar.addAction(action)
            bar.widgetForAction(action).setAccessibleName(action.text().rstrip("…"))
    return bar
