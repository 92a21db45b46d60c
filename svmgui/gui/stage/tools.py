"""What the mouse does on the canvas. Each gesture is one undo step."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmgui.drawing.backdrop import polygon
from svmgui.gui.state.workspace import NO_ROWS
from svmgui.gui.widgets.plot import GRAB_DISTANCE, Gesture, Pan
from svmgui.runtime.arrays import Floats, Ints

if TYPE_CHECKING:
    from svmgui.gui.stage.canvas import Canvas

_random = np.random.default_rng()


def begin_gesture(canvas: "Canvas", place: QPointF, *, right: bool, extend: bool) -> Gesture:
    workspace = canvas.workspace
    label = workspace.previous_class if right else workspace.current_class
    if not workspace.editable:
        return Pan(canvas, place)
    if canvas.tool == "brush":
        return Stroke(canvas, place, lambda at, stroke: _spray(canvas, at, label, stroke))
    if canvas.tool == "erase":
        return Stroke(canvas, place, lambda at, stroke: _erase(canvas, at, stroke))
    distances = _distances(canvas, place)
    nearest = distances.argmin(axis=0, keepdims=True) if len(distances) else NO_ROWS
    grabbed = nearest[distances[nearest] < GRAB_DISTANCE]
    if canvas.tool == "select":
        if not len(grabbed) or extend:
            return BoxSelect(canvas, place, workspace.selection if extend else NO_ROWS, grabbed)
        if grabbed[0] not in workspace.selection:
            workspace.select(grabbed)
        return Move(canvas, place, workspace.selection, int(grabbed[0]), None)
    if len(grabbed) and not right:
        return Move(canvas, place, grabbed, int(grabbed[0]), label)
    return AddOrPan(canvas, place, label)


class AddOrPan(Pan):
    def __init__(self, canvas: "Canvas", start: QPointF, label: int) -> None:
        super().__init__(canvas, start)
        self._canvas, self._label = canvas, label

    def finish(self) -> None:
        if not self.dragged:
            _add(self._canvas, self.start, self._label)


class Move(Gesture):
    """Drag points. The boundary as it was stays behind as a ghost."""

    def __init__(
        self, canvas: "Canvas", start: QPointF, rows: Ints, held: int, label: int | None
    ) -> None:
        super().__init__(canvas, start)
        self._canvas, self._rows, self._label = canvas, rows, label
        self._expected = self.workspace.document
        self._origins, self._held = self._expected.X[rows], self._expected.X[held]
        self._grip = self._held - canvas.point_at(start)
        self._ghost = canvas.backdrop.scene.picture if canvas.backdrop else None

    def drag(self, place: QPointF) -> None:
        if not self.workspace.document.same_points(self._expected):  # undone in mid-drag, say
            return
        target = self._canvas.snapped(self._grip + self.plot.point_at(place))
        places = (self._origins - self._held) + target
        self.workspace.edit(lambda document: document.moved(self._rows, places), self)
        self._expected = self.workspace.document

    def finish(self) -> None:
        """A click beside a point adds one, so that crowded places can be filled; on it, selects."""
        if (
            self.dragged
            or self._label is None
            or not self.workspace.document.same_points(self._expected)
        ):
            return
        if QLineF(self.plot.place_of(tuple(self._held)), self.start).length() > 4:
            _add(self._canvas, self.start, self._label)
        else:
            self.workspace.select(self._rows)

    def draw(self, painter: QPainter) -> None:
        viewport, ghost = self.plot.figure().viewport, self._ghost
        if self.dragged and ghost and ghost.viewport[:2] == viewport[:2]:
            painter.setPen(QPen(QColor(self.workspace.theme.muted), 1, Qt.PenStyle.DotLine))
            for line in ghost.lines.get(("boundary", self.workspace.theme.ink), []):
                painter.drawPolyline(polygon(line * (ghost.viewport.dx / viewport.dx)))


class Stroke(Gesture):
    """Acts at the press, and then at even steps along the pointer's path."""

    def __init__(
        self, canvas: "Canvas", start: QPointF, act: Callable[[list[QPointF], object], None]
    ) -> None:
        super().__init__(canvas, start)
        self._act, self._last, self._stride = act, start, canvas.radius / 3
        act([start], self)

    def drag(self, place: QPointF) -> None:
        path = QLineF(self._last, place)
        if count := int(path.length() / self._stride):
            self._last = place
            self._act([path.pointAt((k + 1) / count) for k in range(count)], self)


class BoxSelect(Gesture):
    def __init__(self, canvas: "Canvas", start: QPointF, kept: Ints, clicked: Ints) -> None:
        super().__init__(canvas, start)
        self._kept, self._clicked, self._box = kept, clicked, QRectF(start, start)
        self._document = self.workspace.document

    def drag(self, place: QPointF) -> None:
        self._box = QRectF(self.start, place).normalized()
        self.plot.update()

    def finish(self) -> None:
        if not self.workspace.document.same_points(self._document):
            return
        x, y = self.plot.figure().viewport.to_pixels(self._document.X)
        box = self._box
        chosen = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
        chosen[self._kept] = True
        if not self.dragged:
            chosen[self._clicked] = ~np.isin(self._clicked, self._kept)
        self.workspace.select(np.flatnonzero(chosen))

    def draw(self, painter: QPainter) -> None:
        colour = QColor(self.workspace.theme.accent)
        painter.setPen(QPen(colour, 1))
        colour.setAlpha(30)
        painter.setBrush(colour)
        painter.drawRect(self._box)


def _distances(canvas: "Canvas", place: QPointF) -> Floats:
    x, y = canvas.figure().viewport.to_pixels(canvas.workspace.document.X)
    return np.sqrt((x - place.x()) ** 2 + (y - place.y()) ** 2)


def _add(canvas: "Canvas", place: QPointF, label: int) -> None:
    point = canvas.snapped(np.array([canvas.point_at(place)]))
    canvas.workspace.edit(
        lambda document: document.added(point, min(label, len(document.classes) - 1))
    )


def _spray(canvas: "Canvas", places: list[QPointF], label: int, stroke: object) -> None:
    centres = np.repeat([complex(place.x(), place.y()) for place in places], 2)
    drops = centres + canvas.radius * np.sqrt(_random.random(len(centres))) * 1j ** (
        4 * _random.random(len(centres))
    )
    points = canvas.snapped(np.array([canvas.point_at(QPointF(z.real, z.imag)) for z in drops]))
    canvas.workspace.edit(
        lambda document: document.added(points, min(label, len(document.classes) - 1)), stroke
    )


def _erase(canvas: "Canvas", places: list[QPointF], stroke: object) -> None:
    """Everything within the radius of the segment from the first place to the last."""
    x, y = canvas.figure().viewport.to_pixels(canvas.workspace.document.X)
    x, y, path = x - places[0].x(), y - places[0].y(), places[-1] - places[0]
    along = ((x * path.x() + y * path.y()) / (QPointF.dotProduct(path, path) or 1)).clip(0, 1)
    rows = np.flatnonzero(
        (x - along * path.x()) ** 2 + (y - along * path.y()) ** 2 <= canvas.radius**2
    )
    if len(rows):
        canvas.workspace.edit(lambda document: document.removed(rows), stroke)
