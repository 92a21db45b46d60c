"""An order of the points from coarse to fine, and each point's nearest predecessors in it."""

import math

import numpy as np

from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import in_place
from svmgui.runtime.simd import cutoff, index_mask, sort_key
from svmgui.runtime.watch import Watch

_FIRST_SAMPLE = 128
_SQUARES_ACROSS = 2.0 ** np.arange(1, 24, 0.5)  # of each grid
_SPREAD_SHARE = 0.4  # of the points: the order of the others hardly matters


def coarse_to_fine(x1: Floats, x2: Floats, merit: Floats, watch: Watch) -> Ints:
    """One point in each square of a coarse grid, then of a finer one, and so on.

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
    """Row i has up to `count` earlier points near point i. The rest of its count + 1 are i."""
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


@in_place
def _search(
    x1: Floats, x2: Floats, turns: Ints, start: int, window: int, found: Ints, scratch: Ints
) -> None:
    """The points are sorted by x1, so the nearest are within a window of places to either side."""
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
