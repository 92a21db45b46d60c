"""The kernel trick: the points rise until a plane parts them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen

from svmgui.analysis.formula import COORDINATES
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.features.theory.lift.numbers import Lift, LiftedPoints, lift_of
from svmgui.features.theory.topic import Topic, TopicFigure, TopicPaper
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Slider, bind, button, holder, row
from svmgui.gui.workspace import Workspace
from svmgui.plot import key
from svmgui.plot.labels import Labels, draw_arrow
from svmgui.plot.markers import marker, polygon, ring
from svmgui.plot.paper.plate import Legend
from svmgui.plot.text import small_font
from svmgui.plot.viewport import axis_titles
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.language import joined, later, tr
from svmgui.runtime.watch import Watch

# The scene stands in a box from -1 to 1 each way, and from -_TOP to _TOP in height.
_TOP = 0.8
_FILLED = 0.88  # the share of the box that the points take
_REACH = math.sqrt(2)  # of the box's corners from its upright axis
_MOST_RINGS = 120
_LONGEST_NAME = 110  # pixels
_STEPS = 100  # of the slider
_DEGREES_TO_A_PIXEL = 0.5
_ARROWS = {
    Qt.Key.Key_Left: (-5, 0),
    Qt.Key.Key_Right: (5, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
_WHOLE_SPACE = later(
    "This is the whole feature space, turned so that w points up: {kernel} is the inner product "
    "of the features ({features})."
)
_NO_LIFT = later(
    "The linear kernel lifts nothing: its feature space is the plot itself. The height is the "
    "distance from the boundary, so the sheet stays flat."
)
_PART_OF_SPACE = later(
    "This is a view of the feature space, not all of it: each point stands over its place on "
    "the plot, at its height along w."
)


class Pose(NamedTuple):
    """From where the scene is seen, in degrees, and how far the points have risen, from 0 to 1."""

    turn: float = -28.0
    tilt: float = 17.0
    risen: float = 1.0

    def turned(self, turn: float, tilt: float) -> "Pose":
        """Return the pose turned and tilted by so many degrees, but never upside down."""
        return Pose((self.turn + turn) % 360, min(max(self.tilt + tilt, -90), 90), self.risen)

    def project(self, places: Floats) -> Floats:
        """Return how far each of the (3, n) places is to the right, up, and towards the eye."""
        turn = math.radians(self.turn)
        tilt = math.radians(self.tilt)
        x, y, height = places
        right = x * math.cos(turn) - y * math.sin(turn)
        away = x * math.sin(turn) + y * math.cos(turn)
        up = height * math.cos(tilt) + away * math.sin(tilt)
        return np.array([right, up, height * math.sin(tilt) - away * math.cos(tilt)])


class _Axis(NamedTuple):
    """An arrow between two `ends`. Its title goes just beyond the end of the `pointer`."""

    title: str
    ends: Floats
    pointer: Floats


@dataclass(frozen=True, eq=False)
class LiftFigure(TopicFigure):
    """A lift, seen in one pose. It is drawn with paths and text alone."""

    lift: Lift
    infos: list[ClassInfo]
    titles: tuple[str, str]  # of the canvas's axes
    value: str  # the word for what the machine computes, such as f
    pose: Pose

    def draw(self, painter: QPainter) -> None:
        """Draw all that is beyond the plane, the plane, all that is before it, and the words."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        lift = self.lift
        theme = self.theme
        risen = self.pose.risen
        level = self.level(risen)
        axes = self._axes()
        if not lift.features or risen < 0.5:  # the floor
            self._square(painter, -_TOP, _faint(theme.muted, 0.06), _faint(theme.muted, 0.3))
        painter.setPen(QPen(QColor(theme.muted), 1.1))
        for axis in axes:
            draw_arrow(painter, self._line(axis.ends))
        from_above = self.pose.tilt >= 0
        self._side(painter, above=not from_above)
        fill, edge = _faint(theme.accent, 0.17 * risen), _faint(theme.accent, risen)
        self._square(painter, level, fill, edge)
        painter.setPen(QPen(QColor(theme.ink), 1.5, c=Qt.PenCapStyle.RoundCap))
        self._segments(painter, self.boxed(lift.boundary, risen))
        self._side(painter, above=from_above)
        shafts = [np.linspace(axis.ends[:, 0], axis.ends[:, 1], 41).T for axis in axes]
        avoided = self._pixels(np.hstack([self.boxed(lift.points, risen), *shafts]))
        labels = Labels(painter, self._area.width(), self._area.height(), avoided, theme.paper)
        labels.font_size = round(min(max(self._unit / 14, 12), 18))
        for axis in axes:
            self._write(labels, axis, theme.ink)
        if risen > 0:
            corners = _corners(level)
            corner = corners[:, self.pose.project(corners)[0].argmax()]
            spot = _path(corner, corner)
            self._write(labels, _Axis(f"{self.value} = 0", spot, spot), theme.accent)
        self._key.draw(painter, QPointF(8, self._area.bottom()), theme)

    def boxed(self, places: LiftedPoints, risen: float) -> Floats:
        """Return the (3, n) places in the scene's box, when they have `risen` from its floor."""
        flat = self.lift.points.flat
        middle = (flat.min(axis=1, keepdims=True) + flat.max(axis=1, keepdims=True)) / 2
        on_floor = (places.flat - middle) * _FILLED / (np.abs(flat - middle).max() or 1.0)
        start = np.vstack([on_floor, np.full(on_floor.shape[1], -_TOP)])
        return start + risen * (self.in_box(places.lifted) - start)

    def level(self, risen: float) -> float:
        """The plane's height in the box. It rises with the points, so it always parts them."""
        return -_TOP + risen * (float(self.in_box(np.zeros((3, 1)))[2, 0]) + _TOP)

    def in_box(self, lifted: Floats) -> Floats:
        """Return where (3, n) places of the feature space are in the scene's box."""
        middle, scale = self._frame
        return (lifted - middle) * scale

    @cached_property
    def ringed(self) -> Flags:
        """The support vectors, unless there are so many that rings would hide the points."""
        return self.lift.support & (self.lift.support.sum() <= _MOST_RINGS)

    @cached_property
    def _frame(self) -> tuple[Floats, Floats]:
        lift = self.lift
        held = lift.points.lifted
        if lift.features:
            held = np.hstack([held, lift.features.origin])
        low = held.min(axis=1)
        high = held.max(axis=1)
        low[2] = min(low[2], 0)
        high[2] = max(high[2], 0)
        across = (high - low)[:2].max() / 2 / _FILLED or 1.0
        up = (high - low)[2] / 2 / _FILLED / _TOP or 1.0
        # An explicit map keeps its true shape. Other views stretch the height to fill the box.
        reach = [max(across, up)] * 3 if lift.features else [across, across, up]
        return (low + high)[:, np.newaxis] / 2, 1 / np.array(reach)[:, np.newaxis]

    @cached_property
    def _key(self) -> key.KeyBlock:
        infos = [self.infos[k] for k in np.unique(self.lift.labels)]
        classes = key.class_marks(infos, self.infos, _LONGEST_NAME)
        rings = [key.translated(key.FREE)] if self.ringed.any() else []
        return key.in_rows(self.size.width() - 16, [*classes, *rings])

    @cached_property
    def _area(self) -> QRectF:
        """The room for the scene, above the key."""
        return QRectF(0, 0, self.size.width(), self.size.height() - 4 - self._key.size.height())

    @cached_property
    def _unit(self) -> float:
        """The pixels to one unit of the scene's box."""
        tilt = math.radians(self.pose.tilt)
        tall = _TOP * math.cos(tilt) + _REACH * abs(math.sin(tilt))
        return max(min((self._area.width() - 8) / _REACH, (self._area.height() - 40) / tall) / 2, 1)

    def _axes(self) -> list[_Axis]:
        lift = self.lift
        is_up = self.pose.risen >= 0.5
        if lift.features and is_up:
            origin = self.in_box(lift.features.origin)[:, 0]
            named = zip(lift.features.map.names, lift.features.directions.T, strict=True)
            return [_axis_to_the_wall(title, origin, direction) for title, direction in named]

        # Along the floor's two near edges and up its leftmost corner, clear of the points.
        corners = _corners(-_TOP)
        x, y, _ = corners[:, self.pose._replace(tilt=0).project(corners)[2].argmax()]
        across, along = self.titles
        axes = [
            _Axis(across, _path((-1, y, -_TOP), (1, y, -_TOP)), _path((0, 0, 0), (0, y, -_TOP))),
            _Axis(along, _path((x, -1, -_TOP), (x, 1, -_TOP)), _path((0, 0, 0), (x, 0, -_TOP))),
        ]
        if is_up:
            x, y, _ = corners[:, self.pose.project(corners)[0].argmin()]
            upright = _path((x, y, -_TOP), (x, y, _TOP))
            axes.append(_Axis(f"{self.value} / ‖w‖", upright, upright))
        return axes

    def _side(self, painter: QPainter, *, above: bool) -> None:
        """Draw the mesh and the points that are on one side of the plane."""
        lift = self.lift
        theme = self.theme
        middles = lift.mesh.lifted[2].reshape(-1, 2).mean(axis=1)
        mesh = self.boxed(lift.mesh, self.pose.risen)
        painter.setPen(QPen(_faint(theme.muted, 0.4), 0.6))
        self._segments(painter, mesh[:, ((middles > 0) == above).repeat(2)])

        places = self.boxed(lift.points, self.pose.risen)
        x, y = self._pixels(places)
        radius = round(min(max(self._unit / 9 / len(x) ** 0.25, 2.4), 5.5), 1)
        symbols = [marker(info, radius, theme) for info in self.infos]
        circle = ring("free", radius, theme)
        far_first = self.pose.project(places)[2].argsort()
        for i in far_first[(lift.points.lifted[2, far_first] > 0) == above]:
            if self.ringed[i]:
                circle.draw(painter, x[i], y[i])
            symbols[lift.labels[i]].draw(painter, x[i], y[i])

    def _pixels(self, places: Floats) -> Floats:
        right, up, _ = self.pose.project(places) * self._unit
        return np.array([self._area.center().x() + right, self._area.center().y() - up])

    def _segments(self, painter: QPainter, ends: Floats) -> None:
        """Draw the segments between pairs of `ends`, but only those that stay within the box."""
        inside = (np.abs(ends).T - [1, 1, _TOP] < 1e-9).reshape(-1, 6).all(axis=1)
        lines = self._pixels(ends).T.reshape(-1, 4)[inside]
        painter.drawLines([QLineF(*line) for line in lines.tolist()])

    def _square(self, painter: QPainter, height: float, fill: QColor, edge: QColor) -> None:
        painter.setPen(QPen(edge, 1))
        painter.setBrush(fill)
        painter.drawPolygon(polygon(self._pixels(_corners(height))))

    def _line(self, ends: Floats) -> QLineF:
        return QLineF(*self._pixels(ends).T.ravel().tolist())

    def _write(self, labels: Labels, axis: _Axis, colour: str) -> None:
        """Write an axis's title just beyond its pointer, or else as near as there is room."""
        metrics = QFontMetricsF(small_font(labels.font_size))
        text = metrics.elidedText(axis.title, Qt.TextElideMode.ElideMiddle, self._area.width() / 2)
        line = self._line(axis.pointer)
        outward = QLineF.fromPolar(1, line.angle() if line.length() else 60)
        gap = np.array([outward.dx(), outward.dy()]) * np.add(labels.half_size(text), 11)
        labels.near(text, gap + line.p2().toTuple(), colour)


