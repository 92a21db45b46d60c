"""The pairs of columns that tell the classes apart best."""

from itertools import combinations

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch


def ranked_pairs(columns: Floats, data: Dataset, watch: Watch) -> list[tuple[int, int]]:
    """The best few, best first, for standardised columns. A lone column is paired with itself."""
    means = np.array([columns[data.labels == k].mean(axis=0) for k in range(len(data.classes))])
    return list(combinations(np.argsort(-means.var(axis=0))[:4].tolist(), 2)) or [(0, 0)]
