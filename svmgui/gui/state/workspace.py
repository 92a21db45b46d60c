"""The state of one window. Widgets change it, and redraw themselves when it says so."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmgui.document.code.recipes import Source
from svmgui.document.document import Document
from svmgui.document.history import History, State
from svmgui.document.layers import is_solution_hidden, line_in_use
from svmgui.document.lessons.lesson import Lesson, Step
from svmgui.document.look import Look, OwnLine
from svmgui.document.origin import Origin
from svmgui.document.project import Project
from svmgui.document.screen import Panels, Screen
from svmgui.document.tables.unlabelled import without_unlabelled
from svmgui.drawing.theme import LIGHT, Theme
from svmgui.gui.state.runner import Runner, pause
from svmgui.picture.viewport import Box, box_around
from svmgui.runtime.arrays import Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

if TYPE_CHECKING:
    from svmgui.document.tables.importing import Import

_REVISING_MS = 80
SMALLEST_PAINTED = 11  # pixels, of a font
NO_ROWS = np.empty(0, np.int64)
HIDDEN = "The solution is hidden while you place your line. Reveal it under Learn, or press Y."
UNANSWERED = "This would give the solution away. Answer first, and then press Show the solution."
_PAIR_KEPT = (
    "A point placed by hand has no other columns, so the model keeps these two. Undo takes it back."
)


class Workspace(QObject):
    """The document with its history, and how it is being looked at."""

    opened = Signal()  # another document altogether
    edited = Signal()
    revised = Signal()  # as `edited`, but during a drag only at its start and when it pauses
    saved = Signal()
    look_changed = Signal()
    box_changed = Signal()
    panels_changed = Signal()
    lesson_changed = Signal()  # its steps, answers or notes, or the step that is in front
    staged = Signal()  # a step has been put on screen, or put back
    theme_changed = Signal()
    presentation_changed = Signal()
    class_picked = Signal()
    selection_changed = Signal()
    probe_moved = Signal()
    duel_lit = Signal(object)  # a pair of the model's classes, or None
    lit_changed = Signal()
    classified_wanted = Signal()  # the user asks to save the classified rows
    told = Signal(str, bool)  # a line for the user, and whether it is a refusal

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        blank = Document()
        self._revising = pause(self, _REVISING_MS, self.revised.emit)
        self.edited.connect(self._revise)
        self.history = History(State(blank, Origin("Untitled", first=blank, saved=blank)))
        self.presenting = False
        self.printing = False  # slides: plots are drawn as paths, and slow work waits for no button
        self.look = Look()
        self.magnification = 1.0  # of all that is painted; more in a presentation
        self.box = Box()
        self.panels = Panels()
        self.theme = LIGHT
        self.current_class, self.previous_class = 0, 1
        self.selection: Ints = NO_ROWS
        self.lit: Ints = NO_ROWS
        self.probe: tuple[float, float] | None = None
        self.pinned = False
        self.remaking = Runner(self)  # of the plane
        self._narrowing: object = None  # the gesture that turned a chosen pair into plain columns

    @property
    def document(self) -> Document:
        """Immutable: every change goes through `edit`, and makes another."""
        return self.history.state.document

    @property
    def origin(self) -> Origin:
        """Where the document came from. Undo may bring back an earlier one."""
        return self.history.state.origin

    @property
    def name(self) -> str:
        """What the title bar and suggested file names call the work."""
        return self.origin.name

    @property
    def path(self) -> Path | None:
        """The project's own file, if it has one. Never a table's."""
        return self.origin.path

    @property
    def source(self) -> Source | None:
        """The table or sample that the points were read from, if any."""
        return self.origin.source

    @property
    def caption(self) -> str:
        """What was said of the document when it was opened, for as long as that is true."""
        return self.origin.caption_for(self.document)

    @caption.setter
    def caption(self, text: str) -> None:
        self.origin.caption = text

    @property
    def editable(self) -> bool:
        """An opened model is not."""
        return self.document.model is None

    @property
    def own_line(self) -> OwnLine | None:
        """The user's own line, while the canvas shows it."""
        return line_in_use(self.document, self.look)

    @property
    def is_solution_hidden(self) -> bool:
        """Whether the user is looking for the best line, so that nothing may give it away."""
        return is_solution_hidden(self.document, self.look)

    @property
    def is_picking(self) -> bool:
        """Whether a click chooses a support vector for an answer, and so edits nothing."""
        return self.look.hidden and self.step is not None and self.step.question == "support"

    @property
    def why_hidden(self) -> str:
        """What a panel says in place of a hidden solution."""
        return UNANSWERED if self.look.hidden else HIDDEN

    @property
    def has_many_classes(self) -> bool:
        """More than two: only then are there strategies, votes and several machines."""
        document = self.document
        if document.model:
            return len(document.model.classes) > 2
        return int(np.count_nonzero(document.counts)) > 2

    @property
    def em(self) -> int:
        """A presentation's size of type, in pixels: what the smallest painted font grows to."""
        return round(SMALLEST_PAINTED * self.magnification)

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
    def screen(self) -> Screen:
        """All that is shown at this moment."""
        probe = self.probe if self.pinned else None
        return Screen(self.document, self.look, tuple(self.box), probe, self.panels)

    @property
    def project(self) -> Project:
        """All that Save writes, as it is at this moment."""
        return Project(*self.screen, self.caption, self.lesson, self.place)

    @property
    def modified(self) -> bool:
        """Whether closing would lose work."""
        return self.origin.is_modified(self.document)

    def open(
        self,
        project: Project,
        name: str,
        *,
        caption: str = "",
        path: Path | None = None,
        fingerprint: str | None = None,
        source: Source | None = None,
        unsaved: bool = False,
        test_tables: tuple["Import", ...] = (),
    ) -> None:
        """Start afresh, with no undo. The keywords are those of an `Origin` and a `State`."""
        self.remaking.cancel()
        document = project.document
        saved = None if unsaved else document
        origin = Origin(
            name, document, saved, caption or project.caption, source, path, fingerprint
        )
        self.history = History(State(document, origin, test_tables, project.lesson, project.place))
        look = project.look or self.look._replace(focus=None, machine=None, line=None, hidden=False)
        panels = project.panels or self.panels._replace(frame=None, source=None)
        self._show(Screen(document, look, project.box, project.probe, panels))

    def go_to_step(self, place: int) -> None:
        """Put a step on screen as it was prepared. Undo brings back what was there."""
        screen = self.lesson.steps[place].screen
        state = self.history.state._replace(document=screen.document, test_tables=(), place=place)
        self.remaking.cancel()
        self.history.push(state)
        self._show(screen)

    def change_lesson(self, lesson: Lesson, place: int | None, gesture: object = None) -> None:
        """One undo step, which leaves the screen as it is. `place` is of the step in front."""
        self.history.push(self.history.state._replace(lesson=lesson, place=place), gesture)
        self.lesson_changed.emit()
        self.revised.emit()

    def _show(self, screen: Screen) -> None:
        """Have every widget start afresh on the document that the history now holds."""
        document = screen.document
        self.look = screen.look
        self.panels = screen.panels
        self.box = (
            Box(*screen.box) if screen.box else box_around(document.all_places, document.scaling)
        )
        self.current_class, self.previous_class = 0, min(1, len(document.classes) - 1)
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

    def edit(
        self,
        change: Callable[[Document], Document],
        gesture: object = None,
        *,
        new_name: str = "",
        test_table: "Import | None" = None,
        also_of_model: bool = False,
    ) -> bool:
        """Apply a change as one undo step, or tell the user why not.

        With a `new_name` the result is other work, which has no file, table or caption.
        `test_table` is where the test points that the change adds were read.
        `also_of_model` is for a change that needs no training data.
        """
        state = self.history.state
        before, origin, test_tables = state.document, state.origin, state.test_tables
        try:
            if not (self.editable or also_of_model):
                raise SvmguiError("An opened model has no training data, so it cannot be changed.")
            after = change(before)
        except SvmguiError as error:
            self.tell(str(error), refusal=True)
            return False
        if after is before:
            return True
        if new_name:
            origin = Origin(new_name, first=after, saved=None)
        if test_table:
            test_tables = (*test_tables, test_table)
        test_tables = test_tables if after.test.any() else ()
        self.history.push(
            state._replace(document=after, origin=origin, test_tables=test_tables), gesture
        )
        self._follow(before)
        narrowed = not new_name and len(after.feature_names) < len(before.feature_names)
        if narrowed or (gesture is not None and gesture is self._narrowing):
            self._narrowing = gesture
            self.tell(_PAIR_KEPT)
        return True

    def remake_plane(self, change: Callable[[Document, Watch], Document]) -> None:
        """An `edit` that makes the plane afresh: in the background, if it has to be chosen."""
        before = self.document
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
                self.tell(f"The pair is chosen afresh: {across} and {up}.")

        self.remaking.run(
            lambda watch: change(before, watch),
            deliver,
            lambda reason: self.tell(reason, refusal=True),
        )

    def change_axes(self, **changes: Any) -> None:
        """Make the plane afresh, under any new `axes`, `log` or `rank`."""
        self.remake_plane(lambda document, watch: document.with_axes(watch, **changes))

    def change_settings(self, gesture: object = None, **changes: Any) -> bool:
        """An `edit` of these settings. Changes with the same `gesture` are one undo step."""

        def change(document: Document) -> Document:
            changed = document.with_settings(**changes)
            return document if changed.settings == document.settings else changed

        return self.edit(change, gesture)

    def clear_unlabelled(self) -> None:
        """Drop rows to classify, as `without_unlabelled` does, and say so."""
        before = self.document
        if before.unlabelled and self.edit(without_unlabelled, also_of_model=True):
            self._keep_fitted(before)
            dropped = len(before.unlabelled) - len(self.document.unlabelled or ())
            self.tell(f"Rows with no label cleared: {dropped:,}. Undo takes it back.")

    def undo(self) -> None:
        """Go back one step, if there is one."""
        before = self.document
        self.remaking.cancel()
        self.history.undo()
        self._follow(before)
        self._keep_fitted(before)

    def redo(self) -> None:
        """Take the last undone step again, if there is one."""
        before = self.document
        self.remaking.cancel()
        self.history.redo()
        self._follow(before)
        self._keep_fitted(before)

    def change_look(self, **changes: Any) -> None:
        """Set these fields of the Look. This is no undo step."""
        look = self.look._replace(**changes)
        if look != self.look:
            self.look = look
            self.look_changed.emit()

    def change_panels(self, **changes: Any) -> None:
        """Set these fields of the Panels. This is no undo step."""
        panels = self.panels._replace(**changes)
        if panels != self.panels:
            self.panels = panels
            self.panels_changed.emit()

    def change_line(self, **changes: Any) -> None:
        """Set these fields of the user's own line, if there is one."""
        if self.look.line:
            self.change_look(line=self.look.line._replace(**changes))

    def show_box(self, box: Box) -> None:
        """Pan and zoom every plot to this rectangle."""
        self.box = box
        self.box_changed.emit()

    def fit_to_data(self) -> None:
        """Pan and zoom so that every point is in sight."""
        self.show_box(box_around(self.document.all_places, self.document.scaling))

    def use_theme(self, theme: Theme) -> None:
        """Have all that paints itself follow. Qt's own palette is the window's job."""
        self.theme = theme
        self.theme_changed.emit()

    def pick_class(self, k: int) -> None:
        """New points get class `k` of the document. One that does not exist is ignored."""
        if 0 <= k < len(self.document.classes) and k != self.current_class:
            self.current_class, self.previous_class = k, self.current_class
            self.class_picked.emit()

    def select(self, rows: Ints) -> None:
        """Make these rows of the document the whole selection."""
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def light(self, rows: Ints) -> None:
        """Ring these rows of the document on the canvas. No key acts on them."""
        if len(rows) or len(self.lit):
            self.lit = rows
            self.lit_changed.emit()

    def move_probe(self, point: tuple[float, float] | None, *, pinned: bool = False) -> None:
        """The point is in the user's units. A pinned probe does not follow the pointer."""
        self.probe = point
        self.pinned = pinned
        self.probe_moved.emit()

    def tell(self, text: str, *, refusal: bool = False) -> None:
        """Show a line in the banner for a few seconds. A refusal looks like a warning."""
        self.told.emit(text, refusal)

    def _revise(self) -> None:
        if self.history.is_continuing:
            self._revising.start()
        else:
            self.revised.emit()

    def _keep_fitted(self, before: Document) -> None:
        """A view that was fitted to the points stays so. One that the user chose is left alone."""
        moved = len(before.X) > 0 and (
            self.document.X is not before.X or self.document.unlabelled is not before.unlabelled
        )
        if moved and self.box == box_around(before.all_places, before.scaling):
            self.fit_to_data()

    def _follow(self, before: Document) -> None:
        """Keep what refers to rows, classes and machines pointing at the same ones."""
        after = self.document
        look = self.look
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
        has_new_axes = not after.same_axes(before)
        if has_new_axes:
            look = look._replace(line=None)
        look_changed = look != self.look
        self.look = look
        deselect = len(after.X) != len(before.X) and len(self.selection) > 0
        self.selection = NO_ROWS if deselect else self.selection
        self.lit = self.lit if len(after.X) == len(before.X) else NO_ROWS
        if has_new_axes or after.scaling != before.scaling:
            self.box = box_around(after.all_places, after.scaling)
        self.edited.emit()
        if has_new_axes:
            self.move_probe(None)
        if deselect:
            self.selection_changed.emit()
        if look_changed:
            self.look_changed.emit()
