"""The losses, and where the picked machine's points lie on them."""

import numpy as np

from svmgui.analysis.explanation import is_weighted
from svmgui.analysis.inspection import Inspection, inspect
from svmgui.core.losses import LOSSES, zero_one
from svmgui.document.fit import Fit
from svmgui.features.theory.topic import Topic
from svmgui.gui.results import Results
from svmgui.gui.widgets.chart import Chart
from svmgui.plot.paper.plate import Legend, class_key
from svmgui.runtime.language import joined, later, tr

_MOST_POINTS = 1500
_CURVES = {  # each loss's name, its colour or None for the theme's accent, and the name's place
    "hinge": (later("hinge"), None, -1.6, 2.6),
    "logistic": (later("logistic"), "#e76300", -2.1, 1.0),
    "squared": (later("squared"), "#a259d9", 1.85, 0.4),
}


class LossTopic(Topic[Inspection]):
    """The losses, and the machine's points along their axis."""

    find_numbers = staticmethod(inspect)

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.chart = Chart(self.workspace, tr("Losses"), 270)
        self.lay_out(self.chart)

    def present(self, fit: Fit, found: Inspection) -> Legend:
        """Draw every loss, and the one in use boldly."""
        assert fit.data is not None
        chart = self.chart
        theme = self.workspace.theme
        joint = fit.model.strategy.is_joint
        margin = tr("y·duel") if joint else "y·f"
        chart.start(theme, margin, tr("loss"))
        z = np.concatenate([np.linspace(-2, 0, 41), np.linspace(1e-9, 3, 61)])
        chart.line(z, zero_one(z), theme.muted, 1.2)
        chart.note(-2, 0.62, "0-1", theme.muted)
        for loss, info in LOSSES.items():
            name, own_colour, label_x, label_y = _CURVES[loss]
            colour = own_colour or theme.accent
            chart.line(z, info.value(z), colour, 3 if loss == fit.model.settings.loss else 1.2)
            chart.note(label_x, label_y, tr(name), colour)
        chart.rule(1, dashed=True)
        rug = np.where(found.targets > 0, -0.16, -0.36)
        margins = found.functional_margin.clip(-2, 3)
        labels = fit.data.labels[found.rows]
        for k, count in zip(*np.unique(labels, return_counts=True), strict=True):
            most = max(_MOST_POINTS * int(count) // len(labels), 20)
            chart.points(margins[labels == k], rug[labels == k], fit.infos[k], most=most)
        chart.setRange(xRange=(-2, 3), yRange=(-0.45, 3.2), padding=0.03)
        total = tr("Σ weight·loss") if is_weighted(fit.model, fit.data) else tr("Σ loss")
        objective = f"2 {total} + λ Σ‖w‖²" if joint else f"{total} + λ‖w‖²"
        aim = tr("Minimise  {objective}", objective=objective)
        C = fit.data.machine_C(fit.model, self.machine)
        self.facts.setText(
            f"{aim}\nλ = 1/(2C) = {0.5 / C:.4g},  {total} = {round(found.loss, 6):.4g}"
        )
        text = tr(
            "The 0-1 loss counts mistakes but has no slope to follow; the others stand in "
            "for it. Only the hinge is flat beyond {margin} = 1, so only it leaves most "
            "points without a say. This classifier's points lie along the axis.",
            margin=margin,
        )
        if joint:
            text = joined(text, tr("The sum is over every point's duel with every other class."))
        self.note.setText(text)
        key = class_key([fit.infos[k] for k in np.unique(labels)])
        return Legend(self.titled(tr("Losses"), fit), key, self.facts.text())
