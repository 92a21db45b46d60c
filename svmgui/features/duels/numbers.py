"""What the triangle shows: each duel with its points, the hardest ones, and a row's duels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.strategies import LAST_STANDING
from svmgui.document.document import Document, document_of_model
from svmgui.document.fit import Fit
from svmgui.document.verdict import verdict_of
from svmgui.evaluation.validation import Validation
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch


class Outcome(NamedTuple):
    """How one duel ends for a row."""

    winner: int | None  # one of the model's classes; None if the duel abstains, or is not played
    turn: int | None  # from 1, where the duels are taken in an order


class Route(NamedTuple):
    """A row's way through the duels."""

    values: Floats  # the row's own, in the user's units
    sentence: str
    outcomes: dict[int, Outcome]  # by machine; the duel that matters most comes first
    caption: str  # of that duel, in English and with places for its classes' names


def rows_of(fit: Fit, m: int) -> Ints:
    """Return the document's rows that are of the two classes of machine m."""
    labels = fit.document.labels
    first, second = np.take(fit.classes, fit.model.machines.sides[m])
    return np.flatnonzero((labels == first) | (labels == second))


def duel_fit(fit: Fit, m: int, watch: Watch, most: int | None = None) -> Fit:
    """Return machine m with its `rows_of`, or else its support vectors, as a fit to draw.

    This is much quicker than `Fit.of_duel`. With `most`, only about so many rows are kept, and
    they are not classified.
    """
    whole, model = fit.document, fit.model.only(m)
    first, second = np.take(fit.classes, fit.model.machines.sides[m])
    classes = whole.classes[second], whole.classes[first]
    if not len(whole.X):
        return Fit(replace(document_of_model(model), classes=classes), model)
    rows = rows_of(fit, m)
    if most:
        rows = rows[:: len(rows) // most + 1]
    assert model.plane is not None
    inputs = replace(model.plane.inputs, log=())  # X has any logarithms taken
    X = replace(model.plane, inputs=inputs).apply(whole.X[rows])
    labels = (whole.labels[rows] == first).astype(np.int64)
    document = Document(X, labels, whole.test[rows], classes, model.settings, model=model)
    return Fit(document, model, None if most else model.predict(X, watch))


def hardest_first(fit: Fit, errors: Ints | None) -> list[int]:
    """List the machines by their held-out errors, and where those do not tell, by their Σα.

    That sum grows as the margin narrows, and as more points fall within it.
    """
    machines = fit.model.machines
    sums = np.diff(np.append(0, np.abs(machines.coef).cumsum())[machines.start])
    return np.lexsort((sums,) if errors is None else (sums, errors))[::-1].tolist()


def route_of(fit: Fit, row: int | None, validation: Validation | None) -> Route | None:
    """Follow a row, numbered as in a Look, through the duels. A row with no place has no route."""
    if row is None or (verdict := verdict_of(fit, row, validation)) is None:
        return None
    working, telling = verdict.explanation, {*verdict.telling_duel.pair}
    contenders, turns = {working.label, verdict.label}, {}
    if working.strategy.method == LAST_STANDING:
        played = [duel for duel in working.duels if duel.played]
        turns = {duel.pair: turn for turn, duel in enumerate(played, 1)}
    else:  # the votes of the predicted class, and of the row's own
        played = [duel for duel in working.duels if contenders & {*duel.pair}]
    duels = [duel for duel in working.duels if {*duel.pair} == telling]
    duels += sorted(played, key=lambda duel: (contenders.isdisjoint(duel.pair), abs(duel.value)))
    machines = {(a, b): m for m, (a, b) in enumerate(fit.model.machines.sides.tolist())}
    outcomes = {machines[duel.pair]: Outcome(duel.winner, turns.get(duel.pair)) for duel in duels}
    caption = later("Its closest duel: {first} against {second}")
    if verdict.label not in (None, working.label):
        caption = later("Where it goes wrong: {first} against {second}")
    elif verdict.held_out:
        caption = later("Where it goes wrong when held out: {first} against {second}")
    how = working.sentence([info.name for info in fit.infos])
    sentence = tr("{row}: {how}", row=row_name(fit.document, row), how=how)
    return Route(verdict.row, sentence, outcomes, caption)


def row_name(document: Document, row: int) -> str:
    """Name a row, numbered as in a Look, and its own class if it has one."""
    title = document.numbered_title(row)
    if row >= len(document.X):
        return title
    return tr("{row}, of class {name}", row=title, name=document.classes[document.labels[row]].name)
