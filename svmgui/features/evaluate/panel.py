"""The Evaluate tab: how good the model is, and on which points that was measured."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from svmgui.analysis.rounding import percent
from svmgui.core.fitting.dataset import Dataset
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.duels import Duel, duel_between
from svmgui.document.fit import Fit
from svmgui.document.review import (
    Figures,
    data_facts,
    fold_figures,
    give_away_note,
    recall_note,
    shift_note,
)
from svmgui.evaluation.validation import FOLDS, split_off, verdict_on
from svmgui.exports.latex import LatexTable, Maths
from svmgui.features.evaluate.columns import ColumnRanking
from svmgui.features.evaluate.figures import (
    describe_suspect,
    measure,
    measure_folds,
    out_of_fold_csv,
    suspect_facts,
)
from svmgui.features.evaluate.threshold import OperatingPoint
from svmgui.gui.files.exporting import for_excel
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import (
    Choice,
    bind,
    button,
    column,
    heading,
    holder,
    label,
    row,
    translated,
)
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.dialog import write_file
from svmgui.gui.widgets.offer import offer_table
from svmgui.gui.widgets.painted import CellGrid
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.workspace import Workspace
from svmgui.plot.cells import CellTable
from svmgui.plot.palette import Swatch
from svmgui.plot.paper.plate import MOST_ROWS, Legend, class_key, omitted
from svmgui.plot.scene import colour_of
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import joined, joined_names, later, plural, tr, tr_in

_WIDEST_CURVE = 6.4  # pixels
_MOST_LAYERED = 8  # ROC curves: more would only hide each other if some were wide
_MOST_CORNERS = 3000  # of all the ROC curves together
_MOST_LISTED = 200
_LINES_IN_SIGHT = 5
_NAME_ROOM = 76  # pixels
_MOST_WITH_COUNTS = 13  # classes: with more, a cell of the matrix has no room for its count
SOURCES = {
    "folds": later("Cross-validation"),
    "test": later("Test set"),
    "training": later("Training points"),
}
CHARTS = {
    "confusion": later("Confusion matrix"),
    "rates": later("Per class"),
    "reliability": later("Reliability"),
    "roc": later("ROC"),
    "threshold": later("Threshold"),
}


def source_in_use(workspace: Workspace) -> str:
    """The source that was picked, if it exists. Otherwise the test set, or else the folds."""
    if workspace.panels.source in ("folds", "training"):
        return workspace.panels.source
    return "test" if workspace.document.test.any() else "folds"


class EvaluatePanel(Panel):
    """Scores by cross-validation, on the test set or on the training points."""

    needs_one_plane = False

    def __init__(self, results: Results, load_test_set: Callable[[], None]) -> None:
        super().__init__(results)
        workspace = self.workspace
        self._counted: Late[Figures] = Late(self, workspace)  # until the probabilities are measured
        self._measured: Late[Figures] = Late(self, workspace, self._draw)
        self._note_test_set()
        self.source = Choice(
            tr("Where the figures come from"),
            translated(SOURCES),
            lambda source: self.workspace.change_panels(source=source),
        )
        self.split = button(
            tr("Split off 25%"),
            self._split,
            tr("Set a quarter of each class aside, and test the model on those points."),
            link=True,
        )
        self.load = button(
            tr("Load…"), load_test_set, tr("Take the test points from a second file."), link=True
        )
        self.rejoin = button(
            tr("Rejoin"),
            self._rejoin,
            tr("Turn the test points back into training points."),
            link=True,
        )
        self.discard = button(tr("Delete"), self._discard, tr("Delete the test points."), link=True)
        slow = tr("This takes a while on so many points.")
        self.start = button(tr("Evaluate"), results.validate, slow)
        self.more = button(tr("Evaluate the probabilities"), self._measured.request, slow)
        self.to_row = button("", lambda: workspace.change_panels(tab="explain"), link=True)
        self.to_duel = button(
            tr("Open the duel"), lambda: results.open_duel(self._duel_of_cell()), link=True
        )
        leads = holder(row(self.to_row, self.to_duel, None, spacing=12))
        self.give_away = label(kind="warning")
        self.summary = label()
        self.data = label(kind="note")
        self.origin = label(kind="note")
        self._pointed = label(kind="note")
        self.mix_ups = label()
        self.confusion = CellGrid(self.workspace, tr("Confusion matrix"))
        self.rates = CellGrid(self.workspace, tr("Precision and recall"), _NAME_ROOM)
        self.reliability = Chart(self.workspace, tr("Reliability diagram"))
        self.roc = Chart(self.workspace, tr("ROC curves"))
        self.scores = label()
        self.suspects = Suspects(self.workspace)
        self.threshold = OperatingPoint(results)
        self.ranking = ColumnRanking(results, partial(source_in_use, workspace))
        no_threshold = label(
            tr("The threshold can be moved only when there are two classes on one plane."), "note"
        )
        parts: dict[str, list[QWidget]] = {
            "confusion": [self.confusion, self.mix_ups, self._pointed, leads],
            "rates": [self.rates],
            "reliability": [self.scores, self.reliability],
            "roc": [self.roc],
        }
        self._headings = {name: heading("") for name in parts}  # they will also name the source
        sections = {k: holder(column(8, self._headings[k], *parts[k], None)) for k in parts}
        data = holder(column(8, heading(tr("Columns and rows")), self.data))
        self._counts = holder(column(sections["confusion"], sections["rates"], self.ranking, data))
        self._details = holder(column(self.suspects, sections["reliability"], sections["roc"]))
        links = (self.split, self.load, self.rejoin, self.discard)
        choice = row(label(tr("Figures from"), wrap=False), self.source)
        test_set = row(label(tr("Test set:"), "note", wrap=False), *links, None)
        sources = holder(column(choice, test_set))
        verdict = (self.give_away, self.summary, self.origin, self.start)
        charts = (self.threshold, no_threshold, self._counts, self.more, self._details)
        self._page = column(sources, *verdict, *charts, None, margin=12)
        self.setLayout(self._page)
        leave_out(workspace, sources, self.suspects, self._pointed, leads, self.ranking, data)
        for name, section in (*sections.items(), ("threshold", self.threshold)):
            leave_out(workspace, section, unless=partial(self._is_presented, name))
        workspace.opened.connect(self._note_test_set)
        workspace.opened.connect(self._drop_figures)
        workspace.edited.connect(self._follow_test_set)
        workspace.changed.connect(self._arrange)
        self.confusion.picked.connect(self._select_cell)
        self.confusion.pointed.connect(self._describe_cell)
        bind(workspace, self.source, value=lambda: source_in_use(workspace))
        bind(workspace, self.threshold, visible=self._has_threshold)
        bind(
            workspace,
            no_threshold,
            visible=lambda: (
                self._fills_page("threshold")
                and (workspace.has_many_classes or workspace.whole.has_duels)
            ),
        )
        bind(
            workspace,
            self.start,
            visible=lambda: not self.start.isHidden() if self._is_dragging else self._awaits_folds,
            enabled=lambda: self._awaits_folds,
        )
        bind(workspace, self.give_away, visible=self._give_away, text=self._give_away)
        bind(workspace, self.more, visible=lambda: self._measured.is_on_request)
        bind(workspace, self.ranking, visible=self._has_ranking)
        bind(workspace, self.to_row, visible=self._picked_title, text=self._explain_text)
        bind(workspace, self.to_duel, visible=self._duel_of_cell)
        for link in links:
            is_offered = partial(self._is_offered, link)
            bind(workspace, link, visible=is_offered, enabled=lambda: workspace.editable)
        self._arrange()

    @property
    def figures(self) -> Figures | None:
        """The figures of the current fit, once they are measured. Probabilities may come later."""
        return self._measured.value or self._counted.value

    @property
    def _awaits_folds(self) -> bool:
        """Whether the figures need a cross-validation that the user has to ask for."""
        return source_in_use(self.workspace) == "folds" and self.results.validating.is_on_request

    @property
    def _is_dragging(self) -> bool:
        """While the threshold is dragged, nothing above its curve may change its height."""
        return self.threshold.chart.is_held

    def subject(self, fit: Fit) -> object:
        """The figures also depend on the points that they are measured on."""
        source = source_in_use(self.workspace)
        folds = self.results.validation is None, self.results.validation_note
        state = folds if source == "folds" else source
        return super().subject(fit), state, self.results.expected, self._is_dragging

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Show the window's cross-validation at once. Its probabilities may wait for a button."""
        source, folds = source_in_use(self.workspace), self.results.validation
        if self._is_dragging:
            return
        if source != "folds":
            self._measured.start(partial(measure, fit, source))
        elif folds:
            seconds = FOLDS * FOLDS * fit.effort  # each fold is calibrated
            self._counted.set(fold_figures(fit.document, folds))
            self._measured.start(partial(measure_folds, fit.document, folds), seconds=seconds)

    def _give_away(self) -> str:
        return give_away_note(self.workspace.whole)

    def _has_ranking(self) -> bool:
        is_held_out = source_in_use(self.workspace) != "training"
        return is_held_out and self.workspace.document.has_mixed_axes

    def _has_threshold(self) -> bool:
        whole = self.workspace.whole
        training = None if whole.has_duels else whole.training
        return bool(training and len(training.classes) == 2 and not self.results.refusal)

    def _is_offered(self, link: QWidget) -> bool:
        has_test_set = bool(self.workspace.document.test.any())
        return link is self.load or has_test_set == (link is not self.split)

    def _arrange(self) -> None:
        """Offer the test set only if there is one, and give a presented chart the whole page."""
        has_test_set = self.workspace.document.test.any()
        self.source.forbid("test", None if has_test_set else tr("There is no test set yet."))
        # Qt lays the page out again only if a factor changes.
        self._page.setStretchFactor(self.threshold, self._fills_page("threshold"))
        self._page.setStretchFactor(self._details, self._fills_page("reliability", "roc"))

    def _fills_page(self, *charts: str) -> bool:
        return self.workspace.presenting and self.workspace.panels.chart in charts

    def _is_presented(self, chart: str) -> bool:
        return self.workspace.panels.chart == chart

    def _note_test_set(self) -> None:
        self._had_test_set = bool(self.workspace.document.test.any())

    def _follow_test_set(self) -> None:
        """A test set becomes the source when it arrives, and the folds when it goes."""
        if self._had_test_set != self.workspace.document.test.any():
            self._note_test_set()
            self.workspace.change_panels(source=None)

    def _drop_figures(self) -> None:
        """Another table's figures do not stay, even in grey."""
        self.origin.clear()
        self._counts.hide()
        self._details.hide()
        self._draw()

    def _draw(self) -> None:
        """Show the figures or why there are none. Old ones turn grey while new ones are due."""
        if self.figures and (fit := self.results.current):
            self._show(fit, self.figures)
            return
        reason = self._measured.refusal
        if source_in_use(self.workspace) == "folds":
            reason = reason or self.results.validation_note
        if reason or not (self.origin.text() or self._is_dragging):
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

    def _summarise(self, fit: Fit, figures: Figures) -> None:
        settings = fit.model.settings
        origin, wrong = figures.origin, mistakes_text(figures)
        if self.source.value == "training":
            score = figures.score.in_full()
            summary = tr("Training accuracy {score}. {mistakes}", score=score, mistakes=wrong)
        elif self.source.value == "folds" and (expected := self.results.expected):
            summary = tr("Expected after tuning: {score}.", score=verdict_on(expected, settings))
            origin = tr(
                "That figure allows for luck in the search. The figures below are too high, "
                "since the search used the same folds."
            )
        else:
            score = verdict_on(figures.score, settings)
            summary = tr("Accuracy {score}. {mistakes}", score=score, mistakes=wrong)
        if recall := recall_note(fit.document, figures):
            recall = tr("That gives {recall}.", recall=recall)
        threshold = joined(fit.document.threshold_note(), shift_note(fit.model))
        self.summary.setText(joined(summary, threshold, recall))
        alone = tr("These figures are of this duel alone.")
        if self.source.value == "folds":
            alone = joined(
                alone,
                tr(
                    "They come from other folds than the triangle's, so the count of errors may "
                    "differ."
                ),
            )
        self.origin.setText(joined(alone if self.workspace.look.duel else "", origin))

    def _show(self, fit: Fit, figures: Figures) -> None:
        source = self.source.currentText()
        self._summarise(fit, figures)
        for name, title in self._headings.items():
            title.setText(f"{tr(CHARTS[name])} · {source}")
        show_confusion(self.confusion, figures, source)
        self.mix_ups.setText(mix_ups_text(figures))
        self._describe_cell(None)
        show_rates(self.rates, figures, source)
        facts = (tr("{title}: {text}", title=t, text=text) for t, text in data_facts(fit.document))
        self.data.setText("\n".join(facts))
        ready = [self.summary, self.origin, self._counts]
        if figures.outcome.probabilities is not None:
            self.suspects.show_figures(fit.document, figures)
            self.scores.setText(probability_scores(figures))
            show_reliability(self.reliability, figures, source)
            show_roc(self.roc, figures, source)
            ready.append(self._details)
        elif not self._measured.is_working:
            self._details.hide()
        for widget in ready:
            widget.setEnabled(True)
            widget.show()

    def _describe_cell(self, cell: tuple[int, int] | None) -> None:
        text = tr("Click a cell to select its points.")
        if self.workspace.shows_triangle:
            text = tr("Click a cell for its first row, and again for the next.")
        if cell and self.figures:
            true, said = (self.figures.infos[k].name for k in cell)
            count = self.figures.outcome.confusion[cell]
            text = plural(
                "{count:,} point of class {true} is predicted as {said}.",
                "{count:,} points of class {true} are predicted as {said}.",
                int(count),
                true=true,
                said=said,
            )
        self._pointed.setText(text)

    def _select_cell(self, true: int, said: int) -> None:
        """Select the cell's rows. Under the triangle, each further click picks the next one."""
        if (figures := self.figures) is None:
            return
        workspace, outcome = self.workspace, figures.outcome
        rows = figures.rows[(outcome.truth == true) & (outcome.predicted == said)]
        picked = workspace.look.row
        if (
            workspace.shows_triangle
            and picked in rows
            and np.array_equal(rows, workspace.selection)
        ):
            workspace.change_look(row=int(rows[rows.searchsorted(picked, "right") % len(rows)]))
        else:
            workspace.select(rows)

    def _picked_title(self) -> str:
        workspace = self.workspace
        number = workspace.look.row if workspace.shows_triangle else None
        return "" if number is None else workspace.document.numbered_title(number)

    def _explain_text(self) -> str:
        return tr("Explain {row}", row=self._picked_title()).replace("&", "&&")

    def _duel_of_cell(self) -> Duel | None:
        """The duel of the confusion matrix's cell that holds the picked row, if that is wrong."""
        document, figures, picked = self.workspace.document, self.figures, self.workspace.look.row
        if not (document.has_duels and figures and picked is not None):
            return None
        outcome, places = figures.outcome, np.flatnonzero(figures.rows == picked)
        cell = [figures.infos[k] for k in (*outcome.truth[places], *outcome.predicted[places])]
        classes = [k for k, info in enumerate(document.classes) if info in cell]
        return duel_between(document, *classes) if len(classes) == 2 else None

    def _split(self) -> None:
        self.workspace.remake_plane(
            lambda d, _: d.with_test(split_off(d.all_points, d.settings.seed))
        )

    def _rejoin(self) -> None:
        self.workspace.remake_plane(lambda d, _: d.with_test(np.zeros(len(d.X), bool)))

    def _discard(self) -> None:
        self.workspace.edit(lambda document: document.removed(np.flatnonzero(document.test)))


