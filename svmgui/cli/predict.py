"""`svmgui predict`: a model's answer for each row of a table or a project."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmgui.cli.arguments import command, data_flags, flag, model_flag
from svmgui.cli.data import check_has_points, content_of, stored_in
from svmgui.cli.output import note, watched, write
from svmgui.core.columns import Columns, stand_in_names
from svmgui.core.model import Model
from svmgui.document.document import Document
from svmgui.document.rows import as_unlabelled, feature_columns
from svmgui.exports.model_file import read_model
from svmgui.exports.rows import (
    AsWritten,
    Classified,
    classified,
    classified_csv,
    csv_columns,
    csv_text,
    prediction_columns,
)
from svmgui.runtime.arrays import Flags
from svmgui.runtime.compiled import interpreted
from svmgui.runtime.errors import SvmguiError
from svmgui.tables import read_table
from svmgui.tables.matching import match_columns, numbers_needed, rows_to_classify
from svmgui.tables.rows import Unlabelled
from svmgui.tables.words import distinct_names, find_name, first_of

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
    inputs, _ = feature_columns(document)
    used = model.plane.used if model.plane else np.arange(2)
    found = match_columns(model.features, inputs.names or (), used)
    if len(found) != model.width:
        raise SvmguiError(f"The model has {model.width} columns, and the points have {len(found)}.")
    source = Columns(tuple(None if index is None else inputs.values[index] for index in found))
    if unfit := (source.text.keys() - model.inputs.text) & {*used.tolist()}:
        name = model.inputs.name(min(unfit))
        raise SvmguiError(f"{name!r} holds numbers in the model, but text in these points.")
    absent = np.full(len(rows), np.nan)
    columns = [absent if index is None else rows.features[:, index] for index in found]
    return replace(rows, features=model.inputs.recoded(np.column_stack(columns), source))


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
            text = csv_text(header, [*_own_columns(found), *answers.values()])
    far = found.is_far
    unknowns = model.plane.unknowns_note(rows.features[found.usable]) if model.plane else ""
    return text, [
        *model.cautions(),
        *filter(None, [unknowns]),
        *_note("No prediction for", rows, ~found.usable, found.obstacle),
        *_note(
            "Far outside the training data:", rows, far, lambda i: f"in {found.far_columns(i)!r}"
        ),
    ]


def _own_columns(found: Classified) -> list[Any]:
    """Return the model's columns. Text is as it came, since the model may not know a value."""
    inputs, cells = found.model.inputs, found.rows.cells
    columns = csv_columns(inputs, np.where(found.usable[:, None], found.rows.features, np.nan))
    for column in inputs.text:
        if (index := find_name(cells.names, inputs.name(column))) is not None:
            pairs = zip(cells.column(index), found.usable, strict=True)
            columns[column] = AsWritten(cell if usable else "" for cell, usable in pairs)
    return columns


def _note(start: str, rows: Unlabelled, which: Flags, reason: Callable[[int], str]) -> list[str]:
    first = []
    for row in np.flatnonzero(which)[:10].tolist():
        line = rows.cells.lines[row]
        place = f"line {line}" if line else f"row {row + 1}"
        first.append(f"{place}, {reason(row)}")
    count = int(which.sum())
    counted = "1 row" if count == 1 else f"{count:,} rows"
    return [f"{start} {counted}: {first_of(count, first)}."] if count else []
