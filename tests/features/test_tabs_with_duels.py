"""The tabs under the triangle and in an open duel, and the way from a mistake to its cause."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmgui import SVM
from svmgui.document.project import Project
from svmgui.document.rows import as_unlabelled
from svmgui.features.explain import table_row
from svmgui.features.points.columns import CLASS
from tests.gui.test_open_duel import with_duels
from tests.gui.user import LEFT, click_cell, copied_rows, open_lesson


def open_table(user, document=None, **settings):
    user.workspace.open(Project(document or with_duels(**settings)), "table")
    user.wait()
    return user.results.current


def with_rows_to_classify():
    """The first two are copies of points, and the third has a gap."""
    document = with_duels()
    rows = as_unlabelled(document, np.arange(3))
    rows.features[2, 1] = np.nan
    return replace(document, unlabelled=rows)


def click_confusion(user, panel, true, said):
    spot = panel.confusion.cell_rect(true, said).center().toPoint()
    QTest.mouseClick(panel.confusion, LEFT, pos=spot)
    user.wait()


def texts_of(panel, place):
    return [panel.model.index(place, column).data() for column in range(5)]


def test_a_cell_leads_to_a_row_that_is_wrong_only_out_of_fold_and_to_its_duel(user):
    fit = open_table(user, gamma=8, C=100)
    assert "Pick a row" in user.tab("Explain").accessibleDescription()
    X, y, validation = fit.document.rows, fit.document.labels, user.results.validation
    said = validation.outcome.predicted
    row = np.flatnonzero((said != y) & (fit.predicted == y))[0]
    in_cell = np.flatnonzero((y == y[row]) & (said == said[row])).tolist()
    assert len(in_cell) > 1
    evaluation = user.tab("Evaluate")
    assert not (evaluation.to_row.isVisible() or evaluation.threshold.isVisible())
    for wanted in [*in_cell, *in_cell[: in_cell.index(row) + 1]]:
        click_confusion(user, evaluation, y[row], said[row])
        assert user.workspace.look.row == wanted
    user.press(evaluation.to_row)
    user.wait()
    others = (validation.fold != validation.fold[row]) & np.isin(y, (y[row], said[row]))
    alone = SVM(axes="learned", gamma=8, C=100).fit(X[others], y[others] == y[row])
    f = f"{alone.decision_function(X[[row]])[0]:+.2f}".replace("-", "−")
    label, rival = "abcd"[y[row]], "abcd"[said[row]]
    assert user.panel.accessibleDescription().endswith(
        f"But this model has seen the row. The model that held it out took it for {rival}, "
        f"with f\xa0=\xa0{f} for {label} against {rival}."
    )
    assert user.panel.verdict.telling_duel.pair == (y[row], said[row])
    user.press(user.tab("Evaluate").to_duel)
    user.wait()
    assert {*user.workspace.look.duel} == {y[row], said[row]}
    assert user.workspace.probe == pytest.approx(user.model.project(X[[row]])[0])
    assert evaluation.figures.outcome.classes == 2
    assert evaluation.ranking.ranked.value.rows == len(user.document.X)
    assert not (evaluation.to_duel.isVisible() or evaluation.threshold.isVisible())


@pytest.mark.parametrize("strategy", ["vote", "eliminate", "dag"])
def test_a_wrong_rows_duels_come_closest_first_and_one_lights_and_opens(user, strategy):
    fit = open_table(user, strategy=strategy, kernel="linear", C=0.01)
    row = np.flatnonzero(fit.predicted != fit.document.labels)[0]
    label, said = fit.document.labels[row], fit.predicted[row]
    user.workspace.select(np.array([row]))
    panel = user.tab("Explain")
    assert f"is {'abcd'[said]}." in panel.accessibleDescription()
    assert f"But its label is {'abcd'[label]}." in panel.accessibleDescription()
    assert panel.verdict.telling_duel.pair == (said, label)
    values = fit.model.values(fit.document.X[[row]])[:, 0]
    pairs = zip(fit.model.machines.sides.tolist(), values, strict=True)
    own = sorted((f if a == said else -f, (a, b)) for (a, b), f in pairs if said in (a, b))
    places = [k for k, each in enumerate(panel.rows) if each.duel][:3]
    assert [panel.rows[k].duel for k in places] == [pair for _, pair in own]
    lit, (_, pair), spot = [], own[1], panel.row_rect(places[1]).center()
    user.workspace.duel_lit.connect(lit.append)
    user.hover(panel, spot)
    assert lit == [pair]
    QTest.mouseClick(panel, LEFT, pos=spot)
    user.wait()
    assert user.workspace.look.duel == pair
    assert abs(panel.explanation.duels[0].value) == pytest.approx(abs(own[1][0]))


def test_the_duel_of_a_mistake_is_listed_though_others_are_closer(user, monkeypatch):
    monkeypatch.setattr(table_row, "_MOST_DUELS", 2)
    document = with_duels()
    open_table(user, document)
    user.workspace.select(np.array([0]))
    farthest = user.tab("Explain").verdict.duels[-1]
    wrong = replace(document.relabelled(np.array([0]), farthest.second), test=np.arange(150) == 0)
    open_table(user, wrong)
    user.workspace.select(np.array([0]))
    user.wait()
    assert user.panel.verdict.telling_duel == user.panel.verdict.duels[-1]
    assert {*[row.duel for row in user.panel.rows if row.duel][1]} == {*farthest.pair}


def test_points_lists_the_rows_to_classify_and_the_mistakes_first_and_picks_a_row(user):
    fit = open_table(user, with_rows_to_classify())
    panel = user.tab("Points")
    y, held_out = fit.document.labels, user.results.validation.outcome.predicted
    wrong = np.flatnonzero((fit.predicted != y) | (held_out != y)).tolist()
    assert panel.model.order[: 3 + len(wrong)].tolist() == [150, 151, 152, *wrong]
    assert texts_of(panel, 1)[:4] == ["row 2", "", "abcd"[fit.predicted[1]], ""]
    assert texts_of(panel, 2)[2] in list("abcd")  # a gap costs no prediction
    assert "✗" in "".join(texts_of(panel, 3))
    assert not (panel.figures.isVisible() or panel.add.isVisible())
    copied = copied_rows(user, panel)
    points = panel.model.order[3:]
    assert [row["predicted"] for row in copied] == ["abcd"[k] for k in fit.predicted[points]]
    assert [row["held out"] for row in copied] == ["abcd"[k] for k in held_out[points]]
    for place, row, words in [(3, wrong[0], "But"), (2, 152, "no class"), (1, 151, "row 2 is")]:
        click_cell(user.tab("Points"), place)
        assert user.workspace.look.row == row
        assert words in user.tab("Explain").accessibleDescription()
    assert (
        texts_of(user.tab("Points"), 1)[4] == f"{user.tab('Explain').verdict.duels[0].value:+.2f}"
    )


def test_an_opened_model_explains_the_rows_that_it_classifies(user, tmp_path):
    document = with_duels()
    svm = SVM(axes="duels").fit(document.rows, document.labels)
    svm.save(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    rows = with_rows_to_classify().unlabelled
    user.workspace.edit(lambda model: replace(model, unlabelled=rows), also_of_model=True)
    panel = user.tab("Points")
    assert [texts_of(panel, k)[2] for k in (0, 1)] == [*map(str, svm.predict(document.rows[:2]))]
    assert panel.model.columns[-1].title == "column 6"
    click_cell(panel, 1)
    explanation = user.tab("Explain").explanation
    assert explanation.probabilities == pytest.approx(svm.predict_proba(document.rows[[1]])[0])
    user.keys(".")
    user.wait()
    assert len(user.panel.explanation.duels) == 1


def test_points_and_learn_work_in_an_open_duel_whose_cells_cannot_be_edited(user):
    whole = open_table(user).document
    panel = user.tab("Points")
    user.keys(".")
    user.wait()
    assert panel.model.rowCount() == np.isin(whole.labels, (0, 1)).sum()
    assert "primal" in panel.figures.summary.text()
    assert not panel.figures.swap.isVisible()
    assert not panel.model.flags(panel.model.index(0, CLASS)) & Qt.ItemFlag.ItemIsEditable
    click_cell(panel, 0, CLASS)
    assert "α = " in panel.case.text().replace("\xa0", " ")
    picked = user.document.rows[user.workspace.selection[0]]
    topics = {"losses": "λ = ", "kernel-trick": "plane", "platt": "P = 1 / (1 + ", "smo": "Step "}
    for name, words in topics.items():
        assert words in open_lesson(user, name).facts.text()
    user.tab("Points")
    user.keys("Esc", on=user.canvas)
    user.wait()
    assert panel.model.rowCount() == 150
    assert (whole.rows[user.workspace.look.row] == picked).all()
