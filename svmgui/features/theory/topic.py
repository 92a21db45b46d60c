"""What the topics share: the page with its late result, and the paper for a painted figure."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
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
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

T = TypeVar("T")
F = TypeVar("F", bound="TopicFigure")


class Topic(Panel, Generic[T]):
    """A page with a picture of the picked machine, the `facts` about it, and a `note` below.

    A topic makes its picture, which is a Chart or a TopicPaper, and gives it to `lay_out`. It then
    says in `work` how to find its numbers, of type T, and in `present` how to show them. This class
    runs the work in the background, empties the page when it is out of date, and shows a refusal.
    """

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
        """Return the function that finds the numbers. It runs on another thread, and may refuse."""
        raise NotImplementedError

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
                self._pixmap = _painted(figure, ratio)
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


def _painted(figure: TopicFigure, ratio: float) -> QPixmap:
    pixmap = QPixmap(figure.size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(figure.theme.paper))
    with QPainter(pixmap) as painter:
        figure.draw(painter)
    return pixmap


class Heat:
    """Colours for signed values: the paper's at 0, deepening in `steps` to each sign's own."""

    def __init__(
        self,
        values: Floats,
        negative: str,
        paper: str,
        positive: str,
        steps: int,
        power: float = 1.0,
    ) -> None:
        """A `power` below 1 brings out the small values."""
        self._values = np.where(np.isfinite(values), values, 0.0)
        sizes = np.abs(self._values)
        shares = np.rint(np.sign(self._values) * (sizes / (sizes.max() or 1.0)) ** power * steps)
        self._shades: Ints = shares.astype(np.int64) + steps
        self._colours = [
            blend(paper, positive if step > 0 else negative, abs(step) / steps)
            for step in range(-steps, steps + 1)
        ]

    def image(self) -> QImage:
        """Return an image with one pixel for each value."""
        table = np.array([QColor(colour).rgb() for colour in self._colours], np.uint32)
        pixels = table[self._shades]
        return image_over(pixels, QImage.Format.Format_RGB32).copy()

    def ramp(self, title: str) -> Ramp:
        """Return the key's entry, with only the colours that are in use."""
        ends = np.array([self._values.min(), self._values.max()])
        low, high = np.where(np.abs(ends) < 1e-3 * np.abs(ends).max(), 0.0, ends)
        return Ramp(
            text=title,
            low=short_number(low),
            high=short_number(high),
            colours=tuple(self._colours[self._shades.min() : self._shades.max() + 1]),
        )
