"""Text into cells: finding the separator, and splitting at it a chunk at a time."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmgui.core.errors import SvmguiError
from svmgui.formats.tables.column import ParsedCells, Part
from svmgui.formats.tables.grid import Check, Grid, Row, check_rows, is_blank
from svmgui.formats.tables.layout import COMMENT_MARKS, Layout, find_layout, has_numbers, top_rows
from svmgui.formats.tables.numbers import is_number

_CHUNK = 60_000  # Characters: little enough that other threads get their turn.
_LONGEST_LINE = 1_000_000
_SEPARATORS = "\t;|,，； "  # The less likely inside a cell, the earlier.
_EXCEL_HINT = re.compile(r'\A"?sep=([^"\n])"?[,;\t]*(?=\n)')
_REMARK = re.compile(r"""^([-+.\d\s][^"'#]*) # [^\t;|,]*$""")  # At the end of a row.


def chunks(text: str, first_line: int = 1) -> Iterator[tuple[range, str]]:
    """Runs of whole lines, each line with its end, and their line numbers."""
    start = 0
    for _ in range(first_line - 1):
        start = text.find("\n", start) + 1
    while start < len(text):
        end = text.find("\n", start + _CHUNK) + 1 or len(text)
        if end - start > _LONGEST_LINE:
            raise SvmguiError(f"A line is longer than the limit of {_LONGEST_LINE:,} characters.")
        if text.find('"', start, end) >= 0:
            quotes, stop = text.count('"', start, end), end
            while quotes % 2 and stop < min(end + _CHUNK, len(text)):  # A cell with line breaks.
                following = text.find("\n", stop, stop + _CHUNK) + 1 or len(text)
                quotes, stop = quotes + text.count('"', stop, following), following
            end = end if quotes % 2 or stop - start > _LONGEST_LINE else stop
        chunk = text[start:end]
        lines = range(first_line, first_line + chunk.count("\n"))
        check_rows(lines.stop // 4)  # Blank lines and comments take time too.
        yield lines, chunk
        start, first_line = end, lines.stop


@dataclass(frozen=True)
class Splitter:
    separator: str  # A space stands for any run of spaces and tabs.
    quote: str = '"'
    escape: str | None = None
    squeeze: bool = False  # Whether a run of separators counts as one.

    def rows(self, lines: range, chunk: str) -> Iterator[Row]:
        if self.separator == " ":
            chunk = re.sub(r"[^\S\n]", " ", chunk)
        texts = chunk.split("\n")[:-1]
        # A quote in a comment opens nothing.
        opening = self.separator + self.quote
        for index, text in enumerate(texts):
            if text.startswith(COMMENT_MARKS) and opening in text and text.count(self.quote) % 2:
                texts[index] = text.replace(self.quote, "")
            elif " # " in text:
                texts[index] = _REMARK.sub(r"\1", text)
        reader = csv.reader(
            (text + "\n" for text in texts),
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        done = 0
        try:
            for cells in reader:
                if cells and "\n" in cells[-1] and chunk.count(self.quote) % 2:
                    raise SvmguiError(
                        f"Line {lines[done]}: a quote is not closed. Close or remove it."
                    )
                if (
                    self.separator == " "
                    and cells
                    and not texts[reader.line_num - 1].endswith(self.quote)
                ):
                    cells = cells if cells[-1] else cells[:-1]
                yield (
                    lines[done],
                    [cell for cell in cells if cell.strip()] if self.squeeze else cells,
                )
                done = reader.line_num
        except csv.Error as error:
            raise SvmguiError(f"Line {lines[done]} cannot be split into cells: {error}.") from error

    def columns(self, chunk: str, width: int, measured: Set[int]) -> list[Part] | None:
        """What `rows` would give, far sooner, if every line is a plain row of this width.

        The `measured` columns are read as numbers in the same pass.
        """
        marks = [*COMMENT_MARKS, "\\", " " + self.quote if self.separator != " " else "\\"]
        if self.squeeze or chunk.isspace() or any(m[-1] in chunk and m in chunk for m in marks):
            return None
        if self.quote in chunk and chunk.count(self.quote) % 2:
            return None
        lines = chunk.split("\n")[:-1]
        kinds = [("", float if index in measured else object) for index in range(width)]
        try:
            table = self._load(lines, dtype=kinds)
        except ValueError:
            return self.columns(chunk, width, set()) if measured else None
        if len(table) != len(lines):
            return None
        return [
            ParsedCells(table[f"f{index}"].copy(), lines, partial(self._cut, index))
            if index in measured
            else table[f"f{index}"].tolist()
            for index in range(width)
        ]

    def _cut(self, index: int, lines: list[str]) -> list[str]:
        return self._load(lines, dtype=object, usecols=index).tolist()

    def _load(self, lines: list[str], **options: Any) -> NDArray[Any]:
        delimiter = None if self.separator == " " else self.separator
        return np.loadtxt(
            lines, delimiter=delimiter, quotechar=self.quote, comments=None, ndmin=1, **options
        )


def read_delimited(text: str, check: Check) -> Grid:
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    splitter = find_splitter(text, separators=hint[1] if hint else _SEPARATORS)
    top = top_rows(row for chunk in chunks(text) for row in splitter.rows(*chunk))
    if splitter.separator == " ":
        top = [(line, _spaced_names(text, line, cells, top[-1][1])) for line, cells in top]
    layout = find_layout(top, splitter.separator)
    fill(layout, text, splitter, check)
    return layout.grid


def _spaced_names(text: str, line: int, cells: list[str], data: list[str]) -> list[str]:
    """An aligned header has single spaces inside its names, and more between them."""
    if len(cells) <= len(data) or line > 20 or has_numbers(cells):
        return cells
    names = re.split(r"\s{2,}|\t", text[:_LONGEST_LINE].split("\n", line)[line - 1].strip())
    return names if len(names) == len(data) else cells


def find_splitter(text: str, first_line: int = 1, separators: str = _SEPARATORS) -> Splitter:
    """The first separator that gives rows of numbers about as often as any other does."""
    samples: dict[str, list[list[str]]] = {}
    head = next(chunks(text, first_line), (range(0), ""))[1].split("\n")
    lines = [line for line in head if line.strip() and not line.startswith(COMMENT_MARKS)] or head
    lines = lines[:30] + lines[30 :: len(lines) // 30 + 1]
    for separator in separators:
        splitter = Splitter(separator)
        samples[separator] = [
            cells
            for line in lines
            if separator in line or (separator == " " and "\t" in line)
            for _, cells in islice(splitter.rows(range(1, 2), _closed(line) + "\n"), 1)
        ]
    scores = {separator: sum(map(has_numbers, rows)) for separator, rows in samples.items()}
    best = next(key for key, score in scores.items() if score >= 0.8 * max(scores.values()))
    with_commas = [[cell for cell in cells if "," in cell] for cells in samples.get(" ", [])]
    if best == "," and 2 * sum(map(has_numbers, with_commas)) > scores[","]:
        best = " "  # 1,5 2,5 1,0 has decimal commas.
    rows = [cells for cells in samples[best] if sum(map(bool, cells)) > 1]
    # People align columns with extra tabs; then only the filled cells are regular in number.
    filled, all_cells = Counter(sum(map(bool, cells)) for cells in rows), Counter(map(len, rows))
    is_aligned = len(filled) < len(all_cells) and max(filled.values()) > max(all_cells.values())
    return Splitter(best, squeeze=best == "\t" and is_aligned)


def _closed(line: str) -> str:
    """A line of a cell with line breaks has no meaning alone."""
    return line.replace('"', "") if line.count('"') % 2 else line


def fill(layout: Layout, text: str, splitter: Splitter, check: Check) -> None:
    """Add the rows from the layout's first line on to its grid."""
    grid = layout.grid
    if text[-4:].strip(splitter.separator + "\n") == "":  # Excel saves every formatted row.
        text = text[: text.find("\n", len(text.rstrip(splitter.separator + "\n"))) + 1]
    measured: set[int] = set()
    for lines, chunk in chunks(text, layout.first_line):
        check()
        if not measured and grid.line_runs:  # The first chunk has shown which have fractions.
            measured = {i for i, c in enumerate(grid.columns) if _has_fractions(c.parts[-1])}
        if columns := splitter.columns(chunk, len(grid.names), measured):
            grid.add_columns(lines, columns)
            continue
        rows = (
            (line, cells if len(cells) == len(grid.names) else _mend(line, cells, grid, splitter))
            for line, cells in splitter.rows(lines, chunk)
            if (len(cells) > 1 or not is_blank(cells)) and not layout.is_comment(cells)
        )
        grid.add_rows(rows, check)


def _has_fractions(cells: Part) -> bool:
    return any("." in cell.rstrip("0 ")[:-1] and is_number(cell) for cell in islice(cells, 10))


def _mend(line: int, cells: list[str], grid: Grid, splitter: Splitter) -> list[str]:
    """A row of another width, as its typist meant it."""
    width = len(grid.names)
    if splitter.separator == "\t":
        is_long = len(cells) > width  # From a doubled tab; a short row may have spaces for tabs.
        mended = [cell for cell in cells if cell.strip()] if is_long else " ".join(cells).split()
        if len(mended) == width and (is_long or has_numbers(mended)):
            return mended
    if splitter.separator == " " and len(cells) > width and not is_number(cells[width - 1]):
        return [*cells[: width - 1], " ".join(cells[width - 1 :])]  # A label with spaces.
    if (splitter.separator == " " or splitter.squeeze) and 0 < len(cells) < width:
        grid.faults[line] = f"{len(cells)} cells in place of {width}"  # Any of them may be the gap.
    return cells
