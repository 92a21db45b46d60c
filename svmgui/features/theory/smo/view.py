"""The SMO topic: the solver's own steps, played on the canvas."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from svmgui.document.fit import Fit, fit_of
from svmgui.features.theory.smo.numbers import Replay, record
from svmgui.features.theory.topic import Topic
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import Slider, button, holder, row
from svmgui.gui.widgets.chart import Chart
from svmgui.plot.paper.plate import Legend
from svmgui.runtime.language import tr, tr_in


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
        self.note.setText(
            tr(
                "Each step improves the α of the working pair, and the dual rises. The primal is "
                "never below it, so where they meet is the optimum. The accelerators are off "
                "here."
            )
        )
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
        """Draw the two objectives, frame by frame."""
        chart = self.chart
        theme = self.workspace.theme
        frames = found.frames
        x_title = tr_in("axis", "step")
        if frames[-1].steps >= len(frames):
            x_title = tr("frame (later ones span many steps)")
        chart.start(theme, x_title, tr("objective"))
        places = np.arange(len(frames), dtype=float)
        top = 4 * abs(frames[-1].dual) or 1.0
        for name, values, colour, corner in (
            (tr("primal"), [frame.primal for frame in frames], "#e76300", top),
            (tr("dual"), [frame.dual for frame in frames], theme.accent, 0.08 * top),
        ):
            chart.line(places, np.clip(values, -top, 3 * top), colour)
            chart.note(places[-1], corner, name, colour, (1, 0))
        chart.setYRange(0, top, padding=0.03)
        self._cursor = chart.cursor_line()
        self._playing.setInterval(min(max(12_000 // len(frames), 30), 600))
        with QSignalBlocker(self.scrubber):
            self.scrubber.setMaximum(len(frames) - 1)
        self._controls.setEnabled(True)
        return Legend(self.titled(tr("The primal and the dual objective during SMO"), fit))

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
        self.facts.setText(f"{progress}\n{objectives}")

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
