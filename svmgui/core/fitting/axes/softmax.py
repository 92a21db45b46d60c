"""How well a plane tells the classes apart: the penalised loss of a softmax that is quadratic."""

import numpy as np

from svmgui.core.fitting.axes.standardised import Standardised
from svmgui.runtime.arrays import Floats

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
    """With its gradients by the plane's (d, 2) weights and the (classes, terms) coefficients."""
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
