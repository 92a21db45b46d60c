"""The project file: a document, how it was being looked at, and any lesson.

Each part is written by a function `_PART_fields`, and read and checked by the `_read_PART` below
it.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.limits import check_limits
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document, document_of_model, share_points
from svmgui.document.lesson import CONTROLS, QUESTIONS, Lesson, Step
from svmgui.document.look import (
    CHART_IDS,
    COMPARED_IDS,
    LARGEST_FACTOR,
    LAYERS,
    SOURCE_IDS,
    VIEWS,
    Look,
    OwnLine,
    Panels,
    Screen,
)
from svmgui.exports.model_file import parse_model
from svmgui.exports.stored import (
    Fields,
    array_field,
    dump_stored,
    load_stored,
    plane_from_json,
    plane_to_json,
    require,
    settings_from_json,
    settings_to_json,
    within,
)
from svmgui.features import TABS, TOPICS
from svmgui.runtime.files import check_size, stored_kind
from svmgui.runtime.language import in_english, later, refused
from svmgui.tables import parse_labels
from svmgui.tables.rows import Cells, Unlabelled

EXTENSION = ".svmgui"
_TOO_LARGE = later("The project is larger than the limit of {limit} MB.")


# A field of Panels that has no check here only needs the type of its default.
_PANEL_CHECKS: dict[str, Callable[[Any], bool]] = {
    "tab": lambda value: value in tuple(TABS),
    "topic": lambda value: value in tuple(TOPICS),
    "chart": lambda value: value in CHART_IDS,
    "source": lambda value: value in (None, *SOURCE_IDS),
    "compared": lambda value: value in (None, *COMPARED_IDS),
    "frame": lambda value: value is None or _is_index(value, 2**31),
    "risen": lambda value: type(value) in (int, float) and 0 <= value <= 1,
}


class Project(NamedTuple):
    """What a project file holds."""

    document: Document
    look: Look | None = None
    box: tuple[float, ...] | None = None  # the centre, width and height of the view
    probe: tuple[float, float] | None = None  # where it is pinned
    panels: Panels | None = None
    caption: str = ""
    lesson: Lesson = Lesson()
    place: int | None = None  # of the lesson's step that is in front
    is_handout: bool = False  # its steps are there to be played, so changing the screen is no work


class Home(NamedTuple):
    """What an autosave is a copy of."""

    name: str
    path: Path | None = None  # of the project file, if the work has one
    fingerprint: str | None = None  # of that file, as the work last knew it


def project_at(lesson: Lesson, place: int) -> Project:
    """Return the project that has this step of the lesson on screen."""
    return Project(*lesson.steps[place].screen, lesson=lesson, place=place)


def handout_of(lesson: Lesson) -> Project:
    """Return the copy of a lesson that students play, at its first step."""
    return project_at(lesson.for_students(), 0)._replace(is_handout=True)


def project_text(project: Project, home: Home | None = None) -> str:
    """Return the file's content. With a `home` it is an autosave, which opens as a project too."""
    document = project.document
    fields = {
        "handout": project.is_handout,
        "caption": in_english(project.caption),
        **_settings_fields(document),
        **_view_fields(project),
        **_points_fields(document),
        "lesson": _lesson_fields(project.lesson, project.place, document),
    }
    if home:
        fields["autosave"] = {
            "name": in_english(home.name),
            "path": home.path and str(home.path),
            "fingerprint": home.fingerprint,
        }
    text = dump_stored("project", fields)
    check_size(len(text.encode()), _TOO_LARGE)  # or it could not be opened again
    return text


def parse_project(data: bytes) -> Project:
    """Read a project file's content, of any version. Damage is refused, and named."""
    return load_stored(data, "project", _read_project)


def parse_autosave(data: bytes) -> tuple[Project, Home | None]:
    """Read the work, and what the work is a copy of if the file says so."""
    return load_stored(data, "project", lambda fields: (_read_project(fields), _read_home(fields)))


def parse_stored(data: bytes) -> Project | None:
    """Read a project, or a model as a project that cannot be edited. Anything else gives None."""
    match stored_kind(data):
        case "project":
            return parse_project(data)
        case "model":
            return Project(document_of_model(parse_model(data)))
    return None


def _read_project(fields: Fields) -> Project:
    points = _read_points(fields)
    document = _read_settings(points, fields)
    require(type(fields["handout"]) is bool, "'handout' is neither true nor false")
    return Project(
        document,
        _read_look(fields, document),
        _read_box(fields, document),
        _read_probe(fields),
        _read_panels(fields),
        _text_field(fields, "caption"),
        *_read_lesson(fields, points),
        is_handout=fields["handout"],
    )


