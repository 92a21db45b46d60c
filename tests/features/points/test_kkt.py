"""Fractions, the written conditions, and the inspection under ν and typed kernels."""

import math

import numpy as np
import pytest
from sklearn.svm import NuSVC

from svmgui.analysis.inspection import inspect
from svmgui.analysis.rounding import number
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.document.samples import generate
from svmgui.features.points.kkt import case_of, has_other_alphas, written_sums

SQUARE = [(0, 0), (1, 0), (0, 1), (1, 1)]


def inspected(X, y, **settings):
    data = dataset_of(X, y)
    model = train(data, Settings(standardize=False, **settings))
    return model, inspect(model, data, 0), data.X


def test_only_a_true_fraction_is_shown_as_one():
    values = [0.25, -2.5 + 1e-13, 1 / 3, 0.3333, 0.25001, 1e-12, -0.0, 3.0, math.pi, math.inf]
    texts = ["1/4", "−5/2", "1/3", "0.3333", "0.25001", "1e-12", "0", "3", "3.1416", "inf"]
    assert list(map(number, values)) == texts


@pytest.mark.parametrize(
    ("X", "y", "kernel", "expected"),
    [
        (SQUARE, [0, 0, 1, 1], "linear", True),
        (SQUARE, [0, 0, 1, 1], "rbf", False),
        ([(0, 0), (0, 0), (1, 1)], [0, 0, 1], "rbf", True),
        # Four are on the margins, but the two sides are nearest at their ends alone.
        ([(-1, 0), (0, 0), (0, 1), (1, 1)], [0, 0, 1, 1], "linear", False),
        # Three are, and the middle one's α can go to its neighbours.
        ([(-1, 0), (0, 0), (1, 0), (0, 1)], [0, 0, 0, 1], "linear", True),
    ],
)
def test_whether_alpha_is_unique(X, y, kernel, expected):
    assert has_other_alphas(*inspected(X, y, kernel=kernel, C=math.inf)) == expected


def test_a_bounded_point_has_its_slack():
    model, found, X = inspected([(0, 0), (1, 0)], [0, 1], kernel="linear", C=1)
    assert case_of(model, found, 1) == (
        "α = C = 1, so y·f ≤ 1.\nHere y·f = (+1)(1/2) = 1/2, and ξ = 1/2."
    )
    assert written_sums(model, 0, found, X)[-1].startswith("No α is between 0 and C")


@pytest.mark.parametrize("C", [10, math.inf])
def test_under_nu_the_cost_is_the_one_that_it_turned_out_to_have(C):
    X, y = generate("moons", 80, 2, 0.3, 0)
    model, found, _ = inspected(X, y, nu=0.4, C=C)
    rival = NuSVC(nu=0.4, gamma=0.5, tol=1e-8).fit(X, y)
    assert found.costs == pytest.approx(np.abs(rival.dual_coef_).max(), rel=1e-3)
    slack = np.maximum(1 - (2 * y - 1) * rival.decision_function(X), 0)
    assert found.loss == pytest.approx(slack.sum(), rel=1e-3)
    assert found.primal == pytest.approx(found.dual, rel=1e-4)
    assert f"({len(rival.support_)}\xa0terms)" in written_sums(model, 0, found, X)[0]


def test_a_typed_kernel_of_large_values_has_a_margin():
    X = [(3, 3), (4, 3), (1, 1)]
    _, found, _ = inspected(X, [1, 1, 0], kernel="formula", formula="1e6 * dot(x, z)", C=math.inf)
    assert found.geometric_margin.min() == pytest.approx(1e3 * math.sqrt(2))
