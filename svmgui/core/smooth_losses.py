"""Machines with the logistic or the squared loss, by Newton's method on the primal.

With K = G' S G (see `low_rank.py`) a machine is linear in the features G: f = w . G + b, and
minimises w' S w / 2 + sum_i C_i loss(y_i f_i). At the optimum coef_i = -C_i y_i loss'(y_i f_i), so
every point has a coefficient: there are no support vectors.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.arrays import Floats, Ints
from svmgui.core.errors import SvmguiError
from svmgui.core.hinge import Training
from svmgui.core.kernels import kernel_bound
from svmgui.core.losses import loss_slopes, loss_value
from svmgui.core.low_rank import factorise
from svmgui.core.machines import REST, Machines, join, one_machine
from svmgui.core.sums import Sources, add_kernel_sum
from svmgui.core.watch import Watch

MAX_SMOOTH_POINTS = 50_000
_MAX_STEPS = 400


class _Features(NamedTuple):
    rows: Ints
    design: Floats  # G, and a row of ones for the bias
    signs: Floats  # S, and 0 for the unpenalised bias
    bound: float


def fit_smooth(training: Training, sides: Ints, loss: str, watch: Watch) -> Machines:
    n = len(training.x)
    if n > MAX_SMOOTH_POINTS:
        raise SvmguiError(
            f"The {loss} loss takes at most {MAX_SMOOTH_POINTS:,} points, and there are {n:,}."
        )
    points = np.array([training.x, training.y])
    shared = _features(training, np.arange(n), watch) if sides[0, 1] == REST else None

    def fit(pair: Ints) -> Machines:
        members = (training.labels == pair[0]) | (training.labels == pair[1])
        features = shared or _features(training, np.flatnonzero(members), watch)
        labels, (x, y) = training.labels[features.rows], points.take(features.rows, axis=1)
        targets, costs = np.where(labels == pair[0], 1.0, -1.0), training.costs[labels]
        coef, bias = _minimise(features, targets, costs, loss, training.tol, watch)

        # The verdict comes from the true kernel, not from its factor.
        sums = np.zeros(len(coef))
        add_kernel_sum(training.kernel, Sources(x, y, coef), x, y, sums, watch.stop)
        slope = loss_slopes(loss, targets * (sums + bias))[0]
        converged = np.abs(coef / costs + targets * slope).max() <= training.tol
        noise = min(1e-14 * np.abs(coef).sum() * features.bound, 1e-6)
        norm = coef @ sums if np.abs(sums).max() > noise else 0.0
        bias = bias if abs(bias) > noise else 0.0
        return one_machine(pair, features.rows, points, coef, coef != coef, bias, norm, converged)

    # The matrix products already use every core.
    return join([machine for pair in sides for machine in watch.map(fit, [pair], quick=True)])


def _features(training: Training, rows: Ints, watch: Watch) -> _Features:
    x, y = training.x[rows], training.y[rows]
    bound = kernel_bound(training.kernel, x, y)
    error = min(1e-2 * training.tol / (training.costs.max() * len(rows) ** 0.5), 1e-8 * bound)
    factor, signs = factorise(training.kernel, x, y, max(error, 1e-14 * bound), watch)
    return _Features(rows, np.vstack([factor, np.ones(len(rows))]), np.append(signs, 0.0), bound)


def _minimise(
    features: _Features, targets: Floats, costs: Floats, loss: str, tol: float, watch: Watch
) -> tuple[Floats, float]:
    """The coefficients and the bias.

    An indefinite kernel has no minimum, only stationary points. The squared loss's is one Newton
    step away. For the logistic loss, the weights with S = -1 are held while the others are
    minimised, and then set to their own stationary values, in turn, until nothing moves.
    """
    _, design, signs, _ = features
    held = (signs < 0) & (loss == "logistic")
    moving, penalty = design[~held] if held.any() else design, signs[~held]
    w, f = np.zeros(len(moving)), np.zeros(len(targets))
    offset = np.zeros(len(targets))  # what the held weights add to f

    def objective(w: Floats, f: Floats) -> float:
        return float(w @ (penalty * w) / 2 + costs @ loss_value(loss, targets * f))

    for _ in range(_MAX_STEPS):
        watch.check()
        slope, curvature = loss_slopes(loss, targets * f)
        coef, curvature = -costs * targets * slope, costs * (curvature + 1e-14)
        weighted = moving * np.sqrt(curvature)
        hessian = weighted @ weighted.T + np.diag(penalty)
        try:
            step = np.linalg.solve(hessian, moving @ coef - penalty * w)
        except np.linalg.LinAlgError:
            break
        change = step @ moving
        length, before = 1.0, objective(w, f)
        while loss == "logistic" and length > 1e-9:
            if objective(w + length * step, f + length * change) <= before * (1 + 1e-12):
                break
            length /= 2
        w, f = w + length * step, f + length * change
        coef -= length * curvature * change
        if loss == "squared" or np.abs(change).max() < (0.1 if held.any() else tol):
            shift = -(design[held] @ coef) @ design[held] - offset
            if loss == "squared" or max(np.abs(shift).max(), np.abs(change).max()) < tol:
                break
            f, offset = f + shift, offset + shift
    return coef, float(w[-1])
