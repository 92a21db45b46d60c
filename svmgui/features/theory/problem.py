"""The problem that the picked machine solves: its primal and its dual, in symbols and in numbers.

The formulas are written in LaTeX, between dollar signs, as those of a lesson are.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from svmgui.analysis.inspection import ON_MARGIN, Inspection, inspect
from svmgui.analysis.rounding import are_fractions, denoised, number, place
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.document.look import MOST_NUMBERED
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Choice, bind, column, formula_label, label
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.plot.formulas import rich_text
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import joined, later, refused, tr
from svmgui.runtime.watch import Watch

_MOST_ALPHAS = 5  # whose dual is written out: it has a term for every pair
_TITLES = {False: later("The primal problem"), True: later("The dual problem")}
_BALANCE = r"$\sum_i α_i y_i = 0$"

Line = tuple[str, str]  # a few words, and the formula beside them


class SmoothLoss(NamedTuple):
    """How a loss other than the hinge is written, with C for the point's cost."""

    primal: str  # what each point adds
    dual: str
    bounds: str


_SMOOTH = {
    "logistic": SmoothLoss(
        r"\log(1 + e^{-y_i f(x_i)})",
        r"(C \log C - α_i \log α_i - (C - α_i) \log(C - α_i))",
        "$0 < α_i < C$",
    ),
    "squared": SmoothLoss("(1 - y_i f(x_i))^2", r"(α_i - \frac{α_i^2}{4C})", ""),
}


class Statement(NamedTuple):
    """One problem: in symbols, with the points' own numbers if they are few, and solved."""

    symbols: list[Line]
    numbers_title: str
    numbers: list[Line]
    solution: list[Line]


class Problem:
    """Writes out the problem of one machine, in the scaled units that the solver works in."""

    def __init__(self, model: Model, data: Dataset, m: int, watch: Watch) -> None:
        if model.strategy.is_joint:
            raise refused(
                "Weston–Watkins solves one problem for all the classes together. Choose "
                "another strategy to see the problem of one classifier."
            )
        self._model = model = model.shifted(0.0)
        self._found: Inspection = inspect(model, data, m, watch)
        self._points: Floats = model.scaling.apply(data.X[self._found.rows]).T
        self._bias = float(model.machines.bias[m])
        self._is_linear = model.settings.kernel_info.is_linear
        self._is_soft = not model.settings.is_hard
        self._is_weighted = self._is_soft and np.ptp(self._found.costs) > 0
        self._smooth = _SMOOTH.get(model.settings.loss)

    def primal(self) -> Statement:
        """Return the problem in w and b."""
        f = "w·x_i + b" if self._is_linear else "w·φ(x_i) + b"
        if self._smooth:
            symbols = [
                (tr("minimise"), f"$½‖w‖^2 + {self._cost_of(self._smooth.primal)}$"),
                (tr("where"), f"$f(x_i) = {f}$"),
            ]
        elif self._is_soft:
            symbols = [
                (tr("minimise"), f"$½‖w‖^2 + {self._cost_of('ξ_i')}$"),
                (tr("subject to"), f"$y_i({f}) ≥ 1 - ξ_i$"),
                ("", "$ξ_i ≥ 0$"),
            ]
        else:
            symbols = [(tr("minimise"), "$½‖w‖^2$"), (tr("subject to"), f"$y_i({f}) ≥ 1$")]
        is_listed = len(self._points) <= MOST_NUMBERED and not self._smooth
        constraints = list(self._constraints()) if is_listed else []
        solution = [(tr("minimum"), f"${_number(self._found.primal)}$")]
        if self._is_linear:
            w = (self._found.alpha * self._found.targets) @ self._points
            w1, w2, b = _numbers([*w, self._bias])
            solution.append((tr("at"), f"$w = ({w1}, {w2})$, $b = {b}$"))
        return Statement(symbols, tr("One constraint for each point:"), constraints, solution)

    def dual(self) -> Statement:
        """Return the problem in the α's."""
        product = "x_i·x_j" if self._is_linear else "K(x_i, x_j)"
        gain, bounds = "α_i", "$0 ≤ α_i ≤ C$" if self._is_soft else "$α_i ≥ 0$"
        if self._smooth:
            gain, bounds = self._smooth.dual, self._smooth.bounds
        if self._is_weighted:
            gain, bounds = gain.replace("C", "C_i"), bounds.replace("C", "C_i")
        symbols = [
            (tr("maximise"), rf"$\sum_i {gain} - ½ \sum_i \sum_j α_i α_j y_i y_j {product}$"),
            (tr("subject to"), _BALANCE),
            *([("", bounds)] if bounds else []),
        ]
        solution = [(tr("maximum"), f"${_number(self._found.dual)}$")]
        kept, title = np.arange(len(self._points)), tr("With these points:")
        if len(kept) > _MOST_ALPHAS:
            kept, title = (
                np.flatnonzero(self._found.alpha),
                tr("With α = 0 for all but the support vectors:"),
            )
        if len(kept) > _MOST_ALPHAS or self._smooth:
            return Statement(symbols, title, [], solution)
        values = zip(kept + 1, _numbers(self._found.alpha[kept]), strict=True)
        alphas = ", ".join(f"$α_{{{point}}} = {value}$" for point, value in values)
        return Statement(symbols, title, self._dual_of(kept), [*solution, (tr("at"), alphas)])

    def note(self) -> str:
        """Say what a reader needs to know about the symbols and the units."""
        settings, costs = self._model.settings, self._found.costs
        notes = []
        if self._is_weighted:
            notes.append(tr("Each point has its own cost: C times the weight of its class."))
        elif self._is_soft:
            notes.append(tr("Here C = {cost}.", cost=number(costs[0], 3)))
        if settings.nu is not None:
            notes.append(tr("This is the problem with the C that ν amounts to."))
        if not self._is_linear:
            notes.append(tr("φ lifts a point to its features, and K(x, z) = φ(x)·φ(z)."))
        if self._model.scaling != Scaling():
            notes.append(tr("All of these are in scaled units."))
        return joined(*notes)

    def _cost_of(self, term: str) -> str:
        return rf"\sum_i C_i {term}" if self._is_weighted else rf"C \sum_i {term}"

    def _constraints(self) -> Iterator[Line]:
        """Yield y·f ≥ 1 for each point, and say which constraints are met with equality."""
        found = self._found
        for i, (point, y) in enumerate(zip(self._points, found.targets, strict=True)):
            where = place(point, 3)
            if self._is_linear:
                left = _sum(zip(y * np.append(point, 1), ("w_1", "w_2", "b"), strict=True))
            else:
                left = _sum([(y, f"(w·φ{where} + b)")])
            text = f"${left} ≥ 1 - ξ_{{{i + 1}}}$" if self._is_soft else f"${left} ≥ 1$"
            if found.slack[i]:
                text += f"  ($ξ = {_number(found.slack[i], fractions=False)}$)"
            elif found.roles[i] == ON_MARGIN:
                text += "  " + tr("(equal)")
            yield where, text

    def _dual_of(self, kept: Ints) -> list[Line]:
        """Write out the dual of these points alone."""
        x1, x2 = np.ascontiguousarray(self._points[kept].T)
        y = self._found.targets[kept]
        products = np.outer(y, y) * kernel_matrix(self._model.kernel, x1, x2, x1, x2)
        names = [f"α_{{{i + 1}}}" for i in kept]
        terms = [(1.0, name) for name in names]
        for i, j in combinations_with_replacement(range(len(kept)), 2):
            if i == j:
                terms.append((-products[i, i] / 2, f"{names[i]}^2"))
            else:
                terms.append((-products[i, j], names[i] + names[j]))
        balance = _sum(zip(y, names, strict=True))
        return [(tr("maximise"), f"${_sum(terms)}$"), (tr("subject to"), f"${balance} = 0$")]


