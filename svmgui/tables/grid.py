"""The cells of a table, by column, with what the file says about them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain, islice
from typing import Any

from numpy.typing import NDArray

from svmgui.core.limits import MAX_POINTS
from svmgui.runtime.language import refused, tr
from svmgui.tables.words import listed, quoted

MAX_COLUMNS = 16_384
MAX_CELLS = 20_000_000
TOP_ROWS = 100  # With numbers in them: enough to tell a table's layout.

Row = tuple[int, list[str]]  # A line number, and its cells.
Check = Callable[[], object]


@dataclass(frozen=True)
class ParsedCells:
    """Cells that are plain numbers already. Their text is made only when wanted."""

    values: NDArray[Any]
    text_of_row: Callable[[int], str]
    texts: Callable[[], list[str]]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, row: int) -> str:
        return self.text_of_row(row)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts())

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return list, (self.texts(),)  # Points can be pickled, and these functions cannot.


Part = list[str] | tuple[str, ...] | ParsedCells


class Column:
    """A column's cells, which are stored in parts and read by row number or in order."""

    def __init__(self, cells: Part = ()) -> None:
        self.parts = [cells]
        self.starts = [0]
        self.length = len(cells)  # Lowered to drop rows from the end.

    def add(self, part: Part) -> None:
        """Add more cells at the end."""
        self.parts.append(part)
        self.starts.append(self.length)
        self.length += len(part)

    def __getitem__(self, row: int) -> str:
        index = bisect_right(self.starts, row) - 1
        return self.parts[index][row - self.starts[index]]

    def __iter__(self) -> Iterator[str]:
        return islice(chain.from_iterable(self.parts), self.length)

    def sample(self, size: int) -> list[str]:
        """Return the first `size` cells, and about as many again from all over the column."""
        rows = chain(
            range(min(size, self.length)), range(size, self.length, self.length // size + 1)
        )
        return [self[row] for row in rows]


class Role(Enum):
    """What a file declares a column to be."""

    CATEGORY = auto()  # No axis, even if its cells are numbers.
    IGNORED = auto()  # Neither an axis nor the label.


@dataclass
class Grid:
    """What every reader returns. The reader makes a grid with the names, and then adds the rows."""

    names: list[str]  # Empty where the file gives a column no name.
    columns: list[Column] = field(init=False)
    line_runs: list[Sequence[int]] = field(default_factory=list)  # The rows' line numbers.
    faults: dict[int, str] = field(default_factory=dict)  # By line: why its cells are not trusted.
    label: int | None = None  # The column that the file marks as the class.
    roles: dict[int, Role] = field(default_factory=dict)
    stand_ins: dict[int, str] = field(default_factory=dict)  # Names that are from no header.
    missing_marks: frozenset[str] = frozenset()  # The format's own, besides the usual ones.
    omits_zeros: bool = False  # Whether an index that is no column here is a column of zeros.
    separator: str = ""
    header: bool | None = None  # Whether a header row was taken; None if the form has no such row.
    doubtful_line: int = 0  # Of a first row that could be either the header or data.
    notes: list[str] = field(default_factory=list)
    sheet: str | None = None  # The one that was read, if the file can hold several tables.
    sheets: list[str] = field(default_factory=list)
    encoding: str | None = None  # Of a file that is text.

    def __post_init__(self) -> None:
        check_shape(0, len(self.names))
        self.columns = [Column() for _ in self.names]

    def add_columns(self, lines: Sequence[int], columns: Iterable[Part]) -> None:
        """Add rows that are given column by column, with each row's line in the file."""
        rows = self.columns[0].length + len(lines)
        check_rows(rows)
        check_shape(rows, len(self.columns))
        self.line_runs.append(lines)
        for column, cells in zip(self.columns, columns, strict=True):
            if self.missing_marks and not isinstance(cells, ParsedCells):
                cells = ["?" if cell.strip() in self.missing_marks else cell for cell in cells]
            column.add(cells)

    def add_rows(self, rows: Iterable[Row], check: Check) -> None:
        """Add rows, and pad short ones. A long row is a fault: its cells may have shifted."""
        width, rows = len(self.names), iter(rows)
        while chunk := list(islice(rows, 1 + 20_000 // width)):
            check()
            for line, cells in chunk:
                if len(cells) != width:
                    extra = "".join(cells[width:]).strip()
                    if extra and extra[0] not in "#%":  # A comment.
                        self.faults[line] = wrong_width(len(cells), width)
                    cells[:] = (cells + [""] * width)[:width]
            self.add_columns(
                [line for line, _ in chunk], zip(*(cells for _, cells in chunk), strict=True)
            )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large, before it fills the memory."""
    if columns > MAX_COLUMNS:
        raise refused(
            "There are {columns:,} columns; the limit is {limit:,}.",
            columns=columns,
            limit=MAX_COLUMNS,
        )
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    """Refuse more values than a table may have."""
    if cells > MAX_CELLS:
        raise refused(
            "There are {cells:,} values; the limit is {limit:,} cells.",
            cells=cells,
            limit=MAX_CELLS,
        )


def check_rows(rows: int) -> None:
    """Refuse far too many rows early. Some rows hold no point, so the exact count comes later."""
    if rows > MAX_POINTS * 1.1:
        raise refused("There are too many rows; the limit is {limit:,} points.", limit=MAX_POINTS)


def wrong_width(cells: int, width: int) -> str:
    """Word the fault of a row that has too many cells, or too few."""
    return tr("{cells} cells in place of {width}", cells=cells, width=width)


def is_blank(cells: Iterable[str]) -> bool:
    """Whether a row holds nothing but white space."""
    return not any(map(str.strip, cells))


def find_sheet(names: list[str], wanted: str | int) -> str:
    """Return the name of the sheet that a user gave by name or by number from 1."""
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    found = wanted if wanted in names else numbered.get(str(wanted))
    if found is None:
        raise refused(
            "There is no sheet {name}, only {names}.", name=quoted(str(wanted)), names=listed(names)
        )
    return str(found)
