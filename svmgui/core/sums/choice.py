"""Kernel sums: sum_s coef[s] K(s, p) over many sources s, at many points p.

Training and prediction spend their time here. Summing directly costs sources x points. But in two
dimensions the feature map phi is small enough to write down, and then w = sum_s coef[s] phi(s)
followed by w . phi(p) costs sources + points. Both ways agree to rounding.
"""

import math

import numpy as np

from svmgui.core.kernels import GAUSSIAN, POLYNOMIAL, Kernel, kernel_row
from svmgui.core.machines import Sources
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, in_place, inlined
from svmgui.runtime.simd import LOG2_E, add_multiple, exp2

_TILE = 512  # points at a time: they stay in the first-level cache

# A Gaussian is the convolution of two narrower ones: K(s, p) = c sum_u g(s - u) g(p - u) over the
# nodes u of a lattice. So phi(p) is a patch of g's values around p, and w is an image. With this
# spacing (in units of 1 / sqrt(gamma)) and patch width the error in K is below 1e-14.
_SPACING = 0.26
_PATCH = 32
_DECAY = -2 * _SPACING**2 * LOG2_E
_PATCH_NORM = (2 * _SPACING) ** 2 / math.pi
_PATCH_COST = 170  # in kernel values
_MAX_NODES = 4e6


@compiled
def add_kernel_sum(
    kernel: Kernel, sources: Sources, x: Floats, y: Floats, total: Floats, stop: Ints
) -> float:
    """total[i] += sum_s coef[s] K(s, (x[i], y[i])). Returns the work done, in about nanoseconds."""
    m, n = len(sources.coef), len(x)
    if kernel.kind == POLYNOMIAL and m > kernel.degree:
        _add_polynomial(monomial_weights(kernel, sources), x, y, total)
        return 0.2 * (n + 8 * m) * (kernel.degree + 1) ** 2
    if kernel.kind == GAUSSIAN and m * n > _PATCH_COST * (m + n):
        density = math.sqrt(kernel.gamma) / _SPACING
        left, width = _lattice_span(sources.x, density)
        bottom, height = _lattice_span(sources.y, density)
        if width * height < min(_MAX_NODES, m * n):
            image = np.zeros((int(height), int(width)))
            _add_by_lattice(image, left, bottom, density, sources, x, y, total)
            return 0.5 * _PATCH_COST * (m + n)
    return add_directly(kernel, sources, x, y, total, stop)


@compiled
def add_directly(
    kernel: Kernel, sources: Sources, x: Floats, y: Floats, total: Floats, stop: Ints
) -> float:
    """As `add_kernel_sum`, term by term. Even the tiniest sum keeps its digits, and so its sign."""
    m, n = len(sources.coef), len(x)
    row = np.empty(_TILE)
    for start in range(0, n, _TILE):
        if stop[0]:
            break
        tile_x, tile_y = x[start : start + _TILE], y[start : start + _TILE]
        tile_total = total[start : start + _TILE]
        for s in range(m):
            kernel_row(kernel, sources.x[s], sources.y[s], tile_x, tile_y, row)
            add_multiple(sources.coef[s], row, tile_total)
    return 0.6 * m * (n + 30)


@compiled
def changed_terms(x: Floats, y: Floats, coef: Floats, counted: Floats) -> Sources:
    """The terms that turn -K counted into -K coef. `counted` becomes `coef`."""
    sources = np.empty((3, len(coef)))
    count = 0
    for i in range(len(coef)):
        if counted[i] != coef[i]:
            sources[0, count], sources[1, count] = x[i], y[i]
            sources[2, count] = counted[i] - coef[i]
            counted[i] = coef[i]
            count += 1
    return Sources(sources[0, :count], sources[1, :count], sources[2, :count])


@compiled
def monomial_weights(kernel: Kernel, sources: Sources) -> Floats:
    """The w for which the kernel sum is sum_ab w[a, b] x^a y^b, by the multinomial theorem."""
    degree = kernel.degree
    w = np.zeros((degree + 1, degree + 1))
    for s in range(len(sources.coef)):
        x_term = sources.coef[s]
        for a in range(degree + 1):
            term = x_term
            for b in range(degree + 1 - a):
                w[a, b] += term
                term *= kernel.gamma * sources.y[s]
            x_term *= kernel.gamma * sources.x[s]
    ways_a = 1.0
    for a in range(degree + 1):
        ways = ways_a
        for b in range(degree + 1 - a):
            w[a, b] *= ways * kernel.coef0 ** (degree - a - b)
            ways = ways * (degree - a - b) / (b + 1)
        ways_a = ways_a * (degree - a) / (a + 1)
    return w


@compiled
def _add_polynomial(w: Floats, x: Floats, y: Floats, total: Floats) -> None:
    """Horner's rule in y, inside Horner's rule in x."""
    degree = len(w) - 1
    inner, outer = np.empty(_TILE), np.empty(_TILE)
    for start in range(0, len(x), _TILE):
        tile_x, tile_y = x[start : start + _TILE], y[start : start + _TILE]
        for i in range(len(tile_x)):
            outer[i] = w[degree, 0]
        for a in range(degree - 1, -1, -1):
            for i in range(len(tile_x)):
                inner[i] = w[a, degree - a]
            for b in range(degree - a - 1, 0, -1):
                for i in range(len(tile_x)):
                    inner[i] = inner[i] * tile_y[i] + w[a, b]
            for i in range(len(tile_x)):
                outer[i] = outer[i] * tile_x[i] + (inner[i] * tile_y[i] + w[a, 0])
        add_multiple(1.0, outer, total[start : start + _TILE])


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
def _add_by_lattice(
    w: Floats,
    left: float,
    bottom: float,
    density: float,
    sources: Sources,
    x: Floats,
    y: Floats,
    total: Floats,
) -> None:
    height, width = w.shape
    along, up = np.empty(_PATCH), np.empty(_PATCH)
    for s in range(len(sources.coef)):
        column = np.uint64(_patch((sources.x[s] - left) * density, along))
        row = np.uint64(_patch((sources.y[s] - bottom) * density, up))
        for j in range(_PATCH):
            weight = _PATCH_NORM * sources.coef[s] * up[j]
            for k in range(_PATCH):
                w[row + np.uint64(j), column + np.uint64(k)] += weight * along[k]
    for i in range(len(x)):
        u, v = (x[i] - left) * density, (y[i] - bottom) * density
        if -_PATCH <= u < width - 2 * _PATCH and -_PATCH <= v < height - 2 * _PATCH:
            column, row = np.uint64(_patch(u, along)), np.uint64(_patch(v, up))
            total[i] += _weigh_patch(w, row, column, up, along)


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
