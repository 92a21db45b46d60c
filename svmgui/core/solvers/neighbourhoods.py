"""A start for a narrow Gaussian kernel, under which thousands of coefficients are free.

Such a kernel is local: a point trades its coefficient only with its neighbours. So the plane is cut
into neighbourhoods, each is solved as a small problem, and the next sweep cuts it elsewhere.

Only sum(c) = 0 ties far points together. It is enforced by an augmented Lagrangian, which takes the
form of one more point in each neighbourhood: the *outside*, which is near none of the others, has
no bounds, and whose gradient is the bias. The final check is the usual one, over every point.
"""

import math

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import Sources
from svmgui.core.solvers.dual import (
    Dual,
    balance,
    bias_of,
    count_free,
    is_free,
    move,
    new_gram,
    row_slot,
    select,
)
from svmgui.core.solvers.problem import tiling_cost
from svmgui.core.solvers.tiles import UNTILED_POINTS, count_bumps, cut_into_tiles
from svmgui.core.solvers.working_sets import solve_small
from svmgui.core.sums.choice import add_sum, changed_terms
from svmgui.core.sums.direct import add_directly, bounds_of
from svmgui.core.sums.nearby import first_sources, within
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, inlined
from svmgui.runtime.simd import ZERO, total

_FEWEST_BUMPS = 250
_REACH = 4.0  # bumps' widths, to which a tile's changes are felt before the sweep ends
_PROGRESS = 0.05  # a tile is solved to this share of the worst violation,
_TIGHTENING = 0.7  # and to this share of what the last sweep aimed at
_PATIENCE = 60  # sweeps that bring no new low
_TILE_BUDGET = 2e7


@compiled
def solve_locally(
    kernel: Kernel, dual: Dual, tol: float, budget: float, scratch: Floats, stop: Ints
) -> float:
    """Bring dual.coef to the optimum or near it, if the kernel is narrow. Returns the work."""
    n = len(dual.coef)
    bumps = count_bumps(kernel, dual.x1, dual.x2) if n >= UNTILED_POINTS else 0
    if bumps < _FEWEST_BUMPS:
        return 0.0
    for i in range(n):
        dual.gradient[i] = dual.linear[i]
    counted = np.zeros(n)
    work, bias, aim = 0.0, 0.0, 1.0
    lowest, turn, turn_of_lowest = np.inf, ZERO, 0
    while work < budget and not stop[0] and turn < turn_of_lowest + _PATIENCE:
        # 1. Bring the gradient up to date.
        changes = changed_terms(dual.x1, dual.x2, dual.coef, counted)
        work += add_sum(kernel, changes, dual.x1, dual.x2, dual.gradient, 0.05 * tol, stop)

        # 2. Correct the bias. A rise of rho takes about 1 off the sum of the coefficients.
        is_cold = turn == 0 and len(changes.coef) == 0
        rho = 1 / (0.6 * (bumps if is_cold else min(count_free(dual), bumps)) + 3)
        correction = rho * total(dual.coef)
        if turn == 0:
            bias = 0.0 if is_cold else bias_of(dual)
        worst = _worst_violation(dual, bias) + abs(correction)
        if not worst > 0.45 * tol:
            break
        bias += correction
        if worst < 0.9 * lowest:
            lowest, turn_of_lowest = worst, turn

        # 3. Sweep the points that may move.
        rows = _in_play(dual, bias)
        aim = max(min(_PROGRESS * min(worst, 1.0), _TIGHTENING * aim), 0.3 * tol)
        if len(rows):
            ends = cut_into_tiles(kernel, dual, rows, turn)
            bias, spent = _sweep(kernel, dual, rows, ends, bias, rho, aim, scratch, stop)
            work += spent
        work += tiling_cost(n)
        turn += 1
    _spread_excess(dual)
    return work


@compiled
def _sweep(
    kernel: Kernel,
    dual: Dual,
    rows: Ints,
    ends: Ints,
    bias: float,
    rho: float,
    aim: float,
    scratch: Floats,
    stop: Ints,
) -> tuple[float, float]:
    """Solve each tile in turn, without updating dual.gradient. Returns the bias and the work."""
    table = np.empty((3, len(rows)))
    changes = Sources(table[0], table[1], table[2])
    changed = start = ZERO
    reach = _REACH / math.sqrt(kernel.gamma)
    work = 0.0
    for end in ends:
        # The tile and one more point, with what the tiles before it have changed.
        outside = end - start
        chosen = np.empty(outside + 1, np.int64)
        for k in range(len(chosen)):
            chosen[k] = rows[min(start + k, end - 1)]
        tile = select(dual, chosen)
        box = bounds_of(tile.x1, tile.x2)
        felt = within(first_sources(changes, changed), box, reach)
        work += changed + add_directly(kernel, felt, tile.x1, tile.x2, tile.gradient, stop)

        # That last point becomes the outside.
        tile.x1[outside] = 2 * abs(box.right) + 10 * reach
        tile.lower[outside], tile.upper[outside] = -np.inf, np.inf
        tile.coef[outside], tile.gradient[outside] = 0.0, bias
        gram = new_gram(kernel, tile, scratch)
        gram.diagonal[outside] = gram.rows[row_slot(gram, tile, outside), outside] = rho

        work += solve_small(tile, gram, aim, 0.0, _TILE_BUDGET, stop)
        bias = tile.gradient[outside]
        for k in range(outside):
            if tile.coef[k] != dual.coef[chosen[k]]:
                changes.x1[changed], changes.x2[changed] = tile.x1[k], tile.x2[k]
                changes.coef[changed] = dual.coef[chosen[k]] - tile.coef[k]
                dual.coef[chosen[k]] = tile.coef[k]
                changed += 1
        start = end
    return bias, work


@inlined
def _violation(dual: Dual, i: int, bias: float) -> float:
    """Return how hard coefficient i wants to move: negative if it is pressed against a bound."""
    rise = dual.gradient[i] - bias if dual.coef[i] < dual.upper[i] else -np.inf
    fall = bias - dual.gradient[i] if dual.coef[i] > dual.lower[i] else -np.inf
    return max(rise, fall)


@compiled
def _worst_violation(dual: Dual, bias: float) -> float:
    worst = 0.0
    for i in range(len(dual.coef)):
        worst = max(worst, _violation(dual, i, bias))
    return worst


@compiled
def _in_play(dual: Dual, bias: float) -> Ints:
    """Return the points that are not pressed against a bound."""
    rows, count = np.empty(len(dual.coef), np.int64), 0
    for i in range(len(dual.coef)):
        rows[count] = i
        count += _violation(dual, i, bias) >= 0
    return rows[:count]


@compiled
def _spread_excess(dual: Dual) -> None:
    """Make the coefficients sum to zero, with the least disturbance to any one neighbourhood."""
    share = total(dual.coef) / max(count_free(dual), 1)
    for i in range(len(dual.coef)):
        if is_free(dual, i):
            move(dual, i, -share)
    balance(dual)
