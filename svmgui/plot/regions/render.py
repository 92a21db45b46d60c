"""The three views of a model, as pixels, lines and captions."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from svmgui.core.duels import duel_of
from svmgui.core.machines import REST, class_pairs, machine_sides
from svmgui.core.model import Model
from svmgui.core.strategies import FIRST, HIGHEST, MOST_VOTES, Rule
from svmgui.document.look import Look
from svmgui.plot.palette import GREY, KeyEntry, Mark, Ramp, Swatch, blend, channels
from svmgui.plot.regions.grid import Mesh, field_of, field_step, mesh_for
from svmgui.plot.regions.outlines import (
    Caption,
    Outline,
    area_captions,
    contour_captions,
    outlines,
    vertex_spacing,
)
from svmgui.plot.regions.shading import packed, shade, stipple, tinted
from svmgui.plot.regions.zones import (
    AMBIGUOUS,
    BEYOND_MARGIN,
    CLASS_BITS,
    LEVEL_SHIFT,
    NO_LEVEL,
    TENTHS,
    VOTES,
    WINNER,
    Zoning,
    scan,
)
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import tr, tr_in
from svmgui.runtime.watch import Watch

Stroke = Literal["boundary", "margin", "fine", "own", "other", "chain"]
_DRAWN_VIEWS = ("regions", "votes", "probability", "compare")  # the last as its regions
_DUEL = Rule(MOST_VOTES, 2, class_pairs(2), np.arange(1))


class Inks(NamedTuple):
    """The colours to draw in."""

    colours: tuple[str, ...]  # one for each of the model's classes
    paper: str
    ink: str
    neutral: str = GREY  # for what is of no one class


@dataclass(frozen=True, eq=False)
class Picture:
    """A view of a model, as an image with lines and captions. All three are in pixels."""

    viewport: Viewport
    classes: Ints  # the class shown at each pixel (in a draft, each grain), in the low bits
    pixels: Ints  # 0xAARRGGBB
    lines: dict[tuple[Stroke, str], list[Floats]] = field(default_factory=dict)  # by colour
    captions: list[Caption] = field(default_factory=list)
    key: list[KeyEntry] = field(default_factory=list)  # of what is in this picture, and no more
    colours: frozenset[str] = frozenset()  # of the classes whose regions are in it


class _Layer(NamedTuple):
    """Each pixel's zone, with the field of values that it was read from."""

    zoning: Zoning
    values: Floats
    mesh: Mesh
    viewport: Viewport
    image: Ints
    watch: Watch

    def outlines(self, mask: int = -1) -> list[Outline]:
        return outlines(self.zoning, self.values, self.mesh, self.image, self.watch, mask)


def render(
    model: Model,
    viewport: Viewport,
    look: Look,
    inks: Inks,
    watch: Watch,
    ratio: float = 1.0,
    grain: int = 1,
) -> Picture:
    """Draw a look at a model. `viewport` is in device pixels, of which `ratio` make one point.

    `look.focus` and `look.machine` count the model's own classes and machines.
    A `grain` of 2 or 4 gives a draft, whose zones are made of squares that many points wide.
    """
    if look.view not in _DRAWN_VIEWS:
        raise NotImplementedError(f"render lacks the view {look.view!r}")
    if model.shift:  # the margins are the optimum's, and this boundary is not midway between them
        look = look._replace(margins=False)
    if look.machine is not None:
        return _one_machine(model, viewport, look, inks, watch, ratio, grain)
    if look.view == "probability" and model.platt is not None:
        return _probability(model, viewport, look, inks, watch, ratio, grain)
    mesh = mesh_for(model, viewport, ratio, grain)
    votes = look.view == "votes"
    focus = WINNER if look.focus is None or not votes else look.focus
    level = VOTES if votes else NO_LEVEL
    zoning = Zoning(model.rule, look.margins and not votes, look.ambiguity, level, focus)
    layer = _scan(zoning, field_of(model, viewport, mesh.step, watch), mesh, viewport, watch)
    picture = _draw(layer, inks, ratio, unclaimed=_unclaimed(layer))
    if votes:
        picture.captions.extend(area_captions(layer.image, mesh.grain, ratio))
    return picture


def duel_outline(
    model: Model, viewport: Viewport, pair: tuple[int, int], watch: Watch
) -> list[Floats]:
    """Trace the whole line on which the duel of two classes, or of one with the REST, is level."""
    step = field_step(model, viewport)
    if model.pairwise or pair[1] == REST:
        m = int(np.flatnonzero((model.machines.sides == pair).all(axis=1))[0])
        values = _own_duel_field(model, m, viewport, step, watch)
    else:
        first, second = (field_of(model.only(m), viewport, step, watch) for m in pair)
        values = duel_of(first, second)
    layer = _scan(Zoning(_DUEL), values, Mesh(step), viewport, watch)
    return [line.points for line in layer.outlines()]


