"""The window does what the user meant, and nothing besides."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QScrollArea, QSlider, QWidget

from svmgui.document.project import Project
from svmgui.exports.rows import csv_text
from svmgui.features import TOPICS
from svmgui.gui.files.chooser import Chooser
from svmgui.plot.text import body_font
from tests.features.presenting.fitting import present, settle
from tests.features.presenting.steps import step
from tests.gui.user import LEFT, PLAIN, RIGHT, open_lesson, open_sample, pixels
from tests.problems import blobs


def turn_wheel(user, widget, notches):
    """By way of the window, which hands the event on until a widget takes it."""
    spot = widget.mapTo(user.window, widget.rect().center())
    QTest.wheelEvent(user.window.windowHandle(), QPointF(spot), QPoint(0, 120 * notches))
    user.wait()


def in_window(user, point):
    return user.canvas.mapTo(user.window, user.spot(point))


def assert_near(spot, other):
    assert (spot - other).manhattanLength() <= 2


def test_the_wheel_scrolls_the_sidebar_whatever_is_under_it(user):
    user.press(user.sidebar.unfold)
    user.window.resize(1280, 560)
    settle(user)
    document = user.document
    bar = user.sidebar.parent().parent().verticalScrollBar()
    for widget in (user.controls.findChild(QComboBox), user.controls.inputs["C"].slider):
        bar.setValue(0)
        turn_wheel(user, widget, -1)
        assert bar.value() > 0
        assert user.document is document


def test_the_wheel_sets_no_control_of_a_panel_that_scrolls(user):
    tried = set()

    def try_all():
        for area in user.window.findChildren(QScrollArea):
            for widget in area.findChildren(QWidget):
                is_control = isinstance(widget, QComboBox | QSlider | QAbstractSpinBox)
                if is_control and widget.isVisible() and widget not in tried:
                    tried.add(widget)
                    name = "currentIndex" if isinstance(widget, QComboBox) else "value"
                    before = widget.property(name)
                    for notches in (-1, 1):
                        area.ensureWidgetVisible(widget)
                        turn_wheel(user, widget, notches)
                        assert widget.property(name) == before, widget.accessibleName()
                        assert not widget.hasFocus()

    user.press(user.sidebar.unfold)
    for title in ("Points", "Evaluate", "Tune"):
        user.tab(title)
        try_all()
    for topic in TOPICS:
        open_lesson(user, topic)
        try_all()
    assert len(tried) > 12


def test_the_first_and_the_last_point_of_a_third_class_leave_the_plot_where_it_is(user):
    open_sample(user, "moons")
    user.keys("A", "3")
    settle(user)
    place = tuple(user.document.X.min(axis=0))
    spot, size = in_window(user, place), user.canvas.size()
    user.click(place)
    settle(user)
    assert user.document.counts[2] == 1
    assert_near(in_window(user, user.document.X[-1]), spot)
    user.keys("E")
    user.click(place)
    settle(user)
    assert user.document.counts[2] == 0
    assert (in_window(user, place), user.canvas.size()) == (spot, size)


@pytest.mark.parametrize("gesture", ["click", "move", "pan"])
def test_a_text_that_grows_during_a_gesture_leaves_the_plot_where_it_is(user, gesture):
    held = tuple(user.document.X[0]) if gesture == "move" else (-3.5, 2.5)
    start, height = in_window(user, held), user.canvas.height()
    scale = in_window(user, (3, -2)) - in_window(user, (-3, 2))
    end = start if gesture == "click" else start + QPoint(40, 30)
    window = user.window.windowHandle()
    QTest.mousePress(window, LEFT, PLAIN, start)
    user.workspace.tell("A long hint. " * 15)
    settle(user)
    assert user.canvas.height() < height
    assert_near(in_window(user, held), start)
    QTest.mouseMove(window, end)
    QTest.mouseRelease(window, LEFT, PLAIN, end)
    settle(user)
    followed = {"click": user.document.X[-1], "move": user.document.X[0], "pan": held}
    assert_near(in_window(user, followed[gesture]), end)
    assert_near(in_window(user, (3, -2)) - in_window(user, (-3, 2)), scale)


def test_a_presented_plot_stays_where_it_is_as_the_heading_and_the_key_grow(user):
    open_sample(user, "moons")
    user.keys("A", "3")
    present(user)
    spot, plot = in_window(user, (0, 0.3)), user.canvas.figure().plot
    QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, spot)
    user.keys("X")
    settle(user)
    assert user.canvas.figure().plot.height() < plot.height()
    assert_near(in_window(user, user.document.X[-1]), spot)


@pytest.mark.parametrize("key", ["B", "."])
def test_a_clicker_blanks_the_screen_until_the_next_key_or_click(user, key):
    present(user, step("One", "xor"), step("Two", "moons"))
    screen = user.workspace.screen
    for wake in (
        lambda: user.keys(key),
        lambda: user.keys("PgDown"),
        lambda: QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, QPoint(300, 300)),
    ):
        user.keys(key)
        assert (pixels(user.window) == 0xFF000000).all()
        wake()
        assert (pixels(user.window) == 0xFF000000).mean() < 0.1
        assert user.workspace.screen == screen
    user.keys("PgDown")
    assert user.workspace.place == 1


@pytest.mark.parametrize("keys", [("F5", "E"), ("F5", "S"), ("F5", "G"), ("B", "F5"), ("E", "F5")])
def test_a_presentation_has_no_hidden_tool(user, keys):
    user.keys(*keys)
    settle(user)
    assert (user.canvas.tool, user.canvas.tools.snap) == ("point", False)
    before = user.document.X
    user.drag(before[0], (0.123, 2.123))
    assert np.array_equal(user.document.X[1:], before[1:])
    assert user.document.X[0] == pytest.approx((0.123, 2.123), abs=0.05)


def test_a_table_opens_with_a_tool_that_only_selects(user, tmp_path):
    X, y = blobs(30, 2, 11, 0.5)
    (tmp_path / "real.csv").write_text(csv_text(["u", "v", "class"], [*X.T, y]))
    user.keys("B")
    user.drop(tmp_path / "real.csv")
    document, box = user.document, user.workspace.box
    corner = tuple(X.max(axis=0))
    user.click(corner)
    user.click(corner, button=RIGHT)
    user.drag(X[0], corner)
    user.keys("Esc")
    user.click(X[3])
    assert user.document is document
    assert user.workspace.selection.tolist() == [3]
    assert user.actions["tool-select"].isChecked()
    spot = user.spot(corner)
    QTest.mousePress(user.canvas, RIGHT, PLAIN, spot)
    QTest.mouseMove(user.canvas, spot - QPoint(30, 0))
    QTest.mouseRelease(user.canvas, RIGHT, PLAIN, spot - QPoint(30, 0))
    assert user.workspace.box.x > box.x
    user.keys("Ctrl+N")
    user.click((0, 0))
    assert len(user.document.X) == 1


@pytest.mark.parametrize("sample", ["voting-tie", "wine"])
def test_in_compare_what_is_in_sight_applies(user, sample):
    open_sample(user, sample)
    user.window.resize(1024, 768)
    user.keys("Ctrl+4")
    settle(user)
    compare = user.comparison
    boxes = [box for box in user.sidebar.layers.values() if box.isVisible()]
    assert "Support vectors" in [box.text() for box in boxes]
    for box in boxes:
        before = pixels(compare)
        user.press(box)
        user.wait()
        assert (pixels(compare) != before).any(), box.text()
    assert user.status.help.text() == "Drag pans · the wheel zooms"
    tool, look = user.canvas.tool, user.workspace.look
    user.keys("E", "G", ".")
    assert (user.canvas.tool, user.canvas.tools.snap, user.workspace.look) == (tool, False, look)


def test_an_endless_caption_scrolls_and_leaves_the_window_its_size(user):
    size = user.window.size()
    user.workspace.open(Project(user.document, caption="Many words " * 1820), "long")
    settle(user)
    assert user.window.size() == size
    assert user.canvas.height() > size.height() / 2
    text = user.banner.text
    assert text.height_at(text.width()) <= text.height()
    turn_wheel(user, user.banner, -1)
    assert text.y() < 0


def test_a_wide_table_opens_without_a_warning_in_a_font_of_pixels(user, tmp_path, qapp, qtlog):
    labels = np.arange(30) % 2
    columns = np.random.default_rng(0).normal(size=(403, 30)) + labels
    names = [f"c{k}" for k in range(403)]
    (tmp_path / "wide.csv").write_text(csv_text([*names, "class"], [*columns, labels]))
    usual = qapp.font()
    qapp.setFont(body_font())
    try:
        user.drop(tmp_path / "wide.csv")
        user.dialog(Chooser).grab()
    finally:
        qapp.setFont(usual)
    assert [each.message for each in qtlog.records if "QFont" in each.message] == []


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
