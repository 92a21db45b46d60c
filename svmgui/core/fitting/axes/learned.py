"""The plane on which the classes are told apart best.

Three formulas each propose a plane. L-BFGS moves each a little to lower the loss in `softmax.py`,
and then takes the most promising one the rest of the way.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.axes.pairs import screened_pairs
from svmgui.core.fitting.axes.standardised import (
    NEGLIGIBLE,
    Standardised,
    leading_directions,
    leading_of,
)
from svmgui.runtime.arrays import Floats
from svmgui.runtime.blas import include_scipy
from svmgui.runtime.watch import Watch

# Each class scores a point (a, b) by a weighted sum of these terms. With the roots of a half,
# turning the plane changes no penalty.
TERMS = ("1", "a", "b", "(a² - 1)/√2", "ab", "(b² - 1)/√2")
_TERM_RIDGES = np.array([0.001, 1, 1, 3, 3, 3])  # a curve needs more evidence than a line
_ROOT_HALF = 0.5**0.5
_RIDGE = 0.6  # on the plane's weights, for each column that there is
_LASSO = 0.1  # on each column's pull, times the root of the rows: as noise grows
_ROUNDED = 0.05  # the lasso's corner, so that there is a gradient everywhere


def penalised_loss(
    table: Standardised, weights: Floats, coefficients: Floats
) -> tuple[float, Floats, Floats]:
    """Return the loss, and its gradients by the plane's weights and by the coefficients."""
    loss, by_weights, by_coefficients = _log_loss(table, weights, coefficients)

    ridge, lasso = _RIDGE * table.varies.sum(), _LASSO * table.sizes.sum() ** 0.5
    pulls = np.sqrt((weights**2).sum(axis=1, keepdims=True) + _ROUNDED**2)
    loss += ridge * (weights**2).sum() / 2 + lasso * (pulls - _ROUNDED).sum()
    loss += (_TERM_RIDGES * coefficients**2).sum() / 2
    by_weights += ridge * weights + lasso * weights / pulls
    by_coefficients += _TERM_RIDGES * coefficients
    return loss, by_weights, by_coefficients


def _log_loss(
    table: Standardised, weights: Floats, coefficients: Floats
) -> tuple[float, Floats, Floats]:
    a, b = weights.T @ table.columns.T
    terms = np.array(
        [np.ones(len(a)), a, b, _ROOT_HALF * (a * a - 1), a * b, _ROOT_HALF * (b * b - 1)]
    )
    scores = coefficients @ terms
    scores -= scores.max(axis=0)
    odds = np.exp(scores)
    total = odds.sum(axis=0)
    loss = table.weights @ np.log(total) - np.vdot(table.members, scores)

    by_scores = odds * (table.weights / total) - table.members
    _, by_a, by_b, by_aa, by_ab, by_bb = coefficients.T @ by_scores
    by_points = np.array(
        [by_a + a * by_aa / _ROOT_HALF + b * by_ab, by_b + b * by_bb / _ROOT_HALF + a * by_ab]
    )
    return float(loss), (by_points @ table.columns).T, by_scores @ terms.T


_TRIAL_STEPS, _MOST_STEPS = 10, 100
_SHRINKAGE = 0.1  # added to every variance, as is the count of columns for each row
_UNUSED = 0.01  # an axis whose variance the penalties have brought below this


class _Attempt(NamedTuple):
    """A plane and a softmax on it."""

    weights: Floats
    coefficients: Floats
    loss: float = np.inf


def learned_weights(table: Standardised, watch: Watch) -> Floats:
    """Return the (d, 2) weights of uncorrelated axes. The classes differ most along the first."""
    whitener = _whitener(table)
    fisher = fisher_weights(table, whitener)
    pair = np.eye(len(whitener))[:, screened_pairs(table, watch)[0]]
    starts = [fisher, _spread_weights(table, whitener, watch), pair]

    blank = np.zeros((len(table.sizes), len(TERMS)))
    trials = [
        _improved(table, whitener, _Attempt(_completed(table, start), blank), _TRIAL_STEPS, watch)
        for start in starts
    ]
    promising = min(trials, key=lambda trial: round(trial.loss, 9))
    weights = _improved(table, whitener, promising, _MOST_STEPS, watch).weights

    # Where the softmax had no use for an axis, Fisher's stands in.
    variances, turn = np.linalg.eigh(weights.T @ table.covariance @ weights)
    weights = np.where(variances[::-1] > _UNUSED, weights @ turn[:, ::-1], fisher)
    return _turned(table, _completed(table, weights))


