"""Narrow kernels, twins, and more free vectors than one working set holds."""

import math
from contextlib import nullcontext

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from svmgui import SVM
from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.machines import Sources
from svmgui.core.solvers import neighbourhoods
from svmgui.core.solvers.newton import factorise, solve_lower, solve_upper
from svmgui.core.solvers.problem import find_twins
from svmgui.core.sums.choice import add_sum
from svmgui.runtime.compiled import interpreted
from tests.core.solvers.test_hinge import kkt_violation
from tests.problems import blobs, gram

NO_STOP = np.zeros(1, np.int64)


def awkward(kind, size):
    X, y = blobs(size, 2, seed=5)
    random = np.random.default_rng(size)
    match kind:
        case "heavy tails":
            X = X + random.standard_cauchy(X.shape) / 4
        case "integers":
            X = np.round(4 * X) / 4
        case "a line":
            X = X * [40, 0]
        case "far apart":
            X = X + 1e6 * random.integers(2, size=(size, 1))
    return X, y


@pytest.mark.parametrize("kind", ["plain", "heavy tails", "integers", "a line", "far apart"])
@pytest.mark.parametrize(("C", "gamma"), [(0.01, 30), (1, 1000), (30, 30), (1000, 100)])
def test_a_narrow_gaussian_meets_the_conditions(kind, C, gamma):
    X, y = awkward(kind, 1500)
    svm = SVM(C=C, gamma=gamma, probability=False, standardize=False).fit(X, y)
    (machine,) = svm.machines_
    assert machine.converged
    assert abs(machine.coef.sum()) < 1e-9 * C
    assert kkt_violation(svm, X, y) <= 1e-3


@pytest.mark.parametrize("kind", ["plain", "integers"])
def test_it_agrees_with_libsvm_under_weights(kind):
    X, y = awkward(kind, 1500)
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    ours = SVM(C=3, gamma=40, probability=False, standardize=False).fit(X, y, weights)
    theirs = SVC(C=3, gamma=40, tol=1e-6).fit(X, y, weights)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=5e-3)


def test_a_narrow_hard_margin_separates():
    X, y = blobs(700, 2, seed=5)
    svm = SVM(C=math.inf, gamma=1000, probability=False).fit(X, y)
    assert ((2 * y - 1) * svm.decision_function(X)).min() >= 1 - 1e-3


def test_the_tiles_also_run_uncompiled(monkeypatch):
    monkeypatch.setattr(neighbourhoods, "UNTILED_POINTS", 0)
    X, y = blobs(420, 2, seed=5)
    with interpreted():
        svm = SVM(C=1, gamma=30, probability=False).fit(X, y)
    assert kkt_violation(svm, X, y) <= 1e-3


def test_a_typed_kernel_with_thousands_of_free_vectors():
    X, y = blobs(3500, 2, seed=5, spread=2)
    svm = SVM(kernel="formula", gamma=20, probability=False).fit(X, y)
    assert (np.abs(svm.machines_[0].coef) < svm.C).sum() > 2000
    assert kkt_violation(svm, X, y) <= 1e-3


@pytest.mark.parametrize("error", [0, 1e-4])
@pytest.mark.parametrize("gamma", [0.3, 30, 1e5])
@pytest.mark.parametrize("kind", ["plain", "heavy tails", "integers", "a line"])
def test_sums_are_within_the_error_that_is_allowed(kind, gamma, error):
    X, _ = awkward(kind, 3500)
    A, B, coef = X[:2000], X[1500:], np.random.default_rng(0).normal(size=2000)
    total = np.ones(len(B))
    sources = Sources(*A.T.copy(), coef.copy())
    add_sum(Kernel(GAUSSIAN, float(gamma)), sources, *B.T.copy(), total, float(error), NO_STOP)
    assert total - 1 == pytest.approx(gram(SVM(gamma=gamma), B, A) @ coef, abs=error + 1e-10)
    assert (sources.coef == coef).all()


@pytest.mark.parametrize("size", [1, 3, 4, 5, 8, 23])
def test_the_factor_solves_as_numpy_does(size):
    random = np.random.default_rng(size)
    root, vector = random.normal(size=(size, size + 3)), random.normal(size=size)
    factor = np.pad(root @ root.T, (0, 2))
    expected = np.linalg.solve(root @ root.T, vector)
    assert factorise(factor, size, 0.0, NO_STOP) == size
    solve_lower(factor, size, vector)
    solve_upper(factor, size, vector)
    assert vector == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "size", "classes", "C", "gamma"),
    [
        ("integers", 900, 4, 100, 10),
        ("plain", 150, 25, 5000, 800),
        ("plain", 400, 12, 1, 400),
        ("plain", 900, 3, 0.02, 650),
    ],
)
def test_weston_watkins_closes_its_duality_gap(kind, size, classes, C, gamma):
    X, _ = awkward(kind, size)
    y = np.random.default_rng(0).geometric(2 / classes, size) % classes  # some classes are tiny
    settings = {"C": C, "gamma": gamma, "probability": False, "standardize": False}
    svm = SVM(strategy="weston-watkins", **settings).fit(X, y)
    beta = np.zeros((len(svm.classes_), size))
    for row, machine in zip(beta, svm.machines_, strict=True):
        assert machine.converged
        row[machine.support] = machine.coef
    sums = beta @ rbf_kernel(X, gamma=gamma)
    f = sums + [[machine.bias] for machine in svm.machines_]
    is_rival = y != svm.classes_[:, None]
    slack = np.maximum(2 - (f.T[~is_rival.T] - f), 0)[is_rival]
    norms, alphas = (beta * sums).sum(), -beta[is_rival]
    assert np.abs(beta.sum(axis=1)).max() < 1e-8 * alphas.sum()
    assert (alphas >= 0).all()
    assert (alphas <= C).all()
    primal, dual = norms / 2 + C * slack.sum(), 2 * alphas.sum() - norms / 2
    assert 0 <= primal - dual <= 1e-3 * C * np.count_nonzero(slack + alphas)


@pytest.mark.parametrize("scale", [1e-30, 1.0, 1e30])
@pytest.mark.parametrize("speed", [nullcontext, interpreted])
def test_twins_are_the_points_of_one_class_at_one_place(scale, speed):
    table = np.random.default_rng(0).integers(-9, 9, (3, 4000))
    with speed():
        owner, count = find_twins(scale * table[0], scale * table[1], table[2])
    _, first, expected = np.unique(table.T, axis=0, return_index=True, return_inverse=True)
    assert count == len(first)
    assert sorted(owner[first]) == list(range(count))
    assert (owner == owner[first][expected]).all()
