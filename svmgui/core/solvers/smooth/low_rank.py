"""K = G' diag(signs) G with few rows in G: kernel matrices of 2-D points have low rank."""

import numpy as np

from svmgui.core.kernels import Kernel, kernel_diagonal, kernel_matrix, kernel_row
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import refused
from svmgui.runtime.watch import Watch

MAX_INDEFINITE_POINTS = 5000
_MOST_EIGENVECTORS = 1500
_MOST_PIVOTS = 400
_BLOCK = 32


def factorise(
    kernel: Kernel, x1: Floats, x2: Floats, errors: Floats, watch: Watch
) -> tuple[Floats, Floats] | None:
    """G and the signs. Each point's K(p, p) is off by little more than its entry in `errors`.

    None if a positive definite kernel would need too many rows.
    """
    if kernel.definite:
        factor = _pivoted_cholesky(kernel, x1, x2, errors, watch)
        if factor is None:
            return None
        watch.count(factor.size * (3.0 + 0.1 * len(factor)))
        return factor, np.ones(len(factor))
    if len(x1) > MAX_INDEFINITE_POINTS:
        raise refused(
            "With this loss, a kernel that is not positive definite takes at most {most:,} "
            "points a machine, and there are {count:,}.",
            most=MAX_INDEFINITE_POINTS,
            count=len(x1),
        )
    return _leading_eigenvectors(kernel_matrix(kernel, x1, x2, x1, x2), errors.max(), watch)


def _pivoted_cholesky(
    kernel: Kernel, x1: Floats, x2: Floats, errors: Floats, watch: Watch
) -> Floats | None:
    """Each row accounts for the point that is so far worst explained."""
    unexplained = kernel_diagonal(kernel, x1, x2)
    factor = np.empty((min(len(x1), _MOST_PIVOTS), len(x1)))
    for rank, row in enumerate(factor):
        pivot = (unexplained / errors).argmax()
        if unexplained[pivot] <= errors[pivot]:
            return factor[:rank]
        watch.check()
        kernel_row(kernel, x1[pivot], x2[pivot], x1, x2, row)
        row -= factor[:rank, pivot] @ factor[:rank]
        row *= unexplained[pivot] ** -0.5
        unexplained -= row * row
        unexplained[pivot] = 0.0
    return None if (unexplained > errors).any() else factor


def _leading_eigenvectors(matrix: Floats, error: float, watch: Watch) -> tuple[Floats, Floats]:
    """Random probes find the matrix's range (Halko, Martinsson and Tropp, 2011)."""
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
