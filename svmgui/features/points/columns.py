"""The columns of the Points table: what each is called, what it shows and how it is edited."""

import re
import textwrap
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from svmgui.analysis.cells import cell_words
from svmgui.analysis.formula import COORDINATES
from svmgui.analysis.inspection import ROLES
from svmgui.analysis.rounding import are_fractions, denoised, number, signed
from svmgui.document.document import Document
from svmgui.document.rows import rows_csv
from svmgui.exports.latex import Maths, Statement
from svmgui.gui.widgets.basics import plain_tip
from svmgui.gui.widgets.number_input import parse_number
from svmgui.plot.text import short_name, small_font
from svmgui.runtime.arrays import Floats, Ints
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
LABEL = CLASS + 1 + FIELDS.index("targets")
ALPHA = CLASS + 1 + FIELDS.index("alpha")
DETAILS = CLASS + 1 + len(FIELDS)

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
    "f": PointMeasure("f", "f", later("The classifier's value at the point")),
    "roles": PointMeasure(
        later("role"), "role", later("Where the point lies, for this classifier")
    ),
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
_PRESENTED = ("targets", "alpha", "roles")
_TITLE_WIDTH = 7  # characters
_TITLE_LINES = 3
_LONGEST_TITLE = 80  # pixels, so that long column names leave α in sight
_LONGEST_NAME = 90  # pixels, of a class
_LONGEST_CELL = 16  # characters
_LEADING_MEASURES = 4  # y, α and the two margins
MOST_OF_A_KIND = 50  # of features, and of other cells: the rest are in a copy or an export
_BRIEF_ROLES = dict(
    zip(ROLES, (later("outside"), later("on margin"), later("inside"), later("wrong")), strict=True)
)
_SMOOTH_ROLES = ("y·f > 1", "y·f = 1", "y·f < 1", later("misclassified"))


