"""The part of a plot that is behind the points. It is painted in the worker."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.drawing.memory import image_over, polygon
from svmgui.drawing.theme import GREY_PRINT, Theme
from svmgui.picture.render import Picture
from svmgui.picture.scene import Scene, scene_of
from svmgui.picture.viewport import Viewport
from svmgui.picture.zones import scan, zone_codes
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.watch import Watch

_WIDTHS = {"fine": 0.8, "margin": 1.25, "boundary": 1.6, "own": 2.0, "other": 2.0, "chain": 1.1}
# "other" lies over "own". In grey print, "chain" stands for both.
_DASHES = {"margin": [4, 2.5], "other": [6.0, 6.0], "chain": [9, 2.5, 1.5, 2.5]}
COARSE = 0.3  # the ratio of a first, quick picture
_QUICK_TERMS = 2.5e4  # support vectors plus an allowance for each machine
_MACHINE_TERMS = 500  # that allowance
_INDEFINITE_COST = 20  # of a term, if the kernel has no fast sum
_NARROW = 200  # points: a narrower plot has thin lines and no captions
_MOST_AVOIDED = 1500  # points that captions keep clear of


class Backdrop(NamedTuple):
    """A fit's scene as an image, with the order that it was painted to."""

    fit: Fit
    order: "Order"
    scene: Scene
    image: QImage  # shares its memory with the scene's picture


class Order(NamedTuple):
    """Everything but the fit that a backdrop depends on."""

    viewport: Viewport
    look: Look
    theme: Theme
    ratio: float  # device pixels to a point
    vector: bool = False  # leave lines and captions to be drawn later, as paths

    def paint(self, fit: Fit, watch: Watch) -> Backdrop:
        """The slow part: call it in a worker."""
        theme = self.theme
        scene = scene_of(
            fit,
            self.viewport,
            self.look,
            theme.paper,
            theme.ink,
            watch,
            self.ratio,
            grey=theme == GREY_PRINT,
        )
        return self.frame(fit, scene)

    def frame(self, fit: Fit, scene: Scene) -> Backdrop:
        """Make an image of a finished scene. The lines are drawn into the scene's own pixels."""
        image = image_over(scene.picture.pixels, QImage.Format.Format_RGB32)
        if not self.vector:
            with QPainter(image) as painter:
                draw_lines(painter, scene.picture, fit.document.X, self.theme, self.ratio)
        return Backdrop(fit, self, scene, image)

    def paint_soon(self, fit: Fit, watch: Watch) -> Backdrop:
        """Coarsely, if the real thing would take more than a frame or two."""
        return (self if _is_quick(fit) else self._replace(ratio=COARSE)).paint(fit, watch)


def _is_quick(fit: Fit) -> bool:
    if scan.is_awaited or zone_codes.is_awaited:
        return False
    machines = fit.model.machines
    cost = 1 if fit.model.kernel.definite else _INDEFINITE_COST
    return cost * len(machines.coef) + _MACHINE_TERMS * len(machines.bias) < _QUICK_TERMS


def line_pen(stroke: str, colour: str, ratio: float = 1.0) -> QPen:
    """For one of the kinds of `Stroke`, `ratio` times as thick as on the screen."""
    pen = QPen(QColor(colour), _WIDTHS[stroke] * ratio, j=Qt.PenJoinStyle.BevelJoin)
    if stroke in _DASHES:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern(_DASHES[stroke])
    return pen


def draw_lines(painter: QPainter, picture: Picture, X: Floats, theme: Theme, ratio: float) -> None:
    """The picture's lines and captions, in its own pixels. Captions keep clear of the points X."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    thinning = 0.7 if picture.viewport.width < _NARROW * ratio else 1.0
    for (stroke, colour), lines in sorted(picture.lines.items(), reverse=True):
        painter.setPen(line_pen(stroke, colour, max(ratio * thinning, 0.45)))
        for line in lines:
            painter.drawPolyline(polygon(line))
    if not picture.captions or ratio < 0.5 or thinning < 1:
        return
    points = picture.viewport.to_pixels(X[:: len(X) // _MOST_AVOIDED + 1])
    written = np.empty((2, 0))
    for text, places, large in picture.captions:
        font = QFont(painter.font())
        font.setPixelSize(round((17 if large else 11) * ratio))
        box = QFontMetricsF(font).tightBoundingRect(text)
        room = np.array([box.width(), box.height()]) / 2 + 9 * ratio
        spots = np.reshape(places, (-1, 2))
        spots = spots[_clear_of(written, spots, room + 16 * ratio)]
        clear = spots[_clear_of(points, spots, room)]
        if len(clear) or (large and len(spots)):
            place = (clear if len(clear) else spots)[0]
            written = np.column_stack([written, place])
            start = QPointF(*place) - box.center()
            if not large:  # it stands on its contour
                halo = QColor("#c8" + theme.paper[1:])
                painter.fillRect(box.translated(start) + QMarginsF(2, 2, 2, 2) * ratio, halo)
            painter.setFont(font)
            painter.setPen(QColor(theme.ink))
            painter.drawText(start, text)


def _clear_of(points: Floats, spots: Floats, room: Floats) -> Flags:
    """Which of the (m, 2) spots have none of the (2, n) points within reach."""
    across, down = (np.abs(points[axis] - spots[:, axis, None]) < room[axis] for axis in (0, 1))
    return ~(across & down).any(axis=1)
