"""A model as the tables that the exports write: its planes, and its machines' sums."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmgui.core.machines import Sources
from svmgui.core.model import Model
from svmgui.core.plane import Plane, pair_plane
from svmgui.core.tournament import Tournament
from svmgui.runtime.arrays import Floats, Ints


class Terms(NamedTuple):
    """Term t adds coef[t] K(vectors[vector[t]], p) to sum number owner[t]. Sorted by owner."""

    vectors: Floats  # (S, 2)
    owner: Ints
    vector: Ints
    coef: Floats


def merge_terms(sums: Sequence[Sources]) -> Terms:
    """List each distinct vector once, so that one kernel value can serve several of the sums."""
    x, y, coef = map(np.concatenate, zip(*sums, strict=True))
    owner = np.repeat(np.arange(len(sums)), [len(terms.coef) for terms in sums])
    points, vector = np.unique(x + 1j * y, return_inverse=True)
    cells, cell = np.unique(owner * len(points) + vector, return_inverse=True)
    owner, vector = np.divmod(cells, max(len(points), 1))
    coef = np.bincount(cell, coef).astype(np.float64)
    return Terms(np.column_stack([points.real, points.imag]), owner, vector, coef)


def by_plane(model: Model) -> list[Model]:
    """Split a model into one for each of its planes. In turn, they hold all its machines."""
    if isinstance(model, Tournament):
        return [model.only(m) for m in range(len(model.machines.bias))]
    return [model]


def machine_terms(model: Model) -> Terms:
    """Return the terms of all machines on one plane. A linear one is w, on the unit vectors."""
    sums = [model.machines.terms(m) for m in range(len(model.machines.bias))]
    if model.settings.kernel_info.is_linear:
        along, up = np.eye(2)
        sums = [Sources(along, up, np.array([coef @ x, coef @ y])) for x, y, coef in sums]
    return merge_terms(sums)


ABOUT_PLANES = """\
All the machines share one plane, or each has its own. In order, there is a machine for each of
PAIRS, or for each of CLASSES if the largest f wins.
  columns:   for each, whether its logarithm is used, its centre, and its weight on both axes
  steps:     for a text column, what each of its VALUES adds on both axes
  vectors:   in scaled units, which are (place - mean) / scale
  machines:  for each, its bias, and its terms: an index into vectors, with a coefficient"""


class PlaneTable(NamedTuple):
    """A model on one plane, as the plain data that ABOUT_PLANES describes."""

    columns: list[tuple[bool, float, float, float]]
    steps: dict[int, list[list[float]]]
    mean: tuple[float, ...]
    scale: tuple[float, ...]
    vectors: list[tuple[float, ...]]
    machines: list[tuple[float, dict[int, float]]]


def plane_of(model: Model) -> Plane:
    """Return the model's plane. Two plain columns have one too, for this purpose."""
    return model.plane or pair_plane("columns", model.inputs, (0, 1))


def plane_table(model: Model) -> PlaneTable:
    """Return the table of a model that is on one plane."""
    plane, terms = plane_of(model), machine_terms(model)
    is_log = [column in plane.inputs.log for column in range(model.width)]
    columns = list(zip(is_log, plane.centre.tolist(), *plane.weights.T.tolist(), strict=True))
    steps = {column: np.nan_to_num(own).tolist() for column, own in plane.steps.items()}
    machines: list[tuple[float, dict[int, float]]] = [(b, {}) for b in model.machines.bias.tolist()]
    for owner, vector, coef in zip(
        terms.owner.tolist(), terms.vector.tolist(), terms.coef.tolist(), strict=True
    ):
        machines[owner][1][vector] = coef
    mean, scale = (tuple(map(float, pair)) for pair in model.scaling)
    return PlaneTable(columns, steps, mean, scale, [*map(tuple, terms.vectors.tolist())], machines)


def value_codes(model: Model) -> dict[int, dict[str, int]]:
    """Return the index of each value, for each text column that the model uses."""
    used = plane_of(model).used
    return {column: model.inputs.codes(column) for column in model.inputs.text if column in used}
