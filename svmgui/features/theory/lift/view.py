"""The kernel trick: the points rise until a plane parts them."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, QSignalBlocker, QSize, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen

from svmgui.analysis.formula import COORDINATES
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.features.theory.lift.numbers import Lift, LiftedPoints, lift_of
from svmgui.features.theory.topic import DrawnTopic, TopicPaper
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Choice, Slider, button, holder, row
from svmgui.gui.workspace import Workspace
from svmgui.plot import key
from svmgui.plot.markers import marker, polygon, ring
from svmgui.plot.palette import KeyEntry
from svmgui.plot.paper.plate import Legend
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import axis_titles
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.language import joined, later, tr

_SQUARES = ("x₁²", "√2 x₁x₂", "x₂²")
_SPREAD = (later("direction 1"), later("direction 2"))
# The scene stands in a box from -1 to 1 each way, and from -_TOP to _TOP in height.
_TOP = 0.8
_FILLED = 0.88  # the share of the box that the points take
_SQUARE = np.array([[-1.0, 1, 1, -1], [-1, -1, 1, 1]])
_REACH = math.sqrt(2)  # of the box's corners from its upright axis
_MOST_RINGS = 120
_LONGEST_NAME = 110  # pixels
_CLEARANCE = 6  # between a title and the middle of a point
_SHIFTS = sorted(product(range(-72, 73, 6), repeat=2), key=lambda shift: math.hypot(*shift))


class Pose(NamedTuple):
    """From where the scene is seen, in degrees, and how far the points have risen, from 0 to 1."""

    turn: float = -28.0
    tilt: float = 17.0
    risen: float = 1.0

    def turned(self, turn: float, tilt: float) -> "Pose":
        """By so many degrees more. It stops short of going upside down."""
        return Pose((self.turn + turn) % 360, min(max(self.tilt + tilt, -90), 90), self.risen)

    def project(self, places: Floats) -> Floats:
        """(3, n) places, to how far each is to the right, up, and towards the eye."""
        turn = math.radians(self.turn)
        tilt = math.radians(self.tilt)
        x, y, height = places
        right = x * math.cos(turn) - y * math.sin(turn)
        away = x * math.sin(turn) + y * math.cos(turn)
        up = height * math.cos(tilt) + away * math.sin(tilt)
        return np.array([right, up, height * math.sin(tilt) - away * math.cos(tilt)])


@dataclass(frozen=True, eq=False)
class LiftFigure:
    """A lift with its names. `value` is the word for what the machine computes, such as f."""

    lift: Lift
    infos: list[ClassInfo]
    titles: tuple[str, str]  # of the canvas's axes
    value: str

    def draw(self, painter: QPainter, size: QSize, pose: Pose, theme: Theme) -> None:
        """With paths and text alone. The key goes below."""
        width = size.width() - 16
        entries = self._key()
        key_height = key.rows_needed(entries, width) * key.ROW
        key_top = size.height() - 4 - key_height
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _Painting(self, painter, QRectF(0, 0, size.width(), key_top), pose, theme).draw()
        key.draw_key(painter, QRectF(8, key_top, width, key_height), entries, theme)

    def boxed(self, places: LiftedPoints, risen: float) -> Floats:
        """(3, n) in the scene's box, on their way up from its floor."""
        flat = self.lift.points.flat
        middle = (flat.min(axis=1, keepdims=True) + flat.max(axis=1, keepdims=True)) / 2
        on_floor = (places.flat - middle) * _FILLED / (np.abs(flat - middle).max() or 1.0)
        start = np.vstack([on_floor, np.full(on_floor.shape[1], -_TOP)])
        return start + risen * (self.in_box(places.lifted) - start)

    def level(self, risen: float) -> float:
        """The plane's height in the box. It rises with the points, so it always parts them."""
        return -_TOP + risen * (float(self.in_box(np.zeros((3, 1)))[2, 0]) + _TOP)

    def in_box(self, lifted: Floats) -> Floats:
        """(3, n) places after the lift, in the scene's box."""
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
        reach = [max(across, up)] * 3 if lift.view == "squares" else [across, across, up]
        return (low + high)[:, np.newaxis] / 2, 1 / np.array(reach)[:, np.newaxis]

    def _key(self) -> list[KeyEntry]:
        infos = [self.infos[k] for k in np.unique(self.lift.labels)]
        entries: list[KeyEntry] = [*key.class_marks(infos, self.infos, _LONGEST_NAME)]
        return [*entries, key.translated(key.FREE)] if self.ringed.any() else entries


class _Axis(NamedTuple):
    """An arrow between two `ends`. Its title goes just beyond the end of the `pointer`."""

    title: str
    ends: Floats
    pointer: Floats


