"""The planes that a wide table could be put on, each with its model and an honest score."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from svmgui.core.fitting.axes.choose import QUICK_CELLS, of_rank, planes, proportional_sample
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import Split
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.limits import check_features
from svmgui.core.model import Model
from svmgui.core.plane import log_columns
from svmgui.core.settings import Settings
from svmgui.evaluation.score import Score
from svmgui.evaluation.validation import FOLDS, FoldedData, validation_folds
from svmgui.runtime.language import later
from svmgui.runtime.watch import Watch

MOST_ROWS = 2000  # cards for a longer table are made from a sample of it
_OFFERS = {"learned": 1, "principal": 1, "pair": 3, "columns": 1}  # how many of each kind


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
    watch.begin(later("Choosing the axes"))
    check_features(rows.X.shape[1])
    log = log_columns(settings.log, rows.X.shape[1], names)
    rows = proportional_sample(rows, MOST_ROWS)
    rows = replace(rows, features=rows.X)
    fold = validation_folds(rows, FOLDS, settings.seed)
    splits = [Split(rows.subset(fold != k), rows.subset(fold == k)) for k in range(fold.max() + 1)]
    parts = [rows, *(each.rest for each in splits)]
    shown: list[set[int]] = []
    for kind, count in _OFFERS.items():
        # A scaling that was fixed for another plane means nothing on these.
        own = replace(settings, axes=kind, standardize=bool(settings.standardize))
        planes_of = partial(planes, kind=kind, log=log, names=names, watch=watch)
        ranked, *of_folds = watch.map(planes_of, parts, quick=rows.X.size < QUICK_CELLS)
        for rank in range(min(count, len(ranked))):
            plane = of_rank(ranked, rank)
            if not plane.is_mixed:
                if set(plane.pair) in shown:
                    continue
                shown.append(set(plane.pair))
            placed = rows.on(plane)
            on_own_planes = [
                Split(*(side.on(of_rank(chosen, rank)) for side in each))
                for each, chosen in zip(splits, of_folds, strict=True)
            ]
            score = FoldedData(placed, fold, on_own_planes).validate(own, watch).score
            columns = None if plane.is_mixed else plane.pair
            model = fit_model(placed, own, watch)
            yield Card(plane.kind, plane.rank, columns, placed, model, score)


def best(cards: Iterable[Card]) -> Card:
    """The card with the highest score. In a tie, plain columns are easier to read than a mix."""
    return max(cards, key=lambda card: (card.score.value, card.columns is not None))
