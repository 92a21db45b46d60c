"""Everyday operations, written so that the compiler can turn them into vector instructions."""

import math
from typing import cast

import numpy as np

from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined, same_as

# The Chebyshev fit of 2^r on [-1/2, 1/2], highest power first. It is right to 1e-15.
_SERIES = np.array(
    [
        7.070977866508138e-09,
        1.0205905413765595e-07,
        1.3215451633221434e-06,
        1.5252672924850737e-05,
        0.00015403530424776529,
        0.0013333558200794592,
        0.009618129107618665,
        0.05550410866465167,
        0.24022650695910075,
        0.6931471805599462,
        1.0,
    ]
)
LOG2_E = 1 / math.log(2)
_LOG_2 = math.log(2)
_ROOT_HALF_BITS = int(np.float64(0.5**0.5).view(np.int64))
_EXPONENT_BIAS = 2.0**52 + 1023
_MAGNITUDE_BITS = 2**63 - 1
_LINE = 8  # floats in a cache line
NO_KEY = -(2**63) + 1  # is below every `sort_key`
# A counter starts from this. Numba gives a literal 0 a type of its own, and would compile each
# function that is handed the counter twice.
ZERO = cast(int, np.int64(0))


@same_as(np.exp2)
@inlined
def exp2(x: float) -> float:
    """Return 2^x for x <= 0, as 2^n 2^r with a small r. It is four times as fast as `math.exp`."""
    n = np.rint(x)
    r, series = x - n, _SERIES[0]
    for term in range(1, len(_SERIES)):
        series = series * r + _SERIES[term]
    power = np.int64(np.float64(n + _EXPONENT_BIAS).view(np.int64) << 52).view(np.float64)
    return series * power if x > -1000.0 else 0.0


@same_as(np.exp)
@inlined
def exp(x: float) -> float:
    """Return e^x for any x. Near the ends of the floats' range it is 0 or infinite early."""
    return exp2(LOG2_E * x) if x < 700.0 else x * math.inf


@same_as(np.log)
@inlined
def log(x: float) -> float:
    """Return the logarithm of a finite x >= 1, from x = 2^n m with m near 1, to 1e-13."""
    bits = np.float64(x).view(np.int64)
    n = (bits - _ROOT_HALF_BITS) >> 52
    m = np.int64(bits - (n << 52)).view(np.float64)
    ratio, series = (m - 1.0) / (m + 1.0), 0.0
    for power in range(15, 0, -2):  # log m = 2 artanh(ratio)
        series = series * (ratio * ratio) + 2.0 / power
    return float(n * _LOG_2 + ratio * series)


@same_as(np.tanh)
@inlined
def tanh(x: float) -> float:
    """Return the hyperbolic tangent of x."""
    decay = exp2(-2.0 * LOG2_E * abs(x))
    return math.copysign((1.0 - decay) / (1.0 + decay), x)


@same_as(lambda x: 1 / (1 + np.exp(-x)))
@inlined
def sigmoid(x: float) -> float:
    """Return 1 / (1 + e^-x)."""
    decay = exp2(-LOG2_E * abs(x))
    return (1.0 if x > 0.0 else decay) / (1.0 + decay)


@inlined
def add_multiple(factor: float, source: Floats, target: Floats) -> None:
    """Add factor * source to the target, over the length of the target."""
    for i in each(len(target)):
        target[i] += factor * source[i]


@same_as(lambda first, second: first @ second[: len(first)])
@inlined
def dot(first: Floats, second: Floats) -> float:
    """Return the inner product, over the length of `first`."""
    found = 0.0
    for i in range(len(first)):
        found += first[i] * second[i]
    return found


@same_as(np.add.reduce)
@inlined
def total(values: Floats) -> float:
    """Return the sum of the values."""
    found = 0.0
    for i in range(len(values)):
        found += values[i]
    return found


@inlined
def largest(values: Floats) -> float:
    """Return the largest absolute value, or 0 if there are no values."""
    found = 0.0
    for i in each(len(values)):
        found = max(found, abs(values[i]))
    return found


@same_as(np.flatnonzero)
@inlined
def places_of(flags: Flags) -> Ints:
    """Return the indices of the flags that are set."""
    places, count = np.empty(len(flags), np.int64), 0
    for i in range(len(flags)):
        places[count] = i
        count += flags[i]
    return places[:count]


@inlined
def room_for(rows: int, length: int) -> int:
    """Return the number of floats that `aligned_rows` needs."""
    return rows * (length + _LINE) + _LINE


@compiled
def aligned_rows(memory: Floats, rows: int, length: int) -> Floats:
    """Cut `memory` into rows of at least this length that each begin a cache line.

    No vector instruction then has to read two lines.
    """
    first = -(int(memory.ctypes.data) // 8) % _LINE
    width = length + -length % _LINE
    return memory[first : first + rows * width].reshape(rows, width)


@inlined
def index_mask(count: int) -> int:
    """Return a mask of the low bits that an index below `count` needs."""
    mask = 1
    while mask < count:
        mask = 2 * mask + 1
    return mask


@inlined
def sort_key(value: float, index: int, mask: int) -> int:
    """Return an integer that sorts like `value` and has `index` in its low bits.

    An argmax does not vectorise, but the maximum of these keys does.
    """
    bits = np.float64(value).view(np.int64)
    return ((bits ^ ((bits >> 63) & _MAGNITUDE_BITS)) & ~mask) | index  # type: ignore[return-value]


@inlined
def reversed_key(key: int, mask: int) -> int:
    """Return the key of the same index that sorts the other way, for an argmin."""
    return key ^ ~mask


@inlined
def index_of(key: int, mask: int) -> int:
    """Return the index in a key, or 0 for NO_KEY."""
    return 0 if key == NO_KEY else key & mask


def last_argmax(values: Floats) -> int:
    """Return the index in the largest `sort_key`: the last of values that differ in low bits."""
    rough = values.view(np.int64)[::-1] & (-1 << len(values).bit_length())
    return len(values) - 1 - int(rough.view(np.float64).argmax())


@compiled
def cutoff(keys: Ints, count: int) -> int:
    """Return a threshold that about `count` of the keys exceed, found by bisection."""
    low, high = NO_KEY, _MAGNITUDE_BITS
    for _ in range(64):
        middle = (low >> 1) + (high >> 1)
        above = 0
        for i in each(len(keys)):
            above += keys[i] > middle
        if above > count:
            low = middle
        elif above < count - min(count // 8, 16):
            high = middle
        else:
            return middle
    return max(low, NO_KEY)
