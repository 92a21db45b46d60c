"""Honest figures in the window, suspect rows, and the threshold."""

import csv

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from sklearn import metrics

from svmgui import SVM, SvmguiError, cross_validate, read_points, tune
from svmgui.core.fitting import threshold
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.settings import Settings
from svmgui.document.document import document_of, lettered_document
from svmgui.document.project import Project
from svmgui.evaluation import validation
from svmgui.exports.rows import csv_text
from svmgui.features.evaluate.threshold import parse_share, trade_off
from svmgui.gui import late, results
from tests.gui.user import LEFT, PLAIN, open_lesson, open_sample
from tests.problems import clouds


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", np.inf)


def open_rare(user, sizes=(300, 60), gap=2.0, **settings):
    y = np.repeat([0, 1], sizes)
    X = np.random.default_rng(0).normal(size=(len(y), 2)) + np.outer(y, [gap, 0])
    user.workspace.open(Project(lettered_document(X, y).with_settings(**settings)), "rare")
    user.wait()


def test_learned_axes_claim_nothing_on_noise(user):
    X = np.random.default_rng(0).normal(size=(50, 60))
    table = csv_text([*(f"c{k}" for k in range(50)), "kind"], [*X, ["a", "b"] * 30])
    points = read_points(table.encode(), features="all")
    user.workspace.open(Project(document_of(points, Settings(axes="learned"))), "noise")
    panel, status = user.tab("Evaluate"), user.status.figures
    assert "its own points" not in status.text()
    assert "Guessing could score as much" in user.score()
    assert "gives 50.0%, so this is no better than guessing" in panel.summary.text()
    assert panel.suspects.list.count() == 0


def test_the_corrected_score_is_shown_while_the_tuned_settings_stand(user):
    open_sample(user, "overfitting")
    panel = user.tab("Tune")
    user.choose(panel.goal, "ROC area")
    user.wait()
    peer = tune(SVM(standardize=False), user.document.X, user.document.labels, metric="auc")
    assert panel.grid.scores == pytest.approx(peer.scores)
    assert "search" not in user.score()
    user.press(panel.take_best)
    assert peer.expected_accuracy.in_full() in user.tab("Evaluate").summary.text()
    assert user.score().startswith(str(peer.expected_accuracy))
    assert "luck in the search" in user.score()
    assert peer.expected_accuracy.in_full() in user.accuracy.toolTip()
    user.click((0, 0))
    user.wait()
    assert user.score().endswith("new points (cross-validated)")


def test_a_suspect_is_selected_and_exported(user, tmp_path):
    user.workspace.edit(lambda document: document.relabelled([3], 3))
    suspects = user.tab("Evaluate").suspects
    place = suspects.list.visualItemRect(suspects.list.item(0)).center()
    QTest.mouseClick(suspects.list.viewport(), LEFT, pos=place)
    assert user.workspace.selection.tolist() == [3]
    user.press(suspects.export)
    user.name_file(tmp_path / "rows.csv")
    user.wait()
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    peer = cross_validate(SVM(standardize=False), user.document.X, user.document.labels)
    assert [float(row["P(A)"]) for row in rows] == pytest.approx(peer.probabilities[:, 0])
    assert (rows[3]["suspect"], rows[3]["predicted"], rows[4]["suspect"]) == ("yes", "A", "no")


def test_a_drag_moves_the_boundary_as_one_step_with_no_more_folds(user, monkeypatch):
    open_rare(user)
    panel = user.tab("Evaluate")
    chart, before = panel.threshold.chart, user.document

    def spot(recall):
        return chart.mapFromScene(chart.plotItem.vb.mapViewToScene(QPointF(recall, 0.5)))

    with monkeypatch.context() as patch:
        patch.setattr(results.Results, "_refine", lambda *_, **__: None)
        patch.setattr(threshold, "held_out_duels", None)
        QTest.mousePress(chart.viewport(), LEFT, PLAIN, spot(0.3))
        shifts = [user.model.shift]
        for recall in (0.6, 0.9):
            QTest.mouseMove(chart.viewport(), spot(recall))
            shifts.append(user.model.shift)
    QTest.mouseRelease(chart.viewport(), LEFT, PLAIN, spot(0.9))
    user.results.validate()  # which the patch has held back
    peer = SVM(standardize=False, min_recall=(1, 0.9)).fit(before.X, before.labels)
    assert shifts == sorted(set(shifts))
    assert user.model.values(before.X)[0] == pytest.approx(peer.decision_function(before.X))
    assert "moved to catch 90% of B" in panel.summary.text()
    user.keys("Ctrl+Z")
    assert (user.document.settings, user.model.shift) == (before.settings, 0)


