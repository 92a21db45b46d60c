"""The ν formulation (Schölkopf, Smola, Williamson and Bartlett, 2000).

Its machine is the ordinary one for some C: that at which the alphas add up to ν times their bounds.
As C grows that share falls steadily, so a search for a root finds it, with warm starts.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.machines import Machines
from svmgui.core.solvers.hinge import Starts, fit_hinge
from svmgui.core.solvers.problem import Problem, machine_rows
from svmgui.core.sums.choice import machine_values
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

_STRIDE = 16.0  # the most by which one step multiplies C
_LEAST_C, _MOST_C = 1e-12, 3e8
_ROUNDING = 1e-9
_AT_A_BOUND = 1e-5  # of its range: the root may be just where an alpha leaves one
_ROUGH_TOL = 0.03
_ROUGH_STEP = 0.03  # of log C: the rough search ends with a smaller one
_NEAR = 0.1  # in log C


class NuMachine(NamedTuple):
    """A machine and its ν. If the ν that was asked for is out of reach, this is the nearest."""

    machine: Machines
    nu: float


class _Trial(NamedTuple):
    """The machine of one C, and the share of their bounds that its alphas add up to."""

    C: float
    share: float
    machine: Machines


def largest_nu(signs: Floats, weights: Floats) -> float:
    """Return the largest feasible ν, which the smaller side sets: both sides' alphas sum alike."""
    return float(2 * min(weights[signs > 0].sum(), weights[signs < 0].sum()) / weights.sum())


def fit_nu(problem: Problem, sides: Ints, nu: float, watch: Watch) -> NuMachine:
    """Fit the machine between these two sides. The problem's costs are those for C = 1."""
    return NuSearch(problem, sides, watch).fit(nu)


class NuSearch:
    """Finds one machine at ν after ν. Each search sets out from where the last one ended."""

    def __init__(self, problem: Problem, sides: Ints, watch: Watch) -> None:
        self._problem, self._sides, self._watch = problem, sides, watch
        self._rows = machine_rows(problem.by_class, sides)
        self._signs = np.where(problem.labels[self._rows] == sides[0], 1.0, -1.0)
        self._weights = problem.costs[self._rows]
        self._trials: list[_Trial] = []  # the last two

    def fit(self, nu: float) -> NuMachine:
        """Find the machine of this ν: roughly until C is nearly known, and then to `tol`."""
        nu = min(nu, largest_nu(self._signs, self._weights))
        tol = self._problem.tol
        C = self._search(nu, self._next_C(nu), max(tol, _ROUGH_TOL), _ROUGH_STEP)
        self._search(nu, C, tol, _ROUNDING)
        C, share, machine = self._trials[-1]
        if C in (_LEAST_C, _MOST_C) and not math.isclose(share, nu, rel_tol=_ROUNDING):
            return NuMachine(machine, share)
        centred = _centred(self._problem, machine, C, self._rows, self._signs, self._watch)
        return NuMachine(centred, nu)

    def _search(self, nu: float, C: float, tol: float, least_step: float) -> float:
        """Take secant steps, or bisect where they make no headway. Returns the C to try next."""
        low, high = 0.0, math.inf
        steps = [math.inf, math.inf]
        while True:
            share = self._try(C, tol)
            # A formula that has no value somewhere is refused later, by `check_values`.
            if math.isclose(share, nu, rel_tol=_ROUNDING) or math.isnan(share):
                return C
            low, high = (C, high) if share > nu else (low, C)
            proposed = self._next_C(nu)
            is_slow = _distance(proposed, C) > steps[-2] / 2
            if low > 0 and high < math.inf and (is_slow or not low < proposed < high):
                proposed = math.sqrt(low * high)
            steps.append(_distance(proposed, C))
            if steps[-1] <= least_step:
                return proposed
            C = proposed

    def _next_C(self, nu: float) -> float:
        """Return the C at which the line through the last two trials meets ν."""
        if not self._trials:
            return 1.0
        older, last = self._trials[0], self._trials[-1]
        if (last.share - older.share) * (last.C - older.C) >= 0:  # it does not fall
            stride = _distance(older.C, last.C) * 4 or math.log(_STRIDE) / 2
            step = math.copysign(stride, last.share - nu)
        elif _distance(older.C, last.C) < _NEAR:  # the share is piecewise linear in 1 / C
            along = (nu - last.share) / (older.share - last.share)
            step = -math.log(max(1 + along * (last.C / older.C - 1), 1 / _STRIDE))
        else:  # and on the whole more like a power of C
            along = math.log(nu / last.share) / math.log(older.share / last.share)
            step = along * math.log(older.C / last.C)
        step = min(max(step, -math.log(_STRIDE)), math.log(_STRIDE))
        return min(max(last.C * math.exp(step), _LEAST_C), _MOST_C)

    def _try(self, C: float, tol: float) -> float:
        """Fit the machine of this C, and return its share."""
        scaled = self._problem._replace(costs=C * self._problem.costs, tol=tol)
        if self._trials and self._problem.kernel.definite:
            machine = fit_hinge(scaled, self._sides[None], self._watch, self._start(C))
        else:
            machine = fit_hinge(scaled, self._sides[None], self._watch)
        share = float(np.abs(machine.coef).sum() / (C * self._weights.sum()))
        self._trials = [*(t for t in self._trials if t.C != C), _Trial(C, share, machine)][-2:]
        return share

    def _start(self, C: float) -> Starts:
        """Return the coefficients from which to fit the machine of this C.

        Near the root they lie on the line through the last two trials, and so have the share ν. The
        search ends when the solver finds nothing in them to improve.
        """
        older, last = self._trials[0], self._trials[-1]
        coef = np.zeros(len(self._problem.labels))
        coef[last.machine.rows] = last.machine.coef
        if last.machine.bounded.any():
            coef *= C / last.C
        is_near = _distance(older.C, last.C) < _NEAR and _distance(C, last.C) < _NEAR
        if last.machine.bounded.any() and is_near and older.C != last.C:
            along = (1 / C - 1 / last.C) / (1 / older.C - 1 / last.C)
            coef *= 1 - along
            coef[older.machine.rows] += along * C / older.C * older.machine.coef
        bounds = C * self._weights
        alphas = np.clip(self._signs * coef[self._rows], 0, bounds)
        alphas = np.where(alphas > (1 - _ROUNDING) * bounds, bounds, alphas)
        return Starts(np.array([0, len(alphas)]), self._rows, self._signs * alphas)


def _distance(C: float, other: float) -> float:
    return abs(math.log(C / other))


def _centred(
    problem: Problem, machine: Machines, C: float, rows: Ints, signs: Floats, watch: Watch
) -> Machines:
    """Where a side has no free vector, a range of C has this ν. Return its middle machine."""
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
