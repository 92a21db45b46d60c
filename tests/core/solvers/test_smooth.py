"""The logistic and squared losses where the kernel's rank is high."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit

from svmgui import SVM
from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.solvers.smooth.coefficients import System, patches_of, rough_product
from svmgui.core.solvers.smooth.sparse_inverse import (
    apply_inverse,
    coarse_to_fine,
    nearest_predecessors,
    sparse_inverse,
)
from svmgui.core.sums.lattice import ROUGH_ERROR
from svmgui.runtime.compiled import interpreted
from svmgui.runtime.watch import Watch
from tests.problems import blobs, costs, gram, plain_values, scaled

both_losses = pytest.mark.parametrize("loss", ["logistic", "squared"])


def points(kind, size, classes=2):
    X, y = blobs(size, classes, seed=3)
    if kind == "heavy":
        X = X + np.random.default_rng(1).standard_t(2, X.shape)
    return (np.round(3 * X) if kind == "whole" else X), y


def pull(loss, f, sign):
    return sign * expit(-sign * f) if loss == "logistic" else 2 * (sign - f)


def dense_optimum(loss, K, sign, C):
    """f, by damped Newton steps with the whole matrix."""
    coef, f = np.zeros(len(sign)), np.zeros(len(sign))
    for _ in range(300):
        curvature = C * (expit(f) * expit(-f) if loss == "logistic" else 2)
        system = np.block([[curvature[:, None] * K + np.eye(len(f)), curvature[:, None]],
                           [np.ones(len(f)), 0]])  # fmt: skip
        step = np.linalg.solve(system, np.append(C * pull(loss, f, sign) - coef, 0))
        change = K @ step[:-1] + step[-1]
        if np.abs(change).max() < 1e-7:
            return f
        length = min(1, 2 / np.abs(change).max())
        coef, f = coef + length * step[:-1], f + length * change
    raise AssertionError("The reference did not converge")


@both_losses
@pytest.mark.parametrize("kind", ["plain", "heavy", "whole"])
@pytest.mark.parametrize(("C", "gamma"), [(0.01, 3), (1, 100), (30, 10), (1000, 5), (1e5, 1000)])
def test_f_is_that_of_a_dense_solver(loss, kind, C, gamma):
    X, y = points(kind, 400)
    svm = SVM(loss=loss, C=C, gamma=gamma, class_weight={1: 3}, probability=False).fit(X, y)
    K = gram(svm, scaled(svm, X), scaled(svm, X))
    assert svm.machines_[0].converged
    assert svm.decision_function(X) == pytest.approx(
        dense_optimum(loss, K, 2.0 * y - 1, costs(svm, y)), abs=5e-3
    )


@both_losses
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("plain", {"gamma": 300, "C": 1000, "strategy": "ovr"}),
        ("heavy", {"gamma": 30, "C": 1e5}),
        ("whole", {"gamma": 10, "C": 10, "strategy": "ovr"}),
        ("plain", {"gamma": 10, "C": 10, "tol": 1e-9}),
        ("plain", {"kernel": "formula", "C": 100, "strategy": "ovr"}),
    ],
    ids=str,
)
def test_a_kernel_of_high_rank_is_fitted_to_tol(loss, kind, settings):
    X, y = points(kind, 600 if "kernel" in settings else 1800, 3)
    svm = SVM(loss=loss, probability=False, **settings).fit(X, y)
    for machine, f in zip(svm.machines_, plain_values(svm, X).T, strict=True):
        optimal = pull(loss, f, np.where(y == machine.positive, 1, -1))[machine.support]
        assert machine.converged
        assert machine.coef / svm.C == pytest.approx(optimal, abs=svm.tol)
        assert abs(machine.coef.sum()) < 1e-7 * np.abs(machine.coef).sum()


@pytest.mark.parametrize("gamma", [0.01, 3, 1000])
def test_a_rough_product_keeps_to_its_error(gamma):
    X, _ = points("heavy", 2000)
    coef = np.random.default_rng(0).normal(size=len(X))
    K = np.exp(-gamma * cdist(X / 10, X / 10, "sqeuclidean"))
    found = rough_product(patches_of(gamma, *(X / 10).T), coef)
    assert (np.abs(found - K @ coef) <= 2 * ROUGH_ERROR * (1 + K @ np.abs(coef))).all()


def test_the_sparse_inverse_is_exact_with_every_predecessor():
    X, _ = points("plain", 70)
    x1, x2 = X.T.copy()
    curvature, vector = np.random.default_rng(0).uniform(1, 100, (2, len(X)))
    order = coarse_to_fine(x1, x2, curvature, Watch())
    members = order[nearest_predecessors(x1[order], x2[order], 100, Watch())]
    inverse = sparse_inverse(Kernel(GAUSSIAN, 2.0), x1, x2, curvature, members, Watch())
    matrix = np.exp(-2 * cdist(X, X, "sqeuclidean")) + np.diag(1 / curvature)
    assert apply_inverse(inverse, vector) == pytest.approx(np.linalg.solve(matrix, vector))


def test_the_sparse_inverse_makes_a_hard_system_easy():
    X, _ = points("heavy", 600)
    curvature = np.full(len(X), 2000.0)
    system = System(Kernel(GAUSSIAN, 1.0), *X.T.copy(), curvature / 2, "squared", Watch())
    inverse = system.first_inverse
    matrix = np.exp(-cdist(X, X, "sqeuclidean")) + np.diag(1 / curvature)
    eigenvalues = np.linalg.eigvals([apply_inverse(inverse, row) for row in matrix]).real
    assert eigenvalues.max() / eigenvalues.min() < np.linalg.cond(matrix) / 1000


def test_python_fits_as_machine_code_does():
    X, y = points("plain", 130)
    svm = SVM(loss="logistic", C=1000, gamma=5, probability=False)
    usual = svm.fit(X, y).decision_function(X)
    with interpreted():
        assert svm.fit(X, y).machines_[0].converged
    assert svm.decision_function(X) == pytest.approx(usual, abs=5e-3)
