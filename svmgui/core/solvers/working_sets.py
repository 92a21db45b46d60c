"""Solve a dual problem of any size, through working sets that SMO and Newton steps can handle."""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel, kernel_reach, typical_reach
from svmgui.core.solvers.dual import (
    Dual,
    Gram,
    count_free,
    is_free,
    level_sides,
    new_gram,
    select,
    worst_pair,
)
from svmgui.core.solvers.newton import newton
from svmgui.core.solvers.problem import kernel_rows_cost, newton_cost, pair_steps_cost, scan_cost
from svmgui.core.solvers.smo import smo
from svmgui.core.solvers.tiles import UNTILED_POINTS, count_bumps
from svmgui.core.sums.choice import add_kernel_sum, changed_terms
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined
from svmgui.runtime.simd import (
    NO_KEY,
    cutoff,
    index_mask,
    largest,
    places_of,
    reversed_key,
    sort_key,
)

CONVERGED, OUT_OF_STEPS, OUT_OF_DIGITS = range(3)  # the outcomes of `solve`

EXACT = 1e-4  # Newton steps go this far below tol, which costs them little
FEW_FREE = 24  # Newton steps for so few are always tried
_NEAR = 5  # SMO is nearly done once its gap is under this many times its aim
_NEWTON_SHARE, _NEWTON_MINIMUM = 100, 1e5  # their budget: times what SMO has cost, and at least

# Coefficients this large, times the kernel, leave few digits for f: a hard margin has then failed.
LARGEST_TERM = 1e12
LARGEST_PART = 1800  # points that are solved together; `scratch` holds their kernel matrix

_VIOLATORS = 96  # of each kind, rising and falling, in a working set
_MOST_FREE = 1024
_PART_PROGRESS = 0.1  # a working set is solved until its gap is this share of the whole one
_PART_BUDGET = 1e8  # so that the gradient outside it is never far behind
_EPSILON = 1.1e-16
_HARMLESS_DRIFT = 0.01  # of tol
_SHRINKING_SLACK = 0.3  # of the gap: a point this near to violating stays active
_WIDEST_GAP = 0.5  # a wider gap adds no more slack


class _Active(NamedTuple):
    """The points that are still in play."""

    dual: Dual
    rows: Ints  # their places in the whole problem
    counted: Floats  # the coefficients that their gradient takes into account


