"""Binary hinge-loss machines: set up each one's dual, choose its start, solve it, and pack it."""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel, kernel_reach, typical_reach
from svmgui.core.machines import REST, Machines
from svmgui.core.solvers.coarse_start import coarsest_grid, merge, share_out
from svmgui.core.solvers.dual import Dual, bias_of, empty_dual, is_free, move
from svmgui.core.solvers.working_sets import (
    CONVERGED,
    LARGEST_PART,
    LARGEST_TERM,
    OUT_OF_STEPS,
    solve,
    total_mass,
)
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, in_place
from svmgui.runtime.simd import dot, largest


class Training(NamedTuple):
    """Scaled training points, and what each class's errors cost."""

    kernel: Kernel
    x: Floats
    y: Floats
    labels: Ints
    costs: Floats  # C times the class's weight
    tol: float


class Starts(NamedTuple):
    """Earlier coefficients to start from, packed like `Machines`. A row of -1 no longer exists."""

    start: Ints
    rows: Ints
    coef: Floats


@in_place
def step_budget(points: int) -> float:
    """The work that one machine may do, in rough nanoseconds."""
    return 5e7 + 3e6 * points


@compiled
def fit_hinge(
    training: Training, sides: Ints, starts: Starts, max_work: float, stop: Ints
) -> tuple[Machines, float]:
    """Fit one machine for each row of `sides`. Also gives the work: infinite if cut short."""
    order, edges = _group_by_class(training.labels, len(training.costs))
    capacity = 0
    for m in range(len(sides)):
        for side in sides[m]:
            capacity += len(order) if side == REST else edges[side + 1] - edges[side]
    count, hard = len(sides), training.costs[0] == np.inf
    start = np.zeros(count + 1, np.int64)
    bias, norm, converged = np.empty(count), np.empty(count), np.empty(count, np.bool_)
    rows, coef = np.empty(capacity, np.int64), np.empty(capacity)
    bounded = np.empty(capacity, np.bool_)
    total_work = 0.0
    known, scratch = np.zeros(len(order)), np.empty(min(len(order), LARGEST_PART) ** 2)

    for m in range(count):
        members = _members(order, edges, sides[m, 0], sides[m, 1])
        dual = binary_dual(training, members, sides[m, 0])
        a, b = starts.start[m], starts.start[m + 1]
        warm = _resume(dual, members, starts.rows[a:b], starts.coef[a:b], known)
        budget = min(step_budget(len(members)), max_work - total_work)
        coarse = not warm and training.kernel.definite and not hard
        side = coarsest_grid(training.kernel, dual) if coarse else 0
        while True:
            level, owner = merge(dual, side)
            final = len(owner) == 0
            outcome, work = solve(
                training.kernel, level, hard, training.tol if final else 0.03, budget, scratch, stop
            )
            budget, total_work = budget - work, total_work + work
            if final:
                break
            share_out(level, owner, dual)
            side *= 3
        if stop[0] or (outcome == OUT_OF_STEPS and total_work >= max_work):
            total_work = np.inf
            break
        _snap_to_bounds(dual, kernel_reach(training.kernel, dual.x, dual.y), training.tol)
        converged[m] = outcome == CONVERGED
        bias[m], norm[m] = bias_and_norm(training.kernel, dual)
        end = start[m]
        for i, row in enumerate(members):
            if dual.coef[i] != 0:
                rows[end], coef[end], bounded[end] = row, dual.coef[i], not is_free(dual, i)
                end += 1
        start[m + 1] = end

    used = start[-1]
    x, y = np.empty(used), np.empty(used)
    for s in range(used):
        x[s], y[s] = training.x[rows[s]], training.y[rows[s]]
    rows, coef, bounded = rows[:used].copy(), coef[:used].copy(), bounded[:used].copy()
    machines = Machines(sides, start, bias, norm, converged, rows, x, y, coef, bounded)
    return machines, total_work


