"""Still charts in the window's theme.

pyqtgraph measures its pens and markers in the device's pixels, so they would neither grow in a
presentation nor keep their size on paper. The items here draw with plain pens and paths instead.
"""

import html
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401  # first, or pyqtgraph would prefer PyQt
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetricsF,
    QPainter,
    QPalette,
    QPen,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsScene, QGraphicsTextItem, QSizePolicy

from svmgui.document.classes import ClassInfo
from svmgui.gui.widgets.offer import FigureOffer
from svmgui.gui.widgets.painted import least_height
from svmgui.gui.workspace import Workspace
from svmgui.plot.markers import marker, outline
from svmgui.plot.paper.plate import Legend, Plate
from svmgui.plot.scene import colour_of
from svmgui.plot.text import small_font
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import ticks
from svmgui.runtime.arrays import Floats

_MOST_POINTS = 1500
_ON_PAPER = QSize(400, 300)
_FLATTEST = 0.45  # the height over the width, even on a page that scrolls

Maker = Callable[[Theme], pg.GraphicsObject]  # of an item, in any theme's colours


def _plain_pen(colour: str, width: float, *, dashed: bool = False) -> QPen:
    """A pen whose width is scaled with the painter."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)


class _Axis(pg.AxisItem):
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
        """Paint directly: a recorded picture would be scaled by the paper's resolution."""
        painter.setFont(small_font())
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)


class _Curve(pg.PlotCurveItem):
    """Points joined in their order."""

    def __init__(self, x: Floats, y: Floats, pen: QPen) -> None:
        # pyqtgraph would take a plain pen's width for the data's units, and widen the range by it.
        super().__init__(x, y, pen=pg.mkPen(width=pen.widthF()))
        self._pen = pen

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Paint in the scene's pixels, and not in the data's units."""
        to_scene = _enter_scene(self, painter)
        painter.save()
        painter.setClipRect(to_scene.mapRect(self.viewRect()), Qt.ClipOperation.IntersectClip)
        painter.strokePath(to_scene.map(self.getPath()), self._pen)
        painter.restore()


class RuledLine(pg.InfiniteLine):
    """A line right across the chart."""

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Paint in the scene's pixels, and not in the data's units."""
        view = self.viewRect()
        to_scene = _enter_scene(self, painter)
        painter.setPen(self.pen)
        painter.drawLine(to_scene.map(QLineF(view.left(), 0, view.right(), 0)))


class _Markers(pg.ScatterPlotItem):
    """Points with one shape and one brush."""

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Paint in the scene's pixels, and not in the data's units."""
        to_scene = _enter_scene(self, painter)
        for x, y, size in self.data[["x", "y", "size"]].tolist():
            place = to_scene.map(QPointF(x, y))
            moved = QTransform(size, 0, 0, size, place.x(), place.y())
            painter.fillPath(moved.map(self.opts["symbol"]), self.opts["brush"])


def _draw_scene(painter: QPainter, scene: QGraphicsScene) -> None:
    """Draw item by item: the scene's own `render` nests clips, which Qt misplaces in an SVG."""
    for item in scene.items(Qt.SortOrder.AscendingOrder):
        if item.isVisible():
            painter.save()
            painter.setTransform(item.sceneTransform(), True)
            if isinstance(item, QGraphicsTextItem):
                context = QAbstractTextDocumentLayout.PaintContext()
                context.palette.setColor(QPalette.ColorRole.Text, item.defaultTextColor())
                item.document().documentLayout().draw(painter, context)
            elif isinstance(item, _Axis | _Curve | RuledLine | _Markers):
                item.paint(painter)
            painter.restore()


def _enter_scene(item: pg.GraphicsObject, painter: QPainter) -> QTransform:
    """Take the item's own units out of the painter. Returns the map from them to the scene."""
    to_scene: QTransform = item.sceneTransform()
    painter.setTransform(pg.invertQTransform(to_scene), True)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return to_scene


