"""The Tune tab."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from svmgui import SVM, cross_validate, tune
from svmgui.document.samples import generate
from svmgui.exports.rows import csv_text
from svmgui.features.tune import panel as tune_tab
from svmgui.features.tune.panel import cells_of
from svmgui.features.tune.search import empty_grid
from svmgui.gui import late
from tests.gui.duels import DUELS, count_planes, open_duels, table
from tests.gui.user import LEFT


def test_tune_then_test_on_a_second_file(user, tmp_path, monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", np.inf)
    for name, size, seed in (("train", 100, 0), ("test", 400, 1)):
        X, y = generate("moons", size, 2, 0.3, seed)
        (tmp_path / name).write_text(csv_text(["u", "v", "class"], [*X.T, y]))
    user.drop(tmp_path / "train")
    panel, scaling = user.tab("Tune"), user.document.scaling
    expected = tune(SVM(standardize=scaling), user.document.X, user.document.labels)
    assert (panel.grid.accuracy == expected.accuracy).all()
    user.hover(panel.map, panel.map.cell_rect(10, 9).center().toPoint())
    assert (user.canvas.backdrop.fit.model.settings.gamma, user.document.settings.gamma) == (
        100,
        0.5,
    )
    assert user.banner.text.text().startswith("Preview of C = 1000")
    grid = panel.grid
    QTest.mouseClick(panel.map, LEFT, pos=panel.map.cell_rect(0, 0).center().toPoint())
    assert user.model.settings.C == 0.01
    user.press(panel.take_best)
    assert user.model.settings.as_dict().items() >= expected.best.items()
    assert panel.grid is grid
    panel = user.tab("Evaluate")
    user.press(panel.load)
    user.name_file(tmp_path / "test")
    user.wait()
    assert (len(panel.figures.rows), user.document.scaling) == (400, scaling)
    assert panel.figures.outcome.accuracy > 0.93


def test_an_edit_during_a_search_drops_it(user, gate, monkeypatch):
    def one_cell_and_then_held(data, settings, grid, watch):
        grid.scores[0, 0] = 0.5
        gate.hold(watch)

    monkeypatch.setattr(tune_tab, "search", one_cell_and_then_held)
    monkeypatch.setattr(late, "PATIENT_SECONDS", 0)
    panel = user.tab("Tune")
    user.press(panel.search)
    user.wait(panel.take_best.isEnabled)
    user.keys("Alt+1", "Alt+4")
    assert panel.search.text() == "Search"
    user.press(panel.search)
    user.wait(panel.take_best.isEnabled)
    assert panel.search.text() == "Cancel"
    user.keys("B")
    user.click((0, 0))
    assert (panel.grid, panel.map.cells, panel.take_best.isEnabled()) == (None, None, False)


def test_tune_names_the_weighting_before_a_search(user, monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", 0)
    panel = user.tab("Tune")
    user.press(user.sidebar.unfold)
    for weights, words in (("Balanced", "balanced accuracy"), ("Equal", "accuracy")):
        user.choose(user.more.inputs["class_weight"], weights)
        user.wait()
        assert (panel.grid, panel.title.text()) == (None, f"Cross-validated {words}, %")


def test_a_cell_drops_only_a_leading_zero(user):
    training = user.document.training
    grid = empty_grid(training.data, training.settings, metric="log-loss")
    grid.scores[:2, 0] = [0.25, 10.5]
    texts = cells_of(grid, grid.scores, training.settings).texts
    assert (texts[0][0], texts[1][0]) == (".25", "10.50")


@pytest.mark.parametrize("settings", [{}, {"nu": 0.5}])
def test_duels_are_tuned_on_planes_that_are_learned_once(user, monkeypatch, settings):
    monkeypatch.setattr(late, "PATIENT_SECONDS", np.inf)
    open_duels(user, kernel="linear", **settings)
    learned = count_planes(monkeypatch)
    panel = user.tab("Tune")
    user.hover(panel.map, panel.map.cell_rect(8, 0).center().toPoint())
    assert user.results.preview[0].model.settings.as_dict().items() >= panel.grid.cell(8, 0).items()
    assert len(learned) == 5 * DUELS
    svm = SVM(axes="duels", kernel="linear", **settings | panel.grid.cell(8, 0))
    assert panel.grid.scores[8, 0] == pytest.approx(cross_validate(svm, *table()).score)


def test_an_open_duels_score_is_never_the_whole_models(user, monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", np.inf)
    open_duels(user, kernel="linear")
    panel = user.tab("Tune")
    user.press(panel.take_best)
    user.wait()
    whole = panel.grid
    assert not panel.scope.isVisible()
    user.workspace.open_duel((0, 1))
    user.wait()
    assert panel.grid.expected > 0.99 > whole.expected
    assert "a vs b alone" in panel.scope.text()
    assert "a vs b alone" in panel.map.legend.caption
    assert user.results.expected is None
    user.keys("Esc")
    user.wait()
    assert panel.grid is whole
    assert user.results.expected == whole.expected_accuracy
