"""A Gaussian kernel's sums, through a feature map that is an image on a lattice.

A Gaussian is the convolution of two narrower ones: K(s, p) = c sum_u g(s - u) g(p - u) over the
nodes u of a lattice. So phi(p) is a patch of g's values around p, and w is an image.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.machines import Sources
from svmgui.core.sums.direct import bounds_of
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, inlined, same_as
from svmgui.runtime.simd import LOG2_E, exp2

# The spacing is in units of 1 / sqrt(gamma). With the first pair, the error in K is below 1e-14.
_SPACING, _PATCH = 0.26, 32
ROUGH_SPACING, ROUGH_PATCH = 0.36, 16
ROUGH_ERROR = 1e-7
_NODE_COST = 0.08  # of each node in a patch
_TERM_COST = 0.4  # of each term in the plain sum
_MAX_NODES = 4e6
_FEW_NODES = 20_000
_BATCH = 256  # points whose features NumPy holds at a time


class _Lattice(NamedTuple):
    """The image w, and where it lies."""

    w: Floats
    left: float
    bottom: float
    density: float  # nodes to a unit of length
    along: Floats  # room for one patch's values on each axis
    up: Floats
    work: float  # of the whole sum, or 0 if the lattice would not pay


@compiled
def add_by_lattice(
    gamma: float, sources: Sources, x1: Floats, x2: Floats, total: Floats, rough: bool
) -> float:
    """Add the kernel sum and return the work, or return 0 if the plain sum would be quicker."""
    spacing, patch = (ROUGH_SPACING, ROUGH_PATCH) if rough else (_SPACING, _PATCH)
    lattice = _blank(math.sqrt(gamma) / spacing, patch, sources, len(x1))
    if lattice.work and rough:
        _add(lattice, ROUGH_SPACING, ROUGH_PATCH, sources, x1, x2, total)
    elif lattice.work:
        _add(lattice, _SPACING, _PATCH, sources, x1, x2, total)
    return lattice.work


@compiled
def _blank(density: float, patch: int, sources: Sources, points: int) -> _Lattice:
    """Return an all-zero lattice that covers the sources, or an empty one if it would not pay."""
    terms = len(sources.coef) * points
    work = _NODE_COST * patch**2 * (len(sources.coef) + points)
    left = bottom = columns = rows = 0.0
    if work < _TERM_COST * terms:
        left, right, bottom, top = bounds_of(sources.x1, sources.x2)
        rim = 3 * patch + 2  # for every patch that overlaps a source's
        columns, rows = (right - left) * density + rim, (top - bottom) * density + rim
    if not 0 < columns * rows < min(_MAX_NODES, 2 * work + _FEW_NODES, terms):
        work = columns = rows = 0.0
    w = np.zeros((int(rows), int(columns)))
    return _Lattice(w, left, bottom, density, np.empty(patch), np.empty(patch), work)


def _add_in_numpy(
    lattice: _Lattice,
    spacing: float,
    patch: int,
    sources: Sources,
    x1: Floats,
    x2: Floats,
    total: Floats,
) -> None:
    def patches(offsets: Floats, nodes: int) -> Floats:
        positions = np.fmin(np.fmax(offsets * lattice.density, -2 * patch), nodes)[:, None]
        near = np.floor(positions).astype(np.int64) + np.arange(patch, 2 * patch)
        values = np.exp(-2 * spacing**2 * (positions + (3 * patch // 2 - 1) - near) ** 2)
        rows = np.zeros((len(offsets), nodes + 1))  # the last column takes what is off the lattice
        np.put_along_axis(rows, near.clip(-1, nodes), values, axis=1)
        return rows[:, :-1]

    def features(across: Floats, up: Floats) -> tuple[Floats, Floats]:
        return patches(across - lattice.left, w.shape[1]), patches(up - lattice.bottom, len(w))

    w = lattice.w
    for part in (slice(s, s + _BATCH) for s in range(0, len(sources.coef), _BATCH)):
        along, up = features(sources.x1[part], sources.x2[part])
        w += (2 * spacing) ** 2 / math.pi * (up.T * sources.coef[part]) @ along
    for part in (slice(i, i + _BATCH) for i in range(0, len(x1), _BATCH)):
        along, up = features(x1[part], x2[part])
        total[part] += (up @ w * along).sum(axis=1)


@same_as(_add_in_numpy)
@inlined
def _add(
    lattice: _Lattice,
    spacing: float,
    patch: int,
    sources: Sources,
    x1: Floats,
    x2: Floats,
    total: Floats,
) -> None:
    """Add the sum. This is pasted into callers whose `patch` is a constant, so its loops unroll."""
    w, left, bottom, density, along, up, _ = lattice
    height, width = w.shape
    decay, norm = -2 * spacing**2 * LOG2_E, (2 * spacing) ** 2 / math.pi
    for s in range(len(sources.coef)):
        row = np.uint64(_fill((sources.x2[s] - bottom) * density, decay, patch, up))
        column = np.uint64(_fill((sources.x1[s] - left) * density, decay, patch, along))
        _add_patch(w, row, column, patch, norm * sources.coef[s], up, along)

    for i in range(len(x1)):
        u, v = (x1[i] - left) * density, (x2[i] - bottom) * density
        if -patch <= u < width - 2 * patch and -patch <= v < height - 2 * patch:
            column = np.uint64(_fill(u, decay, patch, along))
            row = np.uint64(_fill(v, decay, patch, up))
            total[i] += _weigh_patch(w, row, column, patch, up, along)


@inlined
def _fill(position: float, decay: float, patch: int, weights: Floats) -> int:
    """Fill in g at the nodes around a position on one axis, and return the first node."""
    first = np.floor(position)
    for k in range(patch):
        weights[k] = exp2(decay * (position - first + (patch // 2 - 1) - k) ** 2)
    return int(first) + patch


@inlined
def _add_patch(
    w: Floats, row: np.uint64, column: np.uint64, patch: int, coef: float, up: Floats, along: Floats
) -> None:
    """Add a source's patch to w, four rows at a time.

    The four lie apart, or the compiler would fear that they overlap.
    """
    gap = patch // 4
    for j in range(gap):
        u = up[j::gap]
        four = (u[0], u[1], u[2], u[3])
        for k in range(patch):
            weight = coef * along[k]
            for dj in range(4):  # unrolled, so that the loop over k is the one to vectorise
                w[row + np.uint64(j + dj * gap), column + np.uint64(k)] += weight * four[dj]


@inlined
def _weigh_patch(
    w: Floats, row: np.uint64, column: np.uint64, patch: int, up: Floats, along: Floats
) -> float:
    """Return w . phi(p), for the point p whose patch starts at this row and column."""
    value = 0.0
    for j in range(0, patch, 8):
        for k in range(patch):
            part = 0.0
            for dj in range(8):  # unrolled, so that the loop over k is the one to vectorise
                part += up[j + dj] * w[row + np.uint64(j + dj), column + np.uint64(k)]
            value += part * along[k]
    return value
