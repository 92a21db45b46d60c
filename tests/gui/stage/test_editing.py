import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from svmgui.document import fit as fitting
from svmgui.document.classes import ClassInfo
from svmgui.gui.files.gallery import GeneratorDialog
from tests.gui.user import LEFT, PLAIN, RIGHT, pixels


def test_it_opens_on_four_classified_classes(user):
    assert len(user.model.classes) == 4
    assert user.score().startswith("9")
    assert user.window.windowTitle().startswith("Four classes")
    assert user.window.minimumSizeHint().width() <= 1280
    assert user.window.minimumSizeHint().height() <= 680


def test_one_class_clears_the_picture_and_asks_for_another(user):
    user.keys("Ctrl+N")
    user.wait()
    blank = pixels(user.canvas)
    assert user.canvas.backdrop is None
    user.click((-1, 0))
    user.click((1, 0), button=RIGHT)
    assert user.shown_classes([(-2, 0), (2, 0)]) == ["A", "B"]
    user.keys("Ctrl+Z")
    user.wait()
    assert user.canvas.backdrop is None
    assert "two classes" in user.tab("Points").figures.reason.text()
    user.keys("Ctrl+Z")
    user.wait()
    assert (pixels(user.canvas) == blank).all()
    user.keys("Ctrl+Shift+Z", "Ctrl+Y")
    assert pytest.approx(np.array([[-1, 0], [1, 0]]), abs=0.02) == user.document.X


def test_each_drag_is_one_step_and_leaves_a_ghost(user):
    start = user.document.X[0].copy()
    user.drag(start, (0.5, 0), release=False)
    user.wait()
    with_ghost = pixels(user.canvas)
    QTest.mouseRelease(user.canvas, LEFT, PLAIN, user.spot((0.5, 0)))
    assert 100 < (pixels(user.canvas) != with_ghost).sum() < 20_000
    user.drag(user.document.X[0], (1, -2))
    assert user.document.X[0] == pytest.approx((1, -2), abs=0.03)
    user.keys("Ctrl+Z")
    assert user.document.X[0] == pytest.approx((0.5, 0), abs=0.03)
    user.keys("Ctrl+Z")
    assert (user.document.X[0] == start).all()


def test_pan_zoom_and_fit_change_the_view_alone(user):
    box, fit = user.workspace.box, user.results.current
    user.drag((3.5, -2), (2.5, -2))
    assert user.workspace.box.x == pytest.approx(box.x + 1, abs=0.03)
    spot = user.spot((1, 1))
    point = user.canvas.point_at(QPointF(spot - user.canvas.figure().plot.topLeft()))
    user.wheel(point, 3)
    assert user.workspace.box.width < 0.7 * box.width
    assert user.spot(point) == spot
    user.wait()
    assert user.canvas.backdrop.order.viewport == user.canvas.figure().viewport
    user.keys("F")
    assert (user.workspace.box, user.results.current) == (box, fit)


def test_brush_and_eraser(user):
    user.keys("Ctrl+N", "B", "]")
    user.drag((-2, 0), (2, 0))
    sprayed = user.document.X
    assert len(sprayed) > 20
    assert np.abs(sprayed[:, 1]).max() <= 31 * user.canvas.figure().viewport.dy
    user.keys("E", "]", "]")
    user.drag((0.5, 0), (2.5, 0))
    assert user.document.X[:, 0].max() < 0.5
    assert (sprayed[:, 0] < -0.5).sum() == (user.document.X[:, 0] < -0.5).sum()
    user.keys("Ctrl+Z")
    assert user.document.X is sprayed
    user.keys("Ctrl+Z")
    assert not len(user.document.X)


def test_a_box_selects_points_to_move_relabel_and_delete(user):
    X = user.document.X
    inside = np.flatnonzero((X[:, 0] < -0.5) & (X[:, 1] > 0.2) & (X[:, 1] < 2.9))
    user.keys("S")
    user.drag((-4, 2.9), (-0.5, 0.2))
    assert user.workspace.selection.tolist() == inside.tolist()
    user.drag(X[inside[0]], X[inside[0]] + (0, -1))
    assert user.document.X[inside] == pytest.approx(X[inside] + (0, -1), abs=0.03)
    user.keys("4", "L")
    assert (user.document.labels[inside] == 3).all()
    user.keys("Del")
    assert len(user.document.X) == len(X) - len(inside)
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.document.X is X


def test_snapping_gives_round_numbers(user):
    user.keys("Ctrl+N", "G")
    user.click((0.93, -1.58))
    assert user.document.X.tolist() == [[1.0, -1.5]]


def test_the_generator_is_one_undo_step(user):
    user.generate()
    dialog = user.dialog(GeneratorDialog)
    user.choose(dialog.pattern, "Spirals")
    QTest.keyClick(dialog.classes, Qt.Key.Key_Down)
    user.press(dialog.go)
    assert (len(user.document.X), len(user.model.classes)) == (200, 2)
    user.keys("Ctrl+Z")
    assert len(user.document.X) == 120


def rename(user, number, name):
    user.keys(number, "F2", on=user.canvas)
    user.type(user.class_list.findChildren(QLineEdit)[-1], name)


