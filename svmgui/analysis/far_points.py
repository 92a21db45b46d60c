"""Points that lie so far from the others that they are probably slips."""

import numpy as np

from svmgui.runtime.arrays import Floats, Ints

_FAR = 10  # times as far from the middle as any other point
_FAR_AMONG_FEW = 30
_MOST_FAR_POINTS = 0.05  # as a share: more are a cluster
STRETCH = 3  # of an axis by its far points, beyond which the others are crowded together
FEW = 10  # points: among fewer, one axis alone has wide gaps by chance


def far_rows(X: Floats) -> Ints:
    """Among (n, 2) points."""
    if len(X) < FEW:
        return _lone_far_row(X)
    return np.union1d(_far_on_axis(X[:, 0]), _far_on_axis(X[:, 1]))


def _lone_far_row(X: Floats) -> Ints:
    """The one point, if any, that is far beyond three or more others on the plane."""
    distances = np.hypot(*(X / 4 - np.median(X, axis=0) / 4).T)  # quartered, so as not to overflow
    *others, farthest = np.sort(distances)
    is_far = len(others) >= 3 and 0 < others[-1] < farthest / _FAR_AMONG_FEW
    return np.flatnonzero(distances == farthest) if is_far else np.empty(0, np.int64)


def _far_on_axis(values: Floats) -> Ints:
    """The few values that lie beyond a wide gap, if they stretch the axis."""
    none = np.empty(0, np.int64)
    most = int(_MOST_FAR_POINTS * len(values)) + 1
    distances = np.abs(values / 2 - np.median(values) / 2)
    farthest = np.sort(distances)[::-1][: most + 1]
    gaps = np.flatnonzero((farthest[:-1] / _FAR > farthest[1:]) & (farthest[1:] > 0))
    if not len(gaps):
        return none
    far = distances >= farthest[gaps[-1]]
    relative = distances / farthest[0]  # safe to square
    stretch_squared = np.mean(relative**2) / max(np.mean(relative[~far] ** 2), 1e-300)
    return np.flatnonzero(far) if stretch_squared > STRETCH**2 else none