def _read_home(fields: Fields) -> Home | None:
    """Refuse nothing, since the points are worth having even if this part is malformed."""
    match fields.get("autosave"):
        case {"name": str(name), "path": str(path), "fingerprint": str(fingerprint)}:
            return Home(name, Path(path), fingerprint)
        case {"name": str(name)}:
            return Home(name)
    return None


def _points_fields(document: Document) -> Fields:
    """Write all of a document but its `_settings_fields`."""
    return {
        "columns": document.columns,
        "classes": [info._asdict() for info in document.classes],
        "x": document.X[:, 0],
        "y": document.X[:, 1],
        "class": document.labels,
        "test": np.flatnonzero(document.test),
        "plane": plane_to_json(document.plane),
        "features": None if document.features is None else np.nan_to_num(document.features),
        "gaps": np.flatnonzero(np.isnan(document.rows)),  # JSON has no NaN
        "lines": document.lines,
        "cells": _cells_fields(document.cells),
        "unlabelled": _unlabelled_fields(document.unlabelled),
    }


def _read_points(fields: Fields) -> Document:
    """Read a document, which is whole once it has been through `_read_settings`."""
    x = array_field(fields, "x", (None,), float)
    X = np.column_stack([x, array_field(fields, "y", x.shape, float)])
    labels = array_field(fields, "class", x.shape, int)
    rows = array_field(fields, "test", (None,), int)
    classes = tuple(_read_class(entry) for entry in fields["classes"])
    check_limits(len(X), len(classes))
    names = set(parse_labels([info.name for info in classes]).tolist())
    require(0 < len(classes) == len(names), "the classes need names that differ")
    require(len({info.style for info in classes}) == len(classes), "two classes share a style")
    require(((labels >= 0) & (labels < len(classes))).all(), "a point's class does not exist")
    require(((rows >= 0) & (rows < len(X))).all(), "a test point does not exist")
    x_name, y_name, label_name = columns = fields["columns"]
    require(all(isinstance(name, str) for name in columns), "a column's name is not text")
    test = np.zeros(len(X), bool)
    test[rows] = True
    document = Document(X, labels, test, classes, columns=(x_name, y_name, label_name))
    if plane := plane_from_json(fields["plane"]):
        require(plane.names, "the plane's columns have no names")
        features = array_field(fields, "features", (len(X), len(plane.weights)), float)
        if "gaps" in fields:  # since version 3
            features.put(array_field(fields, "gaps", (None,), int), np.nan)
        require(np.isfinite(features[:, plane.used]).all(), "a point has no place on the axes")
        document = replace(document, plane=plane, features=features)
    if fields["lines"] is not None:
        document = replace(document, lines=array_field(fields, "lines", x.shape, int))
    if fields["cells"] is not None:
        document = replace(document, cells=_read_cells(fields["cells"], len(X)))
    if fields["unlabelled"] is not None:
        unlabelled = _read_unlabelled(fields["unlabelled"], document.rows.shape[1])
        document = replace(document, unlabelled=unlabelled or None)
    return document


def _read_class(entry: Fields) -> ClassInfo:
    info = ClassInfo(entry["name"], int(array_field(entry, "style", (), int)), entry["colour"])
    require(isinstance(info.name, str) and info.name and info.style >= 0, "a class is malformed")
    require(
        info.colour is None or re.fullmatch("#[0-9a-fA-F]{6}", info.colour),
        "a colour is not #rrggbb",
    )
    return info


def _cells_fields(cells: Cells | None) -> Fields | None:
    """Write only the rows that are in use, so that an erased point's cells are not kept."""
    if cells is None:
        return None
    columns = [
        {"name": name, "cells": np.array(cells.column(index), object)}
        for index, name in enumerate(cells.names)
    ]
    roles = {"id": cells.id_name, "group": cells.group_name}
    return {"lines": cells.lines, **roles, "order": cells.order, "columns": columns}


def _read_cells(fields: Fields, count: int) -> Cells:
    """Read the cells of `count` rows."""
    names = _texts([column["name"] for column in fields["columns"]])
    require(fields["id"] in (None, *names), "the column of IDs does not exist")
    require(fields.get("group") in (None, *names), "the column of groups does not exist")
    return Cells(
        names=tuple(names),
        columns=tuple(_texts(column["cells"], count) for column in fields["columns"]),
        rows=np.arange(count),
        lines=array_field(fields, "lines", (count,), int),
        id_name=fields["id"],
        order=tuple(_texts(fields["order"])),
        group_name=fields.get("group"),
    )


def _unlabelled_fields(rows: Unlabelled | None) -> Fields | None:
    """Write the rows to classify. JSON has no NaN, so the gaps are listed apart."""
    if rows is None:
        return None
    return {
        "features": np.nan_to_num(rows.features),
        "gaps": np.flatnonzero(np.isnan(rows.features)),
        "faults": rows.faults,
        "sources": rows.sources,
        "cells": _cells_fields(rows.cells),
    }


