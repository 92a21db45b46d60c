"""`svmgui predict`: a model's answer for each row of a table or a project."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from svmgui.cli.arguments import command, data_flags, flag, model_flag
from svmgui.cli.data import check_has_points, content_of, stored_in
from svmgui.cli.output import note, watched, write
from svmgui.core.columns import stand_in_names
from svmgui.core.model import Model
from svmgui.document.document import Document
from svmgui.document.rows import as_unlabelled, feature_columns
from svmgui.exports.model_file import read_model
from svmgui.exports.rows import classified, classified_csv, csv_text, prediction_columns
from svmgui.runtime.arrays import Flags
from svmgui.runtime.compiled import interpreted
from svmgui.runtime.errors import SvmguiError
from svmgui.tables import read_table
from svmgui.tables.matching import match_columns, numbers_needed, rows_to_classify
from svmgui.tables.rows import Unlabelled
from svmgui.tables.words import distinct_names, first_of

_TINY_PREDICTION = 15_000  # kernel values and the like: Python does these before Numba has loaded


@command(
    model_flag,
    partial(data_flags, labelled=False),
    flag(
        "--keep",
        action="store_true",
        help="print every column of DATA, and flag rows far outside the training data",
    ),
)
def predict(arguments: Namespace) -> None:
    """Print a row of CSV for each row of DATA."""
    model = read_model(arguments.model)
    content = content_of(arguments.data)
    if stored := stored_in(content, arguments):
        rows = _rows_of_project(stored.document, model)
    else:
        table = read_table(
            content,
            encoding=arguments.encoding,
            sheet=arguments.sheet,
            header=arguments.header,
            expected=model.features,
            fewest_numbers=numbers_needed(model.plane),
        )
        advice = "Pass --x and --y to say which to use."
        rows, notes = rows_to_classify(
            table, model.features, model.plane, arguments.x, arguments.y, advice
        )
        note(notes)
    text, notes = _predictions(model, rows, keep=arguments.keep)
    note(notes)
    write(text)


def _rows_of_project(document: Document, model: Model) -> Unlabelled:
    """Return a project's points and then its rows to classify, in the model's columns."""
    check_has_points(document)
    rows = as_unlabelled(document, np.arange(len(document.X)))
    if document.unlabelled:
        rows = rows.joined(document.unlabelled)
    names, _ = feature_columns(document)
    found = match_columns(model.features, names, model.plane.used if model.plane else None)
    if len(found) != model.width:
        raise SvmguiError(f"The model has {model.width} columns, and the points have {len(found)}.")
    absent = np.full(len(rows), np.nan)
    columns = [absent if index is None else rows.features[:, index] for index in found]
    return replace(rows, features=np.column_stack(columns))


def _predictions(model: Model, rows: Unlabelled, *, keep: bool) -> tuple[str, list[str]]:
    """Return CSV with the model's columns, or all columns if `keep`, and notes on doubtful rows."""
    work = len(rows) * (len(model.machines.coef) + len(model.classes) ** 3 // 10)
    with watched() as watch, interpreted() if work < _TINY_PREDICTION else nullcontext():
        watch.begin("Predicting")
        found = classified(model, rows, watch)
        if keep:
            text = classified_csv(found, watch)
        else:
            answers = prediction_columns(model, found.X, found.classes, watch)
            header = distinct_names([*(model.features or stand_in_names(model.width)), *answers])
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


def _note(start: str, rows: Unlabelled, which: Flags, reason: Callable[[int], str]) -> list[str]:
    first = []
    for row in np.flatnonzero(which)[:10].tolist():
        line = rows.cells.lines[row]
        place = f"line {line}" if line else f"row {row + 1}"
        first.append(f"{place}, {reason(row)}")
    count = int(which.sum())
    counted = "1 row" if count == 1 else f"{count:,} rows"
    return [f"{start} {counted}: {first_of(count, first)}."] if count else []