def _scan(zoning: Zoning, values: Floats, mesh: Mesh, viewport: Viewport, watch: Watch) -> _Layer:
    no_errors = np.zeros((values.shape[1] - 1, values.shape[2] - 1))
    image = scan(zoning, values, mesh.grains, no_errors, watch.stop)
    watch.check()
    rows, columns = (math.ceil(pixels / mesh.grain) for pixels in (viewport.height, viewport.width))
    return _Layer(
        zoning, values, mesh, viewport, np.ascontiguousarray(image[:rows, :columns]), watch
    )


def _unclaimed(layer: _Layer) -> Flags | None:
    """Mark the ambiguous pixels that no machine claims, if machines claim at all."""
    zoning = layer.zoning
    if not (zoning.rule.claims and zoning.ambiguity):
        return None
    counting = Zoning(zoning.rule, level=VOTES)
    claims = _scan(counting, layer.values, layer.mesh, layer.viewport, layer.watch)
    return (claims.image >> LEVEL_SHIFT == 0) & (layer.image & AMBIGUOUS != 0)


def _own_duel_field(model: Model, m: int, viewport: Viewport, step: int, watch: Watch) -> Floats:
    if model.strategy.is_joint:
        return model.own_duel(m, field_of(model, viewport, step, watch))[None]
    return field_of(model.only(m), viewport, step, watch)


def _one_machine(
    model: Model, viewport: Viewport, look: Look, inks: Inks, watch: Watch, ratio: float, grain: int
) -> Picture:
    assert look.machine is not None
    positive, negative = model.machines.sides[look.machine]
    colours = (inks.neutral if negative == REST else inks.colours[negative], inks.colours[positive])
    inks = inks._replace(colours=colours)
    if look.view != "regions" and model.pairwise:
        whole = look._replace(machine=None, focus=None)
        return render(model.only(look.machine), viewport, whole, inks, watch, ratio, grain)
    mesh = mesh_for(model, viewport, ratio, grain, kinked=model.strategy.is_joint)
    values = _own_duel_field(model, look.machine, viewport, mesh.step, watch)
    return _draw(_scan(Zoning(_DUEL, look.margins), values, mesh, viewport, watch), inks, ratio)


def _probability(
    model: Model, viewport: Viewport, look: Look, inks: Inks, watch: Watch, ratio: float, grain: int
) -> Picture:
    count = len(model.classes)
    mesh = mesh_for(model, viewport, ratio, grain, kinked=count < 8 and grain == 1)
    values = field_of(model, viewport, mesh.step, watch)
    labels = _scan(Zoning(model.rule), values, mesh, viewport, watch)
    bands = np.array_split(values, 8 if count > 5 else 1, axis=1)
    parts = watch.map(
        lambda band: model.probabilities_from(np.ascontiguousarray(band.reshape(len(band), -1))),
        bands,
        quick=len(bands) == 1,
    )
    chances = np.concatenate(parts, axis=1).reshape(count, *values.shape[1:])
    largest = Rule(HIGHEST, count, machine_sides(count, False), np.arange(count), at_zero=FIRST)
    zoning = Zoning(largest, level=TENTHS, focus=WINNER if look.focus is None else look.focus)
    layer = _scan(zoning, chances, mesh, viewport, watch)
    contours = layer.outlines(-1 << LEVEL_SHIFT)
    if look.ambiguity:
        differs = (layer.image ^ labels.image) & CLASS_BITS != 0
        layer.image[:] |= differs * np.int16(AMBIGUOUS)
    picture = _draw(layer, inks, ratio, labels.outlines())
    picture.lines["fine", blend(inks.paper, inks.ink, 0.4)] = [
        line.points for line in contours if (max(line.sides) >> LEVEL_SHIFT) % 2
    ]
    picture.captions.extend(contour_captions(contours, viewport, ratio, vertex_spacing(mesh)))
    return replace(picture, classes=labels.image)


