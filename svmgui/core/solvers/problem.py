"""What the solvers are given, and which of its points each machine learns from."""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import REST
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled


class ByClass(NamedTuple):
    """The rows by class: class k's are order[edges[k] : edges[k + 1]]."""

    order: Ints
    edges: Ints


class Problem(NamedTuple):
    """Scaled points with their classes, and what each one's errors cost."""

    kernel: Kernel
    x1: Floats
    x2: Floats
    labels: Ints
    by_class: ByClass
    costs: Floats  # C times the point's weight; all are infinite for a hard margin
    tol: float


@compiled
def machine_rows(by_class: ByClass, sides: Ints) -> Ints:
    """The rows that the machine between these two sides learns from, class by class."""
    order, edges = by_class
    if sides[1] == REST:
        return order
    rows, count = np.empty(len(order), np.int64), 0
    for side in sides:
        for place in range(edges[side], edges[side + 1]):
            rows[count] = order[place]
            count += 1
    return rows[:count]


def twins_among(x1: Floats, x2: Floats, labels: Ints) -> Ints:
    """Numbers from 0 up, which points share if they are of one class and at one place."""
    _, across = np.unique(x1, return_inverse=True)
    _, up = np.unique(x2, return_inverse=True)
    return np.unique((labels * len(labels) + across) * len(labels) + up, return_inverse=True)[1]
