"""How a document's model does on its folds, its test set or its training points."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.review import Figures, figures_on, fold_figures
from svmgui.evaluation.validation import Validation
from svmgui.exports.rows import csv_columns, csv_text
from svmgui.runtime.language import in_english, joined, tr
from svmgui.runtime.watch import Watch
from svmgui.tables import parse_labels


def measure_folds(document: Document, found: Validation, watch: Watch) -> Figures:
    """Add probabilities to a cross-validation of the document, and give it as figures."""
    training = document.training
    assert training is not None
    return fold_figures(document, found.with_probabilities(training.data, watch))


def measure(fit: Fit, source: str, watch: Watch) -> Figures:
    """Measure on the `source`, which is "test" or "training"."""
    figures = figures_on(fit, watch, test=source == "test")
    origin = tr("The model was trained on these points, so the figures are too good.")
    if source == "test":
        origin = joined(
            tr("The figures come from the hollow points, which the model was not trained on."),
            figures.origin,
        )
    elif fit.data and fit.data.has_chosen_axes:
        origin = tr(
            "Do not trust this figure. The axes were chosen from these same points, and "
            "would part even random classes."
        )
    chances = np.zeros((len(figures.infos), len(figures.rows)))
    places = [figures.infos.index(info) for info in fit.infos]
    chances[places] = fit.calibrated(watch).model.probabilities(fit.document.X[figures.rows], watch)
    return figures._replace(outcome=replace(figures.outcome, probabilities=chances), origin=origin)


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
