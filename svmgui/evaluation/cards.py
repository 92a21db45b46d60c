"""The planes that a wide table could be put on, each with an honest score."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from svmgui.core.columns import Columns
from svmgui.core.fitting.axes.choose import (
    QUICK_CELLS,
    check_planes_cost,
    of_rank,
    planes,
    proportional_sample,
)
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.folds import Split
from svmgui.core.limits import check_features
from svmgui.core.plane import Plane, duel_planes
from svmgui.core.settings import Settings, with_allowed_strategy
from svmgui.evaluation.score import Score, counted_weights
from svmgui.evaluation.validation import (
    FOLDS,
    FoldedData,
    Validation,
    cross_validate,
    validation_folds,
)
from svmgui.runtime.arrays import Flags
from svmgui.runtime.language import later
from svmgui.runtime.watch import Watch

MOST_ROWS = 2000  # cards for a longer table are made from a sample of it
_OFFERS = {"learned": 1, "principal": 1, "pair": 3}  # how many of each kind
_OFFERS_WITH_DUELS = _OFFERS | {"duels": 1}  # the slowest comes last
_CLEAR_LEAD = 2.0  # standard errors
_CHOOSING = later("Choosing the axes")


class Card(NamedTuple):
    """One choice of axes."""

    kind: str  # of AXES
    rank: int  # 0 for the best pair, 1 for the second best, and so on
    columns: tuple[int, int] | None  # those on the two axes, if they are not mixed
    data: Dataset  # on its plane
    settings: Settings
    validation: Validation  # with the axes chosen inside each fold
    is_of_a_sample: bool
    lost_rows: int = 0  # those with a gap in a column that is an axis by itself

    @property
    def score(self) -> Score:
        """The cross-validated score."""
        return self.validation.score


def cards(rows: Dataset, inputs: Columns, settings: Settings, watch: Watch) -> Iterator[Card]:
    """Yield the cards of learned axes, of principal components and of the three best pairs.

    With three or more classes, a plane for each duel comes last.
    `rows.X` holds the columns, in the user's units. Each card comes as soon as it is ready.
    The cards that lose no row have the same folds.
    """
    check_features(rows.X.shape[1])
    inputs = inputs.with_log(settings.log)
    sample = proportional_sample(rows, MOST_ROWS)
    is_of_a_sample = len(sample.X) < len(rows.X)
    rows = replace(sample, features=sample.X)
    fold = validation_folds(rows, FOLDS, settings.seed)
    splits = [Split(rows.subset(fold != k), rows.subset(fold == k)) for k in range(fold.max() + 1)]
    rests = [each.rest for each in splits]
    has_duels = len(rows.classes) > 2 and inputs.width > 1
    for kind, count in (_OFFERS_WITH_DUELS if has_duels else _OFFERS).items():
        if not _has_numbers_for(kind, inputs):
            continue
        is_duels = kind == "duels"
        watch.begin(later("Trying a plane for each duel") if is_duels else _CHOOSING)
        # A scaling that was fixed for another plane means nothing on these.
        own = replace(
            settings,
            standardize=bool(settings.standardize),
            **with_allowed_strategy(settings, kind),
        )
        planes_of = partial(planes, kind=kind, inputs=inputs, watch=watch)
        ranked: list[Plane]
        if is_duels:  # the card shows one duel, so only the folds learn all their planes
            ranked = [duel_planes(inputs)]
            check_planes_cost(rows.on(ranked[0]))
            of_folds = watch.map(planes_of, rests)
        else:
            is_quick = rows.X.size < QUICK_CELLS
            ranked, *of_folds = watch.map(planes_of, [rows, *rests], quick=is_quick)
        for rank in range(min(count, len(ranked))):
            plane = of_rank(ranked, rank)
            watch.begin(later("Cross-validating"))
            is_lost: Flags = np.logical_or.reduce(plane.gaps_in(rows.X), 1) & (not plane.is_mixed)
            placed = (rows.subset(~is_lost) if is_lost.any() else rows).on(plane)
            if not is_lost.any():
                on_own_planes = [
                    Split(*(side.on(of_rank(chosen, rank)) for side in each))
                    for each, chosen in zip(splits, of_folds, strict=True)
                ]
                validation = FoldedData(placed, fold, on_own_planes).validate(own, watch)
            elif (placed.group_counts >= np.minimum(rows.group_counts, 2)).all():
                validation = cross_validate(placed, own, watch)
            else:  # it would lose a class
                continue
            columns = None if plane.is_mixed else plane.pair
            lost = int(is_lost.sum())
            yield Card(kind, plane.rank, columns, placed, own, validation, is_of_a_sample, lost)


def _has_numbers_for(kind: str, inputs: Columns) -> bool:
    """Whether axes of this kind can be made, since text is never an axis by itself."""
    return kind != "pair" or not inputs.text or inputs.width - len(inputs.text) > 1


def best(cards: Iterable[Card]) -> Card:
    """Of the cards that lose the fewest rows, the best, unless a simpler one is as good.

    In a tie, plain columns are easier to read than a mix. One plane is so much easier to read than
    many that the duels must be clearly better.
    """
    ranked = sorted(
        cards, key=lambda card: (card.lost_rows, -card.score.value, card.columns is None)
    )
    on_one_plane = next(card for card in ranked if card.kind != "duels")
    return ranked[0] if _is_clearly_better(ranked[0], on_one_plane) else on_one_plane


def _is_clearly_better(card: Card, rival: Card) -> bool:
    """McNemar's test: only the rows that just one of the two gets right say which is better.

    If neither is better, each group of rows is as likely to favour the one as the other.
    """
    rows, groups = card.validation.rows, card.data.groups
    ours, theirs = (each.validation.outcome for each in (card, rival))
    gains = (ours.predicted == ours.truth).astype(float) - (theirs.predicted == theirs.truth)
    gains *= counted_weights(card.data, card.settings)[rows]
    if groups is not None:
        gains = np.bincount(groups[rows], gains)
    return bool(gains.sum() > _CLEAR_LEAD * np.linalg.norm(gains))
