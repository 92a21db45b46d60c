"""The explorer's own commands, menu by menu. Features add theirs afterwards."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QWidget

from svmgui import __version__
from svmgui.document.duels import duels_of
from svmgui.document.look import VIEWS, applies
from svmgui.features import TABS
from svmgui.gui.commands import Command, DataCommand, Entries
from svmgui.gui.files.classifying import Classifying
from svmgui.gui.files.exporting import Exporting
from svmgui.gui.files.opening import Opening
from svmgui.gui.files.saving import Saving, recent_files
from svmgui.gui.help import ShortcutSheet
from svmgui.gui.results import Results
from svmgui.gui.sidebar.class_list import ClassList
from svmgui.gui.sidebar.sidebar import LAYERS
from svmgui.gui.stage.strip import Strip
from svmgui.gui.stage.tools import Tools
from svmgui.gui.widgets.dialog import message
from svmgui.gui.widgets.offer import FigureOffer, list_offers
from svmgui.gui.workspace import Workspace
from svmgui.plot.viewport import zoomed
from svmgui.runtime.language import tr, tr_in


def file_menu(
    window: QWidget,
    workspace: Workspace,
    opening: Opening,
    saving: Saving,
    exporting: Exporting,
    classifying: Classifying,
) -> Entries:
    """The commands that bring work in and write results out."""
    on_rows = partial(Command, enabled=lambda: workspace.whole.unlabelled is not None)
    yield Command("new", tr("New"), "Ctrl+N", opening.new)
    yield Command("open", tr("Open…"), "Ctrl+O", opening.choose)
    yield _recent_menu(window, opening)
    yield Command("samples", tr("Samples…"), "Ctrl+Shift+O", opening.choose_sample)
    yield DataCommand("generate", tr("Generate…"), "Ctrl+G", opening.generate)
    yield None
    yield DataCommand("choose-columns", tr("Choose columns…"), "Ctrl+K", opening.choose_columns)
    yield DataCommand("load-test-set", tr("Load a test set…"), "Ctrl+T", opening.choose_test_set)
    yield None
    yield Command("classify", tr("Classify a table…"), "Ctrl+Shift+T", classifying.choose)
    yield on_rows(
        "save-classified", tr("Save the classified rows…"), "Ctrl+Shift+E", classifying.save
    )
    yield on_rows(
        "clear-classified", tr("Clear the classified rows"), "Shift+U", workspace.clear_unlabelled
    )
    yield None
    yield DataCommand("save", tr("Save"), "Ctrl+S", saving.save)
    yield DataCommand("save-as", tr("Save as…"), "Ctrl+Shift+S", saving.save_as)
    yield Command(
        "revert", tr("Revert to saved"), "Ctrl+Shift+R", opening.revert, lambda: workspace.path
    )
    yield Command("export", tr("Export…"), "Ctrl+E", exporting.choose)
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

    def select_all() -> None:
        workspace.select(np.arange(len(workspace.document.X)))

    def delete() -> None:
        if len(rows := workspace.selection):
            workspace.edit(lambda document: document.removed(rows))

    def relabel() -> None:
        if len(rows := workspace.selection):
            workspace.edit(lambda document: document.relabelled(rows, workspace.current_class))

    yield Command("undo", tr("Undo"), "Ctrl+Z", workspace.undo, lambda: workspace.history.can_undo)
    yield Command(
        "redo",
        tr("Redo"),
        "Ctrl+Shift+Z; Ctrl+Y",
        workspace.redo,
        lambda: workspace.history.can_redo,
    )
    yield None
    yield Command("copy-picture", tr("Copy the picture"), "Ctrl+C", exporting.copy_picture)
    yield _figures_menu(window)
    yield DataCommand("copy-python", tr("Copy as Python"), "Ctrl+Shift+C", exporting.copy_python)
    yield DataCommand("copy-command", tr("Copy as command"), "Ctrl+Shift+K", exporting.copy_command)
    yield Command("paste", tr("Paste cells"), "Ctrl+V", opening.paste)
    yield None
    yield Command("select-all", tr("Select all"), "Ctrl+A", select_all)
    yield Command("back-out", tr("Back to the whole"), "Esc", back_out)
    yield DataCommand("delete-selection", tr("Delete the selection"), "Del; Backspace", delete)
    yield DataCommand("relabel-selection", tr("Give the selection the picked class"), "L", relabel)


def _figures_menu(window: QWidget) -> QMenu:
    """The charts and tables that are in sight. The menu is filled afresh whenever it opens."""
    menu = QMenu(tr("Copy or save a &figure"), window)

    def fill() -> None:
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        offers = [offer for offer in window.findChildren(FigureOffer) if offer.is_open]
        offers.sort(key=lambda offer: offer.widget.mapTo(window, QPoint()).y())
        list_offers(menu, offers)
        if not offers:
            menu.addAction(tr("No chart or table is in sight")).setEnabled(False)

    menu.aboutToShow.connect(fill)
    return menu


def classes_menu(workspace: Workspace, classes: ClassList) -> Entries:
    """The commands that act on the picked class. The list of classes offers them too."""
    on_signs = partial(DataCommand, enabled=lambda: workspace.whole.signs)
    yield DataCommand("add-class", tr("Add class"), "A", classes.add)
    yield DataCommand("rename-class", tr("Rename class"), "F2", classes.rename)
    yield DataCommand("recolour-class", tr("Colour of class…"), "C", classes.recolour)
    yield DataCommand("unknown-class", tr("Mark class as unknown"), "U", classes.mark_unknown)
    yield on_signs("swap-signs", tr("Swap +1 and −1"), "Shift+X", classes.swap_signs)
    yield DataCommand("delete-class", tr("Delete class"), "Shift+Del", classes.delete)


def class_picks(workspace: Workspace) -> Entries:
    """The commands that pick one of the first nine classes."""
    yield None
    for number in range(1, 10):
        text = tr("Pick class {number}", number=number)
        pick = partial(workspace.pick_class, number - 1)
        yield Command(f"pick-class-{number}", text, str(number), pick)


def tools_menu(results: Results, tools: Tools) -> Entries:
    """The commands that choose what the mouse does on the canvas, and start or stop slow work."""
    workspace = results.workspace
    on_canvas = partial(DataCommand, enabled=lambda: _shows_canvas(workspace))

    def tool(name: str, text: str, keys: str) -> Command:
        return on_canvas(
            f"tool-{name}",
            text,
            keys,
            lambda: tools.use_tool(name),
            checked=lambda: tools.tool == name and _shows_canvas(workspace),
            obstacle=lambda: tools.why_no_tool(name),
        )

    def toggle_pin() -> None:
        centre = (workspace.box.x, workspace.box.y)
        workspace.move_probe(workspace.probe or centre, pinned=not workspace.pinned)

    yield tool("point", tr_in("tool", "Point"), "P")
    yield tool("brush", tr_in("tool", "Brush"), "B")
    yield tool("erase", tr_in("tool", "Erase"), "E")
    yield tool("select", tr_in("tool", "Select"), "S")
    yield None
    yield on_canvas("larger-brush", tr("Larger brush"), "]", lambda: tools.resize_tool(1.25))
    yield on_canvas("smaller-brush", tr("Smaller brush"), "[", lambda: tools.resize_tool(0.8))
    yield on_canvas(
        "snap",
        tr("Snap to grid"),
        "G",
        lambda: tools.use_snap(not tools.snap),
        checked=lambda: tools.snap,
        obstacle=tools.why_no_snap,
    )
    yield Command(
        "pin-probe",
        tr("Pin the probe"),
        "X",
        toggle_pin,
        enabled=lambda: not workspace.shows_triangle,
        checked=lambda: workspace.pinned,
    )
    yield None
    yield DataCommand("cross-validate", tr("Cross-validate"), "Ctrl+R", results.validate)
    yield Command("cancel-fit", tr("Cancel the fit"), "Ctrl+.", results.cancel)


def _shows_canvas(workspace: Workspace) -> bool:
    return workspace.look.view != "compare" and not workspace.shows_triangle


def view_menu(results: Results, strip: Strip) -> Entries:
    """The commands that change how the work is looked at. None of them is an undo step."""
    workspace = results.workspace
    on_canvas = partial(Command, enabled=lambda: workspace.look.view != "compare")
    on_plane = partial(Command, enabled=lambda: not workspace.shows_triangle)

    def view(name: str, keys: str) -> Command:
        return Command(
            f"view-{name}",
            tr(VIEWS[name]),
            keys,
            lambda: workspace.change_look(view=name),
            checked=lambda: workspace.look.view == name,
            # A lone duel has no votes to count, but the view that is in use stays in sight.
            applies=lambda: (
                name != "votes"
                or (workspace.has_many_classes and not workspace.shows_triangle)
                or workspace.look.view == name
            ),
        )

    def layer(name: str) -> Command:
        return Command(
            f"layer-{name}",
            tr(LAYERS[name].title),
            LAYERS[name].key,
            lambda: workspace.change_look(**{name: not getattr(workspace.look, name)}),
            enabled=lambda: applies(name, workspace.document, workspace.look),
            checked=lambda: getattr(workspace.look, name),
        )

    def step(direction: int) -> None:
        """Go to the next machine (1) or the one before (-1). Between the ends, all are shown."""
        if workspace.whole.has_duels:
            stops = [None, *duels_of(workspace.whole)]
            results.open_duel(stops[(stops.index(workspace.look.duel) + direction) % len(stops)])
        else:
            strip.step(direction)

    def zoom(factor: float) -> None:
        box = workspace.box
        workspace.show_box(zoomed(box, workspace.document.scaling, factor, (box.x, box.y)))

    for number, name in enumerate(VIEWS, 1):
        yield view(name, f"Ctrl+{number}")
    yield None
    yield from map(layer, LAYERS)
    yield on_canvas("next-machine", tr("Next machine"), ".", lambda: step(1))
    yield on_canvas("previous-machine", tr("Previous machine"), ",", lambda: step(-1))
    yield None
    yield on_plane("fit-to-data", tr("Fit to data"), "F; Ctrl+0", workspace.fit_to_data)
    yield on_plane("zoom-in", tr("Zoom in"), "+; Ctrl++; Ctrl+=", lambda: zoom(0.8))
    yield on_plane("zoom-out", tr("Zoom out"), "-; Ctrl+-", lambda: zoom(1.25))
    yield None
    for number, (name, tab) in enumerate(TABS.items(), 1):
        pick = partial(workspace.change_panels, tab=name)
        yield Command(f"tab-{name}", tr("{title} tab", title=tr(tab.title)), f"Alt+{number}", pick)


def help_menu(window: QMainWindow) -> Entries:
    """The commands that tell of the program itself."""

    def show_about() -> None:
        text = f"svmgui {__version__}\n" + tr(
            "An explorer for support vector machines. MIT licence."
        )
        message(window, tr("About svmgui"), text, QMessageBox.Icon.NoIcon).open()

    yield Command("shortcuts", tr("Shortcuts"), "F1", lambda: ShortcutSheet(window).open())
    yield Command("about", tr("About"), "Shift+F1", show_about)
