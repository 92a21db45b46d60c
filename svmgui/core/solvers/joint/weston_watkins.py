"""Weston and Watkins' SVM (1999): one problem for all classes, with unpenalised biases.

There is one variable 0 <= alpha <= C for each point i and rival class k. It adds alpha to the
point's coefficient in its own class's machine, and takes it from that in the rival's. The dual is

    maximise 2 sum(alpha) - sum_k beta_k' K beta_k / 2,  where sum_i beta_ik = 0 for every k.

Pair steps stall on those equalities, since a feasible move may be a cycle through many classes. So
the equalities get multipliers, which are the biases, and a penalty rho (sum_i beta_ik)² / 2 (the
augmented Lagrangian). That leaves only the box, which the Newton steps solve on working sets.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import kernel_reach, kernel_row, typical_reach
from svmgui.core.machines import Machines, join, machine_sides, one_machine
from svmgui.core.solvers.costs import machine_budget, scan_cost
from svmgui.core.solvers.dual import empty_dual, new_gram
from svmgui.core.solvers.hinge import hard_margin_ceilings
from svmgui.core.solvers.newton import newton
from svmgui.core.solvers.problem import Problem
from svmgui.core.sums.choice import add_kernel_sum, changed_terms
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.simd import NO_KEY, cutoff, index_mask, sort_key
from svmgui.runtime.watch import Watch

MAX_VARIABLES = 100_000  # points x (classes - 1)
_VIOLATORS = 96
_MOST_FREE = 1024
_NEIGHBOURS = 400
_ROUND_COST = 3e5  # of the Python in one round
_PART_BUDGET = 5e7
_PENALTY = 30.0  # rho, relative to the kernel


class _Tables(NamedTuple):
    """Each is (classes, n). A point's own class has no variable: its upper bound is 0."""

    alpha: Floats
    upper: Floats
    gradient: Floats
    counted: Floats  # the -beta that `sums` takes into account
    sums: Floats  # f without its bias


def check_size(points: int, classes: int) -> None:
    """Refuse a problem with too many variables."""
    if points * (classes - 1) > MAX_VARIABLES:
        raise SvmguiError(
            f"Weston–Watkins takes at most {MAX_VARIABLES // (classes - 1):,} points in "
            f"{classes} classes, and there are {points:,}. Choose another strategy."
        )


def fit_weston_watkins(problem: Problem, duels: Machines, watch: Watch) -> Machines:
    """`duels` are the one-vs-one machines. They balance pair by pair, which makes them a start."""
    n, classes = len(problem.x1), len(problem.groups.edges) - 1
    tables = _Tables(*np.zeros((5, classes, n)))
    reach = kernel_reach(problem.kernel, problem.x1, problem.x2)
    tables.upper[:] = hard_margin_ceilings(reach) if np.isinf(problem.costs[0]) else problem.costs
    tables.upper[problem.labels, np.arange(n)] = 0.0
    for m, (first, second) in enumerate(duels.sides):
        span = duels.span(m)
        if duels.bounded[span].any():  # classes that do not overlap may not even meet
            rivals = np.where(duels.coef[span] > 0, second, first)
            tables.alpha[rivals, duels.rows[span]] = np.abs(duels.coef[span])
    bias, converged = _solve(problem, tables, reach, watch)

    beta, own = -tables.counted, (problem.labels, np.arange(n))
    bounded: Flags = (tables.alpha == tables.upper) & (tables.upper > 0)
    bounded[own] = bounded.any(axis=0)
    noise = min(1e-12 + 1e-11 * (tables.alpha * reach).sum() * reach.max(), 1e-6)
    norms = np.where(np.abs(tables.sums).max(axis=1) > noise, (beta * tables.sums).sum(axis=1), 0.0)
    bias = np.where(np.abs(bias - bias.mean()) > noise, bias - bias.mean(), 0.0)
    points = np.array([problem.x1, problem.x2])
    rows, sides = np.arange(n), machine_sides(classes, False)
    return join(
        [
            one_machine(sides[k], rows, points, beta[k], bounded[k], bias[k], norms[k], converged)
            for k in range(classes)
        ]
    )


def _solve(problem: Problem, tables: _Tables, reach: Floats, watch: Watch) -> tuple[Floats, bool]:
    """The biases, and whether the KKT conditions hold."""
    tol, variables = problem.tol, tables.alpha.size
    budget, work = machine_budget(variables), 0.0
    scratch = np.empty(min(variables, _MOST_FREE + _VIOLATORS) ** 2)
    multipliers, typical = np.zeros(len(tables.alpha)), typical_reach(reach)
    rho = _PENALTY * typical**2 + 1 / tables.upper.max()
    while True:
        watch.check()
        excess, size, spent = _update_sums(problem, tables, watch.stop)
        bias, imbalance = multipliers + rho * excess, np.abs(excess).max()
        worst, worst_point = _update_gradient(problem.labels, tables, bias)
        mass = (tables.alpha * reach).sum()
        rounding = 2e-16 * (mass * np.maximum(reach, typical) + size * rho / 8)  # at each point
        reachable = max(tol, rounding[worst_point])
        if work > budget or (worst <= reachable and imbalance <= 1e-10 * size):
            # A far point's f has few digits, which is harmless if it is far from every margin.
            at_margin = ((np.abs(tables.gradient) <= 4 * rounding) & (tables.upper > 0)).any(axis=0)
            blur = rounding.max(initial=reachable, where=at_margin)
            watch.count(work)
            return bias, bool(work <= budget and blur == tol)
        if worst <= max(reachable, rho * imbalance):  # the box problem is solved well enough
            multipliers = bias
            worst = _update_gradient(problem.labels, tables, multipliers + rho * excess)[0]
        aim = max(tol * 1e-4, worst / 100)
        work += spent + scan_cost(variables) + _ROUND_COST
        work += _improve(problem, tables, rho, aim, scratch, watch.stop)


