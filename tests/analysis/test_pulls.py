"""The columns' shares of a duel, against calculations that know nothing of the plane."""

import numpy as np
import pytest
from scipy.integrate import quad_vec
from sklearn.datasets import make_classification

from svmgui import SVM
from svmgui.analysis.pulls import duel_shares


def table(classes):
    X, y = make_classification(
        120, 5, n_informative=3, n_classes=classes, n_clusters_per_class=1, random_state=1
    )
    return X * [1, 10, 0.1, 1000, 1] + [0, 5, -3, 1e4, 20], y


def integrated_gradients(f, start, end):
    """Differentiate by each column, and integrate along the straight path between two rows."""
    nudges = 1e-5 * np.diag(end - start)

    def parts(t):
        row = start + t * (end - start)
        return (f(row + nudges) - f(row - nudges)) / 2e-5

    return quad_vec(parts, 0, 1, epsabs=1e-6)[0]


@pytest.mark.parametrize(
    "settings",
    [{}, {"kernel": "poly"}, {"gamma": 8}, {"axes": "principal"}, {"standardize": False}],
    ids=str,
)
def test_the_shares_of_two_classes_are_integrated_gradients(settings):
    X, y = table(2)
    svm = SVM(**{"axes": "learned", "probability": False} | settings).fit(X, y)
    for row in X[:3]:
        typical, shares = duel_shares(svm._model, row, 1, 0)
        wanted = integrated_gradients(svm.decision_function, X.mean(axis=0), row)
        assert shares == pytest.approx(wanted, abs=1e-5)
        assert typical == pytest.approx(svm.decision_function([X.mean(axis=0)])[0])


def test_a_duel_has_the_shares_of_a_model_of_its_two_classes():
    X, y = table(4)
    svm = SVM(axes="duels", log=[4], probability=False).fit(X, y)
    logged = np.column_stack([X[:, :4], np.log10(X[:, 4])])
    own = np.isin(y, (1, 3))
    alone = SVM(axes="learned", probability=False).fit(logged[own], y[own] == 1)
    wanted = integrated_gradients(alone.decision_function, logged[own].mean(axis=0), logged[0])
    assert duel_shares(svm._model, X[0], 1, 3).columns == pytest.approx(wanted, abs=1e-3)
    assert duel_shares(svm._model, X[0], 3, 1).columns == pytest.approx(-wanted, abs=1e-3)


def test_under_one_vs_rest_half_the_gap_in_score_is_shared():
    X, y = table(3)
    svm = SVM(axes="learned", strategy="ovr", probability=False).fit(X, y)
    wanted = integrated_gradients(
        lambda rows: svm.decision_function(rows) @ [-0.5, 0, 0.5], X.mean(axis=0), X[0]
    )
    assert duel_shares(svm._model, X[0], 2, 0).columns == pytest.approx(wanted, abs=1e-5)


def test_the_shares_add_up_also_for_a_rough_kernel_a_far_row_and_the_typical_row():
    X, y = table(2)
    formula = "exp(-20 * norm(x - z))"
    svm = SVM(axes="learned", kernel="formula", formula=formula, probability=False).fit(X, y)
    for row in (X[0], 50 * X[1], svm._model.plane.centre):
        typical, shares = duel_shares(svm._model, row, 1, 0)
        assert typical + shares.sum() == pytest.approx(svm.decision_function([row])[0], abs=1e-9)
