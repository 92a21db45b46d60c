"""Your line: the solution is hidden, and the user looks for it by hand."""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QShowEvent

from svmgui.analysis.own_line import Contest, Trial, best_trial, contest_of
from svmgui.analysis.rounding import denoised
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.document.look import LARGEST_FACTOR, OwnLine, has_one_line, is_joint, shows_one_machine
from svmgui.gui.commands import Command
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import (
    Slider,
    button,
    column,
    heading,
    holder,
    label,
    row,
    steady_label,
)
from svmgui.gui.widgets.painted import Painted
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.workspace import Workspace
from svmgui.plot.overlays import own_colour
from svmgui.plot.paper.plate import Legend
from svmgui.plot.text import body_font, line_height
from svmgui.plot.theme import Theme
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import joined, later, plural, tr, tr_in
from svmgui.runtime.watch import Watch

if TYPE_CHECKING:
    from svmgui.gui.window import Window

_BAR = 7
_GAP = 7


class NamedValue(NamedTuple):
    """`text` is the value as it is written. One that is 0 or not finite gets no bar."""

    name: str
    text: str
    value: float
    colour: Callable[[Theme], str]


class Bars(Painted):
    """Has room for `count` bars. The longest fills the width, unless `least_end` is more."""

    def __init__(self, workspace: Workspace, name: str, count: int) -> None:
        super().__init__(workspace, name)
        self.bars: list[NamedValue] = []
        self._least_end = 0.0
        self._count = count
        self._line = line_height(body_font())
        self._pitch = self._line + _BAR + _GAP
        self.paper_size = QSize(320, count * self._pitch)
        self.offer_figure().gives_solution_away = False  # a hidden best has no bar
        self.fit_page()

    def fit_page(self) -> None:
        """Just high enough for the bars."""
        self.setFixedHeight(round(self._count * self._pitch * self.workspace.magnification))

    def show_bars(self, bars: list[NamedValue], least_end: float = 0.0) -> None:
        """In place of those before. Give them a `legend` afterwards."""
        self.legend = None
        self.bars = bars
        self._least_end = least_end
        self.setAccessibleDescription(", ".join(f"{bar.name}: {bar.text}" for bar in bars))
        self.update()

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """Each bar below its name and value."""
        lengths = [bar.value if math.isfinite(bar.value) else 0.0 for bar in self.bars]
        end = max([self._least_end, *lengths]) or 1.0
        font = body_font()
        bold = QFont(font)
        bold.setBold(True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, (bar, length) in enumerate(zip(self.bars, lengths, strict=True)):
            line = QRectF(0, place * self._pitch, size.width(), self._line)
            colour = bar.colour(theme)
            painter.setPen(QColor(colour))
            painter.setFont(font)
            painter.drawText(line, Qt.AlignmentFlag.AlignLeft, bar.name)
            painter.setFont(bold)
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, bar.text)
            painter.setPen(Qt.PenStyle.NoPen)
            for fill, share in (("#20" + colour[1:], 1), (colour, length / end)):
                painter.setBrush(QColor(fill))
                area = QRectF(0, line.bottom() + 1, share * size.width(), _BAR)
                painter.drawRoundedRect(area, 3, 3)


_AS_GOOD = 1.01  # times the best objective


def rounded(number: float) -> str:
    """To about three digits."""
    if math.isinf(number):
        return "∞"
    return f"{number:,.0f}" if 999 < number < 1e7 else f"{number + 0.0:.3g}".replace("-", "−")


def weights_text(trial: Trial, factor: float) -> str:
    """The line's w and b, times the factor."""
    first, second = (rounded(factor * part) for part in trial.w)
    return f"w = ({first}, {second}), b = {rounded(factor * denoised(trial.bias))}"


def errors_text(yours: Trial) -> str:
    """How many points the user's line gets wrong."""
    if count := int(yours.wrong.sum()):
        return plural(
            "Your line makes {count:,} error.", "Your line makes {count:,} errors.", count
        )
    return tr("Your line makes no errors.")


