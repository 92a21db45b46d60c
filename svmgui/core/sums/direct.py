"""Kernel sums term by term, which costs sources x points."""

import numpy as np

from svmgui.core.kernels import Kernel, kernel_row
from svmgui.core.machines import Sources
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled
from svmgui.runtime.simd import add_multiple

TILE = 512  # points at a time: they stay in the first-level cache


@compiled
def add_directly(
    kernel: Kernel, sources: Sources, x1: Floats, x2: Floats, total: Floats, stop: Ints
) -> float:
    """As `add_kernel_sum`, term by term. Even the tiniest sum keeps its digits, and so its sign."""
    m, n = len(sources.coef), len(x1)
    row = np.empty(TILE)
    for start in range(0, n, TILE):
        if stop[0]:
            break
        tile_x, tile_y = x1[start : start + TILE], x2[start : start + TILE]
        tile_total = total[start : start + TILE]
        for s in range(m):
            kernel_row(kernel, sources.x1[s], sources.x2[s], tile_x, tile_y, row)
            add_multiple(sources.coef[s], row, tile_total)
    return (0.6 + 0.3 * len(kernel.program)) * m * (n + 30)
