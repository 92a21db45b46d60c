"""A table of coloured cells: a heat map or a confusion matrix."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmgui.document.classes import ClassInfo
from svmgui.exports.latex import LatexTable, Maths
from svmgui.plot.markers import marker
from svmgui.plot.palette import blend
from svmgui.plot.text import short_name, small_font
from svmgui.plot.theme import Theme
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

Cell = tuple[int, int]
Title = str | ClassInfo
TOP = 20  # for the columns' titles
_WIDEST_TITLE = 160


class CellTable(NamedTuple):
    """The titles, shades and texts of a table of cells."""

    rows: list[Title]
    columns: list[Title]
    strength: Floats  # 0 to 1, or NaN for a cell with no value
    texts: list[list[str]]
    corner: str = ""
    current: Cell | None = None  # outlined
    best: Cell | None = None  # outlined in orange

    def spelt_out(self) -> "CellTable":
        """Return the table with 0 where the screen has a quiet dot."""
        texts = [["0" if text == "·" else text for text in line] for line in self.texts]
        return self._replace(texts=texts)

    def describe(self, row: int, column: int) -> str:
        """Put one cell into words, for a screen reader."""
        text = self.texts[row][column]
        return tr(
            "Row {row}, column {column}: {value}.",
            row=_name(self.rows[row]),
            column=_name(self.columns[column]),
            value="0" if text == "·" else text,
        )

    def table(self) -> LatexTable:
        """Return the titles and the texts, with no colours."""
        rows = [
            [_name(title), *map(Maths, texts)]
            for title, texts in zip(self.rows, self.spelt_out().texts, strict=True)
        ]
        outlined = None
        if self.best:
            row, column = self.best
            outlined = (row, column + 1)
        return LatexTable([self.corner, *map(_name, self.columns)], rows, outlined=outlined)


def paper_cell(cells: CellTable) -> QRectF:
    """Return a first cell that leaves room on paper for the titles and the texts."""
    measure = QFontMetricsF(small_font()).horizontalAdvance

    def room(titles: list[Title]) -> float:
        widths = (
            measure(_name(title)) + (10 if isinstance(title, str) else 24) for title in titles
        )
        return min(max(widths), _WIDEST_TITLE)

    texts = [text for line in cells.texts for text in line]
    return QRectF(
        room([cells.corner, *cells.rows]), TOP, max(room([*cells.columns, *texts]), 36), 24
    )


def _name(title: Title) -> str:
    return title if isinstance(title, str) else title.name


@dataclass(frozen=True, eq=False)
class CellSheet:
    """Cells, laid out from the `first`. The titles take the room above it and to its left."""

    cells: CellTable
    first: QRectF
    theme: Theme

    def cell(self, row: int, column: int) -> QRectF:
        """Return a cell's area."""
        return self.first.translated(column * self.first.width(), row * self.first.height())

    def draw(self, painter: QPainter, current: Cell | None = None) -> None:
        """Draw the table, with an outline round the best cell and round the `current` one."""
        cells = self.cells
        width = self.first.width()
        font = small_font(11 if width >= 22 else 10)
        measure = QFontMetricsF(font).horizontalAdvance
        shades = [QColor(blend(self.theme.paper, "#3f90da", level / 45)) for level in range(33)]
        painter.setFont(font)
        painter.setPen(QColor(self.theme.ink))
        last = self.cell(len(cells.rows) - 1, len(cells.columns) - 1)
        painter.fillRect(self.first.united(last), shades[0])
        for row, strengths in enumerate(cells.strength.tolist()):
            for column, strength in enumerate(strengths):
                area = self.cell(row, column)
                if strength > 0:
                    painter.fillRect(area.adjusted(0, 0, -0.5, -0.5), shades[round(32 * strength)])
                text = cells.texts[row][column]
                if width >= 18 and measure(text) <= width:  # never half a number
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_titles(painter)
        if cells.best:
            self.outline(painter, cells.best, "#e76300", 2.5 if cells.best == current else 0.8)
        if current:
            self.outline(painter, current, self.theme.ink)

    def outline(self, painter: QPainter, cell: Cell, colour: str, inset: float = 0.8) -> None:
        """Draw an outline just inside a cell."""
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(colour), 1.8))
        painter.drawRect(self.cell(*cell).adjusted(inset, inset, -inset, -inset))

    def _draw_titles(self, painter: QPainter) -> None:
        left = self.first.left() - 4
        self._draw_title(painter, self.cells.corner, QRectF(0, 0, left, TOP), centred=False)
        for row, title in enumerate(self.cells.rows):
            area = QRectF(0, self.cell(row, 0).top(), left, self.first.height())
            self._draw_title(painter, title, area, centred=False)
        for column, title in enumerate(self.cells.columns):
            area = QRectF(self.cell(0, column).left(), 0, self.first.width(), TOP)
            self._draw_title(painter, title, area, centred=True)

    def _draw_title(self, painter: QPainter, title: Title, area: QRectF, *, centred: bool) -> None:
        metrics = QFontMetricsF(painter.font())
        indent = 0 if isinstance(title, str) else 12
        text = title if isinstance(title, str) else title.name if area.height() >= 10 else ""
        if indent and text and 0 <= area.width() - metrics.horizontalAdvance(text) < indent:
            title, indent = text, 0  # a whole name says more than a marker
        if indent and text:
            names = tuple(each.name for each in self.cells.rows if isinstance(each, ClassInfo))
            text = short_name(text, names, painter.font(), area.width() - indent - 2)
        length = metrics.horizontalAdvance(text) + (indent if text else indent - 3)
        x = area.center().x() - length / 2 if centred else area.left()
        y = area.center().y()
        if not isinstance(title, str):
            radius = min(4, area.height() / 2.2, area.width() / 2.2)
            marker(title, radius, self.theme).draw(painter, x + 4.5, y)
        painter.setPen(QColor(self.theme.muted))
        painter.drawText(QPointF(x + indent, y + 4), text)
