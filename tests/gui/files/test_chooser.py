"""A wide table, from the chooser to the canvas."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from svmgui import read_points
from svmgui.core.settings import Settings
from svmgui.document import offers
from svmgui.document.document import document_of
from svmgui.document.project import Project, project_text
from svmgui.gui.files.chooser import Chooser
from svmgui.gui.files.import_dialog import ImportDialog
from svmgui.plot.arrows import arrows_of
from tests.gui.user import LEFT, click_item, pixels


def frame(rows=80, seed=0):
    """Only a - b + c tells the classes apart, which no pair of columns shows."""
    random = np.random.default_rng(seed)
    a, b, noise = random.normal(0, 3, (3, rows))
    side = np.arange(rows) % 2
    c = b - a + side + random.normal(0, 0.1, rows)
    cells = {"id": np.arange(1, rows + 1), "a": a, "b": b, "c": c, "mass": 10 ** (noise / 3)}
    return pd.DataFrame(cells | {"class": np.array(["p", "q"])[side]})


@pytest.fixture
def path(tmp_path):
    frame().to_csv(tmp_path / "wide.csv", index=False)
    return tmp_path / "wide.csv"


@pytest.fixture
def chooser(user, path):
    user.drop(path)
    return user.dialog(Chooser)


def open_card(user, chooser, kind):
    user.press(next(card for card in chooser.cards if card.offer and card.offer.card.kind == kind))
    user.press(chooser.go)
    user.wait()


def tick(user, chooser, name, column=0):
    table = chooser.columns
    place = [each.name for each in table.candidates].index(name)
    area = table.visualRect(table.model().index(place, column))
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(area.left() + 9, area.center().y()))
    user.wait()
    return table.menu


def test_the_best_card_is_picked_and_keeps_every_feature(user, chooser, path):
    assert chooser.size_note.text() == "80 rows, none skipped"
    assert "50%" in chooser.baseline.text()
    assert "an ID" in chooser.columns.item(0, 0).text()
    assert chooser.picked.card.kind == "learned"
    QTest.keyClick(chooser.focusWidget(), Qt.Key.Key_Return)
    assert user.model.features == ("a", "b", "c", "mass")
    assert user.results.validation.score.value > 0.9
    again = read_points(path, **user.workspace.source.options)
    assert np.array_equal(again.X, user.document.rows)


def test_the_users_pick_outlasts_better_cards_and_other_ticks(user, gate, path, monkeypatch):
    usual = offers.cards

    def worst_first(rows, names, settings, watch):
        learned, principal, *pairs = usual(rows, names, settings, watch)
        yield principal
        gate.hold(watch)
        yield from (learned, *pairs)

    monkeypatch.setattr(offers, "cards", worst_first)
    user.drop(path, wait=False)
    user.wait(lambda: user.dialogs(Chooser) and user.dialogs(Chooser)[0].picked)
    (chooser,) = user.dialogs(Chooser)
    user.press(chooser.cards[0])
    gate.opened.set()
    tick(user, chooser, "mass")
    assert chooser.picked.card.kind == "principal"
    assert chooser.picked.plane.inputs.names == ("a", "b", "c")


def test_an_arrow_key_is_a_pick(user, chooser):
    QTest.keyClick(chooser.focusWidget(), Qt.Key.Key_Right)
    click_item(tick(user, chooser, "mass", 1), "logarithms")
    user.wait()
    assert (chooser.picked.card.kind, chooser.picked.plane.inputs.log) == ("principal", (3,))


def test_negative_values_have_no_logarithm_and_no_ticks_have_their_reason(user, chooser):
    menu = tick(user, chooser, "a", 1)
    assert [action.text() for action in menu.actions() if not action.isEnabled()] == ["logarithms"]
    QTest.keyClick(menu, Qt.Key.Key_Escape)
    user.press(chooser.tick_none)
    user.wait()
    assert (chooser.warning.text(), chooser.go.isEnabled()) == ("Tick at least one column.", False)


def test_a_hand_picked_pair_has_a_log_axis_in_the_users_units(user, chooser):
    user.press(chooser.any_two)
    preview = user.dialog(ImportDialog)
    user.choose(preview.y_column, "mass")
    user.wait()
    assert not preview.logs[0].isEnabled()
    user.press(preview.logs[1])
    user.wait()
    user.press(preview.go)
    assert user.model.features == ("a", "mass")
    assert user.document.X[:, 1] == pytest.approx(np.log10(frame()["mass"]))
    assert not user.actions["snap"].isEnabled()
    explain = user.tab("Explain")
    user.hover(user.canvas, user.spot((0, 2)))
    shown = explain.accessibleDescription().split(")")[0].split(", ")[1]
    assert float(shown) == pytest.approx(100, rel=0.05)
    user.press(user.axes.logs.boxes[0])
    assert user.document.X[:, 1] == pytest.approx(frame()["mass"])
    assert not user.axes.isVisible()
    user.press(user.sidebar.unfold)
    user.press(user.more.logs.boxes[0])
    assert user.document.log_axes == (False, True)


def test_mixed_axes_stay_put_until_they_are_learned_again(user, chooser):
    open_card(user, chooser, "learned")
    before = user.document
    point = user.actions["tool-point"]
    assert (point.isEnabled(), user.canvas.tool) == (False, "select")
    assert "mixes several columns" in point.toolTip()
    user.click(before.X[0])
    user.keys("Del", on=user.canvas)
    assert (user.document.plane, len(user.document.X)) == (before.plane, 79)
    user.press(user.axes.again)
    user.wait()
    assert not np.array_equal(user.document.plane.weights, before.plane.weights)
    user.keys("Ctrl+4")
    user.wait()
    user.generate()
    user.press(user.dialogs()[0].go)
    user.answer(QMessageBox.StandardButton.Discard)
    assert (user.model.settings.axes, user.canvas.tool) == ("columns", "point")


def test_arrows_point_where_a_column_pulls_also_in_a_model(user, chooser, tmp_path):
    open_card(user, chooser, "learned")
    document = user.document
    for arrow in arrows_of(document):
        step = np.array([[name == arrow.name for name in document.feature_names]])
        across, up = (user.model.project(step) - user.model.project(0 * step))[0]
        angle = np.arctan2(up / document.scaling.scale[1], across / document.scaling.scale[0])
        assert np.arctan2(-arrow.tip.y(), arrow.tip.x()) == pytest.approx(angle)
        assert sum(arrow.label.intersects(other.label) for other in arrows_of(document)) == 1
    user.export(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    assert {arrow.name for arrow in arrows_of(user.document)} >= {"a", "b", "c"}
    drawn = pixels(user.canvas)
    user.toggle_layer("Arrows of the columns")
    user.wait()
    assert (pixels(user.canvas) != drawn).any()


def test_explain_lists_the_columns_only_at_a_point(user, chooser):
    open_card(user, chooser, "learned")
    explain = user.tab("Explain")
    user.hover(user.canvas, user.canvas.figure().plot.topLeft() + QPoint(2, 2))
    usual = len(explain.rows)
    user.hover(user.canvas, user.spot(user.document.X[3]))
    assert len(explain.rows) - usual == 3 + 4  # a heading, a typical row and this row


def test_a_drag_on_a_chosen_pair_says_that_the_other_columns_go(user, chooser):
    open_card(user, chooser, "pair")
    assert len(user.document.feature_names) == 4
    user.keys("P")
    user.drag(user.document.X[0], user.document.X.max(axis=0))
    user.wait()
    assert len(user.document.feature_names) == 2
    assert "the model now uses only these two" in user.banner.text.text()


def test_both_kinds_of_test_set_outlast_other_axes(user, chooser, tmp_path):
    open_card(user, chooser, "learned")
    user.press(user.tab("Evaluate").split)
    user.wait()
    frame(10, seed=1).iloc[:, ::-1].to_csv(tmp_path / "test.csv", index=False)
    user.load_test_set()
    user.name_file(tmp_path / "test.csv")
    user.wait()
    tested = user.document.rows[user.document.test]
    assert tested[-10:] == pytest.approx(frame(10, seed=1)[["a", "b", "c", "mass"]].to_numpy())
    user.press(user.axes.choose)
    chooser = user.dialog(Chooser)
    assert len(chooser.picked.card.data.X) == 60
    tick(user, chooser, "mass")
    open_card(user, chooser, "principal")
    assert user.model.plane.kind == "principal"
    assert np.array_equal(user.document.rows[user.document.test], tested[:, :3])


def test_a_test_file_must_have_every_feature(user, chooser, tmp_path):
    open_card(user, chooser, "learned")
    frame().drop(columns="b").to_csv(tmp_path / "test.csv", index=False)
    user.load_test_set()
    user.name_file(tmp_path / "test.csv")
    assert "lacks the training points' columns 'b'" in user.answer()


def test_a_single_column_opens(user, tmp_path):
    table = frame()[["id", "mass", "class"]]
    table.to_csv(tmp_path / "one.csv", index=False)
    user.drop(tmp_path / "one.csv")
    user.press(user.dialog(Chooser).go)
    assert user.model.features == ("mass",)
    assert (user.canvas.tool, user.document.has_mixed_axes) == ("select", False)


def test_a_reopened_project_can_change_its_columns(user, path, tmp_path):
    saved = document_of(read_points(path, features=["a", "b", "c"]), Settings(axes="principal"))
    saved = saved.removed(np.arange(5)).with_test(np.arange(75) < 10)
    (tmp_path / "work.svmgui").write_text(project_text(Project(saved)), "utf-8")
    user.drop(tmp_path / "work.svmgui")
    before = user.document
    user.menu("choose-columns")
    chooser = user.dialog(Chooser)
    user.press(chooser.cards[0])
    user.press(chooser.go)
    user.wait()
    after = user.document
    assert (after.settings.axes, after.feature_names) == ("learned", ("a", "b", "c"))
    assert (after.rows == before.rows).all() and (after.test == before.test).all()
    assert (after.lines == before.lines).all() and after.other_cells() == before.other_cells()
    assert user.workspace.path == tmp_path / "work.svmgui"
    user.keys("Ctrl+Z")
    assert user.document.plane is before.plane


def test_a_guessed_class_column_is_in_doubt_until_the_user_picks(user, tmp_path):
    table = frame().rename(columns={"class": "job"})
    table.insert(2, "owner", np.arange(80) // 2 % 2)
    table.insert(3, "sample_weight", table["mass"] + 1)
    table.to_csv(tmp_path / "credit.csv", index=False)
    user.drop(tmp_path / "credit.csv")
    chooser = user.dialog(Chooser)
    assert chooser.columns.item(3, 0).text() == "sample_weight\n(row weights)"
    assert chooser.label_doubt.isVisible()
    assert "'owner'" in chooser.label_doubt.text()
    user.choose(chooser.label_column, "owner")
    assert not chooser.label_doubt.isVisible()
