"""The Learn tab: four lessons on the picked machine."""

from PySide6.QtWidgets import QStackedWidget, QTabBar

from svmgui.document.fit import Fit
from svmgui.gui.state.results import Results
from svmgui.gui.tabs.replay import ReplayLesson
from svmgui.gui.tabs.topics import KernelLesson, LossLesson, PlattLesson
from svmgui.gui.widgets.basics import column, label, row
from svmgui.gui.widgets.panel import MachineChoice, Panel

_LESSONS = {
    "Losses": LossLesson,
    "Kernel trick": KernelLesson,
    "Platt": PlattLesson,
    "SMO": ReplayLesson,
}


class LearnPanel(Panel):
    """A choice of machine, above a tab for each lesson."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.machines, self.topics, self.pages = MachineChoice(self), QTabBar(), QStackedWidget()
        self.topics.setDrawBase(False)
        self.topics.setAccessibleName("Lesson")
        for title, lesson in _LESSONS.items():
            self.topics.addTab(title)
            self.pages.addWidget(lesson(results))
        self.topics.currentChanged.connect(self.pages.setCurrentIndex)
        choice = row(label("Machine", wrap=False), self.machines)
        choice.setStretchFactor(self.machines, 1)
        self.setLayout(column(choice, self.topics, self.pages, margin=12))

    def subject(self, fit: Fit) -> object:
        return fit.token, self.machine

    def clear(self, reason: str) -> None:
        self.machines.refresh()
