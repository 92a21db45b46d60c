"""The columns, ranked by what the held-out score loses without each.

Nothing is fitted again. A column is left out by taking its step off each row's place, which is as
if the row had the typical value there.
"""

from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from svmgui.analysis.pulls import column_steps
from svmgui.core.fitting.axes.choose import evened_sample
from svmgui.core.fitting.dataset import Dataset, class_weights
from svmgui.core.fitting.groups import numbered
from svmgui.core.model import Model
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.evaluation.validation import Validation
from svmgui.exports.terms import by_plane
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import joined, later, refused, tr
from svmgui.runtime.watch import Watch

_MOST_LISTED = 10
_MOST_TERMS = 4e9  # of kernel sums: beyond that the rows are sampled
_SECONDS = 3.0  # that so many take
_TERMS_LIKE_A_MACHINE = 20  # what a machine costs at a point, apart from its terms
_FEWEST_ROWS, _MOST_ROWS = 300, 5000
_MOST_VALUES = 4_000_000  # of f, in memory at once
_RISK = 0.05  # that the doubt of any column at all is too small


class Ranking(NamedTuple):
    """What the score loses without each column, as a share like the score itself."""

    names: tuple[str, ...]
    losses: Floats
    doubts: Floats  # each loss is known to within this
    rows: int  # that it was measured on
    is_sample: bool

    @property
    def leaders(self) -> list[int]:
        """The columns that are worth listing, with the largest loss first."""
        order = np.argsort(-self.losses, kind="stable")[:_MOST_LISTED]
        return [column for column in order.tolist() if self.losses[column] > 0]

    def is_clear(self, column: int) -> bool:
        """Whether the column's loss is more than chance explains."""
        return bool(self.losses[column] > self.doubts[column])

    def text(self, column: int) -> str:
        """The column's loss and its doubt, in percentage points."""
        return f"{100 * self.losses[column]:.1f} ± {100 * self.doubts[column]:.1f}"

    def note(self) -> str:
        """Say what the figures are."""
        notes = [
            tr(
                "Each bar shows how many points of accuracy are lost when that column is "
                "replaced by a typical value. The model is not trained again, so a new one may "
                "do well without the column. Similar columns can hide each other."
            )
        ]
        if not (self.losses > self.doubts).any():
            notes.append(
                tr(
                    "Every one of these losses could be chance, so no single column is clearly "
                    "needed."
                )
            )
        if self.is_sample:
            notes.append(tr("This is from a sample of {count:,} rows.", count=self.rows))
        return joined(*notes)


def least_seconds(fit: Fit) -> float:
    """Estimate the time that a ranking takes on the smallest sample."""
    rows = min(len(fit.document.X), _FEWEST_ROWS)
    return _SECONDS * rows * _terms(fit.model) * len(fit.document.feature_names) / _MOST_TERMS


def _terms(model: Model) -> int:
    return len(model.machines.coef) + _TERMS_LIKE_A_MACHINE * len(model.machines.bias)


def rank_by_folds(document: Document, validation: Validation, watch: Watch) -> Ranking:
    """Rank the columns with the folds' models, each on the rows that it never saw."""
    assert document.training is not None
    data = document.training.data
    held = [data.subset(validation.fold == k) for k in range(validation.folds)]
    return _ranking(document, list(zip(validation.models, held, strict=True)), watch)


def rank_by_test_set(fit: Fit, watch: Watch) -> Ranking:
    """Rank the columns on the test points of the classes that the model knows."""
    document = fit.document
    held = document.all_points.subset(document.test & np.isin(document.labels, fit.classes))
    if not len(held.X):
        raise refused("No test point is of a class that the model knows.")
    places = np.zeros(len(document.classes), np.int64)
    places[fit.classes] = np.arange(len(fit.classes))
    known = replace(held, labels=places[held.labels], classes=fit.model.classes)
    return _ranking(document, [(fit.model, known)], watch)


def _ranking(document: Document, trials: list[tuple[Model, Dataset]], watch: Watch) -> Ranking:
    """Pool the trials. Each is a model, and rows that it never saw."""
    watch.begin(later("Ranking the columns"))
    (model, _), names = trials[0], document.feature_names
    most = int(np.clip(_MOST_TERMS / (_terms(model) * len(names)), _FEWEST_ROWS, _MOST_ROWS))
    totals = np.sum([held.totals for _, held in trials], axis=0)
    of_class = class_weights(model.classes, np.maximum(totals, 1), model.settings)
    is_sample = sum(len(held.X) for _, held in trials) > most
    if is_sample:
        each = max(most // len(trials), len(model.classes))
        trials = [(own, evened_sample(held, each)) for own, held in trials]

    def by_group(trial: tuple[Model, Dataset]) -> Floats:
        """For each group of rows: its weight, and then the weight that it loses by each column."""
        own, held = trial
        assert held.features is not None
        is_right = _answers(own, held.features, watch) == held.labels[:, None]
        lost = is_right[:, :1].astype(float) - is_right[:, 1:]
        weights = of_class[held.labels] * (1 if held.weights is None else held.weights)
        groups = np.arange(len(lost)) if held.groups is None else numbered(held.groups)
        sums = np.zeros((groups.max() + 1, 1 + len(names)))
        np.add.at(sums, groups, np.column_stack([weights, weights[:, None] * lost]))
        return sums

    sums = np.concatenate(watch.map(by_group, trials))
    weights, lost = sums[:, :1], sums[:, 1:]
    losses = lost.sum(axis=0) / weights.sum()
    errors = np.linalg.norm(lost - weights * losses, axis=0) / weights.sum()
    reach = NormalDist().inv_cdf(1 - _RISK / 2 / len(names))  # among many, some are lucky
    rows = sum(len(held.X) for _, held in trials)
    return Ranking(names, losses, reach * errors, rows, is_sample)


def _answers(model: Model, rows: Floats, watch: Watch) -> Ints:
    """Return (n, 1 + d) classes: each row's as it is, and then without each column in turn."""
    count, width = len(model.machines.bias), rows.shape[1]
    parts = by_plane(model)

    def values(part: Model, batch: Floats) -> Floats:
        watch.check()
        assert part.plane is not None
        steps = np.pad(column_steps(part.plane, batch), [(0, 0), (1, 0), (0, 0)])
        return part.values((part.project(batch)[:, None] - steps).reshape(-1, 2), watch)

    size = max(_MOST_VALUES // (count * (1 + width)), 1)
    answers = [
        model.decide(np.concatenate([values(part, rows[start : start + size]) for part in parts]))
        for start in range(0, len(rows), size)
    ]
    return np.concatenate(answers).reshape(len(rows), 1 + width)
