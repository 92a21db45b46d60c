"""A fitted model: everything that prediction needs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.coupling import couple
from svmgui.core.duels import class_scores, count_votes, duel_of, first_highest
from svmgui.core.kernels import Kernel
from svmgui.core.machines import Machines, class_pairs
from svmgui.core.plane import Plane
from svmgui.core.scaling import Scaling
from svmgui.core.settings import Settings
from svmgui.core.strategies import Rule, StrategyInfo
from svmgui.core.sums.choice import machine_values
from svmgui.core.sums.field import UNSURE, check_finite, sure_classes
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.language import later, refused, tr
from svmgui.runtime.watch import Watch

NOT_CONVERGED = later(
    "The solver did not converge, so this is not the best model for these settings."
)
_POINTS_FOR_A_GRID = 5000  # enough to pay for one
_TERMS_FOR_A_GRID = 20
_QUICK_VALUES = 1e6  # of the kernel: fewer are not worth handing to other threads
_TERMS_LIKE_A_MACHINE = 20  # what a machine costs at a point, apart from its terms
_VALUES_IN_CACHE = 2**19
_SMALLEST_BATCH, _USUAL_BATCH = 256, 4096
_POINTS_PER_TERM = 8  # in a batch, since a feature map is built anew for each


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model. Its methods take (n, 2) points on the plane, as `project` gives them.

    In every result, the last axis runs over the points. Stored pickles name this class.
    """

    settings: Settings
    classes: Labels
    scaling: Scaling
    machines: Machines
    platt: Floats | None = None  # A and B for each of `class_pairs`; None if not calibrated
    columns: tuple[str, str] | None = None  # the names of the two axes
    plane: Plane | None = None  # None if the axes are just the two columns
    shift: float = 0.0  # what `min_recall` has added to the bias
    ranges: Floats | None = None  # (2, d): each column's lowest and highest training value

    @property
    def width(self) -> int:
        """The number of columns that a row must have."""
        return self.inputs.width

    @property
    def features(self) -> tuple[str, ...] | None:
        """The names of a row's columns, or None if they had no names."""
        return self.inputs.names

    @property
    def inputs(self) -> Columns:
        """The description of a row's columns."""
        return self.plane.inputs if self.plane else Columns.of_numbers(2, self.columns)

    def trimmed(self) -> Self:
        """Return the model as others get it: with no value of a text that it does not use."""
        return replace(self, plane=self.plane.trimmed()) if self.plane else self

    def project(self, features: Floats) -> Floats:
        """Place (n, width) rows, which are in the user's units, on the plane."""
        return self.plane.apply(features) if self.plane else features

    def shifted(self, shift: float) -> "Model":
        """Return the model with its bias this far from the optimum's. Probabilities stay."""
        if shift == self.shift:
            return self
        change, platt = shift - self.shift, self.platt
        if platt is not None:
            platt = np.column_stack([platt[:, 0], platt[:, 1] - platt[:, 0] * change])
        machines = self.machines._replace(bias=self.machines.bias + change)
        return replace(self, machines=machines, platt=platt, shift=shift)

    @cached_property
    def kernel(self) -> Kernel:
        """The kernel in the form that compiled code takes."""
        return self.settings.build_kernel()

    @property
    def strategy(self) -> StrategyInfo:
        """The strategy that is in effect for this many classes."""
        return self.settings.strategy_for(len(self.classes))

    @cached_property
    def rule(self) -> Rule:
        """The strategy in the form that compiled code takes."""
        settings = self.settings
        return self.strategy.rule(
            len(self.classes), self.machines, settings.tie_break, settings.tol
        )

    @property
    def pairwise(self) -> bool:
        """Whether there is a machine for each pair of classes, rather than one for each class."""
        return self.strategy.is_pairwise

    @property
    def has_support_vectors(self) -> bool:
        """Whether the loss singles points out. Under a smooth loss, every point counts."""
        return self.settings.loss_info.has_support_vectors

    @property
    def converged(self) -> bool:
        """Whether every machine met the tolerance."""
        return bool(self.machines.converged.all())

    def cautions(self) -> list[str]:
        """The sentences that anyone who uses this model's results must be told."""
        return [] if self.converged else [tr(NOT_CONVERGED)]

    @cached_property
    def support(self) -> Ints:
        """The training rows that are a support vector of any machine."""
        return np.flatnonzero(np.bincount(self.machines.rows))

    @cached_property
    def smoothness(self) -> float:
        """A distance, in scaled units, within which no machine's f can bend much."""
        radius = math.sqrt((self.machines.x1**2 + self.machines.x2**2).max(initial=1e-200))
        return self.settings.kernel_info.smoothness(self.kernel, radius)

    def only(self, m: int) -> "Model":
        """Return machine m alone, as a model whose two classes are its two sides."""
        machine = self.machines.take([m])._replace(sides=class_pairs(2))
        platt = self.platt[m : m + 1] if self.platt is not None and self.pairwise else None
        return replace(self, classes=np.arange(2), machines=machine, platt=platt)

    def values(self, X: Floats, watch: Watch | None = None, which: Ints | None = None) -> Floats:
        """Return the (machines, n) values of f, for all machines or for those in `which`."""
        return self._in_batches(lambda values: values, X, watch, which)

    def predict(self, X: Floats, watch: Watch | None = None) -> Ints:
        """Return each point's class, as an index into `classes`."""
        if len(X) < _POINTS_FOR_A_GRID or len(self.machines.coef) < _TERMS_FOR_A_GRID:
            return self._in_batches(self.decide, X, watch)
        points, watch = self.scaling.apply(X), watch or Watch()
        labels = sure_classes(self.kernel, self.machines, self.rule, self.smoothness, points, watch)
        unsure = np.flatnonzero(labels == UNSURE)
        labels[unsure] = self._in_batches(self.decide, X.take(unsure, axis=0), watch)
        return labels

    def scores(self, X: Floats, watch: Watch | None = None) -> Floats:
        """Return (classes, n) scores. The first highest one is the prediction."""
        return self._in_batches(lambda values: class_scores(self.rule, values), X, watch)

    def votes(self, X: Floats, watch: Watch | None = None) -> Floats:
        """Return the (classes, n) counts of duels won, or under one-vs-rest of claims."""
        return self._in_batches(lambda values: count_votes(self.rule, values), X, watch)

    def probabilities(self, X: Floats, watch: Watch | None = None) -> Floats:
        """Return the (classes, n) probabilities. The model must have been calibrated."""
        return self._in_batches(self.probabilities_from, X, watch)

    def decide(self, values: Floats) -> Ints:
        """Return each point's class, given the machines' values there."""
        return first_highest(class_scores(self.rule, values))

    def duels(self, values: Floats) -> Floats:
        """Return a value for each of `class_pairs`: its machine's f, or its scores' duel."""
        if self.pairwise:
            return values
        first, second = class_pairs(len(self.classes)).T
        return duel_of(values[first], values[second])

    def own_duel(self, m: int, values: Floats) -> Floats:
        """Return the function whose levels -1, 0 and 1 are machine m's margins and boundary.

        That is its f; but a joint strategy's score means something only beside the best other one.
        """
        if not self.strategy.is_joint:
            return values[m]
        return duel_of(values[m], np.delete(values, m, axis=0).max(axis=0))

    def probabilities_from(self, values: Floats) -> Floats:
        """Return the (classes, n) probabilities, given the machines' values."""
        if self.platt is None:
            raise refused("This model has no probabilities: it was fitted with probability=False.")
        return couple(self.duels(values), self.platt, class_pairs(len(self.classes)))

    def _in_batches(
        self,
        finish: Callable[[Floats], np.ndarray],
        X: Floats,
        watch: Watch | None,
        which: Ints | None = None,
    ) -> np.ndarray:
        """Apply `finish` to the machines' values, in batches that use every core."""
        watch = watch or Watch()
        x1, x2 = self.scaling.apply(X)
        chosen = np.arange(len(self.machines.bias)) if which is None else which
        terms_each = len(self.machines.coef) // len(self.machines.bias)
        quick = len(x1) * len(chosen) * (terms_each + _TERMS_LIKE_A_MACHINE) < _QUICK_VALUES

        def answer(rows: slice) -> np.ndarray:
            values = machine_values(
                self.kernel, self.machines, chosen, x1[rows], x2[rows], watch.stop
            )
            return finish(check_finite(values))

        batches = [slice(None)] if quick else _batches(len(x1), len(chosen), terms_each)
        parts = watch.map(answer, batches, quick=quick)
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)


def _batches(points: int, machines: int, terms_each: int) -> list[slice]:
    """Cut the points into an even number of equal batches, so that two cores end together."""
    fits_in_cache = max(_VALUES_IN_CACHE // machines, _SMALLEST_BATCH)
    pays_for_its_map = max(_POINTS_PER_TERM * terms_each, _USUAL_BATCH)
    pairs = math.ceil(points / (2 * min(fits_in_cache, pays_for_its_map)))
    size = math.ceil(points / (2 * pairs))
    return [slice(start, start + size) for start in range(0, points, size)]
