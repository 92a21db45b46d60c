"""The triangle in the window, where a click opens a duel or picks a row."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QShowEvent,
)
from PySide6.QtWidgets import QToolTip

from svmgui.document.document import share_points
from svmgui.document.duels import duels_of
from svmgui.document.fit import Fit
from svmgui.features.duels.numbers import hardest_first, route_of, row_name, rows_of
from svmgui.features.duels.picture import MARGIN, Brush, Triangle, draw_frame
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import plain_tip
from svmgui.gui.widgets.painted import Painted, pixel_ratio
from svmgui.gui.widgets.plot import GRAB_DISTANCE
from svmgui.plot import key
from svmgui.plot.figure import Figure
from svmgui.plot.palette import Mark
from svmgui.plot.paper.files import RATIO, as_image
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import joined, tr
from svmgui.runtime.watch import Watch

_BATCH_SECONDS = 0.1  # tiles that are painted within this time appear together
_ARROWS = {
    Qt.Key.Key_Up: QPoint(0, -1),
    Qt.Key.Key_Down: QPoint(0, 1),
    Qt.Key.Key_Left: QPoint(-1, 0),
    Qt.Key.Key_Right: QPoint(1, 0),
}


class _Plot(NamedTuple):
    """A duel's plot, as it was last painted."""

    wish: object  # all that it depends on
    figure: Figure
    image: QImage | None  # of the whole figure, for a tile on a screen


class _Plots:
    """Plots of one size, by machine. Each stays until the worker has painted a newer one."""

    def __init__(self, view: Painted, *, large: bool) -> None:
        self.ready: dict[int, _Plot] = {}
        self._view = view
        self._large = large
        self._ordered: object = None
        self._runner = Runner(view, patience=0.25)

    def order(self, fit: Fit, brush: Brush, size: QSize, machines: Sequence[int]) -> None:
        """Have those of these machines painted whose plots are missing or out of date."""
        model = fit.model if brush.view == "probability" else fit.token
        wish = (model, fit.document.classes, brush, size)
        if self._ordered == (wish, machines):
            return
        self._ordered = wish, machines
        good = {m for m, plot in self.ready.items() if plot.wish == wish}
        stale = [m for m in machines if m not in good]
        if good:  # or else an earlier job may go on for a while, and it would replace them
            self._runner.cancel()

        def paint(m: int, watch: Watch) -> _Plot:
            figure = brush.plot(fit, m, size, watch, large=self._large)
            if self._large or brush.vector:
                return _Plot(wish, figure, None)
            return _Plot(
                wish, figure, as_image(partial(figure.draw, ratio=brush.ratio), size, brush.ratio)
            )

        if stale:
            refuse = partial(self._view.workspace.tell, refusal=True)
            self._runner.submit(partial(_in_batches, paint, stale), self._receive, refuse)

    def clear(self) -> None:
        """Forget every plot."""
        self._runner.cancel()
        self.ready, self._ordered = {}, None

    def _receive(self, plots: dict[int, _Plot]) -> None:
        if self._large:  # an earlier one would be of an earlier fit by the time it is wanted
            self.ready.clear()
        self.ready |= plots
        self._view.update()


def _in_batches(
    paint: Callable[[int, Watch], _Plot], machines: list[int], watch: Watch
) -> Iterator[dict[int, _Plot]]:
    batch, began = {}, time.monotonic()
    for m in machines:
        batch[m] = paint(m, watch)
        if m == machines[-1] or time.monotonic() - began > _BATCH_SECONDS:
            yield batch
            batch, began = {}, time.monotonic()


