"""A few named figures, each over a bar of its length."""

import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from svmgui.drawing.basics.text import body_font, line_height
from svmgui.drawing.basics.theme import Theme
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.figures.painted import Painted

_BAR = 7
_GAP = 7


class NamedValue(NamedTuple):
    """`text` is the value as it is written. One that is 0 or not finite gets no bar."""

    name: str
    text: str
    value: float
    colour: Callable[[Theme], str]


class Bars(Painted):
    """Has room for `count` bars. The longest fills the width, unless `least_end` is more."""

    def __init__(self, workspace: Workspace, name: str, count: int) -> None:
        super().__init__(workspace, name)
        self.bars: list[NamedValue] = []
        self._least_end = 0.0
        self._count = count
        self._line = line_height(body_font())
        self._pitch = self._line + _BAR + _GAP
        self.paper_size = QSize(320, count * self._pitch)
        self.offer_figure().gives_solution_away = False  # a hidden best has no bar
        self.fit_page()

    def fit_page(self) -> None:
        """Just high enough for the bars."""
        self.setFixedHeight(round(self._count * self._pitch * self.workspace.magnification))

    def show_bars(self, bars: list[NamedValue], least_end: float = 0.0) -> None:
        """In place of those before. Give them a `legend` afterwards."""
        self.legend = None
        self.bars = bars
        self._least_end = least_end
        self.setAccessibleDescription(", ".join(f"{bar.name}: {bar.text}" for bar in bars))
        self.update()

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """Each bar below its name and value."""
        lengths = [bar.value if math.isfinite(bar.value) else 0.0 for bar in self.bars]
        end = max([self._least_end, *lengths]) or 1.0
        font = body_font()
        bold = QFont(font)
        bold.setBold(True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, (bar, length) in enumerate(zip(self.bars, lengths, strict=True)):
            line = QRectF(0, place * self._pitch, size.width(), self._line)
            colour = bar.colour(theme)
            painter.setPen(QColor(colour))
            painter.setFont(font)
            painter.drawText(line, Qt.AlignmentFlag.AlignLeft, bar.name)
            painter.setFont(bold)
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, bar.text)
            painter.setPen(Qt.PenStyle.NoPen)
            for fill, share in (("#20" + colour[1:], 1), (colour, length / end)):
                painter.setBrush(QColor(fill))
                area = QRectF(0, line.bottom() + 1, share * size.width(), _BAR)
                painter.drawRoundedRect(area, 3, 3)
