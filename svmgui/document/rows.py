"""A document's rows: as files for other programs, and as rows to classify."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.limits import check_limits
from svmgui.document.document import Document
from svmgui.exports.rows import AsWritten, csv_columns, csv_text, libsvm_text
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import joined_names, later, refused, tr
from svmgui.tables import parse_labels
from svmgui.tables.rows import Unlabelled
from svmgui.tables.words import distinct_names

POINT_FORMATS = {
    ".csv": ("CSV", later("For spreadsheets, R and pandas.")),
    ".libsvm": (
        later("LIBSVM text"),
        later("For svm-train. Classes that are not whole numbers get numbers."),
    ),
}


def why_no_points(document: Document) -> str:
    """Say so if a model's support vectors cannot stand for points, since they share no plane."""
    if document.model and document.has_duels:
        return tr("This is a model with a plane for each duel, which holds no rows.")
    return ""


def feature_columns(document: Document) -> tuple[Columns, Floats]:
    """Return the features' description and (n, d) values, in the user's units.

    An opened model knows its support vectors only by their places on its two axes.
    """
    if document.plane and document.features is None and not document.has_duels:
        across, up, _ = document.columns
        return Columns.of_numbers(2, (across, up)), document.coordinates
    return replace(document.inputs, names=document.feature_names), document.rows


def points_csv(
    document: Document, answers: dict[str, Any] | None = None, *, other_cells: bool = True
) -> str:
    """Write all the points, with each point's set if there is a test set, and any `answers`."""
    more = {"set": np.where(document.test, "test", "training")} if document.test.any() else {}
    source = document if other_cells else replace(document, cells=None)
    return rows_csv(source, np.arange(len(document.X)), more | (answers or {}))


def rows_csv(document: Document, rows: Ints, more: dict[str, Any]) -> str:
    """Write these points' features, class and other cells, and then `more` columns."""
    inputs, features = feature_columns(document)
    own = csv_columns(inputs, features[rows])
    classes = parse_labels(document.class_names)[document.labels[rows]]
    cells = document.own_cells.take(rows).by_name()
    return csv_text(
        distinct_names([*(inputs.names or ()), document.columns[-1], *cells, *more]),
        [*own, classes, *map(AsWritten, cells.values()), *more.values()],
    )


def points_libsvm(document: Document) -> tuple[str, list[str]]:
    """Return LIBSVM text, and a note if the classes had to be numbered as in its model."""
    from svmgui.exports.libsvm_model import class_numbers

    inputs, features = feature_columns(document)
    if inputs.text:
        name = inputs.name(min(inputs.text))
        raise refused("{name!r} holds text, and LIBSVM takes only numbers. Export CSV.", name=name)
    if document.has_gaps:
        raise refused("Some rows have gaps, which LIBSVM would read as 0. Export CSV.")
    present, labels = np.unique(document.labels, return_inverse=True)
    classes = parse_labels([document.classes[k].name for k in present])
    numbers = class_numbers(classes)
    text = libsvm_text(features, np.array(numbers, np.int64)[labels])
    if numbers == classes.tolist():
        return text, []
    pairs = sorted(zip(numbers, classes, strict=True))
    legend = joined_names(tr("{number} is {name}", number=n, name=name) for n, name in pairs)
    return text, [tr("The classes are numbered: {legend}.", legend=legend)]


def as_unlabelled(document: Document, rows: Ints) -> Unlabelled:
    """Return these points as rows to classify, with the class as one more cell."""
    inputs, features = feature_columns(document)
    features = features[rows]
    classes = [document.classes[k].name for k in document.labels[rows].tolist()]
    own = [inputs.cells(column, values) for column, values in enumerate(features.T)]
    cells = document.own_cells.take(rows).with_columns(
        [*(inputs.names or ()), document.columns[-1]], [*own, classes]
    )
    nothing = np.full(len(rows), "", object)
    return Unlabelled(features, cells, faults=nothing, sources=nothing)


def with_unknown_class(document: Document, k: int) -> Document:
    """Turn class k's points into rows to classify, and make the plane and scaling afresh."""
    rows = np.flatnonzero(document.labels == k)
    if not len(rows):
        raise refused(
            "The class {name!r} has no points to classify.", name=document.classes[k].name
        )
    if np.count_nonzero(np.delete(document.counts, k)) < 2:
        raise refused("That would leave fewer than two classes to classify its points by.")
    unknown = _below(document.unlabelled, as_unlabelled(document, rows))
    in_file_order = np.lexsort([unknown.cells.lines, unknown.sources != ""])
    return replace(document.without_class(k), unlabelled=unknown.take(in_file_order)).with_axes()


def with_table_to_classify(document: Document, rows: Unlabelled, source: str) -> Document:
    """Put these rows in the place of an earlier table's. The document's own such rows stay."""
    rows = replace(rows, sources=np.full(len(rows), source, object))
    own = document.unlabelled and document.unlabelled.take(document.unlabelled.sources == "")
    return replace(document, unlabelled=_below(own, rows))


def without_unlabelled(document: Document) -> Document:
    """Drop another table's rows to classify or, if there are none, the document's own."""
    if (rows := document.unlabelled) is None:
        return document
    own = rows.take(rows.sources == "")
    return replace(document, unlabelled=own if 0 < len(own) < len(rows) else None)


def _below(upper: Unlabelled | None, lower: Unlabelled) -> Unlabelled:
    rows = upper.joined(lower) if upper else lower
    check_limits(len(rows), 0)
    return rows
