"""Whether a kernel can be used on the given points."""

import numpy as np

from svmgui.core.kernels import (
    FORMULA,
    POLYNOMIAL,
    Kernel,
    farthest_reach,
    kernel_diagonal,
    kernel_matrix,
)
from svmgui.core.machines import Machines
from svmgui.core.sums.values import machine_values
from svmgui.runtime.arrays import Floats
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.language import later, refused
from svmgui.runtime.watch import Watch

MAX_FORMULA_POINTS = 20_000  # its sums have no shortcut, and cost support vectors x points
_LARGEST_REACH = 1e50
_LARGEST_VALUE = 1e100
_SAMPLE = 100  # points on which a formula is tried
_ROUNDING = 1e-9  # relative to the largest value
_NOT_FINITE = later("The formula is not finite on these points, or is too large.")
_NOT_ONCE_SCALED = later(
    "The formula is not finite on the standardised points, since that scaling makes some "
    "coordinates negative. Turn standardising off."
)


def checked(kernel: Kernel, X: Floats, x1: Floats, x2: Floats) -> Kernel:
    """The kernel, or else a refusal. A formula learns here whether it is definite.

    `x1` and `x2` are the points `X` in scaled units.
    """
    if kernel.kind == POLYNOMIAL and not farthest_reach(kernel, x1, x2) < _LARGEST_REACH:
        raise refused(
            "The kernel overflows on these points: standardise, or lower gamma or degree."
        )
    if kernel.kind != FORMULA:
        return kernel
    if len(x1) > MAX_FORMULA_POINTS:
        raise refused(
            "A typed kernel takes at most {most:,} points, not {count:,}.",
            most=MAX_FORMULA_POINTS,
            count=len(x1),
        )
    gram, size = _tried(kernel, x1, x2)
    if not size < _LARGEST_VALUE:
        _, unscaled_size = _tried(kernel, X[:, 0].copy(), X[:, 1].copy())
        raise refused(_NOT_ONCE_SCALED if unscaled_size < _LARGEST_VALUE else _NOT_FINITE)
    if np.abs(gram - gram.T).max() > _ROUNDING * size:
        raise refused("The formula is not symmetric: K(x, z) must equal K(z, x).")
    return kernel._replace(
        definite=_is_definite(gram + _ROUNDING * (size or 1) * np.eye(len(gram)))
    )


def _tried(kernel: Kernel, x1: Floats, x2: Floats) -> tuple[Floats, float]:
    """The Gram matrix of a sample, and the largest value there or on the whole diagonal."""
    spread = np.linspace(0, len(x1) - 1, _SAMPLE).astype(int)
    rows = np.unique([*spread, x1.argmin(), x1.argmax(), x2.argmin(), x2.argmax()])
    gram = kernel_matrix(kernel, x1[rows], x2[rows], x1[rows], x2[rows])
    return gram, np.abs(np.append(gram, kernel_diagonal(kernel, x1, x2))).max()


@single_threaded()
def _is_definite(matrix: Floats) -> bool:
    """A symmetric matrix is positive definite if and only if it has a Cholesky factor."""
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return False
    return True


def check_values(kernel: Kernel, machines: Machines, x1: Floats, x2: Floats, watch: Watch) -> None:
    """A formula can fail on a pair of points that `checked` did not try."""
    if kernel.kind == FORMULA:
        every = np.arange(len(machines.bias))
        summed = machines._replace(norm=np.ones(len(every)))
        if not np.isfinite(machine_values(kernel, summed, every, x1, x2, watch.stop)).all():
            raise refused(_NOT_FINITE)
