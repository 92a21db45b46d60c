"""A tab in the canvas's place."""

import pytest


def test_the_button_the_key_and_escape_change_the_places(user):
    stage, tabs = user.stage, user.side
    wide, narrow = stage.geometry(), tabs.geometry()
    for enlarge, put_back in (("", ""), ("F6", "Esc"), ("", "F6")):
        for key, places in ((enlarge, (narrow, wide)), (put_back, (wide, narrow))):
            user.keys(key) if key else user.press(user.tabs.corner_button)
            user.wait()
            assert (stage.geometry(), tabs.geometry()) == places


def test_the_small_canvas_can_be_used(user):
    user.keys("F6")
    user.wait()
    points = len(user.document.X)
    user.click((0.1, 0.1))
    assert len(user.document.X) == points + 1
    user.wait()
    assert user.canvas.backdrop.order == user.canvas.order()


@pytest.mark.parametrize(
    ("tab", "name"), [("Theory", "chart"), ("Evaluate", "roc"), ("Tune", "map")]
)
def test_charts_grow_and_shrink_again(user, tab, name):
    user.window.resize(1400, 860)
    panel = user.tab(tab)
    if tab == "Theory":
        panel.pick("losses")
        panel = panel.pages.currentWidget()
    user.wait()
    chart = getattr(panel, name)
    small = chart.size()
    user.keys("F6")
    user.wait()
    user.wait()
    assert chart.height() > 1.4 * small.height()
    user.keys("Esc")
    user.wait()
    user.wait()
    assert chart.size() == small
    if name != "map":
        assert chart.plotItem.size().toSize() == chart.viewport().size() == small
