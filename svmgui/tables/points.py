"""The labelled points that a choice of a table's columns gives, with notes on the reading."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.limits import check_limits, check_values
from svmgui.core.plane import Plane
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import plural, refused, tr
from svmgui.tables.choice import ColumnChoice, guess_columns
from svmgui.tables.kinds import GIVES_AWAY, group_of
from svmgui.tables.numbers import name_with_unit
from svmgui.tables.rows import Cells, Unlabelled
from svmgui.tables.table import Table
from svmgui.tables.words import (
    cell_text,
    first_of,
    listed,
    lookalike_notes,
    parse_labels,
    quoted,
)

_MOST_NAMED = 10  # Rows in a note.


@dataclass(frozen=True)
class Points:
    """The labelled points of a table, and how they were read."""

    X: Floats  # (n, 2), or (n, d) if features were asked for
    labels: Labels  # (n,) int64 or str
    notes: list[str]  # The choice of columns, and then what was assumed or skipped.
    columns: tuple[str, ...]  # The features' names, and then the label's.
    lines: Ints  # (n,) Each point's line in its file: or its sheet row, or its record from 1.
    cells: Cells | None = field(default=None, repr=False)  # Of the other columns.
    unlabelled: Unlabelled | None = field(default=None, repr=False)  # Rows with no label.
    values: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # Of each text feature.
    lost: Counter[str] = field(default_factory=Counter)  # Skipped rows by label; "" if unknown.

    @property
    def inputs(self) -> Columns:
        """The description of the features. A text is in X as its index among the `values`."""
        names = self.columns[:-1]
        return Columns(tuple(map(self.values.get, range(len(names)))), names)

    @property
    def groups(self) -> Ints | None:
        """An (n,) number for each point's subject, if a column of the table names the subjects."""
        return self.cells.subjects if self.cells else None


def points_of(
    table: Table, choice: ColumnChoice, plane: Plane | None = None, *, keeps_gaps: bool = False
) -> Points:
    """Return the rows that have a label and, unless it `keeps_gaps`, every feature.

    With a `plane`, these are the rows that have a place on it, and its text columns are text.
    """
    features, label = choice.features, choice.label
    _check(table, choice)
    inputs = _inputs(table, choice, plane)
    keeps_gaps = plane.is_mixed if plane else keeps_gaps
    values, notes = table.values(features, inputs, keeps_gaps=keeps_gaps)
    labelled = table.has_value(label)
    gaps = np.isnan(values.T, order="C")
    places = plane.used if plane and plane.kind == "pair" else slice(None)
    places = slice(0) if keeps_gaps else places
    needed = np.array(features)[places].tolist()
    usable = labelled & ~gaps[places].any(axis=0) & ~table.is_faulty
    if not usable.any():
        reason = _why(table, 0, needed, label)
        if len(features) == 2:
            raise refused("No row has a usable x, y and label: {reason}.", reason=reason)
        raise refused("No row has every feature and a label: {reason}.", reason=reason)
    is_void: Flags = np.logical_and.reduce(gaps)
    if keeps_gaps:
        is_void = table.blank_among(is_void) | table.is_faulty
    lacks_label = ~labelled & ~is_void
    blank = np.flatnonzero(lacks_label)
    is_lost = ~(usable | lacks_label)
    skipped = np.flatnonzero(is_lost & ~table.blank_among(is_lost))
    notes += [_skipped(table, skipped, needed, label), _without_label(table, blank)]
    cells, codes = table.label_codes(label)
    is_trusted = labelled & ~table.is_faulty
    lost = Counter(cell_text(cells[codes[row]]) if is_trusted[row] else "" for row in skipped)
    X = values
    if not usable.all():
        X, codes = X[usable], codes[usable]
    check_limits(len(X), 0)
    present = np.flatnonzero(np.bincount(codes))
    classes = _classes(table, [cells[code] for code in present], label, len(X))
    position = np.zeros(len(cells), dtype=np.intp)
    position[present] = np.arange(len(present))
    notes = [_said_with_label(table, features, label, bool(inputs.text)), choice.note, *notes]
    notes += lookalike_notes({str(name) for name in classes})

    names, chosen = _names_for(table, choice), (*features, label)
    others = table.cells(np.flatnonzero(usable), names, without=chosen)
    if (group := group_of(table, label)) is not None and group not in chosen:
        others = replace(others, group_name=names[group])
    reasons = dict(choice.left_out) | dict.fromkeys(choice.give_aways, GIVES_AWAY)
    others = replace(others, reasons={names[index]: why for index, why in reasons.items()})
    return Points(
        X,
        classes[position].take(codes),
        list(filter(None, [*notes, others.group_note()])),
        tuple(names[index] for index in chosen),
        others.lines,
        others,
        table.unlabelled(blank, values[blank], names) if len(blank) else None,
        inputs.text,
        lost,
    )


