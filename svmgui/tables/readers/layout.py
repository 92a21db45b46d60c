"""What the top of a table is: titles, comments, a header, units, and the first row of data."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused, tr
from svmgui.tables.grid import TOP_ROWS, Check, Grid, Role, Row, check_shape, is_blank
from svmgui.tables.numbers import (
    UNIT,
    is_number,
    is_numeric,
    name_with_unit,
    readings,
    rows_without_units,
)
from svmgui.tables.words import cell_text, is_label_name, is_missing, quoted

COMMENT_MARKS = ("#", "%", "//", "```")
_RULE = re.compile(r"[-=:+|_ ]*[-=_]{3}[-=:+|_ ]*")
_UNIT_CELL = re.compile(rf"|-|\(.*\)|\[.*\]|units?|{UNIT.pattern}")
HEADER_LINES = 20  # How far down a header is looked for.

# The words of a header that Orange has written.
_NUMBER_TYPES = {"c", "continuous", "n", "numeric"}
_OTHER_TYPES = {"d", "discrete", "categorical", "s", "string", "text", "t", "time"}
_CLASS_FLAGS = {"c", "class"}
_UNUSED_FLAGS = {"m", "meta", "i", "ignore", "w", "weight"}
_FLAGS = _CLASS_FLAGS | _UNUSED_FLAGS
_WORD = re.compile(r"(?:\\ |\S)+")
_ORANGE_PREFIX = re.compile(r"(?=[^#])([cmiw]?)([CDST]?)#(.+)")
_ORANGE_GAPS = frozenset("~.")


class NoTableError(SvmguiError):
    """The rows hold no table at all, so another sheet may be tried."""


@dataclass
class Layout:
    """Where a table's rows start, and what to put them in."""

    grid: Grid  # With its names, and no rows yet.
    first_line: int
    starts_with_text: bool
    header_line: int = 0

    def is_comment(self, cells: list[str]) -> bool:
        """Whether this row of the body is a remark, and not data."""
        return _is_comment(cells, len(self.grid.names) if self.starts_with_text else None)


def find_layout(top: list[Row], separator: str, least: int, header: bool | None) -> Layout:
    """Find the layout of the `top` rows. A row of data has at least `least` numbers.

    `header` says whether the first row names the columns, or is None to have that guessed.
    """
    if declared := read_orange_header(top, separator):
        grid, first_line = declared
        return Layout(grid, first_line, starts_with_text=0 in grid.roles)
    if not least:
        return _layout_of_words(top, separator, header)
    layout = _layout_of(top, separator, least)
    if header is False and layout.header_line:
        layout.grid = Grid([""] * len(layout.grid.names), separator=separator)
        layout.first_line = layout.header_line
    elif header is not False and not layout.header_line:
        body = [row for row in top if row[0] >= layout.first_line and not layout.is_comment(row[1])]
        (line, first), *rest = [row for row in body if has_numbers(row[1], 1)] or body
        below = [cells for _, cells in rest if len(cells) == len(first)]
        is_doubtful = header is None and _has_a_class_of_its_own(first, below)
        if header or (is_doubtful and _is_a_scale(first, below)):
            layout = _layout_of(top, separator, least, names_line=line)
        layout.grid.doubtful_line = line if is_doubtful else 0
    layout.grid.header = any(layout.grid.names)
    return layout


def grid_of_rows(rows: Iterator[Row], check: Check, least: int, header: bool | None) -> Grid:
    """Find the table among rows that are split into cells already."""
    top = top_rows(rows)
    layout = find_layout(top, "", least, header)
    body = (row for row in chain(top, rows) if row[0] >= layout.first_line)
    layout.grid.add_rows((row for row in body if not layout.is_comment(row[1])), check)
    return layout.grid


def top_rows(rows: Iterable[Row]) -> list[Row]:
    """Take enough of the first rows to find the header and the layout."""
    top, with_numbers, cell_count = [], 0, 0
    for row in rows:
        check_shape(0, len(row[1]))
        top.append(row)
        with_numbers += has_numbers(row[1]) and not _is_comment(row[1], None)
        cell_count += len(row[1]) + 1
        if with_numbers == TOP_ROWS or cell_count > 100_000:
            break
    return top


