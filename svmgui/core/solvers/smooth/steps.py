"""What a Newton step needs to know of the loss: its derivatives, and how far to go."""

from svmgui.core.losses import LOSSES
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled
from svmgui.runtime.simd import sigmoid

_LEAST_CURVATURE = 1e-14


def pulls(loss: str, f: Floats, targets: Floats, costs: Floats) -> tuple[Floats, Floats]:
    """Return the coefficients that the loss asks for at f, and how fast they fall as f rises."""
    slopes = LOSSES[loss].slopes
    assert slopes is not None
    slope, curvature = slopes(targets * f)
    return -costs * targets * slope, costs * (curvature + _LEAST_CURVATURE)


@compiled
def _logistic_length(z: Floats, change: Floats, costs: Floats, rise: float, bend: float) -> float:
    """Return the multiple of `change` in z = y f at which the logistic objective stops falling.

    `rise` and `bend` are the penalty's first and second derivatives along the step.
    """
    low, high, length = 0.0, 64.0, 1.0
    for _ in range(40):
        slope, curvature = rise + length * bend, bend + 1e-300
        for i in range(len(z)):
            wrong = sigmoid(-z[i] - length * change[i])
            slope -= costs[i] * change[i] * wrong
            curvature += costs[i] * change[i] ** 2 * wrong * (1 - wrong)
        if abs(slope) <= 0.02 * length * curvature:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        length -= slope / curvature
        length = length if low < length < high else (low + high) / 2
    return length


LINE_SEARCHES = {"logistic": _logistic_length}  # a quadratic loss needs none
