"""Separated text: finding the separator, and mending the rows that it does not fit."""

import re
from collections import Counter
from itertools import islice

from svmgui.core.limits import MAX_CLASSES
from svmgui.tables.grid import Check, Grid, Part, is_blank, wrong_width
from svmgui.tables.numbers import is_number, rows_without_units
from svmgui.tables.readers.layout import (
    HEADER_LINES,
    Layout,
    find_layout,
    has_numbers,
    read_orange_header,
    top_rows,
)
from svmgui.tables.readers.splitting import CHUNK, LONGEST_LINE, Splitter, chunks, first_lines

_SAMPLED = 5000  # Characters of a line that are enough to tell its separator.
_SEPARATORS = "\t;|,，； "  # The less likely inside a cell, the earlier.
_EXCEL_HINT = re.compile(r'\A"?sep=([^"\n])"?[,;\t]*(?=\n)')
_MARKDOWN_CELL = re.compile(r"(?m)(?<![^|\n]) *(\$|\*\*|`)([^|$*`\n]+)\1 *(?=\||$)")


def read_delimited(text: str, check: Check, least: int, header: bool | None) -> Grid:
    """Read a table with any separator, amid any other text. Its rows have `least` numbers."""
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    separators = hint[1] if hint else _SEPARATORS
    splitter = (
        _orange_splitter(text)
        or _find_splitter(first_lines(text), separators, least)
        or _find_splitter(text[:CHUNK].split("\n"), separators, least)  # The ID #1 is no comment.
        or Splitter(separators[0])
    )
    if splitter.separator == "|":
        text = _MARKDOWN_CELL.sub(r"\2", text)
    top = top_rows(row for chunk in chunks(text) for row in splitter.rows(*chunk))
    if splitter.separator == " ":
        top = [(line, _spaced_names(text, line, cells, top[-1][1])) for line, cells in top]
    layout = find_layout(top, splitter.separator, least, header)
    _fill(layout, text, splitter, check)
    return layout.grid


def _orange_splitter(text: str) -> Splitter | None:
    """Look for Orange's header, whose spaces and runs of tabs would mislead a guess."""
    lines = text[:CHUNK].split("\n", HEADER_LINES)[:-1]
    for separator in "\t,":
        rows = [(number, line.split(separator)) for number, line in enumerate(lines, 1)]
        if read_orange_header(rows, separator):
            return Splitter(separator)
    return None


def _spaced_names(text: str, line: int, cells: list[str], data: list[str]) -> list[str]:
    """Split an aligned header, which has single spaces inside names and more between them."""
    if len(cells) <= len(data) or line > HEADER_LINES or has_numbers(cells):
        return cells
    names = re.split(r"\s{2,}|\t", text[:LONGEST_LINE].split("\n", line)[line - 1].strip())
    return names if len(names) == len(data) else cells


