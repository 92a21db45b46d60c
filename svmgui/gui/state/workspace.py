"""The state of one window. Widgets change it, and redraw themselves when it says so."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from svmgui.document.code.recipes import Source
from svmgui.document.lessons.lesson import Lesson, Step
from svmgui.document.project import Project, project_at
from svmgui.document.screen import Screen
from svmgui.document.work.history import History, State
from svmgui.document.work.origin import Origin, Work
from svmgui.document.work.unsaved import has_loose_changes, is_in_a_step, is_modified
from svmgui.gui.state.editing import Editing
from svmgui.gui.state.own_texts import NEW_LESSON, translated_if_own
from svmgui.gui.state.viewing import NO_ROWS
from svmgui.picture.viewport import Box, box_around
from svmgui.runtime.language import later, tr

if TYPE_CHECKING:
    from svmgui.document.tables.importing import Import

__all__ = ["NO_ROWS", "Workspace"]

UNANSWERED = later("This would give the solution away. It appears once the question is solved.")
HIDDEN = later(
    "The solution is hidden while you place your line. Reveal it under Learn, or press Y."
)


class Workspace(Editing):
    """The document with its history and its lesson, and how it is being looked at."""

    opened = Signal()  # another document altogether, as also at each step of a lesson
    saved = Signal()
    lesson_changed = Signal()  # its steps, answers or notes, or the step that is in front
    staged = Signal()  # a step has been put on screen, or put back
    step_added = Signal()
    answer_begun = Signal()  # `unchecked_answer` is another
    preparing_changed = Signal()
    classified_wanted = Signal()  # the user asks to save the classified rows

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.unchecked: dict[Step, tuple[str, ...] | None] = {}

    @property
    def origin(self) -> Origin:
        """Where the document came from. Undo may bring back an earlier one."""
        return self.history.state.origin

    @property
    def work(self) -> Work:
        """What is saved, and where."""
        return self.origin.work

    @property
    def name(self) -> str:
        """What the title bar and suggested file names call the work."""
        work = self.work
        if work.path:
            return work.name
        is_new_lesson = self.lesson.steps and not work.saved_lesson.steps
        return translated_if_own(NEW_LESSON if is_new_lesson else work.name)

    @property
    def path(self) -> Path | None:
        """The project's own file, if it has one. Never a table's."""
        return self.work.path

    @property
    def source(self) -> Source | None:
        """The table or sample that the points were read from, if any."""
        return self.origin.source

    @property
    def caption(self) -> str:
        """What was said of the document when it was opened, for as long as that is true."""
        return tr(self.origin.remark_for(self.document)) or translated_if_own(self._lasting_caption)

    @property
    def _lasting_caption(self) -> str:
        """A step's text takes its place."""
        return "" if self.step and not self.preparing else self.origin.caption_for(self.document)

    @property
    def lesson(self) -> Lesson:
        """The steps and notes. Every change goes through `change_lesson`."""
        return self.history.state.lesson

    @property
    def place(self) -> int | None:
        """Of the step that is in front, if there is one."""
        return self.history.state.place

    @property
    def step(self) -> Step | None:
        """The one in front, as it was prepared. The screen may have been changed since."""
        return None if self.place is None else self.lesson.steps[self.place]

    @property
    def is_asking(self) -> bool:
        """Whether the step in front has a question."""
        return self.step is not None and self.step.question is not None

    @property
    def unchecked_answer(self) -> tuple[str, ...] | None:
        """What has been begun for the step in front. It is not saved."""
        return self.unchecked.get(self.step) if self.step else None

    @property
    def presents_probe(self) -> bool:
        """Whether a presentation's panel speaks of the probe, which must then be in sight."""
        is_explaining = self.panels.shown and self.panels.tab == "explain"
        return (
            self.presenting
            and is_explaining
            and not (self.is_asking or self.look.view == "compare")
        )

    @property
    def doubts_clicks(self) -> bool:
        """Whether a single click may well be a stray one, and so adds no point."""
        return self.presenting or (self.is_asking and not self.preparing)

    @property
    def is_picking(self) -> bool:
        """Whether a click chooses a support vector for an answer, and so edits nothing."""
        return self.look.hidden and self.step is not None and self.step.question == "support"

    @property
    def why_hidden(self) -> str:
        """What a panel says in place of a hidden solution."""
        return tr(UNANSWERED if self.look.hidden else HIDDEN)

    @property
    def screen(self) -> Screen:
        """All that is shown at this moment."""
        probe = self.probe if self.pinned else None
        return Screen(self.document, self.look, tuple(self.box), probe, self.panels)

    @property
    def project(self) -> Project:
        """All the work, as it is at this moment."""
        return Project(*self.screen, self._lasting_caption, self.lesson, self.place)

    @property
    def project_to_save(self) -> Project:
        """A lesson that is being prepared opens at its first step, if that loses nothing."""
        if self.preparing and is_in_a_step(self.history.state):
            return project_at(self.lesson, 0)
        return self.project

    @property
    def modified(self) -> bool:
        """Whether closing would lose work."""
        return is_modified(self.history.state)

    def can_offer(self, control: str) -> bool:
        """Whether this one of a step's CONTROLS applies to the model."""
        if control in ("strategy", "machine") and not self.has_many_classes:
            return False
        if control in ("gamma", "degree", "coef0"):
            return self.editable and control in self.document.settings.kernel_parameters
        return self.editable or control in ("machine", "view")

    def open(
        self,
        project: Project,
        name: str,
        *,
        remark: str = "",
        path: Path | None = None,
        fingerprint: str | None = None,
        source: Source | None = None,
        unsaved: bool = False,
        test_tables: tuple["Import", ...] = (),
    ) -> None:
        """Start afresh, with no undo. The keywords are those of a Work, an Origin and a State.

        A `remark` is a text that `later` has marked.
        """
        self.remaking.cancel()
        self.unchecked = {}
        document = project.document
        work = Work(name, None if unsaved else document, project.lesson, path, fingerprint, remark)
        origin = Origin(work, document, project.caption, source)
        self.prepare(False)  # first: those who hear of it must find the old work whole
        self.history = History(State(document, origin, test_tables, project.lesson, project.place))
        self._show(self._screen_of(project))

    def replace_points(
        self, project: Project, source: Source | None, test_tables: tuple["Import", ...] = ()
    ) -> None:
        """As `open`, but in one undo step that keeps the lesson and the project's file."""
        document = project.document
        origin = Origin(self.work, document, project.caption, source, self.origin.classified_table)
        state = State(document, origin, test_tables, self.lesson, self.place, is_draft=True)
        self._stage(state, self._screen_of(project))

    def prepare(self, preparing: bool) -> None:
        """Begin or end preparing a lesson. Meanwhile edits are work, and other data joins it."""
        if preparing != self.preparing:
            self.preparing = preparing
            self.preparing_changed.emit()

    def go_to_step(self, place: int, lesson: Lesson | None = None) -> None:
        """Put a step on screen as it was prepared. Undo brings back what was there.

        If a `lesson` is given, it replaces the present one in the same undo step.
        """
        lesson = lesson or self.lesson
        screen = lesson.steps[place].screen
        origin = self.origin
        if not screen.document.same_points(origin.first):
            origin = replace(origin, first=screen.document, caption="", source=None)
        had_changes = has_loose_changes(self.history.state)
        self._stage(State(screen.document, origin, (), lesson, place), screen)
        if had_changes:
            self.tell(tr("Your last changes were in no step. Undo brings them back."))

    def turn_step(self, by: int) -> None:
        """Go to the next step (1) or the one before (-1), if there is one."""
        place = 0 if self.place is None else self.place + by
        if 0 <= place < len(self.lesson.steps):
            self.go_to_step(place)

    def restore_step(self) -> None:
        """Put the step in front back as it was prepared."""
        self.turn_step(0)

    def keep_unchecked(self, answer: tuple[str, ...] | None) -> None:
        """For the step in front, so that a look at another loses nothing. None forgets it."""
        if self.step and answer != self.unchecked_answer:
            self.unchecked[self.step] = answer
            self.answer_begun.emit()

    def change_lesson(self, lesson: Lesson, place: int | None, gesture: object = None) -> None:
        """One undo step, which leaves the screen as it is. `place` is of the step in front."""
        self.history.push(self.history.state._replace(lesson=lesson, place=place), gesture)
        self.lesson_changed.emit()
        self.revised.emit()

    def change_lesson_and_screen(self, lesson: Lesson, place: int | None, screen: Screen) -> None:
        """As `change_lesson`, with another way to look at the same document. Undo restores both."""
        self._stage(self.history.state._replace(lesson=lesson, place=place), screen)

    def undo(self) -> None:
        """Go back one step, if there is one."""
        self._travel(self.history.undo)

    def redo(self) -> None:
        """Take the last undone step again, if there is one."""
        self._travel(self.history.redo)

    def _travel(self, move: Callable[[], None]) -> None:
        self.remaking.cancel()
        self.history.note_screen(self.screen, self.unchecked_answer)
        before = self.history.state
        step = self.step
        move()
        after = self.history.state
        if after.staging is not before.staging:
            assert after.left_as is not None
            self.keep_unchecked(after.left_answer)
            self._show(after.left_as._replace(document=after.document))
            return
        self._follow(before.document)
        self._keep_fitted(before.document)
        if (after.lesson, after.place) != (before.lesson, before.place):
            if step and self.step and step.answer != self.step.answer:
                self.change_look(hidden=self.step.screen.look.hidden)
            self.lesson_changed.emit()

    def _screen_of(self, project: Project) -> Screen:
        """What a project does not say stays as it is, unless it was about the last document."""
        look = project.look or self.look._replace(
            focus=None, machine=None, line=None, hidden=False, numbered=False
        )
        panels = project.panels or self.panels._replace(frame=None, source=None)
        return Screen(project.document, look, project.box, project.probe, panels)

    def _stage(self, state: State, screen: Screen) -> None:
        """Replace the whole screen, in one undo step."""
        self.remaking.cancel()
        self.history.note_screen(self.screen, self.unchecked_answer)
        if state.place == self.place:  # the step is put back
            self.keep_unchecked(None)
        self.history.push(state._replace(staging=object()))
        self._show(screen)

    def _show(self, screen: Screen) -> None:
        """Have every widget start afresh on the document that the history now holds."""
        document = screen.document
        self.look = screen.look
        self.panels = screen.panels
        self.box = (
            Box(*screen.box) if screen.box else box_around(document.all_places, document.scaling)
        )
        self.current_class = 0
        self.previous_class = min(1, len(document.classes) - 1)
        self.selection = NO_ROWS
        self.lit = NO_ROWS
        self.probe = screen.probe
        self.pinned = screen.probe is not None
        for signal in (
            self.opened,
            self.edited,
            self.look_changed,
            self.box_changed,
            self.probe_moved,
            self.panels_changed,
            self.lesson_changed,
            self.staged,
        ):
            signal.emit()
