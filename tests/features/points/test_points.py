"""The Points tab: its figures, its table and typing in it."""

import csv
import io

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.user import (
    LEFT,
    click_cell,
    copied_rows,
    open_lesson,
    open_named_blobs,
    open_sample,
    type_in_cell,
)


def test_a_homework_answer_can_be_checked_and_copied(user):
    open_sample(user, "homework")
    panel = user.tab("Points")
    assert panel.figures.formula.text().replace("\xa0", " ") == "f(x₁, x₂) = 2x₁ + 2x₂ − 3"
    assert "width = 0.70711" in panel.figures.summary.text()
    assert "primal 4,  dual 4,  gap\xa00" in panel.figures.summary.text()
    user.press(panel.copy)
    user.wait()
    rows = list(csv.DictReader(io.StringIO(QApplication.clipboard().text())))
    assert [float(row["alpha"]) for row in rows] == pytest.approx([2, 2, 4, 0])
    assert [row["role"] for row in rows] == [*["on the margin"] * 3, "outside the margin"]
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
    assert panel.figures.positive.text() == "y = +1 is class B"
    assert panel.figures.summary.text().startswith("w = (1, 0),  b = −2\n")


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


def test_what_is_typed_replaces_a_cell_whenever_the_refits_land(user):
    open_sample(user, "homework")
    panel = user.tab("Points")
    user.keys()
    user.press(panel.add)
    for text, ending in (("7/2", "Tab"), ("4", "Return")):
        user.wait()
        assert QApplication.focusWidget().selectedText() == "0"
        user.keys(*text)
        user.wait()
        user.keys(ending)
    user.wait()
    assert user.document.X[-1].tolist() == [3.5, 4]


@pytest.mark.parametrize("ending", ["Return", "Esc", "Tab Tab Tab Return", "Backtab A Return"])
def test_a_row_is_no_point_until_it_is_typed_in(user, ending):
    open_sample(user, "homework")
    panel, count = user.tab("Points"), len(user.document.X)
    user.keys()
    user.press(panel.add)
    user.wait()
    assert (len(user.document.X), panel.model.rowCount()) == (count, count + 1)
    user.keys("5", "Tab", "-", "1", "Tab", "B", "Tab")
    user.wait()
    assert user.results.current.document.X[count:].tolist() == [[5, -1]]
    assert panel.model.index(count + 1, 0).data() is None
    user.keys(*ending.split())
    user.keys("Esc")
    user.wait()
    assert len(user.document.X) == panel.model.rowCount() == count + 1
    assert user.document.X[-1].tolist() == [5, -1]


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


def test_a_w_of_rounding_noise_is_zero_but_a_small_one_is_not(user):
    open_sample(user, "homework")
    panel = user.tab("Points")
    user.type(user.controls.inputs["C"].field, "1e-6")
    user.wait()
    assert "w = (5e-07, 5e-07)" in panel.figures.summary.text()
    user.type(user.controls.inputs["C"].field, "5")
    user.workspace.edit(lambda document: document.added(np.array([[2.0, 500]]), 0))
    user.wait()
    assert "w = (0, 0),  b = −1\n‖w‖ = 0: " in panel.figures.summary.text()
    assert panel.figures.summary.text().endswith("gap\xa00")
    assert panel.figures.formula.text() == "f(x₁, x₂) = −1"


def test_weston_watkins_names_its_scores_and_keeps_the_margin_in_sight(user):
    open_sample(user, "penguins")
    user.use_strategy("weston-watkins")
    panel = user.tab("Points")
    table, across = panel.table, Qt.Orientation.Horizontal
    assert panel.figures.machines.currentText() == "Score of Adelie"
    assert panel.figures.summary.text().endswith("gap\xa00")
    header = table.horizontalHeader()
    titles = {panel.model.headerData(k, across): k for k in panel.model.shown}
    for title in ("bill\nlength\n(mm)", "α", "y·duel"):
        assert (
            table.columnViewportPosition(titles[title]) + table.columnWidth(titles[title])
            <= table.viewport().width()
        )
        assert table.columnWidth(titles[title]) > header.fontMetrics().size(0, title).width()
    assert header.height() >= 3 * table.fontMetrics().height()