class Column:
    """One column for one document, which sorts by its `values`. Methods take a document's row."""

    is_editable = False
    is_measure = False  # it tells of the fit, and so gives the solution away
    is_id = False  # it holds the rows' IDs
    has_mark = False  # each cell begins with the mark of the point's class

    def __init__(self, document: Document, title: str, values: np.ndarray) -> None:
        self.document = document
        self.title = title
        self._values = values

    def header(self) -> tuple[str, str]:
        """The text above the column, and its tool tip."""
        return _in_lines(self.title), plain_tip(self.title)

    def text(self, row: int) -> str:
        """What the cell shows."""
        return str(self._values[row] or "")

    def whole_text(self, row: int) -> str:
        """What the cell's editor starts with."""
        return self.text(row)

    def latex(self, row: int) -> str:
        """The cell, for a table in LaTeX."""
        return self.whole_text(row)

    def sort_keys(self) -> np.ndarray:
        """A number for each row."""
        return self._values

    def longest_texts(self) -> set[str]:
        """A few texts, of which one is about the longest in the column."""
        count = len(self._values) or len(self.document.X)
        return {self.text(row)[:_LONGEST_CELL] for row in range(count - 1, -1, -(count // 30 + 1))}

    def typed(self, row: int, text: str) -> Document:
        """The document after this text is typed in the cell of an editable column."""
        raise NotImplementedError


class _Numbers(Column):
    """A column of numbers that the user reads as mathematics."""

    noise = 0.0  # a value that is no larger is shown as 0

    def latex(self, row: int) -> str:
        return Maths(self.text(row))

    def longest_texts(self) -> set[str]:
        """The texts of the extreme values, and of a sample of the others."""
        rows = np.flatnonzero(np.abs(self._values) > self.noise)
        values = self._values[rows]
        ends = [values.argmin(), values.argmax(), np.abs(values).argmin()] if len(rows) else []
        return set(map(self.text, [*rows[ends], *rows[:: len(rows) // 150 + 1]]))


class _Coordinate(_Numbers):
    def __init__(self, document: Document, axis: int, values: Floats) -> None:
        super().__init__(document, axis_titles(document)[axis], values)
        self.is_editable = document.can_place_points
        self._axis = axis

    def text(self, row: int) -> str:
        value = self._values[row]
        return re.sub("^-", "−", f"{value:.{_digits(value, 3, 6)}g}")

    def whole_text(self, row: int) -> str:
        return repr(float(self._values[row])).removesuffix(".0")

    def typed(self, row: int, text: str) -> Document:
        value = parse_number(text)
        if isinstance(value, str) or not np.isfinite(value):
            raise refused("A coordinate must be a finite number, not {text!r}.", text=text)
        return self.document.with_coordinate(row, self._axis, value)


class _Class(Column):
    is_editable = True

    def __init__(self, document: Document) -> None:
        title = document.columns[CLASS]
        super().__init__(document, tr("class") if title == "y" else title, document.labels)
        self._names = tuple(info.name for info in document.classes)

    def text(self, row: int) -> str:
        return self._short(self.whole_text(row))

    def whole_text(self, row: int) -> str:
        return self._names[int(self._values[row])]

    def longest_texts(self) -> set[str]:
        return set(map(self._short, self._names))

    def typed(self, row: int, text: str) -> Document:
        document = self.document.with_class(text)
        return document.relabelled(np.array([row]), document.index_of(text) or 0)

    def _short(self, name: str) -> str:
        return short_name(name, self._names, small_font(), _LONGEST_NAME)


class _Measure(_Numbers):
    """A number that the fit gives each point. `values` has NaN where a point has none."""

    is_measure = True
    noise = 1e-9

    def __init__(self, document: Document, measure: PointMeasure, values: Floats) -> None:
        super().__init__(document, Maths(tr(measure.title)), values)
        self._tip = tr(measure.tip)

    def header(self) -> tuple[str, str]:
        return str(self.title), self._tip

    def text(self, row: int) -> str:
        value = float(self._values[row])
        if np.isnan(value):
            return ""
        return number(denoised(value), _digits(value, 2, 4), fractions=self._in_fractions)

    @cached_property
    def _in_fractions(self) -> bool:
        """A column is all in fractions, or all in decimals."""
        return are_fractions(self._values[np.abs(self._values) > 0])


class _Sign(_Measure):
    """y. Of two classes it is known before any fit. Of more, it is the picked machine's."""

    has_mark = True

    def __init__(self, document: Document, measure: PointMeasure, values: Floats) -> None:
        super().__init__(document, measure, values)
        self.is_editable = bool(document.signs)

    def text(self, row: int) -> str:
        y = self.document.signs.get(int(self.document.labels[row]), self._values[row])
        return "" if np.isnan(y) else signed(y)

    def longest_texts(self) -> set[str]:
        return {signed(1), signed(-1)}

    def typed(self, row: int, text: str) -> Document:
        """The cell shows the class's mark, so it takes a class's name too."""
        value = parse_number(text)
        for k, sign in self.document.signs.items():
            if value == sign:
                return self.document.relabelled(np.array([row]), k)
        if not isinstance(value, str) and self.document.index_of(text) is None:
            raise refused("y must be +1 or −1, not {text!r}.", text=text)
        return _Class(self.document).typed(row, text)


class _Role(_Measure):
    """Where the point lies. `values` has places in ROLES. A projector gets `brief` words."""

    def __init__(
        self, document: Document, measure: PointMeasure, values: Floats, *, brief: bool
    ) -> None:
        super().__init__(document, measure, values)
        self.title = tr(measure.title)  # a word, and no formula
        self._words = _BRIEF_ROLES if brief else {}

    def text(self, row: int) -> str:
        return self._worded(_role_of(self.document, self._values, row))

    def latex(self, row: int) -> str:
        return Statement(self.text(row))

    def longest_texts(self) -> set[str]:
        return set(map(self._worded, (*ROLES, *_SMOOTH_ROLES)))

    def _worded(self, role: str) -> str:
        return tr(self._words.get(role, role))


class Feature(Column):
    """A feature that is not an axis."""

    def __init__(self, document: Document, index: int, values: Floats) -> None:
        super().__init__(document, document.inputs.name(index), values)
        self._index = index

    def text(self, row: int) -> str:
        return cell_words(self.document.inputs, self._index, self._values[row])

    def sort_keys(self) -> np.ndarray:
        """Text sorts by the alphabet, whatever the order of its values. Gaps come last."""
        if self._index not in self.document.inputs.text:
            return self._values
        texts = self.document.inputs.cells(self._index, self._values)
        _, ranks = np.unique([text.casefold() for text in texts], return_inverse=True)
        return np.where(np.isnan(self._values), np.nan, ranks)


class _Cell(Column):
    """A column of the file that is neither a feature nor the class."""

    def __init__(self, document: Document, cells: Cells, index: int) -> None:
        super().__init__(document, cells.names[index], np.empty(0))  # it sorts by its texts
        self.is_id = self.title == cells.id_name
        self._cells = cells
        self._index = index

    def text(self, row: int) -> str:
        return self._cells.cell(row, self._index)

    def sort_keys(self) -> np.ndarray:
        """Numbers sort as numbers, and words come after them."""

        def key(cell: str) -> tuple[float, str]:
            return next(iter(readings(cell).values()), np.inf), cell.casefold()

        column = self._cells.column(self._index)
        ranks = {cell: rank for rank, cell in enumerate(sorted(set(column), key=key))}
        return np.array([ranks[cell] for cell in column])


def columns_of(
    document: Document, measures: Floats | None = None, *, presenting: bool = False
) -> tuple[list[Column], list[int]]:
    """All the columns, and the places of those that are shown, from left to right.

    `measures` has a row for each of FIELDS and a column for each point, or is None without a fit.
    """
    if measures is None:
        measures = np.broadcast_to(np.nan, (len(FIELDS), len(document.X)))
    known = measures_of(document)
    kinds: dict[str, Callable[..., Column]] = {
        "targets": _Sign,
        "roles": partial(_Role, brief=presenting),
    }
    columns: list[Column] = [
        *(_Coordinate(document, *each) for each in enumerate(document.coordinates.T)),
        _Class(document),
        *(
            kinds.get(name, _Measure)(document, known.get(name, _OF_A_SCORE[name]), values)
            for name, values in zip(FIELDS, measures, strict=True)
        ),
    ]
    features = _features(document)
    details = dict(enumerate([*features, *_cells(document)], len(columns)))
    columns += details.values()
    places = {name: CLASS + 1 + FIELDS.index(name) for name in known}
    if presenting:  # the KKT case is the role
        return columns, [0, 1, *(places[name] for name in known if name in _PRESENTED)]
    measured = list(places.values())
    first, then = measured[:_LEADING_MEASURES], measured[_LEADING_MEASURES:]
    ids = [place for place, column in details.items() if column.is_id]
    rest = [place for place in details if place not in ids]
    if features and document.has_mixed_axes:  # the table's own numbers say more than the axes
        own, rest = rest[: len(features)], rest[len(features) :]
        return columns, [*ids, CLASS, *first, *own, 0, 1, *then, *rest]
    return columns, [*ids, 0, 1, *first, CLASS, *then, *rest]


def rows_text(document: Document, measures: Floats | None, rows: Ints) -> str:
    """These rows as CSV, with their measures if there are any."""
    if measures is None:
        return rows_csv(document, rows, {})
    known = measures_of(document)
    cells = dict(zip(FIELDS, measures[:, rows].tolist(), strict=True))
    cells["roles"] = [_role_of(document, measures[-1], row) for row in rows]
    names = {name: known[name].csv_name for name in FIELDS if name in known}
    return rows_csv(document, rows, {title: cells[name] for name, title in names.items() if title})


def measures_of(document: Document) -> dict[str, PointMeasure]:
    """Those of FIELDS that can be known of the document's machines, in the order shown."""
    measures = _OF_A_MACHINE
    if document.settings.strategy_for(document.class_count).is_joint:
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
    """The symbols of a formula: the axes' titles if they are short words, or else x₁ and x₂."""
    titles = axis_titles(document)
    are_words = all(
        title.isidentifier() and len(title) <= _LONGEST_SYMBOL and title not in ("y", "f", "w", "b")
        for title in titles
    )
    return titles if are_words and not any(document.log_axes) else COORDINATES


def _features(document: Document) -> list[Column]:
    """The features that are not an axis."""
    plane, features = document.plane, document.features
    if plane is None or features is None:
        return []
    others = [c for c in range(len(plane.weights)) if plane.is_mixed or c not in plane.pair]
    return [Feature(document, c, features[:, c]) for c in others[:MOST_OF_A_KIND]]


def _cells(document: Document) -> list[Column]:
    """The line of the file, and the cells that are neither a feature nor the class."""
    if not (cells := document.cells):
        return []
    kept = [k for k, name in enumerate(cells.names) if k < MOST_OF_A_KIND or name == cells.id_name]
    line = Column(document, tr_in("of a file", "line"), cells.lines)
    return [line, *(_Cell(document, cells, k) for k in kept)]


def _in_lines(name: str) -> str:
    """Wrap a column's name, so that it can be read over a column as narrow as its numbers."""
    words = re.sub(r"_(?=\S)", "_\t", name)  # a line may also end after an underscore
    lines = textwrap.wrap(words, _TITLE_WIDTH, break_long_words=False, tabsize=1)
    lines = [line.replace("_ ", "_") for line in lines]
    if len(lines) > _TITLE_LINES:
        lines = [*lines[: _TITLE_LINES - 1], lines[_TITLE_LINES - 1] + "…"]
    metrics = QFontMetrics(small_font())
    cut = Qt.TextElideMode.ElideRight
    return "\n".join(metrics.elidedText(line, cut, _LONGEST_TITLE) for line in lines)


def _digits(value: float, fewest: int, most: int) -> int:
    """Enough for four decimals. Small numbers give up digits, so that the margins stay in sight."""
    return min(max(len(str(int(min(abs(value), 1e6) * 1e4))), fewest), most)


def _role_of(document: Document, roles: Floats, row: int) -> str:
    """A point's role in English, as a CSV file has it. It is empty where the point has none."""
    if document.test[row]:
        return later("test point")
    if np.isnan(roles[row]):
        return ""
    names = ROLES if document.settings.loss_info.has_support_vectors else _SMOOTH_ROLES
    return names[int(roles[row])]
