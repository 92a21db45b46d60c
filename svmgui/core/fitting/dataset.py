"""Labelled points, checked and ready for training."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmgui.core.labels import encode_labels
from svmgui.core.limits import check_limits
from svmgui.core.machines import REST
from svmgui.core.scaling import as_points
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite points of two or more classes. Every class has a point."""

    X: Floats
    labels: Ints  # indices into `classes`
    classes: Labels

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))

    def subset(self, kept: Flags) -> "Dataset":
        return Dataset(self.X.compress(kept, axis=0), self.labels[kept], self.classes)

    def members(self, sides: Ints) -> Ints:
        """The rows that the machine between these sides learns from."""
        if sides[1] == REST:
            return np.arange(len(self.labels))
        return np.flatnonzero((self.labels == sides[0]) | (self.labels == sides[1]))


def dataset_of(X: Any, labels: Any) -> Dataset:
    points = as_points(X)
    classes, indices = encode_labels(labels)
    if len(points) != len(indices):
        raise SvmguiError(f"There are {len(points)} points but {len(indices)} labels.")
    if len(classes) < 2:
        found = f"every point is in class {str(classes[0])!r}" if len(classes) else "there are none"
        raise SvmguiError(f"Training needs points of at least two classes, but {found}.")
    check_limits(len(points), len(classes))
    return Dataset(points, indices, classes)


def class_weights(classes: Labels, counts: Ints, settings: Settings) -> Floats:
    """How much a point of each class counts."""
    given, weights = settings.class_weight, np.ones(len(classes))
    if given is None:
        return weights
    if isinstance(given, str):
        return counts.sum() / (len(classes) * counts)
    # A weight finds its class by value or by spelling, since the command line only has text.
    places = {key: k for k, label in enumerate(classes.tolist()) for key in (label, str(label))}
    for label, weight in given.items():
        if (place := places.get(label, places.get(str(label)))) is None:
            raise SvmguiError(f"class_weight names {label!r}, which is not one of the classes.")
        weights[place] = weight
    return weights


def class_costs(data: Dataset, settings: Settings) -> Floats:
    """C times each class's weight."""
    return settings.C * class_weights(data.classes, data.counts, settings)
