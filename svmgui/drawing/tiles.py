"""The grid of a comparison, for the window and for files: where its parts go, and what fits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from svmgui.analysis.evaluation.comparison import LONGEST_FACTS, LONGEST_SWEEP_FACTS, SEPARATOR
from svmgui.drawing.basics.text import text_height
from svmgui.drawing.basics.theme import Theme
from svmgui.runtime.language import later, tr

DISAGREEMENT = later("Where they disagree")  # the last tile's title
_GAP = 8  # between tiles
_LEADING = 3  # between a plot and its texts
_SMALLEST_PLOT = 20
_TITLE_PIXELS = 12
_SUMMARY_PIXELS = 11


def title_font(scale: float, *, bold: bool = False) -> QFont:
    """Bold is for the setting that is in use."""
    font = QFont()
    font.setPixelSize(round(_TITLE_PIXELS * scale))
    font.setBold(bold)
    return font


def summary_font(scale: float) -> QFont:
    """For the figures below a plot."""
    font = QFont()
    font.setPixelSize(round(_SUMMARY_PIXELS * scale))
    return font


@dataclass(frozen=True)
class TileGrid:
    """Tiles that are alike to the pixel, so that their pictures can be compared.

    `title`, `plot` and `summary` are within a tile. `scale` magnifies the texts.
    """

    columns: int
    title: QRect
    plot: QRect
    summary: QRect
    scale: float

    def cell(self, index: int) -> QRect:
        """Where this tile is in the grid."""
        row, column = divmod(index, self.columns)
        size = self.title.united(self.summary).size()
        return QRect(QPoint(column * (size.width() + _GAP), row * (size.height() + _GAP)), size)

    @property
    def refusal(self) -> QRect:
        """A tile with no model says why in the place of its plot."""
        return self.plot.united(self.summary)

    @property
    def swatch(self) -> QRect:
        """A sample of the disagreement's shade, before the words on it."""
        side = QFontMetrics(summary_font(self.scale)).ascent()
        return QRect(self.summary.left(), self.summary.top() + 1, side, side)

    @property
    def beside_swatch(self) -> QRect:
        """The rest of the summary's place."""
        return self.summary.adjusted(self.swatch.width() + 2 * _LEADING, 0, 0, 0)

    def fitting(self, facts: Sequence[Sequence[str]]) -> str:
        """A line for each group of facts. It drops its last ones until it fits, or else wraps."""
        measure = QFontMetrics(summary_font(self.scale)).horizontalAdvance
        lines = []
        for group in facts:
            kept = list(group)
            while len(kept) > 1 and measure(SEPARATOR.join(kept)) >= self.summary.width():
                kept.pop()
            lines.append(SEPARATOR.join(kept))
        return "\n".join(lines)


def tile_grid(
    titles: Sequence[str],
    size: QSize,
    scale: float = 1.0,
    *,
    is_sweep: bool = False,
    aspect: float = 1.0,
) -> TileGrid:
    """A tile for each title, in the number of columns that gives the roomiest plots of this
    `aspect`, which is the width over the height.
    """
    facts = tr(LONGEST_SWEEP_FACTS if is_sweep else LONGEST_FACTS)
    grids = [_grid(titles, facts, size, columns, scale) for columns in range(1, len(titles) + 1)]
    return max(grids, key=lambda grid: min(grid.plot.width() / aspect, grid.plot.height()))


def _grid(titles: Sequence[str], facts: str, size: QSize, columns: int, scale: float) -> TileGrid:
    rows = math.ceil(len(titles) / columns)
    width = max((size.width() + _GAP) // columns - _GAP, _SMALLEST_PLOT)
    height = (size.height() + _GAP) // rows - _GAP
    head = max(text_height(title, title_font(scale, bold=True), width) for title in titles)
    foot = text_height(facts, summary_font(scale), width)
    plot_height = max(height - head - foot - 2 * _LEADING, _SMALLEST_PLOT)
    plot = QRect(0, head + _LEADING, width, plot_height)
    summary = QRect(0, plot.top() + plot_height + _LEADING, width, foot)
    return TileGrid(columns, QRect(0, 0, width, head), plot, summary, scale)


def draw_answer(painter: QPainter, plot: QRect, text: str, scale: float, theme: Theme) -> None:
    """The probe's class, as a tag in the plot's corner, so that it takes no room from the title."""
    if not text:
        return
    font = summary_font(scale)
    metrics = QFontMetrics(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, plot.width() - 4 * _LEADING)
    size = QSize(metrics.horizontalAdvance(text) + 3 * _LEADING, metrics.height() + _LEADING)
    tag = QRect(plot.topLeft() + QPoint(1, 1), size)
    painter.fillRect(tag, QColor(theme.paper))
    painter.setFont(font)
    painter.setPen(QColor(theme.ink))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)
