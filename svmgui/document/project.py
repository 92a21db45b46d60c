"""The project file: a document, and how it was being looked at."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.limits import check_limits
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.lessons.lesson import Lesson
from svmgui.document.look import LARGEST_FACTOR, LAYERS, VIEWS, Look, OwnLine
from svmgui.document.making import document_of_model
from svmgui.document.screen import Panels
from svmgui.formats.atomic import check_size
from svmgui.formats.models.model_file import parse_model
from svmgui.formats.stored import (
    array_field,
    dump_stored,
    load_stored,
    settings_from_json,
    settings_to_json,
    stored_kind,
)
from svmgui.formats.stored_plane import plane_from_json, plane_to_json
from svmgui.formats.stored_rows import (
    cells_from_json,
    cells_to_json,
    unlabelled_from_json,
    unlabelled_to_json,
)
from svmgui.formats.tables import parse_labels
from svmgui.runtime.errors import SvmguiError

EXTENSION = ".svmgui"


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


def project_at(lesson: Lesson, place: int) -> Project:
    """The lesson, with this step on screen."""
    return Project(*lesson.steps[place].screen, lesson=lesson, place=place)


class Home(NamedTuple):
    """What an autosave is a copy of."""

    name: str
    path: Path | None = None  # of the project file, if the work has one
    fingerprint: str | None = None  # of that file, as the work last knew it


def project_text(project: Project, home: Home | None = None) -> str:
    """With a `home` it is an autosave, which also opens as a plain project."""
    document = project.document
    fields: dict[str, Any] = {
        "columns": document.columns,
        "classes": [info._asdict() for info in document.classes],
        "positive": document.positive_style,
        "settings": settings_to_json(document.settings),
        "look": project.look and _look_to_json(project.look),
        "box": project.box,
        "x": document.X[:, 0],
        "y": document.X[:, 1],
        "class": document.labels,
        "test": np.flatnonzero(document.test),
        "plane": plane_to_json(document.plane),
        "features": document.features,
        "lines": document.lines,
        "cells": cells_to_json(document.cells),
        "unlabelled": unlabelled_to_json(document.unlabelled),
    }
    if home:
        fields["autosave"] = home._asdict() | {"path": home.path and str(home.path)}
    text = dump_stored("project", fields)
    check_size(len(text.encode()), "The project")  # or it could not be opened again
    return text


def parse_project(data: bytes) -> Project:
    """From a project file's content, of any version. Damage is refused, and named."""
    return load_stored(data, "project", _build)


def parse_autosave(data: bytes) -> tuple[Project, Home | None]:
    """The work, and what it is a copy of, if the file says so."""
    return load_stored(data, "project", lambda fields: (_build(fields), _home(fields)))


def parse_stored(data: bytes) -> Project | None:
    """A project, or a model as a project that cannot be edited. None for anything else."""
    match stored_kind(data):
        case "project":
            return parse_project(data)
        case "model":
            return Project(document_of_model(parse_model(data)))
    return None


