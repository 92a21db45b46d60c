"""Undo and redo: a list of documents, each with where it came from."""

from dataclasses import replace
from typing import NamedTuple

from svmgui.document.document import Document
from svmgui.document.lessons.lesson import Lesson
from svmgui.document.screen import Screen
from svmgui.document.tables.importing import Import
from svmgui.document.work.origin import Origin

_MOST_STEPS = 500
_MOST_POINTS = 5_000_000  # over all steps, which bounds the memory


class State(NamedTuple):
    """All that an undo brings back."""

    document: Document
    origin: Origin
    test_tables: tuple[Import, ...] = ()  # those that the test points were loaded from
    lesson: Lesson = Lesson()
    place: int | None = None  # of the lesson's step that is in front
    staging: object = None  # another one each time that the whole screen is replaced
    left_as: Screen | None = None  # when the user last went from here to another staging


class History:
    """The current step, and those before and after it."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._past: list[State] = []
        self._future: list[State] = []
        self._gesture: object = None
        self.is_continuing = False  # whether the last push only carried a gesture on

    @property
    def can_undo(self) -> bool:
        """Whether there is an earlier step."""
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        """Whether a step was undone, with no edit since."""
        return bool(self._future)

    @property
    def is_gesture(self) -> bool:
        """Whether the last push was part of a gesture, so that more are likely to follow."""
        return self._gesture is not None

    def push(self, state: State, gesture: object = None) -> None:
        """Edits that share a gesture are one step."""
        self.is_continuing = gesture is not None and gesture is self._gesture
        if not self.is_continuing:
            self._put_aside(self._past)
            del self._past[: -min(_MOST_STEPS, _MOST_POINTS // (len(state.document.X) + 1))]
        self.state = state
        self._gesture = gesture
        self._future.clear()

    def note_screen(self, screen: Screen) -> None:
        """Keep how the current step looks, for when the user comes back to it."""
        copy = screen._replace(document=replace(screen.document))
        self.state = self.state._replace(left_as=copy)

    def undo(self) -> None:
        """Does nothing at the first step."""
        self._move(self._past, self._future)

    def redo(self) -> None:
        """Does nothing at the last step."""
        self._move(self._future, self._past)

    def _move(self, source: list[State], target: list[State]) -> None:
        if source:
            self._put_aside(target)
            self.state = source.pop()
            self._gesture = None
            self.is_continuing = False

    def _put_aside(self, steps: list[State]) -> None:
        copy = replace(self.state.document)  # a copy sheds the cached arrays
        steps.append(self.state._replace(document=copy))
