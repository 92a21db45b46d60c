"""A document's classes, and their names."""

from itertools import product
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from svmgui.formats.tables import parse_labels
from svmgui.runtime.errors import SvmguiError

LETTERS = [*ascii_uppercase, *("Z" + "".join(pair) for pair in product("ab", ascii_lowercase))]


class ClassInfo(NamedTuple):
    """A class, as the window lists it."""

    name: str
    style: int  # picks the marker and the colour, and stays with the class
    colour: str | None = None  # the user's own


def class_name(text: str) -> str:
    """As a table's reader would spell it."""
    if name := str(parse_labels([text])[0]):
        return name
    raise SvmguiError("A class needs a name.")
