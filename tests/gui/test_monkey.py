"""Random actions, with no waiting between most of them. SVMGUI_MONKEY sets how many."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
)

from svmgui.core.kernels import FORMULAS
from svmgui.document.fit import fit_document
from svmgui.document.look import CHART_IDS
from svmgui.document.project import Project, project_text
from svmgui.document.samples import samples
from svmgui.exports.model_file import model_text
from svmgui.features.lessons.course import COURSE
from svmgui.features.theory.path.view import PathChart
from svmgui.gui.files.picture_dialog import PictureDialog
from svmgui.gui.widgets.offer import FigureOffer
from svmgui.gui.widgets.painted import CellGrid
from svmgui.runtime.watch import Watch
from tests.gui.user import LEFT, RIGHT
from tests.mixed_table import mixed_document

ACTIONS = int(os.environ.get("SVMGUI_MONKEY", 300))
KEYS = [
    *"PPPBESGXALMVTF123[].,+-",
    *["Ctrl+Z"] * 5,
    "Ctrl+Y",
    "Del",
    "Shift+Del",
    "Esc",
    "F6",
    "Ctrl+A",
    "Ctrl+N",
    *("Return", "Left", "Up", "Shift+Right", "Tab"),
    "Ctrl+.",
    "Ctrl+C",
    "Ctrl+V",
    *(f"Ctrl+{k}" for k in "111234"),
    *(f"Alt+{k}" for k in "12345"),
]
COMMANDS = ("swap-signs", "dark-theme", "choose-columns", "welcome", "prepare-lesson")


def projects_with_text(folder):
    for classes in 2, 4:
        path = folder / f"text-{classes}.svmgui"
        path.write_text(project_text(Project(mixed_document(classes))))
        yield from [path] * 3


@pytest.mark.parametrize("seed", [1, 2])
def test_at_rest_the_canvas_shows_the_document(user, seed, tmp_path):
    chance, window, canvas = random.Random(seed), user.window, user.canvas
    (tmp_path / "model.json").write_text(model_text(user.model))
    (tmp_path / "bad").write_text("nothing here")
    files = [
        tmp_path / "model.json",
        tmp_path / "bad",
        *projects_with_text(tmp_path),
        *(sample.path for sample in samples().values()),
    ]
    user.press(user.sidebar.unfold)

    def any_of(kind):
        return chance.choice(
            [w for w in window.centralWidget().findChildren(kind) if w.isVisible()] or [canvas]
        )

    def spot(widget):
        return QPoint(chance.randrange(widget.width()), chance.randrange(max(widget.height(), 1)))

    def poke(widget):
        if widget is user.switches.more:  # which would wait for its menu to close
            chance.choice(widget.menu().actions()).trigger()
            return
        QTest.mouseClick(widget, LEFT, pos=spot(widget))

    def resize():
        size = chance.randint(900, 1400), chance.randint(500, 800)
        if not window.isFullScreen():  # which has no edge to drag
            window.resize(*size)

    def point():
        X = user.document.X
        return (
            X[chance.randrange(len(X))]
            if len(X) and chance.random() < 0.4
            else canvas.point_at(spot(canvas))
        )

    moves = [
        (
            8,
            lambda: user.keys(chance.choice(KEYS), on=canvas if canvas.isVisible() else user.tabs),
        ),
        (4, lambda: user.click(point(), button=chance.choice([LEFT, RIGHT]))),
        (2, lambda: user.drag(point(), point())),
        (1, lambda: user.wheel(point(), chance.randint(-3, 3))),
        (2, lambda: QTest.mouseMove(window.windowHandle(), spot(window))),
        (3, lambda: poke(any_of(QAbstractButton))),
        (2, lambda: poke(any_of(chance.choice([QSlider, QTabBar, CellGrid])))),
        (
            3,
            lambda: QTest.keyClick(
                any_of(QComboBox), chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down])
            ),
        ),
        (0.5, lambda: poke(user.strip.viewport())),
        (1, lambda: poke(any_of(PathChart))),
        (1, lambda: type_a_formula(user, chance)),
        (0.5, lambda: user.use_nu() if can_use_nu(user) else None),
        (0.5, lambda: user.drop(chance.choice(files), wait=False)),
        (0.3, resize),
        (1.5, lambda: user.actions[chance.choice(COMMANDS)].trigger()),
    ]

    moves += kernel_lesson_moves(user, chance, spot)
    moves += margin_moves(user, chance, point)
    moves += presentation_moves(user, chance)
    moves += figure_moves(user, chance)
    moves += picture_moves(user, chance)
    moves += question_moves(user, chance)
    moves += authoring_moves(user, chance)

    def get_rid_of_dialogs():
        while popup := QApplication.activePopupWidget():
            popup.close()
        for box in user.dialogs(QMessageBox):
            (
                box.button(QMessageBox.StandardButton.Discard)
                or box.escapeButton()
                or box.buttons()[0]
            ).click()
        user.dismiss()

    checked = 0
    for _ in range(ACTIONS):
        chance.choices([move for _, move in moves], [weight for weight, _ in moves])[0]()
        QApplication.processEvents()
        if chance.random() < 0.1:
            user.wait()
            checked += at_rest(user)
        get_rid_of_dialogs()
    assert checked
    user.drop(samples()["penguins"].path)
    get_rid_of_dialogs()
    user.workspace.change_settings(C=12345)
    assert user.results.fitting.busy or user.document.training is None
    window.close_unasked()


def kernel_lesson_moves(user, chance, spot):
    def handle_a_picture():
        user.tabs.pick("learn")
        learn = user.panel
        learn.pick(chance.choice(["kernel-trick", "gram", "bumps"]))
        if chance.random() < 0.5:
            user.wait()
        view = learn.pages.currentWidget().view
        QTest.mousePress(view, LEFT, pos=spot(view))
        QTest.mouseMove(view, spot(view))
        QTest.mouseRelease(view, LEFT, pos=spot(view))
        QTest.keyClick(view, chance.choice([Qt.Key.Key_Left, Qt.Key.Key_Up]))

    return [(1, handle_a_picture)]


def margin_moves(user, chance, point):
    def play_with_a_line():
        if user.workspace.own_line is None:
            user.workspace.change_panels(tab="learn", topic="your-line")
            user.wait()
            for button in user.tabs.findChildren(QAbstractButton):
                if button.isVisible() and button.text().endswith(("my own line", "and start")):
                    user.press(button)
        if line := user.workspace.own_line:
            user.drag(chance.choice([line.first, line.second]), point())
            user.keys(chance.choice(["Left", "Up", "Shift+Right"]), on=user.canvas)

    return [
        (1, play_with_a_line),
        (1, lambda: user.keys(chance.choice("HNO"), on=user.tabs)),
    ]


def figure_moves(user, chance):
    def copy_a_figure():
        if offers := [offer for offer in user.window.findChildren(FigureOffer) if offer.is_open]:
            menu = QMenu()
            chance.choice(offers).fill(menu)
            chance.choice(menu.actions()).trigger()

    return [(1.5, copy_a_figure)]


def presentation_moves(user, chance):
    def pick_a_panel():
        user.workspace.change_panels(
            chart=chance.choice(CHART_IDS),
            shown=chance.random() < 0.8,
            frame=chance.choice([None, 3]),
        )

    def toggle():
        user.workspace.presentation_wanted.emit(not user.workspace.presenting)

    return [(0.4, toggle), (0.5, pick_a_panel)]


def picture_moves(user, chance):
    def preview_a_picture():
        user.wait()  # for a file that is on its way, and may bring a dialog of its own
        if user.dialogs():
            return
        user.keys("Ctrl+E", on=user.tabs)
        if not user.dialogs():
            return
        user.dismiss()
        if (formats := user.pick_format(".png")).go.isEnabled():
            user.press(formats.go)
            (dialog,) = user.dialogs(PictureDialog)
            for box in (dialog.preset, dialog.key):
                user.choose(box, box.itemText(chance.randrange(box.count())))
            user.press(chance.choice([b for b in (dialog.grey, dialog.limited) if b.isVisible()]))
            user.wait()

    return [(0.3, preview_a_picture)]


def question_moves(user, chance):
    def answer_a_question():
        project = COURSE["exercises"].project()
        user.workspace.open(project, "Exercises")
        user.workspace.go_to_step(chance.randrange(len(project.lesson.steps)))
        user.wait()
        for field in getattr(user.question.form, "fields", ()):
            user.type(field, chance.choice(["0", "1/2", "-1", "2", "x"]))

    return [(0.3, answer_a_question)]


def authoring_moves(user, chance):
    def press_a_key():
        keys = ["Ctrl+Shift+A", "PgDown", "PgUp", "R"]
        user.keys(chance.choice(keys), on=user.tabs)

    def use_the_desk():
        if (desk := user.desk) and desk.isVisible():
            QTest.mouseClick(
                chance.choice([desk.renew, desk.earlier, desk.later, desk.delete]), LEFT
            )

    return [(2, press_a_key), (0.5, use_the_desk)]


def can_use_nu(user):
    return user.more.nu.isVisible() and user.more.nu.isEnabled()


def type_a_formula(user, chance):
    user.workspace.change_settings(kernel="formula")
    text = chance.choice(list(FORMULAS.values()))
    user.type(user.controls.formula.editor, text[: chance.choice([5, 12, None])])


def at_rest(user):
    backdrop, document = user.canvas.backdrop, user.document
    if not user.canvas.isVisible() or user.results.preview:
        return False
    if backdrop is None:
        assert document.training is None or user.results.refusal
        return False
    assert backdrop.fit.document is document
    assert backdrop.order == user.canvas.order()
    shown, cold = backdrop.fit.model, fit_document(document, Watch()).model
    if shown.converged and cold.converged:
        assert np.allclose(shown.values(document.X), cold.values(document.X), atol=0.01, rtol=0.01)
    return True
