"""The Points tab: one machine's numbers, and what it makes of every point."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QStyledItemDelegate, QTableView, QWidget

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.document import MIXED_AXES
from svmgui.document.fit import Fit
from svmgui.drawing.basics.text import small_font
from svmgui.drawing.paper.plate import Legend
from svmgui.drawing.paper.typeset import text_plate
from svmgui.formats.latex import Table, latex_of
from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.tabs.point_list.case import PointCase
from svmgui.gui.tabs.point_list.classified import ClassifiedLine
from svmgui.gui.tabs.point_list.figures import MachineFigures
from svmgui.gui.tabs.point_list.on_paper import legend_of, machine_lines, points_table
from svmgui.gui.tabs.point_list.report import Report, report_on
from svmgui.gui.tabs.point_list.table import LABEL, Index, PointTable
from svmgui.gui.widgets.basics import button, column, holder, row
from svmgui.gui.widgets.figures.offer import Offer, offer_table
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import Panel
from svmgui.runtime.arrays import Ints

_ADDING = "A point of the picked class, to type in."
_PADDING = 7  # round a cell's text
_ICON = 12
_ROW = 20
_LEAST_HEIGHT = 160  # of the table


class _SteadyEditors(QStyledItemDelegate):
    """Fills an editor once. Qt would do so at every refit, over the selection and what is typed."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)


