"""A window's document, and the edits that make others of it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmgui.document.document import Document
from svmgui.document.layers import is_solution_hidden, line_in_use
from svmgui.document.look import OwnLine
from svmgui.document.tables.unlabelled import without_unlabelled
from svmgui.document.work.history import History, State
from svmgui.document.work.origin import Origin, Work
from svmgui.gui.state.own_texts import UNTITLED
from svmgui.gui.state.runner import Runner, pause
from svmgui.gui.state.viewing import NO_ROWS, Viewing
from svmgui.picture.viewport import box_around
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

if TYPE_CHECKING:
    from svmgui.document.tables.importing import Import

_REVISING_MS = 80
_PAIR_KEPT = later(
    "A point placed by hand has no other columns, so the model keeps these two. Undo takes it back."
)


class Editing(Viewing):
    """The part of a Workspace that changes the document, and keeps the view true to it."""

    edited = Signal()
    revised = Signal()  # as `edited`, but during a drag only at its start and when it pauses
    class_picked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        blank = Document()
        self._revising = pause(self, _REVISING_MS, self.revised.emit)
        self.edited.connect(self._revise)
        self.history = History(State(blank, Origin(Work(UNTITLED, saved=blank), blank)))
        self.preparing = False  # a lesson: its list of steps is in sight
        self.current_class = 0
        self.previous_class = 1
        self.remaking = Runner(self)  # of the plane
        self._narrowing: object = None  # the gesture that turned a chosen pair into plain columns

    @property
    def document(self) -> Document:
        """Immutable: every change goes through `edit`, and makes another."""
        return self.history.state.document

    @property
    def editable(self) -> bool:
        """Whether the points and the settings can be changed."""
        return not self.why_fixed

    @property
    def why_fixed(self) -> str:
        """The reason that the points and the settings cannot be changed, if there is one."""
        state = self.history.state
        if state.document.model:
            return tr("An opened model has no training data, so it cannot be changed.")
        if state.place is not None and state.lesson.steps[state.place].question:
            return "" if self.preparing else tr("A question's points and settings are fixed.")
        return ""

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
        """More than two: only then are there strategies, votes and several machines."""
        document = self.document
        if document.model:
            return len(document.model.classes) > 2
        return int(np.count_nonzero(document.counts)) > 2

    def edit(
        self,
        change: Callable[[Document], Document],
        gesture: object = None,
        *,
        test_table: "Import | None" = None,
        also_of_model: bool = False,
    ) -> bool:
        """Apply a change as one undo step, or tell the user why not.

        `test_table` is where the test points that the change adds were read.
        `also_of_model` is for a change that needs no training data.
        """
        state = self.history.state
        before = state.document
        test_tables = state.test_tables
        try:
            if not (self.editable or also_of_model):
                raise SvmguiError(self.why_fixed)
            after = change(before)
        except SvmguiError as error:
            self.tell(str(error), refusal=True)
            return False
        if after is before:
            return True
        if test_table:
            test_tables = (*test_tables, test_table)
        test_tables = test_tables if after.test.any() else ()
        self.history.push(state._replace(document=after, test_tables=test_tables), gesture)
        self._follow(before)
        narrowed = len(after.feature_names) < len(before.feature_names)
        if narrowed or (gesture is not None and gesture is self._narrowing):
            self._narrowing = gesture
            self.tell(tr(_PAIR_KEPT))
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
            self.tell(
                tr("Rows with no label cleared: {count:,}. Undo takes it back.", count=dropped)
            )

    def fit_to_data(self) -> None:
        """Pan and zoom so that every point is in sight."""
        self.show_box(box_around(self.document.all_places, self.document.scaling))

    def pick_class(self, k: int) -> None:
        """New points get class `k` of the document. One that does not exist is ignored."""
        if 0 <= k < len(self.document.classes) and k != self.current_class:
            self.previous_class = self.current_class
            self.current_class = k
            self.class_picked.emit()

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
