"""Small hinge machines, fitted again without each fold in turn.

To leave a point out is to give it C = 0. So a machine's folds share one kernel matrix, and each
starts from the machine's own solution. The gradient is then f at every point, left out or not.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import kernel_reach
from svmgui.core.machines import REST, Machines
from svmgui.core.solvers.dual import (
    Dual,
    Gram,
    balance,
    count_free,
    follow,
    new_gram,
    select,
    worst_pair,
)
from svmgui.core.solvers.hinge import bias_and_norm, binary_dual, snap_to_bounds
from svmgui.core.solvers.newton import newton
from svmgui.core.solvers.problem import Problem, in_shares, machine_budget, machine_rows
from svmgui.core.solvers.working_sets import EXACT, reachable_gap, solve_small
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import room_for
from svmgui.runtime.watch import Watch

_FEW_FREE = 10  # so few are moved to their new optimum soonest by Newton steps alone


class Folds(NamedTuple):
    """Sets of rows that are left out in turn."""

    number: int
    of_row: Ints  # the fold that each row is in, or -1


def values_without_each(problem: Problem, machines: Machines, folds: Folds, watch: Watch) -> Floats:
    """Return f at every row for each fold's refit, and last for the machines as they are.

    The shape is (folds + 1, classes, rows). At [fold, k, row] is class k's score. If the machines
    are pairwise, it is the duel of the row's class with class k, positive if the row's class wins.
    """
    values = np.zeros((folds.number + 1, len(problem.by_class.edges) - 1, len(problem.labels)))

    def fit_some(first: int, end: int, max_work: float) -> tuple[None, float]:
        return None, _refit(problem, machines, first, end, folds, values, max_work, watch.stop)

    in_shares(fit_some, problem, machines.sides, watch)
    return values


@compiled
def _refit(
    problem: Problem,
    machines: Machines,
    first: int,
    end: int,
    folds: Folds,
    values: Floats,
    max_work: float,
    stop: Ints,
) -> float:
    """Fill in `values` for machines first to end. Returns the work, infinite if cut short."""
    kernel, tol, n = problem.kernel, problem.tol, len(problem.labels)
    known, scratch, work = np.zeros(n), np.empty(room_for(n, n)), 0.0
    for m in range(first, end):
        # 1. The machine as it is, with its gradient.
        sides, span = machines.sides[m], slice(machines.start[m], machines.start[m + 1])
        members = machine_rows(problem.by_class, sides)
        whole = binary_dual(problem, members, sides[0])
        gram, counted = new_gram(kernel, whole, scratch), np.zeros(len(members))
        _take_solution(machines.rows[span], machines.coef[span], members, known, whole.coef)
        follow(whole, gram, counted)
        _note(whole, machines.bias[m], machines.norm[m], members, sides, values[-1])

        # 2. Without each fold.
        reach = kernel_reach(kernel, whole.x1, whole.x2)
        aim = reachable_gap(whole.coef, reach, tol)
        dual = select(whole, np.arange(len(members)))
        for fold in range(folds.number):
            has_moved = _leave_out(whole, members, folds.of_row, fold, dual, counted)
            if not kernel.definite:  # the start would then change the answer
                _start_cold(dual, counted)
            if has_moved or not kernel.definite:
                budget = min(machine_budget(len(members)), max_work - work)
                work += _solve_again(dual, gram, counted, aim, budget, stop)
                snap_to_bounds(dual, reach, tol)
            if stop[0] or work >= max_work:
                return np.inf
            bias, norm = bias_and_norm(dual, reach)
            _note(dual, bias, norm, members, sides, values[fold])
    return work


@compiled
def _solve_again(
    dual: Dual, gram: Gram, counted: Floats, aim: float, budget: float, stop: Ints
) -> float:
    """Restore the constraint that leaving a fold out has broken, and solve. Returns the work."""
    balance(dual)
    follow(dual, gram, counted)
    work = 0.0
    if gram.definite and count_free(dual) <= _FEW_FREE:
        work = newton(dual, gram, True, aim * EXACT, budget / 2, stop)
        if worst_pair(dual)[2] <= aim:
            return work
    return work + solve_small(dual, gram, aim, aim, budget - work, stop)


@compiled
def _take_solution(rows: Ints, found: Floats, members: Ints, known: Floats, coef: Floats) -> None:
    """Fill `coef` at the rows `members` from the coefficients `found` at `rows`."""
    for row in members:
        known[row] = 0.0
    for s, row in enumerate(rows):
        known[row] = found[s]
    for i, row in enumerate(members):
        coef[i] = known[row]


@compiled
def _leave_out(
    whole: Dual, members: Ints, of_row: Ints, fold: int, dual: Dual, counted: Floats
) -> bool:
    """Make `dual` the whole problem without this fold. Say whether that took a support vector."""
    taken = 0
    for i, row in enumerate(members):
        share = 0.0 if of_row[row] == fold else 1.0
        dual.lower[i], dual.upper[i] = share * whole.lower[i], share * whole.upper[i]
        dual.coef[i], dual.gradient[i] = share * whole.coef[i], whole.gradient[i]
        counted[i] = whole.coef[i]
        taken += dual.coef[i] != whole.coef[i]
    return taken > 0


@compiled
def _start_cold(dual: Dual, counted: Floats) -> None:
    for i in each(len(counted)):
        dual.coef[i] = counted[i] = 0.0
        dual.gradient[i] = dual.linear[i]


@compiled
def _note(dual: Dual, bias: float, norm: float, members: Ints, sides: Ints, values: Floats) -> None:
    """Write the machine's f at its rows into `values`, as `values_without_each` lays them out."""
    positive, negative = sides[0], sides[1]
    for i, row in enumerate(members):
        f = bias + (dual.linear[i] - dual.gradient[i] if norm else 0.0)
        if negative == REST:
            values[positive, row] = f
        else:
            values[negative if dual.sign[i] > 0 else positive, row] = dual.sign[i] * f
