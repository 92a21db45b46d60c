"""Binary hinge-loss machines: set up each one's dual, choose its start, solve it, and pack it."""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import FORMULA, Kernel, kernel_reach, typical_reach
from svmgui.core.limits import MAX_CLASSES
from svmgui.core.machines import REST, Machines, join
from svmgui.core.solvers.coarse_start import coarsest_grid, merge, merge_twins, share_out
from svmgui.core.solvers.dual import Dual, balance, bias_of, empty_dual, is_free, move
from svmgui.core.solvers.neighbourhoods import solve_locally
from svmgui.core.solvers.nu import rescale, solve_nu
from svmgui.core.solvers.problem import (
    ROUNDING,
    Problem,
    in_shares,
    machine_budget,
    machine_rows,
    without_noise,
)
from svmgui.core.solvers.working_sets import (
    CONVERGED,
    LARGEST_PART,
    LARGEST_TERM,
    OUT_OF_STEPS,
    solve,
    total_mass,
)
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import largest, room_for
from svmgui.runtime.watch import Watch

_FEW_POINTS = 400  # fewer are solved without any start
_COARSE_TOL = 0.03
_REFINEMENT = 3  # from one coarse grid to the next


class Starts(NamedTuple):
    """Earlier coefficients to start from, packed like `Machines`. A row of -1 no longer exists."""

    start: Ints
    rows: Ints
    coef: Floats


_COLD = Starts(np.zeros(MAX_CLASSES**2, np.int64), np.empty(0, np.int64), np.empty(0))


def fit_hinge(problem: Problem, sides: Ints, watch: Watch, starts: Starts = _COLD) -> Machines:
    """Fit one machine for each row of `sides`, from the earlier coefficients `starts` if given."""

    def fit_some(first: int, end: int, max_work: float) -> tuple[Machines, float]:
        own = Starts(starts.start[first:], starts.rows, starts.coef)
        return _fit_machines(problem, sides[first:end], own, max_work, watch.stop)

    return join(in_shares(fit_some, problem, sides, watch))


@compiled
def _fit_machines(
    problem: Problem, sides: Ints, starts: Starts, max_work: float, stop: Ints
) -> tuple[Machines, float]:
    """Return the machines and the work, which is infinite if `max_work` or `stop` cut it short."""
    n, count, edges = len(problem.labels), len(sides), problem.by_class.edges
    capacity = 0
    for side in sides.ravel():
        capacity += n if side == REST else edges[side + 1] - edges[side]
    start = np.zeros(count + 1, np.int64)
    bias, norm, converged = np.empty(count), np.empty(count), np.empty(count, np.bool_)
    rows, coef = np.empty(capacity, np.int64), np.empty(capacity)
    bounded = np.empty(capacity, np.bool_)
    part = min(n, LARGEST_PART)
    known, scratch = np.zeros(n), np.empty(room_for(part, part))

    total_work = 0.0
    for m in range(count):
        members = machine_rows(problem.by_class, sides[m])
        dual = binary_dual(problem, members, sides[m, 0])
        a, b = starts.start[m], starts.start[m + 1]
        warm = _resume(dual, members, starts.rows[a:b], starts.coef[a:b], known)
        budget = min(machine_budget(len(members)), max_work - total_work)
        outcome, work = _solve_machine(problem, dual, warm, budget, scratch, stop)
        total_work += work
        if stop[0] or (outcome == OUT_OF_STEPS and total_work >= max_work):
            total_work = np.inf
            break
        converged[m] = outcome == CONVERGED
        if problem.nu:
            rescale(dual)
        reach = kernel_reach(problem.kernel, dual.x1, dual.x2)
        snap_to_bounds(dual, reach, problem.tol)
        bias[m], norm[m] = bias_and_norm(dual, reach)
        end = start[m]
        for i, row in enumerate(members):
            if dual.coef[i] != 0:
                rows[end], coef[end], bounded[end] = row, dual.coef[i], not is_free(dual, i)
                end += 1
        start[m + 1] = end

    used = start[-1]
    x1, x2 = np.empty(used), np.empty(used)
    for s in each(used):
        x1[s], x2[s] = problem.x1[rows[s]], problem.x2[rows[s]]
    terms = rows[:used].copy(), x1, x2, coef[:used].copy(), bounded[:used].copy()
    return Machines(sides.copy(), start, bias, norm, converged, *terms), total_work


