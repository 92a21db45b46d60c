"""Sequential minimal optimisation (Platt, 1998), with the second-order choice of the pair from
Fan, Chen and Lin (2005). `dual.py` states the problem.
"""

import numpy as np

from svmgui.core.solvers.dual import BOTH_SIDES, Dual, Gram, is_of, move, row_slot, worst_pair
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, each, inlined, same_as
from svmgui.runtime.simd import index_mask, index_of, last_argmax, sort_key

# Twins have no curvature, and the sigmoid kernel's can be negative: such a step runs to a bound.
LEAST_CURVATURE = 1e-100


@compiled
def smo(dual: Dual, gram: Gram, tol: float, max_steps: int) -> tuple[int, int, int]:
    """Take pair steps until no pair violates the KKT conditions by more than `tol`.

    Returns the number of steps taken, and the last pair.
    """
    coef, gradient = dual.coef, dual.gradient
    i = j = -1
    for steps in range(max_steps):
        steepest, _, gap = worst_pair(dual)
        if not gap > tol:
            return steps, i, j
        i = steepest
        row_i = gram.rows[row_slot(gram, dual, i)]
        if dual.nu:  # each side keeps its own sum
            j = best_partner(dual, gram.diagonal, i, row_i, dual.sign[i])
        else:
            j = best_partner(dual, gram.diagonal, i, row_i, BOTH_SIDES)
        row_j = gram.rows[row_slot(gram, dual, j)]

        # Raise c_i and lower c_j alike, to the top of the parabola or to the first bound.
        curvature = max(gram.diagonal[i] + gram.diagonal[j] - 2 * row_i[j], LEAST_CURVATURE)
        step = (gradient[i] - gradient[j]) / curvature
        step = min(step, dual.upper[i] - coef[i], coef[j] - dual.lower[j])
        move(dual, i, step)
        move(dual, j, -step)
        for k in each(len(gradient)):
            gradient[k] -= step * (row_i[k] - row_j[k])
    return max_steps, i, j


def _best_partner_in_numpy(dual: Dual, diagonal: Floats, i: int, row_i: Floats, side: float) -> int:
    slope = np.maximum(dual.gradient[i] - dual.gradient, 0.0) * (dual.coef > dual.lower)
    slope *= (dual.sign == side) | (side == BOTH_SIDES)
    curvature = np.maximum(diagonal[i] + diagonal - 2 * row_i[: len(slope)], LEAST_CURVATURE)
    return last_argmax(slope * slope / curvature)


@same_as(_best_partner_in_numpy)
@inlined
def best_partner(dual: Dual, diagonal: Floats, i: int, row_i: Floats, side: float) -> int:
    """Return the j of this side whose step with i promises the largest gain, slope² / curvature."""
    coef, gradient, lower = dual.coef, dual.gradient, dual.lower
    mask = index_mask(len(coef))
    best = 0
    for j in range(len(coef)):
        slope = gradient[i] - gradient[j]
        curvature = max(diagonal[i] + diagonal[j] - 2 * row_i[j], LEAST_CURVATURE)
        key = sort_key(slope * slope / curvature, j, mask)
        best = max(best, key if (slope > 0) & (coef[j] > lower[j]) & is_of(dual, j, side) else 0)
    return index_of(best, mask)
