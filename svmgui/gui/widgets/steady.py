"""Room that is kept free for a text, so that nothing below it jumps as the text changes."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import QLabel

from svmgui.gui.widgets.basics import label
from svmgui.runtime.language import tr


def height_of_lines(font: QFont, count: int) -> int:
    """Measured on real words, since another script may come from a taller font than this."""
    text = "\n".join([tr("Working…")] * count)
    return QFontMetrics(font).boundingRect(QRect(), Qt.AlignmentFlag.AlignLeft, text).height()


def steady_label(lines: int) -> QLabel:
    """At least so many lines high."""
    widget = label()
    widget.setAlignment(Qt.AlignmentFlag.AlignTop)
    widget.setMinimumHeight(height_of_lines(widget.font(), lines))
    return widget
