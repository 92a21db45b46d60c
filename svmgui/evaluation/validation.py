"""Cross-validation. Each fold is fitted and calibrated from nothing, so no held-out point leaks."""

from dataclasses import replace
from numbers import Integral
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import Split, split
from svmgui.core.fitting.groups import NEVER, assign_folds
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.fitting.training import problem_of
from svmgui.core.fitting.warm_start import WarmStart
from svmgui.core.model import Model
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.core.solvers.rising_costs import climb
from svmgui.evaluation.score import Outcome, Score, held_out_score
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused, tr
from svmgui.runtime.watch import Watch

FOLDS = 5
_TEST_PARTS = 4
_MOST_CLIMBING = 800  # points of one machine: more are solved sooner through working sets
_MOST_VALUES = 1_000_000  # about twice the values of f that are held for each C
_LARGEST_CLIMBED = 1e6  # C
_UNLIKELY = 0.05  # the probability of a row's own label
_MOST_SLIPS = 0.2  # as a share of the labels
_RATES = 15  # from one slip in the table up to that share
_POWERS = np.geomspace(1, 4, 13)


class Validation(NamedTuple):
    """What cross-validation found, pooled over the folds."""

    outcome: Outcome
    score: Score
    rows: Ints  # the points that were scored
    folds: int
    values: Floats | None  # of two classes: each row's f, which is positive for the second class
    duel_errors: Ints | None  # with a plane for each duel: the rows that each machine gets wrong
    fold: Ints  # of each point, or NEVER
    models: list[Model]  # each was fitted without one fold

    def fold_model(self, data: Dataset, k: int) -> "FoldModel":
        """Return model k with its points, which are parted afresh since keeping them is costly."""
        model, held = self.models[k], self.fold == k
        parts = [data.subset(~held), data.subset(held)]
        if model.plane and data.has_chosen_axes:
            parts = [part.on(model.plane) for part in parts]
        return FoldModel(model, Split(*parts))

    def with_probabilities(self, data: Dataset, watch: Watch) -> "Validation":
        """Add the out-of-fold probabilities. That takes several more fits for each fold."""
        watch.begin(later("Cross-validating the probabilities"))
        chances = np.zeros((self.outcome.classes, len(self.fold)))

        def calibrate_fold(k: int) -> None:
            chances[:, self.fold == k] = self.fold_model(data, k).probabilities(watch)

        watch.map(calibrate_fold, range(self.folds))
        return self._replace(outcome=replace(self.outcome, probabilities=chances[:, self.rows]))

    @property
    def suspects(self) -> Ints:
        """The places in `rows` that are probably mislabelled, the likeliest first.

        This needs the probabilities. A label that is unlikely only because its class is rare is
        no cause, so it must be as unlikely among classes of equal size. Probabilities that do no
        better than the classes' shares accuse nobody.
        """
        chances, truth = self.outcome.probabilities, self.outcome.truth
        assert chances is not None
        points = np.arange(len(truth))
        own = chances[truth, points]
        counts = np.bincount(truth, minlength=self.outcome.classes)
        if self.outcome.log_loss >= -np.log(counts[truth] / len(truth)).mean():
            return np.empty(0, np.int64)
        among_equals = chances / np.where(counts, counts, np.inf)[:, None]
        belief = np.maximum(own, among_equals[truth, points] / among_equals.sum(axis=0))
        found = np.flatnonzero((belief < _UNLIKELY) & (_chance_of_a_slip(chances, truth) > 0.5))
        return found[own[found].argsort(kind="stable")]


class CrossValidation(NamedTuple):
    """What `svmgui.cross_validate` gives. A row that is alone in its class is not among `rows`."""

    score: float  # the accuracy under the class weights
    interval: tuple[float, float]  # of the score, at 95%
    baseline: float  # the score of always naming the largest class
    classes: Labels
    rows: Ints  # of X, which the next two have an entry for
    predictions: Labels
    probabilities: Floats  # (rows, classes)
    suspects: Ints  # rows of X that are probably mislabelled, the likeliest first
    copies: int  # rows that copy another row, and so were held out together with it


