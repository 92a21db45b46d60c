"""What the mouse does on the canvas. Each gesture is one undo step."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from svmgui.drawing.basics.memory import polygon
from svmgui.gui.stage.editable import EditablePlot
from svmgui.gui.state.workspace import NO_ROWS
from svmgui.gui.widgets.plot import GRAB_DISTANCE, Gesture, Pan
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import tr

_ON_A_POINT = 4  # pixels
_random = np.random.default_rng()


def begin_gesture(canvas: EditablePlot, place: QPointF, *, right: bool, extend: bool) -> Gesture:
    """What a press starts. `right` uses the previous class; `extend` keeps the selection."""
    workspace = canvas.workspace
    label = workspace.previous_class if right else workspace.current_class
    only_pans = canvas.tool == "select" or not workspace.document.can_place_points
    if not workspace.editable or (right and only_pans):
        return Pan(canvas, place)
    if canvas.tool == "brush":
        return Stroke(canvas, place, lambda at, stroke: _spray(canvas, at, label, stroke))
    if canvas.tool == "erase":
        return Stroke(canvas, place, lambda at, stroke: _erase(canvas, at, stroke))
    distances = _distances(canvas, place)
    nearest = distances.argmin(axis=0, keepdims=True) if len(distances) else NO_ROWS
    grabbed = nearest[distances[nearest] < GRAB_DISTANCE]
    if canvas.tool == "select":
        # Only what is selected already can be moved, so that no stray drag changes a row.
        if extend or not np.isin(grabbed, workspace.selection).any():
            return BoxSelect(canvas, place, workspace.selection if extend else NO_ROWS, grabbed)
        return Move(canvas, place, workspace.selection, int(grabbed[0]), None)
    if canvas.tool != "point":
        raise NotImplementedError(f"no gesture for the tool {canvas.tool!r}")
    if len(grabbed) and not right:
        return Move(canvas, place, grabbed, int(grabbed[0]), label)
    return AddOrPan(canvas, place, label)


class AddOrPan(Pan):
    """A click adds a point, and a drag pans."""

    def __init__(self, canvas: EditablePlot, start: QPointF, label: int) -> None:
        super().__init__(canvas, start)
        self._canvas = canvas
        self._label = label

    def finish(self) -> None:
        """Add the point, unless this was a drag."""
        if not self.dragged:
            _add(self._canvas, self.start, self._label)


class PickOrPan(Pan):
    """A click lights a point or puts it out, and a drag pans. No point is changed."""

    def __init__(self, canvas: EditablePlot, start: QPointF) -> None:
        super().__init__(canvas, start)
        self._canvas = canvas

    def finish(self) -> None:
        """Toggle the nearest point within reach, and any that lie just on it."""
        distances = _distances(self._canvas, self.start)
        if not self.dragged and (distances < GRAB_DISTANCE).any():
            nearest = np.flatnonzero(distances == distances.min())
            self.workspace.light(np.setxor1d(self.workspace.lit, nearest))


class Move(Gesture):
    """Drag points. The boundary as it was stays behind as a ghost."""

    def __init__(
        self, canvas: EditablePlot, start: QPointF, rows: Ints, held: int, label: int | None
    ) -> None:
        super().__init__(canvas, start)
        self._canvas = canvas
        self._rows = rows
        self._label = label
        self._expected = self.workspace.document
        self._origins = self._expected.X[rows]
        self._held = self._expected.X[held]
        self._grip = self._held - canvas.point_at(start)
        self._ghost: list[QPolygonF] = []
        self._ghost_view: Viewport | None = None
        if backdrop := canvas.backdrop:
            self._ghost_view = backdrop.order.viewport
            lines = backdrop.scene.picture.lines.get(("boundary", self.workspace.theme.ink), [])
            self._ghost = [polygon(line / backdrop.order.ratio) for line in lines]

    def drag(self, place: QPointF) -> None:
        """The held point follows the pointer, and the others keep their places beside it."""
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
        if QLineF(self.plot.place_of(tuple(self._held)), self.start).length() > _ON_A_POINT:
            _add(self._canvas, self.start, self._label)
        else:
            self.workspace.select(self._rows)

    def draw(self, painter: QPainter) -> None:
        """The ghost, while the view is the one that it was painted for."""
        if self.dragged and self._ghost_view == self.plot.figure().viewport:
            painter.setPen(QPen(QColor(self.workspace.theme.muted), 1, Qt.PenStyle.DotLine))
            for line in self._ghost:
                painter.drawPolyline(line)


class Stroke(Gesture):
    """Acts at the press, and then at even steps along the pointer's path."""

    def __init__(
        self, canvas: EditablePlot, start: QPointF, act: Callable[[list[QPointF], object], None]
    ) -> None:
        super().__init__(canvas, start)
        self._act = act
        self._done = QPointF()  # from the start to the last place
        self._stride = canvas.radius / 3
        act([start], self)

    def drag(self, place: QPointF) -> None:
        """Act along the way from the last place."""
        path = QLineF(self.start + self._done, place)
        if count := int(path.length() / self._stride):
            self._done = place - self.start
            self._act([path.pointAt((k + 1) / count) for k in range(count)], self)


