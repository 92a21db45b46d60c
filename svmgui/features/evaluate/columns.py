"""The part of Evaluate that shows the ranking of the columns."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmgui.core.fitting.dataset import Dataset
from svmgui.document.fit import Fit
from svmgui.features.evaluate.ranking import Ranking, rank_by_folds, rank_by_test_set
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import column, heading, label
from svmgui.gui.widgets.painted import Painted
from svmgui.gui.widgets.panel import Panel
from svmgui.plot.palette import blend
from svmgui.plot.paper.plate import Legend
from svmgui.plot.text import small_font
from svmgui.plot.theme import Theme
from svmgui.runtime.language import tr

_LINE = 20
_NAMES = 0.36  # their share of the width
_FIGURES = 78  # pixels


class ColumnRanking(Panel):
    """Ranks the columns on the test set or on the folds, whichever `source` returns."""

    needs_one_plane = False

    def __init__(self, results: Results, source: Callable[[], str]) -> None:
        super().__init__(results)
        self._source = source
        self.ranked: Late[Ranking] = Late(self, self.workspace, self._draw)
        self.bars = _Bars(self.workspace, tr("The columns that matter"))
        self.bars.offer_figure()
        self.note = label(kind="note")
        self.setLayout(column(8, heading(tr("The columns that matter")), self.bars, self.note))

    def subject(self, fit: Fit) -> object:
        """The ranking also depends on the source, and on whether the folds' models are at hand."""
        return fit.token, self._source(), self.results.validation is None

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Start at once, since a large table is sampled."""
        if self._source() == "test":
            self.ranked.start(partial(rank_by_test_set, fit))
        elif validation := self.results.validation:
            self.ranked.start(partial(rank_by_folds, fit.document, validation))

    def _draw(self) -> None:
        """The last bars stay, in grey, until there are new ones."""
        ranking, bars = self.ranked.value, self.bars
        bars.setEnabled(ranking is not None)
        self.note.setText(ranking.note() if ranking else self.ranked.refusal or tr("Working…"))
        if ranking:
            bars.ranking = ranking
            bars.legend = Legend(bars.accessibleName(), caption=ranking.note())
            bars.paper_size = QSize(400, _LINE * max(len(ranking.leaders), 1))
            bars.setFixedHeight(_LINE * len(ranking.leaders))
            bars.update()


class _Bars(Painted):
    """A bar for each leading column, with a line for its doubt. A doubtful one is pale."""

    ranking: Ranking | None = None

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        if (ranking := self.ranking) is None:
            return
        painter.setOpacity(1.0 if self.isEnabled() else 0.3)
        painter.setFont(small_font(12))
        start = _NAMES * size.width()
        longest = np.max((ranking.losses + ranking.doubts)[ranking.leaders], initial=1e-9)
        unit = (size.width() - start - _FIGURES) / longest
        for place, j in enumerate(ranking.leaders):
            line = QRectF(0, place * _LINE, size.width(), _LINE)
            middle, is_clear = line.center().y(), ranking.is_clear(j)
            length, doubt = unit * ranking.losses[j], unit * ranking.doubts[j]
            colour = blend(theme.panel, "#3f90da", 1.0 if is_clear else 0.35)
            painter.fillRect(QRectF(start, middle - 5.5, length, 11), QColor(colour))
            painter.setPen(QPen(QColor(theme.ink if is_clear else theme.muted), 1))
            low, high = start + max(length - doubt, 0), start + length + doubt
            painter.drawLine(QLineF(low, middle, high, middle))
            cut = Qt.TextElideMode.ElideMiddle
            name = painter.fontMetrics().elidedText(ranking.names[j], cut, int(start) - 6)
            centred = Qt.AlignmentFlag.AlignVCenter
            painter.drawText(line, centred, name)
            painter.drawText(line, centred | Qt.AlignmentFlag.AlignRight, ranking.text(j))
