"""Weston-Watkins and the two smooth losses."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, RidgeClassifier

from svmgui import SVM, SvmguiError
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import problem_of, train
from svmgui.core.machines import class_pairs
from svmgui.core.settings import Settings
from svmgui.core.solvers.joint.weston_watkins import fit_weston_watkins
from svmgui.runtime.watch import Watch
from tests.problems import (
    DEFINITE,
    KERNELS,
    blobs,
    costs,
    dense,
    gram,
    kkt_violation,
    plain_values,
    solve_qp,
)


@pytest.mark.parametrize("kernel", DEFINITE)
@pytest.mark.parametrize(("classes", "C"), [(3, 0.05), (4, 10), (5, 1000)])
def test_weston_watkins_matches_clarabel(kernel, classes, C):
    X, y = blobs(50, classes, seed=classes)
    svm = SVM(
        kernel=kernel, C=C, strategy="weston-watkins", standardize=False, class_weight={1: 2}
    ).fit(X, y)
    point, rival = np.nonzero(y[:, None] != np.arange(classes))
    effect = np.eye(classes)[y[point]] - np.eye(classes)[rival]  # of each alpha on each machine
    Q = gram(svm, X, X)[np.ix_(point, point)] * (effect @ effect.T)
    alpha, best = solve_qp(Q, np.full(len(point), 2.0), effect.T[1:], costs(svm, y)[point])
    beta = np.column_stack([dense(machine, 50) for machine in svm.machines_])
    ours = -beta[point, rival]
    assert 2 * ours.sum() - ours @ Q @ ours / 2 == pytest.approx(best, rel=1e-6)
    sums = gram(svm, X, X[point]) @ (alpha[:, None] * effect)
    assert svm.decision_function(X) - [m.bias for m in svm.machines_] == pytest.approx(
        sums, abs=0.02, rel=2e-3
    )


def test_weston_watkins_converges_when_most_variables_are_free():
    X, y = blobs(600, 4)
    svm = SVM(strategy="weston-watkins", gamma=100, probability=False).fit(X, y)
    assert svm.machines_[0].converged
    assert kkt_violation(svm, X, y) <= 1e-3


@pytest.mark.parametrize(
    ("size", "classes", "settings"),
    [
        (3000, 4, {"gamma": 0.01, "C": 1000}),
        (3000, 3, {"gamma": 30, "C": 100}),
        (2000, 4, {"kernel": "poly", "class_weight": {0: 0.3, 2: 7}}),
        (1000, 12, {"gamma": 1, "C": 0.01}),
        (1000, 12, {"gamma": 10, "C": 10}),
    ],
    ids=str,
)
@pytest.mark.parametrize("in_heaps", [False, True])
def test_weston_watkins_is_optimal_after_coarse_grids_and_tiles(size, classes, settings, in_heaps):
    X, y = blobs(size, classes, spread=2)
    X = np.round(X) if in_heaps else X
    svm = SVM(strategy="weston-watkins", probability=False, **settings).fit(X, y)
    assert svm.machines_[0].converged
    assert kkt_violation(svm, X, y) <= 1e-3


def test_weston_watkins_keeps_the_solution_for_twins_whose_alphas_are_far_below_c():
    X, y = blobs(700, 5)

    def effort(copies):
        data, watch = dataset_of(X.repeat(copies, axis=0), y.repeat(copies)), Watch()
        settings = Settings(strategy="weston-watkins", gamma=300, C=3e8 / copies)
        assert train(data, settings, watch).converged
        return watch.take_effort()

    assert effort(3) < 5 * effort(1)


def test_weston_watkins_on_two_classes_is_the_binary_svm():

    X, y = blobs(80, 2)
    binary = SVM().fit(X, y)
    assert (
        SVM(strategy="weston-watkins").fit(X, y).decision_function(X) == binary.decision_function(X)
    ).all()
    # The general solver too, from a start that is far from the answer.
    data = dataset_of(X, y)
    start = train(data, Settings(C=0.01))
    assert (start.machines.sides == class_pairs(2)).all()
    both = fit_weston_watkins(problem_of(data, Settings(), start.scaling), start.machines, Watch())
    points = start.scaling.apply(X).T
    f = [
        gram(binary, points, np.column_stack(both.terms(k)[:2])) @ both.terms(k).coef + both.bias[k]
        for k in (0, 1)
    ]
    assert (f[1] - f[0]) / 2 == pytest.approx(binary.decision_function(X), abs=2e-3)


@pytest.mark.parametrize("C", [0.01, 1, 1000])
def test_linear_machines_match_scikit_learns(C):
    X, y = blobs(150, 2, seed=4)
    for loss, peer in (
        ("logistic", LogisticRegression(C=C, tol=1e-10)),
        ("squared", RidgeClassifier(alpha=0.5 / C)),
    ):
        ours = SVM(kernel="linear", loss=loss, C=C, standardize=False).fit(X, y)
        assert ours.decision_function(X) == pytest.approx(
            peer.fit(X, y).decision_function(X), abs=2e-4
        )


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("C", [0.1, 10, 1e4])
def test_the_squared_loss_solves_the_ls_svm_system(kernel, C):
    X, y = blobs(120, 2, seed=6)
    svm = SVM(kernel=kernel, loss="squared", C=C, standardize=False, class_weight="balanced").fit(
        X, y
    )
    system = np.pad(gram(svm, X, X) + np.diag(0.5 / costs(svm, y)), (0, 1), constant_values=1)
    system[-1, -1] = 0
    solution = np.linalg.solve(system, np.append(2 * y - 1, 0))
    assert svm.machines_[0].converged
    assert svm.decision_function(X) == pytest.approx(
        gram(svm, X, X) @ solution[:-1] + solution[-1], abs=1e-3
    )


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("strategy", ["ovr", "vote", "eliminate", "dag"])
@pytest.mark.parametrize("C", [0.3, 100])
def test_the_logistic_loss_is_stationary(kernel, strategy, C):
    X, y = blobs(150, 3, seed=7)
    svm = SVM(kernel=kernel, loss="logistic", C=C, strategy=strategy, class_weight={2: 2}).fit(X, y)
    for machine, f in zip(svm.machines_, plain_values(svm, X).T, strict=True):
        rows, sign = machine.support, np.where(y == machine.positive, 1, -1)
        assert machine.converged
        assert len(rows) == (150 if strategy == "ovr" else 100)
        assert machine.coef / costs(svm, y)[rows] == pytest.approx(
            (sign * expit(-sign * f))[rows], abs=1e-3
        )
        assert abs(machine.coef.sum()) < 1e-7 * np.abs(machine.coef).sum()


@pytest.mark.parametrize(
    ("settings", "size", "words"),
    [
        ({"strategy": "weston-watkins", "loss": "squared"}, 9, "hinge loss only"),
        ({"C": np.inf, "loss": "logistic"}, 9, "needs the hinge"),
        ({"strategy": "weston-watkins"}, 50_001, "at most 50,000 points"),
        ({"loss": "logistic"}, 50_001, "at most 50,000 points"),
        ({"loss": "squared", "kernel": "sigmoid", "strategy": "ovr"}, 5001, "at most 5,000 points"),
        ({}, 250_001, "limit is 250,000"),
    ],
)
def test_what_cannot_be_fitted_is_refused(settings, size, words):
    with pytest.raises(SvmguiError, match=words):
        SVM(**settings).fit(*blobs(size, 3))
