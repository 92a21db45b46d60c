"""Numbers as they are shown: with no rounding noise, and never at odds with their neighbours."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from svmgui.runtime.arrays import Floats

_NOISE = 1e-9  # in units of f, whose margins are at ±1
_RESIDUE = 1e-7  # what the solver may leave of terms that should cancel
_EXACT = 1e-8  # so close that about one number in 20,000 is a simple fraction by chance
_LARGEST_DENOMINATOR = 99
_LARGEST_NUMERATOR = 9999


def denoised(value: float) -> float:
    """Return a value on the scale of f, or 0 if only rounding sets it apart from 0."""
    return 0.0 if abs(value) < _NOISE else float(value)


def simple_fraction(value: float) -> Fraction | None:
    """Return the fraction of small whole numbers that equals the value but for rounding, if any."""
    if not abs(value) <= _LARGEST_NUMERATOR:
        return None
    nearest = Fraction(float(value)).limit_denominator(_LARGEST_DENOMINATOR)
    is_exact = abs(value - nearest) <= _EXACT * min(abs(value), 1)
    return nearest if is_exact and abs(nearest.numerator) <= _LARGEST_NUMERATOR else None


def are_fractions(values: Iterable[float]) -> bool:
    """Whether numbers that are read together can all be written as simple fractions."""
    return all(simple_fraction(denoised(value)) is not None for value in values)


def number(value: float, digits: int = 5, *, fractions: bool = True) -> str:
    """Write a number as a book would: 5/2 or −3 if it is just that, and otherwise in decimals.

    Among numbers that are not all `fractions`, 5/2 is 2.5.
    """
    fraction = simple_fraction(value)
    is_exact = fraction is not None and (fractions or fraction.denominator == 1)
    text = str(fraction) if is_exact else f"{value:.{digits}g}"
    return "−" + text[1:] if text.startswith("-") else text


def signed(y: float) -> str:
    """Write a label y as +1 or −1."""
    return "+1" if y > 0 else "−1"


def is_residue(part: Floats | float, size: Floats | float) -> np.ndarray:
    """Whether a part of f is too small to matter, both beside the margin and beside the total
    `size` of its terms. One that is small only because C is small is a true result.
    """
    return np.asarray(np.abs(part) <= _RESIDUE * np.minimum(size, 1))


def percentages(chances: Sequence[float]) -> list[str]:
    """Write the probabilities of classes that are shown together.

    A rare class's label can turn at a few per cent, so it gets a decimal, and then they all do.
    """
    decimals = 1 if any(0.0005 <= chance < 0.0995 for chance in chances) else 0
    return [f"{chance:.{decimals}%}" for chance in chances]


def percent(share: float, decimals: int) -> str:
    """Write a share in per cent, with no % sign. It reads 100 only if nothing at all is missing."""
    most = 100 if share > 1 - _NOISE else 100 - 10**-decimals
    return f"{min(100 * share, most):.{decimals}f}"


def place(point: Floats, digits: int = 6) -> str:
    """Write a point's coordinates in decimals, such as (3, −0.5)."""
    coordinates = ",\xa0".join(f"{value:z.{digits}g}" for value in point)
    return f"({coordinates})".replace("-", "−")


def signed_value(value: float) -> str:
    """Write a value of f with its sign: to two decimals, or with an exponent if tiny or huge."""
    value = denoised(value)
    text = f"{value:+.2f}" if 0.005 <= abs(value) < 1e5 else f"{value:+.1e}" if value else "0"
    return text.replace("-", "−")


def short_number(value: float) -> str:
    """Write a number to about three digits, with a true minus sign."""
    text = f"{value:,.0f}" if 999 < abs(value) < 1e7 else f"{value:z.3g}"
    return text.replace("-", "−").replace("inf", "∞")