@compiled
def binary_dual(training: Training, members: Ints, positive: int) -> Dual:
    """The dual at its cold start, where every coefficient is zero."""
    dual = empty_dual(len(members))
    x, y, lower, upper, _, gradient = dual
    for i, row in enumerate(members):
        label = training.labels[row]
        sign = 1.0 if label == positive else -1.0
        x[i], y[i], gradient[i] = training.x[row], training.y[row], sign
        lower[i], upper[i] = (
            min(sign * training.costs[label], 0.0),
            max(sign * training.costs[label], 0.0),
        )
    if training.costs[0] == np.inf:
        reach = kernel_reach(training.kernel, x, y)
        typical = typical_reach(reach)
        for i in range(len(members)):
            ceiling = LARGEST_TERM / (typical * max(reach[i], typical))
            lower[i], upper[i] = max(lower[i], -ceiling), min(upper[i], ceiling)
    return dual


@compiled
def bias_and_norm(kernel: Kernel, dual: Dual) -> tuple[float, float]:
    """b and ||w||², each exactly zero where it is only rounding noise."""
    sums = np.empty(len(dual.coef))
    for i in range(len(sums)):
        sums[i] = (1.0 if dual.upper[i] > 0 else -1.0) - dual.gradient[i]
    reach = kernel_reach(kernel, dual.x, dual.y)
    noise = min(1e-12 + 1e-14 * total_mass(dual.coef, reach) * largest(reach), 1e-6)
    bias = bias_of(dual)
    norm = dot(dual.coef, sums) if largest(sums) > noise else 0.0
    return (bias if abs(bias) > noise else 0.0), norm


@in_place
def _snap_to_bounds(dual: Dual, reach: Floats, tol: float) -> None:
    """Rounding must not leave a coefficient free, for a free one would fix the bias."""
    coef = dual.coef
    harmless = 1e-3 * tol / max(largest(reach) ** 2, 1e-100)
    near = min(1e-11 * largest(coef), harmless)
    for i in range(len(coef)):
        above, below = coef[i] - dual.lower[i], dual.upper[i] - coef[i]
        if min(above, below) <= near:
            coef[i] = dual.lower[i] if above < below else dual.upper[i]


@in_place
def _resume(dual: Dual, members: Ints, rows: Ints, coef: Floats, known: Floats) -> bool:
    """Start from earlier coefficients, made feasible. `known` is scratch space, left all zero."""
    if len(rows) == 0:
        return False
    for s, row in enumerate(rows):
        if row >= 0:
            known[row] = coef[s]
    excess = size = 0.0
    for i, row in enumerate(members):
        move(dual, i, known[row])
        excess, size = excess + dual.coef[i], size + abs(dual.coef[i])
    for row in rows:
        known[row] = 0.0
    # Shrink the heavier side until the coefficients sum to zero: first the free ones, then any.
    for free_only in (True, False):
        for i in range(len(members)):
            heavy = dual.coef[i] * excess > 0 and abs(excess) > 1e-15 * size
            if heavy and (is_free(dual, i) or not free_only):
                change = excess if abs(excess) < abs(dual.coef[i]) else dual.coef[i]
                move(dual, i, -change)
                excess -= change
    return size > 0


@compiled
def _group_by_class(labels: Ints, classes: int) -> tuple[Ints, Ints]:
    """Class k's rows are order[edges[k] : edges[k + 1]]."""
    edges = np.zeros(classes + 2, np.int64)
    for label in labels:
        edges[label + 2] += 1
    for k in range(classes):
        edges[k + 2] += edges[k + 1]
    order = np.empty(len(labels), np.int64)
    for row, label in enumerate(labels):
        order[edges[label + 1]] = row
        edges[label + 1] += 1
    return order, edges


@compiled
def _members(order: Ints, edges: Ints, positive: int, negative: int) -> Ints:
    if negative == REST:
        return order
    first, second = edges[positive + 1] - edges[positive], edges[negative + 1] - edges[negative]
    members = np.empty(first + second, np.int64)
    for i in range(len(members)):
        members[i] = order[edges[positive] + i if i < first else edges[negative] + i - first]
    return members
