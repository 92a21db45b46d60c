"""The Tune tab's map and curve. `scores` is a copy, since a search goes on filling the grid."""

import re

import numpy as np

from svmgui.analysis.evaluation.tuning import Tuning
from svmgui.core.settings import Settings
from svmgui.document.classes import ClassInfo
from svmgui.drawing.cells import CellTable
from svmgui.gui.widgets.figures.chart import Chart
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

_SYMBOLS = {"gamma": "γ", "degree": "d", "C": "C", "nu": "ν"}


def cells_of(grid: Tuning, scores: Floats, settings: Settings) -> CellTable:
    """Shaded so that the plateau stands out. The cell of the `settings` is the current one."""
    strength = scores
    best = None
    if not np.isnan(scores).all():
        best = grid.best_cell
        merit = -scores if grid.metric == "log-loss" else scores
        low = np.nanmin(merit)
        high = np.nanmax(merit)
        strength = 0.04 + 0.96 * ((merit - low + 1e-9) / (high - low + 1e-9)) ** 4
    current = None
    in_use = settings.as_dict().items()
    for i, j in np.ndindex(scores.shape):
        if grid.cell(i, j).items() <= in_use:
            current = (i, j)
    texts = [[_cell_text(grid, score) for score in line] for line in scores]
    columns = [_short(value) for value in grid.values] if grid.parameter else [tr("score")]
    cost = _SYMBOLS[grid.cost]
    corner = f"{cost} ╲ {_SYMBOLS[grid.parameter]}" if grid.parameter else cost
    return CellTable([*map(_short, grid.costs)], [*columns], strength, texts, corner, current, best)


def draw_curve(chart: Chart, grid: Tuning, scores: Floats) -> None:
    """Of a grid that has one column."""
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
    """Such as "C = 1, γ = 0.3"."""
    return ", ".join(f"{_SYMBOLS[name]} = {value:g}" for name, value in cell.items())


def _cell_text(grid: Tuning, score: float) -> str:
    """A cell is narrow, so 0.25 is written .25."""
    return re.sub(r"^0\.", ".", grid.number(score, 0))


def _short(value: float) -> str:
    return (
        f"{value:g}".removeprefix("0")
        if 1e-3 <= value < 1e4
        else f"{value:.0e}".replace("e-0", "e-").replace("+0", "")
    )
