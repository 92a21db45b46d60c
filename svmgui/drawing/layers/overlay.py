"""An overlay's two halves: what lies behind the points, and what is written over them."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmgui.drawing.backdrop import Backdrop
from svmgui.drawing.basics.memory import polygon
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.layers.labels import Labels
from svmgui.drawing.layers.own_line import OwnLineDrawing
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Floats

_AREA_PER_VALUE = 14_000  # square pixels of plot for each α that is written


def draw_gap(painter: QPainter, ends: QLineF, theme: Theme) -> None:
    """The segment between the hulls' nearest points."""
    painter.setPen(QPen(QColor(theme.accent), 2))
    painter.setBrush(QColor(theme.accent))
    painter.drawLine(ends)
    for end in (ends.p1(), ends.p2()):
        painter.drawEllipse(end, 2, 2)


class OverlayDrawing:
    """Of a backdrop's overlay, in the present viewport."""

    def __init__(self, backdrop: Backdrop, viewport: Viewport, theme: Theme) -> None:
        self._overlay = backdrop.scene.overlay
        self._picture = backdrop.scene.picture
        self._viewport = viewport
        self._theme = theme
        attempt = self._overlay.attempt
        scaling = backdrop.fit.model.scaling
        self._own = OwnLineDrawing(attempt, scaling, viewport, theme) if attempt else None

    def draw_behind(self, painter: QPainter, radius: float, ratio: float | None) -> None:
        """The hulls, and the user's line with its street. `radius` is that of the points."""
        for colour, corners in self._overlay.hulls:
            painter.setPen(QPen(QColor(colour), 1.2, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(QColor("#38" + colour[1:]))
            painter.drawPolygon(polygon(self._viewport.to_pixels(corners)))
        if self._own:
            self._own.draw_street(painter, radius, ratio)
        if self._overlay.nearest is not None:
            start, end = self._viewport.to_pixels(self._overlay.nearest).T
            draw_gap(painter, QLineF(QPointF(*start), QPointF(*end)), self._theme)

    def draw_over(
        self,
        painter: QPainter,
        points: Floats,
        probe: tuple[float, float] | None,
        taken: list[QRectF],
    ) -> None:
        """The handles and the texts, clear of the (2, n) `points` and of what is `taken`."""
        overlay = self._overlay
        viewport = self._viewport
        ink = self._theme.ink
        if not (self._own or overlay.levels or overlay.values or overlay.names):
            return
        probes = viewport.to_pixels(np.array([probe])) if probe else np.empty((2, 0))
        labels = Labels(painter, viewport, self._theme, np.hstack([points, probes]), self._lines())
        labels.taken += taken
        if self._own:
            labels.taken += self._own.draw_handles(painter)
            if probe:
                self._own.draw_perpendicular(painter, probes[:, 0], labels)
            self._own.write_levels(labels)
        for text, places in overlay.levels:
            labels.along(text, viewport.to_pixels(places), ink)
        for text, places in overlay.names:
            labels.next_to(text, viewport.to_pixels(places)[:, 0], ink)
        room = viewport.width * viewport.height // _AREA_PER_VALUE
        for text, places in overlay.values:
            if room and labels.beside(text, viewport.to_pixels(places)[:, 0], ink):
                room -= 1

    def _lines(self) -> Floats:
        picture = self._picture
        drawn = np.hstack([np.empty((2, 0)), *(n for each in picture.lines.values() for n in each)])
        pixels = self._viewport.to_pixels(np.column_stack(picture.viewport.to_point(*drawn)))
        if self._overlay.nearest is not None:
            start, end = self._overlay.nearest
            pixels = np.hstack([pixels, self._viewport.to_pixels(np.linspace(start, end, 40))])
        return np.hstack([pixels, self._own.lines()]) if self._own else pixels
