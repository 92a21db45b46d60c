"""A document's rows to classify: from another table, or from a class that is unknown."""

from dataclasses import replace

import numpy as np

from svmgui.core.limits import check_limits
from svmgui.document.document import Document
from svmgui.document.tables.points_files import feature_columns
from svmgui.formats.tables.rows import Unlabelled, number_cells
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import refused


def as_unlabelled(document: Document, rows: Ints) -> Unlabelled:
    """These points as whole rows, with the class as one more cell."""
    names, features = feature_columns(document)
    features = features[rows]
    classes = [document.classes[k].name for k in document.labels[rows].tolist()]
    cells = document.own_cells.take(rows).with_columns(
        [*names, document.columns[-1]], [*map(number_cells, features.T), classes]
    )
    nothing = np.full(len(rows), "", object)
    return Unlabelled(features, cells, faults=nothing, sources=nothing)


def with_unknown_class(document: Document, k: int) -> Document:
    """Class k's points become rows to classify. The plane and the scaling are made without them."""
    rows = np.flatnonzero(document.labels == k)
    if not len(rows):
        raise refused(
            "The class {name!r} has no points to classify.", name=document.classes[k].name
        )
    if np.count_nonzero(np.delete(document.counts, k)) < 2:
        raise refused("That would leave fewer than two classes to classify its points by.")
    unknown = _below(document.unlabelled, as_unlabelled(document, rows))
    in_file_order = np.lexsort([unknown.cells.lines, unknown.sources != ""])
    return replace(document.without_class(k), unlabelled=unknown.take(in_file_order)).with_axes()


def with_table_to_classify(document: Document, rows: Unlabelled, source: str) -> Document:
    """They take the place of an earlier table's rows. The document's own unlabelled rows stay."""
    rows = replace(rows, sources=np.full(len(rows), source, object))
    own = document.unlabelled and document.unlabelled.take(document.unlabelled.sources == "")
    return replace(document, unlabelled=_below(own, rows))


def without_unlabelled(document: Document) -> Document:
    """Without another table's rows to classify; or, if there are none, without its own."""
    if (rows := document.unlabelled) is None:
        return document
    own = rows.take(rows.sources == "")
    return replace(document, unlabelled=own if 0 < len(own) < len(rows) else None)


def _below(upper: Unlabelled | None, lower: Unlabelled) -> Unlabelled:
    rows = upper.joined(lower) if upper else lower
    check_limits(len(rows), 0)
    return rows
