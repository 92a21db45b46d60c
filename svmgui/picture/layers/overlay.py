"""What a plot of one machine may add: the user's own line, the hulls, and numbers to write."""

from typing import NamedTuple

import numpy as np

from svmgui.analysis.figures import are_fractions, number
from svmgui.analysis.teaching.hulls import hulls_of
from svmgui.analysis.teaching.own_line import Trial, contest_of
from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.fit import Fit
from svmgui.document.layers import (
    MOST_NUMBERED,
    applies,
    is_solution_hidden,
    line_in_use,
    shows_one_machine,
)
from svmgui.document.look import Look, OwnLine
from svmgui.picture.key_entries import KeyEntry, KeyNote, Mark
from svmgui.picture.render import Inks, Picture
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_MOST_NUMBERED = 120  # support vectors in view. The drawing keeps those that it has room for


class Attempt(NamedTuple):
    """The user's line, and how it does."""

    line: OwnLine
    trial: Trial
    wrong: Floats  # (n, 2)


class Note(NamedTuple):
    """A text, and the (n, 2) places that it may be written at."""

    text: str
    places: Floats


class Overlay(NamedTuple):
    """Places are in the user's units, so that they outlast a change of view."""

    attempt: Attempt | None = None
    hulls: tuple[tuple[str, Floats], ...] = ()  # each one's colour and corners
    nearest: Floats | None = None  # (2, 2)
    levels: tuple[Note, ...] = ()  # "f = ±1", each with the vertices of its lines
    values: tuple[Note, ...] = ()  # α and ξ, each with its point
    key: tuple[KeyEntry, ...] = ()
    names: tuple[Note, ...] = ()  # the points' numbers, for a question


def overlay_of(fit: Fit, look: Look, picture: Picture, inks: Inks, watch: Watch) -> Overlay:
    """All that the look asks for and that applies. `look.machine` is one of the model's."""
    m = look.machine or 0
    overlay = Overlay()
    if line := line_in_use(fit.document, look):
        overlay = _with_attempt(overlay, fit, m, line)
    elif is_solution_hidden(fit.document, look):
        overlay = Overlay(key=(KeyNote(tr("the solution is hidden")),))
    if (look.hidden or look.numbered) and shows_one_machine(fit.document, look):
        overlay = overlay._replace(names=_point_numbers(fit, m))
    if look.hulls and applies("hulls", fit.document, look):
        overlay = _with_hulls(overlay, fit, m, inks, is_solution_hidden(fit.document, look))
    if look.numbers and applies("numbers", fit.document, look):
        machine = fit.model.shifted(0.0).only(m)
        overlay = overlay._replace(
            levels=_levels(machine, picture, watch),
            values=_values(machine, picture.viewport, watch),
        )
    return overlay


def _point_numbers(fit: Fit, m: int) -> tuple[Note, ...]:
    """By which a question and its verdict name machine m's points."""
    training = fit.document.training
    if training is None:
        return ()
    rows = training.rows[training.data.members(fit.model.machines.sides[m])]
    if len(rows) > MOST_NUMBERED:
        return ()
    return tuple(Note(str(row + 1), fit.document.X[row][None]) for row in rows)


def _with_attempt(overlay: Overlay, fit: Fit, m: int, line: OwnLine) -> Overlay:
    assert fit.data is not None
    scaling = fit.model.scaling
    contest = contest_of(fit.model, fit.data, m)
    first, second = line.handles(scaling)
    trial = contest.line_through(first, second, line.norm)
    key = [Mark("yours", tr("your line"))]
    if trial.wrong.any():
        key.append(Mark("your error", tr("its errors")))
    attempt = Attempt(line, trial, scaling.undo(*contest.points[trial.wrong].T))
    return overlay._replace(attempt=attempt, key=(*overlay.key, *key))


def _with_hulls(overlay: Overlay, fit: Fit, m: int, inks: Inks, hidden: bool) -> Overlay:
    """The nearest points would give a `hidden` solution away."""
    assert fit.data is not None
    scaling = fit.model.scaling
    points, targets, _, _ = contest_of(fit.model, fit.data, m)
    hulls = hulls_of(points[targets > 0], points[targets < 0])
    colours = [inks.neutral if k == REST else inks.colours[k] for k in fit.model.machines.sides[m]]
    corners = [scaling.undo(*hull.T) for hull in (hulls.positive, hulls.negative)]
    overlay = overlay._replace(hulls=tuple(zip(colours, corners, strict=True)))
    if hulls.nearest is None:
        return overlay._replace(
            key=(*overlay.key, KeyNote(tr("the hulls overlap: no line parts them")))
        )
    if hidden:
        return overlay
    if scaling == Scaling():
        entry = Mark("gap", tr("hulls {distance:.3g} apart", distance=hulls.distance))
    else:
        entry = Mark("gap", tr("hulls {distance:.3g} apart (scaled)", distance=hulls.distance))
    return overlay._replace(nearest=scaling.undo(*hulls.nearest.T), key=(*overlay.key, entry))


def _levels(machine: Model, picture: Picture, watch: Watch) -> tuple[Note, ...]:
    margins = [
        line for (stroke, _), lines in picture.lines.items() if stroke == "margin" for line in lines
    ]
    if not margins:
        return ()
    places = np.column_stack(picture.viewport.to_point(*np.hstack(margins)))
    is_positive = machine.values(places, watch)[0] > 0
    return Note("f = +1", places[is_positive]), Note("f = −1", places[~is_positive])


def _values(machine: Model, viewport: Viewport, watch: Watch) -> tuple[Note, ...]:
    """Those on the margin come first: they are few, and their α is not simply C."""
    if not machine.has_support_vectors:
        return ()
    terms = machine.machines
    places = machine.scaling.undo(terms.x1, terms.x2)
    x, y = viewport.to_pixels(places)
    shown = (x >= 0) & (x <= viewport.width) & (y >= 0) & (y <= viewport.height)
    groups = [np.flatnonzero(shown & kind) for kind in (~terms.bounded, terms.bounded)]
    chosen = np.concatenate([group[:: 2 * len(group) // _MOST_NUMBERED + 1] for group in groups])
    if not len(chosen):
        return ()
    slacks = 1 - np.sign(terms.coef[chosen]) * machine.values(places[chosen], watch)[0]
    slacks[~terms.bounded[chosen] | (slacks <= machine.settings.tol)] = 0
    fractions = are_fractions([*terms.coef[chosen], *slacks])
    notes = []
    for k, slack in zip(chosen, slacks, strict=True):
        text = f"α = {number(abs(terms.coef[k]), 3, fractions=fractions)}"
        if slack:
            text += f", ξ = {number(slack, 3, fractions=fractions)}"
        notes.append(Note(text, places[k][None]))
    return tuple(notes)
