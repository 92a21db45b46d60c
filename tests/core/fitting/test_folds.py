"""Calibration's folds, whether they are fitted one by one or in one call."""

import numpy as np
import pytest
from sklearn.svm import SVC

from svmgui import SVM
from svmgui.core.fitting import calibration
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.folds import NEVER, assign_folds, train_without_each
from svmgui.core.fitting.questions import questions_for
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.core.solvers.problem import Folds
from svmgui.runtime.watch import Watch
from tests.problems import blobs


@pytest.mark.parametrize("seed", [0, 7])
def test_shuffled_classes_are_dealt_round_in_the_order_in_which_they_come_up(seed):
    labels = np.repeat([2, 0, 3, 1], [7, 1, 12, 4])
    hands = {}
    for row in np.random.default_rng(seed).permutation(len(labels)):
        hands.setdefault(labels[row], []).append(row)
    dealt = [row for hand in hands.values() if len(hand) > 1 for row in hand]
    fold = assign_folds(labels, 5, seed)
    assert fold[dealt].tolist() == [card % 5 for card in range(23)]
    assert fold[7] == NEVER


@pytest.mark.parametrize(("points", "classes"), [(120, 2), (400, 5)])
def test_each_folds_machines_are_libsvms_without_that_fold(points, classes):
    X, y = blobs(points, classes)
    data, fold = dataset_of(X, y), assign_folds(y, 5, 0)
    model = train(data, Settings(standardize=False, tol=1e-6))
    machines = train_without_each(data, X.T.copy(), Folds(5, fold), model, Watch())
    assert (machines.sides == model.machines.sides.repeat(5, axis=0)).all()
    for m, (positive, negative) in enumerate(machines.sides):
        kept = (fold != m % 5) & np.isin(y, [positive, negative])
        peer = SVC(C=10, gamma=0.5, tol=1e-8).fit(X[kept], y[kept] == positive)
        span = machines.span(m)
        gram = np.exp(-0.5 * ((X[:, None] - X[machines.rows[span]]) ** 2).sum(axis=2))
        values = gram @ machines.coef[span] + machines.bias[m]
        assert values == pytest.approx(peer.decision_function(X), abs=1e-3)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"strategy": "ovr"},
        {"kernel": "linear", "C": 0.1},
        {"kernel": "poly", "class_weight": {0: 3}},
        {"kernel": "sigmoid", "gamma": 0.1},
        {"class_weight": "balanced"},
    ],
    ids=str,
)
@pytest.mark.parametrize(("points", "classes"), [(30, 2), (200, 3), (300, 9)])
def test_one_call_gives_the_probabilities_of_separate_fits(changes, points, classes, monkeypatch):
    X, y = blobs(points, classes)
    y[0] = classes  # alone in its class
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    together = SVM(**changes).fit(X, y, weights).predict_proba(X)
    monkeypatch.setattr(calibration, "folds_share_problem", lambda data, model: False)
    assert together == pytest.approx(SVM(**changes).fit(X, y, weights).predict_proba(X), abs=1e-6)


def test_folds_beyond_plenty_are_not_used():
    X, y = blobs(12_000, 2)
    data = dataset_of(X, y)
    (folds, points, anchors), _ = questions_for(data, X.T.copy(), 0)
    assert folds.number == 2
    assert sorted(points.order) == np.flatnonzero(folds.of_row != NEVER).tolist()
    assert len(points.order) == len(y) * 2 // 5
    assert y[anchors.order].tolist() == [0] * 20 + [1] * 20
