"""Which columns are x, y and the label. The manual's page on tables states these rules."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svmgui.formats.tables.cells.names import bare, place_in_series
from svmgui.formats.tables.cells.words import is_label_name, listed
from svmgui.formats.tables.profile import Likeness, Profile
from svmgui.runtime.language import refused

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
