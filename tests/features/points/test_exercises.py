"""A student brings an exercise from a book, and finds the book's numbers under Points."""

import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.exercises import EXERCISES
from tests.gui.user import LEFT, click_cell, copied_rows, open_sample

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=range(1, 7))


def said(label):
    return label.text().replace("\xa0", " ")


def cells(panel, title):
    model = panel.model
    (k,) = [k for k in model.shown if model.headerData(k, Qt.Orientation.Horizontal) == title]
    return [model.index(row, k).data() for row in range(model.rowCount())]


def open_file(user, tmp_path, exercise, names=("+1", "-1")):
    sides = zip((exercise.positive, exercise.negative), names, strict=True)
    rows = [f"{x1},{x2},{name}" for points, name in sides for x1, x2 in points]
    (tmp_path / "book.csv").write_text("\n".join(["x1,x2,y", *rows]), encoding="utf-8")
    user.drop(tmp_path / "book.csv")
    user.workspace.change_settings(C=math.inf, **exercise.kernel)
    panel = user.tab("Points")
    if exercise is not EXERCISES[4]:  # whose points standardising leaves where they are
        assert panel.figures.units.isVisible()
        user.press(panel.figures.unscale)
    user.wait()
    assert not panel.figures.units.isVisible()
    return panel


def assert_as_in_the_book(panel, exercise):
    assert said(panel.figures.formula) == f"f(x₁, x₂) = {exercise.f}"
    assert exercise.said in said(panel.figures.summary)
    rows = panel.model.order.argsort()
    signs = ["+1"] * len(exercise.positive) + ["−1"] * len(exercise.negative)
    assert [cells(panel, "y")[row] for row in rows] == signs
    alphas = cells(panel, "α")
    assert alphas == sorted(alphas, key=lambda alpha: alpha == "0")
    assert ("α is not unique" in said(panel.figures.remarks)) == (exercise.alphas is None)
    if exercise.alphas:
        assert [alphas[row] for row in rows] == exercise.alphas


@each_exercise
def test_typed_in(user, exercise):
    user.keys("Ctrl+N")
    user.workspace.change_settings(C=math.inf, **exercise.kernel)
    panel = user.tab("Points")
    for y, points in (("+1", exercise.positive), ("-1", exercise.negative)):
        for x1, x2 in points:
            user.press(panel.add)
            for text, ending in ((x1, "Tab"), (x2, "Tab"), (y, "Return")):
                user.wait()
                user.keys(*str(text), ending)
            user.wait()
    assert_as_in_the_book(panel, exercise)


@each_exercise
@pytest.mark.parametrize("names", [("+1", "-1"), ("+1", "−1"), ("正例", "负例")])
def test_from_a_file(user, tmp_path, exercise, names):
    assert_as_in_the_book(open_file(user, tmp_path, exercise, names), exercise)


def test_the_working_is_written_out(user, tmp_path):
    panel = open_file(user, tmp_path, EXERCISES[0])
    assert said(panel.figures.sums).splitlines() == [
        "w = Σαyx = 1/4·(3, 3) − 1/4·(1, 1)",
        "Σαy = 1/4 − 1/4 = 0",
        "b = y − w·x = 1 − 3 = −2, at (3, 3)",
    ]
    assert [row["alpha"] for row in copied_rows(user, panel)][:2] == ["0.25", "0.25"]
    user.hover(user.canvas, user.spot((4, 3)))
    assert said(panel.case) == "At (4, 3): α = 0, so y·f ≥ 1.\nHere y·f = (+1)(3/2) = 3/2."
    click_cell(panel, 1)
    assert said(panel.case) == "At (1, 1): 0 < α = 1/4, so y·f = 1.\nHere y·f = (−1)(−1) = 1."


def test_a_point_on_the_margin_with_no_alpha_is_named(user, tmp_path):
    panel = open_file(user, tmp_path, EXERCISES[3])
    columns = zip(*(cells(panel, title) for title in ("x₁", "x₂", "α", "y·f")), strict=True)
    (idle,) = [f"({x1}, {x2})" for x1, x2, alpha, z in columns if (alpha, z) == ("0", "1")]
    assert f"{idle} is on the margin with α = 0." in said(panel.figures.remarks)


def test_the_signs_swap_in_one_click_and_back(user, tmp_path):
    panel = open_file(user, tmp_path, EXERCISES[1], ("yes", "no"))
    classes = user.class_list

    def shown():
        user.wait()
        marked = [classes.topLevelItem(k).text(1) for k in range(2)]
        return marked, panel.figures.positive.text(), said(panel.figures.summary).splitlines()[0]

    usual = (["−1", "+1"], "y = +1 is class yes", "w = (−1, 2),  b = −2")
    swapped = (["+1", "−1"], "y = +1 is class no", "w = (1, −2),  b = 2")
    assert shown() == usual
    user.press(panel.figures.swap)
    assert shown() == swapped
    user.keys("Ctrl+Z", on=user.canvas)
    assert shown() == usual
    user.menu("swap-signs")
    assert shown() == swapped
    user.start_export("Python")
    user.wait()
    script, names = QApplication.clipboard().text(), {}
    exec(script, names)
    assert "opposite sign" in script
    assert names["svm"].predict(user.document.X).tolist() == ["yes"] * 3 + ["no"] * 2
    assert np.allclose(
        names["svm"].decision_function(user.document.X), -user.model.values(user.document.X)[0]
    )
    mark = classes.visualRect(classes.model().index(0, 1)).center()
    QTest.mouseClick(classes.viewport(), LEFT, pos=mark)
    assert shown() == usual


@pytest.mark.parametrize("sample", ["homework", "penguins", "moons"])
def test_alpha_and_the_margins_are_in_sight_in_a_small_window(user, sample):
    user.window.resize(1024, 768)
    open_sample(user, sample)
    user.workspace.change_settings(kernel="linear")
    panel = user.tab("Points")
    table = panel.table
    titles = {panel.model.headerData(k, Qt.Orientation.Horizontal): k for k in panel.model.shown}
    for k in (titles[title] for title in ("y", "α", "y·f", "y·f/‖w‖")):
        assert table.columnViewportPosition(k) + table.columnWidth(k) <= table.viewport().width()
    for text in (panel.figures.summary, panel.figures.sums):
        assert text.height() >= text.heightForWidth(text.width())
    assert table.viewport().height() >= 8 * table.rowHeight(0)
