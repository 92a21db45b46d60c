"""What each column is for: the label, the group or a feature. The manual states these rules.

Start with `guess_columns`, for two columns, and `guess_features`, for any number.
"""

import re
from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.groups import groups_in_each_class
from svmgui.core.limits import MAX_CLASSES
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, joined_names, refused, tr, tr_in
from svmgui.tables.table import Likeness, Profile, Table
from svmgui.tables.words import (
    ColumnName,
    bare,
    cell_text,
    find_column,
    is_label_name,
    is_missing,
    listed,
    parse_labels,
    place_in_series,
    quoted,
)

_TELLING_NAME = re.compile(r"type|kind|category|group|outcome|result|diagnosis|y")
_VERY_FEW = 5
_FEW = 12
_MOST_RIVALS = 40  # In a note.
_ENOUGH_ROWS = 10  # In fewer, any pattern may be chance.
_MOST_NAMED = 12  # Columns in a note.
_FEWEST_SUBJECTS = 4
_MANY_VALUES = 10
_FIRST_LOOK = 60  # Rows, which rule most columns out before they are read in full.


@dataclass(frozen=True)
class ColumnChoice:
    """Column indices from 0. `doubtful` is False only if nothing was skipped or guessed."""

    features: tuple[int, ...]
    label: int
    doubtful: bool = False
    note: str = ""  # Why this may not be what the user means.
    rivals: tuple[int, ...] = ()  # Other columns that could be the label, the likeliest first.

    @property
    def x(self) -> int:
        """The first feature."""
        return self.features[0]

    @property
    def y(self) -> int | None:
        """The second feature, if there is more than one."""
        return self.features[1] if len(self.features) > 1 else None


class Candidate(NamedTuple):
    """A column that could be a feature."""

    column: int
    name: str
    objection: str  # A few words on why it is left out unless asked for, or none.
    can_log: bool  # All its values are positive.
    gaps: int  # Rows in which it has no number.


def guess_columns(table: Table, x: ColumnName, y: ColumnName, label: ColumnName) -> ColumnChoice:
    """Take the columns that are given by name or by number from 1, and guess the rest."""
    across, up, given = (find_column(table.names, wanted) for wanted in (x, y, label))
    labels = _possible_labels(table, given, (across, up))
    profiles = _profiles_without(table, group_of(table, labels[0]) if labels else table.given_group)
    axes = choose_axes(profiles, across, up, next(iter(labels), None), avoid_flags=True)
    choice = with_label(table, axes, given, labels)
    if across is not None and up is not None:
        return choice
    passed_over = {
        index: _objection_to_name(profile)
        for index, profile in enumerate(table.profiles)
        if profile.is_coordinate and not profile.is_measurement
    }
    return replace(
        choice, note=joined(choice.note, _left_out(table, passed_over, *axes, choice.label))
    )


def guess_features(
    table: Table, features: str | Sequence[str | int], label: ColumnName
) -> ColumnChoice:
    """Take these features, which are "all" or a list of names or numbers from 1, and a label."""
    given = find_column(table.names, label)
    if not isinstance(features, str):
        if any(wanted is None for wanted in features):
            raise SvmguiError("A feature must be a column's name or number, not None.")
        columns = [find_column(table.names, wanted) for wanted in features]
        return with_label(table, [index for index in columns if index is not None], given)
    if features != "all":
        raise SvmguiError(
            f'features must be "all" or a list of columns, such as [{quoted(features)}].'
        )
    labels = _labels(table, given, taken=[None])
    reasons = dict(enumerate(map(_objection_to_kind, table.profiles)))
    reasons |= {each.column: each.objection for each in candidates_of(table, labels[0])}
    wanted = [index for index, reason in reasons.items() if not reason]
    left_out = _left_out(table, reasons, *wanted, labels[0])
    if not wanted:
        raise SvmguiError(f"No column of numbers is fit to be a feature. {left_out}".strip())
    choice = with_label(table, wanted, given, labels)
    return replace(choice, note=joined(choice.note, left_out))


def with_label(
    table: Table, features: Sequence[int], given: int | None, labels: Sequence[int] = ()
) -> ColumnChoice:
    """Complete the features with the `given` label, or else with the likeliest label.

    `labels` are the likeliest labels in their order, if the caller has ranked them already.
    """
    label, *rivals = labels or _labels(table, given, features)
    if not features:
        raise refused("The features must be at least one column.")
    choice = ColumnChoice(tuple(features), label)
    if rivals:
        note = tr(
            "Took {best} for the label. It could also be {others}.",
            best=quoted(table.names[label]),
            others=listed([table.names[index] for index in rivals], _MOST_RIVALS),
        )
        return replace(choice, doubtful=True, note=note, rivals=tuple(rivals))
    column = table.profiles[label]
    fewest = min(table.profiles[index].distinct for index in features)
    is_obvious = column.is_text or (label == 2 and column.is_discrete and column.distinct <= fewest)
    is_known = given is not None or label == _known_label(table, features)
    return replace(choice, doubtful=not (is_known or is_obvious))


