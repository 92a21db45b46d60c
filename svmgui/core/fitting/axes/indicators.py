"""Rows with text and gaps as plain numbers, and the way back from weights on those to a plane.

A text column becomes a column of 0 and 1 for each of its values. A gap takes the column's centre,
so that it adds nothing to the row's place.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.plane import Plane
from svmgui.runtime.arrays import Floats, Ints

_MOST_INDICATORS = 1000  # of all the text columns together: rarer values get no weight of their own


class Numbers(NamedTuple):
    """Rows of plain numbers. The table's own columns come first, and then the indicators."""

    values: Floats  # (n, d + indicators); a text column's own place holds zeros
    sources: Ints  # the table's column that each of those stands for
    codes: Ints  # the value that each indicator stands for
    medians: Floats  # (d,): what fills a column's gaps, or NaN if it has none


def as_numbers(rows: Floats, inputs: Columns, weights: Floats | None) -> Numbers:
    """Fill the gaps, and give the values of the text columns their indicators."""
    weights = np.ones(len(rows)) if weights is None else weights
    own, medians = without_text_or_gaps(rows, inputs, weights)
    sources, codes = _commonest_values(rows, inputs, weights)
    if not len(codes):
        return Numbers(own, np.arange(inputs.width), codes, medians)
    cells = rows[:, sources]
    is_given, indicators = cells >= 0, cells == codes
    shares = weights @ indicators / (weights @ is_given)
    values = np.hstack([own, np.where(is_given, indicators, shares)])
    return Numbers(values, np.append(np.arange(inputs.width), sources), codes, medians)


def width_as_numbers(inputs: Columns) -> int:
    """Return the most columns that `as_numbers` can give."""
    return inputs.width + min(sum(map(len, inputs.text.values())), _MOST_INDICATORS)


def without_text_or_gaps(rows: Floats, inputs: Columns, weights: Floats) -> tuple[Floats, Floats]:
    """Put zeros in the text columns and medians in the gaps. Return those medians too."""
    gaps, medians = np.isnan(rows), np.full(inputs.width, np.nan)
    if not inputs.text and not gaps.any():
        return rows, medians
    rows = rows.copy()
    rows[:, list(inputs.text)] = 0
    for column in np.setdiff1d(np.flatnonzero(gaps.any(axis=0)), list(inputs.text)):
        is_gap = gaps[:, column]
        medians[column] = _median(rows[~is_gap, column], weights[~is_gap])
        rows[is_gap, column] = medians[column]
    return rows, medians


def _median(values: Floats, weights: Floats) -> float:
    """Return a middle value, which is that of the same rows repeated by their weights."""
    if not len(values):
        return 0.0
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


def _commonest_values(rows: Floats, inputs: Columns, weights: Floats) -> tuple[Ints, Ints]:
    """Return the column and the code of each value that gets an indicator."""
    found = [
        (column, code, count)
        for column in inputs.text
        for code, count in enumerate(_counts(rows, inputs, column, weights).tolist())
        if count
    ]
    kept = sorted(sorted(found, key=lambda value: -value[2])[:_MOST_INDICATORS])
    sources, codes = np.array([value[:2] for value in kept], np.int64).reshape(-1, 2).T
    return sources, codes


def _counts(rows: Floats, inputs: Columns, column: int, weights: Floats) -> Floats:
    is_given = rows[:, column] >= 0
    codes = rows[is_given, column].astype(np.int64)
    return np.bincount(codes, weights[is_given], len(inputs.text[column])).astype(float)


def mixed_plane(
    kind: str, inputs: Columns, numbers: Numbers, means: Floats, weights: Floats, rows: Floats
) -> Plane:
    """Make the plane that has these weights on the `numbers`, which have these means.

    Every value that occurs in `rows` gets a step. On average over the rows, the steps cancel.
    """
    width, steps = inputs.width, {}
    for column, values in inputs.text.items():
        own = width + np.flatnonzero(numbers.sources[width:] == column)
        if weights[own].any():
            of_values = np.zeros((len(values), 2))
            of_values[numbers.codes[own - width]] = weights[own]
            of_values[_counts(rows, inputs, column, np.ones(len(rows))) == 0] = np.nan
            steps[column] = of_values - means[own] @ weights[own]
    centre = np.where(np.isnan(numbers.medians), means[:width], numbers.medians)
    return Plane(kind, inputs, centre, weights[:width], steps=steps)
