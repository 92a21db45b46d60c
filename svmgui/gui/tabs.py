"""The tabs on the right. Each is built when it is first shown, which keeps the start quick."""

from collections.abc import Callable
from importlib import import_module
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QScrollArea, QTabWidget, QToolButton, QWidget

from svmgui.features import TABS, load
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import holder, row, scrolling
from svmgui.gui.widgets.style import icon
from svmgui.runtime.language import tr


class Tabs(QTabWidget):
    """A page for each of TABS. `load_test_set` asks the user for a file of test points."""

    def __init__(self, results: Results, load_test_set: Callable[[], None]) -> None:
        super().__init__()
        self._results = results
        self._load_test_set = load_test_set
        self._panels: dict[str, QWidget] = {}  # those that have been built
        self.tabBar().setAccessibleName(tr("Panels"))
        self.setUsesScrollButtons(False)
        for tab in TABS.values():
            self.setTabToolTip(self.addTab(scrolling(QWidget()), tr(tab.title)), tr(tab.tip))
        self.currentChanged.connect(self.current_panel)
        self.current_panel()
        workspace = results.workspace
        self.currentChanged.connect(lambda: workspace.change_panels(tab=self.picked))
        workspace.panels_changed.connect(lambda: self.pick(workspace.panels.tab))
        results.settled.connect(self._load_charts, Qt.ConnectionType.SingleShotConnection)

    def show_in_corner(self, action: QAction) -> None:
        """Give the action a small button after the tabs' titles."""
        self.corner_button = QToolButton()
        self.corner_button.setObjectName("corner")
        action.setIcon(icon("enlarge-tab"))
        self.corner_button.setDefaultAction(action)
        self.corner_button.setAccessibleName(action.text())
        corner = row(self.corner_button)
        corner.setContentsMargins(8, 8, 6, 0)  # the style moves the titles 8 to the right
        self.setCornerWidget(holder(corner))

    def _load_charts(self) -> None:
        """Import the charts in the background. At the first click, that would stall the window."""
        Runner(self).run(lambda _: import_module("svmgui.gui.widgets.chart"), lambda _: None)

    @property
    def picked(self) -> str:
        """The id of the tab in front."""
        return list(TABS)[self.currentIndex()]

    def pick(self, name: str) -> None:
        """Bring the tab with this id to the front."""
        self.setCurrentIndex(list(TABS).index(name))

    def current_panel(self) -> QWidget:
        """Return the panel in front. The first call for a tab imports and builds its panel."""
        name, page = self.picked, cast(QScrollArea, self.currentWidget())
        if name not in self._panels:
            more = [self._load_test_set] if TABS[name].loads_test_sets else []
            self._panels[name] = load(TABS[name].place)(self._results, *more)
            page.setWidget(self._panels[name])
        return self._panels[name]
