"""The same points under every strategy, kernel or loss, or along a sweep of a number."""

import math
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmgui.analysis.inspection import norm_of
from svmgui.analysis.nu import cost_powers, nu_limit, sample_gram
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.groups import NEVER
from svmgui.core.fitting.pipeline import fit_model, scale_gamma
from svmgui.core.fitting.training import problem_of, train
from svmgui.core.kernels import FORMULAS, KERNELS
from svmgui.core.losses import LOSSES
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling, scaling_for
from svmgui.core.settings import SETTINGS, Settings, conflict
from svmgui.core.strategies import STRATEGIES
from svmgui.core.tournament import Tournament
from svmgui.document.document import Document
from svmgui.document.duels import Duel, duels_of
from svmgui.document.fit import Fit, fit_of
from svmgui.evaluation.score import Score, held_out_score
from svmgui.evaluation.validation import (
    FOLDS,
    FoldedData,
    Validation,
    fold_data,
    for_folds,
    validation_folds,
    verdict_on,
)
from svmgui.features.duels.numbers import hardest_first
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, later, plural, refused, tr
from svmgui.runtime.watch import Watch

COMPARABLE = {  # each setting's values, with their titles
    "strategy": {name: info.short_title for name, info in STRATEGIES.items()},
    "kernel": {name: info.title for name, info in KERNELS.items()},
    "loss": {name: info.title for name, info in LOSSES.items()},
}
SUBJECTS = {  # all that can be compared, and what the window calls it
    "strategy": later("strategies"),
    "kernel": later("kernels"),
    "loss": later("losses"),
    "C": later("values of C"),
    "nu": later("values of ν"),
    "gamma": later("values of γ"),
    "degree": later("degrees"),
}
SEPARATOR = " · "
DISAGREEMENT = later("Where they disagree")  # the last tile's title
_MOST_SUPPORT = 250_000  # vectors, to leave room for
_MOST_TIMED_TWICE = 5000  # points
_VALUES = 6
_FEW_POINTS = 1000  # a trial fit of so many takes no time
_BUMP_GAMMAS = (0.01, 0.1, 0.5, 2, 10, 100)  # for points of unit spread
_PRODUCT_GAMMAS = (0.01, 0.03, 0.1, 0.5, 1, 3)  # beyond these, γ x·z swamps r


class Lineup(NamedTuple):
    """What is compared, which is known before any contender is trained."""

    setting: str
    values: dict[Any, str]  # of the setting, with their titles
    longest_score: Score  # as many words as any contender's score will need
    has_duels: bool = False  # each with a plane of its own, so that the plots show one of them

    @property
    def is_sweep(self) -> bool:
        """Whether the values are steps of one number."""
        return self.setting in SWEEPS

    @property
    def has_alike_plots(self) -> bool:
        """Whether the values differ only in how they count the duels, which no one duel shows."""
        return self.has_duels and self.setting == "strategy"

    @property
    def has_disagreement(self) -> bool:
        """Whether a last plot shows where the others disagree."""
        return not (self.is_sweep or self.has_alike_plots)

    @property
    def titles(self) -> list[str]:
        """A title for each value, and then one for any plot of their disagreement."""
        return [*self.values.values(), *([tr(DISAGREEMENT)] if self.has_disagreement else [])]

    def duel_note(self, duel: str) -> str:
        """Say that the plots show only the duel of this name, and the figures do not."""
        shown = tr(
            "The figures are the whole model's. The plots show its hardest duel, {duel}.", duel=duel
        )
        alike = tr("These strategies share their classifiers, so the plots are alike.")
        return joined(shown, alike if self.has_alike_plots else "")

    def longest_facts(self, *, brief: bool = False) -> str:
        """A text that needs as much room as any contender's `facts`."""
        margin = plural(
            "scaled margin {widths}", "scaled margins {widths}", 2, widths="0.0123–0.123"
        )
        score = tr("cross-validated {score}", score=self.longest_score)
        lines = [_support_fact(_MOST_SUPPORT), score]
        return "\n".join([margin, *lines] if self.setting in _WIDENING and not brief else lines)


