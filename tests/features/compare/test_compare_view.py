"""The Compare view."""

import threading

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest

from svmgui.cli import main
from svmgui.document.look import Look
from svmgui.document.project import Project, project_text
from svmgui.document.samples import samples
from svmgui.features.compare import view as compare_view
from tests.features.compare.test_compare import compare
from tests.features.presenting.fitting import settle
from tests.gui.user import LEFT, open_blobs, open_sample, pixels


def test_compare_is_linked_and_a_click_adopts(user):
    user.keys("Ctrl+4")
    user.wait()
    view = user.comparison
    assert all("cross-validated" in tile.summary.text() for tile in view.tiles[:5])
    user.wheel((0, 0), 2, view.tiles[0].plot)
    user.drag((0, 0), (1, 0), view.tiles[1].plot)
    user.hover(view.tiles[2].plot, user.spot((-1.5, 1.3), view.tiles[2].plot))
    assert {tile.plot.backdrop.order.viewport for tile in view.tiles} == {
        view.tiles[0].plot.figure().viewport
    }
    assert [tile.answer.text() for tile in view.tiles[:5]] == ["→ A"] * 5
    classes = np.array([tile.plot.backdrop.scene.picture.classes & 63 for tile in view.tiles[:5]])
    assert f"{(classes != classes[0]).any(axis=0).mean():.1%}" in view.disagreement.summary.text()
    QTest.mouseClick(view.tiles[4].plot, LEFT)
    assert user.model.settings.strategy == "weston-watkins"
    user.choose(view.setting, "losses")
    user.wait()
    assert "hinge loss only" in view.tiles[1].summary.text()
    user.choose(view.setting, "kernels")
    user.wait()
    QTest.mouseClick(view.tiles[0].plot, LEFT)
    assert user.model.settings.kernel == "linear"


def test_tiles_fill_in_one_by_one_with_the_quick_ones_first(user, monkeypatch):
    monkeypatch.setattr("svmgui.core.fitting.training.MAX_FORMULA_POINTS", 100)
    turns, trained = threading.Semaphore(0), []

    def in_turn(work):
        def when_let(*given):
            assert turns.acquire(timeout=100)
            trained.append(work(*given))
            return trained[-1]

        return when_let

    for name in ("contend", "validated"):
        monkeypatch.setattr(compare_view, name, in_turn(getattr(compare_view, name)))
    open_blobs(user, 600, 2, kernel="rbf")
    user.keys("Ctrl+4")
    view = user.comparison

    def pictured():
        return {
            value
            for value, tile in zip(view.values, view.tiles, strict=False)
            if tile.plot.backdrop
        }

    def are_shown(count):
        ready = {"rbf"} | {each.value for each in trained if each.model}
        return sum(bool(tile.contender) for tile in view.tiles) == count and pictured() == ready

    try:
        for count in range(5):  # the canvas's own kernel comes before any is trained
            user.wait(lambda count=count: are_shown(count))
            turns.release()
        user.wait(lambda: are_shown(5) and "%" in view.disagreement.summary.text())
        refused, *others = (each.value for each in trained)
        assert (refused, others) == ("formula", ["linear", "poly", "rbf", "sigmoid"])
        assert not any("cross-validated" in tile.summary.text() for tile in view.tiles)
    finally:
        turns.release(10)
    user.wait()
    assert all("cross-validated" in tile.summary.text() for tile in view.tiles[:4])


@pytest.mark.parametrize(
    ("subject", "setting", "changes"),
    [
        ("values of C", "C", {}),
        ("values of γ", "gamma", {"kernel": "formula"}),
        ("values of ν", "nu", {"nu": 0.33}),
        ("degrees", "degree", {"kernel": "poly"}),
    ],
)
def test_a_sweep_s_tiles_stay_when_one_is_adopted(user, subject, setting, changes):
    user.workspace.change_settings(**changes)
    view = compare(user)
    user.choose(view.setting, subject)
    user.wait()
    shown = [(tile.title.text(), tile.summary.text(), tile.plot.fit) for tile in view.tiles]
    assert len(shown) == 6
    for _, summary, _ in shown:
        assert "support vectors" in summary
        assert "cross-validated" in summary
        assert ("margins" in summary) == (setting in ("C", "nu"))  # the others change the space
    QTest.mouseClick(view.tiles[1].plot, LEFT)
    assert getattr(user.model.settings, setting) == float(shown[1][0].partition("=")[2])
    assert [(tile.title.text(), tile.summary.text(), tile.plot.fit) for tile in view.tiles] == shown
    assert [tile for tile in view.tiles if tile.title.font().bold()] == [view.tiles[1]]


def test_two_classes_open_on_kernels_and_a_sweep_follows_nu(user):
    user.drop(samples()["moons"].path)
    view = compare(user)
    assert view.setting.currentText() == "kernels"
    assert view.setting.findText("strategies") == view.setting.findText("values of ν") == -1
    assert view.tiles[4].title.text() == "Laplacian"
    user.workspace.change_settings(formula="dot(x, z)^3", nu=0.7)
    user.wait()
    assert view.tiles[4].title.text() == "Your formula"
    user.choose(view.setting, "losses")
    user.wait()
    assert "ν needs the hinge loss" in view.tiles[1].summary.text()
    user.choose(view.setting, "values of ν")
    user.workspace.change_settings(nu=None)
    user.wait()
    assert all(tile.title.text().startswith("C = ") for tile in view.tiles)


def test_an_exported_picture_has_the_sweep(user, tmp_path):
    view = compare(user)
    user.choose(view.setting, "values of γ")
    user.wait()
    user.export(tmp_path / "sweep.svg")
    written = (tmp_path / "sweep.svg").read_text(encoding="utf-8")
    assert all(f">{tile.title.text()}<" in written for tile in view.tiles)


@pytest.mark.parametrize(
    ("subject", "changes", "title"),
    [("values of γ", {"kernel": "linear"}, "Weston"), ("values of C", {"nu": 0.5}, "ν = ")],
)
def test_the_window_a_plot_and_a_report_agree_on_what_stands_in(
    user, tmp_path, subject, changes, title
):
    view = compare(user)
    user.choose(view.setting, subject)
    user.workspace.change_settings(**changes)
    user.wait()
    titles = [tile.title.text() for tile in view.tiles]
    assert any(title in each for each in titles)
    saved, page = tmp_path / "saved.svmgui", tmp_path / "page.pdf"
    project = Project(user.workspace.document, Look("compare"), panels=user.workspace.panels)
    saved.write_text(project_text(project), "utf-8")
    for command in ("plot", "report"):
        assert main([command, str(saved), "-o", str(page)]) == 0
        text = "".join(PdfReader(page).pages[0].extract_text().split())
        assert all(each.replace(" ", "") in text for each in titles), command


@pytest.mark.parametrize("sample", ["voting-tie", "wine"])
def test_in_compare_what_is_in_sight_applies(user, sample):
    open_sample(user, sample)
    user.window.resize(1024, 768)
    user.keys("Ctrl+4")
    settle(user)
    compare = user.comparison
    boxes = list(user.layers().values())
    assert "Support vectors" in [box.text() for box in boxes]
    for box in boxes:
        before = pixels(compare)
        user.press(box)
        user.wait()
        assert (pixels(compare) != before).any(), box.text()
    assert user.status.help.text() == "Drag to move the view · the wheel zooms"
    tool, look = user.canvas.tool, user.workspace.look
    user.keys("E", "G", ".")
    assert (user.canvas.tool, user.canvas.tools.snap, user.workspace.look) == (tool, False, look)