def any_label(table: Table, taken: Sequence[int | None]) -> int | None:
    """Return the label of a table that need not have one. It is not among the `taken`."""
    known = _known_label(table, taken)
    if known is not None or table.row_count < 4:
        return known
    labels = _likely_labels(table.profiles, taken)
    return next((i for i in labels if table.profiles[i].likeness is Likeness.CLASSES), None)


def _labels(table: Table, given: int | None, taken: Sequence[int | None]) -> list[int]:
    """Return the `_possible_labels`, and refuse a table that has none."""
    if labels := _possible_labels(table, given, taken):
        return labels
    raise refused("There is no column of classes, only {names}.", names=listed(table.names))


def _possible_labels(table: Table, given: int | None, taken: Sequence[int | None]) -> list[int]:
    """Return the label, and then every other column that could be meant."""
    known = _known_label(table, taken) if given is None else given
    profiles = _profiles_without(table, table.given_group)
    return _likely_labels(profiles, taken) if known is None else [known]


def _profiles_without(table: Table, group: int | None) -> list[Profile]:
    """Return the profiles with the group ignored, since it can be neither label nor axis."""
    profiles = table.profiles.copy()
    if group is not None:
        profiles[group] = copy(profiles[group])
        profiles[group].is_ignored = True
    return profiles


def _known_label(table: Table, taken: Sequence[int | None]) -> int | None:
    """Return the column that the file marks as the label, or whose name says that it is one."""
    if table.marked_label is not None and table.marked_label not in taken:
        return table.marked_label
    profiles = _profiles_without(table, table.given_group)
    free = [i for i, p in enumerate(profiles) if i not in taken and not p.is_ignored]
    named = [i for i in free if is_label_name(profiles[i].name)]
    if not named and {("x", 1), ("x", 2)} <= {place_in_series(p.name) for p in profiles}:
        named = [i for i in free if profiles[i].name.strip("$").lower() == "y"]  # As in textbooks.
    # A measurement named "target" is no label, and "class" beats "passenger class".
    named = [i for i in named if profiles[i].likeness or not profiles[i].distinct]
    return max(
        named, key=lambda i: (profiles[i].name.isalpha(), profiles[i].likeness, i), default=None
    )


def _likely_labels(profiles: list[Profile], taken: Sequence[int | None]) -> list[int]:
    """Return the likeliest label, and then every other column that could be meant.

    The label is not among the `taken`, and leaves a column of numbers for each None among them.
    """
    needed = taken.count(None)
    numeric = {i for i, p in enumerate(profiles) if p.is_measurement} - set(taken)
    free = [
        i
        for i, p in enumerate(profiles)
        if i not in taken
        and len(numeric) - (i in numeric) >= needed
        and not (p.is_ignored or p.is_weight)
        and (not p.is_id or p.likeness >= Likeness.SOME_REPEAT)
    ]
    evidence = _label_evidence(profiles)
    axes = _named_axes(profiles)
    ranked = sorted(
        free, key=lambda i: (profiles[i].likeness, i not in axes, evidence[i], i), reverse=True
    )
    last = profiles[-1]
    if len(profiles) == 3 and 2 in free and last.is_discrete:  # The usual order is x, y, label.
        if last.distinct <= min(p.distinct for p in profiles):
            return [2]
        if last.distinct <= _VERY_FEW and last.likeness >= Likeness.SOME_REPEAT:
            ranked.sort(key=lambda i: i != 2)
    if len(ranked) < 2:
        return ranked
    best, *others = ranked
    is_open = not _TELLING_NAME.fullmatch(profiles[best].name.casefold())

    def is_rival(index: int) -> bool:
        column = profiles[index]
        if column.likeness is not Likeness.CLASSES or index in axes or column.names_subjects:
            return False
        is_plausible = (column.is_text or column.distinct <= _VERY_FEW) and evidence[index] > 0
        return (is_open and is_plausible) or evidence[index] >= evidence[best] - 1

    return [best, *filter(is_rival, others)]


