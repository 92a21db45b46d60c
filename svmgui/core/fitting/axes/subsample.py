"""Fewer rows, where more would cost time and change little."""

import numpy as np

from svmgui.core.fitting.dataset import Dataset


def subsample(data: Dataset, most: int) -> Dataset:
    """About `most` rows, with each class in proportion. The same rows give the same sample."""
    if len(data.X) <= most:
        return data
    kept = np.zeros(len(data.X), bool)
    shuffled = np.random.default_rng(0).permutation(len(kept))
    for k, count in enumerate(data.counts):
        kept[shuffled[data.labels[shuffled] == k][: max(round(count * most / len(kept)), 5)]] = True
    return data.subset(kept)
