"""What each menu holds, and what its commands do."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtWidgets import QMenu, QMessageBox

from svmgui import __version__
from svmgui.document.look import VIEWS
from svmgui.gui.files.saving import recent_files
from svmgui.gui.help import ShortcutSheet
from svmgui.gui.sidebar.sidebar import LAYERS
from svmgui.gui.state.workspace import NO_ROWS
from svmgui.gui.tabs.tabs import TABS
from svmgui.gui.widgets.dialog import message
from svmgui.picture.viewport import zoomed

if TYPE_CHECKING:
    from svmgui.gui.window import Window

_TOOLS = {
    "point": ("P", "Click to add a point, drag one to move it, drag empty space to pan"),
    "brush": ("B", "Spray points of the picked class"),
    "erase": ("E", "Rub points out"),
    "select": ("S", "Select points, to move, relabel or delete them"),
}
_VIEW_TIPS = {
    "regions": "The class of every place, with boundaries and margins",
    "votes": "How many duels the winner, or one class, wins",
    "probability": "The calibrated probability of the top class, or of one class",
    "compare": "The strategies, kernels or losses side by side",
}


class Command(NamedTuple):
    """`checked` and `enabled` are asked again whenever the workspace changes."""

    text: str
    keys: str
    run: Callable[[], object]
    tip: str = ""
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] = lambda: True
    needs_data: bool = False  # it changes or uses the training points, which a model file lacks


class Menus:
    """`contents` lists each menu's commands and submenus, with None for a separator."""

    def __init__(self, window: "Window") -> None:
        self._window, self._workspace, self._canvas = window, window.workspace, window.stage.canvas
        self._recent = QMenu("Open recent", window)
        self._recent.aboutToShow.connect(self._list_recent)
        self.contents = {
            "File": self._file,
            "Edit": self._edit,
            "Classes": self._classes,
            "Tools": self._tools,
            "View": self._view,
            "Help": self._help,
        }

    def _file(self) -> Iterator[Command | QMenu | None]:
        opening, saving, exporting = (
            self._window.opening,
            self._window.saving,
            self._window.exporting,
        )
        yield Command("New", "Ctrl+N", opening.new)
        yield Command("Open…", "Ctrl+O", opening.choose, "Open a table, a project or a model")
        yield self._recent
        yield Command(
            "Samples…", "Ctrl+Shift+O", opening.choose_sample, "Data that each make a point"
        )
        yield Command("Generate…", "Ctrl+G", opening.generate, needs_data=True)
        yield None
        yield Command("Choose columns…", "Ctrl+K", opening.choose_columns, needs_data=True)
        yield Command("Load a test set…", "Ctrl+T", opening.choose_test_set, needs_data=True)
        yield None
        yield Command("Save", "Ctrl+S", saving.save, needs_data=True)
        yield Command("Save as…", "Ctrl+Shift+S", saving.save_as, needs_data=True)
        yield Command(
            "Revert to saved",
            "Ctrl+Shift+R",
            opening.revert,
            enabled=lambda: self._workspace.path is not None,
        )
        yield Command(
            "Export…", "Ctrl+E", exporting.choose, "Write the model, the picture or the points"
        )
        yield None
        yield Command("Quit", "Ctrl+Q", self._window.close)

    def _edit(self) -> Iterator[Command | None]:
        workspace, exporting = self._workspace, self._window.exporting
        yield Command("Undo", "Ctrl+Z", workspace.undo, enabled=lambda: workspace.history.can_undo)
        yield Command(
            "Redo",
            "Ctrl+Shift+Z; Ctrl+Y",
            workspace.redo,
            enabled=lambda: workspace.history.can_redo,
        )
        yield None
        yield Command("Copy the picture", "Ctrl+C", exporting.copy_picture)
        yield Command("Copy as Python", "Ctrl+Shift+C", exporting.copy_python, needs_data=True)
        yield Command("Copy as command", "Ctrl+Shift+K", exporting.copy_command, needs_data=True)
        yield Command("Paste cells", "Ctrl+V", self._window.opening.paste)
        yield None
        yield Command(
            "Select all", "Ctrl+A", lambda: workspace.select(np.arange(len(workspace.document.X)))
        )
        yield Command("Back to the whole", "Esc", self._back_out)
        yield Command(
            "Delete the selection",
            "Del; Backspace",
            partial(self._edit_selection, delete=True),
            needs_data=True,
        )
        yield Command(
            "Give the selection the picked class",
            "L",
            partial(self._edit_selection, delete=False),
            needs_data=True,
        )

    def _classes(self) -> Iterator[Command | None]:
        classes = self._window.sidebar.classes
        yield Command("Add class", "A", classes.add, needs_data=True)
        yield Command("Rename class", "F2", classes.rename, needs_data=True)
        yield Command("Colour of class…", "C", classes.recolour, needs_data=True)
        yield Command("Delete class", "Shift+Del", classes.delete, needs_data=True)
        yield None
        for k in range(9):
            yield Command(f"Pick class {k + 1}", str(k + 1), partial(self._workspace.pick_class, k))

    def _tools(self) -> Iterator[Command | None]:
        canvas = self._canvas
        for tool, (keys, tip) in _TOOLS.items():
            using = partial(lambda tool: canvas.tool == tool, tool)
            yield Command(
                tool.title(), keys, partial(canvas.use_tool, tool), tip, using, needs_data=True
            )
        yield None
        yield Command("Larger brush", "]", partial(canvas.resize_tool, 1.25), needs_data=True)
        yield Command("Smaller brush", "[", partial(canvas.resize_tool, 0.8), needs_data=True)
        yield Command(
            "Snap to grid",
            "G",
            lambda: canvas.use_snap(not canvas.snap),
            checked=lambda: canvas.snap,
            needs_data=True,
        )
        yield Command(
            "Pin the probe", "X", self._toggle_pin, checked=lambda: self._workspace.pinned
        )
        yield None
        yield Command("Cross-validate", "Ctrl+R", self._window.results.validate, needs_data=True)
        yield Command("Cancel the fit", "Ctrl+.", self._window.results.cancel)

    def _view(self) -> Iterator[Command | None]:
        window, workspace = self._window, self._workspace
        for number, (view, title) in enumerate(VIEWS.items(), 1):
            show = partial(workspace.change_look, view=view)
            showing = partial(lambda view: workspace.look.view == view, view)
            yield Command(title, f"Ctrl+{number}", show, _VIEW_TIPS[view], showing)
        yield None
        for (layer, (title, tip)), keys in zip(LAYERS.items(), "MVT", strict=True):
            shown = partial(lambda layer: getattr(workspace.look, layer), layer)
            yield Command(title, keys, partial(self._toggle_layer, layer), tip, shown)
        yield Command("Next machine", ".", partial(window.stage.strip.step, 1))
        yield Command("Previous machine", ",", partial(window.stage.strip.step, -1))
        yield None
        yield Command(
            "Fit to data", "F; Ctrl+0", workspace.fit_to_data, "Pan and zoom to show every point"
        )
        yield Command("Zoom in", "+; Ctrl++; Ctrl+=", partial(self._zoom, 0.8))
        yield Command("Zoom out", "-; Ctrl+-", partial(self._zoom, 1.25))
        yield None
        for index, title in enumerate(TABS):
            yield Command(
                f"{title} tab", f"Alt+{index + 1}", partial(window.tabs.setCurrentIndex, index)
            )
        yield None
        yield Command("Dark theme", "Ctrl+D", window.toggle_theme, checked=lambda: window.dark)
        yield Command(
            "Presentation",
            "F5",
            lambda: window.present(not workspace.presenting),
            checked=lambda: workspace.presenting,
        )

    def _help(self) -> Iterator[Command]:
        about = f"svmgui {__version__}\nAn explorer for support vector machines. MIT licence."
        yield Command("Shortcuts", "F1", lambda: ShortcutSheet(self._window).open())
        yield Command(
            "About",
            "Shift+F1",
            lambda: message(self._window, "About svmgui", about, QMessageBox.Icon.NoIcon).open(),
        )

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(
                str(path).replace("&", "&&"), partial(self._window.opening.open, path)
            )
        if self._recent.isEmpty():
            self._recent.addAction("None yet").setEnabled(False)

    def _back_out(self) -> None:
        """One step at a time: the presentation, the selection, the probe, the picked machine."""
        workspace = self._workspace
        if workspace.presenting:
            self._window.present(False)
        elif len(workspace.selection):
            workspace.select(NO_ROWS)
        elif workspace.pinned:
            workspace.move_probe(workspace.probe)
        else:
            workspace.change_look(machine=None)

    def _edit_selection(self, *, delete: bool) -> None:
        rows, label = self._workspace.selection, self._workspace.current_class
        if len(rows):
            self._workspace.edit(
                lambda document: (
                    document.removed(rows) if delete else document.relabelled(rows, label)
                )
            )

    def _toggle_layer(self, layer: str) -> None:
        self._workspace.change_look(**{layer: not getattr(self._workspace.look, layer)})

    def _toggle_pin(self) -> None:
        workspace = self._workspace
        workspace.move_probe(workspace.probe or workspace.box[:2], pinned=not workspace.pinned)

    def _zoom(self, factor: float) -> None:
        box = self._workspace.box
        self._workspace.show_box(zoomed(box, self._workspace.document.scaling, factor, box[:2]))
