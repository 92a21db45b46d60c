"""The hulls' distance, and the judging of any line, against independent answers."""

import math

import clarabel
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import ConvexHull

from svmgui.analysis.hulls import convex_hull, hulls_of
from svmgui.analysis.own_line import best_trial, contest_of
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.runtime.watch import Watch
from tests.problems import blobs

SHAPES = ["cloud", "point", "segment", "upright", "grid"]


def shape(kind, random):
    if kind == "segment":
        return random.normal(size=(7, 1)) * random.normal(size=2)
    if kind == "upright":
        return random.normal(size=(5, 1)) * [0, 1]
    if kind == "grid":
        return random.integers(-2, 3, (15, 2)).astype(float)
    return random.normal(size=(1 if kind == "point" else 25, 2))


def distance_by_qp(A, B):
    """The shortest difference of two convex combinations."""
    signed = np.vstack([A, -B])
    n = len(signed)
    is_first = np.arange(n) < len(A)
    rows = sparse.csc_matrix(np.vstack([is_first, ~is_first, -np.eye(n)]))
    options = clarabel.DefaultSettings()
    options.verbose = False
    found = clarabel.DefaultSolver(
        sparse.csc_matrix(np.triu(signed @ signed.T)),
        np.zeros(n),
        rows,
        np.append([1.0, 1.0], np.zeros(n)),
        [clarabel.ZeroConeT(2), clarabel.NonnegativeConeT(n)],
        options,
    ).solve()
    return np.hypot(*(np.array(found.x) @ signed))


def fitted(X, labels, **settings):
    data = dataset_of(X, labels)
    model = train(data, Settings(kernel="linear", tol=1e-8, **settings), Watch())
    return model, contest_of(model, data, 0)


@pytest.mark.parametrize("first", SHAPES)
@pytest.mark.parametrize("second", SHAPES)
def test_the_hulls_are_as_far_apart_as_the_hard_margin_is_wide(first, second):
    apart = 0
    for seed in range(12):
        random = np.random.default_rng(seed)
        A, B = shape(first, random), shape(second, random) + random.integers(-7, 8, 2)
        hulls = hulls_of(A, B)
        assert hulls.distance == pytest.approx(distance_by_qp(A, B), abs=5e-4)
        if hulls.distance > 0.05:
            apart += 1
            labels = np.repeat([1, 0], [len(A), len(B)])
            X = np.vstack([A, B]) * [30, 0.2]
            model, contest = fitted(X, labels, C=math.inf, standardize=True)
            scaled = hulls_of(contest.points[labels == 1], contest.points[labels == 0])
            assert scaled.distance == pytest.approx(model.machines.margins()[0], rel=1e-5)
            assert model.values(model.scaling.undo(*scaled.nearest.T))[0] == pytest.approx(
                [1, -1], abs=1e-4
            )
    assert apart >= 4


@pytest.mark.parametrize(
    ("first", "second", "steps"),
    [
        ([0, 1, 2], [5, 7], 3),
        ([0, 3], [2, 5], 0),
        ([0, 2], [2, 4], 0),
        ([1], [1], 0),
        ([0, 9], [4], 0),
    ],
)
@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (0.1, 0.7), (-0.3, 0.1)])
def test_classes_on_one_line(first, second, steps, direction):
    hulls = hulls_of(*(np.outer(each, direction) + 0.3 for each in (first, second)))
    assert hulls.distance == pytest.approx(steps * np.hypot(*direction))
    assert (hulls.nearest is None) == (steps == 0)


def test_a_hull_has_qhulls_corners():
    X = np.random.default_rng(0).normal(size=(5000, 2))
    assert sorted(convex_hull(X).tolist()) == sorted(X[ConvexHull(X).vertices].tolist())


def test_a_street_under_a_hard_margin_reaches_the_nearest_point():
    _, contest = fitted([(3, 3), (4, 3), (1, 1)], [1, 1, 0], C=math.inf, standardize=False)
    ends = np.array([(0, 1.5), (1, 1.5)])
    for first, second in (ends, ends[::-1]):
        level = contest.line_through(first, second)
        assert [*level.w, level.bias, level.width, level.objective] == [0, 2, -3, 1, 2]
    cutting = contest.line_through(np.array([3.5, 0]), np.array([3.5, 1]))
    assert (cutting.wrong.tolist(), cutting.width) == ([True, False, False], 0)


@pytest.mark.parametrize(
    "settings",
    [
        {"C": 0.05},
        {"C": 30, "class_weight": {0: 3}},
        {"nu": 0.5},
        {"loss": "logistic"},
        {"loss": "squared"},
    ],
)
def test_no_line_beats_the_machine_and_its_own_equals_it(settings):
    model, contest = fitted(*blobs(60, 2, seed=3), **settings)
    best = best_trial(contest, model, 0)
    foot = -best.bias * best.w / best.norm**2
    same = contest.line_through(foot, foot + best.w[::-1] * [1, -1])
    assert same.objective == pytest.approx(best.objective, rel=1e-5)
    assert same.w == pytest.approx(best.w, rel=1e-3)
    for ends in np.random.default_rng(0).normal(size=(30, 2, 2)):
        trial = contest.line_through(*ends)
        assert trial.objective > best.objective
        for factor in (0.9, 1.1, -1):
            assert contest.trial(factor * trial.w, factor * trial.bias).objective > trial.objective
