import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
)

from svmgui.document.look import Look, OwnLine, Panels
from tests.features.presenting.fitting import faults, present, settle
from tests.features.presenting.steps import every_panel, step
from tests.gui.test_surprises import assert_near, in_window
from tests.gui.user import LEFT, PLAIN, click_item, open_sample, pixels


@pytest.mark.parametrize(
    ("size", "least"), [((1024, 768), 18), ((1280, 720), 18), ((2560, 1440), 36)]
)
def test_every_panel_is_large_and_whole(user, size, least):
    steps = every_panel().steps
    present(user, *steps, size=size)
    found = {}
    for each in steps:
        assert user.headline.title.text() == each.title
        assert round(11 * user.canvas.magnification) >= least
        assert user.presenting_bar.put_back.isHidden()
        found[each.title] = list(faults(user, least))
        user.keys("Right")
        settle(user)
    assert {title: seen for title, seen in found.items() if seen} == {}


def test_with_no_lesson_it_has_a_headline_and_the_controls_that_apply(user):
    sizes = (user.canvas.size(), user.tabs.size())
    bar = present(user)
    assert user.headline.title.text() == "One vs one: voting"
    shown = {name for name, control in bar.controls.all.items() if control.isVisible()}
    assert shown == {"kernel", "C", "gamma", "strategy", "machine", "view"}
    assert not bar.next.isVisible()
    assert list(faults(user, 18)) == []
    user.choose(bar.controls.choices["kernel"], "Linear")
    assert user.model.settings.kernel == "linear"
    assert not bar.controls.numbers["gamma"].isVisible()
    user.press(bar.leave)
    user.window.resize(1280, 720)
    settle(user)
    assert user.tabs.tabBar().isVisible()
    assert user.tabs.size() == sizes[1]
    assert user.canvas.width() == sizes[0].width()


def test_the_mouse_and_a_clicker_move_through_the_steps(user):
    bar = present(user, *(step(name, name) for name in ("xor", "moons", "rings")))
    user.keys("Left", "Space", on=bar.controls.numbers["C"].slider)
    assert bar.count.text() == "2 of 3"
    user.press(bar.next)
    user.keys("Right")
    assert (user.workspace.place, bar.next.isEnabled()) == (2, False)
    user.press(bar.previous)
    assert user.workspace.place == 1
    QTest.mouseClick(bar.dots, LEFT, pos=bar.dots.centre(0).toPoint())
    user.keys("Esc", "Right", "F5")
    assert bar.count.text() == "1 of 3"


def test_only_a_double_click_adds_a_point_and_the_step_can_be_put_back(user):
    prepared = step("Moons", "moons")
    bar = present(user, prepared)
    user.click((0, 1.8))
    assert user.document is prepared.screen.document
    assert user.notice.text() == "Double-click to add a point."
    spot = user.canvas.mapTo(user.window, user.spot((0, 1.8)))
    QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, spot)
    assert len(user.document.X) == len(prepared.screen.document.X) + 1
    assert user.document.X[-1] == pytest.approx((0, 1.8), abs=0.03)
    user.press(bar.put_back)
    assert user.document is prepared.screen.document
    assert not bar.put_back.isVisible()
    user.wheel((0, 0), 1)
    assert bar.put_back.isVisible()


def test_refusals_are_seen(user):
    bar = present(user, step("Xor", "xor", settings={"kernel": "linear"}))
    notice = user.notice
    assert not notice.isVisible()
    user.type(bar.controls.numbers["C"].field, "many")
    assert notice.isVisible()
    assert "many" in notice.text()
    user.keys("End", on=bar.controls.numbers["C"].slider)
    user.wait()
    assert math.isinf(user.document.settings.C)
    assert notice.isVisible()
    assert notice.text() == user.results.refusal


def test_the_answer_is_shown_and_hidden(user):
    look = Look(line=OwnLine((-2, 0), (2, 0.5)))
    bar = present(user, step("Line", "separable", look=look), step("None", "separable"))
    user.press(bar.answer)
    assert (user.workspace.is_solution_hidden, bar.answer.text()) == (False, "Hide the answer")
    user.press(bar.answer)
    assert user.workspace.is_solution_hidden
    user.keys("Right")
    assert not bar.answer.isVisible()


def test_the_menu_picks_one_chart_and_the_window_gets_them_all_back(user):
    bar = present(user)
    user.press(bar.panel)
    click_item(bar.menu, "Evaluate")
    user.wait(lambda: QApplication.activePopupWidget() is not bar.menu)
    click_item(QApplication.activePopupWidget(), "ROC")
    settle(user)
    panel = user.panel
    parts = (panel.roc, panel.confusion, panel.reliability, panel.source, panel.threshold)
    assert [part.isVisible() for part in parts] == [True, False, False, False, False]
    user.press(bar.panel)
    click_item(QApplication.activePopupWidget(), "No panel")
    settle(user)
    assert user.canvas.width() > 1000
    user.keys("Esc")
    settle(user)
    assert [part.isVisible() for part in parts] == [True, True, True, True, False]


@pytest.mark.parametrize("shown", [True, False])
def test_a_step_shows_its_frame_of_the_replay(user, shown):
    replay = step("SMO", "moons", Panels("learn", "smo", frame=3, shown=shown))
    bar = present(user, replay, step("After", "moons"))
    for _ in range(2):
        assert user.notice.text() == "SMO after step 3."
        assert len(user.canvas.fit.model.support) <= 6  # a step moves two α
        user.type(bar.controls.numbers["C"].field, "2")
        user.wait()
        assert user.canvas.fit is user.results.current
        user.press(bar.put_back)
        settle(user)
    user.keys("Right")
    user.wait()
    assert user.canvas.fit is user.results.current


def test_the_panels_follow_a_step_and_write_what_is_changed(user):
    present(
        user,
        step("Lift", "rings", Panels("learn", "kernel-trick", risen=0.25)),
        step("Training", "moons", Panels("evaluate", source="training")),
        step("Losses", "moons", Panels(compared="loss"), look=Look("compare")),
    )
    lift = user.panel.pages.currentWidget()
    assert (lift.view.pose.risen, lift.slider.value()) == (0.25, 25)
    user.keys("End", on=lift.slider)
    assert user.workspace.panels == Panels("learn", "kernel-trick")
    user.keys("Right")
    settle(user)
    assert user.panel.summary.text().startswith("Training accuracy")
    user.keys("Right")
    settle(user)
    compare = user.comparison
    assert compare.tiles[0].title.text().startswith("Hinge")
    user.choose(compare.setting, "kernels")
    assert user.workspace.panels.compared == "kernel"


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