@compiled
def _solve_machine(
    problem: Problem, dual: Dual, warm: bool, budget: float, scratch: Floats, stop: Ints
) -> tuple[int, float]:
    """Solve ever finer versions of the dual, and last the dual itself.

    `warm` says that dual.coef already holds a start. Returns the outcome and the work.
    """
    kernel, hard = problem.kernel, problem.costs[0] == np.inf
    can_merge = kernel.definite and not hard
    if len(dual.coef) < _FEW_POINTS:
        return _solve(kernel, dual, hard, problem.tol, budget, scratch, stop)
    work = 0.0

    # 1. Count twins once.
    distinct, twins = merge_twins(dual) if can_merge else (dual, np.empty(0, np.int64))

    # 2. From a cold start, solve on grids of merged points.
    cells = coarsest_grid(kernel, dual) if can_merge and kernel.kind != FORMULA and not warm else 0
    while True:
        level, owner = merge(distinct, cells)
        tol = _COARSE_TOL if len(owner) else problem.tol
        if not problem.nu:
            work += solve_locally(kernel, level, tol, (budget - work) / 2, scratch, stop)
        outcome, spent = _solve(kernel, level, hard, tol, budget - work, scratch, stop)
        work += spent
        if len(owner) == 0:
            break
        share_out(level, owner, distinct)
        cells *= _REFINEMENT

    # 3. The verdict is on the points themselves.
    if len(twins):
        share_out(distinct, twins, dual)
        outcome, spent = _solve(kernel, dual, hard, problem.tol, budget - work, scratch, stop)
        work += spent
    return outcome, work


@compiled
def _solve(
    kernel: Kernel, dual: Dual, hard: bool, tol: float, budget: float, scratch: Floats, stop: Ints
) -> tuple[int, float]:
    if dual.nu:
        return solve_nu(kernel, dual, tol, budget, scratch, stop)
    return solve(kernel, dual, hard, tol, budget, scratch, stop)


@compiled
def binary_dual(problem: Problem, members: Ints, positive: int) -> Dual:
    """Return the ordinary SVM's dual on the rows `members`, with every coefficient at zero."""
    dual = empty_dual(len(members), problem.nu)
    for i in each(len(members)):
        row = members[i]
        sign = 1.0 if problem.labels[row] == positive else -1.0
        dual.x1[i], dual.x2[i] = problem.x1[row], problem.x2[row]
        dual.sign[i] = dual.linear[i] = dual.gradient[i] = sign
        dual.lower[i] = min(sign * problem.costs[row], 0.0)
        dual.upper[i] = max(sign * problem.costs[row], 0.0)
    if problem.costs[0] == np.inf:
        ceilings = hard_margin_ceilings(kernel_reach(problem.kernel, dual.x1, dual.x2))
        for i in range(len(members)):
            dual.lower[i] = max(dual.lower[i], -ceilings[i])
            dual.upper[i] = min(dual.upper[i], ceilings[i])
    return dual


@compiled
def hard_margin_ceilings(reach: Floats) -> Floats:
    """Return the bounds that stand for an infinite C. Beyond them, f has too few digits."""
    ceilings, typical = np.empty(len(reach)), typical_reach(reach)
    for i in range(len(reach)):
        ceilings[i] = LARGEST_TERM / (typical * max(reach[i], typical))
    return ceilings


@compiled
def bias_and_norm(dual: Dual, reach: Floats) -> tuple[float, float]:
    """Return b and ||w||², each as exactly zero where it is only rounding noise."""
    norm = largest_sum = 0.0
    for i in each(len(dual.coef)):
        kernel_sum = dual.linear[i] - dual.gradient[i]
        norm += dual.coef[i] * kernel_sum
        largest_sum = max(largest_sum, abs(kernel_sum))
    size = total_mass(dual.coef, reach) * largest(reach)
    return without_noise(bias_of(dual), ROUNDING, norm, largest_sum, size)


@compiled
def snap_to_bounds(dual: Dual, reach: Floats, tol: float) -> None:
    """Put on its bound each coefficient that only rounding keeps off it.

    A coefficient that was wrongly left free would fix the bias.
    """
    coef = dual.coef
    harmless = 1e-3 * tol / max(largest(reach) ** 2, 1e-100)
    near = min(1e-11 * largest(coef), harmless)
    for i in each(len(coef)):
        above, below = coef[i] - dual.lower[i], dual.upper[i] - coef[i]
        bound = dual.lower[i] if above < below else dual.upper[i]
        coef[i] = bound if min(above, below) <= near else coef[i]


@compiled
def _resume(dual: Dual, members: Ints, rows: Ints, coef: Floats, known: Floats) -> bool:
    """Start from earlier coefficients, made feasible, and say whether any of them is left.

    `known` is scratch space, which is all zero before and after.
    """
    if len(rows) == 0:
        return False
    for s, row in enumerate(rows):
        if row >= 0:
            known[row] = coef[s]
    for i, row in enumerate(members):
        move(dual, i, known[row])
    for row in rows:
        known[row] = 0.0
    balance(dual)
    return largest(dual.coef) > 0
