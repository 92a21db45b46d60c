"""The Gram matrix: all that a machine ever learns of its points."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QHideEvent, QMouseEvent, QPainter, QPen

from svmgui.analysis.rounding import short_number
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.kernels import kernel_matrix
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.features.theory.sampling import SampledRows, sample_of
from svmgui.features.theory.topic import Topic, TopicFigure, TopicPaper, heat_map
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Line
from svmgui.gui.workspace import NO_ROWS, Workspace
from svmgui.plot import key
from svmgui.plot.markers import ring
from svmgui.plot.palette import blend
from svmgui.plot.paper.plate import Legend
from svmgui.plot.scene import colour_of
from svmgui.plot.text import short_name, small_font
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.language import joined, plural, tr
from svmgui.runtime.watch import Watch

Cell = tuple[int, int]  # row and column
MOST_ROWS = 150
_MOST_NUMBERED = 16  # a matrix of so few rows is read by its numbers, and keeps their order
_ROUNDING = 1e-9  # relative to the largest eigenvalue
_PAD = 8
_EDGE = 30  # for the classes' names and stripes
_STRIPE = 4
_BARS = 110  # the least room for the eigenvalues
_BRIEF_BARS = 84
_MOST_READ_FROM_AFAR = 8  # rows
_MOST_BARS = 24
_LEAST_PIXELS = 800
_LINE = 16  # of text


class GramMatrix(NamedTuple):
    """matrix[i, j] is K of the sample's i-th and j-th points, as the machine sees them."""

    sample: SampledRows
    labels: Ints
    matrix: Floats
    eigenvalues: Floats  # largest first; exactly 0 where only rounding says otherwise


def gram_of(model: Model, data: Dataset, m: int, watch: Watch | None = None) -> GramMatrix:
    """Return the Gram matrix of machine m's points, or of about MOST_ROWS of them."""
    sample = sample_of(model, data, m, MOST_ROWS)
    if len(sample.rows) > _MOST_NUMBERED:  # neighbours side by side make a pattern, not noise
        order = np.lexsort([data.X[sample.rows, 0], data.labels[sample.rows]])
        sample = sample._replace(rows=sample.rows[order])
    x1, x2 = model.scaling.apply(data.X[sample.rows])
    matrix = kernel_matrix(model.kernel, x1, x2, x1, x2)
    with single_threaded():
        eigenvalues = np.linalg.eigvalsh(matrix)[::-1].astype(np.float64)
    eigenvalues[np.abs(eigenvalues) <= _ROUNDING * np.abs(eigenvalues).max()] = 0.0
    return GramMatrix(sample, data.labels[sample.rows], matrix, eigenvalues)


