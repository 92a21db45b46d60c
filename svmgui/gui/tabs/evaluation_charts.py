"""The Evaluate tab's grids, curves and counts. A `source` says where the figures come from."""

import numpy as np

from svmgui.analysis.figures import percent
from svmgui.document.classes import ClassInfo
from svmgui.document.evaluation import Figures
from svmgui.drawing.cells import CellTable
from svmgui.drawing.paper.plate import Legend, class_key
from svmgui.gui.widgets.figures.cell_grid import CellGrid
from svmgui.gui.widgets.figures.chart import Chart
from svmgui.picture.key_entries import Swatch
from svmgui.picture.scene import colour_of
from svmgui.runtime.language import tr, tr_in

_WIDEST_CURVE = 6.4  # pixels
_MOST_CORNERS = 3000  # of all the ROC curves together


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


def show_confusion(grid: CellGrid, figures: Figures, source: str) -> None:
    """Each cell is shaded by its share of the true class."""
    infos = figures.infos
    counts = figures.outcome.confusion
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    texts = [[str(count or "·") for count in line] for line in counts.tolist()]
    grid.show_cells(CellTable([*infos], [*infos], np.sqrt(shares), texts, tr("true ↓ said →")))
    grid.legend = Legend(
        tr("Confusion matrix · {source}", source=source),
        caption=tr("Each row is a true class, and each column a predicted one."),
    )


def show_rates(grid: CellGrid, figures: Figures, source: str) -> None:
    """Each class's precision, recall and ROC area."""
    outcome = figures.outcome
    areas = np.full(len(figures.infos), np.nan)
    for k in range(len(areas)):
        if curve := outcome.roc(k):
            _, _, areas[k] = curve
    rates = np.column_stack([outcome.precision, outcome.recall, areas])
    texts = [[tr("n/a") if np.isnan(rate) else f"{rate:.3f}" for rate in line] for line in rates]
    titles = [tr("precision"), tr("recall"), tr_in("narrow column", "ROC area")]
    grid.show_cells(CellTable([*figures.infos], [*titles], 0 * rates, texts))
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
    """How often a stated probability comes true."""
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
    """A curve for each class that has one."""
    _start_square(chart, tr("false positive rate"), tr("true positive rate"))
    infos = figures.infos
    curves = {info: curve for k, info in enumerate(infos) if (curve := figures.outcome.roc(k))}
    # Each is thinner than those under it, so that none is hidden where they run together.
    widths = np.linspace(min(1.6 * len(curves), _WIDEST_CURVE), 1.3, len(curves))
    key = []
    for mark, width in zip(class_key(list(curves)), widths, strict=True):
        false, caught, area = curves[mark.info]
        kept = np.unique(np.linspace(0, len(false) - 1, _MOST_CORNERS // len(infos)).astype(int))
        chart.line(false[kept], caught[kept], colour_of(mark.info), width)
        key.append(
            Swatch(colour_of(mark.info), tr("{name}: area {area:.3f}", name=mark.text, area=area))
        )
    caption = tr("Each class against the rest. The dashed line is chance.")
    chart.legend = Legend(tr("ROC curves · {source}", source=source), key, caption)


def _start_square(chart: Chart, x_title: str, y_title: str) -> None:
    """Both axes are shares, and the diagonal is dashed."""
    theme = chart.workspace.theme
    chart.start(theme, x_title, y_title)
    chart.line(np.arange(2.0), np.arange(2.0), theme.muted, 1, dashed=True)
    chart.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.04)
