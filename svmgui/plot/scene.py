"""All that one plot shows of a fit: its regions, its marks and its overlay, with no Qt."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.analysis.formula import shown_weights
from svmgui.analysis.hulls import hulls_of
from svmgui.analysis.own_line import Trial, contest_of
from svmgui.analysis.rounding import are_fractions, number
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.fitting.threshold import threshold_aim
from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.core.scaling import Scaling
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.document.look import (
    MOST_NUMBERED,
    Look,
    OwnLine,
    applies,
    is_solution_hidden,
    line_in_use,
    shows_one_machine,
)
from svmgui.plot.palette import KeyEntry, KeyNote, Mark, channels, style_colour
from svmgui.plot.regions.names import places_for_names
from svmgui.plot.regions.outlines import line_caption
from svmgui.plot.regions.render import Inks, Picture, duel_outline, render
from svmgui.plot.regions.shading import packed
from svmgui.plot.regions.zones import AMBIGUOUS, CLASS_BITS
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_HUE = "#808080"  # of every class in grey print, so that shades can mean something else
RULING = "#a4a4a4"  # the lines that tell the classes' regions apart in grey print
_SPACING = 7  # of those lines, in points
_THICKNESS = 0.5
# No diagonals and no dots are among these, since they mark the ambiguous zones.
_RULINGS = (
    (),
    ("level",),
    ("upright",),
    ("level", "upright"),
    ("level dashes",),
    ("upright dashes",),
    ("level dashes", "upright dashes"),
)
_NONE = np.empty((0, 2))
_SAME_DECIMALS = 8  # in scaled units; a projection's last bits depend on the row's place
_MOST_VALUES = 120  # support vectors in view. The drawing keeps those that it has room for


class Geometry(NamedTuple):
    """A linear machine and its slacks, in scaled units: f(p) = w . p + bias."""

    w: Floats
    bias: float
    slack_from: Floats  # (n, 2) points inside their margin,
    slack_to: Floats  # and their feet on it


class Marks(NamedTuple):
    """Where the rings and crosses go. The places are in the user's units, to outlast an edit."""

    free: Floats = _NONE
    bounded: Floats = _NONE
    wrong: Floats = _NONE
    geometry: Geometry | None = None
    pair: Floats = _NONE  # SMO's working pair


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
    """What is drawn over one machine's plot. Places are in the user's units, to outlast a pan."""

    attempt: Attempt | None = None
    hulls: tuple[tuple[str, Floats], ...] = ()  # each one's colour and corners
    nearest: Floats | None = None  # (2, 2)
    levels: tuple[Note, ...] = ()  # "f = ±1", each with the vertices of its lines
    values: tuple[Note, ...] = ()  # α and ξ, each with its point
    key: tuple[KeyEntry, ...] = ()
    names: tuple[Note, ...] = ()  # the points' numbers, for a question
    regions: tuple[tuple[ClassInfo, Floats], ...] = ()  # each class, with places for its name


class Scene(NamedTuple):
    """What one plot shows of a model."""

    picture: Picture
    marks: Marks
    faded: frozenset[int]  # the document's classes that take no part in the machine shown
    smooth_loss: bool
    overlay: Overlay = Overlay()
    is_hidden: bool = False  # then nothing that the model says may be drawn

    def with_boundary_alone(self) -> "Scene":
        """Return the scene with no other lines, for a plot that is too small for them."""
        lines = {style: own for style, own in self.picture.lines.items() if style[0] == "boundary"}
        return self._replace(picture=replace(self.picture, lines=lines))


