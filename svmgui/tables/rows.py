"""What a row has besides its place and class: its line, its ID and its cells as written."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmgui.core.fitting.groups import numbered
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import later, tr
from svmgui.tables.grid import Column
from svmgui.tables.words import cell_text, distinct_names, is_missing, parse_labels, quoted

_NO_ROW = -1
GROUP = later("the group")
NOT_CHOSEN = later("not chosen")


@dataclass(frozen=True, eq=False)
class Cells:
    """Text for each of n rows. The columns are shared, so that taking some rows copies no text."""

    names: tuple[str, ...]
    columns: tuple[Column | list[str], ...]
    rows: Ints  # (n,) where each is in `columns`, or _NO_ROW
    lines: Ints  # (n,) in the row's own file, or 0
    id_name: str | None = None  # the column that names the rows
    order: tuple[str, ...] = ()  # all the names of the table, also those that are not here
    group_name: str | None = None  # the column that names each row's subject
    reasons: Mapping[str, str] = field(default_factory=dict)  # why each is no feature, in English

    @staticmethod
    def blank(count: int) -> "Cells":
        """Make the cells of rows that came from no table."""
        return Cells((), (), np.full(count, _NO_ROW), np.zeros(count, np.int64))

    def cell(self, row: int, column: int) -> str:
        """Return one cell, which is empty if the row came from no table."""
        place = int(self.rows[row])
        return "" if place == _NO_ROW else self.columns[column][place]

    def column(self, index: int) -> list[str]:
        """Return a column's cell for each row."""
        cells = [*self.columns[index], ""]  # _NO_ROW picks the last
        return [cells[place] for place in self.rows.tolist()]

    def by_name(self) -> dict[str, list[str]]:
        """Return every column by its name. A name that came before gets a number."""
        return {name: self.column(index) for index, name in enumerate(distinct_names(self.names))}

    @cached_property
    def subjects(self) -> Ints | None:
        """A number for each row's subject. A row that names none is a subject of its own."""
        if self.group_name not in self.names:
            return None
        cells = self.column(self.names.index(self.group_name))
        named = [cell for cell in set(cells) if not is_missing(cell)]
        numbers = dict(zip(named, numbered(parse_labels([*map(cell_text, named)])), strict=True))
        return numbered(np.array([numbers.get(cell, -1 - row) for row, cell in enumerate(cells)]))

    @property
    def names_every_subject(self) -> bool:
        """Whether there is a column of subjects, and no row has a gap in it."""
        if self.group_name not in self.names:
            return False
        return not any(map(is_missing, set(self.column(self.names.index(self.group_name)))))

    @property
    def left_out(self) -> dict[str, str]:
        """The table's columns that are neither feature nor label, each with a reason for `tr`."""
        reasons = {name: why for name, why in self.reasons.items() if why != GROUP}
        return {
            name: GROUP if name == self.group_name else reasons.get(name, NOT_CHOSEN)
            for name in self.names
            if name in self.order
        }

    def group_note(self) -> str:
        """Return a sentence on the column of subjects, or "" if there is no such column."""
        if self.group_name is None:
            return ""
        return tr("Rows with the same {name} stay in one fold.", name=quoted(self.group_name))

    def title(self, row: int) -> str:
        """Return the row's ID, or else its line, or else ""."""
        if self.id_name in self.names:
            cell = self.cell(row, self.names.index(self.id_name))
            if not is_missing(cell):
                text = cell_text(cell)
                if not text.isdecimal():
                    return text
                if self.id_name.casefold().startswith("rowname"):
                    return tr("row {id}", id=text)
                return f"{self.id_name} {text}"
        return tr("line {line}", line=self.lines[row]) if self.lines[row] else ""

    def take(self, rows: Ints | Flags) -> "Cells":
        """Return the cells of these rows alone."""
        return replace(self, rows=self.rows[rows], lines=self.lines[rows])

    def joined(self, more: "Cells") -> "Cells":
        """Add more rows below. Columns are matched by name, and no column is lost."""
        lines = np.concatenate([self.lines, more.lines])
        if not more.names:
            rows = np.concatenate([self.rows, np.full(len(more.rows), _NO_ROW)])
            return replace(self, rows=rows, lines=lines)
        upper, lower = self.by_name(), more.by_name()
        names = tuple(upper | lower)
        columns = tuple(
            upper.get(name, [""] * len(self.rows)) + lower.get(name, [""] * len(more.rows))
            for name in names
        )
        id_name = self.id_name or more.id_name
        rows = np.arange(len(lines))
        return replace(self, names=names, columns=columns, rows=rows, lines=lines, id_name=id_name)

    def with_columns(self, names: list[str], columns: list[list[str]]) -> "Cells":
        """Add more columns, each at its place in the original table if it had one."""
        own = [self.column(index) for index in range(len(self.names))]
        places = {name: place for place, name in enumerate(self.order)}
        named = sorted(
            zip([*names, *self.names], [*columns, *own], strict=True),
            key=lambda pair: places.get(pair[0], len(places)),
        )
        return replace(
            self,
            names=tuple(name for name, _ in named),
            columns=tuple(cells for _, cells in named),
            rows=np.arange(len(self.rows)),
        )


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """Rows to be classified, each with every cell that it came with."""

    features: Floats  # (m, d) in the user's units, NaN where there is no number
    cells: Cells
    faults: np.ndarray  # (m,) why a row's cells are not trusted, in English, or ""
    sources: np.ndarray  # (m,) the name of its table, or "" for that of the labelled points

    def __len__(self) -> int:
        return len(self.features)

    def take(self, rows: Ints | Flags) -> "Unlabelled":
        """Return these rows alone."""
        return Unlabelled(
            self.features[rows], self.cells.take(rows), self.faults[rows], self.sources[rows]
        )

    def joined(self, more: "Unlabelled") -> "Unlabelled":
        """Add more rows below."""
        return Unlabelled(
            np.concatenate([self.features, more.features]),
            self.cells.joined(more.cells),
            np.concatenate([self.faults, more.faults]),
            np.concatenate([self.sources, more.sources]),
        )