@compiled
def _update_sums(problem: Problem, tables: _Tables, stop: Ints) -> tuple[Floats, float, float]:
    """Returns each machine's sum of coefficients, the sum of all alpha, and the work."""
    classes, n = tables.alpha.shape
    totals, negated, excess = np.zeros(n), np.empty(n), np.zeros(classes)
    size = work = 0.0
    for k in range(classes):
        for i in range(n):
            totals[i] += tables.alpha[k, i]
            size += tables.alpha[k, i]
    for k in range(classes):
        for i in range(n):
            negated[i] = -totals[i] if problem.labels[i] == k else tables.alpha[k, i]
            excess[k] -= negated[i]
        changes = changed_terms(problem.x1, problem.x2, negated, tables.counted[k])
        work += add_kernel_sum(
            problem.kernel, changes, problem.x1, problem.x2, tables.sums[k], stop
        )
    return excess, size, work


@compiled
def _update_gradient(labels: Ints, tables: _Tables, bias: Floats) -> tuple[float, int]:
    """The gradient is 2 - (f_own - f_rival). Returns the worst KKT violation, and its point."""
    alpha, upper, gradient, sums = tables.alpha, tables.upper, tables.gradient, tables.sums
    worst, worst_point = 0.0, 0
    for k in range(len(bias)):
        for i, own in enumerate(labels):
            slope = 2 - (sums[own, i] + bias[own] - sums[k, i] - bias[k])
            gradient[k, i] = slope
            violation = max(slope * (alpha[k, i] < upper[k, i]), -slope * (alpha[k, i] > 0))
            if violation > worst:
                worst, worst_point = violation, i
    return worst, worst_point


@compiled
def _improve(
    problem: Problem, tables: _Tables, rho: float, aim: float, scratch: Floats, stop: Ints
) -> float:
    """Solve for the free variables and those that most want to leave their bound."""
    alpha, upper, gradient = tables.alpha.ravel(), tables.upper.ravel(), tables.gradient.ravel()
    chosen = _working_set(problem, alpha, upper, gradient)
    part = empty_dual(len(chosen))
    own, rival = np.empty(len(chosen), np.int64), np.empty(len(chosen), np.int64)
    for a, variable in enumerate(chosen):
        rival[a], i = divmod(variable, len(problem.x1))
        own[a], part.x1[a], part.x2[a] = problem.labels[i], problem.x1[i], problem.x2[i]
        part.upper[a], part.coef[a] = upper[variable], alpha[variable]
        part.gradient[a] = gradient[variable]

    gram = new_gram(problem.kernel, part, scratch)
    for a, row in enumerate(gram.rows):
        kernel_row(problem.kernel, part.x1[a], part.x2[a], part.x1, part.x2, row)
        for b in each(len(row)):  # two variables interact through each machine that both touch
            alike = 1 * (own[a] == own[b]) + 1 * (rival[a] == rival[b])
            opposed = 1 * (own[a] == rival[b]) + 1 * (rival[a] == own[b])
            row[b] = (row[b] + rho) * (alike - opposed)
        gram.slots[a] = a + 1
    work = newton(part, gram, False, aim, _PART_BUDGET, stop)
    for a, variable in enumerate(chosen):
        alpha[variable] = part.coef[a]
    return work + len(chosen) ** 2


@compiled
def _working_set(problem: Problem, alpha: Floats, upper: Floats, gradient: Floats) -> Ints:
    """The free variables, and those that most want to leave their bound.

    If too many are free, the worst violator's neighbours instead: they are the ones it trades with.
    """
    n, free, worst, largest = len(problem.x1), 0, 0, 0.0
    urge = np.empty(len(alpha))
    for v in range(len(alpha)):
        urge[v] = max(
            gradient[v] if alpha[v] < upper[v] else -np.inf,
            -gradient[v] if alpha[v] > 0 else -np.inf,
        )
        free += 0 < alpha[v] < upper[v]
        if urge[v] > largest:
            worst, largest = v % n, urge[v]
    keys, mask = np.empty(len(alpha), np.int64), index_mask(len(alpha))
    for v in range(len(alpha)):
        if free <= _MOST_FREE:
            merit = np.inf if 0 < alpha[v] < upper[v] else urge[v]
        else:
            across = problem.x1[v % n] - problem.x1[worst]
            up = problem.x2[v % n] - problem.x2[worst]
            merit = -(across**2 + up**2) if urge[v] >= 0 else -np.inf
        keys[v] = sort_key(merit, v, mask) if merit > -np.inf else NO_KEY
    threshold = cutoff(keys, free + _VIOLATORS if free <= _MOST_FREE else _NEIGHBOURS)
    count = 0
    for v in range(len(alpha)):
        if keys[v] > threshold:
            keys[count] = v
            count += 1
    return keys[:count]
