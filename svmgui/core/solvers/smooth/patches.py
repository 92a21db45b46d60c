"""Quick, rough products with a Gaussian kernel's matrix, for points that stay where they are.

This is the feature map of `sums/lattice.py` on a coarser lattice, where a patch has a quarter of
the nodes and K is right to 1e-7. Each point's patch is worked out once, and kept.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, same_as

_SPACING = 0.37  # in units of 1 / sqrt(gamma)
_PATCH = 16
_NORM = math.sqrt(2 * _SPACING / math.sqrt(math.pi))
_MAX_NODES = 4e6
_FEW_NODES = 1000


class Patches(NamedTuple):
    """Point i's patch is the outer product of up[i] and along[i], from node corners[i] on."""

    corners: Ints
    up: Floats
    along: Floats
    width: int
    nodes: int


def patches_of(gamma: float, x1: Floats, x2: Floats) -> Patches | None:
    """None if the lattice would be too large."""
    columns, along = _on_axis(x1 * (math.sqrt(gamma) / _SPACING))
    rows, up = _on_axis(x2 * (math.sqrt(gamma) / _SPACING))
    width = int(columns.max()) + _PATCH
    nodes = width * (int(rows.max()) + _PATCH)
    if nodes > min(_MAX_NODES, _FEW_NODES + 2 * len(x1) ** 2):
        return None
    return Patches(rows * width + columns, up, along, width, nodes)


def _on_axis(positions: Floats) -> tuple[Ints, Floats]:
    """Each patch's first node, and its values. Nodes that no patch covers are left out."""
    floors = np.floor(positions)
    taken, place = np.unique(floors, return_inverse=True)
    firsts = np.append(0, np.minimum(np.diff(taken), _PATCH).cumsum()).astype(np.int64)
    values = np.subtract.outer(positions - floors + (_PATCH // 2 - 1), np.arange(float(_PATCH)))
    values *= values
    values *= -2 * _SPACING**2
    values += math.log(_NORM)
    return firsts[place], np.exp(values, out=values)


def _product_in_numpy(patches: Patches, coef: Floats) -> Floats:
    offsets = np.add.outer(patches.width * np.arange(_PATCH), np.arange(_PATCH))
    nodes = np.add.outer(patches.corners, offsets.ravel())
    values = (patches.up[:, :, None] * patches.along[:, None, :]).reshape(nodes.shape)
    image = np.bincount(nodes.ravel(), (coef[:, None] * values).ravel())
    found: Floats = (values * image[nodes]).sum(axis=1)
    return found


@same_as(_product_in_numpy)
@compiled
def rough_product(patches: Patches, coef: Floats) -> Floats:
    """K coef."""
    corners, up, along, width, nodes = patches
    image, found = np.zeros(nodes), np.empty(len(coef))
    for i in range(len(coef)):
        for j in range(_PATCH):
            start, weight = np.uint64(corners[i] + j * width), coef[i] * up[i, j]
            for k in range(along.shape[1]):
                image[start + np.uint64(k)] += weight * along[i, k]
    for i in range(len(coef)):
        value = 0.0
        for k in range(along.shape[1]):
            part = 0.0
            for j in range(_PATCH):  # unrolled, so that the loop over k is the one to vectorise
                part += up[i, j] * image[np.uint64(corners[i] + j * width) + np.uint64(k)]
            value += part * along[i, k]
        found[i] = value
    return found
