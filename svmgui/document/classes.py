"""A document's classes, and their names."""

import re
import unicodedata
from itertools import product
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from svmgui.runtime.language import refused
from svmgui.tables import parse_labels

LETTERS = [*ascii_uppercase, *("Z" + "".join(pair) for pair in product("ab", ascii_lowercase))]

_POSITIVE = re.compile(r"\+?1|\+|pos(itive)?|yes|true|正[例类]?|是|阳性")
_NEGATIVE = re.compile(r"-1|-|neg(ative)?|no|false|负[例类]?|反例|否|阴性")


class ClassInfo(NamedTuple):
    """A class, as the window lists it."""

    name: str
    style: int  # picks the marker and the colour, and stays with the class
    colour: str | None = None  # the user's own


def class_name(text: str) -> str:
    """Spell a class's name as a table's reader would, and refuse an empty name."""
    if name := str(parse_labels([text])[0]):
        return name
    raise refused("A class needs a name.")


def sign_in_name(name: str) -> int:
    """Return +1 for a name such as "yes" or 正例, -1 for its opposite, and 0 for any other."""
    word = unicodedata.normalize("NFKC", name).casefold().replace("−", "-")
    if _POSITIVE.fullmatch(word):
        return 1
    return -1 if _NEGATIVE.fullmatch(word) else 0
