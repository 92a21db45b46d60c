"""Platt's sigmoid, which turns a machine's value into a probability."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from svmgui.analysis.rounding import denoised
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.machines import REST, class_pairs
from svmgui.core.model import Model
from svmgui.document.fit import Fit
from svmgui.evaluation.validation import Validation, cross_validate
from svmgui.features.theory.topic import Topic
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Choice
from svmgui.gui.widgets.chart import Chart
from svmgui.plot.paper.plate import Legend, class_key
from svmgui.plot.text import short_name, small_font
from svmgui.runtime.arrays import Floats
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, tr
from svmgui.runtime.watch import Watch


class _Sigmoid(NamedTuple):
    """The sigmoid between two classes."""

    first: int
    second: int
    platt: Floats  # its slope and offset
    held_out: tuple[Floats, Floats]  # the values that it was fitted to, for each of the classes
    mistakes: str


class PlattTopic(Topic[_Sigmoid]):
    """A pair's sigmoid, and the held-out values that it was fitted to."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.chart = Chart(self.workspace, tr("Platt's sigmoid"), 270)
        self.lay_out(self.chart)
        self.rival = Choice(tr("Rival class"), {}, lambda _: self.refresh())
        self.column.insertWidget(0, self.rival)

    def subject(self, fit: Fit) -> object:
        """A machine against the rest has a sigmoid for each rival, so this offers them."""
        own, other = fit.model.machines.sides[self.machine]
        self.rival.setVisible(bool(other == REST))
        rivals = {k: tr("against {name}", name=info.name) for k, info in enumerate(fit.infos)}
        del rivals[own]
        self.rival.offer(rivals)
        return super().subject(fit), self.rival.value

    def work(self, fit: Fit, data: Dataset) -> Callable[[Watch], _Sigmoid]:
        """Calibrate if need be, and find the pair's held-out values."""
        first, second = fit.model.machines.sides[self.machine].tolist()
        if second == REST:
            first, second = sorted([first, self.rival.value])
        known = None if fit.model.settings.min_recall else self.results.validation
        return partial(_sigmoid_between, fit, data, known, first, second)

    def present(self, fit: Fit, found: _Sigmoid) -> Legend:
        """Draw the held-out values at heights 1 and 0, and the sigmoid between them."""
        first, second, platt, held, mixed = found
        chart = self.chart
        theme = self.workspace.theme
        infos = fit.infos
        names = tuple(info.name for info in infos)
        value = "f" if fit.model.pairwise else tr("duel")
        room = 0.6 * chart.height() / self.workspace.magnification
        name = short_name(names[first], names, small_font(), room)
        chart.start(theme, tr("{value}, out of fold", value=value), f"P({name})")
        for values, k, height in zip(held, (first, second), (1.0, 0.0), strict=True):
            jitter = 0.03 * np.sin(np.arange(len(values)) * 2.4)
            chart.points(values, height + jitter, infos[k], most=500)
        reach = max(np.abs(values).max() for values in held) or 1.0
        f = np.linspace(-reach, reach, 200)
        chart.line(f, 0.5 + 0.5 * np.tanh((platt[0] * f + platt[1]) / 2), theme.ink, 2)
        chart.rule(0, dashed=True)
        slope, offset = (denoised(-number) for number in platt)
        exponent = f"{slope:.4g}·{value} {'−' if offset < 0 else '+'} {abs(offset):.4g}"
        sigmoid = f"P = 1 / (1 + exp({exponent}))".replace("-", "−")
        self.facts.setText(f"{sigmoid}\n{mixed}")
        self.note.setText(_how_it_is_fitted(fit.model))
        key = class_key([infos[first], infos[second]])
        return Legend(tr("Platt's sigmoid"), key, self.facts.text())


def _sigmoid_between(
    fit: Fit, data: Dataset, known: Validation | None, first: int, second: int, watch: Watch
) -> _Sigmoid:
    """`known` is the cross-validation with no moved threshold, if it has been done already."""
    platt = fit.calibrated(watch).model.shifted(0.0).platt
    assert platt is not None
    pair = class_pairs(len(data.classes)).tolist().index([first, second])
    held_out = fit.folds.duels(data, fit.model, watch).duels.of_pair(first, second)
    try:
        settings = replace(fit.model.settings, min_recall=None)
        confusion = (known or cross_validate(data, settings, watch)).outcome.confusion
        mistakes = tr(
            "Mixed up in cross-validation: {wrong:,} of {total:,}",
            wrong=confusion[first, second] + confusion[second, first],
            total=confusion[[first, second]].sum(),
        )
    except SvmguiError:  # there are too few points
        mistakes = ""
    return _Sigmoid(first, second, platt[pair], held_out, mistakes)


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
