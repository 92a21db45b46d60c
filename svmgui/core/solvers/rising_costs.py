"""Small hinge machines, fitted again for one C after another, as a grid search needs them.

The kernel does not depend on C. So a machine's fits share one kernel matrix, and so do its answers
at the held-out points. Each fit starts from the last.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import kernel_reach, kernel_row
from svmgui.core.solvers.dual import Dual, balance, follow, is_free, new_gram, worst_pair
from svmgui.core.solvers.hinge import bias_and_norm, binary_dual, snap_to_bounds
from svmgui.core.solvers.problem import ROUNDING, Problem, machine_budget, machine_rows
from svmgui.core.solvers.working_sets import solve_small, total_mass
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import add_multiple, largest, room_for


class Climb(NamedTuple):
    """What was found for each C."""

    values: Floats  # (costs, machines, points): f at the held-out points
    norms: Floats  # (costs, machines): ||w||²
    is_optimal: Flags  # (costs,): where it is not, the rest means nothing


@compiled
def climb(
    problem: Problem, sides: Ints, costs: Floats, x1: Floats, x2: Floats, stop: Ints
) -> Climb:
    """Fit each machine for each of the `costs`, and find its f at the points (x1, x2).

    `problem` is that for C = 1, and its kernel must be definite.
    """
    kernel, tol = problem.kernel, problem.tol
    values, norms = np.zeros((len(costs), len(sides), len(x1))), np.zeros((len(costs), len(sides)))
    is_optimal, scratch = np.ones(len(costs), np.bool_), np.empty(0)
    for m in range(len(sides)):
        members = machine_rows(problem.by_class, sides[m])
        n, dual = len(members), binary_dual(problem, members, sides[m, 0])
        if len(scratch) < room_for(n, n):
            scratch = np.empty(room_for(n, n))
        gram, reach = new_gram(kernel, dual, scratch), kernel_reach(kernel, dual.x1, dual.x2)
        at_points, last = np.empty((n, len(x1))), 1.0
        for i in range(n):
            kernel_row(gram.evaluator, dual.x1[i], dual.x2[i], x1, x2, at_points[i])
        for c, cost in enumerate(costs):
            _raise_bounds(dual, cost / last)
            last = cost
            follow(dual, gram, np.zeros(n))
            solve_small(dual, gram, tol, tol, machine_budget(n), stop)
            noise = ROUNDING * total_mass(dual.coef, reach) * largest(reach)
            is_optimal[c] &= worst_pair(dual)[2] <= tol and noise < tol
            snap_to_bounds(dual, reach, tol)
            bias, norms[c, m] = bias_and_norm(dual, reach)
            for k in each(len(x1)):
                values[c, m, k] = bias
            for i in range(n):
                if dual.coef[i] != 0 and norms[c, m] != 0:
                    add_multiple(dual.coef[i], at_points[i], values[c, m])
    return Climb(values, norms, is_optimal)


@compiled
def _raise_bounds(dual: Dual, growth: float) -> None:
    """Multiply the bounds by `growth`, and reset the gradient to that of all-zero coefficients."""
    follows = False  # if any coefficient is at the bound C, all are likely to grow with it
    for i in range(len(dual.coef)):
        follows |= dual.coef[i] != 0 and not is_free(dual, i)
    for i in range(len(dual.coef)):
        dual.lower[i] *= growth
        dual.upper[i] *= growth
        dual.coef[i] *= growth if follows else 1.0
        dual.gradient[i] = dual.linear[i]
    balance(dual)
