"""The Points table's columns that say which row a point is: its ID, features and other cells."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from svmgui.document.document import Document
from svmgui.formats.tables.cells.numbers import readings
from svmgui.formats.tables.rows import Cells
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr_in

_MOST_OF_A_KIND = 50  # of features, and of other cells: the rest are in a copy or an export


class Detail(NamedTuple):
    """A column that cannot be edited."""

    title: str
    text: Callable[[int], str]  # of a row of the document
    sort_keys: Callable[[], np.ndarray]
    leads: bool = False  # whether it stands before the measures
    is_id: bool = False


def details_of(document: Document) -> list[Detail]:
    """The features that are not an axis, the line, and the other cells."""
    details = []
    if (plane := document.plane) and document.features is not None:
        columns = [c for c in range(len(plane.weights)) if plane.is_mixed or c not in plane.pair]
        details += [
            _feature(document.feature_names[c], document.features[:, c], leads=plane.is_mixed)
            for c in columns[:_MOST_OF_A_KIND]
        ]
    if cells := document.cells:
        lines = cells.lines
        details.append(
            Detail(tr_in("of a file", "line"), lambda row: str(lines[row] or ""), lambda: lines)
        )
        for index, name in enumerate(cells.names):
            is_id = name == cells.id_name
            if index < _MOST_OF_A_KIND or is_id:
                text = partial(cells.cell, column=index)
                details.append(Detail(name, text, partial(_ranks, cells, index), is_id=is_id))
    return details


def _feature(name: str, values: Floats, *, leads: bool) -> Detail:
    def text(row: int) -> str:
        return "" if np.isnan(values[row]) else f"{values[row]:.6g}"

    return Detail(name, text, lambda: values, leads)


def _ranks(cells: Cells, index: int) -> np.ndarray:
    """Numbers sort as numbers, and then come words."""

    def key(cell: str) -> tuple[float, str]:
        return next(iter(readings(cell).values()), np.inf), cell.casefold()

    column = cells.column(index)
    ranks = {cell: rank for rank, cell in enumerate(sorted(set(column), key=key))}
    return np.array([ranks[cell] for cell in column])
