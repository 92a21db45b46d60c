"""Metrics, cross-validation, tuning and hints."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmgui import SVM, SvmguiError, tune
from svmgui.analysis.hints import hint_for
from svmgui.analysis.validation import cross_validate, split_off
from svmgui.core.folds import assign_folds
from svmgui.core.settings import Settings
from svmgui.core.training import dataset_of, train
from tests.problems import blobs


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
    assert (found.rows.tolist(), found.unscored) == ([0, 1, 2, 3, 4, 5], 1)
    assert np.isnan(found.outcome.recall[2])
    with pytest.raises(SvmguiError, match="at least two points each"):
        cross_validate(dataset_of(X[:3], [0, 0, 1]), Settings())
    labels = np.repeat([0, 1, 2], [40, 8, 1])
    assert np.bincount(labels[split_off(labels, 0.25, 0)]).tolist() == [10, 2]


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


def test_among_equals_the_smoothest_wins():
    X, y = blobs(40, 2, seed=11, spread=0.01)
    found = tune(SVM(), X, y, C=[100, 1, 10], gamma=[1, 0.1])
    assert (found.accuracy == 1).all()
    assert found.best == {"C": 1, "gamma": 0.1}
    assert tune(SVM(kernel="linear"), X, y).accuracy.shape == (11, 1)
    for bad, words in (
        ({"C": []}, "no values"),
        ({"gamma": [-1]}, "gamma must"),
        ({"folds": 1}, "folds must"),
    ):
        with pytest.raises(SvmguiError, match=words):
            tune(SVM(), X, y, **bad)


RARE = np.vstack([blobs(100, 1)[0], blobs(100, 1)[0][:6] / 9 + 1]), np.repeat([0, 1], [100, 6])


@pytest.mark.parametrize(
    ("problem", "chosen", "words"),
    [
        (RARE, {"C": 0.1}, "No point is predicted as 1"),
        (blobs(90, 3, 11, 0.3), {"C": 0.01}, "Nearly every point"),
        (blobs(120, 2), {"gamma": 30, "C": 1000}, "far better"),
        (
            (blobs(90, 3, 11, 0.3)[0] * (1000, 1), blobs(90, 3, 11)[1]),
            {"standardize": False},
            "times as far",
        ),
        (blobs(60, 2), {"kernel": "poly", "degree": 8, "gamma": 4000}, "did not converge"),
    ],
)
def test_a_hint_names_the_fault_and_its_remedy_ends_it(problem, chosen, words):
    def hint(chosen):
        data, settings = dataset_of(*problem), Settings(**chosen)
        model = train(data, settings)
        return hint_for(
            model, data, model.predict(data.X), cross_validate(data, settings).outcome.accuracy
        )

    assert words in hint(chosen).text
    for _ in range(9):
        if not ((found := hint(chosen)) and words in found.text):
            return
        chosen = chosen | found.changes
    pytest.fail("the remedy does not help")


def test_a_sound_model_gets_no_hint():
    data = dataset_of(*blobs(150, 3, 11, 0.5))
    model = train(data, Settings())
    assert hint_for(model, data, model.predict(data.X), 0.97) is None
