"""A linear machine as the textbook draws it: w, the width of the street, and each slack."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from svmgui.core.scaling import Scaling
from svmgui.drawing.basics.text import small_font
from svmgui.drawing.basics.theme import Theme
from svmgui.picture.layers.marks import Geometry
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

_MOST_SLACKS = 400
_MOST_POINTS_AVOIDED = 2000  # points that the arrows keep clear of
_STREET_RIM = 45  # pixels along the frame in which no arrow starts
_W_LENGTH = 42
_APART = 70  # the least distance between the two arrows
_AMPLE = 36.0  # room round a text, which leaves some for the points' own labels


def draw_geometry(
    painter: QPainter,
    geometry: Geometry,
    scaling: Scaling,
    viewport: Viewport,
    points: Floats,
    theme: Theme,
    *,
    street: bool,
) -> list[QRectF]:
    """`points` are (2, n) pixels to keep clear of. Returns the room of its arrows and texts."""

    def pixels(scaled: Floats) -> Floats:
        return viewport.to_pixels(scaling.undo(*scaled.T))

    w, bias = geometry.w, geometry.bias
    if len(geometry.slack_from) <= _MOST_SLACKS:
        painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DotLine))
        ends = np.vstack([pixels(geometry.slack_from), pixels(geometry.slack_to)])
        painter.drawLines([QLineF(*line) for line in ends.T.tolist()])

    # Work in pixels: find the boundary's emptiest part. Where the axes' scales are unequal, w and
    # the street's width keep their true ends, and so do not look square to the boundary.
    size = np.array([viewport.width, viewport.height])
    norm = float(np.hypot(*w))
    pixel = viewport.dx / scaling.scale[0]
    stretch = viewport.stretch(scaling)
    step = np.array([w[0], -w[1] * stretch]) / norm  # one `pixel` of distance along w
    across = step / np.hypot(*step)
    along = np.array([w[1], w[0] * stretch])
    along /= np.hypot(*along)
    middle = (np.array(viewport.box().centre) - scaling.mean) / scaling.scale
    offset = -step * (middle @ w + bias) / norm / pixel
    foot = size / 2 + offset - along * (offset @ along)
    spots = foot + np.linspace(-0.5, 0.5, 25)[:, None] * size.max() * along
    spots = spots[((spots > _STREET_RIM) & (spots < size - _STREET_RIM)).all(axis=1)]
    if len(spots) < 2:
        return []
    crowd = points[:, :_MOST_POINTS_AVOIDED, None] - spots.T[:, None]
    clearance = np.hypot(*crowd).min(axis=0, initial=90.0) - 1e-3 * np.hypot(*(spots - size / 2).T)
    first = spots[clearance.argmax()]
    taken = [
        _arrow(painter, first, first + _W_LENGTH * across, theme, 1.4),
        _label(painter, first + (_W_LENGTH + 10) * across, "w", theme),
    ]
    if street and 5 < (half := np.hypot(*step) / norm / pixel) < size.max():
        text = f"2/‖w‖ = {2 / norm:.3g}"
        if scaling != Scaling():
            text = tr("{formula} (scaled)", formula=text)
        extent = np.array([QFontMetricsF(_font()).horizontalAdvance(text) / 2, 7])
        # Past either end of the arrow, so that the text crosses no line.
        reach = half + 6 + extent @ np.abs(across)
        wanted = np.vstack([spots - reach * across, spots + reach * across])
        places = np.clip(wanted, extent + 4, size - extent - 4)
        arrow_of_w = np.linspace(first, first + (_W_LENGTH + 10) * across, 5).T
        avoided = np.hstack([points[:, :_MOST_POINTS_AVOIDED], arrow_of_w])
        room = _room_round(places, extent, avoided) - np.hypot(*(places - wanted).T)
        is_apart = np.hypot(*(spots - first).T) > _APART
        merit = np.where(is_apart, np.minimum(clearance, _AMPLE) + clearance / 100, -_AMPLE)
        merit = np.tile(merit, 2)
        best = int((np.minimum(room, merit) + (room + merit) / 10).argmax())
        second = spots[best % len(spots)]
        for side in (-half, half):
            taken.append(_arrow(painter, second, second + side * across, theme, 1.0))
        taken.append(_label(painter, places[best], text, theme))
    return taken


def _room_round(centres: Floats, extent: Floats, points: Floats) -> Floats:
    """From the box round each of the (m, 2) centres to the nearest of the (2, n) points."""
    across, down = (np.abs(points[k] - centres[:, k, None]) - extent[k] for k in (0, 1))
    return np.maximum(across, down).min(axis=1, initial=_AMPLE)


def _font() -> QFont:
    font = small_font()
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # as wide as its halo
    return font


def _arrow(painter: QPainter, tail: Floats, head: Floats, theme: Theme, width: float) -> QRectF:
    shaft = QLineF(QPointF(*head), QPointF(*tail))
    barbs = [
        QLineF.fromPolar(min(7, shaft.length()), shaft.angle() + turn).translated(*head)
        for turn in (-24, 24)
    ]
    painter.setPen(QPen(QColor(theme.ink), width, c=Qt.PenCapStyle.RoundCap))
    painter.drawLines([shaft, *barbs])
    return QRectF(shaft.p1(), shaft.p2()).normalized().adjusted(-1, -1, 1, 1)


def _label(painter: QPainter, centre: Floats, text: str, theme: Theme) -> QRectF:
    """Only the halo is a shape, so that the text can be found in a PDF or an SVG."""
    path = QPainterPath()
    path.addText(0, 0, _font(), text)
    start = QPointF(*centre) - path.boundingRect().center()
    path.translate(start)
    painter.strokePath(path, QPen(QColor(theme.paper), 3, j=Qt.PenJoinStyle.RoundJoin))
    painter.setFont(_font())
    painter.setPen(QColor(theme.ink))
    painter.drawText(start, text)
    return path.boundingRect()
