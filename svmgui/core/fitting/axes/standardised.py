"""Columns with mean 0 and variance 1, where every kind of axes starts, and the principal axes."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.blas import include_scipy
from svmgui.runtime.compiled import at_any_size, compiled, each
from svmgui.runtime.simd import dot, largest, total
from svmgui.runtime.watch import Watch

NEGLIGIBLE = 1e-10  # a variance of standardised columns that is only rounding
_ROUNDING = 4e-16  # a smaller spread, relative to the column's mean, is none


class Spectrum(NamedTuple):
    """Directions along which the rows are uncorrelated, and the rows' variance along each."""

    variances: Floats  # (r,), rising
    directions: Floats  # (r, d), at right angles and of length 1


@dataclass(frozen=True, eq=False)
class Standardised:
    """Labelled rows whose columns have mean 0 and variance 1. A constant column is all zeros."""

    columns: Floats  # (n, d)
    labels: Ints  # every class has a row
    weights: Floats  # how many rows each stands for
    centre: Floats  # (d,), in the units that the columns came in
    scale: Floats
    varies: Flags  # which columns are not constant
    members: Floats  # (classes, n): each row's weight in its own class, and 0 elsewhere
    sizes: Floats  # the summed weights of each class
    shares: Floats  # each class's share of those
    means: Floats  # (classes, d)
    sources: Ints  # the table's column that each comes from: a text column gives several

    @property
    def width(self) -> int:
        """The number of the table's columns that vary."""
        return int(np.count_nonzero(np.bincount(self.sources, self.varies)))

    @cached_property
    def covariance(self) -> Floats:
        """The (d, d) covariance of all the rows."""
        weighted = self._weighted()
        return weighted.T @ weighted

    def class_covariance(self, k: int) -> Floats:
        """Return the (d, d) covariance of class k about its own mean."""
        own = self.labels == k
        weighted = self.columns.T.compress(own, axis=1)
        weighted -= self.means[k, :, None]
        weighted *= np.sqrt(self.weights[own] / self.sizes[k])
        return weighted @ weighted.T

    def spectrum(self) -> Spectrum:
        """Return the principal directions in which the rows vary."""
        count, width = self.columns.shape
        if width <= count:
            used = self.varies.nonzero()[0]
            variances, vectors = np.linalg.eigh(self.covariance[used][:, used])
            first = variances.searchsorted(NEGLIGIBLE, "right")
            directions = np.zeros((len(used) - first, width))
            directions[:, used] = vectors.T[first:]
            return Spectrum(variances[first:], directions)
        rows = self._weighted()  # their products have the same eigenvalues, and are fewer
        variances, mixes = np.linalg.eigh(rows @ rows.T)
        kept = variances > NEGLIGIBLE
        return Spectrum(variances[kept], (mixes[:, kept] / np.sqrt(variances[kept])).T @ rows)

    def _weighted(self) -> Floats:
        return self.columns * np.sqrt(self.weights / self.sizes.sum())[:, None]


def standardised(
    values: Floats,
    labels: Ints,
    weights: Floats | None,
    sources: Ints | None = None,
    variances: Floats | None = None,
) -> Standardised:
    """Standardise the columns. Weights that average under 1 are scaled up to average 1.

    Indicators have `variances` below 1, so that a text column counts as one column at most.
    """
    weights = np.ones(len(values)) if weights is None else weights / min(weights.mean(), 1)
    columns = np.array(values, order="F")
    centre, scale, varies = _standardise(columns.T, weights)
    sources = np.arange(len(scale)) if sources is None else sources
    if variances is not None and (variances != 1).any():
        columns *= np.sqrt(variances)
        scale /= np.sqrt(variances)
    sizes = np.bincount(labels, weights).astype(float)
    members = (labels == np.arange(len(sizes))[:, None]) * weights
    shares, means = sizes / sizes.sum(), members @ columns / sizes[:, None]
    return Standardised(
        columns, labels, weights, centre, scale, varies, members, sizes, shares, means, sources
    )


@at_any_size
@compiled
def _standardise(columns: Floats, weights: Floats) -> tuple[Floats, Floats, Flags]:
    """Standardise (d, n) columns in place. Return their centres and scales, and which vary."""
    width, count = columns.shape
    centre, scale, varies = np.empty(width), np.ones(width), np.empty(width, np.bool_)
    rows, squares = total(weights), np.empty(count)
    for j in range(width):
        column = columns[j]
        # In units of a power of two nothing is rounded, and even 1e300 or 1e-300 can be squared.
        unit = 0.5 ** min(max(math.ceil(math.log2(largest(column) + 1e-300)), -1000), 1000)
        first = column[0] * unit
        for i in each(count):
            column[i] = column[i] * unit - first
        mean = dot(weights, column) / rows
        for i in each(count):
            column[i] -= mean
            squares[i] = column[i] * column[i]
        spread = math.sqrt(dot(weights, squares) / rows)
        centre[j], varies[j] = (first + mean) / unit, spread > _ROUNDING * abs(first + mean)
        if varies[j]:
            scale[j] = max(spread / unit, 5e-324)
        factor = 1 / spread if varies[j] else 0.0
        for i in each(count):
            column[i] *= factor
    return centre, scale, varies


_WIDE = 200  # columns: from here on, it pays to load a solver that finds just two directions


def principal_weights(table: Standardised, watch: Watch) -> Floats:
    """Return the (d, 2) principal axes. An axis along which nothing varies has no weights."""
    watch.check()
    return leading_directions(table.covariance)


def leading_directions(symmetric: Floats) -> Floats:
    """Return the eigenvectors of the two largest eigenvalues, or zeros for one that is 0."""
    if len(symmetric) < _WIDE:
        return _leading_of(*np.linalg.eigh(symmetric))
    from scipy.linalg import eigh

    include_scipy()
    return _leading_of(*eigh(symmetric, subset_by_index=[len(symmetric) - 2, len(symmetric) - 1]))


def _leading_of(values: Floats, vectors: Floats) -> Floats:
    """Pick `leading_directions` from eigenvalues in rising order and their vectors."""
    leading = np.zeros((len(vectors), 2))
    leading[:, : len(values)] = (vectors * (values > NEGLIGIBLE))[:, :-3:-1]
    return leading
