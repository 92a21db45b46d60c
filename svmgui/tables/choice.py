"""Which columns are the label and the features. The manual states these rules.

`usable_columns` takes numbers and text. `guess_columns` takes two columns of numbers, and
`guess_features` any number of them.
"""

import re
from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, joined_names, refused, tr
from svmgui.tables.kinds import (
    GIVE_AWAYS,
    Candidate,
    candidates_of,
    complete_numbers,
    group_of,
    numbers_rows,
    objection_to_name,
)
from svmgui.tables.table import Likeness, Profile, Table
from svmgui.tables.words import (
    ColumnName,
    bare,
    find_column,
    is_label_name,
    listed,
    place_in_series,
    quoted,
)

_TELLING_NAME = re.compile(r"type|kind|category|group|outcome|result|diagnosis|y")
_EVENT_NAME = re.compile(
    r"(is_?)?(surviv(ed|al)|died|death|default(ed)?|churn(ed)?|attrition|fraud|spam|approved)"
)
_VERY_FEW = 5
_FEW = 12
_MOST_RIVALS = 40  # In a note.
_MOST_NAMED = 12  # Columns in a note.


@dataclass(frozen=True)
class ColumnChoice:
    """Column indices from 0. `doubtful` is False only if nothing was skipped or guessed."""

    features: tuple[int, ...]
    label: int
    doubtful: bool = False
    note: str = ""  # Why this may not be what the user means.
    rivals: tuple[int, ...] = ()  # Other columns that could be the label, the likeliest first.
    text: frozenset[int] = frozenset()  # The features that are read as text.
    left_out: tuple[tuple[int, str], ...] = ()  # Other columns, each with one of REASONS.
    give_aways: tuple[int, ...] = ()  # The features that alone tell the classes apart.

    @property
    def x(self) -> int:
        """The first feature."""
        return self.features[0]

    @property
    def y(self) -> int | None:
        """The second feature, if there is more than one."""
        return self.features[1] if len(self.features) > 1 else None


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
        index: objection_to_name(profile)
        for index, profile in enumerate(table.profiles)
        if profile.is_coordinate and not profile.is_measurement
    }
    return _with_reasons(table, choice, passed_over)


def guess_features(
    table: Table, features: str | Sequence[str | int], label: ColumnName
) -> ColumnChoice:
    """Take these columns of numbers, which are "all" or a list of names or numbers from 1."""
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
    reasons = complete_numbers(table, labels[0])
    wanted = [index for index, reason in reasons.items() if not reason]
    if not wanted:
        left_out = _left_out(table, reasons)
        raise SvmguiError(f"No column of numbers is fit to be a feature. {left_out}".strip())
    return _with_reasons(table, with_label(table, wanted, given, labels), reasons)


def usable_columns(
    table: Table, features: Sequence[str | int] | None, label: ColumnName
) -> ColumnChoice:
    """Take these features, or else every usable column, whether it holds numbers or text."""
    if features:
        choice = guess_features(table, features, label)
        return with_kinds(table, choice, candidates_of(table, choice.label))
    given = find_column(table.names, label)
    labels = _labels_beside_text(table, given)
    candidates = candidates_of(table, labels[0])
    usable = [each.column for each in candidates if not each.objection]
    profiles = _profiles_without(table, group_of(table, labels[0]))
    measured = [each.column for each in candidates if profiles[each.column].is_measurement]
    if len(measured) == 2 and set(usable) <= set(measured):  # They are x and y, whatever they hold.
        usable = measured
        candidates = [
            Candidate(each.column, each.name) if each.column in measured else each
            for each in candidates
        ]
    if len(usable) == 2 and set(named := _named_axes(profiles)) == set(usable):
        usable = named
    if len(usable) < 2 and given is None and profiles[labels[0]].likeness is not Likeness.CLASSES:
        return guess_columns(table, None, None, None)  # More likely, the label is lacking.
    if not usable:
        left_out = _left_out(table, {each.column: each.objection for each in candidates})
        raise SvmguiError(joined(tr("No column is fit to be a feature."), left_out))
    return with_kinds(table, with_label(table, usable, given, labels), candidates)


def _labels_beside_text(table: Table, given: int | None) -> list[int]:
    """Return the label of a table whose features may be text, and the others it could be."""
    profiles = table.profiles
    texts = sum(p.is_text and p.likeness is Likeness.CLASSES for p in profiles)
    # Beside a single column of text, the numbers are the features and it is the label.
    tries = (_possible_labels(table, given, [None] * count) for count in (2, 1) if texts < 2)
    best, *others = next(filter(None, tries), None) or _labels(table, given, [])
    name, is_at_an_end = profiles[best].name.casefold(), best in (0, len(profiles) - 1)
    is_named = _TELLING_NAME.fullmatch(name) or (is_label_name(name) and is_at_an_end)
    if is_named or best in (given, table.marked_label):
        return [best, *others]
    events = [
        index
        for index, profile in enumerate(profiles)
        if profile.is_flag and _EVENT_NAME.fullmatch(profile.name.casefold())
    ]
    return list(dict.fromkeys([*events, best, *others]))


def with_kinds(table: Table, choice: ColumnChoice, candidates: list[Candidate]) -> ColumnChoice:
    """Add which of the features are text, and why the other columns are none."""
    used = [each for each in candidates if each.column in choice.features]
    give_aways = tuple(each.column for each in used if each.objection in GIVE_AWAYS)
    warnings = [give_away_warning(table.names[index]) for index in give_aways]
    text = frozenset(each.column for each in used if each.is_text)
    choice = replace(choice, text=text, give_aways=give_aways, note=joined(choice.note, *warnings))
    return _with_reasons(table, choice, {each.column: each.objection for each in candidates})


def give_away_warning(name: str) -> str:
    """Warn of a feature that decides the class by itself."""
    return tr(
        "{column} alone tells the classes apart: it may be the answer in disguise.",
        column=quoted(name),
    )


def _with_reasons(table: Table, choice: ColumnChoice, objections: dict[int, str]) -> ColumnChoice:
    chosen = {*choice.features, choice.label}
    reasons = {index: why for index, why in objections.items() if why and index not in chosen}
    note = joined(choice.note, _left_out(table, reasons))
    return replace(choice, note=note, left_out=tuple(reasons.items()))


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
    measured = [i for i in free if not numbers_rows(profiles, i)]
    varied = [i for i in measured if not (avoid_flags and profiles[i].is_flag)]
    free = next(columns for columns in (varied, measured, free) if len(columns) >= needed)
    if needed == 2:
        free = _start_of_series(profiles, free) or free
    return free.pop(0) if x is None else x, free.pop(0) if y is None else y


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


def _left_out(table: Table, reasons: dict[int, str]) -> str:
    """Name the columns that are left out, each with its reason."""
    named_first = sorted(reasons, key=lambda index: reasons[index] not in GIVE_AWAYS)[:_MOST_NAMED]
    columns = [
        tr("{column} ({reason})", column=quoted(table.names[index]), reason=tr(reasons[index]))
        for index in sorted(named_first)
    ]
    named, more = joined_names(columns), len(reasons) - _MOST_NAMED
    if more > 0:
        return tr("Left out {columns}, and {more:,} more.", columns=named, more=more)
    return tr("Left out {columns}.", columns=named) if columns else ""