class PointsPanel(Panel):
    """Its table and the canvas share one selection."""

    needs_training_points = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.figures = MachineFigures(self)
        self.case = PointCase(results)
        self.model = PointTable(self.workspace)
        self.table = QTableView()
        self._set_up_table()
        self._exact_formula = ""
        self._report: Report | None = None
        self._selecting = False
        self._unsorted = False  # new measures have come since the last sort
        self._fitted = False  # the columns, to this file
        self._copying = Runner(self)
        self.add = button("+ Add a row", self._add, _ADDING, link=True)
        self.copy = button(
            "Copy as CSV",
            self._copy,
            "The selected rows, or else all of them, with every digit.",
            link=True,
        )
        self.copy_formula = button(
            "Copy formula",
            lambda: QApplication.clipboard().setText(self._exact_formula),
            "As a Python expression with every digit, in the axes' names or else x1 and x2.",
            link=True,
        )
        self.classified = ClassifiedLine(self, results)
        links = holder(row(self.add, None, self.copy, self.copy_formula))
        self.setLayout(
            column(
                self.figures,
                self.table,
                self.case,
                links,
                self.classified,
                margin=10,
            )
        )
        leave_out(self.workspace, links, self.classified)
        self.workspace.presentation_changed.connect(self._fit_to_type)
        offer_table(
            self.table, self.workspace, "Table of points", lambda: self._report, self._table
        )
        Offer(
            self.figures,
            self.workspace,
            "The machine",
            lambda: self._report,
            lambda: text_plate(*self._machine()),
            self._machine_latex,
        )
        self.workspace.selection_changed.connect(self._follow_selection)
        self.workspace.opened.connect(self._start_afresh)
        self.model.moved.connect(self._reveal)
        self._fit_to_type()

    def subject(self, fit: Fit) -> object:
        """The numbers are also those of one machine."""
        return super().subject(fit), self.machine

    def clear(self, reason: str) -> None:
        """The points stay, and can be edited, with no measures beside them."""
        self._report = None
        self.figures.clear(reason)
        self.case.show_report(None)
        self.model.show(self.workspace.document, None)
        self._arrange_columns()
        if reason or not self._fitted:  # otherwise after the fit, and not at every step of a drag
            self._fit_columns()
        self.copy_formula.setEnabled(False)
        is_mixed = not self.workspace.document.can_place_points
        self.add.setEnabled(self.workspace.editable and not is_mixed)
        self.add.setToolTip(MIXED_AXES if is_mixed else _ADDING)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Measure every point that the picked machine learns from."""
        self._measure(fit)

    def compute_for_opened_model(self, fit: Fit) -> None:
        """Find α and f, which need no training points."""
        self._measure(fit)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the table, Ctrl+C copies the selected rows and not the picture.

        A right click selects nothing, or its menu would offer that one row.
        """
        if isinstance(event, QMouseEvent):
            return event.button() == Qt.MouseButton.RightButton
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self._copy()
            return True
        return False

    def _set_up_table(self) -> None:
        table = self.table
        table.setObjectName("points")
        table.setAccessibleName("Points")
        table.setFont(small_font())
        table.setModel(self.model)
        table.setItemDelegate(editors := _SteadyEditors(table))
        editors.closeEditor.connect(self._sort_unless_typing, Qt.ConnectionType.QueuedConnection)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setMinimumHeight(_LEAST_HEIGHT)
        table.verticalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        header.setHighlightSections(False)  # which would ask every row whether it is selected
        header.setDefaultSectionSize(40)
        header.setFont(small_font())
        header.setTextElideMode(Qt.TextElideMode.ElideNone)  # Qt would drop all later lines too
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)  # back to the support vectors first
        table.setSortingEnabled(True)
        table.installEventFilter(self)
        table.viewport().installEventFilter(self)
        table.selectionModel().selectionChanged.connect(self._select_points)

    def _fit_to_type(self) -> None:
        scale = self.workspace.magnification
        self.table.setIconSize(QSize(_ICON, _ICON) * min(scale, 4 / 3))
        rows = self.table.verticalHeader()
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(round(_ROW * (scale + 1) / 2))
        self.table.horizontalHeader().setStretchLastSection(self.workspace.presenting)
        self._start_afresh()

    def _start_afresh(self) -> None:
        """Nothing of the last file stays: no highlight, open editor or widened column."""
        self.table.reset()
        self.table.scrollToTop()
        header = self.table.horizontalHeader()
        for section in range(header.count()):
            header.resizeSection(section, header.defaultSectionSize())
        self._fitted = False
        self.forget()
        self.refresh()

    def _fit_columns(self) -> None:
        """They only ever widen, so that they keep still during edits."""
        self._fitted = True
        table = self.table
        measure = self.table.fontMetrics().horizontalAdvance
        for section in self.model.shown_columns():
            title = self.model.headerData(section, Qt.Orientation.Horizontal)
            title_width = max(map(measure, title.split("\n")))
            text = max(map(measure, self.model.longest_texts(section)), default=0)
            text += table.iconSize().width() + 6 if section == LABEL else 0
            needed = max(text, title_width) + round(_PADDING * self.workspace.magnification)
            table.setColumnWidth(section, max(table.columnWidth(section), needed))
        table.updateGeometries()  # the header may have more lines, or fewer

    def _arrange_columns(self) -> None:
        header = self.table.horizontalHeader()
        shown = self.model.shown_columns()
        for section in range(header.count()):
            header.setSectionHidden(section, section not in shown)
        for place, section in enumerate(shown):
            header.moveSection(header.visualIndex(section), place)

    def _measure(self, fit: Fit) -> None:
        self.runner.run(partial(report_on, fit, self.machine), partial(self._show, fit), self.clear)

    def _sort_unless_typing(self) -> None:
        """Sorting would close the editor, so it waits until that has closed by itself."""
        if self._unsorted and self.table.state() != QTableView.State.EditingState:
            self._unsorted = False
            self.model.sort_again()

    def _show(self, fit: Fit, report: Report) -> None:
        self.model.show(fit.document, report.measures)
        self._unsorted = True
        self._sort_unless_typing()
        self._fit_columns()
        self._report = report
        self.figures.show_report(report)
        self.case.show_report(report)
        self._exact_formula = report.exact_formula or ""
        self.copy_formula.setEnabled(bool(self._exact_formula))

    def _add(self) -> None:
        workspace = self.workspace
        place = np.array([_round_middle(workspace.document.scaling)])
        if workspace.edit(lambda document: document.added(place, workspace.current_class)):
            last = len(workspace.document.X) - 1
            self._reveal(last)
            self.table.setCurrentIndex(index := self.model.index(last, 0))
            self.table.edit(index)

    def _reveal(self, row: int) -> None:
        """Fit the view to the data if this point of the document is out of sight."""
        order = self.results.order()
        view = order.viewport.box() if order else self.workspace.box
        x, y = self.workspace.document.X[row]
        if abs(x - view.x) > 0.49 * view.width or abs(y - view.y) > 0.49 * view.height:
            self.workspace.fit_to_data()

    def _wanted_places(self) -> Ints:
        """The table's selected rows, or else all of them."""
        selection = self.workspace.selection
        return np.flatnonzero(np.isin(self.model.order, selection) | (len(selection) == 0))

    def _legend(self, title: str) -> Legend:
        assert self._report is not None
        return legend_of(self.titled(title, self._report.fit), self._report, self.machine)

    def _table(self) -> tuple[Legend, Table]:
        title = "The selected points" if len(self.workspace.selection) else "The points"
        return self._legend(title), points_table(self.model, self._wanted_places())

    def _machine(self) -> tuple[Legend, list[str]]:
        assert self._report is not None
        return self._legend("The machine"), machine_lines(self._report, self.machine)

    def _machine_latex(self) -> str:
        legend, lines = self._machine()
        return latex_of(legend.title, [*lines, legend.caption])

    def _copy(self) -> None:
        rows = self.model.order[self._wanted_places()]

        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.workspace.tell(
                "Copied 1 row." if len(rows) == 1 else f"Copied {len(rows):,} rows."
            )

        write = self.model.csv_writer(rows)
        self._copying.run(lambda watch: write(), copied)

    def _select_points(self) -> None:
        if not self._selecting:
            self._selecting = True
            ranges = self.table.selectionModel().selection()
            parts = [self.model.order[part.top() : part.bottom() + 1] for part in ranges]  # type: ignore[attr-defined]
            self.workspace.select(np.unique(np.concatenate([self.model.order[:0], *parts])))
            self._selecting = False

    def _follow_selection(self) -> None:
        self.model.mark_selection()
        if not self._selecting:
            self._selecting = True
            self.table.clearSelection()
            self._selecting = False
            if self.isVisible():
                self._scroll_to_selection()

    def _scroll_to_selection(self) -> None:
        if len(shown := np.flatnonzero(np.isin(self.model.order, self.workspace.selection))):
            self.table.scrollTo(self.model.index(int(shown[0]), self.table.columnAt(1)))


def _round_middle(scaling: Scaling) -> list[float]:
    """The middle of the points, to about a tenth of their spread: a short number to type over."""
    return [
        round(float(mean), 1 - math.floor(math.log10(scale))) + 0.0
        for mean, scale in zip(scaling.mean, scaling.scale, strict=True)
    ]
