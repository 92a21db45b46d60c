"""What the tabs and the strip show can be read, adds up, and belongs to the open file."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetricsF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from svmgui.document.document import ClassInfo, lettered_document
from svmgui.document.generators import generate
from svmgui.document.project import Project
from svmgui.drawing.key import small_font
from svmgui.drawing.names import short_name
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.number_input import DecimalSpinBox, parse_number
from tests.gui.user import LEFT, PLAIN, pixels


def open_blobs(user, names="ABC", scale=1, seed=0, **settings):
    X, labels = generate("blobs", 60, len(names), 0.9, seed)
    classes = tuple(ClassInfo(name, k) for k, name in enumerate(names))
    document = replace(lettered_document(X * scale, labels), classes=classes)
    user.workspace.open(Project(document.with_settings(**settings)), "blobs")
    user.wait()


def click_cell(panel, row, column=0, modifier=PLAIN):
    spot = panel.table.visualRect(panel.model.index(row, column)).center()
    QTest.mouseClick(panel.table.viewport(), LEFT, modifier, spot)
    return spot


def type_in_cell(user, panel, row, column, text):
    QTest.mouseDClick(panel.table.viewport(), LEFT, pos=click_cell(panel, row, column))
    user.type(panel.table.findChildren(QLineEdit)[-1], text)
    user.wait()


def copied_rows(user, panel):
    user.press(panel.copy)
    user.wait()
    return list(csv.DictReader(io.StringIO(QApplication.clipboard().text())))


def lesson(user, index):
    learn = user.tab("Learn")
    user.pick_tab(learn.topics, index)
    return learn.pages.currentWidget()


def test_explain_says_from_which_probability_the_weights_give_the_label(user):
    open_blobs(user, ["No", "Yes"], kernel="linear", class_weight={"Yes": 20})
    user.hover(user.canvas, user.spot((0, 0)))
    turn = 100 / (1 + np.exp(-user.model.platt[0, 1]))
    said = user.tab("Explain").accessibleDescription()
    assert said.endswith(f"the class weights it is Yes from P(Yes) = {turn:.3g}%.")


def test_weston_watkins_has_scores_and_duels_by_name(user):
    open_blobs(user, kernel="linear", strategy="weston-watkins")
    panel = user.tab("Points")
    assert panel.formula.text().startswith("score(x, y) = ")
    user.press(panel.copy_formula)
    written = QApplication.clipboard().text()
    for row in copied_rows(user, panel):
        score = eval(written, {"x": float(row["x"]), "y": float(row["y"])})
        assert float(row["score"]) == pytest.approx(score)
        assert float(row["duel"]) == pytest.approx((score - float(row["other score"])) / 2)
    assert lesson(user, 0).chart.getAxis("bottom").labelText == "y·duel"
    assert lesson(user, 1).chart.getAxis("bottom").labelText == "score / ‖w‖"
    assert "A·duel" in lesson(user, 2).facts.text()
    user.press(user.controls.strategies["ovr"])
    assert list(copied_rows(user, user.tab("Points"))[0])[3:6] == ["alpha", "f", "slack"]


def test_copy_takes_the_selected_rows(user):
    panel = user.tab("Points")
    click_cell(panel, 2)
    click_cell(panel, 8, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert [float(row["x"]) for row in copied_rows(user, panel)] == user.document.X[2:9, 0].tolist()


@pytest.mark.parametrize("tab", ["Points", "Explain"])
def test_a_highlight_goes_with_its_file(user, tab):
    open_blobs(user)
    panel = user.tab("Points")
    click_cell(panel, 3)
    user.tab(tab)
    open_blobs(user, seed=1)
    user.tab("Points")
    assert not panel.table.selectionModel().hasSelection()
    assert panel.model.index(3, 0).data(Qt.ItemDataRole.BackgroundRole) is None


def test_a_typed_point_comes_into_sight(user):
    panel, box = user.tab("Points"), user.workspace.box
    type_in_cell(user, panel, 0, 0, "1/2")
    assert (user.document.X[0, 0], user.workspace.box) == (0.5, box)
    type_in_cell(user, panel, 0, 1, "40")
    assert user.canvas.figure().plot.contains(user.spot((0.5, 40)))


def test_a_setting_can_be_a_fraction(user):
    user.type(user.controls.inputs["C"].field, "7/2")
    assert user.model.settings.C == 3.5
    box = DecimalSpinBox(user.window)
    user.type(box, "3/4")
    assert box.value() == 0.75


def test_numbers_are_read_or_left_as_text():
    assert [parse_number(text) for text in ("−1 / 4", "1,5/3", "1e3/8")] == [-0.25, 0.5, 125]
    for text in ("1/0", "1/2/3", "/2", "2/", "1_5", "1/1,000", "-1,000"):
        assert parse_number(text) == text


def test_a_blank_chart_is_the_theme_s_paper(user):
    chart = Chart("Blank")
    chart.setParent(user.window)
    chart.show()
    for _ in range(2):
        user.keys("Ctrl+D")
        user.wait()
        assert np.unique(pixels(chart)).tolist() == [QColor(user.workspace.theme.paper).rgb()]


def test_a_chart_s_ticks_keep_their_scale_and_its_title_its_place(user):
    chart = Chart("Twice used")
    chart.setParent(user.window)
    chart.show()
    for title in ("P", "a much longer title"):
        chart.start(user.workspace.theme, "x", title)
        chart.line(np.array([0, 0.2]), np.array([0, 0.2]), "#000000")
        pixels(chart)
        user.wait()
    axis = chart.getAxis("left")
    assert axis.autoSIPrefixScale == 1
    middle = axis.mapRectToScene(axis.rect()).center().y()
    assert axis.label.sceneBoundingRect().center().y() == pytest.approx(middle, abs=2)


@pytest.mark.parametrize(
    "names",
    [
        ("class_0", "class_1", "class_2"),
        ("treatment group 1", "treatment group 2", "treatment group 3"),
        ("sample from site A in spring", "sample from site B in spring", "sample of nothing"),
    ],
)
def test_short_names_fit_and_differ(user, names):
    open_blobs(user, names)
    strip = user.window.stage.strip
    assert len({name for m in strip.machines for name in strip.names(m)}) == 3
    for room in (35, 60, 90):
        shorts = {short_name(name, names, small_font(), room) for name in names}
        assert len(shorts) == 3
        assert max(map(QFontMetricsF(small_font()).horizontalAdvance, shorts)) <= room


def test_no_cell_of_the_table_is_cut(user):
    open_blobs(user, ["Adelie", "Chinstrap"], scale=12345.678, standardize=True, C=12345.6)
    table = user.tab("Points").table
    table.horizontalHeader().setResizeContentsPrecision(-1)
    for column in range(table.model().columnCount()):
        if not table.isColumnHidden(column):
            assert table.columnWidth(column) >= table.sizeHintForColumn(column)
