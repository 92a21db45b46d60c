"""Rows with text and gaps as plain numbers, and the way back from weights on those to a plane.

A text column becomes a column of 0 and 1 for each of its values (see `values.py`). A gap takes the
column's centre, so that it adds nothing to the row's place.
"""

from typing import NamedTuple

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.values import MOST_INDICATORS, Coding
from svmgui.core.plane import Plane
from svmgui.runtime.arrays import Floats, Ints


class Numbers(NamedTuple):
    """Rows of plain numbers. The table's own columns come first, and then the indicators."""

    values: Floats  # (n, d + indicators); a text column's own place holds zeros
    sources: Ints  # the table's column that each of those stands for
    variances: Floats  # what each is to be scaled to
    medians: Floats  # (d,): what fills a column's gaps, or NaN if it has none


def as_numbers(
    rows: Floats, inputs: Columns, weights: Floats, codings: dict[int, Coding]
) -> Numbers:
    """Fill the gaps, and give the values of the text columns their indicators."""
    own, medians = without_text_or_gaps(rows, inputs, weights)
    variances = np.concatenate([np.ones(inputs.width), *(c.variances for c in codings.values())])
    sources = np.arange(inputs.width)
    if not codings:
        return Numbers(own, sources, variances, medians)
    values = np.zeros((len(rows), len(variances)), order="F")
    values[:, : inputs.width] = own
    for column, coding in codings.items():
        start, count = len(sources), len(coding.variances)
        _indicate(rows[:, column], weights, coding.places, values[:, start : start + count])
        sources = np.append(sources, np.full(count, column))
    return Numbers(values, sources, variances, medians)


def _indicate(cells: Floats, weights: Floats, places: Ints, indicators: Floats) -> None:
    """Set a column's indicators, which start as zeros. In a gap, each has its mean."""
    is_given = cells >= 0
    given = np.flatnonzero(is_given)
    own = places[cells[given].astype(np.int64)]
    indicators[given[own >= 0], own[own >= 0]] = 1
    if 0 < len(given) < len(cells):
        indicators[~is_given] = weights @ indicators / weights[given].sum()


def width_as_numbers(inputs: Columns) -> int:
    """Return about the most columns that `as_numbers` can give."""
    return inputs.width + min(sum(map(len, inputs.text.values())), MOST_INDICATORS)


def without_text_or_gaps(rows: Floats, inputs: Columns, weights: Floats) -> tuple[Floats, Floats]:
    """Put zeros in the text columns and medians in the gaps. Return those medians too."""
    gaps, medians = np.isnan(rows), np.full(inputs.width, np.nan)
    if not inputs.text and not gaps.any():
        return rows, medians
    rows = rows.copy()
    rows[:, list(inputs.text)] = 0
    for column in set(np.flatnonzero(gaps.any(axis=0)).tolist()) - inputs.text.keys():
        is_gap = gaps[:, column]
        medians[column] = _median(rows[~is_gap, column], weights[~is_gap])
        rows[is_gap, column] = medians[column]
    return rows, medians


def _median(values: Floats, weights: Floats) -> float:
    """Return a middle value, which is that of the same rows repeated by their weights."""
    if not len(values):
        return 0.0
    order = values.argsort()  # `np.quantile` takes several times as long on a duel's few rows
    summed = weights[order].cumsum()
    return float(values[order[(summed / summed[-1]).searchsorted(0.5)]])


def mixed_plane(
    kind: str,
    inputs: Columns,
    codings: dict[int, Coding],
    numbers: Numbers,
    means: Floats,
    weights: Floats,
) -> Plane:
    """Make the plane that has these weights on the `numbers`, which have these means.

    Every value that has been seen gets a step. On average over the rows, the steps cancel.
    """
    width, steps = inputs.width, {}
    for column, coding in codings.items():
        own = width + np.flatnonzero(numbers.sources[width:] == column)
        if weights[own].any():
            of_values = np.where(coding.places[:, None] >= 0, weights[own][coding.places], 0.0)
            of_values[coding.counts == 0] = np.nan
            steps[column] = of_values - means[own] @ weights[own]
    centre = np.where(np.isnan(numbers.medians), means[:width], numbers.medians)
    return Plane(kind, inputs, centre, weights[:width], steps=steps)
