"""A model for many classes, in which each duel is an ordinary machine on a plane of its own."""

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
from svmgui.core.sums.choice import machine_values
from svmgui.core.sums.field import check_finite
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.watch import Watch

_BATCH = 2048  # rows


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
        return self._in_batches(self.decide, X, watch)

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
        every = np.arange(len(self.machines.bias))
        chosen = every if which is None else which
        projection = self.projection if which is None else self.projection.onto(which)

        def answer(rows: slice) -> np.ndarray:
            places = check_finite(projection.apply(X[rows]))
            values = np.empty((len(chosen), places.shape[1]))
            for place, m in enumerate(chosen):
                x1, x2 = places[2 * place], places[2 * place + 1]
                one = every[m : m + 1]
                values[place] = machine_values(self.kernel, self.machines, one, x1, x2, watch.stop)
            return finish(check_finite(values))

        batches = [slice(start, start + _BATCH) for start in range(0, max(len(X), 1), _BATCH)]
        return np.concatenate(watch.map(answer, batches, quick=len(batches) == 1), axis=-1)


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
