"""Everything that a user works on, as one immutable value. An edit gives a new document."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.choose import check_plain_axes, with_axes
from svmgui.core.fitting.dataset import Dataset, dataset_of
from svmgui.core.fitting.threshold import threshold_note, unsupported_aim
from svmgui.core.labels import encode_labels, is_text, listing_order
from svmgui.core.limits import check_features, check_limits
from svmgui.core.model import Model
from svmgui.core.plane import DuelPlanes, Plane, duel_planes, pair_plane
from svmgui.core.scaling import Scaling, scaling_for
from svmgui.core.settings import Settings, axes_for
from svmgui.document.classes import LETTERS, ClassInfo, class_name, sign_in_name
from svmgui.evaluation.hints import Remedy
from svmgui.exports.rows import places_of
from svmgui.runtime.arrays import Flags, Floats, Ints, Labels
from svmgui.runtime.language import joined, later, refused, tr
from svmgui.runtime.watch import Watch
from svmgui.tables import ColumnChoice, Points, Table, parse_labels
from svmgui.tables.points import points_of
from svmgui.tables.rows import Cells, Unlabelled

MIXED_AXES = later("Each axis mixes several columns, so a point cannot be added or moved here.")
_GAPS_ON_AN_AXIS = later("{name!r} has gaps, so it cannot be on the axes.")
_FARTHEST = 1e303  # a view needs room beyond its points


class FitRequest(NamedTuple):
    """The part of a document that a model learns from."""

    data: Dataset
    settings: Settings
    rows: Ints  # the document's row of each training point
    classes: Ints  # the document's class of each of the model's


@dataclass(frozen=True, eq=False)
class Document:
    """The points, their classes and the settings. Classes are in the window's order."""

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
    # The rows of the table, and of test files, that gave no point: by class, or "" if unknown.
    lost: Counter[str] = field(default_factory=Counter)
    lost_tests: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        X = np.nan_to_num(self.X) if self.has_duels else self.X  # whole rows may have gaps
        if len(X) and not -_FARTHEST < X.min() <= X.max() < _FARTHEST:
            raise refused(
                "A coordinate is too large to show: the limit is {limit:g}.", limit=_FARTHEST
            )

    @cached_property
    def scaling(self) -> Scaling:
        """The map between the user's units and the machines' units."""
        if self.has_duels:  # each duel has its own
            return Scaling()
        return self.model.scaling if self.model else scaling_for(self.settings.standardize, self.X)

    @cached_property
    def counts(self) -> Ints:
        """The number of training points in each class."""
        return np.bincount(self.labels[~self.test], minlength=len(self.classes))

    @property
    def class_count(self) -> int:
        """The number of classes that the model tells apart: those that have training points."""
        return len(self.model.classes) if self.model else int(np.count_nonzero(self.counts))

    @property
    def class_names(self) -> list[str]:
        """The name of each class."""
        return [info.name for info in self.classes]

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The names of the columns that the axes are made from."""
        return self.inputs.names or self.columns[:2]

    @property
    def inputs(self) -> Columns:
        """The description of those columns."""
        return self.plane.inputs if self.plane else Columns.of_numbers(2, self.columns[:2])

    @property
    def rows(self) -> Floats:
        """The (n, d) values of those columns, in the user's units."""
        return self.X if self.features is None else self.features

    @cached_property
    def has_gaps(self) -> bool:
        """Whether a row has NaN. Where the axes are two columns, that is in neither of them."""
        return self.features is not None and bool(np.isnan(self.features).any())

    @property
    def own_cells(self) -> Cells:
        """The points' other cells, which are blank if no point came from a table."""
        return self.cells or Cells.blank(len(self.X))

    @property
    def left_out(self) -> dict[str, str]:
        """The table's other columns, each with the reason that it is no feature, for `tr`."""
        return self.own_cells.left_out

    @property
    def subjects(self) -> Ints | None:
        """A number for each point's subject, if a column of the table names them."""
        return self.cells.subjects if self.cells else None

    @cached_property
    def all_points(self) -> Dataset:
        """The training and the test points together. Some of these classes may have no point."""
        names = parse_labels(self.class_names)
        return Dataset(self.X, self.labels, names, features=self.features, subjects=self.subjects)

    def row_title(self, row: int) -> str:
        """Return the point's ID, or else a title such as "line 17"."""
        return (self.cells and self.cells.title(row)) or tr("point {number}", number=row + 1)

    def numbered_row(self, number: int) -> Floats:
        """Return the values of a point, or of a row to classify, which are numbered after them."""
        if self.unlabelled and number >= len(self.X):
            return self.unlabelled.features[number - len(self.X)]
        return self.rows[number]

    def numbered_title(self, number: int) -> str:
        """Return the title of the `numbered_row`."""
        if self.unlabelled and (row := number - len(self.X)) >= 0:
            return self.unlabelled.cells.title(row) or tr("row {id}", id=row + 1)
        return self.row_title(number)

    def place_of(self, row: Floats) -> tuple[float, float] | None:
        """Return where a row of values lies on the plane, if it has a place there."""
        places, is_placed = places_of(row[None], self.plane, self.scaling)
        ((x, y),) = places.tolist()
        return (x, y) if is_placed[0] else None

    def other_cells(self) -> dict[str, list[str]]:
        """Return, by name, the columns that are neither a feature nor the label."""
        return self.own_cells.by_name()

    def same_points(self, other: Self) -> bool:
        """Whether no edit of a point lies between the two documents. No values are compared."""
        return self.X is other.X and self.labels is other.labels and self.test is other.test

    def with_settings(self, **changes: Any) -> Self:
        """Change settings. For standardize=True, the scaling of the training points is stored."""
        if self.has_duels and "standardize" in changes:  # each duel estimates its own
            changes["standardize"] = bool(changes["standardize"])
        elif changes.get("standardize") is True:
            changes["standardize"] = tuple(scaling_for(True, self.X[~self.test]))
        return replace(self, settings=replace(self.settings, **changes))

    # The signs of two classes, and the training set.

    @cached_property
    def _trained_classes(self) -> Ints:
        """The classes that have training points, sorted. Of two classes, the +1 class is last."""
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
        """Each class's y, -1 or +1, by the index of the class. Empty unless there are two."""
        pair: Ints
        if self.model:
            pair = np.arange(len(self.model.classes))
        elif len(self.classes) == 2:  # even before both have points
            pair = self._in_model_order(np.arange(2))
        else:
            pair = self._trained_classes
        return dict(zip(pair.tolist(), (-1, 1), strict=True)) if len(pair) == 2 else {}

    def with_signs_swapped(self) -> Self:
        """Make the -1 class the +1 class."""
        if not self.signs:
            raise refused("Only two classes have signs to swap.")
        negative, _ = self.signs
        return replace(self, positive_style=self.classes[negative].style)

    def with_sorted_signs(self) -> Self:
        """Apply scikit-learn's rule: of two classes, the class that sorts last is +1."""
        if not self.signs:
            return self
        negative, positive = parse_labels([self.classes[k].name for k in self.signs])
        return self if negative < positive else self.with_signs_swapped()

    @cached_property
    def training(self) -> FitRequest | None:
        """What a model is to learn from, or None until two classes have points."""
        present = self._trained_classes
        if len(present) < 2 or self.model:
            return None
        rows = np.flatnonzero(~self.test)
        names = [self.classes[k].name for k in present]
        places = np.zeros(len(self.classes), np.int64)
        places[present] = np.arange(len(present))
        X, labels = self.X.take(rows, axis=0), places[self.labels[rows]]
        features = None if self.features is None else self.features.take(rows, axis=0)
        subjects = None if self.subjects is None else self.subjects[rows]
        classes = _labels_of(tuple(names)).copy()
        data = Dataset(X, labels, classes, None, self.plane, features, subjects=subjects)
        settings = self.settings
        if isinstance(weights := settings.class_weight, Mapping):
            own = zip(data.classes.tolist(), names, strict=True)
            kept = {label: weights[name] for label, name in own if name in weights}
            settings = replace(settings, class_weight=kept or None)
        if settings.min_recall:  # it waits while there are not just two classes
            name, share = settings.min_recall
            applies = len(names) == 2 and name in names and not self.has_duels
            label = data.classes.tolist()[names.index(name)] if applies else None
            settings = replace(settings, min_recall=(label, share) if applies else None)
        return FitRequest(data, settings, rows, present)

    def threshold_note(self) -> str:
        """Say what the moved threshold is to catch, and whether the points can support that."""
        if self.training is None:
            return threshold_note(self.settings) if self.model else ""
        data, settings = self.training.data, self.training.settings
        return joined(threshold_note(settings), unsupported_aim(settings, data))

    @property
    def machine_layout(self) -> tuple[bool, list[int]]:
        """A key that stays the same as long as each machine lies between the same classes."""
        present = [self.classes[k].style for k in self._trained_classes]
        return self.settings.strategy_for(len(present)).is_pairwise, present

    # The plane: what a place on it means, and how it is made.

    @property
    def has_duels(self) -> bool:
        """Whether each duel has a plane of its own. X then holds whole rows, and is no picture."""
        return isinstance(self.plane, DuelPlanes)

    @property
    def has_mixed_axes(self) -> bool:
        """Whether each axis mixes columns, so that a place on the plane stands for no one row."""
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
        """Whether a place on the plane means the same in both documents."""
        if self.has_mixed_axes or other.has_mixed_axes:
            return self.plane is other.plane
        return self.columns == other.columns and self.log_axes == other.log_axes

    @cached_property
    def unlabelled_places(self) -> Floats:
        """The (m, 2) places of the rows to classify, with NaN where a row has no place."""
        if self.unlabelled is None:
            return np.empty((0, 2))
        return _places_of(self.unlabelled, self.plane, self.scaling)

    @property
    def all_places(self) -> Floats:
        """The places that a view should hold: the points, and the rows to classify near them."""
        if self.has_duels:
            return np.empty((0, 2))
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
        """The (n, 2) places as in X, but in the user's units where an axis is a logarithm."""
        if self.plane is None or not any(self.plane.log_axes):
            return self.X
        values = self.plane.undo(self.X) if self.features is None else self.rows[:, self.plane.pair]
        return np.where(self.plane.weights.any(axis=0), values, self.X)  # a lone column has no y

    def with_axes(self, watch: Watch | None = None, **changes: Any) -> Self:
        """Make the plane afresh from the training rows, under any new `axes`, `log` or `rank`."""
        rank = changes.pop("rank", self.plane.rank if self.plane else 0)
        names, wanted = self.feature_names, changes.get("axes", self.settings.axes)
        changes["axes"] = axes_for(wanted, self.inputs, self.class_count, self.settings.strategy)
        settings = replace(self.settings, **changes)
        has_gap: Flags = np.logical_or.reduce(np.isnan(self.rows))
        check_plain_axes(settings.axes, self.inputs)
        if has_gap.any() and settings.axes == "columns":
            raise refused(_GAPS_ON_AN_AXIS, name=names[has_gap.argmax()])
        if not settings.needs_plane and len(names) == 2:
            plane, X, titles = None, self.rows, (names[0], names[1])
        else:
            # Every point stays, so no pair may take a column with gaps: none takes a constant one.
            values = np.where(has_gap, 1.0, self.rows) if settings.axes == "pair" else self.rows
            # The signs have no say, or a swap would mirror the axes.
            training = self.with_sorted_signs().training
            rows = Dataset(values, self.labels, np.arange(0))
            if training:
                rows = Dataset(values[training.rows], training.data.labels, training.data.classes)
            if training is None and settings.axes != "columns":
                raise refused("Choosing the axes needs points of at least two classes.")
            plane = _plane_for(rows, settings, replace(self.inputs, names=names), watch, rank)
            assert plane is not None
            if not plane.is_mixed and has_gap[plane.used].any():
                raise refused(_GAPS_ON_AN_AXIS, name=names[has_gap.argmax()])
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
        """Turn the features that are not axes into cells, since a placed point has two values."""
        plane = self.plane
        if plane is None or plane.kind == "columns":
            return self
        if not self.can_place_points:
            raise refused(MIXED_AXES)
        log = tuple(axis for axis, is_log in enumerate(plane.log_axes) if is_log)
        rest = [column for column in range(len(plane.weights)) if column not in plane.pair]
        names = [self.feature_names[column] for column in rest]
        cells = [plane.inputs.cells(column, self.rows[:, column]) for column in rest]
        unlabelled = self.unlabelled
        return replace(
            self,
            cells=self.own_cells.with_columns(names, cells),
            unlabelled=unlabelled
            and replace(unlabelled, features=unlabelled.features[:, plane.pair]),
            plane=pair_plane("columns", plane.inputs.take(plane.pair), (0, 1)) if log else None,
            features=self.rows[:, plane.pair] if log else None,
            settings=replace(self.settings, axes="columns", log=log),
        )

    # Edits of the points and the classes. They leave the scaling and the plane alone.

    def added(self, X: Floats, labels: Ints | int) -> Self:
        """Add points at the (n, 2) places X. `labels` is one class, or a class for each point."""
        document = self._on_two_columns()
        rows = document.plane.undo(X) if document.plane else X
        return document._extended(X, rows, labels, test=False)

    def _extended(
        self, X: Floats, rows: Floats, labels: Ints | int, test: bool, cells: Cells | None = None
    ) -> Self:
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

    def removed(self, rows: Ints) -> Self:
        """Remove the points in these rows."""
        kept = np.ones(len(self.X), bool)
        kept[rows] = False
        X = self.X.compress(kept, axis=0)
        lines = None if self.lines is None else self.lines[kept]
        features = None if self.features is None else self.features[kept]
        labels, test = self.labels[kept], self.test[kept]
        cells = self.cells and self.cells.take(kept)
        document = self if test.any() else replace(self, lost_tests=Counter())
        return replace(
            document, X=X, labels=labels, test=test, lines=lines, features=features, cells=cells
        )

    def remedied(self, remedy: Remedy) -> Self:
        """Apply a hint's remedy, which may drop points and change settings."""
        assert self.training is not None
        rows = self.training.rows[list(remedy.dropped)]
        return (self.removed(rows) if len(rows) else self).with_settings(**remedy.changes)

    def moved(self, rows: Ints, places: Floats) -> Self:
        """Move the points in these rows to new places."""
        document = self._on_two_columns()
        X = self.X.copy()
        X[rows] = places
        if document.plane is None:
            return replace(document, X=X)
        features = document.rows.copy()
        features[rows] = document.plane.undo(places)
        return replace(document, X=X, features=features)

    def with_coordinate(self, row: int, axis: int, value: float) -> Self:
        """Change one of a point's `coordinates`. The value is kept to its last digit."""
        document = self._on_two_columns()
        rows = document.rows.copy()
        rows[row, axis] = value
        if document.plane is None:
            return replace(document, X=rows)
        if axis in document.inputs.log and value <= 0:
            raise refused(
                "A value on a logarithmic axis must be positive, not {value:g}.", value=value
            )
        return replace(document, X=document.plane.apply(rows), features=rows)

    def relabelled(self, rows: Ints, label: int) -> Self:
        """Put the points in these rows into the class `label`."""
        labels = self.labels.copy()
        labels[rows] = label
        return replace(self, labels=labels)

    def with_test(self, test: Flags) -> Self:
        """Hold these points out, and make the plane and the scaling afresh without them."""
        lost = self.lost + self.lost_tests
        return replace(self, test=test, lost=lost, lost_tests=Counter()).with_axes()

    def with_test_points(self, points: Points) -> Self:
        """Add another file's points as test points, matching their classes by name."""
        classes, labels = encode_labels(points.labels)
        names = list(map(str, classes.tolist()))
        if all(self.index_of(name) is None for name in names):
            raise refused(
                "None of that file's classes, such as {name!r}, is one of these.", name=names[0]
            )
        document = self
        for name in names:
            document = document.with_class(name)
        places = np.array([document.index_of(name) for name in names])
        if points.X.shape[1] != (width := len(self.feature_names)):
            raise refused(
                "The test points need {width} columns, not {count}.",
                width=width,
                count=points.X.shape[1],
            )
        X = rows = points.X
        if self.plane:
            plane = self.plane
            if plane.inputs.text:
                plane = plane.for_columns(plane.inputs.with_values_of(points.inputs))
                rows = plane.inputs.recoded(rows, points.inputs)
            X, document = plane.apply(rows), replace(document, plane=plane)
        lost = document._by_class(points.lost) + Counter({"": len(points.unlabelled or ())})
        document = replace(document, lost_tests=self.lost_tests + lost)
        return document._extended(X, rows, places[labels], test=True, cells=points.cells)

    def _by_class(self, counts: Counter[str]) -> Counter[str]:
        """Spell each label as its class is named."""
        known = {label: k for label in counts if label and (k := self.index_of(label)) is not None}
        return _renamed(counts, {label: self.classes[k].name for label, k in known.items()})

    def _with_lost_renamed(self, names: Mapping[str, str]) -> Self:
        lost, lost_tests = _renamed(self.lost, names), _renamed(self.lost_tests, names)
        return replace(self, lost=lost, lost_tests=lost_tests)

    def index_of(self, name: str) -> int | None:
        """Return the index of the class with this name. `1`, `+1` and `1.0` name one class."""
        *known, wanted = parse_labels([*self.class_names, name]).tolist()
        return known.index(wanted) if wanted in known else None

    def unused_name(self) -> str:
        """Return a new class's name: the next number if the classes are numbers, or a letter."""
        names = parse_labels(self.class_names)
        if names.dtype.kind == "i" and len(names):
            return str(int(names.max()) + 1)
        return next(word for word in LETTERS if word not in names.tolist())

    def with_class(self, name: str) -> Self:
        """Add a class of this name at the end, unless the class exists."""
        name = class_name(name)
        if self.index_of(name) is not None:
            return self
        check_limits(len(self.X), len(self.classes) + 1)
        used = {info.style for info in self.classes}
        style = next(style for style in count() if style not in used)
        return self.with_classes([*self.classes, ClassInfo(name, style)])

    def renamed(self, k: int, name: str) -> Self:
        """Rename class k. If another class has the name, the two classes are merged."""
        name = class_name(name)
        twin = self.index_of(name)
        if twin is not None and twin != k:
            merged = self._with_lost_renamed({self.classes[k].name: self.classes[twin].name})
            return merged.relabelled(np.flatnonzero(self.labels == k), twin).without_class(k)
        classes = list(self.classes)
        classes[k] = classes[k]._replace(name=name)
        return self.with_classes(classes)

    def recoloured(self, k: int, colour: str) -> Self:
        """Give class k a colour of the user's own, written as #rrggbb."""
        classes = list(self.classes)
        classes[k] = classes[k]._replace(colour=colour)
        return replace(self, classes=tuple(classes))

    def without_class(self, k: int) -> Self:
        """Remove class k and its points."""
        if len(self.classes) == 1:
            raise refused("The last class cannot be deleted.")
        classes = [None if index == k else info for index, info in enumerate(self.classes)]
        return self.removed(np.flatnonzero(self.labels == k)).with_classes(classes)

    def with_classes(self, classes: Sequence[ClassInfo | None]) -> Self:
        """Put entry k in the place of class k, or drop it for None. Labels and weights follow."""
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
        return document._with_lost_renamed(names)


