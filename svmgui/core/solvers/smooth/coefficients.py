"""Newton's method on the coefficients, for a positive definite kernel of any rank.

Let `gap` be what the coefficients lack of those that the loss asks for at the present f. Each step
would close the gap, if the loss were quadratic. A step is found by conjugate gradients, which need
nothing but products with K.

A Gaussian's products are rough. They use the feature map of `sums/lattice.py`, but each point's
patch is worked out once and kept, and the empty space between far points is left out.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import GAUSSIAN, Kernel, kernel_diagonal
from svmgui.core.losses import LOSSES
from svmgui.core.machines import Sources
from svmgui.core.solvers.smooth.sparse_inverse import (
    SparseInverse,
    apply_inverse,
    coarse_to_fine,
    nearest_predecessors,
    sparse_inverse,
)
from svmgui.core.solvers.smooth.steps import LINE_SEARCHES, pulls
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.core.sums.lattice import ROUGH_ERROR, ROUGH_PATCH, ROUGH_SPACING
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, same_as
from svmgui.runtime.simd import add_multiple, dot, largest, total
from svmgui.runtime.watch import Watch

_NORM = math.sqrt(2 * ROUGH_SPACING / math.sqrt(math.pi))
_MAX_NODES = 4e6
_FEW_NODES = 1000

# A point's coupling is curvature x crowd: how far K outweighs the diagonal in its row.
_EASY_COUPLING = 100  # at every point: the diagonal alone is inverse enough
_WEAK_COUPLING = 1
# The higher the curvature, the less noise hides the farther neighbours.
_NEIGHBOURS_UP_TO_CURVATURE = {20: 11, 1000: 19, 50_000: 31}
_MOST_NEIGHBOURS = 47
_MOST_ERROR = 0.05  # of a rough product, beside the diagonal's share of it

_MAX_STEPS = 100
_MAX_PRODUCTS = 5000  # for one machine
_SMALL_CHANGE = 0.1  # of f, over which a loss is as good as quadratic
_QUICK_STEP = 4  # products: after no more, the same inverse serves again
_ON_TRIAL = 10  # products: all that it is then given, since it may have gone stale
_SLOW_STEP = 20  # products: after that the inverse's pattern is chosen afresh
_SLACK = 0.1  # the share of a step's gain that may be left to the next step
_LONGEST_STEP = 100  # in f: where the loss is nearly straight, Newton would ask for any length
_ROUNDING = 1e-15


class _Patches(NamedTuple):
    """Point i's patch is the outer product of up[i] and along[i], from node corners[i] on."""

    corners: Ints
    up: Floats
    along: Floats
    width: int
    nodes: int


_NO_PATCHES = _Patches(
    np.empty(0, np.int64), np.empty((0, ROUGH_PATCH)), np.empty((0, ROUGH_PATCH)), 0, 0
)


class _Matrix(NamedTuple):
    """The kernel matrix K of these points, which is never written out."""

    kernel: Kernel
    x1: Floats
    x2: Floats
    patches: _Patches = _NO_PATCHES


class _NewtonStep(NamedTuple):
    """The changes of the coefficients, of K times them and of the bias, and what they cost."""

    coef: Floats
    sums: Floats
    bias: float
    products: int
    work: float


