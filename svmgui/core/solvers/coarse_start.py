"""A coarse start for large problems.

The points of one class in one cell of a grid are merged into their centroid, which gets their
summed bounds. The merged problem is small, and its solution is wrong only in the cells that the
margin crosses. It is a starting point alone: the final check is over every point.
"""

import math

import numpy as np

from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.solvers.dual import Dual, empty_dual
from svmgui.core.solvers.problem import find_twins
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import ZERO

_FEWEST_POINTS = 600
_FEWEST_CELLS = 18  # along a side
_CELLS_PER_BUMP = 3  # within 1 / sqrt(gamma)


@compiled
def coarsest_grid(kernel: Kernel, dual: Dual) -> int:
    """Return the number of cells along a side, so that the kernel varies little within a cell."""
    if kernel.kind != GAUSSIAN:
        return _FEWEST_CELLS
    width = max(_span(dual.x1)[1], _span(dual.x2)[1])
    return int(min(max(_CELLS_PER_BUMP * width * math.sqrt(kernel.gamma), _FEWEST_CELLS), 1e4))


@compiled
def merge(dual: Dual, side: int) -> tuple[Dual, Ints]:
    """Return the merged problem on a grid of side x side cells, and each point's place in it.

    Where merging would gain little, return the problem itself and no places.
    """
    if len(dual.x1) < _FEWEST_POINTS or not 0 < side * side < 4 * len(dual.x1):
        return dual, np.empty(0, np.int64)
    left, width = _span(dual.x1)
    bottom, height = _span(dual.x2)
    places = np.zeros((2, side, side), np.int64)
    owner = np.empty(len(dual.x1), np.int64)
    count = ZERO
    for i in range(len(dual.x1)):
        column = int(min(max((dual.x1[i] - left) / width * side, 0.0), side - 1.0))
        row = int(min(max((dual.x2[i] - bottom) / height * side, 0.0), side - 1.0))
        sign = int(dual.sign[i] > 0)
        if places[sign, row, column] == 0:
            count += 1
            places[sign, row, column] = count
        owner[i] = places[sign, row, column] - 1
    return (_merged(dual, owner, count), owner) if 3 * count <= len(owner) else (dual, owner[:0])


@compiled
def merge_twins(dual: Dual) -> tuple[Dual, Ints]:
    """Do as `merge` does, but only to points at the very same place, which loses nothing."""
    n = len(dual.x1)
    if n < _FEWEST_POINTS:
        return dual, np.empty(0, np.int64)
    owner, count = find_twins(dual.x1, dual.x2, dual.sign)
    return (_merged(dual, owner, count), owner) if 5 * count <= 4 * n else (dual, owner[:0])


@compiled
def _merged(dual: Dual, owner: Ints, count: int) -> Dual:
    """Return the problem of `count` centroids, in which point i is part of centroid owner[i]."""
    merged = empty_dual(count, dual.nu)
    for i in range(len(owner)):
        cell = int(owner[i])
        weight = dual.upper[i] - dual.lower[i]
        merged.x1[cell] += weight * dual.x1[i]
        merged.x2[cell] += weight * dual.x2[i]
        merged.linear[cell] += weight * dual.linear[i]
        merged.sign[cell] = dual.sign[i]
        merged.lower[cell] += dual.lower[i]
        merged.upper[cell] += dual.upper[i]
        merged.coef[cell] += dual.coef[i]
    for cell in each(count):
        weight = merged.upper[cell] - merged.lower[cell]
        merged.x1[cell] /= weight
        merged.x2[cell] /= weight
        merged.linear[cell] /= weight
    return merged


@compiled
def share_out(merged: Dual, owner: Ints, dual: Dual) -> None:
    """Hand each cell's coefficient to its points, filling one after another to its bound."""
    for i, cell in enumerate(owner):
        dual.linear[i] = merged.linear[cell]  # which holds rho, under ν
        rest, bound = merged.coef[cell], dual.lower[i] + dual.upper[i]
        if abs(rest) > abs(bound) * (1 - 1e-10):
            dual.coef[i] = bound
            merged.coef[cell] = rest - bound if abs(rest) > abs(bound) * (1 + 1e-10) else 0.0
        else:
            dual.coef[i], merged.coef[cell] = rest, 0.0


@compiled
def _span(values: Floats) -> tuple[float, float]:
    """Return the start and width of the bulk of the values. Outliers do not stretch the grid."""
    total = squares = 0.0
    for i in each(len(values)):
        total += values[i] - values[0]
        squares += (values[i] - values[0]) ** 2
    mean = total / len(values)
    spread = math.sqrt(max(squares / len(values) - mean**2, 1e-200))
    return values[0] + mean - 3 * spread, 6 * spread
