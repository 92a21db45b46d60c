"""The strip of machines below the canvas. Only the thumbnails that are in sight are painted."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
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
from svmgui.gui.widgets.access import Voice
from svmgui.gui.widgets.basics import plain_tip
from svmgui.plot.markers import marker
from svmgui.plot.paper.pictures import thumbnail
from svmgui.plot.text import short_name, small_font
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_THUMBNAIL = QSize(104, 66)
_USUAL_WINDOW = 900  # pixels high. In a higher one, the thumbnails are larger
_GAP = 7
_LABEL = 20  # the height of the names below it
_LINE = 14
_MARKER = 12  # the room before a name


class Strip(QAbstractScrollArea):
    """A thumbnail of each machine, with the names of its classes. A click picks one."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._voice = Voice(self, QAccessible.Role.List, self._spoken)
        self._size = _THUMBNAIL
        self._results = results
        self._workspace = results.workspace
        self._fit: Fit | None = None
        self._stacked = False  # each of a machine's two names has a line of its own
        self.thumbnails: dict[int, QImage] = {}
        self._fresh: set[int] = set()
        self._painting = Runner(self)
        self._pause = pause(self, 80, self._paint_thumbnails)
        self.setObjectName("strip")
        self.setAccessibleName(tr("Classifiers"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalScrollBar().setSingleStep(_THUMBNAIL.width() // 2)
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
        left = 2 + place * self._pitch - self.horizontalScrollBar().value()
        return QRect(left, 2, self._size.width(), self._size.height() - _LINE * self._stacked)

    def names(self, m: int) -> list[str]:
        """Return the names of machine m's classes, cut to fit under its thumbnail."""
        assert self._fit is not None
        names = tuple(info.name for info in self._fit.infos)
        room = self._size.width() - _MARKER
        sides = self._fit.model.machines.sides[m]
        return [short_name(names[k], names, small_font(), room) for k in sides if k != REST]

    def paintEvent(self, event: QPaintEvent) -> None:
        if (fit := self._fit) is None:
            return
        theme = self._workspace.theme
        machines = self.machines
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
                self._draw_label(painter, fit, m, cell)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._fit:
            m = self._machine_at(event.x())
            tip = "" if m is None else plain_tip(self._describe(self._fit, m))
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
        size = _THUMBNAIL * max(self.window().height() / _USUAL_WINDOW, 1)
        self.setFixedHeight(size.height() + _LABEL + 13)
        if size != self._size:
            self._size = size
            self._outdate()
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
        self._voice.speak()

    @property
    def _pitch(self) -> int:
        return self._size.width() + _GAP

    def _spoken(self) -> str:
        fit, m = self._fit, self._workspace.look.machine
        return self._describe(fit, m or 0) if fit and m in self.machines else tr("All classifiers")

    def _describe(self, fit: Fit, m: int) -> str:
        name, width = fit.machine_names()[m], fit.model.machines.margins()[m]
        has_margin = fit.model.has_support_vectors and not fit.model.strategy.is_joint
        if self._workspace.is_solution_hidden or not (has_margin and math.isfinite(width)):
            return name
        return tr("{name}: its margin is {width:.3g} wide.", name=name, width=width)

    def _machine_at(self, x: float) -> int | None:
        place = int(x + self.horizontalScrollBar().value()) // self._pitch
        return self.machines[place] if 0 <= place < len(self.machines) else None

    def _draw_label(self, painter: QPainter, fit: Fit, m: int, cell: QRect) -> None:
        theme = self._workspace.theme
        measure = QFontMetricsF(small_font()).horizontalAdvance
        infos = fit.infos
        sides = fit.model.machines.sides[m]
        x, y = float(cell.left()), cell.bottom() + 15
        for k, name in zip(sides, self.names(m), strict=False):
            marker(infos[k], 4.2, theme).draw(painter, x + 5, y - 4)
            painter.setPen(QColor(theme.ink))
            painter.drawText(QPointF(x + _MARKER, y), name)
            if self._stacked:
                y += _LINE
            else:
                x += _MARKER + measure(name) + 4

    def _in_sight(self) -> range:
        first = self.horizontalScrollBar().value() // self._pitch
        return range(
            first, min(first + self.viewport().width() // self._pitch + 2, len(self.machines))
        )

    def _fit_scroll_bar(self) -> None:
        bar = self.horizontalScrollBar()
        width = self.viewport().width()
        bar.setRange(0, max(len(self.machines) * self._pitch - _GAP + 4 - width, 0))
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
    return fit.model.pairwise and sum(longest_pair) + 2 * _MARKER + 4 > _THUMBNAIL.width()
