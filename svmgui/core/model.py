"""A fitted model: everything that prediction needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmgui.core.coupling import couple
from svmgui.core.kernels import Kernel, kernel_of
from svmgui.core.machines import REST, Machines, class_pairs
from svmgui.core.scaling import Scaling
from svmgui.core.settings import Settings
from svmgui.core.strategies import (
    WESTON_WATKINS,
    Rule,
    class_scores,
    count_votes,
    first_highest,
    rule_of,
)
from svmgui.core.sums.field import UNSURE, check_finite, sure_classes
from svmgui.core.sums.values import machine_values
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_MANY_POINTS = 5000  # enough to pay for a grid


@dataclass(frozen=True, eq=False)
class Model:
    """Methods take (n, 2) points in the user's units. Their results have the points last."""

    settings: Settings
    classes: Labels
    scaling: Scaling
    machines: Machines
    platt: Floats | None = None  # A and B for each of `class_pairs`; None if not calibrated
    columns: tuple[str, str] | None = None  # the names of the two axes

    @cached_property
    def kernel(self) -> Kernel:
        return kernel_of(self.settings)

    @cached_property
    def rule(self) -> Rule:
        return rule_of(self.settings, len(self.classes), self.machines)

    @property
    def pairwise(self) -> bool:
        """Whether there is a machine for each pair of classes, rather than one for each class."""
        return bool(self.machines.sides[0, 1] != REST)

    @property
    def converged(self) -> bool:
        return bool(self.machines.converged.all())

    @cached_property
    def support(self) -> Ints:
        """The training rows that are a support vector of any machine."""
        return np.flatnonzero(np.bincount(self.machines.rows))

    def only(self, m: int) -> "Model":
        """Machine m alone, as a model of its negative side and its positive one."""
        machine = self.machines.take([m])._replace(sides=class_pairs(2))
        platt = self.platt[m : m + 1] if self.platt is not None and self.pairwise else None
        return replace(self, classes=np.arange(2), machines=machine, platt=platt)

    def values(self, X: Floats, watch: Watch | None = None, which: Ints | None = None) -> Floats:
        """(machines, n): f of each machine, or of those in `which`."""
        return self._in_batches(lambda values: values, X, watch, which)

    def predict(self, X: Floats, watch: Watch | None = None) -> Ints:
        """(n,) indices into `classes`."""
        if len(X) < _MANY_POINTS or len(self.machines.coef) < 20:
            return self._in_batches(self.decide, X, watch)
        x, y = self.scaling.apply(X)
        labels = sure_classes(self.kernel, self.machines, self.rule, x, y, watch or Watch())
        unsure = np.flatnonzero(labels == UNSURE)
        labels[unsure] = self._in_batches(self.decide, X.take(unsure, axis=0), watch)
        return labels

    def scores(self, X: Floats, watch: Watch | None = None) -> Floats:
        return self._in_batches(lambda values: class_scores(self.rule, values), X, watch)

    def votes(self, X: Floats, watch: Watch | None = None) -> Floats:
        return self._in_batches(lambda values: count_votes(self.rule, values), X, watch)

    def probabilities(self, X: Floats, watch: Watch | None = None) -> Floats:
        return self._in_batches(self.probabilities_from, X, watch)

    def decide(self, values: Floats) -> Ints:
        return first_highest(class_scores(self.rule, values))

    def duels(self, values: Floats) -> Floats:
        """A value for each of `class_pairs`: its machine's f, or else (f_a - f_b) / 2."""
        if self.pairwise:
            return values
        first, second = class_pairs(len(self.classes)).T
        return (values[first] - values[second]) / 2

    def own_duel(self, m: int, values: Floats) -> Floats:
        """The function whose levels -1, 0 and 1 are machine m's margins and boundary.

        That is its f; but a Weston-Watkins score means something only beside the best other one.
        """
        if self.rule.kind != WESTON_WATKINS:
            return values[m]
        return (values[m] - np.delete(values, m, axis=0).max(axis=0)) / 2

    def probabilities_from(self, values: Floats) -> Floats:
        if self.platt is None:
            raise SvmguiError(
                "This model has no probabilities: it was fitted with probability=False."
            )
        return couple(self.duels(values), self.platt, class_pairs(len(self.classes)))

    def _in_batches(
        self,
        finish: Callable[[Floats], np.ndarray],
        X: Floats,
        watch: Watch | None,
        which: Ints | None = None,
    ) -> np.ndarray:
        """Batches keep memory small, use both cores, and can be cancelled."""
        watch = watch or Watch()
        x, y = self.scaling.apply(X)
        chosen = np.arange(len(self.machines.bias)) if which is None else which
        terms = len(self.machines.coef) * len(chosen) // len(self.machines.bias)
        quick = len(x) * (terms + 20 * len(chosen)) < 5e5
        most = min(max(2**19 // len(chosen), 256), max(8 * terms // len(chosen), 4096))
        size = max(len(x), 1) if quick else -(-len(x) // (2 * -(-len(x) // (2 * most))))

        def batch(start: int) -> np.ndarray:
            part = slice(start, start + size)
            values = machine_values(
                self.kernel, self.machines, chosen, x[part], y[part], watch.stop
            )
            return finish(check_finite(values))

        parts = watch.map(batch, range(0, max(len(x), 1), size), quick=quick)
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)
