"""C and ν: the range in which each matters, the one that matches the other, and ν's bounds."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.analysis.inspection import inspect
from svmgui.core.fitting.axes.choose import on_one_plane
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.nu import largest_nu
from svmgui.core.fitting.training import problem_of
from svmgui.core.kernels import kernel_matrix
from svmgui.core.machines import machine_sides
from svmgui.core.model import Model
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.core.tournament import duel_settings
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

_LEAST_NU = 1e-6  # that the settings take
_JUST_BELOW = 0.94  # so that rounding to two digits cannot cross the limit
LEAST_POWER = -9  # of ten, that C can be
MOST_POWER = 12
_FEWEST_POWERS = 6  # in the range of C
_SAMPLE = 200  # points, on which a kernel's scale is measured


class Shares(NamedTuple):
    """Shares of one machine's points, each counted by its weight: errors <= nu <= support."""

    errors: float  # inside the margin, or on the wrong side
    nu: float
    support: float


def shares_of(model: Model, data: Dataset, m: int, watch: Watch | None = None) -> Shares:
    """Return the shares of machine m, whose loss is the hinge. Under C, `nu` is the matching ν."""
    found = inspect(model, data, m, watch)
    weights = data.unit_costs(model.settings)[found.rows]
    return Shares(
        errors=float(np.average(found.slack > 0, weights=weights)),
        nu=model.settings.nu or _machine_nu(model, data, m),
        support=float(np.average(found.alpha > 0, weights=weights)),
    )


def nu_limit(data: Dataset, settings: Settings, sides: Ints) -> float:
    """Return the largest ν that the machine between these sides allows."""
    return float(largest_nu(data.labels, data.unit_costs(settings), sides[None])[0])


def highest_nu(data: Dataset, settings: Settings) -> float:
    """Return the largest ν that every machine allows, rounded down."""
    classes = len(data.classes)
    every = machine_sides(classes, settings.strategy_for(classes).is_pairwise)
    top = float(largest_nu(data.labels, data.unit_costs(settings), every).min())
    unit = _third_digit(top)
    return max(float(f"{math.floor(top / unit + 1e-10) * unit:.3g}"), _LEAST_NU)


def matching_nu(model: Model, data: Dataset) -> float:
    """Return the ν that keeps a machine as it is. Of several the largest: less may be refused."""
    each = [max(_machine_nu(model, data, m), _LEAST_NU) for m in range(len(model.machines.bias))]
    if not model.machines.bounded.any():  # a hard margin holds for every smaller ν, and no larger
        return max(float(f"{_JUST_BELOW * min(each):.2g}"), _LEAST_NU)
    nu = max(each)
    unit = _third_digit(nu)
    return min(float(f"{math.ceil(nu / unit) * unit:.3g}"), highest_nu(data, model.settings))


def matching_C(model: Model, data: Dataset) -> float:
    """Return the C that keeps a machine as it is, or the median if there are several machines."""
    C = np.median([data.machine_C(model, m) for m in range(len(model.machines.bias))])
    return float(f"{np.clip(C, 1e-9, 1e12):.3g}")


def _machine_nu(model: Model, data: Dataset, m: int) -> float:
    """Return machine m's ν. If no α is at its bound, C counts as lowered until one is."""
    machines = model.machines
    weights = data.unit_costs(model.settings)
    alphas = np.abs(machines.coef[machines.span(m)])
    if not alphas.any():
        return 0.0
    least_C = (alphas / weights[machines.rows[machines.span(m)]]).max()
    return float(alphas.sum() / (least_C * weights[data.members(machines.sides[m])].sum()))


def _third_digit(value: float) -> float:
    """Return what a 1 in the value's third significant place is worth."""
    return 10.0 ** (math.floor(math.log10(value)) - 2)


def cost_powers(data: Dataset, settings: Settings) -> tuple[int, int]:
    """The powers of ten between which C matters: from where the margin holds nearly all the
    points, to where it is nearly hard. They follow the points' variance in feature space.
    """
    gram = sample_gram(data, settings)
    variance = abs(gram.diagonal().mean() - gram.mean())
    size = variance * data.unit_costs(settings).mean()
    unit = -math.log10(size) if 0 < size < math.inf else 0.0
    low = round(unit - math.log10(len(data.X)))
    low = min(max(low, LEAST_POWER), MOST_POWER - _FEWEST_POWERS + 1)
    return low, min(max(round(unit) + 3, low + _FEWEST_POWERS - 1), MOST_POWER)


def sample_gram(data: Dataset, settings: Settings) -> Floats:
    """Return the kernel's matrix on an even sample of the scaled points."""
    if data.has_duels:
        data, settings = on_one_plane(data), duel_settings(settings)
    problem = problem_of(data, settings, scaling_for(settings.standardize, data.X, data.weights))
    rows = np.arange(0, len(data.X), len(data.X) // _SAMPLE + 1)
    x1, x2 = problem.x1[rows], problem.x2[rows]
    return kernel_matrix(problem.kernel, x1, x2, x1, x2)
