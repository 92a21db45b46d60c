"""What `svmgui predict` prints."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from svmgui.cli.progress import watched
from svmgui.core.model import Model
from svmgui.core.plane import column_name
from svmgui.document.document import Document
from svmgui.document.tables.points_files import feature_columns
from svmgui.document.tables.unlabelled import as_unlabelled
from svmgui.formats.models.predictions import classified_csv, placed, prediction_columns
from svmgui.formats.points_out import csv_text
from svmgui.formats.tables.cells.names import distinct_names, find_name, match_columns
from svmgui.formats.tables.cells.words import counted_rows
from svmgui.formats.tables.rows import Unlabelled
from svmgui.runtime.arrays import Flags
from svmgui.runtime.compiled import interpreted
from svmgui.runtime.errors import SvmguiError

_TINY_PREDICTION = 15_000  # kernel values and the like: Python does these before Numba has loaded


def rows_of_project(document: Document, model: Model) -> Unlabelled:
    """Its points and then its rows to classify, in the model's columns."""
    rows = as_unlabelled(document, np.arange(len(document.X)))
    if document.unlabelled:
        rows = rows.joined(document.unlabelled)
    names, _ = feature_columns(document)
    found = [find_name(names, name) for name in model.features or ()]
    used = model.plane.used if model.plane else range(2)
    if not found or any(found[column] is None for column in used):
        found = list(match_columns(model.features, names))
    if len(found) != model.width:
        raise SvmguiError(f"The model has {model.width} columns, and the points have {len(found)}.")
    absent = np.full(len(rows), np.nan)
    columns = [absent if index is None else rows.features[:, index] for index in found]
    return replace(rows, features=np.column_stack(columns))


def predictions(model: Model, rows: Unlabelled, *, keep: bool) -> tuple[str, list[str]]:
    """CSV with the model's columns, or if `keep` with all of them, and notes on doubtful rows."""
    found = placed(model, rows)
    work = len(rows) * (len(model.machines.coef) + len(model.classes) ** 3 // 10)
    with watched() as watch, interpreted() if work < _TINY_PREDICTION else nullcontext():
        watch.begin("Predicting")
        if keep:
            text = classified_csv(found, watch)
        else:
            answers = prediction_columns(model, found.X, watch)
            header = distinct_names([*_column_names(model), *answers])
            features = np.where(found.usable[:, None], rows.features, np.nan)
            text = csv_text(header, [*features.T, *answers.values()])
    far = found.is_far
    return text, [
        *model.cautions(),
        *_note("No prediction for", rows, ~found.usable, found.obstacle),
        *_note(
            "Far outside the training data:", rows, far, lambda i: f"in {found.far_columns(i)!r}"
        ),
    ]


def _column_names(model: Model) -> list[str]:
    if model.features is None and model.width == 2:
        return ["x", "y"]
    return [column_name(model.features, column) for column in range(model.width)]


def _note(start: str, rows: Unlabelled, which: Flags, reason: Callable[[int], str]) -> list[str]:
    first = []
    for row in np.flatnonzero(which)[:10].tolist():
        line = rows.cells.lines[row]
        place = f"line {line}" if line else f"row {row + 1}"
        first.append(f"{place}, {reason(row)}")
    return [counted_rows(start, int(which.sum()), first)] if first else []