class _Painting:
    """One frame: all that is beyond the plane, then the plane, then all that is before it."""

    def __init__(
        self, figure: LiftFigure, painter: QPainter, area: QRectF, pose: Pose, theme: Theme
    ) -> None:
        self._figure = figure
        self._painter = painter
        self._area = area
        self._pose = pose
        self._theme = theme
        self._level = figure.level(pose.risen)
        tilt = math.radians(pose.tilt)
        tall = _TOP * math.cos(tilt) + _REACH * abs(math.sin(tilt))
        self._unit = max(min((area.width() - 8) / _REACH, (area.height() - 40) / tall) / 2, 1)
        self._written: list[QRectF] = []

    def draw(self) -> None:
        lift = self._figure.lift
        theme = self._theme
        risen = self._pose.risen
        axes = self._axes()
        has_floor = lift.view != "squares" or risen < 0.5
        if has_floor:
            self._square(-_TOP, _faint(theme.muted, 0.06), _faint(theme.muted, 0.3))
        self._painter.setPen(QPen(QColor(theme.muted), 1.1))
        for axis in axes:
            self._arrow(axis.ends)
        from_above = self._pose.tilt >= 0
        self._side(above=not from_above)
        self._square(self._level, _faint(theme.accent, 0.17 * risen), _faint(theme.accent, risen))
        self._painter.setPen(QPen(QColor(theme.ink), 1.5, c=Qt.PenCapStyle.RoundCap))
        self._segments(self._figure.boxed(lift.boundary, risen))
        self._side(above=from_above)
        for axis in axes:
            self._write(axis, theme.ink)
        if risen > 0:
            corners = np.vstack([_SQUARE, np.full(4, self._level)])
            corner = corners[:, self._pose.project(corners)[0].argmax()]
            spot = _path(corner, corner)
            self._write(_Axis(f"{self._figure.value} = 0", spot, spot), theme.accent)

    def _axes(self) -> list[_Axis]:
        figure = self._figure
        lift = figure.lift
        is_up = self._pose.risen >= 0.5
        if lift.features and is_up:
            origin = figure.in_box(lift.features.origin)[:, 0]
            named = zip(_SQUARES, lift.features.directions.T, strict=True)
            return [_axis_to_the_wall(title, origin, direction) for title, direction in named]

        # Along the floor's two near edges and up its leftmost corner, clear of the points.
        corners = np.vstack([_SQUARE, np.full(4, -_TOP)])
        x, y, _ = corners[:, self._pose._replace(tilt=0).project(corners)[2].argmax()]
        across, along = map(tr, _SPREAD) if lift.view == "spread" and is_up else figure.titles
        axes = [
            _Axis(across, _path((-1, y, -_TOP), (1, y, -_TOP)), _path((0, 0, 0), (0, y, -_TOP))),
            _Axis(along, _path((x, -1, -_TOP), (x, 1, -_TOP)), _path((0, 0, 0), (x, 0, -_TOP))),
        ]
        if is_up:
            x, y, _ = corners[:, self._pose.project(corners)[0].argmin()]
            upright = _path((x, y, -_TOP), (x, y, _TOP))
            axes.append(_Axis(f"{figure.value} / ‖w‖", upright, upright))
        return axes

    def _side(self, *, above: bool) -> None:
        """The mesh and the points that are on one side of the plane."""
        figure = self._figure
        lift = figure.lift
        theme = self._theme
        middles = lift.mesh.lifted[2].reshape(-1, 2).mean(axis=1)
        mesh = figure.boxed(lift.mesh, self._pose.risen)
        self._painter.setPen(QPen(_faint(theme.muted, 0.4), 0.6))
        self._segments(mesh[:, ((middles > 0) == above).repeat(2)])

        places = figure.boxed(lift.points, self._pose.risen)
        x, y = self._pixels(places)
        radius = round(min(max(self._unit / 9 / len(x) ** 0.25, 2.4), 5.5), 1)
        symbols = [marker(info, radius, theme) for info in figure.infos]
        circle = ring("free", radius, theme)
        far_first = self._pose.project(places)[2].argsort()
        for i in far_first[(lift.points.lifted[2, far_first] > 0) == above]:
            if figure.ringed[i]:
                circle.draw(self._painter, x[i], y[i])
            symbols[lift.labels[i]].draw(self._painter, x[i], y[i])

    def _pixels(self, places: Floats) -> Floats:
        right, up, _ = self._pose.project(places) * self._unit
        return np.array([self._area.center().x() + right, self._area.center().y() - up])

    def _segments(self, ends: Floats) -> None:
        """Those that stay within the box."""
        inside = (np.abs(ends).T - [1, 1, _TOP] < 1e-9).reshape(-1, 6).all(axis=1)
        lines = self._pixels(ends).T.reshape(-1, 4)[inside]
        if len(lines):
            self._painter.drawLines([QLineF(*line) for line in lines.tolist()])

    def _square(self, height: float, fill: QColor, edge: QColor) -> None:
        self._painter.setPen(QPen(edge, 1))
        self._painter.setBrush(fill)
        self._painter.drawPolygon(polygon(self._pixels(np.vstack([_SQUARE, np.full(4, height)]))))

    def _arrow(self, ends: Floats) -> None:
        back = self._line(ends[:, ::-1])
        self._painter.drawLine(back)
        for angle in (-22, 22):
            barb = QLineF.fromPolar(min(7, back.length()), back.angle() + angle)
            self._painter.drawLine(barb.translated(back.p1()))

    def _line(self, ends: Floats) -> QLineF:
        return QLineF(*self._pixels(ends).T.ravel().tolist())

    def _write(self, axis: _Axis, colour: str) -> None:
        """Its title: within the picture, clear of the points, its arrow and the earlier titles."""
        font = QFont()
        font.setPixelSize(round(min(max(self._unit / 14, 12), 18)))
        metrics = QFontMetricsF(font)
        area = self._area
        text = metrics.elidedText(axis.title, Qt.TextElideMode.ElideMiddle, area.width() / 2)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
        line = self._line(axis.pointer)
        outward = QLineF.fromPolar(1, line.angle() if line.length() else 60)
        gap = QPointF(outward.dx() * (box.width() / 2 + 4), outward.dy() * (box.height() / 2 + 6))
        box.moveCenter(line.p2() + gap)
        box.moveLeft(min(max(box.left(), 2), area.width() - box.width() - 2))
        box.moveTop(min(max(box.top(), 0), area.height() - box.height()))
        arrow = self._line(axis.ends)
        along = [arrow.pointAt(k / 40).toTuple() for k in range(41)]
        points = self._pixels(self._figure.boxed(self._figure.lift.points, self._pose.risen))
        box = clear_place(box, area, np.hstack([points, np.transpose(along)]), self._written)
        self._written.append(box)
        self._painter.fillRect(box, _faint(self._theme.paper, 0.75))
        self._painter.setFont(font)
        self._painter.setPen(QColor(colour))
        self._painter.drawText(QPointF(box.left() + 3, box.top() + metrics.ascent()), text)


