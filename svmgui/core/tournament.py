"""A model for many classes, in which each duel is an ordinary machine on a plane of its own."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmgui.core.machines import class_pairs, join
from svmgui.core.model import Model
from svmgui.core.plane import DuelPlanes
from svmgui.core.projection import Projection, projection_of
from svmgui.core.scaling import Scaling
from svmgui.core.settings import Settings
from svmgui.core.strategies import MOST_VOTES
from svmgui.core.sums.choice import machine_values
from svmgui.core.sums.field import UNSURE, check_finite
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.watch import Watch

_VALUES_IN_A_BATCH = 2**20
_MOST_ROWS = 2500  # in a batch
_MANY_CLASSES, _MANY_ROWS = 30, 1000  # then it pays to leave out the duels that cannot matter
_CLOSE = 1e-6  # a smaller f might change its sign with the rounding of another batch


@dataclass(frozen=True, eq=False, kw_only=True)
class Tournament(Model):
    """A two-class model for each of `class_pairs`, and a strategy that decides from their values.

    There is no plane that all the classes share. So `project` leaves the rows as they are, apart
    from any logarithms, and the other methods take those (n, d) rows.
    """

    plane: DuelPlanes
    scalings: tuple[Scaling, ...]  # of each duel's plane

    def only(self, m: int) -> Model:
        """Return duel m as an ordinary model, whose second class is the one that f > 0 means."""
        sides = self.machines.sides[m]
        return Model(
            duel_settings(self.settings),
            self.classes[sides[::-1]],
            self.scalings[m],
            self.machines.take([m])._replace(sides=class_pairs(2)),
            None if self.platt is None else self.platt[m : m + 1],
            self.plane.titles,
            self.plane.each[m],
            ranges=self.ranges,
        )

    def predict(self, X: Floats, watch: Watch | None = None) -> Ints:
        """Return each row's class, as an index into `classes`."""
        if len(self.classes) < _MANY_CLASSES or len(X) < _MANY_ROWS:
            return self._in_batches(self.decide, X, watch)
        shared, projection = watch or Watch(), self.projection
        with single_threaded():
            halves = np.array_split(X, 2 * math.ceil(len(X) / (4 * _MOST_ROWS)))
            labels = np.concatenate(
                shared.map(lambda rows: self._sure_classes(projection, rows, shared), halves)
            )
        unsure = labels == UNSURE
        labels[unsure] = self._in_batches(self.decide, X[unsure], watch)
        return labels

    def _sure_classes(self, projection: Projection, X: Floats, watch: Watch) -> Ints:
        """Find each row's class from few of the duels, or else say UNSURE.

        The most promising class fights all its duels, then the next, until no other can lose as
        few. A class that loses none wins under every strategy, and the fewest losses win a vote.
        """
        count, sides = len(self.classes), self.machines.sides
        losses, leads = np.zeros((len(X), count)), np.zeros((len(X), count))
        has_fought, is_close = np.zeros((len(X), count), bool), np.zeros(len(X), bool)
        fewest, rows = (
            np.full(len(X), count if self.rule.method == MOST_VOTES else 0),
            np.arange(len(X)),
        )
        while rows.size:
            promise = leads[rows] / count - losses[rows]
            is_out = has_fought[rows] | (losses[rows] > fewest[rows, None])
            fighters = np.where(is_out, -np.inf, promise).argmax(axis=1)
            is_open = ~is_out.all(axis=1)
            rows, fighters = rows[is_open], fighters[is_open]
            for k in np.unique(fighters):
                own, duels = rows[fighters == k], np.flatnonzero((sides == k).any(axis=1))
                f = self._values(projection.onto(duels), duels, X[own], watch)
                f[:k] *= -1  # now in favour of k
                is_close[own] |= np.abs(f).min(axis=0) < _CLOSE
                by_rival = np.insert(f, k, 0, axis=0).T
                leads[own] -= np.tanh(by_rival)
                losses[own] += (by_rival > 0) & ~has_fought[own]
                losses[own, k], has_fought[own, k] = (f < 0).sum(axis=0), True
                fewest[own] = np.minimum(fewest[own], losses[own, k])
        leaders = has_fought & (losses == fewest[:, None])
        is_sure = leaders.sum(axis=1) == 1 if self.rule.ties_by_score else leaders.any(axis=1)
        return np.where(is_sure & ~is_close, leaders.argmax(axis=1), UNSURE)

    @cached_property
    def projection(self) -> Projection:
        """The arithmetic that places a row on every duel's plane at once."""
        return projection_of(self.plane.each, self.scalings)

    @single_threaded()
    def _in_batches(
        self,
        finish: Callable[[Floats], np.ndarray],
        X: Floats,
        watch: Watch | None,
        which: Ints | None = None,
    ) -> np.ndarray:
        watch = watch or Watch()
        chosen = np.arange(len(self.machines.bias)) if which is None else which
        projection = self.projection if which is None else self.projection.onto(which)
        size = min(_VALUES_IN_A_BATCH // len(chosen), _MOST_ROWS)
        batches = [X[start : start + size] for start in range(0, max(len(X), 1), size)]

        def answer(rows: Floats) -> np.ndarray:
            return finish(self._values(projection, chosen, rows, watch))

        return np.concatenate(watch.map(answer, batches, quick=len(batches) == 1), axis=-1)

    def _values(self, projection: Projection, which: Ints, X: Floats, watch: Watch) -> Floats:
        """Return the f of some machines, given the projection onto just their planes."""
        watch.check()
        places = check_finite(projection.apply(X))
        values = [
            machine_values(self.kernel, self.machines, one, x1, x2, watch.stop)
            for one, x1, x2 in zip(which[:, None], places[0::2], places[1::2], strict=True)
        ]
        return check_finite(np.concatenate(values))


def tournament_of(
    settings: Settings, classes: Labels, plane: DuelPlanes, duels: list[Model]
) -> Tournament:
    """Join a two-class model for each of `class_pairs`, as `Tournament.only` gives them back."""
    machines = join([duel.machines for duel in duels])._replace(sides=class_pairs(len(classes)))
    plane = replace(plane, each=tuple(duel.plane for duel in duels if duel.plane))
    scalings = tuple(duel.scaling for duel in duels)
    return Tournament(settings, classes, Scaling(), machines, plane=plane, scalings=scalings)


def duel_settings(settings: Settings) -> Settings:
    """Return the settings of one duel. Any class weights are for the caller to add."""
    return replace(
        settings,
        axes="learned",
        standardize=bool(settings.standardize),
        class_weight=None,
        min_recall=None,
    )