def _corners(height: float) -> Floats:
    return np.array([[-1, 1, 1, -1], [-1, -1, 1, 1], [height] * 4])


def _path(start: ArrayLike, end: ArrayLike) -> Floats:
    return np.column_stack([start, end])


def _axis_to_the_wall(title: str, origin: Floats, direction: Floats) -> _Axis:
    """Return an axis that goes a little beyond the box, so that its title clears the points."""
    walls = np.copysign([1.2, 1.2, _TOP], direction)
    with np.errstate(divide="ignore"):
        length = ((walls - origin) / direction).min()
    ends = _path(origin, origin + length * direction)
    return _Axis(title, ends, ends)


def _faint(colour: str, opacity: float) -> QColor:
    faint = QColor(colour)
    faint.setAlphaF(opacity)
    return faint


class LiftView(TopicPaper[LiftFigure]):
    """Shows the lift, which a drag or the arrow keys turn."""

    paper_size = QSize(520, 440)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Feature space"), 250, 1.05)
        self.pose = Pose()
        self._held = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip(tr("Drag, or press the arrow keys, to turn it"))

    def strike(self, pose: Pose) -> None:
        """Show the figure in this pose."""
        self.pose = pose
        if self.figure and self.figure.pose != pose:
            self.show_figure(replace(self.figure, pose=pose))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self.place_of(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (self.place_of(event) - self._held) * _DEGREES_TO_A_PIXEL
        self._held = self.place_of(event)
        self.strike(self.pose.turned(moved.x(), moved.y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if degrees := _ARROWS.get(Qt.Key(event.key())):
            self.strike(self.pose.turned(*degrees))
        else:
            super().keyPressEvent(event)


class LiftTopic(Topic[Lift]):
    """The machine's points in three dimensions, with its plane."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        workspace = self.workspace
        self.view = LiftView(workspace)
        self.play = button(tr("Lift"), self._play, tr("Let the points rise from the plane"))
        name = tr("How far the points have risen")
        self.slider = Slider(name, 0, _STEPS, lambda at: workspace.change_panels(risen=at / _STEPS))
        self.rising = QVariantAnimation(self, duration=1600, startValue=0, endValue=_STEPS)
        self.rising.valueChanged.connect(self.slider.setValue)
        self.slider.actionTriggered.connect(self.rising.stop)
        self.lay_out(self.view, holder(row(self.play, self.slider)))
        bind(workspace, self.slider, value=lambda: round(workspace.panels.risen * _STEPS))
        workspace.opened.connect(self._stand_still)
        workspace.changed.connect(self._follow_panels)
        self._follow_panels()

    def work(self, fit: Fit, data: Dataset) -> Callable[[Watch], Lift]:
        """Lift the points, or say why this machine has no feature space."""
        return partial(lift_of, fit.model.shifted(0.0), data, self.machine)

    def present(self, fit: Fit, found: Lift) -> Legend:
        """Draw the lift, and say how much of the feature space it shows."""
        model = fit.model
        if found.features:
            kernel, names, _ = found.features.map
            notes = [tr(_WHOLE_SPACE, kernel=kernel, features=", ".join(names))]
        else:
            notes = [tr(_NO_LIFT if model.settings.kernel_info.is_linear else _PART_OF_SPACE)]
        titles = axis_titles(fit.document) or COORDINATES
        if found.features and model.scaling != Scaling():
            notes.append(tr("x₁ and x₂ are the plot's axes, standardised."))
        if model.strategy.is_joint:
            facts = tr("The score is 0 on the plane. A boundary lies where two scores are equal.")
        elif model.shift:
            facts = tr(
                "A point is above the plane exactly when f > 0, before the threshold is moved."
            )
        else:
            facts = tr("A point is above the plane exactly when f > 0.")
        self.facts.setText(facts)
        self.note.setText(joined(*notes, found.sample.note))
        value = tr("score") if model.strategy.is_joint else "f"
        self.view.show_figure(LiftFigure(found, fit.infos, titles, value, self.view.pose))
        caption = joined(facts, self.note.text())
        return Legend(self.titled(tr("The feature space"), fit), caption=caption)

    def _play(self) -> None:
        self.rising.stop()
        self.slider.setValue(0)
        self.rising.start()

    def _stand_still(self) -> None:
        self.rising.stop()
        self.view.strike(Pose(risen=self.workspace.panels.risen))

    def _follow_panels(self) -> None:
        self.view.strike(self.view.pose._replace(risen=self.workspace.panels.risen))
