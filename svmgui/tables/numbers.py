"""Cells as numbers, in the ways that people and locales write them, with their units."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np

from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import refused, tr
from svmgui.tables.grid import Column, ParsedCells
from svmgui.tables.words import clean, is_missing, quoted

_EXPONENT = r"([eEdD][-+]?\d+)?"
_PLAIN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
# The same number under each decimal mark; the other mark may stand between thousands.
_WRITTEN = {
    ".": re.compile(r"[-+]?((\d+|[1-9]\d{0,2}([ ,'’]\d{3})+)(\.\d*)?|\.\d+)" + _EXPONENT),
    ",": re.compile(r"[-+]?((\d+|[1-9]\d{0,2}([ .'’]\d{3})+)(,\d+)?|,\d+)" + _EXPONENT),
}
_TO_PLAIN = {".": str.maketrans("dD", "ee", " ,'’"), ",": str.maketrans("dD,", "ee.", " .'’")}
_DASHES = str.maketrans("−–‐‑", "----")
_UNIT_SIGNS = re.compile(r"[$€£¥] ?| ?[$€£¥%°]$")
_ACCOUNTANTS_MINUS = re.compile(r"\((\d[^()]*)\)|(\d.*)-")

UNIT = re.compile(r"[kcmµμn]?(m|g|s|l|L|V|Hz|Pa)[23²³]?|%|°[CF]?|\w{1,4}/\w{1,4}")
_QUANTITY = re.compile(r"(.{0,40}?\d)(\s?)((?:°|[^\W\d_])[\w/^]{0,11})")


def readings(cell: str) -> dict[str, float]:
    """Return the cell's value under each decimal mark that makes the cell a number."""
    text = cell.strip()
    if len(text) > 400 or text.isalpha():
        return {}
    if not _PLAIN.fullmatch(text):
        # Only full-width forms and spaces are folded: 10² is not 102.
        text = "".join(
            unicodedata.normalize("NFKC", letter)
            if letter.isspace() or letter > "\uff00"
            else letter
            for letter in clean(text)
        )
        text = _UNIT_SIGNS.sub("", text.translate(_DASHES)).strip("'")
        if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
            text = "-" + (negative[1] or negative[2])
    return {
        mark: float(text.translate(_TO_PLAIN[mark]))
        for mark, pattern in _WRITTEN.items()
        if pattern.fullmatch(text)
    }


def is_number(cell: str) -> bool:
    """Whether the cell is a number under any convention for decimals."""
    return bool(_PLAIN.fullmatch(cell[:401]) or readings(cell))


def is_numeric(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells with a value are numbers."""
    present = [cell for cell in cells if not is_missing(cell) and cell.strip() not in ("-", ".")]
    return 2 * sum(map(is_number, present)) >= max(len(present), 1)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the marks that some cell proves: 1,5 proves the comma, and 1,500 proves nothing."""
    return {mark for found in map(readings, set(cells)) if len(found) == 1 for mark in found}


def parse_numbers(column: Column, marks: set[str], lines: Ints) -> tuple[Floats, list[str]]:
    """Return a column's values, NaN where there is no finite number, and any note on them."""
    values = np.empty(column.length)
    notes: list[str] = []
    for start, part in zip(column.starts, column.parts, strict=True):
        target = values[start : start + len(part)]
        if isinstance(part, ParsedCells) and marks != {","}:
            target[:] = part.values[: len(target)]
            continue
        cells = plain = list(part)[: len(target)]
        if marks == {","}:  # A point stands between thousands here, and must not pass as plain.
            plain = "\0".join(cells).replace(".", "?").replace(",", ".").split("\0")
        if "_" in "".join(plain):  # Python alone reads 1_5 as 15.
            plain = [cell.replace("_", "?") for cell in plain]
        parsed: list[float] = []
        remaining = iter(plain)
        while len(parsed) < len(cells):
            try:
                parsed.extend(map(float, remaining))  # Keeps what it read before a failure.
            except ValueError:
                cell, line = cells[len(parsed)], lines[start + len(parsed)]
                parsed.append(_parse_unusual(cell, marks, line))
                if not notes and not math.isnan(parsed[-1]):
                    notes.append(
                        tr(
                            "Read {cell} on line {line} as {value:.15g}.",
                            cell=quoted(cell),
                            line=line,
                            value=parsed[-1],
                        )
                    )
        target[:] = np.fromiter(parsed, np.float64, len(parsed))
    values[np.isinf(values)] = math.nan
    return values, notes


def _parse_unusual(cell: str, marks: set[str], line: int) -> float:
    found = readings(cell)
    if len(set(found.values())) < 2:
        return next(iter(found.values()), math.nan)
    if len(marks) == 1 or "." in cell:
        return found["," if marks == {","} else "."]
    raise refused(
        "Line {line}: {cell} could be {one:.15g} or {other:.15g}. Write the numbers with a"
        " decimal point and no thousands separators.",
        line=line,
        cell=quoted(cell),
        one=found[","],
        other=found["."],
    )


def _unit_of(cell: str) -> str:
    """Return a cell's unit. Any word after a space may be one, but 101A is more likely a code."""
    found = _QUANTITY.fullmatch(cell.strip())
    if found and (found[2] or UNIT.fullmatch(found[3])) and is_number(found[1]):
        return found[3]
    return ""


def shared_unit(cells: Sequence[str]) -> str:
    """Return the unit that most of the numbers among these cells carry, or ""."""
    units = Counter(filter(None, map(_unit_of, cells)))
    if not units:
        return ""
    [(unit, count)] = units.most_common(1)
    return unit if 2 * count > units.total() + sum(map(is_number, cells)) else ""


def name_with_unit(name: str, unit: str) -> str:
    """Return a name such as `length (mm)`, unless the name has the unit already."""
    is_said = not unit or name == unit or name.endswith((f"({unit})", f"[{unit}]", f"_{unit}"))
    return name if is_said else f"{name} ({unit})"


def without_unit(cells: Iterable[str], unit: str) -> list[str]:
    """Take this unit off the cells. A cell with another unit stays text: 4 mm is not 4 m."""
    return [cell.strip().removesuffix(unit).rstrip() for cell in cells] if unit else list(cells)


def rows_without_units(rows: list[list[str]]) -> list[list[str]]:
    """Return the rows as they would be with plain numbers."""
    units = [shared_unit(column) for column in zip_longest(*rows[:200], fillvalue="")]
    if not any(units):
        return rows
    return [
        [
            without_unit([cell], unit)[0] if unit and _unit_of(cell) == unit else cell
            for cell, unit in zip_longest(cells, units[: len(cells)], fillvalue="")
        ]
        for cells in rows
    ]
