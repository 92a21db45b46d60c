"""The planes that a wide table could be put on, each with its model and an honest score."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.axes.choose import QUICK_CELLS, of_rank, planes, proportional_sample
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.groups import NEVER
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.limits import check_features
from svmgui.core.model import Model
from svmgui.core.plane import Plane, log_columns
from svmgui.core.settings import Settings
from svmgui.evaluation.score import Score, held_out_score
from svmgui.evaluation.validation import FOLDS, validation_folds
from svmgui.runtime.arrays import Ints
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
    parts = [rows, *(rows.subset(fold != index) for index in range(fold.max() + 1))]
    shown: list[set[int]] = []
    for kind, count in _OFFERS.items():
        # A scaling that was fixed for another plane means nothing on these.
        own = replace(settings, axes=kind, standardize=bool(settings.standardize))
        planes_of = partial(planes, kind=kind, log=log, names=names, watch=watch)
        ranked = watch.map(planes_of, parts, quick=rows.X.size < QUICK_CELLS)
        for rank, plane in enumerate(ranked[0][:count]):
            if not plane.is_mixed:
                if set(plane.pair) in shown:
                    continue
                shown.append(set(plane.pair))
            yield _card(parts, [of_rank(each, rank) for each in ranked], fold, own, watch)


def best(cards: Iterable[Card]) -> Card:
    """The one with the highest score. In a tie, plain columns are easier to read than a mix."""
    return max(cards, key=lambda card: (card.score.value, card.columns is not None))


def _card(
    parts: list[Dataset], chosen: list[Plane], fold: Ints, settings: Settings, watch: Watch
) -> Card:
    """`parts` are all the rows, and then the rest of each fold. Each has chosen its own plane."""
    placed = [part.on(plane) for part, plane in zip(parts, chosen, strict=True)]
    model, *fold_models = watch.map(lambda part: fit_model(part, settings, watch), placed)
    rows, plane = parts[0], chosen[0]
    predicted = np.zeros(len(fold), np.int64)
    for index, each in enumerate(fold_models):
        predicted[fold == index] = each.predict(each.project(rows.X[fold == index]), watch)
    score = held_out_score(rows, fold != NEVER, predicted, settings)
    columns = None if plane.is_mixed else plane.pair
    return Card(plane.kind, plane.rank, columns, placed[0], model, score)
