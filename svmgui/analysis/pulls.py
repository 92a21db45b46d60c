"""How each column of a table moves a point, where each axis mixes several columns."""

from typing import NamedTuple

import numpy as np

from svmgui.core.plane import Plane, column_name, logged
from svmgui.core.scaling import Scaling
from svmgui.runtime.arrays import Floats

_MOST = 6
_FAINT = 0.12  # of the strongest pull
_SAMPLE = 1000  # rows, which are enough for a spread


class Pull(NamedTuple):
    """A column's push along the two axes, in their units."""

    column: int
    name: str
    across: float
    up: float


def column_pulls(plane: Plane, rows: Floats, scaling: Scaling) -> list[Pull]:
    """Return where a row goes when a column rises by its spread among `rows`, strongest first."""
    values = logged(rows[:: len(rows) // _SAMPLE + 1], plane.log, plane.names)
    return _strongest(plane, values.std(axis=0), scaling, _FAINT)


def row_pulls(plane: Plane, row: Floats, scaling: Scaling) -> list[Pull]:
    """Return the largest of the terms that add up to a row's place, strongest first."""
    values = logged(row[None], plane.log, plane.names)[0]
    return _strongest(plane, values - plane.centre, scaling, 0.0)


def _strongest(plane: Plane, steps: Floats, scaling: Scaling, faint: float) -> list[Pull]:
    pulls = steps[:, None] * plane.weights
    lengths = np.hypot(*(pulls / scaling.scale).T)  # as they look
    return [
        Pull(column, column_name(plane.names, column), *pulls[column].tolist())
        for column in np.argsort(-lengths, kind="stable")[:_MOST].tolist()
        if lengths[column] > faint * lengths.max()
    ]
