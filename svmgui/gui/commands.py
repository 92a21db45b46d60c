"""Every action of the window, with its menu item, its shortcut and, for some, a toolbar button."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from svmgui.document.look import VIEWS
from svmgui.gui.menus.contents import menus
from svmgui.gui.menus.parts import Command, WindowParts
from svmgui.gui.widgets.keys import key_name, shortcuts
from svmgui.runtime.language import tr

_CLASS_MENU = (
    "add-class",
    "rename-class",
    "recolour-class",
    "unknown-class",
    "swap-signs",
    "delete-class",
)
# macOS moves these to the application's own menu. Qt would otherwise guess them from the texts.
_MAC_MENU_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}
_LINE = "|"
_SLACK = " "
_TOOLBAR = (
    *("samples", "open", "export", _LINE),
    *("tool-point", "tool-brush", "tool-erase", "tool-select", "snap", _LINE),
    *("undo", "redo", _SLACK),
    *(f"view-{view}" for view in VIEWS),
    *(_SLACK, "fit-to-data"),
)


class Commands:
    """Builds the menus and the toolbar, and keeps their ticks and grey items true."""

    def __init__(self, parts: WindowParts) -> None:
        self._window = parts.window
        self._workspace = parts.results.workspace
        self.actions: dict[str, QAction] = {}  # by the commands' ids
        self._commands: list[tuple[QAction, Command]] = []
        for title, commands in menus(parts):
            menu = parts.window.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                elif isinstance(command, QMenu):
                    menu.addMenu(command)
                else:
                    menu.addAction(self._action(command))
        parts.sidebar.classes.addActions([self.actions[name] for name in _CLASS_MENU])
        parts.tabs.show_in_corner(self.actions["enlarge-tab"])
        self.toolbar = self._toolbar()
        for signal in (
            self._workspace.revised,
            self._workspace.saved,
            self._workspace.presentation_changed,
            self._workspace.look_changed,
            self._workspace.probe_moved,
        ):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        """Ask every command again whether it is enabled and ticked."""
        for action, command in self._commands:
            possible = not (command.needs_data and self._workspace.document.model)
            obstacle = command.obstacle()
            action.setEnabled(possible and command.enabled() and not obstacle)
            action.setVisible(command.applies())
            keys = key_name(command.keys)
            action.setToolTip(obstacle or f"{command.tip or command.text} ({keys})")
            if command.checked:
                action.setChecked(possible and command.checked())

    def _action(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=command.checked is not None)
        action.setShortcuts(shortcuts(command.keys))
        action.setMenuRole(_MAC_MENU_ROLES.get(command.id, QAction.MenuRole.NoRole))
        action.setIconText(command.button_text or command.text.rstrip("…"))
        action.triggered.connect(lambda: command.run())
        action.triggered.connect(self.refresh)
        self._window.addAction(action)  # so that its keys work while the menus are hidden
        self.actions[command.id] = action
        self._commands.append((action, command))
        return action

    def _toolbar(self) -> QToolBar:
        toolbar = QToolBar(tr("Tools"), movable=False)
        toolbar.setObjectName("tools")
        toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for name in _TOOLBAR:
            if name == _LINE:
                toolbar.addSeparator()
            elif name == _SLACK:
                spacer = QWidget()
                spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                toolbar.addWidget(spacer)
            else:
                action = self.actions[name]
                toolbar.addAction(action)
                toolbar.widgetForAction(action).setAccessibleName(action.text().rstrip("…"))
        self._window.addToolBar(toolbar)
        return toolbar
