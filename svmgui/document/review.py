"""What a reviewer asks of a model: which columns and rows it had, and how it did on unseen rows.

The report, Evaluate, `svmgui train` and `svmgui evaluate` all take these facts from here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmgui.analysis.rounding import percent
from svmgui.core.model import Model
from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.evaluation.score import Outcome, Score, wilson_interval
from svmgui.evaluation.validation import Validation
from svmgui.exports.latex import LatexTable, Maths
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import joined, joined_names, later, plural, tr
from svmgui.runtime.watch import Watch
from svmgui.tables.choice import give_away_warning
from svmgui.tables.kinds import GIVE_AWAYS
from svmgui.tables.words import first_of, quoted

_NO_AXIS = later("not in the chosen pair")
_GAPS = later("with typical values, in {training:,} of the training rows ({columns})")
_GAPS_WITH_TESTS = later(
    "with typical values, in {training:,} of the training rows and {test:,} of the test rows "
    "({columns})"
)
_WIDEST_MATRIX = 90  # characters
_MOST_MIX_UPS = 3  # that are named for a class, where the matrix is too wide


class Figures(NamedTuple):
    """What was measured, on which rows, and a sentence on where those came from."""

    outcome: Outcome
    score: Score
    rows: Ints  # of the document
    infos: list[ClassInfo]
    origin: str
    groups: Ints | None = None  # of `rows`
    suspects: Ints | None = None  # places in `rows`; None without out-of-fold probabilities


def fold_figures(document: Document, found: Validation) -> Figures:
    """Give a cross-validation of the document as figures, with probabilities if it has any."""
    training = document.training
    assert training is not None
    notes = [
        tr(
            "The points are dealt into {folds} folds, and each is scored by a model that "
            "never saw it.",
            folds=found.folds,
        )
    ]
    if training.data.has_chosen_axes:
        notes.append(tr("Each fold chooses its own axes."))
    if training.settings.min_recall:
        notes.append(tr("Each fold places its own threshold."))
    notes += [document.own_cells.group_note(), found.score.notes(), _lost_note(document.lost)]
    infos = [document.classes[k] for k in training.classes]
    rows = training.rows[found.rows]
    groups = None if training.data.groups is None else training.data.groups[found.rows]
    suspects = None if found.outcome.probabilities is None else found.suspects
    return Figures(found.outcome, found.score, rows, infos, joined(*notes), groups, suspects)


def figures_on(fit: Fit, watch: Watch, *, test: bool) -> Figures:
    """Measure the model on its test points, or else on its training points."""
    document = fit.document
    rows = np.flatnonzero(document.test == test)
    shown = np.union1d(fit.classes, document.labels[rows])  # a test set may bring its own
    truth = shown.searchsorted(document.labels[rows])
    predicted = shown.searchsorted(fit.classes)[fit.model.predict(document.X[rows], watch)]
    score = fit.test_score(watch) if test else fit.score
    infos = [document.classes[k] for k in shown]
    groups = None if document.all_points.groups is None else document.all_points.groups[rows]
    origin = joined(_lost_note(document.lost_tests if test else document.lost), score.notes())
    return Figures(Outcome(len(shown), truth, predicted), score, rows, infos, origin, groups)


def _lost_note(lost: Counter[str]) -> str:
    note = plural(
        "{count:,} row of the table could not be used, and is in none of these figures.",
        "{count:,} rows of the table could not be used, and are in none of these figures.",
        lost.total(),
    )
    return note if lost.total() else ""


def shift_note(model: Model) -> str:
    """Give the threshold's value, if `min_recall` has moved it."""
    if model.settings.min_recall is None:
        return ""
    return tr(
        "The threshold is at f = {value:+.3g}, so {shift:+.3g} is added to every f.",
        value=-model.shift,
        shift=model.shift,
    )


def recall_note(document: Document, figures: Figures) -> str:
    """Say how much is caught of the class that `min_recall` names. The interval counts groups."""
    wish, outcome = document.training and document.training.settings.min_recall, figures.outcome
    if not wish or not document.settings.min_recall:
        return ""
    name, _ = document.settings.min_recall
    k = [info.name for info in figures.infos].index(name)
    own = outcome.truth == k
    if not own.any():
        return tr("No point of {name} is among these.", name=name)
    examples = own.sum() if figures.groups is None else len(np.unique(figures.groups[own]))
    low, high = (percent(end, 1) for end in wilson_interval(outcome.recall[k], examples))
    return tr(
        "recall {recall} ({low}–{high}%), precision {precision}; {caught:,} of {count:,} {name} "
        "caught",
        recall=_rate(outcome.recall[k]),
        low=low,
        high=high,
        precision=_rate(outcome.precision[k]),
        caught=outcome.confusion[k, k],
        count=own.sum(),
        name=name,
    )


