"""pyqtgraph's items, drawn with plain pens and paths.

Its own pens and markers are measured in the device's pixels, so they would neither grow in a
presentation nor keep their size on paper.
"""

from typing import Any

import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401  # first, or pyqtgraph would prefer PyQt
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetricsF,
    QPainter,
    QPalette,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsScene, QGraphicsTextItem

from svmgui.drawing.basics.text import small_font
from svmgui.picture.viewport import ticks
from svmgui.runtime.arrays import Floats


def plain_pen(colour: str, width: float, *, dashed: bool = False) -> QPen:
    """One that is scaled with the painter."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


class Axis(pg.AxisItem):
    """A few round ticks, and from the first frame enough room between them and the title."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)  # only here: with a title, it would scale the ticks
        self.setStyle(tickFont=small_font())
        if side == "bottom":
            self.setHeight(36)
            self.setStyle(hideOverlappingLabels=10)  # pixels by which a number may pass the ends

    def setRange(self, low: float, high: float) -> None:
        super().setRange(low, high)
        upright = self.orientation == "left"
        marks = ticks(low, high, (high - low) / (6.5 if upright else 5.5))
        self.setTicks([marks])
        if upright:
            measure = QFontMetricsF(small_font()).horizontalAdvance
            self.setWidth(26 + max((measure(text) for _, text in marks), default=0))

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Directly: a recorded picture would be scaled by the paper's resolution."""
        painter.setFont(small_font())
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)


class Curve(pg.PlotCurveItem):
    """Points joined in their order."""

    def __init__(self, x: Floats, y: Floats, pen: QPen) -> None:
        # pyqtgraph would take a plain pen's width for the data's units, and widen the range by it.
        super().__init__(x, y, pen=pg.mkPen(width=pen.widthF()))
        self._pen = pen

    def paint(self, painter: QPainter, *_: Any) -> None:
        """In the scene's pixels."""
        to_scene = _enter_scene(self, painter)
        painter.save()
        painter.setClipRect(to_scene.mapRect(self.viewRect()), Qt.ClipOperation.IntersectClip)
        painter.strokePath(to_scene.map(self.getPath()), self._pen)
        painter.restore()


class RuledLine(pg.InfiniteLine):
    """A line right across the chart."""

    def paint(self, painter: QPainter, *_: Any) -> None:
        """In the scene's pixels."""
        view = self.viewRect()
        to_scene = _enter_scene(self, painter)
        painter.setPen(self.pen)
        painter.drawLine(to_scene.map(QLineF(view.left(), 0, view.right(), 0)))


class Markers(pg.ScatterPlotItem):
    """Points with one shape and one brush."""

    def paint(self, painter: QPainter, *_: Any) -> None:
        """In the scene's pixels."""
        to_scene = _enter_scene(self, painter)
        for x, y, size in self.data[["x", "y", "size"]].tolist():
            place = to_scene.map(QPointF(x, y))
            moved = QTransform(size, 0, 0, size, place.x(), place.y())
            painter.fillPath(moved.map(self.opts["symbol"]), self.opts["brush"])


def draw_scene(painter: QPainter, scene: QGraphicsScene) -> None:
    """Item by item: the scene's own `render` nests clips, which Qt misplaces in an SVG."""
    for item in scene.items(Qt.SortOrder.AscendingOrder):
        if item.isVisible():
            painter.save()
            painter.setTransform(item.sceneTransform(), True)
            if isinstance(item, QGraphicsTextItem):
                context = QAbstractTextDocumentLayout.PaintContext()
                context.palette.setColor(QPalette.ColorRole.Text, item.defaultTextColor())
                item.document().documentLayout().draw(painter, context)
            elif isinstance(item, Axis | Curve | RuledLine | Markers):
                item.paint(painter)
            painter.restore()


def _enter_scene(item: pg.GraphicsObject, painter: QPainter) -> QTransform:
    """Take the item's own units out of the painter. Returns the map from them to the scene."""
    to_scene: QTransform = item.sceneTransform()
    painter.setTransform(pg.invertQTransform(to_scene), True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return to_scene
