"""Orange's headers: rows of names, types and flags, or prefixes such as cD#iris."""

import re
from itertools import dropwhile

from svmgui.formats.tables.grid import Grid, Role, Row, is_blank
from svmgui.formats.tables.words import cell_text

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
    rows = list(dropwhile(lambda row: is_blank(row[1]), top))
    if len(rows) < 3:
        return None
    (_, names), (types_line, types), (flags_line, flag_cells) = rows[:3]
    types = [cell.strip() for cell in types]
    keywords = [kind for kind in types if kind in _NUMBER_TYPES | _OTHER_TYPES]
    # Any other type is the list of a discrete column's values.
    if not all(not kind or " " in kind or kind in keywords for kind in types):
        return None
    flags = [{word for word in _WORD.findall(cell) if "=" not in word} for cell in flag_cells]
    if all(words <= _FLAGS for words in flags) and (keywords or any(flags)):
        last_line = flags_line
    elif sum(kind in _NUMBER_TYPES for kind in types) > 1:  # An editor dropped the empty row.
        last_line = types_line
        flags = []
    else:
        return None
    grid = Grid([cell_text(name) for name in names], separator=separator)
    for index in range(len(names)):
        kind = types[index] if index < len(types) else ""
        _declare(grid, index, kind, flags[index] if index < len(flags) else set())
    return grid, last_line + 1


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
