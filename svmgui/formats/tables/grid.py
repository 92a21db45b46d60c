"""The cells of a table, by column, with what the file says about them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from svmgui.core.errors import MAX_POINTS, SvmguiError
from svmgui.formats.tables.column import Column, Part

MAX_COLUMNS = 16_384
MAX_CELLS = 20_000_000
TOP_ROWS = 100  # With numbers in them: enough to tell a table's layout.

Row = tuple[int, list[str]]  # A line number, and its cells.
Check = Callable[[], object]


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise SvmguiError(f"There are {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS:
        raise SvmguiError(
            f"{rows:,} rows of {columns:,} columns pass the limit of {MAX_CELLS:,} cells."
        )


def check_rows(rows: int) -> None:
    """Stop early, but leave room for rows that hold no point: the exact count comes later."""
    if rows > MAX_POINTS * 1.1:
        raise SvmguiError(f"There are too many rows; the limit is {MAX_POINTS:,} points.")


def is_blank(cells: Iterable[str]) -> bool:
    return not any(map(str.strip, cells))


@dataclass
class Grid:
    names: list[str]  # Empty where the file gives a column no name.
    columns: list[Column] = field(init=False)
    line_runs: list[Sequence[int]] = field(default_factory=list)  # The rows' line numbers.
    faults: dict[int, str] = field(default_factory=dict)  # By line: why its cells are not trusted.
    label: int | None = None  # The column that the file marks as the class.
    ignored: set[int] = field(default_factory=set)  # Marked as no coordinate.
    separator: str = ""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_shape(0, len(self.names))
        self.columns = [Column() for _ in self.names]

    def add_columns(self, lines: Sequence[int], columns: Iterable[Part]) -> None:
        rows = self.columns[0].length + len(lines)
        check_rows(rows)
        check_shape(rows, len(self.columns))
        self.line_runs.append(lines)
        for column, cells in zip(self.columns, columns, strict=True):
            column.add(cells)

    def add_rows(self, rows: Iterable[Row], check: Check) -> None:
        """Short rows are padded. A long row's cells may have shifted, so it is a fault."""
        width, rows = len(self.names), iter(rows)
        while chunk := list(islice(rows, 1 + 20_000 // width)):
            check()
            for line, cells in chunk:
                if len(cells) != width:
                    extra = "".join(cells[width:]).strip()
                    if extra and extra[0] not in "#%{":  # A comment, or ARFF's row weight.
                        self.faults[line] = f"{len(cells)} cells in place of {width}"
                    cells[:] = (cells + [""] * width)[:width]
            self.add_columns(
                [line for line, _ in chunk], zip(*(cells for _, cells in chunk), strict=True)
            )
