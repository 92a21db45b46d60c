"""The canvas's tools, and the gestures that they start. Each gesture is one undo step."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QPolygonF, QTransform

from svmgui.document.document import MIXED_AXES
from svmgui.document.history import Origin
from svmgui.gui.widgets.plot import GRAB_DISTANCE, Gesture, Pan, Plot
from svmgui.gui.workspace import NO_ROWS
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
_SHORTEST = 24  # pixels between the handles of the user's line
_ON_THE_LINE = 5  # pixels
_STEP = 2  # pixels for a key
_TURN = 1  # degrees for a key
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
_ON_A_POINT = 4  # pixels
_random = np.random.default_rng()


@dataclass
class _Chosen:
    """What the user has chosen. The workspace keeps it, so it outlasts a change of language."""

    tool: str = "point"
    radius: float = 24.0
    snap: bool = False
    first_tool_for: Origin | None = None  # the work whose first tool has been taken up
    explained_for: Origin | None = None  # the work of which it was said why a click adds nothing


class Tools:
    """The tool in hand, its radius, and whether points snap to a grid."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._workspace = plot.workspace
        self._chosen = plot.workspace.kept(_Chosen)

    @property
    def tool(self) -> str:
        """The tool in hand, or its stand-in. A presentation has no toolbar to put a brush away."""
        tool = self._chosen.tool
        tool = "point" if self._workspace.presenting and tool in _STROKING else tool
        return "select" if self.why_no_tool(tool) else tool

    @property
    def reach(self) -> float | None:
        """The radius of the brush or the eraser in pixels, if one of them is in hand."""
        return self._chosen.radius if self.tool in _STROKING else None

    @property
    def snap(self) -> bool:
        """Whether added and moved points go to the grid."""
        return self._chosen.snap and not self.why_no_snap()

    def why_no_tool(self, tool: str) -> str:
        """Return the reason that this tool cannot be used on these axes, or else ""."""
        document = self._workspace.document
        if tool not in _PLACING or document.can_place_points:
            return ""
        return tr(MIXED_AXES if document.has_mixed_axes else _ONE_COLUMN)

    def why_no_snap(self) -> str:
        """Return the reason that there is no grid on these axes, or else ""."""
        if any(self._workspace.document.log_axes):
            return tr("A log axis has no even grid to snap to.")
        return self.why_no_tool("point")

    def use_tool(self, tool: str) -> None:
        """Take up "point", "brush", "erase" or "select"."""
        self._chosen.tool = tool
        self._show_change()

    def resize_tool(self, factor: float) -> None:
        """Multiply the brush's and eraser's radius, within limits."""
        radius = self._chosen.radius * factor
        self._chosen.radius = min(max(radius, _SMALLEST_RADIUS), _LARGEST_RADIUS)
        self._show_change()

    def use_snap(self, snap: bool) -> None:
        """Turn the grid on or off."""
        self._chosen.snap = snap
        self._show_change()

    def take_first_tool(self) -> None:
        """Pick the tool for newly opened work. A click on a real table must not invent a row."""
        workspace = self._workspace
        origin, document = workspace.origin, workspace.document
        if origin is self._chosen.first_tool_for:
            return
        self._chosen.first_tool_for = origin
        has_more_columns = document.features is not None or bool(document.own_cells.names)
        if origin.is_table or (has_more_columns and not (origin.is_sample or workspace.step)):
            self.use_tool("select")
        elif self._chosen.tool == "select":
            self.use_tool("point")

    def begin(
        self, place: QPointF, *, right: bool = False, extend: bool, is_double: bool
    ) -> Gesture:
        """Return the gesture that a press starts. The `right` button uses the previous class.

        With `extend`, the gesture adds to the selection.
        """
        plot = self._plot
        workspace = self._workspace
        if workspace.is_picking:
            return _ClickOrPan(plot, place, self._light_nearest)
        if not right:
            if held := held_at(plot, place):
                return _MoveLine(plot, place, held)
            self._explain_stand_in()
        tool = self.tool
        only_pans = tool == "select" or not workspace.document.can_place_points
        if not workspace.editable or (right and only_pans):
            return Pan(plot, place)
        label = workspace.previous_class if right else workspace.current_class
        if reach := self.reach:
            act = partial(self._spray, label) if tool == "brush" else self._erase
            return _Stroke(plot, place, reach / 3, act)
        distances = _distances(plot, place)
        nearest = distances.argmin(axis=0, keepdims=True) if len(distances) else NO_ROWS
        grabbed = nearest[distances[nearest] < GRAB_DISTANCE]
        if tool == "select":
            # Only what is selected already can be moved, so that no stray drag changes a row.
            if extend or not np.isin(grabbed, workspace.selection).any():
                return _BoxSelect(plot, place, workspace.selection if extend else NO_ROWS, grabbed)
            return _Move(plot, place, workspace.selection, int(grabbed[0]), self._snapped, None)
        if tool != "point":
            raise NotImplementedError(f"no gesture for the tool {tool!r}")
        add = partial(self._click, label, is_double)
        if len(grabbed) and not right:
            return _Move(plot, place, grabbed, int(grabbed[0]), self._snapped, add)
        return _ClickOrPan(plot, place, add)

    def draw_grid(self, painter: QPainter, figure: Figure) -> None:
        """Draw the grid that points snap to, in pixels within the plot."""
        view = figure.viewport
        step_x, step_y = _grid_steps(view)
        colour = QColor(figure.theme.muted)
        colour.setAlpha(45)
        painter.setPen(QPen(colour, 0))
        columns = np.arange(-view.left % step_x / view.dx, view.width, step_x / view.dx).tolist()
        rows = np.arange(view.top % step_y / view.dy, view.height, step_y / view.dy).tolist()
        painter.drawLines(
            [QLineF(x, 0, x, view.height) for x in columns]
            + [QLineF(0, y, view.width, y) for y in rows]
        )

    def _show_change(self) -> None:
        self._plot.update()
        self._workspace.announce()

    def _explain_stand_in(self) -> None:
        """Say why a click adds no point, once for each piece of work."""
        reason = self.why_no_tool(self._chosen.tool)
        if reason and self._chosen.explained_for is not self._workspace.origin:
            self._chosen.explained_for = self._workspace.origin
            self._workspace.tell(reason)

    def _snapped(self, points: Floats) -> Floats:
        """Round points to the grid if that is on, or else to the digits that a pixel can tell."""
        viewport = self._plot.figure().viewport
        fine = [
            10.0 ** math.floor(math.log10(max(unit, 1e-300) / 2))
            for unit in (viewport.dx, viewport.dy)
        ]
        steps = np.array(_grid_steps(viewport) if self.snap else fine)
        multiples = np.round(points / steps)
        places = np.where(steps < 1, multiples / np.round(1 / steps).clip(1), multiples * steps)
        for axis in np.flatnonzero(self._workspace.document.log_axes):
            places[..., axis] = np.vectorize(rounded_place)(points[..., axis], fine[axis])
        return places + 0.0

    def _add(self, places: list[QPointF], label: int, stroke: object = None) -> None:
        points = self._snapped(np.array([self._plot.point_at(place) for place in places]))
        self._workspace.edit(
            lambda document: document.added(points, min(label, len(document.classes) - 1)), stroke
        )

    def _click(self, label: int, is_double: bool, place: QPointF) -> None:
        if self._workspace.presenting and not is_double:  # it may well be a stray click
            self._workspace.tell(tr("Double-click to add a point."))
        else:
            self._add([place], label)

    def _spray(self, label: int, places: list[QPointF], stroke: object) -> None:
        """Add two points for each place, spread evenly over the brush's disc."""
        centres = np.repeat([complex(place.x(), place.y()) for place in places], 2)
        areas, turns = _random.random((2, len(centres)))
        drops = centres + self._chosen.radius * np.sqrt(areas) * np.exp(2j * np.pi * turns)
        self._add([QPointF(drop.real, drop.imag) for drop in drops], label, stroke)

    def _erase(self, places: list[QPointF], stroke: object) -> None:
        """Remove all points within the radius of the segment from the first place to the last."""
        x, y = _offsets(self._plot, places[0])
        path = places[-1] - places[0]
        along = ((x * path.x() + y * path.y()) / (QPointF.dotProduct(path, path) or 1)).clip(0, 1)
        squares = (x - along * path.x()) ** 2 + (y - along * path.y()) ** 2
        if len(rows := np.flatnonzero(squares <= self._chosen.radius**2)):
            self._workspace.edit(lambda document: document.removed(rows), stroke)

    def _light_nearest(self, place: QPointF) -> None:
        """Light the nearest point within reach and any that lie just on it, or put them out."""
        distances = _distances(self._plot, place)
        if (distances < GRAB_DISTANCE).any():
            nearest = np.flatnonzero(distances == distances.min())
            self._workspace.light(np.setxor1d(self._workspace.lit, nearest))


