"""Charts, on their own."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from svmgui.gui.widgets.chart import Chart
from tests.gui.user import pixels


def test_a_blank_chart_is_the_theme_s_paper(user):
    chart = Chart(user.workspace, "Blank")
    chart.setParent(user.window)
    chart.show()
    chart.offer.button.setFixedSize(0, 0)
    for _ in range(2):
        user.menu("dark-theme")
        user.wait()
        assert np.unique(pixels(chart)).tolist() == [QColor(user.workspace.theme.paper).rgb()]


def test_a_chart_s_ticks_keep_their_scale_and_its_title_its_place(user):
    chart = Chart(user.workspace, "Twice used")
    chart.setParent(user.window)
    chart.show()
    for title in ("P", "a much longer title"):
        chart.start(user.workspace.theme, "x", title)
        chart.line(np.array([0, 0.2]), np.array([0, 0.2]), "#000000")
        pixels(chart)
        user.wait()
    axis = chart.getAxis("left")
    assert axis.autoSIPrefixScale == 1
    middle = axis.mapRectToScene(axis.rect()).center().y()
    assert axis.label.sceneBoundingRect().center().y() == pytest.approx(middle, abs=2)


def test_a_chart_s_range_is_that_of_its_data_however_thick_the_line(user):
    chart = Chart(user.workspace, "Thick")
    chart.setParent(user.window)
    chart.show()
    chart.start(user.workspace.theme, "x", "y")
    chart.line(np.array([0, 0.01]), np.array([0, 0.01]), "#000000", 3)
    pixels(chart)
    assert np.ravel(chart.viewRange()) == pytest.approx([0, 0.01, 0, 0.01], abs=0.002)
