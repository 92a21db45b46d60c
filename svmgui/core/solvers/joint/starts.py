"""Two starts for the joint problem: a coarse grid for many points, and tiles for narrow kernels.

They work as `coarse_start.py` and `neighbourhoods.py` do for one machine. The biases stand still
during a sweep over the tiles. Between sweeps, a Newton step on the biases cancels the excess.
"""

import math

import numpy as np

from svmgui.core.kernels import FORMULA, GAUSSIAN, Kernel
from svmgui.core.solvers.joint.parts import improve
from svmgui.core.solvers.joint.tables import (
    ROUND_COST,
    Tables,
    new_tables,
    update_gradient,
    update_sums,
)
from svmgui.core.solvers.joint.working_sets import Ending
from svmgui.core.solvers.problem import scan_cost
from svmgui.core.solvers.tiles import count_bumps
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

# For the coarse grids.
_FEWEST_ALPHAS = 5000  # that are not 0 at the start: fewer settle sooner without grids
_FEWEST_CELLS = 8  # along a side
_CELLS_PER_BUMP = 3  # within 1 / sqrt(gamma)
_REFINEMENT = 2.5  # from one grid to the next
_LEAST_GAIN = 2  # points for each merged one
_MOST_GRIDS = 4
_ROUNDING = 1e-9

# For the sweeps over tiles.
_FEWEST_IN_ALL = 200  # bumps x rivals: with fewer, one working set can hold all that are free
_FEWEST_BUMPS = 40
_PROGRESS = 0.05  # a tile is solved to this share of the worst violation,
_TIGHTENING = 0.7  # and to this share of what the last sweep aimed at
_SLACK = 0.3  # of the worst violation: a variable this near to violating is in play
_PATIENCE = 25  # sweeps that bring no new low
_SUMS_ERROR = 0.05  # of tol
_LEAST_RESPONSE = 3.0  # since variables come free as a bias moves
_SETTLING_SWEEPS = 2
_ACHIEVED = 0.7, 3.0  # the least and the most of a change's aim that is believed
_MOST_GAIN = 1.5


def grids(kernel: Kernel, tables: Tables) -> list[Ints]:
    """Return, for each of some ever finer grids, every point's place among the merged points."""
    is_crowded = np.count_nonzero(tables.alpha) >= _FEWEST_ALPHAS
    if not is_crowded or not kernel.definite or kernel.kind == FORMULA:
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


def merge(tables: Tables, owner: Ints) -> Tables:
    """Return the tables of the cells' centroids, each with its points' summed bounds and alphas."""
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


def solve_locally(
    kernel: Kernel,
    tables: Tables,
    bias: Floats,
    tol: float,
    budget: float,
    scratch: Floats,
    watch: Watch,
) -> Ending:
    """Bring tables.alpha to the optimum or near it, if the kernel is narrow."""
    classes = len(bias)
    bumps = count_bumps(kernel, tables.x1, tables.x2)
    if bumps < _FEWEST_BUMPS or bumps * (classes - 1) < _FEWEST_IN_ALL:
        return Ending(bias, False, 0.0)
    work, aim, gain = 0.0, 1.0, 1.0
    correction = excess = np.zeros(classes)
    lowest, turn, turn_of_lowest = np.inf, 0, 0
    near, is_spread = 0.7 * tol, False
    while work < budget and turn < turn_of_lowest + _PATIENCE:
        # 1. Find the change of the biases that would cancel the excess.
        watch.check()
        before = correction @ excess
        excess, spent = update_sums(kernel, tables, _SUMS_ERROR * tol, watch.stop)
        if before > 0 and turn > _SETTLING_SWEEPS:  # learn from what the last change achieved
            achieved = 1 - correction @ excess / before
            gain = min(gain / float(np.clip(achieved, *_ACHIEVED)), _MOST_GAIN)
        response = _response(tables, bumps)
        correction = gain * np.linalg.solve(response, excess)

        # 2. Near the end, cancel it outright, and see whether the conditions still hold.
        update_gradient(tables, bias)
        worst = float(tables.urge.max() + np.ptp(correction))
        if is_spread and not worst > 0.9 * tol:
            break
        bias = bias + correction
        is_spread = not worst > near
        if is_spread:
            _spread_excess(tables, excess)
            correction, near = np.zeros(classes), _TIGHTENING * near
            continue
        if worst < 0.9 * lowest:
            lowest, turn_of_lowest = worst, turn

        # 3. Sweep the variables that may move.
        update_gradient(tables, bias)
        chosen = np.flatnonzero(tables.urge >= -_SLACK * min(worst, 0.5))
        aim = min(max(_PROGRESS * min(worst, 1.0), 0.3 * tol), max(_TIGHTENING * aim, 0.1 * tol))
        if len(chosen):
            work += improve(kernel, tables, chosen, turn, 0.0, aim, False, scratch, watch.stop)
        work += spent + scan_cost(tables.alpha.size) + ROUND_COST
        turn += 1
    if not is_spread:
        _spread_excess(tables, update_sums(kernel, tables, tol, watch.stop)[0])
    tables.counted[:] = tables.sums[:] = 0.0  # they were rough
    return Ending(bias, False, work)


def _response(tables: Tables, bumps: int) -> Floats:
    """Estimate how much each machine's excess falls as each bias rises.

    A point links the machines that its free variables touch. The points of one bump act as one.
    """
    touched = tables.is_free.astype(float)
    is_involved = touched.any(axis=0)
    touched[tables.labels, np.arange(len(tables.labels))] = is_involved
    links = touched / np.maximum(touched.sum(axis=0), 1) @ touched.T
    share = bumps / max(is_involved.sum(), bumps)
    least = np.clip(tables.upper.sum() / len(links), 1e-6, _LEAST_RESPONSE)  # less at a tiny C
    return share * _network(links) + least * np.eye(len(links))


def _spread_excess(tables: Tables, excess: Floats) -> None:
    """Cancel the excess by the least change to the free variables, as far as their bounds allow."""
    classes = len(excess)
    room = np.minimum(tables.alpha, tables.upper - tables.alpha).clip(max=np.abs(excess).max())
    links = np.array([np.bincount(tables.labels, row, classes) for row in room])
    levels = np.linalg.lstsq(_network(links + links.T), -excess)[0]
    change = room * (levels[tables.labels] - levels[:, None])
    np.clip(tables.alpha + change, 0, tables.upper, out=tables.alpha)


def _network(links: Floats) -> Floats:
    """Return the matrix from the classes' levels to what flows out of each along these links."""
    return np.diag(links.sum(axis=0)) - links
