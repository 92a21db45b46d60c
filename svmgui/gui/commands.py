"""What a command is, and how commands get into the window's menus."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from svmgui.gui.widgets.basics import bind, key_name, shortcuts
from svmgui.gui.workspace import Workspace

# macOS moves these to the application's own menu. Qt would otherwise guess them from the texts.
_MAC_MENU_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}


class Command(NamedTuple):
    """An item of a menu. Its functions, but for `run`, are asked at every change of the state."""

    id: str  # never shown, and the same in every language
    text: str
    keys: str
    run: Callable[[], object]
    tip: str = ""
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] = lambda: True
    needs_data: bool = False  # it changes or uses the training points, which a model file lacks
    button_text: str = ""  # on the toolbar, if not the menu's text
    obstacle: Callable[[], str] = lambda: ""  # why it is greyed out, which is then its tip
    applies: Callable[[], bool] = lambda: True  # or else it is out of sight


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

    def _action(self, command: Command) -> QAction:
        workspace = self._workspace
        is_checked = command.checked
        tip = f"{command.tip or command.text} ({key_name(command.keys)})"

        def has_data() -> bool:
            return not (command.needs_data and workspace.document.model)

        def is_enabled() -> bool:
            is_possible = has_data() and command.enabled() and not command.obstacle()
            return is_possible and command.id not in self.barred

        def run() -> None:
            command.run()
            if is_checked:  # Qt has toggled the tick, whatever the command did
                workspace.announce()

        action = QAction(command.text, self._window, checkable=is_checked is not None)
        action.setShortcuts(shortcuts(command.keys))
        action.setMenuRole(_MAC_MENU_ROLES.get(command.id, QAction.MenuRole.NoRole))
        action.setIconText(command.button_text or command.text.rstrip("…"))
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
