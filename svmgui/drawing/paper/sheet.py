"""How a picture is laid out on its page: the title, the plots and the key.

A sheet is the page in the units of the screen, where the small font is 11 high. It is drawn scaled,
so that this font has the size that the user asked for.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QMargins, QPoint, QPointF, QRect, QSize
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from svmgui.document.document import Document
from svmgui.drawing import key
from svmgui.drawing.basics.fonts import check_letters
from svmgui.drawing.basics.text import line_height, small_font, wrapped
from svmgui.drawing.basics.theme import GREY_PRINT, LIGHT, Theme
from svmgui.drawing.paper.key_block import KeyBlock, in_columns, in_rows, with_names_within
from svmgui.drawing.paper.picture_files import RATIO, Drawing
from svmgui.picture.key_entries import KeyEntry
from svmgui.picture.page import PRINT_DPI, Page
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused

KEY_PADDING = QMargins(4, 3, 6, 3)  # within the frame of a key in a corner
_EDGE = 8
_BELOW_KEY = 7
_TITLE_PIXELS = 13
_NAME_ROOMS = (220, 160, 120, 90, 70, 50)  # for a class's name, from the most generous
_KEY_SHARE = 0.5  # of the page's height or width, at most
_EASY_KEY_SHARE = 0.35  # of its height, if the font may shrink instead
_SMALLEST_BODY = QSize(140, 110)
_NARROW = 400  # a narrower sheet has no room to indent its key

Probe = tuple[float, float] | None


class PageLayout(NamedTuple):
    """Where the parts of one page go."""

    page: Page
    size: QSize
    scale: float  # points of the page to one of the sheet's
    title: list[str]
    body: QRect  # for the plots
    key_area: QRect  # of a key in a corner, only the size counts
    name_room: float

    @property
    def theme(self) -> Theme:
        """Always on white paper."""
        return GREY_PRINT if self.page.grey else LIGHT

    @property
    def ratio(self) -> float:
        """Pixels of the shaded regions to one of the sheet's points."""
        return max(RATIO, self.scale * PRINT_DPI / 72) if self.page.mm else RATIO

    def key_block(self, entries: Sequence[KeyEntry]) -> KeyBlock:
        """These entries, arranged for the key's area."""
        entries = with_names_within(entries, self.name_room)
        if self.page.key == "none":
            return KeyBlock()
        if self.page.key == "below":
            return in_rows(entries, self.key_area.width())
        return in_columns(entries, self.key_area.height())

    def holds(self, entries: Sequence[KeyEntry]) -> bool:
        """Whether the key's area has room for them."""
        return self.key_area.size().expandedTo(self.key_block(entries).size) == self.key_area.size()


class Content(NamedTuple):
    """What fills a sheet's body."""

    draw: Drawing  # from the body's top left corner
    entries: list[KeyEntry]
    key_corner: QPoint | None = None  # within the body, of a key that lies on the plot


def page_drawing(
    page: Page,
    size: QSize,
    least: QSize,
    indent: int,
    expected: Sequence[KeyEntry],
    fill: Callable[[PageLayout], Content],
) -> Drawing:
    """`size` is in points. With no font size, a page under `least` is that size scaled down.

    A key lists what is in view, and what is in view depends on the room that the key leaves. So
    `fill` is called again if it shows more than was `expected`. `indent` is for a key below.
    """
    check_letters(page.title)
    while True:
        sheet = _sheet_for(page, size, least, indent, expected)
        content = fill(sheet)
        if sheet.holds(content.entries):
            check_letters(*(entry.text for entry, _, _ in sheet.key_block(content.entries).places))
            return lambda painter: _draw(painter, sheet, content)
        expected = list(dict.fromkeys([*content.entries, *expected]))


def expected_entries(document: Document, page: Page) -> list[KeyEntry]:
    """As on screen, a key below has room for any view. On paper it takes only what it needs."""
    as_on_screen = page.key == "below" and not (page.mm or page.font_size)
    marks = key.fullest_marks(bool(document.unlabelled)) if as_on_screen else ()
    return [*key.class_entries(document), *marks]


