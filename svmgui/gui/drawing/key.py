"""The key, which stands below the plot and so covers no points."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from svmgui.formats.document import ClassInfo, Document
from svmgui.gui.drawing.backdrop import line_pen
from svmgui.gui.drawing.markers import marker, ring
from svmgui.gui.theme import Theme
from svmgui.picture.render import KeyEntry
from svmgui.picture.scene import Scene

ROW = 17
_GAP = 14
_SYMBOL = 20
_RAMP = 70
_LONGEST_KEY = 760


def small_font() -> QFont:
    font = QFont()
    font.setPixelSize(11)
    return font


def class_entries(document: Document) -> list[KeyEntry]:
    shown = set(document.labels[:: len(document.labels) // 1000 + 1].tolist())
    metrics = QFontMetricsF(small_font())
    return [
        KeyEntry("class", metrics.elidedText(info.name, Qt.TextElideMode.ElideRight, 220), str(k))
        for k, info in enumerate(document.classes)
        if document.counts[k] or k in shown
    ]


def mark_entries(document: Document, scene: Scene | None, rings: bool) -> list[KeyEntry]:
    entries = [KeyEntry("test", "test point")] if document.test.any() else []
    if scene is None:
        return entries
    marks = scene.marks
    if rings:
        entries += [
            KeyEntry(kind, text)
            for kind, text, places in (
                ("free", "support vector", marks.free),
                ("bounded", "bounded, α = C", marks.bounded),
                ("wrong", "misclassified", marks.wrong),
            )
            if len(places)
        ]
    elif len(marks.free) + len(marks.bounded):
        entries.append(KeyEntry("free", "zoom in for support vectors"))
    for entry in scene.picture.key:
        entries.append(
            entry._replace(text="f = ±1")
            if entry.symbol == "margin" and scene.smooth_loss
            else entry
        )
    return entries


def rows_needed(entries: list[KeyEntry], width: float) -> int:
    return max((row + 1 for _, _, row in _flow(entries, width)), default=0)


def reserved_rows(width: float) -> int:
    """Enough for any key, so that the plot does not change size with it."""
    return min(math.ceil(_LONGEST_KEY / max(width, 1)), 3)


def draw_key(
    painter: QPainter,
    area: QRectF,
    entries: list[KeyEntry],
    classes: tuple[ClassInfo, ...],
    theme: Theme,
) -> None:
    painter.setFont(small_font())
    metrics = QFontMetricsF(small_font())
    for entry, offset, row in _flow(entries, area.width()):
        x, y = area.left() + offset, area.top() + (row + 0.5) * ROW

        def write(text: str, left: float, y: float = y) -> float:
            painter.setPen(QColor(theme.muted))
            painter.drawText(QPointF(left, y + 4), text)
            return left + metrics.horizontalAdvance(text)

        if entry.symbol == "ramp":
            title, low, high = entry.text.split("|")
            x = write(f"{title}:  {low} ", x)
            colours = entry.colour.split()
            for k, colour in enumerate(colours):
                painter.fillRect(
                    QRectF(x + _RAMP * k / len(colours), y - 5, _RAMP * (1 - k / len(colours)), 10),
                    QColor(colour),
                )
            _frame(painter, QRectF(x, y - 5, _RAMP, 10), theme)
            write(f" {high}", x + _RAMP)
        else:
            _draw_symbol(painter, entry, x + 8, y, classes, theme)
            write(entry.text, x + _SYMBOL)


def _flow(entries: list[KeyEntry], width: float) -> Iterator[tuple[KeyEntry, float, int]]:
    metrics = QFontMetricsF(small_font())
    x, row = 0.0, 0
    for entry in entries:
        size = metrics.horizontalAdvance(entry.text) + (
            _RAMP + 14 if entry.symbol == "ramp" else _SYMBOL
        )
        if x and x + size > width:
            x, row = 0.0, row + 1
        yield entry, x, row
        x += size + _GAP


def _draw_symbol(
    painter: QPainter,
    entry: KeyEntry,
    x: float,
    y: float,
    classes: tuple[ClassInfo, ...],
    theme: Theme,
) -> None:
    square = QRectF(x - 6, y - 6, 12, 12)
    match entry.symbol:
        case "class":
            marker(classes[int(entry.colour)], 4.6, theme).draw(painter, x, y)
        case "test":
            marker(ClassInfo("", 0, theme.muted), 4.6, theme, hollow=True).draw(painter, x, y)
        case "margin":
            painter.setPen(line_pen("margin", theme.muted))
            painter.drawLine(QPointF(x - 7, y), QPointF(x + 7, y))
        case "swatch":
            painter.fillRect(square, QColor(entry.colour))
        case "hatch":
            painter.setPen(QPen(QColor(theme.muted), 0.9))
            for a, b, c, d in ((-6, 0, 0, -6), (-6, 6, 6, -6), (0, 6, 6, 0)):
                painter.drawLine(QPointF(x + a, y + b), QPointF(x + c, y + d))
            _frame(painter, square, theme)
        case kind:
            ring(kind, 4.2, theme)._replace(radius=5.5).draw(painter, x, y)


def _frame(painter: QPainter, rect: QRectF, theme: Theme) -> None:
    painter.setPen(QPen(QColor(theme.muted), 0.6))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect)
