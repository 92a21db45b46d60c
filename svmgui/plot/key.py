"""The key to a plot: its usual entries, their layout in rows or columns, and their symbols."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeVar, cast

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.plot.backdrop import line_pen
from svmgui.plot.markers import image_over, marker, ring, unlabelled_marker
from svmgui.plot.overlays import draw_gap, error_cross, own_colour, street_colour
from svmgui.plot.palette import ClassMark, KeyEntry, KeyNote, Mark, Ramp, Swatch
from svmgui.plot.scene import RULING, ruling
from svmgui.plot.text import cached_by_language, flow, short_name, small_font
from svmgui.plot.theme import GREY_PRINT, Theme
from svmgui.runtime.language import later, tr

ROW = 17
_GAP = 14
_SYMBOL = 20
_RAMP = 70
_LONGEST_NAME = 220

Entry = TypeVar("Entry", bound=KeyEntry)

# These are in English until they are `translated`.
TEST_POINT = Mark("test", later("test point"))
UNLABELLED = Mark("unlabelled", later("unlabelled, in its predicted class"))
FREE = Mark("free", later("support vector"))
BOUNDED = Mark("bounded", later("inside the margin"))
WRONG = Mark("wrong", later("misclassified"))
PAIR = Mark("pair", later("the two points of this step"))
ZOOM_IN = KeyNote(later("zoom in to see the support vectors"))
# The marks that the window shows on switches, by their layers' fields in a Look.
SWITCHED = {"support": FREE, "margins": Mark("margin", ""), "ambiguity": Mark("hatch", "")}


class KeyBlock(NamedTuple):
    """A key that is laid out: each entry, with its distance from the left and its row."""

    places: Sequence[tuple[KeyEntry, float, int]] = ()

    @property
    def rows(self) -> int:
        """How many rows the entries take."""
        return max((row + 1 for _, _, row in self.places), default=0)

    @property
    def size(self) -> QSize:
        """The room that the entries take."""
        width = max((x + _width_of(entry) for entry, x, _ in self.places), default=0)
        return QSize(math.ceil(width), self.rows * ROW)

    def draw(self, painter: QPainter, corner: QPoint | QPointF, theme: Theme) -> None:
        """Draw the key from this top left corner."""
        painter.setFont(small_font())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for entry, offset, row in self.places:
            x, y = corner.x() + offset, corner.y() + (row + 0.5) * ROW
            if isinstance(entry, Ramp):
                _draw_ramp(painter, entry, x, y, theme)
            elif isinstance(entry, KeyNote):
                _write(painter, entry.text, x, y, theme)
            else:
                draw_symbol(painter, entry, x + 8, y, theme)
                _write(painter, entry.text, x + _SYMBOL, y, theme)


def in_rows(width: float, *groups: Sequence[KeyEntry]) -> KeyBlock:
    """Lay out entries in rows of this width. Each group begins a new row."""
    places = []
    rows = (row for group in groups for row in flow(group, _width_of, width, _GAP))
    for index, row in enumerate(rows):
        x = 0.0
        for entry in row:
            places.append((entry, x, index))
            x += _width_of(entry) + _GAP
    return KeyBlock(places)


def in_columns(height: float, entries: Sequence[KeyEntry]) -> KeyBlock:
    """Lay out entries in columns of this height. A ramp stands under its words, to be narrow."""
    lines: list[KeyEntry] = []
    for entry in entries:
        if isinstance(entry, Ramp):
            lines += [KeyNote(entry.text), entry._replace(text="")]
        else:
            lines.append(entry)
    places: list[tuple[KeyEntry, float, int]] = []
    x = 0.0
    rows = max(int(height // ROW), 1)
    for start in range(0, len(lines), rows):
        column = lines[start : start + rows]
        places += [(entry, x, row) for row, entry in enumerate(column)]
        x += max(map(_width_of, column)) + _GAP
    return KeyBlock(places)


def translated(entry: Entry) -> Entry:
    """Return one of this module's constant entries in the language in use."""
    return cast(Entry, entry._replace(text=tr(entry.text)))


def class_marks(
    infos: Sequence[ClassInfo], among: Sequence[ClassInfo], room: float = _LONGEST_NAME
) -> list[ClassMark]:
    """Return an entry for each class. A name over `room` is cut so as to differ from `among`."""
    names = tuple(info.name for info in among)
    return [ClassMark(info, short_name(info.name, names, small_font(), room)) for info in infos]


@cached_by_language(2)
def class_entries(document: Document) -> tuple[ClassMark, ...]:
    """Return an entry for each class that has points."""
    infos = [document.classes[k] for k in np.flatnonzero(np.bincount(document.labels))]
    return tuple(class_marks(infos, document.classes))


def rows_needed(entries: Sequence[KeyEntry], width: float) -> int:
    """Count the rows that `draw_key` takes in an area of this width."""
    return in_rows(width, entries).rows


