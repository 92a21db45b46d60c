"""A picture's key, arranged in rows or in columns."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, QSize
from PySide6.QtGui import QPainter

from svmgui.drawing import key
from svmgui.drawing.basics.names import short_name
from svmgui.drawing.basics.text import small_font
from svmgui.drawing.basics.theme import Theme
from svmgui.picture.key_entries import ClassMark, KeyEntry, KeyNote, Ramp


class KeyBlock(NamedTuple):
    """Each entry with its distance from the left, and its row."""

    places: Sequence[tuple[KeyEntry, float, int]] = ()

    @property
    def size(self) -> QSize:
        """Of all the entries together."""
        width = max((x + key.entry_width(entry) for entry, x, _ in self.places), default=0)
        rows = max((row + 1 for _, _, row in self.places), default=0)
        return QSize(math.ceil(width), rows * key.ROW)

    def draw(self, painter: QPainter, corner: QPoint, theme: Theme) -> None:
        """From this top left corner."""
        for entry, x, row in self.places:
            area = QRectF(corner.x() + x, corner.y() + row * key.ROW, 0, key.ROW)
            key.draw_key(painter, area, [entry], theme)


def in_rows(entries: Sequence[KeyEntry], width: float) -> KeyBlock:
    """The classes, and under them the other marks."""
    classes = [entry for entry in entries if isinstance(entry, ClassMark)]
    marks = [entry for entry in entries if not isinstance(entry, ClassMark)]
    taken = key.rows_needed(classes, width)
    lower = [(entry, x, taken + row) for entry, x, row in key.flow(marks, width)]
    return KeyBlock([*key.flow(classes, width), *lower])


def in_columns(entries: Sequence[KeyEntry], height: float) -> KeyBlock:
    """As few as this height allows. A ramp stands under its words, to be narrow."""
    lines: list[KeyEntry] = []
    for entry in entries:
        if isinstance(entry, Ramp):
            lines += [KeyNote(entry.text), entry._replace(text="")]
        else:
            lines.append(entry)
    places: list[tuple[KeyEntry, float, int]] = []
    x = 0.0
    rows = max(int(height // key.ROW), 1)
    for start in range(0, len(lines), rows):
        column = lines[start : start + rows]
        places += [(entry, x, row) for row, entry in enumerate(column)]
        x += max(map(key.entry_width, column)) + key.GAP
    return KeyBlock(places)


def with_names_within(entries: Sequence[KeyEntry], room: float) -> list[KeyEntry]:
    """The classes' names are cut short where they are wider than `room`."""
    names = tuple(entry.info.name for entry in entries if isinstance(entry, ClassMark))
    return [
        entry._replace(text=short_name(entry.info.name, names, small_font(), room))
        if isinstance(entry, ClassMark)
        else entry
        for entry in entries
    ]
