"""Fitted machines, packed end to end so that one compiled call serves them all."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Flags, Floats, Ints

REST = -1


class Sources(NamedTuple):
    x: Floats
    y: Floats
    coef: Floats


class Machines(NamedTuple):
    """Machine m is f(p) = sum_s coef[s] K((x[s], y[s]), p) + bias[m], over s in `span(m)`."""

    sides: Ints  # (M, 2): the class for f > 0, and the other class or REST
    start: Ints  # (M + 1,)
    bias: Floats
    norm: Floats  # ||w||². Exactly 0 means that the terms cancel, and f is the bias alone
    converged: Flags
    rows: Ints  # from here on, one entry for each support vector of each machine
    x: Floats
    y: Floats
    coef: Floats
    bounded: Flags  # alpha = C

    def span(self, m: int) -> slice:
        return slice(int(self.start[m]), int(self.start[m + 1]))

    def terms(self, m: int) -> Sources:
        """What f sums over."""
        span = self.span(m) if self.norm[m] else slice(0, 0)
        return Sources(self.x[span], self.y[span], self.coef[span])

    def margins(self) -> Floats:
        """2 / ||w||: infinite where w = 0, and NaN where an indefinite kernel makes ||w||² < 0."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return 2 / np.sqrt(self.norm)

    def take(self, which: Ints | list[int]) -> "Machines":
        """Some of the machines, in that order."""
        first = self.start[which]
        sizes = self.start[1:][which] - first
        start = np.append(0, sizes.cumsum())
        terms = np.arange(start[-1]) + (first - start[:-1]).repeat(sizes)
        own = (column[which] for column in self[2:5])
        return Machines._make(
            (self.sides[which], start, *own, *(column[terms] for column in self[5:]))
        )


def one_machine(
    sides: Ints,
    rows: Ints,
    points: Floats,
    coef: Floats,
    bounded: Flags,
    bias: float,
    norm: float,
    converged: bool,
) -> Machines:
    """From a coefficient for each of the given rows of the (2, n) points. Zeros are dropped."""
    used = coef != 0
    rows = rows[used]
    return Machines(
        np.array([sides]),
        np.array([0, len(rows)]),
        np.array([float(bias)]),
        np.array([float(norm)]),
        np.array([bool(converged)]),
        rows,
        points[0, rows],
        points[1, rows],
        coef[used],
        bounded[used],
    )


def join(parts: Sequence[Machines]) -> Machines:
    if len(parts) == 1:
        return parts[0]
    columns = list(zip(*parts, strict=True))
    offsets = accumulate((len(part.rows) for part in parts), initial=0)
    columns[1] = (
        parts[0].start[:1],
        *(start[1:] + offset for start, offset in zip(columns[1], offsets, strict=False)),
    )
    return Machines._make(map(np.concatenate, columns))


@cache
def class_pairs(classes: int) -> Ints:
    """(0, 1), (0, 2), ..., (1, 2), ...; but of just two classes, the second is the positive one."""
    return np.array([(1, 0)] if classes == 2 else list(combinations(range(classes), 2)), np.int64)


@cache
def machine_sides(classes: int, pairwise: bool) -> Ints:
    if pairwise or classes == 2:
        return class_pairs(classes)
    return np.array([(k, REST) for k in range(classes)], np.int64)
