"""Which values of the text columns get an indicator, and how much each indicator may count.

A column of many values fits any classes by chance. So it counts in full only if its values differ
in their classes by more than chance would make them.
"""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.columns import Columns
from svmgui.runtime.arrays import Flags, Floats, Ints

MOST_INDICATORS = 1000  # the values, of all text columns together, that get one to themselves
_FEW_VALUES = 4  # a column always counts as much as this many of its values
_HALF_TRUST = 1000  # rows: with few, text overfits sooner than numbers do
_LEAST_TRUST = 0.2  # with less, a small table would lose even the text that decides its classes
_DECIDING = 0.5  # the share of the classes' variance that a column must explain to be pooled


class Coding(NamedTuple):
    """The indicators of one text column."""

    counts: Floats  # (values,): the summed weight of each value's rows
    places: Ints  # (values,): the indicator that each value sets, or -1
    variances: Floats  # (indicators,): what each is scaled to; together at most 1


def codings(rows: Floats, labels: Ints, weights: Floats, inputs: Columns) -> dict[int, Coding]:
    """Return the coding of each text column."""
    if not inputs.text:
        return {}
    weights, classes = weights / min(weights.mean(), 1), int(labels.max()) + 1
    judged = {
        column: _judged(_class_counts(rows[:, column], labels, weights, len(values), classes))
        for column, values in inputs.text.items()
    }
    merits = np.concatenate([values.merits for values in judged.values()])
    is_own = np.zeros(len(merits), bool)
    is_own[(-merits).argsort(kind="stable")[:MOST_INDICATORS]] = True
    parts = np.split(is_own, np.cumsum([len(values) for values in inputs.text.values()])[:-1])
    return {column: _coding(judged[column], own) for column, own in zip(judged, parts, strict=True)}


def _class_counts(
    cells: Floats, labels: Ints, weights: Floats, values: int, classes: int
) -> Floats:
    """Return the (values, classes) summed weights."""
    is_given = cells >= 0
    both = cells[is_given].astype(np.int64) * classes + labels[is_given]
    counts = np.bincount(both, weights[is_given], values * classes).astype(float)
    return counts.reshape(values, classes)


class _Values(NamedTuple):
    """What is known of each value of one column."""

    counts: Floats
    variances: Floats
    merits: Floats  # the highest get indicators of their own
    leanings: Ints  # the class that it holds more of than usual, or -1 if it is not to be pooled


def _judged(table: Floats) -> _Values:
    """Judge a column's values from its (values, classes) counts, by Pearson's chi-square."""
    counts, sizes = table.sum(axis=1), table.sum(axis=0)
    seen, rivals = int(np.count_nonzero(counts)), max(int(np.count_nonzero(sizes)) - 1, 1)
    if seen < 2:
        return _Values(counts, 0 * counts, 0 * counts, np.full(len(counts), -1))
    shares = counts / counts.sum()
    expected = shares[:, None] * sizes
    excess = (table - expected) / np.sqrt(np.where(expected > 0, expected, 1))
    surprises = (excess**2).sum(axis=1) / rivals  # about 1 each, by chance

    # Trust is the share of the surprise that chance does not explain: in the column as a whole,
    # or in one value that stands out.
    of_column = 1 - (seen + 2 * math.sqrt(2 * seen)) / max(surprises.sum(), 1)
    of_values = 1 - 4 * math.log(seen) / surprises.clip(1)
    trust = of_values.clip(max(of_column, min(_FEW_VALUES / seen, 1)))
    if len(sizes) > 1:  # principal axes see no classes, and cannot overfit
        trust *= max(counts.sum() / (counts.sum() + _HALF_TRUST), _LEAST_TRUST)
    variances = shares * (1 - shares)
    # Values that are pooled by their classes flatter a column, unless it all but decides them.
    decides = surprises.sum() - seen > _DECIDING * (counts.sum() - seen) + 1
    leanings = excess.argmax(axis=1) if decides else np.full(len(counts), -1)
    merits = (trust * (surprises + shares)).round(12)
    return _Values(counts, trust * variances / variances.sum(), merits, leanings)


def _coding(values: _Values, is_own: Flags) -> Coding:
    """Give these values an indicator each. The others share one with those that lean their way."""
    keys = np.where(is_own, -2 - np.arange(len(is_own)), values.leanings)
    is_coded = (keys != -1) & (values.variances > 0)
    places = np.full(len(keys), -1)
    places[is_coded] = np.unique(-keys[is_coded]).searchsorted(-keys[is_coded])
    members = np.bincount(places[is_coded])
    # With its members' mean variance, a shared indicator bears the ridge that theirs would.
    variances = np.bincount(places[is_coded], values.variances[is_coded]) / members
    return Coding(values.counts, places, variances)
