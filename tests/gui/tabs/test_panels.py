import csv
import io

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from svmgui import SVM, tune
from svmgui.document.document import lettered_document
from svmgui.document.generators import generate
from svmgui.document.project import Project
from svmgui.document.samples import samples
from svmgui.formats.points_out import csv_text
from svmgui.gui.state import results
from svmgui.gui.tabs import evaluate, explain, points
from svmgui.gui.tabs import tune as tune_tab
from tests.gui.user import LEFT, pixels
from tests.problems import STRATEGIES


def open_sample(user, name):
    user.window.opening.open_sample(samples()[name])
    user.wait()


def open_blobs(user, size, classes, **settings):
    document = lettered_document(*generate("blobs", size, classes, 2 / classes, 0))
    user.workspace.open(Project(document.with_settings(**settings)), "blobs")


def test_the_probe_follows_is_pinned_and_lights_a_duel(user):
    panel = user.tab("Explain")
    user.hover(user.canvas, user.spot((-1.8, 1.3)))
    assert panel.accessibleDescription().endswith("is A. A wins all 3 of its duels.")
    user.keys("X")
    user.hover(user.canvas, user.spot((1, -1)))
    assert panel.explanation.label == 0
    user.drag(user.workspace.probe, (1.3, 1.8))
    assert (panel.explanation.label, len(user.document.X)) == (1, 120)
    index = next(k for k, row in enumerate(panel.rows) if row.duel == (1, 3))
    user.hover(panel, panel.row_rect(index).center())
    viewport = user.canvas.figure().viewport
    line = np.array([viewport.to_point(*place) for place in np.hstack(user.canvas.lit).T])
    assert np.abs(user.model.values(line)[4]).max() < 0.02


def test_a_tie_is_hatched_and_explained(user):
    open_sample(user, "voting-tie")
    user.hover(user.canvas, user.spot((-0.1, -0.2)))
    assert "A, B and C tie on votes; A comes first." in user.tab("Explain").accessibleDescription()
    x, y = user.spot((-0.1, -0.2)).toTuple()
    assert len(np.unique(pixels(user.canvas)[y - 5 : y + 5, x - 5 : x + 5])) == 2
    user.press(user.controls.strategies["eliminate"])
    user.wait()
    assert len(np.unique(pixels(user.canvas)[y - 2 : y + 2, x - 2 : x + 2])) == 1


def test_a_homework_answer_can_be_checked_and_copied(user):
    open_sample(user, "homework")
    panel = user.tab("Points")
    assert panel.formula.text().replace("\xa0", " ") == "f(x, y) = 2 x + 2 y − 3"
    assert "width = 0.70711" in panel.summary.text()
    assert "primal 4,  dual 4\ngap 0" in panel.summary.text()
    user.press(panel.copy)
    user.wait()
    rows = list(csv.DictReader(io.StringIO(QApplication.clipboard().text())))
    assert [float(row["alpha"]) for row in rows] == pytest.approx([0, 2, 2, 4])
    assert [row["role"] for row in rows] == ["outside the margin", *["on the margin"] * 3]
    user.type(user.controls.inputs["C"].field, "1")
    user.wait()
    assert (user.banner.text.text(), user.banner.remedy.text()) == (
        "No point is predicted as B.",
        "Raise C",
    )
    user.press(user.banner.remedy)
    assert user.model.predict(user.document.X).tolist() == [0, 0, 0, 1]


def test_homework_can_be_typed_in(user):
    user.keys("Ctrl+N")
    panel = user.tab("Points")
    for key, x in (("1", "1"), ("2", "3")):
        user.keys(key, on=user.canvas)
        user.press(panel.add)
        user.wait()
        user.type(panel.table.findChildren(QLineEdit)[-1], x)
    user.choose(user.controls.kernel, "Linear")
    user.wait()
    assert panel.summary.text().startswith("y = +1 is B\nw = (1, 0),  b = −2\n")


