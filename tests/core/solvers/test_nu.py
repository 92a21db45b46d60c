"""ν, beside scikit-learn's NuSVC and beside its two bounds."""

import numpy as np
import pytest
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import NuSVC

from svmgui import SVM, SvmguiError
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.nu import fit_nu
from svmgui.core.fitting.training import problem_of
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.runtime.watch import Watch
from tests.problems import blobs, dense, gram

PROBES = np.random.default_rng(1).normal(0, 1.5, (60, 2))
PLAIN = {"standardize": False, "probability": False}


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(("nu", "classes"), [(0.37, 2), (0.5, 2), (0.91, 2), (0.83, 3)])
def test_it_agrees_with_libsvm(kernel, nu, classes):
    X, y = blobs(60, classes, seed=4)
    shared = {"kernel": kernel, "nu": nu, "gamma": 0.3, "coef0": 1}
    theirs = NuSVC(**shared, tol=1e-8, decision_function_shape="ovo").fit(X, y)
    expected = theirs.decision_function(PROBES).reshape(len(PROBES), -1)
    found = SVM(**shared, **PLAIN).fit(X, y).machine_values(PROBES)
    assert found == pytest.approx(expected, abs=2e-3, rel=2e-3)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_where_the_margin_is_not_unique_it_is_libsvm_s_but_for_scale_and_bias(kernel):
    """With 27 alphas at their bound on one side, LIBSVM's rounding picks an end of the range."""
    X, y = blobs(60, 2, seed=4)
    shared = {"kernel": kernel, "nu": 0.9, "gamma": 0.3, "coef0": 1}
    theirs = NuSVC(**shared, tol=1e-8).fit(X, y).decision_function(PROBES)
    ours = SVM(**shared, **PLAIN).fit(X, y)
    assert np.corrcoef(ours.decision_function(PROBES), theirs)[0, 1] > 1 - 1e-8
    z = (2 * y - 1) * ours.decision_function(X)
    assert np.mean(z < 1 - 1e-6) <= 0.9 <= np.mean(z <= 1 + 1e-6)


def test_one_vs_rest_and_weights_agree_too():
    X, y = blobs(60, 3, seed=4)
    peer = NuSVC(nu=0.5, gamma=0.5, tol=1e-8)
    found = SVM(nu=0.5, strategy="ovr", **PLAIN).fit(X, y).machine_values(PROBES)
    assert found == pytest.approx(
        OneVsRestClassifier(peer).fit(X, y).decision_function(PROBES), abs=5e-3
    )
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    found = SVM(nu=0.5, **PLAIN).fit(X, y > 0, weights).decision_function(PROBES)
    assert found == pytest.approx(peer.fit(X, y > 0, weights).decision_function(PROBES), abs=5e-3)


@pytest.mark.parametrize("nu", [0.3, 0.55, 1.0])
def test_it_bounds_the_errors_and_the_support_vectors_and_is_the_machine_of_some_c(nu):
    X, y = blobs(80, 2, seed=4)
    svm = SVM(nu=nu).fit(X, y)
    f = svm.decision_function(X)
    assert np.mean((2 * y - 1) * f < 1 - 1e-3) <= nu <= len(svm.machines_[0].support) / len(y)
    C = dataset_of(X, y).machine_costs(svm._model, 0)[0]
    assert SVM(C=C).fit(X, y).machines_[0].margin == pytest.approx(
        svm.machines_[0].margin, rel=1e-3
    )


def conditions(svm, X, y, nu):
    """The C that the alphas imply, and the worst violation of the ν problem's KKT conditions."""
    coef, signs = dense(svm.machines_[0], len(y)), 2 * y - 1
    C = np.abs(coef).sum() / (nu * len(y))
    shares, z = np.abs(coef) / C, signs * (gram(svm, X, X) @ coef)
    assert shares.max() == pytest.approx(1, abs=1e-7)
    assert abs(coef.sum()) <= 1e-9 * np.abs(coef).sum()
    return C, max(
        z[side & (shares > 1e-7)].max() - z[side & (shares < 1 - 1e-7)].min()
        for side in (signs > 0, signs < 0)
    )


def test_it_is_optimal_at_a_c_so_large_that_libsvm_is_not():
    X, y = blobs(200, 2, spread=2)
    nu = np.abs(dense(SVM(C=1e6, **PLAIN).fit(X, y).machines_[0], 200)).mean() / 1e6
    C, violation = conditions(SVM(nu=nu, **PLAIN).fit(X, y), X, y, nu)
    assert pytest.approx(1e6, rel=1e-2) == C
    assert violation <= 1e-3


@pytest.mark.parametrize("gamma", [0.5, 30])
def test_a_large_problem_is_solved_to_tol(gamma):
    X, y = blobs(2000, 2, spread=2)
    svm = SVM(nu=0.8, gamma=gamma, **PLAIN).fit(X, y)
    assert conditions(svm, X, y, 0.8)[1] <= 1e-3


@pytest.mark.parametrize("kernel", ["linear", "rbf", "sigmoid"])
def test_twins_and_coarse_grids_keep_both_sums(kernel):
    X, y = blobs(3000, 2, spread=2)
    X = X.round(1)
    assert conditions(SVM(nu=0.95, kernel=kernel, **PLAIN).fit(X, y), X, y, 0.95)[1] <= 1e-3


@pytest.mark.parametrize(("kernel", "size"), [("linear", 1), ("poly", 100), ("sigmoid", 1)])
def test_the_least_nu_that_a_refusal_names_is_accepted(kernel, size):
    X, y = blobs(100, 2, spread=2)
    with pytest.raises(SvmguiError, match="w = 0") as refusal:
        SVM(nu=0.02, kernel=kernel, **PLAIN).fit(size * X, y)
    least = float(str(refusal.value).split()[-3])
    assert SVM(nu=least, kernel=kernel, **PLAIN).fit(size * X, y).machines_[0].converged


def test_the_coefficients_agree_with_libsvm():
    X, y = blobs(60, 2, seed=4)
    data = dataset_of(X, y)
    problem = problem_of(data, Settings(C=1, gamma=0.3), scaling_for(False, X, data.weights))
    for nu in (0.91, 0.37, 0.5):
        machine, _ = fit_nu(problem, np.array([[1, 0]]), nu, Watch())
        peer = NuSVC(nu=nu, gamma=0.3, tol=1e-8).fit(X, y)
        found, expected = np.zeros((2, 60))
        found[machine.rows], expected[peer.support_] = machine.coef, peer.dual_coef_[0]
        assert found == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"nu": 0.9}, "allow ν up to 0.666"),
        ({"nu": 0.02, "kernel": "linear"}, r"gives w = 0\. Choose a ν of 0\.\d+ or more"),
        ({"nu": 0}, "nu must be"),
        ({"nu": 0.5, "loss": "logistic"}, "needs the hinge loss"),
        ({"nu": 0.5, "strategy": "weston-watkins"}, "no form with ν"),
    ],
)
def test_refusals(settings, cause):
    X, y = blobs(60, 3, spread=2)
    with pytest.raises(SvmguiError, match=cause):
        SVM(**settings).fit(X, y > 0)