def fisher_weights(table: Standardised, whitener: Floats) -> Floats:
    """Find the directions in which the classes' means differ most. Two classes have one."""
    means = np.sqrt(table.shares)[:, None] * (table.means @ whitener)
    directions, spreads, _ = np.linalg.svd(means.T, full_matrices=False)
    return whitener @ leading_of(spreads[::-1] ** 2, directions[:, ::-1])


def _spread_weights(table: Standardised, whitener: Floats, watch: Watch) -> Floats:
    """Find the directions in which the classes' covariances differ most, as in rings and XOR."""
    whitened = replace(table, columns=table.columns @ whitener)
    differences = np.zeros_like(whitener)
    for k, share in enumerate(table.shares):
        watch.check()
        difference = whitened.class_covariance(k) - whitened.covariance
        differences += share * (difference.T @ difference)
    return whitener @ leading_directions(differences)


def _whitener(table: Standardised) -> Floats:
    """Return the matrix that makes the columns uncorrelated, as far as the rows can show that."""
    variances, directions = np.linalg.eigh(table.covariance)
    shrunk = variances + _SHRINKAGE + table.varies.sum() / table.sizes.sum()
    directions[~table.varies] = 0
    halfway = directions / shrunk**0.25
    return halfway @ halfway.T


def _between_classes(table: Standardised, weights: Floats) -> Floats:
    means = table.means @ weights
    return means.T * table.shares @ means


def _improved(
    table: Standardised, whitener: Floats, start: _Attempt, steps: int, watch: Watch
) -> _Attempt:
    """Lower the loss by L-BFGS. The plane moves in whitened coordinates, to save steps."""
    from scipy.optimize import minimize

    include_scipy()
    rows = table.sizes.sum()

    def whitened(axes: Floats) -> Floats:
        return (axes.T @ whitener).T  # it is symmetric, and BLAS is quicker this way round

    def moved(move: Floats) -> tuple[Floats, Floats]:
        of_plane, of_softmax = move[: start.weights.size], move[start.weights.size :]
        weights = start.weights + whitened(of_plane.reshape(start.weights.shape))
        return weights, start.coefficients + of_softmax.reshape(start.coefficients.shape)

    def loss_and_gradient(move: Floats) -> tuple[float, Floats]:
        watch.check()
        loss, by_weights, by_coefficients = penalised_loss(table, *moved(move))
        return loss / rows, np.append(whitened(by_weights), by_coefficients) / rows

    no_move = np.zeros(start.weights.size + start.coefficients.size)
    options = {"maxiter": steps, "ftol": 1e-8}
    found = minimize(loss_and_gradient, no_move, jac=True, method="L-BFGS-B", options=options)
    return _Attempt(*moved(found.x), found.fun)


def _completed(table: Standardised, weights: Floats) -> Floats:
    """Make the axes uncorrelated, with variance 1. A useless one takes the main direction left.

    That spreads the points out for the picture, and cannot overfit, since it ignores the classes.
    """
    axes, left = np.zeros_like(weights), table.covariance
    for index, axis in enumerate(weights.T):
        if axis @ left @ axis <= NEGLIGIBLE * (axis @ axis):
            axis = leading_directions(left)[:, 0]
        if axis.any():
            axis = axis - axes @ (axes.T @ (table.covariance @ axis))
            axes[:, index] = axis / np.sqrt(axis @ table.covariance @ axis)
            loadings = table.covariance @ axes[:, index]
            left = left - np.outer(loadings, loadings)
    return axes


def _turned(table: Standardised, weights: Floats) -> Floats:
    """Turn the plane so that the classes lie side by side, unless their means are the same."""
    spreads, turn = np.linalg.eigh(_between_classes(table, weights))
    return weights @ turn[:, ::-1] if spreads.max() > NEGLIGIBLE else weights
