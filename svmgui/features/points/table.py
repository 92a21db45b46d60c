"""The Points table. It reads from arrays, so its size does not matter."""

from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from svmgui.document.document import Document
from svmgui.features.points.columns import ALPHA, CLASS, LABEL, columns_of
from svmgui.features.points.rows import row_columns, row_count, usual_order
from svmgui.gui.workspace import Workspace
from svmgui.plot.markers import class_icon
from svmgui.plot.text import line_height, small_font
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import tr

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Hint = QAbstractItemDelegate.EndEditHint
# Qt asks for seven roles in every cell that it paints, and looking up an enum member is slow.
_EDIT = int(Role.EditRole)
_BACKGROUND = int(Role.BackgroundRole)
_DECORATION = int(Role.DecorationRole)
_ANSWERED = {int(Role.DisplayRole), _EDIT, _BACKGROUND, _DECORATION}
_IN_A_HEADER = (Role.DisplayRole, Role.ToolTipRole)  # in the order of `Column.header`
_READABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READABLE | Qt.ItemFlag.ItemIsEditable
_PADDING = 7  # round a cell's text
_ICON = 12
_ROW = 20
_LEAST_HEIGHT = 160  # of the table


class PointTable(QAbstractTableModel):
    """A row for each point, and perhaps a blank one, which is no point until it is typed in."""

    moved = Signal(int)  # the document's row, after a point was added or a coordinate was typed

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.document = Document()
        self.measures: Floats | None = None  # as `columns_of` or `row_columns` takes them
        self.columns, self.shown = columns_of(self.document)
        self.order: Ints = np.empty(0, np.int64)  # the document's row in each of the table's
        self.sorting = (-1, Qt.SortOrder.AscendingOrder)  # as the user chose it
        self.refused = False  # the text that was typed last
        self._draft: Document | None = None  # with the point that the blank row would become
        self._selected = np.empty(0, bool)

    def show(self, document: Document, measures: Floats | None) -> None:
        """Show these points with their measures, if they have any. The rows stay put."""
        if document is not self.document:
            self._draft = None
        self.document, self.measures = document, measures
        if self._draft:
            document = self._draft
            if measures is not None:
                measures = np.pad(measures, [(0, 0), (0, 1)], constant_values=np.nan)
        if document.has_duels:
            columns = row_columns(document, measures)
            shown = list(range(len(columns)))
        else:
            columns, shown = columns_of(document, measures, presenting=self._workspace.presenting)
        resized = row_count(document) != len(self.order) or len(columns) != len(self.columns)
        if resized:
            self.beginResetModel()
            self.order = np.arange(row_count(document))
        self.columns, self.shown = columns, shown
        if resized:
            self.endResetModel()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
        self.mark_selection()

    def show_blank_row(self, draft: Document | None) -> None:
        """`draft` is the document with one more point, for a blank last row. None drops the row."""
        if draft or self._draft:
            self._draft = draft
            self.show(self.document, self.measures)

    def unsort(self) -> None:
        """Go back to the document's order, if the present one tells of the measures."""
        if self._is_by_measure():
            self._put_in_order(np.arange(len(self.order)))

    def selected_places(self) -> Ints:
        """The table's rows whose points are selected."""
        return np.flatnonzero(np.isin(self.order, self._workspace.selection))

    def mark_selection(self) -> None:
        """Paint the selection as a background. Qt's own would be slow for scattered rows."""
        self._selected = np.zeros(len(self.order), bool)
        if self.document.same_points(self._workspace.document):
            self._selected[self._workspace.selection] = True
        if self.document is self._workspace.document and self.document.has_duels:
            self._selected |= np.arange(len(self.order)) == self._workspace.look.row
        if len(self.order):
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.order) - 1, len(self.columns) - 1)
            )

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_open = self._workspace.editable and not self._workspace.look.duel
        can_edit = is_open and self.columns[index.column()].is_editable
        return _EDITABLE if can_edit else _READABLE

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in _IN_A_HEADER:
            return self.columns[section].header()[_IN_A_HEADER.index(role)]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED:
            return None
        row, column = self.order[index.row()], self.columns[index.column()]
        if role == _EDIT:
            return column.whole_text(row)
        if self._draft and row == len(self.document.X):  # the blank row
            return None
        if role == _BACKGROUND:
            return QColor(self._workspace.theme.selected) if self._selected[row] else None
        if role == _DECORATION:
            if not column.has_mark:
                return None
            return class_icon(
                self.document.classes[self.document.labels[row]], self._workspace.theme
            )
        return column.text(row)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row, column = int(self.order[index.row()]), self.columns[index.column()]
        text = str(value).strip()
        before = self._workspace.document
        is_new = row == len(before.X)
        if before is not self.document or (text == column.whole_text(row) and not is_new):
            return True
        self.refused = not self._workspace.edit(lambda _: column.typed(row, text))
        if (is_new or index.column() < CLASS) and not self.refused:
            self.moved.emit(row)
        return not self.refused

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """With no column to sort by, the support vectors come first, or the `usual_order`."""
        column = column if column < len(self.columns) else -1  # a detail that has gone
        self.sorting = (column, order)
        if self.measures is None and self._is_by_measure():
            return
        keys: np.ndarray
        if column < 0 and self.document.has_duels and self.measures is not None:
            keys = usual_order(self.document, self.measures).argsort()
        elif column < 0:
            keys = ~(self.columns[ALPHA].sort_keys() > 0)
        else:
            keys = self.columns[column].sort_keys()
            keys = -keys if order == Qt.SortOrder.DescendingOrder else keys
        self._put_in_order(np.argsort(keys, kind="stable"))

    def _is_by_measure(self) -> bool:
        column, _ = self.sorting
        return column < 0 or any(each.is_measure for each in self.columns[column : column + 1])

    def _put_in_order(self, rows: Ints) -> None:
        if not np.array_equal(rows, self.order):
            self.beginResetModel()
            self.order = rows
            self.endResetModel()