def test_the_table_sorts_edits_and_is_linked_both_ways(user):
    panel = user.tab("Points")
    table, header = panel.table, panel.table.horizontalHeader()

    def cell(row, column):
        return table.visualRect(panel.model.index(row, column)).center()

    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(cell(0, 1).x(), 5))
    lowest = user.document.X[:, 1].argmin()
    assert panel.model.order[0] == lowest
    QTest.mouseClick(table.viewport(), LEFT, pos=cell(0, 0))
    assert user.workspace.selection.tolist() == [lowest]
    for column, text in ((0, "2,5"), (2, "new")):
        QTest.mouseClick(table.viewport(), LEFT, pos=cell(0, column))
        QTest.mouseDClick(table.viewport(), LEFT, pos=cell(0, column))
        user.type(table.findChildren(QLineEdit)[-1], text)
        user.wait()
    assert user.document.X[lowest, 0] == 2.5
    assert user.document.classes[user.document.labels[lowest]].name == "new"
    user.click(user.document.X[user.document.X[:, 1].argmax()])
    assert table.viewport().rect().contains(cell(119, 0))
    assert panel.model.index(119, 0).data(Qt.ItemDataRole.BackgroundRole) is not None


def test_a_hidden_panel_does_no_work(user, monkeypatch):
    user.tab("Points")
    user.tab("Tune")
    monkeypatch.setattr(points, "inspect", None)
    monkeypatch.setattr(explain, "explain", None)
    user.click((0, 2.5))
    user.hover(user.canvas, user.spot((1, 1)))
    assert len(user.results.current.document.X) == 121


def test_evaluation_names_its_data_and_selects_a_cell(user, monkeypatch):
    monkeypatch.setattr(evaluate, "PATIENT_SECONDS", np.inf)
    open_sample(user, "overfitting")
    assert "far better" in user.banner.text.text()
    panel = user.tab("Evaluate")
    assert panel.figures.outcome.accuracy == user.results.validation.outcome.accuracy
    QTest.mouseClick(panel.confusion, LEFT, pos=panel.confusion.cell_rect(0, 1).center().toPoint())
    assert (
        user.document.labels[user.workspace.selection].tolist()
        == [0] * panel.figures.outcome.confusion[0, 1]
    )
    user.press(panel.split)
    user.wait()
    test = user.document.test
    assert (test.sum(), panel.source.currentText()) == (30, "Test set")
    alone = SVM(gamma=8, C=100, standardize=False).fit(
        user.document.X[~test], user.document.labels[~test]
    )
    assert (
        pytest.approx(alone.predict_proba(user.document.X[test]), abs=1e-3)
        == panel.figures.outcome.probabilities.T
    )
    user.press(panel.rejoin)
    assert not user.document.test.any()


def test_tune_then_test_on_a_second_file(user, tmp_path, monkeypatch):
    monkeypatch.setattr(tune_tab, "PATIENT_SECONDS", np.inf)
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
        grid.accuracy[0, 0] = 0.5
        gate.hold(watch)

    monkeypatch.setattr(tune_tab, "search", one_cell_and_then_held)
    monkeypatch.setattr(tune_tab, "PATIENT_SECONDS", 0)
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


def test_slow_validation_waits_to_be_asked(user, monkeypatch):
    monkeypatch.setattr(results, "PATIENT_SECONDS", 0)
    user.click((0, 2.5))
    user.wait()
    assert user.results.validation is None
    user.press(user.window.status.validate)
    user.wait()
    assert "cross-validated 9" in user.window.status.figures.text()
    monkeypatch.setattr(evaluate, "PATIENT_SECONDS", 0)
    panel = user.tab("Evaluate")
    assert panel.figures is None
    user.press(panel.start)
    user.wait()
    assert len(panel.figures.rows) == 121


def test_a_slow_fit_shows_progress_and_is_cancelled(user, gate, monkeypatch):
    monkeypatch.setattr(results, "fit_document", lambda document, watch, before: gate.hold(watch))
    user.click((0, 2.5))
    user.wait(user.window.status.cancel.isVisible)
    user.press(user.window.status.cancel)
    user.wait()
    assert (user.results.fit, user.banner.remedy.text()) == (None, "Fit again")


