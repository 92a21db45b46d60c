import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmgui import SvmguiError
from svmgui.document.lesson import Lesson, Step
from svmgui.document.look import Look, Panels, Screen
from svmgui.document.project import handout_of, parse_project, project_at, project_text
from svmgui.document.samples import sample_document, samples
from svmgui.features.lessons.course import COURSE
from svmgui.tables.rows import Cells
from tests.document.test_project import junk

STORED = (Path(__file__).parents[1] / "stored" / "lesson_v2.svmgui").read_bytes()
STORED_3 = (Path(__file__).parents[1] / "stored" / "lesson_v3.svmgui").read_bytes()


def test_a_stored_lesson_opens_whole():
    """The file must never change: it stands for what users have saved."""
    project = parse_project(STORED)
    first, xor, asked, cubic = project.lesson.steps
    assert (project.place, project.caption, project.probe) == (2, "Homework 1", (0.5, -1))
    assert project.lesson.notes == "α₂ = 0, so (4, 3) could go."
    assert (first.title, first.text) == ("Three points", "Drag one.\n<b>Which</b> matter?")
    assert first.controls == ("kernel", "C")
    assert first.screen[1:] == (Look(numbers=True), (2.5, 2, 6, 5), (2, 2), Panels("points"))
    assert first.screen.document.X.tolist() == [[1, 1], [3, 3], [4, 3]]
    assert xor.title == "异或"
    assert xor.screen.document.X.tolist() == [[1, 1], [-1, -1], [1, -1], [-1, 1]]
    assert xor.screen.panels == Panels("learn", "kernel-trick", risen=0.5)
    assert (asked.question, asked.answer) == ("weights", ("1/2", "0.5", "-2"))
    assert asked.screen.look.hidden
    assert asked.screen.panels == project.panels
    assert project.panels == Panels("evaluate", chart="roc", source="training", shown=False)
    assert [step.screen.document.settings.C for step in (first, asked)] == [float("inf"), 1000]
    assert [step.screen.document.settings.degree for step in (xor, cubic)] == [2, 3]
    assert [step.screen.document.signs[0] for step in (xor, cubic)] == [-1, 1]
    assert first.screen.document.same_points(project.document)
    assert asked.screen.document.same_points(project.document)
    assert cubic.screen.document.same_points(xor.screen.document)


def test_a_stored_version_3_lesson_opens_whole():
    """The file must never change either."""
    project = parse_project(STORED_3)
    (own,) = project.lesson.own
    asked = project.lesson.steps[2]
    assert (asked.answer, asked.unchecked) == (("1/2", "0.5", "-2"), ("1/4", "", ""))
    assert own.document.X.tolist() == [[1, 1], [3, 3], [4, 3], [0, 2]]
    assert (own.document.settings.C, own.look.hulls, own.box) == (5, True, (2, 2, 8, 6))
    assert (project.is_handout, parse_project(STORED).is_handout) == (True, False)


def test_stored_version_3_homework_opens_whole():
    """Nor must this one."""
    path = Path(__file__).parents[1] / "stored" / "homework_v3.svmgui"
    lesson = parse_project(path.read_bytes()).lesson
    number, choice = lesson.steps
    assert (lesson.student, number.text) == ("王芳", r"Find $2/\|w\|$.")
    assert (number.key, number.answer, number.checks) == (("2.83",), ("3",), 2)
    assert (choice.choices, choice.key) == (("$x_1$", "b"), ("b",))
    assert (number.was_shown, choice.was_shown) == (True, False)
    assert number.screen.panels == Panels("learn", "problem", pair=True, dual=True)


def test_a_handout_keeps_which_rows_share_a_subject_but_not_who_that_is():
    document = parse_project(STORED).document
    cells = Cells.blank(3).with_columns(["patient", "ward"], [["Ada", "Bob", "Ada"], ["East"] * 3])
    document = replace(document, cells=replace(cells, group_name="patient"))
    text = project_text(handout_of(Lesson((Step("", "", Screen(document)),))))
    assert not any(word in text for word in ("Ada", "Bob", "ward", "East"))
    first, second, third = parse_project(text.encode()).document.own_cells.subjects
    assert first == third != second


