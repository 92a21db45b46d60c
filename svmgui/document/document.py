"""Everything that a user works on, as one immutable value. An edit gives a new document."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from svmgui.analysis.hints import Remedy
from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.labels import encode_labels, is_text
from svmgui.core.limits import check_limits
from svmgui.core.model import Model
from svmgui.core.plane import Plane, pair_plane
from svmgui.core.scaling import Scaling, scaling_for
from svmgui.core.settings import Settings
from svmgui.document.classes import LETTERS, ClassInfo, class_name, sign_in_name
from svmgui.formats.models.predictions import places_of
from svmgui.formats.tables import Points, parse_labels
from svmgui.formats.tables.rows import Cells, Unlabelled, number_cells
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

MIXED_AXES = "Each axis mixes several columns, so a point cannot be added or moved here."
_FARTHEST = 1e303  # a view needs room beyond its points


@lru_cache(8)
def _labels_of(names: tuple[str, ...]) -> Labels:
    """Every frame of a drag asks for the same ones."""
    return parse_labels(list(names))


@lru_cache(1)
def _places_of(rows: Unlabelled, plane: Plane | None, scaling: Scaling) -> Floats:
    """They outlast every edit of the points."""
    return places_of(rows.features, plane, scaling)


class FitRequest(NamedTuple):
    """The part of a document that a model learns from."""

    data: Dataset
    settings: Settings
    rows: Ints  # the document's row of each training point
    classes: Ints  # the document's class of each of the model's


@dataclass(frozen=True, eq=False)
class Document:
    """Classes are kept as the window lists them. No edit moves the scaling or the plane."""

    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    labels: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # indices into `classes`
    test: Flags = field(default_factory=lambda: np.empty(0, bool))  # held out of every fit
    classes: tuple[ClassInfo, ...] = (ClassInfo("A", 0), ClassInfo("B", 1))
    settings: Settings = field(default_factory=lambda: Settings(standardize=False))
    columns: tuple[str, str, str] = ("x", "y", "class")
    model: Model | None = None  # an opened model file; the points are then its support vectors
    lines: Ints | None = None  # each point's line in the table that was read, or 0
    plane: Plane | None = None  # if there is one, X is where it puts the `features`
    features: Floats | None = None  # (n, d); None for an opened model
    cells: Cells | None = None  # each point's other cells, if any point came from a table
    unlabelled: Unlabelled | None = None  # rows to classify, which are in no fit
    positive_style: int | None = None  # of the class chosen as +1; None leaves it to the names

    def __post_init__(self) -> None:
        if len(self.X) and not -_FARTHEST < self.X.min() <= self.X.max() < _FARTHEST:
            raise SvmguiError(f"A coordinate is too large to show: the limit is {_FARTHEST:g}.")

    @cached_property
    def scaling(self) -> Scaling:
        """Between the user's units and the machines'."""
        return self.model.scaling if self.model else scaling_for(self.settings.standardize, self.X)

    @cached_property
    def counts(self) -> Ints:
        """Training points in each class."""
        return np.bincount(self.labels[~self.test], minlength=len(self.classes))

    @cached_property
    def _trained_classes(self) -> Ints:
        """Those that have training points, in the model's order: sorted, but of two, +1 last."""
        return self._in_model_order(np.flatnonzero(self.counts))

    def _in_model_order(self, present: Ints) -> Ints:
        names = _labels_of(tuple(self.classes[k].name for k in present))
        order = names.argsort().tolist()
        if len(order) == 2:
            if is_text(names):
                order.sort(key=lambda place: sign_in_name(str(names[place])))
            order.sort(key=lambda place: self.classes[present[place]].style == self.positive_style)
        return present[order]

    @cached_property
    def signs(self) -> dict[int, int]:
        """y, which is -1 or +1, by the index of the class. Empty unless there are two classes."""
        pair: Ints
        if self.model:
            pair = np.arange(len(self.model.classes))
        elif len(self.classes) == 2:  # even before both have points
            pair = self._in_model_order(np.arange(2))
        else:
            pair = self._trained_classes
        return dict(zip(pair.tolist(), (-1, 1), strict=True)) if len(pair) == 2 else {}

    def with_signs_swapped(self) -> "Document":
        """The class that is -1 becomes +1."""
        if not self.signs:
            raise SvmguiError("Only two classes have signs to swap.")
        negative, _ = self.signs
        return replace(self, positive_style=self.classes[negative].style)

    def with_sorted_signs(self) -> "Document":
        """Under scikit-learn's rule: of two classes, the one that sorts last is +1."""
        if not self.signs:
            return self
        negative, positive = parse_labels([self.classes[k].name for k in self.signs])
        return self if negative < positive else self.with_signs_swapped()

    @cached_property
    def training(self) -> FitRequest | None:
        """None until two classes have points."""
        present = self._trained_classes
        if len(present) < 2 or self.model:
            return None
        rows = np.flatnonzero(~self.test)
        names = [self.classes[k].name for k in present]
        places = np.zeros(len(self.classes), np.int64)
        places[present] = np.arange(len(present))
        X, labels = self.X.take(rows, axis=0), places[self.labels[rows]]
        features = None if self.features is None else self.features.take(rows, axis=0)
        data = Dataset(X, labels, _labels_of(tuple(names)).copy(), None, self.plane, features)
        settings = self.settings
        if isinstance(weights := settings.class_weight, Mapping):
            own = zip(data.classes.tolist(), names, strict=True)
            kept = {label: weights[name] for label, name in own if name in weights}
            settings = replace(settings, class_weight=kept or None)
        if settings.min_recall:  # it waits while there are not just two classes
            name, share = settings.min_recall
            applies = len(names) == 2 and name in names
            label = data.classes.tolist()[names.index(name)] if applies else None
            settings = replace(settings, min_recall=(label, share) if applies else None)
        return FitRequest(data, settings, rows, present)

    @property
    def machine_layout(self) -> tuple[bool, list[int]]:
        """While this stays the same, machine m is between the same classes."""
        present = [self.classes[k].style for k in self._trained_classes]
        return self.settings.strategy_for(len(present)).is_pairwise, present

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

    def same_axes(self, other: "Document") -> bool:
        """Whether a place means the same in both."""
        if self.has_mixed_axes or other.has_mixed_axes:
            return self.plane is other.plane
        return self.columns == other.columns and self.log_axes == other.log_axes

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
    def own_cells(self) -> Cells:
        """As `cells`, but never None."""
        return self.cells or Cells.blank(len(self.X))

    def row_title(self, row: int) -> str:
        """The point's ID, or else such as "line 17"."""
        return (self.cells and self.cells.title(row)) or f"point {row + 1}"

    def other_cells(self) -> dict[str, list[str]]:
        """The columns that are neither a feature nor the label: by name, a cell for each point."""
        return self.own_cells.by_name()

    @property
    def coordinates(self) -> Floats:
        """(n, 2): X, but in the user's units where an axis is a logarithm."""
        if self.plane is None or not any(self.plane.log_axes):
            return self.X
        values = self.plane.undo(self.X) if self.features is None else self.rows[:, self.plane.pair]
        return np.where(self.plane.weights.any(axis=0), values, self.X)  # a lone column has no y

    def same_points(self, other: "Document") -> bool:
        """Whether no edit of a point lies between the two. It compares no values."""
        return self.X is other.X and self.labels is other.labels and self.test is other.test

    def with_settings(self, **changes: Any) -> "Document":
        """standardize=True is estimated here and now, from the training points."""
        if changes.get("standardize") is True:
            changes["standardize"] = tuple(scaling_for(True, self.X[~self.test]))
        return replace(self, settings=replace(self.settings, **changes))

    def with_axes(self, watch: Watch | None = None, **changes: Any) -> "Document":
        """With the plane made afresh from the training rows, under any new `axes` or `log`."""
        rank = changes.pop("rank", self.plane.rank if self.plane else 0)
        settings, names = replace(self.settings, **changes), self.feature_names
        if settings.axes == "columns" and not settings.log and len(names) == 2:
            plane, X, titles = None, self.rows, (names[0], names[1])
        else:
            # The signs have no say, or a swap would mirror the axes.
            bare = replace(self, X=self.rows, plane=None, features=None)
            training = bare.with_sorted_signs().training
            rows = training.data if training else Dataset(self.rows, self.labels, np.arange(0))
            if training is None and settings.axes != "columns":
                raise SvmguiError("Choosing the axes needs points of at least two classes.")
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

    def added(self, X: Floats, labels: Ints | int, *, test: bool = False) -> "Document":
        """With more points at the end: (n, 2) places, and one class or one each."""
        document = self._on_two_columns()
        rows = document.plane.undo(X) if document.plane else X
        return document._extended(X, rows, labels, test)

    def _extended(
        self, X: Floats, rows: Floats, labels: Ints | int, test: bool, cells: Cells | None = None
    ) -> "Document":
        check_limits(len(self.X) + len(X), len(self.classes))
        if self.cells or cells:
            cells = self.own_cells.joined(cells or Cells.blank(len(X)))
        return replace(
            self,
            X=np.concatenate([self.X, X]),
            labels=np.concatenate([self.labels, np.broadcast_to(labels, len(X))]),
            test=np.concatenate([self.test, np.full(len(X), test)]),
            lines=None if self.lines is None else np.append(self.lines, np.zeros(len(X), np.int64)),
            features=None if self.features is None else np.concatenate([self.features, rows]),
            cells=cells,
        )

    def _on_two_columns(self) -> "Document":
        """A point that is placed by hand has just two values, so other features become cells."""
        plane = self.plane
        if plane is None or plane.kind == "columns":
            return self
        if plane.is_mixed or len(plane.used) < 2:
            raise SvmguiError(MIXED_AXES)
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

    def removed(self, rows: Ints) -> "Document":
        """Without these points."""
        kept = np.ones(len(self.X), bool)
        kept[rows] = False
        X = self.X.compress(kept, axis=0)
        lines = None if self.lines is None else self.lines[kept]
        features = None if self.features is None else self.features[kept]
        labels, test = self.labels[kept], self.test[kept]
        cells = self.cells and self.cells.take(kept)
        return replace(
            self, X=X, labels=labels, test=test, lines=lines, features=features, cells=cells
        )

    def remedied(self, remedy: Remedy) -> "Document":
        """With a hint's remedy applied."""
        assert self.training is not None
        rows = self.training.rows[list(remedy.dropped)]
        return (self.removed(rows) if len(rows) else self).with_settings(**remedy.changes)

    def moved(self, rows: Ints, places: Floats) -> "Document":
        """With these points at new places."""
        document = self._on_two_columns()
        X = self.X.copy()
        X[rows] = places
        if document.plane is None:
            return replace(document, X=X)
        features = document.rows.copy()
        features[rows] = document.plane.undo(places)
        return replace(document, X=X, features=features)

    def with_coordinate(self, row: int, axis: int, value: float) -> "Document":
        """With one of a point's `coordinates` changed. It is kept to its last digit."""
        document = self._on_two_columns()
        rows = document.rows.copy()
        rows[row, axis] = value
        if document.plane is None:
            return replace(document, X=rows)
        if axis in document.plane.log and value <= 0:
            raise SvmguiError(f"A value on a logarithmic axis must be positive, not {value:g}.")
        return replace(document, X=document.plane.apply(rows), features=rows)

    def relabelled(self, rows: Ints, label: int) -> "Document":
        """With these points in another class."""
        labels = self.labels.copy()
        labels[rows] = label
        return replace(self, labels=labels)

    def with_test(self, test: Flags) -> "Document":
        """The plane and the scaling are made afresh, so that test points have no part in them."""
        return replace(self, test=test).with_axes()

    def with_test_points(self, points: Points) -> "Document":
        """Add another file's points as test points, matching their classes by name."""
        names, labels = encode_labels(points.labels)
        if all(self.index_of(str(name)) is None for name in names.tolist()):
            raise SvmguiError(
                f"None of that file's classes, such as {str(names[0])!r}, is one of these."
            )
        document = self
        for name in map(str, names.tolist()):
            document = document.with_class(name)
        places = np.array([document.index_of(str(name)) for name in names.tolist()])
        if points.X.shape[1] != (width := len(self.feature_names)):
            raise SvmguiError(f"The test points need {width} columns, not {points.X.shape[1]}.")
        X = self.plane.apply(points.X) if self.plane else points.X
        return document._extended(X, points.X, places[labels], test=True, cells=points.cells)

    def index_of(self, name: str) -> int | None:
        """`1`, `+1` and `1.0` name the same class."""
        *known, wanted = parse_labels([*(info.name for info in self.classes), name]).tolist()
        return known.index(wanted) if wanted in known else None

    def unused_name(self) -> str:
        """The next number if the classes are numbers, or else the next letter."""
        names = parse_labels([info.name for info in self.classes])
        if names.dtype.kind == "i" and len(names):
            return str(int(names.max()) + 1)
        return next(word for word in LETTERS if word not in names.tolist())

    def with_class(self, name: str) -> "Document":
        """With a class of this name at the end, unless there is one."""
        name = class_name(name)
        if self.index_of(name) is not None:
            return self
        check_limits(len(self.X), len(self.classes) + 1)
        used = {info.style for info in self.classes}
        style = next(style for style in count() if style not in used)
        return self.with_classes([*self.classes, ClassInfo(name, style)])

    def renamed(self, k: int, name: str) -> "Document":
        """Taking another class's name merges the two."""
        name = class_name(name)
        twin = self.index_of(name)
        if twin is not None and twin != k:
            return self.relabelled(np.flatnonzero(self.labels == k), twin).without_class(k)
        classes: list[ClassInfo | None] = list(self.classes)
        classes[k] = self.classes[k]._replace(name=name)
        return self.with_classes(classes)

    def recoloured(self, k: int, colour: str) -> "Document":
        """With class k in a colour of the user's own, as #rrggbb."""
        classes = list(self.classes)
        classes[k] = classes[k]._replace(colour=colour)
        return replace(self, classes=tuple(classes))

    def without_class(self, k: int) -> "Document":
        """Without class k and its points."""
        if len(self.classes) == 1:
            raise SvmguiError("The last class cannot be deleted.")
        classes = [None if index == k else info for index, info in enumerate(self.classes)]
        return self.removed(np.flatnonzero(self.labels == k)).with_classes(classes)

    def with_classes(self, classes: list[ClassInfo | None]) -> "Document":
        """Entry k takes the place of class k, or None drops it. Labels and weights follow."""
        places = np.cumsum([info is not None for info in classes]) - 1
        document = replace(self, classes=tuple(filter(None, classes)), labels=places[self.labels])
        if all(info.style != self.positive_style for info in document.classes):
            document = replace(document, positive_style=None)
        names = {old.name: new.name for old, new in zip(self.classes, classes, strict=False) if new}
        if self.settings.min_recall:
            name, share = self.settings.min_recall
            wish = (names[name], share) if name in names else None
            document = document.with_settings(min_recall=wish)
        if isinstance(weights := self.settings.class_weight, Mapping):
            moved = {names[name]: weight for name, weight in weights.items() if name in names}
            document = document.with_settings(class_weight=moved)
        return document
