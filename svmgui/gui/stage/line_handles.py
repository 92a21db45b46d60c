"""Moving the user's own line, with the mouse or the arrow keys. It is part of the look."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QTransform

from svmgui.gui.widgets.plot import GRAB_DISTANCE, Gesture, Plot

_SHORTEST = 24  # pixels between the handles
_ON_THE_LINE = 5  # pixels
_STEP = 2  # pixels for a key
_TURN = 1  # degrees for a key
_ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class MoveLine(Gesture):
    """Drags the `held` handles: one to turn the line, or both to move it."""

    def __init__(self, plot: Plot, start: QPointF, held: tuple[str, ...]) -> None:
        super().__init__(plot, start)
        self._offsets = {name: at - start for name, at in _handles(plot).items() if name in held}

    def drag(self, place: QPointF) -> None:
        """They follow the pointer."""
        _put(self.plot, {name: place + offset for name, offset in self._offsets.items()})


def held_at(plot: Plot, place: QPointF) -> tuple[str, ...]:
    """The handles that a press here would take. A point that lies on the line comes first."""
    handles = _handles(plot)
    if not handles:
        return ()
    for name, handle in handles.items():
        if QLineF(handle, place).length() <= GRAB_DISTANCE:
            return (name,)
    line = QLineF(*handles.values())
    if QLineF(line.center(), place).length() <= GRAB_DISTANCE:
        return tuple(handles)
    normal = line.normalVector().unitVector()
    if abs(QPointF.dotProduct(place - line.p1(), normal.p2() - normal.p1())) <= _ON_THE_LINE:
        x, y = plot.figure().viewport.to_pixels(plot.workspace.document.X)
        if not (np.hypot(x - place.x(), y - place.y()) < GRAB_DISTANCE).any():
            return tuple(handles)
    return ()


def nudge(plot: Plot, event: QKeyEvent) -> bool:
    """An arrow moves the line, and with Shift turns it. Returns whether the key was used."""
    handles = _handles(plot)
    if not handles or event.key() not in _ARROWS:
        return False
    arrow = _ARROWS[event.key()]
    if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        middle = QLineF(*handles.values()).center()
        turn = QTransform().rotate(_TURN * (arrow.x() + arrow.y()))
        _put(plot, {name: middle + turn.map(place - middle) for name, place in handles.items()})
    else:
        _put(plot, {name: place + arrow * _STEP for name, place in handles.items()})
    return True


def _handles(plot: Plot) -> dict[str, QPointF]:
    """By their fields in the line. Empty if none is shown."""
    line = plot.workspace.own_line
    if line is None or plot.backdrop is None:
        return {}
    return {"first": plot.place_of(line.first), "second": plot.place_of(line.second)}


def _put(plot: Plot, places: dict[str, QPointF]) -> None:
    """One handle is kept from coming so close to the other that the line has no direction."""
    handles = _handles(plot)
    if not handles:  # put away in mid-drag
        return
    length = QLineF(*(handles | places).values()).length()
    if len(places) == len(handles) or length >= _SHORTEST:
        plot.workspace.change_line(**{name: plot.point_at(at) for name, at in places.items()})
