"""What the chooser offers for a wide table: its columns, and then a plane on each card."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.dataset import dataset_of
from svmgui.core.fitting.pipeline import fit_model
from svmgui.core.plane import Plane
from svmgui.core.settings import DEFAULTS, Settings
from svmgui.document.document import document_of
from svmgui.document.duels import duel_document, duels_of
from svmgui.document.fit import Fit, fit_document
from svmgui.document.importing import Axes
from svmgui.evaluation.cards import Card, cards
from svmgui.runtime.language import refused
from svmgui.runtime.watch import Watch
from svmgui.tables import ColumnChoice, Points, Table
from svmgui.tables.choice import with_kinds
from svmgui.tables.kinds import Candidate, candidates_of
from svmgui.tables.points import points_of


class Wishes(NamedTuple):
    """What the user has said in the chooser so far. Columns are the table's indices."""

    label: int
    ticks: Mapping[int, bool]  # any other column is ticked unless there is an objection to it
    log: frozenset[int]
    settings: Settings = DEFAULTS  # for the cards' models
    test_lines: tuple[int, ...] = ()  # these rows have no say
    as_text: Mapping[int, bool] = {}  # any other column is text or numbers as it is guessed

    def is_ticked(self, candidate: Candidate) -> bool:
        """Whether the column is a feature."""
        return self.ticks.get(candidate.column, not candidate.objection)

    def is_logged(self, candidate: Candidate) -> bool:
        """Whether the column's logarithm is taken."""
        return candidate.can_log and candidate.column in self.log


class PlaneOffer(NamedTuple):
    """A card, with what `with_columns` needs to open it and a fit to draw."""

    card: Card
    columns: ColumnChoice
    axes: Axes
    fit: Fit  # with a plane for each duel, of the duel with the most held-out errors
    points: Points  # the rows that it opens with

    @property
    def plane(self) -> Plane:
        """The plane that the card shows."""
        assert self.card.data.plane is not None
        return self.card.data.plane


def offers(
    table: Table, wishes: Wishes, watch: Watch
) -> Iterator[list[Candidate] | Points | PlaneOffer]:
    """Yield the candidate columns, then the points in the ticked columns, and then each offer."""
    candidates = candidates_of(table, wishes.label, wishes.as_text)
    yield candidates
    ticked = [each for each in candidates if wishes.is_ticked(each)]
    if not ticked:
        raise refused("Tick at least one column.")
    features = tuple(each.column for each in ticked)
    columns = with_kinds(table, ColumnChoice(features, wishes.label), candidates)
    points = points_of(table, columns, keeps_gaps=True)
    yield points
    log = frozenset(each.column for each in ticked if wishes.is_logged(each))
    label = points.columns[-1]
    training = ~np.isin(points.lines, wishes.test_lines)
    rows = dataset_of(points.X[training], points.labels[training], None)
    rows = replace(rows, subjects=None if points.groups is None else points.groups[training])
    settings = replace(wishes.settings, log=Axes(log=log).log_among(columns))
    is_complete = not np.isnan(points.X).any()
    for card in cards(rows, points.inputs, settings, watch):
        if card.columns is None and len(features) == 1 and is_complete and not columns.text:
            continue  # there is nothing to mix
        # A pair that was chosen by its score keeps its rivals, so that each fold can choose again.
        opened = points
        if card.columns is not None and not is_complete:
            opened = points_of(table, columns, card.data.plane)
            card = card._replace(lost_rows=len(points.X) - len(opened.X))
        fit = _fit_of(card, label, watch)
        yield PlaneOffer(card, columns, Axes(card.kind, log, card.rank), fit, opened)


def _fit_of(card: Card, label: str, watch: Watch) -> Fit:
    """Fit what the card draws, which of many duels is only the hardest."""
    data = card.data
    no_lines = np.zeros(len(data.X), np.int64)
    points = Points(data.X, data.classes[data.labels], [], ("x", "y", label), no_lines)
    if (errors := card.validation.duel_errors) is not None:
        assert data.features is not None
        rows = replace(points, X=data.features)
        whole = document_of(rows, card.settings, plane=data.plane)
        return fit_document(duel_document(whole, duels_of(whole)[errors.argmax()]), watch)
    model = fit_model(data, card.settings, watch)
    return Fit(document_of(points, DEFAULTS).with_sorted_signs(), model)