def best_line_text(best: Trial) -> str:
    """Its w and b, and how many points it gets wrong."""
    weights = weights_text(best, 1)
    if count := int(best.wrong.sum()):
        return plural(
            "The best has {weights}, and {count:,} error.",
            "The best has {weights}, and {count:,} errors.",
            count,
            weights=weights,
        )
    return tr("The best has {weights}, and no errors.", weights=weights)


def street_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    """For a hard margin, where the width says it all."""
    if math.isinf(yours.objective):
        return tr("Your line does not part the classes, so it has no street.")
    if yours.objective <= _AS_GOOD * best.objective:
        return tr("Your line parts the classes, and its street is within 1% of the widest.")
    if not revealed:
        return tr("Your line parts the classes. Can you make its street wider?")
    return tr("Your line parts the classes, but the best line has a wider street.")


def objective_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    """The errors, and how the objective compares with the best."""
    if math.isinf(yours.objective):
        verdict = tr("A hard margin allows none, so it has no street.")
    elif yours.objective <= _AS_GOOD * best.objective:
        verdict = tr("Its objective is within 1% of the best.")
    elif revealed and yours.width > best.width:
        verdict = tr("Its street is wider, but the points inside it cost more than that saves.")
    else:
        verdict = tr("Can you lower its objective?")
    return joined(errors_text(yours), verdict)


LINE_ADVICE = later("Drag the line or its rings. Arrow keys move it, and with Shift turn it.")
_STOPS = 20  # of the slider, on each side of 1
_INVITATION = later(
    "Many lines separate two classes, so which is best? Hide the solution, place a line of "
    "your own, and then compare the two."
)
_JOINT = later("Under Weston–Watkins no machine has a line of its own. Choose another strategy.")


def join(window: "Window") -> None:
    """Add Your line to the Tools menu."""
    workspace = window.workspace
    command = Command(
        "your-line",
        tr("Your line"),
        "Y",
        lambda: _toggle_line(workspace),
        tr("Hide the solution, and look for it with a line of your own"),
        checked=lambda: workspace.own_line is not None,
        needs_data=True,
    )
    window.commands.add("tools", [command], after="pin-probe")


def _toggle_line(workspace: Workspace) -> None:
    """Where there can be no line yet, the page says why, and offers what it takes."""
    if workspace.own_line:
        workspace.change_look(line=None)
        return
    workspace.change_panels(tab="learn", topic="your-line")
    if has_one_line(workspace.document, workspace.look):
        start_line(workspace)


def start_line(workspace: Workspace) -> None:
    """Hide the solution, and lay a line across the view that owes nothing to it."""
    box = workspace.box
    scale_x, scale_y = workspace.document.scaling.scale
    reach = 0.3 * max(box.width / scale_x, box.height / scale_y)
    across = reach * scale_x
    up = 0.1 * reach * scale_y
    line = OwnLine((box.x - across, box.y - up), (box.x + across, box.y + up))
    workspace.change_look(view="regions", line=line)


