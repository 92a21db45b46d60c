"""Kernel sums term by term, and a polynomial kernel's sums through its monomials."""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel, evaluator_of, kernel_row
from svmgui.core.machines import Sources
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined
from svmgui.runtime.simd import add_multiple

_TILE = 512  # points at a time: they stay in the first-level cache


class Bounds(NamedTuple):
    """A rectangle."""

    left: float
    right: float
    bottom: float
    top: float


@compiled
def add_directly(
    kernel: Kernel, sources: Sources, x1: Floats, x2: Floats, total: Floats, stop: Ints
) -> float:
    """Add the kernel sum term by term, and return the work.

    Even the tiniest sum keeps its digits, and so its sign.
    """
    m, n = len(sources.coef), len(x1)
    row, evaluator = np.empty(_TILE), evaluator_of(kernel)
    for start in range(0, n, _TILE):
        if stop[0]:
            break
        tile_x, tile_y = x1[start : start + _TILE], x2[start : start + _TILE]
        tile_total = total[start : start + _TILE]
        for s in range(m):
            kernel_row(evaluator, sources.x1[s], sources.x2[s], tile_x, tile_y, row)
            add_multiple(sources.coef[s], row, tile_total)
    return (0.6 + 0.3 * len(kernel.program)) * m * (n + 30)


@compiled
def monomial_weights(kernel: Kernel, sources: Sources) -> Floats:
    """Return the w for which the kernel sum is sum_ab w[a, b] x1^a x2^b (multinomial theorem)."""
    degree = kernel.degree
    w = np.zeros((degree + 1, degree + 1))
    for s in range(len(sources.coef)):
        x_term = sources.coef[s]
        for a in range(degree + 1):
            term = x_term
            for b in range(degree + 1 - a):
                w[a, b] += term
                term *= kernel.gamma * sources.x2[s]
            x_term *= kernel.gamma * sources.x1[s]
    ways_a = 1.0
    for a in range(degree + 1):
        ways = ways_a
        for b in range(degree + 1 - a):
            w[a, b] *= ways * kernel.coef0 ** float(degree - a - b)
            ways = ways * (degree - a - b) / (b + 1)
        ways_a = ways_a * (degree - a) / (a + 1)
    return w


@compiled
def add_polynomial(w: Floats, x1: Floats, x2: Floats, total: Floats) -> None:
    """Add the polynomial with these weights, by Horner's rule in x2 inside that in x1."""
    degree = len(w) - 1
    inner, outer = np.empty(_TILE), np.empty(_TILE)
    for start in range(0, len(x1), _TILE):
        tile_x, tile_y = x1[start : start + _TILE], x2[start : start + _TILE]
        for i in each(len(tile_x)):
            outer[i] = w[degree, 0]
        for a in range(degree - 1, -1, -1):
            for i in each(len(tile_x)):
                inner[i] = w[a, degree - a]
            for b in range(degree - a - 1, 0, -1):
                for i in each(len(tile_x)):
                    inner[i] = inner[i] * tile_y[i] + w[a, b]
            for i in each(len(tile_x)):
                outer[i] = outer[i] * tile_x[i] + (inner[i] * tile_y[i] + w[a, 0])
        add_multiple(1.0, outer, total[start : start + _TILE])


@compiled
def bounds_of(x1: Floats, x2: Floats) -> Bounds:
    """Return the smallest rectangle round the points, of which there must be at least one."""
    left = right = x1[0]
    bottom = top = x2[0]
    for i in each(len(x1)):
        left = min(left, x1[i])
        right = max(right, x1[i])
        bottom = min(bottom, x2[i])
        top = max(top, x2[i])
    return Bounds(left, right, bottom, top)


@inlined
def is_within(x1: float, x2: float, box: Bounds, reach: float) -> bool:
    """Say whether the point is within `reach` of the box."""
    across = max(box.left - x1, x1 - box.right, 0.0)
    up = max(box.bottom - x2, x2 - box.top, 0.0)
    return across**2 + up**2 <= reach**2
