import math
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

from svmgui import SVM, ConvergenceWarning
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import WarmStart
from svmgui.core.kernels import kernel_matrix
from svmgui.core.machines import Sources
from svmgui.core.settings import Settings
from svmgui.core.solvers import hinge
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.compiled import interpreted
from tests.problems import (
    DEFINITE,
    KERNELS,
    STRATEGIES,
    blobs,
    costs,
    dense,
    gram,
    kkt_violation,
    plain_values,
    solve_qp,
)
from tests.runtime.test_two_speeds import forget_machine_code


def objective(svm, vectors, coef):
    return np.abs(coef).sum() - coef @ gram(svm, vectors, vectors) @ coef / 2


@pytest.mark.parametrize("kernel", DEFINITE)
@pytest.mark.parametrize(("size", "C"), [(30, 0.1), (120, 10), (120, 300), (900, 1), (2500, 3)])
def test_a_machine_agrees_with_libsvm(kernel, size, C):
    X, y = blobs(size, 2, seed=size)
    shared = {"kernel": kernel, "C": C, "gamma": 0.4, "coef0": 1.0, "class_weight": {0: 1.5, 1: 1}}
    ours = SVM(**shared, standardize=False, probability=False, tol=1e-5).fit(X, y)
    theirs = SVC(**shared, tol=1e-5).fit(X, y)  # its single precision may never reach 1e-6
    (machine,) = ours.machines_
    best = objective(ours, theirs.support_vectors_, theirs.dual_coef_[0])
    assert (
        best * (1 - 1e-8)
        <= objective(ours, machine.support_vectors, machine.coef)
        <= best * (1 + 1e-4)
    )
    # LIBSVM keeps its kernel in single precision.
    assert ours.decision_function(X) == pytest.approx(
        theirs.decision_function(X), abs=2e-3 * max(C / 10, 1), rel=2e-3
    )


@pytest.mark.parametrize("kernel", DEFINITE)
def test_a_large_C_agrees_with_a_qp_solver(kernel):
    X, y = blobs(80, 2, seed=3)
    svm = SVM(kernel=kernel, C=1e5, class_weight="balanced", standardize=False).fit(X, y)
    sign = 2.0 * y - 1
    _, best = solve_qp(
        gram(svm, X, X) * np.outer(sign, sign), np.ones(80), sign[None], costs(svm, y)
    )
    assert objective(svm, X, dense(svm.machines_[0], 80)) == pytest.approx(best, rel=1e-6)


@settings(max_examples=120)
@given(
    st.integers(0, 10**6),
    st.sampled_from([6, 25, 90, 400, 1300]),
    st.integers(2, 5),
    st.sampled_from(KERNELS),
    st.sampled_from(STRATEGIES),
    st.floats(-2, 4),
    st.floats(-2, 1),
    st.sampled_from([None, "balanced", {0: 3.0}]),
)
def test_the_kkt_conditions_hold(seed, size, classes, kernel, strategy, log_C, log_gamma, weights):
    size = min(size, 400) if strategy == "weston-watkins" else size
    X, y = blobs(size, classes, seed)
    gamma = min(10**log_gamma, 1) if kernel == "poly" else 10**log_gamma
    svm = SVM(
        kernel=kernel,
        C=10**log_C,
        gamma=gamma,
        strategy=strategy,
        class_weight=weights,
        probability=False,
    )
    svm.fit(X, y)
    assert all(machine.converged for machine in svm.machines_)
    assert kkt_violation(svm, X, y) <= 1.01e-3


@pytest.mark.parametrize("gamma", [0.5, 300])
def test_many_points_meet_the_conditions_everywhere(gamma):
    X, y = blobs(6000, 2, seed=5)
    assert kkt_violation(SVM(gamma=gamma, probability=False).fit(X, y), X, y) <= 1e-3


def test_the_hard_margin_is_the_limit_of_the_soft_one():
    X, y = blobs(200, 3, seed=11, spread=0.15)
    for strategy in STRATEGIES:
        hard, soft = (SVM(C=C, strategy=strategy).fit(X, y) for C in (math.inf, 1e7))
        assert hard.score(X, y) == 1
        assert hard.machine_values(X) == pytest.approx(soft.machine_values(X), abs=2e-3)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("sources", "points", "gamma"), [(2, 5, 1), (40, 700, 1), (900, 900, 0.01), (900, 900, 40)]
)
def test_every_way_of_summing_kernels_agrees_with_the_plain_sum(kernel, sources, points, gamma):
    random = np.random.default_rng(sources)
    A, B, coef = (
        random.normal(size=(sources, 2)),
        random.normal(0, 2, (points, 2)),
        random.normal(size=sources),
    )
    svm = SVM(kernel=kernel, gamma=gamma, coef0=-0.7, degree=4, axes="columns")
    matrix, total = gram(svm, B, A), np.ones(points)
    own = Settings(**svm.get_params()).build_kernel()
    add_kernel_sum(own, Sources(*A.T.copy(), coef), *B.T.copy(), total, np.zeros(1, np.int64))
    assert (np.abs(total - 1 - matrix @ coef) <= 3e-14 * (np.abs(matrix) @ np.abs(coef) + 10)).all()
    assert kernel_matrix(own, *B[:5].T.copy(), *A.T.copy()) == pytest.approx(
        matrix[:5], rel=1e-11, abs=2e-15
    )


