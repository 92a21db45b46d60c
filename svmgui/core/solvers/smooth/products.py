"""Products with the kernel matrix of points that stay where they are.

A Gaussian's are rough. They use the feature map of `sums/lattice.py`, but each point's patch is
worked out once and kept, and the empty space between far points is left out.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import Sources
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.core.sums.lattice import ROUGH_PATCH, ROUGH_SPACING
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, same_as

_NORM = math.sqrt(2 * ROUGH_SPACING / math.sqrt(math.pi))
_MAX_NODES = 4e6
_FEW_NODES = 1000


class Patches(NamedTuple):
    """Point i's patch is the outer product of up[i] and along[i], from node corners[i] on."""

    corners: Ints
    up: Floats
    along: Floats
    width: int
    nodes: int


NO_PATCHES = Patches(
    np.empty(0, np.int64), np.empty((0, ROUGH_PATCH)), np.empty((0, ROUGH_PATCH)), 0, 0
)


class Matrix(NamedTuple):
    """K among these points."""

    kernel: Kernel
    x1: Floats
    x2: Floats
    patches: Patches = NO_PATCHES


@compiled
def product(matrix: Matrix, coef: Floats, stop: Ints) -> tuple[Floats, float]:
    """K coef, which is rough if there are patches; and the work."""
    kernel, x1, x2, patches = matrix
    if patches.nodes:
        return rough_product(patches, coef), 40.0 * len(coef) + 0.2 * patches.nodes
    found = np.zeros(len(coef))
    return found, add_kernel_sum(kernel, Sources(x1, x2, coef), x1, x2, found, stop)


def patches_of(gamma: float, x1: Floats, x2: Floats) -> Patches:
    """NO_PATCHES if the lattice would be too large."""
    columns, along = _on_axis(x1 * (math.sqrt(gamma) / ROUGH_SPACING))
    rows, up = _on_axis(x2 * (math.sqrt(gamma) / ROUGH_SPACING))
    width = int(columns.max()) + ROUGH_PATCH
    nodes = width * (int(rows.max()) + ROUGH_PATCH)
    if nodes > min(_MAX_NODES, _FEW_NODES + 2 * len(x1) ** 2):
        return NO_PATCHES
    return Patches(rows * width + columns, up, along, width, nodes)


def _on_axis(positions: Floats) -> tuple[Ints, Floats]:
    """Each patch's first node, and its values. Nodes that no patch covers are left out."""
    floors = np.floor(positions)
    taken, place = np.unique(floors, return_inverse=True)
    firsts = np.append(0, np.minimum(np.diff(taken), ROUGH_PATCH).cumsum()).astype(np.int64)
    within_patch = positions - floors + (ROUGH_PATCH // 2 - 1)
    values = np.subtract.outer(within_patch, np.arange(float(ROUGH_PATCH)))
    values *= values
    values *= -2 * ROUGH_SPACING**2
    values += math.log(_NORM)
    return firsts[place], np.exp(values, out=values)


def _product_in_numpy(patches: Patches, coef: Floats) -> Floats:
    offsets = np.add.outer(patches.width * np.arange(ROUGH_PATCH), np.arange(ROUGH_PATCH))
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
        for j in range(ROUGH_PATCH):
            start, weight = np.uint64(corners[i] + j * width), coef[i] * up[i, j]
            for k in range(along.shape[1]):
                image[start + np.uint64(k)] += weight * along[i, k]
    for i in range(len(coef)):
        value = 0.0
        for k in range(along.shape[1]):
            part = 0.0
            for j in range(ROUGH_PATCH):  # unrolled, so that the loop over k vectorises
                part += up[i, j] * image[np.uint64(corners[i] + j * width) + np.uint64(k)]
            value += part * along[i, k]
        found[i] = value
    return found
