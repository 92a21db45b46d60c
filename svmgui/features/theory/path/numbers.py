"""One machine's α, margin and errors as C goes from small to infinite."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.analysis.inspection import INSIDE, MISCLASSIFIED, inspect
from svmgui.analysis.nu import LEAST_POWER, MOST_POWER, cost_powers
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import WarmStart
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused, tr
from svmgui.runtime.watch import Watch

_ROUND_STEPS = (1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6, 8)  # about even on a log axis
_MOST_ALPHAS = 300
_STRETCH = 15  # stops that one core follows
_QUICK_POINTS = 500  # fewer are not worth handing to other threads
_FINER = 0.01  # of tol, or the solver's slack would show as jitter in the small α


class Stop(NamedTuple):
    """The machine at one C."""

    C: float
    alpha: Floats  # of the path's `rows`
    width: float  # 2 / ||w||: infinite where w = 0, and NaN if the kernel has no norm
    support: int
    margin_errors: int  # points with y f < 1, the mistakes among them
    mistakes: int
    converged: bool


class Path(NamedTuple):
    """Stops in the order of their C. The last is at infinity if the sides can be separated."""

    stops: list[Stop]
    rows: Ints  # of the training set: all the machine's points, or an even sample of them
    points: int  # that the machine learns from
    hard_from: float | None  # the C from which no α is at its bound, so that nothing changes

    def nearest(self, C: float) -> int:
        """Return the index of the stop that is closest to C on a log axis."""
        if math.isinf(C):
            return len(self.stops) - 1
        return int(np.argmin([abs(math.log(stop.C / C)) for stop in self.stops]))


def cost_in_effect(model: Model, data: Dataset, m: int) -> float:
    """Return the setting C, or under ν the C that gives the same machine m."""
    if model.settings.nu is None:
        return model.settings.C
    return float(data.machine_costs(model, m)[0] / data.costs(model.settings)[0])


def path_of(model: Model, data: Dataset, m: int, watch: Watch) -> Path:
    """Fit machine m at each C, under the model's other settings. Most fits start warm."""
    if not model.has_support_vectors:
        raise refused("The path needs the hinge loss: no other has a margin to follow.")
    if model.strategy.is_joint:
        raise refused(
            "Under {strategy} no classifier has a path of its own.",
            strategy=tr(model.strategy.title),
        )
    rows = data.members(model.machines.sides[m])
    own, settings = _alone(model, data, m, rows)
    kept = np.arange(0, len(rows), math.ceil(len(rows) / _MOST_ALPHAS))

    def stop_at(C: float, fitted: Model) -> Stop:
        found = inspect(fitted, own, 0, watch)
        return Stop(
            C,
            found.alpha[kept],
            2 / found.norm if found.norm else math.inf,
            int(np.count_nonzero(found.alpha)),
            int(np.count_nonzero(found.roles >= INSIDE)),
            int(np.count_nonzero(found.roles == MISCLASSIFIED)),
            fitted.converged,
        )

    hard = hard_from = None
    with suppress(SvmguiError):  # the sides cannot be separated
        hard = train(own, replace(settings, C=math.inf, tol=model.settings.tol), watch)
    if hard and hard.converged:
        bounds = own.costs(settings)[hard.machines.rows]
        hard_from = float((np.abs(hard.machines.coef) / bounds).max())

    def follow(stretch: list[float]) -> list[Stop]:
        found, warm = [], None
        for C in stretch:
            if hard and hard_from and hard_from <= C:
                fitted = hard
            else:
                fitted = train(own, replace(settings, C=C), watch, warm)
            warm = WarmStart(fitted)
            found.append(stop_at(C, fitted))
        return found

    costs = _costs(own, settings, cost_in_effect(model, data, m), hard_from)
    stretches = [costs[first : first + _STRETCH] for first in range(0, len(costs), _STRETCH)]
    followed = watch.map(follow, stretches, quick=len(rows) < _QUICK_POINTS)
    stops = [stop for some in followed for stop in some]
    return as_fitted(Path(stops, rows[kept], len(rows), hard_from), model, data, m, watch)


def as_fitted(path: Path, model: Model, data: Dataset, m: int, watch: Watch) -> Path:
    """Return the path with the model's own count of mistakes at the model's C.

    Rounding picks the side of a point on the boundary, so two fits at one C may differ. If they
    agree, the very same path is returned.
    """
    C = cost_in_effect(model, data, m)
    place = path.nearest(C)
    stop = path.stops[place]
    if stop.C != C:
        return path
    mistakes = int(np.count_nonzero(inspect(model, data, m, watch).roles == MISCLASSIFIED))
    if mistakes == stop.mistakes:
        return path
    stops = list(path.stops)
    stops[place] = stop._replace(mistakes=mistakes)
    return path._replace(stops=stops)


def _alone(model: Model, data: Dataset, m: int, rows: Ints) -> tuple[Dataset, Settings]:
    """Restate machine m's problem as one of two classes, with its scaling and weights built in."""
    settings = replace(model.settings, C=1.0, nu=None, min_recall=None)
    X = np.ascontiguousarray(model.scaling.apply(data.X[rows]).T)
    labels = (data.labels[rows] == model.machines.sides[m, 0]).astype(np.int64)
    own = Dataset(X, labels, np.arange(2), data.costs(settings)[rows])
    tol = max(_FINER * settings.tol, 1e-12)
    return own, replace(settings, standardize=False, class_weight=None, tol=tol)


def _costs(
    data: Dataset, settings: Settings, present: float, hard_from: float | None
) -> list[float]:
    """Return round values of C over the range in which the machine changes, and the present C."""
    low, high = cost_powers(data, settings)
    if hard_from:
        high = max(math.ceil(math.log10(2 * hard_from)), low + 2)
    if math.isfinite(present):
        low = min(low, math.ceil(math.log10(present)))
        high = max(high, math.ceil(math.log10(present)))
    powers = range(max(low - 1, LEAST_POWER), min(high, MOST_POWER))
    costs = [float(f"{step}e{power}") for power in powers for step in _ROUND_STEPS]
    costs.append(float(f"1e{powers.stop}"))
    if costs[0] < present < costs[-1]:
        costs = sorted({*costs, present})
    return [*costs, math.inf] if hard_from else costs
