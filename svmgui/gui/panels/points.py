"""The Points tab: one machine's numbers, and what it makes of every point."""

import math
import re

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from svmgui.analysis.formula import formula, scaled_weights
from svmgui.analysis.inspection import Inspection, inspect
from svmgui.core.scaling import Scaling
from svmgui.core.strategies import WESTON_WATKINS
from svmgui.core.training import Dataset
from svmgui.core.watch import Watch
from svmgui.gui.drawing.key import small_font
from svmgui.gui.panels.panel import MachineChoice, Panel
from svmgui.gui.panels.point_table import PointTable
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets import button, column, label, row
from svmgui.picture.scene import Fit

_LONGEST_FORMULA = 260


class PointsPanel(Panel):
    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.machines = MachineChoice(self)
        self.summary, self.formula = label(), label()
        for text in (self.summary, self.formula):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.model, self.table = PointTable(self.workspace), QTableView()
        self._set_up_table()
        self._exact_formula = ""
        self._selecting = False
        self._copying = Runner(self)
        self.add = button(
            "+ Add a row", self._add, "A point of the picked class, to type in.", link=True
        )
        self.copy = button(
            "Copy as CSV",
            lambda: self._copy(self.model.order),
            "Every row, with every digit.",
            link=True,
        )
        self.copy_formula = button(
            "Copy formula",
            lambda: QApplication.clipboard().setText(self._exact_formula),
            "As a Python expression, with every digit.",
            link=True,
        )
        self.setLayout(
            column(
                row(label("Machine", wrap=False), self.machines),
                self.summary,
                self.formula,
                self.table,
                row(self.add, None, self.copy, self.copy_formula),
                margin=10,
            )
        )
        self.workspace.selection_changed.connect(self._follow_selection)

    def subject(self, fit: Fit) -> object:
        return super().subject(fit), self.machine

    def clear(self, reason: str) -> None:
        self.machines.refresh()
        self.model.show(self.workspace.document, None)
        self.summary.setEnabled(bool(reason))
        self.formula.setEnabled(False)
        self.copy_formula.setEnabled(False)
        if reason:
            self.summary.setText(reason)
            self.formula.hide()

    def compute(self, fit: Fit, data: Dataset) -> None:
        m = self.machine

        def work(watch: Watch) -> tuple[Inspection, str | None, str | None]:
            return (
                inspect(fit.model, data, m, watch),
                formula(fit.model, m),
                formula(fit.model, m, exact=True),
            )

        self.runner.run(work, lambda result: self._show(fit, m, *result), self.clear)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the table, Ctrl+C copies the selected rows and not the picture."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                order = self.model.order
                chosen = order[np.isin(order, self.workspace.selection)]
                self._copy(chosen if len(chosen) else order)
            return True
        return False

    def _set_up_table(self) -> None:
        table = self.table
        table.setAccessibleName("Points")
        table.setFont(small_font())
        table.setModel(self.model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.verticalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(20)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)  # which would ask every row whether it is selected
        header.setDefaultSectionSize(50)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.resizeSection(7, 66)
        header.resizeSection(8, 120)
        table.setSortingEnabled(True)
        table.installEventFilter(self)
        table.selectionModel().selectionChanged.connect(self._select_points)

    def _show(
        self, fit: Fit, m: int, inspection: Inspection, written: str | None, exact: str | None
    ) -> None:
        self.model.show(fit.document, inspection)
        model, norm = fit.model, inspection.norm
        scaled = "" if model.scaling == Scaling() else " (scaled)"
        width = "width" if model.settings.loss == "hinge" else "2/‖w‖"
        if math.isnan(norm):
            geometry = "This kernel makes ‖w‖² negative: there is no margin."
        else:
            geometry = f"‖w‖ = {norm:.5g},  {width} = {2 / norm if norm else math.inf:.5g}{scaled}"
        whole = "Whole problem: " if model.rule.kind == WESTON_WATKINS else ""
        gap = inspection.primal - inspection.dual
        offset, weights = f"b = {model.machines.bias[m]:.5g}", scaled_weights(model, m)
        linear = model.settings.kernel == "linear"
        if linear and weights is not None:
            offset = f"w = ({weights[1, 0]:.5g}, {weights[0, 1]:.5g}),  {offset}"
        lines = [
            f"y = +1 is {fit.infos[model.machines.sides[m, 0]].name}",
            offset + scaled,
            geometry,
            f"{whole}primal {inspection.primal:.6g},  dual {inspection.dual:.6g}",
            f"gap {gap if abs(gap) > 1e-11 * abs(inspection.primal) else 0:.2g}",
        ]
        if linear and model.settings.loss == "hinge" and np.sum(inspection.roles == 1) > 3:
            lines.append(
                "Over three points are on the margins, so other α may give the same w and b."
            )
        self.summary.setText("\n".join(lines).replace(" -", " −").replace("(-", "(−"))
        self._exact_formula = exact or ""
        if written:
            cut = (
                written
                if len(written) < _LONGEST_FORMULA
                else written[:_LONGEST_FORMULA].rsplit(" ", 1)[0] + " …"
            )
            self.formula.setText("f(x, y) = " + re.sub(r" (?![+−] )", "\xa0", cut))
        self.formula.setVisible(bool(written))
        for widget in (self.summary, self.formula, self.copy_formula):
            widget.setEnabled(widget is self.summary or bool(written))

    def _add(self) -> None:
        workspace = self.workspace
        place = np.array([workspace.document.scaling.mean])
        if workspace.edit(lambda document: document.added(place, workspace.current_class)):
            self.table.setCurrentIndex(index := self.model.index(len(workspace.document.X) - 1, 0))
            self.table.edit(index)

    def _copy(self, rows: np.ndarray) -> None:
        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.workspace.tell(f"Copied {len(rows):,} rows.")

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
        if not self._selecting and self.isVisible():
            self._selecting = True
            self.table.clearSelection()
            self._selecting = False
            if len(shown := np.flatnonzero(np.isin(self.model.order, self.workspace.selection))):
                self.table.scrollTo(self.model.index(int(shown[0]), self.table.columnAt(1)))
