"""The plane on which the classes are told apart best.

Fisher's axes are moved a little, to lower the loss in `softmax.py`. If that leaves the classes
mixed, so are two other proposals. The most promising plane then goes the rest of the way.
Within this file, a plane is its (2, d) weights.
"""

import math
from collections.abc import Iterator

import numpy as np

from svmgui.core.fitting.axes.pairs import screened_pairs
from svmgui.core.fitting.axes.softmax import (
    TERMS,
    Metric,
    Objective,
    compare,
    descend,
    log_loss,
)
from svmgui.core.fitting.axes.standardised import (
    NEGLIGIBLE,
    Spectrum,
    Standardised,
    leading_directions,
)
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import at_any_size, compiled, each
from svmgui.runtime.simd import add_multiple, dot, total
from svmgui.runtime.watch import Watch

_SHRINKAGE = 0.1  # added to every variance, as is the count of columns for each row
_RIDGE = 0.4  # on the plane's weights, for each column that there is
_LASSO = 0.1  # on each column's pull, times the root of the rows: as noise grows
_TRIAL_STEPS, _MOST_STEPS = 10, 100
_ROWS_FOR_SPREADS, _ROWS_FOR_PAIRS = 3, 1  # for each column: with fewer, chance decides them
_MIXED = 0.05  # a log loss above this share of that of guessing


def learned_weights(table: Standardised, watch: Watch) -> Floats:
    """Return the (d, 2) weights of uncorrelated axes. The classes differ most along the first."""
    spectrum = table.spectrum()
    variances, directions = spectrum
    if not len(variances):
        return np.zeros((len(table.varies), 2))
    rows, width = float(table.weights.sum()), table.width
    gaps = np.sqrt(table.shares)[:, None] * table.means @ directions.T
    shrinkage = _SHRINKAGE + width / rows
    strength = penalty_strength(variances, gaps, table.shares, rows, shrinkage)
    shrinkage *= strength
    ridge, lasso = _RIDGE * width * strength**2, _LASSO * rows**0.5 * strength**2
    objective = Objective(table.columns.T, table.members, table.weights, ridge, lasso)
    metric = Metric(directions, variances / (variances + shrinkage), 1 / shrinkage)
    whitening = (variances + shrinkage) ** -0.5

    def tried(start: Floats) -> tuple[float, Floats]:
        unknowns = np.zeros(start.size + len(gaps) * TERMS)
        unknowns[: start.size] = _completed(spectrum, start).ravel()
        loss = descend(objective, metric, unknowns, _TRIAL_STEPS, watch.stop)
        watch.check()
        return round(loss / rows, 9), unknowns

    fisher = fisher_weights(gaps, whitening) @ directions
    trials = [tried(fisher)]
    guessing = -table.sizes @ np.log(table.shares)
    if log_loss(objective, trials[0][1], np.empty_like(trials[0][1])) > _MIXED * guessing:
        trials += map(tried, _other_starts(table, whitening[:, None] * directions, watch))
    _, unknowns = min(trials, key=lambda trial: trial[0])
    descend(objective, metric, unknowns, _MOST_STEPS, watch.stop)
    watch.check()
    return _finished(spectrum, gaps, unknowns[: fisher.size].reshape(fisher.shape), fisher).T


_WEAKER = 10 ** (-np.arange(1, 12) / 2)
_SMALL_ERROR = 0.1  # is added to each, since a lower one would hardly classify better
_CLEAR_GAIN = 2.0  # a weaker penalty must cut the error by this factor


@compiled
def penalty_strength(
    variances: Floats, gaps: Floats, shares: Floats, rows: float, usual: float
) -> float:
    """Return 1, or less if the classes differ in directions that hardly vary, as in spectra.

    The judge is a ridge regression of the classes on the columns, whose error on new rows has a
    closed form (generalised cross-validation). `usual` is its ridge at a strength of 1.
    """
    explained, left, freedom = np.zeros(len(variances)), variances.copy(), variances.copy()
    for k in range(len(gaps)):
        for i in each(len(variances)):
            explained[i] += shares[k] * gaps[k, i] ** 2 / variances[i]
    whole, best, least = 1 - dot(shares, shares), 1.0, math.inf
    for step in range(len(_WEAKER) + 1):
        strength = _WEAKER[step - 1] if step else 1.0
        for i in each(len(variances)):
            freedom[i] = variances[i] / (variances[i] + usual * strength)
            left[i] = freedom[i] * (2 - freedom[i])
        error = (1 - dot(explained, left) / whole) * (rows / (rows - 1 - total(freedom))) ** 2
        error = (error + _SMALL_ERROR) * (_CLEAR_GAIN if step else 1.0)
        if error < least:
            best, least = strength, error
    return best