class System:
    """Products with K and rough inverses, for all the machines on the same points."""

    def __init__(
        self, kernel: Kernel, x1: Floats, x2: Floats, costs: Floats, loss: str, watch: Watch
    ) -> None:
        self.kernel = kernel
        self.x1, self.x2 = x1, x2
        self.costs = costs
        self.loss = loss
        self.watch = watch
        patches = patches_of(kernel.gamma, x1, x2) if kernel.kind == GAUSSIAN else _NO_PATCHES
        self.matrix = _Matrix(kernel, x1, x2, patches)
        # About how many points each one feels, itself included.
        ones = np.ones(len(x1))
        row_sums = rough_product(patches, ones) if patches.nodes else self.exact_product(ones)
        self.crowd = np.maximum(np.abs(row_sums), kernel_diagonal(kernel, x1, x2))
        if ROUGH_ERROR * (costs * np.sqrt(self.crowd)).max() > _MOST_ERROR:
            self.matrix = _Matrix(kernel, x1, x2)
        # Every machine starts at f = 0, where the curvature does not depend on the targets.
        _, curvature = pulls(loss, np.zeros(len(x1)), np.ones(len(x1)), costs)
        self.first_inverse = self.inverse(curvature, self.pattern(curvature))

    def exact_product(self, coef: Floats) -> Floats:
        """Return K coef, right to rounding."""
        found, sources = np.zeros(len(coef)), Sources(self.x1, self.x2, coef)
        work = add_kernel_sum(self.kernel, sources, self.x1, self.x2, found, self.watch.stop)
        self.watch.count(work)
        return found

    def pattern(self, curvature: Floats) -> Ints:
        """Choose the sparse inverse's entries. It needs none where 1 / curvature outweighs K."""
        coupling = curvature * self.crowd
        if coupling.max() < _EASY_COUPLING:
            return np.empty((0, 1), np.int64)
        rows = np.flatnonzero(coupling > _WEAK_COUPLING)
        rows = rows[coarse_to_fine(self.x1[rows], self.x2[rows], curvature[rows], self.watch)]
        count = _neighbour_count(curvature.max())
        return rows[nearest_predecessors(self.x1[rows], self.x2[rows], count, self.watch)]

    def inverse(self, curvature: Floats, pattern: Ints) -> SparseInverse:
        """Return a rough inverse of K + 1 / curvature, with the entries of `pattern`."""
        return sparse_inverse(self.kernel, self.x1, self.x2, curvature, pattern, self.watch)


def minimise_coefficients(system: System, targets: Floats, tol: float) -> tuple[Floats, float]:
    """Return the coefficients and the bias of the machine for these targets, which are ±1."""
    costs, loss, watch = system.costs, system.loss, system.watch
    is_quadratic = LOSSES[loss].is_quadratic
    coef, sums = np.zeros(len(costs)), np.zeros(len(costs))
    bias, products_left = 0.0, _MAX_PRODUCTS
    is_exact = True
    inverse, step = system.first_inverse, None
    for _ in range(_MAX_STEPS):
        optimal, curvature = pulls(loss, sums + bias, targets, costs)
        gap = optimal - coef
        # A gap moves f by about gap / (curvature + 1), and that too should be within tol.
        allowed = tol * np.minimum(costs / 2, curvature + 1)
        mass = np.abs(coef).max() * system.crowd  # a bound on the terms of each sum
        allowed = np.maximum(allowed, _ROUNDING * mass * curvature)
        if (np.abs(gap) <= allowed).all():
            if is_exact or (ROUGH_ERROR * mass * curvature < allowed).all():
                break
            sums, is_exact = system.exact_product(coef), True
            continue
        if products_left <= 0:
            break
        curvature = np.maximum(curvature, np.abs(gap) / _LONGEST_STEP)
        most = products_left
        if step and not is_quadratic:
            if step.products > _SLOW_STEP:
                inverse = system.inverse(curvature, system.pattern(curvature))
            elif step.products > _QUICK_STEP:
                inverse = system.inverse(curvature, inverse.members)
            else:
                most = _ON_TRIAL
        slack = 0.0 if is_quadratic else _SLACK
        step = _newton_step(
            system.matrix, inverse, gap, curvature, allowed / 2, slack, most, watch.stop
        )
        watch.count(step.work)
        watch.check()
        products_left -= step.products
        length, change = 1.0, step.sums + step.bias
        if not is_quadratic and np.abs(change).max() > _SMALL_CHANGE:
            # The bias adds nothing to these, but for rounding that the loss's slope has too.
            rise, bend = float(change @ coef), float(change @ step.coef)
            search = LINE_SEARCHES[loss]
            length = search(targets * (sums + bias), targets * change, costs, rise, bend)
        coef += length * step.coef
        sums += length * step.sums
        bias += length * step.bias
        is_exact = False
    return coef, bias


def _neighbour_count(curvature: float) -> int:
    for limit, count in _NEIGHBOURS_UP_TO_CURVATURE.items():
        if curvature <= limit:
            return count
    return _MOST_NEIGHBOURS