def test_an_opened_model_shows_alpha_and_f_and_no_blank_column(user, tmp_path):
    open_sample(user, "homework")
    user.export(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    panel = user.tab("Points")
    shown = [k for k in range(panel.model.columnCount()) if not panel.table.isColumnHidden(k)]
    assert [[panel.model.index(row, k).data() for k in shown] for row in range(3)] == [
        ["1", "0", "A", "2", "−1", "−1"],
        ["0", "1", "A", "2", "−1", "−1"],
        ["1", "1", "B", "4", "1", "+1"],
    ]
    assert "w = (2, 2),  b = −3" in panel.figures.summary.text()


def test_weston_watkins_has_scores_and_duels_by_name(user):
    open_named_blobs(user, kernel="linear", strategy="weston-watkins")
    panel = user.tab("Points")
    assert panel.figures.formula.text().startswith("score(x₁, x₂) = ")
    user.press(panel.figures.unfold)
    user.press(panel.copy_formula)
    written = QApplication.clipboard().text()
    for row in copied_rows(user, panel):
        score = eval(written, {"x1": float(row["x"]), "x2": float(row["y"])})
        assert float(row["score"]) == pytest.approx(score)
        assert float(row["duel"]) == pytest.approx((score - float(row["other score"])) / 2)
    assert open_lesson(user, "losses").chart.getAxis("bottom").labelText == "y·duel"
    assert "score" in open_lesson(user, "kernel-trick").facts.text()
    assert "·duel " in open_lesson(user, "platt").facts.text()
    user.use_strategy("ovr")
    assert list(copied_rows(user, user.tab("Points"))[0])[3:6] == ["alpha", "f", "slack"]


def test_copy_takes_the_selected_rows(user):
    panel = user.tab("Points")
    click_cell(panel, 2)
    click_cell(panel, 8, modifier=Qt.KeyboardModifier.ShiftModifier)
    selected = user.document.X[panel.model.order[2:9], 0]
    assert [float(row["x"]) for row in copied_rows(user, panel)] == selected.tolist()


@pytest.mark.parametrize("tab", ["Points", "Explain"])
def test_a_highlight_goes_with_its_file(user, tab):
    open_named_blobs(user)
    panel = user.tab("Points")
    click_cell(panel, 3)
    user.tab(tab)
    open_named_blobs(user, seed=1)
    user.tab("Points")
    assert not panel.table.selectionModel().hasSelection()
    assert panel.model.index(3, 0).data(Qt.ItemDataRole.BackgroundRole) is None


def test_a_typed_point_comes_into_sight(user):
    panel, box = user.tab("Points"), user.workspace.box
    first = panel.model.order[0]
    type_in_cell(user, panel, 0, 0, "1/2")
    assert (user.document.X[first, 0], user.workspace.box) == (0.5, box)
    type_in_cell(user, panel, panel.model.order.tolist().index(first), 1, "40")
    assert user.canvas.figure().plot.contains(user.spot((0.5, 40)))


def test_no_cell_of_the_table_is_cut(user):
    open_named_blobs(user, ["Adelie", "Chinstrap"], scale=12345.678, standardize=True, C=12345.6)
    table = user.tab("Points").table
    table.horizontalHeader().setResizeContentsPrecision(-1)
    for column in range(table.model().columnCount()):
        if not table.isColumnHidden(column):
            assert table.columnWidth(column) >= table.sizeHintForColumn(column)


def type_cells(user, *cells):
    for cell in cells:
        user.keys()
        for letter in cell:
            QTest.keyClick(user.window.windowHandle(), letter)
        user.keys("Tab")
        user.wait()


def rows_of(document):
    names = [document.classes[k].name for k in document.labels]
    return [(*place, name) for place, name in zip(document.X.tolist(), names, strict=True)]


@pytest.mark.parametrize("start", ["blank", "four-classes"])
@pytest.mark.parametrize("ending", ["Esc", "Return"])
def test_tab_goes_from_the_class_to_a_new_row(user, start, ending):
    if start == "blank":
        user.keys("Ctrl+N")
    before = rows_of(user.document)
    user.press(user.tab("Points").add)
    type_cells(user, "1", "2", "B", "3", "4", "A", "5", "6", "C")
    user.keys(ending)
    assert rows_of(user.document) == [*before, (1, 2, "B"), (3, 4, "A"), (5, 6, "C")]


def test_tab_stays_in_a_cell_whose_text_was_refused(user):
    user.keys("Ctrl+N")
    user.press(user.tab("Points").add)
    type_cells(user, "1..5", "1.5", "2")
    assert user.document.X.tolist() == [[1.5, 2]]