def cross_validate(
    data: Dataset,
    settings: Settings,
    watch: Watch | None = None,
    *,
    folds: int = FOLDS,
    probabilities: bool = False,
) -> Validation:
    """Score each point by a model that never saw it. `probabilities` calibrates those too."""
    watch = watch or Watch()
    watch.begin(later("Cross-validating"))
    folded = fold_data(data, folds, settings.seed, watch)
    found = folded.validate(for_folds(data, settings), watch)
    return found.with_probabilities(data, watch) if probabilities else found


class FoldModel(NamedTuple):
    """A model that was fitted without one fold. Its methods answer for that fold's points."""

    model: Model
    split: Split

    def predicted(self, watch: Watch) -> Ints:
        """The class of each held-out point."""
        return self.model.predict(self.split.held.X, watch)

    def values(self, watch: Watch) -> Floats:
        """Each machine's f at the held-out points, as (machines, points)."""
        return self.model.values(self.split.held.X, watch)

    def duel_errors(self, watch: Watch) -> Ints:
        """For each pairwise machine, how many held-out points of its two classes it gets wrong."""
        held, sides = self.split.held, self.model.machines.sides
        errors = np.zeros(len(sides), np.int64)
        for k in np.unique(held.labels):
            own, side = np.nonzero(sides == k)
            values = self.model.values(held.X[held.labels == k], watch, own.copy())
            errors[own] += np.count_nonzero((values > 0) != (side == 0)[:, None], axis=1)
        return errors

    def probabilities(self, watch: Watch) -> Floats:
        """(classes, points). The model is calibrated first, which takes several more fits."""
        return calibrate(self.split.rest, self.model, watch).probabilities(self.split.held.X, watch)


class FoldedData(NamedTuple):
    """Points that are dealt into folds, on which any number of settings can be tried."""

    data: Dataset
    fold: Ints  # of each point, or NEVER
    splits: list[Split]  # one for each fold

    def fit(
        self, k: int, settings: Settings, watch: Watch, warm: WarmStart | None = None
    ) -> FoldModel:
        """Fit a model without fold k."""
        one = self.splits[k]
        return FoldModel(fit_model(one.rest, one.settings(settings), watch, warm), one)

    def predicted_along(
        self, k: int, settings: Settings, costs: list[float], watch: Watch
    ) -> dict[float, Ints]:
        """Fold k's classes for each of the rising values of C, all at once.

        This is a shortcut for small hinge problems. A C that it leaves out needs its own `fit`.
        """
        rest, held = self.splits[k]
        costs = [C for C in costs if C <= _LARGEST_CLIMBED]
        is_plain = settings.nu is None and settings.min_recall is None and not rest.has_duels
        strategy = settings.strategy_for(len(rest.classes))
        is_hinge = settings.loss_info.has_support_vectors and not strategy.is_joint
        points = np.sort(rest.counts)[-2:].sum() if strategy.is_pairwise else len(rest.X)
        is_small = points <= _MOST_CLIMBING and len(held.X) * len(rest.classes) ** 2 < _MOST_VALUES
        if not (costs and is_plain and is_hinge and is_small) or settings.kernel == "formula":
            return {}
        model = self.fit(k, replace(settings, C=costs[0]), watch).model
        if not (model.kernel.definite and model.converged):  # or a start would change the answer
            return {}
        problem = problem_of(rest, replace(model.settings, C=1.0), model.scaling)
        x1, x2 = model.scaling.apply(held.X)
        found = climb(problem, model.machines.sides, np.array(costs), x1, x2, watch.stop)
        watch.check()
        return {
            C: replace(model, machines=model.machines._replace(norm=norm)).decide(values)
            for C, values, norm, is_optimal in zip(costs, *found, strict=True)
            if is_optimal and np.isfinite(values).all()
        }

    def validate(self, settings: Settings, watch: Watch) -> Validation:
        """Fit a model without each fold, and pool what the models say of the held-out points."""
        data, fold, classes = self.data, self.fold, len(self.data.classes)
        predicted, values = np.zeros(len(fold), np.int64), np.zeros(len(fold))
        duel_errors = []

        def hold_out(k: int) -> Model:
            fitted, held = self.fit(k, settings, watch), fold == k
            predicted[held] = fitted.predicted(watch)
            if classes == 2:
                values[held] = fitted.values(watch)[0]
            if data.has_duels:
                duel_errors.append(fitted.duel_errors(watch))
            return replace(fitted.model)  # without its caches, which are large with many duels

        models = watch.map(hold_out, range(len(self.splits)))
        converged = all(model.converged for model in models)
        rows = np.flatnonzero(fold != NEVER)
        return Validation(
            Outcome(classes, data.labels[rows], predicted[rows]),
            held_out_score(data, fold != NEVER, predicted, settings)._replace(converged=converged),
            rows,
            len(self.splits),
            values[rows] if classes == 2 else None,
            np.sum(duel_errors, axis=0) if data.has_duels else None,
            fold,
            models,
        )