def no_room() -> SvmguiError:
    """The refusal of a page that is too small for its texts."""
    return refused(
        "The texts leave too little room for the plot. Choose a larger size, a smaller font, "
        "a shorter title or another place for the key."
    )


def _sheet_for(
    page: Page, size: QSize, least: QSize, indent: int, entries: Sequence[KeyEntry]
) -> PageLayout:
    for scale, name_room in _compromises(page, size, least):
        if sheet := _arranged(page, size, scale, name_room, indent, entries):
            return sheet
    raise no_room()


def _compromises(page: Page, size: QSize, least: QSize) -> Iterator[tuple[float, float]]:
    """Scales and rooms for a name, best first. A font size that was asked for never gives way."""
    if page.font_size:
        return ((page.font_size / small_font().pixelSize(), room) for room in _NAME_ROOMS)
    largest = min(1, size.width() / least.width(), size.height() / least.height())
    return ((largest / 1.1**step, _NAME_ROOMS[0]) for step in count())


def _arranged(
    page: Page,
    size: QSize,
    scale: float,
    name_room: float,
    indent: int,
    entries: Sequence[KeyEntry],
) -> PageLayout | None:
    """None if it does not all fit."""
    width = int(size.width() / scale)
    height = int(size.height() / scale)
    title = wrapped(page.title, _title_font(), width - 2 * _EDGE)
    top = _EDGE + len(title) * line_height(_title_font()) if title else 0
    if page.mm or page.limits:
        top += _EDGE // 2  # for the number of a tick at the very top
    body = QRect(0, top, width, height - top)
    entries = with_names_within(entries, name_room)
    area = QRect(0, 0, 0, 0)
    fits = True
    if page.key == "below":
        left = indent if width >= _NARROW else _EDGE
        room = width - left - _EDGE - 2
        needed = in_rows(entries, room).size
        body.setHeight(body.height() - needed.height() - _BELOW_KEY)
        area = QRect(left, top + body.height(), room, needed.height())
        share = _KEY_SHARE if page.font_size else _EASY_KEY_SHARE
        fits = needed.width() <= room and needed.height() <= share * height
    elif page.key == "right":
        needed = in_columns(entries, body.height() - _EDGE).size
        body.setWidth(width - needed.width() - _EDGE)
        area = QRect(QPoint(body.width(), top + 2), needed)
        fits = needed.width() <= _KEY_SHARE * width
    elif page.key == "inside":
        area.setSize(in_columns(entries, _KEY_SHARE * body.height()).size)
        fits = area.width() <= _KEY_SHARE * width
    if fits and body.size().expandedTo(_SMALLEST_BODY) == body.size():
        return PageLayout(page, QSize(width, height), scale, title, body, area, name_room)
    return None


def _title_font() -> QFont:
    font = QFont()
    font.setPixelSize(_TITLE_PIXELS)
    font.setBold(True)
    return font


def _draw(painter: QPainter, sheet: PageLayout, content: Content) -> None:
    theme = sheet.theme
    painter.scale(sheet.scale, sheet.scale)
    painter.save()
    painter.translate(sheet.body.topLeft())
    content.draw(painter)
    painter.restore()

    font = _title_font()
    metrics = QFontMetricsF(font)
    painter.setFont(font)
    painter.setPen(QColor(theme.ink))
    for row, line in enumerate(sheet.title):
        left = (sheet.size.width() - metrics.horizontalAdvance(line)) / 2
        painter.drawText(
            QPointF(left, _EDGE - 2 + row * line_height(font) + metrics.ascent()), line
        )

    block = sheet.key_block(content.entries)
    corner = sheet.key_area.topLeft()
    if content.key_corner is not None and block.places:
        corner = sheet.body.topLeft() + content.key_corner
        painter.setPen(QColor(theme.line))
        painter.setBrush(QColor(theme.paper))
        painter.drawRect(QRect(corner, block.size) + KEY_PADDING)
    block.draw(painter, corner, theme)
