"""The planes that a wide table could be put on, each with its model and an honest score."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from svmgui.analysis.score import Score
from svmgui.analysis.validation import cross_validate
from svmgui.core.fitting.axes.choose import with_axes
from svmgui.core.fitting.axes.subsample import subsample
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.model import Model
from svmgui.core.plane import log_columns, pair_plane
from svmgui.core.settings import Settings
from svmgui.runtime.watch import Watch

MOST_ROWS = 2000  # cards for a longer table are made from a sample of it
_OFFERS = (("learned", 0), ("principal", 0), ("pair", 0), ("pair", 1), ("pair", 2), ("columns", 0))


class Card(NamedTuple):
    """One choice of axes."""

    kind: str  # of AXES
    rank: int  # 0 for the best pair, 1 for the second best, and so on
    columns: tuple[int, int] | None  # those on the two axes, if they are not mixed
    data: Dataset  # on its plane
    model: Model
    score: Score  # cross-validated, with the axes chosen inside each fold


def cards(
    rows: Dataset, names: tuple[str, ...], settings: Settings, watch: Watch
) -> Iterator[Card]:
    """Learned, principal, the three best pairs and the first two columns, but no pair twice.

    `rows.X` holds the columns, in the user's units. Each card comes as soon as it is ready.
    """
    rows = subsample(rows, MOST_ROWS)
    settings = replace(settings, standardize=bool(settings.standardize))
    width, shown = rows.X.shape[1], []
    for kind, rank in _OFFERS:
        own = replace(settings, axes=kind)
        if kind == "columns":
            log = log_columns(settings.log, width, names)
            plane = pair_plane(kind, width, (0, min(1, width - 1)), log, names)
            data = replace(rows, features=rows.X).on(plane)
        else:
            data = with_axes(rows, own, names, watch, rank)
        assert data.plane
        columns = None if data.plane.is_mixed else data.plane.pair
        if columns:
            if set(columns) in shown:
                continue
            shown.append(set(columns))
        model = fit_model(data, own, watch)
        yield Card(kind, rank, columns, data, model, cross_validate(data, own, watch).score)


def best(cards: Iterable[Card]) -> Card:
    """The one with the highest score. In a tie, plain columns are easier to read than a mix."""
    return max(cards, key=lambda card: (card.score.value, card.columns is not None))
