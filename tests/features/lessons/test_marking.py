"""A lesson is handed out, answered in the real window by several students, and marked."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader
from PySide6.QtTest import QTest

from svmgui.cli import main, output
from svmgui.document.lesson import Lesson, Step
from svmgui.document.look import Look
from svmgui.document.project import handout_of, parse_project, project_at, project_text
from svmgui.features.lessons.course import COURSE
from svmgui.features.lessons.questions import question_of
from svmgui.runtime.watch import Watch
from tests.features.lessons.test_preparing import add_step, prepare, type_key
from tests.features.lessons.test_questions import give
from tests.gui.user import LEFT, open_sample

EXERCISES = COURSE["exercises"].project().lesson.steps
WEIGHTS = EXERCISES[1]
SHOWN = WEIGHTS.screen._replace(look=Look())
NUMBER = Step("Width", r"Find $2/\|w\|$.", WEIGHTS.screen, question="number", key=("0.894",))
CHOICE = Step("Kernel", "Which?", SHOWN, question="choice", choices=("$x_1$", "b"), key=("b",))
LESSON = Lesson((WEIGHTS, Step("A break", "", SHOWN), NUMBER, CHOICE))
RIGHT = (["-1", "2", "-2"], ["0.89"], "b")
WRONG = (["-2", "4", "-4"], ["0.9"], "$x_1$")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.svmgui").write_text(project_text(project_at(LESSON, 0)), "utf-8")
    Path("handout.svmgui").write_text(project_text(handout_of(LESSON)), "utf-8")
    Path("in").mkdir()
    return tmp_path


def answer_all(user, answers):
    for place, answer in zip((0, 2, 3), answers, strict=False):
        user.workspace.go_to_step(place)
        user.wait()
        give(user, answer)


def hand_in(user, path):
    user.keys("Ctrl+Shift+S", on=user.canvas)
    user.name_file(path)
    user.wait()


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("file"): list(row.values()) for row in csv.DictReader(file)}


def test_a_class_is_marked(user, folder):
    def begin(name):
        user.drop(folder / "handout.svmgui")
        user.type(user.step_heading.name, name)

    user.drop(folder / "mine.svmgui")
    assert not user.step_heading.name.isVisible()
    user.hand_out(folder / "handed.svmgui")
    (folder / "handed.svmgui").replace("handout.svmgui")
    assert not any(
        step.key for step in parse_project(Path("handout.svmgui").read_bytes()).lesson.steps
    )
    for file, name, tries in (
        ("right", "王芳", [WRONG[:1], RIGHT]),
        ("wrong", "=1+1", [WRONG]),
        ("blank", "", []),
    ):
        begin(name)
        for answers in tries:
            answer_all(user, answers)
        hand_in(user, folder / "in" / file)
    begin("Copier")
    give(user, WRONG[0])
    user.press(user.question.reveal)
    user.keys(*["Ctrl+Z"] * 2, on=user.canvas)
    user.wait()
    give(user, RIGHT[0])
    hand_in(user, folder / "in" / "shown")
    moved = json.loads(Path("in/wrong.svmgui").read_bytes())  # so that the wrong w is the right one
    for points in (moved, *moved["lesson"]["points"]):
        points["x"], points["y"] = ([value / 2 for value in points[axis]] for axis in "xy")
    moved["lesson"]["steps"][0]["answer"] = ["-2", "4", "-2"]
    Path("in/moved.svmgui").write_text(json.dumps(moved))
    own = parse_project(Path("in/moved.svmgui").read_bytes()).lesson.steps[0]
    assert question_of(own).judge(own.answer, Watch()).is_right
    Path("in/damaged.svmgui").write_bytes(Path("in/right.svmgui").read_bytes()[:900])
    Path("in/other.svmgui").write_text(project_text(COURSE["kernels"].project()), "utf-8")
    Path("in/essay.pdf").write_bytes(b"%PDF-1.7\n\xff")
    Path("in/.DS_Store").write_bytes(b"\0")

    assert main(["mark", "mine.svmgui", "in", "-o", "marks.csv"]) == 0
    header = Path("marks.csv").read_text("utf-8-sig").splitlines()[0]
    assert header.startswith(
        "file,name,total of 3,1. Five points: w and b,1. checks,1. answer,3. W"
    )
    rows = rows_of("marks.csv")
    notes = {name: row.pop() for name, row in rows.items()}
    right, wrong = "w₁ = -1, w₂ = 2, b = -2", "w₁ = -2, w₂ = 4, b = -4"
    blank, rest = ["blank", "0", ""], ["wrong", "1", "0.9", "wrong", "1", "$x_1$"]
    assert rows == {  # in a form that is full already, Enter checks after each of the three fields
        "right.svmgui": ["王芳", "3", "right", "4", right, "right", "1", "0.89", "right", "1", "b"],
        "wrong.svmgui": ["'=1+1", "0", "wrong", "1", wrong, *rest],
        "blank.svmgui": ["", "0", *blank * 3],
        "shown.svmgui": ["Copier", "0", "solution shown", "2", right, *blank * 2],
        "moved.svmgui": ["'=1+1", "0", "wrong", "1", "w₁ = -2, w₂ = 4, b = -2", *rest],
        **dict.fromkeys(("damaged.svmgui", "other.svmgui", "essay.pdf"), [""] * 11),
    }
    assert "differ from the lesson's" in notes.pop("moved.svmgui")
    assert "damaged" in notes.pop("damaged.svmgui")
    assert "none of the lesson's questions" in notes.pop("other.svmgui")
    assert "not an svmgui project" in notes.pop("essay.pdf")
    assert set(notes.values()) == {""}

    user.drop(folder / "mine.svmgui")
    user.actions["mark"].trigger()
    user.name_file(folder / "in")
    user.name_file(folder / "in" / "marks.csv")
    assert "Marked 5 files. 3 more could not" in user.answer()
    assert Path("in/marks.csv").read_bytes() == Path("marks.csv").read_bytes()


def test_five_hundred_files_are_marked_with_progress(folder, monkeypatch, capsys):
    for number in range(500):
        step = WEIGHTS._replace(unchecked=("-1", "2", str(-(number % 5))))
        project = project_at(Lesson((NUMBER, step), student=f"{number}"), 0)
        Path(f"in/{number}.svmgui").write_text(project_text(project), "utf-8")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    assert main(["mark", "mine.svmgui", "in"]) == 0
    printed, progress = capsys.readouterr()
    rows = list(csv.reader(printed.splitlines()))[1:]
    assert sorted(int(row[1]) for row in rows if row[2] == "1") == list(range(2, 500, 5))
    assert {(row[6], row[9]) for row in rows} == {("blank", "missing")}
    assert "%|" in progress


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("handout.svmgui handout.svmgui", "Step 3 has no answer key"),
        ("margins handout.svmgui", "no questions"),
        ("mine.svmgui in", "no files"),
        ("mine.svmgui handout.svmgui -o handout.svmgui", "the file that was read"),
        ("mine.svmgui handout.svmgui -o mine.svmgui", "the file that was read"),
        ("mine.svmgui in -o in/a.svmgui", "must end in .csv"),
    ],
)
def test_marking_refuses_what_would_go_wrong(folder, capsys, words, reason):
    assert main(["mark", *words.split()]) == 1
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "typed", "is_right"),
    [
        ("2.83", "2.828", True),
        ("2.83", "2.8", True),
        ("2.83", "2.82", False),
        ("2.83", "3", False),
        ("1/3", "0.33", True),
        ("1/3", "0.3", False),
        ("3", "6/2", True),
        ("0", "0.0", True),
        ("3", "-3", False),
    ],
)
def test_a_number_is_right_to_the_digits_that_both_give(key, typed, is_right):
    assert question_of(NUMBER._replace(key=(key,))).judge((typed,), Watch()).is_right == is_right


def test_the_lecturer_types_a_key_sees_it_and_tries_it(user):
    open_sample(user, "separable")
    desk, panel = prepare(user), user.question
    add_step(user, "width")
    user.choose(desk.form.question, "Draw the line")
    user.wait()
    assert panel.solution.text().startswith("Only you see this key. The best line has")
    user.choose(desk.form.question, "Type a number")
    type_key(user, "two")
    assert "The answer key cannot be read" in panel.solution.text()
    user.choose(desk.form.question, "Choose an answer")
    type_key(user, "<b>one\n* $x^2$\n\nthree")
    assert (user.workspace.step.choices, user.workspace.step.key) == (
        ("<b>one", "$x^2$", "three"),
        ("$x^2$",),
    )
    assert "x²" in panel.solution.text()
    user.press(desk.form.hides)
    user.press(desk.done)
    user.wait()
    assert not panel.solution.isVisible()
    assert user.canvas.backdrop.scene.picture.lines
    assert give(user, "three") == "Not yet."
    (caption,) = (each for each in panel.form.children() if "x²" in (each.property("text") or ""))
    QTest.mouseClick(caption, LEFT)
    user.press(panel.check)
    user.wait()
    assert panel.verdict.text() == "✓ Right."
    assert user.workspace.step.checks == 0  # only a handout counts


def test_a_student_gets_no_verdict_on_a_keyed_question_and_a_name_is_work(user, folder):
    user.drop(folder / "handout.svmgui")
    user.type(user.step_heading.name, "Ada")
    assert user.workspace.modified
    user.workspace.go_to_step(2)
    user.wait()
    assert "your lecturer will mark it" in give(user, RIGHT[1])
    assert user.question.next.isVisible()
    assert not user.question.reveal.isVisible()
    assert user.workspace.is_solution_hidden


def test_a_question_with_no_key_is_not_handed_out(user):
    desk = prepare(user)
    add_step(user, "width")
    user.choose(desk.form.question, "Type a number")
    user.menu("hand-out")
    assert user.answer() == "Step 1 needs an answer key first."


def text_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_a_report_on_homework_has_the_answers_and_no_settings(folder):
    lesson = handout_of(LESSON).lesson._replace(student="Ada")
    lesson = lesson.with_step(0, WEIGHTS._replace(answer=tuple(RIGHT[0])))
    lesson = lesson.with_step(2, lesson.steps[2]._replace(answer=("7",)))
    project = project_at(lesson, 1)._replace(is_handout=True)
    Path("ada.svmgui").write_text(project_text(project), "utf-8")
    assert main(["report", "ada.svmgui", "-o", "ada.pdf"]) == 0
    (text,) = text_of("ada.pdf")
    assert "Name: Ada" in text
    assert "1 of 3 right. Answers that the lecturer has yet to mark: 1." in text
    assert "Find 2/‖w‖." in text
    assert "Settings" not in text


def test_slides_ask_each_question_and_show_its_key_only_on_request(folder):
    slides = [sys.executable, "-m", "svmgui", "slides", "mine.svmgui", "-o"]
    subprocess.run([*slides, "asked.pdf"], check=True)
    subprocess.run([*slides, "key.pdf", "--key"], check=True)
    asked, key = text_of("asked.pdf"), text_of("key.pdf")
    assert "Type w and b" in asked[0]
    assert "b) b" in asked[3]
    for place, words in ((0, "The best line has"), (2, "is: 0.894"), (3, "The answer is: b")):
        assert words in key[place]
        assert words not in asked[place]
