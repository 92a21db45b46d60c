"""Everything that a user works on, as one immutable value. An edit gives a new document."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, product
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from svmgui.analysis.hints import Remedy
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.labels import encode_labels
from svmgui.core.limits import check_limits
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling, scaling_for
from svmgui.core.settings import Settings
from svmgui.formats.tables import Points, parse_labels
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.errors import SvmguiError

_FARTHEST = 1e303  # a view needs room beyond its points
_LETTERS = [*ascii_uppercase, *("Z" + "".join(pair) for pair in product("ab", ascii_lowercase))]


class ClassInfo(NamedTuple):
    """A class, as the window lists it."""

    name: str
    style: int  # picks the marker and the colour, and stays with the class
    colour: str | None = None  # the user's own


class FitRequest(NamedTuple):
    """The part of a document that a model learns from."""

    data: Dataset
    settings: Settings
    rows: Ints  # the document's row of each training point
    classes: Ints  # the document's class of each of the model's


@dataclass(frozen=True, eq=False)
class Document:
    """Classes are kept as the window lists them. The scaling is fixed, so no edit moves it."""

    X: Floats = field(default_factory=lambda: np.empty((0, 2)))
    labels: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # indices into `classes`
    test: Flags = field(default_factory=lambda: np.empty(0, bool))  # held out of every fit
    classes: tuple[ClassInfo, ...] = (ClassInfo("A", 0), ClassInfo("B", 1))
    settings: Settings = field(default_factory=lambda: Settings(standardize=False))
    columns: tuple[str, str, str] = ("x", "y", "class")
    model: Model | None = None  # an opened model file; the points are then its support vectors
    lines: Ints | None = None  # each point's line in the table that was read, or 0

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
        """Those that have training points, in the model's order, which their names decide."""
        present = np.flatnonzero(self.counts)
        return present[parse_labels([self.classes[k].name for k in present]).argsort()]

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
        data = Dataset(self.X.take(rows, axis=0), places[self.labels[rows]], parse_labels(names))
        settings = self.settings
        if isinstance(weights := settings.class_weight, Mapping):
            own = zip(data.classes.tolist(), names, strict=True)
            kept = {label: weights[name] for label, name in own if name in weights}
            settings = replace(settings, class_weight=kept or None)
        return FitRequest(data, settings, rows, present)

    @property
    def machine_layout(self) -> tuple[bool, list[int]]:
        """While this stays the same, machine m is between the same classes."""
        present = [self.classes[k].style for k in self._trained_classes]
        return self.settings.strategy_for(len(present)).is_pairwise, present

    def same_points(self, other: "Document") -> bool:
        """Whether no edit of a point lies between the two. It compares no values."""
        return self.X is other.X and self.labels is other.labels and self.test is other.test

    def with_settings(self, **changes: Any) -> "Document":
        """standardize=True is estimated here and now, from the training points."""
        if changes.get("standardize") is True:
            changes["standardize"] = tuple(scaling_for(True, self.X[~self.test]))
        return replace(self, settings=replace(self.settings, **changes))

    def added(self, X: Floats, labels: Ints | int, *, test: bool = False) -> "Document":
        """With more points at the end: (n, 2) places, and one class or one each."""
        check_limits(len(self.X) + len(X), len(self.classes))
        return replace(
            self,
            X=np.concatenate([self.X, X]),
            labels=np.concatenate([self.labels, np.broadcast_to(labels, len(X))]),
            test=np.concatenate([self.test, np.full(len(X), test)]),
            lines=None if self.lines is None else np.append(self.lines, np.zeros(len(X), np.int64)),
        )

    def removed(self, rows: Ints) -> "Document":
        """Without these points."""
        kept = np.ones(len(self.X), bool)
        kept[rows] = False
        X = self.X.compress(kept, axis=0)
        lines = None if self.lines is None else self.lines[kept]
        return replace(self, X=X, labels=self.labels[kept], test=self.test[kept], lines=lines)

    def remedied(self, remedy: Remedy) -> "Document":
        """With a hint's remedy applied."""
        assert self.training is not None
        rows = self.training.rows[list(remedy.dropped)]
        return (self.removed(rows) if len(rows) else self).with_settings(**remedy.changes)

    def moved(self, rows: Ints, places: Floats) -> "Document":
        """With these points at new places."""
        X = self.X.copy()
        X[rows] = places
        return replace(self, X=X)

    def relabelled(self, rows: Ints, label: int) -> "Document":
        """With these points in another class."""
        labels = self.labels.copy()
        labels[rows] = label
        return replace(self, labels=labels)

    def with_test(self, test: Flags) -> "Document":
        """The scaling is estimated afresh, so that test points have no part in it."""
        document = replace(self, test=test)
        return document.with_settings(standardize=bool(self.settings.standardize))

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
        return document.added(points.X, places[labels], test=True)

    def index_of(self, name: str) -> int | None:
        """`1`, `+1` and `1.0` name the same class."""
        *known, wanted = parse_labels([*(info.name for info in self.classes), name]).tolist()
        return known.index(wanted) if wanted in known else None

    def unused_name(self) -> str:
        """The next number if the classes are numbers, or else the next letter."""
        names = parse_labels([info.name for info in self.classes])
        if names.dtype.kind == "i" and len(names):
            return str(int(names.max()) + 1)
        return next(word for word in _LETTERS if word not in names.tolist())

    def with_class(self, name: str) -> "Document":
        """With a class of this name at the end, unless there is one."""
        name = _class_name(name)
        if self.index_of(name) is not None:
            return self
        check_limits(len(self.X), len(self.classes) + 1)
        used = {info.style for info in self.classes}
        style = next(style for style in count() if style not in used)
        return self.with_classes([*self.classes, ClassInfo(name, style)])

    def renamed(self, k: int, name: str) -> "Document":
        """Taking another class's name merges the two."""
        name = _class_name(name)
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
        if not isinstance(weights := self.settings.class_weight, Mapping):
            return document
        moved = zip(self.classes, classes, strict=False)
        return document.with_settings(
            class_weight={
                new.name: weights[old.name] for old, new in moved if new and old.name in weights
            }
        )