class Chart(pg.PlotWidget):
    """Blank paper until `start`. The paper is the style sheet's, so it always suits the theme.

    `height` is the least. The chart grows into its page's spare room, until it is square.
    It can be copied and saved from when it is given a `legend` until it is cleared.
    """

    def __init__(self, workspace: Workspace, name: str, height: int = 190) -> None:
        self._magnification = 1.0  # first, since pyqtgraph resizes as it is made
        axes = _axes()
        super().__init__(background=None, enableMenu=False, axisItems=axes)
        for side in axes:
            self.hideAxis(side)
        self.setObjectName("chart")
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # or the last theme's paper would stay
        self.setAccessibleName(name)
        self.workspace = workspace
        self._least_height = height
        self.legend: Legend | None = None
        self._makers: list[Maker] = []
        self.offer = FigureOffer(self, workspace, name, lambda: self.legend, self._plate)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setVerticalStretch(1)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setAntialiasing(True)
        self.plotItem.layout.setContentsMargins(2, 8, 10, 2)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self._magnify()
        workspace.presentation_changed.connect(self._magnify)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumHeight(), self.minimumHeight())

    def heightForWidth(self, width: int) -> int:
        if self.workspace.presenting:
            return self.minimumHeight()
        return max(self.minimumHeight(), round(_FLATTEST * width))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        page = QRectF(self.rect().topLeft(), self.size() / self._magnification)
        pg.GraphicsView.setRange(self, page, padding=0)
        QTimer.singleShot(0, self, self._limit_height)  # the plot would miss a resize from here

    def updateMatrix(self, propagate: bool = True) -> None:
        """The scene is smaller than the widget by the magnification."""
        self.setSceneRect(self.range)
        self.setTransform(QTransform.fromScale(self._magnification, self._magnification))
        self.sigDeviceTransformChanged.emit(self)

    def _magnify(self) -> None:
        self._magnification = self.workspace.magnification
        self.setMinimumHeight(least_height(self.workspace, self._least_height))
        self.updateGeometry()
        self.resizeEvent(None)

    def _limit_height(self) -> None:
        self.setMaximumHeight(max(self.minimumHeight(), self.width()))

    def wheelEvent(self, event: object) -> None:
        """Scroll the panel."""
        event.ignore()  # type: ignore[attr-defined]

    def start(self, theme: Theme, x_title: str, y_title: str) -> None:
        """Empty the chart, and give its axes these titles."""
        self._theme = theme
        self._titles = (x_title, y_title)
        self.empty()
        self.setEnabled(True)
        self.enableAutoRange()
        _dress(self, theme, self._titles)

    def empty(self) -> None:
        """Remove everything but the axes."""
        self.clear()
        self.legend = None
        self._makers = []

    def line(
        self, x: Floats, y: Floats, colour: str, width: float = 1.8, *, dashed: bool = False
    ) -> None:
        """Join the points in their order. The width is in pixels."""
        pen = partial(_plain_pen, width=width, dashed=dashed)
        self._add(lambda theme: _Curve(x, y, pen(theme.counterpart(colour, self._theme))))

    def rule(self, place: float, *, dashed: bool = False) -> None:
        """An upright line right across the chart, which does not widen its range."""
        self._add(lambda theme: _rule(place, theme, dashed), ignoreBounds=True)

    def cursor_line(self) -> RuledLine:
        """A rule to move about, which is on the screen alone."""
        self.addItem(line := _rule(0, self._theme, True), ignoreBounds=True)
        return line

    def points(
        self,
        x: Floats,
        y: Floats,
        info: ClassInfo,
        size: float | Floats = 7,
        most: int = _MOST_POINTS,
    ) -> None:
        """Draw points with the class's marker. Beyond `most`, only every so many are drawn."""
        kept = slice(None, None, len(x) // most + 1)
        sizes = np.broadcast_to(size, len(x))[kept]

        def make(theme: Theme) -> _Markers:
            colour = theme.counterpart(colour_of(info), self._theme)
            symbol = marker(ClassInfo(info.name, info.style, colour), 0.5, theme)
            style = {"symbol": outline(symbol.shape, 0.42), "brush": symbol.fill, "pen": None}
            return _Markers(x[kept], y[kept], size=sizes, useCache=False, **style)

        self._add(make)

    def note(
        self, x: float, y: float, text: str, colour: str, anchor: tuple[float, float] = (0, 1)
    ) -> None:
        """Text at (x, y) in the chart's units. By default that is its lower left corner."""

        def make(theme: Theme) -> pg.TextItem:
            item = pg.TextItem(text, theme.counterpart(colour, self._theme), anchor=anchor)
            item.setFont(small_font())
            item.setPos(x, y)
            return item

        self._add(make, ignoreBounds=True)

    def _add(self, make: Maker, **options: bool) -> None:
        self._makers.append(make)
        self.addItem(make(self._theme), **options)

    def _plate(self) -> Plate:
        assert self.legend is not None
        return Plate(self.legend, _ON_PAPER, self._draw_twin)

    def _draw_twin(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """The same items in a plot that is never shown, so that this one keeps still."""
        self.scene().prepareForPaint()  # which settles the ranges
        across, up = self.viewRange()
        twin = pg.PlotWidget(background=None, enableMenu=False, axisItems=_axes())
        twin.hideButtons()
        twin.setRange(xRange=across, yRange=up, padding=0)
        _dress(twin, theme._replace(line=theme.muted, muted=theme.ink), self._titles)  # for print
        for make in self._makers:
            twin.addItem(make(theme))
        page = QRectF(0, 0, size.width(), size.height())
        twin.plotItem.layout.setContentsMargins(0, 8, 10, 2)
        twin.plotItem.setGeometry(page)
        twin.plotItem.layout.activate()
        twin.scene().prepareForPaint()
        _draw_scene(painter, twin.scene())
        twin.close()
        twin.deleteLater()


def _axes() -> dict[str, _Axis]:
    return {side: _Axis(side) for side in ("bottom", "left")}


def _dress(plot: pg.PlotWidget, theme: Theme, titles: tuple[str, str]) -> None:
    for side, title in zip(("bottom", "left"), titles, strict=True):
        axis = plot.getAxis(side)
        axis.setPen(_plain_pen(theme.line, 1))
        axis.setTextPen(theme.muted)
        axis.show()
        axis.setLabel(html.escape(title), color=theme.muted, **{"font-size": "11px"})
        axis.resizeEvent()  # or the title would start where the last one did


def _rule(place: float, theme: Theme, dashed: bool) -> RuledLine:
    return RuledLine(place, 90, _plain_pen(theme.muted if dashed else theme.ink, 1, dashed=dashed))