@pytest.mark.parametrize("kernel", DEFINITE)
@pytest.mark.parametrize("strategy", ["vote", "ovr"])
def test_warm_starts_end_where_a_cold_fit_does(kernel, strategy):
    random, (X, y) = np.random.default_rng(1), blobs(150, 3, seed=2)
    chosen = Settings(kernel=kernel, strategy=strategy, standardize=False)
    model = train(dataset_of(X, y), chosen)
    for _ in range(25):
        X = X.copy()
        X[random.integers(150)] += random.normal(size=2)
        chosen = Settings(**chosen.as_dict() | {"C": 10 ** random.uniform(0, 2)})
        model = train(dataset_of(X, y), chosen, warm=WarmStart(model))
        assert model.values(X) == pytest.approx(
            train(dataset_of(X, y), chosen).values(X), abs=chosen.tol
        )


@pytest.mark.parametrize(
    "more", [{}, {"strategy": "ovr", "loss": "logistic"}, {"strategy": "weston-watkins"}]
)
def test_the_thread_count_changes_nothing(monkeypatch, more):
    X, y = blobs(1500, 5)
    answers = []
    for threads in ("1", "2", "7"):
        monkeypatch.setenv("SVMGUI_THREADS", threads)
        answers.append(SVM(**more).fit(X, y).predict_proba(X).tobytes())
    assert len(set(answers)) == 1


def test_a_fit_that_runs_out_of_steps_says_so(monkeypatch):
    forget_machine_code(monkeypatch)
    hinge.machine_budget.shortcut = lambda points: 1e4
    X, y = blobs(60, 2)
    # Compiled code would not see the patch.
    with interpreted(), pytest.warns(ConvergenceWarning, match="did not converge"):
        svm = SVM(C=1e4, probability=False).fit(X, y)
    assert svm.machines_[0].support.size
    assert not svm.machines_[0].converged
    assert np.isfinite(svm.decision_function(X)).all()


def test_the_same_source_runs_uncompiled(tmp_path):
    X, y = blobs(24, 3)
    np.savez(tmp_path / "data", X=X, y=y)
    work = """[
        (svm := svmgui.SVM(**more).fit(X, y)).predict_proba(X).ravel().tolist()
        + svm.predict_grid(np.linspace(-1, 1, 40), np.linspace(-1, 1, 33)).ravel().tolist()
        for more in (
            {}, {"kernel": "poly", "strategy": "dag"},
            {"strategy": "weston-watkins"}, {"loss": "logistic"},
        )
    ]"""
    path = str(tmp_path / "data.npz")
    code = f"import svmgui, numpy as np; X, y = np.load({path!r}).values(); print({work})"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    here = eval(work, {"svmgui": sys.modules["svmgui"], "np": np, "X": X, "y": y})
    assert np.array(eval(printed)) == pytest.approx(np.array(here), abs=1e-4)


def test_overlapping_users_leave_blas_as_it_was():
    def threads():
        return [pool["num_threads"] for pool in threadpool_info()]

    def second_user():
        with single_threaded():
            entered.set()
            assert first_left.wait(60)

    entered, first_left = threading.Event(), threading.Event()
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        with single_threaded():
            done = other.submit(second_user)
            assert entered.wait(60)
        first_left.set()
        done.result()
        assert set(threads()) == {2}


@pytest.mark.parametrize(("side", "spacing"), [(2, 1.0), (16, 0.25)])
def test_with_no_bias_the_tails_decide_alike_on_every_path(side, spacing):
    """XOR, and a larger checkerboard: far from the points, f is tiny but has a sign."""
    cells = np.stack(np.meshgrid(range(side), range(side)), axis=-1).reshape(-1, 2)
    svm = SVM(gamma=50, standardize=False).fit(spacing * cells, cells.sum(axis=1) % 2)
    assert svm.machines_[0].bias == pytest.approx(0, abs=1e-6)
    svm._model.machines.bias[0] = 0
    xs, ys = np.linspace(-3.5, -1.5, 300), np.linspace(-0.01, 1.02, 200)
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    expected = plain_values(svm, places[::7])[:, 0] > 0
    assert 0.3 < expected.mean() < 0.7
    assert (svm.predict(places)[::7] == expected).all()
    assert (svm.predict_grid(xs, ys).ravel()[::7] == expected).all()