@compiled
def solve(
    kernel: Kernel, dual: Dual, hard: bool, tol: float, budget: float, scratch: Floats, stop: Ints
) -> tuple[int, float]:
    """Improve dual.coef until the KKT conditions hold to `tol` at every point.

    Setting stop[0] from another thread ends it at once. Returns the outcome and the work.
    """
    reach = kernel_reach(kernel, dual.x1, dual.x2)
    typical, farthest = typical_reach(reach), largest(reach)
    active = everyone = _start_afresh(dual)
    work = drift = 0.0  # drift estimates the rounding error that the gradient has gathered
    has_stepped = False
    # A narrow Gaussian leaves about two coefficients free under each bump.
    foreseen = 2 * count_bumps(kernel, dual.x1, dual.x2) if len(reach) < UNTILED_POINTS else 0
    while True:
        # 1. Bring the gradient up to date, and find the pair that violates the conditions most.
        playing, rows, counted = active
        changes = changed_terms(playing.x1, playing.x2, playing.coef, counted)
        work += add_kernel_sum(kernel, changes, playing.x1, playing.x2, playing.gradient, stop)
        work += scan_cost(len(rows))
        if dual.nu:
            level_sides(playing)
        i, j, gap = worst_pair(playing)
        highest, lowest = playing.gradient[i], playing.gradient[j]

        # 2. Rounding limits how small their gap can become.
        mass = total_mass(dual.coef, reach)
        if hard and mass * typical >= LARGEST_TERM / 2:
            return OUT_OF_DIGITS, work
        pair_reach = max(reach[rows[i]], reach[rows[j]], typical)
        reachable = max(tol, _EPSILON * mass * pair_reach)

        # 3. Stop if it is that small: but only over every point, and with an accurate gradient.
        #    A small problem that starts within tol is still made exact, or the start would show.
        out_of_steps = work >= budget or stop[0] != 0
        wants_polish = not has_stepped and gap > tol * EXACT and _is_small(playing, foreseen)
        if out_of_steps or not (gap > reachable or wants_polish):
            if len(rows) < len(dual.coef):
                active = everyone
            elif out_of_steps:
                return OUT_OF_STEPS, work
            elif drift >= _HARMLESS_DRIFT * tol:
                active = everyone = _start_afresh(dual)
                drift = 0.0
            else:
                blur = _blur_at_margin(dual, (highest + lowest) / 2, reach, _EPSILON * mass)
                return (CONVERGED if max(reachable, blur) == tol else OUT_OF_DIGITS), work
            continue

        # 4. Shrink: set aside the points that are pressed firmly against their bound.
        if not _is_small(playing, foreseen):
            playing, rows, counted = active = _shrunk(active, lowest, highest)

        # 5. Solve for a working set, which is all the active points if they are few.
        whole = _is_small(playing, foreseen)
        chosen = everyone.rows[: len(rows)] if whole else _working_set(playing)
        part = playing if whole else select(playing, chosen)
        aim = max(tol, _EPSILON * mass * typical, 0.0 if whole else _PART_PROGRESS * gap)
        allowed = min(budget - work, _PART_BUDGET)
        work += solve_small(part, new_gram(kernel, part, scratch), aim, tol, allowed, stop)

        # 6. Take its coefficients back.
        moved = _take_back(part.coef, chosen, whole, active, dual.coef)
        drift += _EPSILON * farthest**2 * moved
        has_stepped = True
        if moved == 0 and gap > reachable:  # the steps have become too small to count
            budget = 0.0


@compiled
def solve_small(dual: Dual, gram: Gram, aim: float, tol: float, budget: float, stop: Ints) -> float:
    """Solve a problem whose kernel matrix fits in `gram`, until its gap is `aim`. Returns the work.

    SMO runs in bursts, and Newton steps follow once SMO has cost as much as they would. If `aim` is
    within the whole problem's `tol`, the answer is final and is made exact where that is cheap.
    """
    n, is_final = len(dual.coef), aim <= tol
    burst = 3 * n // 4 + 8
    work = credit = 0.0  # credit is SMO's work since the last Newton steps
    done = False
    while not done and work < budget and not stop[0]:
        steps = smo(dual, gram, aim, burst)[0]
        work += pair_steps_cost(steps, n)
        credit += pair_steps_cost(steps, n)
        done = steps < burst
        if done and not (is_final and gram.definite):
            break
        # Once SMO is nearly done, Newton steps would only polish its answer, so must be cheaper.
        is_near = worst_pair(dual)[2] < _NEAR * aim
        free = count_free(dual)
        if free <= FEW_FREE or newton_cost(free, n) < (credit / 2 if is_near else 2 * credit):
            allowed = _NEWTON_SHARE * credit + _NEWTON_MINIMUM if gram.definite else 2 * credit
            work += newton(dual, gram, True, tol * EXACT if is_final else aim, allowed, stop)
            credit = 0.0
            done = not worst_pair(dual)[2] > aim
    return work + kernel_rows_cost(gram.slots[-1], n)


@compiled
def _start_afresh(dual: Dual) -> _Active:
    """Make every point active, and reset the gradient to that of all-zero coefficients."""
    for i in each(len(dual.coef)):
        dual.gradient[i] = dual.linear[i]
    return _Active(dual, np.arange(len(dual.coef)), np.zeros(len(dual.coef)))


@compiled
def _take_back(found: Floats, chosen: Ints, whole: bool, active: _Active, coef: Floats) -> float:
    """Copy a working set's coefficients to the active points and to all. Returns their change."""
    moved = 0.0
    for k in each(len(chosen)):
        i = chosen[k]
        moved += abs(found[k] - active.counted[i])
        active.dual.coef[i] = coef[active.rows[i]] = found[k]
        active.counted[i] = found[k] if whole else active.counted[i]  # it kept the gradient too
    return moved


