"""A linear machine as the textbook draws it: w, the width of the street, and each slack."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from svmgui.core.scaling import Scaling
from svmgui.drawing.text import small_font
from svmgui.drawing.theme import Theme
from svmgui.picture.marks import Geometry
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Floats

_MOST_SLACKS = 400
_MOST_AVOIDED = 2000  # points that the arrows keep clear of
_RIM = 45  # pixels along the frame in which no arrow starts
_W_LENGTH = 42
_APART = 70  # the least distance between the two arrows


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
    spots = spots[((spots > _RIM) & (spots < size - _RIM)).all(axis=1)]
    if len(spots) < 2:
        return []
    crowd = points[:, :_MOST_AVOIDED, None] - spots.T[:, None]
    clearance = np.hypot(*crowd).min(axis=0, initial=90.0) - 1e-3 * np.hypot(*(spots - size / 2).T)
    first = spots[clearance.argmax()]
    taken = [
        _arrow(painter, first, first + _W_LENGTH * across, theme, 1.4),
        _label(painter, first + (_W_LENGTH + 10) * across, "w", theme),
    ]
    if street and 5 < (half := np.hypot(*step) / norm / pixel) < size.max():
        second = spots[np.where(np.hypot(*(spots - first).T) > _APART, clearance, -1).argmax()]
        unit = "" if scaling == Scaling() else " (scaled)"
        for side in (-half, half):
            taken.append(_arrow(painter, second, second + side * across, theme, 1.0))
        # Past the arrow's end, on whichever side has more room, so that it crosses no line.
        reach = half + 8 + (42 + 4 * len(unit)) * abs(across[0]) + 8 * abs(across[1])
        ends = np.clip(
            [second - reach * across, second + reach * across], (80, 14), size - (80, 14)
        )
        place = max(
            ends, key=lambda end: np.hypot(*(points[:, :_MOST_AVOIDED].T - end).T).min(initial=1e9)
        )
        taken.append(_label(painter, place, f"2/‖w‖ = {2 / norm:.3g}{unit}", theme))
    return taken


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
    font = small_font()
    font.setPixelSize(12)
    path = QPainterPath()
    path.addText(0, 0, font, text)
    path.translate(QPointF(*centre) - path.boundingRect().center())
    painter.strokePath(path, QPen(QColor(theme.paper), 3, j=Qt.PenJoinStyle.RoundJoin))
    painter.fillPath(path, QColor(theme.ink))
    return path.boundingRect()
