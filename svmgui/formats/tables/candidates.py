"""Which column is the group, and which would do harm as features. The manual has these rules."""

from collections.abc import Sequence

import numpy as np

from svmgui.core.fitting.groups import groups_in_each_class
from svmgui.core.limits import MAX_CLASSES
from svmgui.formats.tables.cells.words import cell_text, is_missing, parse_labels, quoted
from svmgui.formats.tables.choice import Candidate, numbers_rows
from svmgui.formats.tables.contents import Contents
from svmgui.formats.tables.profile import Profile
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr, tr_in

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
