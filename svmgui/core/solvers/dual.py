"""The dual problem of one machine, written in the signed coefficients c_i = y_i alpha_i:

    maximise    sum_i p_i c_i - c' K c / 2
    subject to  sum_i c_i = 0  and  lower_i <= c_i <= upper_i.

For the ordinary SVM the linear term p_i is the label y_i, and the interval is [0, C_i] for a
positive point and [-C_i, 0] for a negative one. The gradient is g_i = p_i - (K c)_i. At the
optimum no coefficient that can rise has a larger gradient than one that can fall (the KKT
conditions), and the level between the two groups is the bias b.

Under ν (`nu.py`) each side keeps a sum of its own, so those conditions hold side by side. The
linear term is then rho y_i, with the rho that brings the two sides' levels together.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Evaluator, Kernel, evaluator_of, kernel_diagonal, kernel_row
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined, same_as
from svmgui.runtime.simd import (
    NO_KEY,
    add_multiple,
    aligned_rows,
    index_mask,
    index_of,
    last_argmax,
    reversed_key,
    room_for,
    sort_key,
)

BOTH_SIDES = 0.0  # in place of a sign


class Dual(NamedTuple):
    """The problem's arrays, with one entry for each point.

    Solvers change `coef`, and keep `gradient` in step with it.
    """

    x1: Floats
    x2: Floats
    sign: Floats  # y: 1 or -1
    linear: Floats
    lower: Floats
    upper: Floats
    coef: Floats
    gradient: Floats
    nu: float  # 0 for the ordinary SVM


class Gram(NamedTuple):
    """The kernel matrix of a small problem. Each row is computed when it is first needed."""

    evaluator: Evaluator
    definite: bool
    diagonal: Floats
    rows: Floats
    slots: Ints  # 1 + the place of each point's row, or 0; the last entry counts the rows in use


@compiled
def empty_dual(n: int, nu: float) -> Dual:
    """Return a problem of n points in which every entry is zero."""
    t = aligned_rows(np.zeros(room_for(8, n)), 8, n)
    return Dual(t[0, :n], t[1, :n], t[2, :n], t[3, :n], t[4, :n], t[5, :n], t[6, :n], t[7, :n], nu)


@compiled
def select(dual: Dual, chosen: Ints) -> Dual:
    """Return the smaller problem in which only the chosen coefficients may change."""
    part = empty_dual(len(chosen), dual.nu)
    for k in each(len(chosen)):
        i = chosen[k]
        part.x1[k], part.x2[k] = dual.x1[i], dual.x2[i]
        part.sign[k], part.linear[k] = dual.sign[i], dual.linear[i]
        part.lower[k], part.upper[k] = dual.lower[i], dual.upper[i]
        part.coef[k], part.gradient[k] = dual.coef[i], dual.gradient[i]
    return part


@compiled
def new_gram(kernel: Kernel, dual: Dual, scratch: Floats) -> Gram:
    """Return a kernel matrix for the dual's points, with no row computed yet.

    The rows go in `scratch`, which is worth reusing: fresh memory is slower than the kernel.
    """
    n = len(dual.coef)
    diagonal = kernel_diagonal(kernel, dual.x1, dual.x2)
    rows, slots = aligned_rows(scratch, n, n), np.zeros(n + 1, np.int64)
    return Gram(evaluator_of(kernel), kernel.definite, diagonal, rows, slots)


@compiled
def row_slot(gram: Gram, dual: Dual, i: int) -> int:
    """Return the place of point i's row in gram.rows, after computing the row if it is missing."""
    slots = gram.slots
    if slots[i]:
        return slots[i] - 1
    slot = slots[-1]
    slots[i] = slots[-1] = slot + 1
    kernel_row(gram.evaluator, dual.x1[i], dual.x2[i], dual.x1, dual.x2, gram.rows[slot])
    return slot


def _follow_in_numpy(dual: Dual, gram: Gram, counted: Floats) -> None:
    changed = np.flatnonzero(dual.coef != counted)
    for i in changed[gram.slots[changed] == 0]:
        row_slot(gram, dual, int(i))
    rows = gram.rows[gram.slots[changed] - 1, : len(counted)]
    dual.gradient[:] += (counted - dual.coef)[changed] @ rows
    counted[:] = dual.coef


@same_as(_follow_in_numpy)
@compiled
def follow(dual: Dual, gram: Gram, counted: Floats) -> None:
    """Bring the gradient up to date with dual.coef.

    `counted` holds the coefficients that the gradient has taken into account, and is updated too.
    """
    for i in range(len(counted)):
        if dual.coef[i] != counted[i]:
            row = gram.rows[row_slot(gram, dual, i)]
            add_multiple(counted[i] - dual.coef[i], row, dual.gradient)
            counted[i] = dual.coef[i]


