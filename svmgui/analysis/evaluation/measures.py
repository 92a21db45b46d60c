"""What a search can tune for: from out-of-fold answers to a score, however the points are counted.

Each measure keeps the answers of every cell of the grid, so that resampling needs no more fits.
"""

from dataclasses import replace

import numpy as np

from svmgui.core.fitting.calibration import calibrate
from svmgui.core.fitting.folds import Split
from svmgui.core.model import Model
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch


class Measure:
    """`truth` has the classes of the held-out points, fold after fold, and `spans` the folds.

    `weights` say how much each of those points counts.
    """

    def __init__(self, truth: Ints, weights: Floats, spans: list[slice]) -> None:
        self.truth = truth
        self.weights = weights
        self.spans = spans

    def note(self, cell: int, fold: int, model: Model, split: Split, watch: Watch) -> None:
        """Keep what the cell's model makes of the fold's held-out points."""
        raise NotImplementedError

    def score(self, cell: int) -> float:
        """Once every fold of the cell has been noted."""
        return float(self.resampled(np.ones((1, len(self.truth))), [cell])[0, 0])

    def resampled(self, times: Floats, cells: list[int]) -> Floats:
        """(draws, cells), where draw d counts point i times[d, i] times. NaN if it has too few."""
        raise NotImplementedError


class Accuracy(Measure):
    """The share of the weight that is classified correctly."""

    def __init__(self, truth: Ints, weights: Floats, spans: list[slice], cells: int) -> None:
        super().__init__(truth, weights, spans)
        self._hits = np.zeros((cells, len(truth)), bool)

    def note(self, cell: int, fold: int, model: Model, split: Split, watch: Watch) -> None:
        self._hits[cell, self.spans[fold]] = model.predict(split.held.X, watch) == split.held.labels

    def score(self, cell: int) -> float:
        hits = np.bincount(self.truth, self.weights * self._hits[cell])  # as `score_of` adds them
        return float(hits.sum() / np.bincount(self.truth, self.weights).sum())

    def resampled(self, times: Floats, cells: list[int]) -> Floats:
        return _means(times * self.weights, self._hits[cells])


class LogLoss(Measure):
    """The mean of -ln P(true class). Every fit is calibrated, which takes five more."""

    def __init__(self, truth: Ints, weights: Floats, spans: list[slice], cells: int) -> None:
        super().__init__(truth, weights, spans)
        self._losses = np.zeros((cells, len(truth)))

    def note(self, cell: int, fold: int, model: Model, split: Split, watch: Watch) -> None:
        labels = split.held.labels
        own = _probabilities(model, split, watch)[labels, np.arange(len(labels))]
        self._losses[cell, self.spans[fold]] = -np.log(np.maximum(own, np.finfo(float).eps))

    def resampled(self, times: Floats, cells: list[int]) -> Floats:
        return _means(times * self.weights, self._losses[cells])


class RocArea(Measure):
    """How often a point of a class outranks one of another: by f, or else by its probability.

    Only points of the same fold are compared, since two folds' machines share no scale. With more
    than two classes it is the mean over each class against the rest.
    """

    def __init__(
        self, truth: Ints, weights: Floats, spans: list[slice], cells: int, classes: int
    ) -> None:
        super().__init__(truth, weights, spans)
        self._ranked = [1] if classes == 2 else list(range(classes))
        self._values = np.zeros((cells, len(self._ranked), len(truth)))

    def note(self, cell: int, fold: int, model: Model, split: Split, watch: Watch) -> None:
        self._values[cell, :, self.spans[fold]] = (
            model.values(split.held.X, watch)
            if len(self._ranked) == 1
            else _probabilities(model, split, watch)
        )

    def resampled(self, times: Floats, cells: list[int]) -> Floats:
        times = times * self.weights
        wins = np.zeros((len(self._ranked), len(times), len(cells)))
        pairs = np.zeros((len(self._ranked), len(times), 1))
        for place, k in enumerate(self._ranked):
            for span in self.spans:
                own = self.truth[span] == k
                own_times, other_times = times[:, span][:, own], times[:, span][:, ~own]
                pairs[place, :, 0] += own_times.sum(axis=1) * other_times.sum(axis=1)
                for column, values in enumerate(self._values[cells, place, span]):
                    beaten = _outranked(values[own], values[~own], other_times)
                    wins[place, :, column] += (own_times * beaten).sum(axis=1)
        with np.errstate(invalid="ignore"):
            return (wins / np.where(pairs, pairs, 1)).sum(axis=0) / (pairs > 0).sum(axis=0)


def counted_as(metric: str | None, settings: Settings) -> Settings:
    """With the class weights under which a search for this metric counts its accuracy."""
    if metric == "accuracy":
        return replace(settings, class_weight=None)
    return replace(settings, class_weight="balanced") if metric == "balanced" else settings


def _outranked(values: Floats, others: Floats, times: Floats) -> Floats:
    """(draws, values): how many of the others lie below each value. A tie counts a half."""
    order = others.argsort()
    below = np.zeros((len(times), len(others) + 1))
    np.cumsum(times[:, order], axis=1, out=below[:, 1:])
    first = others[order].searchsorted(values, "left")
    last = others[order].searchsorted(values, "right")
    return (below[:, first] + below[:, last]) / 2


def _probabilities(model: Model, split: Split, watch: Watch) -> Floats:
    return calibrate(split.rest, model, watch).probabilities(split.held.X, watch)


def _means(weights: Floats, values: np.ndarray) -> Floats:
    with np.errstate(invalid="ignore"):
        return weights @ values.T.astype(float) / weights.sum(axis=1, keepdims=True)