def _read_unlabelled(fields: Fields, width: int) -> Unlabelled:
    """Read rows to classify, which have `width` features each."""
    features = array_field(fields, "features", (None, width), float)
    count = len(features)
    check_limits(count, 0)
    features.put(array_field(fields, "gaps", (None,), int), np.nan)
    return Unlabelled(
        features,
        _read_cells(fields["cells"], count),
        faults=np.array(_texts(fields["faults"], count), object),
        sources=np.array(_texts(fields["sources"], count), object),
    )


def _settings_fields(document: Document) -> Fields:
    """Write a document's settings, and which class is +1."""
    return {"positive": document.positive_style, "settings": settings_to_json(document.settings)}


def _read_settings(points: Document, fields: Fields) -> Document:
    """Return the points under the stored settings. The result shares the points' arrays."""
    settings = settings_from_json(fields["settings"])
    if isinstance(settings.class_weight, Mapping):
        names = {info.name for info in points.classes}
        require(settings.class_weight.keys() <= names, "a weight has no class")
    is_plain = settings.axes == "columns" and not settings.log
    require((points.plane is None) == is_plain, "the plane does not go with the settings")
    settings = replace(points, settings=settings).with_classes(list(points.classes)).settings
    document = replace(points, settings=settings).with_settings(standardize=settings.standardize)
    return _with_signs(document, fields["positive"])


def _with_signs(document: Document, positive: object) -> Document:
    if positive is None:
        return document
    if positive == "sorted":
        return document.with_sorted_signs()
    style = next((info.style for info in document.classes if info.style == positive), None)
    require(style is not None, "the class that is +1 does not exist")
    return replace(document, positive_style=style)


def _view_fields(shown: Project | Screen) -> Fields:
    """Write how a project's or a step's document is looked at."""
    look = shown.look
    return {
        "look": look and look._asdict() | {"line": look.line and look.line._asdict()},
        "box": shown.box,
        "probe": shown.probe,
        "panels": shown.panels and shown.panels._asdict(),
    }


def _read_look(fields: Fields, document: Document) -> Look | None:
    """Read the look. An absent field has its default, so that a new layer needs no migration."""
    if (entry := fields["look"]) is None:
        return None
    require(isinstance(entry, dict), "the view is malformed")
    look = Look(**{name: entry[name] for name in Look._fields if name in entry})
    require(look.view in tuple(VIEWS), "there is no view {view!r}", view=look.view)
    require(
        all(type(getattr(look, name)) is bool for name in (*LAYERS, "hidden", "numbered")),
        "a layer is neither true nor false",
    )
    classes = len(document.classes)
    for index, end in ((look.focus, classes), (look.machine, classes**2)):
        require(index is None or _is_index(index, end), "the view is malformed")
    return look._replace(line=None if look.line is None else _read_line(entry["line"]))


def _read_line(entry: Fields) -> OwnLine:
    first, second = _point(entry, "first"), _point(entry, "second")
    line = OwnLine(first, second, entry["revealed"], float(array_field(entry, "factor", (), float)))
    if entry.get("norm") is not None:
        line = line._replace(norm=float(array_field(entry, "norm", (), float)))
    in_range = 1 / LARGEST_FACTOR <= line.factor <= LARGEST_FACTOR
    has_a_side = first != second and (line.norm is None or line.norm > 0)
    require(has_a_side and in_range and type(line.revealed) is bool, "the line is malformed")
    return line


def _read_box(fields: Fields, document: Document) -> tuple[float, ...] | None:
    """Read the view's centre, width and height."""
    if fields["box"] is None:
        return None
    x, y, width, height = array_field(fields, "box", (4,), float).tolist()
    x_scale, y_scale = document.scaling.scale
    extent = max(width / x_scale, height / y_scale)
    require(min(width, height) > 0 and 0 < extent < math.inf, "the view has no extent")
    return x, y, width, height


def _read_probe(fields: Fields) -> tuple[float, float] | None:
    return None if fields.get("probe") is None else _point(fields, "probe")


def _read_panels(fields: Fields) -> Panels | None:
    """Read the panels' state. An absent field has its default."""
    if (entry := fields.get("panels")) is None:
        return None
    require(isinstance(entry, dict), "'panels' must be an object")
    panels = Panels(**{name: entry[name] for name in Panels._fields if name in entry})
    for name, value in panels._asdict().items():
        check = _PANEL_CHECKS.get(name)
        require(
            check(value) if check else type(value) is type(getattr(Panels(), name)),
            "the panels' {name!r} cannot be {value!r}",
            name=name,
            value=value,
        )
    return panels