def test_classes_keep_their_looks_when_others_go(user):
    styles = {info.name: info.style for info in user.document.classes}
    user.keys("2", "Shift+Del")
    assert {info.name: info.style for info in user.document.classes} == {
        name: styles[name] for name in "ACD"
    }
    rename(user, "1", "<b>Z</b> 好")
    assert user.document.classes[0] == ClassInfo("<b>Z</b> 好", style=0)
    assert user.shown_classes([(-1.8, 1.3)]) == ["<b>Z</b> 好"]
    rename(user, "3", "C")
    assert user.document.counts.tolist() == [30, 60]
    rename(user, "2", " ")
    assert "needs a name" in user.banner.text.text()


def test_a_slider_drag_is_one_step(user):
    slider = user.controls.inputs["C"].slider
    middle = slider.rect().center()
    QTest.mousePress(slider, LEFT, PLAIN, middle)
    for shift in (10, 20, 30):
        QTest.mouseMove(slider, middle + QPoint(shift, 0))
    QTest.mouseRelease(slider, LEFT, PLAIN, middle + QPoint(30, 0))
    assert user.model.settings.C > 100
    user.keys("Ctrl+Z")
    assert user.model.settings.C == 10


def test_typed_values_in_a_german_locale(user, tmp_path):
    user.export(tmp_path / "english.json")
    QLocale.setDefault(QLocale("de_DE"))
    try:
        field = user.controls.inputs["gamma"].field
        user.export(tmp_path / "german.json")
        user.type(field, "0,25")
        assert user.model.settings.gamma == 0.25
        for bad in ("-1", "many", "1,000"):
            user.type(field, bad)
            assert "gamma must be a positive number" in user.banner.text.text()
            assert field.text() == "0.25"
    finally:
        QLocale.setDefault(QLocale.system())
    assert (tmp_path / "german.json").read_bytes() == (tmp_path / "english.json").read_bytes()


def test_senseless_combinations_are_disabled_with_the_reason(user):
    more = user.more
    user.press(user.sidebar.unfold)
    user.choose(more.inputs["loss"], "Logistic")
    for control in (user.controls.strategy.model().item(4), more.nu):
        assert not control.isEnabled()
        assert "hinge" in control.toolTip()
    user.wait()
    assert "support vector" not in user.figures()
    assert not len(user.canvas.backdrop.scene.marks.free)
    user.choose(more.inputs["loss"], "Hinge")
    user.use_strategy("weston-watkins")
    assert not more.inputs["loss"].model().item(1).isEnabled()
    assert not more.inputs["tie_break"].isVisible()


def test_weights_ties_and_the_hard_margin(user):
    more = user.more
    user.press(user.sidebar.unfold)
    user.choose(more.inputs["tie_break"], "Largest sum of f")
    user.choose(more.inputs["class_weight"], "My own")
    user.keys("2", on=user.canvas)
    user.type(more.weight.field, "3")
    assert (user.model.settings.tie_break, user.model.settings.class_weight) == ("score", {"B": 3})
    user.keys("End", on=user.controls.inputs["C"].slider)
    assert not user.model.machines.bounded.any()
    user.choose(user.controls.kernel, "Linear")
    user.click((-1.8, 1.3), (-1.6, 1.5), modifier=PLAIN)
    user.wait()
    assert "cannot be separated" in user.banner.text.text()
    assert user.canvas.backdrop is None


def test_only_what_changed_is_done_again(user, monkeypatch):
    machines = user.model.machines
    monkeypatch.setattr(fitting, "train", None)
    user.use_strategy("eliminate")
    user.menu("dark-theme")
    user.keys("+", "Ctrl+2")
    assert user.model.machines is machines
    strip = user.strip
    assert (np.diff(machines.margins()[strip.machines]) < 0).all()
    QTest.mouseClick(strip.viewport(), LEFT, pos=strip.cell(0).center())
    user.wait()
    marks, span = user.canvas.backdrop.scene.marks, machines.span(strip.machines[0])
    assert len(marks.free) + len(marks.bounded) == span.stop - span.start
    assert len(user.canvas.backdrop.scene.faded) == 2
    user.keys("Esc")
    assert user.workspace.look.machine is None


def test_undo_takes_a_fitted_view_back_and_leaves_the_users_own(user):
    workspace, near = user.workspace, user.workspace.box
    workspace.edit(lambda document: document.added(np.array([[2.0, 500.0]]), 0))
    user.keys("F")
    far = workspace.box
    assert far.height > 500
    user.keys("Ctrl+Z")
    assert workspace.box == near
    user.keys("Ctrl+Y")
    assert workspace.box == far
    user.wheel((0, 0), 2)
    own = workspace.box
    user.keys("Ctrl+Z")
    assert workspace.box == own != far


def test_the_working_pair_is_marked_and_in_the_key_but_not_selected(user):
    learn = user.tab("Theory")
    learn.pick("smo")
    user.wait()
    lesson = learn.pages.currentWidget()
    user.workspace.select(np.array([7]))
    user.press(lesson.step)
    user.press(lesson.step)
    user.keys("F5")
    user.wait()
    assert user.workspace.selection.tolist() == [7]
    assert "the two points of this step" in [
        entry.text for entry in user.canvas.figure().mark_entries()
    ]
    rows, columns = np.nonzero(pixels(user.canvas) == 0xFFF0189C)
    first, second = user.document.X[lesson.found.value.frames[1].pair]
    for spot in (user.spot(first), user.spot(second)):
        assert (np.hypot(columns - spot.x(), rows - spot.y()) < 25).sum() > 200
