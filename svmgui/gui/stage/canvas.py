"""The main plot, where points are edited."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from svmgui.document.look import Look
from svmgui.drawing.axes import TICK_SPACING
from svmgui.drawing.backdrop import Backdrop, polygon
from svmgui.drawing.figure import Figure
from svmgui.gui.stage.tools import begin_gesture
from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.plot import Gesture, Plot
from svmgui.picture.render import duel_outline
from svmgui.picture.viewport import round_step
from svmgui.runtime.arrays import Floats


class Canvas(Plot):
    tool_changed = Signal()

    def __init__(self, results: Results) -> None:
        super().__init__(results.workspace, "key")
        self._results = results
        self.tool, self.radius, self.snap = "point", 24.0, False
        self.lit: list[Floats] = []  # the line of the duel under the pointer in the Explain tab
        self._pointer: QPointF | None = None
        self._lighting = Runner(self)
        self._impatience = QTimer(self, singleShot=True, interval=20)
        self._impatience.timeout.connect(self.update)
        self.setAccessibleName("Canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._choose_cursor()
        self.setMinimumSize(320, 220)
        results.order = lambda: self.order() if self.isVisible() else None
        results.painted.connect(self._adopt_unless_previewing)
        results.changed.connect(self._show_results)
        results.previewed.connect(self._show_results)
        self.workspace.opened.connect(self._choose_cursor)
        self.workspace.duel_lit.connect(self._light)

    def look(self) -> Look:
        return self.workspace.look

    def use_tool(self, tool: str) -> None:
        self.tool = tool
        self.tool_changed.emit()
        self.update()

    def resize_tool(self, factor: float) -> None:
        self.radius = min(max(self.radius * factor, 6.0), 160.0)
        self.update()

    def use_snap(self, snap: bool) -> None:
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

    def begin(self, event: QMouseEvent, place: QPointF) -> Gesture:
        right = event.button() == Qt.MouseButton.RightButton
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return begin_gesture(self, place, right=right, extend=extend)

    def draw_overlay(self, painter: QPainter, figure: Figure) -> None:
        theme, document, viewport = figure.theme, figure.document, figure.viewport
        if self.snap and self.workspace.editable:
            self._draw_grid(painter, figure)
        for colour, width in ((theme.paper, 6), (theme.accent, 3)):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            for line in self.lit:
                painter.drawPolyline(polygon(line))
        if self._pointer and self.tool in ("brush", "erase") and self.workspace.editable:
            painter.setPen(QPen(QColor(theme.muted), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._pointer, self.radius, self.radius)
        if document.training is None and document.model is None:
            current = document.classes[self.workspace.current_class].name
            text = f"Click to add points of class {current}, and right-click for another class."
            text += "\nOr drop a table here."
            if document.counts.any():
                text = "Now add a point of a second class:\nright-click, or pick one on the left."
            if len(document.classes) == 1:
                text = "A classifier needs two classes: add one on the left."
            area = QRectF(12, 24, viewport.width - 24, viewport.height - 48)
            place = Qt.AlignmentFlag.AlignTop if len(document.X) else Qt.AlignmentFlag.AlignVCenter
            painter.setFont(self.font())
            painter.setPen(QColor(theme.muted))
            painter.drawText(
                area, place | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, text
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._pointer = self._place(event)
        if self.tool in ("brush", "erase"):
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def _choose_cursor(self) -> None:
        """Where nothing can be edited, a drag only pans."""
        shapes = Qt.CursorShape
        self.setCursor(shapes.CrossCursor if self.workspace.editable else shapes.OpenHandCursor)

    def _grid_steps(self) -> list[float]:
        """Finer than the ticks, and in line with them."""
        viewport = self.figure().viewport
        steps = [round_step(TICK_SPACING * unit) for unit in (viewport.dx, viewport.dy)]
        return [round_step(step / 5.5) if f"{step:e}"[0] == "5" else step / 2 for step in steps]

    def _draw_grid(self, painter: QPainter, figure: Figure) -> None:
        left, top, dx, dy, width, height = figure.viewport
        step_x, step_y = self._grid_steps()
        colour = QColor(figure.theme.muted)
        colour.setAlpha(45)
        painter.setPen(QPen(colour, 0))
        columns = np.arange(-left % step_x / dx, width, step_x / dx).tolist()
        rows = np.arange(top % step_y / dy, height, step_y / dy).tolist()
        painter.drawLines(
            [QLineF(x, 0, x, height) for x in columns] + [QLineF(0, y, width, y) for y in rows]
        )

    def _adopt_unless_previewing(self, backdrop: Backdrop) -> None:
        if not self._results.preview:
            self.adopt(backdrop)

    def _show_results(self) -> None:
        results = self._results
        fit = results.preview[0] if results.preview else results.fit
        self._light(None)
        if fit is None or fit is not self.fit:
            self._impatience.stop()
            self.show_fit(fit)
        elif not self._impatience.isActive():
            # An edit. Its picture is usually a frame away, and painting twice would delay that.
            if results.current is None:
                self._sharpening.cancel()
            self._impatience.start()

    def _light(self, pair: tuple[int, int] | None) -> None:
        self._lighting.cancel()
        self._show_lit([])
        if pair and (fit := self._results.current):
            viewport = self.figure().viewport
            self._lighting.run(
                lambda watch: duel_outline(fit.model, viewport, pair, watch), self._show_lit
            )

    def _show_lit(self, lines: list[Floats]) -> None:
        if lines or self.lit:
            self.lit = lines
            self.update()
