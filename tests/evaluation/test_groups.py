"""Subjects and copies stay in one fold, so that noise gets no score and no sure probability."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris, make_moons
from sklearn.metrics import log_loss
from sklearn.model_selection import (
    PredefinedSplit,
    StratifiedGroupKFold,
    cross_val_predict,
    cross_val_score,
)

from svmgui import SVM, SvmguiError, cross_validate, tune
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.groups import NEVER, assign_folds, copies_among
from svmgui.evaluation.validation import split_off

GRID = {"C": [1, 100], "gamma": [1, 100]}
DRAWS = range(20)


def oversampled_noise(seed, width=2, decimals=2):
    """100 rows of one class, and 10 of the other that are each there ten times."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(110, width)).round(decimals)
    rows = random.permutation(np.append(np.arange(100), np.repeat(np.arange(100, 110), 10)))
    return X[rows], (rows >= 100).astype(int), None


def noisy_subjects(seed, width=2, count=16, visits=8):
    """Each subject has a place and a class of its own, and the two have nothing in common."""
    random = np.random.default_rng(seed)
    subjects = np.repeat(np.arange(count), visits)
    X = random.normal(size=(count, width))[subjects] + random.normal(
        0, 0.05, (count * visits, width)
    )
    return X, subjects % 2, subjects


def plain_noise(seed, width=2):
    return np.random.default_rng(seed).normal(size=(100, width)), np.arange(100) % 2, None


NOISE = [plain_noise, oversampled_noise, noisy_subjects]


@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_on_noise_a_score_is_above_chance_no_more_often_than_its_interval_allows(
    noise, class_weight
):
    svm, crossed, tuned = SVM(gamma=30, class_weight=class_weight), [], []
    for seed in DRAWS:
        X, y, groups = noise(seed)
        found = cross_validate(svm, X, y, groups)
        crossed.append((found.score, found.interval[0]))
        search = tune(svm, X, y, groups=groups, **GRID)
        tuned.append((search.expected, search.expected_interval[0]))
    for scores, lows in (np.transpose(crossed), np.transpose(tuned)):
        assert (lows > 0.5).sum() <= 2  # three or more of twenty happen once in 75 times at 2.5%
        assert scores.mean() < 0.55


@pytest.mark.parametrize("noise", [oversampled_noise, noisy_subjects])
def test_the_same_on_axes_that_are_learned(noise):
    svm = SVM(axes="learned", gamma=10)
    searches = []
    for seed in range(10):
        X, y, groups = noise(seed, width=6)
        searches.append(tune(svm, X, y, groups=groups, C=[10], gamma=[10]))
    assert sum(each.expected_interval[0] > 0.5 for each in searches) <= 1
    assert np.mean([each.expected for each in searches]) < 0.55


@pytest.mark.parametrize("noise", [oversampled_noise, noisy_subjects])
def test_probabilities_on_noise_are_hardly_worse_than_the_shares(noise):
    new = np.random.default_rng(99).normal(size=(2000, 2))
    losses = []
    for seed in DRAWS:
        X, y, groups = noise(seed)
        chances = SVM(gamma=10).fit(X, y, groups=groups).predict_proba(new)
        losses.append(log_loss(np.arange(2000) % 2, chances))
    assert np.mean(losses) < np.log(2) + 0.15


def test_a_threshold_catches_its_share_of_new_subjects():
    def patients(seed, count):
        X, y, subjects = noisy_subjects(seed, count=count, visits=5)
        return X + np.outer(y, [1.5, 0]), y, subjects

    new, truth, _ = patients(99, 2000)
    recalls = []
    for seed in DRAWS:
        X, y, subjects = patients(seed, 40)
        svm = SVM(gamma=3, min_recall=(1, 0.9), probability=False).fit(X, y, groups=subjects)
        recalls.append(svm.predict(new[truth == 1]).mean())
    assert np.mean(recalls) > 0.87


@pytest.mark.parametrize(("width", "decimals"), [(2, 1), (2, 2), (2, 8), (5, 0), (30, 2)])
def test_copies_are_found_and_counted(width, decimals):
    X, y, _ = oversampled_noise(0, width, decimals)
    groups = copies_among(X, y)
    _, places = np.unique(X[y == 1], axis=0, return_inverse=True)
    assert len(set(zip(groups[y == 1], places, strict=True))) == len(set(places))
    assert len(set(groups[y == 0])) >= 95


def test_cross_validate_counts_the_copies():
    assert cross_validate(SVM(), *oversampled_noise(0)).copies == 90


def chance_tables():
    random = np.random.default_rng(0)
    corners = np.tile([[0.0, 0], [0, 1], [1, 0], [1, 1]], (25, 1))
    yield corners, (corners.sum(axis=1) == 1).astype(int)
    squares = random.integers(5, size=(300, 2)).astype(float)
    yield squares, (squares.sum(axis=1) % 2).astype(int)
    first, second = random.integers(3, size=(2, 300))
    yield np.hstack([np.eye(3)[first], np.eye(3)[second]]), (first == second).astype(int)
    for size, decimals in [(300, 1), (3000, 1), (10_000, 2)]:
        moons, labels = make_moons(size, noise=0.25, random_state=0)
        yield moons.round(decimals), labels
    flowers, species = load_iris(return_X_y=True)
    yield flowers[:, 2:], species
    yield flowers[:, :2], species