class Contender(NamedTuple):
    """The model that one value of the compared setting gives, or why there is none."""

    value: Any  # of the setting that is compared
    model: Model | None = None
    refusal: str = ""  # why there is no model
    seconds: float = 0.0  # by the clock, for the command line
    effort: float = 0.0  # by counted work, to decide with
    score: Score | None = None  # cross-validated
    has_width: bool = False  # whether its margin can be held against those of the others

    @property
    def converged(self) -> bool:
        """False if the model's fit, or that of one of its folds, fell short."""
        return all(each.converged for each in (self.model, self.score) if each)

    def facts(self, *, brief: bool = False) -> list[list[str]]:
        """Lines of figures, each with the most important first. There are none without a model.

        A projector gets two `brief` lines.
        """
        if (model := self.model) is None:
            return []
        size = [] if self.converged else [tr("did not converge")]
        size.append(_support_fact(len(model.support) if model.has_support_vectors else None))
        size.append(plural("{count} classifier", "{count} classifiers", len(model.machines.bias)))
        score = [] if self.score is None else [tr("cross-validated {score}", score=self.score)]
        margin = [_margin_fact(model)] if self.has_width else []
        if brief:
            return [[size[0], *margin], score]
        lines = [size, score]
        return [margin, *lines] if margin else lines

    def shown(self, document: Document, duel: Duel | None, watch: Watch) -> Fit | None:
        """The fit to plot: that of the `duel` alone, if each has a plane of its own."""
        if self.model is None:
            return None
        if duel:
            return Fit(document, self.model).of_duel(duel)
        return fit_of(document, self.model, watch)

    def summary(self) -> str:
        """All the facts and the score in full, or why there is no model."""
        lines = [SEPARATOR.join(line) for line in self.facts()]
        if self.model and self.score:
            lines.append(verdict_on(self.score, self.model.settings))
        return "\n".join(lines) or self.refusal


def hardest_duel(fit: Fit, validation: Validation | None) -> Duel:
    """The duel that the triangle shows large."""
    errors = validation.duel_errors if validation else None
    return duels_of(fit.document)[hardest_first(fit, errors)[0]]


def shared_folds(
    data: Dataset, settings: Settings, watch: Watch, known: Validation | None = None
) -> FoldedData | None:
    """The folds and their planes, for all the contenders. None if the classes are too small.

    A validation of the same points, if one is `known`, lends its planes.
    """
    if known:
        splits = [known.fold_model(data, k).split for k in range(known.folds)]
        return FoldedData(data, known.fold, splits)
    watch.begin(later("Cross-validating"))
    try:
        return fold_data(data, FOLDS, settings.seed, watch)
    except SvmguiError:
        return None


def line_up(data: Dataset, settings: Settings, setting: str, watch: Watch) -> Lineup:
    """Find the values to compare. A sweep may take a fit to find them."""
    values: Iterable[Any]
    values = SWEEPS[setting](data, settings, watch) if setting in SWEEPS else COMPARABLE[setting]
    if setting == "strategy" and data.has_duels:
        values = [name for name, info in STRATEGIES.items() if info.is_pairwise]
    try:
        held = validation_folds(data, FOLDS, settings.seed) != NEVER
    except SvmguiError:  # there will be no scores
        held = np.ones(len(data.labels), bool)
    titled = {value: _title(settings, setting, value) for value in values}
    return Lineup(
        setting, titled, held_out_score(data, held, data.labels, settings), data.has_duels
    )


def margin_widths(model: Model) -> str:
    """2 / ||w|| of the one machine, or its range over several. "n/a" if the kernel has none."""
    norms = [norm_of(model, m) for m in range(len(model.machines.bias))]
    widths = sorted(2 / norm if norm else math.inf for norm in norms if not math.isnan(norm))
    ends = dict.fromkeys(f"{width:.3g}" for width in widths[:1] + widths[-1:])
    return "–".join(ends).replace("inf", "∞") or tr("n/a")


def _support_fact(count: int | None) -> str:
    if count is None:
        return tr("no support vectors")
    return plural("{count:,} support vector", "{count:,} support vectors", count)


def _margin_fact(model: Model) -> str:
    widths = margin_widths(model)
    is_scaled = (model.only(0) if isinstance(model, Tournament) else model).scaling != Scaling()
    if model.strategy.is_joint or not model.has_support_vectors:
        return tr("scaled 2/‖w‖ {widths}", widths=widths) if is_scaled else f"2/‖w‖ {widths}"
    machines = len(model.machines.bias)
    if is_scaled:
        return plural("scaled margin {widths}", "scaled margins {widths}", machines, widths=widths)
    return plural("margin {widths}", "margins {widths}", machines, widths=widths)


def _title(settings: Settings, setting: str, value: Any) -> str:
    if slider := SETTINGS[setting].slider:
        return f"{slider.symbol} = {value:g}"
    if (setting, value) == ("kernel", "formula"):
        names = {formula: name for name, formula in FORMULAS.items()}
        return tr(names.get(settings.formula, later("Your formula")))
    return tr(COMPARABLE[setting][value])


def quickest_first(data: Dataset, settings: Settings, lineup: Lineup) -> list[Any]:
    """The values, with any whose kernel is refused first. The usual order has the slow ones last.

    A trial on a sample would mislead: the sigmoid kernel is slow only on many points.
    """
    if data.has_duels:
        return list(lineup.values)
    scaling = scaling_for(settings.standardize, data.X, data.weights)

    def needs_training(value: Any) -> bool:
        try:
            problem_of(data, _variant(settings, lineup.setting, value), scaling)
        except SvmguiError:
            return False
        return True

    return sorted(lineup.values, key=needs_training)


