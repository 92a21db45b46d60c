"""One machine's problem, with all of its solutions: w is unique, but α and b need not be."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmgui.analysis.figures import denoised, number
from svmgui.analysis.inspection import inspect
from svmgui.analysis.teaching.own_line import Contest, contest_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.runtime.arrays import Flags, Floats

EPSILON = 1e-6  # of f: what the solver may leave, which is far less than any slip of the pen


class Verdict(NamedTuple):
    """Whether an answer is right, and a few sentences on why."""

    is_right: bool
    text: str


def shown(value: float) -> str:
    """A number in a verdict."""
    return number(denoised(value), 3)


@dataclass(frozen=True, eq=False)
class SolvedProblem:
    """Arrays have an entry for each of the machine's points."""

    model: Model
    contest: Contest
    names: list[str]  # what follows the word "point"
    costs: Floats  # infinite under a hard margin
    alpha: Floats  # one solution
    products: Floats  # w·φ(x), which is f without b

    @property
    def targets(self) -> Floats:
        """y."""
        return self.contest.targets

    @cached_property
    def gram(self) -> Floats:
        """K of every two points."""
        x1, x2 = np.ascontiguousarray(self.contest.points.T)
        return kernel_matrix(self.model.kernel, x1, x2, x1, x2)

    @property
    def support(self) -> Flags:
        """Where `alpha` is not 0."""
        return self.alpha > EPSILON * self.alpha.max()

    @cached_property
    def biases(self) -> tuple[float, float]:
        """The least and the greatest b: α < C needs y·f ≥ 1, and α > 0 needs y·f ≤ 1."""
        onto_margin = self.targets - self.products
        is_short = self.alpha < self.costs * (1 - EPSILON)
        is_positive = self.targets > 0
        floors = onto_margin[np.where(is_positive, is_short, self.support)]
        ceilings = onto_margin[np.where(is_positive, self.support, is_short)]
        return float(floors.max()), float(ceilings.min())

    @property
    def has_one_bias(self) -> bool:
        """Whether b is unique."""
        least, greatest = self.biases
        return greatest - least < EPSILON

    @cached_property
    def margins(self) -> Floats:
        """y·f, under the middle b."""
        return self.targets * (self.products + sum(self.biases) / 2)

    @property
    def outside(self) -> Flags:
        """The points beyond their margin, whose α is 0 in every solution."""
        return self.margins > 1 + EPSILON

    @property
    def inside(self) -> Flags:
        """The points short of their margin, whose α is C in every solution."""
        return (self.margins < 1 - EPSILON) & np.isfinite(self.costs)

    def weights(self, alpha: Floats) -> Floats:
        """w = Σαyx, if the kernel is linear."""
        return (alpha * self.targets) @ self.contest.points

    def has_solution_within(self, low: Floats, high: Floats) -> bool:
        """Whether some α between these bounds meets the KKT conditions."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        unit = self.alpha.max()  # the tolerances below are shares of it
        low = np.maximum(low, np.where(self.inside, self.costs, 0.0)) / unit
        high = np.minimum(high, np.where(self.outside, 0.0, self.costs)) / unit
        if (low > high + EPSILON).any():
            return False
        # It must give the same w·φ(x) at every point, and Σαy = 0.
        effects = np.vstack([self.gram / (np.abs(self.gram).max() or 1), np.ones(len(low))])
        effects = effects * self.targets
        wanted = effects @ self.alpha / unit
        same = LinearConstraint(effects, wanted - EPSILON, wanted + EPSILON)
        bounds = Bounds(np.minimum(low, high), high)
        return bool(milp(np.zeros(len(low)), constraints=same, bounds=bounds).success)


def problem_for(model: Model, data: Dataset, m: int, names: list[str]) -> SolvedProblem:
    """Of machine m, which has the hinge loss and is solved to well below EPSILON."""
    found = inspect(model, data, m)
    products = found.f - model.machines.bias[m]
    return SolvedProblem(
        model, contest_of(model, data, m), names, found.costs, found.alpha, products
    )
