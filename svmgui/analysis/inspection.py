"""One machine in the textbook's terms: what it makes of each point, and its objectives."""

import math
from dataclasses import dataclass

import numpy as np

from svmgui.analysis.formula import shown_weights
from svmgui.analysis.rounding import is_residue
from svmgui.core.duels import duel_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import kernel_matrix
from svmgui.core.losses import LossInfo, hinge
from svmgui.core.model import Model
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import later
from svmgui.runtime.watch import Watch

ROLES = (
    later("outside the margin"),
    later("on the margin"),
    later("inside the margin"),
    later("misclassified"),
)
OUTSIDE, ON_MARGIN, INSIDE, MISCLASSIFIED = range(len(ROLES))
_LEAST_GAP = 1e-6  # of the primal: below it, the two objectives agree to six digits
_AT_A_BOUND = 1e-5  # of C: the search for ν's C may stop just where an α leaves a bound
_VECTORS_FOR_A_SIZE = 50


@dataclass(frozen=True, eq=False)
class Inspection:
    """One machine's numbers. Each array has an entry for each point that it learns from."""

    rows: Ints
    targets: Floats  # y, +1 or -1
    alpha: Floats
    costs: Floats  # each point's C: with its weights, and under ν as it has turned out
    is_free: Flags  # 0 < α < C
    f: Floats  # the machine's value, which under Weston-Watkins is its class's score
    other_score: Floats | None  # under Weston-Watkins, the score that f is measured against
    duel: Floats  # what has the boundary at 0 and the margins at ±1: f, or (f - other_score) / 2
    duel_norm: Floats | float  # the length of the duel's own w
    roles: Ints  # indices into ROLES
    norm: float  # ||w||, or NaN if the kernel has none
    loss: float  # the sum over every duel in the problem, each times its point's class weight
    primal: float
    dual: float
    gap: float  # primal - dual, or 0 if that is below the solver's accuracy

    @property
    def functional_margin(self) -> Floats:
        """y times the duel: 1 on the point's margin, and negative on the wrong side."""
        return self.targets * self.duel

    @property
    def geometric_margin(self) -> Floats:
        """The signed distance from the boundary in feature space. NaN where w = 0."""
        return self.functional_margin / np.where(self.duel_norm, self.duel_norm, math.nan)

    @property
    def slack(self) -> Floats:
        """The hinge loss, and exactly 0 for a point on or outside its margin."""
        return np.where(self.roles >= INSIDE, hinge(self.functional_margin), 0.0)


def norm_of(model: Model, m: int) -> float:
    """Return machine m's ||w||: 0 if below the solver's accuracy, NaN if the kernel has no norm."""
    square = model.machines.norm[m]
    if (weights := shown_weights(model, m)) is not None:
        weights[0, 0] = 0.0
        is_flat = not weights.any()
    else:  # ||w|| times the root of the kernel's size bounds f - b
        terms = model.machines.terms(m)
        x1 = terms.x1[:_VECTORS_FOR_A_SIZE]
        x2 = terms.x2[:_VECTORS_FOR_A_SIZE]
        size = np.abs(kernel_matrix(model.kernel, x1, x2, x1, x2)).max(initial=1)
        is_flat = bool(is_residue(math.sqrt(abs(square) * size), np.abs(terms.coef).sum() * size))
    if is_flat:
        return 0.0
    return math.sqrt(square) if square >= 0 else math.nan


def inspect(model: Model, data: Dataset, m: int, watch: Watch | None = None) -> Inspection:
    """Find machine m's numbers at its optimum, wherever the threshold has been moved to.

    Under Weston-Watkins, class m duels with a point's own class (or for m's own points, with
    their closest rival), and the loss and the objectives are those of the whole problem.
    """
    model = model.shifted(0.0)
    machines = model.machines
    settings = model.settings
    rows = data.members(machines.sides[m])
    labels = data.labels[rows]
    targets = np.where(labels == machines.sides[m, 0], 1.0, -1.0)
    coef = np.zeros(len(data.labels))
    bounded = np.zeros(len(data.labels), bool)
    span = machines.span(m)
    coef[machines.rows[span]] = machines.coef[span]
    bounded[machines.rows[span]] = machines.bounded[span]
    alpha = coef[rows] * targets + 0.0
    costs = data.machine_costs(model, m)[rows]
    is_free = (alpha > 0) & ~bounded[rows]
    if settings.nu is not None:
        alpha[alpha < _AT_A_BOUND * costs] = 0.0
        is_free &= (alpha > 0) & (alpha < (1 - _AT_A_BOUND) * costs)
    norm = norm_of(model, m)

    duel_norm: Floats | float
    if model.strategy.is_joint:
        scores = model.values(data.X, watch)
        rivals = np.delete(np.arange(len(scores)), m)
        others = np.where(targets > 0, rivals[scores[rivals].argmax(axis=0)], labels)
        f = scores[m]
        other_score = scores[others, rows]
        duel = duel_of(f, other_score)
        products = (scores - machines.bias[:, None]) @ coef  # of each class's w with m's
        with np.errstate(invalid="ignore"):
            duel_norm = np.sqrt(machines.norm[m] + machines.norm - 2 * products)[others] / 2
        duels = duel_of(scores[labels, rows], scores)
        cost = _total(costs, hinge(duels).sum(axis=0) - 1)  # less the duel with itself
        penalty = machines.norm.sum() / 2
        primal, dual = penalty + 2 * cost, np.abs(machines.coef).sum() - penalty
    else:
        f = duel = model.values(data.X[rows], watch, np.array([m]))[0]
        other_score = None
        duel_norm = norm
        cost = _total(costs, settings.loss_info.value(targets * f))
        primal, dual = objectives(settings.loss_info, machines.norm[m], costs, alpha, targets * f)

    z = targets * duel
    inside = z < 1 - settings.tol
    roles = np.where(inside, INSIDE, np.where(z > 1 + settings.tol, OUTSIDE, ON_MARGIN))
    if settings.loss_info.has_support_vectors:
        # A free vector is on its margin, however f was rounded.
        roles[is_free] = ON_MARGIN
    roles[(duel > 0) != (targets > 0)] = MISCLASSIFIED
    return Inspection(
        rows=rows,
        targets=targets,
        alpha=alpha,
        costs=costs,
        is_free=is_free,
        f=f,
        other_score=other_score,
        duel=duel,
        duel_norm=duel_norm,
        roles=roles,
        norm=norm,
        loss=cost / data.machine_C(model, m),
        primal=float(primal),
        dual=float(dual),
        gap=_gap(float(primal), float(dual), settings.tol),
    )


def objectives(
    loss: LossInfo, norm: float, costs: Floats, alpha: Floats, z: Floats
) -> tuple[float, float]:
    """Return the primal and the dual objective, from `norm` = ||w||² and z = y f."""
    gain = loss.dual_gain(alpha, costs).sum()
    return norm / 2 + _total(costs, loss.value(z)), float(gain - norm / 2)


def _gap(primal: float, dual: float, tol: float) -> float:
    """No true gap is negative: a slightly negative one comes of constraints met only to `tol`."""
    gap = primal - dual
    return 0.0 if -tol * abs(primal) <= gap <= _LEAST_GAP * abs(primal) else gap


def _total(costs: Floats, losses: Floats) -> float:
    """Sum the losses, each times its cost. A hard margin has no loss term, and gives 0."""
    return float(costs @ losses) if np.isfinite(costs).all() else 0.0
