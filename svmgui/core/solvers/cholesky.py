"""A Cholesky factor H = R'R that gains and loses rows and columns in O(size²).

R is the upper triangle of the first `size` rows and columns of a larger array.
"""

import math

import numpy as np

from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import each, in_place, inlined, same_as
from svmgui.runtime.simd import add_multiple, dot


@in_place
def solve_lower(factor: Floats, size: int, vector: Floats) -> None:
    """vector = R'^-1 vector. Rows are short, so four at a time share the cost of their loop."""
    for k in range(0, size, 4):
        end = min(k + 4, size)
        for row in range(k, end):
            vector[row] /= factor[row, row]
            for column in range(row + 1, end):
                vector[column] -= vector[row] * factor[row, column]
        if end < size:
            weights = vector[k], vector[k + 1], vector[k + 2], vector[k + 3]
            _subtract_rows(factor[k:end], end, weights, vector[end:size])


@in_place
def solve_upper(factor: Floats, size: int, vector: Floats) -> None:
    """vector = R^-1 vector, likewise."""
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
    """target -= weights @ rows[:, start:], for four rows."""
    a, b, c, d = weights
    first, second, third, fourth = (
        rows[0, start:],
        rows[1, start:],
        rows[2, start:],
        rows[3, start:],
    )
    for m in each(len(target)):
        target[m] -= a * first[m] + b * second[m] + c * third[m] + d * fourth[m]


@same_as(lambda rows, a, b, known, target: np.subtract(target, rows[:, a:b] @ known, out=target))
@inlined
def _subtract_products(rows: Floats, start: int, end: int, known: Floats, target: Floats) -> None:
    """target -= rows[:, start:end] @ known, for four rows."""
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


@in_place
def factorise(factor: Floats, size: int, ridge: float, stop: Ints) -> int:
    """Turn the upper triangle of H into R, with a ridge relative to H's diagonal.

    Returns the number of rows done. It ends early where H is not positive definite.
    """
    for k in range(size):
        row, lift = factor[k, k:size], ridge * abs(factor[k, k]) + 1e-200
        for j in range(0, k - 3, 4):
            weights = factor[j, k], factor[j + 1, k], factor[j + 2, k], factor[j + 3, k]
            _subtract_rows(factor[j : j + 4], k, weights, row)
        for j in range(k - k % 4, k):
            add_multiple(-factor[j, k], factor[j, k:size], row)
        if stop[0] or not row[0] > -100 * lift:
            return k
        pivot = math.sqrt(max(row[0], 0.0) + lift)
        for m in each(len(row)):
            row[m] *= 1 / pivot
        row[0] = pivot
    return size


@in_place
def append(factor: Floats, size: int, column: Floats, ridge: float) -> bool:
    """Add column[:size + 1] to H, with a ridge. False if H would not be positive definite."""
    solve_lower(factor, size, column)
    pivot = column[size] - dot(column[:size], column)
    for k in range(size):
        factor[k, size] = column[k]
    factor[size, size] = math.sqrt(max(pivot, 0.0) + ridge)
    return pivot > -100 * ridge


@in_place
def remove(factor: Floats, size: int, index: int) -> None:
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
