"""Newton steps on the free coefficients: an active-set method that finishes what SMO began.

Kernel matrices of 2-D points have low numerical rank, so at large C pair steps zigzag for millions
of steps. A Newton step moves all free coefficients at once, to their joint optimum or until one
reaches a bound and leaves. At the optimum the worst violator joins them. The answer is exact.

H is the kernel matrix of the free points. From `factorise` on, the functions keep its Cholesky
factor, H = R'R, which gains or loses a row in O(size²). R is the upper triangle of the first `size`
rows and columns of the array `factor`.
"""

import math

import numpy as np

from svmgui.core.solvers.dual import (
    Dual,
    Gram,
    can_trade,
    count_free,
    follow,
    is_free,
    move,
    row_slot,
    worst_pair,
)
from svmgui.core.solvers.problem import factor_cost, gradient_cost, newton_step_cost
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined, same_as
from svmgui.runtime.simd import ZERO, add_multiple, dot

_ROOM_TO_JOIN = 128  # coefficients that may join the free ones in one call
_BLOCK = 48  # equations that NumPy solves at a time
_IS_UPPER = np.tri(_BLOCK, dtype=bool).T
_STRONG_LIFT = 1000  # for an indefinite kernel, times its typical diagonal entry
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
    slope, step = np.empty(capacity), np.empty(capacity)
    normals = np.empty(capacity), np.empty(capacity)  # scratch space for `_direction`
    counted = dual.coef.copy()  # the coefficients that dual.gradient belongs to
    # A constant added to K, among points that can trade, changes no balanced step, and makes the
    # linear kernel's H invertible. An indefinite kernel needs a large one, for its negative part.
    lift = _typical(gram.diagonal) * (1 if gram.definite else _STRONG_LIFT) if balanced else 0.0
    if balanced and lift == 0 and not gram.definite:  # as for a distance: H has no pivot
        return 0.0
    size = _factor_free(dual, gram, lift, factor, free, step, stop)
    work = factor_cost(size)
    max_work += work
    concave = True

    while work < max_work and not stop[0]:
        # 1. Move the free coefficients to their optimum. Any that meets its bound leaves them.
        for k in range(size):
            slope[k] = dual.gradient[free[k]]
        while size > balanced and work < max_work and not stop[0]:
            work += newton_step_cost(size)
            _direction(dual, factor, free[:size], balanced, slope, normals, step)
            length, blocker = _longest_step(dual, free, size, step)
            for k in range(size):
                move(dual, free[k], length * step[k])
                slope[k] *= 1 - length
            if blocker < 0:
                break
            _remove(factor, size, blocker)
            size -= 1
            for k in range(blocker, size):
                free[k], slope[k] = free[k + 1], slope[k + 1]

        # 2. Bring the gradient up to date.
        follow(dual, gram, counted)
        work += gradient_cost(size, n)
        if not concave:  # the last direction was taken for flat, so the factor is not H's own
            size = _factor_free(dual, gram, lift, factor, free, step, stop)
            work += factor_cost(size)
            concave = True
            continue

        # 3. Stop, or let the worst violator join them.
        i, j, gap = worst_pair(dual)
        partner = _first_partner(dual, free[:size], j)
        bias = dual.gradient[free[partner] if partner < size else j] if balanced else 0.0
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


