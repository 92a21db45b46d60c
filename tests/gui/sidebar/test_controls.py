"""The typed kernel, ν, and controls that show only where they apply."""

import math

import numpy as np
import pytest
from sklearn.svm import NuSVC

from svmgui.core.fitting import training as kernel_checks
from svmgui.core.kernels import FORMULAS
from svmgui.features import TABS
from tests.gui.user import open_lesson, open_named_blobs, open_sample


def sliders(user):
    return {name for name, slider in user.controls.inputs.items() if slider.isVisible()}


def typed(user, text):
    field = user.controls.formula
    user.type(field.editor, text)
    user.wait()
    return [mark.cursor.selectedText() for mark in field.editor.extraSelections()]


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("exp(-nrm(x - z))", ["nrm"], "cannot use 'nrm'"),
        ("dot(x, z) + 😀", ["😀"], "cannot use"),
        ("<b>x</b>", ["<"], "cannot use '<'"),
        ("x1 - z2", [], "not symmetric"),
    ],
)
def test_a_mistake_is_pointed_at_and_the_last_good_formula_stays(user, text, marked, words):
    field = user.controls.formula
    user.choose(user.controls.kernel, "Formula")
    assert typed(user, "(dot(x, z) + coef0)^2") == []
    assert sliders(user) == {"coef0", "C"}
    assert typed(user, text) == marked
    assert words in field.mistake.text()
    assert user.model.settings.formula == "(dot(x, z) + coef0)^2"
    user.choose(field.ready, "Cauchy")
    assert user.model.settings.formula == field.editor.toPlainText() == FORMULAS["Cauchy"]
    assert not field.mistake.isVisible()
    user.keys("Ctrl+Z", on=user.canvas)
    assert field.editor.toPlainText() == "(dot(x, z) + coef0)^2"


def test_a_formula_says_when_it_is_no_kernel_or_has_too_many_points(user, monkeypatch):
    field = user.controls.formula
    user.choose(user.controls.kernel, "Formula")
    for title, is_said in (("Distance (not a kernel)", True), ("Laplacian", False)):
        user.choose(field.ready, title)
        user.wait()
        assert field.indefinite.isVisible() == is_said
    monkeypatch.setattr(kernel_checks, "MAX_FORMULA_POINTS", 100)
    user.choose(field.ready, "Cauchy")
    user.wait()
    assert "at most 100 points, not 120" in user.banner.text.text()


@pytest.mark.parametrize("C", ["0.5", "inf"])
def test_switching_to_nu_and_back_keeps_the_machine(user, C):
    open_sample(user, "moons")
    user.type(user.controls.inputs["C"].field, C)
    before = user.model.values(user.document.X)
    for shown in ("nu", "C"):
        user.use_nu(shown == "nu")
        assert user.model.values(user.document.X) == pytest.approx(before, abs=0.05)
        assert sliders(user) == {"gamma", shown}


def test_the_bounds_and_the_lessons_under_nu_agree_with_libsvm(user):
    open_named_blobs(user, "AB", nu=0.5, standardize=False, tol=1e-6, C=777)
    X, y = user.document.X, user.document.labels
    peer = NuSVC(nu=0.5, gamma=0.5, tol=1e-8).fit(X, y)
    errors = np.mean((2 * y - 1) * peer.decision_function(X) < 1 - 1e-4)
    support, C = len(peer.support_) / len(X), np.abs(peer.dual_coef_).max()
    assert user.controls.bounds.text.text() == (
        f"Margin errors {math.floor(100 * errors)}% ≤ ν ≤ "
        f"support vectors {math.ceil(100 * support)}%, as with C = {C:.3g}"
    )
    assert f"1/(2C) = {0.5 / C:.4g}" in open_lesson(user, "losses").facts.text()
    replay = open_lesson(user, "smo").found.value
    f = replay.model_at(-1).values(X)[0]
    assert f == pytest.approx(peer.decision_function(X), abs=1e-3)
    path = open_lesson(user, "nu").found.value.path
    assert len(path) > 8
    assert all(errors <= nu + 1e-9 and nu <= support + 1e-9 for errors, nu, support in path)


def test_tune_searches_nu_in_place_of_C(user):
    open_named_blobs(user, "AB", kernel="linear")
    panel = user.tab("Tune")
    user.use_nu()
    user.wait()
    if panel.grid is None:
        user.press(panel.search)
        user.wait()
    user.press(panel.take_best)
    assert panel.grid.best == {"nu": user.model.settings.nu}


def test_the_hard_margin_is_the_end_of_the_slider_for_the_hinge_alone(user):
    cost = user.controls.inputs["C"]
    user.keys("End", on=cost.slider)
    assert (user.document.settings.C, cost.field.text()) == (math.inf, "∞")
    user.keys("Left")
    assert user.document.settings.C == 1e5
    user.type(cost.field, "∞")
    assert cost.slider.value() == cost.slider.maximum()
    user.workspace.change_settings(C=1, loss="squared")
    user.keys("End", on=cost.slider)
    assert user.document.settings.C == 1e5


def test_two_classes_hide_what_is_for_many(user):
    user.press(user.sidebar.unfold)
    parts = [
        user.controls.strategy,
        user.strip,
        user.more.inputs["tie_break"],
        user.switches.switches["ambiguity"],
        user.actions["view-votes"],
        user.tab("Theory").machines,
    ]
    assert all(part.isVisible() for part in parts)
    open_named_blobs(user, "AB", strategy="weston-watkins", kernel="linear")
    assert not any(part.isVisible() for part in parts)
    user.use_nu()  # which the unseen strategy must not forbid
    assert user.model.settings.nu is not None


def test_what_changes_the_figures_is_named_and_one_click_from_off(user):
    open_sample(user, "iris")
    user.workspace.edit(lambda document: document.removed(np.flatnonzero(document.labels == 0)))
    user.workspace.change_axes(log=(0,))
    user.workspace.change_settings(
        class_weight="balanced", loss="logistic", min_recall=("virginica", 0.9)
    )
    user.wait()
    for name, off in (
        ("min_recall", None),
        ("loss", "hinge"),
        ("class_weight", None),
        ("log", ()),
        ("standardize", False),
    ):
        link = user.accuracy.links[name]
        user.press(link)
        assert getattr(user.model.settings, name) == off
        assert not link.isVisible()


def test_the_tabs_give_way_and_nothing_is_cut_off_in_a_small_window(user):
    window = user.window
    open_sample(user, "imbalance")
    wide = user.tabs.width()
    window.resize(1024, 768)
    for tab in TABS.values():
        panel = user.tab(tab.title)
        assert panel.width() <= panel.parentWidget().width(), tab.title
    assert user.tabs.width() < wide
    open_sample(user, "iris")
    toolbar = user.toolbar
    last = toolbar.buttons["view-compare"]
    assert last.isVisible()
    assert last.width() >= last.sizeHint().width()
    window.resize(1280, 720)
    user.wait()
    assert user.tabs.width() == wide
