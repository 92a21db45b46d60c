"""Labelled points, checked and ready for training."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmgui.core.fitting.groups import copies_among, groups_in_each_class, numbered
from svmgui.core.labels import as_labels, encode_labels
from svmgui.core.limits import check_limits
from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.core.plane import DuelPlanes, Plane
from svmgui.core.scaling import as_points
from svmgui.core.settings import Settings
from svmgui.core.solvers.problem import ByClass
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused

_LIGHTEST, _HEAVIEST = 1e-100, 1e12  # weights


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite points of two or more classes. Every class has a point."""

    X: Floats
    labels: Ints  # indices into `classes`
    classes: Labels
    weights: Floats | None = None  # positive; a point of weight 2 counts like two points
    plane: Plane | None = None  # if there is one, X is where it puts the `features`
    features: Floats | None = None
    is_subset: bool = False
    subjects: Ints | None = None  # rows of one subject have the same number

    @cached_property
    def counts(self) -> Ints:
        """The number of points in each class."""
        return np.bincount(self.labels, minlength=len(self.classes))

    @property
    def totals(self) -> Floats | Ints:
        """The summed weights of each class."""
        if self.weights is None:
            return self.counts
        return np.bincount(self.labels, self.weights, minlength=len(self.classes))

    @cached_property
    def groups(self) -> Ints | None:
        """Rows with the same number stay in one fold: a subject's rows, or else a row's copies."""
        if self.subjects is not None:
            return self.subjects
        return copies_among(self.X if self.features is None else self.features, self.labels)

    @cached_property
    def group_counts(self) -> Ints:
        """The number of groups in each class. A row that is in no group counts as one."""
        if self.groups is None:
            return self.counts
        return groups_in_each_class(self.labels, self.groups, len(self.classes))

    @cached_property
    def by_class(self) -> ByClass:
        """The rows of each class."""
        edges = np.zeros(len(self.classes) + 1, np.int64)
        np.add.accumulate(self.counts, out=edges[1:])
        return ByClass(self.labels.astype(np.uint8).argsort(kind="stable"), edges)

    def subset(self, kept: Flags) -> "Dataset":
        """Return only the `kept` points. The list of classes stays whole."""
        return self._taken(kept.nonzero()[0], self.labels[kept], self.classes, True)

    def _taken(self, rows: Ints, labels: Ints, classes: Labels, is_subset: bool) -> "Dataset":
        X, features = self.X.take(rows, axis=0), self.features
        if features is not None:
            features = X if features is self.X else features.take(rows, axis=0)
        weights = None if self.weights is None else self.weights[rows]
        subjects = None if self.subjects is None else self.subjects[rows]
        return Dataset(X, labels, classes, weights, self.plane, features, is_subset, subjects)

    @property
    def has_chosen_axes(self) -> bool:
        """Whether these rows had a part in making the plane, so that a fold needs its own."""
        return self.plane is not None and self.plane.kind != "columns"

    @property
    def has_duels(self) -> bool:
        """Whether each pair of classes has a plane of its own. X then holds whole rows."""
        return isinstance(self.plane, DuelPlanes)

    def between(self, sides: Ints) -> "Dataset":
        """Return the rows of two classes as a problem of its own, in which the first is +1."""
        rows = self.members(sides)
        labels = (self.labels[rows] == sides[0]).astype(np.int64)
        return self._taken(rows, labels, self.classes[sides[::-1]], self.is_subset)

    def on(self, plane: Plane) -> "Dataset":
        """Return the same rows, placed on another plane.

        A fold may choose a pair of columns in which some rows have gaps. Those take the median.
        """
        assert self.features is not None
        X = plane.apply(self.features)
        if not plane.is_mixed and np.isnan(X).any():
            values = plane.logged(self.features)[:, plane.pair]
            gaps = np.isnan(values)
            X = np.where(gaps, np.ma.median(np.ma.masked_array(values, gaps), 0).filled(0), values)
        return replace(self, X=X, plane=plane)

    def members(self, sides: Ints) -> Ints:
        """Return the rows that the machine between these two sides learns from, in order."""
        if sides[1] == REST:
            return np.arange(len(self.labels))
        order, edges = self.by_class
        rows = np.concatenate([order[edges[k] : edges[k + 1]] for k in sides.tolist()])
        rows.sort(kind="stable")  # which only merges the two runs
        return rows

    def machine_costs(self, model: Model, m: int) -> Floats:
        """Return each point's cost. Under ν, it uses the C that machine m turned out to have."""
        costs = self.costs(model.settings)
        return costs if model.settings.nu is None else costs * self.machine_C(model, m)

    def machine_C(self, model: Model, m: int) -> float:
        """Return the settings' C, or under ν the C that machine m turned out to have."""
        if model.settings.nu is None:
            return model.settings.C
        alphas = np.abs(model.machines.coef[model.machines.span(m)]).sum()
        bounds = self.costs(model.settings)[self.members(model.machines.sides[m])].sum()
        return float(alphas / (model.settings.nu * bounds))

    def costs(self, settings: Settings) -> Floats:
        """Return C times each point's weight and its class's weight. Under ν, C is 1."""
        C = settings.C if settings.nu is None else 1.0
        if settings.class_weight is None:
            costs = np.array(C).repeat(len(self.labels))
        else:
            costs = (C * class_weights(self.classes, self.totals, settings))[self.labels]
        return costs if self.weights is None else costs * self.weights

    def unit_costs(self, settings: Settings) -> Floats:
        """Return each point's weight times its class's weight, which is its cost at C = 1."""
        return self.costs(replace(settings, C=1.0))


