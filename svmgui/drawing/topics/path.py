"""The path chart: three plots, one above the other, over the same logarithmic axis of C."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from svmgui.analysis.teaching.path import Path
from svmgui.drawing.basics.text import small_font
from svmgui.drawing.basics.theme import Theme
from svmgui.picture.viewport import ticks
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

_LEFT = 44  # for the ticks' numbers
_RIGHT = 14
_TITLE = 28  # above each plot
_BOTTOM = 36
_BREAK = 34  # between the last finite C and infinity
_SHARES = (0.46, 0.27, 0.27)  # of the height
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Scale(NamedTuple):
    """A plot's area, and the values at its bottom and top."""

    area: QRectF
    low: float
    high: float

    def y_of(self, values: Floats | float) -> Floats:
        shares = (np.asarray(values) - self.low) / (self.high - self.low)
        return self.area.bottom() - shares * self.area.height()


@dataclass(frozen=True, eq=False)
class PathFigure:
    """`colours` has one for each of the path's rows."""

    path: Path
    colours: Sequence[str]
    width_title: str
    size: QSize
    theme: Theme

    def x_of(self, C: float) -> float:
        """In pixels. A C beyond the axis is at its end."""
        low, high = self._powers
        end = self.size.width() - _RIGHT
        if math.isinf(C):
            return end
        if self.path.hard_from:
            end -= _BREAK
        share = (math.log10(C) - low) / (high - low)
        return _LEFT + min(max(share, 0), 1) * (end - _LEFT)

    def stop_at(self, x: float) -> int:
        """The index of the stop that is drawn closest to x."""
        return int(np.abs(self._places - x).argmin())

    def draw(self, painter: QPainter) -> None:
        """All but the marker, which moves."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small_font())
        alphas, widths, errors = self._areas
        self._draw_alphas(painter, alphas)
        self._draw_widths(painter, widths)
        self._draw_errors(painter, errors)
        self._draw_costs(painter, errors.bottom())

    def draw_marker(self, painter: QPainter, C: float) -> None:
        """A line through the three plots, with a handle on the axis."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        x = self.x_of(C)
        painter.setPen(QPen(QColor(self.theme.accent), 1.5))
        for area in self._areas:
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        painter.setBrush(QColor(self.theme.accent))
        painter.drawEllipse(QPointF(x, self._areas[-1].bottom()), 4, 4)

    @cached_property
    def _powers(self) -> tuple[int, int]:
        finite = [stop.C for stop in self.path.stops if math.isfinite(stop.C)]
        return round(math.log10(finite[0])), round(math.log10(finite[-1]))

    @cached_property
    def _places(self) -> Floats:
        return np.array([self.x_of(stop.C) for stop in self.path.stops])

    @cached_property
    def _areas(self) -> list[QRectF]:
        room = self.size.height() - _BOTTOM - len(_SHARES) * _TITLE
        width = self.size.width() - _LEFT - _RIGHT
        areas = []
        top = 0.0
        for share in _SHARES:
            areas.append(QRectF(_LEFT, top + _TITLE, width, share * room))
            top = areas[-1].bottom()
        return areas

    def _draw_alphas(self, painter: QPainter, area: QRectF) -> None:
        """A logarithm has no room for 0, so the floor stands for it."""
        self._draw_titles(painter, area, [(tr("α of each point"), self.theme.ink)])
        with np.errstate(divide="ignore"):
            powers = np.log10([stop.alpha for stop in self.path.stops])
        low = math.floor(powers[0].max(initial=self._powers[0])) - 1
        scale = _Scale(area, low, max(powers.max(), low + 2) + 0.3)
        marks = _decades(low + 1, scale.high, 18 * (scale.high - low) / area.height())
        self._draw_grid(painter, scale, [(low, "0"), *marks])
        is_crowded = len(self.colours) >= 30
        lasts = np.isfinite(powers[-1])  # still a support vector at the end
        order = np.random.default_rng(0).permutation(len(self.colours))  # no class stays on top
        for point in order[lasts[order].argsort(kind="stable")]:
            painter.setOpacity((0.9 if lasts[point] else 0.22) if is_crowded else 1.0)
            heights = scale.y_of(np.maximum(powers[:, point], low))
            self._draw_curve(painter, heights, self.colours[point], 1.0)
        painter.setOpacity(1.0)

    def _draw_widths(self, painter: QPainter, area: QRectF) -> None:
        self._draw_titles(painter, area, [(self.width_title, self.theme.ink)])
        powers = np.log10([stop.width for stop in self.path.stops])
        known = powers[np.isfinite(powers)]
        if not len(known):
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, tr("This machine has none."))
            return
        scale = _Scale(area, math.floor(known.min()), math.floor(known.max()) + 1)
        gap = 18 * (scale.high - scale.low) / area.height()
        self._draw_grid(painter, scale, _decades(scale.low, scale.high, gap))
        self._draw_curve(painter, scale.y_of(powers), self.theme.ink, 1.8)

    def _draw_errors(self, painter: QPainter, area: QRectF) -> None:
        theme = self.theme
        titles = [(tr("Margin errors"), theme.ink), (tr("Mistakes"), theme.warning)]
        self._draw_titles(painter, area, titles)
        inside = np.array([stop.margin_errors for stop in self.path.stops], float)
        wrong = np.array([stop.mistakes for stop in self.path.stops], float)
        scale = _Scale(area, 0, 1.05 * max(inside.max(), 1))
        gap = max(scale.high * max(18 / area.height(), 0.15), 1)
        self._draw_grid(painter, scale, ticks(0, scale.high, gap))
        self._draw_curve(painter, scale.y_of(inside), theme.ink, 1.8)
        self._draw_curve(painter, scale.y_of(wrong), theme.warning, 1.8)

    def _draw_costs(self, painter: QPainter, y: float) -> None:
        low, high = self._powers
        gap = 40 * (high - low) / (self.x_of(10.0**high) - _LEFT)
        marks = [(self.x_of(10.0**power), text) for power, text in _decades(low, high, gap)]
        if self.path.hard_from:
            marks.append((self.x_of(math.inf), "∞"))
        painter.setPen(QPen(QColor(self.theme.muted), 0.8))
        for x, text in marks:
            painter.drawLine(QPointF(x, y), QPointF(x, y + 4))
            painter.drawText(QRectF(x - 30, y + 5, 60, 15), Qt.AlignmentFlag.AlignCenter, text)
        painter.setPen(QColor(self.theme.ink))
        below = QRectF(_LEFT, y + 19, self._areas[-1].width(), 15)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, "C")

    def _draw_titles(self, painter: QPainter, area: QRectF, titles: list[tuple[str, str]]) -> None:
        x = area.left()
        for text, colour in titles:
            painter.setPen(QColor(colour))
            painter.drawText(QPointF(x, area.top() - 6), text)
            x += QFontMetricsF(small_font()).horizontalAdvance(text) + 14

    def _draw_grid(
        self, painter: QPainter, scale: _Scale, marks: Sequence[tuple[float, str]]
    ) -> None:
        for value, text in marks:
            y = float(scale.y_of(value))
            painter.setPen(QPen(QColor(self.theme.line), 0.8))
            painter.drawLine(QPointF(scale.area.left(), y), QPointF(scale.area.right(), y))
            painter.setPen(QColor(self.theme.muted))
            painter.drawText(QRectF(0, y - 8, _LEFT - 6, 16), _RIGHT_ALIGNED, text)

    def _draw_curve(self, painter: QPainter, heights: Floats, colour: str, width: float) -> None:
        """With a gap wherever there is no value."""
        painter.setPen(QPen(QColor(colour), width))
        run = QPolygonF()
        for x, y in zip(self._places.tolist(), heights.tolist(), strict=True):
            if math.isfinite(y):
                run.append(QPointF(x, y))
            else:
                painter.drawPolyline(run)
                run = QPolygonF()
        painter.drawPolyline(run)


def _decades(low: float, high: float, gap: float) -> list[tuple[float, str]]:
    """Powers of ten that are at least `gap` from each other and from `low` - 1, with texts."""
    step = math.ceil(gap)
    return [
        (power, f"{10.0**power:g}" if abs(power) <= 3 else "10" + str(power).translate(_RAISED))
        for power in range(math.ceil(low) + step - 1, math.floor(high) + 1, step)
    ]
