from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QSize
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from sklearn.svm import SVC

from svmgui.document.document import document_of_model
from svmgui.document.duels import duels_of
from svmgui.document.fit import fit_document
from svmgui.document.lesson import KEYED_QUESTIONS, Step
from svmgui.document.look import Look, Panels
from svmgui.document.project import Project
from svmgui.features.duels.picture import Brush, Triangle
from svmgui.features.lessons.questions import KINDS, obstacle
from svmgui.gui import results
from svmgui.plot import markers
from svmgui.plot.paper.files import as_image
from svmgui.plot.regions.zones import CLASS_BITS
from svmgui.plot.text import small_font, wrapped
from svmgui.plot.theme import LIGHT
from svmgui.runtime.watch import Watch
from tests.features.duels.tables import tree_document
from tests.features.presenting.fitting import faults, present
from tests.gui.user import LEFT, pixels


@pytest.fixture
def view(user):
    user.workspace.open(Project(tree_document()), "trees")
    user.wait()
    return user.triangle


def click(user, spot):
    QTest.mouseClick(user.triangle, LEFT, pos=spot)
    user.wait()


def pick(user, row):
    user.workspace.select(np.array([row]))
    user.wait()
    return user.triangle.triangle


def pair_of(user, m):
    return set(user.model.machines.sides[m].tolist())


def test_each_tile_shows_the_regions_that_libsvm_finds_on_its_plane(user, view):
    assert view.isVisible()
    assert not (user.canvas.isVisible() or user.strip.isVisible())
    document = user.document
    assert sorted(view.tiles.ready) == list(range(6))
    for m, duel in enumerate(duels_of(document)):
        model, rows = user.model.only(m), np.isin(document.labels, duel)
        scaled = model.scaling.apply(model.project(document.rows[rows])).T
        peer = SVC(C=model.settings.C, gamma=model.settings.gamma)
        peer.fit(scaled, document.labels[rows])
        figure = view.tiles.ready[m].figure
        picture = figure.backdrop.scene.picture
        down, across = np.indices(picture.classes.shape)[:, ::5, ::5].reshape(2, -1)
        places = np.column_stack(picture.viewport.to_point(across + 0.5, down + 0.5))
        shown = np.array([info.name for info in figure.document.classes])
        expected = np.array(document.class_names)[peer.predict(model.scaling.apply(places).T)]
        assert (shown[picture.classes[down, across] & CLASS_BITS] == expected).mean() > 0.99
        assert len(figure.document.X) == rows.sum()


def test_the_errors_are_held_out_ones_or_none(user, view):
    errors = user.results.validation.duel_errors
    assert errors[view.triangle.large] == errors.max() > 0
    tile = view.triangle.layout.tiles[view.triangle.large]
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, tile.center(), QPoint()))
    assert f"{errors.max()} held-out errors" in QToolTip.text()
    assert "<b>" not in QToolTip.text()
    counted, large = pixels(view), view.triangle.large
    user.results.validating.clear()
    assert view.triangle.large == large
    assert "held-out" not in view.triangle.describe(large) + view.accessibleDescription()
    corner = np.s_[tile.bottom() - 12 : tile.bottom(), tile.right() - 12 : tile.right()]
    assert (pixels(view)[corner] != counted[corner]).any()


def test_a_click_opens_a_duel_and_the_banner_leads_back(user, view):
    plane, images = user.model.plane.each[4], dict(view.tiles.ready)
    click(user, view.triangle.layout.tiles[4].center())
    assert user.workspace.look.duel == duels_of(user.workspace.whole)[4]
    assert user.document.plane is plane
    assert user.canvas.isVisible()
    assert not view.isVisible()
    first, second = (user.workspace.whole.classes[k].name for k in user.workspace.look.duel)
    assert user.banner.text.text() == f"The duel of {first} against {second}"
    figure = user.canvas.figure()
    assert figure.dress == "legend"
    assert {entry.text for entry in figure.class_entries()} == {first, second}
    user.press(user.banner.remedy)
    user.wait()
    assert view.isVisible()
    assert all(view.tiles.ready[m] is plot for m, plot in images.items())


