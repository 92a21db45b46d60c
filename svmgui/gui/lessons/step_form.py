"""The fields of the step in front, while a lesson is prepared."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from svmgui.document.lessons.lesson import CONTROLS, QUESTIONS
from svmgui.gui.lessons.authoring import (
    ask_question,
    offer_controls,
    reword_step,
    show_beside,
    why_not_ask,
)
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.tabs.learn import TOPICS
from svmgui.gui.tabs.tabs import TABS
from svmgui.gui.widgets.basics import Choice, column, row
from svmgui.runtime.language import later, tr, tr_in

_CHARTS = {
    "confusion": later("Evaluate: confusion"),
    "rates": later("Evaluate: each class's rates"),
    "reliability": later("Evaluate: reliability"),
    "roc": later("Evaluate: ROC"),
    "threshold": later("Evaluate: threshold"),
}
_CONTROLS_IN_A_ROW = 4


class StepForm(QWidget):
    """Each change goes into the lesson at once. A spell of typing is one undo step."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._spells: dict[str, object] = {}  # of typing, by the step's field
        self._besides = _besides()
        self.title = QLineEdit(placeholderText=tr("Title"))
        self.title.setAccessibleName(tr("Title of the step"))
        self.text = QPlainTextEdit(
            placeholderText=tr("Make one point, and ask for one thing to try.")
        )
        self.text.setAccessibleName(tr("Text of the step"))
        self.text.setTabChangesFocus(True)
        self.text.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.beside = Choice(
            tr("Beside the plot"),
            {title: tr(title) for title in self._besides},
            lambda title: show_beside(workspace, **self._besides[title]),
            tr("What a presentation shows beside the plot"),
        )
        self.beside.setMaxVisibleItems(len(self._besides))
        self.question = Choice(
            tr("Question"),
            {
                None: tr_in("question", "None"),
                **{key: tr(title) for key, title in QUESTIONS.items()},
            },
            partial(ask_question, workspace),
            tr("The solution is hidden until there is an answer"),
        )
        self.controls = {name: QCheckBox(tr(title)) for name, title in CONTROLS.items()}
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(10)
        for index, box in enumerate(self.controls.values()):
            box.setToolTip(tr("Offer this control in a presentation's bar"))
            box.clicked.connect(self._offer_controls)
            grid.addWidget(box, *divmod(index, _CONTROLS_IN_A_ROW))
        form = QFormLayout()
        form.setVerticalSpacing(5)
        form.addRow(tr("Beside"), self.beside)
        form.addRow(tr("Question"), self.question)
        form.addRow(tr("Controls"), grid)
        layout = row(column(self.title, self.text, spacing=5), form, spacing=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.title.textEdited.connect(lambda title: self._type("title", title))
        self.title.returnPressed.connect(self.text.setFocus)
        self.text.textChanged.connect(lambda: self._type("text", self.text.toPlainText()))
        workspace.staged.connect(self._spells.clear)
        workspace.lesson_changed.connect(self._refresh)
        self._refresh()

    def _type(self, field: str, words: str) -> None:
        reword_step(self._workspace, self._spells.setdefault(field, object()), **{field: words})

    def _offer_controls(self) -> None:
        ticked = tuple(name for name, box in self.controls.items() if box.isChecked())
        offer_controls(self._workspace, ticked)

    def _refresh(self) -> None:
        step = self._workspace.step
        if step is None:
            return
        if self.title.text() != step.shown_title:  # or the cursor would jump
            self.title.setText(step.shown_title)
        if self.text.toPlainText() != step.shown_text:
            self.text.blockSignals(True)
            self.text.setPlainText(step.shown_text)
            self.text.blockSignals(False)
        for name, box in self.controls.items():
            box.setChecked(name in step.controls)
        for question in QUESTIONS:
            self.question.forbid(question, why_not_ask(question, step.screen))
        self.question.show_value(step.question)
        panels = step.screen.panels._asdict().items()
        self.beside.show_value(
            next(title for title, fields in self._besides.items() if fields.items() <= panels)
        )


def _besides() -> dict[str, dict[str, Any]]:
    """All that can stand beside the plot: by its English title, the Panels' fields for it."""
    options: dict[str, dict[str, Any]] = {later("Nothing"): {"shown": False}}
    for name, tab in TABS.items():
        fields = {"shown": True, "tab": name}
        if name == "evaluate":
            options |= {title: fields | {"chart": chart} for chart, title in _CHARTS.items()}
        elif name == "learn":
            options |= {topic.title: fields | {"topic": key} for key, topic in TOPICS.items()}
        else:
            options[tab.title] = fields
    return options
