"""Platt's sigmoid, P(positive) = sigmoid(A f + B), fitted with a weak prior.

Clicked data are tiny, and there plain maximum likelihood gives slopes that are wild or reversed.
The prior is put on the standardised z = (f - centre) / spread, so that it suits every C and gamma:

    P = sigmoid(a z + b),   a ~ Gamma with its mode at 2.5,   b ~ Normal(log odds of the classes).

The Gamma keeps the slope positive, even where f says nothing. So the sigmoid must also beat the
classes' shares. `benchmarks/calibration.py` measures the result.
"""

import math
from typing import NamedTuple

from svmgui.core.coupling import LEAST_PROBABILITY
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import sigmoid, total

_USUAL_SLOPE = 2.5
_SLOPE_WEIGHT = 1.2  # the Gamma's shape, less one
_OFFSET_VARIANCE = 0.16
_SMOOTHING = 0.25  # of Platt's own softening of the targets
_LONGEST_STEP = 0.6  # relative to a, which must stay positive
_TRUSTED_POINTS = 15.0  # fewer can prove little either way, so f gets the benefit of the doubt
LEAST_SPREAD = 1e-11  # below this, f is constant but for rounding


class Side(NamedTuple):
    """The held-out points of one of a pair's two classes."""

    sign: float  # 1 for the positive class, and -1 for the other
    leads: Floats  # sign * f
    weights: Floats


@compiled
def shares(odds: float) -> tuple[float, float]:
    """The A and B that give each class its share of the points, whatever f is."""
    return 0.0, math.log(odds)


@compiled
def sigmoid_or_shares(
    sides: tuple[Side, Side], centre: float, spread: float, odds: float
) -> tuple[float, float]:
    """A and B, if they explain the held-out classes better than the shares do."""
    if spread < LEAST_SPREAD:
        return shares(odds)
    A, B, gain, points = fit_sigmoid(sides, centre, spread, odds)
    slope = A * spread / _USUAL_SLOPE
    price = _SLOPE_WEIGHT * (slope - 1 - math.log(slope))  # by the prior, against the usual slope
    benefit_of_doubt = _TRUSTED_POINTS / points
    return (A, B) if gain + benefit_of_doubt > price else shares(odds)


@compiled
def _log_loss(sides: tuple[Side, Side], A: float, B: float) -> float:
    loss = 0.0
    for sign, leads, weights in sides:
        for i in each(len(leads)):
            loss -= weights[i] * math.log(max(sigmoid(A * leads[i] + sign * B), LEAST_PROBABILITY))
    return loss


@compiled
def fit_sigmoid(
    sides: tuple[Side, Side], centre: float, spread: float, odds: float
) -> tuple[float, float, float, float]:
    """The most probable A and B, by damped Newton steps.

    Also gives the log loss that they save against the shares, and the points' summed weight.
    """
    usual_offset = math.log(odds)
    precision = 1 / (_OFFSET_VARIANCE + usual_offset**2 / 4)
    sizes = total(sides[0].weights), total(sides[1].weights)
    a, b = _USUAL_SLOPE, usual_offset
    for _ in range(300):
        slope_a = _SLOPE_WEIGHT * (1 / _USUAL_SLOPE - 1 / a)
        slope_b = precision * (b - usual_offset)
        aa, ab, bb = _SLOPE_WEIGHT / a**2, 0.0, precision  # the second derivatives
        for side in range(2):
            sign, leads, weights = sides[side]
            target = 0.5 + sign * (0.5 - _SMOOTHING / (sizes[side] + 2))
            for i in each(len(leads)):
                z = (sign * leads[i] - centre) / spread
                p = sigmoid(a * z + b)
                error, bend = weights[i] * (p - target), weights[i] * p * (1 - p)
                slope_a += error * z
                slope_b += error
                aa += bend * z * z
                ab += bend * z
                bb += bend
        determinant = aa * bb - ab * ab
        step_a = (bb * slope_a - ab * slope_b) / determinant
        step_b = (aa * slope_b - ab * slope_a) / determinant
        size = max(abs(step_a) / a, abs(step_b) / (1 + abs(b)))
        if not size > 0:
            break
        damping = min(1.0, _LONGEST_STEP / size)
        a, b = a - damping * step_a, b - damping * step_b
        if size < 1e-4:  # the next step would be about its square
            break
    A, B = a / spread, b - a * centre / spread
    loss_of_shares = sizes[0] * math.log(1 + 1 / odds) + sizes[1] * math.log(1 + odds)
    return A, B, loss_of_shares - _log_loss(sides, A, B), sizes[0] + sizes[1]
