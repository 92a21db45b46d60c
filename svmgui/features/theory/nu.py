"""ν's two bounds: the shares of margin errors and of support vectors, against ν."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QSizePolicy

from svmgui.analysis.nu import Shares, nu_limit, shares_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.nu import fit_nu
from svmgui.core.fitting.training import problem_of
from svmgui.core.model import Model
from svmgui.core.settings import DEFAULTS, conflict
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.features.theory.topic import Topic
from svmgui.gui.results import Results
from svmgui.gui.widgets.chart import Chart
from svmgui.plot.paper.plate import Legend
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

_STEPS = 16  # values of ν that are fitted
_ERRORS = "#e76300"
_TEXT = later(
    "ν is at least the share of margin errors (points inside the margin or on the wrong "
    "side), and at most the share of support vectors. The points on the margin make the gap."
)


class _Bounds(NamedTuple):
    """A machine's shares as it is fitted now, and along the whole range of ν."""

    now: Shares
    path: list[Shares]  # at rising ν, with `now` among them
    C: float  # what the present ν amounts to


def _bounds_of(model: Model, data: Dataset, m: int, watch: Watch) -> _Bounds:
    """Fit machine m again at each ν, from the largest down to the least that the points allow."""
    strategy = model.settings.strategy if len(model.classes) > 2 else DEFAULTS.strategy
    if reason := conflict(strategy, model.settings.loss, 1.0, nu=1.0):
        raise SvmguiError(reason)
    sides = model.machines.sides[m]
    optimum = model.shifted(0.0)
    problem = problem_of(data, replace(model.settings, C=1.0), model.scaling)
    top = nu_limit(data, model.settings, sides)
    path = []
    for nu in np.linspace(top, 0, _STEPS, endpoint=False).tolist():
        found, least = fit_nu(problem, sides[None], nu, watch)
        if least[0] > 0:
            break
        machines = optimum.machines.with_some_replaced([m], found)
        settings = replace(model.settings, nu=nu, strategy=strategy)
        refitted = replace(optimum, settings=settings, machines=machines)
        path.append(shares_of(refitted, data, m, watch))
    now = shares_of(model, data, m, watch)
    return _Bounds(now, sorted([*path, now], key=lambda each: each.nu), data.machine_C(model, m))


class NuTopic(Topic[_Bounds]):
    """The picked machine, fitted again at each ν."""

    find_numbers = staticmethod(_bounds_of)

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.chart = Chart(self.workspace, tr("Shares of the points against ν"), 240)
        self.chart.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.lay_out(self.chart)
        self.note.setText(tr(_TEXT))

    def present(self, fit: Fit, found: _Bounds) -> Legend:
        """Draw the two shares on either side of the diagonal."""
        chart = self.chart
        theme = self.workspace.theme
        now, path, C = found
        errors, nu, support = np.array(path).T
        top = nu.max()
        chart.start(theme, "ν", tr("share of the points"))
        chart.line(np.array([0, top]), np.array([0, top]), theme.muted, 1, dashed=True)
        chart.rule(now.nu, dashed=True)
        for curve, here, colour in (
            (support, now.support, theme.accent),
            (errors, now.errors, _ERRORS),
        ):
            chart.line(nu, curve, colour)
            chart.points(np.array([now.nu]), np.array([here]), ClassInfo("", 0, colour), 9)
        chart.note(0.85 * top, support.max(), tr("support vectors"), theme.accent, (1, 0))
        chart.note(top, 0, tr("margin errors"), _ERRORS, (1, 1))
        chart.setRange(xRange=(0, top), yRange=(0, support.max()), padding=0.03)
        cost = f"{C:.3g}".replace("inf", "∞")
        facts = tr(
            "Errors {errors:.1%} ≤ ν ≤ support {support:.1%}\nν = {nu:.3g} amounts to C = {C}.",
            C=cost,
            **now._asdict(),
        )
        self.facts.setText(facts)
        return Legend(self.titled(tr("ν and its two bounds"), fit), caption=facts)
