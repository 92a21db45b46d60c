"""How good a model is. Tuning, comparison, hints and every report use this one definition."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.analysis.figures import percent
from svmgui.core.fitting.dataset import class_weights
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.language import later, tr

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
_BRIEF = {  # by the weighting
    "": "{score}%",
    "balanced": later("{score}% (balanced)"),
    "weighted": later("{score}% (weighted)"),
}
_WITH_INTERVAL = {
    "": later("{score}% ({low}–{high}%)"),
    "balanced": later("{score}% (balanced; {low}–{high}%)"),
    "weighted": later("{score}% (weighted; {low}–{high}%)"),
}


class Score(NamedTuple):
    """The accuracy when each point counts as much as it does in training."""

    value: float
    weighting: str  # as `weighting_of` gives it
    points: float  # the number of equal points that the weighted ones are worth
    baseline: float  # the score of always naming the largest class, under the same weights

    def __str__(self) -> str:
        return tr(_BRIEF[self.weighting], score=percent(self.value, 1))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        return wilson_interval(self.value, self.points)

    @property
    def beats_guessing(self) -> bool:
        """Whether the whole interval lies above the baseline."""
        low, _ = self.interval
        return low > self.baseline

    def with_interval(self) -> str:
        """Such as "96.1% (92.1–98.1%)"."""
        low, high = (percent(end, 1) for end in self.interval)
        return tr(_WITH_INTERVAL[self.weighting], score=percent(self.value, 1), low=low, high=high)

    def in_full(self) -> str:
        """With the interval and the baseline."""
        baseline = percent(self.baseline, 1)
        return tr(
            "{score}; always naming the largest class gives {baseline}%",
            score=self.with_interval(),
            baseline=baseline,
        )


def wilson_interval(share: float, points: float) -> tuple[float, float]:
    """The 95% interval of a share that was seen among so many points."""
    doubt = _Z**2 / points
    centre = (share + doubt / 2) / (1 + doubt)
    reach = math.sqrt(doubt * max(share * (1 - share), 0) + doubt**2 / 4) / (1 + doubt)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


def weighting_of(settings: Settings) -> str:
    """How a score counts the classes: "balanced", "weighted", or "" if all points are equal."""
    weights = settings.class_weight
    if isinstance(weights, str):
        return "balanced"
    return "weighted" if weights and set(weights.values()) != {1.0} else ""


def score_of(truth: Ints, predicted: Ints, classes: Labels, settings: Settings) -> Score:
    """`truth` and `predicted` are indices into `classes`."""
    counts = np.bincount(truth, minlength=len(classes))
    hits = np.bincount(truth[truth == predicted], minlength=len(classes))
    weights = class_weights(classes, np.maximum(counts, 1), settings)
    value = float(weights @ hits / (weights @ counts))
    return score_among(value, counts, weights, weighting_of(settings))


def score_among(value: float, counts: Ints, weights: Floats, weighting: str) -> Score:
    """A share of hits among classes with these counts, and these weights for each point."""
    totals = weights * counts
    points = totals.sum() ** 2 / (weights @ totals)  # Kish's effective number
    return Score(value, weighting, float(points), float(totals.max() / totals.sum()))
