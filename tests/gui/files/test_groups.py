"""A table of repeated measurements, in the window."""

import re

import numpy as np

from svmgui.cli import main
from svmgui.gui.files.chooser import Chooser
from svmgui.gui.files.import_dialog import ImportDialog
from tests.gui.user import open_lesson, open_sample
from tests.tables.test_groups import SUBJECTS, TEXTS, table


def test_the_preview_shows_the_group_and_can_drop_it(user, tmp_path):
    table(subject=TEXTS).to_csv(tmp_path / "visits.csv", index=False)
    user.drop(tmp_path / "visits.csv")
    preview = user.dialog(ImportDialog)
    assert preview.group_column.currentText() == "subject"
    user.press(preview.go)
    panel = user.tab("Evaluate")
    assert "on new subjects" in user.score()
    assert "Rows with the same 'subject' stay in one fold." in panel.origin.text()
    user.press(panel.split)
    user.wait()
    test = user.document.test
    assert not set(SUBJECTS[test]) & set(SUBJECTS[~test])
    assert "on new subjects" in panel.summary.text()

    user.menu("choose-columns")
    preview = user.dialog(ImportDialog)
    user.choose(preview.group_column, "None")
    user.wait()
    user.press(preview.go)
    user.wait()
    assert user.document.subjects is None
    assert "on new points" in user.score()


def test_the_choosers_cards_are_scored_on_new_subjects(user, tmp_path):
    marks = np.random.default_rng(1).normal(size=(16, 3))[SUBJECTS].T
    table(subject=SUBJECTS, c=marks[0], d=marks[1], e=marks[2]).to_csv("wide.csv", index=False)
    user.drop(tmp_path / "wide.csv")
    chooser = user.dialog(Chooser)
    assert chooser.group_column.currentText() == "subject"
    assert "the group" in chooser.columns.item(0, 0).text()
    assert "on new subjects" in chooser.baseline.text()
    assert not chooser.cards[0].offer.card.score.beats_guessing
    user.choose(chooser.group_column, "None")
    user.wait()
    assert chooser.cards[0].offer.card.score.value > 0.9
    user.choose(chooser.group_column, "subject")
    user.wait()
    user.press(chooser.go)
    user.wait()
    assert "subject" not in user.document.feature_names
    assert user.document.subjects.tolist() == SUBJECTS.tolist()


def test_one_model_has_one_recall_and_one_count_of_mistakes(user):
    open_sample(user, "overfitting")
    panel = user.tab("Evaluate")
    user.workspace.change_settings(gamma=30)
    user.wait()
    outcome = panel.figures.outcome
    recall = outcome.recall[panel.threshold.wanted.value]
    assert f"recall {recall:.1%}" in panel.threshold.note.text()
    (mistakes,) = re.findall(r"\d+ of 120", panel.summary.text())
    assert mistakes in open_lesson(user, "platt").facts.text()


def test_the_window_and_the_command_line_give_one_accuracy(user, tmp_path, capsys):
    random = np.random.default_rng(3)
    frame = table().assign(a=random.standard_cauchy(128), b=random.standard_cauchy(128))
    frame.to_csv(tmp_path / "tails.csv", index=False)
    user.drop(tmp_path / "tails.csv")
    assert main(["train", "tails.csv"]) == 0
    assert user.results.validation.score.in_full() in capsys.readouterr().out
