"""Rows as text for other programs: CSV with a model's answers, and LIBSVM's sparse lines."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from svmgui.analysis.cells import unknowns_of_row
from svmgui.core.columns import Columns
from svmgui.core.model import Model
from svmgui.core.plane import DuelPlanes, Plane, far_outside
from svmgui.core.scaling import Scaling
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import in_english, plural, tr
from svmgui.runtime.watch import Watch
from svmgui.tables.numbers import is_number
from svmgui.tables.rows import Unlabelled
from svmgui.tables.words import distinct_names, guard, is_formula

# Other programs split at semicolons and tabs too, and must not find a formula after one.
_NEEDS_QUOTES = re.compile(r'[",;|#\t\r\n]')

NO_CLASS = -1  # as an index it picks the last entry
_FARTHEST = 1e20  # in scaled units: beyond it a kernel may overflow


class AsWritten(list[str]):
    """A column of a user's own cells. They go out unchanged, unless a spreadsheet would run one."""


def csv_text(header: Sequence[str], columns: Sequence[Any]) -> str:
    """Write CSV with exact numbers, empty cells for NaN and None, and no spreadsheet formulas."""
    rows = map(",".join, zip(*map(_cells, columns), strict=True))
    return "\n".join([",".join(_cells(header)), *rows, ""])


def csv_columns(inputs: Columns, rows: Floats) -> list[Any]:
    """Return the columns of (n, d) rows for `csv_text`, with the values of text columns."""
    return [
        inputs.cells(column, cells) if column in inputs.text else cells
        for column, cells in enumerate(rows.T)
    ]


def libsvm_text(X: Floats, numbers: Ints | Sequence[int]) -> str:
    """Write a line for each point: its class's number, and then `1:x 2:y` and so on."""
    line = "%d" + "".join(f" {index}:%r" for index in range(1, X.shape[1] + 1)) + "\n"
    rows = zip(np.asarray(numbers).tolist(), *X.T.tolist(), strict=True)
    return "".join([line % row for row in rows])


def _cells(column: Any) -> list[str]:
    if isinstance(column, AsWritten):
        return list(map(cache(_written_cell), column))
    text_cell = cache(_text_cell)
    values = column.tolist() if isinstance(column, np.ndarray) else column
    return [text_cell(value) if isinstance(value, str) else _number_cell(value) for value in values]


def _number_cell(value: object) -> str:
    is_nan = value != value
    return "" if value is None or is_nan else str(value)


def _text_cell(text: str) -> str:
    return _in_quotes(guard(text) if text else "")


def _written_cell(text: str) -> str:
    return _in_quotes("'" + text if is_formula(text) and not is_number(text) else text)


