"""The Points tab: one machine's numbers, and what it makes of every point."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.document import MIXED_AXES
from svmgui.document.fit import Fit
from svmgui.drawing.paper.plate import Legend
from svmgui.drawing.paper.typeset import text_plate
from svmgui.formats.latex import LatexTable, latex_of
from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.tabs.point_list.case import PointCase
from svmgui.gui.tabs.point_list.classified import ClassifiedLine
from svmgui.gui.tabs.point_list.figures import MachineFigures
from svmgui.gui.tabs.point_list.on_paper import legend_of, machine_lines, points_table
from svmgui.gui.tabs.point_list.report import MachineFacts, report_on
from svmgui.gui.tabs.point_list.table import PointTable
from svmgui.gui.tabs.point_list.view import PointView
from svmgui.gui.widgets.basics import button, column, holder, row
from svmgui.gui.widgets.figures.offer import FigureOffer, offer_table
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import Panel
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import later, plural, tr

_ADDING = later("A point of the picked class, to type in.")


class PointsPanel(Panel):
    """Its table and the canvas share one selection."""

    needs_training_points = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.figures = MachineFigures(self)
        self.case = PointCase(results)
        self.model = PointTable(self.workspace)
        self.table = PointView(self.workspace, self.model)
        self.table.installEventFilter(self)
        self.table.viewport().installEventFilter(self)
        self._exact_formula = ""
        self._report: MachineFacts | None = None
        self._copying = Runner(self)
        self.add = button(tr("+ Add a row"), self._add, tr(_ADDING), link=True)
        self.copy = button(
            tr("Copy as CSV"),
            self._copy,
            tr("The selected rows, or else all of them, with every digit."),
            link=True,
        )
        self.copy_formula = button(
            tr("Copy formula"),
            lambda: QApplication.clipboard().setText(self._exact_formula),
            tr("As a Python expression with every digit, in the axes' names or else x1 and x2."),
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
        self.workspace.presentation_changed.connect(self._start_afresh)
        offer_table(
            self.table, self.workspace, tr("Table of points"), lambda: self._report, self._table
        )
        FigureOffer(
            self.figures,
            self.workspace,
            tr("The machine"),
            lambda: self._report,
            lambda: text_plate(*self._machine()),
            self._machine_latex,
        )
        self.workspace.opened.connect(self._start_afresh)
        self.model.moved.connect(self._reveal)
        self.table.row_wanted.connect(self._add)
        self._start_afresh()

    def subject(self, fit: Fit) -> object:
        """The numbers are also those of one machine."""
        return super().subject(fit), self.machine

    def clear(self, reason: str) -> None:
        """The points stay, and can be edited, with no measures beside them."""
        self._report = None
        self.figures.clear(reason)
        self.case.show_report(None)
        self.table.show_points(awaits_measures=not reason)
        self.copy_formula.setEnabled(False)
        is_mixed = not self.workspace.document.can_place_points
        self.add.setEnabled(self.workspace.editable and not is_mixed)
        self.add.setToolTip(tr(MIXED_AXES if is_mixed else _ADDING))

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

    def _start_afresh(self) -> None:
        self.table.start_afresh()
        self.forget()
        self.refresh()

    def _measure(self, fit: Fit) -> None:
        self.runner.run(partial(report_on, fit, self.machine), partial(self._show, fit), self.clear)

    def _show(self, fit: Fit, report: MachineFacts) -> None:
        self.table.show_measures(fit.document, report.measures)
        self._report = report
        self.figures.show_report(report)
        self.case.show_report(report)
        self._exact_formula = report.exact_formula or ""
        self.copy_formula.setEnabled(bool(self._exact_formula))

    def _add(self) -> None:
        workspace = self.workspace
        place = np.array([_round_middle(workspace.document.scaling)])
        if workspace.edit(lambda document: document.added(place, workspace.current_class)):
            self._reveal(len(workspace.document.X) - 1)
            self.table.type_new_row()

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

    def _table(self) -> tuple[Legend, LatexTable]:
        title = tr("The selected points") if len(self.workspace.selection) else tr("The points")
        return self._legend(title), points_table(self.model, self._wanted_places())

    def _machine(self) -> tuple[Legend, list[str]]:
        assert self._report is not None
        return self._legend(tr("The machine")), machine_lines(self._report, self.machine)

    def _machine_latex(self) -> str:
        legend, lines = self._machine()
        return latex_of(legend.title, [*lines, legend.caption])

    def _copy(self) -> None:
        rows = self.model.order[self._wanted_places()]

        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.workspace.tell(
                plural("Copied {count:,} row.", "Copied {count:,} rows.", len(rows))
            )

        write = self.model.csv_writer(rows)
        self._copying.run(lambda watch: write(), copied)


def _round_middle(scaling: Scaling) -> list[float]:
    """The middle of the points, to about a tenth of their spread: a short number to type over."""
    return [
        round(float(mean), 1 - math.floor(math.log10(scale))) + 0.0
        for mean, scale in zip(scaling.mean, scaling.scale, strict=True)
    ]
