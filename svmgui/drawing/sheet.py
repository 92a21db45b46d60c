"""How a picture is laid out on its page."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from svmgui.document.document import Document
from svmgui.drawing import key
from svmgui.drawing.picture_files import Drawing

Probe = tuple[float, float] | None


def sheet_for(document: Document, page: QSize, least: QSize) -> QSize:
    """The page's shape, at a size that has room for the texts and leaves most to the plots."""
    sheet = page * max(1, least.width() / page.width(), least.height() / page.height())
    classes = key.class_entries(document)
    while key.rows_needed(classes, 0.8 * sheet.width()) * key.ROW > sheet.height() / 4:
        sheet = sheet * 1.1
    return sheet


def scaled(drawing: Drawing, sheet: QSize, page: QSize) -> Drawing:
    def draw(painter: QPainter) -> None:
        painter.scale(page.width() / sheet.width(), page.height() / sheet.height())
        drawing(painter)

    return draw
