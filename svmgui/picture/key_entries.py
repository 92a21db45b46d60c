"""What a key can list."""

from typing import Literal, NamedTuple

from svmgui.document.classes import ClassInfo


class Mark(NamedTuple):
    """A ring, cross, hollow marker, line or pattern, and what it means."""

    kind: Literal[
        "free",
        "bounded",
        "wrong",
        "test",
        "unlabelled",
        "margin",
        "hatch",
        "pair",
        "dots",
        "machine",
        "gap",
        "yours",
        "your error",
    ]
    text: str


class ClassMark(NamedTuple):
    """A class's marker, and its name as far as there is room."""

    info: ClassInfo
    text: str


class Swatch(NamedTuple):
    """A fill colour, and what it means."""

    colour: str
    text: str


class Ramp(NamedTuple):
    """The fill colours of a quantity, from its value `low` to its value `high`."""

    colours: tuple[str, ...]
    text: str
    low: str
    high: str


class KeyNote(NamedTuple):
    """Words with no symbol."""

    text: str


KeyEntry = Mark | ClassMark | Swatch | Ramp | KeyNote