def _build(fields: dict[str, Any]) -> Project:
    x = array_field(fields, "x", (None,), float)
    X = np.column_stack([x, array_field(fields, "y", x.shape, float)])
    labels, rows = (
        array_field(fields, "class", x.shape, int),
        array_field(fields, "test", (None,), int),
    )
    classes = tuple(_class_info(entry) for entry in fields["classes"])
    check_limits(len(X), len(classes))
    names = set(parse_labels([info.name for info in classes]).tolist())
    _require(0 < len(classes) == len(names), "the classes need names that differ")
    _require(len({info.style for info in classes}) == len(classes), "two classes share a style")
    _require(((labels >= 0) & (labels < len(classes))).all(), "a point's class does not exist")
    _require(((rows >= 0) & (rows < len(X))).all(), "a test point does not exist")
    x_name, y_name, label_name = columns = fields["columns"]
    _require(all(isinstance(name, str) for name in columns), "a column's name is not text")
    test = np.zeros(len(X), bool)
    test[rows] = True
    settings = settings_from_json(fields["settings"])
    if isinstance(settings.class_weight, Mapping):
        _require(settings.class_weight.keys() <= {c.name for c in classes}, "a weight has no class")
    document = Document(X, labels, test, classes, settings, (x_name, y_name, label_name))
    if plane := plane_from_json(fields["plane"]):
        _require(plane.names, "the plane's columns have no names")
        features = array_field(fields, "features", (len(X), len(plane.weights)), float)
        document = replace(document, plane=plane, features=features)
    document = _with_rows(document, fields)
    is_plain = settings.axes == "columns" and not settings.log
    _require((plane is None) == is_plain, "the plane does not go with the settings")
    document = document.with_classes(list(classes)).with_settings(standardize=settings.standardize)
    document = _with_signs(document, fields["positive"])

    box = None if fields["box"] is None else tuple(array_field(fields, "box", (4,), float).tolist())
    if box:
        _, _, width, height = box
        x_scale, y_scale = document.scaling.scale
        extent = max(width / x_scale, height / y_scale)
        _require(min(width, height) > 0 and 0 < extent < np.inf, "the view has no extent")
    return Project(
        document, None if fields["look"] is None else _look(fields["look"], len(classes)), box
    )


def _with_signs(document: Document, positive: object) -> Document:
    if positive is None:
        return document
    if positive == "sorted":
        return document.with_sorted_signs()
    style = next((info.style for info in document.classes if info.style == positive), None)
    _require(style is not None, "the class that is +1 does not exist")
    return replace(document, positive_style=style)


def _with_rows(document: Document, fields: dict[str, Any]) -> Document:
    count, width = document.rows.shape
    if fields["lines"] is not None:
        document = replace(document, lines=array_field(fields, "lines", (count,), int))
    if fields["cells"] is not None:
        document = replace(document, cells=cells_from_json(fields["cells"], count))
    if fields["unlabelled"] is not None:
        rows = unlabelled_from_json(fields["unlabelled"], width)
        document = replace(document, unlabelled=rows or None)
    return document


def _home(fields: dict[str, Any]) -> Home | None:
    """The points are worth having even if this is missing or malformed."""
    match fields.get("autosave"):
        case {"name": str(name), "path": str(path), "fingerprint": str(fingerprint)}:
            return Home(name, Path(path), fingerprint)
        case {"name": str(name)}:
            return Home(name)
    return None


def _class_info(entry: dict[str, Any]) -> ClassInfo:
    info = ClassInfo(entry["name"], int(array_field(entry, "style", (), int)), entry["colour"])
    _require(isinstance(info.name, str) and info.name and info.style >= 0, "a class is malformed")
    _require(
        info.colour is None or re.fullmatch("#[0-9a-fA-F]{6}", info.colour),
        "a colour is not #rrggbb",
    )
    return info


def _look_to_json(look: Look) -> dict[str, Any]:
    return look._asdict() | {"line": look.line and look.line._asdict()}


def _own_line(entry: dict[str, Any]) -> OwnLine:
    first, second = (
        tuple(array_field(entry, end, (2,), float).tolist()) for end in ("first", "second")
    )
    line = OwnLine(first, second, entry["revealed"], float(array_field(entry, "factor", (), float)))
    in_range = 1 / LARGEST_FACTOR <= line.factor <= LARGEST_FACTOR
    _require(first != second and type(line.revealed) is bool and in_range, "the line is malformed")
    return line


def _look(entry: dict[str, Any], classes: int) -> Look:
    """A field that a file lacks has its default, so that a new layer needs no migration."""
    _require(isinstance(entry, dict), "the view is malformed")
    look = Look(**{name: entry[name] for name in Look._fields if name in entry})
    _require(look.view in VIEWS, f"there is no view {look.view!r}")
    _require(
        all(type(getattr(look, name)) is bool for name in LAYERS),
        "a layer is neither true nor false",
    )
    for index, end in ((look.focus, classes), (look.machine, classes**2)):
        _require(
            index is None or (type(index) is int and 0 <= index < end), "the view is malformed"
        )
    return look._replace(line=None if look.line is None else _own_line(entry["line"]))


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise SvmguiError(fault)
