"""Widgets that paint themselves, on the screen and on paper alike."""

from collections.abc import Callable
from itertools import starmap

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPaintEngine,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from svmgui.gui.widgets.access import Voice
from svmgui.gui.widgets.offer import FigureOffer, table_latex
from svmgui.gui.workspace import Workspace
from svmgui.plot.cells import TOP, Cell, CellSheet, CellTable, paper_cell
from svmgui.plot.paper.plate import Legend, Plate
from svmgui.plot.text import body_font, small_font
from svmgui.plot.theme import Theme
from svmgui.runtime.language import joined

_LEAST_ON_A_SLIDE = 240  # pixels: a projector has few
_ARROWS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_ROW = 24
_BUTTON = 24  # pixels
_ROWS_ON_A_SLIDE = 150  # together, in a grid that does not grow
_ROW_ON_A_SLIDE = 14  # the least, in a grid that grows


def least_height(workspace: Workspace, usual: int) -> int:
    """The least height of a chart or a picture that takes whatever room there is."""
    return min(usual, _LEAST_ON_A_SLIDE) if workspace.presenting else usual


def pixel_ratio(painter: QPainter) -> float | None:
    """The device's pixels to one of the painter's, or None if it draws vectors."""
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return painter.deviceTransform().m11() if is_raster else None


