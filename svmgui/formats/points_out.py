"""Points as text for other programs: CSV, and LIBSVM's sparse lines."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from svmgui.formats.tables.cells.numbers import is_number
from svmgui.formats.tables.cells.words import guard, is_formula
from svmgui.runtime.arrays import Floats, Ints

# Other programs split at semicolons and tabs too, and must not find a formula after one.
_NEEDS_QUOTES = re.compile(r'[",;|#\t\r\n]')


class AsWritten(list[str]):
    """A column of a user's own cells. They go out unchanged, unless a spreadsheet would run one."""


def csv_text(header: Sequence[str], columns: Sequence[Any]) -> str:
    """A table with exact numbers, empty cells for NaN and None, and no spreadsheet formulas."""
    rows = map(",".join, zip(*map(_cells, columns), strict=True))
    return "\n".join([",".join(_cells(header)), *rows, ""])


def libsvm_text(X: Floats, numbers: Ints | Sequence[int]) -> str:
    """One line a point: its class's number, then `1:x 2:y` and so on."""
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
