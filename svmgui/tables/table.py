"""A table that has been read: its columns' names, text, numbers and gaps, and a profile of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from copy import copy
from enum import IntEnum
from functools import cached_property
from itertools import count
from operator import indexOf
from typing import Any, Literal

import numpy as np

from svmgui.core.columns import UNSEEN, Columns
from svmgui.core.limits import MAX_CLASSES, check_features
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import in_english, plural, refused, tr
from svmgui.tables.grid import Column, Grid, Role, is_blank
from svmgui.tables.numbers import (
    decimal_marks,
    is_numeric,
    name_with_unit,
    parse_numbers,
    shared_unit,
    without_unit,
)
from svmgui.tables.rows import Cells, Unlabelled
from svmgui.tables.words import (
    INDEX_NAME,
    ColumnName,
    cell_text,
    clean,
    find_column,
    find_name,
    is_label_name,
    is_missing,
    parse_labels,
    plain_spelling,
    quoted,
    value_meaning,
)

_SAMPLE = 100  # Rows at the top of a column, and as many again from all over it.
_SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?|sum(me)?|gesamt|somme|mean|average|mittelwert|moyenne"
    r"|合计|总计) ?:?"
)
_ID_NAME = re.compile(
    r"(?i:(.*[ _.])?id|index|idx|no\.?|nr\.?|#|row(names?)?|obs|unnamed: 0)"
    r"|.*[a-z](Id|ID)|.*[\u4e00-\u9fff](?i:id)|.*[编編序学學][号號]"
)
_SUBJECT_NAME = re.compile(
    r"(?i:(subj(ect)?|patient|speaker|participant|person)([ _.]?(name|no\.?|nr\.?|number|code))?)"
    r"|(?i:(.*[ _.])?id)|.*[a-z](Id|ID)|(?i:(subj(ect)?|patient|user)id)"
    r"|受试者|被试|患者|病人|说话人|.*[\u4e00-\u9fff](?i:id)|.*[编編学學][号號]"
)
# A plain "weight" is more often a measurement.
_WEIGHT_NAME = re.compile(r"(?i)(sample|sampling|case|row|instance)[ _.]?weights?|样本权重")
_WHOLE = re.compile(r"[-+−]?\d+([.,]0*)?([eE]\+?0+)?|\d\.\d0*[eE]\+?01")  # As NumPy writes 12.
_SERIAL_NUMBER = re.compile(r"\d{6,}(?<!00)")  # Prices are as large, but round.


class Likeness(IntEnum):
    """How much a column's values look like classes, from least to most."""

    NONE = 0
    ALL_DIFFERENT = 1
    FEW_FRACTIONS = 2
    SOME_REPEAT = 3
    ONE_CLASS = 4
    CLASSES = 5