def _draw(
    layer: _Layer,
    inks: Inks,
    ratio: float,
    borders: list[Outline] | None = None,
    unclaimed: Flags | None = None,
) -> Picture:
    """Colour a layer's zones, and add their lines and key. Any `borders` replace its own lines."""
    zoning, viewport = layer.zoning, layer.viewport
    levels = {NO_LEVEL: 1, TENTHS: 10, VOTES: zoning.rule.classes + 1}[zoning.level]
    codes = np.arange(levels << LEVEL_SHIFT)
    hues = np.array([channels(colour) for colour in inks.colours])
    owners = (
        np.minimum(codes & CLASS_BITS, len(hues) - 1) if zoning.focus == WINNER else zoning.focus
    )
    table = tinted(inks.paper, hues[owners], _strength(zoning, codes, inks))
    pixels = np.empty((viewport.height, viewport.width), np.uint32)
    hatch = int(packed(channels(blend(inks.paper, inks.ink, 0.62))))
    spacing = max(round(7 * ratio), 3)
    hatched = layer.image if unclaimed is None else layer.image ^ unclaimed * np.int16(AMBIGUOUS)
    shade(hatched, round(math.log2(layer.mesh.grain)), table, hatch, spacing, pixels)
    if unclaimed is not None:
        stipple(pixels, unclaimed, layer.mesh.grain, hatch, spacing)

    lines: dict[tuple[Stroke, str], list[Floats]] = {}
    for (near, far), points in layer.outlines() if borders is None else borders:
        if (near ^ far) & CLASS_BITS:
            style: tuple[Stroke, str] = ("boundary", inks.ink)
        elif (near ^ far) & BEYOND_MARGIN:
            style = ("margin", blend(inks.colours[near & CLASS_BITS], inks.ink, 0.12))
        else:
            style = ("fine", blend(inks.paper, inks.ink, 0.6))
        lines.setdefault(style, []).append(points)

    key: list[KeyEntry] = [] if zoning.level == NO_LEVEL else [_shading_entry(zoning, inks)]
    if any(stroke == "margin" for stroke, _ in lines):
        key.append(Mark("margin", tr_in("key", "margin")))
    if unclaimed is not None and unclaimed.any():
        key.append(Mark("dots", tr("unclaimed, so the largest f wins")))
    if np.bitwise_or.reduce(hatched, axis=None) & AMBIGUOUS:
        key.append(Mark("hatch", _hatch_meaning(zoning)))
    return Picture(viewport, layer.image, pixels, lines, key=key, colours=_colours(layer, inks))


def _colours(layer: _Layer, inks: Inks) -> frozenset[str]:
    if layer.zoning.focus != WINNER:
        return frozenset([inks.colours[layer.zoning.focus]])
    areas = np.bincount((layer.image[::4, ::4] & CLASS_BITS).ravel())
    return frozenset(colour for colour, area in zip(inks.colours, areas, strict=False) if area)


def _strength(zoning: Zoning, codes: Ints, inks: Inks) -> Floats:
    """Return how much of its class's colour each zone gets. Dark paper needs more."""
    level = codes >> LEVEL_SHIFT
    rule = zoning.rule
    if zoning.level == NO_LEVEL:
        strength = np.where(codes & BEYOND_MARGIN, 0.27, 0.11 if zoning.margins else 0.17)
    elif zoning.level == TENTHS:
        lowest = 10 // rule.classes if zoning.focus == WINNER else 0
        strength = 0.03 + 0.42 * (np.maximum(level - lowest, 0) / (9 - lowest)) ** 1.4
    elif rule.claims:
        strength = np.minimum(0.03 + 0.18 * level, 0.55)
    elif zoning.focus == WINNER:
        strength = 0.29 * 0.3 ** np.maximum(rule.classes - 1 - level, 0)
    else:
        strength = 0.02 + 0.42 * np.minimum(level / (rule.classes - 1), 1)
    return strength * (1.25 if channels(inks.paper).mean() < 128 else 1.0)


def _hatch_meaning(zoning: Zoning) -> str:
    if zoning.level == TENTHS:
        return tr("another class is likelier")
    return tr("tied votes") if zoning.rule.method == MOST_VOTES else tr("several claims")


def _shading_entry(zoning: Zoning, inks: Inks) -> Ramp | Swatch:
    rule = zoning.rule
    of_winner = zoning.focus == WINNER
    most = rule.classes - 1
    if zoning.level == TENTHS:
        title = tr("probability of the likeliest class") if of_winner else tr("probability")
        levels = range(10 // rule.classes if of_winner else 0, 10)
    elif rule.claims:
        title = tr("classifiers that claim it") if of_winner else tr("claimed by its classifier")
        levels = range(3 if of_winner else 2)
    elif of_winner:
        title = tr("the winner's votes")
        levels = range(max(rule.classes // 2, most - 2), most + 1)
    else:
        title = tr_in("key", "votes")
        levels = range(most + 1)
    colour = inks.neutral if of_winner else inks.colours[zoning.focus]
    strengths = _strength(zoning, np.array(levels) << LEVEL_SHIFT, inks)
    colours = tuple(blend(inks.paper, colour, strength) for strength in strengths)
    if len(levels) == 1:
        return Swatch(colours[0], tr("two classes have only one vote"))
    if zoning.level == TENTHS:
        return Ramp(colours, title, f"{10 * levels[0]}%", "100%")
    return Ramp(colours, title, str(levels[0]), str(levels[-1]))
