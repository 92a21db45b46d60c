"""Solve a dual problem of any size, through working sets that SMO and Newton steps can handle."""

import numpy as np

from svmgui.core.kernels import Kernel, kernel_reach, typical_reach
from svmgui.core.solvers.dual import Dual, count_free, is_free, new_gram, select, worst_pair
from svmgui.core.solvers.newton import factor_work, newton
from svmgui.core.solvers.smo import smo
from svmgui.core.sums.choice import add_kernel_sum, changed_terms
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, in_place
from svmgui.runtime.simd import NO_KEY, cutoff, index_mask, largest, sort_key

CONVERGED, OUT_OF_STEPS, OUT_OF_DIGITS = range(3)

# Coefficients this large, times the kernel, leave few digits for f: a hard margin has then failed.
LARGEST_TERM = 1e12

_VIOLATORS = 96  # of each kind, rising and falling, in a working set
_MOST_FREE = 1024
LARGEST_PART = 1800  # points that are solved together; `scratch` holds their kernel matrix
_EXACT = 1e-4  # Newton steps go this far below tol, which costs them little
_EPSILON = 1.1e-16


@compiled
def solve(
    kernel: Kernel, dual: Dual, hard: bool, tol: float, budget: float, scratch: Floats, stop: Ints
) -> tuple[int, float]:
    """Improve dual.coef until the KKT conditions hold to `tol` at every point.

    Work is counted in rough nanoseconds, so that a budget ends a fit at the same step on every
    machine. Setting stop[0] from another thread ends it at once. Returns the outcome and the work.
    """
    reach = kernel_reach(kernel, dual.x, dual.y)
    typical, farthest = typical_reach(reach), largest(reach)
    counted = _forget(dual)  # the coefficients that dual.gradient takes into account
    everyone = np.arange(len(dual.coef))
    active, active_counted, rows = dual, counted, everyone
    drift = 0.0  # an estimate of the rounding error gathered in the gradient
    work, fresh = 0.0, True
    while True:
        n = len(rows)
        changes = changed_terms(active.x, active.y, active.coef, active_counted)
        work += add_kernel_sum(kernel, changes, active.x, active.y, active.gradient, stop) + 12 * n
        i, j, gap = worst_pair(active)
        mass = total_mass(dual.coef, reach)
        if hard and mass * typical >= LARGEST_TERM / 2:
            return OUT_OF_DIGITS, work
        reachable = max(tol, _EPSILON * mass * max(reach[rows[i]], reach[rows[j]], typical))
        out_of_steps = work >= budget or stop[0] != 0
        # A small problem that starts within tol is still made exact, or the start would show.
        wants_polish = fresh and gap > tol * _EXACT and _is_small(active)
        if out_of_steps or not (gap > reachable or wants_polish):
            if n < len(everyone):  # the last word is over every point
                active, active_counted, rows = dual, counted, everyone
            elif out_of_steps:
                return OUT_OF_STEPS, work
            elif drift < tol / 100:
                level = (dual.gradient[i] + dual.gradient[j]) / 2
                blur = _blur_at_margin(dual, level, reach, _EPSILON * mass)
                return (CONVERGED if max(reachable, blur) == tol else OUT_OF_DIGITS), work
            else:
                counted = active_counted = _forget(dual)
                drift = 0.0
            continue

        if not _is_small(active):
            kept = _unsettled(active, active.gradient[j], active.gradient[i])
            if 2 * len(kept) < n:
                active, rows = select(active, kept), rows[kept]
                active_counted = active.coef.copy()
        whole = _is_small(active)
        chosen = everyone[: len(rows)] if whole else _working_set(active)
        part = active if whole else select(active, chosen)
        aim = max(tol, _EPSILON * mass * typical, 0.0 if whole else gap / 10)
        work += _solve_small(kernel, part, aim, tol, min(budget - work, 1e8), scratch, stop)
        moved = _take_back(part.coef, chosen, active.coef, active_counted, whole, rows, dual.coef)
        drift += _EPSILON * farthest**2 * moved
        fresh = False
        if moved == 0 and gap > reachable:  # the steps have become too small to count
            budget = 0.0


