"""The project file: a document, how it was being looked at, and any lesson.

Each part is written by a function `_PART_fields`, and read and checked by the `_read_PART` below
it.
"""

import math
import re
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from svmgui.core.columns import UNSEEN, Columns
from svmgui.core.limits import check_limits
from svmgui.core.plane import DuelPlanes, Plane
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document, document_of_model, share_points
from svmgui.document.duels import duels_of
from svmgui.document.lesson import CONTROLS, QUESTIONS, Lesson, Step
from svmgui.document.look import (
    CHART_IDS,
    COMPARED_IDS,
    LARGEST_FACTOR,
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
    checked,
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
from svmgui.runtime.arrays import Floats
from svmgui.runtime.files import check_size, stored_kind
from svmgui.runtime.language import in_english, later
from svmgui.tables import parse_labels
from svmgui.tables.kinds import REASONS
from svmgui.tables.rows import Cells, Unlabelled

EXTENSION = ".svmgui"
_TOO_LARGE = later("The project is larger than the limit of {limit} MB.")

Record = TypeVar("Record", Look, Panels)

# A field of Panels that has no form here needs the type of its default.
_PANEL_FORMS = {
    "tab": tuple(TABS),
    "topic": tuple(TOPICS),
    "chart": CHART_IDS,
    "source": (None, *SOURCE_IDS),
    "compared": (None, *COMPARED_IDS),
    "frame": (None, range(2**31)),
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
    shown = _read_view(fields, _read_settings(points, fields))
    lesson, place = _read_lesson(fields, points)
    caption, is_handout = checked(fields, "caption", str, ""), checked(fields, "handout", bool)
    return shown._replace(caption=caption, lesson=lesson, place=place, is_handout=is_handout)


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
        "x": None if document.has_duels else document.X[:, 0],
        "y": None if document.has_duels else document.X[:, 1],
        "class": document.labels,
        "test": np.flatnonzero(document.test),
        "plane": plane_to_json(document.plane),
        **_features_fields(document.features),
        "lines": document.lines,
        "cells": _cells_fields(document.cells),
        "unlabelled": _unlabelled_fields(document.unlabelled),
        "lost": document.lost,
        "lost_tests": document.lost_tests,
    }


def _read_points(fields: Fields) -> Document:
    """Read a document, which is whole once it has been through `_read_settings`."""
    plane = plane_from_json(checked(fields, "plane", (None, dict)))
    X, features = _read_places(fields, plane)
    labels = array_field(fields, "class", (len(X),), int)
    rows = array_field(fields, "test", (None,), int)
    classes = tuple(map(_read_class, checked(fields, "classes", [dict])))
    check_limits(len(X), len(classes))
    names = set(parse_labels([info.name for info in classes]).tolist())
    require(0 < len(classes) == len(names), "the classes need names that differ")
    require(len({info.style for info in classes}) == len(classes), "two classes share a style")
    require(((labels >= 0) & (labels < len(classes))).all(), "a point's class does not exist")
    require(((rows >= 0) & (rows < len(X))).all(), "a test point does not exist")
    cells, unlabelled = (checked(fields, name, (None, dict)) for name in ("cells", "unlabelled"))
    inputs = plane.inputs if plane else Columns.of_numbers(2)
    return Document(
        X,
        labels,
        np.isin(np.arange(len(X)), rows),
        classes,
        columns=tuple(array_field(fields, "columns", (3,), str)),
        lines=None if fields["lines"] is None else array_field(fields, "lines", labels.shape, int),
        plane=plane,
        features=features,
        cells=None if cells is None else _read_cells(cells, len(X)),
        unlabelled=None if unlabelled is None else _read_unlabelled(unlabelled, inputs) or None,
        lost=_read_counts(checked(fields, "lost", dict, {})),
        lost_tests=_read_counts(checked(fields, "lost_tests", dict, {})),
    )


def _read_counts(counts: Fields) -> Counter[str]:
    return Counter({name: checked(counts, name, range(10**8)) for name in counts})


def _read_places(fields: Fields, plane: Plane | None) -> tuple[Floats, Floats | None]:
    """Read a document's X and its features."""
    X = features = None
    if not isinstance(plane, DuelPlanes):
        x = array_field(fields, "x", (None,), float)
        X = np.column_stack([x, array_field(fields, "y", x.shape, float)])
    if plane:
        require(plane.inputs.names, "the plane's columns have no names")
        features = _read_features(fields, None if X is None else len(X), plane.inputs)
        is_placed = plane.is_mixed or np.isfinite(features[:, plane.used]).all()
        require(is_placed, "a point has no place on the axes")
        X = plane.apply(features) if X is None else X
    assert X is not None
    return X, features


def _read_class(entry: Fields) -> ClassInfo:
    return ClassInfo(
        checked(entry, "name", lambda name: isinstance(name, str) and name),
        checked(entry, "style", range(sys.maxsize)),
        checked(entry, "colour", (None, lambda text: re.fullmatch("#[0-9a-fA-F]{6}", str(text)))),
    )


def _features_fields(features: Floats | None) -> Fields:
    """Write rows of features. JSON has no NaN, so the gaps are listed apart."""
    if features is None:
        return {"features": None, "gaps": []}
    return {"features": np.nan_to_num(features), "gaps": np.flatnonzero(np.isnan(features))}


def _read_features(fields: Fields, count: int | None, inputs: Columns) -> Floats:
    features = array_field(fields, "features", (count, inputs.width), float)
    gaps = array_field(fields, "gaps", (None,), int)
    require(((gaps >= 0) & (gaps < features.size)).all(), "'gaps' must be cells of 'features'")
    features.put(gaps, np.nan)
    for column, values in inputs.text.items():
        codes = np.nan_to_num(features[:, column], nan=UNSEEN)
        is_listed = np.isin(codes, range(UNSEEN, len(values)))
        require(is_listed.all(), "a text cell is none of its column's 'values'")
    return features


def _cells_fields(cells: Cells | None) -> Fields | None:
    """Write only the rows that are in use, so that an erased point's cells are not kept."""
    if cells is None:
        return None
    columns = [
        {"name": name, "cells": np.array(cells.column(index), object)}
        for index, name in enumerate(cells.names)
    ]
    roles = {"id": cells.id_name, "group": cells.group_name, "reasons": dict(cells.reasons)}
    return {"lines": cells.lines, **roles, "order": cells.order, "columns": columns}


def _read_cells(fields: Fields, count: int) -> Cells:
    """Read the cells of `count` rows."""
    columns = checked(fields, "columns", [dict])
    names = tuple(checked(column, "name", str) for column in columns)
    reasons = checked(fields, "reasons", dict, {})
    return Cells(
        names,
        tuple(array_field(column, "cells", (count,), str).tolist() for column in columns),
        rows=np.arange(count),
        lines=array_field(fields, "lines", (count,), int),
        id_name=checked(fields, "id", (None, *names)),
        order=tuple(checked(fields, "order", [str])),
        group_name=checked(fields, "group", (None, *names), None),
        reasons={name: checked(reasons, name, REASONS) for name in reasons},
    )


def _unlabelled_fields(rows: Unlabelled | None) -> Fields | None:
    if rows is None:
        return None
    texts = {"faults": rows.faults, "sources": rows.sources}
    return {**_features_fields(rows.features), **texts, "cells": _cells_fields(rows.cells)}


def _read_unlabelled(fields: Fields, inputs: Columns) -> Unlabelled:
    """Read rows to classify, which have these columns."""
    features = _read_features(fields, None, inputs)
    count = len(features)
    check_limits(count, 0)
    faults, sources = (array_field(fields, name, (count,), str) for name in ("faults", "sources"))
    return Unlabelled(features, _read_cells(checked(fields, "cells", dict), count), faults, sources)


def _settings_fields(document: Document) -> Fields:
    """Write a document's settings, and which class is +1."""
    return {"positive": document.positive_style, "settings": settings_to_json(document.settings)}


def _read_settings(points: Document, fields: Fields) -> Document:
    """Return the points under the stored settings. The result shares the points' arrays."""
    settings = settings_from_json(checked(fields, "settings", dict))
    if isinstance(settings.class_weight, Mapping):
        require(settings.class_weight.keys() <= set(points.class_names), "a weight has no class")
    agree = (bool(points.plane), points.has_duels) == (
        settings.needs_plane,
        settings.axes == "duels",
    )
    require(agree, "the plane does not go with the settings")
    settings = replace(points, settings=settings).with_classes(points.classes).settings
    document = replace(points, settings=settings).with_settings(standardize=settings.standardize)
    styles = (info.style for info in points.classes)
    positive = checked(fields, "positive", (None, "sorted", *styles))
    if positive == "sorted":
        return document.with_sorted_signs()
    return replace(document, positive_style=positive)


def _view_fields(shown: Project | Screen) -> Fields:
    """Write how a project's or a step's document is looked at."""
    look = shown.look
    return {
        "look": look and look._asdict() | {"line": look.line and look.line._asdict()},
        "box": shown.box,
        "probe": shown.probe,
        "panels": shown.panels and shown.panels._asdict(),
    }


def _read_view(fields: Fields, document: Document) -> Project:
    """Return a project that holds only the document and how it is looked at."""
    box = None if fields["box"] is None else _read_box(fields, document)
    probe = None if fields.get("probe") is None else _point(fields, "probe")
    panels = _read_record(Panels, checked(fields, "panels", (None, dict), None), _PANEL_FORMS)
    return Project(document, _read_look(fields, document), box, probe, panels)


def _read_record(kind: type[Record], entry: Fields | None, forms: Fields) -> Record | None:
    """Read a Look or Panels. An absent field has its default, so a new one needs no migration."""
    if entry is None:
        return None
    defaults = kind._field_defaults.items()
    return kind(
        *(checked(entry, key, forms.get(key, type(usual)), usual) for key, usual in defaults)
    )


def _read_look(fields: Fields, document: Document) -> Look | None:
    classes = len(document.classes)
    forms = {
        "view": tuple(VIEWS),
        "focus": (None, range(classes)),
        "machine": (None, range(classes**2)),
        "line": (None, dict),
        "duel": (None, *map(list, duels_of(document))),
        "row": (None, range(len(document.X) + len(document.unlabelled or ()))),
    }
    look = _read_record(Look, checked(fields, "look", (None, dict)), forms)
    if look and look.duel:
        look = look._replace(duel=(look.duel[0], look.duel[1]))
    if look is None or look.line is None:
        return look
    return look._replace(line=_read_line(fields["look"]["line"]))


def _read_line(entry: Fields) -> OwnLine:
    first, second = _point(entry, "first"), _point(entry, "second")
    factor = array_field(entry, "factor", (), float).item()
    norm = None if entry.get("norm") is None else array_field(entry, "norm", (), float).item()
    has_a_side = first != second and (norm is None or norm > 0)
    require(has_a_side and 1 / LARGEST_FACTOR <= factor <= LARGEST_FACTOR, "the line is malformed")
    return OwnLine(first, second, checked(entry, "revealed", bool), factor, norm)


def _read_box(fields: Fields, document: Document) -> tuple[float, ...]:
    """Read the view's centre, width and height."""
    x, y, width, height = array_field(fields, "box", (4,), float).tolist()
    x_scale, y_scale = document.scaling.scale
    extent = max(width / x_scale, height / y_scale)
    require(min(width, height) > 0 and 0 < extent < math.inf, "the view has no extent")
    return x, y, width, height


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
    words = {"student": lesson.student, "notes": lesson.notes}
    return {**words, "place": place, "steps": steps, "own": own, "points": points}


def _read_lesson(fields: Fields, project: Document) -> tuple[Lesson, int | None]:
    """Read the lesson of a project with these points, and the place of the step in front."""
    entry = checked(fields, "lesson", (None, dict), None) or {}
    sets = [project]
    for number, points in enumerate(checked(entry, "points", [dict], []), 1):
        with within(later("in the lesson's set of points {number}, {fault}"), number):
            sets.append(_read_points(points))
    steps = []
    for number, step in enumerate(checked(entry, "steps", [dict], []), 1):
        with within(later("in step {number}, {fault}"), number):
            steps.append(_read_step(step, sets))
    own = tuple(_read_screen(screen, sets) for screen in checked(entry, "own", [dict], []))
    place = checked(entry, "place", (None, range(len(steps))), None)
    notes, student = (checked(entry, name, str, "") for name in ("notes", "student"))
    return Lesson(tuple(steps), notes, own, student), place


def _step_fields(step: Step, sets: list[Document]) -> Fields:
    return {
        "title": step.title,
        "text": step.text,
        "translated": step.is_translated,
        "controls": step.controls,
        "question": step.question,
        "answer": step.answer,
        "unchecked": step.unchecked,
        "choices": step.choices,
        "key": step.key,
        "checks": step.checks,
        "shown": step.was_shown,
        **_screen_fields(step.screen, sets),
    }


def _read_step(fields: Fields, sets: list[Document]) -> Step:
    controls = checked(fields, "controls", [str], [])
    for control in controls:
        require(control in CONTROLS, "there is no control {control!r}", control=control)
    require(len(set(controls)) == len(controls), "a control is offered twice")
    question = checked(fields, "question", (None, *QUESTIONS), None)
    answer, unchecked = (
        checked(fields, key, (None, [str]), None) for key in ("answer", "unchecked")
    )
    require(question or answer is unchecked is None, "there is an answer but no question")
    return Step(
        checked(fields, "title", str, ""),
        checked(fields, "text", str, ""),
        _read_screen(fields, sets),
        tuple(controls),
        question,
        None if answer is None else tuple(answer),
        checked(fields, "translated", bool, False),
        None if unchecked is None else tuple(unchecked),
        tuple(checked(fields, "choices", [str], [])),
        tuple(checked(fields, "key", [str], [])),
        checked(fields, "checks", range(2**31), 0),
        checked(fields, "shown", bool, False),
    )


def _screen_fields(screen: Screen, sets: list[Document]) -> Fields:
    return {
        "points": _number_in(sets, screen.document),
        **_settings_fields(screen.document),
        **_view_fields(screen),
    }


def _read_screen(fields: Fields, sets: list[Document]) -> Screen:
    points = sets[checked(fields, "points", range(len(sets)))]
    document, look, box, probe, panels, *_ = _read_view(fields, _read_settings(points, fields))
    return Screen(document, look or Look(), box, probe, panels or Panels())


def _number_in(sets: list[Document], document: Document) -> int:
    """Return the number of the set that has the document's points, adding a set if need be."""
    for number, known in enumerate(sets):
        if share_points(known, document) or _are_stored_alike(known, document):
            return number
    sets.append(document)
    return len(sets) - 1


def _are_stored_alike(one: Document, other: Document) -> bool:
    """Whether two documents' points are equal, as when one table was opened for two steps."""
    if not np.array_equal(one.X, other.X, equal_nan=True):
        return False
    first, second = (dump_stored("project", _points_fields(each)) for each in (one, other))
    return first == second


def _point(fields: Fields, name: str) -> tuple[float, float]:
    x, y = array_field(fields, name, (2,), float).tolist()
    return x, y
