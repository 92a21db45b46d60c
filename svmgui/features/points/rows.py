"""The columns of the Points table under the triangle, where the rows share no plane.

The rows to classify follow the points, as `Document.numbered_row` numbers them.
"""

from collections.abc import Callable

import numpy as np

from svmgui.analysis.rounding import signed_value
from svmgui.core.duels import closest_duel
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.rows import rows_csv
from svmgui.evaluation.validation import Validation
from svmgui.features.points.columns import MOST_OF_A_KIND, Column, Feature
from svmgui.plot.text import short_name, small_font
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import tr, tr_in
from svmgui.runtime.watch import Watch

_BATCH = 2048  # rows, each of which has a value for every duel
_LONGEST_NAME = 64  # pixels, of a class


class _Worded(Column):
    """A column whose cells are written by a function of the row."""

    def __init__(
        self, document: Document, title: str, tip: str, keys: Floats, text: Callable[[int], str]
    ) -> None:
        super().__init__(document, title, keys)
        self._tip, self._text = tip, text

    def header(self) -> tuple[str, str]:
        return self.title, self._tip

    def text(self, row: int) -> str:
        return "" if np.isnan(self._values[row]) else self._text(row)


def row_count(document: Document) -> int:
    """The number of rows that the table lists."""
    return len(document.X) + (len(document.unlabelled or ()) if document.has_duels else 0)


def answers_of(fit: Fit, validation: Validation | None, watch: Watch) -> Floats:
    """Return each row's predicted class, its class out of fold, and its closest duel, as (3, n).

    The classes are the document's, and NaN stands for what a row does not have.
    """
    document, model, classes = fit.document, fit.model, np.array(fit.classes)
    X = np.concatenate([document.X, fit.classified.X]) if fit.classified else document.X
    predicted, held_out, closest = answers = np.full((3, len(X)), np.nan)
    usable = np.flatnonzero(~np.isnan(X[:, 0]))
    for start in range(0, len(usable), _BATCH):
        watch.check()
        rows = usable[start : start + _BATCH]
        values = model.values(X[rows], watch)
        winners = model.decide(values)
        predicted[rows], closest[rows] = classes[winners], closest_duel(model.rule, values, winners)
    if validation and document.training:
        held_out[document.training.rows[validation.rows]] = classes[validation.outcome.predicted]
    return answers


def row_columns(document: Document, answers: Floats | None) -> list[Column]:
    """The columns, from left to right. `answers` is None until there is a fit."""
    count = row_count(document)
    predicted, held_out, closest = np.full((3, count), np.nan) if answers is None else answers
    names = tuple(document.class_names)
    short = [short_name(name, names, small_font(), _LONGEST_NAME) for name in names]
    labels = _labels(document)

    def of_classes(title: str, tip: str, classes: Floats) -> Column:
        def text(row: int) -> str:
            is_wrong = row < len(document.X) and classes[row] != labels[row]
            return short[int(classes[row])] + (" ✗" if is_wrong else "")

        return _Worded(document, title, tip, classes, text)

    def title(row: int) -> str:
        text = document.numbered_title(row)
        is_test = row < len(document.X) and document.test[row]
        return tr("{row} (test)", row=text) if is_test else text

    features = document.rows[:, :MOST_OF_A_KIND]
    if document.unlabelled:
        features = np.concatenate([features, document.unlabelled.features[:, :MOST_OF_A_KIND]])
    return [
        _Worded(document, tr("row"), tr("The row's ID or line"), np.arange(float(count)), title),
        of_classes(tr("class"), tr("The row's label. A row to classify has none"), labels),
        of_classes(tr("predicted"), tr("The class that the model gives the row"), predicted),
        of_classes(tr("held out"), tr("The class from a model that never saw the row"), held_out),
        _Worded(
            document,
            tr_in("narrow column", "closest duel").replace(" ", "\n"),
            tr("The smallest f among the duels of the predicted class"),
            closest,
            lambda row: signed_value(closest[row]),
        ),
        *(
            Feature(document, *each)
            for each in zip(document.feature_names, features.T, strict=False)
        ),
    ]


def usual_order(document: Document, answers: Floats) -> Ints:
    """The rows to classify come first, then the mistakes, and then the rest."""
    labels = _labels(document)
    is_wrong = (np.abs(answers[:2] - labels) > 0).any(axis=0)
    return np.lexsort([~is_wrong, ~np.isnan(labels)])


def answers_text(document: Document, answers: Floats | None, rows: Ints) -> str:
    """These points as CSV, with the model's answers if there are any."""
    if answers is None:
        return rows_csv(document, rows, {})
    names = np.array([*document.class_names, ""], object)
    predicted, held_out = names[np.nan_to_num(answers[:2, rows], nan=-1).astype(int)]
    more = {"predicted": predicted, "held out": held_out, "closest duel": answers[2, rows]}
    return rows_csv(document, rows, more)


def _labels(document: Document) -> Floats:
    return np.append(document.labels, np.full(row_count(document) - len(document.X), np.nan))
