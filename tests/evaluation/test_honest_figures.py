"""Intervals, baselines and suspect rows."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.utils.class_weight import compute_sample_weight

from svmgui import SVM, cross_validate
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.groups import assign_folds
from svmgui.core.settings import Settings
from svmgui.evaluation.score import score_of
from tests.problems import blobs, clouds


@pytest.mark.parametrize("hits", [0, 1, 37, 50])
def test_the_interval_is_wilsons(hits):
    truth = np.arange(50) % 2
    predicted = np.where(np.arange(50) < hits, truth, 1 - truth)
    score = score_of(dataset_of(np.zeros((50, 2)), truth), predicted, Settings())
    assert score.interval == pytest.approx(
        tuple(binomtest(hits, 50).proportion_ci(method="wilson"))
    )


@pytest.mark.parametrize("weights", [None, "balanced", {1: 20}])
def test_the_baseline_and_the_effective_points_follow_the_weights(weights):
    truth = np.repeat([0, 1], [90, 10])
    each = compute_sample_weight(weights, truth)
    score = score_of(dataset_of(np.zeros((100, 2)), truth), truth, Settings(class_weight=weights))
    guesser = DummyClassifier().fit(truth, truth, each)
    assert score.baseline == pytest.approx(guesser.score(truth, truth, each))
    assert score.points == pytest.approx(each.sum() ** 2 / (each**2).sum())


def test_cross_validate_agrees_with_scikit_learn_and_finds_swapped_labels():
    X, y = blobs(150, 3, 11, 0.3)
    assert len(cross_validate(SVM(), X, y).suspects) == 0
    y[[5, 70]] = (y[[5, 70]] + 1) % 3
    names = np.array(["a", "b", "c"])[y]
    found, folds = cross_validate(SVM(), X, names), PredefinedSplit(assign_folds(y, 5, 0))
    assert sorted(found.suspects) == [5, 70]
    assert (found.predictions == cross_val_predict(SVM(), X, names, cv=folds)).all()
    chances = cross_val_predict(SVM(), X, names, cv=folds, method="predict_proba")
    assert found.probabilities == pytest.approx(chances)
    assert found.score == np.mean(found.predictions == names)


@pytest.mark.parametrize("sizes", [(30, 30), (290, 10), (20, 20, 20)])
def test_noise_has_no_suspects(sizes):
    assert not any(len(cross_validate(SVM(), *clouds(sizes, 0, s)).suspects) for s in range(15))