class _SteadyEditors(QStyledItemDelegate):
    """Fills an editor once. Qt would do so at every refit, over the selection and what is typed."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if editor.property("modified"):  # or passing through a blank row would make it a point
            super().setModelData(editor, model, index)


class PointView(QTableView):
    """The table on the screen. It shares one selection with the canvas."""

    row_wanted = Signal()  # Tab has left the last cell of a new row, or of the table

    def __init__(self, workspace: Workspace, points: PointTable) -> None:
        super().__init__()
        self._workspace = workspace
        self._points = points
        self._selecting = False
        self._is_adding = False  # the row that is being typed is new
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
        workspace.look_changed.connect(points.mark_selection)

    def show_points(self, *, awaits_measures: bool) -> None:
        """Show the present document's points, with no measures beside them."""
        if self._points.document.has_duels != self._workspace.document.has_duels:
            self.start_afresh()  # the columns are others
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._points.show(self._workspace.document, None)
        if self._workspace.is_solution_hidden:
            self._points.unsort()
        self._arrange_columns()
        if not (awaits_measures and self._fitted):  # not at every step of a drag
            self._fit_columns()

    def show_measures(self, document: Document, measures: Floats) -> None:
        """Show the points with their measures, and sort them again."""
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
        self._stop_adding()
        self.scrollToTop()
        header = self.horizontalHeader()
        for section in range(header.count()):
            header.resizeSection(section, header.defaultSectionSize())
        self._fitted = False

    def type_new_row(self, draft: Document) -> None:
        """Open a blank row, which becomes the last point of `draft` once it is typed in."""
        self._is_adding = True
        self._points.show_blank_row(draft)
        self._arrange_columns()
        self._type_in(len(self._points.order) - 1, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The row that is being typed stays in sight when the figures above take more room."""
        super().resizeEvent(event)
        if self.state() == QTableView.State.EditingState:
            self.scrollTo(self.currentIndex())

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """Tab goes through x, y and the class, and then on to the next row."""
        index = self.currentIndex()
        refused, self._points.refused = self._points.refused, False
        super().closeEditor(editor, Hint.NoHint)
        way = {Hint.EditNextItem: 1, Hint.EditPreviousItem: -1}.get(hint)
        if way:
            self._tab_from(index, 0 if refused else way)
        else:
            self._stop_adding()

    def _stop_adding(self) -> None:
        if self._is_adding:
            self._is_adding = False
            self._points.show_blank_row(None)
            self._arrange_columns()
            self._unsorted = True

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
            return
        if row != index.row():
            self._stop_adding()
        if columns and 0 <= row < len(self._points.order):
            self._type_in(row, columns[place])

    def _type_in(self, row: int, column: int) -> None:
        self.setCurrentIndex(index := self._points.index(row, column))
        self.edit(index)

    def _fit_columns(self) -> None:
        """Columns only ever widen, so that they keep still during edits."""
        self._fitted = True
        measure = self.fontMetrics().horizontalAdvance
        for section in self._points.shown:
            column = self._points.columns[section]
            title, _ = column.header()
            title_width = max(map(measure, title.split("\n")))
            text = max(map(measure, column.longest_texts()), default=0)
            text += self.iconSize().width() + 6 if column.has_mark else 0
            needed = max(text, title_width) + round(_PADDING * self._workspace.magnification)
            self.setColumnWidth(section, max(self.columnWidth(section), needed))
        self.updateGeometries()  # the header may have more lines, or fewer

    def _arrange_columns(self) -> None:
        header = self.horizontalHeader()
        shown = self._points.shown
        for section in range(header.count()):
            header.setSectionHidden(section, section not in shown)
        for place, section in enumerate(shown):
            header.moveSection(header.visualIndex(section), place)

    def _sort_unless_typing(self) -> None:
        """Sorting would close the editor, so it waits until that has closed by itself."""
        if self._unsorted and self.state() != QTableView.State.EditingState:
            self._unsorted = False
            self._points.sort(*self._points.sorting)

    def _select_points(self) -> None:
        if not self._selecting:
            self._selecting = True
            ranges = self.selectionModel().selection()
            parts = [self._points.order[part.top() : part.bottom() + 1] for part in ranges]  # type: ignore[attr-defined]
            rows = np.unique(np.concatenate([self._points.order[:0], *parts]))
            self._workspace.select(rows[rows < len(self._points.document.X)])  # not a blank row
            if len(rows) and self._workspace.shows_triangle:  # it may be a row to classify
                self._workspace.change_look(row=int(rows[0]))
            self._selecting = False

    def _follow_selection(self) -> None:
        self._points.mark_selection()
        if not self._selecting:
            self._selecting = True
            self.clearSelection()
            self._selecting = False
            if self.isVisible() and len(places := self._points.selected_places()):
                self.scrollTo(self._points.index(int(places[0]), self.columnAt(1)))
