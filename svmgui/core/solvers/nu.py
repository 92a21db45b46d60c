"""The ν formulation (Schölkopf, Smola, Williamson and Bartlett, 2000).

Its machine is the ordinary one for some C: that at which the alphas add up to ν times their bounds.
As C grows that share falls steadily, so a search for a root finds it, with warm starts.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from svmgui.core.machines import Machines
from svmgui.core.solvers.hinge import Starts, fit_hinge
from svmgui.core.solvers.problem import Problem, machine_rows
from svmgui.core.sums.values import machine_values
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

_STRIDE = 4.0  # of C, while the root is being bracketed
_LEAST_C, _MOST_C = 1e-12, 1e8
_ROUNDING = 1e-9
_AT_A_BOUND = 1e-5  # of its range: the root may be just where an alpha leaves one
_FINER = 0.01  # of tol: the search must not be led by the solver's slack


class NuMachine(NamedTuple):
    """If the ν that was asked for is out of reach, this has the nearest one."""

    machine: Machines
    nu: float


def largest_nu(signs: Floats, weights: Floats) -> float:
    """Both sides' alphas have the same sum, so the smaller side sets the limit."""
    return float(2 * min(weights[signs > 0].sum(), weights[signs < 0].sum()) / weights.sum())


def fit_nu(problem: Problem, sides: Ints, nu: float, watch: Watch) -> NuMachine:
    """One machine. The problem's costs are those for C = 1."""
    from scipy.optimize import brentq

    rows = machine_rows(problem.groups, sides)
    signs, weights = np.where(problem.labels[rows] == sides[0], 1.0, -1.0), problem.costs[rows]
    nu = min(nu, largest_nu(signs, weights))
    solved: dict[float, Machines] = {}

    @cache
    def excess(C: float) -> float:
        """Of the share over ν."""
        scaled = problem._replace(costs=C * problem.costs, tol=_FINER * problem.tol)
        if solved and problem.kernel.definite:
            nearest = min(solved, key=lambda known: abs(math.log(known / C)))
            old = solved[nearest]
            growth = C / nearest if old.bounded.any() else 1.0
            solved[C] = fit_hinge(
                scaled, sides[None], watch, Starts(old.start, old.rows, growth * old.coef)
            )
        else:
            solved[C] = fit_hinge(scaled, sides[None], watch)
        gap = float(np.abs(solved[C].coef).sum() / (C * weights.sum())) - nu
        return gap if abs(gap) > _ROUNDING * nu else 0.0

    # 1. Bracket the root.
    C = previous = 1.0
    stride = _STRIDE if excess(C) > 0 else 1 / _STRIDE
    while excess(C) * excess(1.0) > 0:
        if not _LEAST_C < C < _MOST_C:
            return NuMachine(solved[C], nu + excess(C))
        previous, C = C, C * stride

    # 2. Find it. The share is piecewise linear in 1 / C.
    if excess(C) != 0:
        low, high = 1 / previous, 1 / C
        C = 1 / brentq(lambda rho: excess(1 / rho), low, high, xtol=1e-30, rtol=1e-9, disp=False)
    excess(C)
    return NuMachine(_centred(problem, solved[C], C, rows, signs, watch), nu)


def _centred(
    problem: Problem, machine: Machines, C: float, rows: Ints, signs: Floats, watch: Watch
) -> Machines:
    """Where a side has no free vector, a range of C has this ν. Take the middle one."""
    first = np.zeros(1, np.int64)
    f = machine_values(
        problem.kernel, machine, first, problem.x1[rows], problem.x2[rows], watch.stop
    )[0]
    alphas = np.zeros(len(problem.labels))
    alphas[machine.rows] = np.abs(machine.coef)
    shares = alphas[rows] / (C * problem.costs[rows])
    is_support, is_bounded = shares > _AT_A_BOUND, shares > 1 - _AT_A_BOUND
    margins = []
    for sign in (1.0, -1.0):
        z, own = sign * f, signs == sign
        inside, outside = z[own & is_support], z[own & ~is_bounded]
        margins.append((inside.max() + outside.min()) / 2 if len(inside) and len(outside) else 1.0)
    if margins[0] + margins[1] <= 0:
        return machine
    scale = 2 / (margins[0] + margins[1])
    bias = scale * (machine.bias - (margins[0] - margins[1]) / 2)
    return machine._replace(coef=scale * machine.coef, bias=bias, norm=scale**2 * machine.norm)
