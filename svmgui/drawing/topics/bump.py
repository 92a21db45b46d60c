"""One support vector's term, in bands of colour over the plane."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from svmgui.analysis.formula import COORDINATES
from svmgui.analysis.teaching.bumps import bump
from svmgui.core.machines import REST
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.drawing import axes, key
from svmgui.drawing.basics.markers import FULL_RADIUS, marker, ring, stamp
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.topics.heat import Heat
from svmgui.picture.axis_titles import axis_titles
from svmgui.picture.key_entries import Ramp
from svmgui.picture.palette import blend
from svmgui.picture.scene import colour_of
from svmgui.picture.viewport import Box, Viewport, viewport_of
from svmgui.runtime.arrays import Floats, Ints

_BANDS = 10
_EDGE = 8
_MOST_MARKERS = 1500
_MOST_PIXELS = 300_000


@dataclass(frozen=True, eq=False)
class BumpFigure:
    """Term `source` of machine m, in the colour of the side that it speaks for."""

    fit: Fit
    m: int
    source: int
    box: Box
    size: QSize
    theme: Theme

    @cached_property
    def plot(self) -> QRect:
        """The plane fills all but the axes, and a row for the key."""
        left = axes.LEFT + axes.TITLE
        width = self.size.width() - left - _EDGE
        height = self.size.height() - _EDGE - axes.BOTTOM - axes.TITLE - key.ROW
        return QRect(left, _EDGE, max(width, 1), max(height, 1))

    @cached_property
    def viewport(self) -> Viewport:
        """Of the plot."""
        return viewport_of(self.box, self.fit.model.scaling, self.plot.width(), self.plot.height())

    def drawn_classes(self) -> list[ClassInfo]:
        """Those that have a marker in the picture."""
        assert self.fit.data is not None
        return [self.fit.infos[k] for k in np.unique(self.fit.data.labels[self._rows])]

    @cached_property
    def pixels(self) -> Floats:
        """(2, n): where the machine's support vectors are drawn, within the plot."""
        assert self.fit.data is not None
        return self.viewport.to_pixels(self.fit.data.X[self._rows])

    def draw(
        self, painter: QPainter, probe: tuple[float, float] | None, ratio: float | None
    ) -> None:
        """`ratio` is as for `stamp`."""
        assert self.fit.data is not None
        theme = self.theme
        viewport = self.viewport
        plot = QRectF(0, 0, viewport.width, viewport.height)
        image, ramp = self._shading
        painter.save()
        painter.translate(self.plot.topLeft())
        painter.setClipRect(plot)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(plot, image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stride = len(self._rows) // _MOST_MARKERS + 1
        labels = self.fit.data.labels[self._rows]
        for k, info in enumerate(self.fit.infos):
            stamp(
                painter, marker(info, 3.4, theme), self.pixels[:, labels == k][:, ::stride], ratio
            )
        picked = self.pixels[:, [self.source]]
        stamp(painter, marker(self.fit.infos[labels[self.source]], 5, theme), picked, ratio)
        stamp(painter, ring("pair", FULL_RADIUS, theme), picked, ratio)
        if probe:
            x, y = viewport.to_pixels(np.array([probe]))[:, 0]
            painter.setPen(QPen(QColor(theme.ink), 1.6))
            for near, far in ((6, 13), (-6, -13)):  # open in the middle, for a point under it
                painter.drawLine(QLineF(x + near, y, x + far, y))
                painter.drawLine(QLineF(x, y + near, x, y + far))
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plot.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.restore()
        document = self.fit.document
        titles = axis_titles(document) or COORDINATES
        axes.draw_axes(painter, QRectF(self.plot), viewport, titles, theme, document.log_axes)
        below = QRectF(6, self.size.height() - key.ROW, self.size.width(), key.ROW)
        key.draw_key(painter, below, [ramp], theme)

    @property
    def _rows(self) -> Ints:
        machines = self.fit.model.machines
        return machines.rows[machines.span(self.m)]

    @cached_property
    def _shading(self) -> tuple[QImage, Ramp]:
        model = self.fit.model
        theme = self.theme
        viewport = self.viewport
        grid = viewport.denser(min((_MOST_PIXELS / (viewport.width * viewport.height)) ** 0.5, 2))
        x, y = np.meshgrid(
            grid.left + (np.arange(grid.width) + 0.5) * grid.dx,
            grid.top - (np.arange(grid.height) + 0.5) * grid.dy,
        )
        values = bump(model, self.m, self.source, np.column_stack([x.ravel(), y.ravel()]))
        positive, negative = (
            blend(theme.paper, theme.muted if k == REST else colour_of(self.fit.infos[k]), 0.7)
            for k in model.machines.sides[self.m]
        )
        heat = Heat(values.reshape(x.shape), negative, theme.paper, positive, _BANDS)
        return heat.image(), heat.ramp("αyK")
