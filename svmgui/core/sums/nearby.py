"""A Gaussian kernel's sums where it is narrow: each point feels only the sources near it.

The points are cut in two, again and again, and each part keeps the sources within its reach. A
crowded part is summed on a lattice of its own, and a small one term by term.
"""

import math

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import Sources
from svmgui.core.sums.direct import Bounds, add_directly, bounds_of, is_within
from svmgui.core.sums.lattice import add_by_lattice
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, inlined
from svmgui.runtime.simd import ZERO

_REACH = 5.8  # in units of 1 / sqrt(gamma): beyond it, K is below 3e-15
_ROUGH_REACH = 4.1
_FEWEST_POINTS = 64  # that are worth cutting
_SORTING_COST = 4.0  # of a point or a source, at each cut


@compiled
def add_nearby(
    kernel: Kernel, sources: Sources, x1: Floats, x2: Floats, total: Floats, rough: bool, stop: Ints
) -> float:
    """Add the kernel sum, less exactly if `rough`, and return the work."""
    reach = (_ROUGH_REACH if rough else _REACH) / math.sqrt(kernel.gamma)
    near = Sources(sources.x1.copy(), sources.x2.copy(), sources.coef.copy())
    u, v, rows = x1.copy(), x2.copy(), np.arange(len(x1))
    sums = np.zeros(len(x1))
    work = 0.0
    parts = [(ZERO, len(x1), len(near.coef))]  # first and last point, and how many sources
    while len(parts) and not stop[0]:
        a, b, count = parts.pop()
        work += _SORTING_COST * (b - a + count)
        box = bounds_of(u[a:b], v[a:b])
        felt = within(first_sources(near, count), box, reach)
        spent = add_by_lattice(kernel.gamma, felt, u[a:b], v[a:b], sums[a:b], rough)
        width, height = box.right - box.left, box.top - box.bottom
        is_small = b - a <= _FEWEST_POINTS or max(width, height) < reach / 4
        if spent or not len(felt.coef):
            work += spent
        elif is_small:
            work += add_directly(kernel, felt, u[a:b], v[a:b], sums[a:b], stop)
        else:
            if width > height:
                cut = a + _lower_first(u[a:b], v[a:b], rows[a:b], box.left + width / 2)
            else:
                cut = a + _lower_first(v[a:b], u[a:b], rows[a:b], box.bottom + height / 2)
            if a < cut < b:
                parts.append((a, cut, len(felt.coef)))
                parts.append((cut, b, len(felt.coef)))
            else:  # rounding leaves no place between them
                work += add_directly(kernel, felt, u[a:b], v[a:b], sums[a:b], stop)
    for k, row in enumerate(rows):
        total[row] += sums[k]
    return work


@compiled
def within(sources: Sources, box: Bounds, reach: float) -> Sources:
    """Return the sources within reach of the box, by moving them to the front of `sources`."""
    x1, x2, coef = sources
    count = 0
    for s in range(len(coef)):
        is_near = is_within(x1[s], x2[s], box, reach)
        _swap(x1, s, count)
        _swap(x2, s, count)
        _swap(coef, s, count)
        count += is_near
    return first_sources(sources, count)


@compiled
def first_sources(sources: Sources, count: int) -> Sources:
    """Return a view of the first `count` sources."""
    return Sources(sources.x1[:count], sources.x2[:count], sources.coef[:count])


@compiled
def _lower_first(along: Floats, other: Floats, rows: Ints, middle: float) -> int:
    """Move the points that are below `middle` to the front, and count them."""
    count = 0
    for i in range(len(rows)):
        is_lower = along[i] < middle
        _swap(along, i, count)
        _swap(other, i, count)
        _swap(rows, i, count)
        count += is_lower
    return count


@inlined
def _swap(values: Floats | Ints, i: int, j: int) -> None:
    values[i], values[j] = values[j], values[i]
