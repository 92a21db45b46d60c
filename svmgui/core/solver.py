"""Solve a dual problem of any size, through working sets that SMO and Newton steps can handle."""

import numpy as np

from svmgui.core.arrays import Floats, Ints
from svmgui.core.compiled import compiled, in_place
from svmgui.core.dual import Dual, count_free, is_free, new_gram, select, worst_pair
from svmgui.core.kernels import Kernel, kernel_bound
from svmgui.core.newton import factor_work, newton
from svmgui.core.smo import smo
from svmgui.core.sums import add_kernel_sum, changed_terms
from svmgui.core.vector import NO_KEY, cutoff, index_mask, sort_key

CONVERGED, OUT_OF_STEPS, OUT_OF_DIGITS = range(3)

# Coefficients this large, times the kernel, leave no digits for f: the hard margin has failed.
LARGEST_TERM = 1e12

_VIOLATORS = 96  # of each kind, rising and falling, in a working set
_MOST_FREE = 1024
_EXACT = 1e-4  # Newton steps go this far below tol, which costs them little
_EPSILON = 1.1e-16


@compiled
def solve(kernel: Kernel, dual: Dual, tol: float, budget: float, stop: Ints) -> tuple[int, float]:
    """Improve dual.coef until the KKT conditions hold to `tol` at every point.

    Work is counted in rough nanoseconds, so that a budget ends a fit at the same step on every
    machine. Setting stop[0] from another thread ends it at once. Returns the outcome and the work.
    """
    n = len(dual.coef)
    bound = kernel_bound(kernel, dual.x, dual.y)
    counted = _forget(dual)  # the coefficients that dual.gradient takes into account
    drift = 0.0  # an estimate of the rounding error gathered in the gradient
    work = 0.0
    while True:
        changes = changed_terms(dual.x, dual.y, dual.coef, counted)
        work += add_kernel_sum(kernel, changes, dual.x, dual.y, dual.gradient, stop) + 12.0 * n
        if work >= budget or stop[0]:
            return OUT_OF_STEPS, work
        gap = worst_pair(dual)[2]
        reachable = max(tol, _EPSILON * bound * _total_size(dual.coef))
        if not gap > reachable:
            if drift < tol / 100:
                return (CONVERGED if reachable == tol else OUT_OF_DIGITS), work
            counted, drift = _forget(dual), 0.0
            continue

        whole = n <= 3 * _VIOLATORS + count_free(dual) <= 3 * _VIOLATORS + _MOST_FREE
        chosen = np.arange(n) if whole else _working_set(dual)
        part = select(dual, chosen)
        aim = reachable if whole else max(reachable, gap / 10)
        work += _solve_small(kernel, part, aim, tol, min(budget - work, 1e8), stop)
        moved = 0.0
        for k, i in enumerate(chosen):
            moved += abs(part.coef[k] - dual.coef[i])
            dual.coef[i] = part.coef[k]
            if whole:
                dual.gradient[i], counted[i] = part.gradient[k], part.coef[k]
        if moved == 0:
            return OUT_OF_DIGITS, work
        drift += _EPSILON * bound * moved


@compiled
def _solve_small(
    kernel: Kernel, dual: Dual, aim: float, tol: float, budget: float, stop: Ints
) -> float:
    """Bursts of SMO, each followed by Newton steps once it has cost as much as they would."""
    n = len(dual.coef)
    gram = new_gram(kernel, dual)
    burst = n // 2 + 8
    work = credit = 0.0
    while work < budget and not stop[0]:
        steps = smo(dual, gram, aim, burst)[0]
        work += steps * (n + 60.0)
        credit += steps * (n + 60.0)
        done = steps < burst
        if done and aim > tol:
            break
        if factor_work(count_free(dual)) < credit + 1e4:
            exact = aim if aim > tol else tol * _EXACT
            work += newton(dual, gram, np.bool_(True), exact, 30 * credit + 1e5, stop)
            credit = 0.0
            done = not worst_pair(dual)[2] > aim
        if done:
            break
    return work + 0.6 * n * gram.slots[-1]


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
def _total_size(values: Floats) -> float:
    total = 0.0
    for i in range(len(values)):
        total += abs(values[i])
    return total