def scene_of(
    fit: Fit,
    viewport: Viewport,
    look: Look,
    paper: str,
    ink: str,
    watch: Watch,
    ratio: float = 1.0,
    *,
    marked: bool = True,
    grey: bool = False,
    grain: int = 1,
) -> Scene:
    """Work out what a look shows of a fit. `look.focus` is one of the document's classes.

    `ratio` and `grain` are as in `render`. Without `marked`, no point gets a ring. `grey` is
    for print, where rulings take the place of colours.
    """
    classes = fit.classes
    model = fit.model
    focus = classes.index(look.focus) if look.focus in classes else None
    count = len(model.machines.bias)  # a lone machine is the whole model, picked or not
    machine = look.machine if count > 1 and (look.machine or 0) < count else None
    inks = Inks(tuple(map(colour_of, fit.infos)), paper, ink)
    if grey:
        inks = Inks((_HUE,) * len(classes), paper, ink, _HUE)
    own = look._replace(focus=focus, machine=machine)
    faded: frozenset[int] = frozenset()
    if machine is not None and model.pairwise:
        playing = {classes[k] for k in model.machines.sides[machine]}
        faded = frozenset(range(len(fit.document.classes))) - playing
    smooth_loss = not model.has_support_vectors
    if is_solution_hidden(fit.document, own):
        picture = _bare_paper(viewport.denser(ratio), paper)
        overlay = _overlay_of(fit, own, picture, inks, watch)
        return Scene(picture, Marks(), faded, smooth_loss, overlay, is_hidden=True)
    line = line_in_use(fit.document, own)
    if line:  # it is measured against the optimum
        model = model.shifted(0.0)
    picture = render(model, viewport.denser(ratio), own, inks, watch, ratio, grain)
    if look.machine_lines and applies("machine_lines", fit.document, own):
        _add_machine_lines(picture, model, inks, watch)
    if grey:
        shown = range(len(classes)) if machine is None else model.machines.sides[machine][::-1]
        picture = _hatched(picture, [None if k == REST else fit.infos[k] for k in shown], ratio)
    if model.shift:
        boundary = picture.lines.get(("boundary", ink), [])
        name = threshold_aim(model.settings)
        picture.captions.extend(line_caption(name, boundary, picture.viewport, ratio))
    marks = _shown_marks(fit, model, own, watch) if marked and look.points else Marks()
    if line:
        bare = _bare_paper(picture.viewport, paper)
        picture = replace(picture, pixels=bare.pixels, colours=bare.colours)
        marks = Marks(marks.free, marks.bounded, pair=marks.pair)
    overlay = _overlay_of(fit, own, picture, inks, watch)
    if own.view == "regions" and machine is None and not line:
        places = places_for_names(picture, [info.name for info in fit.infos], ratio)
        overlay = overlay._replace(regions=tuple(zip(fit.infos, places, strict=True)))
    return Scene(picture, marks, faded, smooth_loss, overlay)


def colour_of(info: ClassInfo) -> str:
    """Return a class's colour: the user's own choice, or else the palette's."""
    return info.colour or style_colour(info.style)


def _bare_paper(viewport: Viewport, paper: str) -> Picture:
    shape = (viewport.height, viewport.width)
    pixels = np.full(shape, packed(channels(paper)), np.uint32)
    return Picture(viewport, np.zeros(shape, np.int16), pixels)


def _shown_marks(fit: Fit, model: Model, look: Look, watch: Watch) -> Marks:
    """Find the marks that the look asks for. `model` is the fit's, perhaps with no threshold."""
    marks = _marks_of(model, fit.data, fit.predicted, look.machine, watch)
    if fit.data is None and fit.predicted is not None:
        marks = _marks_among(marks, model, fit.document.X, fit.predicted != fit.document.labels)
    if not look.support:
        marks = Marks(wrong=marks.wrong, geometry=marks.geometry)
    if not (look.margins and look.view == "regions"):
        marks = marks._replace(geometry=None)
    if fit.data and fit.working_pair is not None:
        marks = marks._replace(pair=fit.data.X[fit.working_pair])
    return marks


def _marks_of(
    model: Model, data: Dataset | None, predicted: Ints | None, m: int | None, watch: Watch
) -> Marks:
    """Find the marks of machine m, or of the whole model. Crosses need the `data`."""
    machines = model.machines if m is None else model.machines.take([m])
    free = bounded = wrong = _NONE
    if model.has_support_vectors and len(machines.rows):
        # One term for each row: a bounded one if there is any.
        term = np.full(machines.rows.max() + 1, -1)
        term[machines.rows] = np.arange(len(machines.rows))
        term[machines.rows[machines.bounded]] = np.flatnonzero(machines.bounded)
        term = term[term >= 0]
        places = model.scaling.undo(machines.x1[term], machines.x2[term])
        free, bounded = places[~machines.bounded[term]], places[machines.bounded[term]]
    if m is None:
        wrong = _NONE if data is None else data.X[predicted != data.labels]
        single = len(machines.bias) == 1
        return Marks(free, bounded, wrong, _geometry(model, 0) if single else None)
    if data is not None:
        rows = data.members(machines.sides[0])
        if model.strategy.is_joint:
            claimed = model.predict(data.X, watch) == m
        else:
            claimed = model.only(m).predict(data.X[rows], watch) == 1
        wrong = data.X[rows[claimed != (data.labels[rows] == machines.sides[0, 0])]]
    return Marks(free, bounded, wrong, _geometry(model, m))


