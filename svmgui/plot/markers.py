"""Points: their marker shapes, the rings and crosses on them, and dots when they are too many."""

import math
import threading
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import shiboken6
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from svmgui.document.classes import ClassInfo
from svmgui.plot.palette import SHAPES, blend, contrast, style_shape
from svmgui.plot.scene import colour_of
from svmgui.plot.theme import GREY_PRINT, Theme
from svmgui.runtime.arrays import Floats, Ints

# QPainter.PixmapFragment, as it lies in memory.
_FRAGMENT = np.dtype(
    [
        ("centre", np.float64, 2),
        ("source", np.float64, 4),  # left, top, width, height
        ("scale", np.float64, 2),
        ("rotation", np.float64),
        ("opacity", np.float64),
    ]
)
FULL_RADIUS = 4.2  # of a marker that has room
_PAIR_COLOUR = "#f0189c"  # unlike any class's, and strong on either paper
_TOO_LIGHT = 0.68  # for a point on white paper
_TOO_DARK = 0.47  # for one on dark paper
_STRONGEST_TINT = 0.56  # of its colour, in a class's region
_LEAST_EDGED = 2.0  # a smaller marker would be lost in its edge, which a PDF's viewer thickens
_TURNS = 7
_GREY_FILLS = ("#000000", "#c8c8c8", "#686868", "#a4a4a4")  # never white, which is a test point


