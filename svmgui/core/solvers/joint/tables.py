"""The dual problem of Weston and Watkins' SVM (1999), with unpenalised biases.

There is one variable 0 <= alpha <= C for each point i and rival class k. It adds alpha to the
point's coefficient in its own class's machine, and takes it from that in the rival's. The dual is

    maximise 2 sum(alpha) - sum_k beta_k' K beta_k / 2,  where sum_i beta_ik = 0 for every k.

Pair steps alone stall on those equalities, since a feasible move may be a cycle through many
classes. So the equalities get multipliers, which are the biases, and a penalty
rho (sum_i beta_ik)² / 2 (the augmented Lagrangian). That leaves only the box.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.kernels import Kernel
from svmgui.core.sums.choice import add_sum, changed_terms
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, each, inlined
from svmgui.runtime.simd import total

ROUND_COST = 1e5  # of the Python in one round of a solver


class Tables(NamedTuple):
    """The points, and tables of shape (classes, points). A variable is a place in a flat table."""

    x1: Floats
    x2: Floats
    labels: Ints
    upper: Floats  # 0 for a point's own class, which has no variable
    alpha: Floats
    gradient: Floats
    urge: Floats  # how hard the variable wants to move: negative if it is pressed against a bound
    counted: Floats  # the -beta that `sums` takes into account
    sums: Floats  # f without its bias

    @property
    def is_free(self) -> Flags:
        """A table that says which variables are at neither bound."""
        return (self.alpha > 0) & (self.alpha < self.upper)

    def of_points(self, rows: Ints) -> "Tables":
        """Return a copy that has only these points."""
        return Tables._make(table.take(rows, axis=-1) for table in self)


def new_tables(x1: Floats, x2: Floats, labels: Ints, upper: Floats) -> Tables:
    """Return the tables with every alpha at zero."""
    return Tables(x1, x2, labels, upper, *np.zeros((5, *upper.shape)))


@compiled
def update_sums(kernel: Kernel, tables: Tables, error: float, stop: Ints) -> tuple[Floats, float]:
    """Bring tables.sums up to date, to within `error`.

    Returns each machine's *excess*, which is the sum of its beta, and the work.
    """
    classes, n = tables.alpha.shape
    totals, negated, excess = np.zeros(n), np.empty(n), np.empty(classes)
    for k in range(classes):
        for i in each(n):
            totals[i] += tables.alpha[k, i]
    work = 0.0
    for k in range(classes):
        for i in each(n):
            negated[i] = tables.alpha[k, i] - totals[i] * (tables.labels[i] == k)
        excess[k] = -total(negated)
        changes = changed_terms(tables.x1, tables.x2, negated, tables.counted[k])
        work += add_sum(kernel, changes, tables.x1, tables.x2, tables.sums[k], error, stop)
    return excess, work


@compiled
def update_gradient(tables: Tables, bias: Floats) -> None:
    """Set the gradient, 2 - (f_own - f_rival), and the urge that follows from it."""
    own = np.empty(len(tables.labels))
    for i, label in enumerate(tables.labels):
        own[i] = tables.sums[label, i] + bias[label]
    for k in range(len(bias)):
        alpha, upper, sums = tables.alpha[k], tables.upper[k], tables.sums[k]
        gradient, urge = tables.gradient[k], tables.urge[k]
        for i in range(len(own)):
            gradient[i] = 2 - (own[i] - sums[i] - bias[k])
            urge[i] = urge_of(alpha[i], upper[i], gradient[i])


@inlined
def urge_of(alpha: float, upper: float, gradient: float) -> float:
    """Return how hard a variable wants to move. A positive urge violates the KKT conditions."""
    return max(gradient if alpha < upper else -np.inf, -gradient if alpha > 0 else -np.inf)
