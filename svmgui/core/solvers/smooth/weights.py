"""Newton's method on the weights w, for a kernel of low rank.

Factor K = G' S G, where S is a diagonal of signs. A machine is then linear in the features G: f = w
. G + b, and it minimises w' S w / 2 + sum_i C_i loss(y_i f_i).
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import (
    Kernel,
    evaluator_of,
    kernel_diagonal,
    kernel_matrix,
    kernel_reach,
    kernel_row,
    typical_reach,
)
from svmgui.core.losses import LOSSES
from svmgui.core.solvers.smooth.steps import LINE_SEARCHES, pulls
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import refused
from svmgui.runtime.watch import Watch

_MAX_INDEFINITE_POINTS = 5000
_MOST_EIGENVECTORS = 1500
_MOST_PIVOTS = 400
_BLOCK = 32

_MAX_STEPS = 1000
_PIECE = 512  # points whose features stay in the cache together


class Features(NamedTuple):
    """The points of one or more machines, as features in which f is linear."""

    design: Floats  # G, and a row of ones for the bias
    signs: Floats  # S, and 0 for the unpenalised bias
    costs: Floats
    costs_hessian: Floats  # every machine on these points starts with a multiple of it


def features_of(
    kernel: Kernel, x1: Floats, x2: Floats, costs: Floats, tol: float, watch: Watch
) -> Features | None:
    """Return the points' features, or None if the kernel's rank is too high."""
    reach = kernel_reach(kernel, x1, x2)
    typical = typical_reach(reach)
    error = min(0.1 * tol / (costs.max() * len(costs) ** 0.5), 1e-6 * typical**2)
    errors = np.maximum(error, 1e-14 * np.maximum(reach, typical) ** 2)
    found = _factorise(kernel, x1, x2, errors, watch)
    if found is None:
        return None
    factor, signs = found
    design = np.vstack([factor, np.ones(len(costs))])
    return Features(design, np.append(signs, 0.0), costs, _weighted_gram(design, costs, watch))


def minimise_weights(
    features: Features, targets: Floats, loss: str, tol: float, watch: Watch
) -> tuple[Floats, float]:
    """Return the coefficients and the bias of the machine for these targets, which are ±1.

    An indefinite kernel has no minimum, only stationary points. That of the squared loss is one
    Newton step away. For the logistic loss, the weights with S = -1 are held while the others are
    minimised, and then set to their own stationary values, in turn, until nothing moves.
    """
    costs = features.costs
    is_quadratic = LOSSES[loss].is_quadratic
    held = (features.signs < 0) & (not is_quadratic)
    moving = features.design[~held] if held.any() else features.design
    fixed = features.design[held]
    penalty = features.signs[~held]
    w, f = np.zeros(len(moving)), np.zeros(len(targets))
    offset = np.zeros(len(targets))  # what the held weights add to f
    for steps in range(_MAX_STEPS):
        watch.check()
        coef, curvature = pulls(loss, f, targets, costs)
        if steps == 0 and not len(fixed):
            hessian = features.costs_hessian * (curvature[0] / costs[0])
        else:
            hessian = _weighted_gram(moving, curvature, watch)
        hessian.flat[:: len(w) + 1] += penalty
        try:
            step = np.linalg.solve(hessian, moving @ coef - penalty * w)
        except np.linalg.LinAlgError:
            break
        change = step @ moving
        coef -= curvature * change
        # Convergence is quadratic: after a step this small, far less than tol is left.
        last = is_quadratic or np.abs(change).max() < 0.3 * tol**0.5
        rise, bend = float(step @ (penalty * w)), float(step @ (penalty * step))
        length = 1.0
        if not last:
            length = LINE_SEARCHES[loss](targets * f, targets * change, costs, rise, bend)
        w, f = w + length * step, f + length * change
        if last:
            shift = -(fixed @ coef) @ fixed - offset
            if np.abs(shift).max() < tol:
                break
            f, offset = f + shift, offset + shift
    return coef, float(w[-1])


def _weighted_gram(design: Floats, weights: Floats, watch: Watch) -> Floats:
    """Return design diag(weights) design', summed in pieces that stay in the cache."""
    total = np.zeros((len(design), len(design)))
    for start in range(0, len(weights), _PIECE):
        watch.check()
        part = design[:, start : start + _PIECE] * np.sqrt(weights[start : start + _PIECE])
        total += part @ part.T
    watch.count(design.size * (2.0 + 0.03 * len(design)) + 60.0 * len(weights))
    return total


def _factorise(
    kernel: Kernel, x1: Floats, x2: Floats, errors: Floats, watch: Watch
) -> tuple[Floats, Floats] | None:
    """Return G and the signs, or None if a positive definite kernel would need too many rows.

    Each point's K(p, p) is off by little more than its entry in `errors`.
    """
    if kernel.definite:
        factor = _pivoted_cholesky(kernel, x1, x2, errors, watch)
        if factor is None:
            return None
        watch.count(factor.size * (3.0 + 0.1 * len(factor)))
        return factor, np.ones(len(factor))
    if len(x1) > _MAX_INDEFINITE_POINTS:
        raise refused(
            "With this loss, a kernel that is not positive definite takes at most {most:,} "
            "points a classifier, and there are {count:,}.",
            most=_MAX_INDEFINITE_POINTS,
            count=len(x1),
        )
    return _leading_eigenvectors(kernel_matrix(kernel, x1, x2, x1, x2), errors.max(), watch)


def _pivoted_cholesky(
    kernel: Kernel, x1: Floats, x2: Floats, errors: Floats, watch: Watch
) -> Floats | None:
    """Return G, each row of which accounts for the point that is so far worst explained."""
    unexplained, evaluator = kernel_diagonal(kernel, x1, x2), evaluator_of(kernel)
    factor = np.empty((min(len(x1), _MOST_PIVOTS), len(x1)))
    for rank, row in enumerate(factor):
        pivot = (unexplained / errors).argmax()
        if unexplained[pivot] <= errors[pivot]:
            return factor[:rank]
        watch.check()
        kernel_row(evaluator, x1[pivot], x2[pivot], x1, x2, row)
        row -= factor[:rank, pivot] @ factor[:rank]
        row *= unexplained[pivot] ** -0.5
        unexplained -= row * row
        unexplained[pivot] = 0.0
    return None if (unexplained > errors).any() else factor


def _leading_eigenvectors(matrix: Floats, error: float, watch: Watch) -> tuple[Floats, Floats]:
    """Return G and the signs, found by random probes (Halko, Martinsson and Tropp, 2011)."""
    n = len(matrix)
    random = np.random.default_rng(0)
    basis, image = np.empty((n, 0)), np.empty((n, 0))
    while basis.shape[1] < min(n, _MOST_EIGENVECTORS):
        watch.check()
        probes = matrix @ random.standard_normal((n, min(_BLOCK, n - basis.shape[1])))
        probes -= basis @ (basis.T @ probes)
        if basis.size and np.abs(probes).max() <= error * n**0.5:
            break
        for _ in range(2):  # once is not enough where the probes are nearly dependent
            probes = np.linalg.qr(probes - basis @ (basis.T @ probes))[0]
        basis, image = np.hstack([basis, probes]), np.hstack([image, matrix @ probes])
    watch.count(matrix.size * (2.0 + 0.2 * basis.shape[1]))
    eigenvalues, vectors = np.linalg.eigh(basis.T @ image)
    kept = np.abs(eigenvalues) > error
    factor = (vectors[:, kept] * np.sqrt(np.abs(eigenvalues[kept]))).T @ basis.T
    return factor, np.sign(eigenvalues[kept])