def _renamed(counts: Counter[str], names: Mapping[str, str]) -> Counter[str]:
    return Counter(names.get(name, name) for name in counts.elements())


def document_of(
    points: Points,
    settings: Settings,
    watch: Watch | None = None,
    rank: int = 0,
    plane: Plane | None = None,
) -> Document:
    """Make a document of a table's points, with their scaling and, unless given, their plane."""
    names, labels = encode_labels(points.labels)
    order = sorted(range(len(names)), key=lambda k: listing_order(names[k]))
    classes = tuple(ClassInfo(str(names[k]), style) for style, k in enumerate(order))
    labels, test = np.argsort(order)[labels], np.zeros(len(labels), bool)
    *features, label = points.columns
    if plane is None and (points.inputs.values != (None, None) or settings.needs_plane):
        rows = dataset_of(points.X, points.labels, None)
        axes = axes_for(settings.axes, points.inputs, len(classes), settings.strategy)
        settings = replace(settings, axes=axes)
        plane = _plane_for(rows, settings, points.inputs, watch, rank)
    X, titles = (plane.apply(points.X), plane.titles) if plane else (points.X, features)
    columns = titles[0], titles[1], label
    document = replace(
        Document(X, labels, test, classes, settings, columns, plane=plane),
        lines=points.lines,
        features=points.X if plane else None,
        cells=points.cells,
        unlabelled=points.unlabelled,
    )
    document = replace(document, lost=document._by_class(points.lost))
    return document.with_settings(standardize=settings.standardize)


