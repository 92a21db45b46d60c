"""The window under the events, keys and font sizes that Qt gives it on a Mac."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from svmgui.gui.widgets import basics as keys
from tests.gui.user import PLAIN, RIGHT

POINT = (0.5, 0.25)


@pytest.fixture(autouse=True)
def mac_keyboard(monkeypatch):
    monkeypatch.setattr(keys, "ON_A_MAC", True)


def scroll(user, pixels, modifier=PLAIN):
    place = QPointF(user.spot(POINT))
    phases = Qt.ScrollPhase
    for phase, shift in (
        (phases.ScrollBegin, QPoint()),
        (phases.ScrollUpdate, pixels),
        (phases.ScrollMomentum, pixels),
        (phases.ScrollEnd, QPoint()),
    ):
        event = QWheelEvent(
            place, place, shift, 2 * shift, Qt.MouseButton.NoButton, modifier, phase, True
        )
        QApplication.sendEvent(user.canvas, event)


def test_two_fingers_pan_and_with_cmd_they_zoom(user):
    before = user.spot(POINT)
    width = user.workspace.box.width
    scroll(user, QPoint(15, -20))
    assert user.spot(POINT) - before == QPoint(30, -40)
    assert user.workspace.box.width == width
    scroll(user, QPoint(0, 30), Qt.KeyboardModifier.ControlModifier)
    assert user.workspace.box.width == pytest.approx(0.85 * width)


def test_a_pinch_zooms_about_the_pointer(user):
    spot = user.spot(POINT)
    width = user.workspace.box.width
    in_window = QPointF(user.canvas.mapTo(user.window, spot))
    on_screen = QPointF(user.canvas.mapToGlobal(spot))
    kinds = Qt.NativeGestureType
    for kind in [kinds.RotateNativeGesture, *[kinds.ZoomNativeGesture] * 20]:
        device = QPointingDevice.primaryPointingDevice()
        event = QNativeGestureEvent(
            kind, device, 2, in_window, in_window, on_screen, 0.02, QPointF()
        )
        QApplication.sendEvent(user.window.windowHandle(), event)
    assert user.workspace.box.width == pytest.approx(width / 1.02**20, rel=0.01)
    assert (user.spot(POINT) - spot).manhattanLength() <= 1


def test_control_click_adds_the_other_class(user):
    user.keys("Ctrl+N")
    user.click(user.workspace.box.centre, button=RIGHT, modifier=Qt.KeyboardModifier.MetaModifier)
    assert user.document.counts.tolist() == [0, 1]


def test_no_shortcut_needs_fn_or_types_a_sign(user):
    actions = user.actions
    every = [each.toString() for action in actions.values() for each in action.shortcuts()]
    assert len(every) == len(set(every))
    assert not [name for name in every if name.startswith("Alt+")]
    user.keys("Ctrl+Shift+Return", on=user.canvas)
    assert user.workspace.presenting
    user.keys("Esc", "Ctrl+A", "Backspace")
    assert len(user.document.X) == 0
    classes = len(user.document.classes)
    user.keys("A", "Shift+Backspace")
    assert len(user.document.classes) == classes
    assert actions["delete-selection"].shortcut().toString() == "Backspace"
    moved = {name for name, each in actions.items() if each.menuRole() != QAction.MenuRole.NoRole}
    assert moved == {"quit", "about"}


def test_the_large_figure_keeps_its_size_at_72_dots_an_inch():
    code = """
from PySide6.QtWidgets import QLabel
from svmgui.gui.launch import Window
from svmgui.gui.launch import application
application()
window = Window()
heading = window.findChild(QLabel, "figure")
heading.ensurePolished()
print(heading.fontInfo().pixelSize(), flush=True)
window.close_unasked()"""
    environment = os.environ | {"QT_FONT_DPI": "72", "QT_ENABLE_HIGHDPI_SCALING": "0"}
    assert int(subprocess.check_output([sys.executable, "-c", code], env=environment)) == 28
