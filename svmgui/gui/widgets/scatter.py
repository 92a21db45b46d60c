"""A still picture of a document's points."""

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmgui.document.document import Document
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.figure import Figure
from svmgui.picture.viewport import box_around
from svmgui.runtime.language import tr

_MOST_IN_KEY = 8  # classes


class Scatter(QWidget):
    """A preview for dialogs: points and axes, with no model and no gestures."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.document: Document | None = None
        self.setAccessibleName(tr("Preview of the points"))
        self.setMinimumSize(380, 300)

    def show_document(self, document: Document | None) -> None:
        """Zoomed to show all of its points. None leaves the paper blank."""
        self.document = document
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.paper))
            if document := self.document:
                box = box_around(document.X, document.scaling)
                has_key = len(document.classes) <= _MOST_IN_KEY
                figure = Figure(
                    document,
                    box,
                    self._theme,
                    self.width(),
                    self.height(),
                    "legend" if has_key else "axes",
                )
                figure.draw(painter, self.devicePixelRatioF())
