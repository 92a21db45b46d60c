"""The tabs on the right. Each is built when it is first shown, which keeps the start quick."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import scrolling

TABS = {
    "Explain": "Why the point under the probe gets its class",
    "Points": "Every point's α, slack and margin, and the machine's formula",
    "Evaluate": "How good the model is on points that it has not seen",
    "Tune": "Search for a better C and γ",
    "Learn": "Losses, the kernel trick, Platt's sigmoid and the solver at work",
}


class Tabs(QTabWidget):
    def __init__(self, results: Results, load_test_set: Callable[[], None]) -> None:
        super().__init__()
        self._results, self._load_test_set = results, load_test_set
        self._panels: dict[str, QWidget] = {}
        self.tabBar().setAccessibleName("Panels")
        self.setUsesScrollButtons(False)
        for title, tip in TABS.items():
            self.setTabToolTip(self.addTab(scrolling(QWidget()), title), tip)
        self.currentChanged.connect(self.current_panel)
        self.current_panel()
        results.settled.connect(self._load_charts, Qt.ConnectionType.SingleShotConnection)

    def _load_charts(self) -> None:
        """In the background, once the first picture is up: the import would stall the window."""
        Runner(self).run(lambda _: import_module("svmgui.gui.widgets.chart"), lambda _: None)

    def current_panel(self) -> QWidget:
        title, page = list(TABS)[self.currentIndex()], self.currentWidget()
        if title not in self._panels:
            kind = getattr(import_module(f"svmgui.gui.tabs.{title.lower()}"), f"{title}Panel")
            self._panels[title] = kind(
                self._results, *[self._load_test_set] * (title == "Evaluate")
            )
            assert isinstance(page, QScrollArea)
            page.setWidget(self._panels[title])
        return self._panels[title]
