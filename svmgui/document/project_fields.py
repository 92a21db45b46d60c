"""The fields of a project file: how each is written, and how it is checked when it is read."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from svmgui.core.limits import check_limits
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document, share_points
from svmgui.document.lesson import CONTROLS, QUESTIONS, Lesson, Step
from svmgui.document.look import (
    CHART_IDS,
    LARGEST_FACTOR,
    LAYERS,
    SOURCE_IDS,
    VIEWS,
    Look,
    OwnLine,
    Panels,
    Screen,
)
from svmgui.evaluation.comparison import SUBJECTS
from svmgui.exports.stored import (
    array_field,
    dump_stored,
    plane_from_json,
    plane_to_json,
    settings_from_json,
    settings_to_json,
)
from svmgui.features import TABS, TOPICS
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused, tr
from svmgui.tables import parse_labels
from svmgui.tables.rows import Cells, Unlabelled

Fields = dict[str, Any]


def require(condition: object, fault: str) -> None:
    """Refuse the file with this fault, unless the condition holds."""
    if not condition:
        raise SvmguiError(fault)


def text_field(fields: Fields, name: str) -> str:
    """Empty if it is absent."""
    text = fields.get(name, "")
    require(isinstance(text, str), tr("{name!r} must be text", name=name))
    return str(text)


def list_field(fields: Fields, name: str, kind: type[str] | type[Fields]) -> list[Any]:
    """A list of texts or of objects, which is empty if it is absent."""
    items = fields.get(name, [])
    is_sound = isinstance(items, list) and all(isinstance(item, kind) for item in items)
    if kind is str:
        require(is_sound, tr("{name!r} must be a list of texts", name=name))
    else:
        require(is_sound, tr("{name!r} must be a list of objects", name=name))
    return list(items)


def is_index(value: object, end: float) -> bool:
    """Whether it is a whole number from 0 up to, but not with, `end`."""
    return type(value) is int and 0 <= value < end


@contextmanager
def within(sentence: str, number: int) -> Iterator[None]:
    """A fault in here is told by the `sentence`, which places the {fault} in part {number}."""
    try:
        yield
    except KeyError as error:
        fault = tr("the field {name} is missing", name=error)
        raise refused(sentence, number=number, fault=fault) from None
    except (ValueError, TypeError) as error:
        raise refused(sentence, number=number, fault=error) from None


def cells_to_json(cells: Cells | None) -> dict[str, Any] | None:
    """Only the rows that are in use: an erased point's cells are not kept."""
    if cells is None:
        return None
    columns = [
        {"name": name, "cells": np.array(cells.column(index), object)}
        for index, name in enumerate(cells.names)
    ]
    roles = {"id": cells.id_name, "group": cells.group_name}
    return {"lines": cells.lines, **roles, "order": cells.order, "columns": columns}


def cells_from_json(obj: dict[str, Any], count: int) -> Cells:
    """Of `count` rows."""
    names = _texts([column["name"] for column in obj["columns"]])
    if obj["id"] not in (None, *names):
        raise refused("the column of IDs does not exist")
    if obj.get("group") not in (None, *names):
        raise refused("the column of groups does not exist")
    return Cells(
        names=tuple(names),
        columns=tuple(_texts(column["cells"], count) for column in obj["columns"]),
        rows=np.arange(count),
        lines=array_field(obj, "lines", (count,), int),
        id_name=obj["id"],
        order=tuple(_texts(obj["order"])),
        group_name=obj.get("group"),
    )


def unlabelled_to_json(rows: Unlabelled | None) -> dict[str, Any] | None:
    """JSON has no NaN, so the gaps are listed apart."""
    if rows is None:
        return None
    return {
        "features": np.nan_to_num(rows.features),
        "gaps": np.flatnonzero(np.isnan(rows.features)),
        "faults": rows.faults,
        "sources": rows.sources,
        "cells": cells_to_json(rows.cells),
    }


def unlabelled_from_json(obj: dict[str, Any], width: int) -> Unlabelled:
    """With `width` features each."""
    features = array_field(obj, "features", (None, width), float)
    count = len(features)
    check_limits(count, 0)
    features.put(array_field(obj, "gaps", (None,), int), np.nan)
    return Unlabelled(
        features,
        cells_from_json(obj["cells"], count),
        faults=np.array(_texts(obj["faults"], count), object),
        sources=np.array(_texts(obj["sources"], count), object),
    )


