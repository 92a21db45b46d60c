"""The lift, the Gram matrix and the bumps, in the Learn tab."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from svmgui.plot.markers import ring
from tests.gui.user import LEFT, click_item, open_named_blobs, open_sample, pixels, right_click


def page(user, topic):
    learn = user.tab("Theory")
    learn.pick(topic)
    user.wait()
    return learn.pages.currentWidget()


def is_ringed(user, row):
    spot = user.spot(user.document.X[row])
    near = pixels(user.canvas)[spot.y() - 14 : spot.y() + 15, spot.x() - 14 : spot.x() + 15]
    return (near == QColor(ring("pair", 1, user.workspace.theme).edge).rgb()).sum() > 40


@pytest.mark.parametrize("sample", ["rings", "moons", "penguins", "separable"])
def test_a_point_is_drawn_above_the_plane_exactly_when_f_is_positive(user, sample):
    open_sample(user, sample)
    m = len(user.model.machines.bias) - 1
    user.workspace.change_look(machine=m)
    figure = page(user, "kernel-trick").view.figure
    f = user.model.values(user.results.current.data.X[figure.lift.sample.rows])[m]
    assert 0 < (f > 0).sum() < len(f)
    for risen in (0.01, 0.5, 1):
        heights = figure.boxed(figure.lift.points, risen)[2]
        assert ((heights > figure.level(risen)) == (f > 0)).all()
    assert np.ptp(figure.boxed(figure.lift.points, 0)[2]) == 0


def test_the_points_rise_and_the_picture_turns(user):
    lesson = page(user, "kernel-trick")
    view = lesson.view
    risen = pixels(view)
    user.keys("Home", on=lesson.slider)
    assert view.pose.risen == 0
    assert (pixels(view) != risen).any()
    user.press(lesson.play)
    user.wait(lambda: view.pose.risen == 1)
    assert (pixels(view) == risen).all()

    before = view.pose
    points = user.document.X
    user.keys("Right", "Right", "Down", on=view)
    assert view.pose == before.turned(10, 5)
    QTest.mousePress(view, LEFT, pos=QPoint(100, 100))
    QTest.mouseMove(view, QPoint(140, 80))
    QTest.mouseRelease(view, LEFT, pos=QPoint(140, 80))
    assert view.pose == before.turned(30, -5)
    assert (pixels(view) != risen).any()
    assert user.document.X is points


def test_the_lift_is_saved_as_shapes_and_text(user, tmp_path):
    open_sample(user, "rings")
    lesson = page(user, "kernel-trick")
    for kind in ("PNG", "SVG", "PDF"):
        click_item(right_click(user, lesson.view), f"Save as {kind}…")
        user.name_file(tmp_path / "lift")
        user.wait()
    tags = list(ElementTree.parse(tmp_path / "lift.svg").iter())
    assert {"x₁²", "√2 x₁x₂", "x₂²", "f = 0"} <= {(tag.text or "").strip() for tag in tags}
    assert sum(tag.tag.endswith("path") for tag in tags) >= len(user.document.X)
    assert not any(tag.tag.endswith("image") for tag in tags)
    pdf = (tmp_path / "lift.pdf").read_bytes()
    assert b"/FontDescriptor" in pdf
    assert b"/Subtype /Image" not in pdf
    assert QImage(str(tmp_path / "lift.png")).width() >= 2000


def test_what_is_not_a_kernel_is_called_so(user):
    open_named_blobs(user, "AB", kernel="formula", formula="norm(x - z)")
    lift = page(user, "kernel-trick")
    assert "no feature space" in lift.facts.text()
    assert not lift.view.isVisible()
    assert page(user, "gram").facts.text().startswith("Not a kernel: 59 of the 60")


def test_pointing_at_a_cell_lights_its_points(user):
    open_sample(user, "homework")
    user.workspace.edit(lambda document: document.added(np.array([[3.0, 2.0]]), 0))
    user.workspace.edit(lambda document: document.with_test(np.arange(5) == 0))
    user.workspace.fit_to_data()
    lesson = page(user, "gram")
    square = lesson.view.figure.square
    corner = (square.bottomRight() - QPointF(0.3, 0.1) * square.width()).toPoint()
    user.hover(lesson.view, corner)
    last_of_b = np.flatnonzero(user.document.labels == 1)[-1]
    assert [row for row in range(5) if is_ringed(user, row)] == [last_of_b, 4]
    assert lesson.view.reading.text().endswith(
        f"point 5) = {user.document.X[last_of_b] @ [3, 2]:g}"
    )
    assert not len(user.workspace.selection)
    page(user, "bumps")
    user.tab("Explain")
    assert not any(is_ringed(user, row) for row in range(5))


def test_a_bump_is_picked_on_the_canvas_or_in_the_list(user):
    open_sample(user, "moons")
    lesson = page(user, "bumps")
    support = user.model.support
    for row in support[:2]:
        user.click(user.document.X[row])
        assert lesson.title.text() == f"The term of point {row + 1}"
        assert is_ringed(user, row)
    terms = lesson.terms
    item = next(terms.topLevelItem(k) for k in range(2) if not terms.topLevelItem(k).isSelected())
    name = item.text(0)
    before = pixels(lesson.view)
    QTest.mouseClick(terms.viewport(), LEFT, pos=terms.visualItemRect(item).center())
    assert lesson.title.text() == f"The term of {name}"
    assert [item.text(0) for item in terms.selectedItems()] == [name]
    assert (pixels(lesson.view) != before).any()
    QTest.mouseClick(lesson.view, LEFT, Qt.KeyboardModifier.NoModifier, QPoint(0, 0))
    assert user.workspace.lit[0] in support


def test_the_listed_terms_add_up_to_f_at_the_probe(user):
    open_sample(user, "penguins")
    user.workspace.change_look(machine=1)
    terms = page(user, "bumps").terms
    for point in user.document.X[[0, 200]]:
        user.hover(user.canvas, user.spot(point))
        texts = [terms.topLevelItem(k).text(3) for k in range(terms.topLevelItemCount())]
        *parts, total = (float(text.replace("−", "-")) for text in texts)
        assert sum(parts) == pytest.approx(total, abs=1e-12)
        f = user.model.values(np.array([user.workspace.probe]))[1, 0]
        assert total == pytest.approx(f, abs=1e-3)


@pytest.mark.parametrize(
    "settings",
    [
        {"strategy": "weston-watkins"},
        {"strategy": "ovr", "loss": "logistic"},
        {"nu": 0.3},
        {"kernel": "poly", "degree": 2, "coef0": 0.0, "standardize": True},
        {"kernel": "formula", "formula": "exp(-norm(x - z))"},
        {"kernel": "linear", "standardize": True},
    ],
)
def test_every_kind_of_machine_has_its_pictures(user, settings):
    open_named_blobs(user, **settings)
    user.workspace.change_look(machine=2)
    for topic in ("gram", "bumps", "kernel-trick"):
        lesson = page(user, topic)
        assert len(np.unique(pixels(lesson.view))) > 20