class Suspects(QWidget):
    """The rows that out-of-fold figures find mislabelled. Picking a row selects its point."""

    _shown: tuple[Document, Figures, Ints]  # as `show_figures` was given them, and the suspects

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.note = label(kind="note")
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Rows that are probably mislabelled"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._select)
        self.list.clicked.connect(lambda index: self._select(index.row()))
        self.export = button(
            tr("Export the predictions…"),
            self._export,
            tr(
                "Save a CSV file with each row's class and probabilities, from a model that "
                "never saw the row."
            ),
            link=True,
        )
        name = tr("Probably mislabelled")
        offer = offer_table(self.list, workspace, name, self.list.count, self._table)
        links = row(self.export, None, offer.button)
        self.setLayout(column(heading(name), self.note, self.list, links))

    def show_figures(self, document: Document, figures: Figures) -> None:
        """List the suspects among this document's rows."""
        self.setVisible(figures.suspects is not None)
        self.list.clear()
        if figures.suspects is None:
            return
        self._shown = document, figures, figures.suspects
        count = len(figures.suspects)
        listed = figures.suspects[:_MOST_LISTED]
        self.list.addItems([describe_suspect(document, figures, place) for place in listed])
        self.list.setVisible(count > 0)
        lines = min(count, _LINES_IN_SIGHT)
        self.list.setFixedHeight(lines * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth())
        text = tr(
            "A model that never saw these rows finds their labels unlikely. Click a row to "
            "select its point."
        )
        if count > _MOST_LISTED:
            text = joined(text, tr("The export marks all {count:,}.", count=count))
        self.note.setText(text if count else tr("No row looks mislabelled."))

    def _table(self) -> tuple[Legend, LatexTable]:
        document, figures, suspects = self._shown
        facts = (suspect_facts(document, figures, place) for place in suspects[:MOST_ROWS])
        rows = [[title, own, Maths(chance), likeliest] for title, own, chance, likeliest in facts]
        header = [tr("row"), tr("label"), tr("probability"), tr("looks like")]
        caption = tr("A model that never saw the row gives its label this probability.")
        legend = Legend(tr("Probably mislabelled"), caption=caption)
        return legend, LatexTable(header, rows, omitted(len(suspects)))

    def _select(self, place: int) -> None:
        if place >= 0:
            _, figures, suspects = self._shown
            self._workspace.select(figures.rows[suspects[[place]]])

    def _export(self) -> None:
        document, figures, _ = self._shown
        write_file(
            self,
            self._workspace,
            tr("Export the predictions"),
            "CSV (*.csv)",
            f"{Path(self._workspace.name).stem}-out-of-fold.csv",
            lambda _: for_excel(out_of_fold_csv(document, figures)),
        )