class BoxSelect(Gesture):
    """A drag adds the points in a box to those `kept`. A click toggles the `clicked` one."""

    def __init__(self, canvas: EditablePlot, start: QPointF, kept: Ints, clicked: Ints) -> None:
        super().__init__(canvas, start)
        self._kept = kept
        self._clicked = clicked
        self._box = QRectF(start, start)
        self._document = self.workspace.document

    def drag(self, place: QPointF) -> None:
        """Stretch the box."""
        self._box = QRectF(self.start, place).normalized()
        self.plot.update()

    def finish(self) -> None:
        """Select, unless the points have changed meanwhile."""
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
        """The box so far."""
        colour = QColor(self.workspace.theme.accent)
        painter.setPen(QPen(colour, 1))
        colour.setAlpha(30)
        painter.setBrush(colour)
        painter.drawRect(self._box)


def _distances(canvas: EditablePlot, place: QPointF) -> Floats:
    x, y = canvas.figure().viewport.to_pixels(canvas.workspace.document.X)
    return np.sqrt((x - place.x()) ** 2 + (y - place.y()) ** 2)


def _add(canvas: EditablePlot, place: QPointF, label: int) -> None:
    if canvas.workspace.presenting and not canvas.is_double_click:  # it may well be a stray click
        canvas.workspace.tell(tr("Double-click to add a point."))
        return
    point = canvas.snapped(np.array([canvas.point_at(place)]))
    canvas.workspace.edit(
        lambda document: document.added(point, min(label, len(document.classes) - 1))
    )


def _spray(canvas: EditablePlot, places: list[QPointF], label: int, stroke: object) -> None:
    centres = np.repeat([complex(place.x(), place.y()) for place in places], 2)
    drops = centres + canvas.radius * np.sqrt(_random.random(len(centres))) * 1j ** (
        4 * _random.random(len(centres))
    )
    points = canvas.snapped(np.array([canvas.point_at(QPointF(z.real, z.imag)) for z in drops]))
    canvas.workspace.edit(
        lambda document: document.added(points, min(label, len(document.classes) - 1)), stroke
    )


def _erase(canvas: EditablePlot, places: list[QPointF], stroke: object) -> None:
    """Everything within the radius of the segment from the first place to the last."""
    x, y = canvas.figure().viewport.to_pixels(canvas.workspace.document.X)
    x = x - places[0].x()
    y = y - places[0].y()
    path = places[-1] - places[0]
    along = ((x * path.x() + y * path.y()) / (QPointF.dotProduct(path, path) or 1)).clip(0, 1)
    rows = np.flatnonzero(
        (x - along * path.x()) ** 2 + (y - along * path.y()) ** 2 <= canvas.radius**2
    )
    if len(rows):
        canvas.workspace.edit(lambda document: document.removed(rows), stroke)
