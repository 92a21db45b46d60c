"""The range of ν that each machine allows, and fitting under the nearest ν in that range."""

import numpy as np

from svmgui.core.kernels import kernel_reach, typical_reach
from svmgui.core.machines import REST, Machines, join
from svmgui.core.solvers.hinge import fit_hinge
from svmgui.core.solvers.nu import MOST_C
from svmgui.core.solvers.problem import Problem, machine_rows
from svmgui.core.solvers.working_sets import LARGEST_TERM
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

_ROUNDING = 1e-9
_GROWTH = 1.1  # of ν, from one try to the next


def largest_nu(labels: Ints, weights: Floats, sides: Ints) -> Floats:
    """Return each machine's largest feasible ν, which is twice its smaller side's share."""
    totals = np.bincount(labels, weights)
    positive = totals[sides[:, 0]]
    negative = np.where(sides[:, 1] == REST, totals.sum() - positive, totals[sides[:, 1]])
    most: Floats = 2 * np.minimum(positive, negative) / (positive + negative)
    return most


def fit_nu(problem: Problem, sides: Ints, nu: float, watch: Watch) -> tuple[Machines, Floats]:
    """Fit each machine under ν, or the nearest ν that it allows. The costs are those for C = 1.

    Also returns each machine's least ν where that is above `nu`, and otherwise 0.
    """
    machines, least = fit_hinge(problem._replace(nu=nu), sides, watch), np.zeros(len(sides))
    vanished = np.flatnonzero(np.diff(machines.start) == 0)  # w = 0
    if len(vanished):
        found = watch.map(lambda m: _least_nu(problem, sides[[m]], nu, watch), list(vanished))
        machines = machines.with_some_replaced(vanished, join([machine for machine, _ in found]))
        least[vanished] = [share if share > nu + _ROUNDING else 0.0 for _, share in found]
    return machines, least


def _least_nu(problem: Problem, sides: Ints, nu: float, watch: Watch) -> tuple[Machines, float]:
    """Return the one machine of the largest C that leaves f some digits, and its ν."""
    rows = machine_rows(problem.by_class, sides[0])
    reach = kernel_reach(problem.kernel, problem.x1[rows], problem.x2[rows])
    C = min(MOST_C, LARGEST_TERM / max(problem.costs[rows] @ reach * typical_reach(reach), 1))
    machine = fit_hinge(problem._replace(costs=C * problem.costs), sides, watch)
    share = np.abs(machine.coef).sum() / (C * problem.costs[rows].sum())

    # An indefinite kernel has local optima, so a ν above that share may have failed too.
    most = largest_nu(problem.labels, problem.costs, sides)[0]
    while share < nu < most:
        nu = min(_GROWTH * nu, most)
        if len((tried := fit_hinge(problem._replace(nu=nu), sides, watch)).rows):
            return tried, nu
    return machine, max(share, nu)
