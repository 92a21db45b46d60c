"""The names of columns: finding one, and telling real names from stand-ins."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, count
from typing import Any

from svmgui.formats.tables.cells.words import clean, listed, quoted
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused

ColumnName = str | int | None
INDEX_NAME = re.compile(r"index \d+")  # Of a LIBSVM column.
# pandas calls unnamed columns 0 and 1.
_STAND_IN_NAME = re.compile(rf"[xy]|\d{{1,3}}|column \d+( \(.*\))?|{INDEX_NAME.pattern}|")
_NUMBERED_NAME = re.compile(r"\$?([^\W\d_]+)[ _.^]?\{?(\d{1,9})\}?\$?")


def has_own_names(columns: Sequence[str] | None) -> bool:
    """Whether a model's columns have real names, and not stand-ins such as "x" or "column 3"."""
    return not all(map(_STAND_IN_NAME.fullmatch, columns or ()))


def repeats_names(cells: Sequence[str], names: Sequence[str] | None) -> bool:
    """Whether a row holds all these names. Stand-ins such as 0 and 1 must also be in order."""
    wanted = set(names or ())
    found = [cell for cell in cells if cell in wanted]
    return (
        set(found) == wanted if has_own_names(names) else bool(found) and found == list(names or ())
    )


def bare(name: str) -> str:
    """In lower case, and without its unit."""
    return re.split(r" ?[(\[]", name)[0].casefold()


def place_in_series(name: str) -> tuple[str, int] | None:
    """("x", 2) for x2, X_2 or x₂."""
    found = _NUMBERED_NAME.fullmatch(unicodedata.normalize("NFKC", bare(name)))
    return (found[1], int(found[2])) if found else None


def find_name(names: Sequence[str], wanted: str) -> int | None:
    """The exact name, else the only one that matches in any letter case or without its unit."""
    wanted = clean(wanted)
    if wanted in names:
        return names.index(wanted)
    alike = [
        i for i, name in enumerate(names) if wanted.casefold() in (name.casefold(), bare(name))
    ]
    return alike[0] if len(alike) == 1 else None


def find_column(names: Sequence[str], wanted: ColumnName) -> int | None:
    """The index of the column that a user gave by name or by number from 1, if they gave one."""
    if wanted is None:
        return None
    if isinstance(wanted, str) and (index := find_name(names, wanted)) is not None:
        return index
    if re.fullmatch(r"\d{1,9}", str(wanted)) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise refused(
        "There is no column {name}; the {count} columns are {names}.",
        name=quoted(str(wanted)),
        count=len(names),
        names=listed(names),
    )


def column_options(names: Sequence[str], features: Sequence[int], label: int) -> dict[str, Any]:
    """The arguments of `read_points` for these columns, which also serve as flags.

    A column goes by its number, unless a flag would take that number for another column's name.
    """
    taken = set(names)
    *columns, last = (names[i] if str(i + 1) in taken else i + 1 for i in (*features, label))
    if len(columns) == 2:
        return {"x": columns[0], "y": columns[1], "label": last}
    return {"features": columns, "label": last}


def distinct_names(names: Sequence[str]) -> list[str]:
    """A name that came before gets a number: "a", "a (2)"."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} ({number})" for number in count(2))
        taken[next(each for each in chain([name], numbered) if each not in taken)] = None
    return list(taken)


def match_columns(wanted: Sequence[str] | None, given: Sequence[str] | None) -> list[int]:
    """Where each wanted column is. Without names on both sides, they go by their order."""
    found = [find_name(given or (), name) for name in wanted or ()]
    if given and found and None not in found and len(set(found)) == len(found):
        return [index for index in found if index is not None]
    if wanted and given and has_own_names(wanted):
        lacking = [name for name, index in zip(wanted, found, strict=True) if index is None]
        raise SvmguiError(
            f"The model's columns are {listed(wanted)}, but these points have {listed(given)}."
            + (f" They lack {listed(lacking)}." if len(wanted) > 2 else "")
        )
    return list(range(len(given or wanted or "xy")))
