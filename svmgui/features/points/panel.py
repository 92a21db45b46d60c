"""The Points tab: one machine's numbers, and what it makes of every point."""

import math
import re
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from svmgui.core.scaling import Scaling
from svmgui.document.document import MIXED_AXES
from svmgui.document.fit import Fit
from svmgui.exports.latex import LatexTable, Maths, Statement, latex_of
from svmgui.features.points.columns import DETAILS, rows_text
from svmgui.features.points.rows import answers_of, answers_text
from svmgui.features.points.table import PointTable, PointView
from svmgui.features.points.working import (
    MachineFacts,
    MachineFigures,
    formula_lines,
    report_on,
)
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import bind, button, column, holder, label, row, steady_label
from svmgui.gui.widgets.offer import FigureOffer, offer_table
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.widgets.plot import GRAB_DISTANCE
from svmgui.plot.paper.plate import MOST_ROWS, Legend, omitted, plate_of
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, later, plural, tr

_ADDING = later("Add a point of the current class by typing its coordinates.")
_INVITATION = later(
    "Select a point, or point at one, to see how its α goes with its place (the KKT condition)."
)
_ROWS = later(
    "Rows to classify come first, and then the mistakes (✗). Click a row, and the "
    "Explain tab says why it gets its class. Open a duel to see α, the margins and "
    "the slack."
)


class PointsPanel(Panel):
    """The picked machine's numbers above the table of points, and one point's case below."""

    needs_training_points = False
    needs_one_plane = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        workspace = self.workspace
        self.figures = MachineFigures(self)
        self.case = steady_label(3)  # its lines are kept free, so that the table stays still
        self.model = PointTable(self.workspace)
        self.table = PointView(self.workspace, self.model)
        self.table.installEventFilter(self)
        self.table.viewport().installEventFilter(self)
        # Under the triangle it has the rows' answers.
        self._facts: Late[MachineFacts | Floats] = Late(self, self.workspace, self._draw)
        self._copying = Runner(self)
        self.add = button(tr("+ Add a row"), self._add, tr(_ADDING), link=True)
        self.copy = button(
            tr("Copy as CSV"),
            self._copy,
            tr("Copy the selected rows with every digit. If none is selected, copy them all."),
            link=True,
        )
        self.copy_formula = button(
            tr("Copy formula"),
            lambda: QApplication.clipboard().setText(self._exact_formula),
            tr("Copy the formula as a Python expression, with every digit."),
            link=True,
        )
        self.classified = ClassifiedLine(self, results)
        name = tr("Table of points")
        offer = offer_table(self.table, workspace, name, lambda: self._report, self._table)
        links = holder(row(self.add, None, self.copy, offer.button))
        parts = (self.classified, self.figures, self.table, self.case, links)
        self.setLayout(column(*parts, margin=10))
        leave_out(workspace, links, self.classified)
        for part in (self.figures, self.add):
            bind(workspace, part, visible=lambda: not workspace.shows_triangle)
        bind(workspace, self.copy_formula, enabled=lambda: self._exact_formula)
        bind(
            workspace,
            self.add,
            enabled=lambda: workspace.editable and workspace.document.can_place_points,
            tip=lambda: tr(_ADDING if workspace.document.can_place_points else MIXED_AXES),
        )
        working = FigureOffer(
            self.figures,
            workspace,
            tr("The classifier"),
            lambda: self._report,
            lambda: plate_of(*self._machine()),
            self._machine_latex,
            corner=None,
        )
        self.figures.add_to_working(holder(row(self.copy_formula, None, working.button)))
        workspace.presentation_changed.connect(self._start_afresh)
        workspace.opened.connect(self._start_afresh)
        workspace.selection_changed.connect(self._show_case)
        workspace.probe_moved.connect(self._show_case)
        self.model.moved.connect(self._reveal)
        self.table.row_wanted.connect(self._add)
        self._start_afresh()

    @property
    def _report(self) -> MachineFacts | None:
        return self._facts.value if isinstance(self._facts.value, MachineFacts) else None

    @property
    def _exact_formula(self) -> str:
        return (self._report and self._report.exact_formula) or ""

    def subject(self, fit: Fit) -> object:
        """The numbers are also those of one machine. The triangle's rows tell of the folds."""
        has_folds = fit.document.has_duels and self.results.validation is not None
        return super().subject(fit), self.machine, has_folds

    def compute_for(self, fit: Fit) -> None:
        """Measure every point that the picked machine learns from, or an opened model's own."""
        if fit.document.has_duels:
            self._facts.start(partial(answers_of, fit, self.results.validation))
        else:
            self._facts.start(partial(report_on, fit, self.machine))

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

    def _draw(self) -> None:
        """Without a report the points stay, and can be edited, with no measures beside them."""
        if report := self._report:
            self.table.show_measures(report.fit.document, report.measures)
            self.figures.show_report(report)
        elif isinstance(answers := self._facts.value, np.ndarray):
            self.table.show_measures(self.workspace.document, answers)
        elif not self._facts.is_working:  # or else it has just been cleared
            self.figures.clear(self._facts.refusal)
            self.table.show_points(awaits_measures=not self._facts.refusal)
        self._show_case()

    def _show_case(self) -> None:
        """Write out the KKT condition at the point that the user picks."""
        report = self._report
        if self.workspace.shows_triangle:
            self.case.setEnabled(False)
            self.case.setText(self._facts.refusal or tr(_ROWS))
            return
        if not (report and report.inspection and report.fit.document is self.workspace.document):
            self.case.clear()
            return
        row = self._picked_row()
        self.case.setEnabled(row is not None)
        invitation = "" if self.workspace.presenting else tr(_INVITATION)
        text = invitation if row is None else report.case_at(row)
        self.case.setText(re.sub(r" ([=<≤≥]) ", "\xa0\\1\xa0", text))  # a relation stays whole

    def _picked_row(self) -> int | None:
        """The one selected point, or else the point under the probe."""
        workspace = self.workspace
        if len(workspace.selection) == 1:
            return int(workspace.selection[0])
        if not (workspace.probe and self.isVisible() and (order := self.results.order())):
            return None
        x, y = order.viewport.to_pixels(workspace.document.X)
        probe_x, probe_y = order.viewport.to_pixels(np.array([workspace.probe]))
        distances = np.hypot(x - probe_x, y - probe_y)
        return int(distances.argmin()) if distances.min() < GRAB_DISTANCE else None

    def _add(self) -> None:
        document = self.workspace.document
        place = np.array([_round_middle(document.scaling)])
        try:
            self.table.type_new_row(document.added(place, self.workspace.current_class))
        except SvmguiError as error:
            self.workspace.tell(str(error), refusal=True)

    def _reveal(self, row: int) -> None:
        """Fit the view to the data if this point of the document is out of sight."""
        order = self.results.order()
        view = order.viewport.box() if order else self.workspace.box
        x, y = self.workspace.document.X[row]
        if abs(x - view.x) > 0.49 * view.width or abs(y - view.y) > 0.49 * view.height:
            self.workspace.fit_to_data()

    def _wanted_places(self) -> Ints:
        """The table's selected rows, or else all of them."""
        places = self.model.selected_places()
        return places if len(self.workspace.selection) else np.arange(len(self.model.order))

    def _legend(self, title: str) -> Legend:
        """A legend that states the picked machine's signs and units."""
        assert self._report is not None
        fit = self._report.fit
        positive, _ = fit.model.machines.sides[self.machine]
        caption = tr("y = +1 is class {name}.", name=fit.infos[positive].name)
        if fit.model.scaling != Scaling():
            caption = joined(caption, tr("w, b, α and the margins are in standardised units."))
        return Legend(self.titled(title, fit), caption=caption)

    def _table(self) -> tuple[Legend, LatexTable]:
        """The wanted rows, with each point's ID, place, class and measures."""
        model, places = self.model, self._wanted_places()
        columns = [model.columns[k] for k in model.shown if k < DETAILS or model.columns[k].is_id]
        rows = [[each.latex(row) for each in columns] for row in model.order[places[:MOST_ROWS]]]
        table = LatexTable([each.title for each in columns], rows, omitted(len(places)))
        title = tr("The selected points") if len(self.workspace.selection) else tr("The points")
        return self._legend(title), table

    def _machine(self) -> tuple[Legend, list[str]]:
        """The picked machine's whole formula, its numbers and their working."""
        report = self._report
        assert report is not None
        formula, meanings = formula_lines(report.fit, self.machine)
        working = map(Statement, [*report.summary.splitlines(), *report.sums, *report.remarks])
        lines = [line for line in [Maths(formula), meanings, *working] if line]
        return self._legend(tr("The classifier")), lines

    def _machine_latex(self) -> str:
        legend, lines = self._machine()
        return latex_of(legend.title, [*lines, legend.caption])

    def _copy(self) -> None:
        document, rows = self.model.document, self.model.order[self._wanted_places()]
        rows = rows[rows < len(document.X)]  # the rows to classify are saved with all their cells

        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.workspace.tell(
                plural("Copied {count:,} row.", "Copied {count:,} rows.", len(rows))
            )

        text_of = answers_text if document.has_duels else rows_text
        write = partial(text_of, document, self.model.measures, rows)
        self._copying.run(lambda watch: write(), copied)


