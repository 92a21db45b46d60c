"""The widget that shows a fit, and the gestures that every such plot has."""

import math
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QColor,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.gui.runner import Progress, Runner
from svmgui.gui.widgets.access import Voice
from svmgui.gui.workspace import Workspace
from svmgui.plot.backdrop import COARSE, Backdrop, Order
from svmgui.plot.figure import Dress, Figure
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import Viewport, box_around, zoomed
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, plural, tr

GRAB_DISTANCE = 9  # pixels within which a press takes hold of something
_PRINTED_RATIO = 1.5  # of the regions' image on a slide
_MOST_IN_KEY = 8  # classes of a preview


class Plot(QWidget):
    """Shows the fit that `show_fit` gives it. All plots pan, zoom and move the probe together.

    The backdrop is painted in the background, and the document's points are drawn over it. A
    subclass may choose the `look`, the gesture to `begin`, and what to draw in `draw_overlay`.
    """

    clicked = Signal()
    repainted = Signal()  # a new backdrop has arrived

    def __init__(self, workspace: Workspace, dress: Dress) -> None:
        super().__init__()
        self.voice = Voice(self, QAccessible.Role.Chart, self._answer, self._summary)
        self.workspace = workspace
        self.dress = dress
        self.magnification = 1.0
        self.key_rows = 1  # as in a Figure
        self.fit: Fit | None = None
        self.backdrop: Backdrop | None = None
        self.gesture: Gesture | None = None
        self._ordered: tuple[object, Order] | None = None
        self._painting = Runner(self, patience=0.15)
        self._sharpening = Runner(self)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (workspace.look_changed, workspace.box_changed, workspace.theme_changed):
            signal.connect(self.refresh)
        workspace.selection_changed.connect(self.update)
        workspace.probe_moved.connect(self._follow_probe)
        self._probe_drawn = False
        self._axes_drawn: tuple[Viewport, QRect] | None = None

    def look(self) -> Look:
        """Return what the backdrop shows, which here is the plain regions."""
        return self.workspace.look.plain()

    def figure(self) -> Figure:
        """Return all that is to be drawn now, laid out for the widget's size."""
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
            workspace.cross if self._shows_probe() else None,
            key_rows=self.key_rows,
            zoomable=not workspace.printing,
            has_switches=not workspace.presenting,
        )

    def order(self) -> Order:
        """Say how to paint the backdrop for the present size, view and theme."""
        workspace = self.workspace
        ratio = _PRINTED_RATIO if workspace.printing else self.devicePixelRatioF()
        ratio *= self.magnification
        viewport = self.figure().viewport
        return Order(viewport, self.look(), workspace.theme, ratio, vector=workspace.printing)

    def show_fit(self, fit: Fit | None) -> None:
        """Show this fit, or none. The old backdrop stays until a new fit's has been painted."""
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
        """Convert pixels within the plot to the user's units."""
        return self.figure().viewport.to_point(place.x(), place.y())

    def place_of(self, point: tuple[float, float]) -> QPointF:
        """Convert the user's units to pixels within the plot, in a range that Qt can draw."""
        viewport = self.figure().viewport
        x, y = (point[0] - viewport.left) / viewport.dx, (viewport.top - point[1]) / viewport.dy
        return QPointF(min(max(x, -1e5), 1e5), min(max(y, -1e5), 1e5))

    def draw_overlay(self, painter: QPainter, figure: Figure, taken: list[QRectF]) -> None:
        """Draw over the figure, in pixels within the plot. Its texts have `taken` some areas."""

    def begin(self, event: QMouseEvent, place: QPointF) -> "Gesture":
        """Return the gesture that this press starts."""
        return Pan(self, place)

    def paintEvent(self, event: QPaintEvent) -> None:
        figure = self.figure()
        workspace = self.workspace
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(workspace.theme.paper))
            painter.scale(self.magnification, self.magnification)
            ratio = self.devicePixelRatioF() * self.magnification
            is_plot_alone = self._own_pixels(figure.plot).contains(event.rect())
            draw = figure.draw_plot if is_plot_alone else figure.draw
            taken = draw(painter, None if workspace.printing else ratio)
            painter.setClipRect(figure.plot)
            painter.translate(figure.plot.topLeft())
            self.draw_overlay(painter, figure, taken)
            if self.gesture:
                self.gesture.draw(painter)
        self._probe_drawn = figure.probe is not None
        if event.rect() == self.rect():
            self._axes_drawn = figure.viewport, figure.plot

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place(event)
        workspace = self.workspace
        if self.gesture or not self._inside(place):
            return
        near = QLineF(self.place_of(workspace.cross), place).length() < GRAB_DISTANCE
        if event.modifiers() & Qt.KeyboardModifier.AltModifier or (workspace.pinned and near):
            self.gesture = _MoveProbe(self, place)
            self.gesture.drag(place)
        elif event.button() == Qt.MouseButton.MiddleButton:
            self.gesture = Pan(self, place)
        else:
            self.gesture = self.begin(event, place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place(event)
        if gesture := self.gesture:
            far = (place - gesture.start).manhattanLength() >= QApplication.startDragDistance() / 2
            gesture.dragged = gesture.dragged or far
            if gesture.dragged:
                gesture.drag(place)
        elif not self.workspace.pinned and self._inside(place):
            self.workspace.move_probe(self.point_at(place))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (gesture := self.gesture) and not event.buttons():
            self.gesture = None
            gesture.finish()
            self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Only fingers scroll in phases, and only on systems that also report their pinch.
        by_fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if by_fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            Pan(self, QPointF()).drag(QPointF(event.pixelDelta()) / self.magnification)
        else:
            self._zoom(0.85 ** (event.angleDelta().y() / 120), self._place(event))

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            # Qt leaves a gesture's own position in the window's coordinates.
            place = self._within_plot(self.mapFromGlobal(event.globalPosition()))
            self._zoom(math.exp(-event.value()), place)
            return True
        return super().event(event)

    def _zoom(self, factor: float, place: QPointF) -> None:
        workspace = self.workspace
        about = self.point_at(place)
        workspace.show_box(zoomed(self.figure().box, workspace.document.scaling, factor, about))

    def _place(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        return self._within_plot(event.position())

    def _within_plot(self, position: QPointF) -> QPointF:
        return position / self.magnification - QPointF(self.figure().plot.topLeft())

    def _inside(self, place: QPointF) -> bool:
        plot = self.figure().plot
        return 0 <= place.x() <= plot.width() and 0 <= place.y() <= plot.height()

    def _shows_probe(self) -> bool:
        """The cross is in sight while a panel speaks of it, unless the pointer marks the place."""
        workspace, panels = self.workspace, self.workspace.panels
        has_panel = not workspace.is_asking and (panels.shown or not workspace.presenting)
        is_explained = has_panel and panels.tab == "explain" and self.fit is not None
        is_wanted = is_explained or (self.dress == "bare" and workspace.probe is not None)
        return workspace.pinned or (is_wanted and not self.underMouse())

    def _answer(self) -> str:
        """Say, for a screen reader, where the cross is and which class the model gives there."""
        x, y = cross = self.workspace.cross
        answer = tr("The cross is at ({x:.3g}, {y:.3g}).", x=x, y=y)
        if self.fit and not self.workspace.is_solution_hidden:
            with suppress(SvmguiError):
                name = self.fit.answer(cross)
                answer = joined(answer, tr("The cross is in class {name}.", name=name))
        return answer

    def _summary(self) -> str:
        """Describe the plot for a screen reader."""
        document = self.workspace.document
        sizes = (
            plural(
                "Class {name} has one point.", "Class {name} has {count:,} points.", n, name=name
            )
            for (name, *_), n in zip(document.classes, document.counts.tolist(), strict=True)
        )
        fit = None if self.workspace.is_solution_hidden else self.fit
        count = len(fit.model.support) if fit and fit.model.has_support_vectors else 0
        support = tr("{count:,} support vectors hold the boundary in place.", count=count)
        return joined(*sizes, support if count else "")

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
        """Convert an area of the figure to the widget's pixels."""
        return QRect(area.topLeft() * self.magnification, area.size() * self.magnification)

    def _show_backdrop(self) -> None:
        """Repaint. For a draft that is only the plane, since the axes and the key stand still."""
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
    """Return what identifies a backdrop. A calibration changes only the Probability view."""
    return (fit.model if order.look.view == "probability" else fit.token), order


class Gesture:
    """What the mouse does from a press to its release. Places are pixels within the plot."""

    def __init__(self, plot: Plot, start: QPointF) -> None:
        self.plot = plot
        self.workspace = plot.workspace
        self._pressed = plot.point_at(start)
        self.dragged = False

    @property
    def start(self) -> QPointF:
        """Where the spot that was pressed is now. The plot's edges may have moved since."""
        return self.plot.place_of(self._pressed)

    def drag(self, place: QPointF) -> None:
        """Follow the pointer, which has moved too far for a click."""

    def finish(self) -> None:
        """Respond to the release of the button."""

    def draw(self, painter: QPainter) -> None:
        """Draw over the plot while the gesture lasts."""


class Pan(Gesture):
    """A drag moves the view. A press that does not move is a click."""

    def drag(self, place: QPointF) -> None:
        """Keep the spot that was pressed under the pointer."""
        shift = place - self.start
        figure = self.plot.figure()
        box, viewport = figure.box, figure.viewport
        x, y = box.x - shift.x() * viewport.dx, box.y + shift.y() * viewport.dy
        self.workspace.show_box(box._replace(x=x, y=y))

    def finish(self) -> None:
        """Report a click, if the pointer never moved."""
        if not self.dragged:
            self.plot.clicked.emit()


class _MoveProbe(Gesture):
    """Takes the probe along, and leaves it pinned."""

    def drag(self, place: QPointF) -> None:
        """Pin the probe under the pointer."""
        self.workspace.move_probe(self.plot.point_at(place), pinned=True)


class Scatter(QWidget):
    """A preview for dialogs: points and axes, with no model and no gestures."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.document: Document | None = None
        self.setAccessibleName(tr("Preview of the points"))
        self.setMinimumSize(380, 300)

    def show_document(self, document: Document | None) -> None:
        """Show all of the document's points. None leaves the paper blank."""
        self.document = document
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.paper))
            if document := self.document:
                box = box_around(document.X, document.scaling)
                dress: Dress = "legend" if len(document.classes) <= _MOST_IN_KEY else "axes"
                figure = Figure(document, box, self._theme, self.width(), self.height(), dress)
                figure.draw(painter, self.devicePixelRatioF())
