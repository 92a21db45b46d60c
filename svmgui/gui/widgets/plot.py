"""A view of a fit that pans, zooms and moves the probe with all the others."""

import math

from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from svmgui.drawing.figure import Dress
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.fit_view import FitView
from svmgui.picture.viewport import zoomed

GRAB_DISTANCE = 9


class Gesture:
    """From a press of a mouse button to its release. Places are pixels within the plot."""

    def __init__(self, plot: "Plot", start: QPointF) -> None:
        self.plot = plot
        self.workspace = plot.workspace
        self._pressed = plot.point_at(start)
        self.dragged = False

    @property
    def start(self) -> QPointF:
        """Where the spot that was pressed is now. The plot's edges may have moved since."""
        return self.plot.place_of(self._pressed)

    def drag(self, place: QPointF) -> None:
        """The pointer has moved, and by now too far for a click."""

    def finish(self) -> None:
        """The button is up."""

    def draw(self, painter: QPainter) -> None:
        """Over the plot, while the gesture lasts."""


class Pan(Gesture):
    """A press that does not move is a click."""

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


class MoveProbe(Gesture):
    """Takes the probe along, and leaves it pinned."""

    def drag(self, place: QPointF) -> None:
        """Pin the probe under the pointer."""
        self.workspace.move_probe(self.plot.point_at(place), pinned=True)


class Plot(FitView):
    """Follows the mouse. Subclasses choose the gestures."""

    clicked = Signal()

    def __init__(self, workspace: Workspace, dress: Dress) -> None:
        super().__init__(workspace, dress)
        self.gesture: Gesture | None = None
        self.setMouseTracking(True)

    def begin(self, event: QMouseEvent, place: QPointF) -> Gesture | None:
        """The gesture that this press starts."""
        return Pan(self, place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place(event)
        workspace = self.workspace
        if self.gesture or not self._inside(place):
            return
        near = (
            workspace.probe
            and QLineF(self.place_of(workspace.probe), place).length() < GRAB_DISTANCE
        )
        if event.modifiers() & Qt.KeyboardModifier.AltModifier or (workspace.pinned and near):
            self.gesture = MoveProbe(self, place)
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

    def _draw_gesture(self, painter: QPainter) -> None:
        if self.gesture:
            self.gesture.draw(painter)
