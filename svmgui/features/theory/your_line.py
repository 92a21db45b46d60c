"""Your line: the solution is hidden, and the user looks for it by hand."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QShowEvent

from svmgui.analysis.own_line import Contest, Trial, best_trial, contest_of
from svmgui.analysis.rounding import denoised, short_number
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.document.look import LARGEST_FACTOR, OwnLine, has_one_line, is_joint, shows_one_machine
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import (
    Slider,
    bind,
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
from svmgui.runtime.language import joined, later, plural, tr, tr_in
from svmgui.runtime.watch import Watch

_BAR = 7  # pixels high
_GAP = 7
_UNKNOWN = "?"
_AS_GOOD = 1.01  # times the best objective
LINE_ADVICE = later("Drag the line or its rings. Arrow keys move it, and with Shift turn it.")
_STOPS = 20  # of the slider, on each side of 1
_INVITATION = later(
    "Many lines separate two classes, so which is best? Hide the solution, place a line of "
    "your own, and then compare the two."
)
_JOINT = later("Under Weston–Watkins no classifier has a line of its own. Choose another strategy.")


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
        workspace = self.workspace
        self._contest: Late[tuple[Contest, Trial]] = Late(self, workspace, self._judge)
        self._yours: Trial | None = None
        self._judging = Runner(self, patience=0.15)  # so that a drag still moves the numbers
        self.intro = label()
        self.start = button("", self._start)
        self.reveal = button("", lambda: workspace.change_line(revealed=not self._is_revealed))
        self.stop = button(
            tr("Put my line away"), lambda: workspace.change_look(line=None), link=True
        )
        self.verdict = steady_label(3)
        self.widths = Bars(workspace, tr("Width of the margin"))
        self.objectives = Bars(workspace, tr("Objective"))
        self._units = label(tr("All of these are in scaled units."), "note")
        self._objective_title = label(kind="heading")
        self.best = steady_label(2)
        self.factor = Slider(tr("Factor on w and b"), -_STOPS, _STOPS, self._rescale)
        self._factor_text = label(wrap=False)
        self._factor_text.setMinimumWidth(self.fontMetrics().horizontalAdvance("× 0.000"))
        self.scaled = steady_label(4)
        advice = label(tr(LINE_ADVICE), "note")
        buttons = holder(row(self.reveal, None, self.stop))
        scaling = label(tr("Scale your w and b"), "heading")
        self._street = holder(
            column(self.verdict, 4, heading(tr("Width of the margin")), self.widths)
        )
        self._objective = holder(column(self._objective_title, self.objectives, self.best))
        self._scaling = holder(column(6, scaling, row(self.factor, self._factor_text), self.scaled))
        parts = (self._street, self._objective, self._scaling)
        self._game = holder(column(advice, buttons, *parts, self._units))
        self.setLayout(column(self.intro, row(self.start, None), self._game, None))
        leave_out(workspace, advice, buttons, scaling)
        self._bind_parts()
        workspace.presentation_changed.connect(self._judge)
        workspace.look_changed.connect(self._judge)
        workspace.probe_moved.connect(self._write_scaled)

    def subject(self, fit: Fit) -> object:
        """The contest depends on whether there is a line. The line itself is judged at once."""
        return super().subject(fit), self.machine, self.workspace.own_line is None

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Gather the machine's problem, and judge the best line."""
        if self.workspace.own_line:
            self._contest.start(partial(_contest_and_best, fit.model, data, self.machine))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._judge()

    def _bind_parts(self) -> None:
        workspace = self.workspace
        keep = partial(bind, workspace)

        def is_playing() -> bool:
            return workspace.own_line is not None and not self._contest.refusal

        def obstacle() -> str:
            return self._contest.refusal or (tr(_JOINT) if is_joint(workspace.document) else "")

        def only_margins() -> bool:
            """A presentation makes one point at a time: the contest, or the probe's margins."""
            return workspace.presenting and workspace.pinned

        def factor() -> float:
            return workspace.look.line.factor if workspace.look.line else 1.0

        def start_text() -> str:
            is_linear = workspace.document.settings.kernel_info.is_linear
            return tr("Place my own line") if is_linear else tr("Use the linear kernel, and start")

        keep(
            self.intro, visible=lambda: not is_playing(), text=lambda: obstacle() or tr(_INVITATION)
        )
        keep(self.start, visible=lambda: not (is_playing() or obstacle()), text=start_text)
        keep(self._game, visible=is_playing)
        keep(
            self.reveal,
            text=lambda: tr("Hide the best") if self._is_revealed else tr("Reveal the best"),
        )
        keep(self._street, visible=lambda: not only_margins())
        keep(self._objective, visible=lambda: not (only_margins() or self._is_about_the_street))
        keep(self.best, visible=lambda: self._is_revealed)
        keep(self._scaling, visible=lambda: only_margins() or not workspace.presenting)
        keep(self.factor, value=lambda: round(_STOPS * math.log(factor(), LARGEST_FACTOR)))
        keep(
            self._factor_text,
            visible=lambda: factor() != 1 or not workspace.printing,
            text=lambda: f"× {factor():.3g}",
        )

    @property
    def _is_revealed(self) -> bool:
        line = self.workspace.look.line
        return line is not None and line.revealed

    @property
    def _is_about_the_street(self) -> bool:
        """Under a hard margin the width says it all, so a presentation needs no objective."""
        return self.workspace.presenting and self.workspace.document.settings.is_hard

    def _judge(self) -> None:
        if not self.isVisible():
            return
        line = self.workspace.own_line
        if line is None or self._contest.value is None:
            self._judging.cancel()
            self._show(None)
            return
        contest, _ = self._contest.value
        first, second = line.handles(self.workspace.document.scaling)
        self._judging.run(
            lambda _: contest.line_through(first, second, line.norm),
            self._show,
            self._contest.refuse,
        )

    def _show(self, yours: Trial | None) -> None:
        self._yours = yours
        line = self.workspace.own_line
        self._write_scaled()
        if not (yours and line and self._contest.value):
            self.widths.show_bars()
            self.objectives.show_bars()
            self.verdict.setText(tr("Working…"))
            self.best.clear()
            return
        contest, best = self._contest.value
        self._units.setVisible(self.workspace.document.scaling != Scaling())
        penalty = "" if contest.costs is None else " + " + tr("Σ C·loss")
        self._objective_title.setText(tr("Objective ½‖w‖²{penalty}, to minimise", penalty=penalty))
        street = short_number(yours.width) if yours.width else tr_in("width", "none")
        width = Bar(tr("Your line"), street, yours.width)
        score = yours.objective
        objective = Bar(tr("Your line, at its best scale"), short_number(score), score)
        if line.revealed:
            self.widths.compare(width, best.width)
            self.objectives.compare(objective, best.objective)
            self.best.setText(_best_line_text(best))
        else:  # the bars' ends must not depend on the best either
            self.widths.compare(width, None, float(np.ptp(contest.points, axis=0).max()) / 2)
            self.objectives.compare(objective, None)
        units = "" if self._units.isHidden() else tr("In scaled units.")
        self.widths.legend = Legend(tr("Width of the margin"), caption=units)
        self.objectives.legend = Legend(
            tr("Objective ½‖w‖²{penalty}, to minimise", penalty=penalty), caption=units
        )
        verdict = _street_verdict if self._is_about_the_street else _objective_verdict
        self.verdict.setText(verdict(yours, best, revealed=line.revealed))
        if self.workspace.look.hidden:  # it is for the question to say how good the line is
            self.verdict.setText(_errors_text(yours))

    def _write_scaled(self) -> None:
        workspace = self.workspace
        line = workspace.own_line
        if not (self._yours and line and self._contest.value):
            self.scaled.clear()
            return
        yours = self._yours
        contest, _ = self._contest.value
        text = _weights_text(yours, line.factor)
        if workspace.pinned and workspace.probe:
            mean, scale = workspace.document.scaling
            probe = (np.array(workspace.probe) - mean) / scale
            f = line.factor * denoised(probe @ yours.w + yours.bias)
            is_there = np.isclose(contest.points, probe, rtol=1e-9, atol=1e-12).all(axis=1)
            y = contest.targets[is_there]
            name, margin = ("y·f", y[0] * f) if len(y) else ("|f|", abs(f))
            norm = line.factor * yours.norm
            text += "\n" + tr(
                "At the cross, with ‖w‖ = {norm}:\nfunctional margin {name} = "
                "{functional}\ngeometric margin {name} / ‖w‖ = {geometric}",
                norm=short_number(norm),
                name=name,
                functional=short_number(margin),
                geometric=short_number(margin / norm),
            )
        else:
            text += "\n" + tr("Slide, and see which of a point's two margins changes.")
        self.scaled.setText(text)

    def _start(self) -> None:
        workspace = self.workspace
        if not workspace.document.settings.kernel_info.is_linear:
            workspace.change_settings(kernel="linear")
        if not shows_one_machine(workspace.document, workspace.look):
            workspace.change_look(machine=self.machine)
        if has_one_line(workspace.document, workspace.look):
            start_line(workspace)

    def _rescale(self, stop: int) -> None:
        """Set the factor on w and b. A loose probe is pinned on a point, to show its margins."""
        workspace = self.workspace
        if self._contest.value and self._yours and not workspace.pinned:
            contest, _ = self._contest.value
            distances = np.abs(contest.points @ self._yours.w + self._yours.bias)
            usual = contest.points[distances.argsort()[len(distances) // 2]]
            x, y = workspace.document.scaling.undo(*usual)[0].tolist()
            workspace.move_probe((x, y), pinned=True)
        workspace.change_line(factor=LARGEST_FACTOR ** (stop / _STOPS))


def _contest_and_best(model: Model, data: Dataset, m: int, _: Watch) -> tuple[Contest, Trial]:
    contest = contest_of(model, data, m)
    return contest, best_trial(contest, model, m)


class Bar(NamedTuple):
    """A bar's name, and its value as text and as a number. A 0 or an infinity has no length."""

    name: str
    text: str
    value: float


class Bars(Painted):
    """A figure with two horizontal bars: one for the user's line, and one for the best."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.bars: list[Bar] = []
        self._least_end = 0.0
        self._line = line_height(body_font())
        self._pitch = self._line + _BAR + _GAP
        self.paper_size = QSize(320, 2 * self._pitch)
        self.offer_figure().gives_solution_away = False  # a hidden best has no bar
        self.fit_page()

    def fit_page(self) -> None:
        """Make the widget just high enough for the bars."""
        self.setFixedHeight(round(2 * self._pitch * self.workspace.magnification) + self.foot)

    def compare(self, yours: Bar, best: float | None, least_end: float = 0.0) -> None:
        """Show both bars. None hides the `best`. The width stands for at least `least_end`."""
        text = _UNKNOWN if best is None else short_number(best)
        self._least_end = least_end
        self.show_bars(yours, Bar(tr_in("line", "The best"), text, best or 0.0))

    def show_bars(self, *bars: Bar) -> None:
        """Replace the bars, and drop the legend."""
        self.legend = None
        self.bars = list(bars)
        self.setAccessibleDescription(", ".join(f"{bar.name}: {bar.text}" for bar in bars))
        self.update()

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """Draw each bar below its name and value."""
        lengths = [bar.value if math.isfinite(bar.value) else 0.0 for bar in self.bars]
        end = max([self._least_end, *lengths]) or 1.0
        font = body_font()
        bold = body_font()
        bold.setBold(True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, (bar, length) in enumerate(zip(self.bars, lengths, strict=True)):
            line = QRectF(0, place * self._pitch, size.width(), self._line)
            colour = theme.muted if bar.text == _UNKNOWN else (own_colour(theme), theme.ink)[place]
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


def _weights_text(trial: Trial, factor: float) -> str:
    """Write the line's w and b, times the factor."""
    first, second = (short_number(factor * part) for part in trial.w)
    return f"w = ({first}, {second}), b = {short_number(factor * denoised(trial.bias))}"


def _errors_text(yours: Trial) -> str:
    """Say how many points the user's line gets wrong."""
    if count := int(yours.wrong.sum()):
        return plural(
            "Your line makes {count:,} error.", "Your line makes {count:,} errors.", count
        )
    return tr("Your line makes no errors.")


def _best_line_text(best: Trial) -> str:
    """Give the best line's w and b, and say how many points it gets wrong."""
    weights = _weights_text(best, 1)
    if count := int(best.wrong.sum()):
        return plural(
            "The best has {weights}, and {count:,} error.",
            "The best has {weights}, and {count:,} errors.",
            count,
            weights=weights,
        )
    return tr("The best has {weights}, and no errors.", weights=weights)


def _street_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    """Compare the two lines under a hard margin, where the width says it all."""
    if math.isinf(yours.objective):
        return tr("Your line does not part the classes, so it has no margin.")
    if yours.objective <= _AS_GOOD * best.objective:
        return tr("Your line parts the classes, and its margin is within 1% of the widest.")
    if not revealed:
        return tr("Your line parts the classes. Can you make its margin wider?")
    return tr("Your line parts the classes, but the best line has a wider margin.")


def _objective_verdict(yours: Trial, best: Trial, *, revealed: bool) -> str:
    """Count the errors of the user's line, and compare its objective with the best."""
    if math.isinf(yours.objective):
        verdict = tr("A hard margin allows none, so it has no margin.")
    elif yours.objective <= _AS_GOOD * best.objective:
        verdict = tr("Its objective is within 1% of the best.")
    elif revealed and yours.width > best.width:
        verdict = tr("Its margin is wider, but the points inside it cost more than that saves.")
    else:
        verdict = tr("Can you lower its objective?")
    return joined(_errors_text(yours), verdict)
