"""Rows whose label the other rows speak against."""

import numpy as np

from svmgui.analysis.metrics import Outcome
from svmgui.runtime.arrays import Ints

_UNLIKELY = 0.03  # the probability of a row's own label
_DOUBTFUL = 0.15  # the same, for a row in the heart of another class


def suspects_in(outcome: Outcome) -> Ints:
    """The places of the points that are probably mislabelled, the likeliest first.

    The probabilities must be out of fold. A label that is unlikely only because its class is rare
    is no cause, so it must be as unlikely among classes of equal size.
    """
    chances, truth = outcome.probabilities, outcome.truth
    assert chances is not None
    points = np.arange(len(truth))
    own = chances[truth, points]
    counts = np.bincount(truth, minlength=outcome.classes)
    among_equals = chances / np.where(counts, counts, np.inf)[:, None]
    belief = np.maximum(own, among_equals[truth, points] / among_equals.sum(axis=0))
    usual = np.array([np.median(own[truth == k]) if n else 1.0 for k, n in enumerate(counts)])
    in_the_heart = chances.max(axis=0) >= usual[chances.argmax(axis=0)]
    found = np.flatnonzero(belief < np.where(in_the_heart, _DOUBTFUL, _UNLIKELY))
    return found[own[found].argsort(kind="stable")]