def test_the_keys_reach_every_tile_and_open_one(user, view):
    user.keys("Up", "Up", "Up", "Up", on=view)
    corners = [(tile.y(), tile.x()) for tile in view.triangle.layout.tiles.values()]
    seen = [view.pointed]
    for name in ("Down", "Right", "Down", "Right"):
        user.keys(name)
        seen.append(view.pointed)
    assert [sorted(corners).index(corners[m]) for m in seen] == [0, 1, 2, 4, 5]
    assert view.accessibleDescription() == view.triangle.describe(seen[-1])
    user.keys("Return")
    assert user.workspace.look.duel == duels_of(user.workspace.whole)[seen[-1]]
    assert user.canvas.hasFocus()
    user.keys("Esc")
    assert view.hasFocus()


def test_a_click_on_a_point_picks_its_row_and_repaints_no_tile(user, view):
    m, before = view.triangle.large, dict(view.tiles.ready)
    row = np.flatnonzero(np.isin(user.document.labels, duels_of(user.document)[m]))[7]
    place = user.model.only(m).project(user.document.rows[[row]])
    x, y = view.large.ready[m].figure.viewport.to_pixels(place)[:, 0]
    click(user, view.triangle.layout.large.topLeft() + QPoint(round(x), round(y)))
    assert (user.workspace.look.row, user.workspace.look.duel) == (row, None)
    assert all(view.tiles.ready[m] is plot for m, plot in before.items())


def test_a_wrong_row_shows_its_class_against_the_predicted_one(user, view):
    fit = user.results.current
    row = np.flatnonzero(fit.predicted != fit.data.labels)[0]
    triangle = pick(user, row)
    contenders = {fit.predicted[row], fit.data.labels[row]}
    assert pair_of(user, triangle.large) == contenders
    assert set(triangle.route.outcomes) == {m for m in range(6) if pair_of(user, m) & contenders}
    for m, outcome in triangle.route.outcomes.items():
        model = user.model.only(m)
        (winner,) = model.classes[model.predict(model.project(user.document.rows[[row]]))]
        assert (fit.infos[outcome.winner].name, outcome.turn) == (winner, None)


def test_under_the_dag_a_rows_duels_are_numbered_along_its_path(user, view):
    user.workspace.change_settings(strategy="dag")
    for row in (0, 25, 70):
        outcomes = pick(user, row).route.outcomes
        turns = {outcome.turn: m for m, outcome in outcomes.items() if outcome.turn}
        left = [0, 1, 2, 3]
        for turn in (1, 2, 3):
            assert pair_of(user, turns[turn]) == {left[0], left[-1]}
            left.pop(-1 if outcomes[turns[turn]].winner == left[0] else 0)
        assert left == [user.results.current.predicted[row]]


def test_a_duel_that_is_lit_gets_a_frame(user, view):
    before = pixels(view)
    user.workspace.duel_lit.emit((1, 3))
    user.wait()
    rows, columns = np.nonzero(pixels(view) != before)
    tile = view.triangle.layout.tiles[4]
    assert pair_of(user, 4) == {1, 3}
    assert abs(rows.mean() - tile.center().y()) + abs(columns.mean() - tile.center().x()) < 4


def test_old_tiles_stay_until_the_new_ones_come(user, view, gate, monkeypatch):
    def plot(brush, fit, m, size, watch, large, paint=Brush.plot):
        gate.hold(watch)
        return paint(brush, fit, m, size, watch, large=large)

    monkeypatch.setattr(Brush, "plot", plot)
    before = dict(view.tiles.ready)
    user.workspace.change_settings(C=0.05)
    user.wait(gate.reached.is_set)
    assert all(view.tiles.ready[m] is plot for m, plot in before.items())
    gate.opened.set()
    user.wait()
    assert {plot.figure.document.settings.C for plot in view.tiles.ready.values()} == {0.05}


def test_a_preview_has_the_tiles_but_not_the_fits_errors(user, view):
    other = fit_document(user.document.with_settings(C=0.05), Watch(), user.results.current)
    user.results.show_preview(other, "Preview")
    user.wait()
    assert {plot.figure.document.settings.C for plot in view.tiles.ready.values()} == {0.05}
    assert view.triangle.errors is None


def test_the_probability_view_shades_each_duel_and_votes_are_not_offered(user, view):
    assert not user.actions["view-votes"].isVisible()
    user.keys("Ctrl+3")
    user.wait()
    for plot in view.tiles.ready.values():
        assert "probability of the likeliest class" in [
            entry.text for entry in plot.figure.mark_entries()
        ]


def test_an_opened_model_shows_its_support_vectors(user, view):
    model = user.model
    user.workspace.open(Project(document_of_model(model)), "model")
    user.wait()
    counts = [len(view.tiles.ready[m].figure.document.X) for m in range(6)]
    assert counts == np.diff(model.machines.start).tolist()
    click(user, view.triangle.layout.large.center())
    assert user.canvas.isVisible()