def dataset_of(X: Any, labels: Any, width: int | None = 2) -> Dataset:
    """Check points and labels of any array-like kind. With no width, they still need axes."""
    points = as_points(X, width, gaps=width is None)
    classes, indices = encode_labels(labels)
    _check_lengths(points, indices, "labels")
    if len(classes) == 0:
        raise refused("Training needs points of at least two classes, but there are none.")
    if len(classes) == 1:
        raise refused(
            "Training needs points of at least two classes, but all are in one class, {name!r}.",
            name=str(classes[0]),
        )
    check_limits(len(points), len(classes))
    return Dataset(points, indices, classes)


def weighted_dataset_of(
    X: Any, labels: Any, weights: Any, width: int | None = 2
) -> tuple[Dataset, Ints]:
    """Make a dataset without the points of weight 0, and return the rows that remain too."""
    points, labels = as_points(X, width, gaps=width is None), as_labels(labels)
    _check_lengths(points, labels, "labels")
    check_limits(len(points), 0)
    weights = as_weights(weights, points)
    rows = np.flatnonzero(weights > _LIGHTEST)
    data = dataset_of(points[rows], labels[rows], width)
    return Dataset(data.X, data.labels, data.classes, weights[rows]), rows


def as_subjects(given: Any, count: int) -> Ints:
    """Give each of `count` rows the number of its subject, or refuse the given names."""
    names = np.asarray(given, object)
    if names.shape not in ((count,), (count, 1)):
        raise SvmguiError(
            f"groups needs one value for each of the {count} rows, but its shape is {names.shape}."
        )
    try:
        return numbered(as_labels(names))
    except SvmguiError:
        raise SvmguiError("groups must hold numbers or text, and none may be missing.") from None


def as_weights(given: Any, points: np.ndarray) -> Floats:
    """Return one weight for each point, or refuse the given ones."""
    try:
        weights = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        raise SvmguiError("sample_weight must hold numbers.") from None
    if weights.ndim > 1:
        raise SvmguiError(f"sample_weight must be one column, but its shape is {weights.shape}.")
    weights = weights if weights.ndim else np.full(len(points), weights)
    _check_lengths(points, weights, "weights")
    if not ((weights >= 0) & (weights <= _HEAVIEST)).all():
        raise SvmguiError(f"Each sample_weight must be a number from 0 to {_HEAVIEST:g}.")
    if not weights.any():
        raise SvmguiError("Every sample weight is zero.")
    return weights


def class_weights(classes: Labels, totals: Floats | Ints, settings: Settings) -> Floats:
    """Return how much a point of each class counts. `totals` are the classes' sizes."""
    given, weights = settings.class_weight, np.ones(len(classes))
    if given is None:
        return weights
    if isinstance(given, str):
        return totals.sum() / (len(classes) * totals)
    for label, weight in given.items():
        weights[class_index(classes, label, "class_weight")] = weight
    return weights


def class_index(classes: Labels, label: Any, setting: str) -> int:
    """Find the class that a setting names, by value or, for the command line, by spelling."""
    places = {key: k for k, known in enumerate(classes.tolist()) for key in (known, str(known))}
    if (place := places.get(label, places.get(str(label)))) is None:
        raise refused(
            "{setting} names {label!r}, which is not one of the classes.",
            setting=setting,
            label=label,
        )
    return place


def _check_lengths(points: np.ndarray, others: np.ndarray, what: str) -> None:
    if len(points) != len(others):
        raise SvmguiError(f"There are {len(points)} points but {len(others)} {what}.")