class _ClickOrPan(Pan):
    """A drag pans, and a click calls `click` with its place."""

    def __init__(self, plot: Plot, start: QPointF, click: Callable[[QPointF], None]) -> None:
        super().__init__(plot, start)
        self._click = click

    def finish(self) -> None:
        if not self.dragged:
            self._click(self.start)


class _Move(Gesture):
    """Drags these `rows` by the `held` one. The boundary as it was stays behind as a ghost."""

    def __init__(
        self,
        plot: Plot,
        start: QPointF,
        rows: Ints,
        held: int,
        snapped: Callable[[Floats], Floats],
        add: Callable[[QPointF], None] | None,
    ) -> None:
        super().__init__(plot, start)
        self._rows = rows
        self._snapped = snapped
        self._add = add
        self._expected = self.workspace.document
        self._origins = self._expected.X[rows]
        self._held = self._expected.X[held]
        self._grip = self._held - plot.point_at(start)
        self._ghost: list[QPolygonF] = []
        self._ghost_view: Viewport | None = None
        if backdrop := plot.backdrop:
            self._ghost_view = backdrop.order.viewport
            lines = backdrop.scene.picture.lines.get(("boundary", self.workspace.theme.ink), [])
            self._ghost = [polygon(line / backdrop.order.ratio) for line in lines]

    def drag(self, place: QPointF) -> None:
        """The held point follows the pointer, and the others keep their places beside it."""
        if not self.workspace.document.same_points(self._expected):  # undone in mid-drag, say
            return
        target = self._snapped(self._grip + self.plot.point_at(place))
        places = (self._origins - self._held) + target
        self.workspace.edit(lambda document: document.moved(self._rows, places), self)
        self._expected = self.workspace.document

    def finish(self) -> None:
        """A click beside a point adds one, so that crowded places can be filled; on it, selects."""
        is_unchanged = self.workspace.document.same_points(self._expected)
        if self.dragged or not (self._add and is_unchanged):
            return
        if QLineF(self.plot.place_of(tuple(self._held)), self.start).length() > _ON_A_POINT:
            self._add(self.start)
        else:
            self.workspace.select(self._rows)

    def draw(self, painter: QPainter) -> None:
        """Draw the ghost, while the view is the one that it was painted for."""
        if self.dragged and self._ghost_view == self.plot.figure().viewport:
            painter.setPen(QPen(QColor(self.workspace.theme.muted), 1, Qt.PenStyle.DotLine))
            for line in self._ghost:
                painter.drawPolyline(line)


