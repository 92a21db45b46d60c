"""Room that is kept free for a text, so that nothing below it jumps as the text changes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from svmgui.drawing.basics.text import line_height
from svmgui.gui.widgets.basics import label


def steady_label(lines: int) -> QLabel:
    """At least so many lines high."""
    widget = label()
    widget.setAlignment(Qt.AlignmentFlag.AlignTop)
    widget.setMinimumHeight(lines * line_height(widget.font()))
    return widget
