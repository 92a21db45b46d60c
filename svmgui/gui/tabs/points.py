"""The Points tab: one machine's numbers, and what it makes of every point."""

import math
import re

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from svmgui.analysis.formula import formula, scaled_weights
from svmgui.analysis.inspection import Inspection, inspect
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.drawing.key import small_font
from svmgui.gui.state.results import Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.tabs.point_table import CLASS, PointTable
from svmgui.gui.widgets.basics import button, column, label, row
from svmgui.gui.widgets.panel import MachineChoice, Panel
from svmgui.runtime.watch import Watch

_LONGEST_FORMULA = 260
_PADDING = 10  # round a cell's text
_ICON = 12
_LONGEST_TITLE = 50  # so that long column names leave α in sight


class PointsPanel(Panel):
    """Its table and the canvas share one selection."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.machines = MachineChoice(self)
        self.summary = label()
        self.formula = label()
        for text in (self.summary, self.formula):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.model = PointTable(self.workspace)
        self.table = QTableView()
        self._set_up_table()
        self._exact_formula = ""
        self._selecting = False
        self._fitted = False  # the columns, to this file
        self._copying = Runner(self)
        self.add = button(
            "+ Add a row", self._add, "A point of the picked class, to type in.", link=True
        )
        self.copy = button(
            "Copy as CSV",
            self._copy,
            "The selected rows, or else all of them, with every digit.",
            link=True,
        )
        self.copy_formula = button(
            "Copy formula",
            lambda: QApplication.clipboard().setText(self._exact_formula),
            "As a Python expression, with every digit.",
            link=True,
        )
        choice = row(label("Machine", wrap=False), self.machines)
        choice.setStretchFactor(self.machines, 1)
        self.setLayout(
            column(
                choice,
                self.summary,
                self.formula,
                self.table,
                row(self.add, None, self.copy, self.copy_formula),
                margin=10,
            )
        )
        self.workspace.selection_changed.connect(self._follow_selection)
        self.workspace.opened.connect(self._start_afresh)
        self.model.moved.connect(self._reveal)

    def subject(self, fit: Fit) -> object:
        """The numbers are also those of one machine."""
        return super().subject(fit), self.machine

    def clear(self, reason: str) -> None:
        """The points stay, and can be edited, with no measures beside them."""
        self.machines.refresh()
        self.model.show(self.workspace.document, None)
        for section in range(self.model.columnCount()):
            self.table.setColumnHidden(section, not self.model.has_column(section))
        if reason or not self._fitted:  # otherwise after the fit, and not at every step of a drag
            self._fit_columns()
        self.summary.setEnabled(bool(reason))
        self.formula.setEnabled(False)
        self.copy_formula.setEnabled(False)
        self.add.setEnabled(self.workspace.editable)
        if reason:
            self.summary.setText(reason)
            self.formula.hide()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Measure every point that the picked machine learns from."""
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
                self._copy()
            return True
        return False

    def _set_up_table(self) -> None:
        table = self.table
        table.setAccessibleName("Points")
        table.setFont(small_font())
        table.setModel(self.model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.setIconSize(QSize(_ICON, _ICON))
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.verticalHeader().hide()
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(20)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)  # which would ask every row whether it is selected
        header.setDefaultSectionSize(40)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.installEventFilter(self)
        table.selectionModel().selectionChanged.connect(self._select_points)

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
        for section in range(self.model.columnCount()):
            if self.model.has_column(section):
                title = self.model.headerData(section, Qt.Orientation.Horizontal)
                text = max(map(measure, self.model.longest_texts(section)), default=0)
                text += _ICON + 6 if section == CLASS else 0
                needed = max(text, min(measure(title), _LONGEST_TITLE)) + _PADDING
                table.setColumnWidth(section, max(table.columnWidth(section), needed))

    def _show(
        self, fit: Fit, m: int, inspection: Inspection, written: str | None, exact: str | None
    ) -> None:
        self.model.show(fit.document, inspection)
        self._fit_columns()
        self.summary.setText(_summary(fit, m, inspection))
        self._exact_formula = exact or ""
        if written:
            cut = (
                written
                if len(written) < _LONGEST_FORMULA
                else written[:_LONGEST_FORMULA].rsplit(" ", 1)[0] + " …"
            )
            name = "score" if fit.model.strategy.is_joint else "f"
            self.formula.setText(f"{name}(x, y) = " + re.sub(r" (?![+−] )", "\xa0", cut))
        self.formula.setVisible(bool(written))
        for widget in (self.summary, self.formula, self.copy_formula):
            widget.setEnabled(widget is self.summary or bool(written))

    def _add(self) -> None:
        workspace = self.workspace
        place = np.array([workspace.document.scaling.mean])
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

    def _copy(self) -> None:
        rows = self.model.order
        if len(self.workspace.selection):
            rows = rows[np.isin(rows, self.workspace.selection)]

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


def _summary(fit: Fit, m: int, inspection: Inspection) -> str:
    model = fit.model
    norm = inspection.norm
    joint = model.strategy.is_joint
    linear = model.settings.kernel_info.is_linear
    scaled = "" if model.scaling == Scaling() else " (scaled)"
    offset = f"b = {model.machines.bias[m]:.5g}"
    weights = scaled_weights(model, m)
    if linear and weights is not None:
        offset = f"w = ({weights[1, 0]:.5g}, {weights[0, 1]:.5g}),  {offset}"
    if math.isnan(norm):
        geometry = "This kernel makes ‖w‖² negative: there is no margin."
    elif joint:  # one score has no margin of its own
        geometry = f"‖w‖ = {norm:.5g}{scaled},  duel = (score − other) / 2"
    else:
        width = "width" if model.has_support_vectors else "2/‖w‖"
        geometry = f"‖w‖ = {norm:.5g},  {width} = {2 / norm if norm else math.inf:.5g}{scaled}"
    whole = "Whole problem: " if joint else ""
    gap = inspection.primal - inspection.dual
    lines = [
        offset + scaled,
        geometry,
        f"{whole}primal {inspection.primal:.6g},  dual {inspection.dual:.6g}",
        f"gap {gap if abs(gap) > 1e-11 * abs(inspection.primal) else 0:.2g}",
    ]
    if linear and model.has_support_vectors and np.sum(inspection.roles == 1) > 3:
        lines.append("Over three points are on the margins, so other α may give the same w and b.")
    figures = "\n".join(lines).replace(" -", " −").replace("(-", "(−")
    return f"y = +1 is {fit.infos[model.machines.sides[m, 0]].name}\n{figures}"
