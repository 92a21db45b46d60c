"""A label that wraps within the place that it is given."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmgui.drawing.basics.text import draw_text, text_height
from svmgui.gui.widgets.basics import Line


class Paragraph(Line):
    """Plain text that is never cut. Its parent places it, with the height that it needs."""

    def __init__(self, parent: QWidget, kind: str = "note") -> None:
        super().__init__(kind=kind)
        self.setParent(parent)

    def height_at(self, width: int) -> int:
        """That the whole text needs."""
        self.ensurePolished()
        return text_height(self.text(), self.font(), width)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_text(painter, self.rect(), self.text(), self.font())
