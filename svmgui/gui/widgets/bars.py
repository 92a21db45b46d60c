"""A few named figures, each over a bar of its length."""

import math
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

_BAR = 7
_GAP = 7


class Bar(NamedTuple):
    """`text` is the value as it is written. One that is 0 or not finite gets no bar."""

    name: str
    text: str
    value: float
    colour: str


class Bars(QWidget):
    """Has room for `count` bars. The longest fills the width, unless `least_end` is more."""

    def __init__(self, name: str, count: int) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self._least_end = 0.0
        self._pitch = self.fontMetrics().height() + _BAR + _GAP
        self.setAccessibleName(name)
        self.setFixedHeight(count * self._pitch)

    def show_bars(self, bars: list[Bar], least_end: float = 0.0) -> None:
        """In place of those before."""
        self.bars = bars
        self._least_end = least_end
        self.setAccessibleDescription(", ".join(f"{bar.name}: {bar.text}" for bar in bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        lengths = [bar.value if math.isfinite(bar.value) else 0.0 for bar in self.bars]
        end = max([self._least_end, *lengths]) or 1.0
        bold = QFont(self.font())
        bold.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (bar, length) in enumerate(zip(self.bars, lengths, strict=True)):
                line = QRectF(0, place * self._pitch, self.width(), self.fontMetrics().height())
                painter.setPen(QColor(bar.colour))
                painter.setFont(self.font())
                painter.drawText(line, Qt.AlignmentFlag.AlignLeft, bar.name)
                painter.setFont(bold)
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, bar.text)
                painter.setPen(Qt.PenStyle.NoPen)
                for colour, share in (("#20" + bar.colour[1:], 1), (bar.colour, length / end)):
                    painter.setBrush(QColor(colour))
                    area = QRectF(0, line.bottom() + 1, share * self.width(), _BAR)
                    painter.drawRoundedRect(area, 3, 3)
