"""Metrics and cross-validation."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from svmgui import SVM, SvmguiError, tune
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.groups import assign_folds
from svmgui.core.settings import Settings
from svmgui.evaluation.validation import cross_validate, split_off
from svmgui.features.compare.numbers import contend, shared_folds, validated
from svmgui.runtime.watch import Watch
from tests.problems import blobs, rare_class


@pytest.mark.parametrize("classes", [2, 4])
def test_every_metric_equals_scikit_learns_on_the_same_folds(classes):
    X, y = blobs(150, classes, seed=1)
    folds = PredefinedSplit(assign_folds(y, 5, 0))
    found = cross_validate(dataset_of(X, y), Settings(), probabilities=True).outcome
    predicted = cross_val_predict(
        make_pipeline(StandardScaler(), SVC(C=10, gamma=0.5, tol=1e-6)), X, y, cv=folds
    )
    chances = cross_val_predict(SVM(), X, y, cv=folds, method="predict_proba")
    assert (found.predicted == predicted).all()
    assert pytest.approx(chances, abs=1e-12) == found.probabilities.T
    assert found.accuracy == metrics.accuracy_score(y, predicted)
    assert (found.confusion == metrics.confusion_matrix(y, predicted)).all()
    assert found.precision == pytest.approx(metrics.precision_score(y, predicted, average=None))
    assert found.recall == pytest.approx(metrics.recall_score(y, predicted, average=None))
    assert found.log_loss == pytest.approx(metrics.log_loss(y, chances))
    own = np.eye(classes)[y]
    one_by_one = [metrics.brier_score_loss(own[:, k], chances[:, k]) for k in range(classes)]
    assert found.brier == pytest.approx(one_by_one[1] if classes == 2 else sum(one_by_one))
    shown = slice(int(classes == 2), None)
    true, stated = calibration_curve(own[:, shown].ravel(), chances[:, shown].ravel(), n_bins=10)
    assert np.array(found.reliability()[:2]) == pytest.approx(np.array([stated, true]))
    for k in range(classes):
        *curve, area = found.roc(k)
        assert np.array(curve) == pytest.approx(
            np.array(metrics.roc_curve(y == k, chances[:, k], drop_intermediate=False)[:2])
        )
        assert area == pytest.approx(metrics.roc_auc_score(y == k, chances[:, k]))


def test_random_labels_score_at_chance():
    X, y = np.random.default_rng(0).normal(size=(1500, 2)), np.arange(1500) % 3
    assert cross_validate(
        dataset_of(X, y), Settings(gamma=100, C=100)
    ).outcome.accuracy == pytest.approx(1 / 3, abs=0.04)


def test_a_held_out_point_has_no_say_in_its_fold():
    X, y = blobs(60, 3)
    mates = np.flatnonzero(assign_folds(y, 5, 0) == 0)
    moved = X.copy()
    moved[mates[0]] = 50
    before, after = (
        cross_validate(dataset_of(each, y), Settings(), probabilities=True).outcome
        for each in (X, moved)
    )
    assert (before.probabilities[:, mates[1:]] == after.probabilities[:, mates[1:]]).all()
    assert (before.probabilities != after.probabilities).mean() > 0.7


def test_small_classes_get_an_honest_figure_or_a_reason():
    X = np.random.default_rng(0).normal(size=(7, 2))
    found = cross_validate(dataset_of(X, [0, 0, 0, 0, 1, 1, 2]), Settings(), probabilities=True)
    assert (found.rows.tolist(), found.score.untested) == ([0, 1, 2, 3, 4, 5], ("2",))
    assert np.isnan(found.outcome.recall[2])
    with pytest.raises(SvmguiError, match="at least two points each"):
        cross_validate(dataset_of(X[:3], [0, 0, 1]), Settings())
    labels = np.repeat([0, 1, 2], [40, 8, 1])
    data = dataset_of(np.random.default_rng(0).normal(size=(49, 2)), labels)
    assert np.bincount(labels[split_off(data, 0)]).tolist() == [10, 2]


@pytest.mark.parametrize("weights", ["balanced", {1: 20}])
def test_tuning_and_comparing_score_under_the_class_weights(weights):
    X, y = rare_class(400)
    shared = {"class_weight": weights, "standardize": False}
    found = tune(SVM(**shared), X, y, C=[0.1, 100], gamma=[0.1, 30])
    folds, point_weights = PredefinedSplit(assign_folds(y, 5, 0)), compute_sample_weight(weights, y)

    def peer(**cell):
        predicted = cross_val_predict(SVC(class_weight=weights, tol=1e-6, **cell), X, y, cv=folds)
        return metrics.accuracy_score(y, predicted, sample_weight=point_weights)

    expected = [peer(C=C, gamma=gamma) for C in (0.1, 100) for gamma in (0.1, 30)]
    assert found.accuracy.ravel() == pytest.approx(expected, abs=2e-3)
    assert found.best["gamma"] == 0.1
    data, settings = dataset_of(X, y), Settings(**shared, **found.best)
    folded = shared_folds(data, settings, Watch())
    contender = validated(contend(data, settings, "loss", "hinge", Watch()), folded, Watch())
    assert contender.score.value == found.accuracy[found.best_cell]
    assert ("(balanced)" if weights == "balanced" else "(weighted)") in contender.summary()
