"""On mixed axes, an inset with an arrow for the pull of each of the main columns."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmgui.analysis.pulls import column_pulls, strongest
from svmgui.document.document import Document
from svmgui.plot.labels import RINGED, count_within, draw_arrow
from svmgui.plot.text import cached_by_language, small_font
from svmgui.plot.theme import Theme
from svmgui.runtime.arrays import Floats

_MOST = 6
_FAINT = 0.12  # of the strongest pull
_LONGEST = 44  # an arrow
_HEAD = 5
_GAP = 9  # between the arrows and their names
_WIDEST_NAME = 144
_PADDING = QMarginsF(6, 4, 6, 4)
_INSET = 6  # from the plot's edges
_SCALES = (1.0, 0.85, 0.7)  # it shrinks only where that uncovers points


class Arrow(NamedTuple):
    """A column's arrow and the place of its name, in pixels from where the arrows start."""

    name: str
    tip: QPointF
    label: QRectF


@cached_by_language(2)
def arrows_of(document: Document, stretch: float = 1.0) -> list[Arrow]:
    """Lay out the arrows, with their names stacked on either side so that none is covered."""
    rows = document.model.ranges if document.model else document.features
    if not document.has_mixed_axes or rows is None or not len(rows):
        return []
    assert document.plane is not None
    if document.model:  # a text column has no range
        rows = np.where([own is None for own in document.inputs.values], rows, np.nan)
    x_scale, y_scale = document.scaling.scale
    y_scale /= stretch  # so that they point as the columns pull on this very plot
    pulls = column_pulls(document.plane, rows, document.scaling)
    scaled = np.array([(pull.across, pull.up) for pull in pulls]) / document.scaling.scale
    pulls = strongest(pulls, np.hypot(*scaled.T), _MOST, _FAINT)
    longest = max((math.hypot(p.across / x_scale, p.up / y_scale) for p in pulls), default=1)
    tips = [QPointF(p.across / x_scale, -p.up / y_scale) * (_LONGEST / longest) for p in pulls]
    metrics = QFontMetricsF(small_font())
    arrows = []
    for is_right in (False, True):
        side = [(t, p) for t, p in zip(tips, pulls, strict=True) if (t.x() >= 0) == is_right]
        side.sort(key=lambda entry: entry[0].y())
        reach = max((abs(tip.x()) for tip, _ in side), default=0) + _GAP
        heights = _spread([tip.y() for tip, _ in side], metrics.height() + 1)
        for (tip, pull), y in zip(side, heights, strict=True):
            name = shortened(pull.name, document.inputs.name(pull.column), metrics)
            width = metrics.horizontalAdvance(name)
            left = reach if is_right else -reach - width
            label = QRectF(left, y - metrics.height() / 2, width, metrics.height())
            arrows.append(Arrow(name, tip, label))
    return arrows


def shortened(words: str, column: str, metrics: QFontMetricsF) -> str:
    """Cut an arrow's words. In "column is value", the two are cut apart, so that it still reads."""
    if words == column:
        return metrics.elidedText(words, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
    spare = _WIDEST_NAME - metrics.horizontalAdvance(words.replace(column, "", 1)) - 1
    cut = metrics.elidedText(column, Qt.TextElideMode.ElideRight, max(spare, _WIDEST_NAME / 2))
    words = words.replace(column, cut, 1)
    return metrics.elidedText(words, Qt.TextElideMode.ElideRight, _WIDEST_NAME)


def draw_arrows(
    painter: QPainter, arrows: list[Arrow], plot: QRectF, points: Floats, theme: Theme
) -> QRectF:
    """Draw the inset in the corner that has the fewest of the (2, n) `points`. Return its area."""
    if not arrows:
        return QRectF()
    frame = QRectF(-2, -2, 4, 4)
    for arrow in arrows:
        frame = frame.united(arrow.label).united(QRectF(QPointF(), arrow.tip).normalized())
    frame += _PADDING
    corner = _emptiest_corner(frame, plot, points)
    painter.save()
    painter.translate(corner.topLeft())
    scale = corner.width() / frame.width()
    painter.scale(scale, scale)
    painter.translate(-frame.topLeft())
    paper = QColor(theme.paper)
    paper.setAlpha(215)
    painter.setPen(QPen(QColor(theme.line), 1))
    painter.setBrush(paper)
    painter.drawRoundedRect(frame, 5, 5)
    painter.setFont(small_font())
    ascent = QFontMetricsF(small_font()).ascent()
    for name, tip, label in arrows:
        near_end = label.left() - 2 if tip.x() >= 0 else label.right() + 2
        painter.setPen(QPen(QColor(theme.muted), 0.6, Qt.PenStyle.DotLine))
        painter.drawLine(tip, QPointF(near_end, label.center().y()))
        painter.setPen(QPen(QColor(theme.ink), 1.1, c=Qt.PenCapStyle.RoundCap))
        draw_arrow(painter, QLineF(QPointF(), tip), _HEAD)
        painter.drawText(QPointF(label.left(), label.top() + ascent), name)
    painter.restore()
    return corner


def _spread(wanted: list[float], least: float) -> list[float]:
    """Move rising values apart until each gap is at least `least`, and keep their mean."""
    placed: list[float] = []
    for value in wanted:
        placed.append(max(value, placed[-1] + least) if placed else value)
    return [value - (sum(placed) - sum(wanted)) / len(placed) for value in placed]


def _emptiest_corner(frame: QRectF, plot: QRectF, points: Floats) -> QRectF:
    def covered(corner: QRectF) -> int:
        half = np.array([corner.width(), corner.height()]) / 2 + RINGED
        return int(count_within(points, np.array([corner.center().toTuple()]), half)[0])

    corners = (
        QRectF(QPointF(left, top), size)
        for size in (frame.size() * scale for scale in _SCALES)
        for top in (plot.top() + _INSET, plot.bottom() - _INSET - size.height())
        for left in (plot.left() + _INSET, plot.right() - _INSET - size.width())
    )
    return min(corners, key=covered)
