"""The matrix K + 1 / curvature of a Newton step, which is too large to write down."""

import numpy as np

from svmgui.core.kernels import GAUSSIAN, Kernel, kernel_diagonal
from svmgui.core.machines import Sources
from svmgui.core.solvers.smooth.predecessors import coarse_to_fine, nearest_predecessors
from svmgui.core.solvers.smooth.products import NO_PATCHES, Matrix, patches_of, rough_product
from svmgui.core.solvers.smooth.sparse_inverse import SparseInverse, sparse_inverse
from svmgui.core.solvers.smooth.steps import pulls
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.core.sums.lattice import ROUGH_ERROR
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.watch import Watch

# A point's coupling is curvature x crowd: how far K outweighs the diagonal in its row.
_EASY_COUPLING = 100  # at every point: the diagonal alone is inverse enough
_WEAK_COUPLING = 1
# The higher the curvature, the less noise hides the farther neighbours.
_NEIGHBOURS_UP_TO_CURVATURE = {20: 11, 1000: 19, 50_000: 31}
_MOST_NEIGHBOURS = 47
_MOST_ERROR = 0.05  # of a rough product, beside the diagonal's share of it


class System:
    """Products with K and rough inverses, for all the machines on the same points."""

    def __init__(
        self, kernel: Kernel, x1: Floats, x2: Floats, costs: Floats, loss: str, watch: Watch
    ) -> None:
        self.kernel = kernel
        self.x1, self.x2 = x1, x2
        self.costs = costs
        self.loss = loss
        self.watch = watch
        patches = patches_of(kernel.gamma, x1, x2) if kernel.kind == GAUSSIAN else NO_PATCHES
        self.matrix = Matrix(kernel, x1, x2, patches)
        # About how many points each one feels, itself included.
        ones = np.ones(len(x1))
        row_sums = rough_product(patches, ones) if patches.nodes else self.exact_product(ones)
        self.crowd = np.maximum(np.abs(row_sums), kernel_diagonal(kernel, x1, x2))
        if ROUGH_ERROR * (costs * np.sqrt(self.crowd)).max() > _MOST_ERROR:
            self.matrix = Matrix(kernel, x1, x2)
        # Every machine starts at f = 0, where the curvature does not depend on the targets.
        _, curvature = pulls(loss, np.zeros(len(x1)), np.ones(len(x1)), costs)
        self.first_inverse = self.inverse(curvature, self.pattern(curvature))

    def exact_product(self, coef: Floats) -> Floats:
        """K coef."""
        found, sources = np.zeros(len(coef)), Sources(self.x1, self.x2, coef)
        work = add_kernel_sum(self.kernel, sources, self.x1, self.x2, found, self.watch.stop)
        self.watch.count(work)
        return found

    def pattern(self, curvature: Floats) -> Ints:
        """Where the sparse inverse should have entries. None pay if 1 / curvature outweighs K."""
        coupling = curvature * self.crowd
        if coupling.max() < _EASY_COUPLING:
            return np.empty((0, 1), np.int64)
        rows = np.flatnonzero(coupling > _WEAK_COUPLING)
        rows = rows[coarse_to_fine(self.x1[rows], self.x2[rows], curvature[rows], self.watch)]
        count = _neighbour_count(curvature.max())
        return rows[nearest_predecessors(self.x1[rows], self.x2[rows], count, self.watch)]

    def inverse(self, curvature: Floats, pattern: Ints) -> SparseInverse:
        """About (K + 1 / curvature)^-1."""
        return sparse_inverse(self.kernel, self.x1, self.x2, curvature, pattern, self.watch)


def _neighbour_count(curvature: float) -> int:
    for limit, count in _NEIGHBOURS_UP_TO_CURVATURE.items():
        if curvature <= limit:
            return count
    return _MOST_NEIGHBOURS
