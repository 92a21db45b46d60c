"""The map from a table's columns to the two axes, to which each column adds its own part."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from svmgui.core.columns import UNSEEN, Columns
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import joined, joined_names, later, tr

AXES = {
    "columns": later("The two columns"),
    "learned": later("Learned axes"),
    "duels": later("A plane for each duel"),
    "pair": later("The best pair"),
    "principal": later("Principal components"),
}
_MIXED_TITLES = {
    "learned": (later("learned axis 1"), later("learned axis 2")),
    "duels": (later("learned axis 1"), later("learned axis 2")),
    "principal": (later("principal component 1"), later("principal component 2")),
}
_GAPS = later("In {count:,} of {rows:,} rows a gap ({names}) counts as a typical value.")
_UNSEEN = later(
    "In {count:,} of {rows:,} rows a value that was never seen ({names}) counts as a typical one."
)
_NAMED = 5  # columns in a note
_FAR = 0.5  # beyond a column's range, as a share of that range


@dataclass(frozen=True, eq=False)
class Plane:
    """A row's place is a sum over its columns. Two plain columns need no plane at all.

    A number adds (number - centre) * weights, after any logarithm. A text adds the step of its
    value. On mixed axes a gap adds nothing, and nor does a value that was never seen.
    """

    kind: str  # of AXES
    inputs: Columns
    centre: Floats  # (d,)
    weights: Floats  # (d, 2); those of a text column are 0
    rank: int = 0  # 0 for the best pair, 1 for the second best, and so on
    # The (values, 2) steps of each text column in use. A value that no training row had has NaN.
    steps: Mapping[int, Floats] = field(default_factory=dict)

    @property
    def is_mixed(self) -> bool:
        """Whether an axis is a sum of several columns, and not one column or its logarithm."""
        return self.kind in _MIXED_TITLES

    @cached_property
    def weighted(self) -> Ints:
        """The columns of numbers that have a weight."""
        return np.logical_or(*self.weights.T).nonzero()[0]

    @cached_property
    def used(self) -> Ints:
        """The columns that have a weight or steps. The others may hold anything."""
        return np.sort(np.append(self.weighted, np.array([*self.steps], np.int64)))

    @property
    def pair(self) -> tuple[int, int]:
        """The column that is on each axis. It has a meaning only if the axes are not mixed."""
        across, up = np.abs(self.weights).argmax(axis=0).tolist()
        return across, up

    @property
    def log_axes(self) -> tuple[bool, bool]:
        """Whether each axis is the logarithm of one column."""
        across, up = (not self.is_mixed and column in self.inputs.log for column in self.pair)
        return across, up

    @property
    def titles(self) -> tuple[str, str]:
        """The axes' names as they are stored. Those of mixed axes go through `tr` to be shown."""
        if self.is_mixed:
            return _MIXED_TITLES[self.kind]
        across, up = map(self.inputs.name, self.pair)
        return across, up

    def logged(self, features: Floats) -> Floats:
        """Return the rows with the logarithms that the plane uses."""
        log = tuple(column for column in self.inputs.log if column in self.used)
        return replace(self.inputs, log=log).logged(features) if log else features

    def apply(self, features: Floats) -> Floats:
        """Place (n, d) rows, which are in the user's units, on the plane."""
        values, centre, weights = self.logged(features), self.centre, self.weights
        if len(weighted := self.weighted) < len(weights):
            values, centre, weights = values.take(weighted, 1), centre[weighted], weights[weighted]
        with np.errstate(over="ignore", invalid="ignore"):
            offsets = values - centre
            places = offsets @ weights
            if self.is_mixed and np.isnan(places).any():
                offsets[np.isnan(offsets)] = 0
                places = offsets @ weights
        for column, steps in self.steps.items():
            places += steps_of(features[:, column], steps)
        return places

    def undo(self, X: Floats) -> Floats:
        """Return the values of the `pair` of columns at these points. Not for mixed axes."""
        with np.errstate(over="ignore"):
            return np.where(self.log_axes, 10.0**X, X)

    def seen(self, column: int) -> Flags:
        """Flag the values of a text column that the plane has a step for."""
        if column not in self.steps:
            return np.zeros(len(self.inputs.text[column]), bool)
        return ~np.isnan(self.steps[column][:, 0])

    def gaps_in(self, features: Floats) -> Flags:
        """Flag the (n, d) cells that are gaps in a column that the plane uses."""
        return np.isnan(features) & np.isin(np.arange(self.inputs.width), self.used)

    def unseen_in(self, features: Floats) -> Flags:
        """Flag the (n, d) cells, in columns that the plane uses, whose value was never seen."""
        unseen = np.zeros(features.shape, bool)
        for column in self.inputs.text.keys() & self.used:
            codes = features[:, column]
            unseen[:, column] = ~(
                np.isin(codes, np.flatnonzero(self.seen(column))) | np.isnan(codes)
            )
        return unseen

    def unknowns_note(self, features: Floats) -> str:
        """Say how many of the rows have gaps or unseen values, if any have."""
        sentences = []
        for cells, sentence in (self.gaps_in(features), _GAPS), (self.unseen_in(features), _UNSEEN):
            if cells.any():
                columns = np.flatnonzero(cells.any(axis=0)).tolist()
                names = [repr(self.inputs.name(column)) for column in columns]
                count, first = np.count_nonzero(cells.any(axis=1)), joined_names(names[:_NAMED])
                more = "…" if len(names) > _NAMED else ""
                sentences.append(tr(sentence, count=count, rows=len(cells), names=first + more))
        return joined(*sentences)

    def for_columns(self, inputs: Columns) -> Self:
        """Return the same plane for these columns, whose text has other values or another order."""
        steps = {}
        for column, own in self.steps.items():
            codes = self.inputs.encoded(column, inputs.text[column]).astype(np.int64)
            steps[column] = np.vstack([own, [np.nan, np.nan]])[codes]
        return replace(self, inputs=inputs, steps=steps)

    def trimmed(self) -> Self:
        """Return the plane with only the values that have a step, since others may be private."""
        values = list(self.inputs.values)
        for column, own in self.inputs.text.items():
            values[column] = tuple(compress(own, self.seen(column)))
        return self.for_columns(replace(self.inputs, values=tuple(values)))


