"""The columns of the Points table: what each is called, what it shows and how it is edited."""

import re
import textwrap
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from svmgui.analysis.formula import COORDINATES
from svmgui.analysis.inspection import ROLES
from svmgui.analysis.rounding import denoised, number
from svmgui.document.document import Document
from svmgui.gui.widgets.number_input import parse_number
from svmgui.plot.text import small_font
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later, refused, tr, tr_in
from svmgui.tables.numbers import readings
from svmgui.tables.rows import Cells


class PointMeasure(NamedTuple):
    """A column's title, its name in a CSV file (if it is written there), and what it is.

    The title and the tip are translated where they are shown. The CSV name never is.
    """

    title: str
    csv_name: str | None
    tip: str


# Attributes of an Inspection, in the order of the table's model and of its CSV.
FIELDS = (
    "alpha",
    "f",
    "other_score",
    "duel",
    "slack",
    "functional_margin",
    "geometric_margin",
    "targets",
    "roles",
)
# Columns of the model: the two coordinates, the class, FIELDS, and then the details.
CLASS = 2
ROLE = CLASS + len(FIELDS)
LABEL = CLASS + 1 + FIELDS.index("targets")
ALPHA = CLASS + 1 + FIELDS.index("alpha")

_OF_A_MACHINE = {
    "targets": PointMeasure(
        "y", None, later("The label, +1 or −1, with the mark of the point's class")
    ),
    "alpha": PointMeasure(
        "α", "alpha", later("The point's multiplier: 0 outside the margin, C inside it")
    ),
    "functional_margin": PointMeasure("y·f", "functional margin", later("The functional margin")),
    "geometric_margin": PointMeasure(
        "y·f/‖w‖", "geometric margin", later("The geometric margin: the distance from the boundary")
    ),
    "slack": PointMeasure("ξ", "slack", later("The slack, max(0, 1 − y·f)")),
    "f": PointMeasure("f", "f", later("The machine's value at the point")),
    "roles": PointMeasure(later("role"), "role", later("Where the point lies, for this machine")),
}
_OF_A_SCORE = _OF_A_MACHINE | {
    "alpha": PointMeasure(
        "α", "alpha", later("The sum of the point's multipliers in this class's duels")
    ),
    "f": PointMeasure(later("score"), "score", later("This class's score at the point")),
    "other_score": PointMeasure(
        later("other"),
        "other score",
        later(
            "The score of the point's own class; for this class's points, the highest other score"
        ),
    ),
    "duel": PointMeasure(later("duel"), "duel", later("(score − other) / 2")),
    "slack": PointMeasure("ξ", "slack", later("The slack, max(0, 1 − y·duel)")),
    "functional_margin": PointMeasure(
        later("y·duel"), "functional margin", later("The functional margin")
    ),
    "geometric_margin": PointMeasure(
        later("distance"),
        "geometric margin",
        later("The geometric margin: the distance from the duel's boundary"),
    ),
}
_LONGEST_SYMBOL = 12  # characters
_WITHOUT_TRAINING_POINTS = ("targets", "alpha", "f")


def measures_of(document: Document) -> dict[str, PointMeasure]:
    """Those of FIELDS that can be known of the document's machines, in the order shown."""
    classes = len(document.model.classes) if document.model else np.count_nonzero(document.counts)
    measures = _OF_A_MACHINE
    if document.settings.strategy_for(int(classes)).is_joint:
        measures = _OF_A_SCORE
    if document.model:
        return {name: measures[name] for name in _WITHOUT_TRAINING_POINTS}
    return measures


def axis_titles(document: Document) -> tuple[str, str]:
    """The columns' names, unless they say nothing, or take the letter that is the label's."""
    across, up, _ = document.columns
    if document.has_mixed_axes:  # their names are ours, and are stored in English
        return tr(across), tr(up)
    are_bare = (across.lower(), up.lower()) in (("x", "y"), ("x1", "x2"))
    return COORDINATES if are_bare else (across, up)


def symbols_of(document: Document) -> tuple[str, str]:
    """For a formula: the axes' titles if they are short words, and otherwise x₁ and x₂."""
    titles = axis_titles(document)
    are_words = all(
        title.isidentifier() and len(title) <= _LONGEST_SYMBOL and title not in ("y", "f", "w", "b")
        for title in titles
    )
    return titles if are_words and not any(document.log_axes) else COORDINATES


_TITLE_WIDTH = 7  # characters
_TITLE_LINES = 3
_LONGEST_TITLE = 80  # pixels, so that long column names leave α in sight
BRIEF_ROLES = dict(
    zip(ROLES, (later("outside"), later("on margin"), later("inside"), later("wrong")), strict=True)
)
SMOOTH_ROLES = ("y·f > 1", "y·f = 1", "y·f < 1", later("misclassified"))


def in_lines(name: str) -> str:
    """A column's name is wrapped, so that it can be read over a column as narrow as its numbers."""
    words = re.sub(r"_(?=\S)", "_\t", name)  # a line may also end after an underscore
    lines = textwrap.wrap(words, _TITLE_WIDTH, break_long_words=False, tabsize=1)
    lines = [line.replace("_ ", "_") for line in lines]
    if len(lines) > _TITLE_LINES:
        lines = [*lines[: _TITLE_LINES - 1], lines[_TITLE_LINES - 1] + "…"]
    metrics = QFontMetrics(small_font())
    cut = Qt.TextElideMode.ElideRight
    return "\n".join(metrics.elidedText(line, cut, _LONGEST_TITLE) for line in lines)


def number_text(value: float, column: int, fractions: bool) -> str:
    """Small numbers give up digits, so that the margins stay in sight."""
    four_decimals = len(str(int(min(abs(value), 1e6) * 1e4)))
    if column < CLASS:
        return re.sub("^-", "−", f"{value:.{min(max(four_decimals, 3), 6)}g}")
    return number(denoised(value), min(max(four_decimals, 2), 4), fractions=fractions)


def role_of(document: Document, measures: Floats | None, row: int) -> str:
    """In English, as a CSV file has it. It is empty where the point has none."""
    if document.test[row]:
        return later("test point")
    if measures is None or np.isnan(measures[-1, row]):
        return ""
    roles = ROLES if document.settings.loss_info.has_support_vectors else SMOOTH_ROLES
    return roles[int(measures[-1, row])]


def with_typed(document: Document, row: int, column: int, text: str) -> Document:
    """With the class, the sign or the coordinate that was typed for this point."""
    rows = np.array([row])
    typed = parse_number(text)
    if column == LABEL:
        for k, sign in document.signs.items():
            if typed == sign:
                return document.relabelled(rows, k)
        if not isinstance(typed, str) and document.index_of(text) is None:
            raise refused("y must be +1 or −1, not {text!r}.", text=text)
    if column in (CLASS, LABEL):  # y shows the class's mark, so it takes the class's name too
        document = document.with_class(text)
        return document.relabelled(rows, document.index_of(text) or 0)
    if isinstance(typed, str) or not np.isfinite(typed):
        raise refused("A coordinate must be a finite number, not {text!r}.", text=text)
    return document.with_coordinate(row, column, typed)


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
