"""Small inputs that are known to break SVM tools, under every strategy."""

import math
import re
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmgui import SVM, SvmguiError, read_points
from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.document.samples import samples
from svmgui.evaluation.validation import cross_validate
from svmgui.runtime.watch import Cancelled, Watch
from tests.problems import KERNELS, STRATEGIES, blobs, kkt_violation

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)
pytestmark = pytest.mark.filterwarnings(
    "ignore::svmgui.ConvergenceWarning", "ignore:.* has no effect with"
)
SQUARE = [[0, 0], [1, 0], [0, 1], [1, 1]]


@every_strategy
@pytest.mark.parametrize("standardize", [True, False])
def test_two_close_points_far_from_zero(strategy, standardize):
    X = [[1, 99999], [2, 99999]]
    assert (
        SVM(kernel="poly", degree=2, strategy=strategy, standardize=standardize)
        .fit(X, [0, 1])
        .score(X, [0, 1])
        == 1
    )


@every_strategy
def test_a_monstrous_polynomial_ends_and_is_honest(strategy):
    iris = read_points(samples()["iris"].path)
    chosen = {
        "kernel": "poly",
        "degree": 8,
        "gamma": 4000,
        "standardize": False,
        "strategy": strategy,
    }
    svm = SVM(**chosen).fit(iris.X, iris.labels)
    assert np.isfinite(svm.predict_proba(iris.X)).all()
    assert (
        not all(m.converged for m in svm.machines_)
        or kkt_violation(svm, iris.X, iris.labels) < 2e-3
    )
    assert len(cross_validate(dataset_of(iris.X, iris.labels), Settings(**chosen)).rows) == 150


@every_strategy
@pytest.mark.parametrize(("factor", "shift"), [(1e300, 0), (1e-300, 0), (1, 1e9), ([1e6, 1], 0)])
def test_units_do_not_matter(strategy, factor, shift):
    X, y = blobs(60, 3)
    moved = X * factor + shift
    assert (
        SVM(strategy=strategy).fit(moved, y).predict(moved)
        == SVM(strategy=strategy).fit(X, y).predict(X)
    ).all()


@every_strategy
@pytest.mark.parametrize(
    ("value", "words"), [(math.nan, "index 1"), (math.inf, "index 1"), (1e300, "too large")]
)
def test_impossible_coordinates_are_refused(strategy, value, words):
    with pytest.raises(SvmguiError, match=words):
        SVM(strategy=strategy, standardize=False).fit([[0, 0], [value, 1], [2, 2]], [0, 1, 2])


@pytest.mark.parametrize(
    ("size", "more"),
    [
        (10_000, {}),
        (2000, {"strategy": "ovr"}),
        (2000, {"strategy": "weston-watkins"}),
        (2000, {"loss": "logistic", "standardize": False}),
    ],
    ids=str,
)
def test_one_far_point_does_not_stop_a_cubic_fit(size, more):
    X, y = blobs(size, 3 if "strategy" in more else 2)
    X[0, 0] = -9999
    svm = SVM(kernel="poly", probability=False, **more).fit(X, y)
    assert all(machine.converged for machine in svm.machines_)
    assert svm.loss != "hinge" or kkt_violation(svm, X, y) <= 1e-3


def test_a_far_point_does_not_make_a_hard_margin_impossible():
    X, y = [*SQUARE, [-9999, 0]], [0, 0, 0, 1, 0]
    assert SVM(kernel="poly", C=math.inf, standardize=False).fit(X, y).score(X, y) == 1


@every_strategy
def test_an_axis_with_no_spread_keeps_scale_one(strategy):
    line, y = np.column_stack([np.full(9, 0.1), np.arange(9)]), np.arange(9) // 3
    svm = SVM(strategy=strategy).fit(line, y)
    assert (svm.scale_[0], svm.score(line, y)) == (1, 1)
    svm.fit(np.full((9, 2), 0.1), y)
    assert svm.scale_.tolist() == [1, 1]
    assert svm.predict_proba([[0.1, 0.1], [5, 5]]) == pytest.approx(np.full((2, 3), 1 / 3))


@every_strategy
@pytest.mark.parametrize("kernel", KERNELS)
def test_twins_in_two_classes(strategy, kernel):
    svm = SVM(strategy=strategy, kernel=kernel, standardize=False).fit([[1, 1], [1, 1]], ["a", "b"])
    assert svm.decision_function([[1, 1], [0.3, 2.7]]).tolist() == [0, 0]
    assert svm.predict_proba([[1, 1]])[0] == pytest.approx([0.5, 0.5])


