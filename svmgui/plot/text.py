"""Text in a picture: its fonts, its wrapping, names that are cut short, and missing letters."""

import gettext
import math
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, TypeVar

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QFontInfo,
    QFontMetrics,
    QFontMetricsF,
    QPainter,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QApplication

from svmgui.runtime.language import (
    CATALOGUES,
    DOMAIN,
    ENGLISH,
    current_language,
    languages,
    refused,
    speaking,
    tr_in,
)

T = TypeVar("T")


def cached_by_language(size: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """As `lru_cache`, but a result is used again only in the language that it was made in."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        cached = lru_cache(size)(lambda _language, *arguments: function(*arguments))

        @wraps(function)
        def look_up(*arguments: Any) -> T:
            return cached(current_language(), *arguments)

        return look_up

    return decorate


def small_font(pixels: int = 11) -> QFont:
    """Return the font of ticks, keys and labels."""
    font = QFont()
    font.setPixelSize(pixels)
    return font


def body_font() -> QFont:
    """Return the application's font, measured in pixels so that it is the same on paper."""
    font = QFont()
    font.setPixelSize(QFontInfo(font).pixelSize())
    return font


def draw_text(painter: QPainter, area: QRect, text: str, font: QFont) -> None:
    """Draw wrapped text from the area's top left corner, with the painter's pen."""
    metrics = QFontMetricsF(font)
    height = line_height(font)
    ascent = QFontMetrics(font).ascent() + (height - math.ceil(metrics.height())) // 2
    painter.setFont(font)
    for row, line in enumerate(wrapped(text, font, area.width())):
        baseline = area.top() + row * height + ascent
        painter.drawText(QPointF(area.left(), baseline), line)


def text_height(text: str, font: QFont, width: int) -> int:
    """Return the height that `draw_text` needs in an area of this width."""
    return len(wrapped(text, font, width)) * line_height(font)


def wrapped(text: str, font: QFont, width: int) -> list[str]:
    """Break a text into lines. A word is broken only if it is longer than a line."""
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


def flow(
    things: Iterable[T], width_of: Callable[[T], float], room: float, gap: float
) -> list[list[T]]:
    """Break things into rows, as words are broken into lines. A row has at least one thing."""
    rows: list[list[T]] = []
    left = -math.inf  # of the last row's room
    for thing in things:
        width = width_of(thing)
        if width > left:
            rows.append([])
            left = room
        rows[-1].append(thing)
        left -= width + gap
    return rows


def line_height(font: QFont) -> int:
    """Return the distance between baselines, as in Qt's labels. Some languages need more."""
    return _line_height(QFont(font))  # a copy, since the caller may change its own


@cached_by_language(64)
def _line_height(font: QFont) -> int:
    layout = QTextLayout(languages()[current_language()], font)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return math.ceil(max(line.ascent() + line.descent(), QFontMetricsF(font).height()))


def short_name(name: str, names: tuple[str, ...], font: QFont, room: float) -> str:
    """Cut one of the `names` to fit the `room`, in the way that keeps most names different."""
    if QFontMetricsF(font).horizontalAdvance(name) <= room:
        return name
    return _short_names(names, font.toString(), int(room))[names.index(name)]


@lru_cache(64)
def _short_names(names: tuple[str, ...], font_description: str, room: int) -> list[str]:
    font = QFont()
    font.fromString(font_description)
    best: list[str] = []
    for shorts in _cuts(names, QFontMetricsF(font), room):
        best = max(best, shorts, key=lambda texts: len(set(texts)))
        if len(set(best)) == len(names):
            break
    return best


def _cuts(names: tuple[str, ...], metrics: QFontMetricsF, room: int) -> Iterator[list[str]]:
    """Yield the names cut in each of several ways, the most natural first."""
    mode = Qt.TextElideMode
    for place in (mode.ElideRight, mode.ElideMiddle, mode.ElideLeft):
        yield [metrics.elidedText(name, place, room) for name in names]
    yield [metrics.elidedText(_own_part(name, names), mode.ElideRight, room) for name in names]


def _own_part(name: str, names: tuple[str, ...]) -> str:
    """Return a name from where it parts from the name that is most like it."""
    for shared in range(len(name) - 1, 1, -1):
        if any(other != name and other.startswith(name[:shared]) for other in names):
            return "…" + name[shared:]
    return name


def catalogue(code: str) -> gettext.NullTranslations:
    """Load the catalogue of any language, and leave the language in use as it is."""
    return gettext.translation(DOMAIN, CATALOGUES, [code], fallback=code == ENGLISH)


def lacking_letters(*texts: str) -> list[str]:
    """List the letters of these texts that no installed font has."""
    metrics = QFontMetrics(QFont())
    letters = sorted(each for each in set().union(*texts) if each.isalpha() and not each.isascii())
    return [letter for letter in letters if not metrics.inFontUcs4(ord(letter))]


def check_letters(*texts: str) -> None:
    """Refuse texts that would come out with boxes, and say which font to install."""
    if lacking := lacking_letters(*texts):
        number = f"U+{ord(lacking[0]):04X}"  # the character itself would be a box
        raise refused(
            "No installed font has the character {character}, which a name or a text uses. "
            "Install one (on Debian or Ubuntu: sudo apt-get install {package}).",
            character=number,
            package=_package_with(lacking),
        )


def check_language(code: str) -> None:
    """As `check_letters`, for all that the language's catalogue adds to the English."""
    messages: dict[object, str] = getattr(catalogue(code), "_catalog", {})
    added = set().union(*messages.values()) - set(str(list(messages)))
    if lacking := lacking_letters(*added):
        raise refused(
            "No installed font has the characters of the language {code}. "
            "Install one (on Debian or Ubuntu: sudo apt-get install {package}), "
            "and start svmgui again.",
            code=code,
            package=_package_with(lacking),
        )


def _package_with(letters: list[str]) -> str:
    is_east_asian = any(unicodedata.east_asian_width(letter) == "W" for letter in letters)
    return "fonts-noto-cjk" if is_east_asian else "fonts-noto-core"


def prefer_language_fonts() -> None:
    """Prefer the fonts that the catalogue names: Chinese and Japanese draw a character differently.

    They come after the application's font, and supply only the letters that it lacks.
    """
    wanted = tr_in("font families, best first, with commas between them", "any").split(",")
    font = QApplication.font()
    installed = list(filter(QFontDatabase.hasFamily, map(str.strip, wanted)))
    if installed != font.families()[1:]:
        font.setFamilies([QFontInfo(font).family(), *installed])  # Qt skips an alias in a list
        QApplication.setFont(font)


def load_fonts() -> None:
    """Load the fonts in a process with no window. Qt has none until it has an application."""
    if QApplication.instance() is None:
        QApplication(["svmgui"])
    prefer_language_fonts()


@contextmanager
def drawing_in(code: str) -> Iterator[None]:
    """Speak this language for a while, with its fonts, in a process that has no window."""
    load_fonts()
    check_language(code)
    with speaking(code):
        prefer_language_fonts()
        yield
