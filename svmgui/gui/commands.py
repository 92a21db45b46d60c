"""What a command is, and how commands get into the window's menus and its toolbar."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from svmgui.document.look import VIEWS
from svmgui.gui.widgets.basics import bind, holder, key_name, row, shortcuts
from svmgui.gui.widgets.style import icon
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import later, tr

# macOS moves these to the application's own menu. Qt would otherwise guess them from the texts.
_MAC_MENU_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}

_TOOLS = ("tool-point", "tool-brush", "tool-erase", "tool-select")
_TOOLBAR = (("new", "samples", "open", "export"), _TOOLS, ("undo", "redo"))
_BUTTON_TIPS = {  # menus show no tips
    "new": later("Start with a blank plot, and draw your own points."),
    "samples": later("Open a lesson or a set of example points."),
    "open": later("Open a table, a project or a model."),
    "export": later("Save the model, a picture, a report or the points for other programs."),
    "tool-point": later("Click to add a point, or drag a point to move it."),
    "tool-brush": later("Drag to spray many points of the current class."),
    "tool-erase": later("Drag to rub points out."),
    "tool-select": later("Select points, so that you can move, relabel or delete them."),
    "view-regions": later("Colour each place by the class that the model predicts there."),
    "view-votes": later("Show how many votes the winning class gets at each place."),
    "view-probability": later("Show how sure the model is at each place."),
    "view-compare": later("Put several strategies, kernels or values of C and γ side by side."),
    "enlarge-tab": later("Swap this panel with the plot, to give the panel more room."),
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
    applies: Callable[[], object] = lambda: True  # or else it is out of sight
    present_text: Callable[[], str] | None = None  # in place of `text`, if the words change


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
        self.keys_only: list[QAction] = []  # the actions that are in no menu
        self.barred: Collection[str] = ()  # the ids of commands that a feature has switched off

    def add_menu(self, name: str, title: str, entries: Entries = ()) -> QMenu:
        """Add a menu at the right end of the bar. It stays out of sight while it is empty."""
        self._menus[name] = self._window.menuBar().addMenu(title)
        self.add(name, entries)
        return self._menus[name]

    def add(self, menu: str, entries: Entries, *, after: str = "") -> None:
        """Add entries to a menu: at its end, or `after` the command that has this id.

        The menus are "file", "edit", "classes", "tools", "view", "teach" and "help".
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

    def add_keys(self, commands: Iterable[Command]) -> None:
        """Add commands that have keys but no menu item, since the window has their controls."""
        self.keys_only += map(self._action, commands)

    def _action(self, command: Command) -> QAction:
        workspace = self._workspace
        is_checked = command.checked
        tip = tr(_BUTTON_TIPS.get(command.id, "")) or command.text
        tip = f"{tip} ({key_name(command.keys)})" if command.keys else tip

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
        action.setIconText(command.text.rstrip("…"))
        action.setIconVisibleInMenu(False)
        action.triggered.connect(run)
        self._window.addAction(action)  # so that its keys work while the menus are hidden
        self.actions[command.id] = action
        return bind(
            workspace,
            action,
            visible=command.applies,
            enabled=is_enabled,
            checked=(lambda: has_data() and is_checked()) if is_checked else None,
            text=command.present_text,
            tip=lambda: command.obstacle() or tip,
        )


class Toolbar(QToolBar):
    """A button for each of the commonest commands, and at the right end one for each view."""

    def __init__(self, actions: dict[str, QAction]) -> None:
        super().__init__(tr("Tools"), movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setIconSize(QSize(17, 17))
        self.buttons = {name: _button_for(actions[name]) for names in _TOOLBAR for name in names}
        for names in _TOOLBAR:
            for name in names:
                actions[name].setIcon(icon(name))
                self.addWidget(self.buttons[name])
            self.addSeparator().setVisible(names is not _TOOLBAR[-1])
        self._show_words(_TOOLBAR[0], True)
        self.addWidget(holder(row(None)))
        views = {name: _button_for(actions[name]) for name in (f"view-{view}" for view in VIEWS)}
        self.addWidget(holder(row(*views.values(), margin=2, spacing=0), "views"))
        for name, view in views.items():
            actions[name].visibleChanged.connect(
                lambda view=view: view.setVisible(view.defaultAction().isVisible())
            )
            actions[name].visibleChanged.connect(self._fit_words)
            view.setVisible(actions[name].isVisible())
        self.buttons |= views

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_words()
        super().resizeEvent(event)

    def _fit_words(self) -> None:
        """In a narrow window the tools lose their words, and then the other buttons too."""
        self._show_words((*_TOOLS, *_TOOLBAR[0]), True)
        for names in (_TOOLS, _TOOLBAR[0]):
            self.layout().invalidate()  # type: ignore[union-attr]
            self._show_words(names, self.sizeHint().width() <= self.width())

    def _show_words(self, names: Iterable[str], shown: bool) -> None:
        styles = Qt.ToolButtonStyle
        for name in names:
            self.buttons[name].setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if shown else styles.ToolButtonIconOnly
            )


def _button_for(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    return button
