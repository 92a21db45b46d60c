"""Text into lines and cells, a chunk at a time."""

import csv
import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmgui.runtime.language import refused
from svmgui.tables.grid import ParsedCells, Part, Row, check_rows
from svmgui.tables.readers.layout import COMMENT_MARKS, has_numbers

CHUNK = 60_000  # Characters: little enough that other threads get their turn.
LONGEST_LINE = 1_000_000
_REMARK = re.compile(r"""^([-+.\d\s][^"'#]*) # [^\t;|,]*$""")  # At the end of a row.


def chunks(text: str, first_line: int = 1, size: int = CHUNK) -> Iterator[tuple[range, str]]:
    """Yield runs of whole lines of about `size` characters, each with its lines' numbers."""
    start = 0
    for _ in range(first_line - 1):
        start = text.find("\n", start) + 1
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        may_be_long = end - start > LONGEST_LINE
        if may_be_long and max(map(len, text[start:end].split("\n"))) > LONGEST_LINE:
            raise refused(
                "A line is longer than the limit of {limit:,} characters.", limit=LONGEST_LINE
            )
        quotes, stop = text.count('"', start, end), end
        while quotes % 2 and stop < min(end + CHUNK, len(text)):  # A cell with line breaks.
            following = text.find("\n", stop, stop + CHUNK) + 1 or len(text)
            quotes, stop = quotes + text.count('"', stop, following), following
        end = end if quotes % 2 or stop - end > LONGEST_LINE else stop
        chunk = text[start:end]
        lines = range(first_line, first_line + chunk.count("\n"))
        check_rows(lines.stop // 4)  # Blank lines and comments take time too.
        yield lines, chunk
        start, first_line = end, lines.stop


def first_lines(text: str) -> list[str]:
    """Return enough lines to tell the file's form by, leaving out blanks and comments."""
    found: list[str] = []
    for _, chunk in chunks(text):
        lines = (line for line in chunk.split("\n") if line.strip())
        found += (line for line in lines if not line.lstrip().startswith(COMMENT_MARKS))
        if len(found) >= 5:
            break
    return found


@dataclass(frozen=True)
class Splitter:
    """One way to split lines into cells."""

    separator: str  # A space stands for any run of spaces and tabs.
    quote: str = '"'
    squeeze: bool = False  # Whether a run of separators counts as one.

    def rows(self, lines: range, chunk: str) -> Iterator[Row]:
        """Yield the line and the cells of each row in a chunk of the text."""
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
            skipinitialspace=True,
        )
        done = 0
        try:
            for cells in reader:
                is_open = cells and "\n" in cells[-1] and chunk.count(self.quote) % 2
                has_breaks = reader.line_num > done + 1
                if is_open or (has_breaks and self._swallows_rows(cells, texts[done])):
                    raise refused(
                        "Line {line}: a quote is not closed. Close or remove it.", line=lines[done]
                    )
                ends_in_quote = texts[reader.line_num - 1].endswith(self.quote)
                if self.squeeze:
                    cells = [cell for cell in cells if cell.strip()]
                elif self.separator == " " and cells[-1:] == [""] and not ends_in_quote:
                    cells.pop()  # Spaces at the end of a line make no cell.
                yield lines[done], cells
                done = reader.line_num
        except csv.Error as error:
            raise refused(
                "Line {line} cannot be split into cells: {cause}.", line=lines[done], cause=error
            ) from error

    def _swallows_rows(self, cells: list[str], first_line: str) -> bool:
        """Whether a cell holds whole rows, as it does between two stray quotes."""
        width = min(len(cells), max(3, first_line.count(self.separator) + 1))
        inner = (line.split(self.separator) for cell in cells for line in cell.split("\n")[1:])
        return any(len(row) >= width and has_numbers(row) for row in inner)

    def columns(self, chunk: str, width: int, measured: Set[int]) -> list[Part] | None:
        """Split a chunk far sooner than `rows`, or return None unless every line is a plain row.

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
            ParsedCells(
                table[f"f{index}"].copy(),
                partial(self._cell, lines, index),
                partial(self._cut, lines, index),
            )
            if index in measured
            else table[f"f{index}"].tolist()
            for index in range(width)
        ]

    @cached_property
    def _split(self) -> Callable[[str], list[str]]:
        """A cached split of one line, since every column is sampled in the same rows."""
        return lru_cache(128)(lambda line: self._load([line], dtype=object).tolist())

    def _cell(self, lines: list[str], index: int, row: int) -> str:
        return self._split(lines[row])[index]

    def _cut(self, lines: list[str], index: int) -> list[str]:
        return self._load(lines, dtype=object, usecols=index).tolist()

    def _load(self, lines: list[str], **options: Any) -> NDArray[Any]:
        delimiter = None if self.separator == " " else self.separator
        return np.loadtxt(
            lines, delimiter=delimiter, quotechar=self.quote, comments=None, ndmin=1, **options
        )
