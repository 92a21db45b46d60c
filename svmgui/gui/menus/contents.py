"""What each menu holds, and what its commands do."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QMessageBox

from svmgui import __version__
from svmgui.document.layers import applies, has_one_line
from svmgui.document.look import VIEWS
from svmgui.drawing.basics.theme import DARK
from svmgui.gui.files.saving import recent_files
from svmgui.gui.help import ShortcutSheet
from svmgui.gui.menus.figures import figures_menu
from svmgui.gui.menus.language import language_menu
from svmgui.gui.menus.lesson import lesson_commands
from svmgui.gui.menus.parts import Command, Parts
from svmgui.gui.menus.reporting import report_commands
from svmgui.gui.menus.slides import slide_commands
from svmgui.gui.sidebar.sidebar import LAYERS
from svmgui.gui.state.workspace import NO_ROWS
from svmgui.gui.tabs.tabs import TABS
from svmgui.gui.topics.your_line import start_line
from svmgui.gui.widgets.dialog import message
from svmgui.picture.viewport import zoomed

_TOOLS = {  # each one's title, key and tip
    "point": ("Point", "P", "Click to add a point, drag one to move it, drag empty space to pan"),
    "brush": ("Brush", "B", "Spray points of the picked class"),
    "erase": ("Erase", "E", "Rub points out"),
    "select": ("Select", "S", "Select points, to move, relabel or delete them"),
}
_VIEW_TIPS = {
    "regions": "The class of every place, with boundaries and margins",
    "votes": "How many duels the winner, or one class, wins",
    "probability": "The calibrated probability of the top class, or of one class",
    "compare": "Strategies, kernels, losses, or values of C, γ or ν, side by side",
}


class Menus:
    """`contents` has each menu's title and entries: commands, submenus, and None for a line."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._window = parts.window
        self._workspace = parts.results.workspace
        self._canvas = parts.stage.canvas
        self._recent = QMenu("Open recent", parts.window)
        self._recent.aboutToShow.connect(self._list_recent)
        self.contents: list[tuple[str, Iterator[Command | QMenu | None]]] = [
            ("&File", self._file()),
            ("&Edit", self._edit()),
            ("&Classes", self._classes()),
            ("&Tools", self._tools()),
            ("&View", self._view()),
            ("&Lesson", self._lesson()),
            ("&Help", self._help()),
        ]

    def _file(self) -> Iterator[Command | QMenu | None]:
        opening = self._parts.opening
        saving = self._parts.saving
        exporting = self._parts.exporting
        yield Command("new", "New", "Ctrl+N", opening.new)
        yield Command(
            "open", "Open…", "Ctrl+O", opening.choose, "Open a table, a project or a model"
        )
        yield self._recent
        yield Command(
            "samples",
            "Samples…",
            "Ctrl+Shift+O",
            opening.choose_sample,
            "Lessons, and data that each make a point",
        )
        yield Command("generate", "Generate…", "Ctrl+G", opening.generate, needs_data=True)
        yield None
        yield Command(
            "choose-columns", "Choose columns…", "Ctrl+K", opening.choose_columns, needs_data=True
        )
        yield Command(
            "load-test-set", "Load a test set…", "Ctrl+T", opening.choose_test_set, needs_data=True
        )
        yield None
        yield from self._classifying()
        yield None
        yield Command("save", "Save", "Ctrl+S", saving.save, needs_data=True)
        yield Command("save-as", "Save as…", "Ctrl+Shift+S", saving.save_as, needs_data=True)
        yield Command(
            "revert",
            "Revert to saved",
            "Ctrl+Shift+R",
            opening.revert,
            enabled=lambda: self._workspace.path is not None,
        )
        yield Command(
            "export",
            "Export…",
            "Ctrl+E",
            exporting.choose,
            "Write the model, the picture or the points",
        )
        yield from report_commands(self._parts)
        yield None
        yield Command("quit", "Quit", "Ctrl+Q", self._window.close)

    def _classifying(self) -> Iterator[Command]:
        classifying = self._parts.classifying

        def has_rows() -> bool:
            return self._workspace.document.unlabelled is not None

        yield Command("classify", "Classify a table…", "Ctrl+Shift+T", classifying.choose)
        yield Command(
            "save-classified",
            "Save the classified rows…",
            "Ctrl+Shift+E",
            classifying.save,
            enabled=has_rows,
        )
        yield Command(
            "clear-classified",
            "Clear the classified rows",
            "Shift+U",
            classifying.clear,
            enabled=has_rows,
        )

    def _edit(self) -> Iterator[Command | QMenu | None]:
        workspace = self._workspace
        exporting = self._parts.exporting
        yield Command(
            "undo",
            "Undo",
            "Ctrl+Z",
            workspace.undo,
            enabled=lambda: workspace.history.can_undo,
            button_text="↶",
        )
        yield Command(
            "redo",
            "Redo",
            "Ctrl+Shift+Z; Ctrl+Y",
            workspace.redo,
            enabled=lambda: workspace.history.can_redo,
            button_text="↷",
        )
        yield None
        yield Command("copy-picture", "Copy the picture", "Ctrl+C", exporting.copy_picture)
        yield figures_menu(self._window)
        yield Command(
            "copy-python", "Copy as Python", "Ctrl+Shift+C", exporting.copy_python, needs_data=True
        )
        yield Command(
            "copy-command",
            "Copy as command",
            "Ctrl+Shift+K",
            exporting.copy_command,
            needs_data=True,
        )
        yield Command("paste", "Paste cells", "Ctrl+V", self._parts.opening.paste)
        yield None
        yield Command(
            "select-all",
            "Select all",
            "Ctrl+A",
            lambda: workspace.select(np.arange(len(workspace.document.X))),
        )
        yield Command("back-out", "Back to the whole", "Esc", self._back_out)
        yield Command(
            "delete-selection",
            "Delete the selection",
            "Del; Backspace",
            partial(self._edit_selection, delete=True),
            needs_data=True,
        )
        yield Command(
            "relabel-selection",
            "Give the selection the picked class",
            "L",
            partial(self._edit_selection, delete=False),
            needs_data=True,
        )

    def _classes(self) -> Iterator[Command | None]:
        classes = self._parts.sidebar.classes
        yield Command("add-class", "Add class", "A", classes.add, needs_data=True)
        yield Command("rename-class", "Rename class", "F2", classes.rename, needs_data=True)
        yield Command("recolour-class", "Colour of class…", "C", classes.recolour, needs_data=True)
        yield Command(
            "unknown-class", "Mark class as unknown", "U", classes.mark_unknown, needs_data=True
        )
        yield Command(
            "swap-signs",
            "Swap +1 and −1",
            "Shift+X",
            classes.swap_signs,
            enabled=lambda: bool(self._workspace.document.signs),
            needs_data=True,
        )
        yield Command("delete-class", "Delete class", "Shift+Del", classes.delete, needs_data=True)
        yield None
        for k in range(9):
            yield Command(
                f"pick-class-{k + 1}",
                f"Pick class {k + 1}",
                str(k + 1),
                partial(self._workspace.pick_class, k),
            )

    def _tools(self) -> Iterator[Command | None]:
        canvas = self._canvas
        for tool, (title, keys, tip) in _TOOLS.items():
            using = partial(lambda tool: canvas.tool == tool, tool)
            yield Command(
                f"tool-{tool}",
                title,
                keys,
                partial(canvas.use_tool, tool),
                tip,
                using,
                obstacle=partial(canvas.why_no_tool, tool),
                needs_data=True,
            )
        yield None
        yield Command(
            "larger-brush", "Larger brush", "]", partial(canvas.resize_tool, 1.25), needs_data=True
        )
        yield Command(
            "smaller-brush", "Smaller brush", "[", partial(canvas.resize_tool, 0.8), needs_data=True
        )
        yield Command(
            "snap",
            "Snap to grid",
            "G",
            lambda: canvas.use_snap(not canvas.snap),
            checked=lambda: canvas.snap,
            button_text="Snap",
            obstacle=canvas.why_no_snap,
            needs_data=True,
        )
        yield Command(
            "pin-probe",
            "Pin the probe",
            "X",
            self._toggle_pin,
            checked=lambda: self._workspace.pinned,
        )
        yield Command(
            "your-line",
            "Your line",
            "Y",
            self._toggle_line,
            "Hide the solution, and look for it with a line of your own",
            checked=lambda: self._workspace.own_line is not None,
            needs_data=True,
        )
        yield None
        yield Command(
            "cross-validate",
            "Cross-validate",
            "Ctrl+R",
            self._parts.results.validate,
            needs_data=True,
        )
        yield Command("cancel-fit", "Cancel the fit", "Ctrl+.", self._parts.results.cancel)

    def _view(self) -> Iterator[Command | QMenu | None]:
        workspace = self._workspace
        for number, (view, title) in enumerate(VIEWS.items(), 1):
            show = partial(workspace.change_look, view=view)
            showing = partial(lambda view: workspace.look.view == view, view)
            yield Command(
                f"view-{view}",
                title,
                f"Ctrl+{number}",
                show,
                _VIEW_TIPS[view],
                showing,
                applies=partial(self._offers_view, view),
            )
        yield None
        for name, layer in LAYERS.items():
            shown = partial(lambda name: getattr(workspace.look, name), name)
            toggle = partial(self._toggle_layer, name)
            offered = partial(lambda name: applies(name, workspace.document, workspace.look), name)
            yield Command(
                f"layer-{name}", layer.title, layer.key, toggle, layer.tip, shown, offered
            )
        yield Command("next-machine", "Next machine", ".", partial(self._parts.stage.strip.step, 1))
        yield Command(
            "previous-machine", "Previous machine", ",", partial(self._parts.stage.strip.step, -1)
        )
        yield None
        yield Command(
            "fit-to-data",
            "Fit to data",
            "F; Ctrl+0",
            workspace.fit_to_data,
            "Pan and zoom to show every point",
        )
        yield Command("zoom-in", "Zoom in", "+; Ctrl++; Ctrl+=", partial(self._zoom, 0.8))
        yield Command("zoom-out", "Zoom out", "-; Ctrl+-", partial(self._zoom, 1.25))
        yield None
        for number, (name, tab) in enumerate(TABS.items(), 1):
            pick = partial(self._parts.tabs.pick, name)
            yield Command(f"tab-{name}", f"{tab.title} tab", f"Alt+{number}", pick)
        places = self._parts.places
        yield Command(
            "enlarge-tab",
            "Enlarge the tab",
            "F6",
            lambda: places.swap(not places.are_swapped),
            "Let this tab and the canvas change places",
            checked=lambda: places.are_swapped,
            enabled=lambda: not workspace.presenting,
            button_text="⇄",
        )
        yield None
        yield Command(
            "dark-theme",
            "Dark theme",
            "Ctrl+D",
            self._parts.toggle_theme,
            checked=lambda: workspace.theme is DARK,
        )
        yield language_menu(self._window)
        yield Command(
            "present",
            "Presentation",
            "F5",
            lambda: self._parts.present(not workspace.presenting),
            checked=lambda: workspace.presenting,
        )

    def _lesson(self) -> Iterator[Command | None]:
        yield from lesson_commands(self._parts)
        yield None
        yield from slide_commands(self._parts)

    def _help(self) -> Iterator[Command]:
        about = f"svmgui {__version__}\nAn explorer for support vector machines. MIT licence."
        yield Command("shortcuts", "Shortcuts", "F1", lambda: ShortcutSheet(self._window).open())
        yield Command(
            "about",
            "About",
            "Shift+F1",
            lambda: message(self._window, "About svmgui", about, QMessageBox.Icon.NoIcon).open(),
        )

    def _offers_view(self, view: str) -> bool:
        """Two classes have no votes to count. The view that is in use stays in sight."""
        workspace = self._workspace
        return view != "votes" or workspace.has_many_classes or workspace.look.view == view

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(
                str(path).replace("&", "&&"), partial(self._parts.opening.open, path)
            )
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def _back_out(self) -> None:
        """One at a time: the presentation, a large tab, the selection, the probe, the machine."""
        workspace = self._workspace
        if workspace.presenting:
            self._parts.present(False)
        elif self._parts.places.are_swapped:
            self._parts.places.swap(False)
        elif len(workspace.selection):
            workspace.select(NO_ROWS)
        elif workspace.pinned:
            workspace.move_probe(workspace.probe)
        else:
            workspace.change_look(machine=None)

    def _edit_selection(self, *, delete: bool) -> None:
        rows = self._workspace.selection
        label = self._workspace.current_class
        if len(rows):
            self._workspace.edit(
                lambda document: (
                    document.removed(rows) if delete else document.relabelled(rows, label)
                )
            )

    def _toggle_layer(self, layer: str) -> None:
        self._workspace.change_look(**{layer: not getattr(self._workspace.look, layer)})

    def _toggle_line(self) -> None:
        """Where there can be no line yet, the page says why, and offers what it takes."""
        workspace = self._workspace
        if workspace.own_line:
            workspace.change_look(line=None)
            return
        self._parts.tabs.pick("learn")
        self._parts.tabs.current_panel().pick("your-line")  # type: ignore[attr-defined]
        if has_one_line(workspace.document, workspace.look):
            start_line(workspace)

    def _toggle_pin(self) -> None:
        workspace = self._workspace
        centre = (workspace.box.x, workspace.box.y)
        workspace.move_probe(workspace.probe or centre, pinned=not workspace.pinned)

    def _zoom(self, factor: float) -> None:
        box = self._workspace.box
        self._workspace.show_box(
            zoomed(box, self._workspace.document.scaling, factor, (box.x, box.y))
        )
