"""One plot of the Compare view, with its title and figures."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from svmgui.analysis.evaluation.comparison import Contender
from svmgui.drawing.tiles import TileGrid, draw_answer, summary_font, title_font
from svmgui.gui.stage.paragraph import Paragraph
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import Line
from svmgui.gui.widgets.plot import Plot
from svmgui.picture.key_entries import Swatch
from svmgui.runtime.language import tr

_RINGED_WIDTH = 285
_FRAME = 3  # pixels


class Answer(Line):
    """The probe's class and a chosen tile's frame, over a plot. The mouse goes through it."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._workspace = plot.workspace
        self.is_framed = False
        self.setParent(plot)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace = self._workspace
        with QPainter(self) as painter:
            draw_answer(painter, self.rect(), self.text(), workspace.magnification, workspace.theme)
            if self.is_framed:
                width = 2 * _FRAME * workspace.magnification  # half of it falls outside
                painter.setPen(QPen(QColor(workspace.theme.accent), width))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect())


class Tile(QWidget):
    """Shows a contender, or the share of the view in which the contenders disagree."""

    def __init__(self, parent: QWidget, workspace: Workspace, grid: TileGrid) -> None:
        super().__init__(parent)
        self.contender: Contender | None = None
        self._share: Swatch | None = None
        self._chosen = False
        self._grid = grid
        self.title = Paragraph(self, kind="")
        self.summary = Paragraph(self)
        self.plot = Plot(workspace, "bare")
        self.plot.setParent(self)
        self.answer = Answer(self.plot)

    def place(self, grid: TileGrid, index: int) -> None:
        """Move to this cell of the grid."""
        self._grid = grid
        self.setGeometry(grid.cell(index))
        # Markers grow with the texts, but not so far that the rings would lose their room.
        self.plot.magnification = min(max(grid.plot.width() / _RINGED_WIDTH, 1.0), grid.scale)
        self.plot.setGeometry(grid.plot)
        self.answer.setGeometry(self.plot.rect())
        self._write()
        self.plot.refresh()

    def mark(self, *, chosen: bool) -> None:
        """Say whether this tile's setting is the one in use."""
        self._chosen = chosen
        self.answer.is_framed = chosen
        self.answer.update()
        self._write()

    def await_result(self, title: str) -> None:
        """Forget the figures."""
        self.contender = None
        self._share = None
        self.title.setText(title)
        self.plot.setAccessibleName(title)
        self.answer.clear()
        self._write()

    def show_contender(self, contender: Contender) -> None:
        """As many of its figures as fit. The tool tip has them all."""
        self.contender = contender
        self._write()

    def show_share(self, share: Swatch) -> None:
        """Beside a sample of its shade, which is dark in one theme and light in the other."""
        self._share = share
        self._write()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._share:
            with QPainter(self) as painter:
                painter.fillRect(self._grid.swatch, QColor(self._share.colour))

    def _write(self) -> None:
        grid = self._grid
        contender = self.contender
        if self._share:
            text, area = self._share.text, grid.beside_swatch
        elif contender is None:
            text, area = tr("Working…"), grid.summary
        elif contender.model is None:
            text, area = contender.refusal, grid.refusal
        else:
            facts = contender.brief_facts() if self.plot.workspace.presenting else contender.facts()
            text, area = grid.fitting(facts), grid.summary
        self.title.setFont(title_font(grid.scale, bold=self._chosen))
        self.title.setGeometry(grid.title)
        self.summary.setFont(summary_font(grid.scale))
        self.summary.setGeometry(area)
        self.summary.setText(text)
        tip = escape(contender.summary()).replace("\n", "<br>") if contender else ""
        self.summary.setToolTip(f"<p>{tip}</p>" if tip else "")
        self.plot.setVisible(contender is None or contender.model is not None)
        self.update()
