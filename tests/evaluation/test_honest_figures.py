"""Intervals, baselines, what a search tunes for and promises, and suspect rows."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.utils.class_weight import compute_sample_weight

from svmgui import SVM, SvmguiError, cross_validate, tune
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.groups import assign_folds
from svmgui.core.settings import Settings
from svmgui.evaluation import validation
from svmgui.evaluation.score import score_of
from svmgui.features.evaluate.threshold import parse_share, trade_off
from svmgui.features.tune.search import RocArea, plateau_middles
from tests.problems import blobs

GRID = {"C": [0.1, 1, 10, 100], "gamma": [0.03, 0.3, 3, 30]}


def clouds(sizes, gap, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(size=(len(y), 2)) + np.outer(y, [gap, 0]), y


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


@pytest.mark.parametrize("sizes", [(70, 30), (50, 30, 20)])
@pytest.mark.parametrize("metric", ["accuracy", "balanced", "auc", "log-loss"])
def test_each_metric_equals_scikit_learns(metric, sizes):
    X, y = clouds(sizes, 1.5, 0)
    shared = {"class_weight": {1: 3}, "tol": 1e-9}
    found = tune(SVM(**shared), X, y, C=[0.3, 10], gamma=[0.5], metric=metric)
    folds = PredefinedSplit(assign_folds(y, 5, 0))
    scoring = {
        "accuracy": "accuracy",
        "balanced": "balanced_accuracy",
        "auc": "roc_auc" if len(sizes) == 2 else "roc_auc_ovr",
        "log-loss": "neg_log_loss",
    }[metric]
    peer = [cross_val_score(SVM(C=C, **shared), X, y, cv=folds, scoring=scoring) for C in (0.3, 10)]
    assert found.scores.ravel() == pytest.approx(np.abs(np.mean(peer, axis=1)), abs=1e-5)
    low, high = found.expected_interval
    assert low < found.expected < high
    assert found.expected == pytest.approx(found.scores[found.best_cell], abs=0.05)


def test_a_resampled_roc_area_counts_repeats_and_ties():
    random = np.random.default_rng(0)
    truth, values = np.arange(40) % 2, random.integers(6, size=40)
    times = random.integers(3, size=(4, 40)).astype(float)
    area = RocArea(truth, np.ones(40), [slice(0, 40)], 1, 2)
    area._values[0, 0] = values
    peer = [metrics.roc_auc_score(truth, values, sample_weight=each) for each in times]
    assert area.resampled(times, [0]).ravel() == pytest.approx(peer)


def test_the_lowest_log_loss_is_the_best():
    found = tune(SVM(), *clouds((50, 50), 3, 0), C=[1], gamma=[0.3, 1000], metric="log-loss")
    assert found.best["gamma"] == 0.3


def test_the_middle_of_a_plateau_beats_a_lucky_corner():
    shortfalls = np.full((7, 7), 5.0)
    shortfalls[1:4, 1:4] = 0.5
    shortfalls[6, 6] = 0
    shortfalls[0, 0] = np.nan
    assert plateau_middles(shortfalls.reshape(1, -1), range(7), range(7)) == [2 * 7 + 2]


def test_the_expected_score_is_true_where_the_top_cell_flatters():
    new = clouds((2000, 2000), 1.2, 999)
    found = []
    for seed in range(120):
        X, y = clouds((30, 30), 1.2, seed)
        result = tune(SVM(), X, y, **GRID)
        truth = SVM(probability=False, **result.best).fit(X, y).score(*new)
        found.append((result.expected - truth, result.scores.max() - truth))
    corrected, uncorrected = np.mean(found, axis=0)
    assert abs(corrected) < 0.02 < uncorrected


@pytest.mark.parametrize(("axes", "width"), [("columns", 2), ("learned", 50)])
def test_noise_is_expected_to_score_a_half(axes, width):
    y = np.arange(60) % 2
    tables = np.random.default_rng(0).normal(size=(300, 60, width))
    found = [tune(SVM(axes=axes), X, y, **GRID).expected for X in tables]
    assert np.mean(found) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("metric", [None, "auc", "log-loss"])
def test_a_handful_of_points_can_be_tuned(metric):
    found = tune(SVM(), *clouds((3, 3, 1), 9, 0), C=[1, 10], gamma=[1], metric=metric)
    assert np.isfinite([found.expected, *found.expected_interval]).all()


def test_the_same_seed_expects_the_same():
    X, y = clouds((30, 30), 1, 0)
    assert tune(SVM(), X, y, **GRID).expected == tune(SVM(), X, y, **GRID).expected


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


@pytest.mark.parametrize("wanted", [0, 1])
def test_the_precision_recall_curve_equals_scikit_learns(wanted):
    data = dataset_of(*clouds((80, 20), 1.5, 0))
    found = validation.cross_validate(data, Settings(min_recall=(wanted, 0.9)))
    values = found.values if wanted else -found.values
    precision, recall, _ = metrics.precision_recall_curve(found.outcome.truth == wanted, values)
    curve = trade_off(found, wanted)
    assert curve.precision == pytest.approx(precision[-2::-1])
    assert curve.recall == pytest.approx(recall[-2::-1])
    reached = found.outcome.recall[wanted], found.outcome.precision[wanted]
    assert reached in zip(curve.recall, curve.precision, strict=True)


def test_a_share_is_read_as_people_write_it():
    assert {parse_share(text) for text in ("catch 90%", "90 %", "90", "0.9", ",9")} == {0.9}
    assert (parse_share("1"), parse_share("1%")) == (1, 0.01)
    for text in ("0", "101", "-5", "most", "nan"):
        with pytest.raises(SvmguiError, match="share to catch"):
            parse_share(text)
