"""One Newton step on the coefficients, by conjugate gradients: nothing but products with K.

It solves (K + 1 / curvature) step + shift = gap / curvature with sum(step) = 0, where `shift` is
the bias's change.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.solvers.smooth.products import Matrix, product
from svmgui.core.solvers.smooth.sparse_inverse import SparseInverse, apply_inverse
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import add_multiple, dot, largest, total


class NewtonStep(NamedTuple):
    """The changes of the coefficients, of K times them and of the bias, and what they cost."""

    coef: Floats
    sums: Floats
    bias: float
    products: int
    work: float


@compiled
def newton_step(
    matrix: Matrix,
    inverse: SparseInverse,
    gap: Floats,
    curvature: Floats,
    allowed: Floats,
    slack: float,
    most_products: int,
    stop: Ints,
) -> NewtonStep:
    """It ends when the gap left is `allowed`, or at most `slack` of the step's gain is missed."""
    n = len(gap)
    step, sums, direction = np.zeros(n), np.zeros(n), np.zeros(n)
    residual, left, image = np.empty(n), np.empty(n), np.empty(n)
    for i in each(n):
        residual[i] = gap[i] / curvature[i]
    level = apply_inverse(inverse, np.ones(n))
    shift, last_size, products, work = 0.0, 1.0, 0, 0.0
    while products < most_products and not stop[0]:
        # 1. The bias takes this mean, so that every direction sums to zero.
        mean = dot(level, residual) / total(level)
        shift += mean
        for i in each(n):
            residual[i] -= mean
            left[i] = residual[i] * curvature[i]
            image[i] = left[i] / allowed[i]
        gain = dot(gap, sums) + shift * total(gap)
        if dot(left, residual) < slack * gain or largest(image) <= 1:
            break

        # 2. Find a direction that undoes none of the earlier ones.
        guess = apply_inverse(inverse, residual)
        size = dot(guess, residual)
        for i in each(n):
            direction[i] = guess[i] + size / last_size * direction[i]
        change, spent = product(matrix, direction, stop)
        products, work, last_size = products + 1, work + spent, size

        # 3. Go along it as far as pays.
        for i in each(n):
            image[i] = change[i] + direction[i] / curvature[i]
        bend = dot(direction, image)
        if not (size > 0 and bend > 0):  # only rounding is left
            break
        add_multiple(size / bend, direction, step)
        add_multiple(size / bend, change, sums)
        add_multiple(-size / bend, image, residual)
    return NewtonStep(step, sums, shift, products, work)
