"""Still charts in the window's theme."""

import html

import numpy as np
import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401  # first, or pyqtgraph would prefer PyQt
from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy

from svmgui.document.classes import ClassInfo
from svmgui.drawing.markers import marker, outline
from svmgui.drawing.text import small_font
from svmgui.drawing.theme import Theme
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.chart_items import Axis, Curve, Markers, Rule, plain_pen
from svmgui.gui.widgets.painted import least_height
from svmgui.runtime.arrays import Floats

_MOST_POINTS = 1500
_FLATTEST = 0.45  # the height over the width, even on a page that scrolls


class Chart(pg.PlotWidget):
    """Blank paper until `start`. The paper is the style sheet's, so it always suits the theme.

    `height` is the least. The chart grows into its page's spare room, until it is square.
    """

    def __init__(self, workspace: Workspace, name: str, height: int = 190) -> None:
        self._magnification = 1.0  # first, since pyqtgraph resizes as it is made
        axes = {side: Axis(side) for side in ("bottom", "left")}
        super().__init__(background=None, enableMenu=False, axisItems=axes)
        for side in axes:
            self.hideAxis(side)
        self.setObjectName("chart")
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # or the last theme's paper would stay
        self.setAccessibleName(name)
        self.workspace = workspace
        self._least_height = height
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
        """Empty, with these axes."""
        self._theme = theme
        self.clear()
        self.setEnabled(True)
        self.enableAutoRange()
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.getAxis(side)
            axis.setPen(plain_pen(theme.line, 1))
            axis.setTextPen(theme.muted)
            axis.show()
            axis.setLabel(html.escape(title), color=theme.muted, **{"font-size": "11px"})
            axis.resizeEvent()  # or the title would start where the last one did

    def line(
        self, x: Floats, y: Floats, colour: str, width: float = 1.8, *, dashed: bool = False
    ) -> None:
        """Join the points in their order. The width is in pixels."""
        self.addItem(Curve(x, y, pen=plain_pen(colour, width, dashed=dashed)))

    def rule(self, place: float, *, upright: bool = True, dashed: bool = False) -> Rule:
        """A line right across the chart, which does not widen its range."""
        pen = plain_pen(self._theme.muted if dashed else self._theme.ink, 1, dashed=dashed)
        self.addItem(line := Rule(place, 90 if upright else 0, pen), ignoreBounds=True)
        return line

    def points(
        self,
        x: Floats,
        y: Floats,
        info: ClassInfo,
        size: float | Floats = 7,
        most: int = _MOST_POINTS,
    ) -> None:
        """With the class's marker. Beyond `most`, only every so many are drawn."""
        symbol = marker(info, 0.5, self._theme)
        kept = slice(None, None, len(x) // most + 1)
        shape = outline(symbol.shape, 0.42)
        sizes = np.broadcast_to(size, len(x))[kept]
        self.addItem(
            Markers(
                x[kept],
                y[kept],
                symbol=shape,
                size=sizes,
                brush=symbol.fill,
                pen=None,
                useCache=False,
            )
        )

    def note(
        self, x: float, y: float, text: str, colour: str, anchor: tuple[float, float] = (0, 1)
    ) -> None:
        """Text at (x, y) in the chart's units. By default that is its lower left corner."""
        self.addItem(item := pg.TextItem(text, colour, anchor=anchor), ignoreBounds=True)
        item.setFont(small_font())
        item.setPos(x, y)
