"""Which columns are x, y and the label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from svmgui.core.errors import MAX_CLASSES, SvmguiError
from svmgui.formats.tables.layout import is_numeric
from svmgui.formats.tables.words import (
    clean,
    is_label_name,
    is_missing,
    listed,
    parse_labels,
    quoted,
)

ColumnName = str | int | None
_ID_NAME = re.compile(
    r"(?i:(.*[ _.])?id|index|idx|no\.?|nr\.?|#|row(names?)?|obs|unnamed: 0|编号|序号)"
    r"|.*[a-z](Id|ID)"
)
_STAND_IN_NAME = re.compile(r"[xy01]|(column|index) \d+|")  # 0 and 1 are pandas's.
_WHOLE = re.compile(r"[-+−]?\d+([.,]0*)?([eE]\+?0+)?|\d\.\d0*[eE]\+?01")  # As NumPy writes 12.


@dataclass(frozen=True)
class Choice:
    """Column indices from 0. `doubtful` is False only if nothing was skipped or guessed."""

    x: int
    y: int
    label: int
    doubtful: bool = False


@dataclass(frozen=True)
class Profile:
    """What a sample of a column's cells says about it."""

    name: str
    is_coordinate: bool
    is_id: bool  # By its name.
    counts_rows: bool  # 1, 2, 3...: row numbers, unless there is nothing else to use.
    is_discrete: bool
    distinct: int
    label_rank: int  # From 0, just like a label, to 5, nothing like one.


def profile(name: str, sample: list[str], *, is_first_unnamed: bool, is_ignored: bool) -> Profile:
    values = {cell.strip() for cell in set(sample) if not is_missing(cell)}
    present = sum(cell.strip() in values for cell in sample)
    numeric = is_numeric(sample)
    is_discrete = not numeric or 2 * sum(bool(_WHOLE.fullmatch(v)) for v in values) > len(values)
    if numeric and is_discrete:  # 1, +1 and 1.0 are one value.
        values = set(parse_labels(list(values)).tolist())
    top = [cell.strip() for cell in sample[:50] if cell.strip().isdecimal() and len(cell) < 19]
    counts_rows = len(top) > max(2, len(sample[:50]) - 3) and all(
        int(cell) == number for number, cell in enumerate(top, int(top[0]))
    )
    is_id = is_discrete and (bool(_ID_NAME.fullmatch(name)) or is_first_unnamed)
    is_id = is_id and not is_label_name(name)
    is_few = 0 < len(values) <= min(MAX_CLASSES, (present + 1) // 2) and 2 * present > len(sample)
    ranks = (
        is_discrete and is_few and len(values) > 1,
        is_discrete and is_few,
        is_discrete and len(values) < min(present, MAX_CLASSES + 1),
        is_few,
        is_discrete and bool(values) and not is_id,
        True,
    )
    return Profile(
        name,
        numeric and not is_ignored,
        is_id,
        counts_rows,
        is_discrete,
        len(values),
        ranks.index(True),
    )


def has_own_names(columns: Sequence[str] | None) -> bool:
    """Whether a model's axes have real names, and not stand-ins such as "x" or "column 3"."""
    return not all(map(_STAND_IN_NAME.fullmatch, (columns or ())[:2]))


def find_name(names: Sequence[str], wanted: str) -> int | None:
    """The exact name, else the only one that matches in any letter case or without its unit."""
    wanted = clean(wanted)
    if wanted in names:
        return names.index(wanted)
    alike = [
        i for i, name in enumerate(names) if wanted.casefold() in (name.casefold(), _bare(name))
    ]
    return alike[0] if len(alike) == 1 else None


def _bare(name: str) -> str:
    return re.split(r" ?[(\[]", name)[0].casefold()


def find_column(names: Sequence[str], wanted: ColumnName) -> int | None:
    if wanted is None:
        return None
    if isinstance(wanted, str) and (index := find_name(names, wanted)) is not None:
        return index
    if re.fullmatch(r"\d{1,9}", str(wanted)) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise SvmguiError(
        f"There is no column {quoted(str(wanted))}; the {len(names)} columns are {listed(names)}."
    )


def coordinate_candidates(
    profiles: list[Profile], taken: Sequence[int | None], needed: int
) -> list[int]:
    usable = [
        i for i, p in enumerate(profiles) if p.is_coordinate and not p.is_id and i not in taken
    ]
    measured = [i for i in usable if not profiles[i].counts_rows]
    return measured if len(measured) >= needed else usable


def named_label(profiles: list[Profile], taken: Sequence[int | None]) -> int | None:
    named = [i for i, p in enumerate(profiles) if is_label_name(p.name) and i not in taken]
    if not named and {"x1", "x2"} <= {p.name.lower() for p in profiles}:  # A textbook's names.
        named = [i for i, p in enumerate(profiles) if p.name.lower() == "y" and i not in taken]
    # A measurement named "target" is no label, and "class" beats "passenger class".
    named = [i for i in named if profiles[i].label_rank < 5 or not profiles[i].distinct]
    return max(
        named, key=lambda i: (profiles[i].name.isalpha(), -profiles[i].label_rank, i), default=None
    )


def guess_label(profiles: list[Profile], x: int | None, y: int | None) -> int | None:
    """The last column with few distinct values, of those that leave an x and a y."""
    needed = (x, y).count(None)
    numeric = {i for i, p in enumerate(profiles) if p.is_coordinate and not p.is_id} - {x, y}
    free = [
        i
        for i, p in enumerate(profiles)
        if i not in (x, y)
        and len(numeric) - (i in numeric) >= needed
        and (not p.is_id or p.label_rank < 3)
    ]
    last = profiles[-1]
    if (
        len(profiles) == 3
        and 2 in free
        and last.is_discrete
        and (last.distinct <= min(p.distinct for p in profiles) or last.label_rank < 3)
    ):
        return 2
    axes = _named_axes(profiles)
    return max(free, key=lambda i: (-profiles[i].label_rank, i not in axes, i), default=None)


def _named_axes(profiles: list[Profile]) -> list[int]:
    names = [_bare(p.name) for p in profiles]
    return [names.index("x"), names.index("y")] if {"x", "y"} <= set(names) else []


def choose_axes(
    profiles: list[Profile], x: int | None, y: int | None, label: int | None
) -> tuple[int, int]:
    """The columns named x and y, else the first numeric ones that are not row numbers."""
    taken, axes = (x, y, label), _named_axes(profiles)
    if (
        axes
        and x is None
        and y is None
        and all(profiles[i].is_coordinate and i != label for i in axes)
    ):
        return axes[0], axes[1]
    needed = (x, y).count(None)
    free = coordinate_candidates(profiles, taken, needed)
    if len(free) < needed:
        raise SvmguiError(
            "x and y need two columns of numbers besides the label and any row numbers;"
            f" there are only {listed([p.name for p in profiles])}."
        )
    return free.pop(0) if x is None else x, free.pop(0) if y is None else y