def draw_key(painter: QPainter, area: QRectF, entries: Sequence[KeyEntry], theme: Theme) -> None:
    """Draw entries from the area's top left corner, in as many rows as its width needs."""
    in_rows(area.width(), entries).draw(painter, area.topLeft(), theme)


@cached_by_language(256)
def _width_of(entry: KeyEntry) -> float:
    measure = QFontMetricsF(small_font()).horizontalAdvance
    if isinstance(entry, Ramp):
        return sum(map(measure, _ramp_texts(entry))) + _RAMP
    return measure(entry.text) + (0 if isinstance(entry, KeyNote) else _SYMBOL)


def _write(painter: QPainter, text: str, x: float, y: float, theme: Theme) -> None:
    painter.setPen(QColor(theme.muted))
    painter.drawText(QPointF(x, y + 4), text)


def _ramp_texts(ramp: Ramp) -> tuple[str, str]:
    return f"{ramp.text}:  {ramp.low} " if ramp.text else f"{ramp.low} ", f" {ramp.high}"


def _draw_ramp(painter: QPainter, ramp: Ramp, x: float, y: float, theme: Theme) -> None:
    before, after = _ramp_texts(ramp)
    bar = QRectF(x + QFontMetricsF(small_font()).horizontalAdvance(before), y - 5, _RAMP, 10)
    for k, colour in enumerate(ramp.colours):
        painter.fillRect(bar.adjusted(_RAMP * k / len(ramp.colours), 0, 0, 0), QColor(colour))
    _frame(painter, bar, theme)
    _write(painter, before, x, y, theme)
    _write(painter, after, bar.right(), y, theme)


def draw_symbol(
    painter: QPainter, entry: Mark | ClassMark | Swatch, x: float, y: float, theme: Theme
) -> None:
    """Draw an entry's symbol round (x, y)."""
    square = QRectF(x - 6, y - 6, 12, 12)
    match entry:
        case ClassMark(info=info) if theme == GREY_PRINT:
            _draw_ruling(painter, info, QRectF(x - 8, y - 7.5, 17, 15))
            marker(info, 4.2, theme).draw(painter, x + 0.5, y)
        case ClassMark(info=info):
            marker(info, 4.6, theme).draw(painter, x, y)
        case Swatch(colour=colour):
            painter.fillRect(square, QColor(colour))
        case Mark(kind="test"):
            marker(ClassInfo("", 0, theme.muted), 4.6, theme, hollow=True).draw(painter, x, y)
        case Mark(kind="unlabelled"):
            for symbol in unlabelled_marker(ClassInfo("", 0, theme.muted), 4.2, theme):
                symbol.draw(painter, x, y)
        case Mark(kind="margin"):
            painter.setPen(line_pen("margin", theme.muted))
            painter.drawLine(QPointF(x - 7, y), QPointF(x + 7, y))
        case Mark(kind="hatch"):
            painter.setPen(QPen(QColor(theme.muted), 0.9))
            for a, b, c, d in ((-6, 0, 0, -6), (-6, 6, 6, -6), (0, 6, 6, 0)):
                painter.drawLine(QPointF(x + a, y + b), QPointF(x + c, y + d))
            _frame(painter, square, theme)
        case Mark(kind="dots"):
            for across, down in product((-4, 1), repeat=2):
                painter.fillRect(
                    QRectF(x + across + 0.5, y + down + 0.5, 2, 2), QColor(theme.muted)
                )
            _frame(painter, square, theme)
        case Mark(kind="machine"):
            painter.setPen(line_pen("chain" if theme == GREY_PRINT else "own", theme.muted))
            painter.drawLine(QPointF(x - 7, y), QPointF(x + 7, y))
        case Mark(kind="gap"):
            draw_gap(painter, QLineF(x - 6, y, x + 6, y), theme)
        case Mark(kind="yours"):
            painter.fillRect(square, street_colour(theme))
            painter.fillRect(square.adjusted(0, 5, 0, -5), QColor(own_colour(theme)))
        case Mark(kind="your error"):
            error_cross(4.2, theme)._replace(radius=5.5).draw(painter, x, y)
        case Mark(kind=kind):
            ring(kind, 4.2, theme)._replace(radius=5.5).draw(painter, x, y)


def _draw_ruling(painter: QPainter, info: ClassInfo, area: QRectF) -> None:
    """Draw a sample of the class's region, ruled closely so that it shows round the marker."""
    ruled = ruling(info.style, round(8 * area.width()), round(8 * area.height()), 5)
    pixels = np.where(ruled, QColor(RULING).rgb(), QColor(GREY_PRINT.panel).rgb()).astype(np.uint32)
    painter.drawImage(area, image_over(pixels, QImage.Format.Format_RGB32).copy())


def _frame(painter: QPainter, rect: QRectF, theme: Theme) -> None:
    painter.setPen(QPen(QColor(theme.muted), 0.6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect)
