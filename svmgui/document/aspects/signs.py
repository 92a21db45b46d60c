"""The order of a document's classes in its model, and so which of two is +1."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.threshold import threshold_note, unsupported_aim
from svmgui.core.labels import is_text
from svmgui.core.settings import Settings
from svmgui.document.aspects.parts import Parts
from svmgui.document.classes import sign_in_name
from svmgui.formats.tables import parse_labels
from svmgui.runtime.arrays import Ints, Labels
from svmgui.runtime.language import joined, refused


@lru_cache(8)
def _labels_of(names: tuple[str, ...]) -> Labels:
    """Every frame of a drag asks for the same ones."""
    return parse_labels(list(names))


class FitRequest(NamedTuple):
    """The part of a document that a model learns from."""

    data: Dataset
    settings: Settings
    rows: Ints  # the document's row of each training point
    classes: Ints  # the document's class of each of the model's


class Signed(Parts):
    """A document's signs, and the training set that has its classes in their order."""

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

    def with_signs_swapped(self) -> Self:
        """The class that is -1 becomes +1."""
        if not self.signs:
            raise refused("Only two classes have signs to swap.")
        negative, _ = self.signs
        return replace(self, positive_style=self.classes[negative].style)

    def with_sorted_signs(self) -> Self:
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
        features = None if self.filled_features is None else self.filled_features.take(rows, axis=0)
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
            applies = len(names) == 2 and name in names
            label = data.classes.tolist()[names.index(name)] if applies else None
            settings = replace(settings, min_recall=(label, share) if applies else None)
        return FitRequest(data, settings, rows, present)

    def threshold_note(self) -> str:
        """What the moved threshold is to catch, and whether the points can support that."""
        if self.training is None:
            return threshold_note(self.settings) if self.model else ""
        data, settings = self.training.data, self.training.settings
        return joined(threshold_note(settings), unsupported_aim(settings, data))

    @property
    def machine_layout(self) -> tuple[bool, list[int]]:
        """While this stays the same, machine m is between the same classes."""
        present = [self.classes[k].style for k in self._trained_classes]
        return self.settings.strategy_for(len(present)).is_pairwise, present