def fisher_weights(gaps: Floats, whitening: Floats) -> Floats:
    """Find the two mixes of directions in which the classes' means differ most.

    `gaps` are those means, times the roots of the classes' shares. Two classes have only one mix.
    """
    whitened = gaps * whitening
    if len(gaps) == 2:  # their means lie on a line through the origin
        mixes, lengths = np.zeros(gaps.shape), np.sqrt((whitened**2).sum(axis=1))
        if (square := lengths @ lengths) > NEGLIGIBLE:
            mixes[0] = (lengths[1] * whitened[1] - lengths[0] * whitened[0]) / math.sqrt(square)
        return mixes * whitening
    return leading_directions(whitened @ whitened.T).T @ whitened * whitening


def _other_starts(table: Standardised, whitener: Floats, watch: Watch) -> Iterator[Floats]:
    """Propose planes for classes that differ in spread or slant, as in rings and XOR."""
    rows_per_column = table.sizes.sum() / np.count_nonzero(table.varies)
    if rows_per_column > _ROWS_FOR_SPREADS:
        differences, whole = np.zeros((len(whitener), len(whitener))), table.covariance
        for k, share in enumerate(table.shares):
            watch.check()
            difference = whitener @ (table.class_covariance(k) - whole) @ whitener.T
            differences += share * (difference.T @ difference)
        yield leading_directions(differences).T @ whitener
    if rows_per_column > _ROWS_FOR_PAIRS:
        pair = np.zeros((2, len(table.varies)))
        pair[(0, 1), screened_pairs(table, watch)[0]] = 1
        yield pair


_UNUSED = 0.01  # an axis whose variance the penalties have brought below this


@at_any_size
@compiled
def _finished(spectrum: Spectrum, gaps: Floats, plane: Floats, fisher: Floats) -> Floats:
    """Complete the plane, and turn it so that the classes lie side by side."""
    plane = _turned(plane, _loadings(spectrum, plane))
    loadings = _loadings(spectrum, plane)
    for axis in range(2):
        if dot(loadings[axis], loadings[axis]) < _UNUSED:  # then Fisher's stands in
            for j in each(plane.shape[1]):
                plane[axis, j] = fisher[axis, j]
    plane = _completed(spectrum, plane)
    along, means = np.empty((2, gaps.shape[1])), np.empty((2, len(gaps)))
    compare(plane, spectrum.directions, along)
    compare(along, gaps, means)
    return _turned(plane, means)


@at_any_size
@compiled
def _completed(spectrum: Spectrum, plane: Floats) -> Floats:
    """Make the axes uncorrelated, with variance 1. A useless one takes the main direction left.

    That spreads the points out for the picture, and cannot overfit, since it ignores the classes.
    """
    variances, directions = spectrum
    axes, done = np.zeros(plane.shape), np.zeros(plane.shape)
    for index in range(min(len(variances), 2)):
        axis = axes[index]
        add_multiple(1.0, plane[index], axis)
        loadings, first = _loadings(spectrum, axes)[index], _loadings(spectrum, done)[0]
        shared, variance = dot(loadings, first), dot(loadings, loadings)
        if variance - shared**2 <= NEGLIGIBLE * dot(axis, axis):
            for i in each(len(variances)):
                loadings[i] = variances[i] * (1 - first[i] ** 2)
            main = loadings.argmax()
            axis = directions[main]
            shared, variance = math.sqrt(variances[main]) * first[main], variances[main]
        spread = math.sqrt(variance - shared**2)
        for j in each(len(axis)):
            done[index, j] = (axis[j] - shared * done[0, j]) / spread
    return done


@compiled
def _loadings(spectrum: Spectrum, plane: Floats) -> Floats:
    """Return (2, r) numbers whose inner products are the covariances of the two axes."""
    variances, directions = spectrum
    loadings = np.empty((2, len(variances)))
    compare(plane, directions, loadings)
    for i in each(len(variances)):
        loadings[0, i] *= math.sqrt(variances[i])
        loadings[1, i] *= math.sqrt(variances[i])
    return loadings


@compiled
def _turned(plane: Floats, points: Floats) -> Floats:
    """Turn the plane so that these points on it reach farthest along the first axis."""
    aa, ab, bb = dot(points[0], points[0]), dot(points[0], points[1]), dot(points[1], points[1])
    angle = math.atan2(2 * ab, aa - bb) / 2 if aa + bb > NEGLIGIBLE else 0.0
    cosine, sine, turned = math.cos(angle), math.sin(angle), np.empty(plane.shape)
    for j in each(plane.shape[1]):
        turned[0, j] = cosine * plane[0, j] + sine * plane[1, j]
        turned[1, j] = cosine * plane[1, j] - sine * plane[0, j]
    return turned