def has_numbers(cells: list[str], least: int = 2) -> bool:
    """Whether a row could hold a point, which takes `least` numbers."""
    return len(list(islice(filter(is_number, cells[:200]), least))) == least


def _is_comment(cells: list[str], text_row_width: int | None) -> bool:
    """Whether a row is a remark. `#1` and `%fat` may be names in a full row of a text column."""
    first = cells[0].strip() if cells else "#"
    if not first.startswith(COMMENT_MARKS) or (cells and is_missing(first)):
        return False
    return len(cells) != text_row_width or first.lstrip("#%/").startswith(" ")


def _has_a_class_of_its_own(first: list[str], below: list[list[str]]) -> bool:
    """Whether the row has a word that never comes again, above cells that all do."""
    for cell, *column in zip(first, *below, strict=True):
        if column and not (is_number(cell) or is_missing(cell) or cell in column):
            counts = Counter(column)
            if 2 * len(counts) <= len(column) and not all(map(is_missing, counts)):
                return True
    return False


def _is_a_scale(first: list[str], below: list[list[str]]) -> bool:
    """Whether the row's numbers run in order, as wavelengths do, and are unlike those below."""
    places = [index for index, cell in enumerate(first) if is_number(cell)][:200]

    def numbers(cells: list[str]) -> list[float]:
        return [max(readings(cells[index]).values(), default=math.nan) for index in places]

    def is_in_order(values: list[float]) -> bool:
        return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))

    scale = numbers(first)
    if len(scale) < 3 or not is_in_order(scale):
        return False
    rows = [numbers(cells) for cells in below]
    far = sum(
        abs(value - (max(column) + min(column)) / 2) > 2 * (max(column) - min(column))
        for value, *column in zip(scale, *rows, strict=True)
    )
    return 2 * far > len(scale) or not any(map(is_in_order, rows))


def _layout_of(top: list[Row], separator: str, least: int, names_line: int = 0) -> Layout:
    """Guess the layout. The row on `names_line` is a header, whatever that row holds."""
    plain = rows_without_units([cells for _, cells in top])
    top = [(line, cells) for (line, _), cells in zip(top, plain, strict=True)]
    rows = [row for row in top if not is_blank(row[1])]
    full = [cells for line, cells in rows if line > names_line and has_numbers(cells, least)]
    full = [cells for cells in full if not _is_comment(cells, None)] or full
    if not full:
        raise _no_numbers(rows, least)
    # Counted from the end, so that in a tie the data win over a title.
    width = Counter(map(len, reversed(full))).most_common(1)[0][0]
    full = [cells for cells in full if len(cells) == width]
    columns = list(zip(*full, strict=True))
    numeric = [index for index, column in enumerate(columns) if is_numeric(column)]
    texts = set(range(width)) - set(numeric)
    text_row_width = None if 0 in numeric else width

    def could_be_data(cells: list[str]) -> bool:
        values = [cells[index] for index in numeric if index < len(cells)]
        has_a_class = cells is not rows[0][1] and any(
            cell.strip() and cell in columns[index] and not is_label_name(cell)
            for index, cell in enumerate(cells[:width])
            if index in texts
        )
        names_the_label = any(
            is_label_name(cell) and column.count(cell) < 2 and len(full) > 1
            for cell, column in zip(cells, columns, strict=False)
        )
        could_be_names = "." not in "".join(values)  # Years could name columns; fractions cannot.
        return (
            len(values) >= least
            and (any(map(is_number, values)) or all(map(is_missing, values)) or has_a_class)
            and not (names_the_label and could_be_names)
            and not _is_comment(cells, text_row_width)
            and not (cells is full[0] and _counts_columns(cells, numeric, full[1:]))
        )

    starts = (
        i
        for i, (line, cells) in enumerate(rows)
        if line > names_line and has_numbers(cells, least) and could_be_data(cells)
    )
    start = next(starts, None)
    if start is None:
        raise _no_numbers(rows, least)
    while start and rows[start - 1][0] > names_line and could_be_data(rows[start - 1][1]):
        start -= 1  # The first rows may have gaps or slips.

    above = [row for row in rows[:start] if not _RULE.fullmatch("".join(row[1])[:500])]
    grid, header_line = _read_header(above, columns, numeric, separator)
    first_line = rows[start][0]
    if len(above) == 1 and any(grid.names):  # An empty first row is still a row.
        first_line = min(line for line, _ in top if line > rows[start - 1][0])
    return Layout(grid, first_line, text_row_width is not None, header_line)


