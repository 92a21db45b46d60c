"""Cells and columns' names as text: missing values, class names, and the guard against formulas."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import reduce
from itertools import chain, count
from typing import Any

import numpy as np

from svmgui.runtime.arrays import Labels
from svmgui.runtime.language import joined_names, refused, tr

# "-" and "none" are absent on purpose: people name classes so.
MISSING = (
    r"|\?|NA|<NA>|NULL|null|#?[Nn]/[Aa]|#[Nn][Vv]|NaN|nan|#[A-Z/0]+[!?]"  # a page reads it too
)
_MISSING = re.compile(MISSING)
_NUMERAL = re.compile(r"[-+−]?(\d+\.?\d*|\.\d+|\d+,(?!\d{3}$)\d+)([eE][-+]?\d{1,3})?")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\x1a\u200b\ufeff\ud800-\udfff]")
_GENOTYPE = re.compile(r"(?i)(([a-z])\2)+")  # AA and Aa differ.
_LABEL_NAME = re.compile(
    r"(?i)(\w+[ _.])?(class(es)?|labels?|species|target)([ _.]?(name|label|id))?"
    r"|klasse|classe|clase|espèce|(类别|标签)(编号|id)?"
)

ColumnName = str | int | None
INDEX_NAME = re.compile(r"index \d+")  # Of a LIBSVM column.
# pandas calls unnamed columns 0 and 1.
_STAND_IN_NAME = re.compile(rf"[xy]|\d{{1,3}}|column \d+( \(.*\))?|{INDEX_NAME.pattern}|")
_NUMBERED_NAME = re.compile(r"\$?([^\W\d_]+)[ _.^]?\{?(\d{1,9})\}?\$?")


def clean(cell: str) -> str:
    """Remove invisible characters and outer spaces, and compose accents."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or is a usual word for no value, such as NA."""
    return bool(_MISSING.fullmatch(cell.strip()))


def is_label_name(cell: str) -> bool:
    """Whether a column of this name is likely to hold the classes."""
    return bool(_LABEL_NAME.fullmatch(cell.strip()))


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run the text as a formula."""
    bare = text.strip()
    return len(bare) > 1 and bare[0] in "=+-@" and not _NUMERAL.fullmatch(bare)


def guard(text: str) -> str:
    """Put an apostrophe before what would be taken for a formula or for a missing value."""
    bare = text.strip()
    return "'" + text if is_formula(bare) or bare.startswith("'") or is_missing(bare) else text


def cell_text(cell: str) -> str:
    """Return the text that a cell stands for: trimmed, without our guard or Weka's quotes."""
    text = clean(cell)
    if len(text) > 1 and text == guard(text[1:]):
        return text[1:]
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] == "'" else text


def parse_labels(names: Sequence[str]) -> Labels:
    """Return ints if every name is a whole number, else text. 1, +1 and 1.000 are one class."""
    meanings = {name: _meaning(clean(name)) for name in set(names)}
    if all(isinstance(meaning, int) for meaning in meanings.values()):
        return np.array([meanings[name] for name in names], dtype=np.int64)
    spellings: dict[object, str] = {}
    for name in sorted(meanings, key=lambda name: (len(clean(name)), name)):
        spellings.setdefault(meanings[name], clean(name))
    return np.array([spellings[meanings[name]] for name in names], dtype=str)


def _meaning(text: str) -> int | Decimal | str:
    if not _NUMERAL.fullmatch(text):
        return text
    number = Decimal(text.replace("−", "-").replace(",", "."))
    return int(number) if -(2**63) <= number < 2**63 and number == int(number) else number


def value_meaning(text: str) -> object:
    """Return what the spellings of a text column's value share: 1.0 is 1, and YES is yes."""
    if _NUMERAL.fullmatch(text) or _GENOTYPE.fullmatch(text):
        return _meaning(text)
    return _letters(text)


def _letters(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")


def plain_spelling(text: str) -> str:
    """Write a text column's value as Python would: True for TRUE, and 1 for 1.0."""
    if text.casefold() in ("true", "false"):
        return text.capitalize()
    return re.sub(r"\.0+$", "", text) if _NUMERAL.fullmatch(text) else text


def lookalike_notes(classes: Iterable[str]) -> list[str]:
    """Name classes that look alike. They may be slips or genotypes (AA, Aa), so none is merged."""
    groups = defaultdict(list)
    for name in sorted(classes):
        groups[_letters(name)].append(name)
    return [
        tr(
            "The classes {names} differ only in letter case, spacing or a full stop, and are kept"
            " apart. Rename one to the other to merge them.",
            names=reduce(_both, map(quoted, group)),
        )
        for group in groups.values()
        if len(group) > 1
    ]


def listed(names: Sequence[str], most: int = 12) -> str:
    """Quote and join the first few names, for a message."""
    return joined_names([*map(quoted, names[:most]), "…" if len(names) > most else ""])


def first_of(count: int, first: Sequence[str]) -> str:
    """Join the remarks on the `first` few of `count` rows, and say how many more there are."""
    rows = reduce(lambda row, next_row: tr("{row}; {next_row}", row=row, next_row=next_row), first)
    if count > len(first):
        return tr("{rows}; and {more:,} more", rows=rows, more=count - len(first))
    return rows


def _both(name: str, other_name: str) -> str:
    return tr("{name} and {other_name}", name=name, other_name=other_name)


def quoted(cell: str) -> str:
    """Return a cell as a one-line message shows it."""
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")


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
    """Return a column's name in lower case and without its unit."""
    return re.split(r" ?[(\[]", name)[0].casefold()


def place_in_series(name: str) -> tuple[str, int] | None:
    """Split a numbered name, so that x2, X_2 and x₂ all give ("x", 2)."""
    found = _NUMBERED_NAME.fullmatch(unicodedata.normalize("NFKC", bare(name)))
    return (found[1], int(found[2])) if found else None


def find_name(names: Sequence[str], wanted: str) -> int | None:
    """Find the exact name, or else the only name that matches in any case or without its unit."""
    wanted = clean(wanted)
    if wanted in names:
        return names.index(wanted)
    alike = [
        i for i, name in enumerate(names) if wanted.casefold() in (name.casefold(), bare(name))
    ]
    return alike[0] if len(alike) == 1 else None


def find_column(names: Sequence[str], wanted: ColumnName) -> int | None:
    """Find the column that a user gave by name or by number from 1, if they gave one."""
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
    """Return the arguments of `read_points` for these columns, which also serve as flags.

    A column goes by its number, unless a flag would take that number for another column's name.
    """
    taken = set(names)
    *columns, last = (names[i] if str(i + 1) in taken else i + 1 for i in (*features, label))
    if len(columns) == 2:
        return {"x": columns[0], "y": columns[1], "label": last}
    return {"features": columns, "label": last}


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number each name that came before, as in "a", "a (2)"."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} ({number})" for number in count(2))
        taken[next(each for each in chain([name], numbered) if each not in taken)] = None
    return list(taken)
