"""An axis that holds base-10 logarithms, read in the user's units. Places are the logarithms."""

import math
from itertools import pairwise

from svmgui.picture.viewport import ROUNDING, number_text, round_step, ticks

_MULTIPLES = ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3))  # of each power of ten, from the densest
_PLAIN_SPAN = 0.8  # decades: over fewer, evenly spaced values are nearly evenly placed
_PLAIN_POWERS = range(-4, 8)  # those that are written out
_LAST_POWER = 300


def log_ticks(low: float, high: float, least_step: float) -> list[tuple[float, str]]:
    """The places of round values in the range, at least `least_step` apart, with their texts."""
    if high - low < _PLAIN_SPAN and max(-low, high) < _LAST_POWER:
        values = ticks(10**low, 10**high, _slope(high) * least_step)
        return [(math.log10(value), text) for value, text in values]
    for multiples in _MULTIPLES:
        if min(math.log10(b / a) for a, b in pairwise((*multiples, 10))) >= least_step:
            marks = (
                (power + math.log10(multiple), _round_text(multiple, power))
                for power in range(math.floor(low), math.ceil(high) + 1)
                for multiple in multiples
            )
            return [
                (place, text) for place, text in marks if low - ROUNDING <= place <= high + ROUNDING
            ]
    powers = ticks(low, high, round_step(max(least_step, 1)))
    return [(power, _round_text(1, round(power))) for power, _ in powers]


def place_text(place: float, resolution: float, is_log: bool) -> str:
    """The user's value at a place on an axis, with the digits that the resolution warrants."""
    if not is_log:
        return number_text(place, resolution)
    if abs(place) > _LAST_POWER:
        return _round_text(1, round(place))
    return number_text(10**place, max(_slope(place) * min(resolution, 0.1), 1e-307))


def rounded_place(place: float, resolution: float) -> float:
    """Nearby, where the user's value has no more digits than the resolution warrants."""
    if abs(place) > _LAST_POWER:
        return place
    digits = max(math.ceil(-math.log10(resolution)), 0)
    return math.log10(float(f"{10**place:.{digits}e}"))


def _slope(place: float) -> float:
    """The user's units in one unit of the axis."""
    return 10**place * math.log(10)


def _round_text(multiple: int, power: int) -> str:
    if power in _PLAIN_POWERS:
        return number_text(multiple * 10.0**power, 10.0**power)
    return f"{multiple}e{power}".replace("-", "−")
