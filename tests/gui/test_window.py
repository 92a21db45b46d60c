"""Themes, presentation, accessibility, errors and odd geometry."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QScrollBar,
)

from svmgui.document import fit as fitting
from svmgui.document.document import lettered_document
from svmgui.document.project import Project
from svmgui.gui import launch, window
from svmgui.plot.theme import DARK, LIGHT
from tests.gui.user import pixels
from tests.problems import blobs


def test_the_theme_follows_the_system_until_chosen(user, monkeypatch):
    assert pixels(user.canvas)[2, 2] == 0xFFFFFFFF
    monkeypatch.setattr(window, "system_theme", lambda: DARK)
    launch.application().styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    user.wait()
    assert np.median(pixels(user.canvas) & 255) < 90
    user.menu("dark-theme")
    user.window.resize(790, 640)
    user.window.close()
    again = window.Window()
    assert (again.workspace.theme, again.height()) == (LIGHT, 640)
    again.close()


def test_controls_have_names_and_tab_goes_from_left_to_right(user):
    for title in ("Points", "Evaluate", "Tune", "Theory", "Explain"):
        user.tab(title)
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QAbstractItemView):
        for widget in user.window.centralWidget().findChildren(kind):
            inner = (
                isinstance(widget, QScrollBar | QHeaderView) or widget.window() is not user.window
            )
            if (
                not inner
                and widget.isVisibleTo(widget.parentWidget())
                and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            ):
                assert widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(
                    QAccessible.Text.Name
                ), widget
    user.keys(on=user.class_list)
    stops = []
    while not stops or stops[-1] is not user.tabs.tabBar():
        user.keys("Tab")
        stops.append(user.window.focusWidget())
        assert len(stops) < 30
    places = [stop.mapTo(user.window, stop.rect().center()) for stop in stops]
    order = [(np.digitize(place.x(), [250, 940]), place.y() // 10) for place in places]
    assert order == sorted(order)
    assert user.canvas in stops


def test_an_unexpected_error_is_shown_and_the_work_survives(user, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", lambda *error: launch.survive([user.window], *error))
        patch.setattr(fitting, "train", lambda *arguments: 1 / 0)
        user.click((0, 2.6))
        user.wait(lambda: user.dialogs(QMessageBox))
    assert "ZeroDivisionError" in user.dialog(QMessageBox).detailedText()
    user.dismiss()
    user.click((0.5, 2.6))
    assert len(user.model.predict(user.document.X)) == 122


@pytest.mark.parametrize("strategy", ["vote", "ovr"])
@pytest.mark.parametrize(
    ("factor", "shift"),
    [(1e300, 0), (1e-300, 0), (1, 1e9), ((0, 1), 5), ((0, 0), 5), ((1e6, 1), 0)],
    ids=str,
)
def test_odd_geometry_gets_a_sensible_view(user, strategy, factor, shift):
    X, y = blobs(30, 3, seed=11, spread=0.1)
    document = lettered_document(X * factor + shift, y).with_settings(
        standardize=True, strategy=strategy
    )
    user.workspace.open(Project(document), "odd")
    assert user.shown_classes(document.X) == ["ABC"[k] for k in user.model.predict(document.X)]
    for notches in (200, -200, -200, 100):
        user.wheel((user.workspace.box.x, user.workspace.box.y), notches)
        user.wait()
        box = user.workspace.box
        assert np.isfinite(box).all()
        assert min(box.width, box.height) > 0
        assert user.canvas.backdrop.order == user.canvas.order()


def test_the_picture_has_the_screens_own_pixels():
    code = """
from svmgui.gui.launch import Window
from svmgui.gui.launch import application
from tests.gui.user import User
application()
canvas = User(Window()).canvas
print(canvas.backdrop.image.width() / canvas.figure().plot.width())"""
    assert (
        float(
            subprocess.check_output(
                [sys.executable, "-c", code], env=os.environ | {"QT_SCALE_FACTOR": "2"}
            )
        )
        == 2
    )


def test_a_presentation_leaves_the_window_its_size(user):
    size = user.window.size()
    user.keys("F5")
    user.wait()
    user.keys("Esc")
    user.wait()
    assert user.window.size() == size
