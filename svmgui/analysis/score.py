"""How good a model is. Tuning, comparison, hints and every report use this one definition."""

from typing import NamedTuple

import numpy as np

from svmgui.analysis.figures import percent
from svmgui.core.fitting.dataset import class_weights
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Ints, Labels


class Score(NamedTuple):
    """The accuracy when each point counts as much as it does in training."""

    value: float
    weighting: str  # as `weighting_of` gives it

    def __str__(self) -> str:
        return f"{percent(self.value, 1)}%" + (f" ({self.weighting})" if self.weighting else "")


def weighting_of(settings: Settings) -> str:
    """The word that goes with a score: "balanced", "weighted", or none if all points are equal."""
    weights = settings.class_weight
    if isinstance(weights, str):
        return "balanced"
    return "weighted" if weights and set(weights.values()) != {1.0} else ""


def score_of(truth: Ints, predicted: Ints, classes: Labels, settings: Settings) -> Score:
    """`truth` and `predicted` are indices into `classes`."""
    counts = np.bincount(truth, minlength=len(classes))
    hits = np.bincount(truth[truth == predicted], minlength=len(classes))
    weights = class_weights(classes, np.maximum(counts, 1), settings)
    return Score(float(weights @ hits / (weights @ counts)), weighting_of(settings))
