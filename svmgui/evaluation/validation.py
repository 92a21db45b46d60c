"""Cross-validation. Each fold is fitted and calibrated from nothing, so no held-out point leaks."""

from dataclasses import replace
from numbers import Integral
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import for_each_fold, split
from svmgui.core.fitting.groups import NEVER, assign_folds
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.evaluation.score import Outcome, Score, held_out_score
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused, tr
from svmgui.runtime.watch import Watch

_UNLIKELY = 0.05  # the probability of a row's own label
_MOST_SLIPS = 0.2  # as a share of the labels
_RATES = 15  # from one slip in the table up to that share
_POWERS = np.geomspace(1, 4, 13)


def suspects_in(outcome: Outcome) -> Ints:
    """The places of the points that are probably mislabelled, the likeliest first.

    The probabilities must be out of fold. A label that is unlikely only because its class is rare
    is no cause, so it must be as unlikely among classes of equal size. Probabilities that
    do no better than the classes' shares accuse nobody.
    """
    chances, truth = outcome.probabilities, outcome.truth
    assert chances is not None
    points = np.arange(len(truth))
    own = chances[truth, points]
    counts = np.bincount(truth, minlength=outcome.classes)
    if outcome.log_loss >= -np.log(counts[truth] / len(truth)).mean():
        return np.empty(0, np.int64)
    among_equals = chances / np.where(counts, counts, np.inf)[:, None]
    belief = np.maximum(own, among_equals[truth, points] / among_equals.sum(axis=0))
    found = np.flatnonzero((belief < _UNLIKELY) & (_chance_of_a_slip(chances, truth) > 0.5))
    return found[own[found].argsort(kind="stable")]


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


FOLDS = 5
_TEST_PARTS = 4


class Validation(NamedTuple):
    """What cross-validation found, pooled over the folds."""

    outcome: Outcome
    score: Score
    rows: Ints  # the points that were scored
    folds: int

    @property
    def suspects(self) -> Ints:
        """Places in `rows` that are probably mislabelled. This needs the probabilities."""
        return suspects_in(self.outcome)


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


def is_guessing(score: Score, settings: Settings) -> bool:
    """Of a score on unseen points. A moved threshold gives up accuracy on purpose."""
    return not score.beats_guessing and settings.min_recall is None


def verdict_on(score: Score, settings: Settings) -> str:
    """A score on unseen points in full, and in plain words if it shows nothing."""
    if is_guessing(score, settings):
        return tr("{score}, so this is no better than guessing", score=score.in_full())
    return score.in_full()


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
    fold = validation_folds(data, folds, settings.seed)
    settings = for_folds(data, settings)
    predicted = np.zeros(len(fold), np.int64)
    chances = np.zeros((len(data.classes) if probabilities else 0, len(fold)))

    def predict_fold(held: Flags) -> bool:
        one = split(data, held, watch)
        model = fit_model(one.rest, one.settings(settings), watch)
        predicted[held] = model.predict(one.held.X, watch)
        if probabilities:
            chances[:, held] = calibrate(one.rest, model, watch).probabilities(one.held.X, watch)
        return model.converged

    converged = all(for_each_fold(predict_fold, fold, watch))
    rows = np.flatnonzero(fold != NEVER)
    scored = chances[:, rows] if probabilities else None
    outcome = Outcome(len(data.classes), data.labels[rows], predicted[rows], scored)
    score = held_out_score(data, fold != NEVER, predicted, settings)._replace(converged=converged)
    return Validation(outcome, score, rows, int(fold.max()) + 1)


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
