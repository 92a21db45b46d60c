"""Orange's headers: rows of names, types and flags, or prefixes such as cD#iris."""

import re

from svmgui.formats.tables.cells.grid import Grid, Role, Row
from svmgui.formats.tables.cells.numbers import is_number
from svmgui.formats.tables.cells.words import cell_text

HEADER_LINES = 20  # How far down a header is looked for.
_NUMBER_TYPES = {"c", "continuous", "n", "numeric"}
_OTHER_TYPES = {"d", "discrete", "categorical", "s", "string", "text", "t", "time"}
_CLASS_FLAGS = {"c", "class"}
_UNUSED_FLAGS = {"m", "meta", "i", "ignore", "w", "weight"}
_FLAGS = _CLASS_FLAGS | _UNUSED_FLAGS
_WORD = re.compile(r"(?:\\ |\S)+")
_PREFIX = re.compile(r"(?=[^#])([cmiw]?)([CDST]?)#(.+)")
_MISSING = frozenset("~.")


def read_orange_header(top: list[Row], separator: str) -> tuple[Grid, int] | None:
    """An empty grid and the line on which its rows start, if the table has such a header."""
    for (_, names), (types_line, types), (flags_line, cells) in zip(
        top[:HEADER_LINES], top[1:], top[2:], strict=False
    ):
        if any(map(is_number, types)):
            return None
        types = [cell.strip() for cell in types]
        flags = [{word for word in _WORD.findall(cell) if "=" not in word} for cell in cells]
        if sum(map(bool, names)) < 2 or not _are_types(types, flags):
            continue
        lacks_flags = any(map(is_number, cells))  # An editor may have dropped an empty row.
        grid = Grid([cell_text(name) for name in names], separator=separator)
        for index in range(len(names)):
            kind = types[index] if index < len(types) else ""
            has_flags = index < len(flags) and not lacks_flags
            _declare(grid, index, kind, flags[index] if has_flags else set())
        return grid, (types_line if lacks_flags else flags_line) + 1
    return None


def _are_types(types: list[str], flags: list[set[str]]) -> bool:
    """Two columns declared continuous settle it; otherwise both rows must be well formed."""
    if sum(kind in _NUMBER_TYPES for kind in types) > 1:
        return True
    keywords = (_NUMBER_TYPES | _OTHER_TYPES).intersection(types)
    # Any other type is the list of a discrete column's values.
    are_known = all(not kind or " " in kind or kind in keywords for kind in types)
    return are_known and all(words <= _FLAGS for words in flags) and bool(keywords or any(flags))


def apply_orange_prefixes(grid: Grid) -> None:
    """Take the prefixes off the names, and note in the grid what they declare."""
    for index, name in enumerate(grid.names):
        if prefixed := _PREFIX.fullmatch(name):
            flag, kind, grid.names[index] = prefixed.groups()
            _declare(grid, index, kind.lower(), {flag})


def _declare(grid: Grid, index: int, kind: str, flags: set[str]) -> None:
    grid.missing_marks = _MISSING
    if flags & _UNUSED_FLAGS:
        grid.roles[index] = Role.IGNORED
    elif kind and kind not in _NUMBER_TYPES:
        grid.roles[index] = Role.CATEGORY
    if flags & _CLASS_FLAGS and grid.label is None:
        grid.label = index
