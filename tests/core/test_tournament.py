"""A plane for each duel, against two-class models that are fitted one by one."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.svm import SVC

import svmgui
from svmgui import SVM, SvmguiError
from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.settings import Settings
from svmgui.evaluation.validation import cross_validate, fold_data
from svmgui.runtime.watch import Cancelled, Watch
from tests.problems import KERNELS


def table(classes=5, rows=200, seed=0):
    X, y = make_classification(
        rows, 7, n_informative=5, n_classes=classes, n_clusters_per_class=1, random_state=seed
    )
    return np.exp(X / 3) * np.geomspace(1e-3, 1e4, 7), np.array(list("abcdefgh"))[y]


def one_by_one(X, y, sample_weight=None, **settings):
    """Each pair's own model, in which the first class of the pair sorts last and so is +1."""
    for first, second in combinations(np.unique(y), 2):
        rows = (y == first) | (y == second)
        weights = None if sample_weight is None else sample_weight[rows]
        yield SVM(axes="learned", **settings).fit(X[rows], y[rows] == first, weights)


@pytest.mark.parametrize(
    "settings",
    [
        *({"kernel": kernel} for kernel in KERNELS),
        {"loss": "logistic"},
        {"loss": "squared"},
        {"nu": 0.4},
        {"log": [1, 4]},
        {"standardize": False},
    ],
    ids=str,
)
def test_each_duel_is_the_model_of_its_two_classes(settings):
    X, y = table(4)
    svm = SVM(axes="duels", probability=False, **settings).fit(X, y)
    values = svm.machine_values(X)
    for m, alone in enumerate(one_by_one(X, y, probability=False, **settings)):
        assert svm.project(X, machine=m) == pytest.approx(alone.project(X), abs=1e-9)
        assert values[:, m] == pytest.approx(alone.decision_function(X), abs=1e-6)


@pytest.mark.parametrize(
    "settings",
    [{}, {"tie_break": "score"}, {"strategy": "dag"}, {"strategy": "eliminate"}],
    ids=str,
)
def test_leaving_out_duels_changes_no_label(settings, monkeypatch):
    monkeypatch.setattr("svmgui.core.tournament._MANY_CLASSES", 3)
    random = np.random.default_rng(0)
    X, new = random.normal(size=(80, 6)), random.normal(size=(1500, 6))
    new[::7, 2] = np.nan
    new[:20] *= 100  # so far that only the biases decide
    model = SVM(probability=False, **settings).fit(X, np.arange(80) % 8)._model
    unbeaten = model.votes(new).max(axis=0) == 7
    assert 0.1 < unbeaten.mean() < 0.9
    assert (model.predict(new) == model.decide(model.values(new))).all()


def test_the_machines_are_those_of_libsvm_on_each_plane_under_all_weights():
    X, y = table()
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    by_class = {k: weights.sum() / 5 / weights[y == k].sum() for k in set(y)}
    svm = SVM(class_weight="balanced", probability=False, tol=1e-6).fit(X, y, weights)
    for m, machine in enumerate(svm.machines_):
        rows = np.isin(y, [machine.positive, machine.negative])
        places = (svm.project(X, machine=m) - svm.mean_[m]) / svm.scale_[m]
        costs = weights[rows] * [by_class[k] for k in y[rows]]
        peer = SVC(C=10, gamma=0.5, tol=1e-6).fit(places[rows], y[rows] == machine.positive, costs)
        assert svm.machine_values(X)[:, m] == pytest.approx(
            peer.decision_function(places), abs=1e-3
        )
        assert machine.support_vectors == pytest.approx(places[machine.support])


def test_votes_and_the_dag_follow_from_the_values():
    X, y = table()
    new, _ = table(seed=1)
    voting, dag = (SVM(strategy=name, probability=False).fit(X, y) for name in ("vote", "dag"))
    pairs = list(combinations(range(5), 2))
    for values, vote, survivor in zip(
        voting.machine_values(new), voting.predict(new), dag.predict(new), strict=True
    ):
        winners = {pair: pair[int(f <= 0)] for pair, f in zip(pairs, values, strict=True)}
        assert vote == "abcde"[np.bincount(list(winners.values())).argmax()]
        low, high = 0, 4
        while low < high:
            low, high = (low, high - 1) if winners[low, high] == low else (low + 1, high)
        assert survivor == "abcde"[low]


def test_probabilities_couple_those_of_the_duels():
    X, y = table(3, 120)
    chances = SVM(axes="duels").fit(X, y).predict_proba(X[:10])
    r = np.zeros((10, 3, 3))
    for (a, b), alone in zip(combinations(range(3), 2), one_by_one(X, y), strict=True):
        r[:, b, a], r[:, a, b] = alone.predict_proba(X[:10]).T
    for found, each in zip(chances, r, strict=True):
        solution = np.linalg.solve(np.diag((each**2).sum(axis=0)) - each * each.T + 1, np.ones(3))
        assert found == pytest.approx(solution / solution.sum(), abs=1e-5)