def _plane_for(
    rows: Dataset, settings: Settings, inputs: Columns, watch: Watch | None, rank: int
) -> Plane | None:
    """Make a document's plane. Those of duels are left to each fit, since classes come and go."""
    if settings.axes != "duels":
        return with_axes(rows, settings, inputs, watch or Watch(), rank).plane
    check_features(inputs.width)
    return duel_planes(inputs.with_log(settings.log))


def read_document(
    table: Table,
    columns: ColumnChoice,
    settings: Settings,
    watch: Watch | None = None,
    rank: int = 0,
    keeps_gaps: bool = True,
) -> tuple[Points, Document]:
    """Return the points in the chosen columns, and their document.

    A gap costs its row only in a column that is an axis by itself, unless `keeps_gaps` is off.
    """
    points = points_of(table, columns, keeps_gaps=keeps_gaps and settings.axes != "columns")
    plane = None
    if settings.axes == "pair":
        rows = dataset_of(points.X, points.labels, None)
        plane = _plane_for(rows, settings, points.inputs, watch, rank)
        points = points_of(table, columns, plane)
    return points, document_of(points, settings, watch, rank, plane)


def lettered_document(X: Floats, labels: Ints) -> Document:
    """Make an unscaled document whose classes are named A, B, C and so on."""
    classes = tuple(ClassInfo(LETTERS[k], k) for k in range(labels.max() + 1))
    return Document(X, labels, np.zeros(len(X), bool), classes)


