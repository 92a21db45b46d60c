"""From points on a plane to a model that decides as its settings say."""

from dataclasses import replace

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.threshold import at_operating_point
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import WarmStart
from svmgui.core.model import Model
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled
from svmgui.runtime.watch import Watch


def fit_model(
    data: Dataset, settings: Settings, watch: Watch, warm: WarmStart | None = None
) -> Model:
    """The machines, at their operating point. `calibrate` can then add the probabilities."""
    return at_operating_point(data, train(data, settings, watch, warm), watch)


def described(model: Model, data: Dataset, columns: tuple[str, str] | None) -> Model:
    """With what its users need to know of the table: the axes' names, and each column's range."""
    rows = data.X if data.features is None else data.features
    rows = rows if rows.flags.carray else rows.copy()  # one layout, so one piece of machine code
    return replace(model, columns=columns, ranges=_ranges(rows))


def scale_gamma(data: Dataset, settings: Settings) -> float:
    """What gamma="scale" stands for: 1 / (2 variance), over all the scaled coordinates."""
    scaled = scaling_for(settings.standardize, data.X, data.weights).apply(data.X)
    mean = np.average(scaled.mean(axis=0), weights=data.weights)
    variance = np.average(((scaled - mean) ** 2).mean(axis=0), weights=data.weights)
    return float(np.clip(0.5 / variance, 1e-100, 1e100)) if variance else 1.0


@compiled
def _ranges(rows: Floats) -> Floats:
    ranges = np.empty((2, rows.shape[1]))
    for column in range(rows.shape[1]):
        low = high = rows[0, column]
        for row in range(len(rows)):
            low, high = min(low, rows[row, column]), max(high, rows[row, column])
        ranges[0, column], ranges[1, column] = low, high
    return ranges