@pytest.mark.parametrize(("X", "y"), list(chance_tables()))
def test_rows_that_are_equal_by_chance_are_no_copies(X, y):
    assert len(np.unique(X, axis=0)) < len(X)
    assert copies_among(X, y) is None


def test_the_four_corners_of_xor_still_score_in_full():
    assert cross_validate(SVM(), *next(chance_tables())).score == 1


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=2), st.integers(2, 6))
def test_a_group_is_never_parted_and_every_class_is_in_every_training_set(rows, folds):
    labels, groups = np.array(rows).T
    fold = assign_folds(labels, folds, 0, groups)
    assert len(set(zip(groups, fold, strict=True))) == len(set(groups))
    assert set(fold) - {NEVER} == set(range(fold.max() + 1))
    for index in range(fold.max() + 1):
        assert set(labels[fold != index]) == set(labels)
    assert (assign_folds(labels, folds, 0, 50 - 3 * groups) == fold).all()


def test_grouped_folds_are_stratified_and_even():
    subjects = np.repeat(np.arange(40), np.arange(40) % 7 + 1)
    labels = (subjects % 4 == 0).astype(int)
    fold = assign_folds(labels, 5, 0, subjects)
    assert [len(set(subjects[(fold == k) & (labels == 1)])) for k in range(5)] == [2] * 5
    assert np.ptp(np.bincount(fold)) <= 0.4 * len(fold) / 5


def test_a_test_split_parts_no_subject_and_no_copies():
    X, y, subjects = noisy_subjects(0)
    test = split_off(Dataset(X, y, np.arange(2), subjects=subjects), 0)
    assert test.sum() == 32
    assert not set(subjects[test]) & set(subjects[~test])
    X, y, _ = oversampled_noise(0)
    test = split_off(Dataset(X, y, np.arange(2)), 0)
    assert not {*map(tuple, X[test & (y == 1)])} & {*map(tuple, X[~test & (y == 1)])}


def test_groups_and_weights_give_scikit_learns_figures_on_the_same_folds():
    X, y, subjects = noisy_subjects(1, count=30, visits=4)
    X, names = X + np.outer(y, [2, 0]), np.char.add("S", subjects.astype(str))
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    svm = SVM(tol=1e-9)
    found = cross_validate(svm, X, y, groups=names, sample_weight=weights, folds=3)
    folds = PredefinedSplit(assign_folds(y, 3, 0, subjects))
    predicted = cross_val_predict(svm, X, y, cv=folds, params={"sample_weight": weights})
    assert (found.predictions == predicted).all()
    assert found.score == pytest.approx(np.average(predicted == y, weights=weights))
    search = tune(svm, X, y, C=[10], gamma=[0.5], groups=names, sample_weight=weights, folds=3)
    assert search.scores[0, 0] == pytest.approx(found.score)
    totals = np.bincount(subjects, weights)
    assert search.guessing.points == pytest.approx(totals.sum() ** 2 / (totals**2).sum())


def test_rows_of_weight_zero_keep_their_numbers():
    X, y, subjects = noisy_subjects(0)
    found = cross_validate(SVM(), X, y, subjects, sample_weight=subjects >= 2)
    assert found.rows.tolist() == list(range(16, 128))


def test_metadata_routing_hands_groups_to_fit_only_when_asked():
    from sklearn import config_context

    X, y, subjects = noisy_subjects(0)
    options = {
        "cv": StratifiedGroupKFold(4),
        "params": {"groups": subjects},
        "scoring": "neg_log_loss",
    }
    with config_context(enable_metadata_routing=True):
        unaware = cross_val_score(SVM(gamma=10), X, y, **options)
        aware = cross_val_score(SVM(gamma=10).set_fit_request(groups=True), X, y, **options)
    assert aware.mean() > unaware.mean()


@pytest.mark.parametrize(
    ("groups", "words"),
    [([1, 2], "each of the 128 rows"), ([None] * 128, "missing"), ([np.nan] * 128, "missing")],
)
def test_faulty_groups_are_refused(groups, words):
    X, y, _ = noisy_subjects(0)
    with pytest.raises(SvmguiError, match=words):
        SVM().fit(X, y, groups=groups)


def test_one_subject_for_each_class_cannot_be_cross_validated():
    X, y, _ = noisy_subjects(0)
    with pytest.raises(SvmguiError, match="two subjects each"):
        cross_validate(SVM(), X, y, groups=y)
    assert np.isfinite(SVM().fit(X, y, groups=y).predict_proba(X)).all()


def test_a_recall_that_three_rows_cannot_support_is_warned_of():
    X, _, _ = plain_noise(0)
    with pytest.warns(UserWarning, match="3 independent examples of ill, only 75%"):
        SVM(min_recall=("ill", 0.9)).fit(X, ["ill"] * 3 + ["well"] * 97)
