"""Steps of the course, as the hall sees them."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest

from svmgui.document.lesson import Step
from svmgui.document.look import Screen
from svmgui.features.lessons.course import COURSE
from svmgui.features.theory.path.view import PathTopic
from svmgui.features.theory.your_line import YourLineTopic
from svmgui.plot.labels import Labels
from tests.features.presenting.fitting import faults, present, settle
from tests.gui.user import LEFT, pixels


def step_of(name, number):
    return COURSE[name].project().lesson.steps[number - 1]


def test_the_slider_is_long_and_keeps_its_place(user):
    bar = present(user, step_of("margins", 13))
    number = bar.controls.numbers["C"]

    def place():
        return QRect(number.slider.mapTo(bar, QPoint()), number.slider.size())

    before = place()
    assert before.width() > 300
    user.type(number.field, "3200")
    settle(user)
    assert bar.put_back.isVisible()
    assert place() == before


def test_past_the_hard_margin_the_path_says_so(user):
    bar = present(user, step_of("margins", 13))
    user.type(bar.controls.numbers["C"].field, "3200")
    settle(user)
    (path,) = user.window.findChildren(PathTopic)
    assert path.place.text() == "At C = 3200 the margin is hard: width 0.894"


def test_the_best_line_is_not_asked_to_be_better(user):
    step = step_of("margins", 5)
    present(user, step._replace(screen=step.screen._replace(probe=None)))
    (topic,) = user.window.findChildren(YourLineTopic)
    assert "within 1% of the widest" in topic.verdict.text()


def test_the_place_that_is_explained_is_drawn(user):
    present(user, Step("Here", "", Screen(user.document)))
    user.hover(user.presenting_bar, QPoint(3, 3))
    assert user.canvas.figure().probe == user.panel._point


def test_the_chosen_tile_is_framed_and_a_loose_probe_has_no_tags(user):
    present(user, step_of("kernels", 8))
    tiles = user.comparison.tiles
    accent = int("ff" + user.workspace.theme.accent[1:], 16)
    user.hover(tiles[1].plot, QPoint(40, 40))
    QTest.mouseClick(tiles[1].plot, LEFT)
    settle(user)
    assert [tile for tile in tiles if (pixels(tile.plot)[1] == accent).all()] == [tiles[1]]
    assert not any(tile.answer.text() for tile in tiles)


@pytest.mark.parametrize("C", [0.25, 1, 3200])
def test_the_streets_width_is_written_clear_of_the_points(user, monkeypatch, C):
    written = {}
    monkeypatch.setattr(Labels, "_draw", lambda _, text, area, colour: written.update({text: area}))
    present(user, step_of("margins", 9))
    user.workspace.change_settings(C=C)
    settle(user)
    written.clear()
    user.canvas.grab()
    (area,) = (area.adjusted(-9, -9, 9, 9) for text, area in written.items() if "‖w‖" in text)
    places = np.transpose(user.canvas.figure().viewport.to_pixels(user.document.X))
    assert area.width() > 60
    assert not any(area.contains(x, y) for x, y in places)


def test_the_key_to_the_roc_curves_gives_their_areas(user):
    panel = user.tab("Evaluate")
    outcome = panel.figures.outcome
    for k, (swatch, name) in enumerate(zip(panel.roc.legend.key, "ABCD", strict=True)):
        false, caught, _ = outcome.roc(k)
        assert swatch.text == f"{name}: area {np.diff(false) @ (caught[1:] + caught[:-1]) / 2:.3f}"


@pytest.mark.parametrize(("name", "number"), [("kernels", 2), ("probabilities", 1)])
def test_a_topic_leaves_room_for_a_taller_font(user, name, number):
    """It needs its own height, and not that of the tallest topic."""
    present(user, step_of(name, number), size=(1024, 640))
    assert list(faults(user, 18)) == []
