"""The Gram matrix: all that a machine ever learns of its points."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPen,
)

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.scaling import Scaling
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.features.theory.gram.numbers import MOST_NUMBERED, GramMatrix, gram_of
from svmgui.features.theory.topic import DrawnTopic, Heat, TopicPaper, short_number
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Line
from svmgui.gui.workspace import NO_ROWS, Workspace
from svmgui.plot import key
from svmgui.plot.markers import ring
from svmgui.plot.palette import blend
from svmgui.plot.paper.plate import Legend
from svmgui.plot.scene import colour_of
from svmgui.plot.text import short_name, small_font
from svmgui.plot.theme import Theme
from svmgui.runtime.language import joined, plural, tr

Cell = tuple[int, int]  # row and column
_PAD = 8
_EDGE = 30  # for the classes' names and stripes
_STRIPE = 4
_BARS = 110  # the least room for the eigenvalues
_BRIEF_BARS = 84
_MOST_READ_FROM_AFAR = 8  # rows
_MOST_BARS = 24
_LEAST_PIXELS = 800
_LINE = 16  # of text


@dataclass(frozen=True, eq=False)
class GramFigure:
    """The eigenvalues go beside the matrix in a wide picture, and below it in a tall one."""

    gram: GramMatrix
    infos: list[ClassInfo]
    theme: Theme
    is_brief: bool = False  # for a presentation: a small matrix gets the room for its numbers

    def square(self, size: QSize) -> QRectF:
        """Where the matrix is."""
        width = size.width() - _EDGE - _PAD
        height = size.height() - _EDGE - self._key_height - _PAD
        bars = self._bars_height
        side = min(0.65 * width, height) if _is_wide(size) else min(width, height - bars)
        return QRectF(_EDGE, _EDGE, max(side, 1), max(side, 1))

    def cell_at(self, size: QSize, place: QPointF) -> Cell | None:
        """None outside the matrix."""
        square = self.square(size)
        count = len(self.gram.matrix)
        inside = (place - square.topLeft()) * count / square.width()
        if 0 <= inside.x() < count and 0 <= inside.y() < count:
            return int(inside.y()), int(inside.x())
        return None

    def draw(self, painter: QPainter, size: QSize, lit: Cell | None) -> None:
        """`lit` gets a frame, in the colour of the rings round its points."""
        square = self.square(size)
        painter.drawImage(square, self._image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_classes(painter, square)
        self._draw_numbers(painter, square)
        if lit:
            painter.setPen(QPen(QColor(ring("pair", 1, self.theme).edge), 2))
            painter.drawRect(self._cell(square, *lit).adjusted(-1, -1, 1, 1))
        below = QRectF(_EDGE, square.bottom() + 4, size.width() - _EDGE, self._key_height)
        if self._key_height:
            key.draw_key(painter, below, [self._heat.ramp("K")], self.theme)
        if not self._bars_height:
            return
        corner = QPointF(size.width() - _PAD, size.height() - _PAD)
        if _is_wide(size):
            corner.setY(square.bottom())
            bars = QRectF(QPointF(square.right() + _EDGE, _PAD), corner)
        else:
            bars = QRectF(QPointF(_EDGE, below.bottom() + _PAD), corner)
        self._draw_eigenvalues(painter, bars)

    @property
    def _numbers_come_first(self) -> bool:
        return self.is_brief and len(self.gram.matrix) <= _MOST_READ_FROM_AFAR

    @property
    def _key_height(self) -> int:
        return 0 if self._numbers_come_first else key.ROW

    @property
    def _bars_height(self) -> int:
        """Where the numbers come first, only a negative eigenvalue is worth any room."""
        if not self._numbers_come_first:
            return _BARS
        return _BRIEF_BARS if self.gram.eigenvalues[-1] < 0 else 0

    @cached_property
    def _image(self) -> QImage:
        """Many pixels to a cell, or a viewer of SVG or PDF would blur them."""
        image = self._heat.image()
        return image.scaled(image.size() * (_LEAST_PIXELS // image.width() + 1))

    @cached_property
    def _heat(self) -> Heat:
        """Pale enough for ink to be read on it."""
        theme = self.theme
        negative = blend(theme.paper, theme.warning, 0.58)
        positive = blend(theme.paper, theme.accent, 0.58)
        return Heat(self.gram.matrix, negative, theme.paper, positive, 32, power=0.5)

    def _cell(self, square: QRectF, row: int, column: int) -> QRectF:
        side = square.width() / len(self.gram.matrix)
        return QRectF(square.left() + column * side, square.top() + row * side, side, side)

    def _draw_classes(self, painter: QPainter, square: QRectF) -> None:
        """Along the top, and then the same turned along the left."""
        names = tuple(info.name for info in self.infos)
        side = square.width() / len(self.gram.matrix)
        blocks = list(zip(*np.unique(self.gram.labels, True, return_counts=True), strict=True))
        font = small_font()
        painter.setFont(font)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for is_left in (False, True):
            painter.save()
            painter.translate(square.bottomLeft() if is_left else square.topLeft())
            painter.rotate(-90 if is_left else 0)
            for k, first, count in blocks:
                length = count * side
                start = square.width() - first * side - length if is_left else first * side
                info = self.infos[k]
                stripe = QRectF(start, -_STRIPE - 2, length, _STRIPE)
                painter.fillRect(stripe, QColor(colour_of(info)))
                painter.setPen(QPen(QColor(self.theme.muted), 0.5))
                painter.drawRect(QRectF(start, 0, length, square.width()))
                painter.setPen(QColor(self.theme.ink))
                name = short_name(info.name, names, font, length)
                above = QRectF(start, stripe.top() - _LINE, length, _LINE)
                painter.drawText(above, Qt.AlignmentFlag.AlignCenter, name)
            painter.restore()

    def _draw_numbers(self, painter: QPainter, square: QRectF) -> None:
        """In the largest type in which all of them fit, if there is one."""
        matrix = self.gram.matrix
        if len(matrix) > MOST_NUMBERED:
            return
        largest = np.abs(matrix).max()
        digits = 2 - int(np.log10(max(largest, 1)))
        shown = matrix.round(max(digits, 0)) if largest >= 0.1 else matrix
        texts = {
            cell: f"{value:z.5g}".replace("-", "−") if largest >= 0.1 else short_number(value)
            for cell, value in np.ndenumerate(shown)
        }
        room = square.width() / len(matrix) - 3
        font = QFont()
        least = small_font().pixelSize() if self.is_brief else 9
        for pixels in range(min(int(room / 2), 18), least - 1, -1):
            font.setPixelSize(pixels)
            if max(map(QFontMetricsF(font).horizontalAdvance, texts.values())) <= room:
                painter.setFont(font)
                painter.setPen(QColor(self.theme.ink))
                for cell, text in texts.items():
                    painter.drawText(self._cell(square, *cell), Qt.AlignmentFlag.AlignCenter, text)
                return

    def _draw_eigenvalues(self, painter: QPainter, area: QRectF) -> None:
        theme = self.theme
        values = self.gram.eigenvalues
        high = max(values[0], 0)
        low = min(values[-1], 0)
        painter.setFont(small_font())
        painter.setPen(QColor(theme.muted))
        ends = {"first": short_number(values[0]), "last": short_number(values[-1])}
        title = tr("Eigenvalues, from {first} to {last}", **ends)
        if len(values) > _MOST_BARS:  # those in the middle are too small to see
            negative = min(int((values < 0).sum()), _MOST_BARS // 3)
            values = np.append(values[: _MOST_BARS - negative], values[len(values) - negative :])
            title = tr(
                "Eigenvalues, from {first} to {last} ({count} shown)", count=_MOST_BARS, **ends
            )
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, title)
        plot = area.adjusted(0, _LINE + 4, 0, -_LINE - 4 if low else 0)
        unit = plot.height() / (high - low or 1.0)
        zero = plot.bottom() + low * unit
        painter.drawLine(QLineF(plot.left(), zero, plot.right(), zero))
        step = plot.width() / len(values)
        for k in np.flatnonzero(values):
            # However small, a negative one must be seen.
            height = values[k] * unit if values[k] > 0 else min(values[k] * unit, -3)
            bar = QRectF(plot.left() + (k + 0.1) * step, zero, 0.8 * step, -height)
            colour = theme.accent if values[k] > 0 else theme.warning
            painter.fillRect(bar.normalized(), QColor(colour))
        if low:
            painter.setPen(QColor(theme.warning))
            corner = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight
            painter.drawText(area, corner, tr("negative: not a kernel"))


def _is_wide(size: QSize) -> bool:
    return size.width() > 1.2 * size.height() and size.width() > 600


class GramView(TopicPaper):
    """Frames the cell under the pointer."""

    pointed = Signal()
    paper_size = QSize(720, 420)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Gram matrix"), 300, 1.45)
        self.figure: GramFigure | None = None
        self.cell: Cell | None = None
        self.setMouseTracking(True)

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """With no frame."""
        assert self.figure is not None
        replace(self.figure, theme=theme, is_brief=False).draw(painter, size, None)

    def draw_on_screen(self, painter: QPainter) -> None:
        """The figure, if there is one."""
        if self.figure:
            self.figure.draw(painter, self.page, self.cell)

    def point_at(self, cell: Cell | None) -> None:
        """None is no cell."""
        self.cell = cell
        self.update()
        self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self.figure.cell_at(self.page, self.place_of(event)) if self.figure else None
        if cell != self.cell:
            self.point_at(cell)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.point_at(None)


class GramTopic(DrawnTopic):
    """The matrix and its eigenvalues. Pointing at a cell lights its two points on the canvas."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._fit: Fit | None = None
        self.view = GramView(self.workspace)
        self.reading = Line(kind="")
        self.view.pointed.connect(self._read_cell)
        self.lay_out(self.view, self.reading)
        self.workspace.presentation_changed.connect(self.refresh)

    def subject(self, fit: Fit) -> object:
        """A presentation has a briefer figure."""
        return super().subject(fit), self.workspace.presenting

    def clear(self, reason: str) -> None:
        super().clear(reason)
        self.view.figure = None
        self.view.legend = None
        self.view.point_at(None)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Find the matrix and its eigenvalues."""
        m = self.machine
        self.runner.run(lambda _: gram_of(fit.model, data, m), partial(self._show, fit), self.clear)

    def _show(self, fit: Fit, gram: GramMatrix) -> None:
        self._fit = fit
        workspace = self.workspace
        self.view.figure = GramFigure(gram, fit.infos, workspace.theme, workspace.presenting)
        self.view.point_at(None)
        values = gram.eigenvalues
        if negative := int((values < 0).sum()):
            facts = plural(
                "Not a kernel: {count} of the {total} eigenvalues is negative.",
                "Not a kernel: {count} of the {total} eigenvalues are negative.",
                negative,
                total=len(values),
            )
        else:
            facts = tr("No eigenvalue is negative. The rank is {rank}.", rank=(values > 0).sum())
        self.facts.setText(facts)
        cell = tr("Each cell is K of two points.")
        if fit.model.scaling != Scaling():
            cell = tr("Each cell is K of two standardised points.")
        rule = tr("Inner products never give a negative eigenvalue, on any points.")
        text = joined(cell, rule, gram.sample.note)
        self.text.setText(text)
        caption = joined(facts, text)
        self.view.legend = Legend(self.titled(tr("Gram matrix"), fit), caption=caption)

    def _read_cell(self) -> None:
        figure = self.view.figure
        cell = self.view.cell
        document = self._fit.document if self._fit else None
        if not (figure and cell and document and document.training):
            invites = figure and not self.workspace.printing
            self.reading.setText(tr("Point at a cell to see its two points.") if invites else "")
            self.workspace.light(NO_ROWS)
            return
        rows = document.training.rows[figure.gram.sample.rows[list(cell)]]
        first, second = (tr("point {number}", number=row + 1) for row in rows)
        self.reading.setText(f"K({first}, {second}) = {short_number(figure.gram.matrix[cell])}")
        self.workspace.light(rows)