class _Stroke(Gesture):
    """Acts at the press, and then every `stride` pixels along the pointer's path."""

    def __init__(
        self,
        plot: Plot,
        start: QPointF,
        stride: float,
        act: Callable[[list[QPointF], object], None],
    ) -> None:
        super().__init__(plot, start)
        self._act = act
        self._done = QPointF()  # from the start to the last place
        self._stride = stride
        act([start], self)

    def drag(self, place: QPointF) -> None:
        """Act along the way from the last place."""
        path = QLineF(self.start + self._done, place)
        if count := int(path.length() / self._stride):
            self._done = place - self.start
            self._act([path.pointAt((k + 1) / count) for k in range(count)], self)


class _BoxSelect(Gesture):
    """A drag adds the points in a box to those `kept`. A click toggles the `clicked` one."""

    def __init__(self, plot: Plot, start: QPointF, kept: Ints, clicked: Ints) -> None:
        super().__init__(plot, start)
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
        """Draw the box so far."""
        colour = QColor(self.workspace.theme.accent)
        painter.setPen(QPen(colour, 1))
        colour.setAlpha(30)
        painter.setBrush(colour)
        painter.drawRect(self._box)


class _MoveLine(Gesture):
    """Drags the `held` handles of the user's line: one to turn the line, or both to move it."""

    def __init__(self, plot: Plot, start: QPointF, held: tuple[str, ...]) -> None:
        super().__init__(plot, start)
        self._offsets = {name: at - start for name, at in _handles(plot).items() if name in held}

    def drag(self, place: QPointF) -> None:
        """Have the handles follow the pointer."""
        _put(self.plot, {name: place + offset for name, offset in self._offsets.items()})