def mistakes_text(figures: Figures) -> str:
    """How many points are wrong."""
    outcome = figures.outcome
    mistakes = (outcome.truth != outcome.predicted).sum()
    total = len(outcome.truth)
    if not figures.score.weighting:
        return tr("{mistakes:,} of {total:,} wrong.", mistakes=mistakes, total=total)
    return tr(
        "{mistakes:,} of {total:,} wrong: {accuracy}% right, if every point counts the same.",
        mistakes=mistakes,
        total=total,
        accuracy=percent(outcome.accuracy, 1),
    )


def mix_ups_text(figures: Figures) -> str:
    """Say how to read the confusion matrix, and name its commonest mistakes."""
    names = [info.name for info in figures.infos]
    counts = figures.outcome.confusion * ~np.eye(len(names), dtype=bool)
    worst = zip(
        *np.divmod(np.argsort(-counts, axis=None, kind="stable")[:3], len(names)), strict=True
    )
    mix_ups = [
        tr("{true} taken for {said} ({count:,})", true=names[i], said=names[j], count=counts[i, j])
        for i, j in worst
        if counts[i, j]
    ]
    text = tr("Each row is a true class, and each column is a predicted class.")
    commonest = tr("Mistaken most often: {mix_ups}.", mix_ups=joined_names(mix_ups))
    return joined(text, commonest if mix_ups and len(names) > 2 else "")


