"""What the topics share: the page with its late result, and the paper for a painted figure."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from svmgui.analysis.rounding import short_number
from svmgui.core.fitting.dataset import Dataset
from svmgui.document.fit import Fit
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.painted import Painted, least_height, pixel_ratio
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.workspace import Workspace
from svmgui.plot.markers import image_over
from svmgui.plot.palette import Ramp, blend
from svmgui.plot.paper.plate import Legend
from svmgui.plot.theme import LIGHT, Theme
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

T = TypeVar("T")
F = TypeVar("F", bound="TopicFigure")


class Topic(Panel, Generic[T]):
    """A page with a picture of the picked machine, the `facts` about it, and a `note` below.

    A topic makes its picture, which is a Chart or a TopicPaper, and gives it to `lay_out`. It
    names the function that finds its numbers, of type T, and shows them in `present`. This class
    runs that function in the background, empties the page when it is outdated, and shows a refusal.
    """

    find_numbers: Callable[..., T]  # given the model, its data, the machine and a Watch
    fit: Fit  # the one that the latest work is about

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.found: Late[T] = Late(self, self.workspace, self._follow)
        self.facts = label()
        self.note = label(kind="note")
        self._presented: T | None = None

    def lay_out(self, *body: QWidget) -> None:
        """Stack the picture and its controls above the facts. The picture takes the spare room."""
        (self._picture,) = (part for part in body if isinstance(part, Chart | TopicPaper))
        self._body = [*body, self.note]
        self.column = column(*body, self.facts, self.note, None)
        self.column.setStretchFactor(self._picture, 1)
        self.setLayout(self.column)
        leave_out(self.workspace, self.note)

    def work(self, fit: Fit, data: Dataset) -> Callable[[Watch], T]:
        """Give `find_numbers` its arguments. The result runs on another thread, and may refuse."""
        return partial(self.find_numbers, fit.model, data, self.machine)

    def present(self, fit: Fit, found: T) -> Legend:
        """Fill the picture, the facts and the note, and return the picture's legend for paper."""
        raise NotImplementedError

    def blank(self, reason: str) -> None:
        """Empty the page. A `reason` takes the picture's place; without one, numbers are coming."""
        self._picture.empty()
        for part in self._body:
            part.setVisible(not reason)
        self.facts.setText(reason or tr("Working…"))

    def subject(self, fit: Fit) -> object:
        """A topic also depends on which machine is picked."""
        return super().subject(fit), self.machine

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Start the topic's work."""
        self.fit = fit
        self.found.start(self.work(fit, data))

    def _follow(self) -> None:
        before, self._presented = self._presented, self.found.value
        if self._presented is None:
            self.blank(self.found.refusal)
        elif self._presented is not before:
            self._picture.legend = self.present(self.fit, self._presented)


@dataclass(frozen=True, eq=False, kw_only=True)
class TopicFigure:
    """A picture that a topic paints itself. Its TopicPaper sets the three fields below."""

    size: QSize = field(default_factory=QSize)
    theme: Theme = LIGHT
    is_presented: bool = False  # on a projector, where there is less room

    def draw(self, painter: QPainter) -> None:
        """Draw the figure, without the marks that follow the pointer."""
        raise NotImplementedError


class TopicPaper(Painted, Generic[F]):
    """Shows a TopicFigure, which is painted once and kept, so that moving a mark costs little.

    The paper is at least `height` pixels high, and at most `tallest` times as high as it is wide.
    """

    def __init__(self, workspace: Workspace, name: str, height: int, tallest: float) -> None:
        super().__init__(workspace, name)
        self._least_height = height
        self._tallest = tallest
        self._figure: F | None = None
        self._pixmap: QPixmap | None = None
        self.offer_figure()
        self.setMinimumHeight(least_height(workspace, height))

    @property
    def figure(self) -> F | None:
        """The figure, fitted to the paper's present size and theme, or None if there is none."""
        figure, workspace = self._figure, self.workspace
        size, theme, is_presented = wanted = self.page, workspace.theme, workspace.presenting
        if figure and (figure.size, figure.theme, figure.is_presented) != wanted:
            self._figure = replace(figure, size=size, theme=theme, is_presented=is_presented)
            self._pixmap = None
        return self._figure

    def show_figure(self, figure: F | None) -> None:
        """Replace the figure."""
        self._figure = figure
        self._pixmap = None
        self.update()

    def empty(self) -> None:
        """Drop the figure and its legend."""
        self.show_figure(None)
        self.legend = None

    def draw_marks(self, painter: QPainter, figure: F) -> None:
        """Draw what follows the pointer over the figure. This is for the screen alone."""

    def draw(self, painter: QPainter, size: QSize, theme: Theme) -> None:
        """Draw the figure for a file or the clipboard."""
        assert self._figure is not None
        replace(self._figure, size=size, theme=theme, is_presented=False).draw(painter)

    def draw_on_screen(self, painter: QPainter) -> None:
        """Draw the figure, if there is one, and then its marks."""
        if (figure := self.figure) is None:
            return
        if ratio := pixel_ratio(painter):
            if not (self._pixmap and self._pixmap.devicePixelRatio() == ratio):
                self._pixmap = QPixmap(figure.size * ratio)
                self._pixmap.setDevicePixelRatio(ratio)
                self._pixmap.fill(QColor(figure.theme.paper))
                with QPainter(self._pixmap) as once:
                    figure.draw(once)
            painter.drawPixmap(0, 0, self._pixmap)
        else:  # a slide is drawn in vectors
            figure.draw(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw_marks(painter, figure)

    def fit_page(self) -> None:
        """Set the limits of the height."""
        self.setMinimumHeight(least_height(self.workspace, self._least_height))
        self.setMaximumHeight(max(round(self._tallest * self.width()), self.minimumHeight()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.workspace.theme.paper))
        super().paintEvent(event)


def heat_map(
    values: Floats, title: str, colours: tuple[str, str, str], steps: int, power: float = 1.0
) -> tuple[QImage, Ramp]:
    """Return an image with a pixel for each value, and the entry for its key.

    The `colours` are for the negative values, for 0 and for the positive values. Each sign deepens
    in `steps`, and a `power` below 1 brings out the small values.
    """
    negative, paper, positive = colours
    values = np.where(np.isfinite(values), values, 0.0)
    sizes = np.abs(values)
    shares = np.sign(values) * (sizes / (sizes.max() or 1.0)) ** power
    shades = np.rint(shares * steps).astype(np.int64)
    used = tuple(
        blend(paper, positive if shade > 0 else negative, abs(shade) / steps)
        for shade in range(shades.min(), shades.max() + 1)
    )
    pixels = np.array([QColor(colour).rgb() for colour in used], np.uint32)[shades - shades.min()]
    ends = np.array([values.min(), values.max()])
    low, high = map(short_number, np.where(np.abs(ends) < 1e-3 * sizes.max(), 0.0, ends))
    return image_over(pixels, QImage.Format.Format_RGB32).copy(), Ramp(used, title, low, high)
