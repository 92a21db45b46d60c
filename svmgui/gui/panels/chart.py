"""Small, still charts in the window's theme."""

import html

import numpy as np
import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401  # first, or pyqtgraph would prefer PyQt
from PySide6.QtCore import Qt

from svmgui.core.arrays import Floats
from svmgui.formats.document import ClassInfo
from svmgui.gui.drawing.key import small_font
from svmgui.gui.drawing.markers import marker, outline
from svmgui.gui.theme import Theme

_MOST_POINTS = 1500


class Chart(pg.PlotWidget):
    def __init__(self, name: str, height: int = 190) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setFixedHeight(height)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setAntialiasing(True)
        self.plotItem.layout.setContentsMargins(2, 8, 10, 2)

    def wheelEvent(self, event: object) -> None:
        """Scroll the panel."""
        event.ignore()  # type: ignore[attr-defined]

    def start(self, theme: Theme, x_title: str, y_title: str) -> None:
        self._theme = theme
        self.clear()
        self.setEnabled(True)
        self.enableAutoRange()
        self.setBackground(theme.paper)
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=small_font(), maxTickLevel=1)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(html.escape(title), color=theme.muted, **{"font-size": "11px"})

    def line(
        self, x: Floats, y: Floats, colour: str, width: float = 1.8, *, dashed: bool = False
    ) -> None:
        self.addItem(pg.PlotCurveItem(x, y, pen=self._pen(colour, width, dashed), antialias=True))

    def rule(self, place: float, *, upright: bool = True, dashed: bool = False) -> pg.InfiniteLine:
        pen = self._pen(self._theme.muted if dashed else self._theme.ink, 1, dashed)
        self.addItem(line := pg.InfiniteLine(place, 90 if upright else 0, pen), ignoreBounds=True)
        return line

    def points(
        self,
        x: Floats,
        y: Floats,
        info: ClassInfo,
        size: float | Floats = 7,
        most: int = _MOST_POINTS,
    ) -> None:
        symbol, kept = marker(info, 0.5, self._theme), slice(None, None, len(x) // most + 1)
        shape = outline(symbol.shape, 0.42)
        sizes = np.broadcast_to(size, len(x))[kept]
        self.addItem(
            pg.ScatterPlotItem(
                x[kept], y[kept], symbol=shape, size=sizes, brush=symbol.fill, pen=None
            )
        )

    def note(
        self, x: float, y: float, text: str, colour: str, anchor: tuple[float, float] = (0, 1)
    ) -> None:
        self.addItem(item := pg.TextItem(text, colour, anchor=anchor), ignoreBounds=True)
        item.setFont(small_font())
        item.setPos(x, y)

    def _pen(self, colour: str, width: float, dashed: bool) -> object:
        return pg.mkPen(
            colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        )
