"""Measuring how narrow a Gaussian kernel is, and cutting its points into tiles of neighbours."""

import math

import numpy as np

from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.solvers.dual import Dual
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled
from svmgui.runtime.simd import cutoff, index_mask, sort_key, total

UNTILED_POINTS = 1200  # a binary problem of fewer is solved sooner as a whole
_FEW_POINTS = 160  # are never cut
_MOST_POINTS = 1500  # are always cut
_NARROWEST = 4.0  # in units of 1 / sqrt(gamma), which is the width of a bump
_GOLDEN_ANGLE = 2.39996


@compiled
def count_bumps(kernel: Kernel, x1: Floats, x2: Floats) -> int:
    """Estimate how many squares of a bump's width hold a point. Only a Gaussian has bumps."""
    if kernel.kind != GAUSSIAN:
        return 0
    density, mask = math.sqrt(kernel.gamma), index_mask(4 * len(x1))
    seen, count = np.zeros(mask + 1, np.bool_), 0
    for i in range(len(x1)):
        square = np.floor(x1[i] * density) + 1237.0 * np.floor(x2[i] * density)
        place = int(min(max(square, -1e18), 1e18)) & mask  # two squares seldom share one
        count += not seen[place]
        seen[place] = True
    return count


@compiled
def cut_into_tiles(kernel: Kernel, dual: Dual, rows: Ints, turn: int) -> Ints:
    """Sort the rows into tiles, and return where each ends. Each `turn` cuts in other places."""
    cos, sin = math.cos(_GOLDEN_ANGLE * turn), math.sin(_GOLDEN_ANGLE * turn)
    share = 0.35 + 0.3 * (turn * math.sqrt(2) % 1)
    narrowest = _NARROWEST / math.sqrt(kernel.gamma)
    u, v = np.empty(len(rows)), np.empty(len(rows))
    keys, mask = np.empty(len(rows), np.int64), index_mask(len(rows))
    ends, count = np.empty(len(rows), np.int64), 0
    parts = [(count, len(rows))]
    while len(parts):
        a, b = parts.pop()
        for k in range(a, b):
            x1, x2 = dual.x1[rows[k]], dual.x2[rows[k]]
            u[k], v[k] = cos * x1 + sin * x2, cos * x2 - sin * x1
        width, height = _extent(u[a:b]), _extent(v[a:b])
        if b - a <= _FEW_POINTS or (b - a <= _MOST_POINTS and (width + height) / 2 < narrowest):
            ends[count] = b
            count += 1
            continue
        along = u if width > height else v
        for k in range(a, b):
            keys[k] = sort_key(along[k], k, mask)
        threshold, cut = cutoff(keys[a:b], int(share * (b - a))), a
        for k in range(a, b):
            rows[k], rows[cut] = rows[cut], rows[k]
            cut += keys[k] > threshold
        parts.append((cut, b))
        parts.append((a, cut))
    return ends[:count]


@compiled
def _extent(values: Floats) -> float:
    """Return the range that the values would have if spread evenly. A few outliers add little."""
    mean, deviations = total(values) / len(values), 0.0
    for i in range(len(values)):
        deviations += abs(values[i] - mean)
    return 4 * deviations / len(values)
