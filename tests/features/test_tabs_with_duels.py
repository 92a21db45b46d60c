"""The tabs under the triangle and in an open duel, and the way from a mistake to its cause."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmgui import SVM
from svmgui.core.settings import Settings
from svmgui.document.document import document_of
from svmgui.document.fit import fit_document
from svmgui.document.project import Project
from svmgui.document.rows import as_unlabelled
from svmgui.document.verdict import verdict_of
from svmgui.evaluation.validation import cross_validate
from svmgui.features.evaluate import ranking
from svmgui.features.explain import table_row
from svmgui.features.points.columns import CLASS
from svmgui.gui import results
from svmgui.runtime.watch import Watch
from svmgui.tables import Points
from tests.features.duels.tables import tree_document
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

    def held_out(rival):
        others = (validation.fold != validation.fold[row]) & np.isin(y, (y[row], rival))
        alone = SVM(axes="learned", gamma=8, C=100).fit(X[others], y[others] == y[row])
        return alone.decision_function(X[[row]])[0]

    assert held_out(said[row]) > 0  # so it is lost on votes
    victor = min({0, 1, 2, 3} - {y[row]}, key=held_out)
    label, taken, rival = ("abcd"[k] for k in (y[row], said[row], victor))
    assert user.panel.accessibleDescription().endswith(
        f"But this model has seen the row. The model that held it out took it for {taken}. There "
        f"{label} beat {taken}, but lost to {rival} with f\xa0=\xa0−{-held_out(victor):.2f}."
    )
    assert user.panel.verdict.telling_duel.pair == (y[row], victor)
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
    telling = panel.verdict.telling_duel
    assert telling.second == label and telling.value > 0
    assert (telling.first == said) == (strategy != "dag")  # there, a third class puts it out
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
    for place, row, words in [(3, wrong[0], "But"), (2, 152, "A gap in 'v'"), (1, 151, "row 2 is")]:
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


def test_evaluate_keeps_nothing_of_the_last_table(user, gate, monkeypatch):
    open_table(user)
    panel = user.tab("Evaluate")
    assert panel.ranking.bars.ranking and "Accuracy" in panel.summary.text()
    monkeypatch.setattr(results, "cross_validate", lambda data, settings, watch: gate.hold(watch))
    user.workspace.open(Project(tree_document(), panels=user.workspace.panels), "trees")
    user.wait(lambda: user.results.validating.is_working)
    assert panel.isVisible() and panel.summary.text() == "Working…"
    assert not (panel.confusion.isVisible() or panel.roc.isVisible() or panel.ranking.bars.ranking)
    user.results.cancel()


def test_a_slow_ranking_is_on_request_and_can_be_cancelled(user, gate, monkeypatch):
    monkeypatch.setattr(ranking, "_MOST_TERMS", 1000)
    open_table(user)
    part = user.tab("Evaluate").ranking
    assert part.start.isVisible() and part.ranked.value is None
    with monkeypatch.context() as patch:
        patch.setattr(ranking, "_answers", lambda model, rows, watch: gate.hold(watch))
        QTest.mouseClick(part.start, LEFT)
        user.wait(part.progress.isVisible)
        QTest.mouseClick(part.cancel, LEFT)
        user.wait()
    assert not part.progress.isVisible()
    user.press(part.start)
    user.wait()
    assert part.ranked.value.leaders and not part.start.isVisible()


@pytest.mark.parametrize("strategy", ["vote", "eliminate", "dag"])
def test_a_mistake_is_explained_by_a_duel_that_the_label_lost(strategy):
    document = tree_document(tuple("abcdefgh"), strategy=strategy, kernel="linear", C=0.05)
    fit = fit_document(document, Watch())
    validation = cross_validate(fit.data, fit.model.settings)
    indirect = 0
    for row in range(len(document.X)):
        verdict = verdict_of(fit, row, validation)
        for mistake in filter(None, (verdict.mistake, verdict.held_out)):
            assert mistake.lost.first == verdict.label and mistake.lost.value < 0
            if mistake.lost.second != mistake.said:
                indirect += 1
                note = table_row.mistake_note(fit, row, verdict, list("abcdefgh"))
                assert f"to {'abcdefgh'[mistake.lost.second]} with f\xa0=\xa0−" in note
        if first := verdict.mistake or verdict.held_out:
            assert {*verdict.telling_duel.pair} == {*first.lost.pair}
    assert indirect


def test_the_bars_of_a_row_that_is_wrong_only_when_held_out_add_up_to_the_mistake(
    user, monkeypatch
):
    fit = open_table(user, gamma=8, C=100)
    y, said = fit.document.labels, user.results.validation.outcome.predicted
    user.workspace.select(np.flatnonzero((said != y) & (fit.predicted == y))[:1])
    panel, bars = user.tab("Explain"), []
    monkeypatch.setattr(table_row, "_draw_bar", lambda pen, value, *_: bars.append(value))
    panel.grab()
    assert bars[-1] == pytest.approx(panel.verdict.held_out.lost.value)
    assert bars[-1] < 0


def test_rows_that_each_support_a_few_of_many_duels_get_no_hint():
    labels = np.arange(300) % 20
    X = 9 * np.eye(20)[labels] + np.random.default_rng(0).normal(size=(300, 20))
    points = Points(X, labels, [], tuple("abcdefghijklmnopqrstu"), np.arange(300) + 2)
    fit = fit_document(document_of(points, Settings(axes="duels")), Watch())
    assert len(fit.model.support) > 0.9 * 300
    assert fit.hint(None) is None
    narrow = fit_document(fit.document.with_settings(gamma=1e4), Watch(), fit)
    assert narrow.hint(None).remedy.title == "Lower γ"
