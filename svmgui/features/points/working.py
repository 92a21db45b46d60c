"""One machine's w, b and objectives, and the KKT condition at any point, written out."""

import math
import re
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmgui.analysis.formula import formula, shown_weights
from svmgui.analysis.inspection import Inspection, inspect, norm_of
from svmgui.analysis.rounding import denoised, number, place
from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.features.points.columns import FIELDS, axis_titles, measures_of, symbols_of
from svmgui.features.points.kkt import case_of, remarks, written_sums
from svmgui.gui.widgets.basics import Line, bind, button, column, holder, label, row, unfolder
from svmgui.gui.widgets.panel import MachineChoice, Panel, leave_out
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import joined_names, tr
from svmgui.runtime.watch import Watch

_LONGEST_FORMULA = 130  # characters


class MachineFacts(NamedTuple):
    """All that the tab shows of one machine."""

    fit: Fit
    inspection: Inspection | None  # None for an opened model
    measures: Floats  # as `columns_of` takes them
    summary: str
    sums: list[str]
    remarks: list[str]
    formula: str
    exact_formula: str | None

    def case_at(self, row: int) -> str:
        """The KKT condition that holds at this point of the document."""
        document = self.fit.document
        assert document.training and self.inspection
        where = place(document.coordinates[row])
        found = np.flatnonzero(document.training.rows[self.inspection.rows] == row)
        if not len(found):
            return tr("This classifier does not learn from {place}.", place=where)
        case = case_of(self.fit.model, self.inspection, int(found[0]))
        return tr("At {place}: {case}", place=where, case=case)


def report_on(fit: Fit, m: int, watch: Watch) -> MachineFacts:
    """Measure machine m, in a worker. An opened model gives only y, α and f."""
    document = fit.document
    measures = np.full((len(FIELDS), len(document.X)), np.nan)
    inspection = None
    sums: list[str] = []
    notes: list[str] = []
    if document.training:
        inspection = inspect(fit.model, document.training.data, m, watch)
        rows = document.training.rows[inspection.rows]
        for name in measures_of(document):
            measures[FIELDS.index(name), rows] = getattr(inspection, name)
        sums = written_sums(fit.model, m, inspection, document.X[rows])
        notes = remarks(fit.model, inspection, document.X[rows], document.coordinates[rows])
    else:
        machines = fit.model.machines
        positive, negative = machines.sides[m]
        targets = measures[FIELDS.index("targets")]
        targets[(document.labels == negative) | (negative == REST)] = -1
        targets[document.labels == positive] = 1
        places = np.unique(machines.rows).searchsorted(machines.rows[machines.span(m)])
        alphas = np.abs(machines.coef[machines.span(m)])
        measures[FIELDS.index("alpha")] = np.bincount(places, alphas, len(document.X))
        optimum = fit.model.shifted(0.0)
        measures[FIELDS.index("f")] = optimum.values(document.X, watch, np.array([m]))[0]
    return MachineFacts(
        fit,
        inspection,
        measures,
        _summary(fit, m, inspection),
        sums,
        notes,
        _formula(fit, m),
        formula(fit.model, m, symbols_of(document), exact=True),
    )


def _summary(fit: Fit, m: int, inspection: Inspection | None) -> str:
    """The lines on machine m. An opened model has no inspection, and so no objectives."""
    model = fit.model.shifted(0.0)
    lines = _geometry(model, m)
    if inspection:
        objectives = tr(
            "primal {primal},  dual {dual},  gap\xa0{gap}",
            primal=number(inspection.primal, 6),
            dual=number(inspection.dual, 6),
            gap=number(inspection.gap, 2),
        )
        if model.strategy.is_joint:
            objectives = tr("Whole problem: {objectives}", objectives=objectives)
        lines.append(objectives)
    else:
        lines.append(tr("The other numbers need the training points."))
    if fit.model.shift:
        lines.append(
            tr(
                "These figures and the table are of the optimum. Labels and the formula have the "
                "moved threshold, which adds {shift} to b.",
                shift=number(fit.model.shift),
            )
        )
    return "\n".join(lines)


def _formula(fit: Fit, m: int) -> str:
    """Machine m's formula, cut short if it is long, and with line breaks only before a sign."""
    written, meanings = formula_lines(fit, m)
    name, equals, terms = written.partition(" = ")
    if len(terms) > _LONGEST_FORMULA:
        terms = terms[:_LONGEST_FORMULA].rsplit(" ", 1)[0] + " …"
    terms = re.sub(r" (?![+−] )", "\xa0", terms)
    return f"{name}{equals}{terms}\n{meanings}".strip()


def formula_lines(fit: Fit, m: int) -> tuple[str, str]:
    """Machine m in the user's units, and what its symbols mean. Empty if the kernel gives none."""
    symbols = symbols_of(fit.document)
    if not (written := formula(fit.model, m, symbols)):
        return "", ""
    name = tr("score") if fit.model.strategy.is_joint else "f"
    text = f"{name}({', '.join(symbols)}) = {written}"
    titles = [
        f"log₁₀ {title}" if is_log else title
        for title, is_log in zip(axis_titles(fit.document), fit.document.log_axes, strict=True)
    ]
    meanings = [
        tr("{symbol} is {title}", symbol=symbol, title=title)
        for symbol, title in zip(symbols, titles, strict=True)
        if symbol != title
    ]
    return text, joined_names(meanings)


