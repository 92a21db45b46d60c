"""How each column of a table moves a point and its f, where each axis mixes several columns."""

from functools import cache
from typing import NamedTuple

import numpy as np

from svmgui.analysis.cells import statement
from svmgui.analysis.explanation import duel_values, machine_between
from svmgui.core.model import Model
from svmgui.core.plane import Plane, steps_of
from svmgui.core.scaling import Scaling
from svmgui.core.tournament import Tournament
from svmgui.runtime.arrays import Floats

_SAMPLE = 1000  # rows, which are enough for a spread
_STOPS = 64  # on a path, at which the slope of f is taken
_NUDGE = 1e-4  # in scaled units


class Pull(NamedTuple):
    """A column's push along the two axes, in their units."""

    column: int
    name: str
    across: float
    up: float


def column_pulls(plane: Plane, rows: Floats, scaling: Scaling) -> list[Pull]:
    """Return where a row goes when each column rises by its spread among `rows`.

    A text column is represented by the value that moves the rows most, as a column of 0 and 1.
    """
    rows = rows[:: len(rows) // _SAMPLE + 1]
    pulls = np.nan_to_num(plane.logged(rows) - plane.centre).std(axis=0)[:, None] * plane.weights
    names = list(map(plane.inputs.name, range(len(pulls))))
    for column, steps in plane.steps.items():
        # One more of each value, so that they all count alike where no row is known.
        counts = 1 + (rows[:, column, None] == np.arange(len(steps))).sum(axis=0)
        shares = counts / counts[plane.seen(column)].sum()
        code = int(np.nanargmax(shares * np.square(steps / scaling.scale).sum(axis=1)))
        if shares[code] < 1:
            pulls[column] = steps[code] * np.sqrt(shares[code] / (1 - shares[code]))
        names[column] = statement(plane.inputs, column, code)
    return [Pull(column, name, *pulls[column].tolist()) for column, name in enumerate(names)]


def strongest(pulls: list[Pull], sizes: Floats, most: int, faint: float = 0.0) -> list[Pull]:
    """Return the `most` largest pulls, but none that is only a `faint` share of the largest."""
    order = np.argsort(-sizes, kind="stable")[:most]
    return [pulls[column] for column in order if sizes[column] > faint * sizes.max()]


def column_steps(plane: Plane, rows: Floats) -> Floats:
    """Return what each column adds to each row's place, as (n, d, 2).

    A row's steps add up to its place. The typical row, which has the mean of every column, takes
    none, and so lies at (0, 0).
    """
    steps = np.nan_to_num(plane.logged(rows) - plane.centre)[:, :, None] * plane.weights
    for column, of_values in plane.steps.items():
        steps[:, column] = steps_of(rows[:, column], of_values)
    return steps


class Shares(NamedTuple):
    """A duel's value at one row, in parts that add up to it."""

    typical: float  # the value at the typical row
    columns: Floats  # what each column adds to that


def duel_shares(model: Model, row: Floats, first: int, second: int) -> Shares:
    """Share the duel of two classes among the columns. A positive part speaks for the first.

    These are integrated gradients: a column's part is its step times the mean slope of f on the
    straight path from the typical row to this one.
    """
    if isinstance(model, Tournament):
        m = machine_between(model, first, second)
        first, second = (1, 0) if model.machines.sides[m, 0] == first else (0, 1)
        model = model.only(m)
    assert model.plane is not None
    unit = np.array(model.scaling.scale)
    steps = column_steps(model.plane, row[None])[0] / unit
    end = steps.sum(axis=0)

    def f(places: Floats) -> Floats:
        return duel_values(model, places * unit, first, second)

    stops, weights = _quadrature()
    path = stops[:, None] * end
    rises = np.array([f(path + nudge) - f(path - nudge) for nudge in _NUDGE * np.eye(2)])
    slope = rises @ weights / (2 * _NUDGE)
    typical, value = f(np.array([0 * end, end])).tolist()
    if length := end @ end:  # along the path the mean slope is known exactly, however rough f is
        slope += (value - typical - slope @ end) * end / length
    return Shares(typical, steps @ slope)


@cache
def _quadrature() -> tuple[Floats, Floats]:
    """Return Gauss's places between 0 and 1, and their weights in a mean."""
    places, weights = np.polynomial.legendre.leggauss(_STOPS)
    return (places + 1) / 2, weights / 2