class ClassifiedLine(QWidget):
    """A line on the rows to classify, which is in sight only while the document has some."""

    def __init__(self, parent: QWidget, results: Results) -> None:
        super().__init__(parent)
        self._results = results
        workspace = results.workspace
        self.summary = label(kind="note")
        self.save = button(
            tr("Save the classified rows…"),
            workspace.classified_wanted.emit,
            tr("Save each row in full, with its predicted class and probabilities."),
            link=True,
        )
        self.clear = button(
            tr("Clear"),
            workspace.clear_unlabelled,
            tr("Take the rows with no label off the plot."),
            link=True,
        )
        self.setLayout(column(self.summary, row(self.save, None, self.clear), spacing=2))
        bind(workspace, self, visible=lambda: workspace.document.unlabelled is not None)
        bind(workspace, self.summary, text=self._summary)

    def _summary(self) -> str:
        rows = self._results.workspace.document.unlabelled
        fit = self._results.fit
        if fit and fit.classified and fit.document.unlabelled is rows:
            return tr("{statement}.", statement=fit.classified.summary())
        return tr("Rows with no label: {count:,}.", count=len(rows)) if rows else ""


def _round_middle(scaling: Scaling) -> list[float]:
    """The middle of the points, to about a tenth of their spread: a short number to type over."""
    return [
        round(float(mean), 1 - math.floor(math.log10(scale))) + 0.0
        for mean, scale in zip(scaling.mean, scaling.scale, strict=True)
    ]
