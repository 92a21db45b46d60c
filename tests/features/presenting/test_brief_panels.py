"""In a presentation, a panel shows only what its step is about."""

import re

import pytest

from svmgui.document.look import Look
from svmgui.features.lessons.course import COURSE
from tests.features.lessons.claims.student import Student
from tests.features.presenting.fitting import present, settle
from tests.features.presenting.steps import step
from tests.gui.user import pixels


def presented(user, lesson, place):
    present(user, *COURSE[lesson].project().lesson.steps[place:])
    return Student(user).panel


class Recorder:
    """A painter that only notes the texts, and the size of the font."""

    def __init__(self):
        self.texts = []
        self.size = 0

    def setFont(self, font):
        self.size = font.pixelSize()

    def setPen(self, pen):
        pass

    def drawText(self, area, flags, text):
        self.texts.append(text)


@pytest.mark.parametrize(("place", "cell"), [(3, "16"), (4, "1.41")])
def test_a_small_gram_matrix_has_its_numbers_in_large_type(user, place, cell):
    view = presented(user, "kernels", place).view
    painter = Recorder()
    view.figure._draw_numbers(painter, view.figure.square)
    assert (len(painter.texts), painter.texts[1]) == (36, cell)
    assert round(painter.size * user.workspace.magnification) >= 18


def test_probabilities_are_explained_only_in_their_view(user):
    steps = (
        step(view, "moons", look=Look(view), probe=(0, 0)) for view in ("regions", "probability")
    )
    present(user, *steps)
    panel = Student(user).panel
    without = len(panel.rows)
    user.keys("PgDown")
    settle(user)
    assert len(panel.rows) == without + 3  # a heading, and the two classes


def test_your_line_has_the_widths_or_a_probes_margins(user):
    panel = presented(user, "margins", 0)
    parts = (panel.widths, panel.objectives, panel.scaled)
    assert [part.isVisible() for part in parts] == [True, False, False]
    assert "margin wider" in panel.verdict.text()
    user.keys(*["PgDown"] * 4)
    settle(user)
    assert [part.isVisible() for part in parts] == [False, False, True]
    user.keys("Esc")
    settle(user)
    assert all(part.isVisible() for part in parts)


def test_a_point_shows_through_the_probe(user):
    presented(user, "margins", 3)
    x, y = user.spot((6, 5)).toTuple()
    before = pixels(user.canvas)
    user.workspace.move_probe((6, 5), pinned=True)
    settle(user)
    changed = pixels(user.canvas) != before
    assert not changed[y - 3 : y + 4, x - 3 : x + 4].any()
    assert changed[y, x + 18]


def test_bumps_lists_few_terms_that_add_up(user):
    terms = presented(user, "kernels", 6).terms
    *parts, total = (terms.topLevelItem(k).text(3) for k in range(terms.topLevelItemCount()))
    assert [bool(re.fullmatch(r"[+−]0\.\d{3}", part)) for part in parts] == [True] * 4
    assert sum(float(part.replace("−", "-")) for part in parts) == pytest.approx(float(total))
    user.keys("Esc")
    settle(user)
    assert terms.topLevelItemCount() == 8


@pytest.mark.parametrize(("place", "in_fractions"), [(7, True), (11, False)])
def test_fractions_and_decimals_are_not_mixed(user, place, in_fractions):
    table = presented(user, "margins", place).table.model()
    column = table.shown[3]
    cells = [table.index(row, column).data() for row in range(table.rowCount())]
    notes = [note.text for note in user.canvas.backdrop.scene.overlay.values]
    for text in (" ".join(cells), " ".join(notes)):
        assert ("/" in text, "." in text) == (in_fractions, not in_fractions)