class Profile:
    """The evidence, from a sample of its cells, on which a column is chosen as an axis or label."""

    def __init__(self, name: str, sample: list[str], role: Role | None, names_rows: bool) -> None:
        """`names_rows` is true below the gap that R and pandas leave in a header."""
        self.name = name  # Without a unit that the cells carry.
        unit = "" if role is Role.CATEGORY else shared_unit(sample)
        self.unit = unit if unit and is_numeric(without_unit(sample, unit)) else ""
        self.sample = sample = without_unit(sample, self.unit)
        cells = [cell.strip() for cell in sample if not is_missing(cell)]
        self.is_ignored = role is Role.IGNORED
        self.is_text = role is Role.CATEGORY or not is_numeric(sample)
        is_whole = not self.is_text and _mostly_match(_WHOLE, set(cells))
        self.is_discrete = self.is_text or is_whole

        is_named_subject = bool(_SUBJECT_NAME.fullmatch(name))
        is_named_id = bool(_ID_NAME.fullmatch(name)) or is_named_subject or names_rows
        self.is_id = self.is_discrete and is_named_id and not is_label_name(name)
        self.names_subjects = self.is_id and is_named_subject  # Equal values are of one subject.
        self.is_weight = bool(_WEIGHT_NAME.fullmatch(name))  # It says how much each row counts.
        self.counts_up = _counts_up(sample[:50])  # 1, 2, 3 and so on.
        # Large whole numbers, most of them different.
        self.is_serial = all(map(str.isdecimal, cells)) and _mostly_match(_SERIAL_NUMBER, cells)

        counts = Counter(parse_labels(cells).tolist() if is_whole else cells)  # +1 and 1.0 are 1.
        self.distinct = len(counts)
        self.is_flag = len(counts) <= 2 and len(cells) > 2 * len(counts)  # It draws just two lines.
        self.is_well_filled = 1 not in counts.values()  # No value stands alone.
        self.likeness = self._likeness(len(cells))

    def _likeness(self, filled: int) -> Likeness:
        """Judge the column as classes. `filled` is the number of sampled cells with a value."""
        is_few = 0 < self.distinct <= min(MAX_CLASSES, (filled + 1) // 2)
        is_few = is_few and 2 * filled > len(self.sample)
        if not self.is_discrete:
            return Likeness.FEW_FRACTIONS if is_few else Likeness.NONE
        if is_few:
            return Likeness.CLASSES if self.distinct > 1 else Likeness.ONE_CLASS
        if self.distinct < min(filled, MAX_CLASSES + 1):
            return Likeness.SOME_REPEAT
        return Likeness.ALL_DIFFERENT if filled and not self.is_id else Likeness.NONE

    @property
    def is_coordinate(self) -> bool:
        """Whether the column holds numbers that may be put on an axis."""
        return not (self.is_text or self.is_ignored)

    @property
    def is_measurement(self) -> bool:
        """Whether the column holds numbers, and is named neither as an ID nor as row weights."""
        return self.is_coordinate and not (self.is_id or self.is_weight)


class Table:
    """Named columns of text cells. A column is parsed when it is first wanted."""

    def __init__(self, grid: Grid, header: bool | None) -> None:
        self.encoding, self.sheet, self.sheets = grid.encoding, grid.sheet, grid.sheets
        # For `read_table` to read the same again.
        self.form: dict[str, Any] = {
            "sheet": self.sheet,
            "encoding": self.encoding,
            "header": header,
        }
        self.grid = grid
        runs = [np.arange(r.start, r.stop) if isinstance(r, range) else r for r in grid.line_runs]
        self.lines: Ints = np.concatenate([np.arange(0), *runs]).astype(np.int64, copy=False)
        kept = [i for i, cells in enumerate(grid.columns) if grid.names[i] or not is_blank(cells)]
        self.row_count = _count_data_rows(grid, self.lines)
        if not self.row_count:
            raise refused("The table has no rows of data.")
        self.lines = self.lines[: self.row_count]
        self.has_header = any(grid.names)
        self.marked_label = kept.index(grid.label) if grid.label in kept else None
        self.names: list[str] = []
        self.columns: list[Column] = []
        self.profiles: list[Profile] = []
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
        names_rows = self.has_header and not name and not self.names
        name = name or f"column {len(self.names) + 1}"
        profile = Profile(name, column.sample(sample_size), role, names_rows)
        self.names.append(name_with_unit(name, profile.unit))
        self.columns.append(column)
        self.profiles.append(profile)

    def grouped_by(self, wanted: ColumnName | Literal[False]) -> "Table":
        """Return the same table with this column as its group. None guesses; False takes none."""
        table = copy(self)
        table.form = self.form | {"group": wanted}
        return table

    @property
    def given_group(self) -> int | None:
        """The column that the user named as the group, if they named one."""
        wanted = self.form.get("group")
        return None if wanted is False else find_column(self.names, wanted)

    def head(self, n: int) -> list[list[str]]:
        """Return the first n rows, as text."""
        rows = range(min(n, self.row_count))
        return [[cell_text(column[row]) for column in self.columns] for row in rows]

    def find_names(self, names: Sequence[str]) -> list[int | None]:
        """Return the column of each name, or None. An index that a LIBSVM file omits is zeros."""
        for name in names:
            if self.grid.omits_zeros and INDEX_NAME.fullmatch(name) and name not in self.names:
                self._add_column(name, Column(["0"] * self.row_count), None, _SAMPLE)
        known = self.names
        if self.grid.omits_zeros and not any(map(INDEX_NAME.fullmatch, names)):
            known = [f"column {number}" for number in range(1, len(self.grid.names))]
        return [find_name(known, name) for name in names]

    def numbers(self, index: int) -> tuple[Floats, list[str]]:
        """Return a column's values, with NaN where there is none, and notes on what was assumed."""
        if index not in self._parsed:
            column, profile = self.columns[index], self.profiles[index]
            marks, assumed = decimal_marks(profile.sample), []
            if not marks and self.sheet is None:  # A workbook's stored numbers prove nothing.
                marks = self._decimal_marks
            if not marks and self.grid.separator == ";" and "," in "".join(profile.sample):
                marks = {","}  # Spreadsheets use semicolons where the comma is the decimal mark.
                name = quoted(self.names[index])
                assumed = [tr("Took the commas in {column} for decimal marks.", column=name)]
            if profile.unit:
                column = Column(without_unit(column, profile.unit))
            values, notes = parse_numbers(column, marks, self.lines)
            self._parsed[index] = values, assumed + notes
        return self._parsed[index]

    def label_codes(self, index: int) -> tuple[list[str], Ints]:
        """Return a column's distinct cells, and each row's index among them."""
        if index not in self._encoded:
            column = self.columns[index]
            seen: dict[str, int] = defaultdict(count().__next__)
            codes = np.fromiter(map(seen.__getitem__, column), np.intp, column.length)
            self._encoded[index] = list(seen), codes
        return self._encoded[index]

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The decimal marks that any column of numbers proves."""
        return decimal_marks(cell for p in self.profiles if p.is_coordinate for cell in p.sample)

    def has_value(self, index: int) -> Flags:
        """Flag the rows in which a column of classes has no gap."""
        cells, codes = self.label_codes(index)
        return np.array([not is_missing(cell) for cell in cells]).take(codes)

    @property
    def is_faulty(self) -> Flags:
        """Flag the rows whose cells may have shifted."""
        return np.isin(self.lines, list(self.grid.faults))

    def blank_among(self, rows: Flags) -> Flags:
        """Flag those of the flagged rows that hold nothing at all."""
        blank, places = rows.copy(), np.flatnonzero(rows).tolist()
        blank[rows] = [is_blank(cells[row] for cells in self.columns) for row in places]
        return blank

    def text_values(self, index: int, known: Sequence[str] = ()) -> tuple[str, ...]:
        """Return the `known` values and then a column's others, each in its commonest spelling."""
        cells, codes = self.label_codes(index)
        counts: Counter[str] = Counter()
        for cell, times in zip(cells, np.bincount(codes).tolist(), strict=True):
            if not is_missing(cell) and (text := cell_text(cell)):
                counts[plain_spelling(text)] += times
        others = {*counts, *known} - {"-"}
        if len(others) > 1 and "+" not in others:  # a dash is then a gap, as among numbers
            del counts["-"]
        rarest_first = sorted(counts, key=lambda text: (counts[text], text))
        spellings = {value_meaning(text): text for text in rarest_first}
        for value in known:
            spellings.pop(value_meaning(value), None)
        return (*known, *sorted(spellings.values()))

    def text_codes(self, index: int, values: Sequence[str]) -> Floats:
        """Return each row's index among the values: UNSEEN for any other, and NaN for a gap."""
        exact = {"": np.nan, "-": np.nan} | {value: code for code, value in enumerate(values)}
        alike = {value_meaning(clean(value)): code for code, value in enumerate(values)}

        def code_of(cell: str) -> float:
            if is_missing(cell):  # unless a model from Python has a value such as "NA"
                return exact.get(cell.strip(), np.nan)
            text = cell_text(cell)
            return exact.get(text, alike.get(value_meaning(text), UNSEEN))

        cells, codes = self.label_codes(index)
        return np.array([*map(code_of, cells)], float)[codes]

    def _stray_words(self, index: int) -> list[str]:
        """Return a note on the cells of a column of numbers that are neither numbers nor gaps."""
        if not (gaps := np.isnan(self.numbers(index)[0])).any():
            return []
        cells, codes = self.label_codes(index)
        rows = np.flatnonzero(gaps & self.has_value(index) & ~self.is_faulty)
        if not len(rows):
            return []
        note = plural(
            "{column} holds numbers, so {cell} on line {line} counts as a gap.",
            "{column} holds numbers, so {count:,} cells such as {cell} on line {line} count as"
            " gaps.",
            len(rows),
            column=quoted(self.names[index]),
            cell=quoted(cells[codes[rows[0]]].strip()),
            line=self.lines[rows[0]],
        )
        return [note]

    def values(
        self, features: Sequence[int], inputs: Columns, *, keeps_gaps: bool
    ) -> tuple[Floats, list[str]]:
        """Return (rows, features) values, with NaN where no cell can be trusted, and notes."""
        check_features(len(features))
        columns, notes = [], []
        for index, values in zip(features, inputs.values, strict=True):
            if values is None:
                numbers, assumed = self.numbers(index)
                notes += assumed + (self._stray_words(index) if keeps_gaps else [])
            columns.append(numbers if values is None else self.text_codes(index, values))
        X = np.column_stack(columns)
        X[self.is_faulty] = np.nan
        if len(notes) > 10:
            notes[10:] = [
                tr("There are {count:,} more such notes on other columns.", count=len(notes) - 10)
            ]
        return X, [*self.grid.notes, *notes]

    def cells(self, rows: Ints, names: Sequence[str], without: Sequence[int] = ()) -> Cells:
        """Return the text of these rows. `names` has a name for each column of the table."""
        left_out = set(without)
        kept = [index for index in range(len(names)) if index not in left_out]
        naming = self._naming_column(kept)
        return Cells(
            names=tuple(names[index] for index in kept),
            columns=tuple(self.columns[index] for index in kept),
            rows=rows,
            lines=self.lines[rows],
            id_name=None if naming is None else names[naming],
            order=tuple(names),
        )

    def unlabelled(self, rows: Ints, features: Floats, names: Sequence[str]) -> Unlabelled:
        """Return these rows as rows to classify. `features` holds their values."""
        cells = self.cells(rows, names)
        # Projects and classified rows hold the faults, so they are kept in English.
        faults = [in_english(self.grid.faults.get(line, "")) for line in cells.lines.tolist()]
        return Unlabelled(features, cells, np.array(faults, object), np.full(len(rows), "", object))

    def _naming_column(self, among: list[int]) -> int | None:
        """Pick the column that names rows: an ID, else text that hardly repeats, else numbering."""
        profiles = self.profiles
        unique = [i for i in among if profiles[i].distinct > 0.9 * len(profiles[i].sample)]
        ids = [i for i in unique if profiles[i].is_id]
        real = [i for i in ids if not profiles[i].counts_up]
        names = [i for i in unique if profiles[i].is_text]
        return next(iter(real + names + ids), None)


def _mostly_match(pattern: re.Pattern[str], cells: Collection[str]) -> bool:
    """Whether the different cells that match the pattern are over half of all the cells."""
    return 2 * len(set(filter(pattern.fullmatch, cells))) > len(cells)


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.strip().isdecimal() and len(cell) < 19]
    return len(numbers) > max(2, len(cells) - 3) and all(
        number == expected for expected, number in enumerate(numbers, numbers[0])
    )


def _count_data_rows(grid: Grid, lines: Ints) -> int:
    """Return the number of rows above the footer, and note each summary in the footer."""
    for row in reversed(range(len(lines))):
        cells = [column[row] for column in grid.columns]
        words = [
            quoted(cell)
            for cell, column in zip(cells, grid.columns, strict=True)
            if row > 3 and _SUMMARY.fullmatch(cell.strip()) and indexOf(column, cell) == row
        ]
        if words:
            note = tr("Skipped line {line}, a summary: {cell}.", line=lines[row], cell=words[0])
            grid.notes.append(note)
        elif not is_blank(cells):
            return row + 1
    return 0
