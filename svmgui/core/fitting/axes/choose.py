"""From rows of any width, and the settings `axes` and `log`, to points on a plane."""

from dataclasses import replace

from svmgui.core.fitting.axes.learned import learned_weights
from svmgui.core.fitting.axes.pairs import ranked_pairs
from svmgui.core.fitting.axes.principal import principal_weights
from svmgui.core.fitting.axes.standardised import standardised
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.limits import check_features
from svmgui.core.plane import Plane, log_columns, logged, pair_plane
from svmgui.core.settings import Settings
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_MIXERS = {"learned": learned_weights, "principal": principal_weights}


def with_axes(
    rows: Dataset, settings: Settings, names: tuple[str, ...] | None, watch: Watch, rank: int = 0
) -> Dataset:
    """`rows.X` holds the columns, in the user's units. `rank` picks a pair other than the best."""
    width = rows.X.shape[1]
    if settings.axes == "columns" and width != 2:
        raise SvmguiError(
            f"The points must have shape (n, 2), not {rows.X.shape}. To make the two axes from "
            'any number of columns, set axes to "learned", "pair" or "principal".'
        )
    if settings.axes == "columns" and not settings.log:
        return rows
    check_features(width)
    log = log_columns(settings.log, width, names)
    rows = replace(rows, features=rows.X)
    return rows.on(_plane(rows, settings.axes, log, names, rank, watch))


def with_own_axes(data: Dataset, watch: Watch) -> Dataset:
    """On a plane of the same kind that is made from these rows alone."""
    plane = data.plane
    if plane is None or not data.has_chosen_axes:
        return data
    return data.on(_plane(data, plane.kind, plane.log, plane.names, plane.rank, watch))


def _plane(
    data: Dataset,
    kind: str,
    log: tuple[int, ...],
    names: tuple[str, ...] | None,
    rank: int,
    watch: Watch,
) -> Plane:
    assert data.features is not None
    values = logged(data.features, log, names)
    width = values.shape[1]
    if kind == "columns":
        return pair_plane(kind, width, (0, 1), log, names)
    with single_threaded():
        columns, centre, scale = standardised(values, data.weights)
        if kind == "pair":
            pairs = ranked_pairs(columns, data, watch)
            pair = pairs[min(rank, len(pairs) - 1)]
            return replace(pair_plane(kind, width, pair, log, names), rank=rank)
        weights = _MIXERS[kind](columns, data, watch)
    return Plane(kind, log, centre, weights / scale[:, None], names)
