"""The one way to place a text on a plot, clear of its points, and the one way to draw an arrow."""

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmgui.plot.text import cached_by_language, small_font
from svmgui.runtime.arrays import Floats, Ints

RINGED = 9  # the radius of a point with its ring, in pixels
_PADDING = QMarginsF(2, 0, 2, 0)  # between a text and the edge of the paper behind it
_RIM = 3  # along the edges of the area, where no text goes
_MOST_AVOIDED = 6000  # points
_MOST_TRIED = 80  # places along a line
_AROUND = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, 1), (1, 1), (-1, -1)])
_LEADERS = np.concatenate([length * _AROUND / np.hypot(*_AROUND.T)[:, None] for length in (20, 36)])
_SHIFTS = np.array(sorted(product(range(-72, 73, 6), repeat=2), key=lambda by: math.hypot(*by)))


class Labels:
    """Writes one text after another, each clear of the points and of the texts before it.

    The texts stay within an area of this `width` and `height`. `points` are (2, n) pixels. `paper`
    is the colour behind a text, which hides the lines there. The attributes may be changed between
    two texts.
    """

    def __init__(
        self, painter: QPainter, width: float, height: float, points: Floats, paper: str | None
    ) -> None:
        self.taken: list[QRectF] = []  # by texts, and by anything else that no text may cover
        self.paper = paper
        self.font_size = 12
        self.apart = QMarginsF(8, 3, 8, 3)  # the room between a text and what is taken
        self._painter = painter
        self._area = QRectF(_RIM, _RIM, width - 2 * _RIM, height - 2 * _RIM)
        points = _thinned(points)
        self._points = points[:, points[0].argsort()]
        self._xs, self._ys = self._points.tolist()

    def write(
        self, text: str, centres: Sequence[Sequence[float]], colour: str, *, insist: bool = False
    ) -> int | None:
        """Write the text at the first of the centres that is free, and return that centre's index.

        If none is free, write nothing and return None. With `insist`, points may then be covered,
        and the centre that covers the fewest is taken.
        """
        across, down = half = self.half_size(text)

        def write_at(k: int) -> bool:
            x, y = centres[k]
            area = QRectF(x - across, y - down, 2 * across, 2 * down)
            if not self._area.contains(area) or self._is_taken(area + self.apart):
                return False
            self.taken.append(area)
            self._draw(text, area, colour)
            return True

        for k, (x, y) in enumerate(centres):
            if not self._covers_a_point(x, y, across + RINGED + 1, down + RINGED + 1) and write_at(
                k
            ):
                return k
        if not insist:
            return None
        covered = count_within(self._points, np.array(centres), np.add(half, RINGED))
        return next(filter(write_at, covered.argsort(kind="stable").tolist()), None)

    def near(self, text: str, centre: Floats, colour: str) -> None:
        """Write the text as near to this centre as there is room."""
        half = self.half_size(text)
        corner = np.array([self._area.right(), self._area.bottom()])
        centre = np.minimum(np.maximum(centre, np.add(half, _RIM + 1)), corner - half - 1)
        self.write(text, (centre + _SHIFTS).tolist(), colour, insist=True)

    def next_to(self, text: str, point: Floats, colour: str) -> None:
        """Write a point's number, with no leader, since a leader would read as a minus."""
        half = np.array(self.half_size(text))
        centres = point + _AROUND * (half + RINGED + 6)
        others = count_within(self._points, centres, half + 3 * RINGED)  # it could seem theirs
        self.write(text, centres[others.argsort(kind="stable")].tolist(), colour)

    def beside(self, text: str, point: Floats, colour: str, lines: Floats) -> bool:
        """Write the text with a leader to a point, and return whether there was room.

        The text crosses as few of the `lines`, which are (2, n) pixels, as it can.
        """
        half = np.array(self.half_size(text))
        centres = point + _LEADERS + np.sign(_LEADERS) * half
        for k in count_within(_thinned(lines), centres, half + 4).argsort(kind="stable"):
            way = _LEADERS[k]
            leader = QLineF(*(point + way * RINGED / np.hypot(*way)), *(point + way))
            if self._is_taken(_span(leader)):
                continue
            if self.write(text, [centres[k].tolist()], colour) is not None:
                self.taken.append(_span(leader))
                self._painter.setPen(QPen(QColor(colour), 0.8))
                self._painter.drawLine(leader)
                return True
        return False

    def along(self, text: str, line: Floats, colour: str) -> None:
        """Write the text on one of a line's (2, n) pixels, as high as there is room."""
        half = np.add(self.half_size(text), 10)
        middle, size = self._area.center().toTuple(), self._area.size().toTuple()
        centres = line.T[(np.abs(line.T - middle) < np.divide(size, 2) - half).all(axis=1)]
        centres = centres[:: len(centres) // _MOST_TRIED + 1]
        self.write(text, centres[centres[:, 1].argsort()].tolist(), colour)

    def half_size(self, text: str) -> tuple[float, float]:
        """Return half the text's width and half its height."""
        return _half_size(text, self.font_size)

    def _covers_a_point(self, x: float, y: float, across: float, down: float) -> bool:
        """Search sorted lists, which is quick enough for every frame of a drag."""
        low, high = y - down, y + down
        strip = self._ys[bisect(self._xs, x - across) : bisect(self._xs, x + across)]
        return any(low < each < high for each in strip)

    def _is_taken(self, area: QRectF) -> bool:
        return any(map(area.intersects, self.taken))

    def _draw(self, text: str, area: QRectF, colour: str) -> None:
        painter = self._painter
        if self.paper:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("#d8" + self.paper[1:]))
            painter.drawRoundedRect(area + _PADDING, 3, 3)
        font = small_font(self.font_size)
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(area.topLeft() + QPointF(0, QFontMetricsF(font).ascent()), text)


def draw_arrow(painter: QPainter, shaft: QLineF, barb: float = 7) -> QRectF:
    """Draw an arrow to the shaft's second end with the painter's pen, and return its area."""
    length = min(barb, shaft.length())
    barbs = [QLineF.fromPolar(length, shaft.angle() + turn) for turn in (156, -156)]
    painter.drawLines([shaft, *(each.translated(shaft.p2()) for each in barbs)])
    return _span(shaft)


def count_within(pixels: Floats, centres: Floats, half: Floats) -> Ints:
    """Count the (2, n) pixels in the box of this `half` size round each of the (m, 2) centres."""
    across, down = (np.abs(pixels[axis] - centres[:, axis, None]) < half[axis] for axis in (0, 1))
    return (across & down).sum(axis=1)


@cached_by_language(512)
def _half_size(text: str, font_size: int) -> tuple[float, float]:
    metrics = QFontMetricsF(small_font(font_size))
    return metrics.horizontalAdvance(text) / 2, metrics.height() / 2


def _thinned(pixels: Floats) -> Floats:
    return pixels[:, :: pixels.shape[1] // _MOST_AVOIDED + 1]


def _span(line: QLineF) -> QRectF:
    return QRectF(line.p1(), line.p2()).normalized().adjusted(-1, -1, 1, 1)