def _lesson_fields(lesson: Lesson, place: int | None, project: Document) -> Fields | None:
    """Write a lesson. Each set of points is stored once, and a step gives its set's number.

    Set 0 is the project's document, and the lesson's "points" are the sets from 1 on.
    """
    if lesson == Lesson():
        return None
    sets = [project]
    steps = [_step_fields(step, sets) for step in lesson.steps]
    own = [_screen_fields(screen, sets) for screen in lesson.own]
    points = [_points_fields(document) for document in sets[1:]]
    return {"notes": lesson.notes, "place": place, "steps": steps, "own": own, "points": points}


def _read_lesson(fields: Fields, project: Document) -> tuple[Lesson, int | None]:
    """Read the lesson of a project with these points, and the place of the step in front."""
    if (entry := fields.get("lesson")) is None:
        return Lesson(), None
    require(isinstance(entry, dict), "'lesson' must be an object")
    sets = [project]
    for number, points in enumerate(_list_field(entry, "points", dict), 1):
        with within(later("in the lesson's set of points {number}, {fault}"), number):
            sets.append(_read_points(points))
    steps = []
    for number, step in enumerate(_list_field(entry, "steps", dict), 1):
        with within(later("in step {number}, {fault}"), number):
            steps.append(_read_step(step, sets))
    own = tuple(_read_screen(screen, sets) for screen in _list_field(entry, "own", dict))
    place = entry.get("place")
    require(place is None or _is_index(place, len(steps)), "the step in front does not exist")
    return Lesson(tuple(steps), _text_field(entry, "notes"), own), place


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


def _read_step(fields: Fields, sets: list[Document]) -> Step:
    screen = _read_screen(fields, sets)
    controls = tuple(_list_field(fields, "controls", str))
    for control in controls:
        require(control in CONTROLS, "there is no control {control!r}", control=control)
    require(len(set(controls)) == len(controls), "a control is offered twice")
    question = fields.get("question")
    require(question in (None, *QUESTIONS), "there is no question {question!r}", question=question)
    answer, unchecked = (
        None if fields.get(name) is None else tuple(_list_field(fields, name, str))
        for name in ("answer", "unchecked")
    )
    require(question or answer is unchecked is None, "there is an answer but no question")
    is_translated = fields.get("translated", False)
    require(type(is_translated) is bool, "'translated' is neither true nor false")
    title = _text_field(fields, "title")
    text = _text_field(fields, "text")
    return Step(title, text, screen, controls, question, answer, is_translated, unchecked)


def _screen_fields(screen: Screen, sets: list[Document]) -> Fields:
    return {
        "points": _number_in(sets, screen.document),
        **_settings_fields(screen.document),
        **_view_fields(screen),
    }


def _read_screen(fields: Fields, sets: list[Document]) -> Screen:
    require(_is_index(fields["points"], len(sets)), "the set of points does not exist")
    document = _read_settings(sets[fields["points"]], fields)
    return Screen(
        document,
        _read_look(fields, document) or Look(),
        _read_box(fields, document),
        _read_probe(fields),
        _read_panels(fields) or Panels(),
    )


def _number_in(sets: list[Document], document: Document) -> int:
    """Return the number of the set that has the document's points, adding a set if need be."""
    for number, known in enumerate(sets):
        if share_points(known, document) or _are_stored_alike(known, document):
            return number
    sets.append(document)
    return len(sets) - 1


def _are_stored_alike(one: Document, other: Document) -> bool:
    """Whether two documents' points are equal, as when one table was opened for two steps."""
    if one.X.shape != other.X.shape or (one.X != other.X).any():
        return False
    first, second = (dump_stored("project", _points_fields(each)) for each in (one, other))
    return first == second


def _text_field(fields: Fields, name: str) -> str:
    """Read a text, which is empty if it is absent."""
    text = fields.get(name, "")
    require(isinstance(text, str), "{name!r} must be text", name=name)
    return str(text)


def _list_field(fields: Fields, name: str, kind: type[str] | type[Fields]) -> list[Any]:
    """Read a list of texts or of objects, which is empty if it is absent."""
    items = fields.get(name, [])
    is_sound = isinstance(items, list) and all(isinstance(item, kind) for item in items)
    if kind is str:
        require(is_sound, "{name!r} must be a list of texts", name=name)
    else:
        require(is_sound, "{name!r} must be a list of objects", name=name)
    return list(items)


def _is_index(value: object, end: float) -> bool:
    """Whether the value is a whole number from 0 up to, but not including, `end`."""
    return type(value) is int and 0 <= value < end


def _texts(value: Any, count: int | None = None) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise refused("the rows' cells and their names must be lists of text")
    if count not in (None, len(value)):
        raise refused(
            "a column has {cells:,} cells for {rows:,} rows", cells=len(value), rows=count
        )
    return value


def _point(fields: Fields, name: str) -> tuple[float, float]:
    x, y = array_field(fields, name, (2,), float).tolist()
    return x, y
