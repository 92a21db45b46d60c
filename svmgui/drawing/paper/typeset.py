"""Tables and lines of text as plates, set as a journal would: three rules and no grid."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmgui.drawing.basics.text import body_font, draw_text, small_font, text_height
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.paper.plate import Legend, Plate
from svmgui.formats.latex import LatexTable
from svmgui.runtime.language import joined, tr

MOST_ROWS = 40  # which fit on a page of a LaTeX article
_ROW = 18
_PADDING = 7
_WIDEST_CELL = 220
_TEXT_WIDTH = 440


def omitted(count: int) -> str:
    """What a table of this many rows says of those beyond `MOST_ROWS`, if it has any."""
    if count <= MOST_ROWS:
        return ""
    return tr("The first {shown} of {count:,} rows.", shown=MOST_ROWS, count=count)


def table_plate(legend: Legend, table: LatexTable) -> Plate:
    """Each column is as wide as its texts."""
    metrics = QFontMetricsF(small_font())
    cut = Qt.TextElideMode.ElideMiddle
    lines = [
        [metrics.elidedText(" ".join(cell.split()), cut, _WIDEST_CELL) for cell in row]
        for row in [table.header, *table.rows]
    ]
    widths = [
        max(map(metrics.horizontalAdvance, column)) + 2 * _PADDING
        for column in zip(*lines, strict=True)
    ]

    def draw(painter: QPainter, size: QSize, theme: Theme) -> None:
        painter.setFont(small_font())
        painter.setPen(QColor(theme.ink))
        left = 0.0
        for column, width in enumerate(widths):
            is_numeric = table.is_numeric(column)
            for row, line in enumerate(lines):
                text = line[column]
                slack = width - 2 * _PADDING - metrics.horizontalAdvance(text)
                x = left + _PADDING + (slack if is_numeric else 0)
                painter.drawText(QPointF(x, (row + 0.5) * _ROW + 4), text)
            left += width
        for y, weight in ((0, 1.0), (_ROW, 0.5), (size.height(), 1.0)):
            painter.setPen(QPen(QColor(theme.ink), weight))
            painter.drawLine(QLineF(0, y, size.width(), y))

    caption = joined(table.omitted, legend.caption)
    size = QSize(math.ceil(sum(widths)), len(lines) * _ROW)
    return Plate(legend._replace(caption=caption), size, draw)


def text_plate(legend: Legend, lines: Sequence[str]) -> Plate:
    """One below the other, wrapped."""
    font = body_font()
    heights = [text_height(line, font, _TEXT_WIDTH) + 4 for line in lines]

    def draw(painter: QPainter, size: QSize, theme: Theme) -> None:
        painter.setPen(QColor(theme.ink))
        top = 0
        for line, height in zip(lines, heights, strict=True):
            draw_text(painter, QRect(0, top, size.width(), height), line, font)
            top += height

    return Plate(legend, QSize(_TEXT_WIDTH, sum(heights)), draw)