def fold_data(data: Dataset, folds: int, seed: int, watch: Watch) -> FoldedData:
    """Deal the points into so many folds. If the axes were chosen, each fold chooses its own."""
    fold = validation_folds(data, folds, seed)
    splits = watch.map(
        lambda k: split(data, fold == k, watch),
        range(fold.max() + 1),
        quick=not data.has_chosen_axes,
    )
    return FoldedData(data, fold, splits)


def validation_folds(data: Dataset, folds: int, seed: int) -> Ints:
    """Each point's fold, or NEVER. Data with nothing to hold out are refused."""
    if not isinstance(folds, Integral) or folds < 2:
        raise SvmguiError(f"folds must be a whole number of at least 2, not {folds!r}.")
    fold = assign_folds(data.labels, min(folds, len(data.labels)), seed, data.groups)
    if len(np.unique(data.labels[fold != NEVER])) >= 2:
        return fold
    if data.subjects is not None:
        raise refused("Cross-validation needs two classes with at least two subjects each.")
    raise refused(
        "Cross-validation needs two classes with at least two points each, not counting copies."
    )


def for_folds(data: Dataset, settings: Settings) -> Settings:
    """If a fixed scaling was estimated from these very points, each fold estimates its own."""
    if isinstance(settings.standardize, tuple) and np.allclose(
        settings.standardize, scaling_for(True, data.X, data.weights), rtol=1e-9, atol=0
    ):
        return replace(settings, standardize=True)
    return settings


def split_off(data: Dataset, seed: int) -> Flags:
    """A test set: one fold of four. Every class keeps a training point, and no group is parted."""
    return assign_folds(data.labels, _TEST_PARTS, seed, data.groups) == 0


def is_guessing(score: Score, settings: Settings) -> bool:
    """Whether a score on unseen points shows nothing. A moved threshold lowers it on purpose."""
    return not score.beats_guessing and settings.min_recall is None


def verdict_on(score: Score, settings: Settings) -> str:
    """A score on unseen points in full, and in plain words if it shows nothing."""
    if is_guessing(score, settings):
        return tr("{score}, so this is no better than guessing", score=score.in_full())
    return score.in_full()


def _chance_of_a_slip(chances: Floats, truth: Ints) -> Floats:
    """For each row, the probability that its label is wrong, by Bayes' rule.

    Where classes overlap, many true labels are unlikely. Slips differ in that they are as common
    where the model is sure. So suppose that, at some rate, a label is drawn at random, and that
    otherwise it follows the probabilities raised to some power, since calibrating on slips has
    flattened them. Each rate and power counts by how well it explains all the labels.
    """
    classes, count = chances.shape
    own = chances[truth, np.arange(count)]
    if_sound = np.array([own**power / (chances**power).sum(axis=0) for power in _POWERS])
    rates = np.geomspace(min(1 / count, _MOST_SLIPS), _MOST_SLIPS, _RATES)

    def likelihoods(rate: float) -> Floats:
        return rate / classes + (1 - rate) * if_sound

    support = np.array([np.log(likelihoods(rate)).sum(axis=1) for rate in rates])
    weights = np.exp(support - support.max())
    slips = np.zeros(count)
    for rate, by_power in zip(rates, weights / weights.sum(), strict=True):
        slips += by_power @ (rate / classes * (1 - if_sound) / likelihoods(rate))
    return slips
