"""A rough inverse of A = K + 1 / curvature, which has few entries (Vecchia, 1988).

Read A as the covariance of noisy values at the points. Take the points in turn, predict each from
the earlier ones, and divide its error by that error's deviation. These surprises U v are
independent, and so A^-1 = U'U. Predicting from only the nearest earlier points makes U sparse, and
loses little if the first points are spread thinly everywhere and the later ones fill the gaps.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import GAUSSIAN, Kernel, evaluator_of, kernel_row
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each, same_as
from svmgui.runtime.simd import LOG2_E, cutoff, exp2, index_mask, sort_key
from svmgui.runtime.watch import Watch

_FIRST_SAMPLE = 128
_SQUARES_ACROSS = 2.0 ** np.arange(1, 24, 0.5)  # of each grid
_SPREAD_SHARE = 0.4  # of the points: the order of the others hardly matters

_BATCH = 64  # points whose small systems are solved side by side, which vectorises
_IGNORED = 1e100  # the noise of a member that only fills a row
_LEAST_PIVOT = 1e-13  # of its diagonal entry: anything less is rounding


class SparseInverse(NamedTuple):
    """U'U, plus a diagonal for the points that have no row in U."""

    members: Ints  # for each row of U, some earlier points and lastly its own
    surprises: Floats  # the row's entries at those
    diagonal: Floats


def sparse_inverse(
    kernel: Kernel, x1: Floats, x2: Floats, curvature: Floats, members: Ints, watch: Watch
) -> SparseInverse:
    """Return U'U. A point with no row in `members` is taken to be independent of the others."""
    surprises = np.empty(members.shape)
    if len(members):
        _fill_surprises(kernel, x1, x2, 1 / curvature, members, surprises, watch.stop)
    watch.count(members.size * members.shape[1])
    diagonal = curvature.copy()
    diagonal[members[:, -1]] = 0.0
    return SparseInverse(members, surprises, diagonal)


def _apply_in_numpy(inverse: SparseInverse, vector: Floats) -> Floats:
    members, surprises, diagonal = inverse
    spread = surprises * (surprises * vector[members]).sum(axis=1, keepdims=True)
    return diagonal * vector + np.bincount(members.ravel(), spread.ravel(), len(vector))


@same_as(_apply_in_numpy)
@compiled
def apply_inverse(inverse: SparseInverse, vector: Floats) -> Floats:
    """Return roughly A^-1 vector."""
    members, surprises, diagonal = inverse
    found = np.empty(len(vector))
    for i in each(len(vector)):
        found[i] = diagonal[i] * vector[i]
    for row in range(len(members)):
        surprise = 0.0
        for k in range(members.shape[1]):
            surprise += surprises[row, k] * vector[np.uint64(members[row, k])]
        for k in range(members.shape[1]):
            found[np.uint64(members[row, k])] += surprise * surprises[row, k]
    return found


@compiled
def _fill_surprises(
    kernel: Kernel,
    x1: Floats,
    x2: Floats,
    noise: Floats,
    members: Ints,
    surprises: Floats,
    stop: Ints,
) -> None:
    """Fill in U. With A = L L' among a row's members, that row is the last one of L^-1."""
    rows, width = members.shape
    u, v, ridge = np.empty((width, _BATCH)), np.empty((width, _BATCH)), np.empty((width, _BATCH))
    lower = np.empty((width, width, _BATCH))
    for start in range(0, rows, _BATCH):
        if stop[0]:
            break
        batch = min(_BATCH, rows - start)
        for b in range(batch):
            for i in range(width):
                point = members[start + b, i]
                is_filler = i < width - 1 and point == members[start + b, width - 1]
                u[i, b], v[i, b] = x1[point], x2[point]
                ridge[i, b] = _IGNORED if is_filler else noise[point]
        _fill_kernel(kernel, u, v, lower, batch)
        _factorise(lower, ridge, batch)
        last = ridge  # which has served its turn
        for i in range(width - 1, -1, -1):
            for b in each(batch):
                last[i, b] = 1.0 if i == width - 1 else 0.0
            for j in range(i + 1, width):
                for b in each(batch):
                    last[i, b] -= lower[j, i, b] * last[j, b]
            for b in each(batch):
                last[i, b] *= lower[i, i, b]
            for b in range(batch):
                surprises[start + b, i] = last[i, b]


