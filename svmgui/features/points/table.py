"""The Points table. It reads from arrays, so its size does not matter."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from svmgui.analysis.inspection import ROLES
from svmgui.analysis.rounding import are_fractions, signed
from svmgui.document.document import Document
from svmgui.document.rows import rows_csv
from svmgui.features.points.columns import (
    ALPHA,
    BRIEF_ROLES,
    CLASS,
    FIELDS,
    LABEL,
    ROLE,
    SMOOTH_ROLES,
    Detail,
    PointMeasure,
    axis_titles,
    details_of,
    in_lines,
    measures_of,
    number_text,
    role_of,
    with_typed,
)
from svmgui.gui.workspace import Workspace
from svmgui.plot.markers import class_icon
from svmgui.plot.text import line_height, short_name, small_font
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


_PADDING = 7  # round a cell's text
_ICON = 12
_ROW = 20
_LEAST_HEIGHT = 160  # of the table
Hint = QAbstractItemDelegate.EndEditHint


class _SteadyEditors(QStyledItemDelegate):
    """Fills an editor once. Qt would do so at every refit, over the selection and what is typed."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)


class PointView(QTableView):
    """It shares one selection with the canvas."""

    row_wanted = Signal()  # Tab has left the last cell of a new row, or of the table

    def __init__(self, workspace: Workspace, points: PointTable) -> None:
        super().__init__()
        self._workspace = workspace
        self._points = points
        self._selecting = False
        self._is_adding = False  # the row that is being typed is new
        self._untouched: Document | None = None  # with a row that Tab added, until that is typed in
        self._unsorted = False  # new measures have come since the last sort
        self._fitted = False  # the columns, to this file
        self.setObjectName("points")
        self.setAccessibleName(tr("Points"))
        self.setFont(small_font())
        self.setModel(points)
        self.setItemDelegate(editors := _SteadyEditors(self))
        editors.closeEditor.connect(self._sort_unless_typing, Qt.ConnectionType.QueuedConnection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setMinimumHeight(_LEAST_HEIGHT)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        header.setHighlightSections(False)  # which would ask every row whether it is selected
        header.setDefaultSectionSize(40)
        header.setFont(small_font())
        header.setTextElideMode(Qt.TextElideMode.ElideNone)  # Qt would drop all later lines too
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)  # back to the support vectors first
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._select_points)
        workspace.selection_changed.connect(self._follow_selection)

    def show_points(self, *, awaits_measures: bool) -> None:
        """The present document's, with no measures beside them."""
        self._points.show(self._workspace.document, None)
        if self._workspace.is_solution_hidden:
            self._points.unsort()
        self._arrange_columns()
        if not (awaits_measures and self._fitted):  # not at every step of a drag
            self._fit_columns()

    def show_measures(self, document: Document, measures: Floats) -> None:
        """The arguments are those of `PointTable.show`."""
        self._points.show(document, measures)
        self._unsorted = True
        self._sort_unless_typing()
        self._fit_columns()

    def start_afresh(self) -> None:
        """Nothing of the last file or size of type stays: no highlight, editor or wide column."""
        scale = self._workspace.magnification
        self.setIconSize(QSize(_ICON, _ICON) * min(scale, 4 / 3))
        rows = self.verticalHeader()
        rows.setMinimumSectionSize(1)
        row_height = max(_ROW * (scale + 1) / 2, line_height(small_font()) * scale)
        rows.setDefaultSectionSize(round(row_height))
        self.horizontalHeader().setStretchLastSection(self._workspace.presenting)
        self.reset()
        self._is_adding = False
        self.scrollToTop()
        header = self.horizontalHeader()
        for section in range(header.count()):
            header.resizeSection(section, header.defaultSectionSize())
        self._fitted = False

    def type_new_row(self) -> None:
        """Open the first cell of the point that was added last."""
        self._is_adding = True
        self._type_in(len(self._points.order) - 1, 0)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """Tab goes through x, y and the class, and then on to the next row."""
        index = self.currentIndex()
        refused, self._points.refused = self._points.refused, False
        untouched, self._untouched = self._untouched, None
        super().closeEditor(editor, Hint.NoHint)
        way = {Hint.EditNextItem: 1, Hint.EditPreviousItem: -1}.get(hint)
        if way:
            self._tab_from(index, 0 if refused else way)
            return
        self._is_adding = False
        is_given_up = hint == Hint.RevertModelCache or not editor.property("modified")
        if untouched is self._workspace.document and is_given_up:
            self._workspace.undo()  # or the last Tab would leave a point that nobody typed

    def _tab_from(self, index: Index, way: int) -> None:
        document = self._workspace.document
        of_class = LABEL if document.signs else CLASS
        columns = [c for c in (0, 1) if document.can_place_points]
        columns += [] if self.isColumnHidden(of_class) else [of_class]
        here = index.column() if index.column() < CLASS else len(columns) - 1
        row, place = divmod(index.row() * len(columns) + here + way, max(len(columns), 1))
        is_last = self._is_adding or row == len(self._points.order)
        if row > index.row() and is_last and document.can_place_points:
            self.row_wanted.emit()
            if self._workspace.document is not document:
                self._untouched = self._workspace.document
        elif columns and 0 <= row < len(self._points.order):
            self._type_in(row, columns[place])

    def _type_in(self, row: int, column: int) -> None:
        self.setCurrentIndex(index := self._points.index(row, column))
        self.edit(index)

    def _fit_columns(self) -> None:
        """They only ever widen, so that they keep still during edits."""
        self._fitted = True
        measure = self.fontMetrics().horizontalAdvance
        for section in self._points.shown_columns():
            title = self._points.headerData(section, Qt.Orientation.Horizontal)
            title_width = max(map(measure, title.split("\n")))
            text = max(map(measure, self._points.longest_texts(section)), default=0)
            text += self.iconSize().width() + 6 if section == LABEL else 0
            needed = max(text, title_width) + round(_PADDING * self._workspace.magnification)
            self.setColumnWidth(section, max(self.columnWidth(section), needed))
        self.updateGeometries()  # the header may have more lines, or fewer

    def _arrange_columns(self) -> None:
        header = self.horizontalHeader()
        shown = self._points.shown_columns()
        for section in range(header.count()):
            header.setSectionHidden(section, section not in shown)
        for place, section in enumerate(shown):
            header.moveSection(header.visualIndex(section), place)

    def _sort_unless_typing(self) -> None:
        """Sorting would close the editor, so it waits until that has closed by itself."""
        if self._unsorted and self.state() != QTableView.State.EditingState:
            self._unsorted = False
            self._points.sort_again()

    def _select_points(self) -> None:
        if not self._selecting:
            self._selecting = True
            ranges = self.selectionModel().selection()
            parts = [self._points.order[part.top() : part.bottom() + 1] for part in ranges]  # type: ignore[attr-defined]
            self._workspace.select(np.unique(np.concatenate([self._points.order[:0], *parts])))
            self._selecting = False

    def _follow_selection(self) -> None:
        self._points.mark_selection()
        if not self._selecting:
            self._selecting = True
            self.clearSelection()
            self._selecting = False
            if self.isVisible():
                self._scroll_to_selection()

    def _scroll_to_selection(self) -> None:
        if len(shown := np.flatnonzero(np.isin(self._points.order, self._workspace.selection))):
            self.scrollTo(self._points.index(int(shown[0]), self.columnAt(1)))
