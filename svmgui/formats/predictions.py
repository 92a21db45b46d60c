"""Points as files, and a model's answers as further columns."""

from typing import Any

import numpy as np

from svmgui.core.arrays import Floats
from svmgui.core.model import Model
from svmgui.core.watch import Watch
from svmgui.formats.document import Document
from svmgui.formats.points_out import csv_text, libsvm_text
from svmgui.formats.tables import parse_labels

POINT_FORMATS = {
    ".csv": ("CSV", "For spreadsheets, R and pandas."),
    ".libsvm": ("LIBSVM text", "For svm-train. Classes that are not whole numbers get numbers."),
}


def points_csv(document: Document, answers: dict[str, Any] | None = None) -> str:
    names = parse_labels([info.name for info in document.classes])[document.labels]
    more = {"set": np.where(document.test, "test", "training")} if document.test.any() else {}
    more |= answers or {}
    return csv_text([*document.columns, *more], [*document.X.T, names, *more.values()])


def points_libsvm(document: Document) -> tuple[str, list[str]]:
    """The text, and a note if the classes had to be numbered. The numbers are a LIBSVM model's."""
    from svmgui.formats.exports.libsvm_model import class_numbers

    present, labels = np.unique(document.labels, return_inverse=True)
    names = parse_labels([document.classes[k].name for k in present])
    classes, places = np.unique(names, return_inverse=True)
    numbers = class_numbers(classes)
    legend = ", ".join(f"{number} is {name}" for number, name in zip(numbers, classes, strict=True))
    notes = [] if list(numbers) == classes.tolist() else [f"The classes are numbered: {legend}."]
    return libsvm_text(document.X, np.array(numbers, np.int64)[places[labels]]), notes


def prediction_columns(model: Model, X: Floats, watch: Watch) -> dict[str, Any]:
    """The predicted class and each probability. A row of X that is NaN stays, and is empty."""
    usable = np.isfinite(X).all(axis=1)
    predicted = np.full(len(X), None, dtype=object)
    predicted[usable] = model.classes[model.predict(X[usable], watch)].tolist()
    columns: dict[str, Any] = {"predicted": predicted}
    if model.platt is not None:
        chances = np.full((len(model.classes), len(X)), np.nan)
        chances[:, usable] = model.probabilities(X[usable], watch)
        columns |= {
            f"P({name})": row for name, row in zip(model.classes.tolist(), chances, strict=True)
        }
    return columns
