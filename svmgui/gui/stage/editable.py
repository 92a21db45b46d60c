"""A plot with a tool in hand: all that the gestures need of the canvas."""

import math

import numpy as np
from PySide6.QtCore import QLineF, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from svmgui.drawing.axes import TICK_SPACING
from svmgui.drawing.figure import Figure
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.plot import Plot
from svmgui.picture.viewport import round_step
from svmgui.runtime.arrays import Floats

_SMALLEST_RADIUS = 6.0
_LARGEST_RADIUS = 160.0


class EditablePlot(Plot):
    """Knows the tool, its radius in pixels, and whether points snap to a grid."""

    tool_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "key")
        self.tool = "point"
        self.radius = 24.0
        self.snap = False

    def use_tool(self, tool: str) -> None:
        """One of "point", "brush", "erase" and "select"."""
        self.tool = tool
        self.tool_changed.emit()
        self.update()

    def resize_tool(self, factor: float) -> None:
        """Multiply the brush's and eraser's radius, within limits."""
        self.radius = min(max(self.radius * factor, _SMALLEST_RADIUS), _LARGEST_RADIUS)
        self.update()

    def use_snap(self, snap: bool) -> None:
        """Whether added and moved points go to the grid."""
        self.snap = snap
        self.update()

    def snapped(self, points: Floats) -> Floats:
        """On the grid if that is on. Otherwise with no more digits than a pixel can tell."""
        viewport = self.figure().viewport
        fine = [
            10.0 ** math.floor(math.log10(max(unit, 1e-300) / 2))
            for unit in (viewport.dx, viewport.dy)
        ]
        steps = np.array(self._grid_steps() if self.snap else fine)
        multiples = np.round(points / steps)
        return np.where(steps < 1, multiples / np.round(1 / steps).clip(1), multiples * steps) + 0.0

    def _grid_steps(self) -> list[float]:
        """Finer than the ticks, and in line with them."""
        viewport = self.figure().viewport
        steps = [round_step(TICK_SPACING * unit) for unit in (viewport.dx, viewport.dy)]
        return [round_step(step / 5.5) if f"{step:e}"[0] == "5" else step / 2 for step in steps]

    def _draw_grid(self, painter: QPainter, figure: Figure) -> None:
        view = figure.viewport
        step_x, step_y = self._grid_steps()
        colour = QColor(figure.theme.muted)
        colour.setAlpha(45)
        painter.setPen(QPen(colour, 0))
        columns = np.arange(-view.left % step_x / view.dx, view.width, step_x / view.dx).tolist()
        rows = np.arange(view.top % step_y / view.dy, view.height, step_y / view.dy).tolist()
        painter.drawLines(
            [QLineF(x, 0, x, view.height) for x in columns]
            + [QLineF(0, y, view.width, y) for y in rows]
        )
