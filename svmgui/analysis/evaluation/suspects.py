"""Rows whose label the other rows speak against."""

import numpy as np

from svmgui.analysis.evaluation.metrics import Outcome
from svmgui.runtime.arrays import Floats, Ints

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
