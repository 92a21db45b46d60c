"""The map from a table's columns to the two axes: logarithms, and then a weighted sum for each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import later, refused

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
_FAR = 0.5  # beyond a column's range, as a share of that range


@dataclass(frozen=True, eq=False)
class Plane:
    """A row is at (logged(row) - centre) @ weights. Two plain columns need no plane at all."""

    kind: str  # of AXES
    log: tuple[int, ...]  # the columns whose base-10 logarithm is taken
    centre: Floats  # (d,)
    weights: Floats  # (d, 2)
    names: tuple[str, ...] | None = None  # of the d columns
    rank: int = 0  # 0 for the best pair, 1 for the second best, and so on

    @property
    def is_mixed(self) -> bool:
        """Whether an axis is a sum of several columns, and not one column or its logarithm."""
        return self.kind in _MIXED_TITLES

    @cached_property
    def used(self) -> Ints:
        """The columns that have a weight. The others may hold anything."""
        return np.flatnonzero(self.weights.any(axis=1))

    @property
    def pair(self) -> tuple[int, int]:
        """The column that is on each axis. It has a meaning only if the axes are not mixed."""
        across, up = np.abs(self.weights).argmax(axis=0).tolist()
        return across, up

    @property
    def log_axes(self) -> tuple[bool, bool]:
        """Whether each axis is the logarithm of one column."""
        across, up = (not self.is_mixed and column in self.log for column in self.pair)
        return across, up

    @property
    def titles(self) -> tuple[str, str]:
        """The axes' names as they are stored. Those of mixed axes go through `tr` to be shown."""
        if self.is_mixed:
            return _MIXED_TITLES[self.kind]
        across, up = (column_name(self.names, column) for column in self.pair)
        return across, up

    def apply(self, features: Floats) -> Floats:
        """Place (n, d) rows, which are in the user's units, on the plane."""
        used = self.used
        values = logged(features, tuple(k for k in self.log if k in used), self.names)
        if len(used) < len(self.centre):
            values = values.take(used, axis=1)
        with np.errstate(over="ignore", invalid="ignore"):
            return (values - self.centre[used]) @ self.weights[used]

    def undo(self, X: Floats) -> Floats:
        """Return the values of the `pair` of columns at these points. Not for mixed axes."""
        with np.errstate(over="ignore"):
            return np.where(self.log_axes, 10.0**X, X)


@dataclass(frozen=True, eq=False)
class DuelPlanes(Plane):
    """Stands where a plane would, when each pair of classes has a plane of its own."""

    each: tuple[Plane, ...] = ()  # for each of `class_pairs`; empty until they are learned

    def apply(self, features: Floats) -> Floats:
        """Return the (n, d) rows with their logarithms taken. Each duel places them for itself."""
        return logged(features, self.log, self.names)


def duel_planes(width: int, log: tuple[int, ...], names: tuple[str, ...] | None) -> DuelPlanes:
    """Make planes that are yet to be learned. The weights only say that every column is used."""
    return DuelPlanes("duels", log, np.zeros(width), np.ones((width, 2)), names)


def pair_plane(
    kind: str,
    width: int,
    pair: tuple[int, int],
    log: tuple[int, ...],
    names: tuple[str, ...] | None,
) -> Plane:
    """Make a plane from two of `width` columns. A lone column lies along the first axis."""
    weights = np.zeros((width, 2))
    weights[pair[0], 0] = 1.0
    weights[pair[1], 1] = float(pair[1] != pair[0])
    return Plane(kind, log, np.zeros(width), weights, names)


def logged(features: Floats, log: tuple[int, ...], names: tuple[str, ...] | None) -> Floats:
    """Return the rows with the `log` columns as logarithms. Refuse values that have none."""
    if not log:
        return features
    values = features.copy()
    for column in log:
        if (faulty := np.flatnonzero(values[:, column] <= 0)).size:
            raise refused(
                "{name!r} has no logarithm, since it holds {value:g} ({count:,} of its values "
                "are not positive).",
                name=column_name(names, column),
                value=values[faulty[0], column],
                count=len(faulty),
            )
        values[:, column] = np.log10(values[:, column])
    return values


def shown_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the names to show. Columns x and y become x₁ and x₂, since y is the label."""
    return ("x₁", "x₂") if names == ("x", "y") else names


def column_name(names: tuple[str, ...] | None, column: int) -> str:
    """Return the column's name, or make one from its number, counted from 1."""
    return names[column] if names else f"column {column + 1}"


def stand_in_names(width: int) -> tuple[str, ...]:
    """Name columns that have no names: x and y if there are two, and otherwise by number."""
    return ("x", "y") if width == 2 else tuple(column_name(None, k) for k in range(width))


def log_columns(
    wanted: tuple[int | str, ...], width: int, names: tuple[str, ...] | None
) -> tuple[int, ...]:
    """Return the columns that the `log` setting names, as sorted indices."""
    found = set()
    for column in wanted:
        if isinstance(column, str) and names and column in names:
            found.add(names.index(column))
        elif isinstance(column, int) and -width <= column < width:
            found.add(column % width)
        elif names:
            known = ", ".join(map(repr, names[:12]))
            raise refused(
                "log names {column!r}, which is none of the columns: {known}.",
                column=column,
                known=known,
            )
        else:
            raise refused(
                "log names {column!r}, which is none of the columns: indices 0 to {last}.",
                column=column,
                last=width - 1,
            )
    return tuple(sorted(found))


def far_outside(features: Floats, ranges: Floats, plane: Plane | None) -> np.ndarray:
    """Flag the (n, d) cells that lie far beyond the lowest and highest training values."""
    if plane:
        log = tuple(np.intersect1d(plane.log, plane.used).astype(int))
        features, ranges = logged(features, log, plane.names), logged(ranges, log, plane.names)
    low, high = ranges
    slack = _FAR * high - _FAR * low
    far = (features < low - slack) | (features > high + slack)
    return far & plane.weights.any(axis=1) if plane else far
