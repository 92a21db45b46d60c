"""The Points table on the screen: its columns' widths, its sorting and its selection."""

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from svmgui.document.document import Document
from svmgui.drawing.basics.text import line_height, small_font
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.tabs.point_list.columns import CLASS, LABEL
from svmgui.gui.tabs.point_list.table import Index, PointTable
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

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
