"""What the widgets that paint themselves share."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QMouseEvent, QPaintEngine, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.drawing.text import body_font
from svmgui.drawing.theme import Theme
from svmgui.gui.state.workspace import Workspace

_LEAST_ON_A_SLIDE = 240  # pixels: a projector has few


def least_height(workspace: Workspace, usual: int) -> int:
    """For a chart or a picture that takes whatever room there is."""
    return min(usual, _LEAST_ON_A_SLIDE) if workspace.presenting else usual


def pixel_ratio(painter: QPainter) -> float | None:
    """The device's pixels to one of the painter's, or None if it draws vectors."""
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return painter.deviceTransform().m11() if is_raster else None


class Painted(QWidget):
    """Laid out on a `page` that is smaller by the workspace's magnification, and painted scaled."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.workspace = workspace
        self.setAccessibleName(name)
        workspace.presentation_changed.connect(self._magnify)

    @property
    def page(self) -> QSize:
        """The size that `draw` fills on the screen."""
        return self.size() / self.workspace.magnification

    def place_of(self, event: QMouseEvent) -> QPointF:
        """Where the pointer is on the page."""
        return event.position() / self.workspace.magnification

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """The figure itself, at any size and in any theme."""

    def draw_on_screen(self, painter: QPainter) -> None:
        """The figure, with any marks that follow the pointer."""
        self.draw(painter, self.page, self.workspace.theme)

    def fit_page(self) -> None:
        """The page has changed: set the limits of the height."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(self.workspace.magnification, self.workspace.magnification)
            painter.setFont(body_font())  # the widget's own grows in a presentation
            self.draw_on_screen(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_page()

    def _magnify(self) -> None:
        self.fit_page()
        self.update()
