"""The machines' sums as tables: each distinct vector once, and a sparse matrix of coefficients."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmgui.core.machines import Sources
from svmgui.core.model import Model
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
