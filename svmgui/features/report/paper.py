"""A report on A4 paper: one page, and more only for what cannot fit on it."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import (
    QPagedPaintDevice,
    QPainter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from svmgui.document.fit import Fit
from svmgui.document.look import is_solution_hidden
from svmgui.document.project import Project
from svmgui.exports.latex import Block, texts_in
from svmgui.features import VIEWS
from svmgui.features.report.contents import (
    answers_and_notes,
    is_homework,
    reported_look,
    sections_of,
    title_of,
    validation_of,
)
from svmgui.plot.paper.files import Drawing, pdf_bytes
from svmgui.plot.paper.pictures import project_drawing
from svmgui.plot.paper.typeset import typeset
from svmgui.plot.text import check_letters, small_font
from svmgui.runtime.watch import Watch

_A4 = QSize(595, 842)  # in points
_PAGE = QSize(744, 1052)  # the same, in units of 0.8 point
_MARGIN = 48
_WIDTH = _PAGE.width() - 2 * _MARGIN
_HEIGHT = _PAGE.height() - 2 * _MARGIN
_TALLEST_PICTURE = 470
_LOWEST_PICTURE = 220
_ROUND_PICTURE = 10  # above it and below it


class Report(NamedTuple):
    """A report that is quick to print. The picture goes between the title and the sections."""

    name: str
    title: list[Block]
    picture: Drawing
    picture_height: int
    sections: list[Block]

    def _draw(self, device: QPagedPaintDevice) -> None:
        text = _paged([*self.title, *self.sections], self.picture_height)
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            scale = min(device.width() / _PAGE.width(), device.height() / _PAGE.height())
            painter.scale(scale, scale)
            painter.save()
            painter.translate(_MARGIN, _MARGIN + _height_of(self.title) + _ROUND_PICTURE)
            self.picture(painter)
            painter.restore()
            for page in range(text.pageCount()):
                if page:
                    device.newPage()
                    painter.translate(0, -_PAGE.height())
                text.drawContents(painter, QRectF(QPointF(0, page * _PAGE.height()), _PAGE))

    def as_pdf(self) -> bytes:
        """Return a PDF with real text, and with the picture's lines and points as shapes."""
        return pdf_bytes(self._draw, self.name, _A4)


def report_of(project: Project, fit: Fit, name: str, watch: Watch) -> Report:
    """Make the report on a project, whose document `fit` is of. This is slow, so use a worker."""
    if is_homework(project):
        title, sections = title_of(project, name), answers_and_notes(project.lesson, watch)
        check_letters(*texts_in([*title, *sections]))
        return Report(name, title, lambda painter: None, 0, sections)
    document = project.document
    look = reported_look(project)
    validation = validation_of(project, fit, watch)
    title, sections = title_of(project, name), sections_of(project, fit, validation, watch)
    check_letters(*texts_in([*title, *sections]))
    room = _HEIGHT - 2 * _ROUND_PICTURE - _height_of([*title, *sections])
    # The picture gives way to the text, but only where that saves a page.
    height = min(room, _TALLEST_PICTURE) if room >= _LOWEST_PICTURE else _TALLEST_PICTURE
    size = QSize(_WIDTH, height)
    if is_solution_hidden(document, look) and look.view in VIEWS:
        look = look._replace(view="regions")
    known = None if isinstance(validation, str) else validation
    picture = project_drawing(project._replace(look=look), size, watch, fit, validation=known)
    return Report(name, title, picture, height, sections)


def _height_of(blocks: list[Block]) -> int:
    return round(typeset(blocks, small_font(), _WIDTH).size().height())


def _paged(blocks: list[Block], picture_height: int) -> QTextDocument:
    """Break the blocks into pages, with room for the picture above the second heading."""
    text = typeset(blocks, small_font())
    paragraphs = map(text.findBlockByNumber, range(text.blockCount()))
    headings = [each for each in paragraphs if each.charFormat().font().bold()]
    room = picture_height + 2.0 * _ROUND_PICTURE
    _reshape(headings[1], QTextFormat.Property.BlockTopMargin, room)
    text.setDocumentMargin(_MARGIN)
    text.setPageSize(_PAGE)

    def page_of(paragraph: QTextBlock) -> float:
        top = text.documentLayout().blockBoundingRect(paragraph).top()
        return (top + paragraph.layout().lineAt(0).y()) // _PAGE.height()

    for heading in headings:
        if page_of(heading) < page_of(heading.next()):  # Qt left it alone at the foot of a page
            policy = QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore.value
            _reshape(heading, QTextFormat.Property.PageBreakPolicy, policy)
    return text


def _reshape(paragraph: QTextBlock, name: QTextFormat.Property, value: float) -> None:
    shape = paragraph.blockFormat()
    shape.setProperty(name, value)
    QTextCursor(paragraph).setBlockFormat(shape)
