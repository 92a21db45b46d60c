"""The classes and the settings on the left."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QColorDialog,
)

from svmgui.gui.widgets.number_input import DecimalSpinBox
from tests.gui.user import pixels


def test_a_refit_leaves_the_sidebars_editors_alone(user):
    user.click((0, 2.6))
    user.keys("F2", "7")
    user.wait()
    user.keys("8", "Return")
    user.wait()
    assert "78" in [info.name for info in user.document.classes]
    user.keys("Ctrl+A", "2", "Tab", "Tab", on=user.controls.inputs["gamma"].field)
    user.wait()
    user.keys("3", "Return")
    assert (user.model.settings.gamma, user.model.settings.C) == (2, 3)


def test_a_setting_can_be_a_fraction(user):
    user.type(user.controls.inputs["C"].field, "7/2")
    assert user.model.settings.C == 3.5
    box = DecimalSpinBox(user.window)
    user.type(box, "3/4")
    assert box.value() == 0.75


def test_a_class_takes_its_own_colour(user):
    user.menu("recolour-class")
    dialog = user.dialog(QColorDialog)
    dialog.setCurrentColor(QColor("#008000"))
    dialog.accept()
    user.wait()
    x, y = user.spot(user.document.X[0]).toTuple()
    assert pixels(user.canvas)[y, x] == 0xFF008000
