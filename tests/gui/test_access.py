"""The window with only a keyboard, with a screen reader, and for eyes that need contrast."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QWidget

from svmgui import load_model
from svmgui.document.classes import ClassInfo
from svmgui.features import TABS, TOPICS
from svmgui.gui.files.export_dialog import ExportDialog
from svmgui.gui.widgets.access import FocusMark
from svmgui.plot.markers import marker
from svmgui.plot.palette import blend, channels, style_colour
from svmgui.plot.theme import DARK, LIGHT
from tests.gui.user import open_lesson, open_sample, pixels

Role, Text = QAccessible.Role, QAccessible.Text
# Machado, Oliveira and Fernandes (2009), on linear RGB.
DEUTERANOPIA = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]
TO_XYZ = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]


def linear(colour):
    shares = channels(colour) / 255
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def ratio(one, other):
    low, high = sorted(np.dot(TO_XYZ[1], linear(colour)) + 0.05 for colour in (one, other))
    return high / low


def tab_to(user, widget):
    for _ in range(70):
        if user.window.focusWidget() is widget:
            assert any(mark.isVisible() for mark in widget.findChildren(FocusMark))
            return
        user.keys("Tab")
    raise AssertionError(f"Tab never reaches {widget}")


def press_in_dialog(user, *keys):
    user.wait()
    for key in keys:
        QTest.keyClick(user.dialogs()[-1].focusWidget(), key)
    user.wait()


def test_the_three_basic_jobs_need_no_mouse(newcomer, tmp_path):
    user = newcomer
    tab_to(user, user.welcome.draw)
    user.keys("Space")
    tab_to(user, user.canvas)
    three_points = ["Return", "Right", "Right", "Return", "Up", "Up", "Return"]
    user.keys("Shift+Left", "Shift+Left", *three_points)
    user.keys("2", *["Shift+Right"] * 3, *three_points)
    user.keys("A", "Shift+Down", "Shift+Down", "Shift+Left", *three_points)
    assert user.document.labels.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert user.document.X[-1] == pytest.approx(user.canvas.figure().probe, abs=0.05)
    assert "Enter clicks there" in user.status.help.text()

    user.keys("Ctrl+4")
    user.wait()
    compare = user.comparison
    tab_to(user, compare.tiles[2].plot)
    user.keys("Return")
    assert user.model.settings.strategy == "eliminate"
    tab_to(user, compare.setting)
    user.keys("Down")
    user.wait()
    user.keys("Tab", "Return")
    assert user.model.settings.kernel == "linear"

    user.keys("Ctrl+E")
    assert user.dialog(ExportDialog).chosen.title.endswith("(.json)")
    press_in_dialog(user, Qt.Key.Key_Return)
    user.name_file(tmp_path / "keys.json")
    press_in_dialog(user, Qt.Key.Key_Escape)
    assert not user.dialogs()
    svm = load_model(tmp_path / "keys.json")
    assert (svm.kernel, svm.strategy) == ("linear", "eliminate")
    assert "".join(svm.predict(user.document.X)) == "AAABBBCCC"


def silent_controls(top):
    """The controls that have no name, or that have a value but do not give it."""
    for widget in top.findChildren(QWidget):
        is_stop = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if widget.isVisible() and is_stop:
            voice = QAccessible.queryAccessibleInterface(widget)
            has_value = voice.role() in (Role.Slider, Role.ComboBox, Role.SpinBox, Role.Chart)
            if isinstance(widget, QLineEdit):
                has_value = widget.text()
            name = voice.text(Text.Name)
            if voice.role() == Role.ComboBox:  # on Linux, Qt gives its value as its name
                name = widget.accessibleName()
            if not name or (has_value and not voice.text(Text.Value)):
                yield type(widget).__name__, name


def test_every_control_has_a_name_and_a_value(newcomer):
    user, silent = newcomer, set()
    user.press(user.sidebar.unfold)
    for sample in ("", "wine", "separable"):
        if sample:
            open_sample(user, sample)
        for tab in TABS.values():
            user.tab(tab.title)
            silent.update(silent_controls(user.window))
    for topic in TOPICS:
        open_lesson(user, topic)
        silent.update(silent_controls(user.window))
    for command in ("view-probability", "view-compare", "add-step"):
        user.actions[command].trigger()
        user.wait()
        silent.update(silent_controls(user.window))
    for opener in (
        *(user.actions[name].trigger for name in ("samples", "export", "notes", "glossary")),
        user.generate,
        lambda: user.start_export(".png"),
    ):
        opener()
        user.wait()
        silent.update(silent_controls(user.dialogs()[0]))
        user.dismiss()
    assert silent == set()


def test_a_screen_reader_gets_real_values_the_plot_and_the_cells(newcomer):
    user, voice_of = newcomer, QAccessible.queryAccessibleInterface
    slider = user.controls.inputs["gamma"].slider
    user.type(user.controls.inputs["gamma"].field, "0.5")
    assert [voice_of(slider).text(kind) for kind in (Text.Name, Text.Value)] == [
        "Flexibility γ",
        "0.5",
    ]
    assert voice_of(slider).valueInterface() is None  # which would give the handle's position
    user.wait()
    user.workspace.move_probe((-2, 1))
    plot = voice_of(user.canvas)
    assert plot.text(Text.Value) == "The cross is at (-2, 1). The cross is in class A."
    assert "Class C has 20 points." in plot.text(Text.Description)
    assert f"{len(user.model.support)} support vectors" in plot.text(Text.Description)
    grid = user.tab("Evaluate").confusion
    user.keys("Right", on=grid)
    assert voice_of(grid).text(Text.Value) == "Row A, column B: 0."
    assert voice_of(grid).text(Text.Description).count(": 20.") == 3


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_markers_stand_out_from_their_regions(theme):
    for style in range(64):
        info = ClassInfo("", style)
        for strength in (0.0, 0.11, 0.34, 0.56):
            region = blend(theme.paper, style_colour(style), strength)
            for hollow in (False, True):
                assert ratio(marker(info, 4.2, theme, hollow=hollow).edge, region) >= 3, style


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_first_five_regions_differ_under_deuteranopia(theme):
    def seen(style):
        strength = 0.27 if theme is LIGHT else 0.34
        rgb = np.dot(DEUTERANOPIA, linear(blend(theme.paper, style_colour(style), strength)))
        x, y, z = np.cbrt(np.dot(TO_XYZ, rgb))
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    assert min(np.linalg.norm(seen(a) - seen(b)) for a, b in combinations(range(5), 2)) > 9


@pytest.mark.parametrize("is_dark", [False, True])
def test_texts_and_the_edges_of_controls_have_contrast(newcomer, is_dark):
    user = newcomer
    if is_dark:
        user.menu("dark-theme")
    user.press(user.sidebar.unfold)
    user.keys(on=user.canvas)
    user.wait()
    theme = user.workspace.theme
    for ink in (theme.ink, theme.muted, theme.accent, theme.warning, theme.success):
        assert min(ratio(ink, theme.paper), ratio(ink, theme.panel)) >= 4.5
    assert min(ratio(theme.ink, theme.selected), ratio(theme.accent, theme.selected)) >= 4.5
    cost = user.controls.inputs["C"]
    for control in (user.more.nu, user.controls.kernel, user.welcome.draw, cost.slider):
        QApplication.processEvents()
        middle = pixels(control)[control.height() // 2]
        edge = middle[: 8 if isinstance(control, QCheckBox) else 3]
        colours = [QColor(int(pixel)).name() for pixel in edge]
        assert max(ratio(colour, theme.panel) for colour in colours) >= 3, control
