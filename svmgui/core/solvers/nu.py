"""The ν formulation (Schölkopf, Smola, Williamson and Bartlett, 2000), solved as in Chang and Lin
(2001):

    minimise    c' K c / 2
    subject to  0 <= alpha_i <= C_i, and on each side  sum_i alpha_i = ν sum_all C_i / 2.

The start has those two sums, and every step stays within one side, so it keeps them. The margins
come out at f = ±rho. Divided by rho, the machine is the ordinary one for C = 1 / rho.
"""

from svmgui.core.kernels import Kernel, kernel_reach, typical_reach
from svmgui.core.solvers.dual import Dual, move, worst_pair
from svmgui.core.solvers.working_sets import CONVERGED, LARGEST_TERM, solve, total_mass
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined
from svmgui.runtime.simd import largest

MOST_C = 3e8  # a ν that needs more counts as giving w = 0
_FIRST_GUESS = 0.01  # of rho, relative to the most that it can be
_STRIDE = 100.0  # the most by which one round lowers the guess
_SPARE = 0.8  # a guess is a little low, so that the next round is the last
_SLIVER = 1e-12  # of a side's sum: what rounding may leave over


@compiled
def solve_nu(
    kernel: Kernel, dual: Dual, tol: float, budget: float, scratch: Floats, stop: Ints
) -> tuple[int, float]:
    """Do as `solve` does. `tol` applies to f / rho, so each round needs a guess of rho."""
    is_cold = largest(dual.coef) == 0
    _fill_sides(dual)
    reach = kernel_reach(kernel, dual.x1, dual.x2)
    most = total_mass(dual.coef, reach) * typical_reach(reach)
    least = max(1 / MOST_C, most / LARGEST_TERM)
    guess = max(_FIRST_GUESS * most if is_cold else _SPARE * _rho(dual), least)
    work = 0.0
    while True:
        outcome, spent = solve(kernel, dual, False, tol * guess, budget - work, scratch, stop)
        work += spent
        if outcome != CONVERGED or guess == least or worst_pair(dual)[2] <= tol * _rho(dual):
            break
        guess = max(least, guess / _STRIDE, _SPARE * min(_rho(dual), guess))
    if not _rho(dual) > least:  # no margin is left: w = 0
        for i in each(len(dual.coef)):
            dual.gradient[i] -= dual.linear[i]
            dual.linear[i] = 0.0
    return outcome, work


@inlined
def _rho(dual: Dual) -> float:
    return dual.linear[0] * dual.sign[0]


@compiled
def _fill_sides(dual: Dual) -> None:
    """Give each side its sum, by filling one alpha after another. Too large a ν fills a side."""
    positive = negative = 0.0
    for i in each(len(dual.coef)):
        positive += dual.upper[i]
        negative -= dual.lower[i]
    wanted = min(dual.nu * (positive + negative) / 2, positive, negative)
    for side in (1.0, -1.0):
        missing = wanted
        for i in each(len(dual.coef)):
            missing -= max(side * dual.coef[i], 0.0)
        for i in range(len(dual.coef)):
            if dual.sign[i] == side and missing > _SLIVER * wanted:
                room = dual.upper[i] - dual.lower[i] - abs(dual.coef[i])
                change = room if room < missing + _SLIVER * wanted else missing
                move(dual, i, side * change)
                missing -= change


@compiled
def rescale(dual: Dual) -> None:
    """Divide a solved problem by rho, which puts its margins at ±1. If rho is 0, so is c."""
    C = 1 / _rho(dual) if _rho(dual) > 0 else 0.0
    for i in each(len(dual.coef)):
        dual.coef[i] *= C
        dual.lower[i] *= C
        dual.upper[i] *= C
        dual.gradient[i] *= C
        dual.linear[i] *= C
