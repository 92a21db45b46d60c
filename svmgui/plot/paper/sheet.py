"""How a picture is laid out on its page: the title, the plots and the key.

A sheet is the page in the units of the screen, where the small font is 11 high. It is drawn scaled,
so that this font has the size that the user asked for.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMargins, QPoint, QPointF, QRect, QSize
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from svmgui.plot.figure import Figure
from svmgui.plot.key import KeyBlock, in_columns, in_rows
from svmgui.plot.labels import count_within
from svmgui.plot.page import PRINT_DPI, Page
from svmgui.plot.palette import ClassMark, KeyEntry
from svmgui.plot.paper.files import RATIO, Drawing
from svmgui.plot.text import check_letters, line_height, short_name, small_font, wrapped
from svmgui.plot.theme import GREY_PRINT, LIGHT, Theme
from svmgui.plot.viewport import Box
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import refused

_KEY_PADDING = QMargins(4, 3, 6, 3)  # within the frame of a key in a corner
_EDGE = 8
_BELOW_KEY = 7
_TITLE_PIXELS = 13
_NAME_ROOMS = (220, 160, 120, 90, 70, 50)  # for a class's name, from the most generous
_KEY_SHARE = 0.5  # of the page's height or width, at most
_EASY_KEY_SHARE = 0.35  # of its height, if the font may shrink instead
_SMALLEST_BODY = QSize(140, 110)
_NARROW = 400  # a narrower sheet has no room to indent its key
_INSET = 5  # of a key in a corner, from the plot's edges
_CLEARANCE = 8  # between that key and a point's middle
_WIDENINGS = np.arange(1, 2.6, 0.05)  # of the view, to free a corner
_SIDES = tuple(product((1, -1), repeat=2))  # of the corners: 1 is right, and top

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
        """The colours, which are always for white paper."""
        return GREY_PRINT if self.page.grey else LIGHT

    @property
    def ratio(self) -> float:
        """How many pixels the shaded regions have to one of the sheet's points."""
        return max(RATIO, self.scale * PRINT_DPI / 72) if self.page.mm else RATIO

    def key_block(self, entries: Sequence[KeyEntry]) -> KeyBlock:
        """Lay out these entries for the key's area."""
        entries = _with_names_within(entries, self.name_room)
        if self.page.key == "none":
            return KeyBlock()
        if self.page.key == "below":
            return _classes_above_marks(entries, self.key_area.width())
        return in_columns(self.key_area.height(), entries)

    def holds(self, entries: Sequence[KeyEntry]) -> bool:
        """Say whether the key's area has room for these entries."""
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
    """Lay out a page of `size` points, have `fill` make its plots, and return the whole drawing.

    With no font size, a page that is smaller than `least` is drawn at that size and scaled down.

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


def no_room() -> SvmguiError:
    """Return the refusal of a page that is too small for its texts."""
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
    """List scales with rooms for a name, best first. A font size that was asked for is kept."""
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
    """Lay out the page at this scale, or return None if its parts do not fit."""
    width = int(size.width() / scale)
    height = int(size.height() / scale)
    title = wrapped(page.title, _title_font(), width - 2 * _EDGE)
    top = _EDGE + len(title) * line_height(_title_font()) if title else 0
    if page.mm or page.limits:
        top += _EDGE // 2  # for the number of a tick at the very top
    body = QRect(0, top, width, height - top)
    entries = _with_names_within(entries, name_room)
    area = QRect(0, 0, 0, 0)
    fits = True
    if page.key == "below":
        left = indent if width >= _NARROW else _EDGE
        room = width - left - _EDGE - 2
        needed = _classes_above_marks(entries, room).size
        body.setHeight(body.height() - needed.height() - _BELOW_KEY)
        area = QRect(left, top + body.height(), room, needed.height())
        share = _KEY_SHARE if page.font_size else _EASY_KEY_SHARE
        fits = needed.width() <= room and needed.height() <= share * height
    elif page.key == "right":
        needed = in_columns(body.height() - _EDGE, entries).size
        body.setWidth(width - needed.width() - _EDGE)
        area = QRect(QPoint(body.width(), top + 2), needed)
        fits = needed.width() <= _KEY_SHARE * width
    elif page.key == "inside":
        area.setSize(in_columns(_KEY_SHARE * body.height(), entries).size)
        fits = area.width() <= _KEY_SHARE * width
    if fits and body.size().expandedTo(_SMALLEST_BODY) == body.size():
        return PageLayout(page, QSize(width, height), scale, title, body, area, name_room)
    return None


def _classes_above_marks(entries: Sequence[KeyEntry], width: float) -> KeyBlock:
    classes = [entry for entry in entries if isinstance(entry, ClassMark)]
    return in_rows(width, classes, [entry for entry in entries if not isinstance(entry, ClassMark)])


def _with_names_within(entries: Sequence[KeyEntry], room: float) -> list[KeyEntry]:
    """Cut the classes' names short where they are wider than `room`."""
    names = tuple(entry.info.name for entry in entries if isinstance(entry, ClassMark))
    return [
        entry._replace(text=short_name(entry.info.name, names, small_font(), room))
        if isinstance(entry, ClassMark)
        else entry
        for entry in entries
    ]


def _title_font() -> QFont:
    font = small_font(_TITLE_PIXELS)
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
        painter.drawRect(QRect(corner, block.size) + _KEY_PADDING)
    block.draw(painter, corner, theme)


def with_key_corner(figure: Figure, key: QSize) -> tuple[Figure, QPoint]:
    """Return the figure with a corner kept free, and where a key of this size starts in it.

    If every corner has points, the view widens until one has none. Limits never widen.
    """
    view = figure.viewport.box()
    places = np.vstack([figure.document.all_places, *([figure.probe] if figure.probe else [])])
    size = key.grownBy(_KEY_PADDING)
    plot = figure.plot
    for factor, (across, up) in product([1.0] if figure.stretched else _WIDENINGS, _SIDES):
        left = plot.width() - _INSET - size.width() if across > 0 else _INSET
        top = _INSET if up > 0 else plot.height() - _INSET - size.height()
        frame = QRect(QPoint(left, top), size)
        box = Box(
            view.x + across * (factor - 1) * view.width / 2,
            view.y + up * (factor - 1) * view.height / 2,
            factor * view.width,
            factor * view.height,
        )
        wider = replace(figure, box=box)
        middle, half = np.array([frame.center().toTuple()]), np.divide(size.toTuple(), 2)
        covered = count_within(wider.viewport.to_pixels(places), middle, half + _CLEARANCE)
        if min(left, top) >= 0 and not covered.any():
            grid = np.mgrid[left : frame.right() : _CLEARANCE, top : frame.bottom() : _CLEARANCE]
            start = (frame - _KEY_PADDING).topLeft() + plot.topLeft()
            return replace(wider, covered=grid.reshape(2, -1).astype(float)), start
    raise refused(
        "The key would cover points in every corner. Choose wider limits, a smaller font "
        "or another place for the key."
    )
