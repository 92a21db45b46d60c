"""The user's own line, with its street, its handles and the perpendicular from the probe."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmgui.core.scaling import Scaling
from svmgui.drawing.backdrop import line_pen
from svmgui.drawing.basics.markers import Symbol, ring, stamp
from svmgui.drawing.basics.memory import polygon
from svmgui.drawing.basics.theme import DARK, GREY_PRINT, Theme
from svmgui.drawing.layers.labels import Labels
from svmgui.picture.layers.overlay import Attempt
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

_HANDLE = 6.5  # its radius
_MOST_CROSSES = 1500
_LEAST_NAMED = 14  # pixels from the line: a nearer name would cover it
_RIGHT_ANGLE = 7  # the side of its mark


def own_colour(theme: Theme) -> str:
    """Of all that belongs to the user's line."""
    if theme == GREY_PRINT:
        return "#686868"
    return "#c9a0f5" if theme == DARK else "#7a2bb8"


def street_colour(theme: Theme) -> QColor:
    """`own_colour`, thin enough to see through."""
    return QColor("#2a" + own_colour(theme)[1:])


def error_cross(radius: float, theme: Theme) -> Symbol:
    """For a point on the wrong side of the user's line."""
    return ring("wrong", radius, theme)._replace(edge=own_colour(theme))


class OwnLineDrawing:
    """Works in pixels. Distances are true in scaled units, even where the axes are stretched."""

    def __init__(
        self, attempt: Attempt, scaling: Scaling, viewport: Viewport, theme: Theme
    ) -> None:
        self._attempt = attempt
        self._viewport = viewport
        self._theme = theme
        self._colour = own_colour(theme)
        self._pixel = viewport.dx / scaling.scale[0]  # in scaled units
        self._is_scaled = scaling != Scaling()
        line, trial, _ = attempt
        self._handles = viewport.to_pixels(np.array([line.first, line.second])).T
        stretch = viewport.stretch(scaling)
        w1, w2 = trial.w / trial.norm
        self._across = np.array([w1, -w2 * stretch])  # one `_pixel` of distance from the line
        self._gradient = np.array([w1, -w2 / stretch])  # of that distance
        self._along = np.array([w2, w1 * stretch]) / np.hypot(w2, w1 * stretch)
        size = np.array([viewport.width, viewport.height])
        middle = scaling.apply(np.array([viewport.box().centre]))[:, 0]
        offset = float(middle @ trial.w + trial.bias) / trial.norm / self._pixel
        self._centre = size / 2 - self._across * np.clip(offset, -1e6, 1e6)
        self._middle = size / 2
        self._reach = float(np.hypot(*size)) / 2

    def draw_street(self, painter: QPainter, radius: float, ratio: float | None) -> None:
        """All that lies behind the points, whose markers have this `radius`."""
        half = min(self._attempt.trial.width / 2 / self._pixel, 1e6)
        street = np.hstack([self._parallel(half), self._parallel(-half)[:, ::-1]])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(street_colour(self._theme))
        painter.drawPolygon(polygon(street))
        painter.setPen(line_pen("margin", self._colour))
        for offset in self._levels().values():
            painter.drawPolyline(polygon(self._parallel(offset)))
        painter.setPen(QPen(QColor(self._colour), 2.2))
        painter.drawPolyline(polygon(self._parallel(0)))
        if len(self._attempt.wrong) <= _MOST_CROSSES:
            wrong = self._viewport.to_pixels(self._attempt.wrong)
            stamp(painter, error_cross(radius, self._theme), wrong, ratio)

    def draw_handles(self, painter: QPainter) -> list[QRectF]:
        """Two rings that turn the line, and a dot that moves it. Returns the room they take."""
        painter.setPen(QPen(QColor(self._colour), 2.2))
        painter.setBrush(QColor(self._theme.paper))
        for handle in self._handles:
            painter.drawEllipse(QPointF(*handle), _HANDLE, _HANDLE)
        middle = self._handles.mean(axis=0)
        painter.setBrush(QColor(self._colour))
        painter.drawEllipse(QPointF(*middle), 3, 3)
        return [
            QRectF(x - _HANDLE, y - _HANDLE, 2 * _HANDLE, 2 * _HANDLE)
            for x, y in (*self._handles, middle)
        ]

    def draw_perpendicular(self, painter: QPainter, probe: Floats, labels: Labels) -> None:
        """From the probe's pixel to the line, with its length."""
        offset = float((probe - self._centre) @ self._gradient)
        foot = probe - offset * self._across
        painter.setPen(QPen(QColor(self._colour), 1.4))
        painter.drawLine(QLineF(*probe, *foot))
        if (length := np.hypot(*(probe - foot))) > 2 * _RIGHT_ANGLE:
            up = _RIGHT_ANGLE * (probe - foot) / length
            aside = _RIGHT_ANGLE * self._along
            painter.drawPolyline(polygon((foot + np.array([up, up + aside, aside])).T))
        distance = abs(offset) * self._pixel
        if self._is_scaled:
            text = tr("distance {distance:.3g} (scaled)", distance=distance)
        else:
            text = tr("distance {distance:.3g}", distance=distance)
        for place in ((probe + foot) / 2, probe, foot):
            if labels.beside(text, place, self._colour):
                break

    def write_levels(self, labels: Labels) -> None:
        """Name the dashed lines."""
        for text, offset in self._levels().items():
            if abs(offset) > _LEAST_NAMED:
                labels.along(text, self._parallel(offset, 120), self._colour)

    def lines(self) -> Floats:
        """(2, n) pixels along the line, for texts to keep clear of."""
        return self._parallel(0, 200)

    def _levels(self) -> dict[str, float]:
        """Where f = ±1, once the factor has moved those lines off the street's edges."""
        line, trial, _ = self._attempt
        offset = 1 / (line.factor * trial.norm) / self._pixel
        if line.factor == 1 or offset > 1e6:
            return {}
        return {tr("your f = +1"): offset, tr("your f = −1"): -offset}

    def _parallel(self, offset: float, count: int = 2) -> Floats:
        steps = np.linspace(-self._reach, self._reach, count)[:, None]
        start = self._centre + offset * self._across
        nearest = start + self._along * ((self._middle - start) @ self._along)
        return (nearest + steps * self._along).T
