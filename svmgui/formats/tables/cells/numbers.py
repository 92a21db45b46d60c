"""Cells as numbers, in the ways that people and locales write them."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from svmgui.formats.tables.cells.column import Column, ParsedCells
from svmgui.formats.tables.cells.words import clean, is_missing, quoted
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import refused, tr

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


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number."""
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
    """Whether it reads as one under any convention for decimals."""
    return bool(_PLAIN.fullmatch(cell[:401]) or readings(cell))


def is_numeric(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells with a value are numbers."""
    present = [cell for cell in cells if not is_missing(cell) and cell.strip() not in ("-", ".")]
    return 2 * sum(map(is_number, present)) >= max(len(present), 1)


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that some cell proves: 1,5 proves the comma, and 1,500 proves nothing."""
    return {mark for found in map(readings, set(cells)) if len(found) == 1 for mark in found}


def parse_numbers(column: Column, marks: set[str], lines: Ints) -> tuple[Floats, list[str]]:
    """A column's values, NaN where there is no finite number, and a note on what was assumed."""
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
