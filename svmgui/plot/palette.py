"""A colour and a marker shape for each class, and what a key can list."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from svmgui.document.classes import ClassInfo
from svmgui.runtime.arrays import Floats

# Petroff's colour-blind-safe palette (2021) without its greys, since grey means undecided.
# Its purple is darkened here, or its tint would look like the blue's under deuteranopia.
_COLOURS = ("#3f90da", "#ffa90e", "#bd1f01", "#5f1c5c", "#92dadd", "#a96b59", "#e76300", "#b9ac70")
# The further colours lie far apart in Oklab, and far from grey.
_MORE_COLOURS = (
    *("#087008", "#f860b8", "#00d868", "#0030a8", "#832db6", "#085870", "#b080d8", "#b00070"),
    *("#605018", "#6860f0", "#78a000", "#685898", "#782000", "#00a878", "#f85068", "#c0c800"),
    *("#987800", "#b86090", "#387860", "#c048c0", "#00c8f8", "#88d090", "#482890", "#2060b0"),
)
SHAPES = ("circle", "square", "triangle", "diamond", "wedge", "plus", "star", "hourglass")
GREY = "#8a919c"


@lru_cache(256)
def style_colour(style: int) -> str:
    """Return a style's colour. Each further round of the palette is darker or lighter."""
    colours = _COLOURS + _MORE_COLOURS
    lap, place = divmod(style, len(colours))
    towards, amount = ("#000000" if lap % 2 else "#ffffff"), (0.35 if lap % 4 in (1, 2) else 0.15)
    return blend(colours[place], towards, amount if lap else 0.0)


def style_shape(style: int) -> str:
    """Return a style's shape. The first 64 styles all differ in hue or shape."""
    return SHAPES[(style + style // len(_COLOURS)) % len(SHAPES)]


def channels(colour: str) -> Floats:
    """Return the red, green and blue of #rrggbb, from 0 to 255."""
    return np.array(list(bytes.fromhex(colour[1:])), dtype=float)


@lru_cache(1024)
def blend(colour: str, other: str, amount: float) -> str:
    """Return the colour that is `amount` of the way from one #rrggbb to the other."""
    mixed = channels(colour) * (1 - amount) + channels(other) * amount
    return "#" + bytes(mixed.round().astype(np.uint8)).hex()


@lru_cache(1024)
def contrast(colour: str, other: str) -> float:
    """Return the contrast ratio of two #rrggbb as WCAG defines it, from 1 to 21."""
    shares = np.array([channels(colour), channels(other)]) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ (0.2126, 0.7152, 0.0722) + 0.05)
    return float(lighter / darker)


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
