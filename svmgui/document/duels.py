"""One duel of a document that has a plane for each, as a document of two classes."""

from dataclasses import replace

import numpy as np

from svmgui.core.fitting.axes.choose import duel_rows
from svmgui.core.fitting.dataset import class_weights
from svmgui.core.machines import class_pairs
from svmgui.core.plane import Plane
from svmgui.core.tournament import duel_settings
from svmgui.document.document import Document, document_of_model, share_points
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

Duel = tuple[int, int]  # two of a document's classes; f > 0 means the first


def duels_of(document: Document) -> list[Duel]:
    """List the document's duels, in the order of its model's machines. One plane has none."""
    if not document.has_duels:
        return []
    classes: Ints
    if document.model:
        classes = np.arange(len(document.model.classes))
    elif document.training:
        classes = document.training.classes
    else:
        return []
    return [(first, second) for first, second in classes[class_pairs(len(classes))].tolist()]


def duel_between(document: Document, one: int, other: int) -> Duel | None:
    """Return the duel of these two classes, which may come in either order, if there is one."""
    return next((duel for duel in duels_of(document) if {*duel} == {one, other}), None)


def lone_duel_note(document: Document, duel: Duel | None) -> str:
    """Warn that scores are not the whole model's, if a duel is open."""
    if duel is None:
        return ""
    first, second = (document.classes[k].name for k in duel)
    return tr(
        "These scores are of the duel {first} vs {second} alone, but a setting applies to all the "
        "duels.",
        first=first,
        second=second,
    )


def rows_in(document: Document, duel: Duel) -> Ints:
    """Return the document's row for each point of its `duel_document`."""
    return np.flatnonzero(np.isin(document.labels, duel))


def duel_document(document: Document, duel: Duel, plane: Plane | None = None) -> Document:
    """Return the two classes' points on the duel's plane, which is learned unless it is given.

    Fitting the result gives the very machine that the whole model has for this duel.
    """
    m = duels_of(document).index(duel)
    first, second = (document.classes[k] for k in duel)
    if document.model:
        return replace(document_of_model(document.model.only(m)), classes=(second, first))
    assert document.training is not None
    plane = plane or duel_rows(document.training.data, m, Watch()).plane
    assert plane is not None
    points = document.removed(np.flatnonzero(~np.isin(document.labels, duel)))
    points = replace(
        points,
        X=plane.apply(points.rows),
        plane=plane,
        unlabelled=None,
        positive_style=first.style,
    )
    return _under_settings_of(document, points)


def _under_settings_of(whole: Document, points: Document) -> Document:
    """Give a duel's points the settings that the whole model has for them."""
    assert whole.training is not None
    data, settings, _, classes = whole.training
    own = duel_settings(whole.settings)
    if settings.class_weight:
        weights = class_weights(data.classes, data.totals, settings)
        named = zip(classes.tolist(), weights.tolist(), strict=True)
        own = replace(own, class_weight={whole.classes[k].name: weight for k, weight in named})
    return replace(points, settings=own).with_settings(standardize=own.standardize)


class OpenDuel:
    """Remembers the last duel's document, so that a change of settings keeps its points."""

    def __init__(self) -> None:
        self._last: tuple[Document, Duel, Document] | None = None

    def document(self, whole: Document, duel: Duel, plane: Plane | None = None) -> Document:
        """Return the `duel_document`. The same arguments give the very same object."""
        before, last_duel, shown = self._last or (whole, None, whole)
        if last_duel != duel or not share_points(before, whole):
            shown = duel_document(whole, duel, plane)
        elif before is not whole and not whole.model:
            shown = _under_settings_of(whole, shown)
        self._last = whole, duel, shown
        return shown
