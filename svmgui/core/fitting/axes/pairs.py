"""The pairs of columns that tell the classes apart best.

Two formulas make a short list, which is then tried on rows that are left out in turn.
"""

from itertools import combinations

import numpy as np

from svmgui.core.fitting.axes.standardised import Standardised
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

_SHORT_LIST = 100
_TELLING_COLUMNS = 12
_PRIOR_ROWS = 3  # each class's covariance is drawn towards that of all rows, as by this many
_BLUR = 0.02  # a variance added to each column, so that a class with no spread is not infinite
_BINS, _REACH = 40, 5.0  # the grid on which a pair is tried, from -_REACH to _REACH
_TIE_DECIMALS = 9  # scores that differ by rounding alone keep the order of the columns


def ranked_pairs(table: Standardised, watch: Watch) -> list[tuple[int, int]]:
    """Return the best few pairs of columns, best first. A lone column is paired with itself."""
    pairs = list(dict.fromkeys([*screened_pairs(table, watch), *_pairs_of_telling_columns(table)]))
    bins = {column: _binned(table.columns[:, column]) for column in np.unique(pairs).tolist()}
    blur = _blur_matrix(table.sizes.sum())
    errors = []
    for across, up in pairs:
        watch.check()
        errors.append(_left_out_error(table, bins[across], bins[up], blur))
    return [pairs[place] for place in np.round(errors, _TIE_DECIMALS).argsort(kind="stable")]


def screened_pairs(table: Standardised, watch: Watch) -> list[tuple[int, int]]:
    """Return the pairs on which each class takes up the least of the area of all rows.

    If the classes are Gaussian, that is what the pair says of the class. It sees classes that
    differ in place, in spread (as rings do) or in slant (as those of XOR do).
    """
    width = table.columns.shape[1]
    if width == 1:
        return [(0, 0)]
    varying = np.flatnonzero(table.varies)
    usable = varying if len(varying) > 1 else np.arange(width)
    across, up = (usable[index] for index in np.nonzero(usable[:, None] < usable))

    def log_areas(covariance: Floats) -> Floats:
        variance = covariance.diagonal() + _BLUR
        return np.log(variance[across] * variance[up] - covariance[across, up] ** 2)

    whole = table.covariance
    gain = log_areas(whole)
    for k, size in enumerate(table.sizes):
        watch.check()
        trust = size / (size + _PRIOR_ROWS)
        covariance = trust * table.class_covariance(k) + (1 - trust) * whole
        gain -= table.shares[k] * log_areas(covariance)
    loss, last = -gain.round(_TIE_DECIMALS), min(_SHORT_LIST, len(gain)) - 1
    listed = np.flatnonzero(loss <= np.partition(loss, last)[last])
    listed = listed[loss[listed].argsort(kind="stable")][:_SHORT_LIST]
    return list(zip(across[listed].tolist(), up[listed].tolist(), strict=True))


def _pairs_of_telling_columns(table: Standardised) -> list[tuple[int, int]]:
    """Return every pair of the columns in which the classes' means differ most.

    The screen can miss them all, since it prizes a column that is nearly constant in a class.
    """
    between = (table.shares @ table.means**2).round(_TIE_DECIMALS)
    telling = (-between).argsort(kind="stable")[:_TELLING_COLUMNS]
    return list(combinations(sorted(telling[table.varies[telling]].tolist()), 2))


def _binned(column: Floats) -> Ints:
    """Put each value in a bin. The tails are drawn in, so that far classes have bins too."""
    drawn_in = 2 * np.arcsinh(column / 2)
    place = (drawn_in.round(_TIE_DECIMALS) + _REACH) * (_BINS / (2 * _REACH))
    return place.clip(0, _BINS - 1).astype(np.int64)


def _blur_matrix(rows: float) -> Floats:
    """Return how much each bin counts at each other: a Gaussian, which more rows narrow."""
    centres = np.arange(_BINS) * (2 * _REACH / _BINS)
    bandwidth = 0.7 * rows ** (-1 / 6)
    return np.exp(-0.5 * ((centres[:, None] - centres) / bandwidth) ** 2)


def _left_out_error(table: Standardised, across: Ints, up: Ints, blur: Floats) -> float:
    """Return the Brier score when each row's class is guessed from the other rows near it."""
    classes, rows = len(table.sizes), table.sizes.sum()
    cells = (table.labels * _BINS + across) * _BINS + up
    counts = np.bincount(cells, table.weights, classes * _BINS**2).reshape(classes, _BINS, _BINS)
    # Far from other rows, the guess is the classes' shares.
    votes = blur @ counts @ blur + 0.1 * table.shares[:, None, None]
    itself = np.minimum(counts, 1)
    own, total = votes - itself, votes.sum(axis=0) - itself
    rivals = (votes**2).sum(axis=0) - votes**2
    return float((counts * ((total - own) ** 2 + rivals) / total**2).sum() / rows)
