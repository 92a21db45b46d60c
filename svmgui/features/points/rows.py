"""The columns of the Points table under the triangle, where the rows share no plane.

The rows to classify follow the points, as `Document.numbered_row` numbers them.
"""

from functools import partial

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
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_BATCH = 2048  # rows, each of which has a value for every duel
_LONGEST_NAME = 64  # pixels, of a class
_CROSS = " ✗"


class _Title(Column):
    def header(self) -> tuple[str, str]:
        return self.title, tr("The row's ID, or its line in the file")

    def text(self, row: int) -> str:
        document = self.document
        text = document.numbered_title(row)
        is_test = row < len(document.X) and document.test[row]
        return tr("{row} (test)", row=text) if is_test else text


class _Classes(Column):
    """A class for each row, or NaN. It has a cross where it is not the row's label."""

    def __init__(self, document: Document, title: str, tip: str, classes: Floats) -> None:
        super().__init__(document, title, classes)
        names = tuple(document.class_names)
        self._names = [short_name(name, names, small_font(), _LONGEST_NAME) for name in names]
        self._tip = tip

    def header(self) -> tuple[str, str]:
        return self.title, self._tip

    def text(self, row: int) -> str:
        k, labels = self._values[row], self.document.labels
        if np.isnan(k):
            return ""
        return self._names[int(k)] + (_CROSS if row < len(labels) and k != labels[row] else "")

    def longest_texts(self) -> set[str]:
        return {name + _CROSS for name in self._names}


class _Closest(Column):
    def header(self) -> tuple[str, str]:
        title, _ = super().header()
        return title, tr("The smallest f among the duels of the predicted class")

    def text(self, row: int) -> str:
        return "" if np.isnan(f := self._values[row]) else signed_value(round(f, 2))

    def longest_texts(self) -> set[str]:
        return {signed_value(-10)}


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
    usable = np.arange(len(document.X))
    if fit.classified:
        usable = np.append(usable, len(usable) + np.flatnonzero(fit.classified.usable))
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
    features = document.rows[:, :MOST_OF_A_KIND]
    if document.unlabelled:
        features = np.concatenate([features, document.unlabelled.features[:, :MOST_OF_A_KIND]])
    classes = partial(_Classes, document)
    return [
        _Title(document, tr("row"), np.arange(count)),
        classes(tr("class"), tr("The row's label, if it has one"), _labels(document)),
        classes(tr("predicted"), tr("The class that the model gives the row"), predicted),
        classes(tr("held out"), tr("The class from a model that never saw the row"), held_out),
        _Closest(document, tr("closest duel"), closest),
        *(Feature(document, j, values) for j, values in enumerate(features.T)),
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