def _layout_of_words(top: list[Row], separator: str, header: bool | None) -> Layout:
    """Guess the layout of a table with no numbers. A header's words do not come again below it."""
    rows = [row for row in top if not is_blank(row[1])]
    full = [row for row in rows if sum(map(bool, row[1])) > 1 and not _is_comment(row[1], None)]
    widths = Counter(len(cells) for _, cells in full)
    if len(rows) == len(full) == 1:
        raise NoTableError(tr("The table has no rows of data."))
    if len(full) < 2 or 2 * max(widths.values()) <= len(full):
        raise _no_numbers(rows, 1)
    [(width, _)] = widths.most_common(1)
    (line, first), *body = [row for row in full if len(row[1]) == width]
    columns = list(zip(*(cells for _, cells in body), strict=True))
    if header is None:
        again = sum(cell in column for cell, column in zip(first, columns, strict=True) if cell)
        header = 2 * again < width
    above = [row for row in rows if row[0] <= line] if header else []
    grid, header_line = _read_header(above, columns, [], separator)
    grid.header = any(grid.names)
    below = (
        number for number, cells in top if number > line and not _RULE.fullmatch("".join(cells))
    )
    return Layout(grid, next(below) if header else line, True, header_line)


def _no_numbers(rows: list[Row], least: int) -> NoTableError:
    if not rows:
        return NoTableError(tr("The table is empty."))
    line, cells = rows[min(1, len(rows) - 1)]
    if all(_is_comment(cells, None) for _, cells in rows[1:] or rows):
        fault = later(
            "Every row starts like a comment; line {line} is {text}. Remove the mark at the"
            " start of the rows."
        )
    elif least == 1:
        fault = later("No row has a number; line {line} is {text}.")
    else:
        fault = later("No row has two numbers for x and y; line {line} is {text}.")
    return NoTableError(tr(fault, line=line, text=quoted(" ".join(cells))))


def _counts_columns(cells: list[str], numeric: list[int], below: list[list[str]]) -> bool:
    """Whether this is the header 0, 1, 2 that pandas gives to unnamed columns."""
    named = [index for index in numeric if cells[index]]
    names = [cells[index] for index in named]
    if below and not cells[0] and names == [str(n + 1) for n in range(len(named))]:
        return True  # R counts from 1, and leaves its row names unnamed.
    if not below or names != [str(n) for n in range(len(named))]:
        return False
    has_index = not cells[0] and below[0][0] == "0"
    has_fractions = all("." in row[index] for row in below for index in named[:2])
    is_no_class = all(row[-1] != cells[-1] for row in below)
    return has_index or (has_fractions and (len(named) > 2 or is_no_class))


def _read_header(
    above: list[Row], columns: list[tuple[str, ...]], numeric: list[int], separator: str
) -> tuple[Grid, int]:
    """Return the grid with its names, and the header's line, which is 0 if there is no header."""
    width = len(columns)
    headers = [(line, names) for line, cells in above if (names := _names(cells, width, separator))]
    grid = Grid([""] * width, separator=separator)
    used = 0
    if headers:
        lines, rows = zip(*headers, strict=True)
        names = rows[-1]
        used = 1
        if len(rows) > 1 and _are_units(rows[-1], rows[-2], numeric):
            units = [unit.strip("()[]-") for unit in rows[-1]] + [""] * len(rows[-2])
            names = [
                name_with_unit(name, unit) for name, unit in zip(rows[-2], units, strict=False)
            ]
            used = 2
        grid = _fit_header(names, lines[-1], columns, numeric, separator)
        _apply_orange_prefixes(grid)
    titles = [line for line, cells in above[: len(above) - used] if not _is_comment(cells, None)]
    if titles:
        grid.notes.append(tr("Skipped the text above the table, from line {line}.", line=titles[0]))
    return grid, headers[-used][0] if headers else 0


