"""A table that has been read, and the points that a choice of its columns gives."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count
from operator import indexOf

import numpy as np

from svmgui.core.arrays import Flags, Floats, Ints, Labels
from svmgui.core.errors import SvmguiError, check_limits
from svmgui.formats.tables import choice as choosing
from svmgui.formats.tables.choice import Choice, ColumnName, find_column, find_name
from svmgui.formats.tables.grid import Grid, is_blank
from svmgui.formats.tables.numbers import decimal_marks, parse_numbers
from svmgui.formats.tables.words import (
    cell_text,
    is_missing,
    listed,
    lookalike_notes,
    parse_labels,
    quoted,
)

_SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?|sum(me)?|gesamt|somme|mean|average|mittelwert|moyenne"
    r"|合计|总计) ?:?"
)


@dataclass(frozen=True)
class Points:
    X: Floats  # (n, 2)
    labels: Labels  # (n,) int64 or str
    notes: list[str]  # The choice of columns, and then what was assumed or skipped.
    columns: tuple[str, str, str]  # The names of x, y and the label.
    lines: Ints  # (n,) Each point's line in its file: or its sheet row, or its record from 1.


class Table:
    """Named columns of text cells."""

    def __init__(
        self, grid: Grid, encoding: str | None, sheet: str | None, sheets: list[str]
    ) -> None:
        self.encoding, self.sheet, self.sheets = encoding, sheet, sheets
        self._grid = grid
        runs = [np.arange(r.start, r.stop) if isinstance(r, range) else r for r in grid.line_runs]
        self._lines: Ints = np.concatenate([np.arange(0), *runs]).astype(np.int64, copy=False)
        kept = [i for i, cells in enumerate(grid.columns) if grid.names[i] or not is_blank(cells)]
        self._columns = [grid.columns[index] for index in kept]
        self._drop_footer()
        self.row_count = len(self._lines)
        if not self.row_count:
            raise SvmguiError("The table has no rows of data.")
        self._has_header = any(grid.names)
        self.names = [grid.names[index] or f"column {n}" for n, index in enumerate(kept, 1)]
        self._marked_label = kept.index(grid.label) if grid.label in kept else None
        size = max(10, min(100, 5000 // len(kept)))
        self._samples = [column.sample(size) for column in self._columns]
        self._profiles = [
            choosing.profile(
                name,
                sample,
                is_first_unnamed=self._has_header and index == kept[0] and not grid.names[index],
                is_ignored=index in grid.ignored,
            )
            for name, sample, index in zip(self.names, self._samples, kept, strict=True)
        ]
        self._parsed: dict[int, tuple[Floats, list[str]]] = {}
        self._encoded: dict[int, tuple[list[str], Ints]] = {}

    def head(self, n: int) -> list[list[str]]:
        """The first rows, as text."""
        return [[cell.strip() for cell in self._row(row)] for row in range(min(n, self.row_count))]

    def choose(
        self, x: ColumnName = None, y: ColumnName = None, label: ColumnName = None
    ) -> Choice:
        """The columns given, by name or by number from 1, and the likeliest for the rest."""
        choice = self.guess(x, y, label)
        try:
            is_plain = len(self.names) == 3 and len(self.points(choice).notes) == 1
        except SvmguiError:
            is_plain = False
        return replace(choice, doubtful=choice.doubtful or not is_plain)

    def guess(self, x: ColumnName, y: ColumnName, label: ColumnName) -> Choice:
        """As `choose`, but without trying the choice on every row."""
        profiles = self._profiles
        xi, yi, known = (find_column(self.names, wanted) for wanted in (x, y, label))
        known = self._known_label(xi, yi) if known is None else known
        li = choosing.guess_label(profiles, xi, yi) if known is None else known
        xi, yi = choosing.choose_axes(profiles, xi, yi, li)
        if li is None:
            raise SvmguiError(f"There is no column of classes, only {listed(self.names)}.")
        fewest = min(profiles[xi].distinct, profiles[yi].distinct)
        is_obvious = not profiles[li].is_coordinate or (
            li == 2 and profiles[li].is_discrete and profiles[li].distinct <= fewest
        )
        return Choice(xi, yi, li, known is None and not is_obvious)

    def _known_label(self, x: int | None, y: int | None) -> int | None:
        if self._marked_label not in (None, x, y):
            return self._marked_label
        return choosing.named_label(self._profiles, (x, y))

    def points(self, choice: Choice) -> Points:
        """The rows that have a value in all three columns."""
        chosen = choice.x, choice.y, choice.label
        X, usable, notes = self._coordinates(*chosen)
        cells, codes = self._label_codes(choice.label)
        missing = np.array([is_missing(cell) for cell in cells])
        if missing.any():
            usable &= ~missing[codes]
        if not usable.any():
            raise SvmguiError(f"No row has a usable x, y and label: {self._why(0, chosen)}.")
        notes += self._skipped(usable, chosen, "Skipped")
        if not usable.all():
            X, codes = X[usable], codes[usable]
        check_limits(len(X), 0)
        present = np.flatnonzero(np.bincount(codes))
        classes = self._classes([cells[code] for code in present], choice.label, len(X))
        position = np.zeros(len(cells), dtype=np.intp)
        position[present] = np.arange(len(present))
        x, y, label = (self.names[index] for index in chosen)
        notes.insert(0, f"x is {quoted(x)}, y is {quoted(y)} and the label is {quoted(label)}.")
        notes += lookalike_notes({str(name) for name in classes})
        if not self._has_header and len(self.names) == 3:
            x, y, label = "x", "y", "class"
        return Points(X, classes[position].take(codes), notes, (x, y, label), self._lines[usable])

    def coordinates(
        self, names: list[str], x: ColumnName, y: ColumnName
    ) -> tuple[Floats, list[str]]:
        """One (x, y) a row, NaN where unusable, from the columns that a model calls `names`."""
        check_limits(self.row_count, 0)
        xi, yi = find_column(self.names, x), find_column(self.names, y)
        found = [find_name(self.names, name) for name in names] or [None, None]
        assumed = []
        if None not in found or (xi, yi).count(None) == 1:
            xi, yi = found[0] if xi is None else xi, found[1] if yi is None else yi
        if xi is None or yi is None:
            label = self._known_label(xi, yi)
            if label is None:
                label = choosing.guess_label(self._profiles, xi, yi)
                label = (
                    None
                    if label is None or self._profiles[label].label_rank or self.row_count < 4
                    else label
                )
            candidates = choosing.coordinate_candidates(self._profiles, [label], 2)
            if self._has_header and choosing.has_own_names(names):
                if len(candidates) != 2:
                    raise SvmguiError(
                        f"The model's columns are {listed(names)}, but the table has"
                        f" {listed(self.names)}. Pass --x and --y to say which to use."
                    )
                # One name that does match settles the order.
                xi = found[0] if xi is None and found[0] != yi else xi
                yi = found[1] if yi is None and found[1] != xi else yi
                assumed = [f"The table lacks the model's columns {listed(names)}."]
            xi, yi = choosing.choose_axes(self._profiles, xi, yi, label)
        X, usable, notes = self._coordinates(xi, yi)
        X[~usable] = np.nan
        said = f"x is {quoted(self.names[xi])} and y is {quoted(self.names[yi])}."
        return X, [said, *assumed, *notes, *self._skipped(usable, (xi, yi), "No prediction for")]

    def _coordinates(self, x: int, y: int, *label: int) -> tuple[Floats, Flags, list[str]]:
        if len({x, y, *label} & set(range(len(self.names)))) < 2 + len(label):
            raise SvmguiError("x, y and the label must be different columns of the table.")
        (xs, x_notes), (ys, y_notes) = self._numbers(x), self._numbers(y)
        usable = ~(np.isnan(xs) | np.isnan(ys))
        if self._grid.faults:
            usable &= ~np.isin(self._lines, list(self._grid.faults))
        return np.column_stack([xs, ys]), usable, [*self._grid.notes, *x_notes, *y_notes]

    def _numbers(self, index: int) -> tuple[Floats, list[str]]:
        if index not in self._parsed:
            marks, assumed = decimal_marks(self._samples[index]), []
            if not marks and self.sheet is None:  # A workbook's stored numbers prove nothing.
                numeric = (
                    s for s, p in zip(self._samples, self._profiles, strict=True) if p.is_coordinate
                )
                marks = decimal_marks(cell for sample in numeric for cell in sample)
            if not marks and self._grid.separator == ";" and "," in "".join(self._samples[index]):
                marks = {","}  # Spreadsheets use semicolons where the comma is the decimal mark.
                assumed = [f"Took the commas in {quoted(self.names[index])} for decimal marks."]
            values, notes = parse_numbers(self._columns[index], marks, self._lines)
            self._parsed[index] = values, assumed + notes
        return self._parsed[index]

    def _label_codes(self, index: int) -> tuple[list[str], Ints]:
        """The distinct cells, and each row's index among them."""
        if index not in self._encoded:
            column = self._columns[index]
            seen: dict[str, int] = defaultdict(count().__next__)
            codes = np.fromiter(map(seen.__getitem__, column), np.intp, column.length)
            self._encoded[index] = list(seen), codes
        return self._encoded[index]

    def _classes(self, cells: list[str], index: int, rows: int) -> Labels:
        name = quoted(self.names[index])
        try:
            if len(cells) > 5000:  # No use in comparing so many spellings.
                check_limits(0, len(cells))
            classes = parse_labels([cell_text(cell) for cell in cells])
            check_limits(0, len(set(classes.tolist())))
        except SvmguiError as error:
            raise SvmguiError(f"{error} Is {name} the right column for the label?") from None
        if len(cells) == rows > 3 and not self._profiles[index].is_discrete:
            raise SvmguiError(f"{name} holds measurements, not classes. Name the label column.")
        if max(map(len, cells)) > 200:  # Every point's label takes the room of the longest.
            raise SvmguiError(f"A label in {name} is longer than the limit of 200 characters.")
        return classes

    def _row(self, row: int) -> list[str]:
        return [column[row] for column in self._columns]

    def _skipped(self, usable: Flags, chosen: tuple[int, ...], verb: str) -> list[str]:
        rows = [
            row
            for row in np.flatnonzero(~usable).tolist()
            if not is_blank(column[row] for column in self._columns)
        ]
        if not rows:
            return []
        reasons = "; ".join(self._why(row, chosen) for row in rows[:10])
        more = f"; and {len(rows) - 10:,} more" if len(rows) > 10 else ""
        return [f"{verb} {len(rows):,} row{'s' * (len(rows) > 1)}: {reasons}{more}."]

    def _why(self, row: int, chosen: tuple[int, ...]) -> str:
        line = int(self._lines[row])
        if line in self._grid.faults:
            return f"line {line}, {self._grid.faults[line]}"
        index = next((i for i in chosen[:2] if np.isnan(self._numbers(i)[0][row])), chosen[-1])
        cell = self._columns[index][row].strip()
        return f"line {line}, {quoted(self.names[index])} is {quoted(cell) if cell else 'empty'}"

    def _drop_footer(self) -> None:
        """Remove empty rows and totals from the end, where "Total" could pass for a class."""
        end = len(self._lines)
        while end:
            cells = self._row(end - 1)
            words = [
                cell
                for cell, column in zip(cells, self._columns, strict=True)
                if end > 4 and _SUMMARY.fullmatch(cell.strip()) and indexOf(column, cell) == end - 1
            ]
            if words:
                self._grid.notes.append(
                    f"Skipped line {self._lines[end - 1]}, a summary: {quoted(words[0])}."
                )
            elif not is_blank(cells):
                break
            end -= 1
        self._lines = self._lines[:end]
        for column in self._columns:
            column.length = end
