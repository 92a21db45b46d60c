"""The Learn tab: lessons on the picked machine."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget

from svmgui.document.fit import Fit
from svmgui.gui.lessons.bumps import BumpsLesson
from svmgui.gui.lessons.gram import GramLesson
from svmgui.gui.lessons.lift import LiftLesson
from svmgui.gui.lessons.nu import NuLesson
from svmgui.gui.lessons.path import PathLesson
from svmgui.gui.lessons.replay import ReplayLesson
from svmgui.gui.lessons.topics import LossLesson, PlattLesson
from svmgui.gui.lessons.your_line import YourLineLesson
from svmgui.gui.state.results import Results
from svmgui.gui.widgets.basics import Choice, column, label
from svmgui.gui.widgets.panel import MachineChoice, Panel


class Topic(NamedTuple):
    """A lesson, and what builds its page."""

    title: str
    page: Callable[[Results], Panel]


TOPICS = {
    "losses": Topic("Losses", LossLesson),
    "your-line": Topic("Your line", YourLineLesson),
    "path": Topic("The path of C", PathLesson),
    "nu": Topic("ν and its two bounds", NuLesson),
    "smo": Topic("SMO", ReplayLesson),
    "kernel-trick": Topic("Kernel trick", LiftLesson),
    "gram": Topic("Gram matrix", GramLesson),
    "bumps": Topic("Bumps", BumpsLesson),
    "platt": Topic("Platt's sigmoid", PlattLesson),
}


class LearnPanel(Panel):
    """A choice of lesson, and of machine, above the lesson's page."""

    gives_solution_away = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.machines = MachineChoice(self)
        titles = {name: topic.title for name, topic in TOPICS.items()}
        self.topics = Choice("Lesson", titles, self.pick)
        self.topics.setMaxVisibleItems(len(TOPICS))
        self.pages = QStackedWidget()
        for topic in TOPICS.values():
            self.pages.addWidget(topic.page(results))
        self.unmoved = label("These show the optimum, before the threshold is moved.", "note")
        self.setLayout(
            column(self.topics, self.machines.labelled, self.unmoved, self.pages, margin=12)
        )

    @property
    def picked(self) -> str:
        """The id of the topic in front."""
        return list(TOPICS)[self.pages.currentIndex()]

    def pick(self, name: str) -> None:
        """Bring the topic with this id to the front."""
        self.topics.show_value(name)
        self.pages.setCurrentIndex(list(TOPICS).index(name))

    def subject(self, fit: Fit) -> object:
        """Only the choice of machine is this panel's own; the pages follow by themselves."""
        return fit.token, self.machine

    def clear(self, reason: str) -> None:
        """List the latest fit's machines."""
        self.machines.refresh()
        self.unmoved.setVisible(bool(self.results.fit and self.results.fit.model.shift))