@every_strategy
@pytest.mark.parametrize(
    ("X", "y", "kernel"),
    [
        ([[1, 1], [1, 1]], [0, 1], "rbf"),
        (SQUARE, [0, 1, 1, 0], "linear"),
        ([*SQUARE, [5, 5]], [0, 1, 1, 0, 2], "linear"),
        (*blobs(3000, 3), "poly"),
        (*blobs(30_000, 3), "rbf"),
    ],
)
def test_an_impossible_hard_margin_is_refused(strategy, X, y, kernel):
    with pytest.raises(SvmguiError, match="cannot be separated"):
        SVM(strategy=strategy, kernel=kernel, C=math.inf).fit(X, y)


@every_strategy
def test_the_unit_square_by_hand(strategy):
    svm = SVM(strategy=strategy, kernel="linear", C=5, standardize=False).fit(
        SQUARE, [-1, -1, -1, 1]
    )
    (machine,) = svm.machines_
    assert (*machine.coef @ machine.support_vectors, machine.bias) == pytest.approx(
        (2, 2, -3), abs=1e-9
    )
    assert machine.margin == pytest.approx(2 / 8**0.5)
    assert svm.set_params(C=1).fit(SQUARE, [-1, -1, -1, 1]).predict(SQUARE).tolist() == [-1] * 4


@every_strategy
@pytest.mark.parametrize("X", [[[-1, -1], [1, 1]], [[-1, -1], [1, 1], [-1, 1]]])
def test_one_point_a_class(strategy, X):
    assert (SVM(strategy=strategy).fit(X, range(len(X))).predict_proba(X).diagonal() > 0.5).all()


@every_strategy
@pytest.mark.parametrize("share", [0.5, 0.15])
def test_random_labels_give_the_class_shares(strategy, share):
    random = np.random.default_rng(2)
    X, y = random.normal(size=(100, 2)), np.arange(100) < 100 * share
    svm = SVM(kernel="sigmoid", strategy=strategy).fit(X, y)
    chances = svm.predict_proba(X)[np.argsort(svm.decision_function(X)), 1]
    assert (np.diff(chances) >= -1e-15).all()
    assert np.abs(chances - share).mean() < 0.08


@every_strategy
@pytest.mark.parametrize("sizes", [(4, 4, 4), (40, 1, 40)])
def test_tiny_classes_get_probabilities(strategy, sizes):
    y = np.repeat([0, 1, 2], sizes)
    X = np.random.default_rng(0).normal(y[:, None] * 3, 0.5, (len(y), 2))
    chances = SVM(strategy=strategy).fit(X, y).predict_proba(X)
    assert chances.shape == (len(y), 3)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert (chances.argmax(axis=1) == y).mean() > 0.95


@every_strategy
@pytest.mark.parametrize(
    ("more", "y", "words"),
    [
        ({"class_weight": {0: 0}}, [0, 1], "weight of class '0' must be a positive"),
        ({"class_weight": {0: -1}}, [0, 1], "positive"),
        ({"class_weight": {7: 1}}, [0, 1], "not one of the classes"),
        ({}, [], "at least two classes"),
        ({}, [3, 3], "all are in one class, '3'"),
        ({}, [0, math.nan], "missing"),
        ({}, ["a", None], "missing"),
        ({}, ["a", "b", math.nan], "missing"),
        ({}, np.array(["a", "b", math.nan]), "missing"),
        ({}, np.linspace(0, 1, 40), "continuous"),
        ({}, range(65), "limit is 64"),
    ],
)
def test_bad_classes_are_refused(strategy, more, y, words):
    with pytest.raises(SvmguiError, match=words):
        SVM(strategy=strategy, **more).fit(np.arange(2.0 * len(y)).reshape(-1, 2), y)


@every_strategy
def test_the_order_of_rows_does_not_matter(strategy):
    X, y = blobs(90, 3)
    forward, backward = (SVM(strategy=strategy).fit(X[::step], y[::step]) for step in (1, -1))
    assert backward.machine_values(X) == pytest.approx(forward.machine_values(X), abs=1e-3)
    assert (backward.predict(X) == forward.predict(X)).all()
    assert backward.predict_proba(X) == pytest.approx(forward.predict_proba(X), abs=1e-3)