class TriangleView(Painted):
    """Shows the latest fit of all the duels, or a preview in its place."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.workspace, tr("All the duels"))
        self._results = results
        self.triangle: Triangle | None = None
        self.tiles = _Plots(self, large=False)
        self.large = _Plots(self, large=True)
        self.pointed: int | None = None  # the machine under the pointer or the arrow keys
        self._shown: tuple[Fit, object] | None = None  # all that the triangle was made from
        self._infos: object = None  # the classes that the plots are of
        self._last_errors: Ints | None = None  # they rank the duels until there are new ones
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(320, 220)
        results.changed.connect(self._refresh)  # at once, even during a drag
        self.workspace.changed.connect(self._refresh)
        self.workspace.opened.connect(self._forget)
        self.workspace.duel_lit.connect(self._light)

    def in_words(self) -> str:
        """Give a screen reader the duel that is pointed at, or else the whole triangle."""
        return self.accessibleDescription()

    def fit_page(self) -> None:
        """Lay the triangle out again."""
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def draw_on_screen(self, painter: QPainter) -> None:
        """Draw the triangle, the large duel's key, and a frame on the tile that is pointed at."""
        theme, triangle = self.workspace.theme, self.triangle
        page = QRect(QPoint(), self.page)
        painter.fillRect(page.adjusted(0, 0, 1, 1), QColor(theme.paper))
        if triangle is None:
            painter.setPen(QColor(theme.muted))
            words = tr("Working…") if self._results.fitting.busy else ""
            painter.drawText(page, Qt.AlignmentFlag.AlignCenter, words)
            return
        painter.setOpacity(0.35 if self._results.cancelled else 1.0)  # it is of other settings
        triangle.draw(painter, self._draw_plot)
        if large := self.large.ready.get(triangle.large):
            area = QRectF(page).adjusted(MARGIN, triangle.size.height() + 2, -MARGIN, 0)
            key.draw_key(painter, area, large.figure.mark_entries(), theme)
        if self.pointed in triangle.layout.tiles:
            tile = triangle.layout.tiles[self.pointed]
            draw_frame(painter, tile.adjusted(-2, -2, 2, 2), theme.ink, 2.5)

    def event(self, event: QEvent) -> bool:
        """Show a tip on the duel or the row that the pointer rests on."""
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        m, row = self._at(QPointF(event.pos()))
        tip = ""
        if self.triangle and row is not None:
            tip = row_name(self.triangle.fit.document, row)
        elif self.triangle and m is not None:
            tip = joined(self.triangle.describe(m), tr("A click opens this duel."))
        while_within = QRect(event.x() - 4, event.y() - 4, 9, 9)
        QToolTip.showText(event.globalPos(), plain_tip(tip), self, while_within)
        return True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        m, row = self._at(event.position())
        shapes = Qt.CursorShape
        hand = shapes.PointingHandCursor if row is None else shapes.CrossCursor
        self.setCursor(shapes.ArrowCursor if m is None else hand)
        self._point_at(m)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        m, row = self._at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and m is not None:
            self._choose(m, row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        triangle = self.triangle
        if triangle and (way := _ARROWS.get(Qt.Key(event.key()))):
            self._point_at(self._neighbour(triangle, way))
        elif triangle and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(triangle.large if self.pointed is None else self.pointed, None)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _forget(self) -> None:
        self.tiles.clear()
        self.large.clear()
        self._shown = self._last_errors = self.pointed = None

    def _refresh(self) -> None:
        """Make the triangle afresh, and have its plots painted, if anything it shows is new."""
        results, workspace = self._results, self.workspace
        fit = results.preview[0] if results.preview else results.fit
        if not (self.isVisible() and fit and fit.document.has_duels):
            self._shown = None
            if not results.cancelled:  # or else the last one stays, and its duels still open
                self.triangle = None
            self.update()
            return
        if fit.infos != self._infos:
            self._forget()
            self._infos = fit.infos
        validation = None if results.preview else results.validation
        errors = validation.duel_errors if validation else None
        row = workspace.look.row if share_points(fit.document, workspace.whole) else None
        ratio = RATIO if workspace.printing else self.devicePixelRatioF()
        ratio *= workspace.magnification
        brush = Brush(workspace.look.view, workspace.theme, ratio, workspace.printing)
        note = self._why_uncounted()
        waits = brush.view == "probability" and self._awaits_sigmoids(fit)
        around = (errors is None, row, brush, self.page, note, waits)
        if (fit, around) == self._shown:
            return
        if row is not None or self._shown is None or around != self._shown[1]:
            self.update()  # or else nothing looks different until the new plots come
        self._shown = fit, around
        if errors is not None:
            self._last_errors = errors
        # The key keeps room for any duel's marks, or else picking a row could move the tiles.
        marks = [key.translated(mark) for mark in (key.FREE, key.BOUNDED, key.WRONG)]
        rows = key.rows_needed([*marks, Mark("margin", "f = ±1 ")], self.page.width() - 2 * MARGIN)
        rows += bool(brush.view == "probability" or fit.document.test.any())
        size = self.page - QSize(0, rows * key.ROW + MARGIN // 2)
        ranking, route = hardest_first(fit, self._last_errors), route_of(fit, row, validation)
        triangle = Triangle(fit, size, brush.theme, ranking, errors, route, note, ratio > 1)
        self.triangle = triangle
        tiles, large, *_ = triangle.layout
        if not (waits and self.tiles.ready):  # the old probabilities stay meanwhile
            self.large.order(fit, brush, large.size(), [triangle.large])
            self.tiles.order(fit, brush, next(iter(tiles.values())).size(), list(tiles))
        self._point_at(self.pointed)

    def _awaits_sigmoids(self, fit: Fit) -> bool:
        """Whether the fit's calibration is under way, or will be once the edits pause."""
        results = self._results
        if fit.model.platt is not None or fit.document.model or results.preview:
            return False
        return results.is_calibrating or not (results.validation or results.validation_note)

    def _why_uncounted(self) -> str:
        validating = self._results.validating
        if validating.is_on_request:
            return tr("Cross-validate to count each duel's held-out errors.")
        return tr("The held-out errors are being counted…") if validating.is_working else ""

    def _draw_plot(self, painter: QPainter, m: int, is_large: bool) -> Figure | None:
        plot = (self.large if is_large else self.tiles).ready.get(m)
        if plot is None or self.triangle is None:
            return None
        layout, figure = self.triangle.layout, plot.figure
        size = (layout.large if is_large else layout.tiles[m]).size()
        if plot.image:
            painter.drawImage(QRect(QPoint(), size), plot.image)
        else:  # it may have been painted for another size
            painter.save()
            painter.scale(size.width() / figure.width, size.height() / figure.height)
            figure.draw(painter, pixel_ratio(painter))
            painter.restore()
        return figure

    def _at(self, position: QPointF) -> tuple[int | None, int | None]:
        """Return the machine at a place in the widget, and in the large plot, any row near it."""
        triangle, place = self.triangle, position / self.workspace.magnification
        if triangle is None:
            return None, None
        tiles, large, *_ = triangle.layout
        if not large.contains(place.toPoint()):
            return next((m for m in tiles if tiles[m].contains(place.toPoint())), None), None
        m, plot = triangle.large, self.large.ready.get(triangle.large)
        rows = rows_of(triangle.fit, m)
        if not (plot and 0 < len(rows) == len(plot.figure.document.X)):
            return m, None
        x, y = plot.figure.viewport.to_pixels(plot.figure.document.X)
        distances = np.hypot(x + large.left() - place.x(), y + large.top() - place.y())
        return m, int(rows[distances.argmin()]) if distances.min() < GRAB_DISTANCE else None

    def _choose(self, m: int, row: int | None) -> None:
        """Pick the row, or else open the duel, unless the points have changed since the fit."""
        assert self.triangle is not None
        fit, workspace = self.triangle.fit, self.workspace
        if not share_points(fit.document, workspace.whole):
            return
        if row is None:
            self._results.open_duel(duels_of(fit.document)[m])
        else:
            workspace.select(np.array([row]))

    def _neighbour(self, triangle: Triangle, way: QPoint) -> int:
        """Return the next tile in this direction. The first key goes to the large duel's tile."""
        tiles = triangle.layout.tiles
        if self.pointed not in tiles:
            return triangle.large if triangle.large in tiles else next(iter(tiles))
        shifts = {m: tile.topLeft() - tiles[self.pointed].topLeft() for m, tile in tiles.items()}
        ahead = [m for m, shift in shifts.items() if QPoint.dotProduct(shift, way) > 0]
        return min(ahead, key=lambda m: shifts[m].manhattanLength(), default=self.pointed)

    def _light(self, pair: tuple[int, int] | None) -> None:
        sides = self.triangle.fit.model.machines.sides.tolist() if self.triangle else []
        self._point_at(next((m for m, two in enumerate(sides) if {*two} == {*(pair or ())}), None))

    def _point_at(self, m: int | None) -> None:
        """Frame the tile, and tell a screen reader of it, or with None of the whole triangle."""
        if triangle := self.triangle:
            words = "\n".join(triangle.texts()) if m is None else triangle.describe(m)
            self.setAccessibleDescription(words)
        if m != self.pointed:
            self.pointed = m
            self.update()
