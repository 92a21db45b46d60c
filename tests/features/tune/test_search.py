"""What a search tunes for, which cell it picks, and what it promises."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import (
    GridSearchCV,
    PredefinedSplit,
    cross_val_score,
)
from sklearn.svm import SVC

from svmgui import SVM, SvmguiError, cross_validate, tune
from svmgui.core.fitting.groups import assign_folds
from svmgui.features.tune.search import RocArea, plateau_middles
from tests.problems import blobs, clouds

GRID = {"C": [0.1, 1, 10, 100], "gamma": [0.03, 0.3, 3, 30]}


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


@pytest.mark.parametrize(
    ("kernel", "name", "values"), [("rbf", "gamma", [2, 0.1, 0.5]), ("poly", "degree", [1, 3])]
)
def test_tuning_equals_a_grid_search_with_libsvm(kernel, name, values):
    X, y = blobs(150, 3, seed=5)
    grid = {"C": [10, 0.3, 1], name: values}
    found = tune(SVM(kernel=kernel, standardize=False), X, y, **grid)
    peer = GridSearchCV(
        SVC(kernel=kernel, gamma=0.5, coef0=1, tol=1e-6),
        grid,
        cv=PredefinedSplit(assign_folds(y, 5, 0)),
    )
    assert found.accuracy.ravel() == pytest.approx(peer.fit(X, y).cv_results_["mean_test_score"])
    assert found.best.keys() == grid.keys()


def test_among_equals_the_middle_wins_and_then_the_smoothest():
    X, y = blobs(40, 2, seed=11, spread=0.01)
    found = tune(SVM(), X, y, C=[100, 1, 10], gamma=[1, 0.1])
    assert (found.accuracy == 1).all()
    assert found.best == {"C": 10, "gamma": 0.1}
    assert tune(SVM(kernel="linear"), X, y).accuracy.shape == (11, 1)
    for bad, words in (
        ({"C": []}, "no values"),
        ({"gamma": [-1]}, "gamma must"),
        ({"folds": 1}, "folds must"),
        ({"metric": "f1"}, "metric must"),
    ):
        with pytest.raises(SvmguiError, match=words):
            tune(SVM(), X, y, **bad)


def test_a_search_over_nu_scores_each_as_cross_validation_does():
    X, y = blobs(80, 2, spread=1.5)
    result = tune(SVM(kernel="linear"), X, y, nu=[0.001, 0.7, 0.95])
    assert np.isnan(result.scores[0, 0])  # the classes overlap too much
    for nu, score in zip([0.7, 0.95], result.scores[1:, 0], strict=True):
        assert score == pytest.approx(cross_validate(SVM(kernel="linear", nu=nu), X, y).score)
    SVM(kernel="linear").set_params(**result.best).fit(X, y)


def test_a_grid_has_no_axis_that_does_nothing():
    X, y = blobs(80, 2, spread=1.5)
    with pytest.raises(SvmguiError, match="place of C"):
        tune(SVM(nu=0.5), X, y, C=[1, 10])
    assert set(tune(SVM(nu=0.5), X, y, gamma=[1]).best) == {"nu", "gamma"}
    for formula, varied in (("dot(x, z)", {"C"}), ("dot(x, z)^degree", {"C", "degree"})):
        assert set(tune(SVM(kernel="formula", formula=formula), X, y, C=[1]).best) == varied


@pytest.mark.parametrize(
    "settings",
    [{}, {"strategy": "ovr"}, {"strategy": "eliminate"}, {"class_weight": "balanced"}]
    + [{"kernel": kernel} for kernel in ("poly", "sigmoid")],
)
def test_every_cell_scores_as_a_fit_of_its_own_does(settings):
    X, y = clouds((50, 30, 20), 1.5, 1)
    costs, gammas, settings = [30, 0.05, 1, 2e6], [0.01, 2], settings | {"tol": 1e-6}
    found = tune(SVM(**settings), X, y, C=costs[: 3 if "kernel" in settings else 4], gamma=gammas)
    for i, j in np.ndindex(found.scores.shape):
        alone = cross_validate(SVM(C=costs[i], gamma=gammas[j], **settings), X, y)
        assert found.scores[i, j] == pytest.approx(alone.score), (i, j)
