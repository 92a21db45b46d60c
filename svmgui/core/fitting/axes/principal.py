"""The two directions in which the rows vary most. It does not look at the classes."""

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch


def principal_weights(columns: Floats, data: Dataset, watch: Watch) -> Floats:
    """(d, 2), for standardised columns."""
    weights = np.zeros((columns.shape[1], 2))
    vectors = np.linalg.eigh(columns.T @ columns)[1][:, ::-1][:, :2]
    weights[:, : vectors.shape[1]] = vectors
    return weights
