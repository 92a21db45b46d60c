"""What a model makes of one row of the table, and which of the row's duels matters most."""

from typing import NamedTuple

from svmgui.analysis.explanation import Duel, Explanation, duel_at, explain
from svmgui.document.fit import Fit
from svmgui.evaluation.validation import Validation
from svmgui.exports.rows import places_of
from svmgui.runtime.arrays import Floats


class Verdict(NamedTuple):
    """One row's working. Classes are counted as the model counts them."""

    row: Floats  # its values, in the user's units
    explanation: Explanation
    duels: list[Duel]  # of the predicted class, which comes first in each; the closest is first
    label: int | None  # None for a row to classify, or for a class that the model never saw
    held_out: Duel | None  # if the row is wrong out of fold: its label against that mistake, there

    @property
    def telling_duel(self) -> Duel:
        """The duel that matters most: that of a mistake, if there is one, or else the closest."""
        rival = self.label
        if rival == self.explanation.label and self.held_out:
            rival = self.held_out.second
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
    label = None
    if number < len(document.X) and document.labels[number] in fit.classes:
        label = fit.classes.index(document.labels[number])
    held_out = _mistake_out_of_fold(fit, number, validation) if validation else None
    return Verdict(row, explanation, explanation.winners_duels, label, held_out)


def _mistake_out_of_fold(fit: Fit, number: int, validation: Validation) -> Duel | None:
    training, outcome = fit.document.training, validation.outcome
    assert training is not None
    is_mistake = (training.rows[validation.rows] == number) & (outcome.truth != outcome.predicted)
    if not is_mistake.any():
        return None
    place = is_mistake.argmax()
    model = validation.models[validation.fold[validation.rows[place]]]
    (point,) = model.project(fit.document.rows[[number]])
    return duel_at(model, point, int(outcome.truth[place]), int(outcome.predicted[place]))
