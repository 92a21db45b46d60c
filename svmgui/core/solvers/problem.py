"""What the solvers are given, what their steps cost, and how the cores share the machines."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import REST
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, inlined
from svmgui.runtime.watch import Watch, is_helper, thread_count


class ByClass(NamedTuple):
    """The rows by class: class k's are order[edges[k] : edges[k + 1]]."""

    order: Ints
    edges: Ints


class Problem(NamedTuple):
    """Scaled points with their classes, and what each one's errors cost."""

    kernel: Kernel
    x1: Floats
    x2: Floats
    labels: Ints
    by_class: ByClass
    costs: Floats  # C times the point's weight; all are infinite for a hard margin
    tol: float


@compiled
def machine_rows(by_class: ByClass, sides: Ints) -> Ints:
    """The rows that the machine between these two sides learns from, class by class."""
    order, edges = by_class
    if sides[1] == REST:
        return order
    rows, count = np.empty(len(order), np.int64), 0
    for side in sides:
        for place in range(edges[side], edges[side + 1]):
            rows[count] = order[place]
            count += 1
    return rows[:count]


def twins_among(x1: Floats, x2: Floats, labels: Ints) -> Ints:
    """Numbers from 0 up, which points share if they are of one class and at one place."""
    _, across = np.unique(x1, return_inverse=True)
    _, up = np.unique(x2, return_inverse=True)
    return np.unique((labels * len(labels) + across) * len(labels) + up, return_inverse=True)[1]


# What the solvers' steps cost, in rough nanoseconds.
#
# Work is counted and not timed, so that a budget ends a fit at the same step on every machine.


@inlined
def machine_budget(points: int) -> float:
    """All that one machine may spend."""
    return 5e7 + 3e6 * points


@inlined
def scan_cost(points: int) -> float:
    """Finding the worst pair, shrinking and choosing a working set."""
    return 12.0 * points


@inlined
def kernel_rows_cost(rows: int, points: int) -> float:
    """Computing rows of the kernel matrix."""
    return 0.6 * rows * points


@inlined
def pair_steps_cost(steps: int, points: int) -> float:
    """Steps of SMO, with the kernel's rows at hand."""
    return steps * (points + 60.0)


@inlined
def factor_cost(free: int) -> float:
    """The Cholesky factor that the first Newton step needs."""
    return free * free * (5.0 + 0.08 * free)


@inlined
def newton_step_cost(free: int) -> float:
    """One solve with that factor, and the loss of a row from it."""
    return free * (40.0 + 0.4 * free)


@inlined
def gradient_cost(free: int, points: int) -> float:
    """Bringing the gradient up to date after Newton steps."""
    return points * (2.0 + 0.12 * free) + 100.0


@inlined
def newton_cost(free: int, points: int) -> float:
    """A whole run of Newton steps, in which about half as many coefficients join as are free."""
    return factor_cost(free) + free / 2 * gradient_cost(free, points)


@inlined
def tiling_cost(points: int) -> float:
    """Finding the points in play, and cutting them into tiles."""
    return 40.0 * points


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

    if points < _BRIEF_POINTS and not is_helper():
        with watch.sharing(fit_share, shares[1:]):
            fit_share(shares[0], _MOMENT)
    if len(found) < len(shares):
        watch.map(fit_share, [share for share in shares if share.start not in found])
    return [found[share.start] for share in shares]


def _shares(machines: int, points: int) -> list[range]:
    """The first is the largest, since the caller is at work while the other threads wake."""
    if machines == 1 or points <= _HEAD_START or is_helper():
        return [range(machines)]
    tasks = thread_count() * min(1 + points // _MANY_POINTS, 4)
    size = math.ceil(machines / tasks)
    own = max(size, int(machines * (1 + (tasks - 1) * _HEAD_START / points) / tasks))
    others = (range(first, min(first + size, machines)) for first in range(own, machines, size))
    return [range(own), *others]
