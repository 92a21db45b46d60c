"""The path over C, against scikit-learn."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.svm import SVC, NuSVC

from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.training import train
from svmgui.core.settings import Settings
from svmgui.features.theory.path.numbers import cost_in_effect, path_of
from svmgui.runtime.watch import Watch

MOONS = make_moons(120, noise=0.3, random_state=0)
PLAIN = Settings(standardize=False)


def path(X, y, settings, m=0):
    data = dataset_of(X, y)
    return path_of(train(data, settings), data, m, Watch())


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_path_is_scikit_learn_s_at_each_C(kernel):
    X, y = make_blobs(
        [50, 30, 40], centers=[(0, 0), (9, 9), (2, 10)], cluster_std=4, random_state=0
    )
    found = path(X, y, Settings(kernel=kernel, class_weight={2: 3}), m=1)
    assert found.rows.tolist() == np.flatnonzero(y != 1).tolist()
    scaled, signs = ((X - X.mean(axis=0)) / X.std(axis=0))[y != 1], np.where(y[y != 1], 1, -1)
    stops = {stop.C: stop for stop in found.stops}
    for C in (0.03, 0.4, 2, 50):
        theirs = SVC(C=C, kernel=kernel, gamma=0.5, class_weight={1: 3}, tol=1e-8)
        theirs.fit(scaled, signs)
        alpha = np.zeros(len(signs))
        alpha[theirs.support_] = np.abs(theirs.dual_coef_[0])
        f = theirs.decision_function(scaled)
        norm = math.sqrt((alpha * signs) @ (f - theirs.intercept_))
        assert stops[C].alpha == pytest.approx(alpha, abs=0.01 * C)
        assert stops[C].width == pytest.approx(2 / norm, rel=1e-3)
        assert stops[C].mistakes == (signs * f < 0).sum()
        assert stops[C].margin_errors == (signs * f < 1 - 1e-4).sum()


def test_the_path_ends_at_infinity_only_if_the_classes_can_be_separated():
    linear = replace(PLAIN, kernel="linear")
    assert path(*MOONS, linear).hard_from is None
    assert math.isfinite(path(*MOONS, linear).stops[-1].C)
    found = path([[3, 3], [4, 3], [1, 1]], [1, 1, 0], linear)
    assert found.hard_from == pytest.approx(0.25)
    assert math.inf == found.stops[-1].C
    assert found.stops[-1].alpha == pytest.approx([0.25, 0, 0.25])
    assert found.stops[-1].width == pytest.approx(math.sqrt(8))


def test_nu_s_place_on_the_path_is_the_C_with_the_same_machine():
    data = dataset_of(*MOONS)
    C = cost_in_effect(train(data, replace(PLAIN, nu=0.4)), data, 0)
    by_C = SVC(C=C, gamma=0.5).fit(*MOONS).decision_function(MOONS[0])
    by_nu = NuSVC(nu=0.4, gamma=0.5).fit(*MOONS).decision_function(MOONS[0])
    assert by_C == pytest.approx(by_nu, abs=0.02)
