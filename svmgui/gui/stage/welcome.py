"""What a newcomer meets: one sentence, three things to do, and call-outs on the plot."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QWidget

from svmgui.gui.widgets.basics import Flow, bind, button, column, icon_button, label
from svmgui.gui.widgets.dialog import preferences
from svmgui.gui.workspace import Workspace
from svmgui.plot.figure import Figure
from svmgui.plot.labels import RINGED, count_within
from svmgui.plot.text import body_font
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import later, tr

DISMISSED = "welcome_dismissed"  # a preference
_SENTENCE = later(
    "A support vector machine separates classes by the widest gap that it can find. "
    "Click to add a point, or drag one."
)
_WIDEST = 190  # pixels, of a call-out's text
_PADDING = 6
_MOST_TRIED = 30  # things that a call-out could point at
_MOST_AVOIDED = 1500  # points, and vertices of the boundary
_WAYS = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6])
_LEADERS = np.concatenate([length * _WAYS for length in (30, 60, 100)])

Start = Callable[[], object]


class Welcome(QWidget):
    """The sentence and the three buttons. They go once the user has begun."""

    def __init__(self, workspace: Workspace, draw: Start, open_table: Start, learn: Start) -> None:
        super().__init__()
        self._workspace = workspace
        self.draw = button(tr("Draw your own points"), draw)
        self.open_table = button(tr("Open a table"), open_table)
        self.learn = button(tr("Take a lesson"), learn)
        self.dismiss = icon_button(tr("Do not show the welcome again"), "close", self._dismiss)
        buttons = Flow(self.draw, self.open_table, self.learn, last=self.dismiss)
        layout = column(label(tr(_SENTENCE)), buttons)
        layout.setContentsMargins(12, 8, 10, 6)
        self.setLayout(layout)
        bind(workspace, self, visible=lambda: workspace.is_welcoming)

    def _dismiss(self) -> None:
        preferences().setValue(DISMISSED, True)
        self._workspace.welcome(False)


def draw_call_outs(painter: QPainter, figure: Figure, taken: list[QRectF]) -> None:
    """Name the boundary and a support vector, clear of the points and of what is `taken`."""
    if figure.backdrop is None:
        return
    scene, viewport = figure.backdrop.scene, figure.viewport
    lines = scene.picture.lines.get(("boundary", figure.theme.ink), [])
    vertices = np.hstack([np.empty((2, 0)), *lines])
    boundary = viewport.to_pixels(np.column_stack(scene.picture.viewport.to_point(*vertices)))
    size = np.array([[viewport.width], [viewport.height]])
    support = viewport.to_pixels(np.vstack([scene.marks.free, scene.marks.bounded]))
    points = viewport.to_pixels(np.vstack([figure.document.X, figure.probe or figure.box.centre]))
    avoided = np.hstack([_some(each, _MOST_AVOIDED) for each in (points, boundary)])
    held = tr("Support vectors hold the boundary in place. Drag one.")
    for text, targets, gap in ((held, support, RINGED), (tr("The boundary"), boundary, 0)):
        targets = _some(targets[:, (np.abs(targets / size - 0.5) < 0.42).all(axis=0)], _MOST_TRIED)
        _call_out(painter, figure, text, targets.T, gap, avoided, taken)


def _call_out(
    painter: QPainter,
    figure: Figure,
    text: str,
    targets: Floats,
    gap: int,
    avoided: Floats,
    taken: list[QRectF],
) -> None:
    """Draw the text in a box, with a line to whichever of the (n, 2) targets has the most room."""
    flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter
    size = QFontMetrics(body_font()).boundingRect(QRect(0, 0, _WIDEST, 0), flags, text).size()
    half = np.array(size.toTuple()) / 2 + _PADDING
    starts = np.repeat(targets, len(_LEADERS), axis=0)
    leaders = np.tile(_LEADERS, (len(targets), 1))
    centres = starts + leaders + np.sign(leaders.round()) * half
    crossed = count_within(avoided, starts + 0.65 * leaders, np.array([12, 12]))
    cost = count_within(avoided, centres, half + RINGED) + crossed + np.hypot(*leaders.T) / 200
    plot = QRectF(4, 4, figure.plot.width() - 8, figure.plot.height() - 8)
    for k in cost.argsort(kind="stable"):
        box = QRectF(*(centres[k] - half), *(2 * half))
        if plot.contains(box) and not any(map(box.intersects, taken)):
            taken.append(box)
            leader = QLineF(QPointF(*starts[k]), QPointF(*(starts[k] + leaders[k])))
            painter.setPen(QPen(QColor(figure.theme.muted), 1))
            painter.drawLine(leader.pointAt(gap / leader.length()), box.center())
            painter.setBrush(QColor(figure.theme.paper))
            painter.drawRoundedRect(box, 5, 5)
            painter.setFont(body_font())
            painter.setPen(QColor(figure.theme.ink))
            painter.drawText(box.adjusted(_PADDING, 0, -_PADDING, 0), flags, text)
            return


def _some(pixels: Floats, most: int) -> Floats:
    return pixels[:, :: pixels.shape[1] // most + 1]
