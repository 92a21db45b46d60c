"""Machines with the logistic or the squared loss, by Newton's method on the primal.

With K = G' S G (see `low_rank.py`) a machine is linear in the features G: f = w . G + b, and
minimises w' S w / 2 + sum_i C_i loss(y_i f_i). At the optimum coef_i = -C_i y_i loss'(y_i f_i), so
every point has a coefficient: there are no support vectors.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import kernel_reach, typical_reach
from svmgui.core.losses import LOSSES
from svmgui.core.machines import REST, Machines, Sources, join, one_machine
from svmgui.core.solvers.smooth.low_rank import factorise
from svmgui.core.solvers.problem import Problem, machine_rows
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.compiled import compiled
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.simd import sigmoid
from svmgui.runtime.watch import Watch

MAX_SMOOTH_POINTS = 50_000
_MAX_STEPS = 1000


class _Features(NamedTuple):
    """The points of one or more machines, as features in which f is linear."""

    rows: Ints
    design: Floats  # G, and a row of ones for the bias
    signs: Floats  # S, and 0 for the unpenalised bias
    reach: Floats
    costs_hessian: Floats  # every machine on these points starts with a multiple of it


@single_threaded()
def fit_smooth(problem: Problem, sides: Ints, loss: str, watch: Watch) -> Machines:
    """One machine for each row of `sides`."""
    n = len(problem.x1)
    if n > MAX_SMOOTH_POINTS:
        raise SvmguiError(
            f"The {loss} loss takes at most {MAX_SMOOTH_POINTS:,} points, and there are {n:,}."
        )
    points = np.array([problem.x1, problem.x2])

    def features_for(pair: Ints) -> _Features:
        return _features(problem, machine_rows(problem.groups, pair), watch)

    shared = features_for(sides[0]) if sides[0, 1] == REST else None

    def fit(pair: Ints) -> Machines:
        features = shared or features_for(pair)
        labels, (x1, x2) = problem.labels[features.rows], points.take(features.rows, axis=1)
        targets, costs = np.where(labels == pair[0], 1.0, -1.0), problem.costs[features.rows]
        coef, bias = _minimise(features, targets, costs, loss, problem.tol, watch)

        # The verdict comes from the true kernel, not from its factor.
        sums = np.zeros(len(coef))
        watch.count(add_kernel_sum(problem.kernel, Sources(x1, x2, coef), x1, x2, sums, watch.stop))
        slope = _slopes(loss, targets * (sums + bias))[0]
        converged = np.abs(coef / costs + targets * slope).max() <= problem.tol
        noise = min(1e-14 * np.abs(coef) @ features.reach * features.reach.max(), 1e-6)
        norm = float(coef @ sums) if np.abs(sums).max() > noise else 0.0
        bias = bias if abs(bias) > noise else 0.0
        return one_machine(pair, features.rows, points, coef, coef != coef, bias, norm, converged)

    return join(watch.map(fit, list(sides), quick=n < 400))


def _features(problem: Problem, rows: Ints, watch: Watch) -> _Features:
    x1, x2 = problem.x1[rows], problem.x2[rows]
    reach = kernel_reach(problem.kernel, x1, x2)
    typical = typical_reach(reach)
    error = min(0.1 * problem.tol / (problem.costs.max() * len(rows) ** 0.5), 1e-6 * typical**2)
    errors = np.maximum(error, 1e-14 * np.maximum(reach, typical) ** 2)
    factor, signs = factorise(problem.kernel, x1, x2, errors, watch)
    design = np.vstack([factor, np.ones(len(rows))])
    hessian = _weighted_gram(design, problem.costs[rows], watch)
    return _Features(rows, design, np.append(signs, 0.0), reach, hessian)


def _minimise(
    features: _Features, targets: Floats, costs: Floats, loss: str, tol: float, watch: Watch
) -> tuple[Floats, float]:
    """The coefficients and the bias.

    An indefinite kernel has no minimum, only stationary points. The squared loss's is one Newton
    step away. For the logistic loss, the weights with S = -1 are held while the others are
    minimised, and then set to their own stationary values, in turn, until nothing moves.
    """
    is_quadratic = LOSSES[loss].is_quadratic
    held = (features.signs < 0) & (not is_quadratic)
    moving = features.design[~held] if held.any() else features.design
    fixed = features.design[held]
    penalty = features.signs[~held]
    w, f = np.zeros(len(moving)), np.zeros(len(targets))
    offset = np.zeros(len(targets))  # what the held weights add to f
    for steps in range(_MAX_STEPS):
        watch.check()
        slope, curvature = _slopes(loss, targets * f)
        coef, curvature = -costs * targets * slope, costs * (curvature + 1e-14)
        if steps == 0 and not len(fixed):
            hessian = features.costs_hessian * (curvature[0] / costs[0])
        else:
            hessian = _weighted_gram(moving, curvature, watch)
        hessian.flat[:: len(w) + 1] += penalty
        try:
            step = np.linalg.solve(hessian, moving @ coef - penalty * w)
        except np.linalg.LinAlgError:
            break
        change = step @ moving
        coef -= curvature * change
        # Convergence is quadratic: after a step this small, far less than tol is left.
        last = is_quadratic or np.abs(change).max() < 0.3 * tol**0.5
        rise, bend = float(step @ (penalty * w)), float(step @ (penalty * step))
        length = 1.0
        if not last:
            length = _LINE_SEARCHES[loss](targets * f, targets * change, costs, rise, bend)
        w, f = w + length * step, f + length * change
        if last:
            shift = -(fixed @ coef) @ fixed - offset
            if np.abs(shift).max() < tol:
                break
            f, offset = f + shift, offset + shift
    return coef, float(w[-1])


def _slopes(loss: str, z: Floats) -> tuple[Floats, Floats]:
    slopes = LOSSES[loss].slopes
    assert slopes is not None
    return slopes(z)


def _weighted_gram(design: Floats, weights: Floats, watch: Watch) -> Floats:
    """design diag(weights) design', in pieces that are small enough to cancel between."""
    total, size = np.zeros((len(design), len(design))), max(10**9 // len(design) ** 2, 256)
    for start in range(0, len(weights), size):
        watch.check()
        part = design[:, start : start + size] * np.sqrt(weights[start : start + size])
        total += part @ part.T
    watch.count(design.size * (2.0 + 0.03 * len(design)) + 60.0 * len(weights))
    return total


@compiled
def _logistic_length(z: Floats, change: Floats, costs: Floats, rise: float, bend: float) -> float:
    """Where the logistic objective stops falling. `rise` and `bend` are the penalty's slopes."""
    low, high, length = 0.0, 64.0, 1.0
    for _ in range(40):
        slope, curvature = rise + length * bend, bend + 1e-300
        for i in range(len(z)):
            wrong = sigmoid(-z[i] - length * change[i])
            slope -= costs[i] * change[i] * wrong
            curvature += costs[i] * change[i] ** 2 * wrong * (1 - wrong)
        if abs(slope) <= 0.02 * length * curvature:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        length -= slope / curvature
        length = length if low < length < high else (low + high) / 2
    return length


_LINE_SEARCHES = {"logistic": _logistic_length}  # a quadratic loss needs none