def test_equal_points_are_stored_once():
    moons, again, iris = (sample_document(samples()[name]) for name in ("moons", "moons", "iris"))
    documents = [iris, moons, again.with_settings(C=3), again.renamed(0, "other"), iris]
    lesson = Lesson(tuple(Step("", "", Screen(document)) for document in documents))
    fields = json.loads(project_text(project_at(lesson, 0)))["lesson"]
    assert [step["points"] for step in fields["steps"]] == [0, 1, 1, 2, 0]
    assert len(fields["points"]) == 2


@pytest.mark.parametrize("name", COURSE)
def test_a_bundled_lesson_survives_saving(name):
    project = COURSE[name].project()
    again = parse_project(project_text(project).encode())
    for step, read in zip(project.lesson.steps, again.lesson.steps, strict=True):
        assert read._replace(screen=None) == step._replace(screen=None)
        assert read.screen[1:] == step.screen[1:]
        before, after = step.screen.document, read.screen.document
        assert (after.settings, after.signs) == (before.settings, before.signs)
        assert (after.X == before.X).all()
        assert (after.labels == before.labels).all()


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        ("caption", 3, "'caption' cannot be 3"),
        ("probe", [1], "'probe' must be a list of 2"),
        ("lesson own", [3], r"'own' cannot be \[3\]"),
        ("lesson steps 0 unchecked", ["1"], "an answer but no question"),
        ("lesson", [], r"'lesson' cannot be \[\]"),
        ("lesson notes", None, "'notes' cannot be None"),
        ("lesson place", 4, "'place' cannot be 4"),
        ("lesson steps", ["one"], r"'steps' cannot be \['one'\]"),
        ("lesson steps 1", {}, "in step 2, the field 'points' is missing"),
        ("lesson steps 1 points", -1, "in step 2, 'points' cannot be -1"),
        ("lesson steps 0 title", ["x"], r"in step 1, 'title' cannot be \['x'\]"),
        ("lesson steps 0 controls", ["shell"], "no control 'shell'"),
        ("lesson steps 0 controls", ["C", "C"], "offered twice"),
        ("lesson steps 0 question", "why", "'question' cannot be 'why'"),
        ("lesson steps 0 answer", ["1"], "an answer but no question"),
        ("lesson steps 2 answer", [1], r"in step 3, 'answer' cannot be \[1\]"),
        ("lesson steps 0 panels tab", "os", "'tab' cannot be 'os'"),
        ("lesson steps 0 panels risen", 2, "'risen' cannot be 2"),
        ("lesson steps 0 panels topic", ["smo"], "'topic' cannot be"),
        ("lesson steps 0 panels shown", 1, "'shown' cannot be 1"),
        ("lesson steps 0 panels frame", 1.5, "'frame' cannot be 1.5"),
        ("lesson steps 0 look hidden", "no", "'hidden' cannot be 'no'"),
        ("lesson steps 3 settings kernel", "eval", "in step 4, .*kernel"),
        ("lesson points 0 class 0", 7, "set of points 1, a point's class does not exist"),
    ],
)
def test_damage_is_named(path, value, fault):
    fields = place = json.loads(STORED)
    *way, last = (int(key) if key.isdigit() else key for key in path.split())
    for key in way:
        place = place[key]
    place[last] = value
    with pytest.raises(SvmguiError, match=f"is damaged: .*{fault}"):
        parse_project(json.dumps(fields).encode())


@settings(max_examples=300)
@given(st.data(), junk)
def test_a_damaged_lesson_opens_or_is_refused(data, value):
    fields = json.loads(STORED)
    place = fields["lesson"]
    while True:
        keys = list(place) if isinstance(place, dict) else range(len(place))
        key = data.draw(st.sampled_from(keys))
        is_nest = place[key] and isinstance(place[key], dict | list)
        if not (is_nest and data.draw(st.integers(0, 5))):
            break
        place = place[key]
    place[key] = value
    try:
        text = project_text(parse_project(json.dumps(fields).encode()))
    except SvmguiError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert project_text(parse_project(text.encode())) == text
