"""Everyday operations, written so that the compiler can turn them into vector instructions."""

import math

import numpy as np

from svmgui.core.arrays import Floats, Ints
from svmgui.core.compiled import in_place, inlined

_TAYLOR = np.array([1 / math.factorial(power) for power in range(12, -1, -1)])
_LN2 = math.log(2)
_LOG2_E = 1 / _LN2
_EXPONENT_BIAS = 2.0**52 + 1023
_MAGNITUDE_BITS = 2**63 - 1
NO_KEY = -(2**63) + 1


@inlined
def exp(x: float) -> float:
    """e^x for x <= 0, as 2^n e^r with a small r. Five times as fast as `math.exp`."""
    n = np.floor(x * _LOG2_E + 0.5)
    r = x - n * _LN2
    series = 0.0
    for term in range(len(_TAYLOR)):
        series = series * r + _TAYLOR[term]
    power = np.int64(np.float64(n + _EXPONENT_BIAS).view(np.int64) << 52).view(np.float64)
    return series * power if x > -700.0 else 0.0


@inlined
def tanh(x: float) -> float:
    decay = exp(-2.0 * abs(x))
    return math.copysign((1.0 - decay) / (1.0 + decay), x)


@inlined
def sigmoid(x: float) -> float:
    decay = exp(-abs(x))
    return (1.0 if x > 0.0 else decay) / (1.0 + decay)


@inlined
def add_multiple(factor: float, source: Floats, target: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inlined
def dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@inlined
def index_mask(count: int) -> int:
    """The low bits that an index below `count` needs."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return mask


@inlined
def sort_key(value: float, index: int, mask: int) -> int:
    """An integer that sorts like `value` and has `index` in its low bits.

    An argmax does not vectorise, but the maximum of these keys does.
    """
    bits = np.float64(value).view(np.int64)
    return ((bits ^ ((bits >> 63) & _MAGNITUDE_BITS)) & ~mask) | index  # type: ignore[return-value]


@in_place
def cutoff(keys: Ints, count: int) -> int:
    """A threshold that about `count` of the keys exceed, found by bisection."""
    low, high = NO_KEY, _MAGNITUDE_BITS
    for _ in range(64):
        middle = (low >> 1) + (high >> 1)
        above = 0
        for i in range(len(keys)):
            above += keys[i] > middle
        if above > count:
            low = middle
        elif above < count - count // 8:
            high = middle
        else:
            return middle
    return max(low, NO_KEY)