class Symbol(NamedTuple):
    """A shape with its colours, to be drawn at any place."""

    shape: str
    radius: float
    fill: str | None
    edge: str
    width: float

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        """Draw the symbol round (x, y). This changes the painter's pen and brush."""
        painter.setPen(QPen(QColor(self.edge), self.width, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        painter.drawPath(outline(self.shape, self.radius).translated(x, y))


@lru_cache(1024)
def marker(
    info: ClassInfo, radius: float, theme: Theme, *, hollow: bool = False, faded: bool = False
) -> Symbol:
    """Return a class's symbol: `hollow` for a test point, `faded` outside the machine shown."""
    if theme == GREY_PRINT:
        return _grey_marker(info.style, radius, hollow=hollow, faded=faded)
    colour = colour_of(info)
    lightness = QColor(colour).lightnessF()
    on_white = QColor(theme.paper).lightnessF() > 0.5
    if lightness > _TOO_LIGHT if on_white else lightness < _TOO_DARK:
        colour = blend(colour, theme.ink, 0.25)
    if faded:
        return Symbol(style_shape(info.style), radius * 0.9, "#38" + colour[1:], "transparent", 0)
    edge = edge_colour(colour_of(info), theme)
    if hollow:
        return Symbol(style_shape(info.style), radius * 0.88, theme.paper, edge, radius * 0.33)
    edge = edge if radius >= _LEAST_EDGED else "transparent"
    return Symbol(style_shape(info.style), radius, colour, edge, radius * 0.2)


def edge_colour(colour: str, theme: Theme) -> str:
    """Return a class's colour, moved towards the ink until it stands out from its region."""
    region = blend(theme.paper, colour, _STRONGEST_TINT)
    shades = (blend(colour, theme.ink, tenths / 10) for tenths in range(2, 11))
    return next((shade for shade in shades if contrast(shade, region) >= 3), theme.ink)


def _grey_marker(style: int, radius: float, *, hollow: bool, faded: bool) -> Symbol:
    """Return a symbol for grey print, where the first 32 styles all differ in shape or fill."""
    shape = style_shape(style)
    if faded:
        return Symbol(shape, radius * 0.9, "#38000000", "transparent", 0)
    if hollow:
        return Symbol(shape, radius * 0.88, GREY_PRINT.paper, GREY_PRINT.ink, radius * 0.3)
    fill = _GREY_FILLS[(SHAPES.index(shape) + style // len(SHAPES)) % len(_GREY_FILLS)]
    return Symbol(shape, radius * 0.9, fill, GREY_PRINT.ink, radius * 0.19)


def unlabelled_marker(info: ClassInfo, radius: float, theme: Theme) -> tuple[Symbol, Symbol]:
    """Return the symbols of a row that is predicted to be of this class: an outline and a dot."""
    hollow = marker(info, radius, theme, hollow=True)
    dot = Symbol("circle", radius * 0.3, theme.ink, "transparent", 0)
    return hollow._replace(radius=radius * 1.3), dot


def ring(kind: str, radius: float, theme: Theme) -> Symbol:
    """Return what goes round or behind a marker of this radius. `kind` is that of a key's Mark."""
    scale = max((radius / FULL_RADIUS) ** 1.5, 0.55)
    if kind == "wrong":
        return Symbol("cross", radius * 2.7, None, theme.ink, 1.3 * scale)
    if kind == "selected":
        return Symbol("circle", radius * 2.7, "#66" + theme.accent[1:], "transparent", 0)
    if kind == "pair":
        colour = theme.accent if theme == GREY_PRINT else _PAIR_COLOUR
        return Symbol("circle", FULL_RADIUS * 2.7, None, colour, 2.8)
    thickness = {"free": 0.9, "bounded": 2.1}[kind]
    return Symbol("circle", radius * 1.85, None, theme.ink, thickness * scale)


def class_icon(info: ClassInfo, theme: Theme) -> QIcon:
    """Return the class's marker as an icon, for lists and tables."""
    icon = QIcon()
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt would tint a selected one
        icon.addPixmap(_sprite(marker(info, 5.5, theme), 3.0), mode)
    return icon


def stamp(painter: QPainter, symbol: Symbol, pixels: Floats, ratio: float | None) -> None:
    """Draw a symbol at each of the (2, n) places: as a sprite at `ratio`, or if None as a path."""
    if ratio is None:
        for x, y in pixels.T.tolist():
            symbol.draw(painter, x, y)
    elif threading.current_thread() is not threading.main_thread():
        image = _sprite_image(symbol, ratio)  # some platforms allow a worker no QPixmap
        side = image.width() / ratio
        for x, y in (pixels.T - side / 2).tolist():
            painter.drawImage(QRectF(x, y, side, side), image)
    elif pixels.size:
        draw_sprites(painter, _sprite(symbol, ratio), pixels, 1 / ratio)


def draw_sprites(painter: QPainter, sprite: QPixmap, centres: Floats, scale: float) -> None:
    """Draw the sprite at each of the (2, n) centres, in one call."""
    if not centres.size:
        return
    fragments = np.zeros(centres.shape[1], _FRAGMENT)
    fragments["centre"] = centres.T
    fragments["source"] = (0, 0, sprite.width(), sprite.height())
    fragments["scale"] = scale
    fragments["opacity"] = 1
    first = shiboken6.Shiboken.wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(fragments), sprite)  # type: ignore[arg-type]


@lru_cache(512)
def _sprite(symbol: Symbol, ratio: float) -> QPixmap:
    return QPixmap.fromImage(_sprite_image(symbol, ratio))


@lru_cache(512)
def _sprite_image(symbol: Symbol, ratio: float) -> QImage:
    side = 2 * math.ceil((1.4 * symbol.radius + symbol.width) * ratio)
    sprite = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        symbol.draw(painter, 0, 0)
    return sprite


def dots(pixels: Floats, colours: Ints, width: int, height: int, size: float) -> QImage:
    """Make a clear image with a square, `size` points wide, at each place. Colours are ARGB."""
    image = np.zeros((int(height / size) + 1, int(width / size) + 1), np.uint32)
    x, y = (pixels * (1 / size)).astype(np.int32)
    places = y * image.shape[1] + x
    colours = np.broadcast_to(colours, len(x))
    for turn in range(_TURNS):  # so that the last class in the file does not bury the others
        image.ravel()[places[turn::_TURNS]] = colours[turn::_TURNS]
    straight = image_over(image, QImage.Format.Format_ARGB32)
    result = straight.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    result.setDevicePixelRatio(1 / size)
    return result


def draw_dots(painter: QPainter, image: QImage) -> None:
    """Lay an image from `dots` over the plot."""
    painter.drawImage(QRectF(QPointF(), image.deviceIndependentSize()), image)


def polygon(points: Floats) -> QPolygonF:
    """Copy (2, n) coordinates into a polygon, in one step."""
    result = QPolygonF()
    if points.size:
        result.resize(points.shape[1])
        size = points.size * np.dtype(np.float64).itemsize
        memory = shiboken6.Shiboken.VoidPtr(result.data(), size, True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points.T  # type: ignore[call-overload]
    return result


def image_over(pixels: Ints, form: QImage.Format) -> QImage:
    """Make an image that shares the memory of contiguous 32-bit pixels, which must outlive it."""
    height, width = pixels.shape
    return QImage(pixels.data, width, height, form)


@cache
def outline(shape: str, radius: float) -> QPainterPath:
    """Return a shape's path round the origin. The path is shared, so do not change it."""
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QRectF(-radius, -radius, 2 * radius, 2 * radius))
    elif shape == "cross":
        arm = radius * 0.71
        for slope in (1, -1):
            path.moveTo(-arm, -arm * slope)
            path.lineTo(arm, arm * slope)
    else:
        path.addPolygon(QPolygonF([QPointF(z.real, z.imag) * radius for z in _CORNERS[shape]]))
        path.closeSubpath()
    return path


def _around(count: int, *corners: complex) -> list[complex]:
    return [corner * 1j ** (4 * k / count) for k in range(count) for corner in corners]


_CORNERS = {
    "square": _around(4, 0.9 + 0.9j),
    "triangle": _around(3, -1.35j),
    "diamond": _around(4, 1.27),
    "wedge": _around(3, 1.35j),
    "plus": _around(4, 1.2 - 0.42j, 1.2 + 0.42j, 0.42 + 0.42j),
    "star": _around(5, -1.4j, 0.4 - 0.55j),
    "hourglass": _around(2, -1.05 - 1j, 1.05 - 1j, 0.3),
}
