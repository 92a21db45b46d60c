"""The plane on which a document's rows are shown."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.plane import Plane, pair_plane
from svmgui.core.scaling import Scaling
from svmgui.document.aspects.signs import Signed
from svmgui.formats.models.predictions import places_of
from svmgui.formats.tables.rows import Unlabelled, number_cells
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later, refused
from svmgui.runtime.watch import Watch

MIXED_AXES = later("Each axis mixes several columns, so a point cannot be added or moved here.")


@lru_cache(1)
def _places_of(rows: Unlabelled, plane: Plane | None, scaling: Scaling) -> Floats:
    """They outlast every edit of the points."""
    return places_of(rows.features, plane, scaling)


class OnAxes(Signed):
    """What a place on a document's plane means, and how the plane is made."""

    @property
    def has_mixed_axes(self) -> bool:
        """Then a place on the plane stands for no one row, so points cannot be added or moved."""
        return self.plane is not None and self.plane.is_mixed

    @property
    def log_axes(self) -> tuple[bool, bool]:
        """Whether each axis is the logarithm of one column."""
        plane = self.plane
        if plane is None:
            return False, False
        across, up = plane.log_axes
        return across, up and len(plane.used) > 1

    @property
    def can_place_points(self) -> bool:
        """Whether a place on the plane says all about a row of two columns."""
        return self.plane is None or not (self.plane.is_mixed or len(self.plane.used) < 2)

    def same_axes(self, other: Self) -> bool:
        """Whether a place means the same in both."""
        if self.has_mixed_axes or other.has_mixed_axes:
            return self.plane is other.plane
        return self.columns == other.columns and self.log_axes == other.log_axes

    @cached_property
    def unlabelled_places(self) -> Floats:
        """(m, 2) on the plane, NaN where a row has no place."""
        if self.unlabelled is None:
            return np.empty((0, 2))
        return _places_of(self.unlabelled, self.plane, self.scaling)

    @property
    def all_places(self) -> Floats:
        """That a view should hold: the points, and those rows to classify that are near them."""
        more = self.unlabelled_places
        if not len(more) or not len(self.X):
            return self.X
        is_near = np.ones(len(more), bool)
        for own, others in zip(self.X.T, more.T, strict=True):
            room = own.max() - own.min()
            is_near &= (others >= own.min() - room) & (others <= own.max() + room)
        return np.concatenate([self.X, more.compress(is_near, axis=0)])

    @property
    def coordinates(self) -> Floats:
        """(n, 2): X, but in the user's units where an axis is a logarithm."""
        if self.plane is None or not any(self.plane.log_axes):
            return self.X
        values = self.plane.undo(self.X) if self.features is None else self.rows[:, self.plane.pair]
        return np.where(self.plane.weights.any(axis=0), values, self.X)  # a lone column has no y

    def with_axes(self, watch: Watch | None = None, **changes: Any) -> Self:
        """With the plane made afresh from the training rows, under any new `axes` or `log`."""
        rank = changes.pop("rank", self.plane.rank if self.plane else 0)
        settings, names = replace(self.settings, **changes), self.feature_names
        has_gap = np.isnan(self.rows).any(axis=0)
        if has_gap.any() and settings.axes != "pair":
            name = names[has_gap.argmax()]
            raise refused("{name!r} has gaps, so it cannot be on the axes.", name=name)
        if settings.axes == "columns" and not settings.log and len(names) == 2:
            plane, X, titles = None, self.rows, (names[0], names[1])
        else:
            # The signs have no say, or a swap would mirror the axes.
            complete = np.where(has_gap, 1.0, self.rows)  # no pair takes a constant column
            bare = replace(self, X=complete, plane=None, features=None)
            training = bare.with_sorted_signs().training
            rows = training.data if training else Dataset(self.rows, self.labels, np.arange(0))
            if training is None and settings.axes != "columns":
                raise refused("Choosing the axes needs points of at least two classes.")
            plane = with_axes(rows, settings, names, watch or Watch(), rank).plane
            assert plane is not None
            X, titles = plane.apply(self.rows), plane.titles
        document = replace(
            self,
            X=X,
            plane=plane,
            features=self.rows if plane else None,
            settings=settings,
            columns=(*titles, self.columns[-1]),
        )
        return document.with_settings(standardize=bool(settings.standardize))

    def _on_two_columns(self) -> Self:
        """A point that is placed by hand has just two values, so other features become cells."""
        plane = self.plane
        if plane is None or plane.kind == "columns":
            return self
        if not self.can_place_points:
            raise refused(MIXED_AXES)
        log = tuple(axis for axis, is_log in enumerate(plane.log_axes) if is_log)
        rest = [column for column in range(len(plane.weights)) if column not in plane.pair]
        names = [self.feature_names[column] for column in rest]
        unlabelled = self.unlabelled
        return replace(
            self,
            cells=self.own_cells.with_columns(names, [number_cells(self.rows[:, c]) for c in rest]),
            unlabelled=unlabelled
            and replace(unlabelled, features=unlabelled.features[:, plane.pair]),
            plane=pair_plane("columns", 2, (0, 1), log, plane.titles) if log else None,
            features=self.rows[:, plane.pair] if log else None,
            settings=replace(self.settings, axes="columns", log=log),
        )