def clear_place(box: QRectF, area: QRectF, spots: Floats, taken: list[QRectF]) -> QRectF:
    """The nearest place in `area` that covers none of the (2, n) `spots` and nothing `taken`.

    If there is none within reach, the one that covers least.
    """
    x, y = spots

    def cover(place: QRectF) -> float:
        if not area.contains(place) or any(map(place.intersects, taken)):
            return math.inf
        wide = place.adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE)
        return int(
            ((x > wide.left()) & (x < wide.right()) & (y > wide.top()) & (y < wide.bottom())).sum()
        )

    best = box
    least = math.inf
    for shift in _SHIFTS:
        place = box.translated(*shift)
        if (covered := cover(place)) < least:
            best = place
            least = covered
        if not least:
            break
    return best


def _path(start: ArrayLike, end: ArrayLike) -> Floats:
    return np.column_stack([start, end])


def _axis_to_the_wall(title: str, origin: Floats, direction: Floats) -> _Axis:
    """It goes a little beyond the box's sides, so that its title is clear of the points."""
    walls = np.copysign([1.2, 1.2, _TOP], direction)
    with np.errstate(divide="ignore"):
        length = ((walls - origin) / direction).min()
    ends = _path(origin, origin + length * direction)
    return _Axis(title, ends, ends)


def _faint(colour: str, opacity: float) -> QColor:
    faint = QColor(colour)
    faint.setAlphaF(opacity)
    return faint


_STEPS = 100  # of the slider
_DEGREES_TO_A_PIXEL = 0.5
_ARROWS = {
    Qt.Key.Key_Left: (-5, 0),
    Qt.Key.Key_Right: (5, 0),
    Qt.Key.Key_Up: (0, -5),
    Qt.Key.Key_Down: (0, 5),
}
_VIEWS = {False: later("Lifted from the canvas"), True: later("Along its main directions")}
_TEXTS = {
    "squares": later(
        "This is the whole feature space, turned so that w points up: (x·z)² is the inner "
        "product of the features (x₁², √2 x₁x₂, x₂²)."
    ),
    "linear": later(
        "The linear kernel lifts nothing: its feature space is the canvas. The height is the "
        "distance from the boundary, so the sheet stays flat."
    ),
    "plane": later(
        "This is a view of the feature space, not all of it: each point stands over its place on "
        "the canvas, at its height along w."
    ),
    "spread": later(
        "This is a view of the feature space: along w, and along the two directions in which the "
        "points spread most apart from w (kernel PCA)."
    ),
}


