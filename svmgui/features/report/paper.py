"""A report on A4 paper: one page, and more only for what cannot fit on it."""

from collections.abc import Iterator
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QSize
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPagedPaintDevice,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
)

from svmgui.document.fit import Fit
from svmgui.document.look import is_solution_hidden
from svmgui.document.project import Project
from svmgui.features.report.contents import Section, reported_look, sections_of
from svmgui.plot.paper.files import searchable
from svmgui.plot.paper.pictures import Drawing, compared_in, comparison_drawing, figure_drawing
from svmgui.plot.text import check_letters, line_height, wrapped
from svmgui.plot.theme import LIGHT
from svmgui.plot.viewport import Box, box_around
from svmgui.runtime.language import refused, tr
from svmgui.runtime.watch import Watch

_PAGE = QSize(744, 1052)  # A4, in units of 0.8 point
_MARGIN = 48
_WIDTH = _PAGE.width() - 2 * _MARGIN
_HEIGHT = _PAGE.height() - 2 * _MARGIN
_LABELS = 200  # the width of their column
_GUTTER = 12
_TALLEST_PICTURE = 470
_LOWEST_PICTURE = 220
_ABOVE_PICTURE = 10
_BLANK = "_" * 48  # to write a name on


class _Line(NamedTuple):
    """One line of type."""

    label: str
    text: str
    font: QFont
    indent: int = 0  # of the text
    gap: int = 0  # above it
    is_heading: bool = False

    @property
    def height(self) -> int:
        return self.gap + line_height(self.font)

    def draw(self, painter: QPainter, top: int) -> None:
        painter.setFont(self.font)
        baseline = top + self.height - 3
        painter.setPen(QColor(LIGHT.muted))
        painter.drawText(QPointF(0, baseline), self.label)
        painter.setPen(QColor(LIGHT.ink))
        painter.drawText(QPointF(self.indent, baseline), self.text)
        if self.is_heading:
            painter.setPen(QPen(QColor(LIGHT.line), 0.8))
            painter.drawLine(QLineF(0, baseline + 4, _WIDTH, baseline + 4))


class Report(NamedTuple):
    """Laid out, and quick to draw. The picture follows the title on the first page."""

    name: str
    title: list[_Line]
    picture: Drawing
    picture_height: int
    body: list[_Line]

    def print_on(self, device: QPagedPaintDevice) -> None:
        """Each page is scaled to fit the device's."""
        painter = QPainter()
        if not painter.begin(device):
            raise refused("The printer could not be started.")
        try:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            scale = min(device.width() / _PAGE.width(), device.height() / _PAGE.height())
            painter.scale(scale, scale)
            painter.translate(_MARGIN, _MARGIN)
            top = _draw_lines(painter, device, self.title, 0) + _ABOVE_PICTURE
            if top + self.picture_height > _HEIGHT:
                device.newPage()
                top = 0
            painter.save()
            painter.translate(0, top)
            self.picture(painter)
            painter.restore()
            _draw_lines(painter, device, self.body, top + self.picture_height)
        finally:
            painter.end()

    def as_pdf(self) -> bytes:
        """With real text, and the picture's lines and points as shapes."""
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setTitle(self.name)
        pdf.setResolution(72)
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        pdf.setPageMargins(QMarginsF())
        self.print_on(pdf)
        return searchable(bytes(buffer.data().data()))


def report_of(project: Project, fit: Fit, name: str, watch: Watch) -> Report:
    """`fit` is of the project's document. This is the slow part, so call it in a worker."""
    document = project.document
    look = reported_look(project)
    title = list(_paragraph(name, _font(20, bold=True)))
    if project.place is not None:
        step = project.lesson.steps[project.place]
        heading = tr("Step {number}: {title}", number=project.place + 1, title=step.shown_title)
        title += _paragraph(heading, _font(11))
    day = date.today()
    today = tr("Date: {year}-{month:02}-{day:02}", year=day.year, month=day.month, day=day.day)
    indent = _WIDTH - QFontMetrics(_font(11)).horizontalAdvance(today)
    title.append(_Line(tr("Name: {blank}", blank=_BLANK), today, _font(11), indent, gap=10))
    body = [line for each in sections_of(project, fit, look, watch) for line in _lines(each)]
    check_letters(*(line.label + line.text for line in title + body))
    room = _HEIGHT - _ABOVE_PICTURE - sum(line.height for line in title + body)
    # The picture gives way to the text, but only where that saves a page.
    height = min(room, _TALLEST_PICTURE) if room >= _LOWEST_PICTURE else _TALLEST_PICTURE
    size = QSize(_WIDTH, height)
    box = Box(*project.box) if project.box else box_around(document.all_places, document.scaling)
    if look.view == "compare" and not is_solution_hidden(document, look):
        setting = compared_in(project)
        picture = comparison_drawing(document, setting, look, box, size, watch, project.probe)
    else:
        picture = figure_drawing(fit, look, box, size, watch, project.probe)
    return Report(name, title, picture, height, body)


def _font(size: int, *, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # as wide at any scale
    return font


def _wrapped(text: str, font: QFont, width: int) -> list[str]:
    """Empty lines are kept."""
    paragraphs = text.expandtabs(4).splitlines()
    return [line for each in paragraphs for line in wrapped(each, font, width) or [""]]


def _paragraph(text: str, font: QFont) -> Iterator[_Line]:
    return (_Line("", line, font) for line in _wrapped(text, font, _WIDTH))


def _lines(section: Section) -> Iterator[_Line]:
    font = _font(11)
    yield _Line("", section.title, _font(13, bold=True), gap=9, is_heading=True)
    gap = 5
    for entry in section.entries:
        indent = _LABELS if entry.label else 0
        labels = _wrapped(entry.label, font, _LABELS - _GUTTER)
        texts = _wrapped(entry.text, font, _WIDTH - indent)
        for label, text in zip_longest(labels, texts, fillvalue=""):
            yield _Line(label, text, font, indent, gap)
            gap = 0
        gap = 4 if max(len(labels), len(texts)) > 1 else 1


def _draw_lines(painter: QPainter, device: QPagedPaintDevice, lines: list[_Line], top: int) -> int:
    """Returns where they end. No heading is left alone at the foot of a page."""
    for place, line in enumerate(lines):
        needed = line.height + (lines[place + 1].height if line.is_heading else 0)
        if top + needed > _HEIGHT:
            device.newPage()
            top = 0
        line.draw(painter, top)
        top += line.height
    return top
