"""The topic on C: the picked machine's path, along which the canvas can be dragged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen, QShowEvent

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.document import Document, differ_only_in
from svmgui.document.fit import Fit
from svmgui.features.theory.path.numbers import Path, as_fitted, cost_in_effect, path_of
from svmgui.features.theory.topic import Topic, TopicFigure, TopicPaper
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Line, bind, button
from svmgui.gui.workspace import Workspace
from svmgui.plot.markers import polygon
from svmgui.plot.palette import Swatch
from svmgui.plot.paper.plate import Legend, class_key
from svmgui.plot.scene import colour_of
from svmgui.plot.text import small_font
from svmgui.plot.viewport import ticks
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import joined, tr

_LEFT = 44  # for the ticks' numbers
_RIGHT = 14
_TITLE = 28  # above each plot
_BOTTOM = 36
_BREAK = 34  # between the last finite C and infinity
_SHARES = (0.46, 0.27, 0.27)  # of the height
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_RIGHT_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FITS = 150  # about what a path costs, in cold fits at a usual C
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_Up: 1}


class _Scale(NamedTuple):
    """A plot's area, and the values at its bottom and top."""

    area: QRectF
    low: float
    high: float

    def y_of(self, values: Floats | float) -> Floats:
        shares = (np.asarray(values) - self.low) / (self.high - self.low)
        return self.area.bottom() - shares * self.area.height()


