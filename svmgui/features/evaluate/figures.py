"""How a document's model does on its folds, its test set or its training points."""

from typing import Any, NamedTuple

import numpy as np

from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.evaluation.score import Outcome, Score
from svmgui.evaluation.validation import Validation
from svmgui.exports.rows import csv_columns, csv_text
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import in_english, joined, tr
from svmgui.runtime.watch import Watch
from svmgui.tables import parse_labels


class Figures(NamedTuple):
    """What was measured, on which rows, and a sentence on where those came from."""

    outcome: Outcome
    score: Score
    rows: Ints  # of the document
    infos: list[ClassInfo]
    origin: str
    suspects: Ints | None = None  # places in `rows`; None without out-of-fold probabilities


def fold_figures(document: Document, found: Validation) -> Figures:
    """Give a cross-validation of the document as figures, with probabilities if it has any."""
    training = document.training
    assert training is not None
    notes = [
        tr(
            "{folds} stratified folds: each point is scored by a model that never saw it.",
            folds=found.folds,
        )
    ]
    if training.data.has_chosen_axes:
        notes.append(tr("Each fold chooses its own axes."))
    notes += [document.own_cells.group_note(), found.score.notes()]
    infos = [document.classes[k] for k in training.classes]
    rows = training.rows[found.rows]
    suspects = None if found.outcome.probabilities is None else found.suspects
    return Figures(found.outcome, found.score, rows, infos, joined(*notes), suspects)


def measure_folds(document: Document, found: Validation, watch: Watch) -> Figures:
    """Add probabilities to a cross-validation of the document, and give it as figures."""
    training = document.training
    assert training is not None
    return fold_figures(document, found.with_probabilities(training.data, watch))


def measure(fit: Fit, source: str, watch: Watch) -> Figures:
    """Measure on the `source`, which is "test" or "training"."""
    document = fit.document
    training = document.training
    assert training is not None
    rows: Ints
    if source == "test":
        rows, score = np.flatnonzero(document.test), fit.test_score(watch)
        origin = joined(tr("The hollow points, which took no part in the fit."), score.notes())
    else:
        rows, score = training.rows, fit.score
        origin = tr("The model has seen these points, so the figures flatter it.")
        if training.data.has_chosen_axes:
            origin = tr("This is no result: axes chosen from these points can part even noise.")
    model = fit.calibrated(watch).model
    X = document.X[rows]
    shown = np.union1d(training.classes, document.labels[rows])  # a test set may bring its own
    places = shown.searchsorted(training.classes)
    chances = np.zeros((len(shown), len(rows)))
    chances[places] = model.probabilities(X, watch)
    truth = shown.searchsorted(document.labels[rows])
    outcome = Outcome(len(shown), truth, places[model.predict(X, watch)], chances)
    infos = [document.classes[k] for k in shown]
    return Figures(outcome, score, rows, infos, origin)


def suspect_facts(document: Document, figures: Figures, place: int) -> tuple[str, str, str, str]:
    """The row's title, its label, that label's probability, and the likeliest class."""
    assert figures.outcome.probabilities is not None
    chances = figures.outcome.probabilities[:, place]
    own = figures.outcome.truth[place]
    title = document.row_title(int(figures.rows[place]))
    likeliest = figures.infos[chances.argmax()].name
    return title, figures.infos[own].name, f"{chances[own]:.1%}", likeliest


def describe_suspect(document: Document, figures: Figures, place: int) -> str:
    """A suspect row in words, such as "line 17: A (1.2%), looks like B"."""
    title, own, chance, likeliest = suspect_facts(document, figures, place)
    return tr(
        "{row}: {label} ({chance}), looks like {likeliest}",
        row=title,
        label=own,
        chance=chance,
        likeliest=likeliest,
    )


def out_of_fold_csv(document: Document, figures: Figures) -> str:
    """Each scored row, with its out-of-fold class and probabilities, and whether it is suspect."""
    outcome, rows = figures.outcome, figures.rows
    assert outcome.probabilities is not None and figures.suspects is not None
    names = parse_labels([info.name for info in figures.infos])
    is_suspect = np.isin(np.arange(len(rows)), figures.suspects)
    titles = {"row": [in_english(document.row_title(row)) for row in rows.tolist()]}
    others = {name: [cells[row] for row in rows] for name, cells in document.other_cells().items()}
    columns: list[tuple[str, Any]] = [
        *(titles | others).items(),
        *zip(
            document.feature_names, csv_columns(document.inputs, document.rows[rows]), strict=True
        ),
        (document.columns[-1], names[outcome.truth]),
        ("predicted", names[outcome.predicted]),
        *zip((f"P({name})" for name in names), outcome.probabilities, strict=True),
        ("suspect", np.where(is_suspect, "yes", "no")),
    ]
    return csv_text([title for title, _ in columns], [cells for _, cells in columns])