class YourLineTopic(Panel):
    """The street, errors and objective of the user's line, and on request those of the best."""

    gives_solution_away = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._contest: tuple[Contest, Trial] | None = None  # with the best line
        self._yours: Trial | None = None
        self._reason = ""
        self._judging = Runner(self, patience=0.15)
        self.intro = label()
        self.start = button(tr("Place my own line"), self._start)
        self.reveal = button(tr("Reveal the best"), self._toggle_answer)
        self.stop = button(tr("Put my line away"), self._stop, link=True)
        self.verdict = steady_label(3)
        self.widths = Bars(self.workspace, tr("Width of the street"), 2)
        self.objectives = Bars(self.workspace, tr("Objective"), 2)
        self._units = label(tr("All of these are in scaled units."), "note")
        self._objective_title = label(kind="heading")
        self.best = steady_label(2)
        self.factor = Slider()
        self.factor.setRange(-_STOPS, _STOPS)
        self.factor.setAccessibleName(tr("Factor on w and b"))
        self.factor.valueChanged.connect(self._rescale)
        self._factor_text = label(wrap=False)
        self._factor_text.setMinimumWidth(self.fontMetrics().horizontalAdvance("× 0.000"))
        self.scaled = steady_label(4)
        advice = label(tr(LINE_ADVICE), "note")
        buttons = holder(row(self.reveal, None, self.stop))
        scaling = label(tr("SCALE YOUR w AND b"), "heading")
        self._street = holder(
            column(self.verdict, 4, heading(tr("Width of the street")), self.widths)
        )
        self._objective = holder(column(self._objective_title, self.objectives, self.best))
        self._scaling = holder(column(6, scaling, row(self.factor, self._factor_text), self.scaled))
        parts = (self._street, self._objective, self._scaling)
        self._game = holder(column(advice, buttons, *parts, self._units))
        self.setLayout(column(self.intro, row(self.start, None), self._game, None))
        leave_out(self.workspace, advice, buttons, scaling)
        self.workspace.presentation_changed.connect(self._judge)
        self.workspace.look_changed.connect(self._judge)
        self.workspace.probe_moved.connect(self._write_scaled)

    def subject(self, fit: Fit) -> object:
        """The problem. The line itself is followed with no pause."""
        return super().subject(fit), self.machine, self.workspace.own_line is None

    def clear(self, reason: str) -> None:
        """A reason takes the place of all else."""
        self._contest = None
        self._reason = reason
        self._judge()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Gather the machine's problem, and judge its own line."""
        if self.workspace.own_line is None:
            return
        m = self.machine

        def work(watch: Watch) -> tuple[Contest, Trial]:
            contest = contest_of(fit.model, data, m)
            return contest, best_trial(contest, fit.model, m)

        self.runner.run(work, self._receive_contest, self.clear)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._judge()

    @property
    def _is_about_the_street(self) -> bool:
        """Under a hard margin the width says it all, so a presentation needs no objective."""
        return self.workspace.presenting and self.workspace.document.settings.is_hard

    def _receive_contest(self, contest: tuple[Contest, Trial]) -> None:
        self._contest = contest
        self._judge()

    def _judge(self) -> None:
        if not self.isVisible():
            return
        line = self.workspace.own_line
        self._arrange(None if self._reason else line)
        if line is None or self._contest is None:
            self._judging.cancel()
            self._show(None)
            return
        contest, _ = self._contest
        first, second = line.handles(self.workspace.document.scaling)
        self._judging.run(
            lambda _: contest.line_through(first, second, line.norm), self._show, self.clear
        )

    def _arrange(self, line: OwnLine | None) -> None:
        document = self.workspace.document
        obstacle = self._reason or (tr(_JOINT) if is_joint(document) else "")
        self.intro.setText(obstacle or tr(_INVITATION))
        self.intro.setVisible(line is None)
        is_linear = document.settings.kernel_info.is_linear
        self.start.setText(
            tr("Place my own line") if is_linear else tr("Use the linear kernel, and start")
        )
        self.start.setVisible(line is None and not obstacle)
        self._game.setVisible(line is not None)
        if line:
            self.reveal.setText(tr("Hide the best") if line.revealed else tr("Reveal the best"))
            self.factor.blockSignals(True)
            self.factor.setValue(round(_STOPS * math.log(line.factor, LARGEST_FACTOR)))
            self.factor.blockSignals(False)
            self._factor_text.setText(f"× {line.factor:.3g}")
            self._factor_text.setVisible(line.factor != 1 or not self.workspace.printing)

    def _show(self, yours: Trial | None) -> None:
        self._yours = yours
        line = self.workspace.own_line
        self._write_scaled()
        if not (yours and line and self._contest):
            self.widths.show_bars([])
            self.objectives.show_bars([])
            self.verdict.setText(tr("Working…"))
            self.best.clear()
            return
        contest, best = self._contest
        ink = attrgetter("ink")
        self._units.setVisible(self.workspace.document.scaling != Scaling())
        penalty = "" if contest.costs is None else " + " + tr("Σ C·loss")
        self._objective_title.setText(tr("OBJECTIVE ½‖w‖²{penalty}, TO MINIMISE", penalty=penalty))
        width = NamedValue(
            tr("Your line"),
            rounded(yours.width) if yours.width else tr_in("width", "none"),
            yours.width,
            own_colour,
        )
        objective = NamedValue(
            tr("Your line, at its best scale"),
            rounded(yours.objective),
            yours.objective,
            own_colour,
        )
        best_name = tr_in("line", "The best")
        if line.revealed:
            self.widths.show_bars(
                [width, NamedValue(best_name, rounded(best.width), best.width, ink)]
            )
            self.objectives.show_bars(
                [objective, NamedValue(best_name, rounded(best.objective), best.objective, ink)]
            )
            self.best.setText(best_line_text(best))
        else:  # the bars' ends must not depend on the best either
            unknown = NamedValue(best_name, "?", 0.0, attrgetter("muted"))
            extent = float(np.ptp(contest.points, axis=0).max())
            self.widths.show_bars([width, unknown], extent / 2)
            self.objectives.show_bars([objective, unknown])
        units = "" if self._units.isHidden() else tr("In scaled units.")
        self.widths.legend = Legend(tr("Width of the street"), caption=units)
        self.objectives.legend = Legend(
            tr("Objective ½‖w‖²{penalty}, to minimise", penalty=penalty), caption=units
        )
        verdict = street_verdict if self._is_about_the_street else objective_verdict
        self.verdict.setText(verdict(yours, best, revealed=line.revealed))
        if self.workspace.look.hidden:  # it is for the question to say how good the line is
            self.verdict.setText(errors_text(yours))

    def _write_scaled(self) -> None:
        workspace = self.workspace
        line = workspace.own_line
        # A presentation makes one point at a time: the contest, or a pinned probe's margins.
        only_margins = workspace.presenting and workspace.pinned
        self._street.setVisible(not only_margins)
        self._objective.setVisible(not (only_margins or self._is_about_the_street))
        self._scaling.setVisible(only_margins or not workspace.presenting)
        self.best.setVisible(bool(line and line.revealed))
        if not (self._yours and line):
            self.scaled.clear()
            return
        yours = self._yours
        text = weights_text(yours, line.factor)
        if workspace.pinned and workspace.probe:
            mean, scale = workspace.document.scaling
            probe = (np.array(workspace.probe) - mean) / scale
            f = line.factor * denoised(probe @ yours.w + yours.bias)
            y = self._label_at(probe)
            name, margin = ("y·f", y * f) if y else ("|f|", abs(f))
            norm = line.factor * yours.norm
            text += "\n" + tr(
                "At the probe, with ‖w‖ = {norm}:\n"
                "functional margin {name} = {functional}\n"
                "geometric margin {name} / ‖w‖ = {geometric}",
                norm=rounded(norm),
                name=name,
                functional=rounded(margin),
                geometric=rounded(margin / norm),
            )
        else:
            text += "\n" + tr("Slide, and see which of a point's two margins changes.")
        self.scaled.setText(text)

    def _label_at(self, place: Floats) -> float:
        """The y of the point that is there, in scaled units, or else 0."""
        if self._contest is None:
            return 0.0
        contest, _ = self._contest
        is_there = np.isclose(contest.points, place, rtol=1e-9, atol=1e-12).all(axis=1)
        return float(contest.targets[is_there][0]) if is_there.any() else 0.0

    def _start(self) -> None:
        workspace = self.workspace
        if not workspace.document.settings.kernel_info.is_linear:
            workspace.change_settings(kernel="linear")
        if not shows_one_machine(workspace.document, workspace.look):
            workspace.change_look(machine=self.machine)
        if has_one_line(workspace.document, workspace.look):
            start_line(workspace)

    def _stop(self) -> None:
        self.workspace.change_look(line=None)

    def _toggle_answer(self) -> None:
        if line := self.workspace.own_line:
            self.workspace.change_line(revealed=not line.revealed)

    def _rescale(self, stop: int) -> None:
        """The margins need a point to be of, so a probe that is loose is pinned on a usual one."""
        workspace = self.workspace
        if self._contest and self._yours and not workspace.pinned:
            contest, _ = self._contest
            distances = np.abs(contest.points @ self._yours.w + self._yours.bias)
            usual = contest.points[distances.argsort()[len(distances) // 2]]
            x, y = workspace.document.scaling.undo(*usual)[0].tolist()
            workspace.move_probe((x, y), pinned=True)
        workspace.change_line(factor=LARGEST_FACTOR ** (stop / _STOPS))
