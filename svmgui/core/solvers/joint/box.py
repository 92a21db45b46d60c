"""Maximise a quadratic within a box: cheap steps of one or two variables, and Newton steps."""

from svmgui.core.solvers.costs import factor_cost, pair_steps_cost
from svmgui.core.solvers.dual import Dual, Gram, count_free, move
from svmgui.core.solvers.joint.tables import urge_of
from svmgui.core.solvers.newton import newton
from svmgui.core.solvers.small import FEW_FREE
from svmgui.core.solvers.smo import LEAST_CURVATURE
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, in_place
from svmgui.runtime.simd import NO_KEY, index_mask, index_of, sort_key


@compiled
def solve_box(
    dual: Dual, gram: Gram, aim: float, newton_only: bool, budget: float, stop: Ints
) -> float:
    """As `solve_small`, with no constraint on the sum. All of the Gram matrix must be there."""
    n = len(dual.coef)
    burst, work = n // 2 + 8, 0.0
    wants_newton = newton_only
    while not wants_newton:
        steps = _cheap_steps(dual, gram, aim, burst)
        work += pair_steps_cost(steps, n)
        is_done = steps < burst or work > budget or stop[0] != 0
        free = count_free(dual)
        wants_newton = free <= FEW_FREE or (not is_done and factor_cost(free) < 2 * work)
        if is_done and not wants_newton:
            return work
    return work + newton(dual, gram, False, aim, budget, stop)


@in_place
def _cheap_steps(dual: Dual, gram: Gram, aim: float, max_steps: int) -> int:
    """Move the worst violator, alone or with a partner. Returns the number of steps."""
    coef, upper, gradient, diagonal = dual.coef, dual.upper, dual.gradient, gram.diagonal
    mask = index_mask(len(coef))
    for steps in range(max_steps):
        worst = NO_KEY
        for k in range(len(coef)):
            worst = max(worst, sort_key(urge_of(coef[k], upper[k], gradient[k]), k, mask))
        i = index_of(worst, mask)
        if not urge_of(coef[i], upper[i], gradient[i]) > aim:
            return steps
        row_i = gram.rows[i]
        j = _best_partner(dual, diagonal, i, row_i)
        row_j = gram.rows[j]

        # The partner moves so as to undo i's effect on the machines that they share.
        way_i = 1.0 if gradient[i] > 0 else -1.0
        way_j = 0.0 if j == i else (-way_i if row_i[j] > 0 else way_i)
        curvature = diagonal[i] + abs(way_j) * (diagonal[j] - 2 * abs(row_i[j]))
        step = (way_i * gradient[i] + way_j * gradient[j]) / max(curvature, LEAST_CURVATURE)
        step = min(step, upper[i] - coef[i] if way_i > 0 else coef[i])
        if j != i:
            step = min(step, upper[j] - coef[j] if way_j > 0 else coef[j])
        move(dual, i, way_i * step)
        move(dual, j, way_j * step)
        for k in each(len(gradient)):
            gradient[k] -= step * (way_i * row_i[k] + way_j * row_j[k])
    return max_steps


@in_place
def _best_partner(dual: Dual, diagonal: Floats, i: int, row_i: Floats) -> int:
    """The j whose step with i promises the largest gain, slope² / curvature. It may be i alone."""
    coef, upper, gradient = dual.coef, dual.upper, dual.gradient
    mask = index_mask(len(coef))
    best = sort_key(gradient[i] ** 2 / max(diagonal[i], LEAST_CURVATURE), i, mask)
    for j in range(len(coef)):
        falls = row_i[j] * gradient[i] > 0
        slope = abs(gradient[i]) + (-gradient[j] if falls else gradient[j])
        curvature = max(diagonal[i] + diagonal[j] - 2 * abs(row_i[j]), LEAST_CURVATURE)
        key = sort_key(slope * slope / curvature, j, mask)
        has_room = (falls & (coef[j] > 0)) | ((not falls) & (coef[j] < upper[j]))
        best = max(best, key if (slope > 0) & has_room else 0)
    return index_of(best, mask)