@compiled
def _newton_step(
    matrix: _Matrix,
    inverse: SparseInverse,
    gap: Floats,
    curvature: Floats,
    allowed: Floats,
    slack: float,
    most_products: int,
    stop: Ints,
) -> _NewtonStep:
    """Solve (K + 1 / curvature) step + shift = gap / curvature, with sum(step) = 0.

    The shift is the change of the bias. The search ends when the gap that is left is within
    `allowed`, or when at most the share `slack` of the step's gain is missed.
    """
    n = len(gap)
    step, sums, direction = np.zeros(n), np.zeros(n), np.zeros(n)
    residual, left, image = np.empty(n), np.empty(n), np.empty(n)
    for i in each(n):
        residual[i] = gap[i] / curvature[i]
    level = apply_inverse(inverse, np.ones(n))
    shift, last_size, products, work = 0.0, 1.0, 0, 0.0
    while products < most_products and not stop[0]:
        # 1. The bias takes this mean, so that every direction sums to zero.
        mean = dot(level, residual) / total(level)
        shift += mean
        for i in each(n):
            residual[i] -= mean
            left[i] = residual[i] * curvature[i]
            image[i] = left[i] / allowed[i]
        gain = dot(gap, sums) + shift * total(gap)
        if dot(left, residual) < slack * gain or largest(image) <= 1:
            break

        # 2. Find a direction that undoes none of the earlier ones.
        guess = apply_inverse(inverse, residual)
        size = dot(guess, residual)
        for i in each(n):
            direction[i] = guess[i] + size / last_size * direction[i]
        change, spent = _product(matrix, direction, stop)
        products, work, last_size = products + 1, work + spent, size

        # 3. Go along it as far as pays.
        for i in each(n):
            image[i] = change[i] + direction[i] / curvature[i]
        bend = dot(direction, image)
        if not (size > 0 and bend > 0):  # only rounding is left
            break
        add_multiple(size / bend, direction, step)
        add_multiple(size / bend, change, sums)
        add_multiple(-size / bend, image, residual)
    return _NewtonStep(step, sums, shift, products, work)


@compiled
def _product(matrix: _Matrix, coef: Floats, stop: Ints) -> tuple[Floats, float]:
    """Return K coef, which is rough if the matrix has patches, and the work."""
    kernel, x1, x2, patches = matrix
    if patches.nodes:
        return rough_product(patches, coef), 40.0 * len(coef) + 0.2 * patches.nodes
    found = np.zeros(len(coef))
    return found, add_kernel_sum(kernel, Sources(x1, x2, coef), x1, x2, found, stop)


def patches_of(gamma: float, x1: Floats, x2: Floats) -> _Patches:
    """Return the points' patches, or none if the lattice would be too large."""
    columns, along = _on_axis(x1 * (math.sqrt(gamma) / ROUGH_SPACING))
    rows, up = _on_axis(x2 * (math.sqrt(gamma) / ROUGH_SPACING))
    width = int(columns.max()) + ROUGH_PATCH
    nodes = width * (int(rows.max()) + ROUGH_PATCH)
    if nodes > min(_MAX_NODES, _FEW_NODES + 2 * len(x1) ** 2):
        return _NO_PATCHES
    return _Patches(rows * width + columns, up, along, width, nodes)


def _on_axis(positions: Floats) -> tuple[Ints, Floats]:
    """Return each patch's first node, and its values. Nodes that no patch covers are left out."""
    floors = np.floor(positions)
    taken, place = np.unique(floors, return_inverse=True)
    firsts = np.append(0, np.minimum(np.diff(taken), ROUGH_PATCH).cumsum()).astype(np.int64)
    within_patch = positions - floors + (ROUGH_PATCH // 2 - 1)
    values = np.subtract.outer(within_patch, np.arange(float(ROUGH_PATCH)))
    values *= values
    values *= -2 * ROUGH_SPACING**2
    values += math.log(_NORM)
    return firsts[place], np.exp(values, out=values)


def _product_in_numpy(patches: _Patches, coef: Floats) -> Floats:
    offsets = np.add.outer(patches.width * np.arange(ROUGH_PATCH), np.arange(ROUGH_PATCH))
    nodes = np.add.outer(patches.corners, offsets.ravel())
    values = (patches.up[:, :, None] * patches.along[:, None, :]).reshape(nodes.shape)
    image = np.bincount(nodes.ravel(), (coef[:, None] * values).ravel())
    found: Floats = (values * image[nodes]).sum(axis=1)
    return found


@same_as(_product_in_numpy)
@compiled
def rough_product(patches: _Patches, coef: Floats) -> Floats:
    """Return K coef, with an error of about ROUGH_ERROR in each entry of K."""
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
