"""From rows of any width, and the settings `axes` and `log`, to points on a plane."""

from dataclasses import replace

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.indicators import (
    as_numbers,
    mixed_plane,
    width_as_numbers,
    without_text_or_gaps,
)
from svmgui.core.fitting.axes.learned import learned_weights
from svmgui.core.fitting.axes.pairs import ranked_pairs
from svmgui.core.fitting.axes.standardised import principal_weights, standardised
from svmgui.core.fitting.axes.values import codings
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.groups import row_hashes
from svmgui.core.limits import check_features
from svmgui.core.machines import class_pairs
from svmgui.core.plane import DuelPlanes, Plane, duel_planes, pair_plane
from svmgui.core.settings import Settings
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused
from svmgui.runtime.watch import Watch

_FEWEST = 5  # of a class: one for each fold


def proportional_sample(data: Dataset, most: int) -> Dataset:
    """Draw about `most` rows, in which each class has its usual share."""
    if len(data.X) <= most:
        return data
    quotas = np.maximum(data.counts * most // len(data.X), _FEWEST)
    return data.subset(_draws(data, quotas, np.ones(len(data.X))) > 0)


def evened_sample(data: Dataset, most: int) -> Dataset:
    """Draw at most `most` rows. Rare classes stay whole, and weights restore the shares."""
    if len(data.X) <= most:
        return data
    quotas = np.full(len(data.classes), most // len(data.classes))
    weights = _draws(data, quotas, _row_weights(data))
    return replace(data, weights=weights).subset(weights > 0)


def _draws(data: Dataset, quotas: Ints, weights: Floats) -> Floats:
    """Draw rows at even steps of summed weight, and return the weight that each stands for."""
    drawn, shuffled = weights.copy(), row_hashes(data.X).argsort(kind="stable")
    for k in np.flatnonzero(data.counts > quotas):
        rows = shuffled[data.labels[shuffled] == k]
        summed = weights[rows].cumsum()
        step = summed[-1] / quotas[k]
        hits = summed.searchsorted((np.arange(quotas[k]) + 0.5) * step)
        drawn[rows] = step * np.bincount(hits, minlength=len(rows))
    return drawn


_MIXERS = {"learned": learned_weights, "principal": principal_weights}
_MOST_ROWS = 20_000  # a plane for more is made from a sample
_MOST_COST = 120e9  # of the duels' planes, which calibration learns several more times
QUICK_CELLS = 200_000  # a smaller table's plane is mostly Python's work, which threads cannot share


def with_axes(
    rows: Dataset, settings: Settings, inputs: Columns, watch: Watch, rank: int = 0
) -> Dataset:
    """Place `rows.X` on the plane that the settings ask for. `rank` picks a lesser pair."""
    if settings.axes == "columns" and inputs.width != 2:
        raise SvmguiError(
            f"The points must have shape (n, 2), not {rows.X.shape}. To make the two axes from "
            'any number of columns, set axes to "auto", which is the default.'
        )
    check_plain_axes(settings.axes, inputs)
    if not settings.needs_plane:
        return rows
    check_features(inputs.width)
    rows = replace(rows, features=rows.X)
    return rows.on(of_rank(planes(rows, settings.axes, inputs.with_log(settings.log), watch), rank))


def check_plain_axes(kind: str, inputs: Columns) -> None:
    """Refuse axes that are plain columns, if text would have to stand on one."""
    needed = {"columns": inputs.width, "pair": min(inputs.width, 2)}.get(kind, 0)
    if inputs.width - len(inputs.text) < needed:
        raise refused(
            '{name!r} holds text, so it cannot be an axis by itself. Use the axes "learned".',
            name=inputs.name(min(inputs.text)),
        )


def with_own_axes(data: Dataset, watch: Watch) -> Dataset:
    """Place the rows on a plane of the same kind that is made from these rows alone."""
    plane = data.plane
    if plane is None or not data.has_chosen_axes:
        return data
    return data.on(of_rank(planes(data, plane.kind, plane.inputs, watch), plane.rank))


def planes(data: Dataset, kind: str, inputs: Columns, watch: Watch) -> list[Plane]:
    """Make the planes of this kind, best first. Only for pairs is there more than one."""
    assert data.features is not None
    if kind == "duels":
        return [learned_duel_planes(data.on(duel_planes(inputs)), watch)]
    rows = replace(data, X=inputs.logged(data.features), features=None)
    if kind == "columns":
        return [pair_plane(kind, inputs, (0, min(1, inputs.width - 1)))]
    sample = evened_sample(rows, _MOST_ROWS)
    watch.check()
    with single_threaded():
        if kind == "pair":
            return [pair_plane(kind, inputs, pair) for pair in _pairs(sample, inputs, watch)]
        labels = rows.labels if kind == "learned" else np.zeros_like(rows.labels)
        coded = codings(rows.X, labels, _row_weights(rows), inputs)
        numbers = as_numbers(sample.X, inputs, _row_weights(sample), coded)
        table = standardised(
            numbers.values, sample.labels, sample.weights, numbers.sources, numbers.variances
        )
        weights = _tidied(np.ascontiguousarray(_MIXERS[kind](table, watch) * table.varies[:, None]))
    weights = _unscaled(weights, table.scale, inputs)
    return [mixed_plane(kind, inputs, coded, numbers, table.centre, weights)]


def _row_weights(rows: Dataset) -> Floats:
    return np.ones(len(rows.X)) if rows.weights is None else rows.weights


def _pairs(rows: Dataset, inputs: Columns, watch: Watch) -> list[tuple[int, int]]:
    """Rank the pairs of the columns that hold numbers."""
    numeric = [column for column in range(inputs.width) if column not in inputs.text]
    values, _ = without_text_or_gaps(rows.X, inputs, _row_weights(rows))
    table = standardised(values[:, numeric], rows.labels, rows.weights)
    return [(numeric[across], numeric[up]) for across, up in ranked_pairs(table, watch)]


def learned_duel_planes(data: Dataset, watch: Watch) -> DuelPlanes:
    """Return the plane of each duel, and learn them unless the data have them already."""
    assert isinstance(data.plane, DuelPlanes)
    if data.plane.each:
        return data.plane
    check_planes_cost(data)
    pairs = class_pairs(len(data.classes))
    watch.begin(later("Learning the planes"))
    with single_threaded():
        each = watch.map(lambda sides: _own_plane(data.between(sides), watch), list(pairs))
    return replace(data.plane, each=tuple(each))


def check_planes_cost(data: Dataset) -> None:
    """Refuse duels whose planes would take too long to learn."""
    if planes_cost(data) > _MOST_COST:
        raise refused(
            "A plane for each of {duels:,} duels would take too long to learn from {rows:,} rows "
            "of {width:,} columns. Use fewer columns, rows or classes, or one plane for all the "
            'classes (the axes "learned").',
            duels=len(class_pairs(len(data.classes))),
            rows=len(data.X),
            width=data.X.shape[1],
        )


def planes_cost(data: Dataset) -> float:
    """Estimate, in nanoseconds, what it takes to learn the planes of all the duels."""
    rows = data.counts[class_pairs(len(data.classes))].sum(axis=1).clip(max=_MOST_ROWS)
    assert data.plane is not None
    width = width_as_numbers(data.plane.inputs)
    rank = np.minimum(rows, width)
    spectrum = rank**2 * (50 + 0.1 * rank + 0.08 * np.maximum(rows, width))
    return float((2e5 + rows * (300 + 20 * width) + spectrum).sum())


def duel_rows(data: Dataset, m: int, watch: Watch) -> Dataset:
    """Return the rows of duel m's two classes, on that duel's own plane."""
    plane = data.plane
    assert isinstance(plane, DuelPlanes)
    rows = data.between(class_pairs(len(data.classes))[m])
    return rows.on(plane.each[m] if plane.each else _own_plane(rows, watch))


def _own_plane(duel: Dataset, watch: Watch) -> Plane:
    assert duel.plane is not None
    return planes(duel, "learned", duel.plane.inputs, watch)[0]


def on_one_plane(data: Dataset) -> Dataset:
    """Return the points, or those of the first duel, from which to judge the kernel's scale."""
    return duel_rows(data, 0, Watch()) if data.has_duels else data


def of_rank(ranked: list[Plane], rank: int) -> Plane:
    """Return the plane in that place, or the last one if there are fewer."""
    return replace(ranked[min(rank, len(ranked) - 1)], rank=rank)


def _unscaled(weights: Floats, scale: Floats, inputs: Columns) -> Floats:
    """Turn weights for standardised columns into weights for columns in their own units."""
    with np.errstate(over="ignore"):
        weights = weights / scale[:, None]
    if (faulty := np.isinf(weights).nonzero()[0]).size:
        raise refused(
            "{name!r} varies by too little to compute with (about {spread:.0e}). Give it in "
            "smaller units.",
            name=inputs.name(faulty[0]),
            spread=scale[faulty[0]],
        )
    return weights


def _tidied(weights: Floats) -> Floats:
    """Point each axis the way of its heaviest column, and drop weights that are only rounding."""
    for axis in weights.T:
        sizes = np.abs(axis)
        largest = sizes.item(sizes.argmax())
        if axis[(sizes >= 0.999 * largest).argmax()] < 0:  # the first, in a near tie
            axis *= -1
        axis[sizes <= 1e-12 * largest] = 0
    return weights
