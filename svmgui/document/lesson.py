"""A lesson: the steps that a project can hold. Its texts are text, and nothing in it runs."""

import re
from dataclasses import replace
from typing import NamedTuple

from svmgui.document.document import Document
from svmgui.document.look import Screen
from svmgui.runtime.language import later, tr
from svmgui.tables.rows import Cells

# What a step can offer in a presentation's bar, by id, with the titles that its author sees.
CONTROLS = {
    "kernel": later("Kernel"),
    "C": later("C or ν"),
    "gamma": "γ",
    "degree": later("Degree"),
    "coef0": "r",
    "loss": later("Loss"),
    "weights": later("Class weights"),
    "strategy": later("Strategy"),
    "machine": later("Machine"),
    "view": later("View"),
}
# The kinds of question that a step can ask. Its solution is then hidden until there is an answer.
QUESTIONS = ("line", "support", "weights", "alphas", "class")
_NUMBERED = re.compile(r"Step (\d+)")  # the title of a blank step


class Step(NamedTuple):
    """One point that a lesson makes."""

    title: str
    text: str
    screen: Screen
    controls: tuple[str, ...] = ()  # keys of CONTROLS
    question: str | None = None  # one of QUESTIONS
    answer: tuple[str, ...] | None = None  # the student's, as it was last checked
    is_translated: bool = False  # the words are ours, kept in English; a user's stay as typed
    unchecked: tuple[str, ...] | None = None  # an answer that was begun after the last check

    @property
    def shown_title(self) -> str:
        """The title in the reader's language."""
        if not self.is_translated:
            return self.title
        if numbered := _NUMBERED.fullmatch(self.title):
            return tr("Step {number}", number=numbered[1])
        return tr(self.title)

    @property
    def shown_text(self) -> str:
        """The text in the reader's language."""
        return tr(self.text) if self.is_translated else self.text

    def reworded(self, **words: str) -> "Step":
        """Return the step with a user's title or text. Both then stay in their language."""
        shown = {"title": str(self.shown_title), "text": str(self.shown_text)}
        own = shown | words
        if own == shown:
            return self
        return self._replace(title=own["title"], text=own["text"], is_translated=False)

    def unanswered(self) -> "Step":
        """Return the step as a student first meets it: no answer, and no line of its author's."""
        if not self.question:
            return self
        screen = self.screen._replace(look=self.screen.look._replace(hidden=True, line=None))
        return self._replace(screen=screen, answer=None, unchecked=None)


def blank_step(number: int, screen: Screen, controls: tuple[str, ...]) -> Step:
    """Return a step that has no text, and only a number for its title."""
    return Step(f"Step {number}", "", screen, controls, is_translated=True)


class Lesson(NamedTuple):
    """What is written about the points. Most projects have no steps and no notes."""

    steps: tuple[Step, ...] = ()
    notes: str = ""
    own: tuple[Screen, ...] = ()  # the user's points that are in no step, and are not on screen

    def with_step(self, place: int, step: Step) -> "Lesson":
        """Return the lesson with `step` in place of the step at `place`."""
        return self._replace(steps=(*self.steps[:place], step, *self.steps[place + 1 :]))

    def for_students(self) -> "Lesson":
        """Return the steps alone, with no answers, and no cells but the model's columns."""
        steps = []
        for step in map(Step.unanswered, self.steps):
            screen = step.screen._replace(document=_bare(step.screen.document))
            steps.append(step._replace(screen=screen))
        return Lesson(tuple(steps))


def _bare(document: Document) -> Document:
    """Drop the rows' other cells. The folds need the subjects, so those stay as numbers."""
    cells, known = None, document.own_cells
    if known.group_name and known.subjects is not None:
        numbers = [str(subject + 1) for subject in known.subjects.tolist()]
        cells = Cells.blank(len(numbers)).with_columns([known.group_name], [numbers])
        cells = replace(cells, group_name=known.group_name)
    return replace(document, cells=cells, lines=None, unlabelled=None)
