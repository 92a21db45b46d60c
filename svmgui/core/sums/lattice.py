"""A Gaussian kernel's sums, through a feature map that is an image on a lattice."""

import math

import numpy as np

from svmgui.core.machines import Sources
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, in_place, inlined
from svmgui.runtime.simd import LOG2_E, exp2

# A Gaussian is the convolution of two narrower ones: K(s, p) = c sum_u g(s - u) g(p - u) over the
# nodes u of a lattice. So phi(p) is a patch of g's values around p, and w is an image. With this
# spacing (in units of 1 / sqrt(gamma)) and patch width the error in K is below 1e-14.
_SPACING = 0.26
_PATCH = 32
_DECAY = -2 * _SPACING**2 * LOG2_E
_PATCH_NORM = (2 * _SPACING) ** 2 / math.pi
_PATCH_COST = 170  # in kernel values
_MAX_NODES = 4e6
_FEW_NODES = 20_000


@in_place
def _lattice_span(coordinates: Floats, density: float) -> tuple[float, float]:
    """The lowest coordinate, and enough nodes for every patch that overlaps a source's."""
    low = high = coordinates[0]
    for value in coordinates:
        low, high = min(low, value), max(high, value)
    return low, (high - low) * density + 3 * _PATCH + 2


@inlined
def _patch(position: float, weights: Floats) -> int:
    """Fill in g at the nodes around a position on one axis, and return the first node."""
    first = np.floor(position)
    for k in range(_PATCH):
        weights[k] = exp2(_DECAY * (position - first + (_PATCH // 2 - 1) - k) ** 2)
    return int(first) + _PATCH


@compiled
def add_by_lattice(gamma: float, sources: Sources, x1: Floats, x2: Floats, total: Floats) -> float:
    """As `add_kernel_sum`. Where the plain sum would be quicker it does nothing, and returns 0."""
    terms, work = len(sources.coef) * len(x1), _PATCH_COST * (len(sources.coef) + len(x1))
    if terms <= work:
        return 0.0
    density = math.sqrt(gamma) / _SPACING
    left, columns = _lattice_span(sources.x1, density)
    bottom, rows = _lattice_span(sources.x2, density)
    if not columns * rows < min(_MAX_NODES, work / 2 + _FEW_NODES, terms):
        return 0.0
    height, width = int(rows), int(columns)
    w = np.zeros((height, width))
    along, up = np.empty(_PATCH), np.empty(_PATCH)
    for s in range(len(sources.coef)):
        column = np.uint64(_patch((sources.x1[s] - left) * density, along))
        row = np.uint64(_patch((sources.x2[s] - bottom) * density, up))
        for j in range(_PATCH):
            weight = _PATCH_NORM * sources.coef[s] * up[j]
            for k in range(_PATCH):
                w[row + np.uint64(j), column + np.uint64(k)] += weight * along[k]
    for i in range(len(x1)):
        u, v = (x1[i] - left) * density, (x2[i] - bottom) * density
        if -_PATCH <= u < width - 2 * _PATCH and -_PATCH <= v < height - 2 * _PATCH:
            column, row = np.uint64(_patch(u, along)), np.uint64(_patch(v, up))
            total[i] += _weigh_patch(w, row, column, up, along)
    return 0.5 * work


@inlined
def _weigh_patch(w: Floats, row: np.uint64, column: np.uint64, up: Floats, along: Floats) -> float:
    value = 0.0
    for j in range(0, _PATCH, 8):
        for k in range(_PATCH):
            part = 0.0
            for dj in range(8):  # unrolled, so that the loop over k is the one to vectorise
                part += up[j + dj] * w[row + np.uint64(j + dj), column + np.uint64(k)]
            value += part * along[k]
    return value
