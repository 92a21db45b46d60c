"""From duels to class probabilities."""

import numpy as np

from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.simd import sigmoid

LEAST_PROBABILITY = 1e-7  # of a duel, as in LIBSVM; it keeps the coupling well conditioned
_TILE = 64


@compiled
def couple(duels: Floats, platt: Floats, pairs: Ints) -> Floats:
    """Platt's sigmoid for each pair, coupled by Wu, Lin and Weng's second method (2004).

    With r_ab = P(a | a or b), Q_aa = sum_b r_ba² and Q_ab = -r_ab r_ba, the probabilities are the
    solution of (Q + 11') p = 1, normalised. For two classes they are the sigmoid itself.
    """
    classes = max(pairs[-1, 0], pairs[-1, 1]) + 1
    probabilities = np.empty((classes, duels.shape[1]))
    system = np.empty((classes, classes + 1, _TILE))
    r = np.empty(_TILE)
    for start in range(0, duels.shape[1], _TILE):
        n = min(_TILE, duels.shape[1] - start)
        system.fill(1.0)
        for m in range(len(pairs)):
            a, b = min(pairs[m, 0], pairs[m, 1]), max(pairs[m, 0], pairs[m, 1])
            sign, f = (1.0 if a == pairs[m, 0] else -1.0), duels[m, start : start + n]
            for i in range(n):
                chance = sigmoid(sign * (platt[m, 0] * f[i] + platt[m, 1]))
                r[i] = min(max(chance, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
            for i in each(n):
                system[a, a, i] += (1 - r[i]) ** 2
                system[b, b, i] += r[i] ** 2
                system[a, b, i] -= r[i] * (1 - r[i])
        _solve_symmetric(system, n, r)
        r.fill(0.0)
        for k in range(classes):
            for i in range(n):
                r[i] += max(system[k, classes, i], 0.0)
        for k in range(classes):
            for i in range(n):
                probabilities[k, start + i] = max(system[k, classes, i], 0.0) / r[i]
    return probabilities


@compiled
def _solve_symmetric(system: Floats, n: int, ratio: Floats) -> None:
    """Gaussian elimination on n upper triangles at once. The last column becomes the solution."""
    last = len(system)
    for pivot in range(last):
        for row in range(pivot + 1, last):
            for i in each(n):
                ratio[i] = system[pivot, row, i] / system[pivot, pivot, i]
            for column in range(row, last + 1):
                target, source = system[row, column], system[pivot, column]
                for i in each(n):
                    target[i] -= ratio[i] * source[i]
    for row in range(last - 1, -1, -1):
        for column in range(row + 1, last):
            for i in each(n):
                system[row, last, i] -= system[row, column, i] * system[column, last, i]
        for i in each(n):
            system[row, last, i] /= system[row, row, i]
