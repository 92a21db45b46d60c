"""What a model makes of one row of the table, and which of the row's duels matters most."""

from typing import NamedTuple

from svmgui.analysis.explanation import Duel, Explanation, duel_at, explain
from svmgui.core.model import Model
from svmgui.document.fit import Fit
from svmgui.evaluation.validation import Validation
from svmgui.exports.rows import places_of
from svmgui.runtime.arrays import Floats


class Mistake(NamedTuple):
    """How a model comes to give a row another class than its label."""

    model: Model
    said: int
    lost: Duel  # by the label, which comes first: against `said`, unless the label wins that duel


class Verdict(NamedTuple):
    """One row's working. Classes are counted as the model counts them."""

    row: Floats  # its values, in the user's units
    explanation: Explanation
    duels: list[Duel]  # of the predicted class, which comes first in each; the closest is first
    label: int | None  # None for a row to classify, or for a class that the model never saw
    mistake: Mistake | None
    held_out: Mistake | None  # of the model that never saw the row

    @property
    def telling_duel(self) -> Duel:
        """The duel that matters most: that of a mistake, if there is one, or else the closest."""
        rival = self.held_out.lost.second if self.held_out else None
        if self.mistake:
            lost, rival = self.mistake.lost, self.label
            if lost.second != self.mistake.said:
                return lost.seen_by(lost.second)
        return next((duel for duel in self.duels if duel.second == rival), self.duels[0])


def verdict_of(fit: Fit, number: int, validation: Validation | None = None) -> Verdict | None:
    """Explain a point or a row to classify, as `Document.numbered_row` numbers them.

    `validation` is that of this fit, if it is known. A row that gets no prediction gives None.
    """
    document, model = fit.document, fit.model
    row = document.numbered_row(number)
    (place,), (is_placed,) = places_of(row[None], model.plane, model.scaling)
    if not is_placed:
        return None
    explanation = explain(model, place)
    label = mistake = None
    if number < len(document.X) and document.labels[number] in fit.classes:
        label = fit.classes.index(document.labels[number])
        if label != explanation.label:
            mistake = _mistake(model, place, label, explanation.label)
    held_out = _mistake_out_of_fold(fit, number, validation) if validation else None
    return Verdict(row, explanation, explanation.winners_duels, label, mistake, held_out)


def _mistake_out_of_fold(fit: Fit, number: int, validation: Validation) -> Mistake | None:
    training, outcome = fit.document.training, validation.outcome
    assert training is not None
    is_mistake = (training.rows[validation.rows] == number) & (outcome.truth != outcome.predicted)
    if not is_mistake.any():
        return None
    place = is_mistake.argmax()
    model = validation.models[validation.fold[validation.rows[place]]]
    (point,) = model.project(fit.document.rows[[number]])
    return _mistake(model, point, int(outcome.truth[place]), int(outcome.predicted[place]))


def _mistake(model: Model, point: Floats, label: int, said: int) -> Mistake:
    lost = duel_at(model, point, label, said)
    if lost.value > 0:  # so it is other duels that cost the label its place
        duels = explain(model, point).duels
        own = [duel.seen_by(label) for duel in duels if duel.played and label in duel.pair]
        lost = min(own, key=lambda duel: duel.value, default=lost)
    return Mistake(model, said, lost)
