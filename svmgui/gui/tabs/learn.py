"""The Learn tab: four lessons on the picked machine."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget, QTabBar

from svmgui.document.fit import Fit
from svmgui.gui.lessons.bumps import BumpsLesson
from svmgui.gui.lessons.gram import GramLesson
from svmgui.gui.lessons.lift import LiftLesson
from svmgui.gui.lessons.path import PathLesson
from svmgui.gui.lessons.your_line import YourLineLesson
from svmgui.gui.state.results import Results
from svmgui.gui.tabs.replay import ReplayLesson
from svmgui.gui.tabs.topics import LossLesson, PlattLesson
from svmgui.gui.widgets.basics import column, label, row
from svmgui.gui.widgets.panel import MachineChoice, Panel


class Topic(NamedTuple):
    """A tab within Learn, and what builds its page."""

    title: str
    page: Callable[[Results], Panel]


TOPICS = {
    "losses": Topic("Losses", LossLesson),
    "kernel-trick": Topic("Kernel trick", LiftLesson),
    "platt": Topic("Platt", PlattLesson),
    "smo": Topic("SMO", ReplayLesson),
    "gram": Topic("Gram matrix", GramLesson),
    "bumps": Topic("Bumps", BumpsLesson),
    "your-line": Topic("Your line", YourLineLesson),
    "path": Topic("Path", PathLesson),
}


class LearnPanel(Panel):
    """A choice of machine, above a tab for each lesson."""

    gives_solution_away = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.machines = MachineChoice(self)
        self.topics = QTabBar()
        self.pages = QStackedWidget()
        self.topics.setDrawBase(False)
        self.topics.setAccessibleName("Lesson")
        for topic in TOPICS.values():
            self.topics.addTab(topic.title)
            self.pages.addWidget(topic.page(results))
        self.topics.currentChanged.connect(self.pages.setCurrentIndex)
        choice = row(label("Machine", wrap=False), self.machines)
        choice.setStretchFactor(self.machines, 1)
        self.unmoved = label("These show the optimum, before the threshold is moved.", "note")
        self.setLayout(column(choice, self.unmoved, self.topics, self.pages, margin=12))

    @property
    def picked(self) -> str:
        """The id of the topic in front."""
        return list(TOPICS)[self.topics.currentIndex()]

    def pick(self, name: str) -> None:
        """Bring the topic with this id to the front."""
        self.topics.setCurrentIndex(list(TOPICS).index(name))

    def subject(self, fit: Fit) -> object:
        """Only the choice of machine is this panel's own; the pages follow by themselves."""
        return fit.token, self.machine

    def clear(self, reason: str) -> None:
        """List the latest fit's machines."""
        self.machines.refresh()
        self.unmoved.setVisible(bool(self.results.fit and self.results.fit.model.shift))