def held_at(plot: Plot, place: QPointF) -> tuple[str, ...]:
    """Name the handles that a press here would take. A point that lies on the line comes first."""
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
    is_on_line = (
        abs(QPointF.dotProduct(place - line.p1(), normal.p2() - normal.p1())) <= _ON_THE_LINE
    )
    if is_on_line and not (_distances(plot, place) < GRAB_DISTANCE).any():
        return tuple(handles)
    return ()


def nudge(plot: Plot, event: QKeyEvent) -> bool:
    """Move the user's line by an arrow key, or with Shift turn it. Say whether the key was used."""
    handles = _handles(plot)
    if not handles or event.key() not in ARROWS:
        return False
    arrow = ARROWS[event.key()]
    if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        middle = QLineF(*handles.values()).center()
        turn = QTransform().rotate(_TURN * (arrow.x() + arrow.y()))
        _put(plot, {name: middle + turn.map(place - middle) for name, place in handles.items()})
    else:
        _put(plot, {name: place + arrow * _STEP for name, place in handles.items()})
    return True


def _handles(plot: Plot) -> dict[str, QPointF]:
    """Return the places of the line's handles by their fields' names, if a line is shown."""
    line = plot.workspace.own_line
    if line is None or plot.backdrop is None:
        return {}
    return {"first": plot.place_of(line.first), "second": plot.place_of(line.second)}


def _put(plot: Plot, places: dict[str, QPointF]) -> None:
    """Move handles, unless they would come so close together that the line has no direction."""
    handles = _handles(plot)
    if not handles:  # put away in mid-drag
        return
    length = QLineF(*(handles | places).values()).length()
    if len(places) == len(handles) or length >= _SHORTEST:
        plot.workspace.change_line(**{name: plot.point_at(at) for name, at in places.items()})


def _offsets(plot: Plot, place: QPointF) -> Floats:
    """Return the (2, n) pixels from a place to each of the document's points."""
    pixels = plot.figure().viewport.to_pixels(plot.workspace.document.X)
    return pixels - [[place.x()], [place.y()]]


def _distances(plot: Plot, place: QPointF) -> Floats:
    x, y = _offsets(plot, place)
    return np.sqrt(x**2 + y**2)


def _grid_steps(viewport: Viewport) -> list[float]:
    """Return the grid's step on each axis: finer than the ticks, and in line with them."""
    steps = [round_step(TICK_SPACING * unit) for unit in (viewport.dx, viewport.dy)]
    return [round_step(step / 5.5) if f"{step:e}"[0] == "5" else step / 2 for step in steps]
