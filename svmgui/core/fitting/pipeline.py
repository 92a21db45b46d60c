"""From points on a plane to a model that decides as its settings say."""

from dataclasses import replace

import numpy as np

from svmgui.core.fitting.axes.choose import on_one_plane
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.threshold import at_operating_point
from svmgui.core.fitting.training import train
from svmgui.core.fitting.warm_start import WarmStart
from svmgui.core.model import Model
from svmgui.core.scaling import scaling_for
from svmgui.core.settings import Settings
from svmgui.runtime.watch import Watch


def fit_model(
    data: Dataset, settings: Settings, watch: Watch, warm: WarmStart | None = None
) -> Model:
    """Train the machines and place any threshold. `calibrate` can then add probabilities."""
    return at_operating_point(data, train(data, settings, watch, warm), watch)


def described(model: Model, data: Dataset, columns: tuple[str, str] | None) -> Model:
    """Add what a model's users need to know: the axes' names, and each column's range."""
    rows = data.X if data.features is None else data.features
    by_column = np.ascontiguousarray(rows.T)  # NumPy is slow to go down short rows
    ranges = np.nan_to_num([np.fmin.reduce(by_column, axis=1), np.fmax.reduce(by_column, axis=1)])
    if data.plane:
        ranges[:, list(data.plane.inputs.text)] = 0
    return replace(model, columns=columns, ranges=ranges)


def scale_gamma(data: Dataset, settings: Settings) -> float:
    """Return what gamma="scale" stands for: 1 / (2 variance) of the scaled coordinates."""
    data = on_one_plane(data)
    scaled = scaling_for(settings.standardize, data.X, data.weights).apply(data.X)
    mean = np.average(scaled.mean(axis=0), weights=data.weights)
    variance = np.average(((scaled - mean) ** 2).mean(axis=0), weights=data.weights)
    return float(np.clip(0.5 / variance, 1e-100, 1e100)) if variance else 1.0