@dataclass(frozen=True, eq=False)
class DuelPlanes(Plane):
    """Stands where a plane would, when each pair of classes has a plane of its own."""

    each: tuple[Plane, ...] = ()  # for each of `class_pairs`; empty until they are learned

    @cached_property
    def used(self) -> Ints:
        """The columns that any duel uses, or all of them until the planes are learned."""
        of_each = [plane.used for plane in self.each] or [np.arange(self.inputs.width)]
        return np.unique(np.concatenate(of_each))

    def apply(self, features: Floats) -> Floats:
        """Return the (n, d) rows with their logarithms taken. Each duel places them for itself."""
        return self.logged(features)

    def seen(self, column: int) -> Flags:
        """Flag the values of a text column that any duel has a step for."""
        return np.any([plane.seen(column) for plane in self.each], axis=0)

    def for_columns(self, inputs: Columns) -> Self:
        """Return the same planes for these columns."""
        each = tuple(plane.for_columns(inputs) for plane in self.each)
        return replace(self, inputs=inputs, each=each)


def duel_planes(inputs: Columns) -> DuelPlanes:
    """Make planes that are yet to be learned."""
    return DuelPlanes("duels", inputs, np.zeros(inputs.width), np.zeros((inputs.width, 2)))


def pair_plane(kind: str, inputs: Columns, pair: tuple[int, int]) -> Plane:
    """Make a plane from two of the columns. A lone column lies along the first axis."""
    weights = np.zeros((inputs.width, 2))
    weights[pair[0], 0] = 1.0
    weights[pair[1], 1] = float(pair[1] != pair[0])
    return Plane(kind, inputs, np.zeros(inputs.width), weights)


def steps_of(codes: Floats, steps: Floats) -> Floats:
    """Return the row of `steps` for each cell of a text column, or zeros if there is none."""
    known = np.zeros((len(steps) + 1, steps.shape[1]))  # UNSEEN picks the added row
    np.copyto(known[:-1], steps, where=~np.isnan(steps))
    return known.take(np.fmax(codes, UNSEEN).astype(np.int64), axis=0)  # as does a gap


def usual_limits(ranges: Floats, plane: Plane | None) -> Floats:
    """Widen the (2, d) ranges of the training values, after any logarithms. Beyond that is far."""
    low, high = plane.logged(ranges) if plane else ranges
    slack = _FAR * high - _FAR * low
    return np.array([low - slack, high + slack])


def far_outside(features: Floats, ranges: Floats, plane: Plane | None) -> Flags:
    """Flag the (n, d) numbers that lie far beyond the lowest and highest training values."""
    low, high = usual_limits(ranges, plane)
    features = plane.logged(features) if plane else features
    far = (features < low) | (features > high)
    if plane:
        far &= np.isin(np.arange(len(low)), np.setdiff1d(plane.used, [*plane.inputs.text]))
    return far
