"""A document's fields: its points, and apart from those its settings, which steps vary."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from svmgui.core.limits import check_limits
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.stored.checks import Fields, require
from svmgui.formats.stored import array_field, settings_from_json, settings_to_json
from svmgui.formats.stored_plane import plane_from_json, plane_to_json
from svmgui.formats.stored_rows import (
    cells_from_json,
    cells_to_json,
    unlabelled_from_json,
    unlabelled_to_json,
)
from svmgui.formats.tables import parse_labels
from svmgui.runtime.language import tr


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
