"""The kernels: the table of them, and their values a row at a time.

Points come as separate arrays of their two coordinates, x1 and x2, which vectorise.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmgui.core.formula import formula_row, parse, program_of, room_for_results
from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import compiled, each
from svmgui.runtime.language import later
from svmgui.runtime.simd import LOG2_E, exp2, largest, tanh

POLYNOMIAL, GAUSSIAN, SIGMOID, FORMULA = range(4)

# Some to pick from, by their titles.
FORMULAS = {
    later("Laplacian"): "exp(-gamma * norm(x - z))",
    later("Cauchy"): "1 / (1 + gamma * norm(x - z)^2)",
    later("Inverse multiquadric"): "1 / sqrt(1 + gamma * norm(x - z)^2)",
    later("Square of the inner product"): "dot(x, z)^2",
    later("Periodic"): "exp(-gamma * norm(sin(x - z))^2)",
    later("Distance (not a kernel)"): "norm(x - z)",
}


class Kernel(NamedTuple):
    """A kernel with its parameters, as compiled code takes it. Stored pickles name this class."""

    kind: int
    gamma: float = 1.0
    coef0: float = 0.0
    degree: int = 1
    definite: bool = True  # then the problem is convex, and every start leads to the same f
    program: Floats = np.empty((0, 4))  # a formula's steps


class KernelInfo(NamedTuple):
    """All that the rest of the program needs to know of a kernel."""

    title: str
    equation: str  # for the eye; it may hold {sigma} or {formula}
    parameters: tuple[str, ...]  # the settings that it reads
    build: Callable[..., Kernel]  # from those
    # The distance within which f cannot bend much, given the farthest support vector's distance
    # from the origin. 0 for a kernel that is not smooth, which turns the grids' shortcuts off.
    smoothness: Callable[[Kernel, float], float]
    expression: str = ""  # K as a typed formula, from which the exports write their code
    tuned: str | None = "gamma"  # the parameter that a search varies beside C
    is_linear: bool = False  # f = w . x + b
    is_local: bool = False  # K is a bump round each point, so f can take any shape
    libsvm_name: str | None = None  # None if LIBSVM lacks it


def _polynomial_smoothness(kernel: Kernel, radius: float) -> float:
    return math.inf if kernel.degree == 1 else 2 * radius / kernel.degree


def _formula_kernel(formula: str, **parameters: float) -> Kernel:
    """Build a typed kernel. Whether it is definite is found later, on the training points."""
    return Kernel(FORMULA, definite=False, program=program_of(parse(formula), parameters))


KERNELS = {
    "linear": KernelInfo(
        title=later("Linear"),
        equation="K = x·z",
        parameters=(),
        build=lambda: Kernel(POLYNOMIAL),
        smoothness=_polynomial_smoothness,
        expression="dot(x, z)",
        tuned=None,
        is_linear=True,
        libsvm_name="linear",
    ),
    "poly": KernelInfo(
        title=later("Polynomial"),
        equation="K = (γ x·z + r)ᵈ",
        parameters=("gamma", "degree", "coef0"),
        build=lambda gamma, degree, coef0: Kernel(POLYNOMIAL, gamma, coef0, degree, coef0 >= 0),
        smoothness=_polynomial_smoothness,
        expression="(gamma * dot(x, z) + coef0)^degree",
        tuned="degree",
        libsvm_name="polynomial",
    ),
    "rbf": KernelInfo(
        title=later("Gaussian (RBF)"),
        equation="K = exp(−γ‖x − z‖²),  σ = {sigma:.3g}",
        parameters=("gamma",),
        build=lambda gamma: Kernel(GAUSSIAN, gamma),
        smoothness=lambda kernel, radius: 1 / math.sqrt(kernel.gamma),
        expression="exp(-gamma * dot(x - z, x - z))",
        is_local=True,
        libsvm_name="rbf",
    ),
    "sigmoid": KernelInfo(
        title=later("Sigmoid"),
        equation="K = tanh(γ x·z + r)",
        parameters=("gamma", "coef0"),
        build=lambda gamma, coef0: Kernel(SIGMOID, gamma, coef0, definite=False),
        smoothness=lambda kernel, radius: 2 / (kernel.gamma * radius),
        expression="tanh(gamma * dot(x, z) + coef0)",
        libsvm_name="sigmoid",
    ),
    "formula": KernelInfo(
        title=later("Formula"),
        equation="K = {formula}",
        parameters=("formula", "gamma", "degree", "coef0"),
        build=_formula_kernel,
        smoothness=lambda kernel, radius: 0.0,
    ),
}


class Evaluator(NamedTuple):
    """A kernel with the scratch space that its rows need. No two threads may share one."""

    kernel: Kernel
    results: Floats  # of a formula's steps


@compiled
def evaluator_of(kernel: Kernel) -> Evaluator:
    """Do what can raise or makes an array, so that the much-called `kernel_row` need not."""
    if kernel.kind not in (POLYNOMIAL, GAUSSIAN, SIGMOID, FORMULA):
        raise NotImplementedError("kernel_row lacks this kind of kernel")
    return Evaluator(kernel, room_for_results(kernel.program))


@compiled
def kernel_row(
    evaluator: Evaluator, z1: float, z2: float, x1: Floats, x2: Floats, row: Floats
) -> None:
    """Set row[i] = K((z1, z2), (x1[i], x2[i]))."""
    kind, gamma, coef0, degree, _, _ = evaluator.kernel
    if kind == GAUSSIAN:
        for i in each(len(x1)):
            row[i] = exp2(-gamma * LOG2_E * ((x1[i] - z1) ** 2 + (x2[i] - z2) ** 2))
    elif kind == SIGMOID:
        for i in each(len(x1)):
            row[i] = tanh(gamma * (x1[i] * z1 + x2[i] * z2) + coef0)
    elif kind == POLYNOMIAL:
        for power in range(degree):
            for i in each(len(x1)):
                row[i] = (gamma * (x1[i] * z1 + x2[i] * z2) + coef0) * (row[i] if power else 1.0)
    else:
        formula_row(evaluator.kernel.program, z1, z2, x1, x2, row, evaluator.results)


@compiled
def kernel_diagonal(kernel: Kernel, x1: Floats, x2: Floats) -> Floats:
    """K(p, p) for each point p."""
    diagonal = np.ones(len(x1))
    if kernel.kind == POLYNOMIAL:
        _multiply_by_power(kernel, kernel.coef0, x1, x2, diagonal)
    elif kernel.kind == SIGMOID:
        for i in each(len(x1)):
            diagonal[i] = tanh(kernel.gamma * (x1[i] ** 2 + x2[i] ** 2) + kernel.coef0)
    elif kernel.kind != GAUSSIAN:
        _fill_diagonal(kernel, x1, x2, diagonal)
    return diagonal


@compiled
def _multiply_by_power(kernel: Kernel, coef0: float, x1: Floats, x2: Floats, row: Floats) -> None:
    for _ in range(kernel.degree):
        for i in each(len(x1)):
            row[i] *= kernel.gamma * (x1[i] ** 2 + x2[i] ** 2) + coef0


@compiled
def _fill_diagonal(kernel: Kernel, x1: Floats, x2: Floats, diagonal: Floats) -> None:
    """For any kernel, though not quickly."""
    evaluator = evaluator_of(kernel)
    for i in range(len(x1)):
        kernel_row(evaluator, x1[i], x2[i], x1[i : i + 1], x2[i : i + 1], diagonal[i : i + 1])


@compiled
def kernel_reach(kernel: Kernel, x1: Floats, x2: Floats) -> Floats:
    """An r for each point, such that |K(p, q)| <= r_p r_q. It sets the size of rounding errors."""
    reach = np.ones(len(x1))
    if kernel.kind == POLYNOMIAL:
        _multiply_by_power(kernel, abs(kernel.coef0), x1, x2, reach)
    elif kernel.kind in (GAUSSIAN, SIGMOID):
        return reach
    else:
        _fill_diagonal(kernel, x1, x2, reach)
        for i in range(len(x1)):  # an indefinite kernel can be 0 there, and not elsewhere
            reach[i] = max(abs(reach[i]), 1.0)
    for i in range(len(x1)):  # by Cauchy and Schwarz
        reach[i] = math.sqrt(abs(reach[i]))
    return reach


@compiled
def farthest_reach(kernel: Kernel, x1: Floats, x2: Floats) -> float:
    """The largest `kernel_reach`."""
    return largest(kernel_reach(kernel, x1, x2))


@compiled
def typical_reach(reach: Floats) -> float:
    """A mean of some of them, which a few far points cannot dominate."""
    total = count = 0.0
    for i in range(0, len(reach), len(reach) // 16 + 1):
        total += math.sqrt(math.sqrt(math.sqrt(math.sqrt(reach[i]))))
        count += 1
    return max((total / count) ** 16, 1e-50)


@compiled
def kernel_matrix(kernel: Kernel, z1: Floats, z2: Floats, x1: Floats, x2: Floats) -> Floats:
    """Return the matrix whose entry [i, j] is K((z1[i], z2[i]), (x1[j], x2[j]))."""
    matrix, evaluator = np.empty((len(z1), len(x1))), evaluator_of(kernel)
    for i in range(len(z1)):
        kernel_row(evaluator, z1[i], z2[i], x1, x2, matrix[i])
    return matrix
