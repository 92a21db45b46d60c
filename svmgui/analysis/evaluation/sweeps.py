"""Telling values of C, γ, ν or the degree, from under- to overfitting.

They never depend on the swept setting's present value, so adopting one leaves them as they are.
"""

import math
from dataclasses import replace

import numpy as np

from svmgui.analysis.nu import nu_limit
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.pipeline import scale_gamma
from svmgui.core.fitting.training import problem_of, train
from svmgui.core.kernels import kernel_matrix
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings, conflict
from svmgui.runtime.arrays import Floats
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused
from svmgui.runtime.watch import Watch

LEAST_POWER = -9  # of ten, that C can be
MOST_POWER = 12
_VALUES = 6
_FEW_POINTS = 1000  # a trial fit of so many takes no time
_SAMPLE = 200  # points, on which a kernel's scale is measured
_BUMP_GAMMAS = (0.01, 0.1, 0.5, 2, 10, 100)  # for points of unit spread
_PRODUCT_GAMMAS = (0.01, 0.03, 0.1, 0.5, 1, 3)  # beyond these, γ x·z swamps r


def cost_powers(data: Dataset, settings: Settings) -> tuple[int, int]:
    """The powers of ten between which C matters: from where the margin holds nearly all the
    points, to where it is nearly hard. They follow the points' variance in feature space.
    """
    gram = _sample_gram(data, settings)
    variance = abs(gram.diagonal().mean() - gram.mean())
    size = variance * data.unit_costs(settings).mean()
    unit = -math.log10(size) if 0 < size < math.inf else 0.0
    low = round(unit - math.log10(len(data.X)))
    low = min(max(low, LEAST_POWER), MOST_POWER - _VALUES + 1)
    return low, min(max(round(unit) + 3, low + _VALUES - 1), MOST_POWER)


def _costs(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    """They end where the margin turns hard, since all beyond that look the same."""
    low, high = cost_powers(data, settings)
    if settings.loss_info.has_support_vectors and len(data.X) <= _FEW_POINTS:
        machines = train(data, replace(settings, C=10.0**high, nu=None), watch).machines
        if len(machines.coef) and not machines.bounded.any():
            weights = data.unit_costs(settings)[machines.rows]
            hard = math.ceil(math.log10((np.abs(machines.coef) / weights).max()))
            high = min(max(hard, low + 3), high)
    halves = np.rint(np.linspace(2 * low, 2 * high, _VALUES)).astype(int).tolist()
    return [float(f"{3 if half % 2 else 1}e{half // 2}") for half in halves]


def _gammas(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    _require("gamma", settings)
    power = float(np.clip(math.log10(2 * scale_gamma(data, settings)), -90, 90))
    is_typed = "formula" in settings.kernel_parameters
    if is_typed:  # its γ may multiply a length, or a length squared

        def contrast(power: float) -> float:
            gram = _sample_gram(data, replace(settings, gamma=10**power))
            return float(gram.std() / (np.abs(gram).max() or 1.0))

        power = max(power, power / 2, key=contrast)
    usual = _BUMP_GAMMAS if is_typed or settings.kernel_info.is_local else _PRODUCT_GAMMAS
    return [float(f"{gamma}e{round(power)}") for gamma in usual]


def _degrees(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    _require("degree", settings)
    return [1, 2, 3, 4, 6, 9]


def _nus(data: Dataset, settings: Settings, watch: Watch) -> list[float]:
    """From what the smallest class allows, down to the ν that a nearly hard margin has."""
    if reason := conflict(settings.strategy, settings.loss, settings.C, nu=0.5):
        raise SvmguiError(reason)
    _, power = cost_powers(data, settings)
    C = 10.0**power
    machines = train(data, replace(settings, C=C, nu=None), watch).machines
    weights = data.unit_costs(settings)
    highest = 1.0
    lowest = 0.0
    for m, sides in enumerate(machines.sides):
        rows = data.members(sides)
        highest = min(highest, nu_limit(data, settings, sides))
        alphas = np.abs(machines.coef[machines.span(m)]).sum()
        lowest = max(lowest, alphas / (C * weights[rows].sum()))
    if lowest > 0.99 * highest:
        raise refused(
            "There is no range of ν to compare: the classes' sizes allow up to {highest:.2g}, "
            "and their overlap under this kernel needs at least {lowest:.2g}.",
            highest=highest,
            lowest=lowest,
        )
    top = highest - (highest - lowest) / 10
    bottom = max(lowest + (highest - lowest) / 100, highest / 50)
    exact = np.geomspace(top, bottom, _VALUES)
    for digits in range(1, 7):  # as round as they can be
        values = [float(f"{nu:.{digits}g}") for nu in exact]
        if len(set(values)) == _VALUES and lowest <= min(values) and max(values) <= highest:
            break
    return list(dict.fromkeys(values))


SWEEPS = {"C": _costs, "gamma": _gammas, "nu": _nus, "degree": _degrees}


def _require(parameter: str, settings: Settings) -> None:
    if parameter not in settings.kernel_parameters:
        raise refused("This kernel has no {parameter} to compare.", parameter=parameter)


def _sample_gram(data: Dataset, settings: Settings) -> Floats:
    problem = problem_of(data, settings, scaling_for(settings.standardize, data.X, data.weights))
    rows = np.arange(0, len(data.X), len(data.X) // _SAMPLE + 1)
    x1, x2 = problem.x1[rows], problem.x2[rows]
    return kernel_matrix(problem.kernel, x1, x2, x1, x2)