def _variant(settings: Settings, setting: str, value: Any) -> Settings:
    if setting == "C":  # or it would have no effect
        settings = replace(settings, nu=None)
    return replace(settings, **{setting: value})


def contend(data: Dataset, settings: Settings, setting: str, value: Any, watch: Watch) -> Contender:
    """Train with one setting changed. If that is refused, the result says why."""
    try:
        variant = _variant(settings, setting, value)
        for _ in range(2):  # the first run may include loading the compiled code
            watch.take_effort()
            start = time.perf_counter()
            model = fit_model(data, variant, watch)
            seconds = time.perf_counter() - start
            if len(data.X) > _MOST_TIMED_TWICE or data.has_duels:
                break
    except SvmguiError as error:
        return Contender(value, refusal=str(error))
    return Contender(value, model, "", seconds, watch.take_effort(), has_width=setting in _WIDENING)


def validated(contender: Contender, folded: FoldedData | None, watch: Watch) -> Contender:
    """The contender with its score, if there are folds to give one."""
    if contender.model is None or folded is None:
        return contender
    watch.begin(later("Cross-validating"))
    try:
        score = folded.validate(for_folds(folded.data, contender.model.settings), watch).score
    except SvmguiError:
        return contender
    return contender._replace(score=score)


def _costs(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    """Values of C that end where the margin turns hard, since all beyond look the same."""
    low, high = cost_powers(data, settings)
    if settings.loss_info.has_support_vectors and len(data.X) <= _FEW_POINTS:
        machines = train(data, replace(settings, C=10.0**high, nu=None), watch).machines
        if len(machines.coef) and not machines.bounded.any():
            weights = data.unit_costs(settings)[machines.rows]
            hard = math.ceil(math.log10((np.abs(machines.coef) / weights).max()))
            high = min(max(hard, low + 3), high)
    halves = np.rint(np.linspace(2 * low, 2 * high, _VALUES)).astype(int).tolist()
    return [float(f"{3 if half % 2 else 1}e{half // 2}") for half in halves]


def _gammas(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    _require("gamma", settings)
    power = float(np.clip(math.log10(2 * scale_gamma(data, settings)), -90, 90))
    is_typed = "formula" in settings.kernel_parameters
    if is_typed:  # its γ may multiply a length, or a length squared

        def contrast(power: float) -> float:
            gram = sample_gram(data, replace(settings, gamma=10**power))
            return float(gram.std() / (np.abs(gram).max() or 1.0))

        power = max(power, power / 2, key=contrast)
    usual = _BUMP_GAMMAS if is_typed or settings.kernel_info.is_local else _PRODUCT_GAMMAS
    return [float(f"{gamma}e{round(power)}") for gamma in usual]


def _degrees(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    _require("degree", settings)
    return [1, 2, 3, 4, 6, 9]


def _nus(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    """Values of ν from what the smallest class allows, down to that of a nearly hard margin."""
    if reason := conflict(settings.strategy, settings.loss, settings.C, nu=0.5):
        raise SvmguiError(reason)
    _, power = cost_powers(data, settings)
    C = 10.0**power
    machines = train(data, replace(settings, C=C, nu=None), watch).machines
    weights = data.unit_costs(settings)
    highest = 1.0
    lowest = 0.0
    for m, sides in enumerate(machines.sides):
        rows = data.members(sides)
        highest = min(highest, nu_limit(data, settings, sides))
        alphas = np.abs(machines.coef[machines.span(m)]).sum()
        lowest = max(lowest, alphas / (C * weights[rows].sum()))
    if lowest > 0.99 * highest:
        raise refused(
            "There is no range of ν to compare: the classes' sizes allow up to {highest:.2g}, "
            "and their overlap under this kernel needs at least {lowest:.2g}.",
            highest=highest,
            lowest=lowest,
        )
    top = highest - (highest - lowest) / 10
    bottom = max(lowest + (highest - lowest) / 100, highest / 50)
    exact = np.geomspace(top, bottom, _VALUES)
    for digits in range(1, 7):  # as round as they can be
        values = [float(f"{nu:.{digits}g}") for nu in exact]
        if len(set(values)) == _VALUES and lowest <= min(values) and max(values) <= highest:
            break
    return list(dict.fromkeys(values))


def _require(parameter: str, settings: Settings) -> None:
    if parameter not in settings.kernel_parameters:
        raise refused("This kernel has no {parameter} to compare.", parameter=parameter)


# Each finds values from under- to overfitting. They never depend on the setting's present value,
# so adopting one of them leaves them as they are.
_WIDENING = ("C", "nu")  # under another γ or degree, a margin lies in another feature space
SWEEPS = {"C": _costs, "gamma": _gammas, "nu": _nus, "degree": _degrees}
