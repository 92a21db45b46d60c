"""A lesson: the steps that a project can hold. Its texts are text, and nothing in it runs."""

from typing import NamedTuple

from svmgui.document.screen import Screen

# What a step can offer in a presentation's bar, by id, with the titles that its author sees.
CONTROLS = {
    "kernel": "Kernel",
    "C": "C or ν",
    "gamma": "γ",
    "degree": "Degree",
    "coef0": "r",
    "loss": "Loss",
    "weights": "Class weights",
    "strategy": "Strategy",
    "machine": "Machine",
    "view": "View",
}
# What a step can ask for. Its solution is then hidden until there is an answer.
QUESTIONS = {
    "line": "Draw the line",
    "support": "Click the support vectors",
    "weights": "Type w and b",
    "alphas": "Type the α's",
    "class": "Name the class at the probe",
}


class Step(NamedTuple):
    """One point that a lesson makes."""

    title: str
    text: str
    screen: Screen
    controls: tuple[str, ...] = ()  # keys of CONTROLS
    question: str | None = None  # a key of QUESTIONS
    answer: tuple[str, ...] | None = None  # the student's, as it was given


class Lesson(NamedTuple):
    """What is written about the points. Most projects have no steps and no notes."""

    steps: tuple[Step, ...] = ()
    notes: str = ""

    def with_step(self, place: int, step: Step) -> "Lesson":
        """This step replaces the one at `place`."""
        return self._replace(steps=(*self.steps[:place], step, *self.steps[place + 1 :]))
