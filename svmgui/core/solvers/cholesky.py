"""A Cholesky factor H = R'R that gains and loses rows and columns in O(size²).

R is the upper triangle of the first `size` rows and columns of a larger array.
"""

import math

from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import in_place
from svmgui.runtime.simd import add_multiple, dot


@in_place
def solve_lower(factor: Floats, size: int, vector: Floats) -> None:
    """vector = R'^-1 vector."""
    for k in range(size):
        vector[k] /= factor[k, k]
        add_multiple(-vector[k], factor[k, k + 1 : size], vector[k + 1 : size])


@in_place
def solve_upper(factor: Floats, size: int, vector: Floats) -> None:
    """vector = R^-1 vector."""
    for k in range(size - 1, -1, -1):
        vector[k] = (vector[k] - dot(factor[k, k + 1 : size], vector[k + 1 : size])) / factor[k, k]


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
