"""One duel of a triangle, opened on the canvas as a document of two classes."""

import numpy as np
import pytest
from sklearn.datasets import make_classification

import svmgui
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import Fit
from svmgui.document.look import Panels
from svmgui.document.project import Project, parse_project, project_text
from svmgui.gui.files.chooser import Chooser
from svmgui.tables import Points


def with_duels(**settings):
    X, y = make_classification(
        150, 6, n_informative=4, n_classes=4, n_clusters_per_class=1, random_state=0
    )
    names = (*"uvwxyz", "kind")
    points = Points(X, np.array(list("abcd"))[y], [], names, np.arange(len(y)) + 2)
    return document_of(points, Settings(axes="duels", **settings))


def open_duels(user, **settings):
    user.workspace.open(Project(with_duels(**settings), panels=Panels("learn")), "table")
    user.wait()
    return user.results.current


@pytest.mark.parametrize("settings", [{}, {"class_weight": {"a": 3.0, "d": 0.5}}, {"nu": 0.3}])
def test_the_canvas_shows_the_very_machine_of_the_whole(user, settings):
    whole = open_duels(user, **settings)
    assert not user.canvas.isVisible()
    user.keys(".", ".")
    assert user.workspace.look.duel == (0, 2)
    assert user.results.current is None or user.results.current.document is user.document
    (f,) = user.model.values(user.document.X)
    assert f == pytest.approx(whole.model.values(user.document.rows)[1], abs=1e-9)
    assert user.shown_classes(user.document.X[[f.argmax(), f.argmin()]]) == ["a", "c"]
    assert not user.strip.isVisible()
    assert user.document.plane is whole.model.plane.each[1]
    assert user.status.figures.text().startswith("This duel alone")
    assert not user.workspace.modified
    user.keys("Esc")
    user.wait()
    assert user.results.current is whole
    assert user.results.validation.duel_errors.shape == (6,)


def test_a_setting_reaches_all_the_duels_and_keeps_their_planes(user):
    before = open_duels(user)
    user.keys(".")
    user.type(user.controls.inputs["C"].field, "2")
    assert user.model.settings.C == 2
    assert user.workspace.look.duel == (0, 1)
    user.keys("Esc", on=user.canvas)
    assert user.model.settings.C == 2
    assert user.model.plane.each == before.model.plane.each


def test_the_selection_follows_its_rows_and_cannot_be_deleted_from_a_duel(user):
    whole = open_duels(user).document
    row = np.flatnonzero(whole.labels == 1)[7]
    user.workspace.select(np.array([row]))
    user.keys(".")
    user.wait()
    assert (user.document.rows[user.workspace.selection] == whole.rows[[row]]).all()
    assert user.workspace.probe == pytest.approx(user.document.X[user.workspace.selection[0]])
    user.keys("Del", on=user.canvas)
    assert "while one duel is open" in user.banner.text.text()
    assert user.workspace.whole is whole
    user.keys("Esc", "Del")
    assert (user.document.rows == np.delete(whole.rows, row, axis=0)).all()
    assert user.workspace.look.row is None
    user.keys(".", "Ctrl+Z")
    user.wait()
    assert user.workspace.shows_triangle
    assert len(user.document.X) == len(whole.X)


def test_an_export_from_an_open_duel_is_the_whole_model(user, tmp_path):
    whole = open_duels(user)
    user.keys(".")
    user.export(tmp_path / "model.json")
    svm = svmgui.load_model(tmp_path / "model.json")
    expected = whole.model.values(whole.document.X).T
    assert svm.machine_values(whole.document.rows) == pytest.approx(expected)


def test_a_project_keeps_the_open_duel_and_the_picked_row(user):
    whole = open_duels(user).document
    user.workspace.select(np.array([5]))
    user.keys(",")
    project = parse_project(project_text(user.workspace.project).encode())
    assert (project.look.duel, project.look.row) == ((2, 3), 5)
    assert project.document.has_duels
    assert (project.document.X == whole.X).all()
    user.workspace.open(project, "again")
    assert user.model.classes.tolist() == ["d", "c"]


def test_the_sidebar_switches_between_one_plane_and_many(user):
    open_duels(user)
    assert not user.controls.strategy.model().item(0).isEnabled()
    user.choose(user.axes.kind, "Learned axes")
    user.wait()
    user.use_strategy("ovr")
    assert len(user.model.machines.bias) == 4
    assert user.canvas.backdrop.fit.document is user.document
    user.choose(user.axes.kind, "A plane for each duel")
    assert (len(user.model.machines.bias), user.model.settings.strategy) == (6, "vote")
    user.keys("Ctrl+Z")
    assert len(user.model.machines.bias) == 4


def test_classes_may_go_until_one_duel_is_left_or_none(user):
    open_duels(user)
    for machines in 3, 1:
        user.keys("Shift+Del")
        assert len(user.model.machines.bias) == machines
    user.keys(".")
    assert user.model.classes.tolist() == ["c", "d"]
    user.keys("Esc", "Shift+Del")
    user.wait()
    assert user.results.fit is None


def test_an_open_duel_never_replaces_the_whole_table(user):
    whole = open_duels(user).document
    user.keys(".")
    duel = user.document
    for edited in (duel, duel.with_settings(C=2), duel.removed(np.arange(3))):
        assert not user.workspace.edit(lambda _, edited=edited: edited)
        assert user.workspace.whole is whole


def test_other_columns_are_chosen_for_the_whole_table(user):
    whole = open_duels(user).document
    user.keys(".")
    user.menu("choose-columns")
    chooser = user.dialog(Chooser)
    user.wait()
    user.press(chooser.cards[0])
    user.press(chooser.go)
    user.wait()
    assert (user.document.settings.axes, user.workspace.look.duel) == ("learned", None)
    assert np.array_equal(user.document.rows, whole.rows)


def test_asking_for_the_folds_lets_a_calibration_go_on(user, gate, monkeypatch):
    def calibrated(fit, watch, usual=Fit.calibrated):
        begun.append(fit)
        gate.hold(watch)
        return usual(fit, watch)

    begun = []
    monkeypatch.setattr(Fit, "calibrated", calibrated)
    user.workspace.open(Project(with_duels()), "table")
    user.wait(gate.reached.is_set)
    user.results.validate()
    gate.opened.set()
    user.wait()
    assert len(begun) == 1
    assert user.model.platt is not None
