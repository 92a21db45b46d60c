"""Short texts on the plot, each where it covers no point and no other text."""

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from svmgui.drawing.basics.theme import Theme
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Flags, Floats, Ints

_PADDING = QMarginsF(2, 0, 2, 0)
_RING = 9  # the radius of a point with its ring, in pixels
_TEXT_ROOM = QMarginsF(8, 3, 8, 3)
_RIM = 3
_MOST_AVOIDED = 6000
_MOST_TRIED = 80
_AROUND = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, 1), (1, 1), (-1, -1)])
_LEADERS = np.concatenate([length * _AROUND / np.hypot(*_AROUND.T)[:, None] for length in (20, 36)])


class Labels:
    """Writes one text after another, and leaves out any for which there is no room.

    `points` are never covered, and `lines` as little as can be. Both are (2, n) pixels.
    """

    def __init__(
        self, painter: QPainter, viewport: Viewport, theme: Theme, points: Floats, lines: Floats
    ) -> None:
        self.taken: list[QRectF] = []
        self._painter = painter
        self._theme = theme
        self._size = np.array([viewport.width, viewport.height])
        self._points = points[:, :: points.shape[1] // _MOST_AVOIDED + 1]
        self._lines = lines[:, :: lines.shape[1] // _MOST_AVOIDED + 1]
        self._font = QFont()
        self._font.setPixelSize(12)

    def beside(self, text: str, point: Floats, colour: str) -> bool:
        """Near a point, with a leader that says which. Returns whether there was room."""
        half = self._half_size(text)
        ends = point + _LEADERS
        centres = ends + np.sign(_LEADERS) * half
        crossed = _count_within(self._lines, centres, half + 4)
        is_free = self._is_free(centres, half)
        for k in crossed.argsort(kind="stable"):
            start = point + _LEADERS[k] * (_RING / np.hypot(*_LEADERS[k]))
            leader = QLineF(*start, *ends[k])
            span = QRectF(leader.p1(), leader.p2()).normalized().adjusted(-1, -1, 1, 1)
            is_blocked = any(span.intersects(other) for other in self.taken)
            if is_free[k] and not is_blocked and self._write(text, centres[k], colour):
                self.taken.append(span)
                self._painter.setPen(QPen(QColor(colour), 0.8))
                self._painter.drawLine(leader)
                return True
        return False

    def next_to(self, text: str, point: Floats, colour: str) -> bool:
        """Close by a point. A leader before a number would read as a minus, so it has none."""
        half = self._half_size(text)
        centres = point + _AROUND * (half + _RING + 6)
        free = centres[self._is_free(centres, half)]
        near = _count_within(self._points, free, half + 3 * _RING)  # it could be taken for theirs
        free = free[near.argsort(kind="stable")]
        return any(self._write(text, centre, colour) for centre in free)

    def along(self, text: str, line: Floats, colour: str) -> bool:
        """On one of a line's (2, n) pixels, as high as there is room. Returns whether there was."""
        half = self._half_size(text)
        centres = line.T[self._fits(line.T, half + 10)]
        centres = centres[:: len(centres) // _MOST_TRIED + 1]
        centres = centres[self._is_free(centres, half)]
        return any(self._write(text, centre, colour) for centre in centres[centres[:, 1].argsort()])

    def _half_size(self, text: str) -> Floats:
        metrics = QFontMetricsF(self._font)
        return np.array([metrics.horizontalAdvance(text), metrics.height()]) / 2

    def _fits(self, centres: Floats, half: Floats) -> Flags:
        return ((centres > half + _RIM) & (centres < self._size - half - _RIM)).all(axis=1)

    def _is_free(self, centres: Floats, half: Floats) -> Flags:
        covered = _count_within(self._points, centres, half + _RING + 1)
        return self._fits(centres, half) & (covered == 0)

    def _write(self, text: str, centre: Floats, colour: str) -> bool:
        half = self._half_size(text)
        area = QRectF(QPointF(*(centre - half)), QPointF(*(centre + half)))
        if any((area + _TEXT_ROOM).intersects(other) for other in self.taken):
            return False
        self.taken.append(area)
        self._draw(text, area, colour)
        return True

    def _draw(self, text: str, area: QRectF, colour: str) -> None:
        painter = self._painter
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#e0" + self._theme.paper[1:]))
        painter.drawRoundedRect(area + _PADDING, 3, 3)
        painter.setFont(self._font)
        painter.setPen(QColor(colour))
        painter.drawText(area.topLeft() + QPointF(0, QFontMetricsF(self._font).ascent()), text)


def _count_within(pixels: Floats, centres: Floats, half: Floats) -> Ints:
    """How many of the (2, n) pixels are in the box round each of the (m, 2) centres."""
    across, down = (np.abs(pixels[axis] - centres[:, axis, None]) < half[axis] for axis in (0, 1))
    return (across & down).sum(axis=1)
