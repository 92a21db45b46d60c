"""The problems that are timed. Each function draws its cases, and their points, from `random`."""

import math
from itertools import product

from benchmarks.common import AWKWARD, NOISE, Case
from svmgui.features.tune.search import DEFAULT_C, DEFAULT_GAMMA

KERNELS = ("rbf", "rbf", "linear", "poly", "sigmoid")


def between(random, low, high):
    """Evenly on a log scale."""
    return math.exp(random.uniform(math.log(low), math.log(high)))


def _case(random, shapes, points, classes, kernel, C, gamma):
    shape, count = random.choice(list(shapes)), random.choice(classes)
    return Case(shape, round(points), count, kernel, C, gamma, random.randrange(10**6))


def grid(random, points, classes=(2, 2, 3, 4)):
    """Every cell of the default tuning grid, each on data of its own."""
    cells = product(DEFAULT_C, DEFAULT_GAMMA)
    return [_case(random, AWKWARD, points, classes, "rbf", C, gamma) for C, gamma in cells]


def narrow(random):
    found = []
    for _ in range(16):
        points, gamma = between(random, 3000, 20_000), between(random, 30, 1000)
        C = between(random, 0.1, 1000)
        found.append(_case(random, ["overlapping"], points, [2], "rbf", C, gamma))
    return found


def assorted(random, count, fewest, most, classes=(2, 2, 3, 4, 12), costs=(0.1, 1000)):
    """All the kernels, on all the patterns."""
    found = []
    for _ in range(count):
        points, kernel = between(random, fewest, most), random.choice(KERNELS)
        C, gamma = between(random, *costs), between(random, 0.1, 5 if kernel == "rbf" else 1)
        found.append(_case(random, NOISE, points, classes, kernel, C, gamma))
    return found


def pictures(random):
    return assorted(random, 8, 120, 5000, costs=(1, 30))