def _label_evidence(profiles: list[Profile]) -> list[int]:
    """Give each column points for the signs that it is the label."""
    texts = sum(p.is_text and p.likeness is Likeness.CLASSES for p in profiles)
    others = (i for i, p in enumerate(profiles) if not (p.is_id or _numbers_rows(profiles, i)))
    after_ids = next(others, 0)
    points_for_place = {after_ids: 1, 0: 2, len(profiles) - 1: 3}
    places = [place_in_series(p.name) for p in profiles]
    series = Counter(place[0] for place in places if place)
    evidence = []
    for index, (column, place) in enumerate(zip(profiles, places, strict=True)):
        points = points_for_place.get(index, 0)
        if column.is_text:
            points += 2 if texts == 1 else 1
        elif texts and column.distinct > _VERY_FEW:
            points -= 2  # Beside classes in words, these are counts or scores.
        if column.distinct <= _FEW:
            points += 2 if column.distinct <= _VERY_FEW else 1
        if column.is_well_filled:
            points += 1
        if _TELLING_NAME.fullmatch(column.name.casefold()):
            points += 4
        if column.names_subjects or (place and series[place[0]] > 1):
            points -= 3
        evidence.append(points)
    return evidence


def choose_axes(
    profiles: list[Profile], x: int | None, y: int | None, label: int | None, *, avoid_flags: bool
) -> tuple[int, int]:
    """Fill in x and y: columns whose names belong together, or else the first measurements."""
    needed = (x, y).count(None)
    named = [i for i in _named_axes(profiles) if profiles[i].is_coordinate and i != label]
    if len(named) == needed == 2:
        return named[0], named[1]
    free = [i for i, p in enumerate(profiles) if p.is_measurement and i not in (x, y, label)]
    if len(free) < needed:
        raise refused(
            "x and y need two columns of numbers besides the label and any row numbers; there"
            " are only {names}.",
            names=listed([p.name for p in profiles]),
        )
    measured = [i for i in free if not _numbers_rows(profiles, i)]
    varied = [i for i in measured if not (avoid_flags and profiles[i].is_flag)]
    free = next(columns for columns in (varied, measured, free) if len(columns) >= needed)
    if needed == 2:
        free = _start_of_series(profiles, free) or free
    return free.pop(0) if x is None else x, free.pop(0) if y is None else y


def _numbers_rows(profiles: list[Profile], index: int) -> bool:
    """Whether a column's values are row numbers or IDs, and not one of a map's coordinates."""
    serials = [p.is_serial for p in profiles[:2]]
    return profiles[index].counts_up or (index == 0 and serials == [True, False])


def _named_axes(profiles: list[Profile]) -> list[int]:
    names = [bare(p.name) for p in profiles]
    return [names.index("x"), names.index("y")] if {"x", "y"} <= set(names) else []


def _start_of_series(profiles: list[Profile], among: list[int]) -> list[int]:
    """Return the first two of x1, x2 and so on, or of any series that most columns belong to."""
    columns = {place: i for i in among if (place := place_in_series(profiles[i].name))}
    lengths = Counter(stem for stem, _ in columns)
    for (stem, number), index in columns.items():
        is_main = stem == "x" or 2 * lengths[stem] > len(among)
        if is_main and number <= 1 and (stem, number + 1) in columns:
            return [index, columns[stem, number + 1]]
    return []


def group_of(table: Table, label: int) -> int | None:
    """Return the column that says which rows are of one subject: the user's choice, or a guess.

    A group's values repeat, and it is named like a subject or has many values, each of one class.
    """
    if table.form.get("group") is not None:
        return table.given_group
    profiles = table.profiles
    usable = [i for i, p in enumerate(profiles) if i != label and p.is_discrete]
    classes, labelled = _classes_of(table, label), table.has_value(label)
    named = [i for i in usable if profiles[i].names_subjects]
    others = [i for i in usable if i not in named and _may_keep_to_classes(table, i, classes)]
    for index in (*named, *others):
        rows = labelled & table.has_value(index)
        _, codes = table.label_codes(index)
        subjects, own = codes[rows], classes[rows]
        count = len(np.unique(subjects))
        if not _FEWEST_SUBJECTS <= count < len(subjects) or 2 * len(subjects) < labelled.sum():
            continue
        if np.count_nonzero(groups_in_each_class(own, subjects) > 1) < 2:  # no folds could be made
            continue
        is_many = count >= max(_MANY_VALUES, 2 * len(np.unique(own)))
        if index in named or (
            is_many and _decides(subjects, own, 2) and _are_names(table, index, label, rows, own)
        ):
            return index
    return None


def _classes_of(table: Table, label: int) -> Ints:
    """Return a number for each row's class."""
    cells, codes = table.label_codes(label)
    _, classes = np.unique(parse_labels([cell_text(cell) for cell in cells]), return_inverse=True)
    return classes[codes]


