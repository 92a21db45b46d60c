"""What each column besides the label is taken for: numbers, text, the group, or no feature.

Start with `candidates_of`, which serves the window and the command line alike.
"""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.groups import groups_in_each_class
from svmgui.core.limits import MAX_CLASSES, MAX_VALUES, is_mostly_distinct
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later
from svmgui.tables.numbers import is_number, is_numeric
from svmgui.tables.rows import GROUP, NOT_CHOSEN
from svmgui.tables.table import Profile, Table
from svmgui.tables.words import cell_text, is_missing, parse_labels

# Why a column is no feature. Projects store these words, and whoever shows one calls `tr`.
GIVES_AWAY = later("gives the label away")
_CUT = later("gives the label away at a threshold")
_ID = later("an ID")
_REMARKS = later("names or remarks")
_DATES = later("dates or times")
_WEIGHTS = later("row weights")
_IGNORED = later("marked as ignored")
_CONSTANT = later("constant")
_EMPTY = later("empty")
_TOO_MANY = later("has too many values")
_UNCLEAR = later("has unclear decimal marks")
_TEXT = later("text")  # This and the next are for `read_points`, which gives only numbers.
_GAPS = later("has too many gaps")
GIVE_AWAYS = GIVES_AWAY, _CUT
REASONS = (
    *(GROUP, NOT_CHOSEN, *GIVE_AWAYS, _ID, _REMARKS, _DATES, _WEIGHTS, _IGNORED),
    *(_CONSTANT, _EMPTY, _TOO_MANY, _UNCLEAR, _TEXT, _GAPS),
)

_ENOUGH_ROWS = 10  # In fewer, any pattern may be chance.
_ENOUGH_FOR_A_CUT = 50  # rows
_FEWEST_SUBJECTS = 4
_MANY_VALUES = 10
_FIRST_LOOK = 60  # Rows, which rule most columns out before they are read in full.
_DATE = re.compile(
    r"(\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?|(19|20)\d\d[-/][01]\d|\d\d?:\d\d(:[\d.]+)?"
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9}\.? \d\d?, \d{4})([ T].*)?"
)


class Candidate(NamedTuple):
    """A column, and what it is taken for."""

    column: int
    name: str
    objection: str = ""  # One of REASONS, if the column is left out unless asked for.
    is_text: bool = False
    values: int = 0  # How many different ones a text column has.
    has_numbers: bool = True  # Whether it could be taken for numbers.
    can_log: bool = False  # All its values are positive numbers.
    gaps: int = 0  # Rows in which it has no value.


def candidates_of(
    table: Table, label: int, as_text: Mapping[int, bool] | None = None
) -> list[Candidate]:
    """List every column but the label. `as_text` overrules the guess between text and numbers."""
    labelled, classes = table.has_value(label) & ~table.is_faulty, _classes_of(table, label)
    group, found = group_of(table, label), []
    for index in range(len(table.names)):
        if index == label:
            continue
        is_text = (as_text or {}).get(index, holds_text(table, index))
        each = (_as_text if is_text else _as_numbers)(table, index, labelled, classes)
        if table.profiles[index].is_ignored:
            each = each._replace(objection=_IGNORED)
        found.append(each._replace(objection=GROUP) if index == group else each)
    if sum(each.objection in ("", _CUT) for each in found) > 2:
        return found
    # One of just two measurements may well decide the class, as in many a textbook's example.
    return [each._replace(objection="") if each.objection == _CUT else each for each in found]


def complete_numbers(table: Table, label: int) -> dict[int, str]:
    """Return the objection to each column, or "", where text is refused and a gap costs its row."""
    as_text = {index: profile.is_text for index, profile in enumerate(table.profiles)}
    reasons = {}
    for each in candidates_of(table, label, as_text):
        is_text = each.is_text and each.objection not in (_IGNORED, _EMPTY)
        reasons[each.column] = (
            _TEXT if is_text else "" if each.objection == _CUT else each.objection
        )
    labelled = table.has_value(label)
    filled = {i: labelled & ~np.isnan(table.numbers(i)[0]) for i in reasons if not reasons[i]}
    return reasons | dict.fromkeys(_costly_columns(filled), _GAPS)


def objection_to_name(profile: Profile) -> str:
    """Say why a column of numbers is no measurement."""
    return _WEIGHTS if profile.is_weight else _ID


