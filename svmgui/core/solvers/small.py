"""Solve a problem whose kernel matrix fits in memory: SMO and Newton steps, in turn."""

from svmgui.core.solvers.costs import kernel_rows_cost, newton_cost, pair_steps_cost
from svmgui.core.solvers.dual import Dual, Gram, count_free, worst_pair
from svmgui.core.solvers.newton import newton
from svmgui.core.solvers.smo import smo
from svmgui.runtime.arrays import Ints
from svmgui.runtime.compiled import compiled

EXACT = 1e-4  # Newton steps go this far below tol, which costs them little
FEW_FREE = 24  # Newton steps for so few are always tried
_NEAR = 5
_NEWTON_SHARE, _NEWTON_MINIMUM = 100, 1e5  # their budget: times what SMO has cost, and at least


@compiled
def solve_small(dual: Dual, gram: Gram, aim: float, tol: float, budget: float, stop: Ints) -> float:
    """Bursts of SMO, each followed by Newton steps once it has cost as much as they would."""
    n, is_final = len(dual.coef), aim <= tol
    kernel = gram.kernel
    burst = 3 * n // 4 + 8
    work = credit = 0.0  # credit is SMO's work since the last Newton steps
    done = False
    while not done and work < budget and not stop[0]:
        steps = smo(dual, gram, aim, burst)[0]
        work += pair_steps_cost(steps, n)
        credit += pair_steps_cost(steps, n)
        done = steps < burst
        if done and not (is_final and kernel.definite):
            break
        # Once SMO is nearly done, Newton steps would only polish its answer, so must be cheaper.
        is_near = worst_pair(dual)[2] < _NEAR * aim
        free = count_free(dual)
        if free <= FEW_FREE or newton_cost(free, n) < (credit / 2 if is_near else 2 * credit):
            allowed = _NEWTON_SHARE * credit + _NEWTON_MINIMUM if kernel.definite else 2 * credit
            work += newton(dual, gram, True, tol * EXACT if is_final else aim, allowed, stop)
            credit = 0.0
            done = not worst_pair(dual)[2] > aim
    return work + kernel_rows_cost(gram.slots[-1], n)
