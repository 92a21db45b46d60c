"""The lift, the Gram matrix and the terms of f, against scikit-learn and NumPy."""

from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics.pairwise import euclidean_distances, pairwise_kernels
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.features.theory.bumps.numbers import bump, sum_at, written_sum
from svmgui.features.theory.gram import MOST_ROWS, gram_of
from svmgui.features.theory.lift.numbers import lift_of
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

X, y = make_circles(80, noise=0.2, factor=0.4, random_state=0)
X = X * [3, 1] + 0.5 * y[:, np.newaxis] + 1
DATA = dataset_of(X, y)
SQUARE = {"kernel": "poly", "degree": 2, "coef0": 0.0, "gamma": 0.7}
DEFINITE = [
    {"kernel": "linear"},
    SQUARE,
    {"kernel": "poly", "degree": 2, "coef0": 1.0, "gamma": 0.7},
    {"kernel": "poly", "degree": 3, "coef0": 1.0, "gamma": 0.5},
    {"kernel": "rbf", "gamma": 0.7},
]
SIGMOID = {"kernel": "sigmoid", "gamma": 0.7, "coef0": -1.0}


def fitted(data=DATA, **settings):
    return train(data, Settings(**{"C": 2.0, "tol": 1e-6, "standardize": True} | settings))


def reference_kernel(settings, A, B):
    return pairwise_kernels(A, B, metric=settings["kernel"], filter_params=True, **settings)


@pytest.mark.parametrize("settings", DEFINITE)
def test_the_height_is_libsvms_distance_from_the_plane(settings):
    lift = lift_of(fitted(**settings), DATA, 0, Watch())
    svc = SVC(C=2, tol=1e-7, **settings).fit(scale(X), y)
    (coef,) = svc.dual_coef_
    among = reference_kernel(settings, svc.support_vectors_, svc.support_vectors_)
    f = svc.decision_function(scale(X)[lift.sample.rows])
    heights = lift.points.lifted[2]
    assert heights * np.sqrt(coef @ among @ coef) == pytest.approx(f, abs=2e-3)
    assert ((heights > 0) == (f > 0)).all()
    assert (lift.features is not None) == (settings is SQUARE)


@pytest.mark.parametrize("settings", [SQUARE, {"kernel": "formula", "formula": "0.49*dot(x, z)^2"}])
def test_the_explicit_map_has_the_kernel_for_its_inner_product(settings):
    lift = lift_of(fitted(**settings), DATA, 0, Watch())
    points = scale(X)[lift.sample.rows]
    x1, x2 = points.T
    vectors = lift.points.lifted - lift.features.origin
    assert vectors.T @ vectors == pytest.approx(reference_kernel(SQUARE, points, points), abs=1e-7)
    assert vectors == pytest.approx(
        lift.features.directions @ np.array([x1**2, 2**0.5 * x1 * x2, x2**2]), abs=1e-7
    )


def test_the_boundary_on_the_plane_is_where_f_is_0():
    model = fitted(kernel="rbf", gamma=0.7)
    boundary = lift_of(model, DATA, 0, Watch()).boundary
    assert boundary.flat.shape[1] > 50
    assert np.abs(model.values(model.scaling.undo(*boundary.flat))).max() < 0.01


@pytest.mark.parametrize("settings", [SIGMOID, {"kernel": "formula", "formula": "norm(x - z)"}])
def test_an_indefinite_kernel_has_no_lift(settings):
    with pytest.raises(SvmguiError, match="no feature space"):
        lift_of(fitted(**settings), DATA, 0, Watch())


@pytest.mark.parametrize("settings", [*DEFINITE, SIGMOID])
def test_the_gram_matrix_and_its_eigenvalues(settings):
    gram = gram_of(fitted(**settings), DATA, 0)
    points = scale(X)[gram.sample.rows]
    expected = reference_kernel(settings, points, points)
    assert sorted(gram.sample.rows) == list(range(80))
    assert (gram.labels == np.sort(y)).all()
    assert gram.matrix == pytest.approx(expected, abs=1e-9)
    assert gram.eigenvalues == pytest.approx(np.linalg.eigvalsh(expected)[::-1], abs=1e-6)
    assert (gram.eigenvalues[-1] < 0) == (settings is SIGMOID)


def test_a_distance_has_just_one_positive_eigenvalue():
    gram = gram_of(fitted(kernel="formula", formula="norm(x - z)"), DATA, 0)
    assert gram.matrix == pytest.approx(euclidean_distances(scale(X)[gram.sample.rows]), abs=1e-6)
    assert (gram.eigenvalues > 0).sum() == 1


def test_a_large_set_is_thinned_and_keeps_its_rare_class():
    data = dataset_of(*make_blobs([50, 2000, 3], random_state=0))
    gram = gram_of(fitted(data), data, 2)
    assert np.bincount(gram.labels).tolist() == [0, MOST_ROWS - 1, 1]
    assert "150 of the 2,003 points" in gram.sample.note


@pytest.mark.parametrize("shift", [0.0, 0.3])
@pytest.mark.parametrize("settings", [*DEFINITE, SIGMOID])
def test_the_terms_add_up_to_f(settings, shift):
    model = fitted(**settings).shifted(shift)
    point = (0.4, 1.3)
    found = sum_at(model, 0, point, 5, picked=7)
    f = model.values(np.array([point]))[0, 0]
    assert sum(found.parts.values()) == pytest.approx(f, abs=1e-10)
    scaled = (np.array([point]) - X.mean(axis=0)) / X.std(axis=0)
    kernel = reference_kernel(settings, scaled, scale(X)[model.machines.rows])[0]
    every = model.machines.coef * kernel
    sizes = [abs(coef * K) for coef, K in found.factors.values()]
    assert sizes[:4] == pytest.approx(sorted(np.abs(every), reverse=True)[:4])
    assert sizes == sorted(sizes, reverse=True)
    assert found.parts[7] == pytest.approx(every[7])
    assert bump(model, 0, 7, np.array([point])) == pytest.approx([every[7]])


@given(st.lists(st.floats(-1e12, 1e12), min_size=1, max_size=9))
def test_the_written_parts_add_up_to_the_written_total(parts):
    texts, total = written_sum(parts)
    *numbers, whole = (Decimal(text.replace("−", "-")) for text in [*texts, total])
    assert sum(numbers) == whole
    last_digit = max(1e-4 * max(map(abs, parts)), 1e-9)
    assert list(map(float, numbers)) == pytest.approx(parts, abs=1.01 * last_digit)