def holds_text(table: Table, index: int) -> bool:
    """Whether a column is mostly words, or has few values with a common word, as in 1, 2, more."""
    profile = table.profiles[index]
    if not profile.distinct:  # The sample has met only gaps.
        return not is_numeric(table.label_codes(index)[0])
    if profile.is_text or profile.distinct > _MANY_VALUES:
        return profile.is_text
    cells = [cell for cell in profile.sample if not is_missing(cell) and cell.strip(" -.")]
    words = sum(not is_number(cell) for cell in cells)
    return words > max(2, len(cells) / 20)


def _as_text(table: Table, index: int, labelled: Flags, classes: Ints) -> Candidate:
    values = table.text_values(index)
    codes = table.text_codes(index, values)
    filled = int((~np.isnan(codes)).sum())
    hardly_repeats = is_mostly_distinct(len(values), filled) or len(values) == filled
    first = values[:_FIRST_LOOK]
    objection = ""
    if len(values) < 2:
        objection = _CONSTANT if values else _EMPTY
    elif table.profiles[index].is_id:
        objection = _ID
    elif 2 * sum(bool(_DATE.fullmatch(value)) for value in first) > len(first):
        objection = _DATES
    elif hardly_repeats:
        objection = _REMARKS
    elif len(values) > MAX_VALUES:
        objection = _TOO_MANY
    elif text_gives_away(codes[labelled], classes[labelled]):
        objection = GIVES_AWAY
    gaps = table.row_count - filled
    has_numbers = is_numeric(first)
    return Candidate(
        index, table.names[index], objection, True, len(values), has_numbers, gaps=gaps
    )


def text_gives_away(codes: Floats, classes: Ints) -> bool:
    """Whether each value of a text column belongs to one class, and each class has a value."""
    rows = ~np.isnan(codes)
    return (
        int(rows.sum()) >= _ENOUGH_ROWS
        and _decides(codes[rows].astype(np.int64), classes[rows])
        and set(classes[rows]) == set(classes)
    )


def _as_numbers(table: Table, index: int, labelled: Flags, classes: Ints) -> Candidate:
    try:
        values, _ = table.numbers(index)
    except SvmguiError:
        return Candidate(index, table.names[index], _UNCLEAR)
    present = ~np.isnan(values)
    rows = present & labelled
    objection = _objection(table, index, values[rows], classes[rows])
    can_log, gaps = not (values[rows] <= 0).any(), int((~present).sum())
    return Candidate(index, table.names[index], objection, can_log=can_log, gaps=gaps)


def _objection(table: Table, index: int, values: Floats, classes: Ints) -> str:
    profile = table.profiles[index]
    if not len(values):
        return _EMPTY
    if profile.is_id or profile.is_weight:
        return objection_to_name(profile)
    if len(values) > 1 and values.min() == values.max():
        return _CONSTANT
    if len(values) < _ENOUGH_ROWS:
        return ""
    is_whole = bool((values == values.round()).all())
    rises = index == 0 and len(values) > 2 * _ENOUGH_ROWS and (values[1:] > values[:-1]).all()
    if is_whole and (rises or numbers_rows(table.profiles, index)):
        return _ID
    if _decides(classes, values) or (is_whole and _is_finer_code(values, classes)):
        return GIVES_AWAY
    return _CUT if _is_cut_into_classes(values, classes) else ""


def _is_cut_into_classes(values: Floats, classes: Ints) -> bool:
    """Whether the classes are ranges of these values, which meet where the values are dense.

    A strong measurement keeps classes apart too, but then the classes thin out before they meet.
    """
    if len(values) < _ENOUGH_FOR_A_CUT:
        return False
    parts = sorted((values[classes == k] for k in np.flatnonzero(np.bincount(classes))), key=np.min)
    if len(parts) < 2 or any(low.max() >= high.min() for low, high in pairwise(parts)):
        return False
    step = np.median(np.diff(np.unique(values)))

    def meet(low: Floats, high: Floats) -> bool:
        is_close = high.min() - low.max() <= max(step, min(low.std(), high.std()) / 4)
        ends_early = (
            low.max() - low.mean() < 2 * low.std() or high.mean() - high.min() < 2 * high.std()
        )
        return bool(is_close and ends_early)

    return all(meet(low, high) for low, high in pairwise(parts))


def numbers_rows(profiles: list[Profile], index: int) -> bool:
    """Whether a column's values are row numbers or IDs, and not one of a map's coordinates."""
    serials = [p.is_serial for p in profiles[:2]]
    return profiles[index].counts_up or (index == 0 and serials == [True, False])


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