def _class_name(text: str) -> str:
    """As a table's reader would spell it."""
    if name := str(parse_labels([text])[0]):
        return name
    raise SvmguiError("A class needs a name.")


def _listing_order(label: object) -> tuple[float, str]:
    """A sort key: numbers as numbers, even when written as text, and then words."""
    text = str(label)
    try:
        number = float(text)
    except ValueError:
        return math.inf, text
    return (number if math.isfinite(number) else math.inf), text


def document_of(points: Points, settings: Settings) -> Document:
    """A table's points, with the scaling that `settings` asks for estimated from them."""
    names, labels = encode_labels(points.labels)
    order = sorted(range(len(names)), key=lambda k: _listing_order(names[k]))
    classes = tuple(ClassInfo(str(names[k]), style) for style, k in enumerate(order))
    labels, test = np.argsort(order)[labels], np.zeros(len(labels), bool)
    document = Document(
        points.X, labels, test, classes, settings, points.columns, lines=points.lines
    )
    return document.with_settings(standardize=settings.standardize)


def lettered_document(X: Floats, labels: Ints) -> Document:
    """Unscaled, with the classes A, B, C and so on."""
    classes = tuple(ClassInfo(_LETTERS[k], k) for k in range(labels.max() + 1))
    return Document(X, labels, np.zeros(len(X), bool), classes)


def document_of_model(model: Model) -> Document:
    """A support vector's class is the side that its coefficient is on, where that side is named."""
    machines = model.machines
    _, first, row = np.unique(machines.rows, return_index=True, return_inverse=True)
    X = model.scaling.undo(machines.x1[first], machines.x2[first])
    sides = np.repeat(machines.sides, np.diff(machines.start), axis=0)
    side = np.where(machines.coef > 0, sides[:, 0], sides[:, 1])
    labels = model.predict(X)
    labels[row[side >= 0]] = side[side >= 0]
    classes = tuple(
        ClassInfo(str(name), style) for style, name in enumerate(model.classes.tolist())
    )
    columns = (*(model.columns or ("x", "y")), "class")
    return Document(X, labels, np.zeros(len(X), bool), classes, model.settings, columns, model)
