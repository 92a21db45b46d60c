"""The two directions in which the rows vary most. It does not look at the classes."""

import numpy as np

from svmgui.core.fitting.axes.standardised import Standardised
from svmgui.runtime.arrays import Floats
from svmgui.runtime.blas import include_scipy
from svmgui.runtime.watch import Watch

NEGLIGIBLE = 1e-10  # a variance of standardised columns that is only rounding
_WIDE = 200  # columns: from here on, it pays to load a solver that finds just two directions


def principal_weights(table: Standardised, watch: Watch) -> Floats:
    """(d, 2). Where the rows do not vary in two directions, an axis has no weights."""
    watch.check()
    return leading_directions(table.covariance)


def leading_directions(symmetric: Floats) -> Floats:
    """(d, 2): the eigenvectors of the two largest eigenvalues, or zeros where those are nothing."""
    if len(symmetric) < _WIDE:
        return leading_of(*np.linalg.eigh(symmetric))
    from scipy.linalg import eigh

    include_scipy()
    return leading_of(*eigh(symmetric, subset_by_index=[len(symmetric) - 2, len(symmetric) - 1]))


def leading_of(values: Floats, vectors: Floats) -> Floats:
    """The same, from eigenvalues in rising order and their vectors."""
    leading = vectors[:, values > NEGLIGIBLE][:, ::-1][:, :2]
    return np.pad(leading, [(0, 0), (0, 2 - leading.shape[1])])
