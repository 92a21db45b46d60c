"""Fewer rows, where more would cost time and change little. Their order makes no difference."""

from dataclasses import replace

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.groups import row_hashes
from svmgui.runtime.arrays import Floats, Ints

_FEWEST = 5  # of a class: one for each fold


def proportional_sample(data: Dataset, most: int) -> Dataset:
    """About `most` rows, of which each class has its usual share."""
    if len(data.X) <= most:
        return data
    quotas = np.maximum(data.counts * most // len(data.X), _FEWEST)
    return data.subset(_draws(data, quotas, np.ones(len(data.X))) > 0)


def evened_sample(data: Dataset, most: int) -> Dataset:
    """At most `most` rows. Rare classes stay whole, and weights give each class its usual size."""
    if len(data.X) <= most:
        return data
    quotas = np.full(len(data.classes), most // len(data.classes))
    weights = _draws(data, quotas, np.ones(len(data.X)) if data.weights is None else data.weights)
    return replace(data, weights=weights).subset(weights > 0)


def _draws(data: Dataset, quotas: Ints, weights: Floats) -> Floats:
    """The weight that each row stands for, when rows are drawn at even steps of summed weight."""
    drawn, shuffled = weights.copy(), row_hashes(data.X).argsort(kind="stable")
    for k in np.flatnonzero(data.counts > quotas):
        rows = shuffled[data.labels[shuffled] == k]
        summed = weights[rows].cumsum()
        step = summed[-1] / quotas[k]
        hits = summed.searchsorted((np.arange(quotas[k]) + 0.5) * step)
        drawn[rows] = step * np.bincount(hits, minlength=len(rows))
    return drawn
