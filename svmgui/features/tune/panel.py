"""The Tune tab: a cross-validated score over C and the kernel's main parameter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from svmgui.core.fitting.dataset import Dataset
from svmgui.core.settings import Settings
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.duels import lone_duel_note
from svmgui.document.fit import Fit, fit_document
from svmgui.evaluation.score import METRICS, weighting_of
from svmgui.evaluation.validation import FOLDS
from svmgui.features.tune.search import (
    DEFAULT_C,
    DEFAULT_GAMMA,
    Tuning,
    empty_grid,
    grid_title,
    search,
)
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import (
    Choice,
    bind,
    bound_note,
    button,
    column,
    heading,
    holder,
    label,
    row,
)
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.painted import CellGrid
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.plot.cells import Cell, CellTable
from svmgui.plot.paper.plate import Legend
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import joined, later, tr
from svmgui.runtime.watch import Watch

_SYMBOLS = {"gamma": "γ", "degree": "d", "C": "C", "nu": "ν"}
_FITS = len(DEFAULT_C) * len(DEFAULT_GAMMA) * FOLDS
_CALIBRATED_FITS = 6  # for each one, where the metric needs probabilities
_PATIENCE = 3  # times the usual: the map fills in while the user waits
_GOALS = {
    None: later("Accuracy"),
    "accuracy": later("Accuracy"),
    "balanced": later("Balanced accuracy"),
    "auc": later("ROC area"),
    "log-loss": later("Log loss"),
}


@dataclass
class _LastSearch:
    """What the user tunes for, and the last finished map. Both outlast a change of language."""

    goal: str | None = None
    found: tuple[Tuning, Document] | None = None  # never of one open duel


class TunePanel(Panel):
    """The map of scores, which fills in during a search. Pointing at a cell previews it."""

    needs_one_plane = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        workspace = self.workspace
        self._searching: Late[Tuning] = Late(self, workspace, self._follow_search)
        self._previewing = Runner(self)
        self._filling = QTimer(self, interval=80)
        self._filling.timeout.connect(self._draw)
        self.map = CellGrid(self.workspace, tr("Scores over the grid"), 34, grows=True)
        self.curve = Chart(self.workspace, tr("Scores over C or ν"))
        goals = {metric: tr(_GOALS[metric]) for metric in (None, *METRICS)}
        self.goal = Choice(tr("What to tune for"), goals, self._change_goal)
        self.search = button(tr("Search"), self._toggle_search)
        self.take_best = button(
            tr("Use the best"),
            self._take_best,
            tr("Use the settings in the middle of the area with the top scores."),
        )
        self.title = heading("")
        self.verdict = label()
        self._advice = label(
            tr(
                "Point at a cell to preview its settings, or click to use them. The orange "
                "cell is the best choice, in the middle of the top scores. Those scores are "
                "partly luck, and the expected figure allows for that."
            ),
            "note",
        )
        goal = row(label(tr("Tune for"), wrap=False), self.goal)
        goal.setStretchFactor(self.goal, 1)
        choosing = holder(goal)
        self.scope = bound_note(workspace, self._scope)
        scores = (self.scope, self.title, self.curve, self.map, self.verdict)
        buttons = row(self.take_best, self.search)
        self.setLayout(column(choosing, *scores, buttons, self._advice, None, margin=12))
        leave_out(self.workspace, choosing, self._advice)
        self.map.pointed.connect(self._preview)
        self.map.picked.connect(self._adopt)
        bind(workspace, self.search, enabled=lambda: not self._searching.refusal)
        self._last = workspace.kept(_LastSearch)
        self.goal.show_value(self._last.goal)
        self._restore()

    @property
    def grid(self) -> Tuning | None:
        """The scores that are known so far."""
        return self._searching.value

    def subject(self, fit: Fit) -> object:
        """The map also depends on what the user tunes for."""
        return super().subject(fit), self.goal.value

    def clear(self, reason: str) -> None:
        """A map that stands is drawn again, since another cell may now be the current one."""
        if reason:
            self._searching.clear(reason)
        self._draw()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Search unasked, but only where that is quick."""
        if fit.document.has_duels:
            self._restore()  # the user may only have looked at one duel meanwhile
        metric = self.goal.value
        calibrates = metric == "log-loss" or (metric == "auc" and len(data.classes) > 2)
        fits = _FITS * (_CALIBRATED_FITS if calibrates else 1)
        self._start(seconds=fit.whole_effort * fits / _PATIENCE)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._preview(None)

    def _scope(self) -> str:
        return lone_duel_note(self.workspace.whole, self.workspace.look.duel)

    def _restore(self) -> None:
        """Bring back the last finished map, if it stands."""
        if self._last.found and self._stands(*self._last.found):
            grid, document = self._last.found
            self._searching.start(lambda _: grid, stands=partial(self._stands, grid, document))

    def _stands(self, grid: Tuning, before: Document) -> bool:
        """Adopting a cell changes only what the grid varies, so the grid then stands."""
        now = self.workspace.document
        if not (before.same_points(now) and before.classes == now.classes):
            return False
        if grid.metric != self.goal.value or (grid.cost == "nu") != (now.settings.nu is not None):
            return False
        varied = grid.cell(0, 0)
        return replace(before.settings, **varied) == replace(now.settings, **varied)

    def _change_goal(self, goal: str | None) -> None:
        self._last.goal = goal
        self.refresh()

    def _toggle_search(self) -> None:
        if self._searching.is_working:
            self._searching.cancel()
        else:
            self._searching.clear()
            self._start(seconds=0)

    def _start(self, seconds: float) -> None:
        document = self.workspace.document
        if document.training is None:
            return
        data, settings = document.training.data, document.training.settings
        if (fit := self.results.current) and fit.data:
            data = fit.data  # with the planes of any duels
        grid = empty_grid(data, settings, metric=self.goal.value)

        def job(watch: Watch) -> Iterator[Tuning]:
            yield grid  # which the search fills in
            yield search(data, settings, grid, watch)

        stands = partial(self._stands, grid, document)
        self._searching.start_series(job, seconds=seconds, stands=stands)

    def _follow_search(self) -> None:
        if self._searching.is_working:
            self._filling.start()
        else:
            self._filling.stop()
        self._draw()
        if self.workspace.look.duel:  # one duel's score must not be taken for the whole model's
            return
        if (grid := self.grid) and grid.expected_accuracy and self._searching.stands:
            self._last.found = grid, self.workspace.document
            tuned = self.workspace.document.with_settings(**grid.best)
            self.results.note_search(tuned, grid.expected_accuracy)

    def _draw(self) -> None:
        grid = self.grid
        searching = self._searching.is_working
        known = grid is not None and not np.isnan(grid.scores).all()
        self.search.setText(
            tr("Cancel") if searching else tr("Search again") if grid else tr("Search")
        )
        self.take_best.setEnabled(known)
        self._advice.setVisible(grid is not None)
        self.curve.setVisible(grid is not None and grid.parameter is None)
        state = (
            tr("Searching…")
            if searching
            else tr("The search trains five models for each cell of its grid.")
        )
        self.verdict.setText(self._searching.refusal or state)
        settings = self.workspace.document.settings
        title = grid_title(self.goal.value, weighting_of(settings))
        self.title.setText(title)
        self.map.legend = self.curve.legend = None
        if grid is None:
            self.map.show_cells(None)
            return
        scores = grid.scores.copy()
        self.map.show_cells(cells_of(grid, scores, settings))
        if grid.parameter is None:
            draw_curve(self.curve, grid, scores[:, 0])
        if not known:
            return
        best = describe_cell(grid.best)
        verdict = tr("Best so far: {settings}.", settings=best)
        if grid.expected_accuracy:
            outlook = grid.outlook(settings)
            verdict = tr("Best: {settings}. {outlook}", settings=best, outlook=outlook)
        self.verdict.setText(verdict)
        if not searching:
            verdict = joined(self._scope(), verdict)
            self.curve.legend = Legend(title, caption=verdict)
            caption = tr("The best is outlined. {verdict}", verdict=verdict)
            self.map.legend = Legend(title, caption=caption)

    def _preview(self, cell: Cell | None) -> None:
        self._previewing.cancel()
        if cell is None or self.grid is None:
            self.results.show_preview(None)
            return
        now, changes, score = self.workspace.document, self.grid.cell(*cell), self.grid.scores[cell]
        document, tried = now.with_settings(**changes), describe_cell(changes)
        title = tr("Preview of {settings}", settings=tried)
        if not np.isnan(score):
            words = self.grid.describe(score)
            title = tr("Preview of {settings}: {score}", settings=tried, score=words)
        shaded = self.workspace.look.view == "probability"
        before = self.results.of_all_duels if now.has_duels else None  # it lends its planes

        def work(watch: Watch) -> Fit:
            fit = fit_document(document, watch, before)
            return fit.calibrated(watch) if shaded else fit

        def show(fit: Fit) -> None:
            if now is self.workspace.document:
                self.results.show_preview(fit, title)

        self._previewing.run(work, show)

    def _adopt(self, i: int, j: int) -> None:
        if self.grid:
            self._preview(None)
            self.workspace.change_settings(**self.grid.cell(i, j))

    def _take_best(self) -> None:
        if self.grid:
            self._adopt(*self.grid.best_cell)


