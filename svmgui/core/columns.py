"""The description of a table's columns, which readers, planes, model files and exports share.

Rows are always (n, d) floats. A cell of a text column is the index of its value, or UNSEEN for a
value that is not listed. A gap is NaN, in a column of either kind.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import refused

UNSEEN = -1
_BOOLEANS = (("True", "true", "TRUE"), ("False", "false", "FALSE"))


@dataclass(frozen=True)
class Columns:
    """What each of a model's columns is called, what it holds, and if its logarithm is used."""

    values: tuple[tuple[str, ...] | None, ...]  # those of each text column; None for numbers
    names: tuple[str, ...] | None = None
    log: tuple[int, ...] = ()  # the columns whose base-10 logarithm is taken

    @staticmethod
    def of_numbers(
        width: int, names: tuple[str, ...] | None = None, log: tuple[int, ...] = ()
    ) -> "Columns":
        """Describe columns that all hold numbers."""
        return Columns((None,) * width, names, log)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.values)

    @cached_property
    def text(self) -> dict[int, tuple[str, ...]]:
        """The values of each column that holds text, by the column's index."""
        return {column: values for column, values in enumerate(self.values) if values is not None}

    def name(self, column: int) -> str:
        """Return the column's name, or make one from its number, counted from 1."""
        return self.names[column] if self.names else f"column {column + 1}"

    def codes(self, column: int) -> dict[str, int]:
        """Return the index of each value of a text column. True and False have other spellings."""
        codes = {value: code for code, value in enumerate(self.text[column])}
        for spellings in _BOOLEANS:
            if known := [codes[word] for word in spellings if word in codes]:
                codes = dict.fromkeys(spellings, known[0]) | codes
        return codes

    def encoded(self, column: int, texts: Iterable[str]) -> Floats:
        """Turn the cells of a text column into numbers. An empty text is a gap."""
        codes = {"": np.nan} | self.codes(column)
        return np.array([codes.get(text, UNSEEN) for text in texts], float)

    def cells(self, column: int, numbers: Floats) -> list[str]:
        """Write a column's cells as text, exactly. A gap or an unlisted value is an empty cell."""
        if column in self.text:
            values = (*self.text[column], "")
            return [values[code] for code in np.nan_to_num(numbers, nan=UNSEEN).astype(int)]
        return [repr(number).removesuffix(".0").replace("nan", "") for number in numbers.tolist()]

    def take(self, kept: Sequence[int]) -> "Columns":
        """Describe only these columns, in this order."""
        names = None if self.names is None else tuple(self.names[column] for column in kept)
        log = tuple(place for place, column in enumerate(kept) if column in self.log)
        return Columns(tuple(self.values[column] for column in kept), names, log)

    def with_values_of(self, other: "Columns") -> "Columns":
        """Add the values that only the `other` has. Those that were here keep their indices."""
        values = list(self.values)
        for column, own in self.text.items():
            known = self.codes(column)
            values[column] = (
                *own,
                *(new for new in other.values[column] or () if new not in known),
            )
        return replace(self, values=tuple(values))

    def recoded(self, rows: Floats, source: "Columns") -> Floats:
        """Return rows that were encoded for the `source`, encoded for these columns."""
        rows = rows.copy()
        for column in self.text:
            cells = source.cells(column, rows[:, column])
            is_unseen = (rows[:, column] == UNSEEN) & (column in source.text)
            rows[:, column] = np.where(is_unseen, UNSEEN, self.encoded(column, cells))
        return rows

    def with_log(self, wanted: Sequence[int | str]) -> "Columns":
        """Take the logarithms of these columns and no others. They go by index or by name."""
        found = sorted({self._index_of(column) for column in wanted})
        for column in found:
            if column in self.text:
                raise refused(
                    "{name!r} holds text, which has no logarithm.", name=self.name(column)
                )
        return replace(self, log=tuple(found))

    def logged(self, rows: Floats) -> Floats:
        """Return the rows with the `log` columns as logarithms. Refuse values that have none."""
        if not self.log:
            return rows
        rows = rows.copy()
        for column in self.log:
            if (faulty := np.flatnonzero(rows[:, column] <= 0)).size:
                raise refused(
                    "{name!r} has no logarithm, since it holds {value:g} ({count:,} of its values "
                    "are not positive).",
                    name=self.name(column),
                    value=rows[faulty[0], column],
                    count=len(faulty),
                )
            rows[:, column] = np.log10(rows[:, column])
        return rows

    def _index_of(self, column: int | str) -> int:
        if isinstance(column, str) and self.names and column in self.names:
            return self.names.index(column)
        if isinstance(column, int) and -self.width <= column < self.width:
            return column % self.width
        if self.names:
            known = ", ".join(map(repr, self.names[:12]))
            raise refused(
                "log names {column!r}, which is none of the columns: {known}.",
                column=column,
                known=known,
            )
        raise refused(
            "log names {column!r}, which is none of the columns: indices 0 to {last}.",
            column=column,
            last=self.width - 1,
        )


def shown_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the names to show. Columns x and y become x₁ and x₂, since y is the label."""
    return ("x₁", "x₂") if names == ("x", "y") else names


def stand_in_names(width: int) -> tuple[str, ...]:
    """Name columns that have no names: x and y if there are two, and otherwise by number."""
    return ("x", "y") if width == 2 else tuple(map(Columns.of_numbers(width).name, range(width)))