@compiled
def _fill_kernel(kernel: Kernel, u: Floats, v: Floats, lower: Floats, batch: int) -> None:
    """Set lower[i, j] = K(member i, member j), for j <= i."""
    decay, evaluator = -kernel.gamma * LOG2_E, evaluator_of(kernel)
    for i in range(len(u)):
        for j in range(i + 1):
            if kernel.kind == GAUSSIAN:
                for b in each(batch):
                    squared = (u[i, b] - u[j, b]) ** 2 + (v[i, b] - v[j, b]) ** 2
                    lower[i, j, b] = exp2(decay * squared)
            else:
                for b in range(batch):
                    x1, x2, entry = u[j, b : b + 1], v[j, b : b + 1], lower[i, j, b : b + 1]
                    kernel_row(evaluator, u[i, b], v[i, b], x1, x2, entry)


@compiled
def _factorise(lower: Floats, ridge: Floats, batch: int) -> None:
    """Add the ridge, and leave the Cholesky factor with its diagonal inverted."""
    for i in range(len(lower)):
        for b in each(batch):
            ridge[i, b] += _LEAST_PIVOT * abs(lower[i, i, b])
        for j in range(i + 1):
            entry = lower[i, j]
            for k in range(0, j - 3, 4):
                for b in each(batch):
                    entry[b] -= (
                        lower[i, k, b] * lower[j, k, b]
                        + lower[i, k + 1, b] * lower[j, k + 1, b]
                        + lower[i, k + 2, b] * lower[j, k + 2, b]
                        + lower[i, k + 3, b] * lower[j, k + 3, b]
                    )
            for k in range(j - j % 4, j):
                for b in each(batch):
                    entry[b] -= lower[i, k, b] * lower[j, k, b]
            if j < i:
                for b in each(batch):
                    entry[b] *= lower[j, j, b]
        for b in each(batch):
            lower[i, i, b] = 1 / np.sqrt(abs(lower[i, i, b]) + ridge[i, b])


def coarse_to_fine(x1: Floats, x2: Floats, merit: Floats, watch: Watch) -> Ints:
    """Order the points: one in each square of a coarse grid, then of a finer one, and so on.

    They are drawn by lot, with chances in proportion to their merit.
    """
    order = np.argsort(np.random.default_rng(0).random(len(x1)) / merit)
    side = max(np.ptp(x1), np.ptp(x2)) or 1.0
    u, v = (x1 - x1.min()) / side, (x2 - x2.min()) / side
    placed = 0
    for across in _SQUARES_ACROSS:
        watch.check()
        squares = np.floor(u * across) * math.ceil(across + 1) + np.floor(v * across)
        is_placed = np.arange(len(order)) < placed
        is_placed[np.unique(squares[order], return_index=True)[1]] = True
        order = np.append(order[is_placed], order[~is_placed])
        placed = int(is_placed.sum())
        if placed >= _SPREAD_SHARE * len(order):
            break
    return order


def nearest_predecessors(x1: Floats, x2: Floats, count: int, watch: Watch) -> Ints:
    """Return a row for each point i: up to `count` near earlier points, and then i itself.

    A row has count + 1 entries, so i is repeated where there are too few.
    """
    found = np.arange(len(x1)).repeat(count + 1).reshape(-1, count + 1)
    start, end = 0, _FIRST_SAMPLE
    while start < len(x1):
        watch.check()
        turns = np.argsort(x1[:end])
        window = int(math.sqrt(0.7 * count * len(turns))) + count
        _search(x1[turns], x2[turns], turns, start, window, found, np.empty(len(turns), np.int64))
        watch.count(2.0 * window * (len(turns) - start))
        start, end = end, 2 * end
    return found


@compiled
def _search(
    x1: Floats, x2: Floats, turns: Ints, start: int, window: int, found: Ints, scratch: Ints
) -> None:
    """Fill in the rows of `found` from `start` on. `turns` has each point's place in the order.

    The points are sorted by x1, so the nearest lie within `window` places to either side.
    """
    most, mask = found.shape[1] - 1, index_mask(len(x1))
    for place in range(len(x1)):
        turn = turns[place]
        if turn < start:
            continue
        low, high = max(place - window, 0), min(place + window, len(x1))
        u, v, others, keys = x1[low:high], x2[low:high], turns[low:high], scratch[low:high]
        for k in range(len(keys)):
            distance = (u[k] - x1[place]) ** 2 + (v[k] - x2[place]) ** 2
            keys[k] = sort_key(-distance if others[k] < turn else -1e300, k, mask)
        threshold, count = cutoff(keys, most), 0
        for k in range(len(keys)):
            if keys[k] > threshold and others[k] < turn and count < most:
                found[turn, count] = others[k]
                count += 1
