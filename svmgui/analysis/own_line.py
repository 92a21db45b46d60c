"""Any line, judged by the objective that a linear machine minimises. All is in scaled units."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.analysis.formula import shown_weights
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.losses import LossInfo
from svmgui.core.model import Model
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.language import refused

_BISECTIONS = 64


class Trial(NamedTuple):
    """The line f(p) = w . p + bias, with how well it does in a contest."""

    w: Floats
    bias: float
    wrong: Flags  # for each of the contest's points
    objective: float  # infinite if the margin is hard and the line does not separate

    @property
    def norm(self) -> float:
        """The length of w."""
        return float(np.hypot(*self.w))

    @property
    def width(self) -> float:
        """The width of the street, 2/‖w‖. It is 0 for a line that fails a hard margin."""
        if math.isinf(self.objective):
            return 0.0
        return 2 / self.norm if self.norm else math.inf


class Contest(NamedTuple):
    """One machine's problem, at which any line can be tried."""

    points: Floats  # (n, 2)
    targets: Floats  # y, +1 or -1
    costs: Floats | None  # None for a hard margin
    loss: LossInfo

    def trial(self, w: Floats, bias: float) -> Trial:
        """Judge this very w and bias. Under a hard margin, they must leave the street empty."""
        margins = self.targets * (self.points @ w + bias)
        wrong = margins <= 0
        if self.costs is None:
            penalty = math.inf if wrong.any() else 0.0
        else:
            penalty = float(self.costs @ self.loss.value(margins))
        return Trial(w, bias, wrong, float(w @ w) / 2 + penalty)

    def line_through(self, first: Floats, second: Floats, norm: float | None = None) -> Trial:
        """Judge the line through two points, with the best choice of its +1 side and of ‖w‖.

        If a `norm` is given, w is that long, and points to the right of the way from `first`.
        """
        across, up = second - first
        if not (length := math.hypot(across, up)):
            raise refused("The two handles of your line are at the same place.")
        normal = np.array([-up, across]) / length
        if norm:
            return self.trial(-norm * normal, norm * float(normal @ first))
        distances = self.targets * ((self.points - first) @ normal)
        support = np.sign(distances).sum() if self.costs is None else self.costs @ distances
        side = -1 if support < 0 else 1
        w = side * normal * self._best_norm(side * distances)
        return self.trial(w, -float(w @ first))

    def _best_norm(self, distances: Floats) -> float:
        """The objective is convex in ‖w‖, so bisect for where its slope turns positive."""
        if self.costs is None:
            return 1 / distances.min() if distances.min() > 0 else 1.0
        pulls = self.costs * distances
        low = 0.0
        high = math.sqrt(2 * self.costs.sum())  # there ½‖w‖² alone costs as much as w = 0 does
        for _ in range(_BISECTIONS):
            norm = (low + high) / 2
            if norm + pulls @ self._loss_slope(norm * distances) < 0:
                low = norm
            else:
                high = norm
        return high

    def _loss_slope(self, margins: Floats) -> Floats:
        if self.loss.slopes is None:
            return np.where(margins < 1, -1.0, 0.0)
        slope, _ = self.loss.slopes(margins)
        return slope


def contest_of(model: Model, data: Dataset, m: int) -> Contest:
    """Gather machine m's points and their costs."""
    sides = model.machines.sides[m]
    rows = data.members(sides)
    return Contest(
        model.scaling.apply(data.X[rows]).T,
        np.where(data.labels[rows] == sides[0], 1.0, -1.0),
        None if model.settings.is_hard else data.machine_costs(model, m)[rows],
        model.settings.loss_info,
    )


def best_trial(contest: Contest, model: Model, m: int) -> Trial:
    """Judge the line of the linear machine m itself, before any threshold was moved."""
    weights = shown_weights(model.shifted(0.0), m)
    assert weights is not None
    return contest.trial(np.array([weights[1, 0], weights[0, 1]]), float(weights[0, 0]))