def _texts(value: Any, count: int | None = None) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise refused("the rows' cells and their names must be lists of text")
    if count not in (None, len(value)):
        raise refused(
            "a column has {cells:,} cells for {rows:,} rows", cells=len(value), rows=count
        )
    return value


def points_fields(document: Document) -> Fields:
    """All of a document but its `settings_fields`."""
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
        "cells": cells_to_json(document.cells),
        "unlabelled": unlabelled_to_json(document.unlabelled),
    }


def settings_fields(document: Document) -> Fields:
    """Its settings, and which class is +1."""
    return {"positive": document.positive_style, "settings": settings_to_json(document.settings)}


def read_points(fields: Fields) -> Document:
    """A document that is whole once it has been through `read_settings`."""
    x = array_field(fields, "x", (None,), float)
    X = np.column_stack([x, array_field(fields, "y", x.shape, float)])
    labels = array_field(fields, "class", x.shape, int)
    rows = array_field(fields, "test", (None,), int)
    classes = tuple(_class_info(entry) for entry in fields["classes"])
    check_limits(len(X), len(classes))
    names = set(parse_labels([info.name for info in classes]).tolist())
    require(0 < len(classes) == len(names), tr("the classes need names that differ"))
    require(len({info.style for info in classes}) == len(classes), tr("two classes share a style"))
    require(((labels >= 0) & (labels < len(classes))).all(), tr("a point's class does not exist"))
    require(((rows >= 0) & (rows < len(X))).all(), tr("a test point does not exist"))
    x_name, y_name, label_name = columns = fields["columns"]
    require(all(isinstance(name, str) for name in columns), tr("a column's name is not text"))
    test = np.zeros(len(X), bool)
    test[rows] = True
    document = Document(X, labels, test, classes, columns=(x_name, y_name, label_name))
    if plane := plane_from_json(fields["plane"]):
        require(plane.names, tr("the plane's columns have no names"))
        features = array_field(fields, "features", (len(X), len(plane.weights)), float)
        if "gaps" in fields:  # since version 3
            features.put(array_field(fields, "gaps", (None,), int), np.nan)
        require(np.isfinite(features[:, plane.used]).all(), tr("a point has no place on the axes"))
        document = replace(document, plane=plane, features=features)
    return _with_rows(document, fields)


def read_settings(points: Document, fields: Fields) -> Document:
    """These points under the fields' settings. The result shares their arrays."""
    settings = settings_from_json(fields["settings"])
    if isinstance(settings.class_weight, Mapping):
        names = {info.name for info in points.classes}
        require(settings.class_weight.keys() <= names, tr("a weight has no class"))
    is_plain = settings.axes == "columns" and not settings.log
    require((points.plane is None) == is_plain, tr("the plane does not go with the settings"))
    settings = replace(points, settings=settings).with_classes(list(points.classes)).settings
    document = replace(points, settings=settings).with_settings(standardize=settings.standardize)
    return _with_signs(document, fields["positive"])


def _with_signs(document: Document, positive: object) -> Document:
    if positive is None:
        return document
    if positive == "sorted":
        return document.with_sorted_signs()
    style = next((info.style for info in document.classes if info.style == positive), None)
    require(style is not None, tr("the class that is +1 does not exist"))
    return replace(document, positive_style=style)


def _with_rows(document: Document, fields: Fields) -> Document:
    count, width = document.rows.shape
    if fields["lines"] is not None:
        document = replace(document, lines=array_field(fields, "lines", (count,), int))
    if fields["cells"] is not None:
        document = replace(document, cells=cells_from_json(fields["cells"], count))
    if fields["unlabelled"] is not None:
        rows = unlabelled_from_json(fields["unlabelled"], width)
        document = replace(document, unlabelled=rows or None)
    return document


