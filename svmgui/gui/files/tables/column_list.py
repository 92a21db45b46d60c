"""The chooser's list of columns, each with a tick box and one for its logarithm."""

from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from svmgui.document.tables.offers import Wishes
from svmgui.drawing.basics.theme import Theme
from svmgui.formats.tables.choice import Candidate
from svmgui.runtime.language import later, tr

_NAME = 0
_LOG = 1
_LOG_WIDTH = 26
_ROW_HEIGHT = 25
_NO_LOG = later("It has no logarithm: some of its values are not positive.")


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