@dataclass(frozen=True, eq=False)
class GramFigure(TopicFigure):
    """The eigenvalues go beside the matrix in a wide picture, and below it in a tall one."""

    gram: GramMatrix
    infos: list[ClassInfo]
    rows: Ints  # of the document, for each of the matrix's rows

    @cached_property
    def square(self) -> QRectF:
        """The area that the matrix fills."""
        width = self.size.width() - _EDGE - _PAD
        height = self.size.height() - _EDGE - self._key_height - _PAD
        bars = self._bars_height
        side = min(0.65 * width, height) if self._is_wide else min(width, height - bars)
        return QRectF(_EDGE, _EDGE, max(side, 1), max(side, 1))

    def cell_at(self, place: QPointF) -> Cell | None:
        """Return the cell that is drawn at this place, or None outside the matrix."""
        count = len(self.gram.matrix)
        inside = (place - self.square.topLeft()) * count / self.square.width()
        if 0 <= inside.x() < count and 0 <= inside.y() < count:
            return int(inside.y()), int(inside.x())
        return None

    def cell_area(self, row: int, column: int) -> QRectF:
        """Return the area that one cell fills."""
        square = self.square
        side = square.width() / len(self.gram.matrix)
        return QRectF(square.left() + column * side, square.top() + row * side, side, side)

    def draw(self, painter: QPainter) -> None:
        """Draw the matrix with its classes, its key and its eigenvalues."""
        size, square, theme = self.size, self.square, self.theme
        # The colours are pale enough for ink to be read on them.
        low, high = (blend(theme.paper, full, 0.58) for full in (theme.warning, theme.accent))
        image, ramp = heat_map(self.gram.matrix, "K", (low, theme.paper, high), 32, power=0.5)
        # Each cell gets many pixels, or a viewer of SVG or PDF would blur them.
        painter.drawImage(square, image.scaled(image.size() * (_LEAST_PIXELS // image.width() + 1)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_classes(painter, square)
        self._draw_numbers(painter, square)
        below = QRectF(_EDGE, square.bottom() + 4, size.width() - _EDGE, self._key_height)
        if self._key_height:
            key.draw_key(painter, below, [ramp], theme)
        if not self._bars_height:
            return
        corner = QPointF(size.width() - _PAD, size.height() - _PAD)
        if self._is_wide:
            corner.setY(square.bottom())
            bars = QRectF(QPointF(square.right() + _EDGE, _PAD), corner)
        else:
            bars = QRectF(QPointF(_EDGE, below.bottom() + _PAD), corner)
        self._draw_eigenvalues(painter, bars)

    @property
    def _is_wide(self) -> bool:
        return self.size.width() > max(1.2 * self.size.height(), 600)

    @property
    def _numbers_come_first(self) -> bool:
        """Whether this is a small matrix in a presentation, whose numbers get all the room."""
        return self.is_presented and len(self.gram.matrix) <= _MOST_READ_FROM_AFAR

    @property
    def _key_height(self) -> int:
        return 0 if self._numbers_come_first else key.ROW

    @property
    def _bars_height(self) -> int:
        """Where the numbers come first, only a negative eigenvalue is worth any room."""
        if not self._numbers_come_first:
            return _BARS
        return _BRIEF_BARS if self.gram.eigenvalues[-1] < 0 else 0

    def _draw_classes(self, painter: QPainter, square: QRectF) -> None:
        """Name the classes along the top, and then do the same along the left."""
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
        """Write the cells' values in the largest type in which all of them fit, if any does."""
        matrix = self.gram.matrix
        if len(matrix) > _MOST_NUMBERED:
            return
        largest = np.abs(matrix).max()
        digits = 2 - int(np.log10(max(largest, 1)))
        shown = matrix.round(max(digits, 0)) if largest >= 0.1 else matrix
        texts = {
            cell: f"{value:z.5g}".replace("-", "−") if largest >= 0.1 else short_number(value)
            for cell, value in np.ndenumerate(shown)
        }
        room = square.width() / len(matrix) - 3
        least = small_font().pixelSize() if self.is_presented else 9
        for pixels in range(min(int(room / 2), 18), least - 1, -1):
            font = small_font(pixels)
            if max(map(QFontMetricsF(font).horizontalAdvance, texts.values())) <= room:
                painter.setFont(font)
                painter.setPen(QColor(self.theme.ink))
                for cell, text in texts.items():
                    painter.drawText(self.cell_area(*cell), Qt.AlignmentFlag.AlignCenter, text)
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


class GramView(TopicPaper[GramFigure]):
    """Frames the cell under the pointer, lights its two points, and writes K in `reading`."""

    paper_size = QSize(720, 420)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("Gram matrix"), 300, 1.45)
        self.cell: Cell | None = None
        self.reading = Line(kind="")
        self.setMouseTracking(True)

    def show_figure(self, figure: GramFigure | None) -> None:
        """Replace the figure, and point at no cell."""
        super().show_figure(figure)
        self._point_at(None)

    def draw_marks(self, painter: QPainter, figure: GramFigure) -> None:
        """Frame the cell, in the colour of the rings round its two points on the canvas."""
        if self.cell:
            painter.setPen(QPen(QColor(ring("pair", 1, figure.theme).edge), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(figure.cell_area(*self.cell).adjusted(-1, -1, 1, 1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self.figure.cell_at(self.place_of(event)) if self.figure else None
        if cell != self.cell:
            self._point_at(cell)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._point_at(None)

    def _point_at(self, cell: Cell | None) -> None:
        self.cell = cell
        self.update()
        figure = self.figure
        if not (figure and cell):
            invites = figure and not self.workspace.printing
            self.reading.setText(tr("Point at a cell to see its two points.") if invites else "")
            self.workspace.light(NO_ROWS)
            return
        rows = figure.rows[list(cell)]
        first, second = (tr("point {number}", number=row + 1) for row in rows)
        self.reading.setText(f"K({first}, {second}) = {short_number(figure.gram.matrix[cell])}")
        self.workspace.light(rows)


class GramTopic(Topic[GramMatrix]):
    """The matrix and its eigenvalues."""

    find_numbers = staticmethod(gram_of)

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.view = GramView(self.workspace)
        self.lay_out(self.view, self.view.reading)

    def present(self, fit: Fit, found: GramMatrix) -> Legend:
        """Draw the matrix, and say whether it is that of a kernel."""
        assert fit.document.training is not None
        rows = fit.document.training.rows[found.sample.rows]
        self.view.show_figure(GramFigure(found, fit.infos, rows))
        values = found.eigenvalues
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
        note = joined(cell, rule, found.sample.note)
        self.note.setText(note)
        return Legend(self.titled(tr("Gram matrix"), fit), caption=joined(facts, note))
