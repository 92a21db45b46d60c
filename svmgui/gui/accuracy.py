"""The large figure above the tabs: how often the model is right, and what alters that figure."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from svmgui.analysis.rounding import percent
from svmgui.document.shown_settings import SHOWN_SETTINGS, Link
from svmgui.evaluation.score import Score
from svmgui.evaluation.validation import is_guessing, verdict_on
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Flow, bind, button, column, label, plain_tip, row
from svmgui.runtime.language import joined, later, plural, tr

_METHOD = later(
    "This is the cross-validated accuracy. The points are dealt into five parts, and each part is "
    "classified by a model that was trained on the other four."
)
_WEIGHTINGS = {
    "balanced": later("Every class counts alike."),
    "weighted": later("The class weights apply."),
}


class Accuracy(QWidget):
    """The cross-validated score, and under it a switch for each setting that alters it."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = workspace = results.workspace
        self.setObjectName("accuracy")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.figure = label(kind="figure", wrap=False)
        self.meaning = label(kind="note")
        self.caveats = label(kind="note")
        self.validate = button(tr("Measure the accuracy"), results.validate, link=True)
        self.links = {
            name: self._link(name, shown.link)
            for name, shown in SHOWN_SETTINGS.items()
            if shown.link
        }
        links = Flow(self.validate, *self.links.values())
        top = row(self.figure, self.meaning, spacing=10)
        top.setStretchFactor(self.meaning, 1)
        layout = column(top, self.caveats, links, spacing=3)
        layout.setContentsMargins(14, 8, 12, 5)
        self.setLayout(layout)
        bind(workspace, self.validate, visible=self._waits_for_a_click)
        bind(workspace, self, visible=lambda: not workspace.is_asking)
        workspace.opened.connect(self._forget)
        workspace.changed.connect(self._refresh)

    def _link(self, name: str, link: Link) -> QPushButton:
        workspace = self._workspace
        change = workspace.change_axes if name == "log" else workspace.change_settings
        chip = button("", partial(change, **{name: link.off}), plain_tip(tr(link.tip)))
        chip.setObjectName("chip")
        return bind(
            workspace,
            chip,
            visible=lambda: link.text(workspace.whole),
            enabled=lambda: workspace.editable,
            text=lambda: link.text(workspace.whole) + (" ×" if workspace.editable else ""),
        )

    def _waits_for_a_click(self) -> bool:
        return self._results.validating.is_on_request and not self._results.expected

    def _forget(self) -> None:
        self._write("…", "")

    def _refresh(self) -> None:
        results = self._results
        if reason := self._why_none():
            self._write("–", reason)
        elif score := results.expected or (results.validation and results.validation.score):
            self._show(score)
        elif results.validation_note:
            self._write("–", results.validation_note)
        elif self.figure.text().endswith("%"):
            self.figure.setEnabled(False)  # it is grey until the new one arrives
        else:
            self._write("…", tr("Measuring the accuracy…"))

    def _why_none(self) -> str:
        workspace = self._workspace
        if workspace.document.model:
            return tr("A model file has no points to measure the accuracy on.")
        if workspace.document.training is None:
            return tr("The accuracy appears once two classes have points.")
        if workspace.is_solution_hidden:
            return tr("The accuracy is hidden with the solution.")
        return tr("There is no model to measure.") if self._results.refusal else ""

    def _show(self, score: Score) -> None:
        settings = self._workspace.document.settings
        meaning = tr("estimated accuracy on new points (cross-validated)")
        if score.on_new_subjects:
            meaning = tr("estimated accuracy on new subjects (cross-validated)")
        untested = plural(
            "One class is too small to be tested.",
            "{count} classes are too small to be tested.",
            len(score.untested),
        )
        caveats = {
            tr("This is one duel alone."): self._workspace.look.duel,
            tr("This allows for luck in the search."): self._results.expected,
            tr(_WEIGHTINGS.get(score.weighting, "")): score.weighting,
            untested: score.untested,
            tr("Guessing could score as much. Try other settings, or add points."): is_guessing(
                score, settings
            ),
        }
        said = joined(*(text for text, applies in caveats.items() if applies))
        self._write(f"{percent(score.value, 1)}%", meaning, said)
        verdict = tr("Accuracy {score}.", score=verdict_on(score, settings))
        self.setToolTip(plain_tip(tr(_METHOD), verdict))

    def _write(self, figure: str, meaning: str, caveats: str = "") -> None:
        self.figure.setText(figure)
        self.figure.setEnabled(True)
        self.meaning.setText(meaning)
        self.caveats.setText(caveats)
        self.caveats.setVisible(bool(caveats))
        self.setToolTip("")