@inlined
def is_free(dual: Dual, i: int) -> bool:
    """Say whether coefficient i is at neither bound, so that its point lies on the margin."""
    return (dual.lower[i] < dual.coef[i]) & (dual.coef[i] < dual.upper[i])


@inlined
def is_of(dual: Dual, i: int, side: float) -> bool:
    """Say whether point i is of the side with this sign. Every point is of BOTH_SIDES."""
    return (side == BOTH_SIDES) | (dual.sign[i] == side)


@inlined
def can_trade(dual: Dual, i: int, j: int) -> bool:
    """Say whether coefficients i and j belong to the same fixed sum."""
    return (dual.nu == 0) | (dual.sign[i] == dual.sign[j])


@compiled
def count_free(dual: Dual) -> int:
    """Count the coefficients that are at neither bound."""
    count = 0
    for i in each(len(dual.coef)):
        count += is_free(dual, i)
    return count


@compiled
def worst_pair(dual: Dual) -> tuple[int, int, float]:
    """Return the pair (i, j) that violates the KKT conditions most, and its gradients' gap.

    Of the points that can rise, i has the largest gradient. Of those that can fall, j has the
    smallest gradient. Under ν both are of one side.
    """
    if dual.nu == 0:
        return _worst_pair_of(dual, BOTH_SIDES)
    positive, negative = _worst_pair_of(dual, 1.0), _worst_pair_of(dual, -1.0)
    return positive if positive[2] > negative[2] else negative


def _worst_pair_in_numpy(dual: Dual, side: float) -> tuple[int, int, float]:
    counts = (dual.sign == side) | (side == BOTH_SIDES)
    rising = np.where(counts & (dual.coef < dual.upper), dual.gradient, -np.inf)
    falling = np.where(counts & (dual.coef > dual.lower), dual.gradient, np.inf)
    i, j = last_argmax(rising), last_argmax(-falling)
    i, j = (j if rising[i] == -np.inf else i), (i if falling[j] == np.inf else j)
    return i, j, dual.gradient[i] - dual.gradient[j]


@same_as(_worst_pair_in_numpy)
@inlined
def _worst_pair_of(dual: Dual, side: float) -> tuple[int, int, float]:
    coef, gradient, lower, upper = dual.coef, dual.gradient, dual.lower, dual.upper
    mask = index_mask(len(coef))
    rising = falling = NO_KEY
    for k in range(len(coef)):  # an argmax and an argmin, in a form that vectorises
        key, counts = sort_key(gradient[k], k, mask), is_of(dual, k, side)
        rising = max(rising, key if counts & (coef[k] < upper[k]) else NO_KEY)
        falling = max(falling, reversed_key(key, mask) if counts & (coef[k] > lower[k]) else NO_KEY)
    i = index_of(falling if rising == NO_KEY else rising, mask)  # a point with no partner is both
    j = index_of(rising if falling == NO_KEY else falling, mask)
    return i, j, gradient[i] - gradient[j]


@compiled
def level_sides(dual: Dual) -> None:
    """Under ν, change rho so that both sides' worst pairs lie around the same level."""
    excess = 0.0
    for side in (1.0, -1.0):
        i, j, _ = _worst_pair_of(dual, side)
        excess += side * (dual.gradient[i] + dual.gradient[j]) / 4
    add_multiple(-excess, dual.sign, dual.linear)
    add_multiple(-excess, dual.sign, dual.gradient)


@compiled
def bias_of(dual: Dual) -> float:
    """Return b: the free vectors' mean gradient, or else the middle of the feasible interval."""
    total, count = 0.0, 0
    for i in each(len(dual.coef)):
        free = is_free(dual, i)
        total += dual.gradient[i] if free else 0.0
        count += free
    if count:
        return total / count
    i, j, _ = worst_pair(dual)
    return (dual.gradient[i] + dual.gradient[j]) / 2


@inlined
def move(dual: Dual, i: int, change: float) -> None:
    """Change coefficient i. If it comes within rounding of a bound, it lands exactly there."""
    value = dual.coef[i] + change
    rounding = 1e-13 * (abs(dual.coef[i]) + abs(change))
    if change > 0 and value >= dual.upper[i] - rounding:
        value = dual.upper[i]
    elif change < 0 and value <= dual.lower[i] + rounding:
        value = dual.lower[i]
    dual.coef[i] = value


@compiled
def balance(dual: Dual) -> None:
    """Shrink the heavier side until the coefficients sum to zero: first the free ones, then any."""
    excess = size = 0.0
    for i in each(len(dual.coef)):
        excess += dual.coef[i]
        size += abs(dual.coef[i])
    for free_only in (True, False):
        for i in range(len(dual.coef)):
            heavy = dual.coef[i] * excess > 0 and abs(excess) > 1e-15 * size
            if heavy and (is_free(dual, i) or not free_only):
                change = excess if abs(excess) < abs(dual.coef[i]) else dual.coef[i]
                move(dual, i, -change)
                excess -= change
