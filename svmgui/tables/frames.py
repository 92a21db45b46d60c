"""Rows that a program gives: arrays, lists, data frames and Arrow tables, with text and gaps."""

import math
from collections import Counter
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.labels import as_labels, check_one_each
from svmgui.core.limits import check_values, is_mostly_distinct
from svmgui.core.scaling import NotNumbers, as_points, check_shape
from svmgui.runtime.arrays import Floats, Ints
from svmgui.tables.kinds import text_gives_away
from svmgui.tables.matching import match_columns


class Rows(NamedTuple):
    """Rows as (n, d) floats, the description of their columns, and what was assumed."""

    X: Floats
    inputs: Columns
    notes: list[str]


class _Column(NamedTuple):
    """One column as it was given."""

    cells: np.ndarray
    is_categorical: bool = False


def column_names(X: Any) -> tuple[str, ...] | None:
    """Return the column names of a data frame or an Arrow table, if all of them are text."""
    names = tuple(X.column_names if _is_arrow(X) else getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def training_rows(X: Any, y: Any = None, *, only_numbers: bool = False) -> Rows:
    """Find out what each column holds, and encode the rows.

    Categories, booleans and words are text. With `only_numbers`, a boolean counts as 0 or 1.
    Text that gives the labels `y` away is left out.
    """
    names, columns = column_names(X), _columns_of(X, None)
    if columns is None:
        rows = as_points(X, None, gaps=True)
        return Rows(rows, Columns.of_numbers(rows.shape[1], names), [])
    name, notes = Columns.of_numbers(len(columns), names).name, []
    values: list[tuple[str, ...] | None] = []
    for index, column in enumerate(columns):
        if _holds_numbers(column, only_numbers):
            values.append(None)
            continue
        texts = _texts(column.cells, name(index))
        distinct = tuple(sorted(set(texts) - {""}))
        if is_mostly_distinct(len(distinct), len(texts) - texts.count("")):
            notes.append(f"{name(index)!r} is left out: its values hardly repeat, as in an ID.")
            distinct = ()
        check_values(name(index), len(distinct))
        values.append(distinct)
    inputs = Columns(tuple(values), names)
    rows, strays = _encoded(columns, inputs, [k for k, own in enumerate(values) if own != ()])
    for index in _give_aways(rows, inputs, y):
        rows[:, index], values[index] = np.nan, ()
        notes.append(
            f"{name(index)!r} is left out: it gives the label away. To use it all the same, pass "
            "it as numbers, such as 0 and 1."
        )
    return Rows(rows, Columns(tuple(values), names), notes + strays)


def _give_aways(rows: Floats, inputs: Columns, y: Any) -> list[int]:
    """Return the text columns that decide the class, unless no other column is usable."""
    if y is None or not inputs.text:
        return []
    labels = as_labels(y)
    check_one_each(rows, labels)
    _, classes = np.unique(labels, return_inverse=True)
    found = [index for index in inputs.text if text_gives_away(rows[:, index], classes)]
    usable = sum(values is None or len(values) > 1 for values in inputs.values)
    return found if len(found) < usable else []


def rows_like(X: Any, inputs: Columns, used: Ints | None) -> Floats:
    """Encode rows for a model. A frame's columns go by name, and unused ones may be absent."""
    if names := column_names(X):
        found = match_columns(inputs.names, names, used)
        order = [k for k in found if k is not None]
        if used is not None and None in found:
            present = [place for place, k in enumerate(found) if k is not None]
            rows = np.full((len(X), inputs.width), np.nan)
            rows[:, present] = rows_like(X, inputs.take(present), np.searchsorted(present, used))
            return rows
        if order != list(range(len(names))):
            X = X.select(order) if _is_arrow(X) else X[[names[k] for k in order]]
    columns = _columns_of(X, inputs)
    if columns is None:
        return as_points(X, inputs.width, used, gaps=True)
    rows, _ = _encoded(columns, inputs, range(inputs.width) if used is None else used.tolist())
    return rows


def _is_arrow(X: Any) -> bool:
    return hasattr(type(X), "column_names")


def _columns_of(X: Any, inputs: Columns | None) -> list[_Column] | None:
    """Cut the rows into columns. Return None for a plain array of numbers, which needs no more."""
    width, wants_text = (inputs.width, bool(inputs.text)) if inputs else (None, False)
    if _is_arrow(X):
        columns = [
            _Column(np.array(each.to_pylist(), object), hasattr(each.type, "index_type"))
            for each in X.columns
        ]
    elif hasattr(X, "iloc") and X.ndim == 2:
        if not wants_text and all(
            isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in X.dtypes
        ):
            return None
        columns = [_of_series(series) for _, series in X.items()]
    else:
        cells = _as_array(X)
        if cells.dtype.kind not in "OUT" and not wants_text:
            return None
        check_shape(cells.shape, width)
        columns = [_Column(column) for column in cells.T]
    check_shape((len(columns[0].cells) if columns else 0, len(columns)), width)
    return columns


def _as_array(X: Any) -> np.ndarray:
    try:
        cells = np.asarray(X.toarray() if hasattr(X, "toarray") else X)
    except ValueError as error:
        raise NotNumbers(f"The points must be rows of equal length: {error}.") from None
    # NumPy writes the numbers and the gaps of a list as text, if there is any text in it.
    return np.array(X, object) if cells.dtype.kind == "U" else cells


def _of_series(series: Any) -> _Column:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf":
        return _Column(series.to_numpy())
    cells = series.to_numpy(object, copy=True)
    cells[series.isna().to_numpy()] = None
    return _Column(cells, series.dtype.name == "category")


def _holds_numbers(column: _Column, only_numbers: bool) -> bool:
    """Whether at least half of the cells are numbers, so that the others are stray words."""
    if column.cells.dtype.kind in "iuf":
        return True
    if column.is_categorical and not only_numbers:
        return False
    filled = [cell for cell in column.cells[:: len(column.cells) // 1000 + 1] if not _is_gap(cell)]
    words = Counter(cell for cell in filled if type(cell) is str)
    if 2 * sum(count for word, count in words.items() if _number(word) is None) > len(filled):
        return False  # as below, but a failed conversion is slow
    if not only_numbers and filled and all(isinstance(cell, bool | np.bool_) for cell in filled):
        return False
    return 2 * sum(_number(cell) is not None for cell in filled) >= len(filled)


def _encoded(
    columns: list[_Column], inputs: Columns, used: Sequence[int]
) -> tuple[Floats, list[str]]:
    """Return the rows, with gaps in the unused columns, and a note for each with stray words."""
    rows, notes = np.full((len(columns[0].cells), len(columns)), np.nan), []
    for index in used:
        cells, name = columns[index].cells, inputs.name(index)
        if index in inputs.text:
            rows[:, index] = inputs.encoded(index, _texts(cells, name))
        elif cells.dtype.kind in "biuf":
            rows[:, index] = cells
        else:
            numbers = np.array([math.nan if _is_gap(cell) else _number(cell) for cell in cells])
            rows[:, index] = numbers
            if words := _texts(cells[[number is None for number in numbers]], name):
                notes.append(
                    f"{name!r} holds numbers, so words such as {words[0]!r} count as gaps "
                    f"({len(words):,} in all)."
                )
    return as_points(rows, None, gaps=True), notes


def _is_gap(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell
    return cell is None or type(cell).__name__ == "NAType" or bool(cell != cell)


def _number(cell: Any) -> float | None:
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return None


def _texts(cells: np.ndarray, name: str) -> list[str]:
    """Write each cell as the value that it stands for. A gap is empty, and 1.0 is the same as 1."""

    def text_of(cell: object) -> str:
        if _is_gap(cell):
            return ""
        if isinstance(cell, str | bool | np.bool_):
            return str(cell)
        if isinstance(cell, Real):
            return str(cell).removesuffix(".0")
        raise NotNumbers(
            f"Each cell of the argument must be a string, a boolean or a number, but {name!r} "
            f"holds {type(cell).__name__}."
        )

    return [cell if type(cell) is str else text_of(cell) for cell in cells.tolist()]
