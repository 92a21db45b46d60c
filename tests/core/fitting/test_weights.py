"""`sample_weight`, beside LIBSVM and beside repeated points."""

import numpy as np
import pytest
from sklearn.svm import SVC

from svmgui import SVM, SvmguiError
from svmgui.core.losses import LOSSES
from svmgui.core.settings import conflict
from svmgui.core.strategies import STRATEGIES
from tests.problems import blobs

PROBES = np.random.default_rng(5).normal(0, 1.5, (200, 2))
FORMULATIONS = [(s, loss) for s in STRATEGIES for loss in LOSSES if not conflict(s, loss, 1.0)]


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("points", [150, 4000])
def test_weights_mean_what_they_do_in_libsvm(kernel, points):
    X, y = blobs(points, 3, seed=3)
    weights = np.random.default_rng(0).lognormal(size=points)
    shared = {"kernel": kernel, "C": 0.1, "gamma": 0.2, "coef0": 1, "class_weight": {1: 3}}
    ours = SVM(**shared, tol=1e-6, standardize=False, probability=False).fit(X, y, weights)
    theirs = SVC(**shared, tol=1e-6, decision_function_shape="ovo").fit(X, y, weights)
    assert ours.machine_values(PROBES) == pytest.approx(theirs.decision_function(PROBES), abs=5e-3)


@pytest.mark.parametrize(("strategy", "loss"), FORMULATIONS)
def test_a_whole_weight_is_that_many_copies(strategy, loss):
    X, y = blobs(90, 3, seed=1)
    weights = np.random.default_rng(1).integers(0, 4, len(X))
    svm = SVM(strategy=strategy, loss=loss, C=1, class_weight="balanced", tol=1e-7)
    copied = svm.fit(X.repeat(weights, axis=0), y.repeat(weights)).machine_values(PROBES)
    assert svm.fit(X, y, weights).machine_values(PROBES) == pytest.approx(copied, abs=1e-4)


def test_support_rows_count_the_points_of_weight_0():
    X, y = blobs(60, 2)
    weights = np.arange(60) % 3
    (machine,) = SVM(standardize=False).fit(X, y, weights).machines_
    assert weights[machine.support].all()
    assert (X[machine.support] == machine.support_vectors).all()


def test_probabilities_are_true_to_the_weighted_data():
    """Two Gaussians of equal size, of which one counts four times: its odds are 4 exp(2 x)."""
    y = np.arange(6000) % 2
    X = np.random.default_rng(0).normal(size=(len(y), 2)) + np.outer(2 * y - 1, [1, 0])
    svm = SVM(kernel="linear").fit(X, y, np.where(y, 4.0, 1.0))
    x = np.linspace(-2, 2, 9)
    found = svm.predict_proba(np.column_stack([x, 0 * x]))[:, 1]
    assert found == pytest.approx(1 / (1 + np.exp(-2 * x) / 4), abs=0.03)


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1, 1, 1], "4 points but 3 weights"),
        ([1, 1, 1, -1], "from 0 to"),
        ([1, 1, 1, np.nan], "from 0 to"),
        ([0, 0, 0, 0], "Every sample weight is zero"),
        ([1, 1, 0, 0], "two classes"),
        (list("abcd"), "must hold numbers"),
    ],
)
def test_bad_weights_are_named(weights, cause):
    with pytest.raises(SvmguiError, match=cause):
        SVM().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1], weights)


@pytest.mark.parametrize("standardize", [True, False])
def test_gamma_by_scale_counts_a_weighted_row_as_its_copies(standardize):
    X, y = blobs(60, 2, seed=3)
    weights = np.where(np.abs(X[:, 0] - X[:, 0].mean()) > X[:, 0].std(), 6, 1)
    svm = SVM(gamma="scale", standardize=standardize, probability=False, tol=1e-8)
    on_copies = svm.fit(X.repeat(weights, axis=0), y.repeat(weights)).decision_function(X)
    assert svm.fit(X, y, weights).decision_function(X) == pytest.approx(on_copies, abs=1e-5)
