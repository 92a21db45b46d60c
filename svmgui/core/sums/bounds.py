"""The rectangle round some points."""

from typing import NamedTuple

from svmgui.runtime.arrays import Floats
from svmgui.runtime.compiled import in_place, inlined


class Bounds(NamedTuple):
    """A rectangle."""

    left: float
    right: float
    bottom: float
    top: float


@in_place
def bounds_of(x1: Floats, x2: Floats) -> Bounds:
    """Of one point or more."""
    left = right = x1[0]
    bottom = top = x2[0]
    for i in range(len(x1)):
        left, right = min(left, x1[i]), max(right, x1[i])
        bottom, top = min(bottom, x2[i]), max(top, x2[i])
    return Bounds(left, right, bottom, top)


@inlined
def is_within(x1: float, x2: float, box: Bounds, reach: float) -> bool:
    """Whether the point is within reach of the box."""
    across = max(box.left - x1, x1 - box.right, 0.0)
    up = max(box.bottom - x2, x2 - box.top, 0.0)
    return across**2 + up**2 <= reach**2
