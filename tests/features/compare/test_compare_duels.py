"""Comparing a model that has a plane for each duel."""

import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest

from svmgui import SVM, cross_validate
from svmgui.cli import main
from svmgui.exports.rows import csv_text
from tests.features.compare.test_compare import compare
from tests.gui.duels import CLASSES, DUELS, count_planes, open_duels, table
from tests.gui.user import LEFT


def test_the_scores_are_the_whole_models_and_the_plots_one_duels(user, monkeypatch):
    open_duels(user)
    view = compare(user)
    assert view.setting.value == "kernel"
    user.choose(view.setting, "strategies")
    user.wait()
    assert list(view.values) == ["vote", "eliminate", "dag"]
    assert len(view.tiles) == 3
    assert "hardest duel, c vs d" in view.note.text()
    learned = count_planes(monkeypatch)
    user.choose(view.setting, "kernels")
    user.wait()
    assert not learned
    *tiles, last = view.tiles
    for tile, kernel in zip(tiles[:2], view.values, strict=False):
        assert (
            tile.contender.score.value
            == cross_validate(SVM(axes="duels", kernel=kernel), *table()).score
        )
    for tile in view.tiles:
        assert tile.plot.backdrop.fit.machine_names() == ["c vs d"]
        assert len(tile.plot.figure().document.X) == 2 * len(table()[1]) // len(CLASSES)
    assert "% of this view" in last.summary.text()
    QTest.mouseClick(tiles[0].plot, LEFT)
    assert user.model.settings.kernel == "linear"


def test_an_open_duel_is_compared_alone_and_says_so(user):
    open_duels(user)
    view = compare(user)
    user.workspace.open_duel((0, 1))
    user.wait()
    assert "a vs b alone" in view.note.text()
    assert view.tiles[0].contender.model.classes.tolist() == ["b", "a"]
    user.keys("Esc")
    user.wait()
    assert "whole model" in view.note.text()
    assert view.tiles[0].contender.model.classes.tolist() == list(CLASSES)


@pytest.mark.parametrize(("duel", "words"), [(None, "hardest duel, c vs d"), ((0, 1), "a vs b")])
def test_paper_names_the_duel(user, tmp_path, duel, words):
    open_duels(user)
    user.workspace.open_duel(duel)
    compare(user)
    user.export(tmp_path / "compared.pdf")
    text = " ".join(PdfReader(tmp_path / "compared.pdf").pages[0].extract_text().split())
    assert words in text
    assert user.comparison.tiles[0].contender.facts()[-1][0] in text


@pytest.mark.parametrize(("by", "rows"), [("strategy", 3), ("C", 6)])
def test_the_command_learns_each_plane_once(tmp_path, capsys, monkeypatch, by, rows):
    X, y = table()
    (tmp_path / "t.csv").write_text(csv_text([*"uvwz", "class"], [*X.T, y]))
    learned = count_planes(monkeypatch)
    main(["compare", str(tmp_path / "t.csv"), "--features", "all", "--axes", "duels", "--by", by])
    _, *lines, _ = capsys.readouterr().out.splitlines()
    assert [line.split()[1] for line in lines] == [str(DUELS)] * rows
    assert len(learned) == (1 + 5) * DUELS