def _in_quotes(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


class Classified(NamedTuple):
    """Rows that have no label, with their places and the model's class for each."""

    model: Model
    rows: Unlabelled
    X: Floats  # (m, 2) on the plane, NaN where a row has no place
    classes: Ints  # (m,) indices into the model's classes, or NO_CLASS for a row with no place
    far: Flags  # (m, d) the cells that are far outside the training data
    gaps: Flags  # (m, d) the gaps that a prediction rests on
    unseen: Flags  # (m, d) likewise, the values that were never seen

    @property
    def usable(self) -> Flags:
        """The rows that get a prediction."""
        return self.classes != NO_CLASS

    @property
    def is_far(self) -> Flags:
        """The rows that are far outside in any column."""
        return np.logical_or.reduce(self.far, axis=1)

    def summary(self) -> str:
        """Count the rows, as in "12 rows classified, 1 far outside the training data"."""
        done = int(self.usable.sum())
        rows = plural("{count:,} row classified", "{count:,} rows classified", done)
        if count := int(self.gaps.any(axis=1).sum()):
            rows = tr("{rows}, {count:,} with a gap", rows=rows, count=count)
        if count := int(self.unseen.any(axis=1).sum()):
            rows = tr("{rows}, {count:,} with a value that was never seen", rows=rows, count=count)
        if far := int(self.is_far.sum()):
            rows = tr("{rows}, {far:,} far outside the training data", rows=rows, far=far)
        if left := len(self.classes) - done:
            rows = tr("{rows}, {left:,} with no prediction", rows=rows, left=left)
        return rows

    def far_columns(self, row: int) -> str:
        """Name the columns in which this row is far outside the training data, if any."""
        return ", ".join(self._name(column) for column in np.flatnonzero(self.far[row]).tolist())

    def unknowns(self, row: int) -> str:
        """Say which gaps and unseen values this row's prediction rests on, if any."""
        return unknowns_of_row(self.model.inputs, self.gaps[row], self.unseen[row])

    def obstacle(self, row: int) -> str:
        """Say why an unusable row gets no prediction. Programs read this, so it is in English."""
        if fault := self.rows.faults[row]:
            return str(fault)
        plane = self.model.plane
        for column in plane.used if plane else range(2):
            value = self.rows.features[row, column]
            if np.isnan(value) and not (plane and plane.is_mixed):
                return f"no number in {self._name(column)!r}"
            if plane and column in plane.inputs.log and value <= 0:
                return f"{self._name(column)!r} is {value:g}, which has no logarithm"
        return "a value is too large"

    def _name(self, column: int) -> str:
        return self.model.inputs.name(column)


def places_of(features: Floats, plane: Plane | None, scaling: Scaling) -> tuple[Floats, Flags]:
    """Return the rows' places, and which rows have one. The places of the others are NaN.

    A row has none if a value is huge or has no logarithm, or has a gap where an axis is a column.
    """
    X = plane.apply(_loggable(features, plane)) if plane else features
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(plane, DuelPlanes):
            scaled = np.nan_to_num(X[:, plane.used])
        else:
            scaled = (X - scaling.mean) / scaling.scale
    # A column at a time is several times as quick.
    is_placed = np.logical_and.reduce([np.abs(column) < _FARTHEST for column in scaled.T])
    if plane:
        for column in np.intersect1d(plane.inputs.log, plane.used).astype(int):
            is_placed &= ~(features[:, column] <= 0)
    return np.where(is_placed[:, None], X, np.nan), is_placed


def _loggable(features: Floats, plane: Plane | None) -> Floats:
    is_logged = np.isin(np.arange(features.shape[1]), plane.inputs.log if plane else ())
    return np.where(is_logged & (features <= 0), np.nan, features)


def classified(model: Model, rows: Unlabelled, watch: Watch) -> Classified:
    """Classify the rows. A model that was stored without ranges finds no row far."""
    X, usable = places_of(rows.features, model.plane, model.scaling)
    usable &= np.array([not fault for fault in rows.faults], bool)
    classes = np.full(len(X), NO_CLASS)
    classes[usable] = model.predict(X.compress(usable, axis=0), watch)
    far = gaps = unseen = np.zeros(rows.features.shape, bool)
    if model.plane:
        gaps = model.plane.gaps_in(rows.features) & usable[:, None]
        unseen = model.plane.unseen_in(rows.features) & usable[:, None]
    if model.ranges is not None:
        far = far_outside(_loggable(rows.features, model.plane), model.ranges, model.plane)
    return Classified(model, rows, X, classes, far, gaps, unseen)


def classified_csv(found: Classified, watch: Watch) -> str:
    """Write every cell of every row and then the answers, whose names give way to the user's."""
    cells, sources = found.rows.cells, found.rows.sources
    answers = prediction_columns(found.model, found.X, found.classes, watch)
    far = found.is_far.tolist()
    answers["far outside"] = [
        found.far_columns(i) if is_far else "" for i, is_far in enumerate(far)
    ]
    answers["note"] = [
        "" if usable else f"No prediction: {found.obstacle(row)}"
        for row, usable in enumerate(found.usable.tolist())
    ]
    for row in np.flatnonzero((found.gaps | found.unseen).any(axis=1)).tolist():
        answers["note"][row] = in_english(found.unknowns(row))
    if len(set(sources)) > 1:
        answers["from"] = [source or "the training table" for source in sources]
    own = [AsWritten(cells.column(index)) for index in range(len(cells.names))]
    header = [*cells.names, *distinct_names([*cells.names, *answers])[len(own) :]]
    return csv_text(header, [*own, *answers.values()])


def prediction_columns(model: Model, X: Floats, classes: Ints, watch: Watch) -> dict[str, Any]:
    """Return the predicted `classes` by name, and each probability. NO_CLASS leaves all empty."""
    usable = classes != NO_CLASS
    columns = {"predicted": np.array([*model.classes.tolist(), None], object)[classes]}
    if model.platt is not None:
        chances = np.full((len(model.classes), len(X)), np.nan)
        chances[:, usable] = model.probabilities(X[usable], watch)
        columns |= {
            f"P({name})": row for name, row in zip(model.classes.tolist(), chances, strict=True)
        }
    return columns
