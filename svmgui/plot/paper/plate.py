"""A chart, table or working on its own sheet of white paper, with a title, a key and a caption."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from svmgui.document.classes import ClassInfo
from svmgui.exports.latex import LatexTable
from svmgui.plot import key
from svmgui.plot.palette import ClassMark, KeyEntry
from svmgui.plot.paper.files import as_image, picture_bytes
from svmgui.plot.text import body_font, draw_text, small_font, text_height
from svmgui.plot.theme import LIGHT, Theme
from svmgui.runtime.language import joined, tr

_MARGIN = 12
_GAP = 6
_LEAST_WIDTH = 280  # for the title and the caption
_ENLARGED = 2  # a PNG then has four pixels to a point, which is enough for print


class Legend(NamedTuple):
    """What a figure needs round it, to be understood away from the window."""

    title: str
    key: Sequence[KeyEntry] = ()
    caption: str = ""


def class_key(infos: Sequence[ClassInfo]) -> list[ClassMark]:
    """Each class's marker and name."""
    return key.class_marks(infos, infos)


@dataclass(frozen=True)
class Plate:
    """`body` draws the figure at `size`, which is in points."""

    legend: Legend
    size: QSize
    body: Callable[[QPainter, QSize, Theme], None]

    def image(self) -> QImage:
        """For the clipboard."""
        return as_image(self._draw_enlarged, self._page * _ENLARGED)

    def file(self, extension: str) -> bytes:
        """In one of `PICTURE_FORMATS`."""
        if extension == ".png":
            return picture_bytes(self._draw_enlarged, self._page * _ENLARGED, extension)
        return picture_bytes(self._draw, self._page, extension)

    @property
    def _width(self) -> int:
        return max(self.size.width(), _LEAST_WIDTH)

    @property
    def _body_top(self) -> int:
        return text_height(self.legend.title, _title_font(), self._width) + _GAP

    @property
    def _key_top(self) -> int:
        return self._body_top + self.size.height() + _GAP

    @property
    def _caption_top(self) -> int:
        rows = key.rows_needed(self.legend.key, self._width)
        return self._key_top + (rows * key.ROW + _GAP if rows else 0)

    @property
    def _page(self) -> QSize:
        bottom = self._caption_top + text_height(self.legend.caption, small_font(), self._width)
        return QSize(self._width + 2 * _MARGIN, bottom + 2 * _MARGIN)

    def _draw_enlarged(self, painter: QPainter) -> None:
        painter.scale(_ENLARGED, _ENLARGED)
        self._draw(painter)

    def _draw(self, painter: QPainter) -> None:
        legend = self.legend
        width = self._width
        painter.translate(_MARGIN, _MARGIN)
        painter.setPen(QColor(LIGHT.ink))
        draw_text(painter, QRect(0, 0, width, 0), legend.title, _title_font())
        painter.save()
        painter.translate(0, self._body_top)
        self.body(painter, self.size, LIGHT)
        painter.restore()
        key.draw_key(painter, QRectF(0, self._key_top, width, 0), legend.key, LIGHT)
        painter.setPen(QColor(LIGHT.muted))
        draw_text(painter, QRect(0, self._caption_top, width, 0), legend.caption, small_font())


def _title_font() -> QFont:
    font = small_font()
    font.setPixelSize(13)
    font.setBold(True)
    return font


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
