"""Calibration's folds, whether they are fitted one by one or in one call."""

from itertools import product
from unittest.mock import Mock

import numpy as np
import pytest
from sklearn.svm import SVC

from svmgui import SVM
from svmgui.core.fitting import calibration
from svmgui.core.fitting.calibration import questions_for
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.folds import train_without
from svmgui.core.fitting.groups import NEVER, assign_folds
from svmgui.core.fitting.matching import Duels, match
from svmgui.core.fitting.training import problem_of, train
from svmgui.core.settings import Settings
from svmgui.core.solvers.refits import Folds, values_without_each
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
    problem = problem_of(data, model.settings, model.scaling)
    values = values_without_each(problem, model.machines, Folds(5, fold), Watch())
    for (positive, negative), left_out in product(model.machines.sides, [0, 1, 2, 3, 4, NEVER]):
        rows = np.flatnonzero(np.isin(y, [positive, negative]))
        kept = rows[fold[rows] != left_out]
        peer = SVC(C=10, gamma=0.5, tol=1e-8).fit(X[kept], y[kept] == positive)
        leads = values[left_out, positive + negative - y[rows], rows]
        f = np.where(y[rows] == positive, leads, -leads)
        assert f == pytest.approx(peer.decision_function(X[rows]), abs=1e-3)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"strategy": "ovr"},
        {"kernel": "linear", "C": 0.1},
        {"kernel": "poly", "class_weight": {0: 3}},
        {"kernel": "sigmoid", "gamma": 0.1, "tol": 1e-9},  # it gets no Newton steps past tol
    ],
    ids=str,
)
@pytest.mark.parametrize(("points", "classes"), [(30, 2), (200, 3), (300, 9)])
def test_one_call_gives_the_probabilities_of_separate_fits(changes, points, classes, monkeypatch):
    X, y = blobs(points, classes)
    y[0] = classes  # alone in its class
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    one_call = Mock(wraps=values_without_each)
    monkeypatch.setattr(calibration, "values_without_each", one_call)
    together = SVM(**changes).fit(X, y, weights).predict_proba(X)
    assert one_call.call_count == 1
    monkeypatch.setattr(calibration, "folds_share_problem", lambda data, model: False)
    assert together == pytest.approx(SVM(**changes).fit(X, y, weights).predict_proba(X), abs=1e-6)
    assert one_call.call_count == 1


def test_each_fold_balances_its_own_classes(monkeypatch):
    X, y = blobs(63, 2, spread=1.5)
    y[:20] = 0
    refitted = []

    def keep(data, held, model, watch):
        fold_model = train_without(data, held, model, watch)
        refitted.append((held, fold_model))
        return fold_model

    monkeypatch.setattr(calibration, "train_without", keep)
    SVM(class_weight="balanced", standardize=False, tol=1e-6).fit(X, y)
    assert len(refitted) == 5
    for held, model in refitted:
        peer = SVC(C=10, gamma=0.5, class_weight="balanced", tol=1e-8).fit(X[~held], y[~held])
        assert model.values(X)[0] == pytest.approx(peer.decision_function(X), abs=1e-3)


def test_a_fold_whose_f_is_constant_gives_the_models_centre():
    own = Duels(np.array([0, 3, 6]), np.array([[0, 0, 0, 1, 2, 3.0], [2, 3, 4.1, 0, 0, 0]]))
    found = np.array([[0, 0, 0, -0.7, -0.7, -0.7], [0.7, 0.7, 0.7, 0, 0, 0]])
    scale, shift, _ = match(found, own, np.ones(6, bool))
    assert scale[1, 0] * 0.7 - shift[1, 0] == pytest.approx((9.1 - 6) / 6, abs=1e-12)


def test_folds_beyond_plenty_are_not_used():
    X, y = blobs(12_000, 2)
    data = dataset_of(X, y)
    (folds, points, anchors), _ = questions_for(data, X.T.copy(), 0)
    assert folds.number == 2
    assert sorted(points.order) == np.flatnonzero(folds.of_row != NEVER).tolist()
    assert len(points.order) == len(y) * 2 // 5
    assert y[anchors.order].tolist() == [0] * 20 + [1] * 20
