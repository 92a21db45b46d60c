"""The best pair keeps the rows whose gaps are in other columns."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from svmgui.cli import main
from svmgui.document.project import Project, parse_project, project_text
from svmgui.document.rechoosing import own_reading
from svmgui.document.recipes import as_python
from svmgui.document.rows import as_unlabelled, points_csv, points_libsvm
from svmgui.features.points.columns import DETAILS, columns_of
from svmgui.gui.files.chooser import Chooser
from svmgui.runtime.errors import SvmguiError
from tests.gui.files.test_chooser import open_card, tick
from tests.gui.user import click_item
from tests.mixed_table import mixed_table


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Of 100 rows, 4 lack a column of the pair, and 20 more lack another."""
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 4)), columns=[*"abcd"])
    table["class"] = np.where(table.b + table.d > 0, "p", "q")
    table.loc[:9, "a"] = table.loc[10:19, "c"] = table.loc[96:, "b"] = np.nan
    table.to_csv("gaps.csv", index=False)
    return tmp_path / "gaps.csv"


@pytest.fixture
def opened(user, path):
    user.drop(path)
    open_card(user, user.dialog(Chooser), "pair")
    return user.document


def test_the_command_line_trains_tests_and_predicts_on_them(path, capsys):
    assert main(["train", "gaps.csv", "--axes", "pair", "--test", "gaps.csv", "-o", "m.json"]) == 0
    out, err = capsys.readouterr()
    assert "96 in 2 classes" in out and "b and d" in out and "(of 96 points)" in out
    assert err.count("Skipped 4 rows") == 2
    assert main(["predict", "m.json", "gaps.csv"]) == 0
    answers = [line.split(",")[4] for line in capsys.readouterr().out.splitlines()[1:]]
    assert [bool(answer) for answer in answers] == [True] * 96 + [False] * 4


def test_each_fold_still_chooses_among_the_columns_with_gaps(tmp_path, capsys):
    random = np.random.default_rng(0)
    values = random.normal(size=(120, 40))
    values[np.arange(40), np.arange(40)] = np.nan
    noise = pd.DataFrame(values).add_prefix("c").assign(kind=["p", "q"] * 60)
    noise.to_csv(tmp_path / "noise.csv", index=False)
    assert main(["train", str(tmp_path / "noise.csv"), "--axes", "pair"]) == 0
    out = capsys.readouterr().out
    assert "118 in 2 classes" in out and "chosen from 40" in out
    assert "no better than guessing" in out


def test_the_chooser_counts_the_rows_of_the_picked_card(user, path):
    user.drop(path)
    chooser = user.dialog(Chooser)
    for kind, size in (("pair", "96 rows, 4 skipped"), ("learned", "100 rows, none skipped")):
        user.press(next(card for card in chooser.cards if card.offer.card.kind == kind))
        assert chooser.size_note.text() == size


def test_the_window_trains_and_tests_on_them(user, path, opened):
    assert len(opened.X) == 96
    assert user.results.validation.score.value > 0.85
    user.opening.open_test_set(path)
    user.wait()
    assert user.document.test.sum() == 96


def test_a_gap_stays_a_gap_wherever_the_rows_go(user, opened):
    stored = parse_project(project_text(Project(opened)).encode()).document
    assert np.array_equal(stored.rows, opened.rows, equal_nan=True)
    assert points_csv(opened).splitlines()[1].startswith(",")
    assert columns_of(opened)[0][DETAILS].text(0) == "(gap)"
    assert as_unlabelled(opened, np.arange(1)).cells.by_name()["a"] == [""]
    assert opened.added(np.zeros((1, 2)), 0).other_cells()["a"][0] == ""
    with pytest.raises(SvmguiError, match="gaps"):
        points_libsvm(opened)
    run = {}
    exec(as_python(opened, user.workspace.source), run)
    assert pytest.approx(user.model.values(opened.X)) == run["svm"].machine_values(opened.X).T


def test_no_row_is_lost_when_the_axes_are_made_again(opened):
    other_labels = opened.relabelled(np.arange(96), (np.nan_to_num(opened.rows[:, 0]) > 0) * 1)
    split = other_labels.with_test(np.arange(96) % 4 == 0)
    assert split.X.shape == (96, 2) and np.isfinite(split.X).all()
    assert len(own_reading(split).points.X) == 96
    learned = opened.with_axes(axes="learned")
    assert learned.X.shape == (96, 2) and np.isfinite(learned.X).all()


def test_a_card_that_loses_rows_says_so_and_is_not_picked(user, path):
    user.drop(path)
    chooser = user.dialog(Chooser)
    pair = next(card for card in chooser.cards if card.offer.card.kind == "pair")
    assert "Loses 4 rows" in pair.toolTip()
    assert len(pair.offer.card.validation.rows) == 96
    assert len(chooser.picked.points.X) == 100


@pytest.mark.parametrize("from_a_project", [False, True])
def test_text_goes_through_the_chooser_a_test_set_and_the_chooser_again(user, from_a_project):
    X, y = mixed_table(90)
    table = X.assign(ward=np.arange(90) % 3, kind=y)
    QApplication.clipboard().setText(table.to_csv(index=False, sep="\t"))
    user.keys("Ctrl+V")
    chooser = user.dialog(Chooser)
    click_item(tick(user, chooser, "ward", 1), "text")
    user.wait()
    open_card(user, chooser, "learned")
    assert user.document.inputs.text[5] == ("0", "1", "2")
    table.assign(town="elsewhere")[:20].to_csv("test.csv", index=False)
    user.opening.open_test_set(Path("test.csv"))
    user.wait()
    if from_a_project:
        user.workspace.open(parse_project(project_text(Project(user.document)).encode()), "p")
        user.wait()
    user.menu("choose-columns")
    chooser = user.dialog(Chooser)
    tick(user, chooser, "dose")
    open_card(user, chooser, "learned")
    assert (len(user.document.X), user.document.test.sum()) == (110, 20)
    assert user.document.left_out == {"dose": "not chosen"}
    assert user.document.inputs.cells(4, user.document.rows[:3, 4]) == ["0", "1", "2"]
    assert user.document.inputs.cells(3, user.document.rows[-1:, 3]) == ["elsewhere"]


@pytest.mark.parametrize("separator", [",", ";"])
def test_classified_rows_are_shown_and_outlive_a_change_of_columns(user, tmp_path, separator):
    X, y = mixed_table(90)
    X.assign(kind=y).to_csv(tmp_path / "old.csv", index=False)
    new = X[:9].assign(dose=1.125 + np.arange(9))
    new.to_csv(tmp_path / "new.csv", index=False, sep=separator, decimal=".,"[separator == ";"])
    user.drop(tmp_path / "old.csv")
    open_card(user, user.dialog(Chooser), "learned")
    user.classifying.open(tmp_path / "new.csv")
    user.wait()
    assert user.panel.classified.save.isVisible()
    for width in 4, 5:  # untick the column, and tick it again
        user.menu("choose-columns")
        tick(user, user.dialog(Chooser), "age")
        open_card(user, user.dialog(Chooser), "learned")
        features = user.document.unlabelled.features
        assert features.shape == (9, width) and features[:, -3].tolist() == new.dose.tolist()
    np.testing.assert_array_equal(features[:, 0], new.age)
