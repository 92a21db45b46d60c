"""What all the solvers share: their problem, the sharing of its machines, and their budgets.

The functions at the end say what the solvers' steps cost, in rough nanoseconds. Work is counted and
not timed, so that a budget ends a fit at the same step on every computer.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.machines import REST
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, inlined
from svmgui.runtime.simd import ZERO, index_mask
from svmgui.runtime.watch import Watch, is_helper, thread_count

R = TypeVar("R")

# Errors in f, relative to the summed sizes of its terms.
ROUNDING = 1e-14
RESIDUE = 1e-11  # what the ridge in Newton's steps leaves of terms that cancel
_LEAST_NOISE, _MOST_NOISE = 1e-12, 1e-6  # in f itself

_ODD_FACTOR = 0x2545F4914F6CDD1D  # stirs the bits of a hash

# These three count the points of all machines together.
_HEAD_START = 600  # so many are fitted in the time that another thread takes to wake
_BRIEF_POINTS = 4000  # fewer take so little time that the caller does a share itself
_MANY_POINTS = 15_000  # each such number adds a task to every thread, up to four
# Ctrl+C cannot reach compiled code, so the caller's own thread gets only a moment's work.
_MOMENT = 2e8


class ByClass(NamedTuple):
    """The rows, sorted by class. Those of class k are order[edges[k] : edges[k + 1]]."""

    order: Ints
    edges: Ints


class Problem(NamedTuple):
    """Scaled points with their classes, and the cost of an error at each point."""

    kernel: Kernel
    x1: Floats
    x2: Floats
    labels: Ints
    by_class: ByClass
    costs: Floats  # C times the point's weight; all are infinite for a hard margin
    tol: float
    nu: float = 0.0  # if not 0, it takes the place of C, and the costs are those for C = 1


@compiled
def machine_rows(by_class: ByClass, sides: Ints) -> Ints:
    """Return the rows that the machine between these two sides learns from, class by class."""
    order, edges = by_class
    if sides[1] == REST:
        return order
    rows, count = np.empty(len(order), np.int64), 0
    for side in sides:
        for place in range(edges[side], edges[side + 1]):
            rows[count] = order[place]
            count += 1
    return rows[:count]


@compiled
def find_twins(x1: Floats, x2: Floats, classes: Floats | Ints) -> tuple[Ints, int]:
    """Give each point a number from 0 up, which it shares with its twins. Also count the numbers.

    Twins are points of one class at one place. They act as one point with the sum of their costs.
    """
    mask = index_mask(4 * len(x1))
    seen = np.full(mask + 1, -1)  # a hash table of the points that have no earlier twin
    owner, count = np.empty(len(x1), np.int64), ZERO
    for i in range(len(x1)):
        slot = _hash(x1[i], _hash(x2[i], ZERO)) & mask
        j = seen[slot]
        while j >= 0 and (x1[j] != x1[i] or x2[j] != x2[i] or classes[j] != classes[i]):
            slot = (slot + 1) & mask
            j = seen[slot]
        if j >= 0:
            owner[i] = owner[j]
        else:
            seen[slot], owner[i] = i, count
            count += 1
    return owner, count


@inlined
def _hash(value: float, seed: int) -> int:
    bits = np.float64(value).view(np.int64) ^ seed
    bits = (bits ^ (bits >> 32)) * _ODD_FACTOR
    return bits ^ (bits >> 32)  # type: ignore[return-value]


@compiled
def without_noise(
    bias: float, bias_precision: float, norm: float, largest_sum: float, size: float
) -> tuple[float, float]:
    """Return b and ||w||², each as exactly zero where it is only rounding noise.

    `largest_sum` is the largest |f - b| at any point, and `size` bounds the summed sizes of f's
    terms. The solver finds the bias to within `bias_precision` times that size.
    """
    noise = min(_LEAST_NOISE + bias_precision * size, _MOST_NOISE)
    residue = min(_LEAST_NOISE + RESIDUE * size, _MOST_NOISE)
    return (bias if abs(bias) > noise else 0.0), (norm if largest_sum > residue else 0.0)


def in_shares(
    fit_some: Callable[[int, int, float], tuple[R, float]],
    problem: Problem,
    sides: Ints,
    watch: Watch,
) -> list[R]:
    """Let the threads share the machines of `sides`, and return each share's result in order.

    `fit_some(first, end, max_work)` fits one share. It returns its result and its work, which is
    infinite if `max_work` ran out.
    """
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
    """Cut the machines into shares.

    The first share is the largest, since the caller is at work on it while the other threads wake.
    """
    if machines == 1 or points <= _HEAD_START or is_helper():
        return [range(machines)]
    tasks = thread_count() * min(1 + points // _MANY_POINTS, 4)
    size = math.ceil(machines / tasks)
    own = max(size, int(machines * (1 + (tasks - 1) * _HEAD_START / points) / tasks))
    others = (range(first, min(first + size, machines)) for first in range(own, machines, size))
    return [range(own), *others]


@inlined
def machine_budget(points: int) -> float:
    """Return the most work that one machine may take."""
    return 5e7 + 3e6 * points


@inlined
def scan_cost(points: int) -> float:
    """Return the cost of finding the worst pair, shrinking, and choosing a working set."""
    return 12.0 * points


@inlined
def kernel_rows_cost(rows: int, points: int) -> float:
    """Return the cost of computing rows of the kernel matrix."""
    return 0.6 * rows * points


@inlined
def pair_steps_cost(steps: int, points: int) -> float:
    """Return the cost of steps of SMO, with the kernel's rows at hand."""
    return steps * (points + 60.0)


@inlined
def factor_cost(free: int) -> float:
    """Return the cost of the Cholesky factor that the first Newton step needs."""
    return free * free * (5.0 + 0.08 * free)


@inlined
def newton_step_cost(free: int) -> float:
    """Return the cost of one solve with the Cholesky factor, and of taking a row out of it."""
    return free * (40.0 + 0.4 * free)


@inlined
def gradient_cost(free: int, points: int) -> float:
    """Return the cost of bringing the gradient up to date after Newton steps."""
    return points * (2.0 + 0.12 * free) + 100.0


@inlined
def newton_cost(free: int, points: int) -> float:
    """Return the cost of a run of Newton steps, in which the free set grows by about half."""
    return factor_cost(free) + free / 2 * gradient_cost(free, points)


@inlined
def tiling_cost(points: int) -> float:
    """Return the cost of finding the points in play, and of cutting them into tiles."""
    return 40.0 * points
