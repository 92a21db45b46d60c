"""Solve for some of the variables while the rest stand still: all together, or tile by tile."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel, kernel_row
from svmgui.core.solvers.costs import kernel_rows_cost
from svmgui.core.solvers.dual import Dual, Gram, empty_dual
from svmgui.core.solvers.joint.box import solve_box
from svmgui.core.solvers.joint.tables import Tables
from svmgui.core.solvers.starts.tiles import cut_into_tiles
from svmgui.core.sums.bounds import bounds_of, is_within
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, in_place
from svmgui.runtime.simd import add_multiple, aligned_rows

UNCUT = -1
_REACH = 3.5  # bumps' widths, to which a tile's changes are felt before the sweep ends
_PART_BUDGET = 5e7


class _Part(NamedTuple):
    """Some variables, with the two machines that each one touches."""

    dual: Dual
    own: Ints
    rival: Ints


@compiled
def improve(
    kernel: Kernel,
    tables: Tables,
    chosen: Ints,
    turn: int,
    rho: float,
    aim: float,
    newton_only: bool,
    scratch: Floats,
    stop: Ints,
) -> float:
    """Change the chosen alphas, and return the work.

    They are UNCUT, or else in the tiles of this `turn`, for which rho must be 0.
    """
    before, order = _gather(tables, chosen), np.arange(len(chosen))
    ends = np.full(1, len(chosen))
    if turn != UNCUT:
        ends = cut_into_tiles(kernel, before.dual, order, turn)
    changes = np.zeros(len(chosen))
    alpha = tables.alpha.ravel()
    work, start = 0.0, 0
    for end in ends:
        if stop[0]:
            break
        places = order[start:end]
        tile = _gather(tables, chosen[places])
        if start:
            work += _feel(kernel, before, changes, tile, scratch[: len(places)])
        work += 2 * kernel_rows_cost(len(places), len(places))
        gram = _gram(kernel, tile, rho, scratch)
        work += solve_box(tile.dual, gram, aim, newton_only, _PART_BUDGET, stop)
        for a, place in enumerate(places):
            changes[place] = tile.dual.coef[a] - before.dual.coef[place]
            alpha[chosen[place]] = tile.dual.coef[a]
        start = end
    return work


@compiled
def _gather(tables: Tables, chosen: Ints) -> _Part:
    dual = empty_dual(len(chosen))
    own, rival = np.empty(len(chosen), np.int64), np.empty(len(chosen), np.int64)
    for a, variable in enumerate(chosen):
        k, i = divmod(variable, len(tables.x1))
        own[a], rival[a] = tables.labels[i], k
        dual.x1[a], dual.x2[a] = tables.x1[i], tables.x2[i]
        dual.upper[a], dual.coef[a] = tables.upper[k, i], tables.alpha[k, i]
        dual.gradient[a] = tables.gradient[k, i]
    return _Part(dual, own, rival)


@in_place
def _feel(kernel: Kernel, others: _Part, changes: Floats, tile: _Part, row: Floats) -> float:
    """Bring a tile's gradient up to date with what the tiles before it have changed."""
    box, reach = bounds_of(tile.dual.x1, tile.dual.x2), _REACH / math.sqrt(kernel.gamma)
    felt = 0
    for a, change in enumerate(changes):
        if change != 0 and is_within(others.dual.x1[a], others.dual.x2[a], box, reach):
            _interactions(kernel, others, a, tile, 0.0, row)
            add_multiple(-change, row, tile.dual.gradient)
            felt += 1
    return len(changes) + 2 * kernel_rows_cost(felt, len(row))


@compiled
def _gram(kernel: Kernel, part: _Part, rho: float, scratch: Floats) -> Gram:
    n = len(part.own)
    gram = Gram(kernel, np.empty(n), aligned_rows(scratch, n, n), np.arange(1, n + 2))
    for a in range(n):
        _interactions(kernel, part, a, part, rho, gram.rows[a, :n])
        gram.diagonal[a] = gram.rows[a, a]
    return gram


@in_place
def _interactions(
    kernel: Kernel, source: _Part, a: int, part: _Part, rho: float, row: Floats
) -> None:
    """Of the source's variable a with each of the part's, through the machines that both touch."""
    kernel_row(kernel, source.dual.x1[a], source.dual.x2[a], part.dual.x1, part.dual.x2, row)
    own, rival = source.own[a], source.rival[a]
    for b in each(len(row)):
        alike = 1.0 * (own == part.own[b]) + 1.0 * (rival == part.rival[b])
        opposed = 1.0 * (own == part.rival[b]) + 1.0 * (rival == part.own[b])
        row[b] = (row[b] + rho) * (alike - opposed)
