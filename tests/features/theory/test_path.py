"""The path chart."""

import math

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from svmgui.document.project import project_at
from svmgui.document.samples import samples
from svmgui.features.lessons.course import COURSE
from svmgui.gui import late
from tests.features.lessons.claims.student import Student
from tests.gui.user import LEFT, PLAIN


def lesson(user, sample):
    user.drop(samples()[sample].path)
    learn = user.tab("Theory")
    learn.pick("path")
    user.wait()
    return learn.pages.currentWidget()


def drag(user, chart, *costs):
    spots = [QPoint(round(chart.figure.x_of(C)), 100) for C in costs]
    QTest.mousePress(chart, LEFT, PLAIN, spots[0])
    for spot in spots:
        QTest.mouseMove(chart, spot)
        user.wait()
    QTest.mouseRelease(chart, LEFT, PLAIN, spots[-1])


def test_a_drag_is_one_undo_step_and_leaves_the_path(user):
    page = lesson(user, "separable")
    traced, before = page.found.value, user.model.settings.C
    drag(user, page.chart, 0.1, 1, math.inf)
    assert user.model.settings.C == page.chart.marker == math.inf
    assert "C = ∞" in page.place.text()
    user.keys("Ctrl+Z")
    assert user.model.settings.C == page.chart.marker == before
    drag(user, page.chart, 1)
    user.keys("Right", "Right", "Left", on=page.chart)
    assert user.model.settings.C == 1.3
    assert page.counts.text().startswith(f"α > 0: {len(user.model.support)} ·")
    assert page.found.value is traced
    user.keys("P")
    user.click((0.3, 0.2))
    user.wait()
    assert page.found.value.points == traced.points + 1


def test_under_nu_a_drag_goes_back_to_C(user):
    page = lesson(user, "moons")
    user.workspace.change_settings(kernel="linear", nu=0.6)
    user.wait()
    assert "cannot separate" in page.facts.text()
    assert page.place.text().startswith("ν = 0.6 is C = ")
    drag(user, page.chart, 1)
    assert (user.model.settings.nu, user.model.settings.C) == (None, 1)


def test_the_path_follows_the_machine_and_says_where_there_is_none(user):
    page = lesson(user, "four-classes")
    first = page.found.value.rows
    user.keys(".", ".", on=user.canvas)
    user.wait()
    assert page.found.value.rows.tolist() != first.tolist()
    user.workspace.change_settings(loss="logistic")
    user.wait()
    assert "needs the hinge loss" in page.facts.text()
    assert not page.chart.isVisible()


def test_a_slow_path_waits_to_be_asked(user, monkeypatch):
    monkeypatch.setattr(late, "PATIENT_SECONDS", 0)
    page = lesson(user, "moons")
    assert page.found.value is None
    user.press(page.start)
    user.wait()
    assert page.chart.isVisible()
    assert page.chart.figure.path is page.found.value


def test_a_point_on_the_boundary_is_a_mistake_on_the_canvas_and_the_path_alike(user):
    user.workspace.open(project_at(COURSE["margins"].project().lesson, 12), "Margins")
    student = Student(user)
    on_the_boundary = 0
    for C in (0.01, 0.02, 0.04, 0.05, 0.06, 0.08, 0.1, 0.4, 0.5, 0.6, 1):
        student.use("C", C)
        on_the_boundary += abs(student.margins).min() < 1e-6
        found = student.panel.chart.figure.path
        assert found.stops[found.nearest(C)].mistakes == len(student.marks.wrong), C
    assert on_the_boundary
