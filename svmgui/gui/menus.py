"""The explorer's own commands, menu by menu. Features add theirs afterwards."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from svmgui import __version__
from svmgui.document.duels import duels_of
from svmgui.document.look import VIEWS, applies
from svmgui.features import TABS
from svmgui.gui.commands import Command, DataCommand, Entries
from svmgui.gui.files.classifying import Classifying
from svmgui.gui.files.exporting import Exporting
from svmgui.gui.files.opening import Opening
from svmgui.gui.files.saving import Saving, recent_files
from svmgui.gui.help import show_glossary, show_shortcuts, show_tour
from svmgui.gui.results import Results
from svmgui.gui.sidebar.class_list import ClassList
from svmgui.gui.stage.strip import Strip
from svmgui.gui.stage.switches import LAYERS
from svmgui.gui.stage.tools import Tools
from svmgui.gui.widgets.dialog import message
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
    yield Command("new", tr("New"), "Ctrl+N", opening.new)
    yield Command("samples", tr("Samples and lessons…"), "Ctrl+Shift+O", opening.choose_sample)
    yield Command("open", tr("Open…"), "Ctrl+O", opening.choose)
    yield _recent_menu(window, opening)
    yield None
    yield DataCommand("choose-columns", tr("Choose columns…"), "", opening.choose_columns)
    yield Command("classify", tr("Classify a table…"), "", classifying.choose)
    yield None
    yield DataCommand("save", tr("Save"), "Ctrl+S", saving.save)
    yield DataCommand("save-as", tr("Save as…"), "Ctrl+Shift+S", saving.save_as)
    yield Command("revert", tr("Revert to saved"), "", opening.revert, lambda: workspace.path)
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


def edit_menu(workspace: Workspace, opening: Opening, exporting: Exporting) -> Entries:
    """The commands for undo, the clipboard and the selection."""

    def select_all() -> None:
        workspace.select(np.arange(len(workspace.document.X)))

    def delete() -> None:
        workspace.edit(lambda document: document.removed(workspace.selection))

    def relabel() -> None:
        rows, k = workspace.selection, workspace.current_class
        workspace.edit(lambda document: document.relabelled(rows, k))

    def relabel_text() -> str:
        name = workspace.whole.classes[workspace.current_class].name.replace("&", "&&")
        return tr("Change the selected points to class {name}", name=name.expandtabs(1)[:40])

    on_selection = partial(DataCommand, enabled=lambda: len(workspace.selection))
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
    yield Command("paste", tr("Paste a table"), "Ctrl+V", opening.paste)
    yield None
    yield Command("select-all", tr("Select all points"), "Ctrl+A", select_all)
    yield on_selection(
        "delete-selection", tr("Delete the selected points"), "Del; Backspace", delete
    )
    yield on_selection("relabel-selection", "", "L", relabel, present_text=relabel_text)


def classes_menu(workspace: Workspace, classes: ClassList) -> Entries:
    """The commands that act on the picked class. The list of classes offers them too."""
    on_signs = partial(DataCommand, enabled=lambda: workspace.whole.signs)
    yield DataCommand("add-class", tr("Add class"), "A", classes.add)
    yield DataCommand("rename-class", tr("Rename class"), "F2", classes.rename)
    yield DataCommand("recolour-class", tr("Change the colour…"), "", classes.recolour)
    yield DataCommand(
        "unknown-class", tr("Treat the class as unlabelled"), "", classes.mark_unknown
    )
    yield on_signs("swap-signs", tr("Swap +1 and −1"), "", classes.swap_signs)
    yield DataCommand("delete-class", tr("Delete class"), "Shift+Del", classes.delete)


def tools_menu(workspace: Workspace, tools: Tools) -> Entries:
    """The commands that choose what the mouse does on the canvas."""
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
        workspace.move_probe(workspace.cross, pinned=not workspace.pinned)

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
        tr("Pin the cross"),
        "X",
        toggle_pin,
        enabled=lambda: not workspace.shows_triangle,
        checked=lambda: workspace.pinned,
    )


def _shows_canvas(workspace: Workspace) -> bool:
    return workspace.look.view != "compare" and not workspace.shows_triangle


def view_menu(workspace: Workspace) -> Entries:
    """The commands that change how the work is looked at. None of them is an undo step."""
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

    def zoom(factor: float) -> None:
        box = workspace.box
        workspace.show_box(zoomed(box, workspace.document.scaling, factor, (box.x, box.y)))

    for number, name in enumerate(VIEWS, 1):
        yield view(name, f"Ctrl+{number}")
    yield None
    yield on_plane("zoom-to-fit", tr("Zoom to fit"), "F; Ctrl+0", workspace.fit_to_data)
    yield on_plane("zoom-in", tr("Zoom in"), "+; Ctrl++; Ctrl+=", lambda: zoom(0.8))
    yield on_plane("zoom-out", tr("Zoom out"), "-; Ctrl+-", lambda: zoom(1.25))
    yield None


def keys(results: Results, strip: Strip, back_out: Callable[[], None]) -> Iterator[Command]:
    """The commands that have keys but no item in a menu, since the window has their controls."""
    workspace = results.workspace
    on_canvas = partial(Command, enabled=lambda: workspace.look.view != "compare")

    def layer(name: str) -> Command:
        return Command(
            f"layer-{name}",
            tr("Show or hide: {layer}", layer=tr(LAYERS[name].title)),
            LAYERS[name].key,
            lambda: workspace.change_look(**{name: not getattr(workspace.look, name)}),
            enabled=lambda: applies(name, workspace.document, workspace.look),
        )

    def step(direction: int) -> None:
        """Go to the next machine (1) or the one before (-1). Between the ends, all are shown."""
        if workspace.whole.has_duels:
            stops = [None, *duels_of(workspace.whole)]
            results.open_duel(stops[(stops.index(workspace.look.duel) + direction) % len(stops)])
        else:
            strip.step(direction)

    yield Command("back-out", tr("Go back, or drop the selection"), "Esc", back_out)
    yield Command("cancel-fit", tr("Cancel the training"), "Ctrl+.", results.cancel)
    yield on_canvas("next-machine", tr("Show the next classifier"), ".", lambda: step(1))
    yield on_canvas("previous-machine", tr("Show the previous classifier"), ",", lambda: step(-1))
    yield from map(layer, LAYERS)
    for number, (name, tab) in enumerate(TABS.items(), 1):
        pick = partial(workspace.change_panels, tab=name)
        text = tr("Open the {title} tab", title=tr(tab.title))
        yield Command(f"tab-{name}", text, f"Alt+{number}", pick)
    for k in range(9):  # the sheet of shortcuts has one line for all nine
        yield Command(f"pick-class-{k + 1}", "", str(k + 1), partial(workspace.pick_class, k))


def help_menu(window: QMainWindow, workspace: Workspace, keys_only: list[QAction]) -> Entries:
    """The commands that tell of the program itself."""

    def show_about() -> None:
        about = tr("svmgui is an explorer for support vector machines. It has the MIT licence.")
        message(window, tr("About svmgui"), f"svmgui {__version__}\n{about}").open()

    yield Command("welcome", tr("Show the welcome"), "", workspace.welcome)
    yield Command("tour", tr("Tour"), "", lambda: show_tour(window))
    yield Command("glossary", tr("Glossary"), "", lambda: show_glossary(window))
    yield Command(
        "shortcuts", tr("Mouse and keys"), "F1", lambda: show_shortcuts(window, keys_only)
    )
    yield Command("about", tr("About svmgui"), "", show_about)
