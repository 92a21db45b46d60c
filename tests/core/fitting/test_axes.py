"""The three ways of making a plane, against independent answers and on awkward tables."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.optimize import approx_fprime
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from svmgui import SVM, SvmguiError, cross_validate
from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.choose import evened_sample, with_axes
from svmgui.core.fitting.axes.learned import fisher_weights, penalty_strength
from svmgui.core.fitting.axes.softmax import Objective, penalised_loss
from svmgui.core.fitting.axes.standardised import leading_directions, standardised
from svmgui.core.fitting.dataset import dataset_of, weighted_dataset_of
from svmgui.core.settings import Settings
from svmgui.runtime.watch import Cancelled, Watch

KINDS = ["learned", "pair", "principal"]
WINE = load_wine(return_X_y=True)
CANCER = load_breast_cancer(return_X_y=True)
HIDDEN = {"xor": lambda a, b: a * b > 0, "rings": lambda a, b: a * a + b * b > 1.39}


def placed(axes, X, y, weights=None, rank=0, watch=None):
    rows = weighted_dataset_of(X, y, 1 if weights is None else weights, None)[0]
    return with_axes(
        rows, Settings(axes=axes), Columns.of_numbers(rows.X.shape[1]), watch or Watch(), rank
    )


def noise(rows, width):
    return np.random.default_rng(0).normal(size=(rows, width))


def test_principal_axes_are_scikit_learn_s():
    X, y = WINE
    theirs = PCA(2).fit_transform(scale(X))  # it too makes the heaviest weight positive
    assert pytest.approx(theirs, abs=1e-9) == placed("principal", X, y).X


def test_fisher_s_axes_span_those_of_lda():
    table = standardised(*WINE, None)
    variances, directions = table.spectrum()
    gaps = np.sqrt(table.shares)[:, None] * table.means @ directions.T
    ours = (fisher_weights(gaps, variances**-0.5) @ directions).T
    theirs = LinearDiscriminantAnalysis().fit(table.columns, table.labels).scalings_
    assert subspace_angles(ours, theirs).max() < 1e-7


def test_the_gradient_is_the_numerical_one():
    random = np.random.default_rng(0)
    table = standardised(noise(30, 4), np.arange(30) % 3, random.uniform(1, 3, 30))
    objective = Objective(table.columns.T, table.members, table.weights, 2.0, 0.5)
    unknowns, gradient = random.normal(0, 0.5, 26), np.empty(26)
    numerical = approx_fprime(unknowns, lambda at: penalised_loss(objective, at, np.empty(26)))
    penalised_loss(objective, unknowns, gradient)
    assert gradient == pytest.approx(numerical, abs=1e-4)


@pytest.mark.parametrize(("X", "y"), [WINE, (CANCER[0][:, :14], CANCER[1])])
def test_the_best_pair_is_near_the_best_by_brute_force(X, y):
    scores = {
        pair: cross_val_score(SVC(), scale(X[:, pair]), y).mean()
        for pair in combinations(range(X.shape[1]), 2)
    }
    assert scores[placed("pair", X, y).plane.pair] > max(scores.values()) - 0.02


@pytest.mark.parametrize("digits", [range(10), [0, 2, 4, 5, 6]], ids=["all", "five"])
def test_columns_that_are_constant_in_a_class_do_not_fool_the_best_pair(digits):
    X, y = load_digits(return_X_y=True)
    X, y = X[np.isin(y, digits)], y[np.isin(y, digits)]

    def accuracy(classifier, pair):
        return classifier.fit(scale(X[:, pair]), y).score(scale(X[:, pair]), y)

    def gaussian_accuracy(pair):  # quick enough for every pair
        cost = sum(costs[:, :, column] for column in pair)
        return (np.array(digits)[cost.argmin(axis=0)] == y).mean()

    spreads = [X[y == k].var(axis=0) + 1 for k in digits]
    means = [X[y == k].mean(axis=0) for k in digits]
    costs = np.array([(X - m) ** 2 / v + np.log(v) for m, v in zip(means, spreads, strict=True)])
    likely = sorted(combinations(range(64), 2), key=gaussian_accuracy)[-4:]
    best = max(accuracy(SVC(), pair) for pair in likely)
    assert accuracy(SVC(), placed("pair", X, y).plane.pair) > best - 0.02


@pytest.mark.parametrize("shape", HIDDEN)
@pytest.mark.parametrize(("axes", "least"), [("pair", 0.93), ("learned", 0.85)])
def test_a_pattern_hidden_among_noise_is_found(axes, least, shape):
    X = noise(2400, 30)
    y = HIDDEN[shape](X[:, 4], X[:, 17])
    svm = SVM(axes=axes, probability=False).fit(X[:400], y[:400])
    assert svm.score(X[400:], y[400:]) > least


@pytest.mark.parametrize("shape", HIDDEN)
def test_learned_axes_find_a_pattern_that_no_pair_shows(shape):
    X = noise(2600, 12)
    y = HIDDEN[shape](X[:, :6].sum(axis=1) / 6**0.5, X[:, 6:].sum(axis=1) / 6**0.5)
    svm = SVM(axes="learned", probability=False).fit(X[:600], y[:600])
    assert svm.score(X[600:], y[600:]) > 0.88


@pytest.mark.parametrize(("X", "y"), [WINE, CANCER])
def test_learned_axes_spread_the_points_and_keep_up_with_svc(X, y):
    assert np.cov(placed("learned", X, y).X.T, bias=True) == pytest.approx(np.eye(2), abs=1e-9)
    ours = cross_val_score(SVM(axes="learned", probability=False), X, y).mean()
    assert ours > cross_val_score(SVC(), scale(X), y).mean() - 0.02


def spectra(rows, classes):
    """Broad bands that vary from row to row hide each class's own faint peak."""
    random, y = np.random.default_rng(0), np.arange(rows) % classes

    def bands(count, width):
        centres = np.linspace(0.1, 0.9, count)[:, None]
        return np.exp(-(((np.linspace(0, 1, 200) - centres) / width) ** 2))

    background = random.normal(size=(rows, 8)) @ bands(8, 0.2)
    return background + 0.05 * bands(classes, 0.02)[y] + random.normal(0, 0.005, (rows, 200)), y


