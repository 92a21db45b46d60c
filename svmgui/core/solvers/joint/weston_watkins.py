"""Fit Weston and Watkins' SVM: set up its tables, choose a start, solve, and pack the machines."""

import numpy as np

from svmgui.core.kernels import kernel_reach
from svmgui.core.machines import Machines, join, machine_sides, one_machine
from svmgui.core.solvers.hinge import hard_margin_ceilings
from svmgui.core.solvers.joint.starts import grids, merge, share_out, solve_locally
from svmgui.core.solvers.joint.tables import Tables, new_tables
from svmgui.core.solvers.joint.working_sets import solve
from svmgui.core.solvers.problem import RESIDUE, Problem, find_twins, machine_budget, without_noise
from svmgui.core.solvers.working_sets import LARGEST_PART
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.language import refused
from svmgui.runtime.simd import room_for
from svmgui.runtime.watch import Watch

_MAX_VARIABLES = 100_000  # points x (classes - 1)
_QUICK_VARIABLES = 1500  # with more, a sweep is long enough to keep Ctrl+C waiting
_COARSE_TOL = 0.1
_DISTINCT_SHARE = 0.9  # of the points: with more, merging the twins would gain little


def fit_weston_watkins(problem: Problem, duels: Machines, watch: Watch) -> Machines:
    """Fit one machine for each class, all together.

    `duels` are the one-vs-one machines. They balance pair by pair, which makes them a start.
    """
    n, classes = len(problem.x1), len(problem.by_class.edges) - 1
    tables = new_tables(problem.x1, problem.x2, problem.labels, np.empty((classes, n)))
    reach = kernel_reach(problem.kernel, problem.x1, problem.x2)
    tables.upper[:] = hard_margin_ceilings(reach) if np.isinf(problem.costs[0]) else problem.costs
    tables.upper[problem.labels, np.arange(n)] = 0.0
    for m, (first, second) in enumerate(duels.sides):
        span = duels.span(m)
        if duels.bounded[span].any():  # classes that do not overlap may not even meet
            rivals = np.where(duels.coef[span] > 0, second, first)
            tables.alpha[rivals, duels.rows[span]] = np.abs(duels.coef[span])
    [(bias, converged)] = watch.map(
        lambda whole: _solve(problem, whole, watch), [tables], quick=n * classes < _QUICK_VARIABLES
    )

    beta, own = -tables.counted, (problem.labels, np.arange(n))
    bounded: Flags = (tables.alpha == tables.upper) & (tables.upper > 0)
    bounded[own] = bounded.any(axis=0)
    size = (tables.alpha * reach).sum() * reach.max()
    points, rows = np.array([problem.x1, problem.x2]), np.arange(n)
    machines = []
    for k, sides in enumerate(machine_sides(classes, False)):
        sums = tables.sums[k]
        b, norm = without_noise(
            bias[k] - bias.mean(), RESIDUE, (beta[k] * sums).sum(), np.abs(sums).max(), size
        )
        machines.append(one_machine(sides, rows, points, beta[k], bounded[k], b, norm, converged))
    return join(machines)


def check_size(points: int, classes: int) -> None:
    """Refuse a problem with too many variables."""
    if points * (classes - 1) > _MAX_VARIABLES:
        raise refused(
            "Weston–Watkins takes at most {most:,} points in {classes} classes, and there are "
            "{points:,}. Choose another strategy.",
            most=_MAX_VARIABLES // (classes - 1),
            classes=classes,
            points=points,
        )


def _solve(problem: Problem, tables: Tables, watch: Watch) -> tuple[Floats, bool]:
    """Solve on ever finer grids with twins counted once, and last on the points themselves.

    Returns the biases, and whether the solver converged.
    """
    kernel = problem.kernel
    part = min(tables.alpha.size, LARGEST_PART)
    scratch = np.empty(room_for(part, part))

    def solve_level(level: Tables, bias: Floats, tol: float) -> tuple[Floats, bool]:
        budget = machine_budget(level.alpha.size)
        near = solve_locally(kernel, level, bias, tol, budget / 2, scratch, watch)
        found = solve(kernel, level, near.bias, tol, budget - near.work, scratch, watch)
        watch.count(near.work + found.work)
        return found.bias, found.converged

    bias = np.zeros(len(tables.alpha))
    if np.isinf(problem.costs[0]):
        return solve_level(tables, bias, problem.tol)

    twins, count = find_twins(tables.x1, tables.x2, tables.labels)
    is_merged = kernel.definite and count <= _DISTINCT_SHARE * len(twins)
    distinct = merge(tables, twins) if is_merged else tables
    for owner in grids(kernel, distinct):
        merged = merge(distinct, owner)
        bias, _ = solve_level(merged, bias, _COARSE_TOL)
        share_out(merged, owner, distinct)
    bias, converged = solve_level(distinct, bias, problem.tol)
    if not is_merged:
        return bias, converged
    share_out(distinct, twins, tables)
    budget = machine_budget(tables.alpha.size)
    found = solve(kernel, tables, bias, problem.tol, budget, scratch, watch)
    watch.count(found.work)
    return found.bias, found.converged
