"""Numbers as they are shown: with no rounding noise, and never at odds with their neighbours."""

from collections.abc import Sequence

import numpy as np

from svmgui.runtime.arrays import Floats

_NOISE = 1e-9  # in units of f, whose margins are at ±1
_RESIDUE = 1e-7  # what the solver may leave of terms that should cancel


def denoised(value: float) -> float:
    """A value on the scale of f, or 0 if only rounding sets it apart from 0."""
    return 0.0 if abs(value) < _NOISE else float(value)


def is_residue(part: Floats | float, size: Floats | float) -> np.ndarray:
    """Whether a part of f is too small to matter, both beside the margin and beside the total
    `size` of its terms. One that is small only because C is small is a true result.
    """
    return np.asarray(np.abs(part) <= _RESIDUE * np.minimum(size, 1))


def percentages(chances: Sequence[float]) -> list[str]:
    """Of classes that are shown together. A rare class's label can turn at a few per cent, so it
    gets a decimal, and then they all do.
    """
    decimals = 1 if any(0.0005 <= chance < 0.0995 for chance in chances) else 0
    return [f"{chance:.{decimals}%}" for chance in chances]


def percent(share: float, decimals: int) -> str:
    """With no % sign. It reads 100 only if nothing at all is missing."""
    most = 100 if share > 1 - _NOISE else 100 - 10**-decimals
    return f"{min(100 * share, most):.{decimals}f}"
