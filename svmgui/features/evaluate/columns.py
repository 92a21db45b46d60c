"""The part of Evaluate that shows the ranking of the columns."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QProgressBar

from svmgui.core.fitting.dataset import Dataset
from svmgui.document.fit import Fit
from svmgui.features.evaluate.ranking import Ranking, least_seconds, rank_by_folds, rank_by_test_set
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import button, column, heading, holder, label, row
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
        self.start = button(tr("Rank the columns"), self.ranked.request)
        self.cancel = button(tr("Cancel"), self.ranked.cancel, link=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedHeight(10)
        self.progress = holder(row(self.bar, self.cancel))
        self._polling = QTimer(self, interval=300)  # so that quick work shows no bar
        self._polling.timeout.connect(self._show_progress)
        title = heading(tr("The columns that matter"))
        self.setLayout(column(8, title, self.bars, self.note, self.start, self.progress))
        self.workspace.opened.connect(self._drop_bars)
        self._draw()

    def subject(self, fit: Fit) -> object:
        """The ranking also depends on the source, and on whether the folds' models are at hand."""
        return fit.token, self._source(), self.results.validation is None

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Start at once, unless even a small sample of the rows would take long."""
        seconds = least_seconds(fit)
        if self._source() == "test":
            self.ranked.start(partial(rank_by_test_set, fit), seconds=seconds)
        elif validation := self.results.validation:
            self.ranked.start(partial(rank_by_folds, fit.document, validation), seconds=seconds)

    def _drop_bars(self) -> None:
        self.bars.ranking = None
        self.bars.setFixedHeight(0)

    def _show_progress(self) -> None:
        fraction = self.ranked.runner.progress.fraction
        self.bar.setRange(0, 100 if fraction else 0)
        self.bar.setValue(round(100 * fraction))
        self.progress.show()

    def _draw(self) -> None:
        """The last bars stay, in grey, until there are new ones."""
        ranking, bars = self.ranked.value, self.bars
        bars.setEnabled(ranking is not None)
        is_on_request = self.ranked.is_on_request
        waiting = tr("This can take minutes.") if is_on_request else tr("Working…")
        self.note.setText(ranking.note() if ranking else self.ranked.refusal or waiting)
        self.start.setVisible(is_on_request)
        self.progress.hide()
        if self.ranked.is_working:
            self._polling.start()
        else:
            self._polling.stop()
        if ranking:
            bars.ranking = ranking
            bars.legend = Legend(bars.accessibleName(), caption=ranking.note())
            bars.paper_size = QSize(400, _LINE * max(len(ranking.leaders), 1))
            bars.setFixedHeight(_LINE * len(ranking.leaders) + bars.foot)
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
