"""The losses, as functions of z = y f, and the table of them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later


class LossInfo(NamedTuple):
    """All that the rest of the program needs to know of a loss."""

    title: str
    value: Callable[[Floats], Floats]
    dual_gain: Callable[[Floats, Floats], Floats]  # each point's term of the dual, from alpha and C
    slopes: Callable[[Floats], tuple[Floats, Floats]] | None = None  # two derivatives, if smooth
    is_quadratic: bool = False

    @property
    def has_support_vectors(self) -> bool:
        """Whether the loss has a corner and is flat beyond it, so that SMO can fit it."""
        return self.slopes is None


def zero_one(z: Floats) -> Floats:
    """Count mistakes. The other losses stand in for this one, which is only ever drawn."""
    return (z <= 0).astype(float)


def hinge(z: Floats) -> Floats:
    """Return max(0, 1 - z), which is also a point's slack."""
    return np.maximum(1 - z, 0.0)


def _logistic(z: Floats) -> Floats:
    return np.maximum(-z, 0.0) + np.log1p(np.exp(-np.abs(z)))


def _logistic_slopes(z: Floats) -> tuple[Floats, Floats]:
    decay = np.exp(-np.abs(z))
    return -np.where(z > 0, decay, 1.0) / (1 + decay), decay / (1 + decay) ** 2


def _logistic_gain(alpha: Floats, costs: Floats) -> Floats:
    share = (alpha / costs).clip(1e-300, 1 - 1e-16)
    return -costs * (share * np.log(share) + (1 - share) * np.log1p(-share))


LOSSES = {
    "hinge": LossInfo(later("Hinge"), hinge, dual_gain=lambda alpha, costs: alpha),
    "logistic": LossInfo(later("Logistic"), _logistic, _logistic_gain, _logistic_slopes),
    "squared": LossInfo(
        later("Squared"),
        value=lambda z: (1 - z) ** 2,
        dual_gain=lambda alpha, costs: alpha - alpha**2 / (4 * costs),
        slopes=lambda z: (2 * (z - 1), np.full(len(z), 2.0)),
        is_quadratic=True,
    ),
}