def _marks_among(marks: Marks, model: Model, X: Floats, is_wrong: Flags) -> Marks:
    """Adapt the marks to rows `X` that are shown with a finished model.

    They keep the rings only if every support vector is among them. A few may match by chance.
    """
    x1, x2 = model.scaling.apply(X)
    support = model.machines.x1 + 1j * model.machines.x2
    if np.isin(support.round(_SAME_DECIMALS), (x1 + 1j * x2).round(_SAME_DECIMALS)).all():
        return marks._replace(wrong=X[is_wrong])
    geometry = marks.geometry and marks.geometry._replace(slack_from=_NONE, slack_to=_NONE)
    return Marks(wrong=X[is_wrong], geometry=geometry)


def _geometry(model: Model, m: int) -> Geometry | None:
    if not model.settings.kernel_info.is_linear or model.strategy.is_joint or model.shift:
        return None
    weights = shown_weights(model, m, exact=True)
    assert weights is not None
    w, bias = np.array([weights[1, 0], weights[0, 1]]), float(weights[0, 0])
    if not w.any():
        return None
    machine = model.machines.take([m])
    points = np.column_stack([machine.x1, machine.x2])[machine.bounded]
    shortfall = np.sign(machine.coef[machine.bounded]) - (points @ w + bias)
    return Geometry(w, bias, points, points + shortfall[:, None] * w / (w @ w))


def _add_machine_lines(picture: Picture, model: Model, inks: Inks, watch: Watch) -> None:
    """Add each machine's f = 0 in its class's colour, or in both its classes' by turns."""
    for own, other in model.machines.sides.tolist():
        for line in duel_outline(model, picture.viewport, (own, other), watch):
            picture.lines.setdefault(("own", inks.colours[own]), []).append(line)
            if other != REST:
                picture.lines.setdefault(("other", inks.colours[other]), []).append(line)
    if any(stroke == "own" for stroke, _ in picture.lines):
        picture.key.append(Mark("machine", tr("one classifier's boundary")))


def _overlay_of(fit: Fit, look: Look, picture: Picture, inks: Inks, watch: Watch) -> Overlay:
    """Gather all that the look asks for and that applies. `look.machine` is one of the model's."""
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
    """Return the numbers by which a question and its verdict name machine m's points."""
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
    """Add the classes' hulls, and their nearest points unless the solution is `hidden`."""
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
    """Write out α and ξ. Points on the margin come first: they are few, and their α is not C."""
    if not machine.has_support_vectors:
        return ()
    terms = machine.machines
    places = machine.scaling.undo(terms.x1, terms.x2)
    shown = viewport.contains(viewport.to_pixels(places))
    groups = [np.flatnonzero(shown & kind) for kind in (~terms.bounded, terms.bounded)]
    chosen = np.concatenate([group[:: 2 * len(group) // _MOST_VALUES + 1] for group in groups])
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


def ruling(style: int, width: int, height: int, ratio: float) -> Flags:
    """Mark the (height, width) pixels of a class's ruling, with `ratio` pixels to a point."""
    spacing = max(round(_SPACING * ratio), 3)
    thickness = max(round(_THICKNESS * ratio), 1)
    row, column = (np.indices((spacing, spacing)) + spacing // 2) % spacing
    level = row < thickness
    upright = column < thickness
    dash = 0.3 * spacing  # to either side of where the lines would cross
    strokes = {
        "level": level,
        "upright": upright,
        "level dashes": level & (np.minimum(column, spacing - column) <= dash),
        "upright dashes": upright & (np.minimum(row, spacing - row) <= dash),
    }
    tile = np.zeros((spacing, spacing), bool)
    for stroke in _RULINGS[style % len(_RULINGS)]:
        tile |= strokes[stroke]
    return np.tile(tile, (height // spacing + 1, width // spacing + 1))[:height, :width]


def _hatched(picture: Picture, owners: Sequence[ClassInfo | None], ratio: float) -> Picture:
    """Rule each region. `owners` has the picture's classes, with None for the rest."""
    height, width = picture.classes.shape
    regions = picture.classes & (CLASS_BITS | AMBIGUOUS)
    colours = set()
    for k, info in enumerate(owners):
        region = regions == k
        if info and region.any():
            colours.add(colour_of(info))
            ruled = region & ruling(info.style, width, height, ratio)
            picture.pixels[ruled] = packed(channels(RULING))
    # A machine's line has no colours to alternate, so a dash tells it from the boundary.
    picture.lines.pop(("other", _HUE), None)
    if machine_lines := picture.lines.pop(("own", _HUE), None):
        picture.lines["chain", _HUE] = machine_lines
    return replace(picture, colours=frozenset(colours))