@every_strategy
@pytest.mark.parametrize(
    "classes", [[99, 100], [-1, 1], [2, 10], ["10", "2", "b"], list(range(31))]
)
def test_classes_are_in_numpys_order(strategy, classes):
    X = np.column_stack([np.arange(len(classes)) % 6, np.arange(len(classes)) // 6])
    svm = SVM(strategy=strategy, standardize=False).fit(X[::-1], classes[::-1])
    assert svm.classes_.tolist() == svm.predict(X).tolist() == classes


@st.composite
def degenerate(draw):
    """Few distinct places, on a line or not, at any scale and offset."""
    random, size = (
        np.random.default_rng(draw(st.integers(0, 10**6))),
        draw(st.sampled_from([2, 3, 5, 12, 40])),
    )
    X = (
        draw(
            st.sampled_from(
                [
                    random.integers(0, 2, (size, 2)),
                    random.integers(0, 4, (size, 2)),
                    random.normal(size=(size, 2)),
                ]
            )
        )
        * 1.0
    )
    if draw(st.booleans()):
        X[:, 1] = X[:, 0] * draw(st.sampled_from([0, 1, -3]))
    X += random.normal(size=X.shape) * draw(st.sampled_from([0, 0, 1e-14, 1e-7]))
    X[0] *= draw(st.sampled_from([1, 1, 1e8]))
    scale = 10.0 ** np.array(
        draw(
            st.sampled_from(
                [(0, 0), (0, 0), (3, -3), (-8, -8), (12, 12), (-290, 290), (-200, -200), (70, 0)]
            )
        )
    )
    return X * scale + draw(st.sampled_from([0, 0, 1e3, 1e9])), random.permutation(size) % draw(
        st.integers(2, 4)
    )


EXTREME_SETTINGS = st.fixed_dictionaries(
    {
        "kernel": st.sampled_from(KERNELS),
        "strategy": st.sampled_from(STRATEGIES),
        "loss": st.sampled_from(["hinge", "hinge", "hinge", "logistic", "squared"]),
        "C": st.sampled_from([1e-9, 1e-3, 1, 10, 1e5, 1e12, math.inf]),
        "gamma": st.sampled_from([1e-100, 1e-8, 0.5, 2, 1e4, 1e100]),
        "degree": st.sampled_from([1, 2, 3, 20]),
        "coef0": st.sampled_from([0, 1, -1, 1e6]),
        "class_weight": st.sampled_from([None, "balanced", {0: 1e-6, 1: 1e6}]),
        "standardize": st.booleans(),
        "tol": st.sampled_from([1e-3, 1e-3, 1e-12, 1]),
    }
)
FAIR_REFUSALS = "hinge loss|cannot be separated|kernel overflows|too large to compute"


def test_a_fit_is_sound_or_says_it_is_not_or_is_refused():
    ends = Counter()

    @settings(max_examples=700)
    @given(degenerate(), EXTREME_SETTINGS)
    def check(problem, chosen):
        X, y = problem
        try:
            svm = SVM(**chosen).fit(X, y)
        except SvmguiError as error:
            assert len(str(error).splitlines()) == 1
            assert re.search(FAIR_REFUSALS, str(error))
            ends["refused"] += 1
            return
        assert np.isfinite(svm.machine_values(X)).all()
        assert svm.predict_proba(X).sum(axis=1) == pytest.approx(1)
        converged = all(machine.converged for machine in svm.machines_)
        ends["converged" if converged else "unfinished"] += 1
        if svm.loss == "hinge" and converged:
            assert kkt_violation(svm, X, y) <= 2 * svm.tol + 1e-6

    check()
    assert ends["converged"] > ends.total() / 2


@pytest.mark.parametrize(
    ("size", "more"),
    [
        (150_000, {"kernel": "sigmoid"}),
        (100_000, {"gamma": 3000}),
        (50_000, {"strategy": "weston-watkins", "gamma": 300, "C": 1e5}),
        (50_000, {"loss": "logistic", "gamma": 10, "C": 1e5}),
    ],
)
def test_a_long_fit_is_cancelled_from_within(size, more):
    """Uncancelled, each of these takes many seconds and reports progress hundreds of times."""
    reports = []

    def progress(stage, fraction):
        reports.append(stage)
        if len(reports) == 5:
            threading.Thread(target=watch.cancel).start()

    watch = Watch(progress)
    with pytest.raises(Cancelled):
        train(dataset_of(*blobs(size, 3)), Settings(**more), watch)
    assert set(reports) == {"Training"}


def test_an_error_in_the_callers_own_share_stops_the_other_threads():
    watch, stopped = Watch(), threading.Event()
    started = threading.Event()

    def work(_):
        started.set()
        while not watch.stop[0]:
            pass
        stopped.set()

    with pytest.raises(KeyboardInterrupt), watch.sharing(work, [0]):
        started.wait(10)
        raise KeyboardInterrupt
    assert stopped.wait(10)


def test_a_thread_that_outlives_the_main_one_can_still_share_out_work():
    code = """
import threading
from svmgui.runtime.watch import Watch

def late():
    threading.main_thread().join()
    print(Watch().map(abs, [-1, -2]))

threading.Thread(target=late).start()
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[1, 2]\n"


def test_an_error_from_the_progress_callback_stops_the_folds():
    data = dataset_of(*blobs(30_000, 2))
    model = train(data, Settings(kernel="sigmoid"))

    def progress(stage, fraction):
        reports.append(stage)
        if len(reports) > 1:
            raise KeyboardInterrupt

    reports, watch = [], Watch(progress)
    with pytest.raises(KeyboardInterrupt):
        calibrate(data, model, watch)
    assert reports == ["Calibrating"] * 2
    assert watch.stop[0]
