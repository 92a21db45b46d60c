"""The Gram matrix of a machine's points, and its eigenvalues."""

from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.language import tr

MOST_ROWS = 150
MOST_NUMBERED = 16  # a matrix of so few rows is read by its numbers, and keeps their order
_ROUNDING = 1e-9  # relative to the largest eigenvalue


class SampledRows(NamedTuple):
    """Some of a machine's training rows, sorted by class."""

    rows: Ints
    out_of: int

    @property
    def note(self) -> str:
        """A sentence that owns up to the thinning, or nothing if there was none."""
        if len(self.rows) == self.out_of:
            return ""
        return tr(
            "These are {count:,} of the {total:,} points, evenly from each class.",
            count=len(self.rows),
            total=self.out_of,
        )


def sample_of(model: Model, data: Dataset, m: int, most: int) -> SampledRows:
    """About `most` of machine m's rows. Each class keeps its share, and at least one point."""
    members = data.members(model.machines.sides[m])
    labels = data.labels[members]
    kept = []
    for k in np.unique(labels):
        own = members[labels == k]
        count = min(max(most * len(own) // len(members), 1), len(own))
        kept.append(own[np.arange(count) * len(own) // count])
    return SampledRows(np.concatenate(kept), len(members))


class GramMatrix(NamedTuple):
    """matrix[i, j] is K of the sample's i-th and j-th points, as the machine sees them."""

    sample: SampledRows
    labels: Ints
    matrix: Floats
    eigenvalues: Floats  # largest first; exactly 0 where only rounding says otherwise


def gram_of(model: Model, data: Dataset, m: int) -> GramMatrix:
    """Of machine m's points, or of about MOST_ROWS of them."""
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