def show_confusion(grid: CellGrid, figures: Figures, source: str) -> None:
    """Fill in the confusion matrix. Each cell is shaded by its share of the true class."""
    infos = figures.infos
    counts = figures.outcome.confusion
    sizes = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shades = np.sqrt(counts / sizes)
    if len(infos) > _MOST_WITH_COUNTS:  # the shades must show the mistakes
        shades = np.log1p(counts) / np.log1p(sizes)
    grid.least_left = min(24 + 8 * max(len(info.name) for info in infos), _NAME_ROOM)
    texts = [[str(count or "·") for count in line] for line in counts.tolist()]
    grid.show_cells(CellTable([*infos], [*infos], shades, texts))
    grid.legend = Legend(
        tr("Confusion matrix · {source}", source=source),
        caption=tr("Each row is a true class, and each column is a predicted class."),
    )


def show_rates(grid: CellGrid, figures: Figures, source: str) -> None:
    """Fill in each class's precision and recall and, with probabilities, its ROC area."""
    outcome = figures.outcome
    columns = {tr("precision"): outcome.precision, tr("recall"): outcome.recall}
    if outcome.probabilities is not None:
        curves = map(outcome.roc, range(outcome.classes))
        areas = [curve[-1] if curve else np.nan for curve in curves]
        columns[tr_in("narrow column", "ROC area")] = np.array(areas)
    rates = np.column_stack(list(columns.values()))
    texts = [[tr("n/a") if np.isnan(rate) else f"{rate:.3f}" for rate in line] for line in rates]
    grid.show_cells(CellTable([*figures.infos], [*columns], 0 * rates, texts))
    grid.legend = Legend(tr("Precision and recall · {source}", source=source))


