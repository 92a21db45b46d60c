"""The SMO topic: the solver's own steps, played on the canvas."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit, fit_of
from svmgui.features.theory.smo.numbers import Replay, SolverState, record
from svmgui.features.theory.topic import Topic
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import Choice, Slider, bind, button, holder, row
from svmgui.gui.widgets.chart import Chart, RuledLine
from svmgui.gui.widgets.panel import leave_out
from svmgui.plot.paper.plate import Legend
from svmgui.plot.theme import Theme
from svmgui.runtime.language import later, tr, tr_in

_ORANGE = "#e76300"
_FARTHEST_PEAK = 3  # boxes away; the chart does not widen to show one beyond that
_TITLES = {False: later("The primal and the dual objective"), True: later("One step of two α's")}
_NOTES = {
    False: later(
        "Each step improves the α's of two points, and the dual rises. The primal is never below "
        "the dual, so the optimum is where they meet."
    ),
    True: later(
        "Σαy = 0 keeps the two α's on a line, and 0 ≤ α ≤ C keeps them in a box. The step goes "
        "along the line to the peak of the dual, or else as far as the box allows."
    ),
}


class ReplayTopic(Topic[Replay]):
    """Plays the solver's steps on the canvas, while it is in sight or is a presentation's topic."""

    find_numbers = staticmethod(record)

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        workspace = self.workspace
        self.chart = Chart(workspace, tr("Primal and dual objective"), 270)
        self.lay_out(self.chart)
        self._on_canvas: int | None = None  # the frame that is there
        self._framing = Runner(self, patience=0.2)
        self._playing = QTimer(self)
        self._playing.timeout.connect(self._advance)
        self.play = button(tr("Play"), self._toggle)
        self.step = button(tr_in("one step of the solver", "Step"), self._advance)
        name = tr("Step of the solver")
        self.scrubber = Slider(name, 0, 0, lambda index: workspace.change_panels(frame=index))
        self._controls = holder(row(self.play, self.step, self.scrubber))
        self.column.insertWidget(0, self._controls)
        self.kind = Choice(
            tr("Chart"),
            {is_pair: tr(title) for is_pair, title in _TITLES.items()},
            lambda is_pair: workspace.change_panels(pair=is_pair),
        )
        self.column.insertWidget(0, self.kind)
        bind(workspace, self.kind, value=lambda: workspace.panels.pair)
        bind(workspace, self.note, text=lambda: tr(_NOTES[workspace.panels.pair]))
        leave_out(workspace, self.kind)
        self._drawn: tuple[bool, int] | None = None  # the chart's kind, and its frame
        self._note_problem()
        workspace.opened.connect(self._note_problem)
        workspace.edited.connect(self._end_if_outdated)
        workspace.look_changed.connect(self._end_if_outdated)
        workspace.changed.connect(self._follow_frame)
        self._follow_frame()

    def is_needed(self) -> bool:
        """A presentation may show the frames with no panel beside them."""
        panels = self.workspace.panels
        is_topic = (panels.tab, panels.topic) == ("learn", "smo")
        return self.isVisible() or (self.workspace.presenting and is_topic)

    def present(self, fit: Fit, found: Replay) -> Legend:
        """Make the controls ready. The chart follows the frame, and so is drawn by `_describe`."""
        self._drawn = None
        self._playing.setInterval(min(max(12_000 // len(found.frames), 30), 600))
        with QSignalBlocker(self.scrubber):
            self.scrubber.setMaximum(len(found.frames) - 1)
        self._controls.setEnabled(True)
        return self._legend()

    def _legend(self) -> Legend:
        return Legend(self.titled(tr(_TITLES[self.workspace.panels.pair]), self.fit))

    def blank(self, reason: str) -> None:
        """Also give the canvas back to the fit."""
        super().blank(reason)
        self._controls.setEnabled(False)
        self._leave_canvas()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_frame()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._follow_frame()

    def _note_problem(self) -> None:
        self._problem = (self.workspace.document, self.workspace.look.machine or 0)

    def _end_if_outdated(self) -> None:
        """End the replay if the document or the machine is another, since a frame is of both."""
        before = self._problem
        self._note_problem()
        if self._problem != before:
            self.workspace.change_panels(frame=None)

    def _follow_frame(self) -> None:
        self.refresh()
        replay = self.found.value
        frame = self.workspace.panels.frame
        if replay is None or not self.is_needed():
            self._leave_canvas()
            return
        last = len(replay.frames) - 1
        index = last if frame is None else min(frame, last)
        self.scrubber.show_value(index)
        self._describe(replay, index)
        if frame is None:
            self._leave_canvas()
        elif index != self._on_canvas:
            self._show_frame(replay, index)

    def _describe(self, replay: Replay, index: int) -> None:
        frame = replay.frames[index]
        total = replay.frames[-1].steps
        is_pair = self.workspace.panels.pair
        if self._drawn != (wanted := (is_pair, index if is_pair else 0)):
            self._drawn = wanted
            if is_pair:
                _draw_step(self.chart, frame, self.workspace.theme)
            else:
                self._cursor = _draw_objectives(self.chart, replay.frames, self.workspace.theme)
            self.chart.legend = self._legend()
        if not is_pair:
            self._cursor.setValue(index)
        progress = tr("Step {step:,} of {total:,}", step=frame.steps, total=total)
        if not replay.finished:
            progress = tr(
                "Step {step:,} of {total:,} (not converged by then)", step=frame.steps, total=total
            )
        if replay.model.settings.nu is not None:
            progress = tr("{progress}, at the C that ν amounts to", progress=progress)
        objectives = tr(
            "primal {primal:.6g},  dual {dual:.6g}", primal=frame.primal, dual=frame.dual
        )
        self.facts.setText(f"{progress}\n{_step_text(frame) if is_pair else objectives}")

    def _show_frame(self, replay: Replay, index: int) -> None:
        fit = self.fit
        frame = replay.frames[index]
        self._on_canvas = index
        if len(fit.model.machines.bias) > 1:
            self.workspace.change_look(machine=replay.machine)

        def show(moment: Fit) -> None:
            title = tr("SMO after step {step:,}.", step=frame.steps)
            self.results.show_preview(replace(moment, working_pair=frame.pair), title)

        self._framing.run(lambda watch: fit_of(fit.document, replay.model_at(index), watch), show)

    def _toggle(self) -> None:
        if self._playing.isActive():
            self._halt()
        else:
            self._playing.start()
            self.play.setText(tr("Pause"))
            self._advance()

    def _advance(self) -> None:
        self.scrubber.setValue((self.scrubber.value() + 1) % (self.scrubber.maximum() + 1))
        if self.scrubber.value() == self.scrubber.maximum():
            self._halt()

    def _halt(self) -> None:
        self._playing.stop()
        self.play.setText(tr("Play"))

    def _leave_canvas(self) -> None:
        self._halt()
        self._framing.cancel()
        if self._on_canvas is not None:
            self._on_canvas = None
            self.results.show_preview(None)


def _draw_objectives(chart: Chart, frames: list[SolverState], theme: Theme) -> RuledLine:
    """Draw the two objectives, frame by frame, and return the line that marks a frame."""
    x_title = tr_in("axis", "step")
    if frames[-1].steps >= len(frames):
        x_title = tr("frame (later ones span many steps)")
    chart.start(theme, x_title, tr("objective"))
    places = np.arange(len(frames), dtype=float)
    top = 4 * abs(frames[-1].dual) or 1.0
    for name, values, colour, corner in (
        (tr("primal"), [frame.primal for frame in frames], _ORANGE, top),
        (tr("dual"), [frame.dual for frame in frames], theme.accent, 0.08 * top),
    ):
        chart.line(places, np.clip(values, -top, 3 * top), colour)
        chart.note(places[-1], corner, name, colour, (1, 0))
    chart.setYRange(0, top, padding=0.03)
    return chart.cursor_line()


def _draw_step(chart: Chart, frame: SolverState, theme: Theme) -> None:
    """Draw the box of a step's two α's, the line that they keep to, and the step along it."""
    if (step := frame.step) is None:
        chart.empty()
        return
    chart.start(theme, *(tr("α of point {number}", number=row + 1) for row in frame.pair))
    # A hard margin's box has no far sides, so they are put out of sight.
    is_finite = np.isfinite(step.costs).all()
    size = step.costs.max() if is_finite else np.max([step.before, step.after]) or 1.0
    across, up = step.costs if is_finite else (1e3 * size, 1e3 * size)
    chart.line(np.array([0, across, across, 0, 0]), np.array([0, 0, up, up, 0]), theme.ink, 1.2)
    way = np.array([1, -step.signs.prod()])
    first, second = (step.before + 10 * size * np.array([-way, way])).T
    chart.line(first, second, theme.muted, 1, dashed=True)
    first, second = np.array([step.before, step.after]).T
    chart.line(first, second, theme.accent, 3)
    marks = [(tr("before"), step.before, theme.muted), (tr("after"), step.after, theme.accent)]
    if (
        step.peak is not None
        and step.is_clipped
        and np.abs(step.peak).max() < _FARTHEST_PEAK * size
    ):
        marks.append((tr("peak"), step.peak, _ORANGE))
    for place, (name, (x, y), colour) in enumerate(marks):
        chart.points(np.array([x]), np.array([y]), ClassInfo("", 0, colour), 11)
        side = place % 2  # of the line, by turns, since two marks may be close
        corner = (side, side) if way[1] > 0 else (side, 1 - side)
        chart.note(x, y, name, colour, corner)
    reach = np.array([0, size, *np.ravel([spot for _, spot, _ in marks])])
    span = (reach.min(), reach.max())
    chart.setRange(xRange=span, yRange=span, padding=0.2)


def _step_text(frame: SolverState) -> str:
    if frame.step is None:
        return tr("This frame spans many steps.") if frame.steps else tr("Every α starts at 0.")
    if frame.step.is_clipped:
        return tr("The step is clipped at the edge of the box.")
    return tr("The step reaches the peak, inside the box.")
