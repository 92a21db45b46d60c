"""The bundled exercises, answered in the real window."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmgui.document.fit import fit_document
from svmgui.document.project import parse_project
from svmgui.features import TABS
from svmgui.features.lessons.course import COURSE
from svmgui.features.report.menu import NotesDialog
from svmgui.gui.workspace import UNANSWERED
from svmgui.runtime.watch import Watch
from tests.features.presenting.fitting import faults, present, settle
from tests.gui.user import PLAIN, RIGHT, open_lesson, pixels

# By step: answers, each with the start of its verdict and some words of it.
ANSWERS = {
    0: [
        ([(1, 3), (3, 1)], "Right", "the widest is 2.83"),
        ([(3.5, 0.5), (0.5, 3.5)], "Right", ""),
        ([(2, 0.5), (2, 3.5)], "Not yet", "It separates them, but its margin is"),
        ([(3.5, 0.5), (3.5, 3.5)], "Not yet", "point 1 is not on its own side"),
    ],
    1: [
        (["-1", "2", "−2"], "Right", "y·f = 1"),
        (["－１", "4/2", "-2,0"], "Right", ""),
        (["-2", "4", "-4"], "Not yet", "scaled by 2:"),
        (["1", "-2", "2"], "Not yet", "signs are swapped"),
        (["-1", "2", "-1"], "Not yet", "w is right, but b is not"),
    ],
    2: [
        ([2, 5, 6], "Right", "Point 3 is on the margin too"),
        ([2, 3, 6], "Right", ""),
        ([2, 3, 5, 6], "Right", ""),
        ([2, 3, 5], "Not yet", "another point on the margin"),
        ([1, 2, 5, 6], "Not yet", "Point 1 is outside the margin, with y·f = 3"),
    ],
    3: [
        (["2", "0", "2", "0", "4", "0"], "Right", ""),
        (["7/2", "0", "½", "0", "2½", "1.5"], "Right", ""),
        (["2", "0", "2", "0", "3.5", "0"], "Not yet", "Σαy is 1/2, not 0"),
        (["0", "0", "4", "0", "4", "0"], "Not yet", "(4,\xa00)"),
    ],
    4: [
        (["1/8"] * 4, "Right", ""),
        (["⅛", "0.125", "0.13", "0,125"], "Right", ""),
        (["1/4"] * 4, "Not yet", "scaled by 2"),
    ],
    5: [
        ([1, 2, 3, 6, 7], "Right", ""),
        ([1, 2, 6, 7], "Right", ""),
        ([1, 2, 3, 5, 6, 7], "Not yet", "Point 5 is outside"),
    ],
    6: [
        (["1/2", "1/8", "0", "5/16", "0.31"], "Right", ""),
        (["1/4", "1/4", "0", "1/4", "1/4"], "Not yet", "Point 1 is inside the margin, so its α"),
    ],
    7: [
        (["1/4", "1/4", "0"], "Right", "no point fixes b"),
        (["0.25", "0.25", "-0.7"], "Right", ""),
        (["1/4", "1/4", "1"], "Not yet", "b is not"),
        (["1/2", "1/2", "-1"], "Not yet", "scaled by 2"),
    ],
    8: [("C", "Right", "tie on votes"), ("A", "Not yet", "its sum of f is −0.82, and another")],
    9: [("A", "Right", "last class left"), ("C", "Not yet", "C loses its duel with B")],
}


def at_step(user, place):
    user.workspace.open(COURSE["exercises"].project(), "Exercises")
    user.workspace.go_to_step(place)
    user.wait()
    return user.question


def write_notes(user, text):
    user.menu("notes")
    QTest.keyClicks(user.dialog(NotesDialog).editor, text)
    user.dismiss()


def give(user, answer):
    panel = user.question
    match user.workspace.step.question:
        case "line":
            for handle, place in zip(("first", "second"), answer, strict=True):
                user.drag(getattr(user.workspace.own_line, handle), place)
            user.press(panel.check)
        case "support":
            changes = np.setxor1d(user.workspace.lit, np.array(answer) - 1)
            user.click(*user.document.X[changes])
            user.press(panel.check)
        case "class" | "choice":
            user.press(panel.form.choices[answer])
            user.press(panel.check)
        case _:
            for field, text in zip(panel.form.fields, answer, strict=True):
                user.type(field, text)
                user.wait()  # or the next Enter may overtake this one's check
    user.wait()
    return panel.verdict.text().removeprefix("✓ ")


@pytest.mark.parametrize("place", range(len(COURSE["exercises"].project().lesson.steps)))
def test_each_exercise_is_answered_rightly_and_wrongly(user, place):
    panel = at_step(user, place)
    prepared = user.document
    assert not panel.reveal.isEnabled()
    for answer, start, words in ANSWERS[place]:
        verdict = give(user, answer)
        assert verdict.startswith(start), (answer, verdict)
        assert words in verdict
        is_right = start == "Right"
        assert user.workspace.is_solution_hidden != is_right
        assert panel.verdict.text().startswith("✓") == is_right
        assert panel.next.isVisible() == (is_right and place + 1 < len(ANSWERS))
        if not is_right:
            user.press(panel.reveal)
        user.wait()
        assert ("boundary", user.workspace.theme.ink) in user.canvas.backdrop.scene.picture.lines
        assert panel.solution.text()
        numbers = user.canvas.backdrop.scene.overlay.names
        assert len(numbers) == (0 if user.workspace.step.question == "class" else len(prepared.X))
        user.press(panel.again)
        user.wait()
        assert not user.canvas.backdrop.scene.picture.lines
        assert not panel.solution.isVisible()
    assert user.document is prepared


@pytest.mark.parametrize("place", [0, 1, 2, 8])
def test_coming_back_shows_the_answer_and_its_verdict(user, place):
    panel = at_step(user, place)
    verdict = give(user, ANSWERS[place][-1][0])
    answer = panel.form.answer
    user.workspace.go_to_step(4)
    user.wait()
    assert not panel.verdict.isVisible()
    user.workspace.go_to_step(place)
    user.wait()
    assert (panel.form.answer, panel.verdict.text()) == (answer, verdict)


@pytest.mark.parametrize("place", [0, 1, 2, 8])
def test_an_unchecked_answer_outlasts_a_look_at_another_step_and_only_undo_takes_it_back(
    user, place
):
    panel = at_step(user, place)
    blank = panel.form.answer
    match user.workspace.step.question:
        case "line":
            user.drag(user.workspace.own_line.first, (1, 3))
        case "support":
            user.click(user.document.X[1])
        case "class":
            user.press(panel.form.choices["B"])
        case _:
            QTest.keyClicks(panel.form.fields[0], "-1")
    begun = panel.form.answer
    assert begun != blank
    for key in ("PgDown", "PgUp"):
        user.keys(key, on=user.canvas)
        user.wait()
    assert panel.form.answer == begun
    assert panel.check.isVisible()
    assert not panel.verdict.isVisible()
    user.keys("R", on=user.canvas)
    user.wait()
    assert panel.form.answer == begun
    user.keys(*["Ctrl+Z"] * 4, on=user.canvas)
    user.wait()
    assert (panel.form.answer, user.workspace.modified) == (blank, False)
    user.keys("Ctrl+Y", on=user.canvas)
    user.wait()
    assert panel.form.answer == begun


@pytest.mark.parametrize(
    "typed", [(2, 2, -4), (0.25, 0.25, 0.5), (-1, -3, 2), (1e90, 0, 0), (1e-90, 0, 0)]
)
def test_the_street_of_typed_weights_is_their_own(user, typed):
    at_step(user, 7)
    give(user, list(map(str, typed)))
    trial = user.canvas.backdrop.scene.overlay.attempt.trial
    assert [*trial.w, trial.bias] == pytest.approx(typed)
    user.keys("Ctrl+S")
    user.name_file("mine.svmgui")
    user.wait()
    assert parse_project(Path("mine.svmgui").read_bytes()).look.line == user.workspace.look.line


def test_the_order_of_the_points_hides_a_solution_again(user):
    panel = at_step(user, 3)
    table = user.tab("Points").model
    give(user, ANSWERS[3][0][0])
    assert table.order.tolist() != sorted(table.order)
    user.press(panel.again)
    user.wait()
    assert table.order.tolist() == sorted(table.order)


def test_a_wrong_class_in_a_tie_is_not_told_the_right_one(user):
    at_step(user, 8)
    assert "C" not in give(user, "A")


def test_what_cannot_be_read_is_no_answer_and_undo_takes_one_back(user):
    panel = at_step(user, 1)
    assert give(user, ["-1", "2**1", "-2"]).startswith("w₂ cannot be read")
    assert user.workspace.step.answer is None
    assert not panel.reveal.isEnabled()
    user.type(panel.form.fields[1], "2")
    user.wait()
    assert user.workspace.step.answer == ("-1", "2", "-2")
    user.keys("Ctrl+Z", on=user.canvas)
    user.wait()
    assert user.workspace.step.answer is None
    assert not panel.verdict.isVisible()


def test_the_verdict_is_of_the_step_as_it_was_prepared(user):
    panel = at_step(user, 1)
    user.workspace.prepare(True)
    user.wait()
    user.drag((3, 3), (3, 4))
    assert panel.altered.isVisible()
    assert give(user, ["-1", "2", "-2"]).startswith("Right")


def test_choosing_support_vectors_changes_no_point(user):
    panel = at_step(user, 2)
    prepared = user.document
    user.click((1, 1), (2, 2))
    user.click((3, 2), button=RIGHT)
    user.drag((4, 4), (3, 3))
    user.keys("Del", on=user.canvas)
    user.press(panel.form.ticks[4])
    assert user.document is prepared
    assert panel.form.answer == ("2", "5")
    assert [note.text for note in user.canvas.backdrop.scene.overlay.names] == list("1234567")


@pytest.mark.parametrize("place", [0, 1, 2, 3, 8])
def test_a_malformed_stored_answer_is_harmless(user, place):
    panel = at_step(user, place)
    workspace = user.workspace
    for answer in [(), ("nan",) * 4, ("99", "x")]:
        step = workspace.step._replace(answer=answer)
        workspace.change_lesson(workspace.lesson.with_step(place, step), place)
        user.wait()
        assert not panel.verdict.text().startswith(("✓", "Not yet"))
    assert give(user, ANSWERS[place][0][0]).startswith("Right")


@pytest.mark.parametrize("place", [5, 8])
def test_no_view_of_a_hidden_solution_depends_on_the_model(user, place):
    at_step(user, place)
    user.workspace.change_look(numbers=True, machine_lines=True)
    other = fit_document(user.document.with_settings(kernel="rbf", C=0.1), Watch())
    for view in "123":
        user.keys(f"Ctrl+{view}", on=user.canvas)
        user.wait()
        before = pixels(user.canvas)
        user.canvas.show_fit(replace(other, document=user.document))
        user.wait()
        assert (pixels(user.canvas) == before).all()
    assert "support" not in user.figures()
    assert user.tab("Explain").explanation is None
    for tab in list(TABS.values())[1:]:
        assert user.tab(tab.title)._obstacle() == UNANSWERED
    user.keys("Ctrl+4", on=user.canvas)
    user.wait()
    assert UNANSWERED in user.comparison.obstacle.text()


def test_your_line_hides_the_other_views_too(user):
    at_step(user, 1)
    user.workspace.change_lesson(user.workspace.lesson._replace(steps=()), None)
    assert not user.workspace.is_solution_hidden
    user.press(open_lesson(user, "your-line").start)
    user.keys("Ctrl+3", on=user.canvas)
    user.wait()
    assert not user.canvas.backdrop.scene.picture.lines


def test_every_question_fits_a_small_window(user, qtbot):
    user.window.resize(1024, 768)
    for place, answers in ANSWERS.items():
        panel = at_step(user, place)
        give(user, answers[-1][0])
        assert panel.width() <= 340
        qtbot.waitUntil(lambda panel=panel: panel.visibleRegion().boundingRect() == panel.rect())


def test_notes_and_answers_reach_the_report(user, tmp_path):
    at_step(user, 1)
    give(user, ["-2", "4", "-4"])
    write_notes(user, "<b>Why</b> twice?")
    user.export(tmp_path / "mine.pdf", "Report")
    (page,) = PdfReader(tmp_path / "mine.pdf").pages
    text = " ".join(page.extract_text().split())
    assert "<b>Why</b> twice?" in text
    assert "scaled by 2" in text


def test_presenting_a_handout_does_not_offer_the_solution_before_an_answer(user, tmp_path):
    panel = at_step(user, 1)
    user.keys("F5")
    assert panel.reveal.isEnabled()  # a lecturer presents the bundled lesson
    user.keys("F5")
    user.hand_out(handout := tmp_path / "handout.svmgui")
    user.drop(handout)
    user.keys("F5", "PgDown")
    user.wait()
    assert user.workspace.presenting
    assert not panel.reveal.isEnabled()
    give(user, ["1", "2", "3"])
    assert panel.reveal.isEnabled()


def test_verdicts_and_solutions_fit_a_presentation(user):
    present(user, *COURSE["exercises"].project().lesson.steps)
    panel = user.question
    found = []
    for place, answers in ANSWERS.items():
        assert not user.tabs.isVisible()
        for answer, start, _ in answers:
            assert give(user, answer).startswith(start)
            for button in (panel.again,) if start == "Right" else (panel.reveal, panel.again):
                settle(user)
                found += [(place, answer, fault) for fault in faults(user, 18)]
                user.press(button)
            settle(user)
        user.keys("PgDown")
        settle(user)
    assert found == []
    user.keys("Esc")
    assert user.tabs.isVisible()


def test_an_answered_exercise_is_saved_reopened_and_reported(user, tmp_path):
    panel = at_step(user, 1)
    verdict = give(user, ["-2", "4", "-4"])
    write_notes(user, "Why twice?")
    user.keys("Ctrl+S")
    user.name_file(tmp_path / "mine")
    user.wait()
    user.keys("Ctrl+N")
    assert user.workspace.step is None
    user.drop(tmp_path / "mine.svmgui")
    assert (panel.form.answer, panel.verdict.text()) == (("-2", "4", "-4"), verdict)
    user.start_export("Report")
    user.name_file(tmp_path / "mine.pdf")
    user.wait()
    text = " ".join(PdfReader(tmp_path / "mine.pdf").pages[0].extract_text().split())
    assert "Why twice?" in text
    assert "scaled by 2" in text


def test_a_right_answer_leads_on_to_the_next_step(user):
    panel = at_step(user, 1)
    give(user, ["-1", "2", "-2"])
    assert panel.verdict.palette().windowText().color().name() == user.workspace.theme.success
    assert not user.accuracy.isVisible()
    user.press(panel.next)
    assert (user.workspace.place, user.workspace.is_solution_hidden) == (2, True)


def test_typed_weights_are_drawn_as_the_students_line(user):
    at_step(user, 1)
    give(user, ["1", "2", "-7"])
    line = user.canvas.backdrop.scene.overlay.attempt.line
    assert np.array([line.first, line.second]) @ [1, 2] == pytest.approx([7, 7])
    for no_line in (["0", "0", "1"], ["1e-99", "0", "1e99"]):
        assert give(user, no_line).startswith("Not yet")
        assert user.workspace.own_line is None


def test_dragging_the_line_of_typed_weights_changes_them(user):
    panel = at_step(user, 1)
    give(user, ["3", "4", "-14"])
    user.drag(user.workspace.own_line.first, (3, 1.5))
    line = user.workspace.own_line
    *w, bias = map(float, panel.form.answer)
    assert line.first == pytest.approx((3, 1.5), abs=0.02)
    assert np.array([line.first, line.second]) @ w + bias == pytest.approx([0, 0], abs=0.01)
    assert np.hypot(*w) == pytest.approx(5, abs=0.01)
    assert np.dot(w, [3, 4]) > 0
    assert not panel.verdict.isVisible()
    QTest.keyClicks(panel.form.fields[2], "1")
    assert user.workspace.own_line is None


def test_a_wrong_answer_hides_what_a_right_one_revealed_but_not_what_was_asked_for(user):
    panel = at_step(user, 7)
    for bias, is_hidden in (("0", False), ("1", True)):
        give(user, ["1/4", "1/4", bias])
        assert user.workspace.is_solution_hidden == is_hidden
    user.press(panel.reveal)
    give(user, ["1/4", "1/4", "2"])
    assert not user.workspace.is_solution_hidden


def test_no_verdict_arrives_for_an_answer_that_has_been_changed(user):
    panel = at_step(user, 7)
    for field, text in zip(panel.form.fields, ["1/4", "1/4", "-1"], strict=True):
        QTest.keyClicks(field, text)
    panel.check.click()  # unlike QTest, it runs no event queue, which would bring the verdict
    QApplication.sendEvent(field, QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, "0"))
    user.wait()
    assert panel.form.answer == ("1/4", "1/4", "-10")
    assert not panel.verdict.isVisible()
    assert user.workspace.is_solution_hidden


def test_undoing_a_right_answer_hides_the_solution_again(user):
    at_step(user, 1)
    give(user, ["-1", "2", "-1"])
    user.type(user.question.form.fields[2], "-2")
    user.wait()
    assert not user.workspace.is_solution_hidden
    user.keys("Ctrl+Z", on=user.canvas)
    user.wait()
    assert user.workspace.is_solution_hidden


@pytest.mark.parametrize("place", [0, 1, 8])
def test_a_stray_click_adds_no_point_to_a_question(user, place):
    at_step(user, place)
    prepared = user.document
    box = user.workspace.box
    user.click((box.x - 0.4 * box.width, box.y + 0.4 * box.height))
    assert user.document is prepared
