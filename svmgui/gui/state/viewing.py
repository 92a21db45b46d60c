"""How a window's document is being looked at. No change to this is an undo step."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from svmgui.document.look import Look
from svmgui.document.screen import Panels
from svmgui.drawing.basics.theme import LIGHT, Theme
from svmgui.picture.viewport import Box
from svmgui.runtime.arrays import Ints

SMALLEST_PAINTED = 11  # pixels, of a font
NO_ROWS = np.empty(0, np.int64)


class Viewing(QObject):
    """The part of a Workspace that needs no document."""

    look_changed = Signal()
    box_changed = Signal()
    panels_changed = Signal()
    theme_changed = Signal()
    presentation_changed = Signal()
    selection_changed = Signal()
    probe_moved = Signal()
    duel_lit = Signal(object)  # a pair of the model's classes, or None
    lit_changed = Signal()
    told = Signal(str, bool)  # a line for the user, and whether it is a refusal

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.presenting = False
        self.printing = False  # slides: plots are drawn as paths, and slow work waits for no button
        self.look = Look()
        self.magnification = 1.0  # of all that is painted; more in a presentation
        self.box = Box()
        self.panels = Panels()
        self.theme = LIGHT
        self.selection: Ints = NO_ROWS
        self.lit: Ints = NO_ROWS
        self.probe: tuple[float, float] | None = None
        self.pinned = False

    @property
    def em(self) -> int:
        """A presentation's size of type, in pixels: what the smallest painted font grows to."""
        return round(SMALLEST_PAINTED * self.magnification)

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

    def use_theme(self, theme: Theme) -> None:
        """Have all that paints itself follow. Qt's own palette is the window's job."""
        self.theme = theme
        self.theme_changed.emit()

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