def _find_splitter(lines: list[str], separators: str, least: int) -> Splitter | None:
    """Pick the first separator that gives rows of numbers about as often as any other does."""
    samples: dict[str, list[list[str]]] = {}
    lines = lines[:30] + lines[30 :: len(lines) // 30 + 1]
    for separator in separators:
        splitter = Splitter(separator)
        samples[separator] = [
            cells
            for line in lines
            if separator in line or (separator == " " and "\t" in line)
            for _, cells in islice(splitter.rows(range(1, 2), _closed(line[:_SAMPLED]) + "\n"), 1)
        ]
    scores = {key: _rows_of_data(rows, least) for key, rows in samples.items()}
    if not any(scores.values()):
        return None
    best = next(key for key, score in scores.items() if score >= 0.8 * max(scores.values()))
    if best == " ":  # Its numbers may be parts of text cells, such as "1 to 4 years".
        is_ragged = not _is_regular(samples[" "], len(lines), 2)
        fewest = {key: 2 if is_ragged and key != "\t" else 3 for key in samples}
        regular = (key for key in samples if _is_regular(samples[key], len(lines), fewest[key]))
        best = next(regular, best)
    with_commas = [[cell for cell in cells if "," in cell] for cells in samples.get(" ", [])]
    if best == "," and 2 * sum(map(has_numbers, with_commas)) > scores[","]:
        best = " "  # 1,5 2,5 1,0 has decimal commas.
    rows = [cells for cells in samples[best] if sum(map(bool, cells)) > 1]
    # People align columns with extra tabs; then only the filled cells are regular in number.
    filled, all_cells = Counter(sum(map(bool, cells)) for cells in rows), Counter(map(len, rows))
    is_aligned = len(filled) < len(all_cells) and max(filled.values()) > max(all_cells.values())
    return Splitter(best, squeeze=best == "\t" and is_aligned and max(map(len, lines)) < _SAMPLED)


def _rows_of_data(rows: list[list[str]], least: int) -> int:
    """Count the rows with `least` numbers or, in a table of words, those of the commonest width."""
    if not least:
        return max(Counter(map(len, rows)).values(), default=0)
    return sum(has_numbers(cells, least) for cells in rows_without_units(rows))


def _is_regular(rows: list[list[str]], lines: int, fewest: int) -> bool:
    """Whether nearly all the lines split into the same number of cells, with `fewest` filled."""
    full = [cells for cells in rows if sum(map(bool, cells)) >= fewest]
    return _rows_of_data(full, 0) >= 0.8 * lines


def _closed(line: str) -> str:
    """Drop the quotes of a line that leaves a cell open, so that the line can be split alone."""
    return line.replace('"', "") if line.count('"') % 2 else line


def _fill(layout: Layout, text: str, splitter: Splitter, check: Check) -> None:
    """Add the rows from the layout's first line on to its grid."""
    grid = layout.grid
    if text[-4:].strip(splitter.separator + "\n") == "":  # Excel saves every formatted row.
        text = text[: text.find("\n", len(text.rstrip(splitter.separator + "\n"))) + 1]
    measured: set[int] = set()
    # A chunk costs something for each column, so a wide table's chunks hold several rows.
    for lines, chunk in chunks(text, layout.first_line, max(CHUNK, 200 * len(grid.names))):
        check()
        if not measured and grid.line_runs:  # The first chunk has shown which hold measurements.
            measured = {i for i, c in enumerate(grid.columns) if _holds_measurements(c.parts[-1])}
        if columns := splitter.columns(chunk, len(grid.names), measured):
            grid.add_columns(lines, columns)
            continue
        rows = (
            (line, cells if len(cells) == len(grid.names) else _mend(line, cells, grid, splitter))
            for line, cells in splitter.rows(lines, chunk)
            if (len(cells) > 1 or not is_blank(cells)) and not layout.is_comment(cells)
        )
        grid.add_rows(rows, check)


def _holds_measurements(cells: Part) -> bool:
    numbers = [cell for cell in islice(cells, 10) if is_number(cell)]
    if any("." in cell.rstrip("0 ")[:-1] for cell in numbers):
        return True
    return len(numbers) == 10 and "," not in "".join(numbers) and len(set(cells)) > MAX_CLASSES


def _mend(line: int, cells: list[str], grid: Grid, splitter: Splitter) -> list[str]:
    """Repair a row of another width, as its typist meant it."""
    width = len(grid.names)
    if splitter.separator == "\t":
        is_long = len(cells) > width  # From a doubled tab; a short row may have spaces for tabs.
        mended = [cell for cell in cells if cell.strip()] if is_long else " ".join(cells).split()
        if len(mended) == width and (is_long or has_numbers(mended)):
            return mended
    if splitter.separator == " " and len(cells) > width and not is_number(cells[width - 1]):
        return [*cells[: width - 1], " ".join(cells[width - 1 :])]  # A label with spaces.
    if (splitter.separator == " " or splitter.squeeze) and 0 < len(cells) < width:
        grid.faults[line] = wrong_width(len(cells), width)  # Any of them may be the gap.
    return cells
