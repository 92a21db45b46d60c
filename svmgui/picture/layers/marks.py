"""What is drawn on and around the points: rings, crosses, and a linear machine's geometry."""

from typing import NamedTuple

import numpy as np

from svmgui.analysis.formula import scaled_weights
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.model import Model
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.watch import Watch

_NONE = np.empty((0, 2))
_SAME_DECIMALS = 8  # in scaled units; a projection's last bits depend on the row's place


class Geometry(NamedTuple):
    """Of a linear machine, in scaled units: f(p) = w . p + bias."""

    w: Floats
    bias: float
    slack_from: Floats  # (n, 2) points inside their margin,
    slack_to: Floats  # and their feet on it


class Marks(NamedTuple):
    """Places in the user's units, so that they outlast an edit until the next fit arrives."""

    free: Floats = _NONE
    bounded: Floats = _NONE
    wrong: Floats = _NONE
    geometry: Geometry | None = None
    pair: Floats = _NONE  # SMO's working pair


def marks_of(
    model: Model, data: Dataset | None, predicted: Ints | None, m: int | None, watch: Watch
) -> Marks:
    """Of the whole model, or of machine m. Without `data` there are only the support vectors."""
    machines = model.machines if m is None else model.machines.take([m])
    free = bounded = wrong = _NONE
    if model.has_support_vectors and len(machines.rows):
        # One term for each row: a bounded one if there is any.
        term = np.full(machines.rows.max() + 1, -1)
        term[machines.rows] = np.arange(len(machines.rows))
        term[machines.rows[machines.bounded]] = np.flatnonzero(machines.bounded)
        term = term[term >= 0]
        places = model.scaling.undo(machines.x1[term], machines.x2[term])
        free, bounded = places[~machines.bounded[term]], places[machines.bounded[term]]
    if m is None:
        wrong = _NONE if data is None else data.X[predicted != data.labels]
        single = len(machines.bias) == 1
        return Marks(free, bounded, wrong, _geometry(model, 0) if single else None)
    if data is not None:
        rows = data.members(machines.sides[0])
        if model.strategy.is_joint:
            claimed = model.predict(data.X, watch) == m
        else:
            claimed = model.only(m).predict(data.X[rows], watch) == 1
        wrong = data.X[rows[claimed != (data.labels[rows] == machines.sides[0, 0])]]
    return Marks(free, bounded, wrong, _geometry(model, m))


def marks_among(marks: Marks, model: Model, X: Floats, is_wrong: Flags) -> Marks:
    """For rows that are shown with a finished model. They get rings if they are its training rows.

    That takes every support vector: a few new rows may lie on one by chance.
    """
    x1, x2 = model.scaling.apply(X)
    support = model.machines.x1 + 1j * model.machines.x2
    if np.isin(support.round(_SAME_DECIMALS), (x1 + 1j * x2).round(_SAME_DECIMALS)).all():
        return marks._replace(wrong=X[is_wrong])
    geometry = marks.geometry and marks.geometry._replace(slack_from=_NONE, slack_to=_NONE)
    return Marks(wrong=X[is_wrong], geometry=geometry)


def _geometry(model: Model, m: int) -> Geometry | None:
    if not model.settings.kernel_info.is_linear or model.strategy.is_joint or model.shift:
        return None
    weights = scaled_weights(model, m)
    assert weights is not None
    w, bias = np.array([weights[1, 0], weights[0, 1]]), float(weights[0, 0])
    if not w.any():
        return None
    machine = model.machines.take([m])
    points = np.column_stack([machine.x1, machine.x2])[machine.bounded]
    shortfall = np.sign(machine.coef[machine.bounded]) - (points @ w + bias)
    return Geometry(w, bias, points, points + shortfall[:, None] * w / (w @ w))
