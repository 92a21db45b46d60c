"""Every action of the window, with its menu item, its shortcut and, for some, a toolbar button."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from svmgui.document.look import VIEWS
from svmgui.gui.menus import Command, Menus

if TYPE_CHECKING:
    from svmgui.gui.window import Window

_CLASS_MENU = ("Add class", "Rename class", "Colour of class", "Delete class")
_TOOLBAR = (
    "Samples",
    "Open",
    "Export",
    "|",
    "Point",
    "Brush",
    "Erase",
    "Select",
    "Snap to grid",
    "|",
    "Undo",
    "Redo",
    " ",
    *VIEWS.values(),
    " ",
    "Fit to data",
)


class Commands:
    """Builds the menus and the toolbar, and keeps their ticks and grey items true."""

    def __init__(self, window: "Window") -> None:
        self._window, self._workspace = window, window.workspace
        self._menus = Menus(window)
        self.actions: dict[str, QAction] = {}
        self._commands: list[tuple[QAction, Command]] = []
        for title, commands in self._menus.contents.items():
            menu = window.menuBar().addMenu(f"&{title}")
            for command in commands():
                if command is None:
                    menu.addSeparator()
                elif isinstance(command, QMenu):
                    menu.addMenu(command)
                else:
                    menu.addAction(self._action(title, command))
        window.sidebar.classes.addActions([self.actions[name] for name in _CLASS_MENU])
        self.toolbar = self._toolbar()
        for signal in (
            self._workspace.edited,
            self._workspace.saved,
            self._workspace.look_changed,
            self._workspace.probe_moved,
        ):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        for action, command in self._commands:
            possible = self._workspace.editable or not command.needs_data
            action.setEnabled(possible and command.enabled())
            if command.checked:
                action.setChecked(possible and command.checked())

    def _action(self, menu: str, command: Command) -> QAction:
        action = QAction(command.text, self._window, checkable=command.checked is not None)
        action.setShortcuts([QKeySequence(keys) for keys in command.keys.split("; ")])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{command.tip or command.text} ({keys})")
        action.setIconText(
            {"Undo": "↶", "Redo": "↷", "Snap to grid": "Snap"}.get(
                command.text, command.text.rstrip("…")
            )
        )
        action.setData(menu)
        action.triggered.connect(lambda: command.run())
        action.triggered.connect(self.refresh)
        self._window.addAction(action)  # so that its keys work while the menus are hidden
        self.actions[command.text.rstrip("…")] = action
        self._commands.append((action, command))
        return action

    def _toolbar(self) -> QToolBar:
        toolbar = QToolBar("Tools", movable=False)
        toolbar.setObjectName("tools")
        toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for name in _TOOLBAR:
            if name == "|":
                toolbar.addSeparator()
            elif name == " ":
                spacer = QWidget()
                spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                toolbar.addWidget(spacer)
            else:
                toolbar.addAction(self.actions[name])
                toolbar.widgetForAction(self.actions[name]).setAccessibleName(name)
        self._window.addToolBar(toolbar)
        return toolbar