@pytest.mark.parametrize("size", [(1024, 768), (1500, 900)])
def test_with_many_classes_the_tiles_are_the_hardest_or_the_rows(user, size):
    names = [f"a tree with a very long name, number {k}" for k in range(20)]
    user.window.resize(*size)
    user.workspace.open(Project(tree_document(names, each=1)), "trees")
    user.wait()
    triangle = user.triangle.triangle
    tiles, large, *_ = triangle.layout
    assert (len(tiles) == 190) == (size[0] > 1024)
    assert set(tiles) == set(triangle.ranking[: len(tiles)])
    areas = [large, *tiles.values()]
    assert all(user.triangle.rect().contains(area) for area in areas)
    assert not any(one.intersects(other) for one, other in combinations(areas, 2))
    triangle = pick(user, 5)
    assert len(set(triangle.layout.tiles) & set(triangle.route.outcomes)) >= 12
    assert set(triangle.layout.tiles) <= set(user.triangle.tiles.ready)


def test_a_step_keeps_its_row_and_asks_no_question(user, view):
    large = pick(user, 30).large
    user.actions["add-step"].trigger()
    user.workspace.change_look(row=None)
    user.workspace.restore_step()
    user.keys("F5")
    user.wait()
    assert view.isVisible()
    assert view.triangle.large == large
    assert view.triangle.route
    computed = KINDS.keys() - set(KEYED_QUESTIONS)
    assert all("one plane" in obstacle(kind, user.workspace.step.screen) for kind in computed)


def test_a_worker_paints_the_same_markers_with_no_pixmap(qapp, monkeypatch):
    def painted():
        places = np.array([[10.0, 25.0], [12.0, 30.0]])
        symbol = markers.ring("free", 3.0, LIGHT)
        return as_image(lambda painter: markers.stamp(painter, symbol, places, 2), QSize(40, 40), 2)

    expected = painted()
    monkeypatch.setattr(markers, "_sprite", None)
    monkeypatch.setattr(markers, "QPixmap", None)
    with ThreadPoolExecutor() as workers:
        assert workers.submit(painted).result() == expected


@pytest.mark.parametrize(("size", "length"), [((1024, 768), 4), ((1280, 720), 10)])
def test_a_long_step_leaves_room_for_the_caption_and_the_explanation(user, view, size, length):
    found = user.results.validation
    was_wrong = found.rows[found.outcome.predicted != found.outcome.truth]
    fit = user.results.current
    row = next(row for row in was_wrong if fit.predicted[row] == fit.data.labels[row])
    screen = user.workspace.screen._replace(look=Look(row=int(row)), panels=Panels("explain"))
    present(user, Step("Trees", "A line of the lecturer's.\n" * length, screen, ()), size=size)
    triangle = view.triangle
    lines = wrapped(triangle.caption(), small_font(), triangle.layout.large.width())
    assert 1 <= len(lines) <= 2
    assert not [fault for fault in faults(user, 0) if fault[0] == "scrolls"]
    assert user.panel.verdict


def test_a_cancelled_refit_leaves_the_last_triangle(user, view, gate, monkeypatch):
    last, usual = view.triangle, pixels(view)
    monkeypatch.setattr(results, "fit_document", lambda document, watch, before: gate.hold(watch))
    user.workspace.change_settings(C=100)
    user.wait(user.status.cancel.isVisible)
    QTest.mouseClick(user.status.cancel, LEFT)
    user.wait()
    assert view.triangle.fit is last.fit and pixels(view).std() < usual.std()
    assert user.status.help.text() == ""
    user.workspace.open(Project(tree_document(each=10)), "others")
    assert view.triangle is None
    user.results.cancel()


def test_of_small_tiles_only_the_hardest_show_their_errors(user, monkeypatch):
    fit = fit_document(tree_document(tuple("abcdefghijkl"), 4), Watch())
    drawn = set()
    monkeypatch.setattr(Triangle, "_draw_errors", lambda self, painter, m, area: drawn.add(m))
    for size, count in ((QSize(1200, 900), 66), (QSize(500, 450), 15)):
        triangle = Triangle(fit, size, LIGHT, list(range(66)), np.arange(66, 0, -1))
        drawn.clear()
        as_image(partial(triangle.draw, draw_plot=lambda *_: None), size, 1)
        assert drawn == set(range(count))
        assert ("The hardest duels" in triangle.texts()[1]) == (count < 66)
