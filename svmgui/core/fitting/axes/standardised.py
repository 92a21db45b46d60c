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
        """A (classes, n) table with each row's weight in its own class, and 0 elsewhere."""
        return np.where(self.labels == np.arange(self.labels.max() + 1)[:, None], self.weights, 0)

    @cached_property
    def sizes(self) -> Floats:
        """The summed weights of each class."""
        return self.members.sum(axis=1)

    @cached_property
    def shares(self) -> Floats:
        """Each class's share of the summed weights."""
        return self.sizes / self.sizes.sum()

    @cached_property
    def varies(self) -> Flags:
        """Which columns are not constant."""
        return self.covariance.diagonal() > 0

    @cached_property
    def means(self) -> Floats:
        """The (classes, d) means of each column within each class."""
        return self.members @ self.columns / self.sizes[:, None]

    @cached_property
    def covariance(self) -> Floats:
        """The (d, d) covariance of all the rows."""
        return _scatter(self.columns, self.weights) / self.sizes.sum()

    def class_covariance(self, k: int) -> Floats:
        """Return the (d, d) covariance of class k about its own mean."""
        own = self.labels == k
        return _scatter(self.columns[own] - self.means[k], self.weights[own]) / self.sizes[k]


def standardised(values: Floats, labels: Ints, weights: Floats | None) -> Standardised:
    """Standardise the columns. Weights that average under 1 are scaled up to average 1."""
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
    """Return the (d, 2) principal axes. An axis along which nothing varies has no weights."""
    watch.check()
    return leading_directions(table.covariance)


def leading_directions(symmetric: Floats) -> Floats:
    """Return the eigenvectors of the two largest eigenvalues, or zeros for one that is 0."""
    if len(symmetric) < _WIDE:
        return leading_of(*np.linalg.eigh(symmetric))
    from scipy.linalg import eigh

    include_scipy()
    return leading_of(*eigh(symmetric, subset_by_index=[len(symmetric) - 2, len(symmetric) - 1]))


def leading_of(values: Floats, vectors: Floats) -> Floats:
    """Pick `leading_directions` from eigenvalues in rising order and their vectors."""
    leading = vectors[:, values > NEGLIGIBLE][:, ::-1][:, :2]
    return np.pad(leading, [(0, 0), (0, 2 - leading.shape[1])])
