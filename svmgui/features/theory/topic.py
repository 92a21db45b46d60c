"""What the topics share."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmgui.document.fit import Fit
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.painted import Painted, least_height
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.workspace import Workspace
from svmgui.plot.markers import image_over
from svmgui.plot.palette import Ramp, blend
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import tr


class ChartTopic(Panel):
    """A chart and a few lines about it."""

    def __init__(self, results: Results, name: str, height: int = 270) -> None:
        super().__init__(results)
        self.chart = Chart(self.workspace, name, height)
        self.facts = label()
        self.text = label(kind="note")
        self.column = column(self.chart, self.facts, self.text, None)
        self.setLayout(self.column)
        leave_out(self.workspace, self.text)

    def subject(self, fit: Fit) -> object:
        """A topic is also about one machine."""
        return super().subject(fit), self.machine

    def clear(self, reason: str) -> None:
        """A reason takes the chart's place."""
        self.chart.empty()
        self.chart.setVisible(not reason)
        self.text.setVisible(not reason)
        self.facts.setText(reason or tr("Working…"))


class TopicPaper(Painted):
    """Paper that takes the room there is, but is at most `tallest` times as high as wide."""

    def __init__(self, workspace: Workspace, name: str, height: int, tallest: float) -> None:
        super().__init__(workspace, name)
        self._least_height = height
        self._tallest = tallest
        self.offer_figure()
        self.setMinimumHeight(least_height(workspace, height))

    def fit_page(self) -> None:
        """No lower than the least, and not too tall for its width."""
        self.setMinimumHeight(least_height(self.workspace, self._least_height))
        self.setMaximumHeight(max(round(self._tallest * self.width()), self.minimumHeight()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.workspace.theme.paper))
        super().paintEvent(event)


class DrawnTopic(Panel):
    """A picture of the picked machine, with its controls, and a few lines about it."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.facts = label()
        self.text = label(kind="note")
        self._body: list[QWidget] = []

    def lay_out(self, *body: QWidget) -> None:
        """From top to bottom. The picture among them takes the spare room."""
        self._body = [*body, self.text]
        page = column(*body, self.facts, self.text, None)
        for widget in body:
            page.setStretchFactor(widget, 1 if isinstance(widget, TopicPaper) else 0)
        self.setLayout(page)
        leave_out(self.workspace, self.text)

    def subject(self, fit: Fit) -> object:
        """A topic is also about one machine."""
        return super().subject(fit), self.machine

    def clear(self, reason: str) -> None:
        """A reason takes the picture's place."""
        for widget in self._body:
            widget.setVisible(not reason)
        self.facts.setText(reason or tr("Working…"))


def short_number(value: float) -> str:
    """Three digits, with a true minus sign."""
    text = f"{value:,.0f}" if 999 < abs(value) < 1e6 else f"{value:z.3g}"
    return text.replace("-", "−")


class Heat:
    """The paper's colour at 0, deepening in `steps` to each sign's own at the largest value."""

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
        """A pixel for each value."""
        table = np.array([QColor(colour).rgb() for colour in self._colours], np.uint32)
        pixels = table[self._shades]
        return image_over(pixels, QImage.Format.Format_RGB32).copy()

    def ramp(self, title: str) -> Ramp:
        """For the key: the colours that are in use."""
        ends = np.array([self._values.min(), self._values.max()])
        low, high = np.where(np.abs(ends) < 1e-3 * np.abs(ends).max(), 0.0, ends)
        return Ramp(
            text=title,
            low=short_number(low),
            high=short_number(high),
            colours=tuple(self._colours[self._shades.min() : self._shades.max() + 1]),
        )
