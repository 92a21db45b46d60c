"""A table of coloured cells that can be pointed at and picked: a heat map or a confusion matrix."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from svmgui.document.classes import ClassInfo
from svmgui.drawing.markers import marker
from svmgui.drawing.names import short_name
from svmgui.drawing.text import small_font
from svmgui.gui.state.workspace import Workspace
from svmgui.picture.palette import blend
from svmgui.runtime.arrays import Floats

Cell = tuple[int, int]
Title = str | ClassInfo
_ARROWS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_TOP = 20
_ROW = 24


class Cells(NamedTuple):
    """What a grid shows."""

    rows: list[Title]
    columns: list[Title]
    strength: Floats  # 0 to 1, or NaN for a cell with no value
    texts: list[list[str]]
    corner: str = ""
    current: Cell | None = None  # outlined
    best: Cell | None = None  # outlined in orange


class CellGrid(QWidget):
    """The mouse and the arrow keys point at a cell; a click or Enter picks it.

    One that `grows` takes its page's spare room, until its cells are square.
    """

    pointed = Signal(object)  # a cell, or None
    picked = Signal(int, int)

    def __init__(
        self, workspace: Workspace, name: str, left: int = 40, *, grows: bool = False
    ) -> None:
        super().__init__()
        self._grows = grows
        policy = self.sizePolicy()
        policy.setVerticalStretch(1 if grows else 0)
        self.setSizePolicy(policy)
        self._workspace = workspace
        self._left = left
        self.cells: Cells | None = None
        self._pointed: Cell | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        workspace.opened.connect(lambda: self._point_at(None))

    def show_cells(self, cells: Cells | None) -> None:
        """The grid takes the height that they need. None empties it."""
        if not (cells and self.cells and cells.strength.shape == self.cells.strength.shape):
            self._pointed = None
        self.cells = cells
        self._fit_height()
        self.update()

    def cell_rect(self, row: int, column: int) -> QRectF:
        """In the widget's pixels. There must be cells."""
        assert self.cells is not None
        width = (self.width() - self._left) / len(self.cells.columns)
        height = min(width, _ROW)
        if self._grows:
            height = max(height, min(width, (self.height() - _TOP - 2) / len(self.cells.rows)))
        return QRectF(self._left + column * width, _TOP + row * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (cells := self.cells) is None:
            return
        theme = self._workspace.theme
        font = small_font()
        first = self.cell_rect(0, 0)
        font.setPixelSize(11 if first.width() > 30 else 10)
        measure = QFontMetricsF(font).horizontalAdvance
        shades = [QColor(blend(theme.paper, "#3f90da", level / 45)) for level in range(33)]
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setOpacity(1.0 if self.isEnabled() else 0.3)
            painter.fillRect(
                first.united(self.cell_rect(len(cells.rows) - 1, len(cells.columns) - 1)), shades[0]
            )
            for row, strengths in enumerate(cells.strength.tolist()):
                for column, strength in enumerate(strengths):
                    area = first.translated(column * first.width(), row * first.height())
                    if strength > 0:
                        painter.fillRect(
                            area.adjusted(0, 0, -0.5, -0.5), shades[round(32 * strength)]
                        )
                    text = cells.texts[row][column]
                    if (
                        first.width() >= 18 and measure(text) <= first.width()
                    ):  # never half a number
                        painter.setPen(QColor(theme.ink))
                        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_titles(painter, cells)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for cell, colour in (
                (cells.best, "#e76300"),
                (cells.current, theme.ink),
                (self._pointed, theme.muted),
            ):
                if cell:
                    inset = (
                        2.5 if cell == cells.current == cells.best and colour != theme.ink else 0.8
                    )
                    painter.setPen(QPen(QColor(colour), 1.8))
                    painter.drawRect(self.cell_rect(*cell).adjusted(inset, inset, -inset, -inset))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self.picked.emit(*cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.cells and (step := _ARROWS.get(Qt.Key(event.key()))):
            (row, column) = self._pointed or (0, 0)
            (rows, columns) = self.cells.strength.shape
            self._point_at(((row + step[0]) % rows, (column + step[1]) % columns))
        elif self._pointed and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.picked.emit(*self._pointed)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        if self.cells is None:
            self.setFixedHeight(0)
            return
        side = max(self.cell_rect(0, 0).width(), 0)
        rows = len(self.cells.rows)
        least = int(_TOP + rows * min(side, _ROW)) + 2
        self.setMinimumHeight(least)
        self.setMaximumHeight(int(_TOP + rows * side) + 2 if self._grows else least)

    def _cell_at(self, place: QPointF) -> Cell | None:
        if self.cells is None:
            return None
        first = self.cell_rect(0, 0)
        (rows, columns) = self.cells.strength.shape
        row = (place.y() - first.top()) // first.height()
        column = (place.x() - first.left()) // first.width()
        return (int(row), int(column)) if 0 <= row < rows and 0 <= column < columns else None

    def _point_at(self, cell: Cell | None) -> None:
        if cell != self._pointed:
            self._pointed = cell
            self.pointed.emit(cell)
            self.update()

    def _draw_titles(self, painter: QPainter, cells: Cells) -> None:
        self._draw_title(painter, cells.corner, QRectF(0, 0, self._left - 4, _TOP), centred=False)
        for row, title in enumerate(cells.rows):
            area = self.cell_rect(row, 0)
            self._draw_title(
                painter, title, QRectF(0, area.top(), self._left - 4, area.height()), centred=False
            )
        for column, title in enumerate(cells.columns):
            area = self.cell_rect(0, column)
            self._draw_title(
                painter, title, QRectF(area.left(), 0, area.width(), _TOP), centred=True
            )

    def _class_titles(self) -> list[ClassInfo]:
        titles = dict.fromkeys([*self.cells.rows, *self.cells.columns] if self.cells else [])
        return [title for title in titles if isinstance(title, ClassInfo)]

    def _draw_title(self, painter: QPainter, title: Title, area: QRectF, *, centred: bool) -> None:
        theme = self._workspace.theme
        metrics = QFontMetricsF(painter.font())
        indent = 0 if isinstance(title, str) else 12
        text = title if isinstance(title, str) else title.name if area.height() >= 11 else ""
        if indent and text:
            names = tuple(info.name for info in self._class_titles())
            text = short_name(text, names, painter.font(), area.width() - indent - 2)
        length = metrics.horizontalAdvance(text) + (indent if text else indent - 3)
        x, y = (area.center().x() - length / 2 if centred else area.left()), area.center().y()
        if not isinstance(title, str):
            marker(title, min(4, area.height() / 2.2, area.width() / 2.2), theme).draw(
                painter, x + 4.5, y
            )
        painter.setPen(QColor(theme.muted))
        painter.drawText(QPointF(x + indent, y + 4), text)
