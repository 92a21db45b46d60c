"""The Evaluate tab: how good the model is, and on which points that was measured."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from svmgui.analysis.evaluation.validation import FOLDS, split_off, verdict_on
from svmgui.core.fitting.dataset import Dataset
from svmgui.document.evaluation import Figures, measure
from svmgui.document.fit import Fit
from svmgui.gui.state.results import PATIENT_SECONDS, Results
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.tabs.evaluation_charts import (
    mistakes_text,
    probability_scores,
    show_confusion,
    show_rates,
    show_reliability,
    show_roc,
)
from svmgui.gui.tabs.operating_point import OperatingPoint
from svmgui.gui.tabs.suspects import Suspects
from svmgui.gui.widgets.basics import Choice, button, capitals, column, heading, holder, label, row
from svmgui.gui.widgets.figures.cell_grid import CellGrid
from svmgui.gui.widgets.figures.chart import Chart
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import Panel
from svmgui.runtime.language import joined, later, tr

SOURCES = {
    "folds": later("Cross-validation"),
    "test": later("Test set"),
    "training": later("Training points"),
}
CHARTS = {
    "confusion": later("Confusion"),
    "rates": later("Per class"),
    "reliability": later("Reliability"),
    "roc": later("ROC"),
    "threshold": later("Threshold"),
}


def source_in_use(workspace: Workspace) -> str:
    """The one that was picked, if it exists. Otherwise the test set, or else the folds."""
    if workspace.panels.source in ("folds", "training"):
        return workspace.panels.source
    return "test" if workspace.document.test.any() else "folds"


class EvaluatePanel(Panel):
    """Scores by cross-validation, on the test set or on the training points."""

    def __init__(self, results: Results, load_test_set: Callable[[], None]) -> None:
        super().__init__(results)
        self.figures: Figures | None = None
        self._note_test_set()
        self.source = Choice(
            tr("Where the figures come from"),
            {source: tr(title) for source, title in SOURCES.items()},
            lambda source: self.workspace.change_panels(source=source),
        )
        self.split = button(
            tr("Split off 25%"),
            self._split,
            tr("Hold a quarter of each class out of the fit."),
            link=True,
        )
        self.load = button(
            tr("Load…"), load_test_set, tr("Take the test points from a second file."), link=True
        )
        self.rejoin = button(
            tr("Rejoin"), self._rejoin, tr("Make the test points training points."), link=True
        )
        self.discard = button(tr("Delete"), self._discard, tr("Delete the test points."), link=True)
        self.start = button(
            tr("Evaluate"), self._start, tr("This takes a while on so many points.")
        )
        self.summary = label()
        self.origin = label(kind="note")
        self._pointed = label(kind="note")
        self.confusion = CellGrid(self.workspace, tr("Confusion matrix"), 76)
        self.rates = CellGrid(self.workspace, tr("Precision and recall"), 76)
        self.reliability = Chart(self.workspace, tr("Reliability diagram"))
        self.roc = Chart(self.workspace, tr("ROC curves"))
        self.scores = label()
        self.suspects = Suspects(self.workspace)
        self.threshold = OperatingPoint(results)
        self._headings: list[tuple[QLabel, str]] = []
        self._no_threshold = label(
            tr("Only a model of two classes has a threshold to move."), "note"
        )
        sections = {
            "confusion": self._section("confusion", self.confusion, self._pointed),
            "rates": self._section("rates", self.rates),
            "reliability": self._section("reliability", self.scores, self.reliability),
            "roc": self._section("roc", self.roc),
        }
        self._counts = holder(column(sections["confusion"], sections["rates"]))
        self._details = holder(column(self.suspects, sections["reliability"], sections["roc"]))
        links = (self.split, self.load, self.rejoin, self.discard)
        sources = holder(
            column(
                row(label(tr("Figures from"), wrap=False), self.source),
                row(label(tr("Test set:"), "note", wrap=False), *links, None),
            )
        )
        self.setLayout(
            column(
                *(sources, self.summary, self.origin, self.start),
                *(self.threshold, self._no_threshold, self._counts, self._details, None),
                margin=12,
            )
        )
        workspace = self.workspace
        leave_out(workspace, sources, self.suspects, self._pointed)
        for name, section in (*sections.items(), ("threshold", self.threshold)):
            leave_out(workspace, section, unless=partial(self._is_presented, name))
        workspace.opened.connect(self._note_test_set)
        workspace.edited.connect(self._follow_test_set)
        workspace.panels_changed.connect(self.refresh)
        workspace.presentation_changed.connect(self.refresh)
        self.threshold.chart.released.connect(self.refresh)
        self.confusion.picked.connect(self._select_cell)
        self.confusion.pointed.connect(self._describe_cell)

    def refresh(self) -> None:
        """Show the source that is in use."""
        workspace = self.workspace
        self.source.show_value(source_in_use(workspace))
        self._no_threshold.setVisible(
            workspace.presenting and self._is_presented("threshold") and workspace.has_many_classes
        )
        page = self.layout()
        assert isinstance(page, QBoxLayout)
        for part, charts in (
            (self.threshold, ["threshold"]),
            (self._details, ["reliability", "roc"]),
        ):
            has_the_page = workspace.presenting and workspace.panels.chart in charts
            page.setStretchFactor(part, int(has_the_page))
        super().refresh()

    def _is_presented(self, chart: str) -> bool:
        return self.workspace.panels.chart == chart

    def _note_test_set(self) -> None:
        self._had_test_set = bool(self.workspace.document.test.any())

    def _follow_test_set(self) -> None:
        """A test set becomes the source when it arrives, and the folds when it goes."""
        if self._had_test_set != self.workspace.document.test.any():
            self._note_test_set()
            self.workspace.change_panels(source=None)

    def subject(self, fit: Fit) -> object:
        """The figures also depend on the points that they are measured on."""
        return super().subject(fit), self.source.value, self.results.expected

    def clear(self, reason: str) -> None:
        """The old figures turn grey while new ones are on their way."""
        self.figures = None
        has_test_set = bool(self.workspace.document.test.any())
        self.source.forbid("test", None if has_test_set else tr("There is no test set yet."))
        for link in (self.split, self.load, self.rejoin, self.discard):
            link.setVisible(has_test_set == (link in (self.rejoin, self.discard)))
            link.setEnabled(self.workspace.editable)
        training = self.workspace.document.training
        has_two = training is not None and len(training.classes) == 2
        self.threshold.setVisible(has_two and not self.results.refusal)
        if self.threshold.chart.is_held:
            self.start.setEnabled(False)
        else:
            self.start.hide()
        if reason or not (self.origin.text() or self.threshold.chart.is_held):
            self.summary.setText(reason or tr("Working…"))
        self.summary.setEnabled(bool(reason))
        self.origin.setEnabled(False)
        for part in (self._counts, self._details):
            part.setEnabled(False)
            if reason:
                part.hide()
        self.reliability.empty()
        self.roc.empty()
        self.scores.setText("")
        if reason:
            self.origin.clear()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Measure now, or offer a button if that would be slow."""
        if self.threshold.chart.is_held:  # new text above the curve would move it mid-drag
            self.forget()
            return
        effort = FOLDS * (fit.whole_effort + FOLDS * fit.effort)  # each fold is calibrated
        is_slow = self.source.value == "folds" and effort > PATIENT_SECONDS
        if is_slow and not self.workspace.printing:
            self.clear(tr("Cross-validating the probabilities takes a while on this model."))
            self.start.setEnabled(True)
            self.start.show()
        else:
            self._start()

    def _section(self, chart: str, *parts: QWidget) -> QWidget:
        """Under a heading that will also say where the figures come from."""
        title = heading("")
        self._headings.append((title, tr(CHARTS[chart])))
        return holder(column(8, title, *parts, None))

    def _start(self) -> None:
        if fit := self.results.current:
            source = str(self.source.value)
            self.start.clearFocus()  # or it would pass to the field below, and take the shortcuts
            self.clear("")
            self.runner.run(partial(measure, fit, source), partial(self._show, fit), self.clear)

    def _summarise(self, fit: Fit, figures: Figures) -> None:
        settings = fit.model.settings
        origin = figures.origin
        wrong = mistakes_text(figures)
        if self.source.value == "training":
            summary = tr(
                "Training accuracy {score}. {mistakes}",
                score=figures.score.in_full(),
                mistakes=wrong,
            )
        elif self.source.value == "folds" and (expected := self.results.expected):
            summary = tr("Expected after tuning: {score}.", score=verdict_on(expected, settings))
            origin = tr(
                "That allows for the search. The rest flatters: the search saw these folds."
            )
        else:
            summary = tr(
                "Accuracy {score}. {mistakes}",
                score=verdict_on(figures.score, settings),
                mistakes=wrong,
            )
        self.summary.setText(joined(summary, fit.document.threshold_note()))
        self.origin.setText(origin)

    def _show(self, fit: Fit, figures: Figures) -> None:
        self.figures = figures
        source = self.source.currentText()
        self._summarise(fit, figures)
        self.suspects.show_figures(fit.document, figures)
        for caption, title in self._headings:
            caption.setText(capitals(f"{title} · {source}"))
        show_confusion(self.confusion, figures, source)
        self._describe_cell(None)
        show_rates(self.rates, figures, source)
        self.scores.setText(probability_scores(figures))
        show_reliability(self.reliability, figures, source)
        show_roc(self.roc, figures, source)
        for widget in (self.summary, self.origin, self._counts, self._details):
            widget.setEnabled(True)
            widget.show()

    def _describe_cell(self, cell: tuple[int, int] | None) -> None:
        text = tr("Click a cell to select its points.")
        if cell and self.figures:
            true, said = (self.figures.infos[k].name for k in cell)
            text = tr(
                "{count:,} of {true} taken for {said}.",
                count=self.figures.outcome.confusion[cell],
                true=true,
                said=said,
            )
        self._pointed.setText(text)

    def _select_cell(self, true: int, said: int) -> None:
        if figures := self.figures:
            outcome = figures.outcome
            self.workspace.select(
                figures.rows[(outcome.truth == true) & (outcome.predicted == said)]
            )

    def _split(self) -> None:
        self.workspace.remake_plane(
            lambda d, _: d.with_test(split_off(d.all_points, d.settings.seed))
        )

    def _rejoin(self) -> None:
        self.workspace.remake_plane(lambda d, _: d.with_test(np.zeros(len(d.X), bool)))

    def _discard(self) -> None:
        self.workspace.edit(lambda document: document.removed(np.flatnonzero(document.test)))
