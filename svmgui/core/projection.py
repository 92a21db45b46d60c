"""Several planes and their scalings as one sum, so that one product places a row on them all."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from svmgui.core.plane import Plane, steps_of
from svmgui.core.scaling import Scaling
from svmgui.runtime.arrays import Floats, Ints


class Projection(NamedTuple):
    """The parts of a row's coordinates. Each plane has two axes, in its own scaled units."""

    offsets: Floats  # (axes,): where a row starts
    centre: Floats  # (d,)
    weights: Floats  # (d, axes): a number adds (number - centre) * weights
    gaps: Floats  # (d, axes): what a gap adds instead, since each plane has a centre of its own
    steps: Mapping[int, Floats]  # (values, axes) for each text column in use

    def apply(self, rows: Floats) -> Floats:
        """Return the (axes, n) coordinates of rows whose logarithms have been taken."""
        with np.errstate(over="ignore", invalid="ignore"):
            numbers = rows - self.centre
            is_gap = np.isnan(numbers)
            if has_gaps := is_gap.any():
                numbers[is_gap] = 0
            places = self.weights.T @ numbers.T
            places += self.offsets[:, None]
            if has_gaps:
                with_gaps = np.flatnonzero(is_gap.any(axis=0))
                places += self.gaps[with_gaps].T @ is_gap[:, with_gaps].T
            for column, steps in self.steps.items():
                places += steps_of(rows[:, column], steps).T
        return places

    def onto(self, planes: Ints) -> "Projection":
        """Keep only these planes."""
        axes = (2 * planes[:, None] + np.arange(2)).ravel()
        steps = {column: own[:, axes] for column, own in self.steps.items()}
        weights, gaps = self.weights.T[axes].T, self.gaps.T[axes].T
        return Projection(self.offsets[axes], self.centre, weights, gaps, steps)


def projection_of(planes: Sequence[Plane], scalings: Sequence[Scaling]) -> Projection:
    """Join planes of the same columns, each followed by its scaling."""
    mean, scale = np.array(scalings).transpose(1, 0, 2).reshape(2, -1)
    # BLAS rounds by the layout, and a model must give the same bits after it was stored.
    weights = np.ascontiguousarray(np.vstack([plane.weights.T for plane in planes])).T
    weights /= scale
    # A column is centred as on the plane that weighs it most, where rounding would hurt most.
    centres = np.array([plane.centre for plane in planes])
    centre = centres[np.abs(weights).argmax(axis=1) // 2, np.arange(len(weights))]
    gaps = (centres - centre).repeat(2, axis=0).T
    gaps *= weights
    steps = {}
    for column, values in planes[0].inputs.text.items():
        if any(column in plane.steps for plane in planes):
            none = np.zeros((len(values), 2))
            of_each = [plane.steps.get(column, none) for plane in planes]
            steps[column] = np.nan_to_num(np.hstack(of_each)) / scale
    return Projection(-gaps.sum(axis=0) - mean / scale, centre, weights, gaps, steps)
