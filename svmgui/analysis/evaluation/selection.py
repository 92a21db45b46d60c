"""Which cell of a grid to choose, and the resampling that shows what the choice is worth."""

from collections.abc import Sequence

import numpy as np

from svmgui.core.fitting.groups import numbered, rarest_classes
from svmgui.runtime.arrays import Floats, Ints

_MOST_DRAWS, _FEWEST_DRAWS = 400, 20
_DRAWN_POINTS = 500_000  # over all draws: with many points, each draw says more
_REACH = 1.0  # in cells: how far a cell's neighbours count


def plateau_middles(shortfalls: Floats, costs: Sequence[float], values: Sequence[float]) -> Ints:
    """For each row of (draws, cells), the cell with the most good neighbours.

    A shortfall is the gap to the top score, in standard errors; the plateau is where it is under
    one. Nothing beyond the grid counts as good. Among equals the smoothest wins: the smallest
    value, and then the smallest cost.
    """
    heights = np.nan_to_num(np.maximum(1 - shortfalls, 0))
    depths = heights @ np.kron(_nearness(costs), _nearness(values))
    depths = np.where(heights > 0, depths.round(9), -1)
    smoothest_first = np.lexsort((np.repeat(costs, len(values)), np.tile(values, len(costs))))
    return smoothest_first[depths[:, smoothest_first].argmax(axis=1)]


def bootstrap(truth: Ints, groups: Ints | None, seed: int) -> tuple[Floats, Floats]:
    """Two of (draws, points): how often each point is drawn, and a weight for those that are not.

    Each class is drawn by itself, and keeps its share on both sides. A group is drawn whole.
    """
    draws = min(max(_DRAWN_POINTS // len(truth), _FEWEST_DRAWS), _MOST_DRAWS)
    if groups is None:
        return _drawn_by_class(truth, draws, seed)
    groups = numbered(groups)
    drawn, left_out = _drawn_by_class(rarest_classes(truth, groups), draws, seed)
    return drawn[:, groups], left_out[:, groups]


def _drawn_by_class(truth: Ints, draws: int, seed: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(seed)
    drawn, left_out = np.zeros((2, draws, len(truth)))
    for k in np.unique(truth):
        rows = np.flatnonzero(truth == k)
        size = len(rows)
        picks = random.integers(size, size=(draws, size)) + size * np.arange(draws)[:, None]
        times = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        missed = times == 0
        drawn[:, rows] = times
        left_out[:, rows] = missed * (size / np.maximum(missed.sum(axis=1, keepdims=True), 1))
    return drawn, left_out


def _nearness(axis: Sequence[float]) -> Floats:
    """Between each two values of an axis, by their places in rising order."""
    places = np.argsort(np.argsort(axis))
    return np.exp(-0.5 * ((places[:, None] - places) / _REACH) ** 2)
