"""Fonts for the language in use. A letter that no font has is refused, and never drawn as a box."""

import gettext
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo, QFontMetrics
from PySide6.QtWidgets import QApplication

from svmgui.runtime.language import CATALOGUES, DOMAIN, ENGLISH, refused, speaking, tr_in


def catalogue(code: str) -> gettext.NullTranslations:
    """Of any language, while the one in use stays as it is."""
    return gettext.translation(DOMAIN, CATALOGUES, [code], fallback=code == ENGLISH)


def lacking_letters(*texts: str) -> list[str]:
    """Those that no installed font has."""
    metrics = QFontMetrics(QFont())
    letters = sorted(each for each in set().union(*texts) if each.isalpha() and not each.isascii())
    return [letter for letter in letters if not metrics.inFontUcs4(ord(letter))]


def check_letters(*texts: str) -> None:
    """Refuses texts that would come out with boxes, and says which font to install."""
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
    """Chinese and Japanese fonts draw a character differently, so a catalogue names its own.

    They come after the application's font, and supply only what that lacks.
    """
    wanted = tr_in("font families, best first, with commas between them", "any").split(",")
    font = QApplication.font()
    installed = list(filter(QFontDatabase.hasFamily, map(str.strip, wanted)))
    if installed != font.families()[1:]:
        font.setFamilies([QFontInfo(font).family(), *installed])  # Qt skips an alias in a list
        QApplication.setFont(font)


def load_fonts() -> None:
    """For a process that has no window: Qt has no fonts until it has an application."""
    if QApplication.instance() is None:
        QApplication(["svmgui"])
    prefer_language_fonts()


@contextmanager
def drawing_in(code: str) -> Iterator[None]:
    """`speaking`, with the fonts for it, in a process that has no window."""
    load_fonts()
    check_language(code)
    with speaking(code):
        prefer_language_fonts()
        yield