def test_the_replay_plays_on_the_canvas(user):
    learn = user.tab("Learn")
    user.pick_tab(learn.topics, 3)
    lesson = learn.pages.currentWidget()
    user.press(lesson.step)
    user.press(lesson.step)
    user.wait()
    assert sorted(user.document.labels[user.workspace.selection]) == [0, 1]
    assert len(user.canvas.backdrop.scene.marks.free) == 2
    QTest.keyClick(lesson.scrubber, Qt.Key.Key_End)
    QTest.keyClick(lesson.scrubber, Qt.Key.Key_Left)
    user.press(lesson.play)
    user.wait()
    assert user.canvas.backdrop.fit.model.machines.norm == pytest.approx(
        user.model.machines.norm, rel=2e-3
    )
    user.tab("Explain")
    assert user.canvas.backdrop.fit.token is user.results.current.token


def test_compare_is_linked_and_a_click_adopts(user):
    user.keys("Ctrl+4")
    user.wait()
    view = user.window.stage.compare
    assert all("cross-validated" in tile.summary.text() for tile in view.tiles[:5])
    user.wheel((0, 0), 2, view.tiles[0].plot)
    user.drag((0, 0), (1, 0), view.tiles[1].plot)
    user.hover(view.tiles[2].plot, user.spot((-1.5, 1.3), view.tiles[2].plot))
    assert {tile.plot.backdrop.order.viewport for tile in view.tiles} == {
        view.tiles[0].plot.figure().viewport
    }
    assert [tile.answer.text() for tile in view.tiles[:5]] == ["→ A"] * 5
    classes = np.array([tile.plot.backdrop.scene.picture.classes & 63 for tile in view.tiles[:5]])
    assert f"{(classes != classes[0]).any(axis=0).mean():.1%}" in view.disagreement.summary.text()
    QTest.mouseClick(view.tiles[4].plot, LEFT)
    assert user.model.settings.strategy == "weston-watkins"
    user.choose(view.setting, "the three losses")
    user.wait()
    assert "hinge loss only" in view.tiles[1].summary.text()
    user.choose(view.setting, "the four kernels")
    user.wait()
    QTest.mouseClick(view.tiles[0].plot, LEFT)
    assert user.model.settings.kernel == "linear"


@pytest.mark.parametrize("classes", [2, 4, 31])
@pytest.mark.parametrize(
    "more",
    [
        *({"strategy": s} for s in STRATEGIES),
        {"loss": "logistic"},
        {"loss": "squared", "strategy": "ovr"},
    ],
    ids=str,
)
def test_every_panel_works_or_says_why(user, classes, more):
    open_blobs(user, 5 * classes + 10, classes, **more)
    user.keys(".", ".", ".")
    assert user.tab("Explain").explanation.probabilities.sum() == pytest.approx(1)
    assert "primal" in user.tab("Points").summary.text()
    evaluation = user.tab("Evaluate")
    if evaluation.start.isVisible():
        user.press(evaluation.start)
        user.wait()
    assert evaluation.figures.outcome.confusion.sum() == len(user.document.X)
    learn = user.tab("Learn")
    smo = more.get("loss", "hinge") == "hinge" and (
        classes == 2 or more["strategy"] != "weston-watkins"
    )
    for index, words in enumerate(["λ = 1/(2C) = 0.05", "line", "A = ", "Step " if smo else "SMO"]):
        user.pick_tab(learn.topics, index)
        assert words in learn.pages.currentWidget().facts.text()
    if classes < 31 or more == {"strategy": "vote"}:
        user.keys("Ctrl+4")
        user.wait()
        assert "% of this view" in user.window.stage.compare.disagreement.summary.text()


def test_what_is_typed_replaces_a_cell_whenever_the_refits_land(user):
    open_sample(user, "homework")
    panel = user.tab("Points")
    user.keys()
    user.press(panel.add)
    for keys in ("7/2", ["Tab"], "4", ["Return"]):
        user.wait()
        user.keys(*keys)
    user.wait()
    assert user.document.X[-1].tolist() == [3.5, 4]


@pytest.mark.parametrize("sorted_by", [None, 1])
def test_a_refit_leaves_half_typed_text_alone(user, sorted_by):
    open_sample(user, "penguins")
    panel = user.tab("Points")
    if sorted_by:
        header = panel.table.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 12, 5))
    user.keys()
    user.press(panel.add)
    assert len(QApplication.focusWidget().text()) <= 4
    user.keys("4")
    user.wait()
    user.keys("1")
    user.keys("Return")
    user.wait()
    assert user.document.X[-1, 0] == 41
    assert (np.diff(user.document.X[panel.model.order, 1]) >= 0).all() == bool(sorted_by)


