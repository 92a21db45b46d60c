"""Two convex hulls and their nearest points, whose distance is the hard margin's width."""

from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Floats

_ROUNDING = 1e-14  # of the largest coordinate


class Hulls(NamedTuple):
    """Each hull is its (n, 2) corners, anticlockwise. A segment has two, and a point one."""

    positive: Floats
    negative: Floats
    nearest: Floats | None  # (2, 2): a point of each. None if they touch or overlap

    @property
    def distance(self) -> float:
        """The distance between the hulls, which is 0 if they touch or overlap."""
        if self.nearest is None:
            return 0.0
        return float(np.hypot(*(self.nearest[0] - self.nearest[1])))


def hulls_of(positive: Floats, negative: Floats) -> Hulls:
    """Find the hulls of two sets of (n, 2) points, neither of which may be empty."""
    first = convex_hull(positive)
    mirrored = convex_hull(-negative)
    return Hulls(first, -mirrored, _nearest(first, mirrored))


def convex_hull(points: Floats) -> Floats:
    """Find the hull's corners by Quickhull, anticlockwise from the lowest of the leftmost."""
    along = points[:, np.ptp(points, axis=0).argmax()]
    first = points[along.argmin()]
    last = points[along.argmax()]
    if (first == last).all():
        return first[None]
    noise = _ROUNDING * np.abs(points).max()
    corners = []
    edges = [(last, first, points), (first, last, points)]
    while edges:
        start, end, candidates = edges.pop()
        outside = _cross(candidates - start, end - start) / np.hypot(*(end - start))
        beyond = candidates[outside > noise]
        if len(beyond):
            farthest = candidates[outside.argmax()]
            edges += [(farthest, end, beyond), (start, farthest, beyond)]
        else:
            corners.append(tuple(start))
    return np.roll(corners, -corners.index(min(corners)), axis=0)


def _nearest(first: Floats, mirrored: Floats) -> Floats | None:
    """Return the nearest points of two hulls, of which the second is mirrored in the origin.

    The differences of two hulls' points fill a convex polygon, whose edges are the hulls' own
    in the order of their directions. Its point nearest to the origin is the shortest difference.
    """
    directions = np.concatenate([_directions(first), _directions(mirrored)])
    is_firsts = directions.argsort(kind="stable") < len(first)
    ours = first[np.append(0, is_firsts.cumsum()) % len(first)]
    theirs = -mirrored[np.append(0, (~is_firsts).cumsum()) % len(mirrored)]
    corners = ours - theirs
    starts = corners[:-1]
    edges = np.diff(corners, axis=0)
    lengths = np.hypot(*edges.T)
    noise = _ROUNDING * (np.abs(first).max() + np.abs(mirrored).max())

    is_edge = lengths > noise
    if is_edge.any() and (_cross(starts, edges) > noise * lengths)[is_edge].all():
        return None  # the origin is inside
    along = (-(starts * edges).sum(axis=1) / np.where(is_edge, lengths, 1) ** 2).clip(0, 1)
    distances = np.hypot(*(starts + along[:, None] * edges).T)
    k = distances.argmin()
    if distances[k] <= noise:
        return None
    return np.array([side[k] + along[k] * (side[k + 1] - side[k]) for side in (ours, theirs)])


def _directions(hull: Floats) -> Floats:
    """Return each edge's angle from straight down. As sums of turns, the angles never fall."""
    edges = np.roll(hull, -1, axis=0) - hull
    before = np.vstack([(0, -1), edges[:-1]])
    return np.abs(np.arctan2(_cross(before, edges), (before * edges).sum(axis=1))).cumsum()


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
