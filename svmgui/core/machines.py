"""Fitted machines, packed end to end so that one compiled call serves them all."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from svmgui.runtime.arrays import Flags, Floats, Ints

REST = -1
_PER_MACHINE = ("sides", "bias", "norm", "converged")
_PER_TERM = ("rows", "x1", "x2", "coef", "bounded")


class Sources(NamedTuple):
    """The terms of a kernel sum: coef[s] K((x1[s], x2[s]), p)."""

    x1: Floats
    x2: Floats
    coef: Floats


class Machines(NamedTuple):
    """Machine m is f(p) = sum_s coef[s] K((x1[s], x2[s]), p) + bias[m], over s in `span(m)`.

    Stored pickles name this class, and give its fields in this order.
    """

    sides: Ints  # (M, 2): the class for f > 0, and the other class or REST
    start: Ints  # (M + 1,)
    bias: Floats
    norm: Floats  # ||w||². Exactly 0 means that the terms cancel, and f is the bias alone
    converged: Flags
    rows: Ints  # from here on, one entry for each support vector of each machine
    x1: Floats
    x2: Floats
    coef: Floats
    bounded: Flags  # alpha = C

    def span(self, m: int) -> slice:
        """Return the slice of the packed arrays that holds machine m's support vectors."""
        return slice(int(self.start[m]), int(self.start[m + 1]))

    def terms(self, m: int) -> Sources:
        """Return the support vectors and coefficients that machine m's f sums over."""
        span = self.span(m) if self.norm[m] else slice(0, 0)
        return Sources(self.x1[span], self.x2[span], self.coef[span])

    def margins(self) -> Floats:
        """Return each 2 / ||w||. It is infinite where w = 0, and NaN where ||w||² < 0."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return 2 / np.sqrt(self.norm)

    def take(self, which: Ints | list[int]) -> "Machines":
        """Return only the machines in `which`, in that order."""
        first = self.start[which]
        sizes = self.start[1:][which] - first
        start = np.append(0, sizes.cumsum())
        terms = np.arange(start[-1]) + (first - start[:-1]).repeat(sizes)
        columns = {name: getattr(self, name)[which] for name in _PER_MACHINE}
        columns |= {name: getattr(self, name)[terms] for name in _PER_TERM}
        return Machines(start=start, **columns)

    def with_some_replaced(self, which: Ints | list[int], others: "Machines") -> "Machines":
        """Return these machines, with `others` in the places that `which` lists."""
        order = np.arange(len(self.bias))
        order[which] = len(order) + np.arange(len(which))
        return join([self, others]).take(order)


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
    """Pack one machine from a coefficient for each of the `rows`. Zeros are dropped."""
    used = coef != 0
    rows = rows[used]
    return Machines(
        sides=np.array([sides]),
        start=np.array([0, len(rows)]),
        bias=np.array([float(bias)]),
        norm=np.array([float(norm)]),
        converged=np.array([bool(converged)]),
        rows=rows,
        x1=points[0, rows],
        x2=points[1, rows],
        coef=coef[used],
        bounded=bounded[used],
    )


def join(parts: Sequence[Machines]) -> Machines:
    """Pack the machines of all the parts together, in that order."""
    if len(parts) == 1:
        return parts[0]
    starts, terms = [parts[0].start[:1]], 0
    for part in parts:
        starts.append(part.start[1:] + terms)
        terms += len(part.rows)
    columns = {
        name: np.concatenate([getattr(part, name) for part in parts])
        for name in (*_PER_MACHINE, *_PER_TERM)
    }
    return Machines(start=np.concatenate(starts), **columns)


@cache
def class_pairs(classes: int) -> Ints:
    """Return (0, 1), (0, 2), ..., (1, 2), and so on. Two classes give (1, 0): 1 is positive."""
    return np.array([(1, 0)] if classes == 2 else list(combinations(range(classes), 2)), np.int64)


@cache
def machine_sides(classes: int, pairwise: bool) -> Ints:
    """Return the two sides of each machine: a pair of classes, or a class and the REST."""
    if pairwise:
        return class_pairs(classes)
    return np.array([(k, REST) for k in range(classes)], np.int64)
