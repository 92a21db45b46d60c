"""Seeded problems, and independent checks of their solutions."""

import clarabel
import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels

from svmgui.core.kernels import KERNELS
from svmgui.core.strategies import STRATEGIES

KERNELS, STRATEGIES = list(KERNELS), list(STRATEGIES)
DEFINITE = ["linear", "poly", "rbf"]


def blobs(size, classes, seed=0, spread=0.9):
    random = np.random.default_rng(seed)
    labels = random.permutation(size) % classes
    centres = random.normal(0, 1.3, (classes, 2))
    return centres[labels] + random.normal(0, spread, (size, 2)), labels


def clouds(sizes, gap, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(size=(len(y), 2)) + np.outer(y, [gap, 0]), y


def rare_class(size, shift=1.6, seed=2, share=0.03):
    random = np.random.default_rng(seed)
    labels = (random.random(size) < share) * 1
    return random.normal(size=(size, 2)) + labels[:, None] * [shift, 0], labels


def gram(svm, A, B):
    options = {"gamma": svm.gamma, "degree": svm.degree, "coef0": svm.coef0}
    if not len(B):
        return np.zeros((len(A), 0))
    if svm.kernel == "rbf":  # scikit-learn's expands the square, and loses digits far from 0
        return np.exp(-svm.gamma * ((A[:, None] - B) ** 2).sum(axis=2))
    if svm.kernel == "formula":  # the default one
        return np.exp(-svm.gamma * np.sqrt(((A[:, None] - B) ** 2).sum(axis=2)))
    return pairwise_kernels(A, B, svm.kernel, filter_params=True, **options)


def scaled(svm, X):
    return (np.asarray(X) - svm.mean_) / svm.scale_


def costs(svm, y):
    weights = svm.class_weight or {}
    if weights == "balanced":
        weights = {k: len(y) / len(set(y)) / np.sum(y == k) for k in set(y)}
    return np.array([svm.C * weights.get(label, 1) for label in y])


def dense(machine, size):
    coef = np.zeros(size)
    coef[machine.support] = machine.coef
    return coef


def plain_values(svm, X):
    """(n, machines), by the documented formula."""
    sums = [gram(svm, scaled(svm, X), m.support_vectors) @ m.coef + m.bias for m in svm.machines_]
    return np.column_stack(sums)


def kkt_violation(svm, X, y):
    """The worst violation of any hinge machine's optimality conditions, in units of f."""
    y, f, worst = np.asarray(y), plain_values(svm, X), 0.0
    if svm.strategy == "weston-watkins" and len(svm.classes_) > 2:
        beta = np.column_stack([dense(machine, len(y)) for machine in svm.machines_])
        own = y[:, None] == svm.classes_
        assert np.abs(beta.sum(axis=0)).max() <= 1e-8 * np.abs(beta).sum()
        assert np.abs(beta.sum(axis=1)).max() <= 1e-12 * np.abs(beta).max()
        upper = np.broadcast_to(costs(svm, y)[:, None], own.shape)
        return _violation(-beta[~own], upper[~own], (f[own][:, None] - f - 2)[~own])
    for m, machine in enumerate(svm.machines_):
        rows = (y == machine.positive) | (y == machine.negative) | (machine.negative is None)
        sign, coef = np.where(y == machine.positive, 1, -1), dense(machine, len(y))
        assert not coef[~rows].any()
        assert abs(coef.sum()) <= 1e-9 * np.abs(coef).sum()
        worst = max(
            worst, _violation((sign * coef)[rows], costs(svm, y)[rows], (sign * f[:, m] - 1)[rows])
        )
    return worst


def _violation(alpha, upper, surplus):
    assert (alpha >= 0).all()
    assert (alpha <= upper * (1 + 1e-15)).all()
    return max((-surplus * (alpha < upper * (1 - 1e-15))).max(), (surplus * (alpha > 0)).max())


def solve_qp(Q, linear, equalities, upper):
    """max linear'a - a'Qa/2 subject to equalities a = 0 and 0 <= a <= upper, by Clarabel."""
    n = len(linear)
    rows = sparse.csc_matrix(np.vstack([equalities, -np.eye(n), np.eye(n)]))
    limits = np.concatenate([np.zeros(len(equalities) + n), upper])
    cones = [clarabel.ZeroConeT(len(equalities)), clarabel.NonnegativeConeT(2 * n)]
    options = clarabel.DefaultSettings()
    options.verbose = False
    found = clarabel.DefaultSolver(
        sparse.csc_matrix(np.triu(Q)), -linear, rows, limits, cones, options
    ).solve()
    return np.array(found.x), -found.obj_val
