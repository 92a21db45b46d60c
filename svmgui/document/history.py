"""Undo and redo, where the work came from, and whether closing would lose any of it.

The user's own points are those that no step of a lesson holds. They are work in every project but a
handout. They are either on screen or in the lesson's `own`, and a move between the two changes
nothing.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from svmgui.document.document import Document
from svmgui.document.importing import Import
from svmgui.document.lesson import Lesson
from svmgui.document.look import Screen
from svmgui.document.recipes import Source
from svmgui.document.samples import samples
from svmgui.runtime.files import is_same_file
from svmgui.runtime.language import current_language, tr

_MOST_STEPS = 500
_MOST_POINTS = 5_000_000  # over all steps, which bounds the memory


@dataclass(eq=False)
class Work:
    """What one project file does or would hold. Undo steps share it, so none takes a save back."""

    name: str
    saved: Document | None  # as it can be had again, or None if it is nowhere else
    saved_lesson: Lesson = field(default_factory=Lesson)
    path: Path | None = None  # of the project file
    fingerprint: str | None = None  # of that file, when this window last read or wrote it
    remark: str = ""  # on how it got into this window, such as by recovery; it is never stored
    is_handout: bool = False  # as in a Project, until the user begins to prepare the lesson
    read_from: set[Path] = field(default_factory=set)  # every table or model that it took in

    def is_recovery_of(self, path: Path) -> bool:
        """Whether this is recovered work on that project, which has not been saved since."""
        return self.saved is None and self.path is not None and is_same_file(self.path, path)

    def mark_saved(self, document: Document, lesson: Lesson, path: Path, fingerprint: str) -> None:
        """Note that the document and the lesson have been written to this project file."""
        if self.saved is None:
            self.remark = ""  # it may say that the work is unsaved
        self.name = path.stem
        self.saved = document
        self.saved_lesson = lesson
        self.path = path
        self.fingerprint = fingerprint


@dataclass(eq=False)
class Origin:
    """Where one set of points came from. A lesson can have several origins, all of one work."""

    work: Work
    first: Document  # as it was opened, which is what the caption speaks of
    caption: str = ""
    source: Source | None = None  # the table that the points came from
    language: str = field(default_factory=current_language)  # in which a table's caption was made

    def __post_init__(self) -> None:
        if self.source and self.source.path:
            self.work.read_from.add(self.source.path)

    @property
    def is_sample(self) -> bool:
        """Whether the points are those of a bundled sample."""
        return self.source is not None and self.source.is_sample

    @property
    def is_table(self) -> bool:
        """Whether the points were read from a table of the user's."""
        return self.source is not None and not self.source.is_sample

    def caption_for(self, document: Document) -> str:
        """Return the caption, or "" once an edit may have made the caption untrue.

        A table's caption speaks only of the points. Any other may speak of the settings too.
        """
        if not self.is_table and document.settings != self.first.settings:
            return ""
        if not document.same_points(self.first):
            return ""
        if self.is_table and self.language != current_language():
            return ""
        is_bundled = any(self.caption == sample.caption for sample in samples().values())
        return tr(self.caption) if is_bundled else self.caption  # any other may be a user's text

    def remark_for(self, document: Document) -> str:
        """Return the work's remark, or "" once a point has been edited."""
        return self.work.remark if document.same_points(self.first) else ""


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
        """Make this state the current step. Edits that share a gesture are one step."""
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
        """Go back one step, if there is an earlier step."""
        self._move(self._past, self._future)

    def redo(self) -> None:
        """Go forward one step, if a step was undone."""
        self._move(self._future, self._past)

    def _move(self, source: list[State], target: list[State]) -> None:
        if source:
            self._put_aside(target)
            state = source.pop()
            self.state = state._replace(lesson=state.lesson.with_counts_of(self.state.lesson))
            self._gesture = None
            self.is_continuing = False

    def _put_aside(self, steps: list[State]) -> None:
        copy = replace(self.state.document)  # a copy sheds the cached arrays
        steps.append(self.state._replace(document=copy))


def is_modified(state: State) -> bool:
    """Whether the steps, answers, name, notes or the user's own points are not as saved."""
    work = state.origin.work
    lesson, saved = state.lesson, work.saved_lesson
    if work.saved is None or lesson._replace(own=()) != saved._replace(own=()):
        return True
    if work.is_handout:
        return False
    # A sample's settings are there to be tried, so a change to them is no work.
    is_sample = work.path is None and not state.origin.is_table
    match = _have_same_rows if is_sample else _are_alike
    now, before = _own_documents(state.document, lesson), _own_documents(work.saved, saved)
    return not (
        all(any(match(one, other) for other in before) for one in now)
        and all(any(match(one, other) for other in now) for one in before)
    )


def own_after_leaving(state: State, screen: Screen) -> tuple[Screen, ...]:
    """Return the lesson's `own` as it is once other points take the place of this screen."""
    origin, document, own = state.origin, state.document, state.lesson.own
    is_in_the_file = origin.work.saved is not None and _are_alike(document, origin.work.saved)
    is_untouched = not len(document.X) or (origin.is_sample and _are_alike(document, origin.first))
    if (
        origin.work.is_handout
        or (is_untouched and not is_in_the_file)
        or is_in_a_step(document, state.lesson)
        or any(_are_alike(document, each.document) for each in own)
    ):
        return own
    screen = screen._replace(look=screen.look._replace(hidden=False, numbered=False))
    # The first is the project's document in its file. A change to a step must not displace that.
    return (screen, *own) if state.place is None else (*own, screen)


def is_in_a_step(document: Document, lesson: Lesson) -> bool:
    """Whether any step holds the document as it is."""
    return any(_are_alike(document, step.screen.document) for step in lesson.steps)


def _own_documents(shown: Document, lesson: Lesson) -> list[Document]:
    documents = [shown, *(screen.document for screen in lesson.own)]
    return [document for document in documents if not is_in_a_step(document, lesson)]


def _are_alike(document: Document, kept: Document) -> bool:
    same_settings = document.settings == kept.settings and document.signs == kept.signs
    return same_settings and _have_same_rows(document, kept)


def _have_same_rows(document: Document, kept: Document) -> bool:
    return (
        document.classes == kept.classes
        and document.columns == kept.columns
        and document.same_points(kept)
        and document.cells is kept.cells
        and (document.unlabelled is kept.unlabelled or document.model is not None)
    )
