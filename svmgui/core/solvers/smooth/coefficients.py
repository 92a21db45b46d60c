"""Newton's method on the coefficients, for a positive definite kernel of any rank.

Let `gap` be what the coefficients lack of those that the loss asks for at the present f. Each step
(`conjugate.py`) would close it, if the loss were quadratic.
"""

import numpy as np

from svmgui.core.losses import LOSSES
from svmgui.core.solvers.smooth.conjugate import newton_step
from svmgui.core.solvers.smooth.steps import LINE_SEARCHES, pulls
from svmgui.core.solvers.smooth.system import System
from svmgui.core.sums.lattice import ROUGH_ERROR
from svmgui.runtime.arrays import Floats

_MAX_STEPS = 100
_MAX_PRODUCTS = 5000  # for one machine
_SMALL_CHANGE = 0.1  # of f, over which a loss is as good as quadratic
_QUICK_STEP = 4  # products: after no more, the same inverse serves again
_ON_TRIAL = 10  # products: all that it is then given, since it may have gone stale
_SLOW_STEP = 20  # products: after that the inverse's pattern is chosen afresh
_SLACK = 0.1  # the share of a step's gain that may be left to the next step
_LONGEST_STEP = 100  # in f: where the loss is nearly straight, Newton would ask for any length
_ROUNDING = 1e-15


def minimise_coefficients(system: System, targets: Floats, tol: float) -> tuple[Floats, float]:
    """The coefficients and the bias."""
    costs, loss, watch = system.costs, system.loss, system.watch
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
        most = products_left
        if step and not is_quadratic:
            if step.products > _SLOW_STEP:
                inverse = system.inverse(curvature, system.pattern(curvature))
            elif step.products > _QUICK_STEP:
                inverse = system.inverse(curvature, inverse.members)
            else:
                most = _ON_TRIAL
        slack = 0.0 if is_quadratic else _SLACK
        step = newton_step(
            system.matrix, inverse, gap, curvature, allowed / 2, slack, most, watch.stop
        )
        watch.count(step.work)
        watch.check()
        products_left -= step.products
        length, change = 1.0, step.sums + step.bias
        if not is_quadratic and np.abs(change).max() > _SMALL_CHANGE:
            # The bias adds nothing to these, but for rounding that the loss's slope has too.
            rise, bend = float(change @ coef), float(change @ step.coef)
            search = LINE_SEARCHES[loss]
            length = search(targets * (sums + bias), targets * change, costs, rise, bend)
        coef += length * step.coef
        sums += length * step.sums
        bias += length * step.bias
        is_exact = False
    return coef, bias
