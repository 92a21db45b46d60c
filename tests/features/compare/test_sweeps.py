"""The sweeps of a comparison, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons
from sklearn.svm import SVC, NuSVC

from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.settings import Settings
from svmgui.document.look import subjects_for
from svmgui.features.compare.numbers import contend, line_up, shared_folds, validated
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

MOONS = make_moons(120, noise=0.3, random_state=0)
PLAIN = Settings(standardize=False)


def values(X, y, settings, setting):
    return list(line_up(dataset_of(X, y), settings, setting, Watch()).values)


@pytest.mark.parametrize("unit", [1e-3, 1, 1e4])
def test_gamma_runs_from_under_to_overfitting_at_any_scale(unit):
    X, y = MOONS[0] * unit, MOONS[1]
    gammas = values(X, y, PLAIN, "gamma")
    scores = [SVC(C=10, gamma=gamma).fit(X, y).score(X, y) for gamma in gammas]
    assert scores[0] < 0.86
    assert scores[-1] > 0.99


def test_C_follows_a_linear_kernel_s_scale():
    X, y = MOONS
    linear = replace(PLAIN, kernel="linear")
    costs = values(X, y, linear, "C")
    assert values(100 * X, y, linear, "C") == pytest.approx([C / 1e4 for C in costs])
    assert len(SVC(kernel="linear", C=costs[0]).fit(X, y).support_) > 0.8 * len(X)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_every_nu_is_allowed_and_has_its_figures(kernel):
    X, y = make_blobs([90, 25], centers=[(0, 0), (2, 1)], random_state=0)
    data, settings = dataset_of(X, y), replace(PLAIN, kernel=kernel, nu=0.4)
    nus = values(X, y, settings, "nu")
    assert len(nus) == 6
    assert nus == values(X, y, replace(settings, nu=0.3), "nu")
    for nu in nus:
        found = validated(
            contend(data, settings, "nu", nu, Watch()),
            shared_folds(data, settings, Watch()),
            Watch(),
        )
        theirs = NuSVC(kernel=kernel, gamma=0.5, nu=nu, tol=1e-7).fit(X, y)
        assert len(found.model.support) == pytest.approx(len(theirs.support_), abs=2)
        assert "cross-validated" in found.summary()


def test_classes_that_leave_nu_no_room_are_refused():
    X, y = [[0, 0], [1, 0], [2, 0]] * 4, [0, 1, 0] * 4
    with pytest.raises(SvmguiError, match="no range of ν"):
        values(X, y, Settings(kernel="linear"), "nu")


def test_a_tile_states_the_margin_s_width():
    data = dataset_of(*MOONS)
    found = contend(data, replace(PLAIN, kernel="linear", nu=0.5), "C", 0.1, Watch())
    width = 2 / np.linalg.norm(SVC(kernel="linear", C=0.1).fit(*MOONS).coef_)
    assert found.facts()[0] == [f"margin {width:.3g}"]


def test_only_settings_that_apply_are_offered():
    assert subjects_for(Settings(kernel="linear"), 2) == ["kernel", "loss", "C"]
    assert subjects_for(Settings(kernel="poly", nu=0.2), 3)[3:] == ["nu", "gamma", "degree"]
    assert "gamma" not in subjects_for(Settings(kernel="formula", formula="dot(x, z)"), 2)
    with pytest.raises(SvmguiError, match="no gamma"):
        values(*MOONS, Settings(kernel="linear"), "gamma")
