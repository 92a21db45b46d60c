"""Numbers as a student types them. They are matched against patterns, and never evaluated."""

import re
import unicodedata
from typing import NamedTuple

from svmgui.runtime.language import refused, with_plain_signs

LONGEST = 40  # characters
_DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_PLAIN = re.compile(rf"({_DECIMAL})(?:[eE]([+-]?\d\d?))?")
_FRACTION = re.compile(rf"(?:(\d+) +)?({_DECIMAL}) */ *([+-]?{_DECIMAL})")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)")


class Typed(NamedTuple):
    """A number, and how far the one that is meant may be from it, through rounding."""

    value: float
    slack: float = 0.0


def read_number(text: str, name: str) -> Typed:
    """Such as 2, −5/2, 1½, 0.33 or 0,33. `name` is the field's, for a refusal."""
    if not text.strip():
        raise refused("Type a number for {name}.", name=name)
    plain = with_plain_signs("".join(map(_spelled_out, text))).strip()
    sign = -1 if plain.startswith("-") else 1
    if plain.startswith(("+", "-")):
        plain = plain[1:].strip()
    if len(text) <= LONGEST:
        if _THOUSANDS.search(plain):
            raise refused(
                "The comma in {name} could mark decimals or thousands. Use a point for decimals.",
                name=name,
            )
        if match := _PLAIN.fullmatch(plain):
            digits, exponent = match.groups()
            unit = 10.0 ** int(exponent or 0)
            return Typed(sign * _value(digits) * unit, _slack(digits) * unit)
        if match := _FRACTION.fullmatch(plain):
            whole, above, below = match.groups()
            if not _value(below):
                raise refused("The fraction for {name} divides by zero.", name=name)
            return Typed(sign * (int(whole or 0) + _value(above) / _value(below)))
    raise refused("{name} cannot be read. Type one number, such as 2, −0.75 or 5/2.", name=name)


def _spelled_out(character: str) -> str:
    """The ½ of 1½ becomes a space and 1/2."""
    is_fraction = unicodedata.decomposition(character).startswith("<fraction>")
    return " " + unicodedata.normalize("NFKC", character) if is_fraction else character


def _value(digits: str) -> float:
    return float(digits.replace(",", "."))


def _slack(digits: str) -> float:
    """Half of the last decimal. With one significant digit, a number means just what it says."""
    whole, _, decimals = digits.replace(",", ".").partition(".")
    if not decimals or len((whole + decimals).lstrip("0")) < 2:
        return 0.0
    return 0.5 * 10.0 ** -len(decimals)
