"""A model for many classes, in which each duel is an ordinary machine on a plane of its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmgui.core.machines import class_pairs, join
from svmgui.core.model import Model
from svmgui.core.plane import DuelPlanes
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
    def projection(self) -> tuple[Floats, Floats, Floats]:
        """A centre, weights and offsets that place a row on every plane at once.

        (row - centre) @ weights + offsets holds each duel's two coordinates, in its scaled units.
        """
        planes = self.plane.each
        mean, scale = np.array(self.scalings).transpose(1, 0, 2).reshape(2, -1)
        # BLAS rounds by the layout, and a model must give the same bits after it was stored.
        unscaled = np.ascontiguousarray(np.hstack([plane.weights for plane in planes]))
        weights = unscaled / scale
        # A column is centred as in the duel that weighs it most, where rounding would hurt most.
        centres = np.array([plane.centre for plane in planes])
        centre = centres[np.abs(weights).argmax(axis=1) // 2, np.arange(len(weights))]
        places = ((centre - centres).repeat(2, axis=0).T * unscaled).sum(axis=0)
        return centre, weights, (places - mean) / scale

    @single_threaded()
    def _in_batches(
        self,
        finish: Callable[[Floats], np.ndarray],
        X: Floats,
        watch: Watch | None,
        which: Ints | None = None,
    ) -> np.ndarray:
        watch = watch or Watch()
        centre, weights, offsets = self.projection
        every = np.arange(len(self.machines.bias))
        chosen = every if which is None else which
        axes = (2 * chosen[:, None] + np.arange(2)).ravel()
        weights, offsets = weights[:, axes], offsets[axes]

        def answer(rows: slice) -> np.ndarray:
            with np.errstate(over="ignore", invalid="ignore"):
                places = check_finite(weights.T @ (X[rows] - centre).T + offsets[:, None])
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
