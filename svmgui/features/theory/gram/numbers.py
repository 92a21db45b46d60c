"""The Gram matrix of a machine's points, and its eigenvalues."""

from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.features.theory.sampling import SampledRows, sample_of
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.blas import single_threaded

MOST_ROWS = 150
MOST_NUMBERED = 16  # a matrix of so few rows is read by its numbers, and keeps their order
_ROUNDING = 1e-9  # relative to the largest eigenvalue


class GramMatrix(NamedTuple):
    """matrix[i, j] is K of the sample's i-th and j-th points, as the machine sees them."""

    sample: SampledRows
    labels: Ints
    matrix: Floats
    eigenvalues: Floats  # largest first; exactly 0 where only rounding says otherwise


def gram_of(model: Model, data: Dataset, m: int) -> GramMatrix:
    """Return the Gram matrix of machine m's points, or of about MOST_ROWS of them."""
    sample = sample_of(model, data, m, MOST_ROWS)
    if len(sample.rows) > MOST_NUMBERED:  # neighbours side by side make a pattern, not noise
        order = np.lexsort([data.X[sample.rows, 0], data.labels[sample.rows]])
        sample = sample._replace(rows=sample.rows[order])
    x1, x2 = model.scaling.apply(data.X[sample.rows])
    matrix = kernel_matrix(model.kernel, x1, x2, x1, x2)
    with single_threaded():
        eigenvalues = np.linalg.eigvalsh(matrix)[::-1].astype(np.float64)
    eigenvalues[np.abs(eigenvalues) <= _ROUNDING * np.abs(eigenvalues).max()] = 0.0
    return GramMatrix(sample, data.labels[sample.rows], matrix, eigenvalues)
