"""What each column is for: the label, the group or a feature. The manual states these rules."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.groups import groups_in_each_class
from svmgui.core.limits import MAX_CLASSES
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused, tr, tr_in
from svmgui.tables.contents import Contents, Likeness, Profile
from svmgui.tables.words import (
    bare,
    cell_text,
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
NO_COLUMN = -2  # As y, where there is one feature.


@dataclass(frozen=True)
class ColumnChoice:
    """Column indices from 0. `doubtful` is False only if nothing was skipped or guessed."""

    x: int
    y: int
    label: int
    doubtful: bool = False
    note: str = ""  # Why this may not be what the user means.
    others: tuple[int, ...] = ()  # Further features, after x and y.
    rivals: tuple[int, ...] = ()  # Other columns that could be the label, the likeliest first.

    @property
    def features(self) -> tuple[int, ...]:
        """The columns of X."""
        return (self.x,) if self.y == NO_COLUMN else (self.x, self.y, *self.others)


class Candidate(NamedTuple):
    """A column that could be a feature."""

    column: int
    name: str
    objection: str  # A few words on why it is left out unless asked for, or none.
    can_log: bool  # All its values are positive.
    gaps: int  # Rows in which it has no number.


def named_label(profiles: list[Profile], taken: Sequence[int | None]) -> int | None:
    """The column whose name says that it is the label."""
    free = [i for i, p in enumerate(profiles) if i not in taken and not p.is_ignored]
    named = [i for i in free if is_label_name(profiles[i].name)]
    if not named and {("x", 1), ("x", 2)} <= {place_in_series(p.name) for p in profiles}:
        named = [i for i in free if profiles[i].name.strip("$").lower() == "y"]  # As in textbooks.
    # A measurement named "target" is no label, and "class" beats "passenger class".
    named = [i for i in named if profiles[i].likeness or not profiles[i].distinct]
    return max(
        named, key=lambda i: (profiles[i].name.isalpha(), profiles[i].likeness, i), default=None
    )


def likely_labels(profiles: list[Profile], taken: Sequence[int | None]) -> list[int]:
    """The likeliest column, and then every other that could be meant.

    It is none of `taken`, and leaves a column of numbers for each None among them.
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
    """Each column's points as the label."""
    texts = sum(p.is_text and p.likeness is Likeness.CLASSES for p in profiles)
    others = (i for i, p in enumerate(profiles) if not (p.is_id or numbers_rows(profiles, i)))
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
    """The columns whose names belong together, else the first ones that hold measurements."""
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
    measured = [i for i in free if not numbers_rows(profiles, i)]
    varied = [i for i in measured if not (avoid_flags and profiles[i].is_flag)]
    free = next(columns for columns in (varied, measured, free) if len(columns) >= needed)
    if needed == 2:
        free = _start_of_series(profiles, free) or free
    return free.pop(0) if x is None else x, free.pop(0) if y is None else y


def numbers_rows(profiles: list[Profile], index: int) -> bool:
    """Row numbers or IDs, by their values. Two columns of large numbers are a map's coordinates."""
    serials = [p.is_serial for p in profiles[:2]]
    return profiles[index].counts_up or (index == 0 and serials == [True, False])


def _named_axes(profiles: list[Profile]) -> list[int]:
    names = [bare(p.name) for p in profiles]
    return [names.index("x"), names.index("y")] if {"x", "y"} <= set(names) else []


def _start_of_series(profiles: list[Profile], among: list[int]) -> list[int]:
    """The first two of x1, x2 and so on, or of any such series that most columns belong to."""
    columns = {place: i for i in among if (place := place_in_series(profiles[i].name))}
    lengths = Counter(stem for stem, _ in columns)
    for (stem, number), index in columns.items():
        is_main = stem == "x" or 2 * lengths[stem] > len(among)
        if is_main and number <= 1 and (stem, number + 1) in columns:
            return [index, columns[stem, number + 1]]
    return []


