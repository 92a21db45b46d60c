"""The mean and spread of each pair's duel, and how to make one model's like another's.

In every mean the pair's two classes weigh alike, whatever their sizes.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.platt import LEAST_SPREAD
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, each


class Duels(NamedTuple):
    """leads[k, i] is the duel of point i's class with class k, positive if its own class wins.

    The points are grouped by class: those of class k are edges[k] : edges[k + 1].
    """

    edges: Ints
    leads: Floats

    def of_pair(self, positive: int, negative: int) -> tuple[Floats, Floats]:
        """Return the pair's f at its positive class's points, and at its negative class's."""
        edges = self.edges
        return (
            self.leads[negative, edges[positive] : edges[positive + 1]],
            -self.leads[positive, edges[negative] : edges[negative + 1]],
        )


@compiled
def match(found: Floats, own: Duels, seen: Flags) -> tuple[Floats, Floats, Floats]:
    """[a, b]: the scale and shift that make the leads `found` like `own` at the points `seen`.

    Also gives their correlation there.
    """
    edges, classes = own.edges, len(own.leads)
    weights = _even_weights(edges, seen)
    scale, shift = np.ones((classes, classes)), np.zeros((classes, classes))
    likeness = np.ones((classes, classes))
    for a in range(classes):
        for b in range(a):
            theirs = _centre(found, np.inf, edges, weights, a, b)
            ours = _centre(own.leads, np.inf, edges, weights, a, b)
            their_variance, our_variance, covariance = _moments(
                found, theirs, own.leads, ours, edges, weights, a, b
            )
            their_spread = math.sqrt(their_variance) + LEAST_SPREAD
            our_spread = math.sqrt(our_variance) + LEAST_SPREAD
            is_constant = their_variance < LEAST_SPREAD**2  # its rounding must not be magnified
            scale[a, b] = scale[b, a] = 0.0 if is_constant else our_spread / their_spread
            shift[a, b] = ours - scale[a, b] * theirs
            shift[b, a] = -shift[a, b]
            likeness[a, b] = likeness[b, a] = covariance / (their_spread * our_spread)
    return scale, shift, likeness


@compiled
def centres_and_spreads(duels: Duels) -> tuple[Floats, Floats]:
    """[a, b]: f midway between the two classes, and its root mean square about that.

    For the centre, a point that is beyond the margin counts as just beyond it.
    """
    edges, leads = duels
    weights = _even_weights(edges, np.ones(leads.shape[1], np.bool_))
    centres, spreads = np.zeros((len(leads), len(leads))), np.zeros((len(leads), len(leads)))
    for a in range(len(leads)):
        for b in range(len(leads)):
            centres[a, b] = centre = _centre(leads, 1.0, edges, weights, a, b)
            variance = _moments(leads, centre, leads, centre, edges, weights, a, b)[0]
            spreads[a, b] = math.sqrt(variance)
    return centres, spreads


@compiled
def _even_weights(edges: Ints, seen: Flags) -> Floats:
    """Those of each class add up to a half."""
    weights = np.empty(len(seen))
    for k in range(len(edges) - 1):
        count = 0
        for i in range(edges[k], edges[k + 1]):
            count += int(seen[i])
        for i in range(edges[k], edges[k + 1]):
            weights[i] = 0.5 / count if seen[i] else 0.0
    return weights


@compiled
def _centre(leads: Floats, limit: float, edges: Ints, weights: Floats, a: int, b: int) -> float:
    """The mean duel of a with b, positive where a wins, with each value kept within ±limit."""
    total = 0.0
    for own, rival, sign in ((a, b, 1.0), (b, a, -1.0)):
        part = slice(edges[own], edges[own + 1])
        shares, values = weights[part], leads[rival, part]
        for i in each(len(shares)):
            total += shares[i] * sign * min(max(values[i], -limit), limit)
    return total


@compiled
def _moments(
    first: Floats,
    first_centre: float,
    second: Floats,
    second_centre: float,
    edges: Ints,
    weights: Floats,
    a: int,
    b: int,
) -> tuple[float, float, float]:
    """The variances of the two duels about their centres, and their covariance."""
    first_variance = second_variance = covariance = 0.0
    for own, rival, sign in ((a, b, 1.0), (b, a, -1.0)):
        part = slice(edges[own], edges[own + 1])
        shares, firsts, seconds = weights[part], first[rival, part], second[rival, part]
        for i in each(len(shares)):
            first_gap = sign * firsts[i] - first_centre
            second_gap = sign * seconds[i] - second_centre
            first_variance += shares[i] * first_gap**2
            second_variance += shares[i] * second_gap**2
            covariance += shares[i] * first_gap * second_gap
    return first_variance, second_variance, covariance