class LiftView(TopicPaper):
    """Turned by a drag, or by the arrow keys."""

    paper_size = QSize(520, 440)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Feature space"), 250, 1.05)
        self.figure: LiftFigure | None = None
        self.pose = Pose()
        self._held = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip(tr("Drag, or press the arrow keys, to turn it"))

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """The figure, if there is one."""
        if self.figure:
            self.figure.draw(painter, size, self.pose, theme)

    def strike(self, pose: Pose) -> None:
        """Show the figure in this pose."""
        self.pose = pose
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self.place_of(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (self.place_of(event) - self._held) * _DEGREES_TO_A_PIXEL
        self._held = self.place_of(event)
        self.strike(self.pose.turned(moved.x(), moved.y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            self.strike(self.pose.turned(*_ARROWS[Qt.Key(event.key())]))
        else:
            super().keyPressEvent(event)


class LiftTopic(DrawnTopic):
    """The machine's points in three dimensions, with its plane."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.view = LiftView(self.workspace)
        self.space = Choice(
            tr("View of the feature space"),
            {spread: tr(title) for spread, title in _VIEWS.items()},
            lambda spread: self.workspace.change_panels(spread=spread),
        )
        self.play = button(tr("Lift"), self._play, tr("Let the points rise from the plane"))
        self.slider = Slider()
        self.slider.setRange(0, _STEPS)
        self.slider.setValue(_STEPS)
        self.slider.setAccessibleName(tr("How far the points have risen"))
        self.slider.valueChanged.connect(self._rise)
        self.rising = QVariantAnimation(self)
        self.rising.setDuration(1600)
        self.rising.setStartValue(0)
        self.rising.setEndValue(_STEPS)
        self.rising.valueChanged.connect(self.slider.setValue)
        self.slider.actionTriggered.connect(self.rising.stop)
        self.lay_out(self.space, self.view, holder(row(self.play, self.slider)))
        self.workspace.opened.connect(self._stand_still)
        self.workspace.panels_changed.connect(self._follow_panels)
        self._follow_panels()

    def subject(self, fit: Fit) -> object:
        """The picture also depends on the chosen view."""
        return super().subject(fit), self.space.value

    def clear(self, reason: str) -> None:
        super().clear(reason)
        self.view.figure = None
        self.view.update()
        self.view.legend = None

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Lift the points, or say why this machine has no feature space."""
        work = partial(lift_of, fit.model.shifted(0.0), data, self.machine, spread=self.space.value)
        self.runner.run(work, partial(self._show, fit), self.clear)

    def _show(self, fit: Fit, lift: Lift) -> None:
        model = fit.model
        is_linear = lift.view == "plane" and model.settings.kernel_info.is_linear
        notes = [tr(_TEXTS["linear" if is_linear else lift.view])]
        titles = axis_titles(fit.document) or COORDINATES
        if lift.view == "squares" and model.scaling != Scaling():
            notes.append(tr("x₁ and x₂ are the canvas's axes, standardised."))
        if model.strategy.is_joint:
            facts = tr("The score is 0 on the plane. A boundary lies where two scores are equal.")
        elif model.shift:
            facts = tr(
                "A point is above the plane exactly when f > 0, before the threshold is moved."
            )
        else:
            facts = tr("A point is above the plane exactly when f > 0.")
        self.facts.setText(facts)
        self.text.setText(joined(*notes, lift.sample.note))
        value = tr("score") if model.strategy.is_joint else "f"
        self.view.figure = LiftFigure(lift, fit.infos, titles, value)
        self.view.update()
        caption = joined(facts, self.text.text())
        self.view.legend = Legend(self.titled(tr("The feature space"), fit), caption=caption)

    def _play(self) -> None:
        self.rising.stop()
        self.slider.setValue(0)
        self.rising.start()

    def _rise(self, step: int) -> None:
        self.workspace.change_panels(risen=step / _STEPS)

    def _stand_still(self) -> None:
        self.rising.stop()
        self.view.strike(Pose())

    def _follow_panels(self) -> None:
        panels = self.workspace.panels
        self.space.show_value(panels.spread)
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(panels.risen * _STEPS))
        self.view.strike(self.view.pose._replace(risen=panels.risen))
        self.refresh()