@pytest.mark.parametrize("classes", [2, 6], ids=["one plane", "duels"])
def test_a_faint_peak_is_found_in_a_few_spectra(classes):
    X, y = spectra(60 * classes, classes)
    few = 15 * classes
    assert SVC().fit(scale(X)[:few], y[:few]).score(scale(X)[few:], y[few:]) < 0.7
    assert SVM(probability=False).fit(X[:few], y[:few]).score(X[few:], y[few:]) > 0.95


@pytest.mark.parametrize(("rows", "width"), [(20, 600), (40, 30), (300, 10)])
def test_noise_does_not_weaken_the_penalty(rows, width):
    for X in np.split(noise(20 * rows, width), 20):
        table = standardised(X, np.arange(rows) % 2, None)
        variances, directions = table.spectrum()
        gaps = np.sqrt(table.shares)[:, None] * table.means @ directions.T
        assert penalty_strength(variances, gaps, table.shares, rows, 0.1 + width / rows) == 1


@pytest.mark.parametrize(("rows", "width"), [(150, 8), (60, 300)])
def test_duels_claim_no_signal_in_noise(rows, width):
    *tables, new = np.split(noise(6 * rows, width), 6)
    y = np.arange(rows) % 5
    assert cross_validate(SVM(), new, y).interval[0] < 1 / 5
    chances = [SVM().fit(X, y).predict_proba(new) for X in tables]
    assert -np.log(chances).mean() < np.log(5) + 0.05  # the log loss, whichever class is true


@pytest.mark.parametrize("axes", KINDS)
@pytest.mark.parametrize(("X", "y"), [WINE, CANCER])
def test_order_names_and_units_make_no_difference(axes, X, y):
    order = np.random.default_rng(0).permutation(len(y))
    units = np.geomspace(1e-200, 1e200, X.shape[1])
    usual = scale(placed(axes, X, y).X)
    other = placed(axes, (X * units)[order], np.array(list("zam"))[y[order]]).X
    assert scale(other / np.abs(other).max(axis=0)) == pytest.approx(usual[order], abs=1e-5)


@pytest.mark.parametrize("axes", KINDS)
def test_a_whole_weight_equals_copies(axes):
    X, y = WINE
    copies = np.random.default_rng(0).integers(0, 5, len(y))
    weighted = placed(axes, X, y, copies).plane
    repeated = placed(axes, X.repeat(copies, axis=0), y.repeat(copies)).plane
    assert weighted.apply(X) == pytest.approx(repeated.apply(X), abs=1e-5)