def _numbers(values: Collection[float]) -> list[str]:
    """Write numbers that are read together: all as fractions, or all in decimals."""
    return [_number(value, fractions=are_fractions(values)) for value in values]


def _number(value: float, *, fractions: bool = True) -> str:
    written = number(denoised(value), 3, fractions=fractions)
    mantissa, _, exponent = written.partition("e")
    return f"{mantissa}×10^{{{int(exponent)}}}" if exponent else written


def _sum(terms: Iterable[tuple[float, str]]) -> str:
    """Write a sum of factors times names, such as 2w₁ − b. A factor of 0 drops its term."""
    written = ""
    for factor, name in terms:
        size = _number(abs(factor), fractions=False)
        if size != "0":
            written += ("-" if factor < 0 else "+") + ("" if size == "1" else size) + name
    return written.removeprefix("+") or "0"


def _table(lines: list[Line], *, is_large: bool = False) -> str:
    opening, closing = ("<big>", "</big>") if is_large else ("", "")
    rows = (
        '<tr valign="top">'
        f'<td style="white-space: nowrap; padding-right: 10px">{rich_text(words)}</td>'
        f"<td>{opening}{rich_text(formula)}{closing}</td></tr>"
        for words, formula in lines
    )
    return f'<table cellspacing="0">{"".join(rows)}</table>'


class ProblemTopic(Panel):
    """The primal or the dual of the picked machine."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        workspace = self.workspace
        self.found: Late[Problem] = Late(self, workspace, self._write)
        self.form = bind(
            workspace,
            Choice(
                tr("Form of the problem"),
                {is_dual: tr(title) for is_dual, title in _TITLES.items()},
                lambda is_dual: workspace.change_panels(dual=is_dual),
            ),
            value=lambda: workspace.panels.dual,
        )
        self.symbols, self.numbers, self.solution = (formula_label() for _ in range(3))
        self.numbers_title, self.note = label(kind="note"), label(kind="note")
        for text in (self.symbols, self.numbers, self.solution):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._parts = (self.symbols, self.numbers_title, self.numbers, self.solution)
        self.setLayout(column(self.form, *self._parts, self.note, None, spacing=8))
        leave_out(workspace, self.form)
        workspace.panels_changed.connect(self._write)

    def subject(self, fit: Fit) -> object:
        """The problem is that of one machine."""
        return fit.token, self.machine

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Gather the machine's numbers."""
        self.found.start(partial(Problem, fit.model, data, self.machine))

    def _write(self) -> None:
        problem = self.found.value
        for part in self._parts:
            part.setVisible(problem is not None)
        if problem is None:
            self.note.setText(self.found.refusal or tr("Working…"))
            return
        statement = problem.dual() if self.workspace.panels.dual else problem.primal()
        self.symbols.setText(_table(statement.symbols, is_large=True))
        self.numbers_title.setText(statement.numbers_title)
        self.numbers.setText(_table(statement.numbers))
        self.solution.setText(_table(statement.solution))
        for part in (self.numbers_title, self.numbers):
            part.setVisible(bool(statement.numbers))
        self.note.setText(problem.note())