def _names(cells: list[str], width: int, separator: str) -> list[str] | None:
    """Return the row's cells as names, or None if the row cannot be a header."""
    names = [cell_text(cell) for cell in cells]
    is_comment = _is_comment(cells, None) and not re.match(r"%[a-z]|#\d", cells[0])
    if is_comment:  # NumPy writes its header as a comment.
        names[0] = names[0].lstrip("#%/ ") or "#"
        if names[0] == "#" and len(names) > width:
            del names[0]
    if has_numbers(names) and is_comment:
        return None
    if is_comment or (separator == " " and len(names) > width):
        return names if len(names) == width else None
    return names if sum(map(bool, names)) >= min(width, 2) else None


def _are_units(cells: list[str], names: list[str], numeric: list[int]) -> bool:
    filled, named = sum(map(bool, cells)), sum(map(bool, names))
    looks_like_units = all(_UNIT_CELL.fullmatch(cells[i]) for i in numeric if i < len(cells))
    return (filled < named and len(cells) >= len(names) and bool(cells[0] or not cells[-1])) or (
        filled <= named and looks_like_units
    )


def _fit_header(
    names: list[str], line: int, columns: list[tuple[str, ...]], numeric: list[int], separator: str
) -> Grid:
    """Match names to columns when the rows have more cells than the header."""
    width = max(index + 1 for index, column in enumerate(columns) if not is_blank(column))
    first, notes = columns[0], []
    if len(names) < width:
        is_whole = all(columns[index][0].strip().lstrip("-").isdigit() for index in numeric)
        are_row_names = len(set(first)) == len(first) and (
            0 not in numeric or all(map(str.isdigit, first))
        )
        counts_rows = list(first) == [str(n + 1) for n in range(len(first))]
        if (
            separator == ","
            and is_whole
            and len(numeric) > 2
            and not (counts_rows and len(names) + 1 == width)
        ):
            raise refused(
                "Line {line} names {count} columns, but the row {row} has {width}. If its"
                " numbers hold commas, separate the cells with semicolons; if not, name every"
                " column.",
                line=line,
                count=len(names),
                row=quoted(",".join(column[0] for column in columns)),
                width=width,
            )
        # R leaves the column of row names unnamed.
        if len(names) + 1 == width and are_row_names and len(set(numeric) - {0}) > 1:
            names = ["", *names]
        elif separator == " " and len(names) - 1 not in numeric:  # Labels with spaces in them.
            return Grid(names, separator=separator)
        else:
            notes = [
                tr(
                    "Line {line} names only {count} of the {width} columns.",
                    line=line,
                    count=len(names),
                    width=width,
                )
            ]
    return Grid(names + [""] * (len(columns) - len(names)), separator=separator, notes=notes)


def read_orange_header(top: list[Row], separator: str) -> tuple[Grid, int] | None:
    """Return an empty grid and its first line of data, if the table has Orange's header.

    That header is three rows: the columns' names, their types and their flags.
    """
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
    """Whether two rows are Orange's types and flags, and not answers such as y and n."""
    keywords = (_NUMBER_TYPES | _OTHER_TYPES).intersection(types)
    # Any other type is the list of a discrete column's values.
    are_known = all(not kind or " " in kind or kind in keywords for kind in types)
    are_flags = all(words <= _FLAGS for words in flags)
    has_two_axes = sum(kind in _NUMBER_TYPES for kind in types) > 1
    if has_two_axes and (are_known or "continuous" in types):  # The flags may be missing.
        return are_flags or any(is_number(word) for words in flags for word in words)
    return are_known and are_flags and bool(keywords or any(flags))


def _apply_orange_prefixes(grid: Grid) -> None:
    """Take Orange's prefixes, such as cD#, off the names, and note what they declare."""
    for index, name in enumerate(grid.names):
        if prefixed := _ORANGE_PREFIX.fullmatch(name):
            flag, kind, grid.names[index] = prefixed.groups()
            _declare(grid, index, kind.lower(), {flag})


def _declare(grid: Grid, index: int, kind: str, flags: set[str]) -> None:
    grid.missing_marks = _ORANGE_GAPS
    if flags & _UNUSED_FLAGS:
        grid.roles[index] = Role.IGNORED
    elif kind and kind not in _NUMBER_TYPES:
        grid.roles[index] = Role.CATEGORY
    if flags & _CLASS_FLAGS and grid.label is None:
        grid.label = index
