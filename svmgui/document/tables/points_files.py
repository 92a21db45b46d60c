"""A document's points as files."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmgui.document.document import Document
from svmgui.formats.points_out import AsWritten, csv_text, libsvm_text
from svmgui.formats.tables import parse_labels
from svmgui.formats.tables.cells.names import distinct_names
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import joined_names, later, refused, tr

POINT_FORMATS = {
    ".csv": ("CSV", later("For spreadsheets, R and pandas.")),
    ".libsvm": (
        later("LIBSVM text"),
        later("For svm-train. Classes that are not whole numbers get numbers."),
    ),
}


def feature_columns(document: Document) -> tuple[tuple[str, ...], Floats]:
    """The features' names and (n, d) values, in the user's units.

    An opened model knows its support vectors only by their places on its two axes.
    """
    if document.plane and document.features is None:
        across, up, _ = document.columns
        return (across, up), document.coordinates
    return document.feature_names, document.rows


def points_csv(
    document: Document, answers: dict[str, Any] | None = None, *, other_cells: bool = True
) -> str:
    """All the points, with each one's set if there is a test set, and any `answers`."""
    more = {"set": np.where(document.test, "test", "training")} if document.test.any() else {}
    source = document if other_cells else replace(document, cells=None)
    return rows_csv(source, np.arange(len(document.X)), more | (answers or {}))


def rows_csv(document: Document, rows: Ints, more: dict[str, Any]) -> str:
    """These points' features, class and other cells, and then `more` columns."""
    names, features = feature_columns(document)
    classes = parse_labels([info.name for info in document.classes])[document.labels[rows]]
    cells = document.own_cells.take(rows).by_name()
    return csv_text(
        distinct_names([*names, document.columns[-1], *cells, *more]),
        [*features[rows].T, classes, *map(AsWritten, cells.values()), *more.values()],
    )


def points_libsvm(document: Document) -> tuple[str, list[str]]:
    """The text, and a note if the classes had to be numbered. The numbers are a LIBSVM model's."""
    from svmgui.formats.models.libsvm_model import class_numbers

    if document.has_gaps:
        raise refused("Some rows have gaps, which LIBSVM would read as 0. Export CSV.")
    present, labels = np.unique(document.labels, return_inverse=True)
    names = parse_labels([document.classes[k].name for k in present])
    classes, places = np.unique(names, return_inverse=True)
    numbers = class_numbers(classes)
    pairs = zip(numbers, classes, strict=True)
    legend = joined_names(
        tr("{number} is {name}", number=number, name=name) for number, name in pairs
    )
    notes = (
        []
        if list(numbers) == classes.tolist()
        else [tr("The classes are numbered: {legend}.", legend=legend)]
    )
    _, features = feature_columns(document)
    return libsvm_text(features, np.array(numbers, np.int64)[places[labels]]), notes
