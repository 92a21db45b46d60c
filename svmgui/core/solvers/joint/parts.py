"""Solve for some of the variables while the rest stand still: all together, or tile by tile."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Evaluator, Kernel, evaluator_of, kernel_row
from svmgui.core.solvers.dual import Dual, Gram, count_free, empty_dual, move
from svmgui.core.solvers.joint.tables import Tables, urge_of
from svmgui.core.solvers.newton import newton
from svmgui.core.solvers.problem import factor_cost, kernel_rows_cost, pair_steps_cost
from svmgui.core.solvers.smo import LEAST_CURVATURE
from svmgui.core.solvers.tiles import cut_into_tiles
from svmgui.core.solvers.working_sets import FEW_FREE
from svmgui.core.sums.direct import bounds_of, is_within
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import NO_KEY, add_multiple, aligned_rows, index_mask, index_of, sort_key

UNCUT = -1  # in place of a turn: all the chosen variables are solved together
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
    """Change the chosen alphas until their violations are within `aim`, and return the work.

    If `turn` is UNCUT, they are solved together. Otherwise they are solved in the tiles of that
    turn, and the penalty `rho` must be 0.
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
        work += _solve_box(tile.dual, gram, aim, newton_only, _PART_BUDGET, stop)
        for a, place in enumerate(places):
            changes[place] = tile.dual.coef[a] - before.dual.coef[place]
            alpha[chosen[place]] = tile.dual.coef[a]
        start = end
    return work


@compiled
def _gather(tables: Tables, chosen: Ints) -> _Part:
    """Copy the chosen variables out of the tables, as a small problem of their own."""
    dual = empty_dual(len(chosen), 0.0)
    own, rival = np.empty(len(chosen), np.int64), np.empty(len(chosen), np.int64)
    for a, variable in enumerate(chosen):
        k, i = divmod(variable, len(tables.x1))
        own[a], rival[a] = tables.labels[i], k
        dual.x1[a], dual.x2[a] = tables.x1[i], tables.x2[i]
        dual.upper[a], dual.coef[a] = tables.upper[k, i], tables.alpha[k, i]
        dual.gradient[a] = tables.gradient[k, i]
    return _Part(dual, own, rival)


@compiled
def _feel(kernel: Kernel, others: _Part, changes: Floats, tile: _Part, row: Floats) -> float:
    """Bring a tile's gradient up to date with what the tiles before it have changed."""
    box, reach = bounds_of(tile.dual.x1, tile.dual.x2), _REACH / math.sqrt(kernel.gamma)
    felt, evaluator = 0, evaluator_of(kernel)
    for a, change in enumerate(changes):
        if change != 0 and is_within(others.dual.x1[a], others.dual.x2[a], box, reach):
            _interactions(evaluator, others, a, tile, 0.0, row)
            add_multiple(-change, row, tile.dual.gradient)
            felt += 1
    return len(changes) + 2 * kernel_rows_cost(felt, len(row))


@compiled
def _gram(kernel: Kernel, part: _Part, rho: float, scratch: Floats) -> Gram:
    """Return the whole matrix of the part's interactions, with its rows in `scratch`."""
    n = len(part.own)
    evaluator, rows = evaluator_of(kernel), aligned_rows(scratch, n, n)
    gram = Gram(evaluator, kernel.definite, np.empty(n), rows, np.arange(1, n + 2))
    for a in range(n):
        _interactions(evaluator, part, a, part, rho, gram.rows[a, :n])
        gram.diagonal[a] = gram.rows[a, a]
    return gram


@compiled
def _interactions(
    evaluator: Evaluator, source: _Part, a: int, part: _Part, rho: float, row: Floats
) -> None:
    """Fill `row` with the effect of the source's variable a on each variable of the part.

    Two variables interact through the machines that both touch.
    """
    kernel_row(evaluator, source.dual.x1[a], source.dual.x2[a], part.dual.x1, part.dual.x2, row)
    own, rival = source.own[a], source.rival[a]
    for b in each(len(row)):
        alike = 1.0 * (own == part.own[b]) + 1.0 * (rival == part.rival[b])
        opposed = 1.0 * (own == part.rival[b]) + 1.0 * (rival == part.own[b])
        row[b] = (row[b] + rho) * (alike - opposed)


@compiled
def _solve_box(
    dual: Dual, gram: Gram, aim: float, newton_only: bool, budget: float, stop: Ints
) -> float:
    """Do as `solve_small` does, with no constraint on the sum. `gram` must have all its rows."""
    n = len(dual.coef)
    burst, work = n // 2 + 8, 0.0
    wants_newton = newton_only
    while not wants_newton:
        steps = _cheap_steps(dual, gram, aim, burst)
        work += pair_steps_cost(steps, n)
        is_done = steps < burst or work > budget or stop[0] != 0
        free = count_free(dual)
        wants_newton = free <= FEW_FREE or (not is_done and factor_cost(free) < 2 * work)
        if is_done and not wants_newton:
            return work
    return work + newton(dual, gram, False, aim, budget, stop)


@compiled
def _cheap_steps(dual: Dual, gram: Gram, aim: float, max_steps: int) -> int:
    """Move the worst violator, alone or with a partner. Returns the number of steps."""
    coef, upper, gradient, diagonal = dual.coef, dual.upper, dual.gradient, gram.diagonal
    mask = index_mask(len(coef))
    for steps in range(max_steps):
        worst = NO_KEY
        for k in range(len(coef)):
            worst = max(worst, sort_key(urge_of(coef[k], upper[k], gradient[k]), k, mask))
        i = index_of(worst, mask)
        if not urge_of(coef[i], upper[i], gradient[i]) > aim:
            return steps
        row_i = gram.rows[i]
        j = _best_partner(dual, diagonal, i, row_i)
        row_j = gram.rows[j]

        # The partner moves so as to undo i's effect on the machines that they share.
        way_i = 1.0 if gradient[i] > 0 else -1.0
        way_j = 0.0 if j == i else (-way_i if row_i[j] > 0 else way_i)
        curvature = diagonal[i] + abs(way_j) * (diagonal[j] - 2 * abs(row_i[j]))
        step = (way_i * gradient[i] + way_j * gradient[j]) / max(curvature, LEAST_CURVATURE)
        step = min(step, upper[i] - coef[i] if way_i > 0 else coef[i])
        if j != i:
            step = min(step, upper[j] - coef[j] if way_j > 0 else coef[j])
        move(dual, i, way_i * step)
        move(dual, j, way_j * step)
        for k in each(len(gradient)):
            gradient[k] -= step * (way_i * row_i[k] + way_j * row_j[k])
    return max_steps


@compiled
def _best_partner(dual: Dual, diagonal: Floats, i: int, row_i: Floats) -> int:
    """Return the j whose step with i gains most, by slope² / curvature. It may be i itself."""
    coef, upper, gradient = dual.coef, dual.upper, dual.gradient
    mask = index_mask(len(coef))
    best = sort_key(gradient[i] ** 2 / max(diagonal[i], LEAST_CURVATURE), i, mask)
    for j in range(len(coef)):
        falls = row_i[j] * gradient[i] > 0
        slope = abs(gradient[i]) + (-gradient[j] if falls else gradient[j])
        curvature = max(diagonal[i] + diagonal[j] - 2 * abs(row_i[j]), LEAST_CURVATURE)
        key = sort_key(slope * slope / curvature, j, mask)
        has_room = (falls & (coef[j] > 0)) | ((not falls) & (coef[j] < upper[j]))
        best = max(best, key if (slope > 0) & has_room else 0)
    return index_of(best, mask)