def cells_of(grid: Tuning, scores: Floats, settings: Settings) -> CellTable:
    """The map, shaded so that the plateau stands out. The `settings` mark the current cell."""
    strength = scores
    best = None
    if not np.isnan(scores).all():
        best = grid.best_cell
        merit = -scores if grid.metric == "log-loss" else scores
        low = np.nanmin(merit)
        high = np.nanmax(merit)
        strength = 0.04 + 0.96 * ((merit - low + 1e-9) / (high - low + 1e-9)) ** 4
    in_use = settings.as_dict().items()
    cells = ((i, j) for i, j in np.ndindex(scores.shape) if grid.cell(i, j).items() <= in_use)
    current = next(cells, None)
    # A cell is narrow, so 0.25 is written .25.
    texts = [[re.sub(r"^0\.", ".", grid.number(score, 0)) for score in line] for line in scores]
    columns = [_short(value) for value in grid.values] if grid.parameter else [tr("score")]
    cost = _SYMBOLS[grid.cost]
    corner = f"{cost} ╲ {_SYMBOLS[grid.parameter]}" if grid.parameter else cost
    return CellTable([*map(_short, grid.costs)], [*columns], strength, texts, corner, current, best)


def draw_curve(chart: Chart, grid: Tuning, scores: Floats) -> None:
    """Draw the scores of a grid that has only one column."""
    theme = chart.workspace.theme
    is_loss = grid.metric == "log-loss"
    is_log = grid.cost == "C"
    x_title = "log₁₀ C" if is_log else _SYMBOLS[grid.cost]
    chart.start(theme, x_title, tr("log loss") if is_loss else tr("score, %"))
    found = ~np.isnan(scores)
    x = (np.log10(grid.costs) if is_log else np.array(grid.costs))[found]
    y = (1 if is_loss else 100) * scores[found]
    chart.line(x, y, theme.accent)
    chart.points(x, y, ClassInfo("", 0, theme.accent))


def describe_cell(cell: dict[str, float]) -> str:
    """A cell's settings in words, such as "C = 1, γ = 0.3"."""
    return ", ".join(f"{_SYMBOLS[name]} = {value:g}" for name, value in cell.items())


def _short(value: float) -> str:
    if 1e-3 <= value < 1e4:
        return f"{value:g}".removeprefix("0")
    return f"{value:.0e}".replace("e-0", "e-").replace("+0", "")
