"""Everything that a user works on, as one immutable value. An edit gives a new document."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from svmgui.analysis.hints import Remedy
from svmgui.core.labels import encode_labels
from svmgui.core.limits import check_limits
from svmgui.document.aspects.axes import MIXED_AXES, OnAxes
from svmgui.document.aspects.signs import FitRequest
from svmgui.document.classes import LETTERS, ClassInfo, class_name
from svmgui.formats.tables import Points, parse_labels
from svmgui.formats.tables.rows import Cells
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import refused

__all__ = ["MIXED_AXES", "Document", "FitRequest"]


@dataclass(frozen=True, eq=False)
class Document(OnAxes):
    """Here are the edits of its points and classes, which leave the scaling and the plane alone."""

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
            raise refused(
                "A value on a logarithmic axis must be positive, not {value:g}.", value=value
            )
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
            raise refused(
                "None of that file's classes, such as {name!r}, is one of these.",
                name=str(names[0]),
            )
        document = self
        for name in map(str, names.tolist()):
            document = document.with_class(name)
        places = np.array([document.index_of(str(name)) for name in names.tolist()])
        if points.X.shape[1] != (width := len(self.feature_names)):
            raise refused(
                "The test points need {width} columns, not {count}.",
                width=width,
                count=points.X.shape[1],
            )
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
            raise refused("The last class cannot be deleted.")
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
