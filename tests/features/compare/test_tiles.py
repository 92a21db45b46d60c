"""The grid of a comparison, and wrapped text."""

from itertools import combinations

import pytest
from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QFontMetrics

from svmgui.features.compare.picture import summary_font, tile_grid
from svmgui.plot.text import wrapped

pytestmark = pytest.mark.usefixtures("qapp")
FACTS = "250,000 support vectors\ncross-validated 100.0% (weighted)"


@pytest.mark.parametrize("count", range(1, 14))
def test_any_number_of_tiles_fit_without_overlap(count):
    grid = tile_grid(["One vs one: elimination"] * count, FACTS, QSize(900, 600))
    cells = [grid.cell(index) for index in range(count)]
    assert all(QRect(0, 0, 900, 600).contains(cell) for cell in cells)
    assert not any(a.intersects(b) for a, b in combinations(cells, 2))
    assert min(grid.plot.width(), grid.plot.height()) > 100


def test_the_least_important_facts_go_first():
    facts = [["first", "second", "a third that is very much too long to fit beside them"], ["last"]]
    assert tile_grid(["A"], FACTS, QSize(150, 300)).fitting(facts) == "first · second\nlast"


def test_wrapping_loses_nothing_even_of_a_long_word():
    text, font = "Saved 😀 to " + "folder_好😀" * 20, summary_font(1)
    lines = wrapped(text, font, 100)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(QFontMetrics(font).horizontalAdvance, lines)) <= 100