def _class_info(entry: Fields) -> ClassInfo:
    info = ClassInfo(entry["name"], int(array_field(entry, "style", (), int)), entry["colour"])
    require(
        isinstance(info.name, str) and info.name and info.style >= 0, tr("a class is malformed")
    )
    require(
        info.colour is None or re.fullmatch("#[0-9a-fA-F]{6}", info.colour),
        tr("a colour is not #rrggbb"),
    )
    return info


# A field of Panels that has no check here only needs the type of its default.
_PANEL_CHECKS: dict[str, Callable[[Any], bool]] = {
    "tab": lambda value: value in tuple(TABS),
    "topic": lambda value: value in tuple(TOPICS),
    "chart": lambda value: value in CHART_IDS,
    "source": lambda value: value in (None, *SOURCE_IDS),
    "compared": lambda value: value in (None, *SUBJECTS),
    "frame": lambda value: value is None or is_index(value, 2**31),
    "risen": lambda value: type(value) in (int, float) and 0 <= value <= 1,
}


def screen_fields(
    look: Look | None,
    box: tuple[float, ...] | None,
    probe: tuple[float, float] | None,
    panels: Panels | None,
) -> Fields:
    """Of a project or of a step."""
    return {
        "look": look and look._asdict() | {"line": look.line and look.line._asdict()},
        "box": box,
        "probe": probe,
        "panels": panels and panels._asdict(),
    }


def read_look(fields: Fields, document: Document) -> Look | None:
    """A field that a file lacks has its default, so that a new layer needs no migration."""
    if (entry := fields["look"]) is None:
        return None
    require(isinstance(entry, dict), tr("the view is malformed"))
    look = Look(**{name: entry[name] for name in Look._fields if name in entry})
    require(look.view in tuple(VIEWS), tr("there is no view {view!r}", view=look.view))
    require(
        all(type(getattr(look, name)) is bool for name in (*LAYERS, "hidden", "numbered")),
        tr("a layer is neither true nor false"),
    )
    classes = len(document.classes)
    for index, end in ((look.focus, classes), (look.machine, classes**2)):
        require(index is None or is_index(index, end), tr("the view is malformed"))
    return look._replace(line=None if look.line is None else _own_line(entry["line"]))


def read_box(fields: Fields, document: Document) -> tuple[float, ...] | None:
    """The view's centre, width and height."""
    if fields["box"] is None:
        return None
    x, y, width, height = array_field(fields, "box", (4,), float).tolist()
    x_scale, y_scale = document.scaling.scale
    extent = max(width / x_scale, height / y_scale)
    require(min(width, height) > 0 and 0 < extent < math.inf, tr("the view has no extent"))
    return x, y, width, height


def read_probe(fields: Fields) -> tuple[float, float] | None:
    """Where it is pinned."""
    if fields.get("probe") is None:
        return None
    x, y = array_field(fields, "probe", (2,), float).tolist()
    return x, y


def read_panels(fields: Fields) -> Panels | None:
    """A field that a file lacks has its default."""
    if (entry := fields.get("panels")) is None:
        return None
    require(isinstance(entry, dict), tr("'panels' must be an object"))
    panels = Panels(**{name: entry[name] for name in Panels._fields if name in entry})
    for name, value in panels._asdict().items():
        check = _PANEL_CHECKS.get(name)
        require(
            check(value) if check else type(value) is type(getattr(Panels(), name)),
            tr("the panels' {name!r} cannot be {value!r}", name=name, value=value),
        )
    return panels


def _own_line(entry: Fields) -> OwnLine:
    first, second = (
        tuple(array_field(entry, end, (2,), float).tolist()) for end in ("first", "second")
    )
    line = OwnLine(first, second, entry["revealed"], float(array_field(entry, "factor", (), float)))
    in_range = 1 / LARGEST_FACTOR <= line.factor <= LARGEST_FACTOR
    require(
        first != second and type(line.revealed) is bool and in_range, tr("the line is malformed")
    )
    if entry.get("norm") is not None:
        line = line._replace(norm=float(array_field(entry, "norm", (), float)))
    require(line.norm is None or line.norm > 0, tr("the line is malformed"))
    return line


# A lesson's fields. Each set of points is stored once, and the steps give its number.
#
# Set 0 is the project's document, and the lesson's "points" are the sets from 1 on.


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
