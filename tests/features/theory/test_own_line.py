"""Your line, and the layers that explain margins and machines."""

import json
import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from svmgui.document.document import lettered_document
from svmgui.document.look import has_one_line
from svmgui.document.project import Project, parse_project, project_text
from svmgui.gui.stage.switches import LAYERS
from svmgui.gui.workspace import HIDDEN
from svmgui.plot.labels import Labels
from svmgui.plot.overlays import own_colour
from svmgui.plot.theme import LIGHT
from svmgui.runtime.errors import SvmguiError
from tests.gui.user import open_blobs, open_lesson, open_sample, pixels


def open_exercise(user):
    document = lettered_document(np.array([(3.0, 3), (4, 3), (1, 1)]), np.array([1, 1, 0]))
    document = document.with_settings(kernel="linear", C=math.inf, standardize=False)
    user.workspace.open(Project(document), "exercise")
    user.wait()


def start_a_line(user):
    page = open_lesson(user, "your-line")
    if has_one_line(user.document, user.workspace.look):
        user.press(page.start)
        user.wait()
    return page


def place(user, first, second):
    user.drag(user.workspace.own_line.first, first)
    user.drag(user.workspace.own_line.second, second)
    user.wait()


def key(user):
    user.wait()
    return [entry.text for entry in user.canvas.figure().mark_entries()]


def offered(user):
    shown = {name for name, layer in LAYERS.items() if layer.title in user.layers()}
    assert shown == {name for name in LAYERS if user.actions[f"layer-{name}"].isEnabled()}
    return shown


def test_a_line_is_dragged_judged_and_compared(user):
    open_exercise(user)
    document = user.document
    page = start_a_line(user)
    place(user, (0, 1.5), (5, 1.5))
    assert "no errors" in page.verdict.text()
    yours, best = page.widths.bars
    assert (yours.value, best.text) == (pytest.approx(1, abs=0.06), "?")
    user.drag((2.5, 1.5), (2.5, 0.2))
    assert key(user) == ["your line", "its errors"]
    assert "1 error" in page.verdict.text()
    assert page.widths.bars[0].text == "none"
    place(user, (0.5, 3.5), (3.5, 0.5))
    user.press(page.reveal)
    user.wait()
    assert [bar.value for bar in page.widths.bars] == pytest.approx([8**0.5] * 2, rel=0.02)
    assert "w = (0.5, 0.5), b = −2," in page.best.text()
    assert user.document is document
    user.press(page.stop)
    assert key(user) == []
    assert {"Support vectors", "Margins"} <= user.layers().keys()


def test_nothing_in_sight_depends_on_a_hidden_solution(user):
    open_sample(user, "separable")
    user.keys("H", "N")
    user.workspace.change_settings(C=math.inf)
    page = start_a_line(user)
    scene = user.canvas.backdrop.scene
    assert len(np.unique(scene.picture.pixels)) == 1
    assert (len(scene.overlay.hulls), scene.overlay.nearest, scene.overlay.values) == (2, None, ())
    assert user.figures() == "40 points"
    assert not page.best.isVisible()
    assert user.tab("Explain").explanation is None
    assert user.tab("Points")._obstacle() == HIDDEN
    user.tab("Theory")
    user.press(page.reveal)
    assert "hulls 1.41 apart" in key(user)
    assert user.tab("Explain").explanation is not None


def test_the_arrow_keys_move_and_turn_the_line(user):
    open_exercise(user)
    start_a_line(user)

    def ends():
        line = user.workspace.own_line
        return np.array([complex(*line.first), complex(*line.second)])

    before = ends()
    user.keys("Up", "Up")
    assert ends() - before == pytest.approx([4j * user.canvas.figure().viewport.dy] * 2)
    before = ends()
    user.keys(*["Shift+Left"] * 10)
    assert np.angle(np.diff(ends()) / np.diff(before), deg=True) == pytest.approx([10])
    assert ends().mean() == pytest.approx(before.mean())


def test_a_handle_cannot_be_dropped_on_the_other(user):
    open_exercise(user)
    start_a_line(user)
    user.drag(user.workspace.own_line.first, user.workspace.own_line.second)
    line = user.workspace.own_line
    assert math.dist(line.first, line.second) > 0.5


def test_scaling_changes_the_functional_margin_and_not_the_geometric(user):
    open_exercise(user)
    page = start_a_line(user)
    user.workspace.change_line(first=(0, 1.5), second=(5, 1.5))
    user.wait()
    user.keys("End", on=page.factor)
    user.wait()
    assert user.workspace.probe in [(4, 3), (3, 3)]
    assert page.scaled.text().splitlines() == [
        "w = (0, 8), b = −12",
        "At the cross, with ‖w‖ = 8:",
        "functional margin y·f = 12",
        "geometric margin y·f / ‖w‖ = 1.5",
    ]
    user.keys("Home", on=page.factor)
    user.wait()
    assert "y·f = 0.75\ngeometric margin y·f / ‖w‖ = 1.5" in page.scaled.text()


def test_one_click_picks_a_machine_and_the_linear_kernel(user):
    user.workspace.change_settings(kernel="rbf")
    page = start_a_line(user)
    assert "linear kernel" in page.start.text()
    user.press(page.start)
    user.wait()
    assert (user.document.settings.kernel, user.workspace.look.machine) == ("linear", 0)
    assert user.workspace.is_solution_hidden
    assert page.objectives.bars[0].value > 0
    user.workspace.change_settings(strategy="weston-watkins")
    user.wait()
    assert "Weston–Watkins" in page.intro.text()
    assert not page.start.isVisible()


