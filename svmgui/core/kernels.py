"""The four kernels, a row at a time. Points come as separate x and y arrays, which vectorise."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, in_place
from svmgui.runtime.simd import LOG2_E, exp2, tanh

POLYNOMIAL, GAUSSIAN, SIGMOID = range(3)


class Kernel(NamedTuple):
    kind: int
    gamma: float
    coef0: float
    degree: int
    definite: bool  # then the problem is convex, and every start leads to the same f


def kernel_of(settings: Settings) -> Kernel:
    gamma, coef0, degree = settings.gamma, settings.coef0, settings.degree
    match settings.kernel:
        case "linear":
            return Kernel(POLYNOMIAL, 1.0, 0.0, 1, True)
        case "poly":
            return Kernel(POLYNOMIAL, gamma, coef0, degree, coef0 >= 0)
        case "rbf":
            return Kernel(GAUSSIAN, gamma, 0.0, 0, True)
        case _:
            return Kernel(SIGMOID, gamma, coef0, 0, False)


@in_place
def kernel_row(kernel: Kernel, x0: float, y0: float, x: Floats, y: Floats, row: Floats) -> None:
    """row[i] = K((x0, y0), (x[i], y[i]))."""
    gamma, coef0 = kernel.gamma, kernel.coef0
    if kernel.kind == GAUSSIAN:
        for i in range(len(x)):
            row[i] = exp2(-gamma * LOG2_E * ((x[i] - x0) ** 2 + (y[i] - y0) ** 2))
    elif kernel.kind == SIGMOID:
        for i in range(len(x)):
            row[i] = tanh(gamma * (x[i] * x0 + y[i] * y0) + coef0)
    else:
        for power in range(kernel.degree):
            for i in range(len(x)):
                row[i] = (gamma * (x[i] * x0 + y[i] * y0) + coef0) * (row[i] if power else 1.0)


@compiled
def kernel_diagonal(kernel: Kernel, x: Floats, y: Floats) -> Floats:
    """K(p, p) for each point p."""
    # Each kernel depends on p - p or on p . p alone, so one row gives them all.
    along, across = np.zeros(len(x)), np.zeros(len(x))
    if kernel.kind != GAUSSIAN:
        for i in range(len(x)):
            along[i] = x[i] * x[i] + y[i] * y[i]
    diagonal = np.empty(len(x))
    kernel_row(kernel, 0.0 if kernel.kind == GAUSSIAN else 1.0, 0.0, along, across, diagonal)
    return diagonal


@compiled
def kernel_reach(kernel: Kernel, x: Floats, y: Floats) -> Floats:
    """An r for each point, such that |K(p, q)| <= r_p r_q. It sets the size of rounding errors."""
    reach = np.empty(len(x))
    power = kernel.degree if kernel.kind == POLYNOMIAL else 0
    for i in range(len(x)):
        reach[i] = 1.0
    for _ in range(power):
        for i in range(len(x)):
            reach[i] *= math.sqrt(kernel.gamma * (x[i] * x[i] + y[i] * y[i]) + abs(kernel.coef0))
    return reach


@in_place
def typical_reach(reach: Floats) -> float:
    """A mean that a few far points cannot dominate."""
    total, stride = 0.0, len(reach) // 64 + 1
    for i in range(0, len(reach), stride):
        total += reach[i] ** 0.0625
    return max((total / len(range(0, len(reach), stride))) ** 16, 1e-50)


def kernel_matrix(kernel: Kernel, x0: Floats, y0: Floats, x: Floats, y: Floats) -> Floats:
    matrix = np.empty((len(x0), len(x)))
    for i, row in enumerate(matrix):
        kernel_row(kernel, x0[i], y0[i], x, y, row)
    return matrix
