"""The table behind the Points tab. It reads from arrays, so its size does not matter."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from svmgui.analysis.figures import are_fractions, signed
from svmgui.analysis.inspection import ROLES
from svmgui.document.document import Document
from svmgui.document.tables.points_files import rows_csv
from svmgui.drawing.basics.markers import class_icon
from svmgui.drawing.basics.names import short_name
from svmgui.drawing.basics.text import small_font
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.tabs.point_list.cell_texts import (
    BRIEF_ROLES,
    SMOOTH_ROLES,
    in_lines,
    number_text,
    role_of,
    with_typed,
)
from svmgui.gui.tabs.point_list.columns import (
    ALPHA,
    CLASS,
    FIELDS,
    LABEL,
    ROLE,
    PointMeasure,
    axis_titles,
    measures_of,
)
from svmgui.gui.tabs.point_list.details import Detail, details_of
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import tr

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_LEADING_MEASURES = 4  # y, α and the two margins
_LONGEST_NAME = 90  # pixels
_LONGEST_CELL = 16  # characters


class PointTable(QAbstractTableModel):
    """The coordinates and the class, which can be edited; then FIELDS; then the details."""

    moved = Signal(int)  # the document's row, after a coordinate was typed

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._document = Document()
        self._measures: Floats | None = None  # a row for each field; NaN where a point has none
        self._titles = measures_of(self._document)
        self._details: list[Detail] = []
        self._coordinates = self._document.X  # in the user's units
        self._in_fractions: dict[int, bool] = {}  # by column, once it is known
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)
        self._selected = np.empty(0, bool)
        self.refused = False  # the text that was typed last
        self.order: Ints = np.empty(0, np.int64)  # the document's row in each of the table's

    def show(self, document: Document, measures: Floats | None) -> None:
        """`measures` has a row for each of FIELDS, and a column for each point. Rows stay put."""
        details = details_of(document)
        resized = len(document.X) != len(self.order) or len(details) != len(self._details)
        if resized:
            self.beginResetModel()
            self.order = np.arange(len(document.X))
        self._document = document
        self._details = details
        self._coordinates = document.coordinates
        self._measures = measures
        self._in_fractions = {}
        self._titles = measures_of(document)
        if resized:
            self.endResetModel()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        self.mark_selection()

    def sort_again(self) -> None:
        """By the column that the user chose, or else support vectors first. It closes an editor."""
        self.sort(*self._sorting)

    def unsort(self) -> None:
        """Back to the document's order, if the present one tells of measures."""
        if _is_by_measure(self._sorting[0]):
            self._put_in_order(np.arange(len(self.order)))

    def shown_columns(self) -> list[int]:
        """Those that apply to this document, from left to right."""
        details = dict(enumerate(self._details, ROLE + 1))
        ids = [column for column, detail in details.items() if detail.is_id]
        features = [column for column, detail in details.items() if detail.leads]
        rest = [column for column in details if column not in ids + features]
        measures = [CLASS + 1 + FIELDS.index(name) for name in self._titles]
        if self._workspace.presenting:  # the KKT case is the role
            return [0, 1, *(column for column in measures if column in (LABEL, ALPHA, ROLE))]
        leading = measures[:_LEADING_MEASURES]
        later = measures[_LEADING_MEASURES:]
        if features:
            return [*ids, CLASS, *leading, *features, 0, 1, *later, *rest]
        return [*ids, 0, 1, *leading, CLASS, *later, *rest]

    def full_title(self, column: int) -> str:
        """Of one of the shown columns, on one line."""
        if column > ROLE:
            return self._detail(column).title
        if column > CLASS:
            return tr(self._titles[FIELDS[column - CLASS - 1]].title)
        classes = self._document.columns[CLASS]
        return (*axis_titles(self._document), tr("class") if classes == "y" else classes)[column]

    def is_id(self, column: int) -> bool:
        """Whether the column holds the rows' IDs."""
        return column > ROLE and self._detail(column).is_id

    def longest_texts(self, column: int) -> set[str]:
        """Among them is about the longest in the column, however many rows it has."""
        if column > ROLE:
            rows = range(len(self.order) - 1, -1, -(len(self.order) // 30 + 1))
            return {self._detail(column).text(row)[:_LONGEST_CELL] for row in rows}
        if column == CLASS:
            return {self._name(k) for k in range(len(self._document.classes))}
        if column == LABEL:
            return {signed(1), signed(-1)}
        if column == ROLE:
            return set(map(self._role_text, (*ROLES, *SMOOTH_ROLES)))
        if column > CLASS and self._measures is None:
            return set()
        values = self._column(column)
        values = values[np.abs(values) > (1e-9 if column > CLASS else 0)]
        if not len(values):
            return set()
        ends = [values.min(), values.max(), values[np.abs(values).argmin()]]
        return {self._text(value, column) for value in [*ends, *values[:: len(values) // 150 + 1]]}

    def mark_selection(self) -> None:
        """Painted as a background: a selection of Qt's own would be slow for scattered rows."""
        self._selected = np.zeros(len(self.order), bool)
        if self._document.same_points(self._workspace.document):
            self._selected[self._workspace.selection] = True
        if len(self.order):
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.order) - 1, self.columnCount() - 1)
            )

    def csv_writer(self, rows: Ints) -> Callable[[], str]:
        """The rows as they are now, to be written in a worker."""
        document = self._document
        measures = self._measures
        titles = self._titles

        def write() -> str:
            answers = {}
            if measures is not None:
                cells = dict(zip(FIELDS, measures[:, rows].tolist(), strict=True))
                cells["roles"] = [role_of(document, measures, row) for row in rows]
                answers = {
                    csv_name: cells[name]
                    for name in FIELDS
                    if name in titles and (csv_name := titles[name].csv_name)
                }
            return rows_csv(document, rows, answers)

        return write

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return ROLE + 1 + len(self._details)

    def flags(self, index: Index) -> Qt.ItemFlag:
        first = 0 if self._document.can_place_points else CLASS
        is_sign = index.column() == LABEL and bool(self._document.signs)
        can_edit = first <= index.column() <= CLASS or is_sign
        return _EDITABLE if can_edit and self._workspace.editable else _READABLE

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if section <= CLASS or section > ROLE:
            name = self.full_title(section)
            title = in_lines(name)
            tip = f"<p>{html.escape(name)}</p>"
        elif measure := self._measure(section):
            title = tr(measure.title)
            tip = tr(measure.tip)
        else:
            return None
        if role == Role.ToolTipRole:
            return tip
        return title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED:
            return None
        row = self.order[index.row()]
        column = index.column()
        document = self._document
        if role == _BACKGROUND:
            return QColor(self._workspace.theme.selected) if self._selected[row] else None
        info = document.classes[document.labels[row]]
        if role == _DECORATION:
            return class_icon(info, self._workspace.theme) if column == LABEL else None
        if column == CLASS:
            return info.name if role == _EDIT else self._name(document.labels[row])
        if column == LABEL:
            return self._sign(row)
        if column > ROLE:
            return self._detail(column).text(row)
        if column == ROLE:
            return self._role_text(role_of(document, self._measures, row))
        is_known = column < CLASS or self._measures is not None
        value = float(self._column(column)[row]) if is_known else np.nan
        return repr(value).removesuffix(".0") if role == _EDIT else self._text(value, column)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row = int(self.order[index.row()])
        column = index.column()
        text = str(value).strip()

        def change(document: Document) -> Document:
            if text == self.data(index, _EDIT) or not document.same_points(self._document):
                return document
            return with_typed(document, row, column, text)

        before = self._workspace.document
        self.refused = not self._workspace.edit(change)
        if column < CLASS and self._workspace.document is not before:
            self.moved.emit(row)
        return not self.refused

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        column = column if column < self.columnCount() else -1  # a detail that has gone
        self._sorting = (column, order)
        if self._measures is None and _is_by_measure(column):
            return
        keys: np.ndarray
        if column < 0:
            keys = ~(self._column(ALPHA) > 0)
        else:
            keys = self._column(column)
            keys = -keys if order == Qt.SortOrder.DescendingOrder else keys
        self._put_in_order(np.argsort(keys, kind="stable"))

    def _put_in_order(self, rows: Ints) -> None:
        if not np.array_equal(rows, self.order):
            self.beginResetModel()
            self.order = rows
            self.endResetModel()

    def _text(self, value: float, column: int) -> str:
        """A column is all in fractions, or all in decimals."""
        if np.isnan(value):
            return ""
        if column > CLASS and column not in self._in_fractions:
            values = self._column(column)
            self._in_fractions[column] = are_fractions(values[np.abs(values) > 0])
        return number_text(value, column, self._in_fractions.get(column, False))

    def _role_text(self, role: str) -> str:
        return tr(BRIEF_ROLES.get(role, role) if self._workspace.presenting else role)

    def _sign(self, row: int) -> str:
        """Of two classes it is known before any fit. Of more, it is the picked machine's."""
        y: float = self._document.signs.get(int(self._document.labels[row]), np.nan)
        if np.isnan(y) and self._measures is not None:
            y = self._column(LABEL)[row]
        return "" if np.isnan(y) else signed(y)

    def _measure(self, column: int) -> PointMeasure | None:
        return self._titles.get(FIELDS[column - CLASS - 1])

    def _detail(self, column: int) -> Detail:
        return self._details[column - ROLE - 1]

    def _name(self, k: int) -> str:
        names = tuple(info.name for info in self._document.classes)
        return short_name(names[k], names, small_font(), _LONGEST_NAME)

    def _column(self, column: int) -> np.ndarray:
        if column <= CLASS:
            return self._document.labels if column == CLASS else self._coordinates[:, column]
        if column > ROLE:
            return self._detail(column).sort_keys()
        assert self._measures is not None
        return self._measures[column - CLASS - 1]


# Qt asks for seven roles in every cell that it paints, and looking up an enum member is slow.
_EDIT = int(Role.EditRole)
_BACKGROUND = int(Role.BackgroundRole)
_DECORATION = int(Role.DecorationRole)
_ANSWERED = {int(Role.DisplayRole), _EDIT, _BACKGROUND, _DECORATION}
_READABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READABLE | Qt.ItemFlag.ItemIsEditable


def _is_by_measure(column: int) -> bool:
    """With no column to sort by, the support vectors come first."""
    return column < 0 or CLASS < column <= ROLE
