"""What the topics that paint their own picture share."""

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmgui.document.fit import Fit
from svmgui.gui.state.results import Results
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.figures.painted import Painted, least_height
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import Panel
from svmgui.runtime.language import tr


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
