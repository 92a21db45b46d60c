"""Checks that a quick answer is also as good as the peer's."""

from itertools import combinations

import numpy as np
from scipy.special import expit
from sklearn.metrics.pairwise import pairwise_kernels

from svmgui.core.machines import Sources
from svmgui.core.settings import Settings
from svmgui.core.sums.choice import add_kernel_sum

TOL = 1e-3
_SPOT_CHECKS = 100


def kernel_sums(case, points, vectors, coef):
    """By our fast sums, which scikit-learn's kernels check at a hundred of the points."""
    kernel, total = Settings(**case.settings).build_kernel(), np.zeros(len(points))
    sources = Sources(*vectors.T.copy(), np.array(coef))
    add_kernel_sum(kernel, sources, *points.T.copy(), total, np.zeros(1, np.int64))
    some = slice(None, None, len(points) // _SPOT_CHECKS + 1)
    options = {"metric": case.kernel, "filter_params": True, "degree": 3, **case.settings}
    plain = pairwise_kernels(points[some], vectors, **options) @ coef
    assert np.allclose(total[some], plain, rtol=1e-6, atol=1e-5), case
    return total


def dual_objective(case, vectors, coef):
    return np.abs(coef).sum() - coef @ kernel_sums(case, vectors, vectors, coef) / 2


def coefficients(machine, points):
    coef = np.zeros(points)
    coef[machine.support] = machine.coef
    return coef


def check_hinge(case, X, y, machine):
    """The machine meets the peers' own stopping rule at every one of its points."""
    is_rival = y != machine.positive if machine.negative is None else y == machine.negative
    rows = np.flatnonzero((y == machine.positive) | is_rival)
    sign, coef = np.where(is_rival[rows], -1, 1), coefficients(machine, len(y))[rows]
    assert machine.converged and abs(coef.sum()) <= 1e-9 * np.abs(coef).sum(), case
    assert (sign * coef >= 0).all() and (sign * coef <= case.C).all(), case
    slope = sign - kernel_sums(case, X[rows], machine.support_vectors, machine.coef)
    rising, falling = coef < np.maximum(sign, 0) * case.C, coef > np.minimum(sign, 0) * case.C
    assert slope[rising].max() - slope[falling].min() <= 1.001 * TOL, case


def check_fit(case, X, y, ours, theirs):
    """Each machine passes `check_hinge`. If a peer finished a convex problem, our machines' dual
    objectives also add up to no less than its own, to 1e-5.
    """
    found = reached = 0.0
    for machine, (a, b) in zip(ours.machines_, combinations(range(case.classes), 2), strict=True):
        check_hinge(case, X, y, machine)
        if theirs is not None and case.kernel != "sigmoid":
            support, table = theirs
            of_a, of_b = y[support] == a, y[support] == b
            vectors = X[np.append(support[of_a], support[of_b])]
            reached += dual_objective(case, vectors, np.append(table[b - 1, of_a], table[a, of_b]))
            found += dual_objective(case, machine.support_vectors, machine.coef)
    assert found >= reached * (1 - 1e-5), (case, found, reached)


def check_optimum(case, X, y, ours):
    """For the fits with a machine for each class, which no peer has: their own KKT conditions."""
    machines = ours.machines_
    assert all(machine.converged for machine in machines), case
    coef = np.array([coefficients(machine, len(y)) for machine in machines])
    f = np.array([kernel_sums(case, X, m.support_vectors, m.coef) + m.bias for m in machines])
    is_own = y == np.arange(len(machines))[:, None]
    assert np.abs(coef.sum(axis=1)).max() <= 1e-8 * max(np.abs(coef).sum(), case.C), case
    if ours.strategy == "weston-watkins":
        alpha, slope = -coef[~is_own], (2 - (f[y, np.arange(len(y))] - f))[~is_own]
        assert np.abs(coef.sum(axis=0)).max() <= 1e-9 * case.C, case
        assert (alpha >= 0).all() and (alpha <= case.C).all(), case
        assert (slope[alpha < case.C] <= 1.001 * TOL).all(), case
        assert (slope[alpha > 0] >= -1.001 * TOL).all(), case
    elif ours.loss == "hinge":
        for machine in machines:
            check_hinge(case, X, y, machine)
    else:
        sign = np.where(is_own, 1, -1)
        pull = expit(-sign * f) if ours.loss == "logistic" else 2 * (1 - sign * f)
        assert np.abs(coef / case.C - sign * pull).max() <= 1.001 * TOL, case