@compiled
def _typical(diagonal: Floats) -> float:
    """Return a mean of a few of the entries, which one far point cannot dominate."""
    total = 0.0
    for k in range(8):
        total += math.sqrt(abs(diagonal[k * len(diagonal) // 8]))
    return (total / 8) ** 2


@compiled
def _factor_free(
    dual: Dual, gram: Gram, lift: float, factor: Floats, free: Ints, column: Floats, stop: Ints
) -> int:
    """List the free coefficients in `free`, factor H over them, and return their number.

    Any coefficient that would make H indefinite is left out.
    """
    count = ZERO
    for i in range(len(dual.coef)):
        if is_free(dual, i) and count < len(free):
            free[count] = i
            count += 1
    for k in range(count):
        row = gram.rows[row_slot(gram, dual, free[k])]
        entries, later = factor[k, k:count], free[k:count]
        for m in each(len(later)):
            entries[m] = row[later[m]] + lift * can_trade(dual, free[k], later[m])
    size = done = factorise(factor, count, _RIDGE, stop)
    for k in range(done + 1, count):
        if not stop[0]:
            size += _join(dual, gram, lift, factor, free, size, free[k], column)
    return size


@compiled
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
    """Add coefficient i to the free ones, and say whether H is still positive definite."""
    row = gram.rows[row_slot(gram, dual, i)]
    free[size] = i
    for k in each(size + 1):
        column[k] = row[free[k]] + lift * can_trade(dual, i, free[k])
    return _append(factor, size, column, _RIDGE * abs(column[size]) + 1e-200)


@inlined
def _first_partner(dual: Dual, free: Ints, i: int) -> int:
    """Return the first place in `free` of a point that can trade with i, or else its length."""
    for place in range(len(free)):
        if can_trade(dual, i, free[place]):
            return place
    return len(free)


@compiled
def _direction(
    dual: Dual,
    factor: Floats,
    free: Ints,
    balanced: bool,
    slope: Floats,
    normals: tuple[Floats, Floats],
    step: Floats,
) -> None:
    """Solve H step = slope - shift, with a shift for each fixed sum that keeps it as it is."""
    size, (first, second) = len(free), normals
    other = 0  # under ν, a place of the side that place 0 is not of, if there is one
    for k in range(size if dual.nu else 0):
        other = other if can_trade(dual, free[0], free[k]) else k
    levels = (slope[0], slope[other]) if balanced else (0.0, 0.0)  # they would only cost digits
    for k in each(size):
        is_first = can_trade(dual, free[0], free[k])
        first[k], second[k] = is_first, 1.0 - is_first
        step[k] = slope[k] = slope[k] - (levels[0] if is_first else levels[1])

    # Between the two solves, a step keeps a sum if it is at right angles to that sum's normal.
    solve_lower(factor, size, step)
    if balanced:
        solve_lower(factor, size, first)
        _project_off(first[:size], step[:size])
    if other:
        solve_lower(factor, size, second)
        _project_off(first[:size], second[:size])
        _project_off(second[:size], step[:size])
    solve_upper(factor, size, step)

    if balanced:  # one member of each sum takes up the rounding
        step[0] = step[other] = first_sum = second_sum = 0.0
        for k in each(size):
            is_first = can_trade(dual, free[0], free[k])
            first_sum += step[k] if is_first else 0.0
            second_sum += 0.0 if is_first else step[k]
        step[other] = -second_sum
        step[0] = -first_sum


@inlined
def _project_off(normal: Floats, vector: Floats) -> None:
    add_multiple(-dot(normal, vector) / dot(normal, normal), normal, vector)


@compiled
def _longest_step(dual: Dual, free: Ints, size: int, step: Floats) -> tuple[float, int]:
    """Return the share of the step that fits in the bounds, and the place that limits it or -1."""
    length, blocker = 1.0, -1
    for k in range(size):
        i = free[k]
        room = dual.upper[i] - dual.coef[i] if step[k] > 0 else dual.coef[i] - dual.lower[i]
        if room < length * abs(step[k]):
            length, blocker = room / abs(step[k]), k
    return length, blocker


@compiled
def factorise(factor: Floats, size: int, ridge: float, stop: Ints) -> int:
    """Turn the upper triangle of H into R, with a ridge relative to H's diagonal.

    Returns the number of rows done. It ends early where H is not positive definite.
    """
    for k in range(size):
        row, lift = factor[k, k:size], ridge * abs(factor[k, k]) + 1e-200
        _subtract_earlier(factor, k, size, row)
        if stop[0] or not row[0] > -100 * lift:
            return k
        pivot = math.sqrt(max(row[0], 0.0) + lift)
        for m in each(len(row)):
            row[m] *= 1 / pivot
        row[0] = pivot
    return size


@same_as(lambda R, k, size, row: np.subtract(row, R[:k, k] @ R[:k, k:size], out=row))
@inlined
def _subtract_earlier(factor: Floats, k: int, size: int, row: Floats) -> None:
    """Take from row k of H the part that the rows of R above it account for."""
    for j in range(0, k - 3, 4):
        weights = factor[j, k], factor[j + 1, k], factor[j + 2, k], factor[j + 3, k]
        _subtract_rows(factor[j : j + 4], k, weights, row)
    for j in range(k - k % 4, k):
        add_multiple(-factor[j, k], factor[j, k:size], row)


@compiled
def _append(factor: Floats, size: int, column: Floats, ridge: float) -> bool:
    """Add column[:size + 1] to H, with a ridge. Say whether H is still positive definite."""
    solve_lower(factor, size, column)
    pivot = column[size] - dot(column[:size], column)
    for k in each(size):
        factor[k, size] = column[k]
    factor[size, size] = math.sqrt(max(pivot, 0.0) + ridge)
    return pivot > -100 * ridge


def _remove_in_numpy(factor: Floats, size: int, index: int) -> None:
    rest, last = np.triu(factor[index:size, index + 1 : size], -1), size - 1
    factor[:index, index:last] = factor[:index, index + 1 : size]
    factor[index:last, index:last] = np.linalg.qr(rest, "r")


@same_as(_remove_in_numpy)
@compiled
def _remove(factor: Floats, size: int, index: int) -> None:
    """Take a row and column out of H: close the gap, and rotate R back to a triangle."""
    for k in range(index):
        row = factor[k, index:size]
        for m in range(len(row) - 1):
            row[m] = row[m + 1]
    for k in range(index, size - 1):
        upper, lower = factor[k, k:size], factor[k + 1, k + 1 : size]
        length = math.sqrt(upper[1] ** 2 + lower[0] ** 2)
        cos, sin = upper[1] / length, lower[0] / length
        for m in range(len(lower)):
            above, below = upper[m + 1], lower[m]
            upper[m], lower[m] = cos * above + sin * below, cos * below - sin * above


def _triangle(square: Floats) -> Floats:
    return np.where(_IS_UPPER[: len(square), : len(square)], square, 0.0)  # np.triu is slow


def _solve_in_numpy(upper: Floats, vector: Floats) -> None:
    """Solve an upper triangle's equations by blocks, since NumPy has only a general solver."""
    for end in range(len(vector), 0, -_BLOCK):
        block = slice(max(end - _BLOCK, 0), end)
        vector[block] = np.linalg.solve(_triangle(upper[block, block]), vector[block])
        vector[: block.start] -= upper[: block.start, block] @ vector[block]


@same_as(lambda R, size, vector: _solve_in_numpy(np.flip(R[:size, :size].T), vector[:size][::-1]))
@compiled
def solve_lower(factor: Floats, size: int, vector: Floats) -> None:
    """Set vector = R'^-1 vector. Rows are short, so four at a time share the cost of a loop."""
    for k in range(0, size, 4):
        end = min(k + 4, size)
        for row in range(k, end):
            vector[row] /= factor[row, row]
            for column in range(row + 1, end):
                vector[column] -= vector[row] * factor[row, column]
        if end < size:
            weights = vector[k], vector[k + 1], vector[k + 2], vector[k + 3]
            _subtract_rows(factor[k:end], end, weights, vector[end:size])


@same_as(lambda R, size, vector: _solve_in_numpy(R, vector[:size]))
@compiled
def solve_upper(factor: Floats, size: int, vector: Floats) -> None:
    """Set vector = R^-1 vector, four rows at a time."""
    for k in range((size - 1) // 4 * 4, -1, -4):
        end = min(k + 4, size)
        if end < size:
            _subtract_products(factor[k : k + 4], end, size, vector[end:size], vector[k:end])
        for row in range(end - 1, k - 1, -1):
            for column in range(row + 1, end):
                vector[row] -= factor[row, column] * vector[column]
            vector[row] /= factor[row, row]


@inlined
def _subtract_rows(rows: Floats, start: int, weights: tuple[float, ...], target: Floats) -> None:
    """Subtract weights @ rows[:, start:] from the target. There are four rows."""
    a, b, c, d = weights
    first, second = rows[0, start:], rows[1, start:]
    third, fourth = rows[2, start:], rows[3, start:]
    for m in each(len(target)):
        target[m] -= a * first[m] + b * second[m] + c * third[m] + d * fourth[m]


@inlined
def _subtract_products(rows: Floats, start: int, end: int, known: Floats, target: Floats) -> None:
    """Subtract rows[:, start:end] @ known from the target. There are four rows."""
    first, second = rows[0, start:end], rows[1, start:end]
    third, fourth = rows[2, start:end], rows[3, start:end]
    a = b = c = d = 0.0
    for m in range(len(known)):
        a += first[m] * known[m]
        b += second[m] * known[m]
        c += third[m] * known[m]
        d += fourth[m] * known[m]
    target[0] -= a
    target[1] -= b
    target[2] -= c
    target[3] -= d
