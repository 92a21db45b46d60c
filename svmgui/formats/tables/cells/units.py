"""Units, in a row below the names or after every number of a column."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from svmgui.formats.tables.cells.numbers import is_number

UNIT = re.compile(r"[kcmµμn]?(m|g|s|l|L|V|Hz|Pa)[23²³]?|%|°[CF]?|\w{1,4}/\w{1,4}")
_QUANTITY = re.compile(r"(.{0,40}?\d)(\s?)((?:°|[^\W\d_])[\w/^]{0,11})")


def _unit_of(cell: str) -> str:
    """Any word after a space may be a unit; without the space, 101A is more likely a code."""
    found = _QUANTITY.fullmatch(cell.strip())
    if found and (found[2] or UNIT.fullmatch(found[3])) and is_number(found[1]):
        return found[3]
    return ""


def shared_unit(cells: Sequence[str]) -> str:
    """The unit that most of the numbers among these cells carry, or ""."""
    units = Counter(filter(None, map(_unit_of, cells)))
    if not units:
        return ""
    [(unit, count)] = units.most_common(1)
    return unit if 2 * count > units.total() + sum(map(is_number, cells)) else ""


def name_with_unit(name: str, unit: str) -> str:
    """`length (mm)`, unless the name says so already."""
    is_said = not unit or name == unit or name.endswith((f"({unit})", f"[{unit}]", f"_{unit}"))
    return name if is_said else f"{name} ({unit})"


def without_unit(cells: Iterable[str], unit: str) -> list[str]:
    """A cell with another unit does not become a number: 4 mm is not 4 m."""
    return [cell.strip().removesuffix(unit).rstrip() for cell in cells] if unit else list(cells)


def rows_without_units(rows: list[list[str]]) -> list[list[str]]:
    """The rows as they would be with plain numbers."""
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