def class_table(figures: Figures, widest: float = _WIDEST_MATRIX) -> LatexTable:
    """Give the confusion matrix with each class's rates, or if too wide its commonest mistakes."""
    outcome, names = figures.outcome, [info.name for info in figures.infos]
    corner, titles = tr("true \\ said"), names
    cells: list[list[str]] = [[Maths(count) for count in line] for line in outcome.confusion]
    widths = [max(len(name), len(str(outcome.confusion.max()))) + 2 for name in names]
    if sum(widths) + max(*widths, len(corner)) + len("  precision  recall") > widest:
        corner, titles = tr("class"), [tr("right"), tr("wrong"), tr("most often taken for")]
        for k, counts in enumerate(outcome.confusion):
            worst = [j for j in np.argsort(-counts, kind="stable") if j != k and counts[j]]
            mix_ups = joined_names(f"{names[j]} ({counts[j]})" for j in worst[:_MOST_MIX_UPS])
            cells[k] = [Maths(counts[k]), Maths(counts[worst].sum()), mix_ups]
    rows = [
        [name, *cells[k], Maths(_rate(outcome.precision[k])), Maths(_rate(outcome.recall[k]))]
        for k, name in enumerate(names)
    ]
    return LatexTable([corner, *titles, tr("precision"), tr("recall")], rows)


def _rate(share: float) -> str:
    return tr("n/a") if np.isnan(share) else f"{percent(share, 1)}%"


def give_away_note(document: Document) -> str:
    """Name the columns that give the label away, whether or not they are in use."""
    used, left_out = _columns_of(document)
    names = [name for name, why in document.own_cells.reasons.items() if why in GIVE_AWAYS]
    return joined(
        *(give_away_warning(name) for name in names if name in used),
        *(
            tr("{column} gives the label away, so it is left out.", column=quoted(name))
            for name in names
            if name in left_out
        ),
    )


def _columns_of(document: Document) -> tuple[list[str], dict[str, str]]:
    """Return the columns in use, and the reason for leaving out each of the others."""
    names, plane = document.feature_names, document.plane
    used = [names[j] for j in plane.used] if plane and not plane.is_mixed else list(names)
    idle = [] if document.has_mixed_axes else [name for name in names if name not in used]
    return used, document.left_out | dict.fromkeys(idle, _NO_AXIS)


def data_facts(document: Document, most: int = 12) -> Iterator[tuple[str, str]]:
    """Yield a title and a text for the columns and for the rows. Long lists stop at `most`."""

    def some(items: Sequence[str]) -> str:
        if len(items) <= most + 1:  # one more name is as short as "and 1 more"
            return joined_names(items)
        return joined_names([*items[:most], tr("and {count:,} more", count=len(items) - most)])

    def by_class(counts: Counter[str]) -> str:
        unknown = tr("of unknown class")
        names = dict.fromkeys([*document.class_names, *counts])
        return some([f"{name or unknown}: {counts[name]:,}" for name in names if counts[name]])

    used, left_out = _columns_of(document)
    yield tr("Columns used"), some(used)
    if left_out:
        by_reason: dict[str, list[str]] = {}
        for name, why in left_out.items():
            by_reason.setdefault(why, []).append(name)
        lists = [f"{some(names)} ({tr(why)})" for why, names in by_reason.items()]
        yield tr("Columns left out"), first_of(len(lists), lists)
    plane, names = document.plane, document.feature_names
    if plane and plane.inputs.log:
        yield tr("Logarithms"), some([names[j] for j in plane.inputs.log])
    if plane and document.has_gaps and (gaps := plane.gaps_in(document.rows)).any():
        in_rows, test = gaps.sum(axis=1) > 0, document.test
        text = tr(
            _GAPS_WITH_TESTS if test.any() else _GAPS,
            columns=some([names[j] for j in np.flatnonzero(gaps.any(axis=0))]),
            training=in_rows[~test].sum(),
            test=in_rows[test].sum(),
        )
        yield tr("Gaps filled"), text
    unlabelled = int((document.unlabelled.sources == "").sum()) if document.unlabelled else 0
    for titles, is_test, lost in (
        ((tr("Training rows"), tr("Rows lost")), False, document.lost + Counter({"": unlabelled})),
        ((tr("Test rows"), tr("Test rows lost")), True, document.lost_tests),
    ):
        sizes = np.bincount(document.labels[document.test == is_test])
        if sizes.any():
            counts = Counter(dict(zip(document.class_names, sizes.tolist(), strict=False)))
            yield titles[0], by_class(counts)
            yield titles[1], by_class(lost) or tr("none")