@compiled
def _is_small(dual: Dual, foreseen: int) -> bool:
    """Say whether a working set would be hardly smaller than the problem.

    `foreseen` is the number of coefficients that are expected to come free.
    """
    free = max(count_free(dual), foreseen)
    return len(dual.coef) <= min(3 * (_VIOLATORS + free), LARGEST_PART)


@compiled
def _shrunk(active: _Active, lowest: float, highest: float) -> _Active:
    """Keep only the points that may yet violate the conditions, if they are under half."""
    dual, slack = active.dual, _SHRINKING_SLACK * min(highest - lowest, _WIDEST_GAP)
    may_move = np.empty(len(dual.coef), np.bool_)
    for i in each(len(dual.coef)):
        may_rise = (dual.coef[i] < dual.upper[i]) & (dual.gradient[i] >= lowest - slack)
        may_fall = (dual.coef[i] > dual.lower[i]) & (dual.gradient[i] <= highest + slack)
        may_move[i] = may_rise | may_fall
    kept = places_of(may_move)
    if 2 * len(kept) >= len(dual.coef):
        return active
    smaller = _Active(select(dual, kept), kept, np.empty(len(kept)))
    for k in each(len(kept)):
        smaller.rows[k], smaller.counted[k] = active.rows[kept[k]], smaller.dual.coef[k]
    return smaller


@compiled
def _working_set(dual: Dual) -> Ints:
    """Choose the free coefficients, and those that most want to rise and to fall.

    If too many are free, choose the worst pair's neighbours instead, for the pair trades with them.
    """
    n = len(dual.coef)
    mask = index_mask(n)
    all_free = count_free(dual) <= _MOST_FREE
    first, second, _ = worst_pair(dual)
    rising, falling = np.empty(n, np.int64), np.empty(n, np.int64)
    if all_free:
        for i in each(n):
            key = sort_key(dual.gradient[i], i, mask)
            rising[i] = key if dual.coef[i] <= dual.lower[i] else NO_KEY
            falling[i] = reversed_key(key, mask) if dual.coef[i] >= dual.upper[i] else NO_KEY
    else:
        for i in each(n):
            rising[i] = sort_key(-_squared_distance(dual, i, first), i, mask)
            falling[i] = sort_key(-_squared_distance(dual, i, second), i, mask)

    wanted = _VIOLATORS if all_free else _MOST_FREE // 2
    rise_from, fall_from = cutoff(rising, wanted), cutoff(falling, wanted)
    is_chosen = np.empty(n, np.bool_)
    for i in each(n):
        is_due = (all_free & is_free(dual, i)) | (i == first) | (i == second)
        is_chosen[i] = (rising[i] > rise_from) | (falling[i] > fall_from) | is_due
    return places_of(is_chosen)


@inlined
def _squared_distance(dual: Dual, i: int, j: int) -> float:
    return (dual.x1[i] - dual.x1[j]) ** 2 + (dual.x2[i] - dual.x2[j]) ** 2


@compiled
def reachable_gap(coef: Floats, reach: Floats, tol: float) -> float:
    """Return `tol`, or the rounding error in the gap of two typical points if that is larger."""
    return max(tol, _EPSILON * total_mass(coef, reach) * typical_reach(reach))


@compiled
def total_mass(coef: Floats, reach: Floats) -> float:
    """Return the mass: the sizes of f's terms at a point add up to at most mass x its reach."""
    total = 0.0
    for i in each(len(coef)):
        total += abs(coef[i]) * reach[i]
    return total


@compiled
def _blur_at_margin(dual: Dual, level: float, reach: Floats, rounding: float) -> float:
    """Return the largest rounding error in f that could hide a violation.

    A far point's f has few digits, which is harmless if the point is also far from the margin.
    """
    blur = 0.0
    for i in each(len(reach)):
        error = rounding * reach[i]
        blur = max(blur, error if abs(dual.gradient[i] - level) <= 4 * error else 0.0)
    return blur
