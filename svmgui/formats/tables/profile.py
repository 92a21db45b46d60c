"""What a column's name and a sample of its cells say about it."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum

from svmgui.core.limits import MAX_CLASSES
from svmgui.formats.tables.cells.grid import Role
from svmgui.formats.tables.cells.numbers import is_numeric
from svmgui.formats.tables.cells.words import is_label_name, is_missing, parse_labels

_ID_NAME = re.compile(
    r"(?i:(.*[ _.])?id|index|idx|no\.?|nr\.?|#|row(names?)?|obs|unnamed: 0)"
    r"|.*[a-z](Id|ID)|.*[\u4e00-\u9fff](?i:id)|.*[编編序学學][号號]"
)
_SUBJECT_NAME = re.compile(
    r"(?i:(subj(ect)?|patient|speaker|participant|person)([ _.]?(name|no\.?|nr\.?|number|code))?)"
    r"|(?i:(.*[ _.])?id)|.*[a-z](Id|ID)|(?i:(subj(ect)?|patient|user)id)"
    r"|受试者|被试|患者|病人|说话人|.*[\u4e00-\u9fff](?i:id)|.*[编編学學][号號]"
)
# A plain "weight" is more often a measurement.
_WEIGHT_NAME = re.compile(r"(?i)(sample|sampling|case|row|instance)[ _.]?weights?|样本权重")
_WHOLE = re.compile(r"[-+−]?\d+([.,]0*)?([eE]\+?0+)?|\d\.\d0*[eE]\+?01")  # As NumPy writes 12.
_SERIAL_NUMBER = re.compile(r"\d{6,}(?<!00)")  # Prices are as large, but round.


class Likeness(IntEnum):
    """How much a column's values look like classes, from least to most."""

    NONE = 0
    ALL_DIFFERENT = 1
    FEW_FRACTIONS = 2
    SOME_REPEAT = 3
    ONE_CLASS = 4
    CLASSES = 5


@dataclass(frozen=True)
class Profile:
    """The evidence on which a column is chosen as an axis or as the label."""

    name: str
    is_coordinate: bool
    is_text: bool  # Or declared to hold categories.
    is_ignored: bool
    is_id: bool  # By its name.
    names_subjects: bool  # By its name, rows with the same value are of one subject.
    is_weight: bool  # By its name, it says how much each row counts.
    counts_up: bool  # 1, 2, 3 and so on.
    is_serial: bool  # Large whole numbers, nearly all different.
    is_discrete: bool
    is_flag: bool  # At most two values, so its points would lie on two lines.
    is_well_filled: bool  # No value stands alone.
    distinct: int
    likeness: Likeness

    @property
    def is_measurement(self) -> bool:
        """Whether it holds numbers, and is named neither as an ID nor as the rows' weights."""
        return self.is_coordinate and not (self.is_id or self.is_weight)


def profile(name: str, sample: list[str], role: Role | None, *, lacks_its_name: bool) -> Profile:
    """`lacks_its_name` is for the gap that R and pandas leave in a header, above row names."""
    cells = [cell.strip() for cell in sample if not is_missing(cell)]
    values = set(cells)
    is_text = role is Role.CATEGORY or not is_numeric(sample)
    is_discrete = is_text or 2 * sum(bool(_WHOLE.fullmatch(v)) for v in values) > len(values)
    # 1, +1 and 1.0 are one value.
    counts = Counter(parse_labels(cells).tolist() if is_discrete and not is_text else cells)
    is_named_subject = bool(_SUBJECT_NAME.fullmatch(name))
    is_named_id = bool(_ID_NAME.fullmatch(name)) or is_named_subject or lacks_its_name
    is_id = is_discrete and is_named_id and not is_label_name(name)
    distinct = len(counts)
    is_few = 0 < distinct <= min(MAX_CLASSES, (len(cells) + 1) // 2)
    is_few = is_few and 2 * len(cells) > len(sample)
    if is_discrete and is_few:
        likeness = Likeness.CLASSES if distinct > 1 else Likeness.ONE_CLASS
    elif is_discrete and distinct < min(len(cells), MAX_CLASSES + 1):
        likeness = Likeness.SOME_REPEAT
    elif is_few:
        likeness = Likeness.FEW_FRACTIONS
    else:
        likeness = Likeness.ALL_DIFFERENT if is_discrete and cells and not is_id else Likeness.NONE
    return Profile(
        name=name,
        is_coordinate=not is_text and role is not Role.IGNORED,
        is_text=is_text,
        is_ignored=role is Role.IGNORED,
        is_id=is_id,
        names_subjects=is_id and is_named_subject,
        is_weight=bool(_WEIGHT_NAME.fullmatch(name)),
        counts_up=_counts_up(sample[:50]),
        is_serial=_are_serial_numbers(cells),
        is_discrete=is_discrete,
        is_flag=distinct <= 2 and len(cells) > 2 * distinct,
        is_well_filled=1 not in counts.values(),
        distinct=distinct,
        likeness=likeness,
    )


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.strip().isdecimal() and len(cell) < 19]
    return len(numbers) > max(2, len(cells) - 3) and all(
        number == expected for expected, number in enumerate(numbers, numbers[0])
    )


def _are_serial_numbers(cells: list[str]) -> bool:
    serials = set(filter(_SERIAL_NUMBER.fullmatch, cells))
    return all(map(str.isdecimal, cells)) and 2 * len(serials) > len(cells)
