"""The Compare view says all that it starts to say, whatever the room."""

import pytest
from PySide6.QtCore import QRect, Qt

from svmgui.cli import main
from svmgui.features.compare.numbers import COMPARABLE
from tests.gui.user import pixels


def assert_whole(label):
    """By Qt's own measure of wrapped text."""
    area = QRect(0, 0, label.width(), 10_000)
    needed = label.fontMetrics().boundingRect(area, Qt.TextFlag.TextWordWrap, label.text())
    assert needed.width() <= label.width(), label.text()
    assert needed.height() <= label.height(), label.text()
    assert label.parentWidget().rect().contains(label.geometry()), label.text()


def compare(user):
    user.keys("Ctrl+4")
    user.wait()
    return user.comparison


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
@pytest.mark.parametrize("keys", [(), ("F5",)])
def test_no_text_is_cut(user, size, keys):
    user.window.resize(*size)
    user.workspace.change_settings(strategy="weston-watkins", class_weight="balanced")
    view = compare(user)
    user.keys(*keys)
    for subject in ("kernels", "losses", "values of C", "strategies"):
        user.choose(view.setting, subject)
        user.wait()
        assert len(view.tiles) == len(view.values) + (subject != "values of C")
        for tile in view.tiles:
            assert_whole(tile.title)
            assert_whole(tile.summary)
            assert tile.parentWidget().rect().contains(tile.geometry())
    assert all("cross-validated" in tile.summary.text() for tile in view.tiles[:-1])


@pytest.mark.parametrize("subject", ["kernels", "losses", "values of C"])
def test_a_score_that_leaves_a_class_out_is_not_cut(user, subject):
    user.window.resize(1024, 768)
    user.workspace.edit(lambda document: document.with_class("lone"))
    user.workspace.edit(lambda document: document.relabelled([0], document.index_of("lone")))
    user.workspace.change_settings(class_weight="balanced")
    view = compare(user)
    user.choose(view.setting, subject)
    user.wait()
    assert "without 1 class" in view.tiles[0].summary.text()
    for tile in view.tiles:
        assert_whole(tile.summary)


def test_a_longer_table_gets_more_tiles(user, monkeypatch):
    monkeypatch.setitem(COMPARABLE, "strategy", {"ovr": "One", "vote": "Other"})
    view = compare(user)
    assert [tile.title.text() for tile in view.tiles] == ["One", "Other", "Where they disagree"]
    user.choose(view.setting, "kernels")
    user.wait()
    assert len(view.tiles) == len(COMPARABLE["kernel"]) + 1
    assert all(tile.plot.backdrop and tile.isVisible() for tile in view.tiles)


@pytest.mark.parametrize("is_dark", [False, True])
def test_the_share_is_that_of_the_colour_beside_it(user, is_dark):
    if is_dark:
        user.menu("dark-theme")
    user.keys("-", "-", "-")  # the strategies differ most far from the points
    tile = compare(user).disagreement
    swatch = pixels(tile)[tile.summary.y() + 5, 5]
    stated = float(tile.summary.text().partition("%")[0]) / 100
    assert (tile.plot.backdrop.scene.picture.pixels == swatch).mean() == pytest.approx(
        stated, abs=0.005
    )
    assert 0.04 < stated < 0.45


def test_an_opened_model_gets_one_message(user, tmp_path):
    user.export(tmp_path / "model.json")
    user.drop(tmp_path / "model.json")
    view = compare(user)
    assert view.obstacle.isVisible()
    assert "needs the training points" in view.obstacle.text()
    assert_whole(view.obstacle)
    assert not any(tile.isVisible() for tile in view.tiles)


def test_fit_to_data_stays_in_a_small_window(user):
    user.window.resize(1024, 768)
    compare(user)
    fit = user.switches.zoom
    assert fit.isVisible()


def test_a_setting_to_compare_implies_the_comparison(qapp, tmp_path, capsys):
    picture = tmp_path / "sweep.svg"
    assert main(["plot", "moons", "--by", "C", "-o", str(picture)]) == 0
    assert picture.read_text("utf-8").count(">C = ") == 6
    assert main(["plot", "moons", "--by", "C", "--view", "votes", "-o", str(picture)]) == 1
    assert "--by is for --view compare" in capsys.readouterr().err
