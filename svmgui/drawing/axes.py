"""The frame, ticks and titles round a plot, in the user's units."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmgui.drawing.basics.text import small_font
from svmgui.drawing.basics.theme import Theme
from svmgui.picture.log_axes import log_ticks
from svmgui.picture.viewport import Viewport, ticks

LEFT = 46  # for the ticks' numbers
BOTTOM = 20
TITLE = 16
TICK_SPACING = 62
_MOST_SHIFT = 7  # of the last tick's number, to stay on the page


def draw_axes(
    painter: QPainter,
    plot: QRectF,
    viewport: Viewport,
    titles: tuple[str, str] | None,
    theme: Theme,
    log: tuple[bool, bool] = (False, False),
) -> None:
    """Outside `plot`. Without `titles` there are only the ticks. `log` is for each axis."""
    painter.setFont(small_font())
    metrics = QFontMetricsF(small_font())
    painter.setPen(QPen(QColor(theme.muted), 0.8))

    def write(text: str, x: float, y: float, upright: bool = True) -> None:
        """Centred on (x, y)."""
        start = QPointF(-metrics.horizontalAdvance(text) / 2, 4)
        if upright:
            painter.drawText(start + QPointF(x, y), text)
        else:
            painter.save()
            painter.translate(x, y)
            painter.rotate(-90)
            painter.drawText(start, text)
            painter.restore()

    def spaced(
        low: float, pixels: int, unit: float, is_log: bool
    ) -> tuple[list[tuple[float, str]], float]:
        ticks_in = log_ticks if is_log else ticks
        least = min(TICK_SPACING, max(pixels / 6, 30))
        marks = ticks_in(low, low + pixels * unit, least * unit)
        widest = max((metrics.horizontalAdvance(text) for _, text in marks), default=0)
        if widest > least - 12:
            marks = ticks_in(low, low + pixels * unit, (widest + 20) * unit)
        return marks, widest

    for value, text in spaced(viewport.left, viewport.width, viewport.dx, log[0])[0]:
        x = plot.left() + (value - viewport.left) / viewport.dx
        painter.drawLine(QPointF(x, plot.bottom()), QPointF(x, plot.bottom() + 3))
        overhang = max(x + metrics.horizontalAdvance(text) / 2 - plot.right() - 8, 0)
        if overhang < _MOST_SHIFT:
            write(text, x - overhang, plot.bottom() + 12)
    marks, widest = spaced(
        viewport.top - viewport.height * viewport.dy, viewport.height, viewport.dy, log[1]
    )
    for value, text in marks:
        y = plot.top() + (viewport.top - value) / viewport.dy
        painter.drawLine(QPointF(plot.left() - 3, y), QPointF(plot.left(), y))
        if widest < LEFT - 8:
            write(text, plot.left() - 6 - metrics.horizontalAdvance(text) / 2, y)
        elif y - metrics.horizontalAdvance(text) / 2 > plot.top() - 4:
            write(text, plot.left() - 12, y, upright=False)
    if titles:
        painter.setPen(QColor(theme.ink))
        cut = Qt.TextElideMode.ElideRight
        below = plot.bottom() + BOTTOM + TITLE / 2
        beside = plot.left() - LEFT - TITLE / 2
        write(metrics.elidedText(titles[0], cut, plot.width()), plot.center().x(), below)
        write(metrics.elidedText(titles[1], cut, plot.height()), beside, plot.center().y(), False)
