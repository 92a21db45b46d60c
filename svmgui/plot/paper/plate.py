"""A chart, table or working on its own sheet of white paper, with a title, a key and a caption."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from svmgui.document.classes import ClassInfo
from svmgui.exports.latex import LatexTable
from svmgui.plot import key
from svmgui.plot.palette import ClassMark, KeyEntry
from svmgui.plot.paper.files import as_image, picture_bytes
from svmgui.plot.paper.typeset import typeset
from svmgui.plot.text import body_font, draw_text, small_font, text_height
from svmgui.plot.theme import LIGHT, Theme
from svmgui.runtime.language import joined, tr

_MARGIN = 12
_GAP = 6
_LEAST_WIDTH = 280  # for the title and the caption
_TEXT_WIDTH = 440
MOST_ROWS = 40  # which fit on a page of a LaTeX article
_ENLARGED = 2  # a PNG then has four pixels to a point, which is enough for print


class Legend(NamedTuple):
    """What a figure needs round it, to be understood away from the window."""

    title: str
    key: Sequence[KeyEntry] = ()
    caption: str = ""


def class_key(infos: Sequence[ClassInfo]) -> list[ClassMark]:
    """Return a key with each class's marker and name."""
    return key.class_marks(infos, infos)


@dataclass(frozen=True)
class Plate:
    """A figure with its legend. `body` draws the figure at `size`, which is in points."""

    legend: Legend
    size: QSize
    body: Callable[[QPainter, QSize, Theme], None]

    def image(self) -> QImage:
        """Draw the sheet as an image, for the clipboard."""
        return as_image(self._draw_enlarged, self._page * _ENLARGED)

    def file(self, extension: str) -> bytes:
        """Return the content of a file in one of `PICTURE_FORMATS`."""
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


def omitted(count: int) -> str:
    """Return what a table of `count` rows says of those beyond `MOST_ROWS`, if it has any."""
    if count <= MOST_ROWS:
        return ""
    return tr("The first {shown} of {count:,} rows.", shown=MOST_ROWS, count=count)


def plate_of(legend: Legend, content: LatexTable | Sequence[str]) -> Plate:
    """Set a table, as wide as its texts, or some paragraphs, wrapped."""
    if isinstance(content, LatexTable):
        text = typeset([content], small_font())
        legend = legend._replace(caption=joined(content.omitted, legend.caption))
    else:
        text = typeset(content, body_font(), _TEXT_WIDTH)
    return Plate(legend, text.size().toSize(), lambda painter, *_: text.drawContents(painter))
