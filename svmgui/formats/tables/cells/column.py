"""A column of text cells, kept in the parts in which it was read."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from numpy.typing import NDArray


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
    """Cells by row number, or one after the other."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.starts: list[int] = []
        self.length = 0  # Lowered to drop rows from the end.

    def add(self, part: Part) -> None:
        """More cells, at the end."""
        self.parts.append(part)
        self.starts.append(self.length)
        self.length += len(part)

    def __getitem__(self, row: int) -> str:
        index = bisect_right(self.starts, row) - 1
        return self.parts[index][row - self.starts[index]]

    def __iter__(self) -> Iterator[str]:
        return islice(chain.from_iterable(self.parts), self.length)

    def sample(self, size: int) -> list[str]:
        """The first cells, and about as many again from all over the column."""
        rows = chain(
            range(min(size, self.length)), range(size, self.length, self.length // size + 1)
        )
        return [self[row] for row in rows]
