"""JSON and JSON lines: records, rows, columns, or arrays such as X and y."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmgui.runtime.language import refused
from svmgui.tables.grid import Check, Grid, check_cells, check_rows, check_shape
from svmgui.tables.readers.arrays import Array, Columns, read_arrays
from svmgui.tables.readers.layout import grid_of_rows
from svmgui.tables.words import clean, quoted

_COMMENT = r"[ \t]*(?://|#|```).*"  # Not JSON, but it comes along when JSON is copied.
_START = re.compile(rf"(?:{_COMMENT}|\s)*+" r'(\{\s*["}]|\[\s*([\[\]{"]|-?[\d.]+\s*,))')
_SPACE = re.compile(r"\s*")


def is_json(text: str) -> bool:
    """Whether the text starts as JSON does. A header such as `[mm],[g],kind` does not."""
    return bool(_START.match(text))


def read_json(text: str, sheet: str | int | None, check: Check, header: bool | None) -> Grid:
    """Read a table in any of these forms. Its rows are numbered from 1, in place of lines."""
    check_cells(text.count(",") + text.count("[") + text.count("{"))
    try:
        values = list(_parse(re.sub(rf"(?m)^{_COMMENT}", "", text), check))
        root = values[0] if len(values) == 1 else values
        if isinstance(root, list) and all(isinstance(row, list) for row in root):
            rows = ((number, _row(row)) for number, row in enumerate(root, 1))
            return grid_of_rows(rows, check, 2, header)
        return read_arrays(dict(_arrays_in(root, "", check)), sheet)
    except json.JSONDecodeError as error:
        raise refused(
            "The JSON is damaged at line {line}, column {column}: {cause}.",
            line=error.lineno,
            column=error.colno,
            cause=error.msg,
        ) from None
    except RecursionError:
        raise refused("The JSON is nested too deeply.") from None


def _parse(text: str, check: Check) -> Iterator[Any]:
    """Yield each value at the top. Numbers stay text, like the cells of any other table."""

    def unindexed(fields: dict[str, Any]) -> Any:
        """pandas writes a list as an object whose keys are row numbers."""
        check()
        is_list = fields and all(map(str.isdecimal, fields))
        is_list = is_list and not any(isinstance(value, list) for value in fields.values())
        return list(fields.values()) if is_list else fields

    decoder = json.JSONDecoder(
        object_hook=unindexed, parse_float=str, parse_int=str, parse_constant=str
    )
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _arrays_in(value: Any, name: str, check: Check) -> Iterator[tuple[str, Array | Columns]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _arrays_in(inner, f"{name}.{key}" if name else key, check)
    elif isinstance(value, list) and value:
        check_rows(len(value))
        if any(isinstance(item, dict) for item in value):
            yield name, _columns_of_records(value, check)
            return
        rows = [_row(item) for item in value]
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise refused(
                    "Row {row} of {name} has {count} values in place of {width}.",
                    row=number,
                    name=quoted(name),
                    count=len(row),
                    width=len(rows[0]),
                )
        yield name, np.array(rows, dtype=object)


def _columns_of_records(records: list[Any], check: Check) -> Columns:
    columns: Columns = defaultdict(lambda: np.full(len(records), "", dtype=object))
    for row, record in enumerate(records):
        check()
        for name, cell in _cells(record, "") if isinstance(record, dict) else ():
            if name not in columns:
                check_shape(len(records), len(columns) + 1)
            columns[name][row] = cell
    return {clean(name): column for name, column in columns.items()}


def _row(value: Any) -> list[str]:
    return [cell for _, cell in _cells(value, "")]


def _cells(value: Any, name: str) -> Iterator[tuple[str, str]]:
    """Yield every plain value inside, with a name: {"x": [4, 7]} has the cells "x 1" and "x 2"."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        for number, inner in enumerate(value, 1):
            yield from _cells(inner, f"{name} {number}")
    elif isinstance(value, bool):
        yield name, json.dumps(value)
    else:
        yield name, value or ""
