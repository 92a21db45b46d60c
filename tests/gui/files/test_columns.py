"""Choose columns keeps the test set. Each cell tells its row: a is the row, b and c add to it."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QMessageBox

from svmgui.document import offers
from svmgui.gui.files.chooser import Chooser
from svmgui.gui.files.import_dialog import ImportDialog
from tests.gui.user import open_sample

Answer = QMessageBox.StandardButton


def frame(rows):
    return pd.DataFrame(
        {"a": row + 0.5, "b": row % 7 + 0.25, "c": row + 1000.5, "class": "pq"[row % 2]}
        for row in rows
    )


def open_table(user, path):
    user.drop(path)
    dialog = preview(user)
    for box, name in ((dialog.y_column, "b"), (dialog.x_column, "a")):
        user.choose(box, name)
        user.wait()
    user.press(dialog.go)
    user.wait()


def preview(user):
    user.press(user.dialog(Chooser).any_two)
    return user.dialog(ImportDialog)


def split(user):
    user.press(user.tab("Evaluate").split)
    user.wait()


def load_test_set(user, table, path):
    table.to_csv(path, index=False)
    user.load_test_set()
    user.name_file(path)
    user.wait()
    path.unlink()


def choose(user, box, text):
    user.menu("choose-columns")
    dialog = preview(user)
    user.choose(getattr(dialog, box), text)
    user.wait()
    user.press(dialog.go)
    user.wait()


def rows_tested(user):
    return sorted(int(x) % 1000 for x in user.document.X[user.document.test, 0])


@pytest.fixture
def table(user, tmp_path):
    cells = frame(range(40))
    cells.loc[[0, 1], "a"] = None
    cells.loc[10:19, "c"] = None
    cells.to_csv(tmp_path / "train.csv", index=False)
    open_table(user, tmp_path / "train.csv")


@pytest.mark.parametrize("edited", [False, True])
def test_a_split_stays_with_its_rows(user, table, edited):
    split(user)
    before = rows_tested(user)
    if edited:
        user.keys("S", on=user.canvas)
        user.click(user.document.X[~user.document.test][0])
        user.keys("Del")
    choose(user, "x_column", "c")
    if edited:
        user.answer(Answer.Discard)
    assert (user.document.columns[0], len(user.document.X)) == ("c", 30)
    assert rows_tested(user) == [row for row in before if not 10 <= row < 20] != []
    training = user.document.X[~user.document.test]
    assert user.model.scaling.mean == pytest.approx(training.mean(axis=0))
    assert user.workspace.modified


def test_a_second_file_is_read_again_by_name(user, table, tmp_path):
    load_test_set(user, frame(range(5)), tmp_path / "undone.csv")
    user.keys("Ctrl+Z")
    load_test_set(user, frame(range(20, 26))[["class", "c", "b", "a"]], tmp_path / "test.csv")
    for name, offset in (("c", 1000.5), ("a", 0.5)):
        choose(user, "x_column", name)
        assert not user.dialogs()
        tested = user.document.X[user.document.test, 0]
        assert tested.tolist() == [row + offset for row in range(20, 26)]


def test_a_second_file_without_the_column_is_not_dropped_unasked(user, table, tmp_path):
    load_test_set(user, frame(range(50, 56)).drop(columns="c"), tmp_path / "test.csv")
    before = user.document
    choose(user, "x_column", "c")
    assert "test.csv cannot be kept. It has no column 'c'" in user.answer(Answer.Cancel)
    assert user.document is before
    choose(user, "x_column", "c")
    user.answer(Answer.Discard)
    assert (user.document.columns[0], rows_tested(user)) == ("c", [])


def test_a_split_does_not_pass_to_another_sheet(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet in ("first", "second"):
            frame(range(20)).to_excel(book, sheet_name=sheet, index=False)
    open_table(user, tmp_path / "book.xlsx")
    split(user)
    choose(user, "sheet", "second")
    assert "another sheet" in user.answer(Answer.Cancel)
    assert rows_tested(user)


def test_a_projects_cards_leave_out_its_test_rows(user, table, tmp_path, monkeypatch):
    split(user)
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "work.svmgui")
    user.wait()
    user.keys("Ctrl+N")
    user.drop(tmp_path / "work.svmgui")
    assert user.workspace.source is None
    seen = []

    def cards(rows, inputs, *others):
        seen.append(sorted(rows.X[:, inputs.names.index("a")]))
        return usual(rows, inputs, *others)

    usual = offers.cards
    monkeypatch.setattr(offers, "cards", cards)
    user.menu("choose-columns")
    user.dialog(Chooser)
    training = user.document.X[~user.document.test, 0]
    assert seen[-1] == sorted(training)


def test_choosing_columns_says_why_too_few_rows_are_left(user):
    open_sample(user, "wine")
    for _ in range(2):
        user.menu("delete-class")
    user.menu("choose-columns")
    assert "at least two classes" in user.answer()
