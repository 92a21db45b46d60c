"""Painted widgets, magnified as in a presentation."""

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QPainter, QPdfWriter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from svmgui.document.classes import ClassInfo
from svmgui.gui.widgets.chart import Chart
from tests.gui.user import LEFT, open_lesson, open_sample, pixels


def magnify(user, factor):
    user.workspace.magnification = factor
    user.workspace.presentation_changed.emit()
    user.wait()


def test_a_chart_s_pens_and_markers_grow_with_it(user):
    chart = Chart(user.workspace, "Grown")
    chart.setParent(user.window)
    chart.show()
    chart.start(user.workspace.theme, "x", "y")
    chart.line(np.array([0.0, 1]), np.array([0.0, 0]), "#ff0000", 4)
    chart.points(np.array([0.5]), np.array([1.0]), ClassInfo("", 0, "#0000ff"), 20)
    areas = []
    for factor in (1, 2):
        magnify(user, factor)
        chart.setFixedSize(300 * factor, 200 * factor)
        user.wait()
        areas.append(np.array([(pixels(chart) == rgb).sum() for rgb in (0xFFFF0000, 0xFF0000FF)]))
    assert areas[1] / areas[0] == pytest.approx(4, rel=0.25)


def test_the_mouse_finds_a_magnified_cell_and_support_vector(user):
    open_sample(user, "homework")
    magnify(user, 1.5)
    topic = open_lesson(user, "bumps")
    figure = topic.view.figure
    for source, (x, y) in enumerate(figure.pixels.T):
        spot = 1.5 * (QPointF(x, y) + figure.plot.topLeft())
        QTest.mouseClick(topic.view, LEFT, pos=spot.toPoint())
        assert topic.view.figure.source == source
    open_sample(user, "iris")
    grid = user.tab("Evaluate").confusion
    QTest.mouseClick(grid, LEFT, pos=QPoint(round(1.5 * 76) + 3, round(1.5 * 20) + 3))
    assert user.document.labels[user.workspace.selection].tolist() == [0] * 50


@pytest.mark.parametrize(
    ("topic", "word"), [("losses", "hinge"), ("path", "Mistakes"), ("kernel-trick", "vector")]
)
def test_a_page_stays_vectors_and_text_on_paper(user, tmp_path, topic, word):
    open_sample(user, "homework")
    magnify(user, 1.7)
    page = open_lesson(user, topic)
    for button in page.findChildren(QToolButton):  # a slide has none
        button.hide()
    pixels(page)
    writer = QPdfWriter(str(tmp_path / "page.pdf"))
    with QPainter(writer) as painter:
        page.render(painter, QPoint())
    (sheet,) = pypdf.PdfReader(tmp_path / "page.pdf").pages
    assert word in sheet.extract_text()
    if topic != "kernel-trick":  # the style paints its slider and buttons as images
        assert not sheet.images
