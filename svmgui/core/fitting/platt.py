"""Platt's sigmoid, P(positive) = sigmoid(A f + B), fitted with a weak prior.

Clicked data are tiny, and there plain maximum likelihood gives slopes that are wild or reversed.
The prior is put on the standardised z = (f - centre) / spread, so that it suits every C and gamma:

    P = sigmoid(a z + b),   a ~ Gamma with its mode at 2.5,   b ~ Normal(log odds of the classes).

The Gamma keeps the slope positive, even where f says nothing. So the sigmoid must also beat the
classes' shares. `benchmarks/calibration.py` measures the result.
"""

import math

from svmgui.core.coupling import LEAST_PROBABILITY
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled
from svmgui.runtime.simd import sigmoid

_USUAL_SLOPE = 2.5
_SLOPE_WEIGHT = 1.2  # the Gamma's shape, less one
_OFFSET_VARIANCE = 0.16
_SMOOTHING = 0.25  # of Platt's own softening of the targets
_TRUSTED_POINTS = 15.0  # fewer can prove little either way, so f gets the benefit of the doubt
LEAST_SPREAD = 1e-11  # below this, f is constant but for rounding


def shares(odds: float) -> tuple[float, float]:
    """The A and B that give each class its share of the points, whatever f is."""
    return 0.0, math.log(odds)


def sigmoid_or_shares(
    positives: Floats, negatives: Floats, centre: float, spread: float, odds: float
) -> tuple[float, float]:
    """A and B, from each class's held-out f, if they explain the classes better than the shares."""
    if spread < LEAST_SPREAD:
        return shares(odds)
    A, B = fit_sigmoid(positives, negatives, centre, spread, odds)
    gain = _log_loss(positives, negatives, *shares(odds)) - _log_loss(positives, negatives, A, B)
    slope = A * spread / _USUAL_SLOPE
    price = _SLOPE_WEIGHT * (slope - 1 - math.log(slope))  # by the prior, against the usual slope
    benefit_of_doubt = _TRUSTED_POINTS / (len(positives) + len(negatives))
    return (A, B) if gain + benefit_of_doubt > price else shares(odds)


@compiled
def _log_loss(positives: Floats, negatives: Floats, A: float, B: float) -> float:
    total = 0.0
    for sign, values in ((1.0, positives), (-1.0, negatives)):
        for i in range(len(values)):
            total -= math.log(max(sigmoid(sign * (A * values[i] + B)), LEAST_PROBABILITY))
    return total


@compiled
def fit_sigmoid(
    positives: Floats, negatives: Floats, centre: float, spread: float, odds: float
) -> tuple[float, float]:
    """The most probable A and B, by damped Newton steps."""
    usual_offset = math.log(odds)
    precision = 1 / (_OFFSET_VARIANCE + usual_offset**2 / 4)
    a, b = 1.0, usual_offset
    for _ in range(300):
        slope_a, slope_b = (
            _SLOPE_WEIGHT * (1 / _USUAL_SLOPE - 1 / a),
            precision * (b - usual_offset),
        )
        aa, ab, bb = _SLOPE_WEIGHT / a**2, 0.0, precision
        for sign, values in ((1.0, positives), (-1.0, negatives)):
            target = 0.5 + sign * (0.5 - _SMOOTHING / (len(values) + 2))
            for i in range(len(values)):
                z = (values[i] - centre) / spread
                p = sigmoid(a * z + b)
                slope_a, slope_b = slope_a + (p - target) * z, slope_b + (p - target)
                aa, ab, bb = aa + p * (1 - p) * z * z, ab + p * (1 - p) * z, bb + p * (1 - p)
        determinant = aa * bb - ab * ab
        step_a, step_b = (
            (bb * slope_a - ab * slope_b) / determinant,
            (aa * slope_b - ab * slope_a) / determinant,
        )
        size = max(abs(step_a) / a, abs(step_b) / (1 + abs(b)))
        if not size > 1e-8:
            break
        damping = min(1.0, 0.6 / size)
        a, b = a - damping * step_a, b - damping * step_b
    return a / spread, b - a * centre / spread
