"""Machines with the logistic or the squared loss, by Newton's method.

A machine minimises ||w||² / 2 + sum_i C_i loss(y_i f_i). At the optimum coef_i = -C_i y_i
loss'(y_i f_i), so every point has a coefficient: there are no support vectors. The unknowns are
the weights where the kernel's rank is low (`weights.py`), and else the coefficients
(`coefficients.py`).
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from svmgui.core.kernels import GAUSSIAN, Kernel, kernel_reach
from svmgui.core.machines import REST, Machines, Sources, join, one_machine
from svmgui.core.solvers.problem import ROUNDING, Problem, find_twins, machine_rows, without_noise
from svmgui.core.solvers.smooth.coefficients import System, minimise_coefficients
from svmgui.core.solvers.smooth.steps import pulls
from svmgui.core.solvers.smooth.weights import features_of, minimise_weights
from svmgui.core.solvers.tiles import count_bumps
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.language import refused
from svmgui.runtime.watch import Watch

_MAX_SMOOTH_POINTS = 50_000
_QUICK_POINTS = 250  # fewer are not worth handing to other threads
_FEW_POINTS = 100  # so few have a low rank with any kernel
_LIGHT_COSTS = 300  # in all: the coefficients are then found in a handful of products
_FEW_BUMPS = 8
_MANY_BUMPS = 60

Solver = Callable[[Floats], tuple[Floats, float]]  # from the targets, the coefficients and bias


@single_threaded()
def fit_smooth(problem: Problem, sides: Ints, loss: str, watch: Watch) -> Machines:
    """Fit one machine for each row of `sides`."""
    n = len(problem.x1)
    if n > _MAX_SMOOTH_POINTS:
        raise refused(
            "This loss takes at most {most:,} points, and there are {count:,}.",
            most=_MAX_SMOOTH_POINTS,
            count=n,
        )
    points = np.array([problem.x1, problem.x2])

    def solver_for(pair: Ints) -> Solver:
        return _merging_twins(problem, machine_rows(problem.by_class, pair), loss, watch)

    shared = solver_for(sides[0]) if sides[0, 1] == REST else None

    def fit(pair: Ints) -> Machines:
        rows = machine_rows(problem.by_class, pair)
        x1, x2 = points.take(rows, axis=1)
        targets, costs = np.where(problem.labels[rows] == pair[0], 1.0, -1.0), problem.costs[rows]
        coef, bias = (shared or solver_for(pair))(targets)

        # The verdict comes from the true kernel, and not from what stood in for it.
        sums = np.zeros(len(coef))
        watch.count(add_kernel_sum(problem.kernel, Sources(x1, x2, coef), x1, x2, sums, watch.stop))
        optimal, _ = pulls(loss, sums + bias, targets, costs)
        converged = np.abs((coef - optimal) / costs).max() <= problem.tol
        reach = kernel_reach(problem.kernel, x1, x2)
        size = np.abs(coef) @ reach * reach.max()
        bias, norm = without_noise(bias, ROUNDING, float(coef @ sums), np.abs(sums).max(), size)
        return one_machine(pair, rows, points, coef, coef != coef, bias, norm, converged)

    return join(watch.map(fit, list(sides), quick=n < _QUICK_POINTS))


def _merging_twins(problem: Problem, rows: Ints, loss: str, watch: Watch) -> Solver:
    """Return a solver for these rows, which counts twins as one point with their summed cost."""
    x1, x2, costs = problem.x1[rows], problem.x2[rows], problem.costs[rows]
    twin, count = find_twins(x1, x2, problem.labels[rows])
    if len(rows) <= _FEW_POINTS or count == len(rows):
        return _solver(problem, x1, x2, costs, loss, watch)
    _, first = np.unique(twin, return_index=True)
    summed = np.bincount(twin, costs).astype(float)
    solve_merged = _solver(problem, x1[first], x2[first], summed, loss, watch)

    def solve(targets: Floats) -> tuple[Floats, float]:
        coef, bias = solve_merged(targets[first])
        return (coef / summed)[twin] * costs, bias

    return solve


def _solver(
    problem: Problem, x1: Floats, x2: Floats, costs: Floats, loss: str, watch: Watch
) -> Solver:
    """Return the solver on the weights for a low rank, and else that on the coefficients."""
    kernel, tol = problem.kernel, problem.tol
    if _is_worth_factorising(kernel, x1, x2, costs):
        features = features_of(kernel, x1, x2, costs, tol, watch)
        if features:
            return partial(minimise_weights, features, loss=loss, tol=tol, watch=watch)
    system = System(kernel, x1, x2, costs, loss, watch)
    return partial(minimise_coefficients, system, tol=tol)


def _is_worth_factorising(kernel: Kernel, x1: Floats, x2: Floats, costs: Floats) -> bool:
    """Guess whether the kernel's rank is low enough for the solver on the weights.

    A Gaussian's rank grows with the number of squares, a bump wide, that hold a point.
    """
    if kernel.kind != GAUSSIAN or len(x1) <= _FEW_POINTS:
        return True
    bumps = count_bumps(kernel, x1, x2)
    if costs.sum() < _LIGHT_COSTS:
        return bumps <= _FEW_BUMPS
    return bumps <= min(15 + math.sqrt(len(x1)) / 2, _MANY_BUMPS)  # where the two ways cost alike
