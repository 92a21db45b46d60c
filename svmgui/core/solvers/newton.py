"""Newton steps on the free coefficients: an active-set method that finishes what SMO began.

Kernel matrices of 2-D points have low numerical rank, so at large C pair steps zigzag for millions
of steps. A Newton step moves all free coefficients at once, to their joint optimum or until one
reaches a bound and leaves. At the optimum the worst violator joins them. The answer is exact.
"""

import math

import numpy as np

from svmgui.core.solvers.cholesky import append, factorise, remove, solve_lower, solve_upper
from svmgui.core.solvers.costs import factor_cost, gradient_cost, newton_step_cost
from svmgui.core.solvers.dual import (
    Dual,
    Gram,
    count_free,
    follow,
    is_free,
    move,
    row_slot,
    worst_pair,
)
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, in_place
from svmgui.runtime.simd import add_multiple, dot

_ROOM_TO_JOIN = 128
_STRONG_LIFT = 1000
_RIDGE = 1e-13  # relative to the kernel; along a flat direction it sends the step to a bound


@compiled
def newton(
    dual: Dual, gram: Gram, balanced: bool, tol: float, max_work: float, stop: Ints
) -> float:
    """Step until the KKT conditions hold to `tol`, or `max_work` is spent. Returns the work.

    Without `balanced`, the problem has no constraint on the sum of the coefficients.
    """
    n = len(dual.coef)
    capacity = min(n, count_free(dual) + _ROOM_TO_JOIN)
    factor = np.empty((capacity, capacity))
    free = np.empty(capacity, np.int64)
    slope, step, ones = np.empty(capacity), np.empty(capacity), np.empty(capacity)
    counted = dual.coef.copy()  # the coefficients that dual.gradient belongs to
    # A constant added to K changes no balanced step, and makes the linear kernel's H invertible.
    # An indefinite kernel needs a large one, to outweigh its negative part.
    lift = (
        _typical(gram.diagonal) * (1 if gram.kernel.definite else _STRONG_LIFT) if balanced else 0.0
    )
    if balanced and lift == 0 and not gram.kernel.definite:  # as for a distance: H has no pivot
        return 0.0
    size = _factorise(dual, gram, lift, factor, free, step, stop)
    work = factor_cost(size)
    max_work += work
    concave = True

    while work < max_work and not stop[0]:
        # 1. Move the free coefficients to their optimum. Any that meets its bound leaves them.
        for k in range(size):
            slope[k] = dual.gradient[free[k]] - (dual.gradient[free[0]] if balanced else 0.0)
        while size > balanced and work < max_work and not stop[0]:
            work += newton_step_cost(size)
            _direction(factor, size, balanced, slope, ones, step)
            length, blocker = _longest_step(dual, free, size, step)
            for k in range(size):
                move(dual, free[k], length * step[k])
                slope[k] *= 1 - length
            if blocker < 0:
                break
            remove(factor, size, blocker)
            size -= 1
            for k in range(blocker, size):
                free[k], slope[k] = free[k + 1], slope[k + 1]

        # 2. Bring the gradient up to date.
        follow(dual, gram, counted)
        work += gradient_cost(size, n)
        if not concave:  # the last direction was taken for flat, so the factor is not H's own
            size = _factorise(dual, gram, lift, factor, free, step, stop)
            work += factor_cost(size)
            concave = True
            continue

        # 3. Stop, or let the worst violator join them.
        i, j, gap = worst_pair(dual)
        bias = dual.gradient[free[0] if size else j] if balanced else 0.0
        too_low = dual.gradient[i] - bias if dual.coef[i] < dual.upper[i] else 0.0
        too_high = bias - dual.gradient[j] if dual.coef[j] > dual.lower[j] else 0.0
        violator = i if too_low > too_high else j
        if not (gap if balanced else max(too_low, too_high)) > tol or size == capacity:
            break
        for k in range(size):
            if free[k] == violator:  # rounding has the last word
                return work
        concave = _join(dual, gram, lift, factor, free, size, violator, step)
        size += 1
    return work


@in_place
def _typical(diagonal: Floats) -> float:
    """A mean of a few entries that one far point cannot dominate."""
    total = 0.0
    for k in range(8):
        total += math.sqrt(abs(diagonal[k * len(diagonal) // 8]))
    return (total / 8) ** 2


@in_place
def _factorise(
    dual: Dual, gram: Gram, lift: float, factor: Floats, free: Ints, column: Floats, stop: Ints
) -> int:
    """Factor H over the free coefficients, leaving out any that would make it indefinite."""
    count = len(free[:0])  # not a literal 0, for which the callees would be compiled a second time
    for i in range(len(dual.coef)):
        if is_free(dual, i) and count < len(free):
            free[count] = i
            count += 1
    for k in range(count):
        row = gram.rows[row_slot(gram, dual, free[k])]
        for m in range(k, count):
            factor[k, m] = row[free[m]] + lift
    size = done = factorise(factor, count, _RIDGE, stop)
    for k in range(done + 1, count):
        if not stop[0]:
            size += _join(dual, gram, lift, factor, free, size, free[k], column)
    return size


@in_place
def _join(
    dual: Dual,
    gram: Gram,
    lift: float,
    factor: Floats,
    free: Ints,
    size: int,
    i: int,
    column: Floats,
) -> bool:
    row = gram.rows[row_slot(gram, dual, i)]
    free[size] = i
    for k in range(size + 1):
        column[k] = row[free[k]] + lift
    return append(factor, size, column, _RIDGE * abs(column[size]) + 1e-200)


@in_place
def _direction(
    factor: Floats, size: int, balanced: bool, slope: Floats, ones: Floats, step: Floats
) -> None:
    """Solve H step = slope - shift, with the shift that makes the step sum to zero."""
    for k in range(size):
        step[k], ones[k] = slope[k], 1.0
    solve_lower(factor, size, step)
    shift = 0.0
    if balanced:
        solve_lower(factor, size, ones)
        shift = dot(ones[:size], step) / dot(ones[:size], ones)
        add_multiple(-shift, ones, step[:size])
    solve_upper(factor, size, step)
    if balanced:
        step[0] = 0.0
        for k in range(1, size):
            step[0] -= step[k]
        for k in range(size):
            slope[k] -= shift


@in_place
def _longest_step(dual: Dual, free: Ints, size: int, step: Floats) -> tuple[float, int]:
    """How much of the step fits inside the bounds, and which coefficient limits it (or -1)."""
    length, blocker = 1.0, -1
    for k in range(size):
        i = free[k]
        room = dual.upper[i] - dual.coef[i] if step[k] > 0 else dual.coef[i] - dual.lower[i]
        if room < length * abs(step[k]):
            length, blocker = room / abs(step[k]), k
    return length, blocker
