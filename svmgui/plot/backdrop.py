"""The part of a plot that is behind the points. It is painted in the worker."""

from typing import NamedTuple

from PySide6.QtCore import QMarginsF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.plot.labels import Labels
from svmgui.plot.markers import image_over, polygon
from svmgui.plot.regions.render import Picture
from svmgui.plot.regions.strokes import draw_strokes, stroke_lines
from svmgui.plot.regions.zones import scan, zone_codes
from svmgui.plot.scene import Scene, scene_of
from svmgui.plot.theme import GREY_PRINT, Theme
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch

_WIDTHS = {"fine": 0.8, "margin": 1.25, "boundary": 1.6, "own": 2.0, "other": 2.0, "chain": 1.1}
# "other" lies over "own". In grey print, "chain" stands for both.
_DASHES = {"margin": [4, 2.5], "other": [6.0, 6.0], "chain": [9, 2.5, 1.5, 2.5]}
COARSE = 0.3  # the ratio of a first, quick picture
_DRAFT_GRAIN = 2
_SLOW_DRAFT_GRAIN = 4
_QUICK_TERMS = 2.5e4  # support vectors plus an allowance for each machine
_MACHINE_TERMS = 500  # that allowance
_INDEFINITE_COST = 20  # of a term, if the kernel has no fast sum
_NARROW = 200  # points: a narrower plot has thin lines and no captions
_MOST_AVOIDED = 1500  # points that captions keep clear of
_CAPTIONS_APART = QMarginsF(14, 14, 14, 14)


class Backdrop(NamedTuple):
    """A fit's scene as an image, with the order that it was painted to."""

    fit: Fit
    order: "Order"
    scene: Scene
    image: QImage  # shares its memory with the scene's picture


class Order(NamedTuple):
    """All that a backdrop depends on, except the fit."""

    viewport: Viewport
    look: Look
    theme: Theme
    ratio: float  # device pixels to a point
    vector: bool = False  # leave lines and captions to be drawn later, as paths
    grain: int = 1  # more for a draft, as in `render`

    @property
    def is_draft(self) -> bool:
        """Whether the backdrop is for one frame of a gesture, to be replaced at the next pause."""
        return self.grain > 1

    def paint(self, fit: Fit, watch: Watch) -> Backdrop:
        """Paint a fit's backdrop. This is slow, so call it in a worker."""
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
            grain=self.grain,
        )
        return self.frame(fit, scene)

    def frame(self, fit: Fit, scene: Scene) -> Backdrop:
        """Make an image of a finished scene. The lines are drawn into the scene's own pixels."""
        image = image_over(scene.picture.pixels, QImage.Format.Format_RGB32)
        if self.is_draft:
            _sketch_lines(scene.picture, self.ratio)
            with QPainter(image) as painter:
                _draw_captions(painter, scene.picture, fit.document.X, self.theme, self.ratio)
        elif not self.vector:
            with QPainter(image) as painter:
                draw_lines(painter, scene.picture, fit.document.X, self.theme, self.ratio)
        return Backdrop(fit, self, scene, image)

    def paint_soon(self, fit: Fit, watch: Watch) -> Backdrop:
        """Paint the backdrop coarsely, if the exact one would take more than a frame or two."""
        return (self if _is_quick(fit) else self._replace(ratio=COARSE)).paint(fit, watch)

    def draft(self, fit: Fit, watch: Watch) -> Backdrop:
        """Paint as quickly as a gesture needs: the lines are smooth, but not the tints' edges."""
        if _is_compiling() or draw_strokes.is_awaited:
            return self.paint_soon(fit, watch)
        grain = _DRAFT_GRAIN if _is_quick(fit) else _SLOW_DRAFT_GRAIN
        return self._replace(grain=grain).paint(fit, watch)


def _is_compiling() -> bool:
    return scan.is_awaited or zone_codes.is_awaited


def _is_quick(fit: Fit) -> bool:
    if _is_compiling():
        return False
    machines = fit.model.machines
    cost = 1 if fit.model.kernel.definite else _INDEFINITE_COST
    return cost * len(machines.coef) + _MACHINE_TERMS * len(machines.bias) < _QUICK_TERMS


def line_pen(stroke: str, colour: str, ratio: float = 1.0) -> QPen:
    """Return the pen for a kind of `Stroke`, `ratio` times as thick as on the screen."""
    pen = QPen(QColor(colour), _WIDTHS[stroke] * ratio, j=Qt.PenJoinStyle.BevelJoin)
    if stroke in _DASHES:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern(_DASHES[stroke])
    return pen


def draw_lines(painter: QPainter, picture: Picture, X: Floats, theme: Theme, ratio: float) -> None:
    """Draw a picture's lines and captions in its own pixels. Captions avoid the points `X`."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    thinning = 0.7 if _is_narrow(picture, ratio) else 1.0
    for (stroke, colour), lines in sorted(picture.lines.items(), reverse=True):
        painter.setPen(line_pen(stroke, colour, max(ratio * thinning, 0.45)))
        for line in lines:
            painter.drawPolyline(polygon(line))
    _draw_captions(painter, picture, X, theme, ratio)


def _sketch_lines(picture: Picture, ratio: float) -> None:
    for (stroke, colour), lines in sorted(picture.lines.items(), reverse=True):
        width = _WIDTHS[stroke] * ratio
        stroke_lines(picture.pixels, lines, colour, width, _DASHES.get(stroke, ()))


def _is_narrow(picture: Picture, ratio: float) -> bool:
    return picture.viewport.width < _NARROW * ratio


def _draw_captions(
    painter: QPainter, picture: Picture, X: Floats, theme: Theme, ratio: float
) -> None:
    if not picture.captions or ratio < 0.5 or _is_narrow(picture, ratio):
        return
    viewport = picture.viewport
    points = viewport.to_pixels(X[:: len(X) // _MOST_AVOIDED + 1]) / ratio
    painter.save()
    painter.scale(ratio, ratio)
    labels = Labels(painter, viewport.width / ratio, viewport.height / ratio, points, None)
    labels.apart = _CAPTIONS_APART
    for text, places, large in picture.captions:
        labels.font_size, labels.paper = (17, None) if large else (11, theme.paper)
        labels.write(text, [(x / ratio, y / ratio) for x, y in places], theme.ink, insist=large)
    painter.restore()
