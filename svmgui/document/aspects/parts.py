"""What a document holds."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.model import Model
from svmgui.core.plane import Plane
from svmgui.core.scaling import Scaling, scaling_for
from svmgui.core.settings import Settings
from svmgui.document.classes import ClassInfo
from svmgui.formats.tables import parse_labels
from svmgui.formats.tables.rows import Cells, Unlabelled
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import refused, tr

_FARTHEST = 1e303  # a view needs room beyond its points


@dataclass(frozen=True, eq=False)
class Parts:
    """The fields of a `Document`. Classes are kept as the window lists them."""

    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    labels: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # indices into `classes`
    test: Flags = field(default_factory=lambda: np.empty(0, bool))  # held out of every fit
    classes: tuple[ClassInfo, ...] = (ClassInfo("A", 0), ClassInfo("B", 1))
    settings: Settings = field(default_factory=lambda: Settings(standardize=False))
    columns: tuple[str, str, str] = ("x", "y", "class")
    model: Model | None = None  # an opened model file; the points are then its support vectors
    # Each point's line in the training table. Unlike `cells.lines` it is 0 for a point from any
    # other file, which is how a test set that was split off is told from one that was loaded.
    lines: Ints | None = None
    plane: Plane | None = None  # if there is one, X is where it puts the `features`
    features: Floats | None = None  # (n, d); None for an opened model
    cells: Cells | None = None  # each point's other cells, if any point came from a table
    unlabelled: Unlabelled | None = None  # rows to classify, which are in no fit
    positive_style: int | None = None  # of the class chosen as +1; None leaves it to the names

    def __post_init__(self) -> None:
        if len(self.X) and not -_FARTHEST < self.X.min() <= self.X.max() < _FARTHEST:
            raise refused(
                "A coordinate is too large to show: the limit is {limit:g}.", limit=_FARTHEST
            )

    @cached_property
    def scaling(self) -> Scaling:
        """Between the user's units and the machines'."""
        return self.model.scaling if self.model else scaling_for(self.settings.standardize, self.X)

    @cached_property
    def counts(self) -> Ints:
        """Training points in each class."""
        return np.bincount(self.labels[~self.test], minlength=len(self.classes))

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Of the columns that the axes are made from."""
        across, up, _ = self.columns
        return self.plane.names if self.plane and self.plane.names else (across, up)

    @property
    def rows(self) -> Floats:
        """(n, d): those columns, in the user's units."""
        return self.X if self.features is None else self.features

    @cached_property
    def has_gaps(self) -> bool:
        """Whether a row has NaN. That can only be in a column that the plane does not use."""
        return self.features is not None and bool(np.isnan(self.features).any())

    @cached_property
    def filled_features(self) -> Floats | None:
        """With a column's median in each of its gaps, since a fold may choose that column."""
        if not self.has_gaps:
            return self.features
        medians = np.ma.median(np.ma.masked_invalid(self.rows[~self.test]), axis=0).filled(1.0)
        return np.where(np.isnan(self.rows), medians, self.rows)

    @property
    def own_cells(self) -> Cells:
        """As `cells`, but never None."""
        return self.cells or Cells.blank(len(self.X))

    @property
    def subjects(self) -> Ints | None:
        """A number for each point's subject, if a column of the table names them."""
        return self.cells.subjects if self.cells else None

    @cached_property
    def all_points(self) -> Dataset:
        """The training and the test points together. Some of these classes may have no point."""
        names = parse_labels([info.name for info in self.classes])
        return Dataset(
            self.X, self.labels, names, features=self.filled_features, subjects=self.subjects
        )

    def row_title(self, row: int) -> str:
        """The point's ID, or else such as "line 17"."""
        return (self.cells and self.cells.title(row)) or tr("point {number}", number=row + 1)

    def other_cells(self) -> dict[str, list[str]]:
        """The columns that are neither a feature nor the label: by name, a cell for each point."""
        return self.own_cells.by_name()

    def same_points(self, other: Self) -> bool:
        """Whether no edit of a point lies between the two. It compares no values."""
        return self.X is other.X and self.labels is other.labels and self.test is other.test

    def with_settings(self, **changes: Any) -> Self:
        """standardize=True is estimated here and now, from the training points."""
        if changes.get("standardize") is True:
            changes["standardize"] = tuple(scaling_for(True, self.X[~self.test]))
        return replace(self, settings=replace(self.settings, **changes))
