"""What the topics that are a chart share."""

from svmgui.document.fit import Fit
from svmgui.gui.state.results import Results
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.figures.chart import Chart
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import Panel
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
