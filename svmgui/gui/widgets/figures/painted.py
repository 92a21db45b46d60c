"""What the widgets that paint themselves share."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QMouseEvent, QPaintEngine, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.drawing.basics.text import body_font
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.paper.plate import Legend, Plate
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.figures.offer import FigureOffer

_LEAST_ON_A_SLIDE = 240  # pixels: a projector has few


def least_height(workspace: Workspace, usual: int) -> int:
    """For a chart or a picture that takes whatever room there is."""
    return min(usual, _LEAST_ON_A_SLIDE) if workspace.presenting else usual


def pixel_ratio(painter: QPainter) -> float | None:
    """The device's pixels to one of the painter's, or None if it draws vectors."""
    is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return painter.deviceTransform().m11() if is_raster else None


class Painted(QWidget):
    """Laid out on a `page` that is smaller by the workspace's magnification, and painted scaled.

    One that calls `offer_figure` can be copied and saved while it has a `legend`.
    """

    paper_size = QSize(440, 380)

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.workspace = workspace
        self.legend: Legend | None = None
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

    def offer_figure(self, latex: Callable[[], str] | None = None) -> FigureOffer:
        """Under the widget's name."""
        name = self.accessibleName()
        return FigureOffer(self, self.workspace, name, lambda: self.legend, self.plate, latex)

    def plate(self) -> Plate:
        """The figure on paper. There must be a legend."""
        assert self.legend is not None
        return Plate(self.legend, self.paper_size, self.draw)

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
