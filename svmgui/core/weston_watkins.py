"""Weston and Watkins' SVM (1999): one problem for all classes, with unpenalised biases.

There is one variable 0 <= alpha <= C for each point i and rival class k. It adds alpha to the
point's coefficient in its own class's machine, and takes it from that in the rival's. The dual is

    maximise 2 sum(alpha) - sum_k beta_k' K beta_k / 2,  where sum_i beta_ik = 0 for every k.

Pair steps stall on those equalities, since a feasible move may be a cycle through many classes. So
the equalities get multipliers, which are the biases, and a penalty rho (sum_i beta_ik)² / 2 (the
augmented Lagrangian). That leaves only the box, which the Newton steps solve on working sets.
"""

import numpy as np

from svmgui.core.arrays import Flags, Floats, Ints
from svmgui.core.compiled import compiled
from svmgui.core.dual import Dual, Gram, empty_dual, new_gram
from svmgui.core.errors import SvmguiError
from svmgui.core.hinge import Training, step_budget
from svmgui.core.kernels import Kernel, kernel_bound, kernel_row
from svmgui.core.machines import REST, Machines, join, one_machine
from svmgui.core.newton import newton
from svmgui.core.solver import LARGEST_TERM
from svmgui.core.sums import add_kernel_sum, changed_terms
from svmgui.core.watch import Watch

MAX_VARIABLES = 100_000  # points x (classes - 1)
_VIOLATORS = 192
_MOST_FREE = 1024


def fit_weston_watkins(training: Training, watch: Watch) -> Machines:
    classes, n = len(training.costs), len(training.x)
    if n * (classes - 1) > MAX_VARIABLES:
        raise SvmguiError(
            f"Weston–Watkins takes at most {MAX_VARIABLES // (classes - 1):,} points in "
            f"{classes} classes, and there are {n:,}. Choose another strategy."
        )
    problem = _Problem(training)
    converged = watch.map(lambda _: problem.solve(watch), [None])[0]
    return problem.machines(converged)


class _Problem:
    """Tables are (classes, n). A point's own class has no variable: its upper bound is 0."""

    def __init__(self, training: Training) -> None:
        self.training = training
        classes, n = len(training.costs), len(training.x)
        self.own = (training.labels, np.arange(n))
        self.bound = kernel_bound(training.kernel, training.x, training.y)
        costs = np.where(np.isinf(training.costs), LARGEST_TERM / self.bound, training.costs)
        self.upper = np.tile(costs[training.labels], (classes, 1))
        self.upper[self.own] = 0.0
        self.alpha = np.zeros((classes, n))
        self.counted = np.zeros((classes, n))  # the -beta that `sums` takes into account
        self.sums = np.zeros((classes, n))  # f without its bias
        self.bias = np.zeros(classes)

    def beta(self) -> Floats:
        beta = -self.alpha
        beta[self.own] = self.alpha.sum(axis=0)
        return beta

    def solve(self, watch: Watch) -> bool:
        kernel, x, y, labels, _, tol = self.training
        alpha, upper = self.alpha.ravel(), self.upper.ravel()
        budget, work = 4 * step_budget(alpha.size), 0.0
        rho = RHO * self.bound + 1 / upper.max()
        while True:
            watch.check()
            beta = self.beta()
            for k, sums in enumerate(self.sums):
                changes = changed_terms(x, y, -beta[k], self.counted[k])
                work += add_kernel_sum(kernel, changes, x, y, sums, watch.stop)
            excess = beta.sum(axis=1)
            f = self.sums + (self.bias + rho * excess)[:, None]
            gradient = (2 - (f[self.own] - f)).ravel()
            violation = np.maximum(gradient * (alpha < upper), -gradient * (alpha > 0))
            worst, size = violation.max(), alpha.sum()
            reachable = max(tol, 2e-16 * (self.bound * size + rho * alpha.max()))
            imbalance = np.abs(excess).max()
            if work > budget or (worst <= reachable and imbalance <= 1e-11 * size):
                self.bias += rho * excess
                return bool(work <= budget and reachable == tol)
            if worst <= max(reachable, rho * imbalance):
                self.bias += rho * excess
                f = self.sums + (self.bias + rho * excess)[:, None]
                gradient = (2 - (f[self.own] - f)).ravel()

            chosen = _working_set(gradient, violation, alpha, upper)
            rival, point = np.divmod(chosen, len(x))
            part = empty_dual(len(chosen))
            part.x[:], part.y[:], part.upper[:] = x[point], y[point], upper[chosen]
            part.coef[:], part.gradient[:] = alpha[chosen], gradient[chosen]
            gram = _gram(kernel, part, labels[point], rival, rho)
            aim = max(tol * 1e-4, worst / 10)
            work += newton(part, gram, False, aim, 1e8, watch.stop)
            work += len(chosen) ** 2 + 20.0 * alpha.size + 1e5
            alpha[chosen] = part.coef
            STATS.append((len(chosen), worst, imbalance, work))

    def machines(self, converged: bool) -> Machines:
        beta, points = self.beta(), np.array([self.training.x, self.training.y])
        bounded: Flags = (self.alpha == self.upper) & (self.upper > 0)
        bounded[self.own] = bounded.any(axis=0)
        noise = min(1e-12 + 1e-11 * self.alpha.sum() * self.bound, 1e-6)
        flat = np.abs(self.sums).max(axis=1) <= noise
        norms = np.where(flat, 0.0, (beta * self.sums).sum(axis=1))
        bias = self.bias - self.bias.mean()
        return join(
            [
                one_machine(
                    np.array([k, REST]),
                    self.own[1],
                    points,
                    beta[k],
                    bounded[k],
                    bias[k],
                    norms[k],
                    converged,
                )
                for k in range(len(beta))
            ]
        )


RHO = 10.0
STATS = []


def _working_set(gradient: Floats, violation: Floats, alpha: Floats, upper: Floats) -> Ints:
    """The free variables, and those that most want to leave their bound."""
    free = (alpha > 0) & (alpha < upper)
    urge = np.where(upper > 0, np.where(alpha > 0, -gradient, gradient), -np.inf)
    count = np.count_nonzero(free)
    urge[free] = np.inf if count <= _MOST_FREE else violation[free]
    size = min(min(count, _MOST_FREE) + _VIOLATORS, np.count_nonzero(upper))
    return np.argpartition(-urge, size - 1)[:size]


@compiled
def _gram(kernel: Kernel, part: Dual, own: Ints, rival: Ints, rho: float) -> Gram:
    """Two variables interact through each machine that both of them touch."""
    gram = new_gram(kernel, part)
    for a in range(len(own)):
        row = gram.rows[a]
        kernel_row(kernel, part.x[a], part.y[a], part.x, part.y, row)
        for b in range(len(own)):
            alike = int(own[a] == own[b]) + int(rival[a] == rival[b])
            opposed = int(own[a] == rival[b]) + int(rival[a] == own[b])
            row[b] = (row[b] + rho) * (alike - opposed)
        gram.slots[a] = a + 1
    return gram
