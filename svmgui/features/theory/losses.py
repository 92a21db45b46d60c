"""Two topics on the picked machine: its loss and its sigmoid."""

from dataclasses import replace

import numpy as np

from svmgui.analysis.explanation import is_weighted
from svmgui.analysis.inspection import Inspection, inspect
from svmgui.analysis.rounding import denoised
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.losses import LOSSES, zero_one
from svmgui.core.machines import REST, class_pairs
from svmgui.core.model import Model
from svmgui.document.fit import Fit
from svmgui.evaluation.validation import cross_validate
from svmgui.features.theory.topic import ChartTopic
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Choice
from svmgui.plot.paper.plate import Legend, class_key
from svmgui.plot.text import short_name, small_font
from svmgui.runtime.arrays import Floats
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, later, tr
from svmgui.runtime.watch import Watch

_MOST_POINTS = 1500
_CURVES = {  # each loss's name, its colour or None for the theme's accent, and the name's place
    "hinge": (later("hinge"), None, -1.6, 2.6),
    "logistic": (later("logistic"), "#e76300", -2.1, 1.0),
    "squared": (later("squared"), "#a259d9", 1.85, 0.4),
}


class LossTopic(ChartTopic):
    """The losses, and the machine's points along their axis."""

    def __init__(self, results: Results) -> None:
        super().__init__(results, tr("Losses"))

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Find each point's margin, to place it on the axis."""
        m = self.machine
        self.runner.run(
            lambda watch: inspect(fit.model, data, m, watch),
            lambda found: self._show(fit, found, data.machine_C(fit.model, m)),
            self.clear,
        )

    def _show(self, fit: Fit, found: Inspection, C: float) -> None:
        chart = self.chart
        theme = self.workspace.theme
        settings = fit.model.settings
        joint = fit.model.strategy.is_joint
        margin = tr("y·duel") if joint else "y·f"
        chart.start(theme, margin, tr("loss"))
        z = np.concatenate([np.linspace(-2, 0, 41), np.linspace(1e-9, 3, 61)])
        chart.line(z, zero_one(z), theme.muted, 1.2)
        chart.note(-2, 0.62, "0-1", theme.muted)
        for loss, info in LOSSES.items():
            name, colour, label_x, label_y = _CURVES[loss]
            chart.line(
                z, info.value(z), colour or theme.accent, 3 if loss == settings.loss else 1.2
            )
            chart.note(label_x, label_y, tr(name), colour or theme.accent)
        chart.rule(1, dashed=True)
        rug = np.where(found.targets > 0, -0.16, -0.36)
        self._scatter(fit, found.rows, found.functional_margin.clip(-2, 3), rug)
        chart.setRange(xRange=(-2, 3), yRange=(-0.45, 3.2), padding=0.03)
        total = tr("Σ weight·loss") if is_weighted(fit.model, fit.data) else tr("Σ loss")
        objective = f"2 {total} + λ Σ‖w‖²" if joint else f"{total} + λ‖w‖²"
        aim = tr("Minimise  {objective}", objective=objective)
        self.facts.setText(
            f"{aim}\nλ = 1/(2C) = {0.5 / C:.4g},  {total} = {round(found.loss, 6):.4g}"
        )
        infos = [fit.infos[k] for k in np.unique(fit.data.labels[found.rows])] if fit.data else []
        chart.legend = Legend(self.titled(tr("Losses"), fit), class_key(infos), self.facts.text())
        text = tr(
            "The 0-1 loss counts mistakes but has no slope to follow; the others stand in for "
            "it. Only the hinge is flat beyond {margin} = 1, so only it leaves most points "
            "without a say. This machine's points lie along the axis.",
            margin=margin,
        )
        if joint:
            text = joined(text, tr("The sum is over every point's duel with every other class."))
        self.text.setText(text)

    def _scatter(self, fit: Fit, rows: np.ndarray, x: Floats, y: Floats) -> None:
        """Chart these rows of the training set by class, thinned out if they are many."""
        assert fit.data is not None
        labels = fit.data.labels[rows]
        for k in np.unique(labels):
            most = max(_MOST_POINTS * int((labels == k).sum()) // len(labels), 20)
            self.chart.points(x[labels == k], y[labels == k], fit.infos[k], most=most)


class PlattTopic(ChartTopic):
    """A pair's sigmoid, and the held-out values that it was fitted to."""

    def __init__(self, results: Results) -> None:
        super().__init__(results, tr("Platt's sigmoid"))
        self.rival = Choice(tr("Rival class"), {}, lambda _: self.refresh())
        self.column.insertWidget(0, self.rival)

    def subject(self, fit: Fit) -> object:
        """A machine against the rest has a sigmoid for each rival, so this offers them."""
        own, other = fit.model.machines.sides[self.machine]
        self.rival.setVisible(bool(other == REST))
        self.rival.offer(
            {
                k: tr("against {name}", name=info.name)
                for k, info in enumerate(fit.infos)
                if k != own
            }
        )
        return super().subject(fit), self.rival.value

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Calibrate if need be, and find the pair's held-out values."""
        first, second = fit.model.machines.sides[self.machine].tolist()
        if second == REST:
            first, second = sorted([first, self.rival.value])

        def work(watch: Watch) -> tuple[Floats, tuple[Floats, Floats], str]:
            platt = fit.calibrated(watch).model.shifted(0.0).platt
            assert platt is not None
            pair = class_pairs(len(data.classes)).tolist().index([first, second])
            held = fit.folds.duels(data, fit.model, watch).duels.of_pair(first, second)
            return platt[pair], held, _mixed_up(data, fit.model, first, second, watch)

        self.runner.run(work, lambda found: self._show(fit, first, second, *found), self.clear)

    def _show(
        self,
        fit: Fit,
        first: int,
        second: int,
        platt: Floats,
        held: tuple[Floats, Floats],
        mixed: str,
    ) -> None:
        chart = self.chart
        theme = self.workspace.theme
        infos = fit.infos
        names = tuple(info.name for info in infos)
        value = "f" if fit.model.pairwise else tr("duel")
        name = short_name(
            names[first], names, small_font(), 0.6 * chart.height() / self.workspace.magnification
        )
        chart.start(theme, tr("{value}, out of fold", value=value), f"P({name})")
        for values, k, height in zip(held, (first, second), (1.0, 0.0), strict=True):
            chart.points(
                values, height + 0.03 * np.sin(np.arange(len(values)) * 2.4), infos[k], most=500
            )
        reach = max(np.abs(values).max() for values in held) or 1.0
        f = np.linspace(-reach, reach, 200)
        chart.line(f, 0.5 + 0.5 * np.tanh((platt[0] * f + platt[1]) / 2), theme.ink, 2)
        chart.rule(0, dashed=True)
        slope, offset = (denoised(-number) for number in platt)
        exponent = f"{slope:.4g}·{value} {'−' if offset < 0 else '+'} {abs(offset):.4g}"
        sigmoid = f"P = 1 / (1 + exp({exponent}))".replace("-", "−")
        self.facts.setText(f"{sigmoid}\n{mixed}")
        pair = class_key([infos[first], infos[second]])
        chart.legend = Legend(tr("Platt's sigmoid"), pair, self.facts.text())
        self.text.setText(_how_it_is_fitted(fit.model))


def _mixed_up(data: Dataset, model: Model, a: int, b: int, watch: Watch) -> str:
    """The mistakes between two classes, as Evaluate counts them if no threshold is moved."""
    try:
        outcome = cross_validate(data, replace(model.settings, min_recall=None), watch).outcome
    except SvmguiError:  # there are too few points
        return ""
    return tr(
        "Mixed up in cross-validation: {wrong:,} of {total:,}",
        wrong=outcome.confusion[a, b] + outcome.confusion[b, a],
        total=outcome.confusion[[a, b]].sum(),
    )


def _how_it_is_fitted(model: Model) -> str:
    fitting = tr(
        "The sigmoid is fitted to them, with a weak prior. With more classes, the pairs' "
        "sigmoids are then coupled."
    )
    if model.pairwise:
        places = tr("Each point stands at the f that it got from a model that never saw it.")
        return joined(places, fitting)
    if model.strategy.is_joint:
        duel = tr("The duel is half the gap between the two classes' scores.")
    else:
        duel = tr("The duel is half the gap between the two classes' responses.")
    places = tr("Each point stands at the duel that it got from a model that never saw it.")
    return joined(duel, places, fitting)
