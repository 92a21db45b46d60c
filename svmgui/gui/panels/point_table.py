"""The table behind the Points tab. It reads from arrays, so its size does not matter."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from svmgui.analysis.inspection import ROLES, Inspection
from svmgui.core.arrays import Floats, Ints
from svmgui.core.errors import SvmguiError
from svmgui.formats.document import Document
from svmgui.formats.points_out import csv_text
from svmgui.gui.drawing.markers import class_icon
from svmgui.gui.number_input import parse_number
from svmgui.gui.workspace import Workspace

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
CLASS, ROLE = 2, 8
_MEASURES = {  # title: its name in a CSV file, and what it is
    "α": ("alpha", "The point's multiplier: 0 outside the margin, C inside it"),
    "f": ("f", "The machine's value at the point"),
    "ξ": ("slack", "The slack, max(0, 1 − y·f)"),
    "y·f": ("functional margin", "The functional margin"),
    "y·f/‖w‖": ("geometric margin", "The geometric margin: the distance from the boundary"),
    "role": ("role", "Where the point lies, for this machine"),
}
_SMOOTH_ROLES = ("y·f > 1", "y·f = 1", "y·f < 1", "misclassified")


class PointTable(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._document = Document()
        self._measures: Floats | None = None  # (6, n); NaN for points that the machine does not see
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)
        self._selected = np.empty(0, bool)
        self.order: Ints = np.empty(0, np.int64)  # the document's row in each of the table's

    def show(self, document: Document, inspection: Inspection | None) -> None:
        resized = len(document.X) != len(self.order)
        if resized:
            self.beginResetModel()
            self.order = np.arange(len(document.X))
        self._document, self._measures = document, None
        if inspection and document.training:
            self._measures = np.full((len(_MEASURES), len(document.X)), np.nan)
            self._measures[:, document.training.rows[inspection.rows]] = (
                inspection.alpha,
                inspection.f,
                inspection.slack,
                inspection.functional_margin,
                inspection.geometric_margin,
                inspection.roles,
            )
        if resized:
            self.endResetModel()
        if inspection and self._sorting[0] >= 0:
            self.sort(*self._sorting)
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, CLASS)
        self.mark_selection()

    def mark_selection(self) -> None:
        """Painted as a background: a selection of Qt's own would be slow for scattered rows."""
        self._selected = np.zeros(len(self.order), bool)
        if self._document.same_points(self._workspace.document):
            self._selected[self._workspace.selection] = True
        if len(self.order):  # as a range, which leaves an open editor's text alone
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.order) - 1, ROLE))

    def csv_writer(self, rows: Ints) -> Callable[[], str]:
        """The rows as they are now, to be written in a worker."""
        document, measures = self._document, self._measures

        def write() -> str:
            names = np.array([info.name for info in document.classes])[document.labels[rows]]
            header, columns = list(document.columns), [*document.X[rows].T, names]
            if measures is not None:
                header += [name for name, _ in _MEASURES.values()]
                columns += [*measures[:-1, rows], [_role(document, measures, row) for row in rows]]
            return csv_text(header, columns)

        return write

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return ROLE + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() <= CLASS else _READABLE

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.DisplayRole:
            return (
                [*self._document.columns, *_MEASURES][section]
                if orientation == Qt.Orientation.Horizontal
                else None
            )
        if role == Role.ToolTipRole and CLASS < section <= ROLE:
            return list(_MEASURES.values())[section - CLASS - 1][1]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED:
            return None
        row, column, document = self.order[index.row()], index.column(), self._document
        if role == _BACKGROUND:
            return QColor(self._workspace.theme.selected) if self._selected[row] else None
        if column == CLASS:
            info = document.classes[document.labels[row]]
            return class_icon(info, self._workspace.theme) if role == _DECORATION else info.name
        if role == _DECORATION:
            return None
        if column == ROLE:
            return _role(document, self._measures, row)
        value = (
            float(self._column(column)[row])
            if column < CLASS or self._measures is not None
            else np.nan
        )
        if role == _EDIT:
            return repr(value)
        return (
            ""
            if value != value
            else f"{value:.6g}"
            if column < CLASS
            else f"{round(value, 9) + 0.0:.4g}"
        )

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        rows, column, text = self.order[index.row()][None], index.column(), str(value).strip()

        def change(document: Document) -> Document:
            if text == self.data(index, _EDIT) or not document.same_points(self._document):
                return document
            if column == CLASS:
                document = document.with_class(text)
                return document.relabelled(rows, document.index_of(text) or 0)
            number = parse_number(text)
            if isinstance(number, str) or not np.isfinite(number):
                raise SvmguiError(f"A coordinate must be a finite number, not {text!r}.")
            return document.moved(rows, np.where(np.arange(2) == column, number, document.X[rows]))

        return self._workspace.edit(change)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (column, order)
        if column <= CLASS or self._measures is not None:
            values = self._column(column) if column >= 0 else np.arange(len(self.order))
            self.beginResetModel()
            self.order = np.argsort(
                -values if order == Qt.SortOrder.DescendingOrder and column >= 0 else values,
                kind="stable",
            )
            self.endResetModel()

    def _column(self, column: int) -> np.ndarray:
        if column <= CLASS:
            return self._document.labels if column == CLASS else self._document.X[:, column]
        assert self._measures is not None
        return self._measures[column - CLASS - 1]


def _role(document: Document, measures: Floats | None, row: int) -> str:
    if document.test[row]:
        return "test point"
    if measures is None or np.isnan(measures[-1, row]):
        return ""
    return (ROLES if document.settings.loss == "hinge" else _SMOOTH_ROLES)[int(measures[-1, row])]


# Qt asks for seven roles in every cell that it paints, and looking up an enum member is slow.
_EDIT, _BACKGROUND, _DECORATION = (
    int(Role.EditRole),
    int(Role.BackgroundRole),
    int(Role.DecorationRole),
)
_ANSWERED = {int(Role.DisplayRole), _EDIT, _BACKGROUND, _DECORATION}
_READABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READABLE | Qt.ItemFlag.ItemIsEditable
