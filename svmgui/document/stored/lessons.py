"""A lesson's fields. Each set of points is stored once, and the steps give its number.

Set 0 is the project's document, and the lesson's "points" are the sets from 1 on.
"""

from svmgui.document.document import Document
from svmgui.document.lessons.lesson import CONTROLS, QUESTIONS, Lesson, Step
from svmgui.document.likeness import share_points
from svmgui.document.look import Look
from svmgui.document.screen import Panels, Screen
from svmgui.document.stored.checks import Fields, is_index, list_field, require, text_field, within
from svmgui.document.stored.documents import (
    points_fields,
    read_points,
    read_settings,
    settings_fields,
)
from svmgui.document.stored.screens import (
    read_box,
    read_look,
    read_panels,
    read_probe,
    screen_fields,
)
from svmgui.formats.stored import dump_stored
from svmgui.runtime.language import later, tr


def lesson_fields(lesson: Lesson, place: int | None, project: Document) -> Fields | None:
    """None if the project has nothing but its document."""
    if lesson == Lesson():
        return None
    sets = [project]
    steps = [_step_fields(step, sets) for step in lesson.steps]
    own = [_screen_fields(screen, sets) for screen in lesson.own]
    points = [points_fields(document) for document in sets[1:]]
    return {"notes": lesson.notes, "place": place, "steps": steps, "own": own, "points": points}


def read_lesson_fields(fields: Fields, project: Document) -> tuple[Lesson, int | None]:
    """The lesson of a project with these points, and the place of the step in front."""
    if (entry := fields.get("lesson")) is None:
        return Lesson(), None
    require(isinstance(entry, dict), tr("'lesson' must be an object"))
    sets = [project]
    for number, points in enumerate(list_field(entry, "points", dict), 1):
        with within(later("in the lesson's set of points {number}, {fault}"), number):
            sets.append(read_points(points))
    steps = []
    for number, step in enumerate(list_field(entry, "steps", dict), 1):
        with within(later("in step {number}, {fault}"), number):
            steps.append(_read_step(step, sets))
    stored_own = list_field(entry, "own", dict) if "own" in entry else []
    own = tuple(_read_screen(screen, sets) for screen in stored_own)
    place = entry.get("place")
    require(place is None or is_index(place, len(steps)), tr("the step in front does not exist"))
    return Lesson(tuple(steps), text_field(entry, "notes"), own), place


def _number_in(sets: list[Document], document: Document) -> int:
    """Of the set that has these points. It is added if there is none."""
    for number, known in enumerate(sets):
        if share_points(known, document) or _are_stored_alike(known, document):
            return number
    sets.append(document)
    return len(sets) - 1


def _are_stored_alike(one: Document, other: Document) -> bool:
    """As when the same table was opened for two steps."""
    if one.X.shape != other.X.shape or (one.X != other.X).any():
        return False
    first, second = (dump_stored("project", points_fields(each)) for each in (one, other))
    return first == second


def _step_fields(step: Step, sets: list[Document]) -> Fields:
    return {
        "title": step.title,
        "text": step.text,
        "translated": step.is_translated,
        "controls": step.controls,
        "question": step.question,
        "answer": step.answer,
        "unchecked": step.unchecked,
        **_screen_fields(step.screen, sets),
    }


def _screen_fields(screen: Screen, sets: list[Document]) -> Fields:
    return {
        "points": _number_in(sets, screen.document),
        **settings_fields(screen.document),
        **screen_fields(screen.look, screen.box, screen.probe, screen.panels),
    }


def _read_screen(fields: Fields, sets: list[Document]) -> Screen:
    require(is_index(fields["points"], len(sets)), tr("the set of points does not exist"))
    document = read_settings(sets[fields["points"]], fields)
    return Screen(
        document,
        read_look(fields, document) or Look(),
        read_box(fields, document),
        read_probe(fields),
        read_panels(fields) or Panels(),
    )


def _read_step(fields: Fields, sets: list[Document]) -> Step:
    screen = _read_screen(fields, sets)
    controls = tuple(list_field(fields, "controls", str))
    for control in controls:
        require(control in CONTROLS, tr("there is no control {control!r}", control=control))
    require(len(set(controls)) == len(controls), tr("a control is offered twice"))
    question = fields.get("question")
    require(
        question in (None, *QUESTIONS), tr("there is no question {question!r}", question=question)
    )
    answer, unchecked = (
        None if fields.get(name) is None else tuple(list_field(fields, name, str))
        for name in ("answer", "unchecked")
    )
    require(question or answer is unchecked is None, tr("there is an answer but no question"))
    is_translated = fields.get("translated", False)
    require(type(is_translated) is bool, tr("'translated' is neither true nor false"))
    title = text_field(fields, "title")
    text = text_field(fields, "text")
    return Step(title, text, screen, controls, question, answer, is_translated, unchecked)
