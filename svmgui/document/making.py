"""New documents: of a table, of bare points, and of a model."""

from dataclasses import replace

import numpy as np

from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.labels import encode_labels, listing_order
from svmgui.core.model import Model
from svmgui.core.plane import Plane
from svmgui.core.settings import Settings
from svmgui.document.classes import LETTERS, ClassInfo
from svmgui.document.document import Document
from svmgui.formats.tables import ColumnChoice, Points, Table
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch


def document_of(
    points: Points,
    settings: Settings,
    watch: Watch | None = None,
    rank: int = 0,
    plane: Plane | None = None,
) -> Document:
    """A table's points. The scaling, and unless it is given the plane, are made from them."""
    names, labels = encode_labels(points.labels)
    order = sorted(range(len(names)), key=lambda k: listing_order(names[k]))
    classes = tuple(ClassInfo(str(names[k]), style) for style, k in enumerate(order))
    labels, test = np.argsort(order)[labels], np.zeros(len(labels), bool)
    *features, label = points.columns
    if plane is None and (len(features) != 2 or settings.axes != "columns" or settings.log):
        rows = dataset_of(points.X, points.labels, None)
        plane = with_axes(rows, settings, tuple(features), watch or Watch(), rank).plane
    X, titles = (plane.apply(points.X), plane.titles) if plane else (points.X, features)
    columns = titles[0], titles[1], label
    document = Document(X, labels, test, classes, settings, columns, lines=points.lines)
    document = replace(document, plane=plane, features=points.X if plane else None)
    document = replace(document, cells=points.cells, unlabelled=points.unlabelled)
    return document.with_settings(standardize=settings.standardize)


def read_document(
    table: Table,
    columns: ColumnChoice,
    settings: Settings,
    watch: Watch | None = None,
    rank: int = 0,
) -> tuple[Points, Document]:
    """A pair is chosen on the complete rows, and then takes every row that has its two columns."""
    points = table.points(columns)
    document = document_of(points, settings, watch, rank)
    if settings.axes == "pair" and len(points.X) < table.row_count:
        points = table.points(columns, document.plane)
        document = document_of(points, settings, plane=document.plane)
    return points, document


def lettered_document(X: Floats, labels: Ints) -> Document:
    """Unscaled, with the classes A, B, C and so on."""
    classes = tuple(ClassInfo(LETTERS[k], k) for k in range(labels.max() + 1))
    return Document(X, labels, np.zeros(len(X), bool), classes)


def document_of_model(model: Model) -> Document:
    """A support vector's class is the side that its coefficient is on, where that side is named."""
    machines = model.machines
    _, first, row = np.unique(machines.rows, return_index=True, return_inverse=True)
    X = model.scaling.undo(machines.x1[first], machines.x2[first])
    sides = np.repeat(machines.sides, np.diff(machines.start), axis=0)
    side = np.where(machines.coef > 0, sides[:, 0], sides[:, 1])
    labels = model.predict(X)
    labels[row[side >= 0]] = side[side >= 0]
    classes = tuple(
        ClassInfo(str(name), style) for style, name in enumerate(model.classes.tolist())
    )
    columns = (*(model.columns or ("x", "y")), "class")
    test = np.zeros(len(X), bool)
    return Document(X, labels, test, classes, model.settings, columns, model, plane=model.plane)
