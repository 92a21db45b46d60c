"""Rows whose label the other rows speak against."""

import numpy as np

from svmgui.analysis.evaluation.metrics import Outcome
from svmgui.runtime.arrays import Ints

_UNLIKELY = 0.05  # the probability of a row's own label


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
    found = np.flatnonzero(belief < _UNLIKELY)
    return found[own[found].argsort(kind="stable")]
