"""The choice of a table's group, and the list of its columns with their tick boxes."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from svmgui.document.tables.offers import Wishes
from svmgui.drawing.basics.theme import Theme
from svmgui.formats.tables.choice import Candidate
from svmgui.formats.tables.table import Points, Table
from svmgui.gui.widgets.basics import Choice
from svmgui.runtime.language import later, tr, tr_in

_NAME = 0
_LOG = 1
_LOG_WIDTH = 26
_ROW_HEIGHT = 25
_NO_LOG = later("It has no logarithm: some of its values are not positive.")


class GroupChoice(Choice):
    """Picks the column that says which rows are of one subject. `chosen` gets its index or None."""

    def __init__(self, chosen: Callable[[int | None], object]) -> None:
        tip = tr(
            "Rows with the same value in this column, such as one patient's visits, are always "
            "tested together. The accuracy is then the one to expect on new subjects."
        )
        super().__init__(tr("Group column"), {}, chosen, tip)

    def show_group(self, table: Table, points: Points | None) -> None:
        """Offer the table's columns, and show the one that these points are grouped by."""
        self.offer({None: tr_in("group", "None"), **dict(enumerate(table.names))})
        if points and points.cells:
            name = points.cells.group_name
            self.show_value(table.names.index(name) if name in table.names else None)


class ColumnList(QTableWidget):
    """The signals carry a column of the table and its new tick, and come from the user only."""

    ticked = Signal(int, bool)
    logged = Signal(int, bool)

    def __init__(self, theme: Theme) -> None:
        super().__init__(0, 2)
        self._theme = theme
        self.candidates: list[Candidate] = []
        self.setFrameShape(QTableWidget.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setAccessibleName(tr("Columns, and their logarithms"))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.horizontalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(_LOG_WIDTH)
        self.horizontalHeader().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(_LOG, _LOG_WIDTH)
        self.itemChanged.connect(self._report)

    def show_columns(self, candidates: list[Candidate], wishes: Wishes) -> None:
        """The current cell and the scrolling stay as they are."""
        self.candidates = candidates
        self.blockSignals(True)
        self.setRowCount(len(candidates))
        for place, candidate in enumerate(candidates):
            remark = candidate.objection or (
                tr("gaps: {count:,}", count=candidate.gaps) if candidate.gaps else ""
            )
            text = f"{candidate.name}\n({remark})" if remark else candidate.name
            name = _tick_box(text, text, wishes.is_ticked(candidate))
            if not wishes.is_ticked(candidate):
                name.setForeground(QColor(self._theme.muted))
            tip = tr(_NO_LOG)
            if candidate.can_log:
                tip = tr("Use the logarithm of {name}.", name=candidate.name)
            log = _tick_box("", tip, wishes.is_logged(candidate))
            if not candidate.can_log:
                log.setFlags(Qt.ItemFlag.NoItemFlags)
                log.setData(Qt.ItemDataRole.CheckStateRole, None)
                log.setText(" –")
            self.setItem(place, _NAME, name)
            self.setItem(place, _LOG, log)
            self.setRowHeight(place, _ROW_HEIGHT + (self.fontMetrics().height() if remark else 0))
        self.blockSignals(False)

    def _report(self, item: QTableWidgetItem) -> None:
        signal = self.ticked if item.column() == _NAME else self.logged
        signal.emit(self.candidates[item.row()].column, item.checkState() == Qt.CheckState.Checked)


def _tick_box(text: str, tip: str, ticked: bool) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
    item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    item.setToolTip(f"<p>{escape(tip)}</p>".replace("\n", "<br>"))
    item.setData(Qt.ItemDataRole.AccessibleTextRole, tip)
    return item
