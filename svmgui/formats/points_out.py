"""Points as text for other programs: CSV, and LIBSVM's sparse lines."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from svmgui.formats.tables.cells.words import guard
from svmgui.runtime.arrays import Floats, Ints

# Other programs split at semicolons and tabs too, and must not find a formula after one.
_NEEDS_QUOTES = re.compile(r'[",;|#\t\r\n]')


def csv_text(header: Sequence[str], columns: Sequence[Any]) -> str:
    """A table with exact numbers, empty cells for NaN and None, and no spreadsheet formulas."""
    rows = map(",".join, zip(*map(_cells, columns), strict=True))
    return "\n".join([",".join(_cells(header)), *rows, ""])


def libsvm_text(X: Floats, numbers: Ints | Sequence[int]) -> str:
    """One line a point: its class's number, then `1:x 2:y`."""
    rows = zip(np.asarray(numbers).tolist(), *np.asarray(X).reshape(-1, 2).T.tolist(), strict=True)
    return "".join([f"{number:d} 1:{x!r} 2:{y!r}\n" for number, x, y in rows])


def _cells(column: Any) -> list[str]:
    text_cell = cache(_text_cell)
    return [
        text_cell(value)
        if isinstance(value, str)
        else ""
        if value is None or value != value
        else str(value)
        for value in (column.tolist() if isinstance(column, np.ndarray) else column)
    ]


def _text_cell(text: str) -> str:
    cell = guard(text) if text else ""
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
