"""The bundled lessons, given, answered, edited and printed in Chinese."""

import io

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QFont, QFontDatabase, QFontMetrics
from PySide6.QtTest import QTest

from svmgui.document.fit import fit_document
from svmgui.features.lessons.course import COURSE
from svmgui.features.report.paper import report_of
from svmgui.plot.formulas import with_whole_formulas
from svmgui.plot.text import wrapped
from svmgui.runtime.language import speaking
from svmgui.runtime.watch import Watch
from tests.features.lessons.test_questions import at_step, give
from tests.features.presenting.fitting import faults, present, settle


@pytest.fixture(autouse=True)
def chinese(qapp):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("No font has Chinese.")
    with speaking("zh"):
        yield


@pytest.mark.parametrize("name", COURSE)
def test_each_step_fits_a_small_projector(user, name):
    steps = COURSE[name].project().lesson.steps
    present(user, *steps)
    found = []
    for step in steps:
        assert user.headline.title.text() == step.shown_title != step.title
        found += [(step.title, fault) for fault in faults(user, 18)]
        user.keys("PgDown")
        settle(user)
    assert found == []


def test_whole_formulas_leave_the_text_free_to_wrap():
    font = QFont()
    width = 24 * QFontMetrics(font).horizontalAdvance("字")
    for unit in COURSE.values():
        for step in unit.project().lesson.steps:
            lines = wrapped(with_whole_formulas(step.shown_text), font, width)
            assert len(lines) <= len(wrapped(step.shown_text, font, width)) + 1
            assert not any(line.startswith(tuple("=，。\xa0")) for line in lines)


def test_an_answer_is_stored_as_typed_and_reported_as_real_text(user):
    at_step(user, 1)
    assert give(user, ["－２", "４", "－４，０"]).startswith("还不对。直线对了，但系数多乘了 2")
    project = user.workspace.project
    assert user.workspace.step.answer == ("－２", "４", "－４，０")
    pdf = report_of(project, fit_document(project.document, Watch()), "x", Watch()).as_pdf()
    (page,) = PdfReader(io.BytesIO(pdf)).pages
    text = "".join(page.extract_text().split())
    assert "五个点" in text
    assert "直线对了" in text


def test_editing_a_bundled_step_makes_what_was_shown_the_authors(user):
    workspace = user.workspace
    workspace.open(COURSE["margins"].project(), "Margins")
    workspace.prepare(True)
    form = user.desk.form
    text = form.text.toPlainText()
    user.press(form.controls["C"])
    assert workspace.step.is_translated
    QTest.keyClicks(form.title, "!")
    assert (workspace.step.title, workspace.step.text) == ("哪条直线最好？!", text)
    assert not workspace.step.is_translated
    user.keys("Ctrl+Z", on=user.canvas)
    assert workspace.step.is_translated
