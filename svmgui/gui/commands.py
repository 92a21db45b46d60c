"""What a command is, and how commands get into the window's menus and its toolbar."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar

from svmgui.document.look import VIEWS
from svmgui.gui.widgets.basics import bind, holder, key_name, row, shortcuts
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import later, tr

# macOS moves these to the application's own menu. Qt would otherwise guess them from the texts.
_MAC_MENU_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}

_TOOLBAR = (  # "|" is a line, and " " takes up the slack
    *("samples", "open", "export", "|"),
    *("tool-point", "tool-brush", "tool-erase", "tool-select", "snap", "|"),
    *("undo", "redo", " "),
    *(f"view-{view}" for view in VIEWS),
    *(" ", "fit-to-data"),
)
# What a command's button says, where the menu's text will not do. Menus show no tips.
_BUTTON_TEXTS = {"undo": "↶", "redo": "↷", "snap": later("Snap"), "enlarge-tab": "⇄"}
_BUTTON_TIPS = {
    "samples": later("Lessons, and data that each make a point"),
    "open": later("Open a table, a project or a model"),
    "export": later("Write the model, the picture or the points"),
    "tool-point": later("Click to add a point, drag one to move it, drag empty space to pan"),
    "tool-brush": later("Spray points of the picked class"),
    "tool-erase": later("Rub points out"),
    "tool-select": later("Select points, to move, relabel or delete them"),
    "view-regions": later("The class of every place, with boundaries and margins"),
    "view-votes": later("How many duels the winner, or one class, wins"),
    "view-probability": later("The calibrated probability of the top class, or of one class"),
    "view-compare": later("Strategies, kernels, losses, or values of C, γ or ν, side by side"),
    "fit-to-data": later("Pan and zoom to show every point"),
    "enlarge-tab": later("Let this tab and the canvas change places"),
}


class Command(NamedTuple):
    """An item of a menu. Its functions, but for `run`, are asked at every change of the state."""

    id: str  # never shown, and the same in every language
    text: str
    keys: str
    run: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    obstacle: Callable[[], str] = lambda: ""  # why it is greyed out, which is then its button's tip
    applies: Callable[[], bool] = lambda: True  # or else it is out of sight


class DataCommand(Command):
    """A command that changes or uses the training points, so that an opened model greys it out."""


Entries = Iterable[Command | QMenu | None]  # of a menu; None is a line


class Commands:
    """The window's menus. `actions` has each command's action, by the command's id."""

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        self._window = window
        self._workspace = workspace
        self._menus: dict[str, QMenu] = {}
        self.actions: dict[str, QAction] = {}
        self.barred: Collection[str] = ()  # the ids of commands that a feature has switched off

    def add_menu(self, name: str, title: str, entries: Entries = ()) -> QMenu:
        """Add a menu at the right end of the bar. It stays out of sight while it is empty."""
        self._menus[name] = self._window.menuBar().addMenu(title)
        self.add(name, entries)
        return self._menus[name]

    def add(self, menu: str, entries: Entries, *, after: str = "") -> None:
        """Add entries to a menu: at its end, or `after` the command that has this id.

        The menus are "file", "edit", "classes", "tools", "view", "lesson" and "help".
        """
        target = self._menus[menu]
        present = target.actions()
        following = present[present.index(self.actions[after]) + 1 :] if after else []
        before: Any = following[0] if following else None  # None is Qt's word for the end
        for entry in entries:
            if entry is None:
                target.insertSeparator(before)
            elif isinstance(entry, QMenu):
                target.insertMenu(before, entry)
            else:
                target.insertAction(before, self._action(entry))
        target.menuAction().setVisible(bool(target.actions()))

    def toolbar(self) -> QToolBar:
        """Return a bar with a button for each of the commonest commands."""
        bar = QToolBar(tr("Tools"), movable=False)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for name in _TOOLBAR:
            if name == "|":
                bar.addSeparator()
            elif name == " ":
                bar.addWidget(holder(row(None)))
            else:
                action = self.actions[name]
                bar.addAction(action)
                bar.widgetForAction(action).setAccessibleName(action.text().rstrip("…"))
        return bar

    def _action(self, command: Command) -> QAction:
        workspace = self._workspace
        is_checked = command.checked
        tip = f"{tr(_BUTTON_TIPS.get(command.id, '')) or command.text} ({key_name(command.keys)})"

        def has_data() -> bool:
            return not (isinstance(command, DataCommand) and workspace.document.model)

        def is_enabled() -> bool:
            is_hindered = command.obstacle() or command.id in self.barred
            return has_data() and bool(command.enabled()) and not is_hindered

        def run() -> None:
            command.run()
            if is_checked:  # Qt has toggled the tick, whatever the command did
                workspace.announce()

        action = QAction(command.text, self._window, checkable=is_checked is not None)
        action.setShortcuts(shortcuts(command.keys))
        action.setMenuRole(_MAC_MENU_ROLES.get(command.id, QAction.MenuRole.NoRole))
        action.setIconText(tr(_BUTTON_TEXTS.get(command.id, "")) or command.text.rstrip("…"))
        action.triggered.connect(run)
        self._window.addAction(action)  # so that its keys work while the menus are hidden
        self.actions[command.id] = action
        return bind(
            workspace,
            action,
            visible=command.applies,
            enabled=is_enabled,
            checked=(lambda: has_data() and is_checked()) if is_checked else None,
            tip=lambda: command.obstacle() or tip,
        )
