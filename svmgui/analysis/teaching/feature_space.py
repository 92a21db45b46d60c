"""The directions of feature space in which the points spread most."""

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import Sources
from svmgui.core.sums.choice import add_kernel_sum
from svmgui.runtime.arrays import Floats
from svmgui.runtime.watch import Watch

_MOST_ITERATIONS = 200


def remaining_direction(
    kernel: Kernel, x: Floats, y: Floats, known: Floats, watch: Watch
) -> Floats:
    """Each point's coordinate on the first principal axis of what the `known` axes leave.

    `known` has the points' coordinates along w, or a row for each of several axes at right angles.
    This is kernel PCA, by power iteration.
    """
    known = np.atleast_2d(known)
    known = known - known.mean(axis=1, keepdims=True)
    # Any start will do that is not at right angles to the answer, as a symmetric one might be.
    vector = x - x.mean() + 0.618 * (y - y.mean()) + 0.1 * (x * y - (x * y).mean())
    length = 0.0
    for _ in range(_MOST_ITERATIONS):
        watch.check()
        size = np.linalg.norm(vector)
        if size < 1e-12:
            return np.zeros(len(x))
        vector /= size
        image = -(known @ vector) @ known
        add_kernel_sum(kernel, Sources(x, y, vector), x, y, image, watch.stop)
        image -= image.mean()
        previous = length
        length = float(vector @ image)
        if abs(length - previous) <= 1e-7 * abs(length):
            break
        vector = image
    return vector / np.linalg.norm(vector) * max(length, 0.0) ** 0.5
