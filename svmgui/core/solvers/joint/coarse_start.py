"""A coarse start as in `starts/coarse_start.py`: a class's points in one cell become one point."""

import math

import numpy as np

from svmgui.core.kernels import FORMULA, GAUSSIAN, Kernel
from svmgui.core.solvers.joint.tables import Tables, new_tables
from svmgui.core.solvers.problem import twins_among
from svmgui.runtime.arrays import Floats, Ints

_FEWEST_VARIABLES = 1500
_FEWEST_CELLS = 8  # along a side
_CELLS_PER_BUMP = 3  # within 1 / sqrt(gamma)
_REFINEMENT = 2.5  # from one grid to the next
_LEAST_GAIN = 2  # points for each merged one
_DISTINCT_SHARE = 0.9
_MOST_GRIDS = 4
_ROUNDING = 1e-9


def grids(kernel: Kernel, tables: Tables) -> list[Ints]:
    """For ever finer grids, each point's place among the merged points."""
    if tables.alpha.size < _FEWEST_VARIABLES or not kernel.definite or kernel.kind == FORMULA:
        return []
    points = np.array([tables.x1, tables.x2])
    widths = np.maximum(6 * points.std(axis=1, keepdims=True), 1e-100)
    places = (points - points.mean(axis=1, keepdims=True)) / widths
    side: float = _FEWEST_CELLS
    if kernel.kind == GAUSSIAN:
        side = min(max(side, _CELLS_PER_BUMP * widths.max() * math.sqrt(kernel.gamma)), 1e4)
    found: list[Ints] = []
    for _ in range(_MOST_GRIDS):
        column, row = np.floor(places * side).astype(np.int64)
        cells = (column * 2**28 + row) * len(tables.alpha) + tables.labels
        owner = np.unique(cells, return_inverse=True)[1]
        if _LEAST_GAIN * owner.max() > len(owner):
            break
        found.append(owner)
        side *= _REFINEMENT
    return found


def twins(tables: Tables) -> Ints | None:
    """As a grid's places, but for points at the very same place. None if that would gain little."""
    if len(np.unique(tables.x1)) > _DISTINCT_SHARE * len(tables.x1):
        return None
    owner = twins_among(tables.x1, tables.x2, tables.labels)
    return owner if owner.max() < _DISTINCT_SHARE * len(owner) else None


def merge(tables: Tables, owner: Ints) -> Tables:
    """Each cell's centroid, with its summed bounds and alphas."""
    weights = tables.upper.max(axis=0)
    shares = weights / np.bincount(owner, weights)[owner]
    x1, x2 = _cell_sums(shares * np.array([tables.x1, tables.x2]), owner)
    labels = np.empty(len(x1), np.int64)
    labels[owner] = tables.labels
    merged = new_tables(x1, x2, labels, _cell_sums(tables.upper, owner))
    merged.alpha[:] = _cell_sums(tables.alpha, owner)
    return merged


def _cell_sums(table: Floats, owner: Ints) -> Floats:
    return np.array([np.bincount(owner, row) for row in table])


def share_out(merged: Tables, owner: Ints, tables: Tables) -> None:
    """Hand each cell's alphas to its points, filling one after another to its bound."""
    order = np.argsort(owner, kind="stable")
    weights = tables.upper.max(axis=0)
    ahead = np.cumsum(weights[order]) - weights[order]
    taken = np.empty(len(owner))  # by those ahead of each point in its cell
    taken[order] = ahead - ahead[np.searchsorted(owner[order], owner[order])]
    rest = merged.alpha.take(owner, axis=1) - taken
    rest[rest < _ROUNDING * taken] = 0.0  # not by the bound, which may dwarf every alpha
    tables.alpha[:] = np.where(rest > (1 - _ROUNDING) * tables.upper, tables.upper, rest)
