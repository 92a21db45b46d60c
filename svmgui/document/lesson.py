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
    "machine": later("Classifier"),
    "view": later("View"),
}
# The kinds of question that a step can ask. svmgui solves most of them itself, and hides the
# solution until there is an answer. For the others, the step's author gives the key.
KEYED_QUESTIONS = ("number", "choice")
QUESTIONS = ("line", "support", "weights", "alphas", "class", *KEYED_QUESTIONS)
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
    choices: tuple[str, ...] = ()  # the texts that a "choice" offers
    key: tuple[str, ...] = ()  # the right number, or the right choices; a handout has none
    checks: int = 0  # how often a student has had an answer checked
    was_shown: bool = False  # whether a student has asked for the solution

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
        look = self.screen.look._replace(hidden=self.hides_solution, line=None)
        return self.with_screen(self.screen._replace(look=look))

    def with_screen(self, screen: Screen) -> "Step":
        """Return the step with another screen, to which no earlier answer belongs."""
        return self._replace(screen=screen, answer=None, unchecked=None, checks=0, was_shown=False)

    @property
    def hides_solution(self) -> bool:
        """Whether the boundary is hidden at first. With a key of their own, the author chooses."""
        if self.question in KEYED_QUESTIONS:
            return self.screen.look.hidden
        return self.question is not None


def blank_step(number: int, screen: Screen, controls: tuple[str, ...]) -> Step:
    """Return a step that has no text, and only a number for its title."""
    return Step(f"Step {number}", "", screen, controls, is_translated=True)


class Lesson(NamedTuple):
    """What is written about the points. Most projects have no steps and no notes."""

    steps: tuple[Step, ...] = ()
    notes: str = ""
    own: tuple[Screen, ...] = ()  # the user's points that are in no step, and are not on screen
    student: str = ""  # the name that is typed into a handout

    @property
    def has_questions(self) -> bool:
        """Whether any step asks a question."""
        return any(step.question for step in self.steps)

    def with_step(self, place: int, step: Step) -> "Lesson":
        """Return the lesson with `step` in place of the step at `place`."""
        return self._replace(steps=(*self.steps[:place], step, *self.steps[place + 1 :]))

    def with_counts_of(self, other: "Lesson") -> "Lesson":
        """Return the lesson with the other's counts of checks, which no undo may take back."""
        steps = list(self.steps)
        for place, (step, counted) in enumerate(zip(self.steps, other.steps, strict=False)):
            if step.screen is counted.screen:
                steps[place] = step._replace(checks=counted.checks, was_shown=counted.was_shown)
        return self._replace(steps=tuple(steps))

    def for_students(self) -> "Lesson":
        """Return the steps alone, with no answers or keys, and no cells but the model's columns."""
        steps = []
        for step in map(Step.unanswered, self.steps):
            screen = step.screen._replace(document=_bare(step.screen.document))
            steps.append(step._replace(screen=screen, key=()))
        return Lesson(tuple(steps))


def _bare(document: Document) -> Document:
    """Drop the rows' other cells. The folds need the subjects, so those stay as numbers."""
    cells, known = None, document.own_cells
    if known.group_name and known.subjects is not None:
        numbers = [str(subject + 1) for subject in known.subjects.tolist()]
        cells = Cells.blank(len(numbers)).with_columns([known.group_name], [numbers])
        cells = replace(cells, group_name=known.group_name)
    return replace(document, cells=cells, lines=None, unlabelled=None)
