"""A start for a narrow Gaussian kernel, by sweeps over tiles as in `starts/neighbourhoods.py`.

Here the penalty on the excess is soft, so that each tile may leave some for the others to take up.
"""

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.solvers.costs import scan_cost
from svmgui.core.solvers.joint.parts import improve
from svmgui.core.solvers.joint.tables import ROUND_COST, Tables, update_gradient, update_sums
from svmgui.core.solvers.joint.working_sets import Outcome
from svmgui.core.solvers.starts.tiles import count_bumps
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch

_FEWEST_IN_ALL = 300  # bumps x rivals: with fewer, one working set can hold all that are free
_FEWEST_BUMPS = 40
_PROGRESS = 0.1  # a tile is solved to this share of the worst violation,
_TIGHTENING = 0.7  # and to this share of what the last sweep aimed at
_SLACK = 0.3  # of the worst violation: a variable this near to violating is in play
_PATIENCE = 25  # sweeps that bring no new low


def solve_locally(
    kernel: Kernel,
    tables: Tables,
    bias: Floats,
    tol: float,
    budget: float,
    scratch: Floats,
    watch: Watch,
) -> Outcome:
    """Bring tables.alpha to the optimum or near it, if the kernel is narrow."""
    classes = len(bias)
    bumps = count_bumps(kernel, tables.x1, tables.x2)
    if bumps < _FEWEST_BUMPS or bumps * (classes - 1) < _FEWEST_IN_ALL:
        return Outcome(bias, False, 0.0)
    work, aim, rho = 0.0, 1.0, 0.0
    lowest, turn, turn_of_lowest = np.inf, 0, 0
    is_spread = False
    while work < budget and turn < turn_of_lowest + _PATIENCE:
        # 1. Correct the biases. A rise of rho takes about 1 off a machine's excess.
        watch.check()
        excess, spent = update_sums(kernel, tables, watch.stop)
        bias = bias + rho * excess
        update_gradient(tables, bias)
        free = np.count_nonzero(tables.is_free) / classes
        rho = 1 / (0.6 * (min(free, bumps) if turn else bumps) + 3)
        worst = float(tables.urge.max() + 2 * rho * np.abs(excess).max())

        # 2. Near the end, cancel the excess, and see whether the conditions still hold.
        if is_spread and not worst > tol:
            break
        is_spread = not worst > 0.7 * tol
        if is_spread:
            _spread_excess(tables, excess)
            rho = 0.0
            continue
        if worst < 0.9 * lowest:
            lowest, turn_of_lowest = worst, turn

        # 3. Sweep the variables that may move.
        update_gradient(tables, bias + rho * excess)
        chosen = np.flatnonzero(tables.urge >= -_SLACK * min(worst, 0.5))
        aim = max(min(_PROGRESS * min(worst, 1.0), _TIGHTENING * aim), 0.3 * tol)
        if len(chosen):
            work += improve(kernel, tables, chosen, turn, rho, aim, False, scratch, watch.stop)
        work += spent + scan_cost(tables.alpha.size) + ROUND_COST
        turn += 1
    if not is_spread:
        _spread_excess(tables, update_sums(kernel, tables, watch.stop)[0])
    return Outcome(bias, False, work)


def _spread_excess(tables: Tables, excess: Floats) -> None:
    """Cancel it by the least change to the free variables, as far as their bounds allow."""
    classes = len(excess)
    room = np.minimum(tables.alpha, tables.upper - tables.alpha).clip(max=np.abs(excess).max())
    # The classes are a network, whose links conduct as well as their variables have room.
    links = np.array([np.bincount(tables.labels, row, classes) for row in room])
    links += links.T
    levels = np.linalg.lstsq(np.diag(links.sum(axis=0)) - links, -excess)[0]
    change = room * (levels[tables.labels] - levels[:, None])
    np.clip(tables.alpha + change, 0, tables.upper, out=tables.alpha)