@compiled
def _solve_small(
    kernel: Kernel, dual: Dual, aim: float, tol: float, budget: float, scratch: Floats, stop: Ints
) -> float:
    """Bursts of SMO, each followed by Newton steps once it has cost as much as they would."""
    n = len(dual.coef)
    gram = new_gram(kernel, dual, scratch)
    burst = 3 * n // 4 + 8
    work = credit = 0.0
    while work < budget and not stop[0]:
        steps = smo(dual, gram, aim, burst)[0]
        work += steps * (n + 60.0)
        credit += steps * (n + 60.0)
        done = steps < burst
        if done and (aim > tol or not kernel.definite):
            break
        if factor_work(count_free(dual)) < (credit / 2 if done else 2 * credit) + 4000:
            allowed = 100 * credit + 1e5 if kernel.definite else 2 * credit
            exact = aim if aim > tol else tol * _EXACT
            work += newton(dual, gram, True, exact, allowed, stop)
            credit = 0.0
            done = not worst_pair(dual)[2] > aim
        if done:
            break
    return work + 0.6 * n * gram.slots[-1]


@in_place
def _take_back(
    solved: Floats,
    chosen: Ints,
    coef: Floats,
    counted: Floats,
    whole: bool,
    rows: Ints,
    all_coef: Floats,
) -> float:
    """Copy a working set's result to the active points and to all. Returns how far it moved.

    A whole problem is solved in place, so its gradient has already counted the change.
    """
    moved = 0.0
    for k, i in enumerate(chosen):
        if solved[k] != counted[i]:
            moved += abs(solved[k] - counted[i])
            coef[i] = all_coef[rows[i]] = solved[k]
            counted[i] = solved[k] if whole else counted[i]
    return moved


@in_place
def _is_small(dual: Dual) -> bool:
    """Whether a working set would be hardly smaller than the problem."""
    return len(dual.coef) <= min(3 * (_VIOLATORS + count_free(dual)), LARGEST_PART)


@compiled
def _unsettled(dual: Dual, lowest: float, highest: float) -> Ints:
    """Shrinking: leave out the coefficients that are pressed firmly against their bound."""
    slack = 0.3 * min(highest - lowest, 0.5)
    kept = np.empty(len(dual.coef), np.int64)
    count = 0
    for i in range(len(dual.coef)):
        may_rise = (dual.coef[i] < dual.upper[i]) & (dual.gradient[i] >= lowest - slack)
        may_fall = (dual.coef[i] > dual.lower[i]) & (dual.gradient[i] <= highest + slack)
        kept[count] = i
        count += may_rise | may_fall
    return kept[:count]


@compiled
def _working_set(dual: Dual) -> Ints:
    """The free coefficients, and those that most want to rise and to fall."""
    n = len(dual.coef)
    mask = index_mask(n)
    all_free = count_free(dual) <= _MOST_FREE
    rising, falling = np.empty(n, np.int64), np.empty(n, np.int64)
    for i in range(n):
        key = sort_key(dual.gradient[i], i, mask)
        competes = not (all_free & is_free(dual, i))
        rising[i] = key if competes & (dual.coef[i] < dual.upper[i]) else NO_KEY
        falling[i] = key ^ ~mask if competes & (dual.coef[i] > dual.lower[i]) else NO_KEY
    wanted = _VIOLATORS if all_free else _MOST_FREE // 2
    rise_from, fall_from = cutoff(rising, wanted), cutoff(falling, wanted)
    chosen = np.empty(n, np.int64)
    count = 0
    for i in range(n):
        chosen[count] = i
        count += (rising[i] > rise_from) | (falling[i] > fall_from) | (all_free & is_free(dual, i))
    return chosen[:count]


@compiled
def _forget(dual: Dual) -> Floats:
    """Reset the gradient to that of all-zero coefficients, and return those."""
    for i in range(len(dual.coef)):
        dual.gradient[i] = 1.0 if dual.upper[i] > 0 else -1.0
    return np.zeros(len(dual.coef))


@in_place
def total_mass(coef: Floats, reach: Floats) -> float:
    """The sizes of f's terms at a point add up to at most this, times that point's reach."""
    total = 0.0
    for i in range(len(coef)):
        total += abs(coef[i]) * reach[i]
    return total


@in_place
def _blur_at_margin(dual: Dual, level: float, reach: Floats, rounding: float) -> float:
    """The largest rounding error in f that could hide a violation.

    A far point's f has few digits, which is harmless if it is also far from the margin.
    """
    blur = 0.0
    for i in range(len(reach)):
        error = rounding * reach[i]
        blur = max(blur, error if abs(dual.gradient[i] - level) <= 4 * error else 0.0)
    return blur