def probability_scores(figures: Figures) -> str:
    """How good the probabilities are, on one line."""
    outcome = figures.outcome
    return tr(
        "Log loss {log_loss:.3f},  Brier score {brier:.3f}",
        log_loss=outcome.log_loss,
        brier=outcome.brier,
    )


def show_reliability(chart: Chart, figures: Figures, source: str) -> None:
    """Draw how often a stated probability comes true."""
    accent = chart.workspace.theme.accent
    _start_square(chart, tr("stated probability"), tr("how often true"))
    stated, true, sizes = figures.outcome.reliability()
    chart.line(stated, true, accent)
    chart.points(stated, true, ClassInfo("", 0, accent), 5 + 8 * np.sqrt(sizes / sizes.max()))
    scores = probability_scores(figures)
    caption = tr(
        "{scores}. A larger dot stands for more points. The dashed line is perfect calibration.",
        scores=scores,
    )
    chart.legend = Legend(tr("Reliability diagram · {source}", source=source), caption=caption)


def show_roc(chart: Chart, figures: Figures, source: str) -> None:
    """Draw the ROC curve of each class that has one."""
    _start_square(chart, tr("false positive rate"), tr("true positive rate"))
    infos = figures.infos
    curves = {info: curve for k, info in enumerate(infos) if (curve := figures.outcome.roc(k))}
    # Each is thinner than those under it, so that none is hidden where they run together.
    widest = min(1.6 * len(curves), _WIDEST_CURVE) if len(curves) <= _MOST_LAYERED else 1.3
    widths = np.linspace(widest, 1.3, len(curves))
    key = []
    for mark, width in zip(class_key(list(curves)), widths, strict=True):
        false, caught, area = curves[mark.info]
        kept = np.unique(np.linspace(0, len(false) - 1, _MOST_CORNERS // len(infos)).astype(int))
        colour = colour_of(mark.info)
        chart.line(false[kept], caught[kept], colour, width)
        key.append(Swatch(colour, tr("{name}: area {area:.3f}", name=mark.text, area=area)))
    caption = tr("Each class against the rest. The dashed line is chance.")
    chart.legend = Legend(tr("ROC curves · {source}", source=source), key, caption)


def _start_square(chart: Chart, x_title: str, y_title: str) -> None:
    """Both axes are shares, and the diagonal is dashed."""
    theme = chart.workspace.theme
    chart.start(theme, x_title, y_title)
    chart.line(np.arange(2.0), np.arange(2.0), theme.muted, 1, dashed=True)
    chart.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
