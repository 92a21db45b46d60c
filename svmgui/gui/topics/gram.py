"""The Gram matrix: all that a machine ever learns of its points."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter

from svmgui.analysis.teaching.gram import GramMatrix, gram_of
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.paper.plate import Legend
from svmgui.drawing.topics.gram import Cell, GramFigure
from svmgui.drawing.topics.heat import short_number
from svmgui.gui.state.results import Results
from svmgui.gui.state.workspace import NO_ROWS, Workspace
from svmgui.gui.topics.drawn import DrawnTopic, TopicPaper
from svmgui.gui.widgets.basics import Line
from svmgui.runtime.language import joined, plural, tr


class GramView(TopicPaper):
    """Frames the cell under the pointer."""

    pointed = Signal()
    paper_size = QSize(720, 420)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Gram matrix"), 300, 1.45)
        self.figure: GramFigure | None = None
        self.cell: Cell | None = None
        self.setMouseTracking(True)

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """With no frame."""
        assert self.figure is not None
        replace(self.figure, theme=theme, is_brief=False).draw(painter, size, None)

    def draw_on_screen(self, painter: QPainter) -> None:
        """The figure, if there is one."""
        if self.figure:
            self.figure.draw(painter, self.page, self.cell)

    def point_at(self, cell: Cell | None) -> None:
        """None is no cell."""
        self.cell = cell
        self.update()
        self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self.figure.cell_at(self.page, self.place_of(event)) if self.figure else None
        if cell != self.cell:
            self.point_at(cell)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.point_at(None)


class GramTopic(DrawnTopic):
    """The matrix and its eigenvalues. Pointing at a cell lights its two points on the canvas."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._fit: Fit | None = None
        self.view = GramView(self.workspace)
        self.reading = Line(kind="")
        self.view.pointed.connect(self._read_cell)
        self.lay_out(self.view, self.reading)
        self.workspace.presentation_changed.connect(self.refresh)

    def subject(self, fit: Fit) -> object:
        """A presentation has a briefer figure."""
        return super().subject(fit), self.workspace.presenting

    def clear(self, reason: str) -> None:
        super().clear(reason)
        self.view.figure = None
        self.view.legend = None
        self.view.point_at(None)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Find the matrix and its eigenvalues."""
        m = self.machine
        self.runner.run(lambda _: gram_of(fit.model, data, m), partial(self._show, fit), self.clear)

    def _show(self, fit: Fit, gram: GramMatrix) -> None:
        self._fit = fit
        workspace = self.workspace
        self.view.figure = GramFigure(gram, fit.infos, workspace.theme, workspace.presenting)
        self.view.point_at(None)
        values = gram.eigenvalues
        if negative := int((values < 0).sum()):
            facts = plural(
                "Not a kernel: {count} of the {total} eigenvalues is negative.",
                "Not a kernel: {count} of the {total} eigenvalues are negative.",
                negative,
                total=len(values),
            )
        else:
            facts = tr("No eigenvalue is negative. The rank is {rank}.", rank=(values > 0).sum())
        self.facts.setText(facts)
        cell = tr("Each cell is K of two points.")
        if fit.model.scaling != Scaling():
            cell = tr("Each cell is K of two standardised points.")
        rule = tr("Inner products never give a negative eigenvalue, on any points.")
        text = joined(cell, rule, gram.sample.note)
        self.text.setText(text)
        caption = joined(facts, text)
        self.view.legend = Legend(self.titled(tr("Gram matrix"), fit), caption=caption)

    def _read_cell(self) -> None:
        figure = self.view.figure
        cell = self.view.cell
        document = self._fit.document if self._fit else None
        if not (figure and cell and document and document.training):
            invites = figure and not self.workspace.printing
            self.reading.setText(tr("Point at a cell to see its two points.") if invites else "")
            self.workspace.light(NO_ROWS)
            return
        rows = document.training.rows[figure.gram.sample.rows[list(cell)]]
        first, second = (tr("point {number}", number=row + 1) for row in rows)
        self.reading.setText(f"K({first}, {second}) = {short_number(figure.gram.matrix[cell])}")
        self.workspace.light(rows)
