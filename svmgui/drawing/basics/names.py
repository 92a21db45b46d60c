"""Class names that are cut short, and can still be told apart."""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF


def short_name(name: str, names: tuple[str, ...], font: QFont, room: float) -> str:
    """One of `names`, within `room`. The cut falls where it keeps most of them different."""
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
    """The most natural first."""
    mode = Qt.TextElideMode
    for place in (mode.ElideRight, mode.ElideMiddle, mode.ElideLeft):
        yield [metrics.elidedText(name, place, room) for name in names]
    yield [metrics.elidedText(_own_part(name, names), mode.ElideRight, room) for name in names]


def _own_part(name: str, names: tuple[str, ...]) -> str:
    """From where it parts from the name that is most like it."""
    for shared in range(len(name) - 1, 1, -1):
        if any(other != name and other.startswith(name[:shared]) for other in names):
            return "…" + name[shared:]
    return name