def _geometry(model: Model, m: int) -> list[str]:
    offset = f"b = {number(denoised(model.machines.bias[m]))}"
    if model.settings.kernel_info.is_linear and (weights := shown_weights(model, m)) is not None:
        offset = f"w = ({number(weights[1, 0])}, {number(weights[0, 1])}),  {offset}"
    norm = norm_of(model, m)
    if math.isnan(norm):
        margin = tr("This kernel makes ‖w‖² negative: there is no margin.")
    elif model.strategy.is_joint:  # one score has no margin of its own
        margin = tr("‖w‖ = {norm},  duel = (score − other) / 2", norm=number(norm))
    elif norm == 0:
        margin = tr("‖w‖ = 0: f is the same everywhere.")
    elif model.has_support_vectors:
        margin = tr("‖w‖ = {norm},  width = {width}", norm=number(norm), width=number(2 / norm))
    else:
        margin = f"‖w‖ = {number(norm)},  2/‖w‖ = {number(2 / norm)}"
    return [offset, margin]


class MachineFigures(QWidget):
    """The picked machine's numbers, which turn grey while newer ones are on their way."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel = panel
        workspace = panel.workspace
        self.machines = MachineChoice(panel)
        self.positive = Line(kind="")
        self.swap = button(
            tr("Swap +1 and −1"),
            lambda: workspace.edit(Document.with_signs_swapped),
            tr("The boundary stays where it is, but y, w, b and f change their signs."),
            link=True,
        )
        self.units = label(tr("These numbers are in standardised units."), "warning")
        self.unscale = button(
            tr("Use the points as they are"),
            lambda: workspace.change_settings(standardize=False),
            tr("Train again with no scaling, as an exercise in a textbook does."),
            link=True,
        )
        self.reason = label()
        self.formula = label()
        self.summary = label()
        self.sums = label()
        self.remarks = label(kind="note")
        self._numbers = (self.formula, self.summary, self.sums, self.remarks)
        for text in self._numbers:
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            text.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # the figure's is used
        signs = row(self.positive, self.swap)
        scaling = (self.units, self.unscale)
        self._working = column(self.formula, self.summary, self.sums, self.remarks)
        working = holder(self._working)
        tip = tr("Show the classifier's formula, and how w and b follow from the α's.")
        self.unfold = unfolder(tr("Show the working"), working, tip)
        self.setLayout(
            column(self.machines.labelled, signs, self.reason, *scaling, self.unfold, working)
        )
        asides = (self.swap, self.unscale, self.remarks, self.unfold)
        leave_out(workspace, self.machines.labelled, *asides)
        for signal in (workspace.staged, workspace.presentation_changed):
            signal.connect(self._unfold_for_teaching)
        self._unfold_for_teaching()
        bind(
            workspace,
            self.swap,
            visible=lambda: (
                workspace.editable and workspace.whole.signs and not workspace.look.duel
            ),
        )

    def add_to_working(self, part: QWidget) -> None:
        """Put a part under the algebra. A presentation does without it."""
        self._working.addWidget(part)
        leave_out(self._panel.workspace, part)

    def _unfold_for_teaching(self) -> None:
        if self._panel.workspace.step or self._panel.workspace.presenting:
            self.unfold.setChecked(True)

    def clear(self, reason: str) -> None:
        """Grey the numbers out. A reason why there will be none takes their place."""
        workspace = self._panel.workspace
        document = workspace.document
        if document.signs:
            _, positive = document.signs
            self.positive.setText(
                tr("y = +1 is class {name}", name=document.classes[positive].name)
            )
        elif reason:
            self.positive.clear()
        self.positive.setEnabled(bool(document.signs))  # or it waits for the machine
        is_scaled = document.scaling != Scaling() and not reason
        self.units.setVisible(is_scaled)
        self.unscale.setVisible(is_scaled and workspace.editable)
        for text in self._numbers:
            text.setEnabled(bool(reason))
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))
        if reason:
            self._write("", "", "", "")

    def show_report(self, report: MachineFacts) -> None:
        """Show the picked machine's numbers."""
        fit = report.fit
        positive = fit.model.machines.sides[self._panel.machine, 0]
        self.positive.setText(tr("y = +1 is class {name}", name=fit.infos[positive].name))
        self.positive.setEnabled(True)
        self.reason.hide()
        self._write(
            report.formula, report.summary, "\n".join(report.sums), "\n".join(report.remarks)
        )

    def _write(self, *texts: str) -> None:
        for widget, text in zip(self._numbers, texts, strict=True):
            widget.setText(text)
            widget.setVisible(bool(text))
            widget.setEnabled(True)