def test_nothing_on_screen_is_false_under_a_moved_threshold(user):
    open_rare(user, kernel="linear")
    optimum = user.tab("Points").figures.summary.text()
    lessons = [open_lesson(user, name).facts.text() for name in ("losses", "platt", "smo", "nu")]
    assert user.canvas.backdrop.scene.marks.geometry
    part = user.tab("Evaluate").threshold
    user.type(part.share, "catch 95%")
    assert user.model.shift > 0.5
    scene = user.canvas.backdrop.scene
    assert scene.marks.geometry is None
    assert {stroke for stroke, _ in scene.picture.lines} == {"boundary"}
    assert [caption.text for caption in scene.picture.captions] == ["catch 95% of B"]
    assert user.accuracy.links["min_recall"].isVisible()
    assert user.tab("Points").figures.summary.text().startswith(optimum + "\nThese figures")
    assert [
        open_lesson(user, name).facts.text() for name in ("losses", "platt", "smo", "nu")
    ] == lessons
    assert user.tab("Theory").unmoved.isVisible()
    assert "is added in order to catch" in user.tab("Explain").accessibleDescription()
    user.press(user.banner.remedy)
    assert user.model.shift == 0


def test_the_share_field_refuses_nonsense_and_follows_the_class(user):
    open_rare(user)
    part = user.tab("Evaluate").threshold
    user.type(part.share, "150")
    assert "share to catch" in user.banner.text.text()
    user.type(part.share, "0.8")
    user.wait()
    user.choose(part.wanted, "A")
    assert (user.model.settings.min_recall, part.share.text()) == (("A", 0.8), "80%")
    user.press(part.off)
    assert (user.model.shift, part.share.text()) == (0, "")
    open_sample(user, "iris")
    assert not part.isVisible()


def test_a_neglected_rare_class_leads_to_balanced_weights(user):
    open_rare(user, (3000, 100), 1.8, kernel="linear")
    part = user.tab("Evaluate").threshold
    user.type(part.share, "90")
    unweighted = np.mean(user.model.predict(user.document.X))
    user.press(part.balance)
    assert np.mean(user.model.predict(user.document.X)) < unweighted / 1.5
    assert not part.balance.isVisible()


def test_a_slow_curve_waits_to_be_asked(user, monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", 0)
    open_rare(user)
    part = user.tab("Evaluate").threshold
    assert not part.chart.isVisible()
    user.press(part.start)
    user.wait()
    assert part.chart.isVisible()
    assert part.note.text().startswith("Cross-validated recall ")


@pytest.mark.parametrize("wish", [None, ("A", 0.8), ("B", 0.9)])
def test_the_dot_lies_on_the_curve_and_is_the_confusion_matrixs(user, wish):
    open_rare(user, (60, 25), 1.0, gamma=3, C=10, min_recall=wish)
    panel = user.tab("Evaluate")
    k, confusion = panel.threshold.wanted.value, panel.figures.outcome.confusion
    recall, precision = (
        confusion[k, k] / confusion[k].sum(),
        confusion[k, k] / confusion[:, k].sum(),
    )
    curve, dot = (item.getData() for item in panel.threshold.chart.getPlotItem().listDataItems())
    assert np.ravel(dot) == pytest.approx([recall, precision])
    on_the_rule = curve[1][np.isclose(curve[0], recall)]
    assert on_the_rule.min() <= precision <= on_the_rule.max()
    assert f"Cross-validated recall {recall:.1%}, precision {precision:.1%}" in (
        panel.threshold.note.text()
    )


def test_the_curve_keeps_still_during_a_drag(user):
    open_rare(user, (60, 25), 1.0)
    chart = user.tab("Evaluate").threshold.chart

    def drawn():
        return [np.array(item.getData()) for item in chart.getPlotItem().listDataItems()]

    before, _ = drawn()
    spot = chart.mapFromScene(chart.plotItem.vb.mapViewToScene(QPointF(0.9, 0.5)))
    QTest.mousePress(chart.viewport(), LEFT, PLAIN, spot)
    user.wait()
    curve, dot = drawn()
    assert np.array_equal(curve, before)
    assert dot[0] == pytest.approx(0.9)
    QTest.mouseRelease(chart.viewport(), LEFT, PLAIN, spot)
    user.wait()
    assert drawn()[1][0] == pytest.approx(user.results.validation.outcome.recall[1])


@pytest.mark.parametrize("wanted", [0, 1])
def test_the_precision_recall_curve_equals_scikit_learns(wanted):
    data = dataset_of(*clouds((80, 20), 1.5, 0))
    found = validation.cross_validate(data, Settings(min_recall=(wanted, 0.9)))
    values = found.values if wanted else -found.values
    precision, recall, _ = metrics.precision_recall_curve(found.outcome.truth == wanted, values)
    curve = trade_off(found, wanted)
    assert curve.precision == pytest.approx(precision[-2::-1])
    assert curve.recall == pytest.approx(recall[-2::-1])
    reached = found.outcome.recall[wanted], found.outcome.precision[wanted]
    assert reached in zip(curve.recall, curve.precision, strict=True)


def test_a_share_is_read_as_people_write_it():
    assert {parse_share(text) for text in ("catch 90%", "90 %", "90", "0.9", ",9")} == {0.9}
    assert (parse_share("1"), parse_share("1%")) == (1, 0.01)
    for text in ("0", "101", "-5", "most", "nan"):
        with pytest.raises(SvmguiError, match="share to catch"):
            parse_share(text)