@pytest.mark.parametrize("axes", KINDS)
def test_constant_columns_change_nothing_and_get_no_weight(axes):
    X, y = WINE
    padded = placed(axes, np.insert(X, [0, 5], [0.1, 1e300], axis=1), y)
    assert not padded.plane.weights[[0, 6]].any()
    assert pytest.approx(placed(axes, X, y).X, abs=1e-5) == padded.X


@pytest.mark.parametrize("axes", KINDS)
@pytest.mark.parametrize("copies", [1, 3])
def test_one_column_lies_along_the_first_axis(axes, copies):
    column, y = noise(40, 1), np.arange(40) % 3
    points = placed(axes, column.repeat(copies, axis=1), y).X
    assert scale(points[:, 0]) == pytest.approx(scale(column[:, 0]))
    assert not points[:, 1].any() or (points[:, 0] == points[:, 1]).all()


@pytest.mark.parametrize("axes", KINDS)
@pytest.mark.parametrize("width", [1, 3])
def test_rows_that_are_all_alike_land_on_one_point(axes, width):
    assert np.ptp(placed(axes, np.ones((6, width)), np.arange(6) % 2).X, axis=0).tolist() == [0, 0]


@pytest.mark.parametrize("axes", KINDS)
@pytest.mark.parametrize("classes", [2, 3, 5])
def test_classes_of_one_row(axes, classes):
    X, y = noise(classes, 4), np.arange(classes)
    assert SVM(axes=axes, C=1e4).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("axes", ["learned", "pair"])
def test_a_thousand_columns_and_few_rows(axes):
    X, y = noise(600, 1000), np.arange(600) % 2
    X[:, 500:520] += 2 * y[:, None]
    svm = SVM(axes=axes, probability=False).fit(X[:100], y[:100])
    assert svm.score(X[100:], y[100:]) > 0.85


def test_a_column_too_small_to_weigh_is_named():
    with pytest.raises(SvmguiError, match="'column 2' varies by too little"):
        placed("principal", noise(20, 3) * [1, 1e-320, 1], np.arange(20) % 2)


def test_a_long_table_keeps_its_rare_class_in_any_order():
    X, y = noise(250_000, 5), np.arange(250_000) % 2
    y[:500] = 2
    X[:, 1] += 3 * (y == 1)
    X[:, 3] += 4 * (y == 2)
    sample = evened_sample(dataset_of(X, y, None), 3000)
    assert sample.counts.tolist() == [1000, 1000, 500]
    assert sample.totals == pytest.approx(np.bincount(y))
    assert placed("pair", X, y).plane.pair == (1, 3)
    assert np.abs(placed("learned", X, y).plane.weights).argmax(axis=0).tolist() == [1, 3]
    assert (sample.X[::-1] == evened_sample(dataset_of(X[::-1], y[::-1], None), 3000).X).all()


@pytest.mark.parametrize("axes", ["learned", "pair"])
def test_it_can_be_cancelled_midway(axes):
    calls = []

    def cancel_soon(stage, fraction):
        calls.append(stage)
        if len(calls) == 2:
            watch.cancel()

    watch = Watch(cancel_soon)
    with pytest.raises(Cancelled):
        placed(axes, *WINE, watch=watch)


def test_the_optimiser_is_imported_only_when_needed():
    code = "import sys, svmgui.evaluation.cards; print('scipy.optimize' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_scipy_s_blas_is_held_to_one_thread_and_then_let_go():
    code = """
from threadpoolctl import threadpool_info
from svmgui.runtime.blas import include_scipy
from svmgui.runtime.blas import single_threaded

def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

usual = threads()
with single_threaded():
    include_scipy()
    assert threads() == {1}
assert threads() == usual
"""
    subprocess.run([sys.executable, "-c", "import numpy" + code], check=True)


@pytest.mark.parametrize("width", [5, 300])
def test_the_leading_directions_are_those_planted(width):
    basis = np.linalg.qr(np.random.default_rng(0).normal(size=(width, width)))[0]
    found = leading_directions(basis * np.linspace(2, 1, width) @ basis.T)
    assert np.abs(found.T @ basis[:, :2]) == pytest.approx(np.eye(2), abs=1e-8)
