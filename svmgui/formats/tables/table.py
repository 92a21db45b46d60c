"""A table that has been read, and the points that a choice of its columns gives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from svmgui.core.limits import check_features, check_limits
from svmgui.formats.tables.cells.column import Column
from svmgui.formats.tables.cells.grid import Grid, Role, is_blank
from svmgui.formats.tables.cells.names import (
    INDEX_NAME,
    ColumnName,
    find_column,
    find_name,
    has_own_names,
)
from svmgui.formats.tables.cells.numbers import decimal_marks, is_numeric, parse_numbers
from svmgui.formats.tables.cells.units import name_with_unit, shared_unit, without_unit
from svmgui.formats.tables.cells.words import (
    cell_text,
    is_missing,
    listed,
    lookalike_notes,
    parse_labels,
    quoted,
)
from svmgui.formats.tables.choice import (
    NO_COLUMN,
    Candidate,
    Choice,
    choose_axes,
    likely_labels,
    named_label,
)
from svmgui.formats.tables.footer import count_data_rows
from svmgui.formats.tables.profile import Likeness, Profile, profile
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError

_SAMPLE = 100  # Rows at the top of a column, and as many again from all over it.


@dataclass(frozen=True)
class Points:
    """The labelled points of a table, and how they were read."""

    X: Floats  # (n, 2), or (n, d) if features were asked for
    labels: Labels  # (n,) int64 or str
    notes: list[str]  # The choice of columns, and then what was assumed or skipped.
    columns: tuple[str, ...]  # The features' names, and then the label's.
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
        self.row_count, notes = count_data_rows(grid.columns, self._lines)
        if not self.row_count:
            raise SvmguiError("The table has no rows of data.")
        grid.notes += notes
        self._lines = self._lines[: self.row_count]
        self._has_header = any(grid.names)
        self._marked_label = kept.index(grid.label) if grid.label in kept else None
        self.names: list[str] = []
        self._columns: list[Column] = []
        self._units: list[str] = []
        self._samples: list[list[str]] = []  # Without units.
        self._profiles: list[Profile] = []
        self._parsed: dict[int, tuple[Floats, list[str]]] = {}
        self._encoded: dict[int, tuple[list[str], Ints]] = {}
        for place, index in enumerate(kept):
            # A wide table is sampled thinly, except at its ends, where the label usually is.
            is_at_an_end = place < 2 or place == len(kept) - 1
            size = _SAMPLE if is_at_an_end else max(10, min(_SAMPLE, 5000 // len(kept)))
            name = grid.names[index] or grid.stand_ins.get(index, "")
            self._add_column(name, grid.columns[index], grid.roles.get(index), size)

    def _add_column(self, name: str, column: Column, role: Role | None, sample_size: int) -> None:
        column.length = self.row_count
        sample = column.sample(sample_size)
        unit = "" if role is Role.CATEGORY else shared_unit(sample)
        if unit and not is_numeric(without_unit(sample, unit)):
            unit = ""
        sample = without_unit(sample, unit)
        shown = name or f"column {len(self.names) + 1}"
        lacks_its_name = self._has_header and not name and not self.names
        self._profiles.append(profile(shown, sample, role, lacks_its_name=lacks_its_name))
        self.names.append(name_with_unit(shown, unit))
        self._columns.append(column)
        self._units.append(unit)
        self._samples.append(sample)

    def head(self, n: int) -> list[list[str]]:
        """The first rows, as text."""
        rows = range(min(n, self.row_count))
        return [[cell_text(column[row]) for column in self._columns] for row in rows]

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

    def choose_like(self, names: Sequence[str]) -> Choice:
        """The columns for a test set, whose training points have this x, y and label."""
        x_name, y_name, label_name = names
        x, y = self._find_axes([x_name, y_name])
        if x is not None and y is not None:
            label = find_name(self.names, label_name)
            return self._guess(x, y, None if label in (x, y) else label)
        choice = self.choose()
        if self._has_header and has_own_names(names):
            note = f"The table lacks the training points' columns {listed([x_name, y_name])}."
            return replace(choice, doubtful=True, note=note)
        return choice

    def guess(self, x: ColumnName, y: ColumnName, label: ColumnName) -> Choice:
        """As `choose`, but without trying the choice on every row."""
        return self._guess(*(find_column(self.names, wanted) for wanted in (x, y, label)))

    def _guess(self, x: int | None, y: int | None, label: int | None) -> Choice:
        profiles = self._profiles
        known = self._known_label(x, y) if label is None else label
        labels = likely_labels(profiles, x, y) if known is None else [known]
        label = labels[0] if labels else None
        x, y = choose_axes(profiles, x, y, label, avoid_flags=True)
        if label is None:
            raise SvmguiError(f"There is no column of classes, only {listed(self.names)}.")
        if len(labels) > 1:
            best, second = (quoted(self.names[index]) for index in labels)
            note = f"Took {best} for the label, but {second} is about as likely."
            return Choice(x, y, label, doubtful=True, note=note)
        fewest = min(profiles[x].distinct, profiles[y].distinct)
        is_obvious = profiles[label].is_text or (
            label == 2 and profiles[label].is_discrete and profiles[label].distinct <= fewest
        )
        return Choice(x, y, label, doubtful=known is None and not is_obvious)

    def _known_label(self, x: int | None, y: int | None) -> int | None:
        if self._marked_label not in (None, x, y):
            return self._marked_label
        return named_label(self._profiles, (x, y))

    def with_features(self, choice: Choice, features: Sequence[int]) -> Choice:
        """The same label, with one or more columns as the features."""
        x, *rest = features
        return replace(choice, x=x, y=rest[0] if rest else NO_COLUMN, others=tuple(rest[1:]))

    def candidates(self, label: int) -> list[Candidate]:
        """Every column of numbers but the label."""
        return [
            Candidate(
                index,
                self.names[index],
                "an ID" if column.is_id or column.counts_up else "",
                can_log=not (self._numbers(index)[0] <= 0).any(),
                gaps=int(np.isnan(self._numbers(index)[0]).sum()),
            )
            for index, column in enumerate(self._profiles)
            if column.is_coordinate and index != label
        ]

    def points(self, choice: Choice) -> Points:
        """The rows that have a value in every chosen column."""
        chosen = *choice.features, choice.label
        X, usable, notes = self._coordinates(choice.features, choice.label)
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
        names = [self.names[index] for index in chosen]
        *features, label = names
        said = f"The features are {listed(features)}, and the label is {quoted(label)}."
        if len(features) == 2:
            x, y = map(quoted, features)
            said = f"x is {x}, y is {y} and the label is {quoted(label)}."
        notes = [said, *filter(None, [choice.note]), *notes]
        notes += lookalike_notes({str(name) for name in classes})
        is_nameless = not self._has_header and not self._grid.omits_zeros
        if is_nameless and len(self.names) == 3 and choice.x < choice.y:
            x = name_with_unit("x", self._units[choice.x])
            y = name_with_unit("y", self._units[choice.y])
            names = [x, y, "class"]
        return Points(X, classes[position].take(codes), notes, tuple(names), self._lines[usable])

    def coordinates(
        self, names: list[str], x: ColumnName, y: ColumnName
    ) -> tuple[Floats, list[str]]:
        """One (x, y) a row, NaN where unusable, from the columns that a model calls `names`."""
        check_limits(self.row_count, 0)
        xi, yi = find_column(self.names, x), find_column(self.names, y)
        named_x, named_y = self._find_axes(names)
        if None not in (named_x, named_y) or (xi, yi).count(None) == 1:
            xi = named_x if xi is None else xi
            yi = named_y if yi is None else yi
        if xi is None or yi is None:
            if self._has_header and has_own_names(names):
                raise SvmguiError(
                    f"The model's columns are {listed(names)}, but the table has"
                    f" {listed(self.names)}. Pass --x and --y to say which to use."
                )
            # A few rows to predict may well share their x.
            xi, yi = choose_axes(self._profiles, xi, yi, self._any_label(xi, yi), avoid_flags=False)
        X, usable, notes = self._coordinates((xi, yi))
        X[~usable] = np.nan
        said = f"x is {quoted(self.names[xi])} and y is {quoted(self.names[yi])}."
        return X, [said, *notes, *self._skipped(usable, (xi, yi), "No prediction for")]

    def _find_axes(self, names: Sequence[str]) -> list[int | None]:
        """The columns with these two names. An index that a LIBSVM file omits is all zeros."""
        for name in names:
            if self._grid.omits_zeros and INDEX_NAME.fullmatch(name) and name not in self.names:
                zeros = Column()
                zeros.add(["0"] * self.row_count)
                self._add_column(name, zeros, None, _SAMPLE)
        known = self.names
        if self._grid.omits_zeros and not any(map(INDEX_NAME.fullmatch, names)):
            known = [f"column {number}" for number in range(1, len(self._grid.names))]
        return [find_name(known, name) for name in names] or [None, None]

    def _any_label(self, x: int | None, y: int | None) -> int | None:
        """The label, in a table that need not have one."""
        known = self._known_label(x, y)
        if known is not None or self.row_count < 4:
            return known
        labels = likely_labels(self._profiles, x, y)
        return next((i for i in labels if self._profiles[i].likeness is Likeness.CLASSES), None)

    def _coordinates(self, features: Sequence[int], *label: int) -> tuple[Floats, Flags, list[str]]:
        if len({*features, *label} & set(range(len(self.names)))) < len(features) + len(label):
            raise SvmguiError("x, y and the label must be different columns of the table.")
        check_features(len(features))
        parsed = [self._numbers(index) for index in features]
        usable = ~np.logical_or.reduce([np.isnan(values) for values, _ in parsed])
        if self._grid.faults:
            usable &= ~np.isin(self._lines, list(self._grid.faults))
        notes = [*self._grid.notes, *(note for _, own in parsed for note in own)]
        return np.column_stack([values for values, _ in parsed]), usable, notes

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
            column = self._columns[index]
            if unit := self._units[index]:
                column = Column()
                column.add(without_unit(self._columns[index], unit))
            values, notes = parse_numbers(column, marks, self._lines)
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
        if len(cells) > max(3, 0.8 * rows) and not self._profiles[index].is_discrete:
            raise SvmguiError(f"{name} holds measurements, not classes. Name the label column.")
        if max(map(len, cells)) > 200:  # Every point's label takes the room of the longest.
            raise SvmguiError(f"A label in {name} is longer than the limit of 200 characters.")
        return classes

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
        features = chosen[: max(len(chosen) - 1, 2)]
        index = next((i for i in features if np.isnan(self._numbers(i)[0][row])), chosen[-1])
        cell = self._columns[index][row].strip()
        return f"line {line}, {quoted(self.names[index])} is {quoted(cell) if cell else 'empty'}"
