"""One whole plot: backdrop, points, axes and key."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from svmgui.core.arrays import Flags, Floats, Ints
from svmgui.formats.document import Document
from svmgui.gui.drawing import axes, key
from svmgui.gui.drawing.backdrop import Backdrop, draw_lines
from svmgui.gui.drawing.geometry import draw_geometry
from svmgui.gui.drawing.markers import dots, draw_dots, marker, ring, stamp
from svmgui.gui.theme import Theme
from svmgui.picture.viewport import Box, Viewport, viewport_of

Dress = Literal["bare", "axes", "key", "legend"]  # each has all that the one before it has
_MOST_MARKERS = 6000
_MOST_RINGS = 1500


@dataclass(frozen=True, eq=False)
class Figure:
    document: Document
    box: Box
    theme: Theme
    width: int
    height: int
    dress: Dress = "key"
    backdrop: Backdrop | None = None
    selection: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    probe: tuple[float, float] | None = None

    @cached_property
    def plot(self) -> QRect:
        """Where the plane is."""
        if self.dress == "bare":
            return QRect(0, 0, self.width, self.height)
        title = axes.TITLE if self._titles else 0
        left = axes.LEFT + title
        width = max(self.width - left - 10, 1)
        rows = 0 if self.dress == "axes" else key.reserved_rows(width)
        rows += key.rows_needed(self._classes, width)
        return QRect(left, 4, width, max(self.height - 6 - axes.BOTTOM - title - rows * key.ROW, 1))

    @property
    def viewport(self) -> Viewport:
        plot = self.plot
        return viewport_of(self.box, self.document.scaling, plot.width(), plot.height())

    def draw(self, painter: QPainter, ratio: float | None) -> None:
        """`ratio` is the device's pixels to a point, or None to draw with paths alone."""
        plot, viewport, theme = QRectF(self.plot), self.viewport, self.theme
        painter.save()
        painter.translate(plot.topLeft())
        painter.setClipRect(0, 0, viewport.width, viewport.height, Qt.ClipOperation.IntersectClip)
        if self.backdrop:
            self._draw_backdrop(painter, self.backdrop, viewport)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        ringed = self._draw_points(painter, viewport, ratio)
        if self.probe:
            x, y = viewport.to_pixels(np.array([self.probe]))[:, 0]
            for colour, width in ((theme.paper, 4), (theme.ink, 1.6)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawLines([QLineF(x - 10, y, x + 10, y), QLineF(x, y - 10, x, y + 10)])
        painter.restore()

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plot.adjusted(0.5, 0.5, -0.5, -0.5))
        if self.dress != "bare":
            axes.draw_axes(painter, plot, viewport, self._titles, theme)
        if self.dress in ("key", "legend"):
            top = plot.bottom() + axes.BOTTOM + (axes.TITLE if self._titles else 0) + 2
            scene = self.backdrop.scene if self.backdrop else None
            for entries in (self._classes, key.mark_entries(self.document, scene, ringed)):
                area = QRectF(plot.left(), top, plot.width(), self.height - top)
                key.draw_key(painter, area, entries, self.document.classes, theme)
                top += key.rows_needed(entries, plot.width()) * key.ROW

    @property
    def _titles(self) -> tuple[str, str] | None:
        names = self.document.columns[:2]
        return None if names == ("x", "y") else names

    @property
    def _classes(self) -> list[key.KeyEntry]:
        return key.class_entries(self.document) if self.dress == "legend" else []

    def _draw_backdrop(self, painter: QPainter, backdrop: Backdrop, viewport: Viewport) -> None:
        """It may have been painted for an earlier view: it is put where that view now lies."""
        picture = backdrop.scene.picture
        own = picture.viewport
        x, y = (own.left - viewport.left) / viewport.dx, (viewport.top - own.top) / viewport.dy
        if not (abs(x) + abs(y) < 1e5 and 1e-3 < own.dx / viewport.dx < 1e3):
            return
        painter.save()
        painter.translate(x, y)
        if backdrop.order.viewport[2:4] == viewport[2:4]:  # exactly, so that no pixel is resampled
            painter.scale(1 / backdrop.order.ratio, 1 / backdrop.order.ratio)
        else:
            painter.scale(own.dx / viewport.dx, own.dy / viewport.dy)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, backdrop.order.ratio < 1)
        painter.drawImage(0, 0, backdrop.image)
        if backdrop.order.vector:
            draw_lines(painter, picture, self.document.X, self.theme, backdrop.order.ratio)
        painter.restore()

    def _draw_points(self, painter: QPainter, viewport: Viewport, ratio: float | None) -> bool:
        """Returns whether there was room for the rings."""
        document, theme = self.document, self.theme
        scene = self.backdrop.scene if self.backdrop else None
        faded = scene.faded if scene else frozenset()

        def visible(X: Floats) -> Floats:
            pixels = viewport.to_pixels(X)
            return pixels.compress(_in_view(pixels, viewport), axis=1)

        pixels, shown = _placed(document, viewport)
        crowding = (pixels.shape[1] + 1) / (viewport.width * viewport.height)
        radius = round(min(max(0.62 / crowding**0.25, 1.6), 4.2, viewport.width / 100 + 0.6), 1)
        if scene and scene.marks.geometry and self.dress != "bare" and self.backdrop:
            scaling, street = self.backdrop.fit.model.scaling, not scene.smooth_loss
            draw_geometry(
                painter, scene.marks.geometry, scaling, viewport, pixels, theme, street=street
            )
        selected = visible(document.X.take(self.selection, axis=0))
        if selected.shape[1] > _MOST_MARKERS:
            colour = np.array([QColor(theme.accent).rgba()])
            draw_dots(painter, dots(selected, colour, viewport.width, viewport.height, 3))
        else:
            stamp(painter, ring("selected", radius, theme), selected, ratio)
        rings = [visible(places) for places in scene.marks[:3]] if scene else []
        ringed = sum(places.shape[1] for places in rings[:2]) <= _MOST_RINGS
        ringed = ringed and pixels.shape[1] <= _MOST_MARKERS
        if ringed and viewport.width > 280:
            for kind, places in zip(("free", "bounded", "wrong"), rings, strict=False):
                stamp(painter, ring(kind, radius, theme), places, ratio)

        if pixels.shape[1] > _MOST_MARKERS:
            draw_dots(painter, _dot_image(document, viewport, theme, faded))
            return False
        groups = 2 * document.labels[shown] + document.test[shown]
        for group in sorted(
            np.flatnonzero(np.bincount(groups)).tolist(), key=lambda g: g // 2 not in faded
        ):
            k, hollow = divmod(group, 2)
            symbol = marker(
                document.classes[k], radius, theme, hollow=bool(hollow), faded=k in faded
            )
            stamp(painter, symbol, pixels[:, groups == group], ratio)
        return ringed


def _in_view(pixels: Floats, viewport: Viewport) -> Flags:
    x, y = pixels
    return (x >= 0) & (x <= viewport.width) & (y >= 0) & (y <= viewport.height)


@lru_cache(2)
def _placed(document: Document, viewport: Viewport) -> tuple[Floats, Flags]:
    """The pixels of the points that are in view, and which those are."""
    pixels = viewport.to_pixels(document.X)
    shown = _in_view(pixels, viewport)
    return pixels.compress(shown, axis=1), shown


@lru_cache(2)
def _dot_image(
    document: Document, viewport: Viewport, theme: Theme, faded: frozenset[int]
) -> QImage:
    pixels, shown = _placed(document, viewport)
    symbols = [marker(info, 1, theme, faded=k in faded) for k, info in enumerate(document.classes)]
    colours = np.array([QColor(each.fill or "").rgba() for each in symbols], np.uint32)
    roomy = pixels.shape[1] * 6 < viewport.width * viewport.height
    return dots(pixels, colours[document.labels[shown]], viewport.width, viewport.height, 1 + roomy)