def _inputs(table: Table, choice: ColumnChoice, plane: Plane | None) -> Columns:
    """Describe the features. A plane's values keep their indices."""
    text = {place: () for place, index in enumerate(choice.features) if index in choice.text}
    values: list[tuple[str, ...] | None] = [None] * len(choice.features)
    for place, known in (plane.inputs.text if plane else text).items():
        index = choice.features[place]
        values[place] = own = table.text_values(index, known)
        check_values(table.names[index], len(own) - len(known))
    return Columns(tuple(values))


def choose_columns(table: Table) -> ColumnChoice:
    """Choose as `guess_columns` does, and say whether the choice is in doubt."""
    return doubted(table, guess_columns(table, None, None, None))


def doubted(table: Table, choice: ColumnChoice) -> ColumnChoice:
    """Doubt a choice of two columns, unless the whole table is read without a note."""
    try:
        is_plain = len(table.names) == 3 and len(points_of(table, choice).notes) == 1
    except SvmguiError:
        is_plain = False
    return replace(choice, doubtful=choice.doubtful or not is_plain)


def _check(table: Table, choice: ColumnChoice) -> None:
    chosen = (*choice.features, choice.label)
    if not all(0 <= index < len(table.names) for index in chosen):
        raise refused("x, y and the label must be different columns of the table.")
    if table.given_group in chosen:
        raise refused(
            "{name} is the group, so it cannot also be a feature or the label.",
            name=quoted(table.names[table.given_group or 0]),
        )
    index, times = Counter(chosen).most_common(1)[0]
    name = quoted(table.names[index])
    if times > 1 and index == choice.label:
        raise refused(
            "{name} is both a feature and the label: they must be different columns.", name=name
        )
    if times > 1:
        raise refused("{name} is given twice: they must be different columns.", name=name)


def _names_for(table: Table, choice: ColumnChoice) -> list[str]:
    """Return every column's name. Three columns with no names are called x, y and class."""
    names = list(table.names)
    is_nameless = not table.has_header and not table.grid.omits_zeros
    if is_nameless and len(names) == 3 and choice.y is not None and choice.x < choice.y:
        names[choice.x] = name_with_unit("x", table.profiles[choice.x].unit)
        names[choice.y] = name_with_unit("y", table.profiles[choice.y].unit)
        names[choice.label] = "class"
    return names


def _classes(table: Table, cells: list[str], index: int, rows: int) -> Labels:
    name = quoted(table.names[index])
    try:
        if len(cells) > 5000:  # No use in comparing so many spellings.
            check_limits(0, len(cells))
        classes = parse_labels([cell_text(cell) for cell in cells])
        check_limits(0, len(set(classes.tolist())))
    except SvmguiError as error:
        raise refused(
            "{refusal} Is {name} the right column for the label?", refusal=error, name=name
        ) from None
    if len(cells) > max(3, 0.8 * rows) and not table.profiles[index].is_discrete:
        raise refused("{name} holds measurements, not classes. Name the label column.", name=name)
    if max(map(len, cells)) > 200:  # Every point's label takes the room of the longest.
        raise refused("A label in {name} is longer than the limit of 200 characters.", name=name)
    return classes


def _said_with_label(table: Table, features: Sequence[int], label: int, has_text: bool) -> str:
    names = [table.names[index] for index in features]
    label_name = quoted(table.names[label])
    if len(names) == 1:
        name = listed(names)
        return tr("The feature is {name} and the label is {label}.", name=name, label=label_name)
    if len(names) == 2 and not has_text:
        x, y = map(quoted, names)
        return tr("x is {x}, y is {y} and the label is {label}.", x=x, y=y, label=label_name)
    return tr(
        "The {count:,} features are {names} and the label is {label}.",
        count=len(names),
        names=listed(names),
        label=label_name,
    )


def _skipped(table: Table, rows: Ints, features: Sequence[int], label: int) -> str:
    """Return a note that counts these skipped rows, and names the first."""
    if not len(rows):
        return ""
    reasons = first_of(len(rows), [_why(table, row, features, label) for row in rows[:_MOST_NAMED]])
    return plural(
        "Skipped {count:,} row: {reasons}.",
        "Skipped {count:,} rows: {reasons}.",
        len(rows),
        reasons=reasons,
    )


def _without_label(table: Table, rows: Ints) -> str:
    """Return a note on these rows to classify, if there are any."""
    if not len(rows):
        return ""
    first = [tr("line {line}", line=line) for line in table.lines[rows[:_MOST_NAMED]]]
    return plural(
        "{count:,} row has no label, so it is kept for classifying only: {lines}.",
        "{count:,} rows have no label, so they are kept for classifying only: {lines}.",
        len(rows),
        lines=first_of(len(rows), first),
    )


def _why(table: Table, row: int, features: Sequence[int], label: int) -> str:
    """Name the line of a row that is not usable, and its first cell at fault."""
    line = int(table.lines[row])
    if line in table.grid.faults:
        return tr("line {line}, {fault}", line=line, fault=table.grid.faults[line])
    index = next((i for i in features if np.isnan(table.numbers(i)[0][row])), label)
    name = quoted(table.names[index])
    if cell := table.columns[index][row].strip():
        return tr("line {line}, {column} is {cell}", line=line, column=name, cell=quoted(cell))
    return tr("line {line}, {column} is empty", line=line, column=name)
