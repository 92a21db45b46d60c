"""Cross-validated accuracy over a grid of C and one parameter of the kernel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from numbers import Integral

import numpy as np

from svmgui.analysis.score import Score, score_of, weighting_of
from svmgui.analysis.validation import FOLDS, validation_folds
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import for_each_fold, split
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.fitting.warm_start import WarmStart
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

DEFAULT_C = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
DEFAULT_GAMMA = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
DEFAULT_DEGREE = (1, 2, 3, 4, 5, 6)


@dataclass(frozen=True, eq=False)
class Tuning:
    """accuracy[i, j] is the `Score` for C[i] and values[j]. NaN if not yet known, or refused."""

    C: tuple[float, ...]
    parameter: str | None  # "gamma", "degree", or None for the linear kernel
    values: tuple[float, ...]
    accuracy: Floats
    weighting: str  # of the scores

    def cell(self, i: int, j: int) -> dict[str, float]:
        """The settings that this cell tries."""
        return {"C": self.C[i]} | ({self.parameter: self.values[j]} if self.parameter else {})

    @property
    def best_cell(self) -> tuple[int, int]:
        """Among equals the smoothest: the smallest gamma or degree, and then the smallest C."""
        cells = np.argwhere(self.accuracy >= np.nanmax(self.accuracy) - 1e-12).tolist()
        i, j = min(cells, key=lambda cell: (self.values[cell[1]], self.C[cell[0]]))
        return i, j

    @property
    def best(self) -> dict[str, float]:
        """The settings of the best cell, for `set_params`."""
        return self.cell(*self.best_cell)

    @property
    def best_accuracy(self) -> float:
        """Optimistic, since the same folds chose the cell."""
        return float(self.accuracy[self.best_cell])

    def score(self, i: int, j: int) -> Score:
        """Of this cell."""
        return Score(float(self.accuracy[i, j]), self.weighting, 1.0, 0.0)

    @property
    def title(self) -> str:
        """What the cells hold."""
        return grid_title(self.weighting)


def grid_title(weighting: str) -> str:
    """What the cells of a search hold, under the `weighting_of` its settings."""
    return " ".join(filter(None, ["Cross-validated", weighting, "accuracy, %"]))


def empty_grid(
    data: Dataset,
    settings: Settings,
    C: Sequence[float] | None = None,
    gamma: Sequence[float] | None = None,
    degree: Sequence[int] | None = None,
) -> Tuning:
    """Ready for `search`. An axis that is not given gets a wide default."""
    if gamma is not None and degree is not None:
        raise SvmguiError("Tune gamma or degree, not both at once.")
    kernel = settings.kernel_info
    if degree is not None and "degree" not in kernel.parameters:
        raise SvmguiError("Only the polynomial kernel has a degree to tune.")
    values: Sequence[float]
    if gamma is None and kernel.tuned == "degree":
        parameter, values = "degree", DEFAULT_DEGREE if degree is None else degree
    else:
        parameter, values = "gamma", _default_gammas(data, settings) if gamma is None else gamma
    costs, values = (
        _checked(settings, "C", DEFAULT_C if C is None else C),
        _checked(settings, parameter, values),
    )
    weighting = weighting_of(settings)
    if gamma is None and kernel.tuned is None:
        return Tuning(costs, None, (0.0,), np.full((len(costs), 1), np.nan), weighting)
    return Tuning(costs, parameter, values, np.full((len(costs), len(values)), np.nan), weighting)


def search(
    data: Dataset,
    settings: Settings,
    grid: Tuning,
    watch: Watch,
    folds: int = FOLDS,
) -> Tuning:
    """Fill in the grid. Another thread may read it meanwhile."""
    if not isinstance(folds, Integral) or folds < 2:
        raise SvmguiError(f"folds must be a whole number of at least 2, not {folds!r}.")
    watch.begin("Tuning")
    fold = validation_folds(data, min(folds, len(data.labels)), settings.seed)
    splits = for_each_fold(lambda held: split(data, held, watch), fold, watch)
    cells = {
        (i, j): replace(settings, **grid.cell(i, j)) for i, j in np.ndindex(grid.accuracy.shape)
    }  # type: ignore[arg-type]
    truth = np.concatenate([held.labels for _, held in splits])
    predicted: dict[tuple[int, int], dict[int, Ints]] = {cell: {} for cell in cells}  # by fold
    refusals: list[SvmguiError] = []

    def climb(task: tuple[int, int]) -> None:
        """Along rising C within one fold, each fit starts from the last."""
        j, k = task
        (rest, held), warm = splits[k], None
        for i in np.argsort(grid.C).tolist():
            try:
                model = fit_model(rest, splits[k].settings(cells[i, j]), watch, warm)
                predicted[i, j][k] = model.predict(held.X, watch).astype(np.int8)
            except SvmguiError as error:
                refusals.append(error)
                continue
            warm = WarmStart(model)
            if len(predicted[i, j]) == len(splits):
                pooled = np.concatenate([predicted[i, j][k] for k in range(len(splits))])
                grid.accuracy[i, j] = score_of(truth, pooled, data.classes, settings).value

    watch.map(climb, list(product(range(len(grid.values)), range(len(splits)))))
    if np.isnan(grid.accuracy).all():
        raise refusals[0]
    return grid


def _default_gammas(data: Dataset, settings: Settings) -> list[float]:
    """The usual range, moved by powers of ten to suit the spread of the scaled points."""
    variance = scaling_for(settings.standardize, data.X).apply(data.X).var(axis=1).mean()
    shift = int(np.clip(np.round(np.log10(variance or 1.0)), -90, 90))
    return [float(f"{gamma * 10.0**-shift:.1g}") for gamma in DEFAULT_GAMMA]


def _checked(settings: Settings, name: str, values: Sequence[float]) -> tuple[float, ...]:
    listed = np.ravel(values).tolist()
    if not listed:
        raise SvmguiError(f"There are no values of {name} to try.")
    return tuple(getattr(replace(settings, **{name: value}), name) for value in listed)
