"""The Tune tab: cross-validated accuracy over C and the kernel's main parameter."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from svmgui.analysis.figures import percent
from svmgui.analysis.score import weighting_of
from svmgui.analysis.tuning import DEFAULT_C, DEFAULT_GAMMA, Tuning, empty_grid, grid_title, search
from svmgui.analysis.validation import FOLDS
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.settings import DEFAULTS
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.fit import Fit, fit_document
from svmgui.gui.state.results import PATIENT_SECONDS, Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import button, capitals, column, heading, label, row
from svmgui.gui.widgets.cell_grid import Cell, CellGrid, Cells
from svmgui.gui.widgets.chart import Chart
from svmgui.gui.widgets.panel import Panel
from svmgui.runtime.watch import Watch

_SYMBOLS = {"gamma": "γ", "degree": "d", "C": "C"}
_FITS = len(DEFAULT_C) * len(DEFAULT_GAMMA) * FOLDS


class TunePanel(Panel):
    """Its `grid` fills in during a search. A cell is previewed by pointing at it."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.grid: Tuning | None = None
        self._searched: Document | None = None  # whose points and other settings the grid is for
        self._searching = Runner(self)
        self._previewing = Runner(self)
        self._filling = QTimer(self, interval=80)
        self._filling.timeout.connect(self._draw)
        self.map = CellGrid(self.workspace, "Accuracy over the grid", 38)
        self.curve = Chart("Accuracy over C")
        self.search = button("Search", self._toggle_search)
        self.take_best = button(
            "Use the best", self._take_best, "Among equals, the smoothest model."
        )
        self.title = heading("")
        self.verdict = label()
        self._advice = label(
            "Point at a cell to preview it; click to use it. The best is outlined in orange. Its "
            "score is optimistic, since the same folds chose it: a test set tells the truth.",
            "note",
        )
        self.setLayout(
            column(
                self.title,
                self.curve,
                self.map,
                self.verdict,
                row(self.take_best, self.search),
                self._advice,
                None,
                margin=12,
            )
        )
        self.map.pointed.connect(self._preview)
        self.map.picked.connect(self._adopt)

    def clear(self, reason: str) -> None:
        """Adopting a cell changes only what the grid varies, so the grid then stands."""
        if reason or not self._grid_stands():
            self._stop()
            self.grid = self._searched = None
        self._draw()
        if reason:
            self.verdict.setText(reason)
        self.search.setEnabled(not reason)

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Search unasked, but only where that is quick."""
        if self.grid is None and fit.effort * _FITS < 3 * PATIENT_SECONDS:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._preview(None)
        if self._filling.isActive():
            self._stop()
            self.grid = self._searched = None
            self.forget()

    def _grid_stands(self) -> bool:
        before = self._searched
        now = self.workspace.document
        if not (self.grid and before and before.same_points(now) and before.classes == now.classes):
            return False
        varied = {name: getattr(DEFAULTS, name) for name in self.grid.cell(0, 0)}
        return replace(before.settings, **varied) == replace(now.settings, **varied)

    def _toggle_search(self) -> None:
        if self._filling.isActive():
            self._stop()
            self._draw()
        else:
            self._start()

    def _start(self) -> None:
        document = self.workspace.document
        if document.training is None:
            return
        data = document.training.data
        settings = document.training.settings
        self.grid = grid = empty_grid(data, settings)
        self._searched = document
        self._searching.run(
            lambda watch: search(data, settings, grid, watch), self._finish, self._refuse
        )
        self._filling.start()
        self._draw()

    def _stop(self) -> None:
        self._searching.cancel()
        self._filling.stop()

    def _finish(self, grid: Tuning) -> None:
        self._filling.stop()
        self._draw()

    def _refuse(self, reason: str) -> None:
        self.clear(reason)

    def _draw(self) -> None:
        grid = self.grid
        searching = self._filling.isActive()
        theme = self.workspace.theme
        known = grid is not None and not np.isnan(grid.accuracy).all()
        self.search.setText("Cancel" if searching else "Search again" if grid else "Search")
        self.take_best.setEnabled(known)
        self._advice.setVisible(grid is not None)
        self.curve.setVisible(grid is not None and grid.parameter is None)
        self.verdict.setText(
            "Searching…" if searching else "Each cell of the grid takes five fits."
        )
        self.title.setText(capitals(grid_title(weighting_of(self.workspace.document.settings))))
        if grid is None:
            self.map.show_cells(None)
            return
        accuracy = grid.accuracy.copy()
        settings = self.workspace.document.settings
        strength = accuracy
        best = None
        if known:
            best = grid.best_cell
            low = np.nanmin(accuracy)
            high = np.nanmax(accuracy)
            strength = 0.04 + 0.96 * ((accuracy - low + 1e-9) / (high - low + 1e-9)) ** 4
            whole = "Best so far" if np.isnan(accuracy).any() else "Best"
            self.verdict.setText(f"{whole}: {grid.score(*best)} at {_describe(grid.best)}.")
        here = (
            c
            for c in np.ndindex(accuracy.shape)
            if grid.cell(*c).items() <= settings.as_dict().items()
        )
        texts = [
            ["" if value != value else percent(value, 0) for value in line]
            for line in accuracy.tolist()
        ]
        columns = [_short(value) for value in grid.values] if grid.parameter else ["accuracy"]
        corner = f"C ╲ {_SYMBOLS[grid.parameter]}" if grid.parameter else "C"
        current = next(((i, j) for i, j in here), None)
        self.map.show_cells(
            Cells([_short(C) for C in grid.C], [*columns], strength, texts, corner, current, best)
        )
        if grid.parameter is None:
            self.curve.start(theme, "log₁₀ C", "accuracy, %")
            found = ~np.isnan(accuracy[:, 0])
            x, y = np.log10(grid.C)[found], 100 * accuracy[found, 0]
            self.curve.line(x, y, theme.accent)
            self.curve.points(x, y, ClassInfo("", 0, theme.accent))

    def _preview(self, cell: Cell | None) -> None:
        self._previewing.cancel()
        if cell is None or self.grid is None:
            self.results.show_preview(None)
            return
        changes = self.grid.cell(*cell)
        score = self.grid.score(*cell)
        document = self.workspace.document.with_settings(**changes)
        title = f"Preview of {_describe(changes)}" + ("" if np.isnan(score.value) else f": {score}")
        shaded = self.workspace.look.view == "probability"
        now = self.workspace.document

        def work(watch: Watch) -> Fit:
            fit = fit_document(document, watch)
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


def _describe(cell: dict[str, float]) -> str:
    return ", ".join(f"{_SYMBOLS[name]} = {value:g}" for name, value in cell.items())


def _short(value: float) -> str:
    return (
        f"{value:g}".removeprefix("0")
        if 1e-3 <= value < 1e4
        else f"{value:.0e}".replace("e-0", "e-").replace("+0", "")
    )
