"""Checks that a quick answer is also as good as the peer's."""

from itertools import combinations

import numpy as np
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


def check_fit(case, X, y, ours, theirs):
    """Each machine meets the peers' own stopping rule at every point. If a peer finished a convex
    problem, our machines' dual objectives also add up to no less than its own, to 1e-5.
    """
    found = reached = 0.0
    for machine, (a, b) in zip(ours.machines_, combinations(range(case.classes), 2), strict=True):
        coef, rows = np.zeros(len(y)), np.flatnonzero((y == a) | (y == b))
        coef[machine.support] = machine.coef
        sign, coef = np.where(y[rows] == machine.positive, 1, -1), coef[rows]
        assert machine.converged and abs(coef.sum()) <= 1e-9 * np.abs(coef).sum(), case
        assert (sign * coef >= 0).all() and (sign * coef <= case.C).all(), case
        slope = sign - kernel_sums(case, X[rows], machine.support_vectors, machine.coef)
        rising, falling = coef < np.maximum(sign, 0) * case.C, coef > np.minimum(sign, 0) * case.C
        assert slope[rising].max() - slope[falling].min() <= 1.001 * TOL, case

        if theirs is not None and case.kernel != "sigmoid":
            support, table = theirs
            of_a, of_b = y[support] == a, y[support] == b
            vectors = X[np.append(support[of_a], support[of_b])]
            reached += dual_objective(case, vectors, np.append(table[b - 1, of_a], table[a, of_b]))
            found += dual_objective(case, machine.support_vectors, machine.coef)
    assert found >= reached * (1 - 1e-5), (case, found, reached)
