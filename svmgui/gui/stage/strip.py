"""The strip of machines below the canvas. Only the thumbnails that are in sight are painted."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from svmgui.core.machines import REST
from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner, pause
from svmgui.gui.widgets.basics import plain_tip
from svmgui.plot.markers import marker
from svmgui.plot.paper.pictures import thumbnail
from svmgui.plot.text import short_name, small_font
from svmgui.runtime.language import tr, tr_in
from svmgui.runtime.watch import Watch

_WIDTH = 104  # of a thumbnail
_HEIGHT = 72
_GAP = 7
_LABEL = 20  # the height of the names below it
_PITCH = _WIDTH + _GAP
_LINE = 14
_MARKER = 12  # the room before a name
_NUMBER = 30  # the room for a usual margin width


class Strip(QAbstractScrollArea):
    """A thumbnail of each machine, with its classes and margin width. A click picks one."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = results.workspace
        self._fit: Fit | None = None
        self._stacked = False  # each of a machine's two names has a line of its own
        self.thumbnails: dict[int, QImage] = {}
        self._fresh: set[int] = set()
        self._painting = Runner(self)
        self._pause = pause(self, 80, self._paint_thumbnails)
        self.setObjectName("strip")
        self.setAccessibleName(tr("Machines"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_HEIGHT + _LABEL + 13)
        self.horizontalScrollBar().setSingleStep(_PITCH // 2)
        self.horizontalScrollBar().valueChanged.connect(lambda: self._pause.start())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        results.changed.connect(self._follow_fit)
        self._workspace.changed.connect(self.viewport().update)
        self._workspace.box_changed.connect(self._outdate)
        self._workspace.theme_changed.connect(self._outdate)
        self._workspace.look_changed.connect(self._reveal_picked)

    @property
    def machines(self) -> list[int]:
        """The machines' indices, in the order in which they duel."""
        return self._fit.model.rule.order.tolist() if self._fit else []

    def cell(self, place: int) -> QRect:
        """Return the area of the thumbnail at this place. A second line of names shortens it."""
        left = 2 + place * _PITCH - self.horizontalScrollBar().value()
        return QRect(left, 2, _WIDTH, _HEIGHT - _LINE if self._stacked else _HEIGHT)

    def names(self, m: int) -> list[str]:
        """Return the names of machine m's classes, cut to fit under its thumbnail."""
        assert self._fit is not None
        names = tuple(info.name for info in self._fit.infos)
        room = _WIDTH - _MARKER - _NUMBER
        sides = self._fit.model.machines.sides[m]
        return [short_name(names[k], names, small_font(), room) for k in sides if k != REST]

    def paintEvent(self, event: QPaintEvent) -> None:
        if (fit := self._fit) is None:
            return
        theme = self._workspace.theme
        machines = self.machines
        margins = fit.model.machines.margins()
        hidden = self._workspace.is_solution_hidden
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font())
            for place in self._in_sight():
                m = machines[place]
                cell = self.cell(place)
                if m in self.thumbnails and not hidden:
                    painter.drawImage(cell, self.thumbnails[m])
                elif hidden:
                    painter.fillRect(cell, QColor(theme.panel))
                if m == self._workspace.look.machine:
                    painter.setPen(QPen(QColor(theme.accent), 2.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(QRectF(cell), 2, 2)
                self._draw_label(painter, fit, m, cell, "?" if hidden else _width_text(margins[m]))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._fit:
            m = self._machine_at(event.x())
            tip = "" if m is None else plain_tip(self._fit.machine_names()[m])
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (m := self._machine_at(event.position().x())) is not None:
            self._workspace.change_look(machine=None if m == self._workspace.look.machine else m)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.step(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        by_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        shift = event.pixelDelta() if by_fingers else event.angleDelta()
        bar.setValue(bar.value() - max(shift.x(), shift.y(), key=abs))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()
        self._pause.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start()

    def step(self, direction: int) -> None:
        """Pick the next machine (1) or the one before (-1). Between the ends, none is picked."""
        stops = [None, *self.machines]
        picked = self._workspace.look.machine
        place = stops.index(picked) if picked in stops else 0
        self._workspace.change_look(machine=stops[(place + direction) % len(stops)])

    def _machine_at(self, x: float) -> int | None:
        place = int(x + self.horizontalScrollBar().value()) // _PITCH
        return self.machines[place] if 0 <= place < len(self.machines) else None

    def _draw_label(self, painter: QPainter, fit: Fit, m: int, cell: QRect, width: str) -> None:
        theme = self._workspace.theme
        measure = QFontMetricsF(small_font()).horizontalAdvance
        infos = fit.infos
        sides = fit.model.machines.sides[m]
        x, y = float(cell.left()), cell.bottom() + 15
        painter.setPen(QColor(theme.muted))
        painter.drawText(QPointF(cell.right() - measure(width), y), width)
        for k, name in zip(sides, self.names(m), strict=False):
            marker(infos[k], 4.2, theme).draw(painter, x + 5, y - 4)
            painter.setPen(QColor(theme.ink))
            painter.drawText(QPointF(x + _MARKER, y), name)
            if self._stacked:
                y += _LINE
            else:
                x += _MARKER + measure(name) + 4

    def _in_sight(self) -> range:
        first = self.horizontalScrollBar().value() // _PITCH
        return range(first, min(first + self.viewport().width() // _PITCH + 2, len(self.machines)))

    def _fit_scroll_bar(self) -> None:
        bar = self.horizontalScrollBar()
        width = self.viewport().width()
        bar.setRange(0, max(len(self.machines) * _PITCH - _GAP + 4 - width, 0))
        bar.setPageStep(width)

    def _follow_fit(self) -> None:
        fit = self._results.fit
        before = self._fit
        if (fit and fit.token) is not (before and before.token):
            layout, earlier = (each and each.document.machine_layout for each in (fit, before))
            if layout != earlier:
                self.thumbnails.clear()
                self.viewport().update()
            self._fit = fit
            self._stacked = fit is not None and _needs_two_lines(fit)
            self._fit_scroll_bar()
            self._outdate()

    def _outdate(self) -> None:
        self._painting.cancel()
        self._fresh.clear()
        self._pause.start()

    def _reveal_picked(self) -> None:
        if (picked := self._workspace.look.machine) in self.machines:
            cell = self.cell(self.machines.index(picked))
            bar = self.horizontalScrollBar()
            bar.setValue(
                bar.value()
                + min(cell.left() - 2, 0)
                + max(cell.right() + 3 - self.viewport().width(), 0)
            )

    def _paint_thumbnails(self) -> None:
        fit = self._fit
        box = self._workspace.box
        theme = self._workspace.theme
        wanted = [m for place in self._in_sight() if (m := self.machines[place]) not in self._fresh]
        ratio = self.devicePixelRatioF()
        size = self.cell(0).size()
        if fit is None or not wanted or not self.isVisible():
            return

        def job(watch: Watch) -> Iterator[tuple[int, QImage]]:
            for m in wanted:
                yield m, thumbnail(fit, Look(machine=m), box, theme, size, ratio, watch)

        self._painting.submit(job, self._receive)

    def _receive(self, result: tuple[int, QImage]) -> None:
        m, image = result
        self.thumbnails[m] = image
        self._fresh.add(m)
        self.viewport().update()


def _needs_two_lines(fit: Fit) -> bool:
    measure = QFontMetricsF(small_font()).horizontalAdvance
    longest_pair = sorted(measure(info.name) for info in fit.infos)[-2:]
    return fit.model.pairwise and sum(longest_pair) + 2 * _MARKER + 4 + _NUMBER > _WIDTH


def _width_text(margin: float) -> str:
    if not math.isfinite(margin):
        return "∞" if margin > 0 else tr_in("margin width", "n/a")
    if 0.095 <= margin < 9.995:
        return f"{margin:.2f}"
    if 0.0095 <= margin < 0.095:
        return f"{margin:.3f}".removeprefix("0")
    return (
        f"{margin:.0f}"
        if 1 < margin < 9999
        else f"{margin:.0e}".replace("-0", "-").replace("+0", "")
    )
