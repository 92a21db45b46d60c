"""Newton's method on the coefficients, for a positive definite kernel of any rank.

Let `gap` be what the coefficients lack of those that the loss asks for at the present f. A step
solves (K + 1 / curvature) step + shift = gap / curvature with sum(step) = 0, where `shift` is the
bias's change. Conjugate gradients do that with nothing but products with K.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.losses import LOSSES
from svmgui.core.solvers.smooth.sparse_inverse import SparseInverse, apply_inverse
from svmgui.core.solvers.smooth.steps import LINE_SEARCHES, pulls
from svmgui.core.solvers.smooth.system import System
from svmgui.core.sums.lattice import ROUGH_ERROR
from svmgui.runtime.arrays import Floats

_MAX_STEPS = 100
_MAX_PRODUCTS = 5000  # for one machine
_SMALL_CHANGE = 0.1  # of f, over which a loss is as good as quadratic
_SLOW_STEP = 20  # products: after that the inverse's pattern is chosen afresh
_SLACK = 0.1  # the share of a step's gain that may be left to the next step
_LONGEST_STEP = 100  # in f: where the loss is nearly straight, Newton would ask for any length
_ROUNDING = 1e-15


class _Step(NamedTuple):
    """The changes of the coefficients, of K times them and of the bias, and what they cost."""

    coef: Floats
    sums: Floats
    bias: float
    products: int


def minimise_coefficients(system: System, targets: Floats, tol: float) -> tuple[Floats, float]:
    """The coefficients and the bias."""
    costs, loss = system.costs, system.loss
    is_quadratic = LOSSES[loss].is_quadratic
    coef, sums = np.zeros(len(costs)), np.zeros(len(costs))
    bias, products_left = 0.0, _MAX_PRODUCTS
    is_exact = True
    inverse, step = system.first_inverse, None
    for _ in range(_MAX_STEPS):
        optimal, curvature = pulls(loss, sums + bias, targets, costs)
        gap = optimal - coef
        # A gap moves f by about gap / (curvature + 1), and that too should be within tol.
        allowed = tol * np.minimum(costs / 2, curvature + 1)
        mass = np.abs(coef).max() * system.crowd  # a bound on the terms of each sum
        allowed = np.maximum(allowed, _ROUNDING * mass * curvature)
        if (np.abs(gap) <= allowed).all():
            if is_exact or (ROUGH_ERROR * mass * curvature < allowed).all():
                break
            sums, is_exact = system.exact_product(coef), True
            continue
        if products_left <= 0:
            break
        curvature = np.maximum(curvature, np.abs(gap) / _LONGEST_STEP)
        if step and not is_quadratic:
            pattern = system.pattern(curvature) if step.products > _SLOW_STEP else inverse.members
            inverse = system.inverse(curvature, pattern)
        slack = 0.0 if is_quadratic else _SLACK
        step = _newton_step(system, inverse, gap, curvature, allowed / 2, slack, products_left)
        products_left -= step.products
        length, change = 1.0, step.sums + step.bias
        if not is_quadratic and np.abs(change).max() > _SMALL_CHANGE:
            rise, bend = float(step.sums @ coef), float(step.sums @ step.coef)
            search = LINE_SEARCHES[loss]
            length = search(targets * (sums + bias), targets * change, costs, rise, bend)
        coef += length * step.coef
        sums += length * step.sums
        bias += length * step.bias
        is_exact = False
    return coef, bias


def _newton_step(
    system: System,
    inverse: SparseInverse,
    gap: Floats,
    curvature: Floats,
    allowed: Floats,
    slack: float,
    most_products: int,
) -> _Step:
    """It ends when the gap left is `allowed`, or at most `slack` of the step's gain is missed."""
    step, sums = np.zeros(len(gap)), np.zeros(len(gap))
    residual = gap / curvature
    level = apply_inverse(inverse, np.ones(len(gap)))
    level /= level.sum()
    direction = np.zeros(len(gap))
    shift, last_size, products = 0.0, 1.0, 0
    while products < most_products:
        system.watch.check()
        # The bias takes this mean, so that every direction sums to zero.
        mean = float(level @ residual)
        shift += mean
        residual -= mean
        left = residual * curvature
        if left @ residual < slack * (gap @ (sums + shift)) or (np.abs(left) <= allowed).all():
            break
        guess = apply_inverse(inverse, residual)
        size = float(guess @ residual)
        direction = guess + size / last_size * direction
        product = system.product(direction)
        products += 1
        image = product + direction / curvature
        bend = direction @ image
        if not (size > 0 and bend > 0):  # only rounding is left
            break
        step += size / bend * direction
        sums += size / bend * product
        residual -= size / bend * image
        last_size = size
    return _Step(step, sums, shift, products)
