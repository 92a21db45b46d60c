"""Metrics, cross-validation, tuning and hints."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from svmgui import SVM, SvmguiError, tune
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.groups import assign_folds
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.evaluation.hints import hint_for
from svmgui.evaluation.validation import cross_validate, split_off
from svmgui.features.compare.numbers import contend, validated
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


RARE = np.vstack([blobs(100, 1)[0], blobs(100, 1)[0][:6] / 9 + 1]), np.repeat([0, 1], [100, 6])


@pytest.mark.parametrize(
    ("problem", "chosen", "words"),
    [
        (RARE, {"C": 0.1}, "No point is predicted as 1"),
        (rare_class(2000, 2.2), {}, "points of 1 are missed"),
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
    assert words in hint_of(*problem, **chosen).text
    for _ in range(9):
        if not ((found := hint_of(*problem, **chosen)) and words in found.text):
            return
        chosen = chosen | found.remedy.changes
    pytest.fail("the remedy does not help")


def hint_of(X, y, **chosen):
    data, settings = dataset_of(X, y), Settings(**chosen)
    model = train(data, settings)
    return hint_for(model, data, model.predict(data.X), cross_validate(data, settings).score)


def test_a_sound_model_gets_no_hint():
    assert hint_of(*blobs(150, 3, 11, 0.5)) is None


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("slips", [{7: (1e6, 1e6)}, {40: (0, 9999)}, {3: (-999, 0), 9: (0, 999)}])
def test_far_points_are_named(slips, standardize):
    X, y = blobs(150, 3, 11, 0.5)
    X[list(slips)] = list(slips.values())
    hint = hint_of(X, y, standardize=standardize)
    assert "({:g}, {:g})".format(*slips[min(slips)]) in hint.text
    assert hint.remedy.dropped == tuple(slips)


def test_long_tails_and_a_far_class_are_no_slips():
    random = np.random.default_rng(0)
    X, y = random.lognormal(0, 1.5, (400, 2)), np.arange(400) % 2
    assert "far from" not in str(hint_of(X, y))
    X[:3], y[:3] = 1e5 + X[:3], 2
    assert "far from" not in str(hint_of(X, y))


def test_the_scaling_that_a_deleted_point_left_behind_is_noticed():
    hint = hint_of(*blobs(150, 3, 11, 0.5), standardize=((29, 0), (540, 1)))
    assert hint.remedy.changes == {"standardize": True}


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
    contender = validated(contend(data, settings, "loss", "hinge", Watch()), data, Watch())
    assert contender.score.value == found.accuracy[found.best_cell]
    assert ("(balanced)" if weights == "balanced" else "(weighted)") in contender.summary()
