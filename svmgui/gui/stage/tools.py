"""What the mouse does on the canvas. Each gesture is one undo step."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QPolygonF, QTransform

from svmgui.document.document import MIXED_AXES
from svmgui.gui.widgets.plot import GRAB_DISTANCE, Gesture, Pan, Plot
from svmgui.gui.workspace import NO_ROWS, Workspace
from svmgui.plot.figure import TICK_SPACING, Figure
from svmgui.plot.markers import polygon
from svmgui.plot.viewport import Viewport, round_step, rounded_place
from svmgui.runtime.arrays import Floats, Ints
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


_SHORTEST = 24  # pixels between the handles
_ON_THE_LINE = 5  # pixels
_STEP = 2  # pixels for a key
_TURN = 1  # degrees for a key
_ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class MoveLine(Gesture):
    """Drags the `held` handles: one to turn the line, or both to move it."""

    def __init__(self, plot: Plot, start: QPointF, held: tuple[str, ...]) -> None:
        super().__init__(plot, start)
        self._offsets = {name: at - start for name, at in _handles(plot).items() if name in held}

    def drag(self, place: QPointF) -> None:
        """They follow the pointer."""
        _put(self.plot, {name: place + offset for name, offset in self._offsets.items()})


def held_at(plot: Plot, place: QPointF) -> tuple[str, ...]:
    """The handles that a press here would take. A point that lies on the line comes first."""
    handles = _handles(plot)
    if not handles:
        return ()
    for name, handle in handles.items():
        if QLineF(handle, place).length() <= GRAB_DISTANCE:
            return (name,)
    line = QLineF(*handles.values())
    if QLineF(line.center(), place).length() <= GRAB_DISTANCE:
        return tuple(handles)
    normal = line.normalVector().unitVector()
    if abs(QPointF.dotProduct(place - line.p1(), normal.p2() - normal.p1())) <= _ON_THE_LINE:
        x, y = plot.figure().viewport.to_pixels(plot.workspace.document.X)
        if not (np.hypot(x - place.x(), y - place.y()) < GRAB_DISTANCE).any():
            return tuple(handles)
    return ()


def nudge(plot: Plot, event: QKeyEvent) -> bool:
    """An arrow moves the line, and with Shift turns it. Returns whether the key was used."""
    handles = _handles(plot)
    if not handles or event.key() not in _ARROWS:
        return False
    arrow = _ARROWS[event.key()]
    if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        middle = QLineF(*handles.values()).center()
        turn = QTransform().rotate(_TURN * (arrow.x() + arrow.y()))
        _put(plot, {name: middle + turn.map(place - middle) for name, place in handles.items()})
    else:
        _put(plot, {name: place + arrow * _STEP for name, place in handles.items()})
    return True


def _handles(plot: Plot) -> dict[str, QPointF]:
    """By their fields in the line. Empty if none is shown."""
    line = plot.workspace.own_line
    if line is None or plot.backdrop is None:
        return {}
    return {"first": plot.place_of(line.first), "second": plot.place_of(line.second)}


def _put(plot: Plot, places: dict[str, QPointF]) -> None:
    """One handle is kept from coming so close to the other that the line has no direction."""
    handles = _handles(plot)
    if not handles:  # put away in mid-drag
        return
    length = QLineF(*(handles | places).values()).length()
    if len(places) == len(handles) or length >= _SHORTEST:
        plot.workspace.change_line(**{name: plot.point_at(at) for name, at in places.items()})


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
