"""A document's points as files."""

from typing import Any

import numpy as np

from svmgui.document.document import Document
from svmgui.formats.points_out import csv_text, libsvm_text
from svmgui.formats.tables import parse_labels

POINT_FORMATS = {
    ".csv": ("CSV", "For spreadsheets, R and pandas."),
    ".libsvm": ("LIBSVM text", "For svm-train. Classes that are not whole numbers get numbers."),
}


def points_csv(document: Document, answers: dict[str, Any] | None = None) -> str:
    """The points as a clean table, with any `answers` as further columns."""
    names = parse_labels([info.name for info in document.classes])[document.labels]
    more = {"set": np.where(document.test, "test", "training")} if document.test.any() else {}
    more |= answers or {}
    return csv_text([*document.columns, *more], [*document.X.T, names, *more.values()])


def points_libsvm(document: Document) -> tuple[str, list[str]]:
    """The text, and a note if the classes had to be numbered. The numbers are a LIBSVM model's."""
    from svmgui.formats.models.libsvm_model import class_numbers

    present, labels = np.unique(document.labels, return_inverse=True)
    names = parse_labels([document.classes[k].name for k in present])
    classes, places = np.unique(names, return_inverse=True)
    numbers = class_numbers(classes)
    legend = ", ".join(f"{number} is {name}" for number, name in zip(numbers, classes, strict=True))
    notes = [] if list(numbers) == classes.tolist() else [f"The classes are numbered: {legend}."]
    return libsvm_text(document.X, np.array(numbers, np.int64)[places[labels]]), notes
