"""Sharing out machines among the cores, where that pays."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from svmgui.core.machines import REST
from svmgui.core.solvers.problem import Problem
from svmgui.runtime.arrays import Ints
from svmgui.runtime.threads import in_lane, thread_count
from svmgui.runtime.watch import Watch

R = TypeVar("R")

# These count the points of all machines together.
_HEAD_START = 600  # are fitted in the time that another thread takes to wake
_BRIEF_POINTS = 4000  # take so little time that the caller does a share itself
_MANY_POINTS = 15_000  # for each, a thread's share is cut into one more task, up to four
# Ctrl+C cannot reach compiled code, so the caller's own thread gets only a moment's work.
_MOMENT = 2e8


def in_shares(
    fit_some: Callable[[int, int, float], tuple[R, float]],
    problem: Problem,
    sides: Ints,
    watch: Watch,
) -> list[R]:
    """`fit_some(first, end, max_work)` also gives its work, which is infinite if that ran out."""
    classes = len(problem.by_class.edges) - 1
    points = len(problem.labels) * (classes if sides[0, 1] == REST else classes - 1)
    shares = _shares(len(sides), points)
    found: dict[int, R] = {}

    def fit_share(share: range, max_work: float = np.inf) -> None:
        result, work = fit_some(share.start, share.stop, max_work)
        if work < np.inf:
            watch.count(work)
            found[share.start] = result

    if points < _BRIEF_POINTS and not in_lane():
        watch.map(fit_share, shares[1:], meanwhile=lambda: fit_share(shares[0], _MOMENT))
    if len(found) < len(shares):
        watch.map(fit_share, [share for share in shares if share.start not in found])
    return [found[share.start] for share in shares]


def _shares(machines: int, points: int) -> list[range]:
    """The first is the largest, since the caller is at work while the other threads wake."""
    if machines == 1 or points <= _HEAD_START or in_lane():
        return [range(machines)]
    tasks = thread_count() * min(1 + points // _MANY_POINTS, 4)
    size = math.ceil(machines / tasks)
    own = max(size, int(machines * (1 + (tasks - 1) * _HEAD_START / points) / tasks))
    others = (range(first, min(first + size, machines)) for first in range(own, machines, size))
    return [range(own), *others]
