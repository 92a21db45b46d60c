"""The two directions in which the rows vary most. It does not look at the classes."""

import numpy as np

from svmgui.core.fitting.axes.standardised import Standardised
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch

NEGLIGIBLE = 1e-10  # a variance of standardised columns that is only rounding


def principal_weights(table: Standardised, watch: Watch) -> Floats:
    """(d, 2). Where the rows do not vary in two directions, an axis has no weights."""
    watch.check()
    return leading_directions(table.covariance)


def leading_directions(symmetric: Floats) -> Floats:
    """(d, 2): the eigenvectors of the two largest eigenvalues, or zeros where those are nothing."""
    values, vectors = np.linalg.eigh(symmetric)
    leading = vectors[:, values > NEGLIGIBLE][:, ::-1][:, :2]
    return np.pad(leading, [(0, 0), (0, 2 - leading.shape[1])])
