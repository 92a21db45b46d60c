"""A page of painted rows: the probe moves at every frame, and widgets would be too slow."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from svmgui.document.classes import ClassInfo
from svmgui.drawing.basics.markers import marker
from svmgui.drawing.basics.names import short_name
from svmgui.drawing.basics.theme import Theme
from svmgui.gui.widgets.basics import capitals
from svmgui.picture.scene import colour_of

MARGIN = 14
LINE = 22


class Pen:
    """Writes on one row, whose middle is at y = 0. `names` are those of all the classes."""

    def __init__(
        self, painter: QPainter, theme: Theme, width: float, names: tuple[str, ...]
    ) -> None:
        self.painter = painter
        self.theme = theme
        self.width = width
        self._names = names

    def text(
        self,
        x: float,
        text: str,
        colour: str | None = None,
        *,
        right: bool = False,
        room: float = 1e4,
    ) -> float:
        """Returns the x at which the text ends."""
        metrics = QFontMetricsF(self.painter.font())
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        length = metrics.horizontalAdvance(text)
        self.painter.setPen(QColor(colour or self.theme.ink))
        self.painter.drawText(QPointF(x - length if right else x, metrics.capHeight() / 2), text)
        return x if right else x + length

    def name(
        self, x: float, info: ClassInfo, room: float, *, faded: bool = False, radius: float = 4.6
    ) -> float:
        """A class's marker and name, shortened to `room`. Returns the x at which it ends."""
        marker(info, radius, self.theme, faded=faded).draw(self.painter, x + radius, 0)
        start = 2 * radius + 5
        name = short_name(info.name, self._names, self.painter.font(), room - start)
        return self.text(x + start, name, self.theme.muted if faded else None)

    def bar(self, start: float, end: float, info: ClassInfo) -> None:
        """In the class's colour, between two x in either order."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour_of(info)))
        self.painter.drawRoundedRect(
            QRectF(min(start, end), -5.5, max(abs(end - start), 1), 11), 3, 3
        )

    def restyle(self, scale: float, *, bold: bool = False) -> None:
        """Scale the font for the rest of this row."""
        font = QFont(self.painter.font())
        font.setPixelSize(max(round(font.pixelSize() * scale), 11))
        font.setBold(bold)
        self.painter.setFont(font)


class Row(NamedTuple):
    """A strip of the page, and the function that paints it."""

    draw: Callable[[Pen], object]
    height: int = LINE
    duel: tuple[int, int] | None = None  # whose boundary lights up under the pointer


def draw_rows(
    painter: QPainter,
    rows: list[Row],
    width: float,
    theme: Theme,
    names: tuple[str, ...],
    lit: tuple[int, int] | None = None,
) -> None:
    """From the top down. `names` are those of all the classes, and `lit` is a duel."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    top = 0
    for row in rows:
        if row.duel and row.duel == lit:
            painter.fillRect(QRectF(0, top, width, row.height), QColor(theme.selected))
        painter.save()
        painter.translate(MARGIN, top + row.height / 2)
        row.draw(Pen(painter, theme, width - 2 * MARGIN, names))
        painter.restore()
        top += row.height


def heading_row(*titles: tuple[float, str]) -> Row:
    """Each title comes with its place, as a share of the width. At 1 it ends at the right edge."""

    def draw(pen: Pen) -> None:
        pen.restyle(0.86, bold=True)
        pen.painter.translate(0, 5)
        for place, title in titles:
            pen.text(place * pen.width, capitals(title), pen.theme.muted, right=place == 1)

    return Row(draw, 32)


def paragraph_row(text: str, height: int, *, warning: bool = False) -> Row:
    """Wrapped text. The caller measures the height that it needs."""

    def draw(pen: Pen) -> None:
        pen.painter.setPen(QColor(pen.theme.warning if warning else pen.theme.muted))
        pen.painter.drawText(
            QRectF(0, -height / 2, pen.width, height), Qt.TextFlag.TextWordWrap, text
        )

    return Row(draw, height)