_ENOUGH_ROWS = 10  # In fewer, any pattern may be chance.
_MOST_NAMED = 12
_FEWEST_SUBJECTS = 4
_MANY_VALUES = 10
_FIRST_LOOK = 60  # Rows, which rule most columns out before they are read in full.


def likely_group(table: Contents, label: int) -> int | None:
    """The column that says which rows are of one subject, if there seems to be one.

    Its values repeat, and it is named like a subject; or it has many values, each of one class.
    """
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


def _classes_of(table: Contents, label: int) -> Ints:
    """A number for each row's class."""
    cells, codes = table.label_codes(label)
    _, classes = np.unique(parse_labels([cell_text(cell) for cell in cells]), return_inverse=True)
    return classes[codes]


def _may_keep_to_classes(table: Contents, index: int, classes: Ints) -> bool:
    """Whether no value is in two classes, among a few rows from all over the table."""
    rows = range(0, table.row_count, table.row_count // _FIRST_LOOK + 1)
    pairs = {(table.columns[index][row], classes[row]) for row in rows}
    values = [value for value, _ in pairs if not is_missing(value)]
    return len(values) == len(set(values))


def _are_names(table: Contents, index: int, label: int, rows: Flags, classes: Ints) -> bool:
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


def candidates_of(table: Contents, label: int, group: int | None) -> list[Candidate]:
    """Every column of numbers but the label, each with any objection to it."""
    labelled, classes = table.has_value(label), _classes_of(table, label)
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


def left_out_note(table: Contents, candidates: list[Candidate], label: int) -> str:
    """Names the columns that "all" does not take, each with its reason."""
    objections = {each.column: each.objection for each in candidates}
    reasons = {}
    for index, profile in enumerate(table.profiles):
        if index in objections:
            reason = objections[index]
        elif profile.is_ignored:
            reason = tr("marked as ignored")
        else:
            reason = tr_in("column", "text") if profile.distinct else tr_in("column", "empty")
        if reason and index != label:
            reasons[index] = reason
    return _left_out(table, reasons)


def passed_over_note(table: Contents, chosen: Sequence[int]) -> str:
    """Names the columns of numbers that are not x or y because of their names, with the reason."""
    reasons = {
        index: _objection_to_name(profile)
        for index, profile in enumerate(table.profiles)
        if profile.is_coordinate and not profile.is_measurement and index not in chosen
    }
    return _left_out(table, reasons)


def _left_out(table: Contents, objections: dict[int, str]) -> str:
    reasons = [
        tr("{column} ({reason})", column=quoted(table.names[index]), reason=reason)
        for index, reason in objections.items()
    ]
    if not reasons:
        return ""
    columns, *others = reasons[:_MOST_NAMED]
    for column in others:
        columns = tr("{columns}, {column}", columns=columns, column=column)
    if len(reasons) > _MOST_NAMED:
        return tr(
            "Left out {columns}, and {more:,} more.",
            columns=columns,
            more=len(reasons) - _MOST_NAMED,
        )
    return tr("Left out {columns}.", columns=columns)


def _objection_to_name(profile: Profile) -> str:
    return tr("row weights") if profile.is_weight else tr("an ID")


def _objection(table: Contents, index: int, values: Floats, classes: Ints) -> str:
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
    if is_whole and (rises or numbers_rows(table.profiles, index)):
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
    """Codes 1, 2, 3 and so on, for parts of the classes."""
    if values.min() not in (0, 1) or values.max() > MAX_CLASSES or classes.min() == classes.max():
        return False
    codes = (values - values.min()).astype(np.int64)
    return bool(np.bincount(codes).all()) and _decides(codes, classes, _ENOUGH_ROWS)


def _costly_columns(filled: dict[int, Flags]) -> set[int]:
    """Those that would leave under half of the rows, when the fullest columns are taken first."""
    costly = set()
    complete = np.logical_or.reduce(list(filled.values()))
    half = complete.sum() / 2
    for place, index in enumerate(sorted(filled, key=lambda index: -filled[index].sum())):
        if place and (complete & filled[index]).sum() < half:
            costly.add(index)
        else:
            complete = complete & filled[index]
    return costly
