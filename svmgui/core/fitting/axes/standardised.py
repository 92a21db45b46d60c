"""Columns with mean 0 and variance 1, where every kind of axes starts, and the principal axes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmgui.core.scaling import mean_and_scale
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.blas import include_scipy
from svmgui.runtime.watch import Watch


@dataclass(frozen=True, eq=False)
class Standardised:
    """Labelled rows whose columns have mean 0 and variance 1. A constant column is all zeros."""

    columns: Floats  # (n, d)
    labels: Ints  # every class has a row
    weights: Floats  # how many rows each stands for
    centre: Floats  # (d,), in the units that the columns came in
    scale: Floats

    @cached_property
    def members(self) -> Floats:
        """(classes, n): each row's weight in its own class, and 0 in the others."""
        return np.where(self.labels == np.arange(self.labels.max() + 1)[:, None], self.weights, 0)

    @cached_property
    def sizes(self) -> Floats:
        """The summed weights of each class."""
        return self.members.sum(axis=1)

    @cached_property
    def shares(self) -> Floats:
        """Of each class in the summed weights."""
        return self.sizes / self.sizes.sum()

    @cached_property
    def varies(self) -> Flags:
        """Which columns are not constant."""
        return self.covariance.diagonal() > 0

    @cached_property
    def means(self) -> Floats:
        """(classes, d)."""
        return self.members @ self.columns / self.sizes[:, None]

    @cached_property
    def covariance(self) -> Floats:
        """(d, d), of all the rows."""
        return _scatter(self.columns, self.weights) / self.sizes.sum()

    def class_covariance(self, k: int) -> Floats:
        """(d, d), of one class about its own mean."""
        own = self.labels == k
        return _scatter(self.columns[own] - self.means[k], self.weights[own]) / self.sizes[k]


def standardised(values: Floats, labels: Ints, weights: Floats | None) -> Standardised:
    """Weights that average under 1 are taken as shares, since the rows are still that many."""
    columns = np.array(values, order="F")
    centre, scale = np.array([mean_and_scale(column, weights) for column in columns.T]).T
    is_constant = (scale == 1) & (columns.min(axis=0) == centre)
    is_constant |= scale <= 4e-16 * np.abs(columns).max(axis=0)  # no spread beyond rounding
    columns /= 2  # or a difference could overflow
    columns -= centre / 2
    columns /= scale
    columns *= 2
    columns[:, is_constant] = 0
    weights = np.ones(len(values)) if weights is None else weights / min(weights.mean(), 1)
    return Standardised(columns, labels, weights, centre, scale)


def _scatter(rows: Floats, weights: Floats) -> Floats:
    weighted = rows * np.sqrt(weights)[:, None]
    return weighted.T @ weighted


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