class Painted(QWidget):
    """Laid out on a `page` that is smaller by the workspace's magnification, and painted scaled.

    A widget that calls `offer_figure` can be copied and saved while it has a `legend`.
    """

    paper_size = QSize(440, 380)

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.voice = Voice(self, QAccessible.Role.Chart, self.in_words, self.in_full)
        self.workspace = workspace
        self.legend: Legend | None = None
        self.setAccessibleName(name)
        workspace.presentation_changed.connect(self._magnify)

    @property
    def page(self) -> QSize:
        """The size that `draw` fills on the screen."""
        return self.size() / self.workspace.magnification

    @property
    def foot(self) -> int:
        """The room to leave under a figure that fills its corners, for the button that saves it."""
        return 2 if self.workspace.presenting else _BUTTON

    def place_of(self, event: QMouseEvent) -> QPointF:
        """Where the pointer is on the page."""
        return event.position() / self.workspace.magnification

    def in_words(self) -> str:
        """Say for a screen reader what is shown, or what is pointed at."""
        return joined(self.legend.title, self.legend.caption) if self.legend else ""

    def in_full(self) -> str:
        """Give a screen reader all that can be put into words."""
        return ""

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """The figure itself, at any size and in any theme."""

    def draw_on_screen(self, painter: QPainter) -> None:
        """The figure, with any marks that follow the pointer."""
        self.draw(painter, self.page, self.workspace.theme)

    def offer_figure(self, latex: Callable[[], str] | None = None) -> FigureOffer:
        """Let the user copy and save the figure, under the widget's name."""
        name = self.accessibleName()
        return FigureOffer(self, self.workspace, name, lambda: self.legend, self.plate, latex)

    def plate(self) -> Plate:
        """The figure on paper. There must be a legend."""
        assert self.legend is not None
        return Plate(self.legend, self.paper_size, self.draw)

    def fit_page(self) -> None:
        """The page has changed: set the limits of the height."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setClipRect(event.rect())  # on a slide, nothing else keeps it within its area
            painter.scale(self.workspace.magnification, self.workspace.magnification)
            painter.setFont(body_font())  # the widget's own grows in a presentation
            self.draw_on_screen(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_page()

    def _magnify(self) -> None:
        self.fit_page()
        self.update()


class CellGrid(Painted):
    """The mouse and the arrow keys point at a cell; a click or Enter picks it.

    A grid that `grows` takes its page's spare room, until its cells are square.
    """

    pointed = Signal(object)  # a cell, or None
    picked = Signal(int, int)

    def __init__(
        self, workspace: Workspace, name: str, left: int = 40, *, grows: bool = False
    ) -> None:
        super().__init__(workspace, name)
        self._grows = grows
        policy = self.sizePolicy()
        policy.setVerticalStretch(1 if grows else 0)
        self.setSizePolicy(policy)
        self.least_left = left  # pixels, for the rows' titles
        self.cells: CellTable | None = None
        self._pointed: Cell | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer_figure(self._latex)
        workspace.opened.connect(lambda: self._point_at(None))

    def show_cells(self, cells: CellTable | None) -> None:
        """Show the cells, at the height that they need. None empties the grid."""
        if not (cells and self.cells and cells.strength.shape == self.cells.strength.shape):
            self._pointed = None
        self.cells = cells
        self.fit_page()
        self.update()

    def in_words(self) -> str:
        """Read out the cell that is pointed at, or else the first."""
        return self.cells.describe(*self._pointed or (0, 0)) if self.cells else ""

    def in_full(self) -> str:
        """Read out every cell, row by row."""
        cells = self.cells
        return joined(*starmap(cells.describe, np.ndindex(cells.strength.shape))) if cells else ""

    def cell_rect(self, row: int, column: int) -> QRectF:
        """Where a cell is, in the widget's pixels. There must be cells."""
        area = self._sheet().cell(row, column)
        scale = self.workspace.magnification
        return QRectF(area.topLeft() * scale, area.size() * scale)

    def plate(self) -> Plate:
        """The grid on paper, with room for every name and number."""
        assert self.cells is not None and self.legend is not None
        cells = self.cells.spelt_out()
        first = paper_cell(cells)
        width = first.left() + first.width() * len(cells.columns)
        size = QSize(round(width), round(TOP + first.height() * len(cells.rows)))
        return Plate(
            self.legend,
            size,
            lambda painter, _, theme: CellSheet(cells, first, theme).draw(painter),
        )

    def draw_on_screen(self, painter: QPainter) -> None:
        """Also outline the current cell, and the one that is pointed at."""
        if self.cells:
            painter.setOpacity(1.0 if self.isEnabled() else 0.3)
            sheet = self._sheet()
            sheet.draw(painter, self.cells.current)
            if self._pointed:
                sheet.outline(painter, self._pointed, sheet.theme.muted)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        if cell and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.cells and (step := _ARROWS.get(Qt.Key(event.key()))):
            row, column = self._pointed or (0, 0)
            rows, columns = self.cells.strength.shape
            self._point_at(((row + step[0]) % rows, (column + step[1]) % columns))
        elif self._pointed and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.picked.emit(*self._pointed)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def fit_page(self) -> None:
        """Make the grid high enough for its rows."""
        if self.cells is None:
            self.setFixedHeight(0)
            return
        side = max(self.page.width() - self._left, 0) / len(self.cells.columns)
        rows = len(self.cells.rows)
        scale = self.workspace.magnification
        least = int(scale * (TOP + rows * min(side, self._least_row) + self.foot))
        self.setMinimumHeight(least)
        self.setMaximumHeight(
            int(scale * (TOP + rows * side + self.foot)) if self._grows else least
        )

    def _latex(self) -> str:
        assert self.cells is not None and self.legend is not None
        return table_latex(self.legend, self.cells.table())

    @property
    def _left(self) -> int:
        """The room for the rows' titles, and for the corner's."""
        corner = self.cells.corner if self.cells else ""
        return max(self.least_left, QFontMetrics(small_font()).horizontalAdvance(corner) + 2)

    @property
    def _least_row(self) -> int:
        if not (self.workspace.presenting and self.cells):
            return _ROW
        roomy = min(_ROWS_ON_A_SLIDE // len(self.cells.rows), 2 * _ROW)
        return _ROW_ON_A_SLIDE if self._grows else max(roomy, _ROW_ON_A_SLIDE)

    def _sheet(self) -> CellSheet:
        assert self.cells is not None
        width = (self.page.width() - self._left) / len(self.cells.columns)
        room = (self.page.height() - TOP - self.foot) / len(self.cells.rows) if self._grows else 0
        height = min(width, max(self._least_row, room))
        return CellSheet(self.cells, QRectF(self._left, TOP, width, height), self.workspace.theme)

    def _cell_at(self, place: QPointF) -> Cell | None:
        if self.cells is None:
            return None
        first = self.cell_rect(0, 0)
        rows, columns = self.cells.strength.shape
        row = (place.y() - first.top()) // first.height()
        column = (place.x() - first.left()) // first.width()
        return (int(row), int(column)) if 0 <= row < rows and 0 <= column < columns else None

    def _point_at(self, cell: Cell | None) -> None:
        if cell != self._pointed:
            self._pointed = cell
            self.pointed.emit(cell)
            self.voice.speak()
            self.update()