def test_the_line_is_stored_and_exported(user, tmp_path):
    open_exercise(user)
    start_a_line(user)
    text = project_text(user.workspace.project)
    assert parse_project(text.encode()).look == user.workspace.look
    user.export(tmp_path / "line.svg")
    assert own_colour(LIGHT) in (tmp_path / "line.svg").read_text()
    for damage in (
        {"factor": 0},
        {"first": [1]},
        {"revealed": 1},
        {"first": [1, 1], "second": [1, 1]},
    ):
        fields = json.loads(text)
        fields["look"]["line"] |= damage
        with pytest.raises(SvmguiError):
            parse_project(json.dumps(fields).encode())
    open_sample(user, "separable")
    assert user.workspace.own_line is None


def test_layers_are_offered_where_they_apply(user):
    user.workspace.change_settings(kernel="linear")
    assert offered(user) == {"margins", "support", "ambiguity", "machine_lines"}
    user.workspace.change_look(machine=0)
    assert offered(user) == {"margins", "support", "hulls", "numbers"}
    user.workspace.change_settings(kernel="rbf")
    assert offered(user) == {"margins", "support", "numbers"}


def test_hulls_that_overlap_say_so(user):
    open_sample(user, "xor")
    user.workspace.change_settings(kernel="linear")
    user.keys("H")
    assert "the hulls overlap: no line parts them" in key(user)


@pytest.fixture
def written(monkeypatch):
    """Each text that is drawn as a label, with its place."""
    texts = []
    draw = Labels._draw

    def note(self, text, area, colour):
        texts.append((text, area))
        draw(self, text, area, colour)

    monkeypatch.setattr(Labels, "_draw", note)
    return texts


def test_the_books_numbers_are_written(user, written):
    open_exercise(user)
    user.keys("N")
    user.wait()
    written.clear()
    pixels(user.canvas)
    assert sorted(text for text, _ in written) == [
        "2/‖w‖ = 2.83",
        "A",
        "B",
        "f = +1",
        "f = −1",
        "w",
        "α = 1/4",
        "α = 1/4",
    ]
    for text, area in written:
        if text.startswith("f"):
            x, y = user.canvas.point_at(area.center())
            assert (x + y) / 2 - 2 == pytest.approx(1 if "+" in text else -1, abs=0.02)
    user.workspace.change_settings(C=0.1)  # so w = (0.2, 0.2), and the two slacks sum to 1.2
    user.wait()
    notes = user.canvas.backdrop.scene.overlay.values
    assert sum(Fraction(note.text.partition("ξ = ")[2] or 0) for note in notes) == pytest.approx(
        1.2
    )


def test_crowded_numbers_are_thinned_and_cover_nothing(user, written):
    open_blobs(user, 300, 2, C=0.02)
    user.keys("N")
    user.wait()
    written.clear()
    pixels(user.canvas)
    assert 3 < sum(text.startswith("α") for text, _ in written) < len(user.model.support) / 2
    assert not any(a.intersects(b) for (_, a), (_, b) in combinations(written, 2))
    points = user.canvas.figure().viewport.to_pixels(user.document.X).T
    assert not any(area.contains(QPointF(*point)) for _, area in written for point in points)


def test_no_claim_is_dotted_and_several_claims_are_hatched(user):
    user.workspace.change_settings(kernel="linear", strategy="ovr")
    user.keys("M")
    assert "unclaimed, so the largest f wins" in key(user)
    assert user.layers()["Several claims"].isChecked()
    marked = user.canvas.backdrop.scene.picture
    user.keys("T")
    user.wait()
    rows, columns = np.nonzero(marked.pixels != user.canvas.backdrop.scene.picture.pixels)
    values = user.model.values(np.column_stack(marked.viewport.to_point(columns + 0.5, rows + 0.5)))
    *_, second, top = np.sort(values, axis=0)
    clear = (np.abs(values).min(axis=0) > 0.3) & (top - second > 0.5)  # of every line
    claims = (values > 0).sum(axis=0)
    on_dots = (rows % 7 < 2) & (columns % 7 < 2)
    on_hatching = (rows + columns) % 7 == 0
    assert on_dots[clear & (claims == 0)].mean() == 1
    assert on_hatching[clear & (claims > 1)].mean() == 1


@pytest.mark.parametrize("strategy", ["ovr", "vote"])
def test_each_machines_line_is_where_its_f_is_zero(user, strategy):
    user.workspace.change_settings(kernel="linear", strategy=strategy)
    user.keys("O")
    assert "one classifier's boundary" in key(user)
    picture = user.canvas.backdrop.scene.picture
    sides = user.model.machines.sides
    colours = ["#3f90da", "#ffa90e", "#bd1f01", "#5f1c5c"]
    for column, stroke in enumerate(["own", "other"]):
        found = set()
        for k, colour in enumerate(colours):
            for line in picture.lines.get((stroke, colour), []):
                f = user.model.values(np.column_stack(picture.viewport.to_point(*line)))
                m = np.abs(f).max(axis=1).argmin()
                assert np.abs(f[m]).max() < 0.02
                assert sides[m, column] == k
                found.add(m)
        assert found == set(np.flatnonzero(sides[:, column] >= 0))
