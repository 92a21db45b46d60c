"""A plot with a tool in hand: all that the gestures need of the canvas."""

import math

import numpy as np
from PySide6.QtCore import QLineF, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from svmgui.document.document import MIXED_AXES
from svmgui.drawing.axes import TICK_SPACING
from svmgui.drawing.figure import Figure
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.plot import Plot
from svmgui.picture.log_axes import rounded_place
from svmgui.picture.viewport import round_step
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later, tr

_SMALLEST_RADIUS = 6.0
_LARGEST_RADIUS = 160.0
_PLACING = ("point", "brush")
_STROKING = ("brush", "erase")
_ONE_COLUMN = later("There is only one column, so a point cannot be added or moved here.")


class EditablePlot(Plot):
    """Knows the tool, its radius in pixels, and whether points snap to a grid."""

    tool_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "key")
        self._tool = "point"
        self.radius = 24.0
        self._snap = False
        self.is_double_click = False  # the latest press
        self._explained: object = None  # the work of which it was said why a click adds nothing
        self._origin = workspace.origin
        workspace.revised.connect(self._take_first_tool)

    @property
    def tool(self) -> str:
        """The tool in hand, or its stand-in. A presentation has no toolbar to put a brush away."""
        tool = "point" if self.workspace.presenting and self._tool in _STROKING else self._tool
        return "select" if self.why_no_tool(tool) else tool

    @property
    def snap(self) -> bool:
        """Whether added and moved points go to the grid."""
        return self._snap and not self.why_no_snap()

    def why_no_tool(self, tool: str) -> str:
        """The reason that it cannot be used on these axes, if there is one."""
        document = self.workspace.document
        if tool not in _PLACING or document.can_place_points:
            return ""
        return tr(MIXED_AXES if document.has_mixed_axes else _ONE_COLUMN)

    def why_no_snap(self) -> str:
        """The reason that there is no grid on these axes, if there is one."""
        if any(self.workspace.document.log_axes):
            return tr("A log axis has no even grid to snap to.")
        return self.why_no_tool("point")

    def use_tool(self, tool: str) -> None:
        """One of "point", "brush", "erase" and "select"."""
        self._tool = tool
        self.tool_changed.emit()
        self.update()

    def resize_tool(self, factor: float) -> None:
        """Multiply the brush's and eraser's radius, within limits."""
        self.radius = min(max(self.radius * factor, _SMALLEST_RADIUS), _LARGEST_RADIUS)
        self.update()

    def use_snap(self, snap: bool) -> None:
        """Whether added and moved points go to the grid."""
        self._snap = snap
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
        places = np.where(steps < 1, multiples / np.round(1 / steps).clip(1), multiples * steps)
        for axis in np.flatnonzero(self.workspace.document.log_axes):
            places[..., axis] = np.vectorize(rounded_place)(points[..., axis], fine[axis])
        return places + 0.0

    def _take_first_tool(self) -> None:
        """A click on a real table, or on a project made of one, must not invent a row."""
        workspace = self.workspace
        origin, document = workspace.origin, workspace.document
        if origin is self._origin:
            return
        self._origin = origin
        has_more_columns = document.features is not None or bool(document.own_cells.names)
        if origin.is_table or (has_more_columns and not (origin.is_sample or workspace.step)):
            self.use_tool("select")
        elif self._tool == "select":
            self.use_tool("point")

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
