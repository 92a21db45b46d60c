"""ν's two bounds: the shares of margin errors and of support vectors, against ν."""

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from svmgui.analysis.nu import Shares, shares_along_nu, shares_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.settings import DEFAULTS, conflict
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.features.theory.topic import ChartTopic
from svmgui.gui.results import Results
from svmgui.plot.paper.plate import Legend
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

_ERRORS = "#e76300"
_TEXT = later(
    "ν is at least the share of margin errors (points inside the margin or on the wrong "
    "side), and at most the share of support vectors. The points on the margin make the gap."
)


class NuTopic(ChartTopic):
    """The picked machine, fitted again at each ν. `path` is what the chart shows."""

    def __init__(self, results: Results) -> None:
        super().__init__(results, tr("Shares of the points against ν"), 240)
        self.path: list[Shares] = []
        self.chart.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.column.setStretchFactor(self.chart, 1)
        self.text.setText(tr(_TEXT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Both axes are shares, so a much taller chart would only distort them.
        self.chart.setMaximumHeight(max(round(1.2 * self.width()), self.chart.minimumHeight()))

    def clear(self, reason: str) -> None:
        super().clear(reason)
        self.path = []

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Fit along ν, or say why this model has none."""
        model = fit.model
        m = self.machine
        strategy = model.settings.strategy if len(model.classes) > 2 else DEFAULTS.strategy
        if reason := conflict(strategy, model.settings.loss, 1.0, nu=1.0):
            self.clear(reason)
            return

        def work(watch: Watch) -> tuple[Shares, list[Shares]]:
            return shares_of(model, data, m, watch), shares_along_nu(model, data, m, watch)

        self.runner.run(
            work, lambda found: self._show(fit, data.machine_C(model, m), *found), self.clear
        )

    def _show(self, fit: Fit, C: float, now: Shares, path: list[Shares]) -> None:
        chart = self.chart
        theme = self.workspace.theme
        self.path = sorted([*path, now], key=lambda shares: shares.nu)
        errors, nu, support = np.array(self.path).T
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
        self.facts.setText(
            tr(
                "Errors {errors:.1%} ≤ ν ≤ support {support:.1%}\nν = {nu:.3g} amounts to C = {C}.",
                errors=now.errors,
                support=now.support,
                nu=now.nu,
                C=cost,
            )
        )
        chart.legend = Legend(
            self.titled(tr("ν and its two bounds"), fit), caption=self.facts.text()
        )
