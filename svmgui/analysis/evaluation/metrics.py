"""Measures of quality, from the true classes, the predicted ones and the probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmgui.runtime.arrays import Floats, Ints

METRICS = ("accuracy", "balanced", "auc", "log-loss")  # that a search can tune for


@dataclass(frozen=True, eq=False)
class Outcome:
    """How a model did on some points. The labels are indices, below `classes`."""

    classes: int
    truth: Ints
    predicted: Ints
    probabilities: Floats | None = None  # (classes, n)

    @property
    def accuracy(self) -> float:
        """Every point counts alike; `Score` has the class weights."""
        return float(np.mean(self.truth == self.predicted))

    @cached_property
    def confusion(self) -> Ints:
        """[true class, predicted class]."""
        cells = np.bincount(self.truth * self.classes + self.predicted, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)

    @property
    def precision(self) -> Floats:
        """NaN for a class that is never predicted."""
        return _share(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        """NaN for a class with no points."""
        return _share(self.confusion.diagonal(), self.confusion.sum(axis=1))

    @property
    def log_loss(self) -> float:
        """The mean of -ln P(true class)."""
        return float(-np.log(np.maximum(self._own, np.finfo(float).eps)).mean())

    @property
    def brier(self) -> float:
        """The squared error summed over the classes; for two, that of one class, as is usual."""
        total = np.mean((self._chances**2).sum(axis=0) - 2 * self._own + 1)
        return float(total / 2 if self.classes == 2 else total)

    def reliability(self, bins: int = 10) -> tuple[Floats, Floats, Ints]:
        """For each occupied bin: the mean stated probability, how often it came true, and how many.

        Every class's probability at every point counts; of two classes, the positive one's.
        """
        shown = np.arange(self.classes)[1 if self.classes == 2 else 0 :]
        stated, happened = self._chances[shown].ravel(), (self.truth == shown[:, None]).ravel()
        place = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], stated)
        sizes = np.bincount(place)
        mean_stated = _share(np.bincount(place, stated), sizes)
        came_true = _share(np.bincount(place, happened), sizes)
        return mean_stated[sizes > 0], came_true[sizes > 0], sizes[sizes > 0]

    def roc(self, k: int) -> tuple[Floats, Floats, float] | None:
        """False and true positive rates of class k against the rest, and the area under them."""
        order = np.argsort(-self._chances[k])
        ends = np.append(np.flatnonzero(np.diff(self._chances[k, order])), len(order) - 1)
        hits = np.cumsum(self.truth[order] == k)[ends]
        false_alarms = ends + 1 - hits
        if not hits[-1] or not false_alarms[-1]:
            return None
        x, y = (np.append(0, counts) / counts[-1] for counts in (false_alarms, hits))
        return x, y, float(np.trapezoid(y, x))

    @property
    def _chances(self) -> Floats:
        assert self.probabilities is not None
        return self.probabilities

    @property
    def _own(self) -> Floats:
        return self._chances[self.truth, np.arange(len(self.truth))]


def _share(part: np.ndarray, whole: np.ndarray) -> Floats:
    return np.divide(part, whole, out=np.full(len(part), np.nan), where=whole > 0)
