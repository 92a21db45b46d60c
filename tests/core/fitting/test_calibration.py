from itertools import combinations

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit, log_expit, rel_entr
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from svmgui import SVM, SvmguiError
from svmgui.core.fitting.groups import NEVER, assign_folds
from svmgui.core.fitting.platt import Side, fit_sigmoid
from tests.problems import KERNELS, STRATEGIES, blobs, rare_class


@pytest.mark.parametrize("shift", [3.0, 0.3, -2.0])
def test_the_sigmoid_is_the_posterior_mode(shift):
    random = np.random.default_rng(0)
    positives, negatives = random.normal(shift, 1, 12), random.normal(0, 1, 40)

    def cost(ab):
        a, b, total = np.exp(ab[0]), ab[1], 0.0
        for values, target in ((positives, 1 - 0.25 / 14), (negatives, 0.25 / 42)):
            z = a * (values - 0.4) / 2 + b
            total -= (target * log_expit(z) + (1 - target) * log_expit(-z)).sum()
        return (
            total
            + 1.2 * (a / 2.5 - ab[0])
            + (b - np.log(0.3)) ** 2 / (0.16 + np.log(0.3) ** 2 / 4) / 2
        )

    log_a, b = minimize(cost, [0, 0], tol=1e-10).x
    sides = Side(1.0, positives, np.ones(12)), Side(-1.0, -negatives, np.ones(40))
    A, B, _, _ = fit_sigmoid(sides, 0.4, 2.0, 0.3)
    assert pytest.approx((np.exp(log_a) / 2, b - np.exp(log_a) * 0.2), abs=1e-4) == (A, B)


def test_coupling_minimises_wu_lin_and_wengs_objective():
    X, y = blobs(100, 4)
    svm = SVM().fit(X, y)
    A, B = svm._model.platt.T
    for duels, found in zip(
        expit(A * svm.machine_values(X[:8]) + B), svm.predict_proba(X[:8]), strict=True
    ):

        def misfit(p, duels=duels):
            return sum(
                ((1 - r) * p[a] - r * p[b]) ** 2
                for r, (a, b) in zip(duels, combinations(range(4), 2), strict=True)
            )

        best = minimize(
            misfit,
            np.full(4, 0.25),
            constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
            tol=1e-15,
        )
        assert found == pytest.approx(best.x, abs=1e-5)


def divergence_beside_scikit_learns(C):
    totals = np.zeros(2)
    centres = np.array([[0, 1.2], [-1, -0.6], [1, -0.6]])
    for seed in range(12):
        random, y = np.random.default_rng(seed), np.arange(21) % 3
        X, test = (
            centres[y] + random.normal(0, 0.7, (21, 2)),
            centres[np.arange(300) % 3] + random.normal(0, 0.7, (300, 2)),
        )
        truth = np.exp(-((test[:, None] - centres) ** 2).sum(axis=2) / 0.98)
        models = (
            SVM(C=C, standardize=False),
            CalibratedClassifierCV(SVC(C=C, gamma=0.5), ensemble=False),
        )
        totals += [
            rel_entr(truth / truth.sum(axis=1)[:, None], m.fit(X, y).predict_proba(test)).sum()
            for m in models
        ]
    return totals[0] / totals[1]


def test_small_samples_come_closer_to_the_truth_than_scikit_learns():
    ratios = [divergence_beside_scikit_learns(C) for C in (0.01, 10)]
    assert max(ratios) < 1
    assert np.sqrt(np.prod(ratios)) <= 0.85


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_an_overfitted_model_is_not_confident(strategy):
    random = np.random.default_rng(1)
    X, y = random.normal(size=(240, 2)), np.arange(240) % 3
    svm = SVM(gamma=50, C=1000, strategy=strategy).fit(X, y)
    assert svm.score(X, y) > 0.95
    assert svm.predict_proba(X).max(axis=1).mean() < 0.5


@pytest.mark.parametrize("size", [4000, 8000])
@pytest.mark.parametrize("seed", [2, 3, 4])
def test_a_w_that_is_solver_noise_gives_the_class_shares(size, seed):
    X, y = rare_class(size, seed=seed)
    svm = SVM(kernel="linear").fit(X, y)
    assert np.ptp(svm.decision_function(X)) < 0.02
    assert svm.predict_proba(X)[:, 1] == pytest.approx(y.mean())


@pytest.mark.filterwarnings("ignore::svmgui.ConvergenceWarning")
@settings(max_examples=250)
@given(
    st.integers(0, 10**6),
    st.sampled_from([400, 1500, 4000]),
    st.sampled_from([0.03, 0.15, 0.5]),
    st.sampled_from([0, 0.5, 1.6, 3]),
    st.sampled_from(KERNELS),
    st.sampled_from([1e-6, 1e-3, 0.1, 10, 1000]),
    st.sampled_from([None, "balanced"]),
)
@example(40000, 4000, 0.03, 1.6, "poly", 1e-6, None)  # f is solver noise, of the wrong sign
def test_probabilities_are_never_clearly_worse_than_the_class_shares(
    seed, size, share, shift, kernel, C, weights
):
    size = 400 if kernel == "formula" else size  # its sums have no shortcut, and would take minutes
    (X, y), (test, truth) = (rare_class(n, shift, [seed, n], share) for n in (size, 5000))
    chances = SVM(kernel=kernel, C=C, class_weight=weights).fit(X, y).predict_proba(test)[:, 1]
    # Estimating even two numbers from `size` points costs about 1 / size, and often a few times it.
    assert log_loss(truth, chances) < log_loss(truth, np.full(5000, y.mean())) + 0.005 + 10 / size


def test_folds_are_stratified_and_seeded():
    labels = np.repeat([0, 1, 2, 3], [50, 13, 2, 1])
    fold = assign_folds(labels, 5, 0)
    assert np.bincount(fold[:50]).tolist() == [10] * 5
    assert np.ptp(np.bincount(fold[50:63])) == 1
    assert fold[63] != fold[64]
    assert fold[65] == NEVER
    assert (fold == assign_folds(labels, 5, 0)).all()
    assert (fold != assign_folds(labels, 5, 1)).any()


def test_a_model_without_calibration_says_so():
    with pytest.raises(SvmguiError, match="probability=False"):
        SVM(probability=False).fit(*blobs(10, 2)).predict_proba([[0, 0]])
