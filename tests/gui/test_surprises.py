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
from tests.features.presenting.fitting import settle
from tests.gui.user import LEFT, PLAIN, RIGHT, open_lesson, open_sample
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
