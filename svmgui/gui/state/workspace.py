"""The state of one window. Widgets change it, and redraw themselves when it says so."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal

from svmgui.document.code.recipes import Source
from svmgui.document.lessons.lesson import Lesson, Step
from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.document.screen import Panels, Screen
from svmgui.document.work.history import History, State
from svmgui.document.work.origin import Origin, Work
from svmgui.document.work.unsaved import is_in_a_step, is_modified, own_after_leaving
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
    preparing_changed = Signal()
    classified_wanted = Signal()  # the user asks to save the classified rows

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
    def files_read(self) -> tuple[Path | None, ...]:
        """The project's file, and the tables and models of the work. No export may replace them."""
        return self.path, *self.work.read_from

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
    def is_adding_steps(self) -> bool:
        """Whether other points join the lesson, in place of beginning other work."""
        return self.preparing and bool(self.lesson.steps)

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
        caption = self._lasting_caption
        return Project(*self.screen, caption, self.lesson, self.place, self.work.is_handout)

    @property
    def project_to_save(self) -> Project:
        """A step that is on screen does not take the place of the user's own points."""
        if self.lesson.own and is_in_a_step(self.document, self.lesson):
            first, *others = self.lesson.own
            return Project(*first, lesson=self.lesson._replace(own=tuple(others)))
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
        document = project.document
        work = Work(name, None if unsaved else document, project.lesson, path, fingerprint, remark)
        work.is_handout = project.is_handout
        origin = Origin(work, document, project.caption, source)
        screen = self._screen_of(project, ends_lesson=self.step is not None)
        self.prepare(False)  # first: those who hear of it must find the old work whole
        self.history = History(State(document, origin, test_tables, project.lesson, project.place))
        self._show(screen)

    def open_with_undo(self, project: Project, name: str) -> None:
        """As `open`, for points that are saved nowhere. Undo brings back the earlier work."""
        state = State(project.document, Origin(Work(name, saved=None), project.document))
        self._stage(state, self._screen_of(project, ends_lesson=self.step is not None))

    def replace_points(
        self, project: Project, source: Source | None, test_tables: tuple["Import", ...] = ()
    ) -> None:
        """Other points for the lesson that is being prepared, in one undo step."""
        document = project.document
        origin = Origin(self.work, document, project.caption, source)
        state = State(document, origin, test_tables, self.lesson, self.place)
        self._leave_for(state, self._screen_of(project, ends_lesson=False))

    def prepare(self, preparing: bool) -> None:
        """Begin or end preparing a lesson. A handout that is prepared becomes the user's own."""
        if preparing == self.preparing:
            return
        self.preparing = preparing
        if preparing:
            self.work.is_handout = False
        elif self.step and self.is_asking and self.document is not self.step.screen.document:
            self.restore_step()  # from now on it is fixed, and must be what the question is about
        self.preparing_changed.emit()
        self.revised.emit()

    def go_to_step(self, place: int, lesson: Lesson | None = None) -> None:
        """Put a step on screen as it was prepared. Undo brings back what was there.

        If a `lesson` is given, it replaces the present one in the same undo step.
        """
        lesson = lesson or self.lesson
        screen = lesson.steps[place].screen
        self._leave_for(State(screen.document, self._origin_of(screen), (), lesson, place), screen)

    def bring_back(self, index: int) -> None:
        """Put one of the lesson's `own` on screen, with no step in front."""
        screen = self.lesson.own[index]
        self._leave_for(State(screen.document, self._origin_of(screen), (), self.lesson), screen)

    def turn_step(self, by: int) -> None:
        """Go to the next step (1) or the one before (-1), if there is one."""
        place = 0 if self.place is None else self.place + by
        if 0 <= place < len(self.lesson.steps):
            self.go_to_step(place)

    def restore_step(self) -> None:
        """Put the step in front back as it was prepared."""
        self.turn_step(0)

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
        self.history.note_screen(self.screen)
        before = self.history.state
        step = self.step
        move()
        after = self.history.state
        if after.staging is not before.staging:
            assert after.left_as is not None
            self._show(after.left_as._replace(document=after.document))
            return
        self._follow(before.document)
        self._keep_fitted(before.document)
        if (after.lesson, after.place) != (before.lesson, before.place):
            if step and self.step and step.answer != self.step.answer:
                self.change_look(hidden=self.step.screen.look.hidden)
            self.lesson_changed.emit()

    def _origin_of(self, screen: Screen) -> Origin:
        if screen.document.same_points(self.origin.first):
            return self.origin
        return replace(self.origin, first=screen.document, caption="", source=None)

    def _leave_for(self, state: State, screen: Screen) -> None:
        """Go to other points of the same work. The user's own, if they are on screen, are kept."""
        own = own_after_leaving(self.history.state, self.screen)
        has_kept = len(own) > len(self.lesson.own)
        own = tuple(each for each in own if each is not screen)
        self._stage(state._replace(lesson=state.lesson._replace(own=own)), screen)
        if has_kept and not self.presenting:
            self.tell(tr("What you had on screen is kept under Lesson → Your own points."))

    def _screen_of(self, project: Project, *, ends_lesson: bool) -> Screen:
        """What a project does not say stays, unless it belonged to the last document or a step."""
        look, panels = (Look(), Panels()) if ends_lesson else (self.look, self.panels)
        look = project.look or look._replace(
            focus=None, machine=None, line=None, hidden=False, numbered=False
        )
        panels = project.panels or panels._replace(frame=None, source=None)
        return Screen(project.document, look, project.box, project.probe, panels)

    def _stage(self, state: State, screen: Screen) -> None:
        """Replace the whole screen, in one undo step."""
        self.remaking.cancel()
        self.history.note_screen(self.screen)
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