def document_of_model(model: Model) -> Document:
    """Make a document whose points are the model's support vectors.

    With a plane for each duel there are no points, since each duel has only its own two axes.
    """
    labels: Ints
    if isinstance(model.plane, DuelPlanes):
        X, labels = np.empty((0, model.width)), np.empty(0, np.int64)
    else:
        X, labels = _support_vectors(model)
    classes = tuple(
        ClassInfo(str(name), style) for style, name in enumerate(model.classes.tolist())
    )
    columns = (*(model.columns or ("x", "y")), "class")
    test = np.zeros(len(X), bool)
    return Document(X, labels, test, classes, model.settings, columns, model, plane=model.plane)


def _support_vectors(model: Model) -> tuple[Floats, Ints]:
    """Return the vectors' places and classes: a coefficient's side, if that is a single class."""
    machines = model.machines
    _, first, row = np.unique(machines.rows, return_index=True, return_inverse=True)
    X = model.scaling.undo(machines.x1[first], machines.x2[first])
    sides = np.repeat(machines.sides, np.diff(machines.start), axis=0)
    side = np.where(machines.coef > 0, sides[:, 0], sides[:, 1])
    labels = model.predict(X)
    labels[row[side >= 0]] = side[side >= 0]
    return X, labels


def differ_only_in(before: Document, after: Document, settings: Collection[str]) -> bool:
    """Whether no edit lies between the two documents, other than of these settings."""
    parts = [field.name for field in fields(Document) if field.name != "settings"]
    if any(getattr(before, part) is not getattr(after, part) for part in parts):
        return False
    old, new = before.settings.as_dict(), after.settings.as_dict()
    return all(old[name] == new[name] for name in old if name not in settings)


def share_points(one: Document, other: Document) -> bool:
    """Whether both hold the very same rows and classes, whatever their settings and signs."""
    parts = {field.name for field in fields(Document)} - {"settings", "positive_style"}
    return all(getattr(one, part) is getattr(other, part) for part in parts)


@lru_cache(8)
def _labels_of(names: tuple[str, ...]) -> Labels:
    """Parse the classes' names. The cache serves every frame of a drag."""
    return parse_labels(list(names))


@lru_cache(1)
def _places_of(rows: Unlabelled, plane: Plane | None, scaling: Scaling) -> Floats:
    """Place the rows to classify. The cache keeps the places through every edit of the points."""
    places, _ = places_of(rows.features, plane, scaling)
    return places
