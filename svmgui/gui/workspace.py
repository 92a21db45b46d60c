"""The state of one window. Widgets change it, and redraw themselves when it says so."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmgui.core.arrays import Ints
from svmgui.core.errors import SvmguiError
from svmgui.core.look import Look
from svmgui.formats.document import Document
from svmgui.formats.project import Project
from svmgui.formats.recipes import Source
from svmgui.gui.history import History
from svmgui.gui.theme import LIGHT, Theme
from svmgui.picture.viewport import Box, box_around

NO_ROWS = np.empty(0, np.int64)


class Workspace(QObject):
    opened = Signal()  # another document altogether
    edited = Signal()
    saved = Signal()
    look_changed = Signal()
    box_changed = Signal()
    theme_changed = Signal()
    class_picked = Signal()
    selection_changed = Signal()
    probe_moved = Signal()
    duel_lit = Signal(object)  # a pair of the model's classes, or None
    told = Signal(str, bool)  # a line for the user, and whether it is a refusal

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(Document())
        self.name, self.caption = "Untitled", ""
        self.path: Path | None = None  # of the project file
        self.source: Source | None = None  # the table that the points came from
        self._saved: Document | None = self.document
        self.look, self.box, self.theme = Look(), Box(), LIGHT
        self.current_class, self.previous_class = 0, 1
        self.selection: Ints = NO_ROWS
        self.probe: tuple[float, float] | None = None
        self.pinned = False

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def project(self) -> Project:
        return Project(self.document, self.look, tuple(self.box))

    @property
    def modified(self) -> bool:
        """Playing with a sample's settings, or a blank canvas's, is not work that could be lost."""
        document, saved = self.document, self._saved
        if saved is None:
            return True
        playing = self.path is None and (self.source is None or self.source.is_sample)
        alike = document.classes == saved.classes and document.columns == saved.columns
        return not (
            alike
            and document.same_points(saved)
            and (playing or document.settings == saved.settings)
        )

    def open(
        self,
        project: Project,
        name: str,
        *,
        caption: str = "",
        path: Path | None = None,
        source: Source | None = None,
        unsaved: bool = False,
    ) -> None:
        document = project.document
        self.history, self._saved = History(document), None if unsaved else document
        self.name, self.caption, self.path, self.source = name, caption, path, source
        self.look = project.look or self.look._replace(focus=None, machine=None)
        self.box = Box(*project.box) if project.box else box_around(document.X, document.scaling)
        self.current_class, self.previous_class = 0, min(1, len(document.classes) - 1)
        self.selection, self.probe, self.pinned = NO_ROWS, None, False
        for signal in (
            self.opened,
            self.edited,
            self.look_changed,
            self.box_changed,
            self.probe_moved,
        ):
            signal.emit()

    def mark_saved(self, document: Document, path: Path) -> None:
        self._saved, self.path, self.name = document, path, path.stem
        self.saved.emit()

    def edit(self, change: Callable[[Document], Document], gesture: object = None) -> bool:
        """Apply a change as one undo step, or tell the user why not."""
        before = self.document
        try:
            if before.model:
                raise SvmguiError("An opened model has no training data, so it cannot be changed.")
            after = change(before)
        except SvmguiError as error:
            self.tell(str(error), refusal=True)
            return False
        if after is not before:
            self.history.push(after, gesture)
            self._follow(before)
        return True

    def change_settings(self, gesture: object = None, **changes: Any) -> bool:
        def change(document: Document) -> Document:
            changed = document.with_settings(**changes)
            return document if changed.settings == document.settings else changed

        return self.edit(change, gesture)

    def undo(self) -> None:
        before = self.document
        self.history.undo()
        self._follow(before)

    def redo(self) -> None:
        before = self.document
        self.history.redo()
        self._follow(before)

    def change_look(self, **changes: Any) -> None:
        look = self.look._replace(**changes)
        if look != self.look:
            self.look = look
            self.look_changed.emit()

    def show_box(self, box: Box) -> None:
        self.box = box
        self.box_changed.emit()

    def fit_to_data(self) -> None:
        self.show_box(box_around(self.document.X, self.document.scaling))

    def use_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.theme_changed.emit()

    def pick_class(self, k: int) -> None:
        if 0 <= k < len(self.document.classes) and k != self.current_class:
            self.current_class, self.previous_class = k, self.current_class
            self.class_picked.emit()

    def select(self, rows: Ints) -> None:
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def move_probe(self, point: tuple[float, float] | None, *, pinned: bool = False) -> None:
        self.probe, self.pinned = point, pinned
        self.probe_moved.emit()

    def tell(self, text: str, *, refusal: bool = False) -> None:
        self.told.emit(text, refusal)

    def _follow(self, before: Document) -> None:
        """Keep what refers to rows, classes and machines pointing at the same ones."""
        after, look = self.document, self.look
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
        look_changed, self.look = look != self.look, look
        deselect = len(after.X) != len(before.X) and len(self.selection) > 0
        self.selection = NO_ROWS if deselect else self.selection
        if after.scaling != before.scaling:
            self.box = box_around(after.X, after.scaling)
        self.edited.emit()
        if deselect:
            self.selection_changed.emit()
        if look_changed:
            self.look_changed.emit()
