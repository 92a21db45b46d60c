"""The Theory tab, which shows one of the TOPICS at a time."""

from PySide6.QtWidgets import QStackedWidget

from svmgui.features import TOPICS, load
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Choice, bind, column, label
from svmgui.gui.widgets.panel import MachineChoice, Panel, leave_out
from svmgui.runtime.language import tr


class TheoryPanel(Panel):
    """A choice of topic and of machine, above the topic's page, which is built when first shown."""

    gives_solution_away = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.machines = MachineChoice(self)
        titles = {name: tr(topic.title) for name, topic in TOPICS.items()}
        self.topics = bind(
            self.workspace,
            Choice(tr("Topic"), titles, self.pick),
            value=lambda: self.workspace.panels.topic,
        )
        self.pages = QStackedWidget()
        self._built: dict[str, Panel] = {}
        self.unmoved = bind(
            self.workspace,
            label(
                tr(
                    "These topics show the model as it was trained, before the threshold was moved."
                ),
                "note",
            ),
            visible=lambda: results.fit and results.fit.model.shift,
        )
        self.setLayout(
            column(self.topics, self.machines.labelled, self.unmoved, self.pages, margin=12)
        )
        leave_out(self.workspace, self.topics, self.machines.labelled, self.unmoved)
        self.workspace.panels_changed.connect(self._show_topic)
        self._show_topic()

    def pick(self, name: str) -> None:
        """Bring the topic with this id to the front."""
        self.workspace.change_panels(topic=name)

    def _show_topic(self) -> None:
        name = self.workspace.panels.topic
        if name not in self._built:
            self._built[name] = load(TOPICS[name].place)(self.results)
        before = self.pages.currentWidget()
        if before is not self._built[name]:
            # The stack holds one page, or every topic would need the height of the tallest.
            self.pages.addWidget(self._built[name])
            if before:
                self.pages.removeWidget(before)
