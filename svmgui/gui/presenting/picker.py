"""The menu that picks a presentation's one panel."""

from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from svmgui.gui.state.workspace import Workspace
from svmgui.gui.tabs.tabs import TABS
from svmgui.runtime.language import later, tr


class PanelMenu(QMenu):
    """Every tab, chart and topic, or none."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._evaluate = QMenu(tr(TABS["evaluate"].title), self)
        self._learn = QMenu(tr(TABS["learn"].title), self)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        # Here, since importing the charts would slow the window's start.
        from svmgui.gui.tabs.evaluate import CHARTS, SOURCES, source_in_use
        from svmgui.gui.tabs.learn import TOPICS

        for menu in (self, self._evaluate, self._learn):
            menu.clear()
        self._offer(self, later("No panel"), shown=False)
        self.addSeparator()
        submenus = {"evaluate": self._evaluate, "learn": self._learn}
        for name, tab in TABS.items():
            if name in submenus:
                self.addMenu(submenus[name])
            else:
                self._offer(self, tab.title, shown=True, tab=name)
        for name, title in CHARTS.items():
            self._offer(self._evaluate, title, shown=True, tab="evaluate", chart=name)
        self._evaluate.addSeparator()
        for name, title in SOURCES.items():
            if name != "test" or self._workspace.document.test.any():
                self._offer(self._evaluate, title, shown=True, tab="evaluate", source=name)
                self._evaluate.actions()[-1].setChecked(name == source_in_use(self._workspace))
        for name, topic in TOPICS.items():
            self._offer(self._learn, topic.title, shown=True, tab="learn", topic=name)

    def _offer(self, menu: QMenu, title: str, **changes: Any) -> None:
        panels = self._workspace.panels
        action = menu.addAction(tr(title))
        action.setCheckable(True)
        action.setChecked(panels._replace(**changes) == panels)
        action.triggered.connect(lambda: self._workspace.change_panels(**changes))
