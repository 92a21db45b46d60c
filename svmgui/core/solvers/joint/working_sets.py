"""Solve the joint problem to the end, through working sets, for any kernel."""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel, kernel_reach, typical_reach
from svmgui.core.solvers.joint.parts import UNCUT, improve
from svmgui.core.solvers.joint.tables import ROUND_COST, Tables, update_gradient, update_sums
from svmgui.core.solvers.problem import scan_cost
from svmgui.core.solvers.working_sets import EXACT
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

_VIOLATORS = 128
_MOST_FREE = 1024
_FEW_FREE = 64  # in a small problem, so few are solved soonest by Newton steps alone
_NEIGHBOURS = 400
_PENALTY = 30.0  # rho, relative to the kernel
_PROGRESS = 0.05  # a working set is solved to this share of the worst violation
_SHRINKING_SLACK = 0.5  # of the worst violation: a point this near to violating stays active
_FEW_VARIABLES = 1500  # are not worth shrinking


class Ending(NamedTuple):
    """How a solver ended."""

    bias: Floats
    converged: bool
    work: float


def solve(
    kernel: Kernel,
    tables: Tables,
    bias: Floats,
    tol: float,
    budget: float,
    scratch: Floats,
    watch: Watch,
) -> Ending:
    """Improve tables.alpha, from a guess at the biases, until the KKT conditions hold to `tol`."""
    reach = kernel_reach(kernel, tables.x1, tables.x2)
    typical = typical_reach(reach)
    rho = _PENALTY * typical**2 + 1 / tables.upper.max()
    multipliers, work = bias, 0.0
    everyone = np.arange(len(reach))
    active, rows = tables, everyone
    set_aside = np.zeros(len(bias))  # the excess of the points that are not active
    while True:
        # 1. Bring the gradient up to date.
        watch.check()
        excess, spent = update_sums(kernel, active, 0.0, watch.stop)
        excess += set_aside
        work += spent + scan_cost(active.alpha.size) + ROUND_COST
        bias = multipliers + rho * excess
        imbalance = np.abs(excess).max()
        update_gradient(active, bias)
        worst = active.urge.max()
        worst_point = rows[active.urge.argmax() % len(rows)]
        if np.isnan(worst):  # the kernel has no value somewhere
            return Ending(bias, False, work)

        # 2. Stop if the conditions hold as well as rounding allows, at every point.
        if active is tables:
            size = tables.alpha.sum()
            mass = (tables.alpha * reach).sum()
            rounding = 2e-16 * (mass * np.maximum(reach, typical) + size * rho / 8)
        reachable = max(tol, rounding[worst_point])
        if work > budget or (worst <= reachable and imbalance <= 1e-10 * size):
            if active is tables:
                is_sharp = max(reachable, _blur_at_margin(tables, rounding)) == tol
                return Ending(bias, bool(work <= budget and is_sharp), work)
            tables.alpha[:, rows] = active.alpha
            active, rows, set_aside = tables, everyone, np.zeros(len(bias))
            continue

        # 3. If the box problem is solved well enough, correct the multipliers.
        if worst <= max(reachable, rho * imbalance):
            multipliers = bias
            update_gradient(active, multipliers + rho * excess)
            worst = active.urge.max()

        # 4. Once the biases settle, set aside the points that are pressed against their bounds.
        if active.alpha.size > _FEW_VARIABLES and rho * imbalance < 10 * worst:
            kept = np.flatnonzero(active.urge.max(axis=0) >= -_SHRINKING_SLACK * min(worst, 0.5))
            if 0 < 2 * len(kept) < len(rows):
                tables.alpha[:, rows] = active.alpha
                active, rows = active.of_points(kept), rows[kept]
                set_aside = excess + active.counted.sum(axis=1)

        # 5. Solve for a working set. If only the excess is left, cheap steps would stir it up.
        aim = max(tol * EXACT, _PROGRESS * float(worst))
        chosen = _working_set(active)
        is_tiny = tables.alpha.size <= _FEW_VARIABLES and len(chosen) <= _VIOLATORS + _FEW_FREE
        newton_only = bool(worst < tol) or is_tiny
        work += improve(kernel, active, chosen, UNCUT, rho, aim, newton_only, scratch, watch.stop)


def _blur_at_margin(tables: Tables, rounding: Floats) -> float:
    """Return the largest rounding error in f among the points that may be on a margin."""
    at_margin = ((np.abs(tables.gradient) <= 4 * rounding) & (tables.upper > 0)).any(axis=0)
    return float(rounding.max(initial=0.0, where=at_margin))


def _working_set(tables: Tables) -> Ints:
    """Choose the free variables, and those that most want to leave their bound.

    If too many are free, choose the worst violator's neighbours instead, for it trades with them.
    """
    is_free = tables.is_free
    free = int(np.count_nonzero(is_free))
    if free <= _MOST_FREE:
        count = free + _VIOLATORS
        merit = np.where(is_free, np.inf, tables.urge)
    else:
        worst = tables.urge.argmax() % len(tables.x1)
        distances = (tables.x1 - tables.x1[worst]) ** 2 + (tables.x2 - tables.x2[worst]) ** 2
        count = _NEIGHBOURS
        merit = np.where(tables.urge >= 0, -distances, -np.inf)
    best = np.argpartition(-merit.ravel(), min(count, merit.size - 1))[:count]
    return np.sort(best[merit.ravel()[best] > -np.inf])
