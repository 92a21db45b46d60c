"""The topic on C: the picked machine's path, along which the canvas can be dragged."""

import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QSizePolicy

from svmgui.analysis.teaching.path import Path, as_fitted, cost_in_effect, path_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.likeness import differ_only_in
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.paper.plate import Legend, class_key
from svmgui.drawing.topics.path import PathFigure
from svmgui.gui.state.results import PATIENT_SECONDS, Results
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.topics.drawn import TopicPaper
from svmgui.gui.widgets.basics import Line, button, column, label
from svmgui.gui.widgets.figures.painted import pixel_ratio
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import Panel
from svmgui.picture.key_entries import Swatch
from svmgui.picture.scene import colour_of
from svmgui.runtime.language import joined, tr

_FITS = 150  # about what a path costs, in cold fits at a usual C
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: -1, Qt.Key.Key_Up: 1}


class PathChart(TopicPaper):
    """A press, a drag or an arrow key sets C to one of the path's stops."""

    paper_size = QSize(440, 440)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("The path over C"), 300, 4.0)
        self.figure: PathFigure | None = None
        self.marker: float | None = None  # the present C
        self._paper: QPixmap | None = None  # all but the marker, so that a drag costs little
        self._gesture: object = None
        self._held_key: object = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_path(self, path: Path, colours: Sequence[str], width_title: str) -> None:
        """The arguments are those of a `PathFigure`."""
        self.figure = PathFigure(path, colours, width_title, self.page, self.workspace.theme)
        self._paper = None
        self.update()

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """With no marker."""
        assert self.figure is not None
        replace(self.figure, size=size, theme=theme).draw(painter)

    def draw_on_screen(self, painter: QPainter) -> None:
        """The figure, if there is one, and the marker."""
        old = self.figure
        if old and (old.size != self.page or old.theme is not self.workspace.theme):
            self.show_path(old.path, old.colours, old.width_title)
        if self.figure is None:
            return
        if ratio := pixel_ratio(painter):
            if not (self._paper and self._paper.devicePixelRatio() == ratio):
                self._paper = _drawn(self.figure, ratio)
            painter.drawPixmap(0, 0, self._paper)
        else:
            self.figure.draw(painter)
        if self.marker:
            self.figure.draw_marker(painter, self.marker)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.figure and self._gesture:
            stop = self.figure.path.stops[self.figure.stop_at(self.place_of(event).x())]
            self.workspace.change_settings(self._gesture, C=stop.C, nu=None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if not (step and self.figure and self.marker):
            event.ignore()
            return
        if not event.isAutoRepeat():  # a key that is held down is one undo step
            self._held_key = object()
        costs = [stop.C for stop in self.figure.path.stops]
        if step > 0:
            C = min((C for C in costs if self.marker < C), default=None)
        else:
            C = max((C for C in costs if self.marker > C), default=None)
        if C:
            self.workspace.change_settings(self._held_key, C=C, nu=None)


def _drawn(figure: PathFigure, ratio: float) -> QPixmap:
    paper = QPixmap(figure.size * ratio)
    paper.setDevicePixelRatio(ratio)
    paper.fill(QColor(figure.theme.paper))
    with QPainter(paper) as painter:
        figure.draw(painter)
    return paper


def _written(value: float, digits: int) -> str:
    return "∞" if math.isinf(value) else f"{value:.{digits}g}"


class PathTopic(Panel):
    """The path stands for as long as only C or ν changes."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.path: Path | None = None
        self._traced: tuple[Document, int] | None = None  # what the path is of
        self.chart = PathChart(self.workspace)
        self.start = button(
            tr("Trace the path"), self._trace, tr("This takes ten fits for each power of ten.")
        )
        self.place = Line(kind="")  # single lines, so that the chart keeps still during a drag
        self.counts = Line(kind="")
        self.verdict = label()
        self.advice = label(kind="note")
        parts = (self.chart, self.place, self.counts, self.verdict, self.start, self.advice)
        layout = column(*parts, None)
        layout.setStretchFactor(self.chart, 1)
        self.setLayout(layout)
        leave_out(self.workspace, self.advice)
        self.workspace.edited.connect(self._mark)

    def subject(self, fit: Fit) -> object:
        """A path is about one machine."""
        return super().subject(fit), self.machine

    def clear(self, reason: str) -> None:
        """Even a C that is refused leaves the path, so that one can drag back."""
        if not self._stands():
            self.path = None
            self.chart.figure = None
            self.chart.legend = None
            self.chart.setVisible(not reason)
            self.start.hide()
            self.verdict.setText(reason or tr("Working…"))
            for text in (self.place, self.counts, self.advice):
                text.hide()
        self._mark()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Trace the path unasked, but only where that is quick."""
        if (path := self.path) and self._stands():
            m = self.machine
            self.runner.run(
                lambda watch: as_fitted(path, fit.model, data, m, watch),
                lambda found: None if found is path else self._show(fit, data, m, found),
            )
        elif fit.effort * _FITS < PATIENT_SECONDS or self.workspace.printing:
            self._trace()
        else:
            self.chart.hide()
            self.verdict.setText(tr("The path takes a while on these points."))
            self.start.show()

    def _stands(self) -> bool:
        if self.path is None or self._traced is None:
            return False
        document, machine = self._traced
        is_same_machine = machine == (self.workspace.look.machine or 0)
        return is_same_machine and differ_only_in(document, self.workspace.document, ("C", "nu"))

    def _trace(self) -> None:
        if (fit := self.results.current) and (data := fit.data):
            m = self.machine
            self.clear("")
            self.runner.run(
                lambda watch: path_of(fit.model, data, m, watch),
                lambda path: self._show(fit, data, m, path),
                self.clear,
            )

    def _show(self, fit: Fit, data: Dataset, m: int, path: Path) -> None:
        self.path = path
        self._traced = (fit.document, m)
        colours = [colour_of(fit.infos[k]) for k in data.labels[path.rows]]
        is_scaled = fit.model.scaling != Scaling()
        self.chart.show_path(
            path, colours, tr("Margin width (scaled)") if is_scaled else tr("Margin width")
        )
        if path.hard_from:
            verdict = tr(
                "From C = {C:.3g} on nothing changes: the margin is hard.", C=path.hard_from
            )
        else:
            verdict = tr(
                "There is no C = ∞: this kernel cannot separate the two sides, or only by a "
                "margin too thin to compute."
            )
        if unfinished := [stop.C for stop in path.stops if not stop.converged]:
            doubt = tr("Some fits did not converge, the first at C = {C:g}.", C=unfinished[0])
            verdict = joined(verdict, doubt)
        self.verdict.setText(verdict)
        advice = tr(
            "Drag along the chart, or use the arrow keys, to set C. An α rises with C for as "
            "long as its point is inside the margin."
        )
        drawn = ""
        if len(path.rows) < path.points:
            drawn = " " + tr(
                "{drawn} of the {total:,} points' α are drawn.",
                drawn=len(path.rows),
                total=path.points,
            )
        self.advice.setText(advice + drawn)
        marks = class_key([fit.infos[k] for k in sorted(set(data.labels[path.rows]))])
        key = [Swatch(colour_of(mark.info), mark.text) for mark in marks]
        self.chart.legend = Legend(self.titled(tr("The path over C"), fit), key, verdict + drawn)
        for text in (self.place, self.counts, self.advice):
            text.show()
        self._mark()

    def _mark(self) -> None:
        """Move the marker, and say what the path has there."""
        if not (self.isVisible() and self.path and self._stands()):
            self.chart.update()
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
        stop = self.path.stops[self.path.nearest(C)]
        width = tr("width {width}", width=_written(stop.width, 3))
        if math.isnan(stop.width):
            width = tr("no margin")
        cost = _written(C, 4)
        if stop.C == C and settings.nu is not None:
            text = tr("ν = {nu:g} is C = {C}: {width}", nu=settings.nu, C=cost, width=width)
        elif stop.C == C:
            text = tr("At C = {C}: {width}", C=cost, width=width)
        elif self.path.hard_from and self.path.hard_from < C:
            text = tr("At C = {C} the margin is hard: {width}", C=cost, width=width)
        else:
            text = tr("Nearest stop, C = {C}: {width}", C=_written(stop.C, 4), width=width)
        self.place.setText(text)
        self.counts.setText(
            tr(
                "α > 0: {support:,} · margin errors: {errors:,} · mistakes: {mistakes:,}",
                support=stop.support,
                errors=stop.margin_errors,
                mistakes=stop.mistakes,
            )
        )