def test_a_linear_model_is_written_in_the_columns():
    X, y = table()
    svm = SVM(kernel="linear", probability=False).fit(X, y)
    assert X @ svm.coef_.T + svm.intercept_ == pytest.approx(svm.machine_values(X), abs=1e-8)


def test_classes_on_very_different_scales_lose_no_digits():
    X, y = table(3)
    X[y == "c"] *= 1e12
    svm = SVM(axes="duels", probability=False).fit(X, y)
    small = X[y != "c"]
    alone = next(one_by_one(X, y, probability=False))
    assert svm.machine_values(small)[:, 0] == pytest.approx(alone.decision_function(small))


@pytest.mark.parametrize(
    ("width", "classes", "strategy", "planes"),
    [(2, 6, "vote", 0), (7, 4, "vote", 1), (7, 5, "dag", 10), (7, 5, "ovr", 1), (1, 5, "vote", 1)],
)
def test_auto_goes_by_the_columns_the_classes_and_the_strategy(width, classes, strategy, planes):
    X, y = table(classes)
    X = X[:, :width]
    svm = SVM(strategy=strategy, probability=False).fit(X, y)
    places = {svm.project(X, machine=m).tobytes() for m in range(len(svm.machines_))}
    assert len(places - {X.tobytes()}) == planes


def test_two_classes_have_one_duel_with_a_threshold():
    X, y = table(2)
    duel, learned = (
        SVM(axes=axes, min_recall=("a", 0.9)).fit(X, y) for axes in ("duels", "learned")
    )
    assert (duel.project(X, machine=0) == learned.project(X)).all()
    assert (duel.predict_proba(X) == learned.predict_proba(X)).all()


def test_what_needs_one_plane_is_refused():
    X, y = table()
    for strategy in "ovr", "weston-watkins":
        with pytest.raises(SvmguiError, match="needs all the classes on one plane"):
            SVM(axes="duels", strategy=strategy).fit(X, y)
    with pytest.raises(SvmguiError, match="min_recall needs two classes"):
        SVM(min_recall=("a", 0.9)).fit(X, y)
    with pytest.raises(SvmguiError, match="axes must be one of auto, columns"):
        SVM(axes="duel").fit(X, y)
    svm = SVM(probability=False).fit(X, y)
    with pytest.raises(SvmguiError, match="machine=m"):
        svm.project(X)
    with pytest.raises(SvmguiError, match="from 0 to 9, not 10"):
        svm.project(X, machine=10)
    with pytest.raises(SvmguiError, match="needs one plane"):
        svm.predict_grid([0, 1], [0, 1])
    assert svm.predict(X[:0]).shape == (0,)


def test_a_class_of_one_row_takes_part():
    X, y = table()
    y[0] = "z"
    svm = SVM().fit(X, y)
    assert svm.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert 0 not in svmgui.cross_validate(SVM(), X[:80], y[:80], folds=2).rows


def test_held_out_errors_are_those_of_each_folds_own_duels():
    X, y = table(3)
    settings = Settings(axes="duels")
    data = with_axes(dataset_of(X, y, None), settings, Columns.of_numbers(X.shape[1]), Watch())
    fold, expected = fold_data(data, 5, 0, Watch()).fold, np.zeros(3)
    for held in (fold == k for k in range(5)):
        duels = one_by_one(X[~held], y[~held], probability=False)
        for m, (pair, alone) in enumerate(zip(combinations("abc", 2), duels, strict=True)):
            rows = held & np.isin(y, pair)
            expected[m] += np.sum(alone.predict(X[rows]) != (y[rows] == pair[0]))
    assert expected.any()
    assert cross_validate(data, settings).duel_errors.tolist() == expected.tolist()


def test_tuning_agrees_with_cross_validation():
    X, y = table(3, 90)
    found = svmgui.tune(SVM(axes="duels"), X, y, C=[1, 30], gamma=[0.1])
    alone = svmgui.cross_validate(SVM(axes="duels", C=30, gamma=0.1), X, y)
    assert found.accuracy[1, 0] == pytest.approx(alone.score)


def test_learning_the_planes_reports_progress_and_can_be_cancelled():
    def cancel(stage, fraction):
        if stage == "Learning the planes":
            watch.cancel()

    watch, rows = Watch(cancel), dataset_of(*table(), None)
    with pytest.raises(Cancelled):
        with_axes(rows, Settings(axes="duels"), Columns.of_numbers(rows.X.shape[1]), watch)