def test_a_refit_leaves_the_sidebars_editors_alone(user):
    user.click((0, 2.6))
    user.keys("F2", "7")
    user.wait()
    user.keys("8", "Return")
    user.wait()
    assert "78" in [info.name for info in user.document.classes]
    user.keys("Ctrl+A", "2", "Tab", "Tab", on=user.controls.inputs["gamma"].field)
    user.wait()
    user.keys("3", "Return")
    assert (user.model.settings.gamma, user.model.settings.C) == (2, 3)


def test_a_w_of_rounding_noise_is_zero_but_a_small_one_is_not(user):
    open_sample(user, "homework")
    panel = user.tab("Points")
    user.type(user.controls.inputs["C"].field, "1e-6")
    user.wait()
    assert "w = (5e-07, 5e-07)" in panel.summary.text()
    user.type(user.controls.inputs["C"].field, "5")
    user.workspace.edit(lambda document: document.added(np.array([[2.0, 500]]), 0))
    user.wait()
    assert "w = (0, 0),  b = −1\n‖w‖ = 0: " in panel.summary.text()
    assert "gap 0" in panel.summary.text().splitlines()
    assert panel.formula.text() == "f(x, y) = −1"


def test_weston_watkins_names_its_scores_and_keeps_the_margin_in_sight(user):
    open_sample(user, "penguins")
    user.press(user.controls.strategies["weston-watkins"])
    panel = user.tab("Points")
    table, across = panel.table, Qt.Orientation.Horizontal
    assert panel.machines.currentText() == "Score of Adelie"
    assert "gap 0" in panel.summary.text().splitlines()
    titles = {panel.model.headerData(k, across): k for k in panel.model.shown_columns()}
    for title in ("bill\nlength\n(mm)", "α", "y·duel"):
        assert (
            table.columnViewportPosition(titles[title]) + table.columnWidth(titles[title])
            <= table.viewport().width()
        )
        assert table.columnWidth(titles[title]) > table.fontMetrics().size(0, title).width()
    assert table.horizontalHeader().height() >= 3 * table.fontMetrics().height()


def test_an_opened_model_shows_alpha_and_f_and_no_blank_column(user, tmp_path):
    open_sample(user, "homework")
    user.export(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    panel = user.tab("Points")
    shown = [k for k in range(panel.model.columnCount()) if not panel.table.isColumnHidden(k)]
    assert [[panel.model.index(row, k).data() for k in shown] for row in range(3)] == [
        ["1", "0", "A", "2", "-1"],
        ["0", "1", "A", "2", "-1"],
        ["1", "1", "B", "4", "1"],
    ]
    assert "w = (2, 2),  b = −3" in panel.summary.text()


def test_tune_names_the_weighting_before_a_search(user, monkeypatch):
    monkeypatch.setattr(tune_tab, "PATIENT_SECONDS", 0)
    panel = user.tab("Tune")
    user.press(user.window.sidebar.unfold)
    for weights, words in (("Balanced", "BALANCED ACCURACY"), ("Equal", "ACCURACY")):
        user.choose(user.window.sidebar.more.weights, weights)
        user.wait()
        assert (panel.grid, panel.title.text()) == (None, f"CROSS-VALIDATED {words}, %")


def test_tabs_and_topics_are_picked_by_id(user):
    user.window.tabs.pick("learn")
    learn = user.window.tabs.current_panel()
    learn.pick("kernel-trick")
    assert learn.topics.tabText(learn.topics.currentIndex()) == "Kernel trick"
    user.pick_tab(learn.topics, 2)
    user.keys("Alt+2")
    assert (learn.picked, user.window.tabs.picked) == ("platt", "points")


def test_a_point_on_the_boundary_is_said_to_be_there(user):
    open_sample(user, "homework")
    for nudge in (-1e-13, 1e-13):
        user.workspace.move_probe((0.75, 0.75 + nudge), pinned=True)
        assert "f = 0: the point is on the boundary" in user.tab("Explain").accessibleDescription()