def _may_keep_to_classes(table: Table, index: int, classes: Ints) -> bool:
    """Whether no value is in two classes, among a few rows from all over the table."""
    rows = range(0, table.row_count, table.row_count // _FIRST_LOOK + 1)
    pairs = {(table.columns[index][row], classes[row]) for row in rows}
    values = [value for value, _ in pairs if not is_missing(value)]
    return len(values) == len(set(values))


def _are_names(table: Table, index: int, label: int, rows: Flags, classes: Ints) -> bool:
    """Whether a column whose values each hold one class names subjects, and measures nothing.

    A measurement can hold one class at each value too. But then it is one of only two columns of
    numbers, or its equal values are scattered and the class seldom changes as the value rises.
    """
    if table.profiles[index].is_text:
        return True
    if sum(p.is_measurement for i, p in enumerate(table.profiles) if i not in (index, label)) < 2:
        return False
    values = table.numbers(index)[0][rows]
    distinct, first = np.unique(values, return_index=True)
    stand_together = np.count_nonzero(np.diff(values)) + 1 == len(distinct)
    changes = np.count_nonzero(np.diff(classes[first]))
    return bool(stand_together or 4 * changes > len(distinct))


def candidates_of(table: Table, label: int) -> list[Candidate]:
    """List every column of numbers but the label, each with any objection to it as a feature."""
    labelled, classes = table.has_value(label), _classes_of(table, label)
    group = group_of(table, label)
    found, filled = [], {}
    for index, profile in enumerate(table.profiles):
        if not profile.is_coordinate or index == label:
            continue
        name = table.names[index]
        try:
            values, _ = table.numbers(index)
        except SvmguiError:
            found.append(Candidate(index, name, tr("has unclear decimal marks"), False, 0))
            continue
        present = ~np.isnan(values)
        rows = present & labelled
        objection = tr("the group")
        if index != group:
            objection = _objection(table, index, values[rows], classes[rows])
        if not objection:
            filled[index] = rows
        can_log = not (values[rows] <= 0).any()
        found.append(Candidate(index, name, objection, can_log, int((~present).sum())))
    costly = _costly_columns(filled)
    return [
        each._replace(objection=tr("has too many gaps")) if each.column in costly else each
        for each in found
    ]


def _left_out(table: Table, reasons: dict[int, str], *chosen: int) -> str:
    """Name the columns that are not `chosen`, each with its reason."""
    columns = [
        tr("{column} ({reason})", column=quoted(table.names[index]), reason=reasons[index])
        for index in sorted(reasons.keys() - chosen)
    ]
    named, more = joined_names(columns[:_MOST_NAMED]), len(columns) - _MOST_NAMED
    if more > 0:
        return tr("Left out {columns}, and {more:,} more.", columns=named, more=more)
    return tr("Left out {columns}.", columns=named) if columns else ""


def _objection_to_kind(profile: Profile) -> str:
    """Say why a column that holds no coordinates is no feature."""
    if profile.is_ignored:
        return tr("marked as ignored")
    return tr_in("column", "text") if profile.distinct else tr_in("column", "empty")


def _objection_to_name(profile: Profile) -> str:
    return tr("row weights") if profile.is_weight else tr("an ID")


def _objection(table: Table, index: int, values: Floats, classes: Ints) -> str:
    if not len(values):
        return tr("has too many gaps")
    if not table.profiles[index].is_measurement:
        return _objection_to_name(table.profiles[index])
    if len(values) > 1 and values.min() == values.max():
        return tr("constant")
    if len(values) < _ENOUGH_ROWS:
        return ""
    is_whole = bool((values == values.round()).all())
    rises = index == 0 and len(values) > 2 * _ENOUGH_ROWS and (values[1:] > values[:-1]).all()
    if is_whole and (rises or _numbers_rows(table.profiles, index)):
        return tr("an ID")
    if _decides(classes, values) or (is_whole and _is_finer_code(values, classes)):
        return tr("gives the label away")
    return ""


def _decides(groups: Ints, values: np.ndarray, rows_each: int = 3) -> bool:
    """Whether each group has just one value, in groups too large for that to be chance."""
    one_each = np.zeros(groups.max() + 1, values.dtype)
    one_each[groups] = values
    count = np.count_nonzero(np.bincount(groups))
    return bool(
        count > 1 and len(groups) >= rows_each * count and (one_each[groups] == values).all()
    )


def _is_finer_code(values: Floats, classes: Ints) -> bool:
    """Whether the values are codes 1, 2, 3 and so on, each for a part of one class."""
    if values.min() not in (0, 1) or values.max() > MAX_CLASSES or classes.min() == classes.max():
        return False
    codes = (values - values.min()).astype(np.int64)
    return bool(np.bincount(codes).all()) and _decides(codes, classes, _ENOUGH_ROWS)


def _costly_columns(filled: dict[int, Flags]) -> set[int]:
    """Return the columns whose gaps would leave under half of the rows, fullest columns first."""
    costly = set()
    complete = np.logical_or.reduce(list(filled.values()))
    half = complete.sum() / 2
    for place, index in enumerate(sorted(filled, key=lambda index: -filled[index].sum())):
        if place and (complete & filled[index]).sum() < half:
            costly.add(index)
        else:
            complete = complete & filled[index]
    return costly
