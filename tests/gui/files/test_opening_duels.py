"""A table of many classes, from the chooser to a document with a plane for each duel."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmgui import SVM, cross_validate
from svmgui.document.rows import points_csv
from svmgui.evaluation import cards
from svmgui.gui.files.chooser import Chooser
from svmgui.gui.files.exporting import ExportDialog
from svmgui.gui.files.import_dialog import ImportDialog
from svmgui.runtime.errors import SvmguiError
from tests.gui.files.test_chooser import open_card, tick
from tests.gui.user import LEFT

NAMES = list("stuvwz")


def frame(rows=120, seed=0):
    """Each of six classes stands out in a column of its own, which one plane cannot show."""
    labels = np.arange(rows) % 6
    X = 4.5 * np.eye(6)[labels] + np.random.default_rng(seed).normal(size=(rows, 6))
    return pd.DataFrame(X, columns=NAMES).assign(**{"class": np.array(list("abcdef"))[labels]})


@pytest.fixture
def path(tmp_path):
    frame().to_csv(tmp_path / "six.csv", index=False)
    return tmp_path / "six.csv"


@pytest.fixture
def opened(user, path):
    user.drop(path)
    user.press(user.dialog(Chooser).go)
    user.wait()
    assert user.document.has_duels


def test_the_card_is_picked_and_shows_the_hardest_duel(user):
    QApplication.clipboard().setText(frame().to_csv(sep="\t", index=False))
    user.keys("Ctrl+V", on=user.canvas)
    chooser = user.dialog(Chooser)
    offer = chooser.picked
    assert (offer.card.kind, chooser.warning.text()) == ("duels", "")
    expected = cross_validate(SVM(axes="duels"), frame()[NAMES], frame()["class"])
    assert offer.card.score.value == expected.score
    user.press(chooser.cards[0])
    assert "two axes may be too few" in chooser.warning.text()
    user.press(chooser.cards[-1])
    tip = chooser.cards[-1].toolTip()
    assert "sample" not in tip
    user.press(chooser.go)
    user.wait()
    assert user.results.validation.score == offer.card.score
    hardest = user.results.validation.duel_errors.argmax()
    assert f"Hardest: {user.results.fit.machine_names()[hardest]}" in tip
    assert offer.fit.model.machines.bias == pytest.approx(user.model.machines.bias[hardest])


def test_the_other_cards_neither_wait_for_the_duels_nor_go_with_them(user, gate, path, monkeypatch):
    usual = cards.planes

    def held_and_then_refused(data, kind, watch, **others):
        if kind == "duels":
            gate.hold(watch)
            raise SvmguiError("Too many duels.")
        return usual(data, kind, watch=watch, **others)

    monkeypatch.setattr(cards, "planes", held_and_then_refused)
    user.drop(path, wait=False)
    user.wait(lambda: user.dialogs(Chooser))
    (chooser,) = user.dialogs(Chooser)
    user.wait(lambda: chooser.progress.isVisible() and "each duel" in chooser.stage.text())
    ready = [card for card in chooser.cards if card.offer]
    assert len(ready) >= 4 and not chooser.go.isEnabled()  # with six classes, none is picked yet
    QTest.mouseClick(ready[0], LEFT)
    assert chooser.go.isEnabled()
    gate.opened.set()
    user.wait()
    assert [card for card in chooser.cards if card.isVisible()] == ready
    assert (chooser.warning.text(), chooser.progress.isVisible()) == ("Too many duels.", False)
    assert "Cross-validated" in chooser.baseline.text()
    open_card(user, chooser, "learned")
    assert user.model.settings.axes == "learned"


def test_cards_say_that_they_are_of_a_sample(user, path, monkeypatch):
    monkeypatch.setattr(cards, "MOST_ROWS", 60)
    user.drop(path)
    chooser = user.dialog(Chooser)
    for text in (chooser.baseline.text(), chooser.cards[0].toolTip()):
        assert "a sample of 60 rows" in text
    open_card(user, chooser, "duels")
    assert len(user.document.X) == 120


def test_a_samples_copies_are_not_given_as_the_tables(user, path, monkeypatch):
    monkeypatch.setattr(cards, "MOST_ROWS", 140)
    pd.concat([frame(), frame()[:24]]).to_csv(path, index=False)
    user.drop(path)
    chooser = user.dialog(Chooser)
    assert chooser.picked.card.score.copies and chooser.picked.card.is_of_a_sample
    assert "cop" not in chooser.warning.text()


def test_the_export_dialog_names_the_columns_that_a_row_needs(user, path):
    frame().assign(t=0).to_csv(path, index=False)
    user.drop(path)
    user.press(user.dialog(Chooser).go)
    user.wait()
    user.window.exporting.choose()
    needs = user.dialog(ExportDialog).note
    assert "5 columns" in needs.text()
    assert "'s', 'u', 'v', 'w', 'z'" in needs.text()


def test_both_kinds_of_test_set_outlast_other_columns(user, opened, tmp_path):
    user.press(user.tab("Evaluate").split)
    user.wait()
    user.workspace.open_duel((0, 1))
    frame(12, seed=1).to_csv(tmp_path / "test.csv", index=False)
    user.load_test_set()
    user.name_file(tmp_path / "test.csv")
    user.wait()
    tested = user.document.rows[user.document.test]
    assert len(tested) == 30 + 12
    user.workspace.open_duel((0, 1))
    user.menu("choose-columns")
    chooser = user.dialog(Chooser)
    tick(user, chooser, "z")
    assert (chooser.picked.card.kind, len(chooser.picked.card.data.X)) == ("duels", 90)
    user.press(chooser.go)
    user.wait()
    assert (user.document.has_duels, user.model.features) == (True, tuple(NAMES[:-1]))
    assert np.array_equal(user.document.rows[user.document.test], tested[:, :-1])


def test_one_vs_rest_gives_way_to_the_duels(user, path):
    user.drop(path)
    open_card(user, user.dialog(Chooser), "learned")
    user.workspace.change_settings(strategy="ovr")
    user.menu("choose-columns")
    chooser = user.dialog(Chooser)
    assert chooser.picked.card.kind == "learned"
    open_card(user, chooser, "duels")
    assert (user.model.settings.axes, user.model.settings.strategy) == ("duels", "vote")


@pytest.mark.parametrize("is_a_file", [False, True])
def test_a_table_is_classified_by_the_whole_model(user, opened, tmp_path, is_a_file):
    if is_a_file:
        user.export(tmp_path / "model.json")
        user.drop(tmp_path / "model.json")
        assert user.document.model
    rows = frame(12, seed=1)[NAMES]
    rows.to_csv(tmp_path / "new.csv", index=False)
    user.workspace.open_duel((0, 1))
    user.menu("classify")
    user.name_file(tmp_path / "new.csv")
    user.wait()
    user.start_export("Classified rows")
    user.name_file(tmp_path / "answers.csv")
    user.wait()
    expected = SVM(axes="duels").fit(frame()[NAMES], frame()["class"]).predict(rows)
    assert pd.read_csv(tmp_path / "answers.csv")["predicted"].tolist() == expected.tolist()


def test_an_unknown_class_is_classified_by_the_other_duels(user, opened):
    user.menu("unknown-class")
    user.wait()
    assert (len(user.model.machines.bias), len(user.document.unlabelled)) == (10, 20)
    assert user.results.current.classified is not None


def test_a_test_set_with_other_names_has_a_preview_with_no_plot(user, tmp_path):
    frame()[["s", "t", "class"]].to_csv(tmp_path / "two.csv", index=False)
    user.drop(tmp_path / "two.csv")
    user.workspace.change_axes(axes="duels")
    user.wait()
    frame(12, seed=1).set_axis([*"ghijkl", "kind"], axis=1).to_csv("test.csv", index=False)
    user.load_test_set()
    user.name_file(tmp_path / "test.csv")
    preview = user.dialog(ImportDialog)
    assert not preview.scatter.isVisible()
    user.press(preview.go)
    assert (user.document.has_duels, user.document.test.sum()) == (True, 12)


def test_an_opened_model_has_no_points_to_export(user, opened, tmp_path):
    user.export(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    assert points_csv(user.document).split() == [",".join([*NAMES, "class"])]
    for extension in (".csv", ".libsvm"):
        dialog = user.pick_format(extension)
        assert "holds no rows" in dialog.obstacle.text()
        assert not dialog.go.isEnabled()
        user.dismiss()


def test_pasted_cells_take_the_place_of_an_open_duel(user, opened):
    user.keys(".")
    QApplication.clipboard().setText(frame(90, seed=1).to_csv(sep="\t", index=False))
    user.keys("Ctrl+V")
    user.press(user.dialog(Chooser).go)
    user.wait()
    assert (user.document.has_duels, user.document.rows.shape) == (True, (90, 6))
