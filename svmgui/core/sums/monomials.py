"""A polynomial kernel's sums, through its feature map: the monomials x1^a x2^b."""

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import Sources
from svmgui.core.sums.direct import TILE
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import add_multiple


@compiled
def monomial_weights(kernel: Kernel, sources: Sources) -> Floats:
    """The w for which the kernel sum is sum_ab w[a, b] x1^a x2^b, by the multinomial theorem."""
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
            w[a, b] *= ways * kernel.coef0 ** (degree - a - b)
            ways = ways * (degree - a - b) / (b + 1)
        ways_a = ways_a * (degree - a) / (a + 1)
    return w


@compiled
def add_polynomial(w: Floats, x1: Floats, x2: Floats, total: Floats) -> None:
    """Add the polynomial with these weights, by Horner's rule in x2 inside that in x1."""
    degree = len(w) - 1
    inner, outer = np.empty(TILE), np.empty(TILE)
    for start in range(0, len(x1), TILE):
        tile_x, tile_y = x1[start : start + TILE], x2[start : start + TILE]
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
        add_multiple(1.0, outer, total[start : start + TILE])
