"""The state of one window. Widgets change it, and redraw themselves when it says so."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QMetaMethod, QObject, Signal, SignalInstance

from svmgui.core.plane import Plane
from svmgui.document.document import Document
from svmgui.document.duels import Duel, OpenDuel, rows_in
from svmgui.document.history import (
    History,
    Origin,
    State,
    Work,
    is_in_a_step,
    is_modified,
    own_after_leaving,
)
from svmgui.document.importing import Import
from svmgui.document.lesson import Lesson, Step
from svmgui.document.look import Look, OwnLine, Panels, Screen, is_solution_hidden, line_in_use
from svmgui.document.project import Project
from svmgui.document.recipes import Source
from svmgui.document.rows import without_unlabelled
from svmgui.document.samples import samples
from svmgui.document.shown_settings import has_many_classes
from svmgui.features import NAMED_PROJECTS, load
from svmgui.gui.runner import Runner, pause
from svmgui.plot.theme import LIGHT
from svmgui.plot.viewport import Box, box_around
from svmgui.runtime.arrays import Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

T = TypeVar("T")

# The names that svmgui itself gives to work. They are stored in English, and translated when shown.
UNTITLED = later("Untitled")
NEW_LESSON = later("New lesson")
PASTED = later("Pasted cells")
RECOVERED = later("Recovered")
GENERATED = {  # by pattern
    "blobs": later("Generated blobs"),
    "moons": later("Generated moons"),
    "rings": later("Generated rings"),
    "spirals": later("Generated spirals"),
    "checkerboard": later("Generated checkerboard"),
}

NO_ROWS = np.empty(0, np.int64)
_DRAG_MS = 80  # between two `changed` signals during a drag: nobody reads faster
_PAIR_KEPT = later(
    "A point that you place by hand has only these two columns, so the model now "
    "uses only these two. Undo takes it back."
)
_OF_A_MODEL = later("An opened model has no training data, so it cannot be changed.")
_OF_A_QUESTION = later("A question's points and settings are fixed.")
_IN_A_DUEL = later("The points cannot be changed while one duel is open. Esc shows all the duels.")
UNANSWERED = later("This would give the solution away. It appears once the question is solved.")
HIDDEN = later(
    "The solution is hidden while you place your line. You can reveal it in the Theory tab."
)


class Workspace(QObject):
    """The document with its history and its lesson, and how it is being looked at.

    Widgets follow `changed`, usually through `bind`. It comes once after each operation and each
    new result, at most every 80 ms during a drag, and never for a move of the pointer or a pan.
    """

    changed = Signal()

    # For what must keep up with the mouse, and for work that is too slow to redo at every change.
    edited = Signal()  # the document is another; this comes at every step of a drag
    box_changed = Signal()
    probe_moved = Signal()
    look_changed = Signal()
    panels_changed = Signal()
    selection_changed = Signal()
    lit_changed = Signal()
    lesson_changed = Signal()  # its steps, answers or notes, or the step that is in front
    theme_changed = Signal()
    presentation_changed = Signal()

    # Events that leave no state behind.
    opened = Signal()  # another document altogether, as also at each step of a lesson
    staged = Signal()  # this follows `opened`, once the other signals have come
    saved = Signal()
    told = Signal(str, bool)  # a line for the user, and whether it is a refusal
    duel_lit = Signal(object)  # a pair of the model's classes, or None
    step_added = Signal()
    classified_wanted = Signal()  # the user asks to save the classified rows
    presentation_wanted = Signal(bool)  # the user asks to begin or end a presentation

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.presenting = False
        self.printing = False  # for slides: plots are paths, and slow work waits for no button
        self.look = Look()
        self.magnification = 1.0  # of all that is painted; more in a presentation
        self.box = Box()
        self.panels = Panels()
        self.theme = LIGHT
        self.selection: Ints = NO_ROWS
        self.lit: Ints = NO_ROWS
        self.probe: tuple[float, float] | None = None
        self.pinned = False
        blank = Document()
        self.history = History(State(blank, Origin(Work(UNTITLED, saved=blank), blank)))
        self.preparing = False  # whether the user is writing a lesson
        self.welcomed: Document | None = None  # the one that the welcome stands over
        self.current_class = 0
        self.previous_class = 1
        self.remaking = Runner(self)  # makes the plane afresh
        self.writing = Runner(self, patience=None)  # exports and copies, in the order asked
        self._narrowing: object = None  # the gesture that turned a chosen pair into plain columns
        self._open_duel = OpenDuel()
        self._kept: dict[type, Any] = {}
        self._announcing = 0  # how many calls of `announce` are under way
        self._soon = pause(self, _DRAG_MS, self.changed.emit)

    def announce(self, *signals: SignalInstance, soon: bool = False) -> None:
        """Emit the `signals`, and then `changed`: once, whatever their listeners go on to change.

        Call this after changing any state that a binding reads. Pass `soon` for a step of a drag.
        """
        self._announcing += 1
        try:
            for signal in signals:
                signal.emit()
        finally:
            self._announcing -= 1
        if self._announcing:
            return
        if not soon:
            self._soon.stop()
            self.changed.emit()
        elif not self._soon.isActive():
            self._soon.start()

    def announce_all(self) -> None:
        """Have every widget start afresh, as it does when another document is opened."""
        self.announce(
            self.opened,
            self.edited,
            self.look_changed,
            self.box_changed,
            self.probe_moved,
            self.panels_changed,
            self.lesson_changed,
            self.staged,
        )

    def drop_listeners(self) -> None:
        """Disconnect every signal, before the widgets go. Qt would leave plain functions alone."""
        signals = self.metaObject()
        anyone: Any = None  # Qt's wildcard
        for index in range(signals.methodOffset(), signals.methodCount()):
            QObject.disconnect(self, signals.method(index), anyone, QMetaMethod())

    def kept(self, kind: type[T]) -> T:
        """The window's one instance of this class, which is made when it is first asked for.

        Widgets are built afresh when the language changes. A part keeps here whatever must
        outlast its widgets, such as the tool in hand or the result of a search.
        """
        if kind not in self._kept:
            self._kept[kind] = kind()
        return self._kept[kind]

    # How the document is looked at. None of this is an undo step.

    def change_look(self, **changes: Any) -> None:
        """Set these fields of the Look."""
        look = self.look._replace(**changes)
        if look != self.look:
            self.look = look
            self.announce(self.look_changed)

    def change_panels(self, **changes: Any) -> None:
        """Set these fields of the Panels."""
        panels = self.panels._replace(**changes)
        if panels != self.panels:
            self.panels = panels
            self.announce(self.panels_changed)

    def change_line(self, **changes: Any) -> None:
        """Set these fields of the user's own line, if there is one."""
        if self.look.line:
            self.change_look(line=self.look.line._replace(**changes))

    def show_box(self, box: Box) -> None:
        """Pan and zoom every plot to this rectangle."""
        self.box = box
        self.box_changed.emit()

    def select(self, rows: Ints) -> None:
        """Make these rows of the document the whole selection."""
        if len(rows) or len(self.selection):
            self.selection = rows
            if self.document.has_duels:
                self.change_look(row=int(rows[0]) if len(rows) else None)
            self.announce(self.selection_changed)

    def open_duel(self, duel: Duel | None, plane: Plane | None = None) -> None:
        """Show one duel as a document of two classes or, for None, show all the duels again.

        The duel's plane is learned, unless it is at hand. The probe marks the picked row.
        """
        if duel == self.look.duel:
            return
        whole, selected = self.whole, self.selection
        if self.look.duel:
            selected = rows_in(whole, self.look.duel)[selected]
        self.look = self.look._replace(duel=duel, focus=None, line=None)
        self.probe, self.pinned = None, False
        if duel:
            shown = self._open_duel.document(whole, duel, plane)
            selected = np.flatnonzero(np.isin(rows_in(whole, duel), selected))
            if self.look.row is not None:
                self.probe = shown.place_of(whole.numbered_row(self.look.row))
                self.pinned = self.probe is not None
        elif len(selected) and self.look.row not in selected:
            self.look = self.look._replace(row=int(selected[0]))
        self.selection, self.lit = selected, NO_ROWS
        self.box = box_around(self.document.all_places, self.document.scaling)
        self.announce(self.edited, self.look_changed, self.probe_moved, self.selection_changed)

    def light(self, rows: Ints) -> None:
        """Ring these rows of the document on the canvas. No key acts on them."""
        if len(rows) or len(self.lit):
            self.lit = rows
            self.lit_changed.emit()  # not `changed`, since hovering lights rows

    @property
    def cross(self) -> tuple[float, float]:
        """The place that is explained: the probe, or until that has moved the view's centre."""
        return self.probe or self.box.centre

    @property
    def is_welcoming(self) -> bool:
        """Whether the welcome and its call-outs are shown."""
        return self.welcomed is self.whole and not (self.presenting or self.preparing or self.step)

    def welcome(self, is_wanted: bool = True) -> None:
        """Show the welcome until the document changes, or else end it now."""
        self.welcomed = self.whole if is_wanted else None
        self.announce()

    def move_probe(self, point: tuple[float, float] | None, *, pinned: bool = False) -> None:
        """Put the probe at a point, in the user's units. A pinned probe ignores the pointer."""
        is_pin_involved = pinned or self.pinned
        self.probe = point
        self.pinned = pinned
        if is_pin_involved:
            self.announce(self.probe_moved)
        else:
            self.probe_moved.emit()

    def tell(self, text: str, *, refusal: bool = False) -> None:
        """Show a line in the banner for a few seconds. A refusal looks like a warning."""
        self.told.emit(text, refusal)
        if refusal:  # a control may be showing the value that was refused
            self.announce()

    # The document, and its edits.

    @property
    def whole(self) -> Document:
        """The points and the settings. A document is immutable: `edit` puts another here."""
        return self.history.state.document

    @property
    def document(self) -> Document:
        """What the window shows: the `whole`, or else the two classes of the duel that is open."""
        duel = self.look.duel
        return self._open_duel.document(self.whole, duel) if duel else self.whole

    @property
    def shows_triangle(self) -> bool:
        """Whether all the duels are shown, so that there is no plane to point at or zoom."""
        return self.document.has_duels

    @property
    def editable(self) -> bool:
        """Whether the points and the settings can be changed."""
        return not self.whole.model and (self.preparing or not self.is_asking)

    @property
    def own_line(self) -> OwnLine | None:
        """The user's own line, while the canvas shows it."""
        return line_in_use(self.document, self.look)

    @property
    def is_solution_hidden(self) -> bool:
        """Whether the user is looking for the best line, so that nothing may give it away."""
        return is_solution_hidden(self.document, self.look)

    @property
    def has_many_classes(self) -> bool:
        """Whether more than two classes have points."""
        return has_many_classes(self.document)

    def edit(
        self,
        change: Callable[[Document], Document],
        gesture: object = None,
        *,
        test_table: Import | None = None,
        also_of_model: bool = False,
    ) -> bool:
        """Apply a change as one undo step, or tell the user why not.

        `test_table` is where the test points that the change adds were read.
        `also_of_model` is for a change that needs no training data.
        """
        state = self.history.state
        before = state.document
        try:
            if not (self.editable or also_of_model):
                raise SvmguiError(tr(_OF_A_MODEL if before.model else _OF_A_QUESTION))
            after = change(before)
            # Such a change may name the duel's own rows, or even hold nothing but those.
            if self.look.duel and not after.same_points(before):
                raise SvmguiError(tr(_IN_A_DUEL))
        except SvmguiError as error:
            self.tell(str(error), refusal=True)
            return False
        if after is before:
            return True
        test_tables = (*state.test_tables, test_table) if test_table else state.test_tables
        test_tables = test_tables if after.test.any() else ()
        self.history.push(state._replace(document=after, test_tables=test_tables), gesture)
        self._follow(before)
        narrowed = len(after.feature_names) < len(before.feature_names)
        if narrowed or (gesture is not None and gesture is self._narrowing):
            self._narrowing = gesture
            self.tell(tr(_PAIR_KEPT))
        return True

    def remake_plane(self, change: Callable[[Document, Watch], Document]) -> None:
        """Apply an edit that makes the plane afresh, in the background if the axes are chosen."""
        self.open_duel(None)
        before = self.whole
        if before.settings.axes == "columns" or not self.editable:
            self.edit(lambda document: change(document, Watch()))
            return

        def deliver(after: Document) -> None:
            if self.document is not before:  # edited meanwhile
                self.remake_plane(change)
                return
            self.edit(lambda _: after)
            if after.columns != before.columns and not after.has_mixed_axes:
                across, up, _ = after.columns
                self.tell(tr("The pair is chosen afresh: {across} and {up}.", across=across, up=up))

        self.remaking.run(
            lambda watch: change(before, watch),
            deliver,
            lambda reason: self.tell(reason, refusal=True),
        )

    def change_axes(self, **changes: Any) -> None:
        """Make the plane afresh, under any new `axes`, `log` or `rank`."""
        self.remake_plane(lambda document, watch: document.with_axes(watch, **changes))

    def change_settings(self, gesture: object = None, **changes: Any) -> bool:
        """Edit these settings. Changes with the same `gesture` are one undo step."""

        def change(document: Document) -> Document:
            changed = document.with_settings(**changes)
            return document if changed.settings == document.settings else changed

        return self.edit(change, gesture)

    def clear_unlabelled(self) -> None:
        """Drop rows to classify, as `without_unlabelled` does, and say so."""
        before = self.whole
        if before.unlabelled and self.edit(without_unlabelled, also_of_model=True):
            self._keep_fitted(before)
            dropped = len(before.unlabelled) - len(self.whole.unlabelled or ())
            self.tell(
                tr("Rows with no label cleared: {count:,}. Undo takes it back.", count=dropped)
            )

    def fit_to_data(self) -> None:
        """Pan and zoom so that every point is in sight."""
        self.show_box(box_around(self.document.all_places, self.document.scaling))

    def pick_class(self, k: int) -> None:
        """Give new points class `k` of the document, if the document has such a class."""
        if 0 <= k < len(self.whole.classes) and k != self.current_class:
            self.previous_class = self.current_class
            self.current_class = k
            self.announce()

    def _keep_fitted(self, before: Document) -> None:
        """Fit the view to the points again if it fitted them before, and else leave it alone."""
        moved = len(before.X) > 0 and (
            self.whole.X is not before.X or self.whole.unlabelled is not before.unlabelled
        )
        if moved and self.box == box_around(before.all_places, before.scaling):
            self.fit_to_data()

    def _follow(self, before: Document, *also: SignalInstance) -> None:
        """Announce an edit, once all that names rows, classes and machines names the same ones."""
        after = self.whole
        self.welcomed = None
        look = self.look
        if look.duel and not (after.same_points(before) and after.same_axes(before)):
            look = look._replace(duel=None)  # an undo has changed its points
            self.probe, self.pinned, self.selection = None, False, NO_ROWS
        has_other_rows = len(after.X) != len(before.X) or after.unlabelled is not before.unlabelled
        if has_other_rows or not after.has_duels:
            look = look._replace(row=None)
        if after.classes != before.classes:
            places = {info.style: k for k, info in enumerate(after.classes)}
            moved = [places.get(info.style) for info in before.classes]
            self.current_class = moved[self.current_class] or 0
            self.previous_class = moved[self.previous_class] or 0
            if self.previous_class == self.current_class:
                self.previous_class = (self.current_class + 1) % len(after.classes)
            look = look._replace(focus=None if look.focus is None else moved[look.focus])
        if look.machine is not None and after.machine_layout != before.machine_layout:
            look = look._replace(machine=None)
        signals = []
        if has_new_axes := not after.same_axes(before):
            look = look._replace(line=None)
            self.probe, self.pinned = None, False
            signals.append(self.probe_moved)
        if has_new_axes or after.scaling != before.scaling:
            self.box = box_around(after.all_places, after.scaling)
        if len(after.X) != len(before.X):
            if len(self.selection):
                signals.append(self.selection_changed)
            self.selection = self.lit = NO_ROWS
        if look != self.look:
            self.look = look
            signals.insert(0, self.look_changed)
        self.announce(self.edited, *signals, *also, soon=self.history.is_continuing)

    # The work as a whole: where it came from, its lesson, and what a project file holds.

    @property
    def origin(self) -> Origin:
        """Where the document came from. Undo may bring back an earlier one."""
        return self.history.state.origin

    @property
    def work(self) -> Work:
        """The record of what has been saved, and in which file."""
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
        """The project's own file, if it has one. This is never the path of a table."""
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
        return tr(self.origin.remark_for(self.whole)) or translated_if_own(self._lasting_caption)

    @property
    def _lasting_caption(self) -> str:
        """The document's caption, unless a step's text takes its place."""
        return "" if self.step and not self.preparing else self.origin.caption_for(self.whole)

    @property
    def lesson(self) -> Lesson:
        """The steps and notes. To change them, call `change_lesson`."""
        return self.history.state.lesson

    @property
    def place(self) -> int | None:
        """The index of the lesson's step that is in front, or None if no step is."""
        return self.history.state.place

    @property
    def step(self) -> Step | None:
        """The step in front, as it was prepared. The screen may have been changed since."""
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
        return Screen(self.whole, self.look, tuple(self.box), probe, self.panels)

    @property
    def project(self) -> Project:
        """All the work, as it is at this moment."""
        caption = self._lasting_caption
        return Project(*self.screen, caption, self.lesson, self.place, self.work.is_handout)

    @property
    def project_to_save(self) -> Project:
        """The project opens on the user's own points, and not on a step or a change to a step."""
        is_a_step = is_in_a_step(self.whole, self.lesson)
        if self.lesson.own and (is_a_step or self.step):
            first, *others = self.lesson.own if is_a_step else (*self.lesson.own, self.screen)
            return Project(*first, lesson=self.lesson._replace(own=tuple(others)))
        return self.project

    @property
    def modified(self) -> bool:
        """Whether closing would lose work."""
        return is_modified(self.history.state)

    # Going to another document, another step of the lesson, or another step of the history.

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
        test_tables: tuple[Import, ...] = (),
    ) -> None:
        """Show a project in place of all the work, with no undo.

        The keywords are fields of Work, Origin and State in document/history.py.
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
        """Show points that are saved nowhere, as new work. Undo brings back the earlier work."""
        state = State(project.document, Origin(Work(name, saved=None), project.document))
        self._stage(state, self._screen_of(project, ends_lesson=self.step is not None))

    def replace_points(
        self, project: Project, source: Source | None, test_tables: tuple[Import, ...] = ()
    ) -> None:
        """Give the lesson that is being prepared other points, in one undo step."""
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
        elif self.step and self.is_asking and self.whole is not self.step.screen.document:
            self.restore_step()  # from now on it is fixed, and must be what the question is about
        self.announce(self.lesson_changed)

    def go_to_step(self, place: int, lesson: Lesson | None = None) -> None:
        """Put a step on screen as it was prepared. Undo brings back what was there.

        If a `lesson` is given, it replaces the present one in the same undo step.
        """
        lesson = lesson or self.lesson
        screen = lesson.steps[place].screen
        self._leave_for(State(screen.document, self._origin_of(screen), (), lesson, place), screen)

    def bring_back(self, index: int) -> None:
        """Put the user's own screen `lesson.own[index]` back, with no step in front."""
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
        """Replace the lesson in one undo step, and leave the screen as it is.

        `place` is the index of the step that is then in front.
        """
        self.history.push(self.history.state._replace(lesson=lesson, place=place), gesture)
        self.announce(self.lesson_changed)

    def count_in_step(self, **counts: Any) -> None:
        """Set the `checks` or `was_shown` of a handout's step in front. This is no undo step."""
        if self.work.is_handout and self.step and self.place is not None:
            lesson = self.lesson.with_step(self.place, self.step._replace(**counts))
            self.history.state = self.history.state._replace(lesson=lesson)
            self.announce(self.lesson_changed)

    def change_lesson_and_screen(self, lesson: Lesson, place: int | None, screen: Screen) -> None:
        """Replace the lesson and the way that the document is looked at, in one undo step."""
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
        if (after.lesson, after.place) == (before.lesson, before.place):
            self._follow(before.document)
        else:
            if step and self.step and step.answer != self.step.answer:
                self.look = self.look._replace(hidden=self.step.screen.look.hidden, numbered=False)
            self._follow(before.document, self.look_changed, self.lesson_changed)
        self._keep_fitted(before.document)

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
            self.tell(tr("What you had on screen is kept under Teach → Your own points."))

    def _screen_of(self, project: Project, *, ends_lesson: bool) -> Screen:
        """The screen that a project opens on.

        Where the project is silent, the present look and panels stay, less whatever belonged to
        the last document or to a step.
        """
        look, panels = (Look(), Panels()) if ends_lesson else (self.look, self.panels)
        look = project.look or look._replace(
            focus=None, machine=None, line=None, hidden=False, numbered=False, duel=None, row=None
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
        """Put this screen in place. The history must hold its document already."""
        self.look = screen.look
        document = self.document
        self.panels = screen.panels
        self.box = (
            Box(*screen.box) if screen.box else box_around(document.all_places, document.scaling)
        )
        self.current_class = 0
        self.previous_class = min(1, len(self.whole.classes) - 1)
        self.selection = self.lit = NO_ROWS
        self.probe = screen.probe
        self.pinned = screen.probe is not None
        self.announce_all()


def translated_if_own(text: str) -> str:
    """Translate a name or caption that svmgui gave. Any other is the user's, and stays as it is."""
    return tr(text) if text in _own_texts() else text


@cache
def _own_texts() -> set[str]:
    texts = {UNTITLED, NEW_LESSON, PASTED, RECOVERED, *GENERATED.values()}
    texts.update(each.title for place in NAMED_PROJECTS for each in load(place).values())
    for sample in samples().values():
        texts.update((sample.title, sample.caption))
    return texts
