"""Text that wraps and is never cut. It is measured just as it is drawn."""

import math
import re

from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import (
    QFont,
    QFontInfo,
    QFontMetrics,
    QFontMetricsF,
    QPainter,
    QTextLayout,
    QTextOption,
)

from svmgui.drawing.basics.caching import cached_by_language
from svmgui.runtime.language import current_language, languages

_OPERATOR = "[=≠≈<>≤≥+−×·/]"
_SPACE_IN_A_FORMULA = re.compile(
    rf" (?={_OPERATOR} )|(?<= {_OPERATOR}) |(?<=Σ) |(?<=√\d) |(?<=,) (?=−?[\d.]+\))"
)


def wrapped(text: str, font: QFont, width: int) -> list[str]:
    """The lines. A word is broken only if it is longer than a line."""
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    lines = []
    for paragraph in text.splitlines():
        layout = QTextLayout(paragraph, font)
        layout.setTextOption(option)
        units = paragraph.encode("utf-16-le", "replace")  # Qt counts in units of two bytes
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").rstrip())
        layout.endLayout()
    return lines


def line_height(font: QFont) -> int:
    """From one baseline to the next, as in Qt's own labels. Some languages' fonts need more."""
    return _line_height(QFont(font))  # a copy, since the caller may change its own


@cached_by_language(64)
def _line_height(font: QFont) -> int:
    layout = QTextLayout(languages()[current_language()], font)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return math.ceil(max(line.ascent() + line.descent(), QFontMetricsF(font).height()))


def text_height(text: str, font: QFont, width: int) -> int:
    """What `draw_text` needs in an area of this width."""
    return len(wrapped(text, font, width)) * line_height(font)


def draw_text(painter: QPainter, area: QRect, text: str, font: QFont) -> None:
    """From the area's top left corner, with the painter's pen."""
    metrics = QFontMetricsF(font)
    height = line_height(font)
    ascent = QFontMetrics(font).ascent() + (height - math.ceil(metrics.height())) // 2
    painter.setFont(font)
    for row, line in enumerate(wrapped(text, font, area.width())):
        baseline = area.top() + row * height + ascent
        painter.drawText(QPointF(area.left(), baseline), line)


def body_font() -> QFont:
    """The application's, measured in pixels so that it is the same on paper."""
    font = QFont()
    font.setPixelSize(QFontInfo(font).pixelSize())
    return font


def small_font() -> QFont:
    """For ticks, keys and labels."""
    font = QFont()
    font.setPixelSize(11)
    return font


def with_whole_formulas(text: str) -> str:
    """The spaces within its formulas and pairs of numbers become ones at which no line breaks."""
    return _SPACE_IN_A_FORMULA.sub("\xa0", text)
