"""A widget that shows a fit, and has its backdrop painted in the background."""

from functools import partial

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.drawing.backdrop import COARSE, Backdrop, Order
from svmgui.drawing.figure import Dress, Figure
from svmgui.gui.state.runner import Progress, Runner
from svmgui.gui.state.workspace import Workspace
from svmgui.picture.viewport import Viewport

_PRINTED_RATIO = 1.5  # of the regions' image


class FitView(QWidget):
    """Give it a fit with `show_fit`. Subclasses choose the look and the overlay."""

    repainted = Signal()  # a new backdrop has arrived

    def __init__(self, workspace: Workspace, dress: Dress) -> None:
        super().__init__()
        self.workspace = workspace
        self.dress = dress
        self.magnification = 1.0
        self.key_rows: int | None = None  # as a Figure's
        self.fit: Fit | None = None
        self.backdrop: Backdrop | None = None
        self._ordered: tuple[object, Order] | None = None
        self._painting = Runner(self, patience=0.15)
        self._sharpening = Runner(self)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (workspace.look_changed, workspace.box_changed, workspace.theme_changed):
            signal.connect(self.refresh)
        workspace.selection_changed.connect(self.update)
        workspace.probe_moved.connect(self._follow_probe)
        self._probe_drawn = False
        self._axes_drawn: tuple[Viewport, QRect] | None = None

    def look(self) -> Look:
        """What the backdrop shows: plain regions, unless a subclass says otherwise."""
        return self.workspace.look.plain()

    def figure(self) -> Figure:
        """All that is to be drawn now, laid out for the widget's size."""
        workspace = self.workspace
        size = self.size() / self.magnification
        return Figure(
            workspace.document,
            workspace.box,
            workspace.theme,
            size.width(),
            size.height(),
            self.dress,
            self.backdrop,
            workspace.selection,
            workspace.probe if self._shows_probe() else None,
            key_rows=self.key_rows,
            zoomable=not workspace.printing,
        )

    def order(self) -> Order:
        """How the backdrop should be painted for the present size, view and theme."""
        workspace = self.workspace
        ratio = _PRINTED_RATIO if workspace.printing else self.devicePixelRatioF()
        ratio *= self.magnification
        viewport = self.figure().viewport
        return Order(viewport, self.look(), workspace.theme, ratio, vector=workspace.printing)

    def show_fit(self, fit: Fit | None) -> None:
        """The old backdrop stays until this one's is painted. None removes it at once."""
        self.fit = fit
        if fit is None:
            self._stop_painting()
            self.backdrop = self._ordered = None
        self._show_backdrop()
        self._order_backdrop()

    def adopt(self, backdrop: Backdrop) -> None:
        """Take a backdrop that was painted elsewhere."""
        self._stop_painting()
        self._ordered = _wish(backdrop.fit, self._sharp(backdrop.order))
        self._receive(backdrop)

    def refresh(self) -> None:
        """Have the backdrop painted again, if it would now be different."""
        self.update()
        self._order_backdrop()

    def finish_draft(self) -> None:
        """If the backdrop is a draft, have the exact one painted."""
        if self._draft and self._sharpening.progress == Progress():  # or else it is on its way
            self._ordered = None
            self._order_backdrop()

    def point_at(self, place: QPointF) -> tuple[float, float]:
        """From pixels within the plot to the user's units."""
        return self.figure().viewport.to_point(place.x(), place.y())

    def place_of(self, point: tuple[float, float]) -> QPointF:
        """From the user's units to pixels within the plot, kept to a range that Qt can draw."""
        viewport = self.figure().viewport
        x, y = (point[0] - viewport.left) / viewport.dx, (viewport.top - point[1]) / viewport.dy
        return QPointF(min(max(x, -1e5), 1e5), min(max(y, -1e5), 1e5))

    def draw_overlay(self, painter: QPainter, figure: Figure) -> None:
        """In the plot's own pixels."""

    def paintEvent(self, event: QPaintEvent) -> None:
        figure = self.figure()
        workspace = self.workspace
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(workspace.theme.paper))
            painter.scale(self.magnification, self.magnification)
            ratio = self.devicePixelRatioF() * self.magnification
            is_plot_alone = self._own_pixels(figure.plot).contains(event.rect())
            draw = figure.draw_plot if is_plot_alone else figure.draw
            draw(painter, None if workspace.printing else ratio)
            painter.setClipRect(figure.plot)
            painter.translate(figure.plot.topLeft())
            self.draw_overlay(painter, figure)
            self._draw_gesture(painter)
        self._probe_drawn = figure.probe is not None
        if event.rect() == self.rect():
            self._axes_drawn = figure.viewport, figure.plot

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _draw_gesture(self, painter: QPainter) -> None:
        """Last of all, where the mouse is followed."""

    def _shows_probe(self) -> bool:
        """Where the pointer is, it is the probe."""
        is_wanted = self.dress == "bare" or self.workspace.presents_probe
        return self.workspace.pinned or (is_wanted and not self.underMouse())

    def _follow_probe(self) -> None:
        if self._probe_drawn or self._shows_probe():
            self.update()

    @property
    def _draft(self) -> Backdrop | None:
        return self.backdrop if self.backdrop and self.backdrop.order.is_draft else None

    def _sharp(self, order: Order) -> Order:
        ratio = self.order().ratio if order.ratio == COARSE else order.ratio
        return order._replace(ratio=ratio, grain=1)

    def _order_backdrop(self) -> None:
        if not ((fit := self.fit) and self.isVisible()):
            return
        order = self.order()
        if (wish := _wish(fit, order)) == self._ordered:
            return
        self._ordered = wish
        self._sharpening.cancel()
        draft = self._draft
        if draft and draft.fit.token is fit.token and self._sharp(draft.order) == order:
            self._painting.cancel()
            self._sharpening.run(partial(order.paint, fit), self._receive, self._refuse)
        else:
            self._painting.run(partial(order.paint_soon, fit), self._receive, self._refuse)

    def _own_pixels(self, area: QRect) -> QRect:
        """Of the widget, for an area of the figure."""
        return QRect(area.topLeft() * self.magnification, area.size() * self.magnification)

    def _show_backdrop(self) -> None:
        """During a gesture the axes and the key stand still."""
        if self._draft:
            figure = self.figure()
            if self._axes_drawn == (figure.viewport, figure.plot):
                self.update(self._own_pixels(figure.plot))
                return
        self.update()

    def _stop_painting(self) -> None:
        self._painting.cancel()
        self._sharpening.cancel()

    def _receive(self, backdrop: Backdrop) -> None:
        self.backdrop = backdrop
        sharp = self._sharp(backdrop.order)
        if backdrop.order.ratio == COARSE and _wish(backdrop.fit, sharp) == self._ordered:
            self._sharpening.run(partial(sharp.paint, backdrop.fit), self._receive, self._refuse)
        self._show_backdrop()
        self.repainted.emit()

    def _refuse(self, reason: str) -> None:
        self.backdrop = None
        self.update()
        self.workspace.tell(reason, refusal=True)


def _wish(fit: Fit, order: Order) -> tuple[object, Order]:
    """A calibration changes the Probability view alone."""
    return (fit.model if order.look.view == "probability" else fit.token), order