@dataclass(frozen=True, eq=False)
class PathFigure(TopicFigure):
    """Three plots over C: each point's α, the margin's width, and the errors."""

    path: Path
    colours: Sequence[str]  # for each of the path's rows
    width_title: str

    def x_of(self, C: float) -> float:
        """Return where C is drawn, in pixels. A C beyond the axis is at its end."""
        low, high = self._powers
        end = self.size.width() - _RIGHT
        if math.isinf(C):
            return end
        if self.path.hard_from:
            end -= _BREAK
        share = (math.log10(C) - low) / (high - low)
        return _LEFT + min(max(share, 0), 1) * (end - _LEFT)

    def draw(self, painter: QPainter) -> None:
        """Draw the three plots and their axis."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small_font())
        alphas, widths, errors = self.areas
        self._draw_alphas(painter, alphas)
        self._draw_widths(painter, widths)
        self._draw_errors(painter, errors)
        self._draw_costs(painter, errors.bottom())

    @cached_property
    def _powers(self) -> tuple[int, int]:
        finite = [stop.C for stop in self.path.stops if math.isfinite(stop.C)]
        return round(math.log10(finite[0])), round(math.log10(finite[-1]))

    @cached_property
    def places(self) -> Floats:
        """The x at which each stop is drawn."""
        return np.array([self.x_of(stop.C) for stop in self.path.stops])

    @cached_property
    def areas(self) -> list[QRectF]:
        """The three plots, from the top."""
        room = self.size.height() - _BOTTOM - len(_SHARES) * _TITLE
        width = self.size.width() - _LEFT - _RIGHT
        areas = []
        top = 0.0
        for share in _SHARES:
            areas.append(QRectF(_LEFT, top + _TITLE, width, share * room))
            top = areas[-1].bottom()
        return areas

    def _draw_alphas(self, painter: QPainter, area: QRectF) -> None:
        """A logarithm has no room for 0, so the floor stands for it."""
        self._draw_titles(painter, area, [(tr("α of each point"), self.theme.ink)])
        with np.errstate(divide="ignore"):
            powers = np.log10([stop.alpha for stop in self.path.stops])
        low = math.floor(powers[0].max(initial=self._powers[0])) - 1
        scale = _Scale(area, low, max(powers.max(), low + 2) + 0.3)
        marks = _decades(low + 1, scale.high, 18 * (scale.high - low) / area.height())
        self._draw_grid(painter, scale, [(low, "0"), *marks])
        is_crowded = len(self.colours) >= 30
        lasts = np.isfinite(powers[-1])  # still a support vector at the end
        order = np.random.default_rng(0).permutation(len(self.colours))  # no class stays on top
        for point in order[lasts[order].argsort(kind="stable")]:
            painter.setOpacity((0.9 if lasts[point] else 0.22) if is_crowded else 1.0)
            heights = scale.y_of(np.maximum(powers[:, point], low))
            self._draw_curve(painter, heights, self.colours[point], 1.0)
        painter.setOpacity(1.0)

    def _draw_widths(self, painter: QPainter, area: QRectF) -> None:
        self._draw_titles(painter, area, [(self.width_title, self.theme.ink)])
        powers = np.log10([stop.width for stop in self.path.stops])
        known = powers[np.isfinite(powers)]
        if not len(known):
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, tr("This classifier has none."))
            return
        scale = _Scale(area, math.floor(known.min()), math.floor(known.max()) + 1)
        gap = 18 * (scale.high - scale.low) / area.height()
        self._draw_grid(painter, scale, _decades(scale.low, scale.high, gap))
        self._draw_curve(painter, scale.y_of(powers), self.theme.ink, 1.8)

    def _draw_errors(self, painter: QPainter, area: QRectF) -> None:
        theme = self.theme
        titles = [(tr("Margin errors"), theme.ink), (tr("Mistakes"), theme.warning)]
        self._draw_titles(painter, area, titles)
        inside = np.array([stop.margin_errors for stop in self.path.stops], float)
        wrong = np.array([stop.mistakes for stop in self.path.stops], float)
        scale = _Scale(area, 0, 1.05 * max(inside.max(), 1))
        gap = max(scale.high * max(18 / area.height(), 0.15), 1)
        self._draw_grid(painter, scale, ticks(0, scale.high, gap))
        self._draw_curve(painter, scale.y_of(inside), theme.ink, 1.8)
        self._draw_curve(painter, scale.y_of(wrong), theme.warning, 1.8)

    def _draw_costs(self, painter: QPainter, y: float) -> None:
        low, high = self._powers
        gap = 40 * (high - low) / (self.x_of(10.0**high) - _LEFT)
        marks = [(self.x_of(10.0**power), text) for power, text in _decades(low, high, gap)]
        if self.path.hard_from:
            marks.append((self.x_of(math.inf), "∞"))
        painter.setPen(QPen(QColor(self.theme.muted), 0.8))
        for x, text in marks:
            painter.drawLine(QPointF(x, y), QPointF(x, y + 4))
            painter.drawText(QRectF(x - 30, y + 5, 60, 15), Qt.AlignmentFlag.AlignCenter, text)
        painter.setPen(QColor(self.theme.ink))
        below = QRectF(_LEFT, y + 19, self.areas[-1].width(), 15)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, "C")

    def _draw_titles(self, painter: QPainter, area: QRectF, titles: list[tuple[str, str]]) -> None:
        x = area.left()
        for text, colour in titles:
            painter.setPen(QColor(colour))
            painter.drawText(QPointF(x, area.top() - 6), text)
            x += QFontMetricsF(small_font()).horizontalAdvance(text) + 14

    def _draw_grid(
        self, painter: QPainter, scale: _Scale, marks: Sequence[tuple[float, str]]
    ) -> None:
        for value, text in marks:
            y = float(scale.y_of(value))
            painter.setPen(QPen(QColor(self.theme.line), 0.8))
            painter.drawLine(QPointF(scale.area.left(), y), QPointF(scale.area.right(), y))
            painter.setPen(QColor(self.theme.muted))
            painter.drawText(QRectF(0, y - 8, _LEFT - 6, 16), _RIGHT_ALIGNED, text)

    def _draw_curve(self, painter: QPainter, heights: Floats, colour: str, width: float) -> None:
        """Join the heights, which are one for each stop, with a gap where one is not finite."""
        painter.setPen(QPen(QColor(colour), width))
        for run in np.ma.clump_unmasked(np.ma.masked_invalid(heights)):
            painter.drawPolyline(polygon(np.array([self.places[run], heights[run]])))


def _decades(low: float, high: float, gap: float) -> list[tuple[float, str]]:
    """Return ticks at powers of ten, at least `gap` from each other and from `low` - 1."""
    step = math.ceil(gap)
    return [
        (power, f"{10.0**power:g}" if abs(power) <= 3 else "10" + str(power).translate(_RAISED))
        for power in range(math.ceil(low) + step - 1, math.floor(high) + 1, step)
    ]


class PathChart(TopicPaper[PathFigure]):
    """A press, a drag or an arrow key sets C to one of the path's stops."""

    paper_size = QSize(440, 440)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("The path over C"), 300, 4.0)
        self.marker: float | None = None  # the present C
        self._gesture = object()  # a drag, or a key that is held down, is one undo step
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def draw_marks(self, painter: QPainter, figure: PathFigure) -> None:
        """Draw a line at the present C through the three plots, with a handle on the axis."""
        if not self.marker:
            return
        x = figure.x_of(self.marker)
        painter.setPen(QPen(QColor(figure.theme.accent), 1.5))
        for area in figure.areas:
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
        painter.setBrush(QColor(figure.theme.accent))
        painter.drawEllipse(QPointF(x, figure.areas[-1].bottom()), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.figure and event.buttons() == Qt.MouseButton.LeftButton:
            nearest = np.abs(self.figure.places - self.place_of(event).x()).argmin()
            C = self.figure.path.stops[nearest].C
            self.workspace.change_settings(self._gesture, C=C, nu=None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if not (step and self.figure and self.marker):
            event.ignore()
            return
        if not event.isAutoRepeat():
            self._gesture = object()
        stops = self.figure.path.stops[::step]
        if ahead := [stop.C for stop in stops if step * stop.C > step * self.marker]:
            self.workspace.change_settings(self._gesture, C=ahead[0], nu=None)


def _written(value: float, digits: int) -> str:
    return "∞" if math.isinf(value) else f"{value:.{digits}g}"


class PathTopic(Topic[Path]):
    """The path stands while only C or ν changes, even to a refused C, so that one can drag back."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._recounted: Late[Path] = Late(self, self.workspace, self._take_recount)
        self.chart = PathChart(self.workspace)
        self.place = Line(kind="")  # single lines, so that the chart keeps still during a drag
        self.counts = Line(kind="")
        self.lay_out(self.chart, self.place, self.counts)
        tip = tr("This takes ten fits for each power of ten.")
        self.start = button(tr("Trace the path"), self.found.request, tip)
        self.column.insertWidget(self.column.indexOf(self.facts) + 1, self.start)
        bind(self.workspace, self.start, visible=lambda: self.found.is_on_request)
        self.workspace.edited.connect(self._mark)  # the marker must keep up with a drag
        self.workspace.changed.connect(self._mark)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Trace the path, on request if that is slow. A path that stands is only checked."""
        self.fit = fit
        m = self.machine
        if self.found.stands and (path := self.found.value):
            self._recounted.start(partial(as_fitted, path, fit.model, data, m))
        else:
            self.found.start(
                partial(path_of, fit.model, data, m),
                seconds=fit.effort * _FITS,
                stands=partial(self._stands, fit.document, m),
            )

    def present(self, fit: Fit, found: Path) -> Legend:
        """Draw the path, and say where the margin turns hard."""
        assert fit.data is not None
        labels = fit.data.labels[found.rows]
        is_scaled = fit.model.scaling != Scaling()
        title = tr("Margin width (scaled)") if is_scaled else tr("Margin width")
        self.chart.show_figure(PathFigure(found, [colour_of(fit.infos[k]) for k in labels], title))
        if found.hard_from:
            verdict = tr(
                "From C = {C:.3g} on nothing changes: the margin is hard.", C=found.hard_from
            )
        else:
            verdict = tr(
                "There is no C = ∞: this kernel cannot separate the two sides, or only by a "
                "margin too thin to compute."
            )
        if unfinished := [stop.C for stop in found.stops if not stop.converged]:
            doubt = tr("Some fits did not converge, the first at C = {C:g}.", C=unfinished[0])
            verdict = joined(verdict, doubt)
        self.facts.setText(verdict)
        advice = tr(
            "Drag along the chart, or use the arrow keys, to set C. An α rises with C for as "
            "long as its point is inside the margin."
        )
        drawn = ""
        if len(found.rows) < found.points:
            drawn = " " + tr(
                "{drawn} of the {total:,} points' α are drawn.",
                drawn=len(found.rows),
                total=found.points,
            )
        self.note.setText(advice + drawn)
        marks = class_key([fit.infos[k] for k in np.unique(labels)])
        key = [Swatch(colour_of(mark.info), mark.text) for mark in marks]
        return Legend(self.titled(tr("The path over C"), fit), key, verdict + drawn)

    def blank(self, reason: str) -> None:
        """A path that waits to be asked for says so."""
        is_slow = self.found.is_on_request
        super().blank(tr("The path takes a while on these points.") if is_slow else reason)
        self.place.clear()
        self.counts.clear()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._mark()

    def _stands(self, traced: Document, machine: int) -> bool:
        workspace = self.workspace
        return (
            self.found.value is not None
            and machine == (workspace.look.machine or 0)
            and differ_only_in(traced, workspace.document, ("C", "nu"))
        )

    def _take_recount(self) -> None:
        if self._recounted.value:
            self.found.set(self._recounted.value)

    def _mark(self) -> None:
        """Move the marker, and say what the path has there."""
        path = self.found.value
        if not (self.isVisible() and path and self.found.stands):
            return
        settings = self.workspace.document.settings
        fit = self.results.current
        C = settings.C if settings.nu is None else None
        if fit and fit.data:
            C = cost_in_effect(fit.model, fit.data, self.machine)
        self.chart.marker = C
        self.chart.update()
        if C is None:
            self.place.clear()
            self.counts.clear()
            return
        stop = path.stops[path.nearest(C)]
        width = tr("width {width}", width=_written(stop.width, 3))
        if math.isnan(stop.width):
            width = tr("no margin")
        cost = _written(C, 4)
        if stop.C == C and settings.nu is not None:
            text = tr("ν = {nu:g} is C = {C}: {width}", nu=settings.nu, C=cost, width=width)
        elif stop.C == C:
            text = tr("At C = {C}: {width}", C=cost, width=width)
        elif path.hard_from and path.hard_from < C:
            text = tr("At C = {C} the margin is hard: {width}", C=cost, width=width)
        else:
            text = tr("Nearest stop, C = {C}: {width}", C=_written(stop.C, 4), width=width)
        self.place.setText(text)
        counts = tr(
            "α > 0: {support:,} · margin errors: {errors:,} · mistakes: {mistakes:,}",
            support=stop.support,
            errors=stop.margin_errors,
            mistakes=stop.mistakes,
        )
        self.counts.setText(counts)
