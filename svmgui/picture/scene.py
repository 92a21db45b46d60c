"""A document, its model and a look, put together into all that one plot shows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmgui.core.fitting.threshold import threshold_aim
from svmgui.core.machines import REST
from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.document.layers import applies, is_solution_hidden, line_in_use
from svmgui.document.look import Look
from svmgui.picture.layers.hatching import HUE, hatched
from svmgui.picture.layers.machine_lines import add_machine_lines
from svmgui.picture.layers.marks import Marks, marks_among, marks_of
from svmgui.picture.layers.overlay import Overlay, overlay_of
from svmgui.picture.palette import channels, style_colour
from svmgui.picture.regions.captions import line_caption
from svmgui.picture.regions.shading import packed
from svmgui.picture.render import Inks, Picture, render
from svmgui.picture.viewport import Viewport
from svmgui.runtime.watch import Watch


class Scene(NamedTuple):
    """What one plot shows of a model, with no Qt."""

    picture: Picture
    marks: Marks
    faded: frozenset[int]  # the document's classes that take no part in the machine shown
    smooth_loss: bool
    overlay: Overlay = Overlay()
    is_hidden: bool = False  # then nothing that the model says may be drawn


def colour_of(info: ClassInfo) -> str:
    """The user's own choice, or else the palette's."""
    return info.colour or style_colour(info.style)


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
    """`look.focus` is one of the document's classes. `grain` is as in `render`."""
    classes = fit.classes
    model = fit.model
    focus = classes.index(look.focus) if look.focus in classes else None
    count = len(model.machines.bias)  # a lone machine is the whole model, picked or not
    machine = look.machine if count > 1 and (look.machine or 0) < count else None
    inks = Inks(tuple(map(colour_of, fit.infos)), paper, ink)
    if grey:
        inks = Inks((HUE,) * len(classes), paper, ink, HUE)
    own = look._replace(focus=focus, machine=machine)
    faded: frozenset[int] = frozenset()
    if machine is not None and model.pairwise:
        playing = {classes[k] for k in model.machines.sides[machine]}
        faded = frozenset(range(len(fit.document.classes))) - playing
    smooth_loss = not model.has_support_vectors
    if is_solution_hidden(fit.document, own):
        picture = _bare_paper(viewport.denser(ratio), paper)
        overlay = overlay_of(fit, own, picture, inks, watch)
        return Scene(picture, Marks(), faded, smooth_loss, overlay, is_hidden=True)
    line = line_in_use(fit.document, own)
    if line:  # it is measured against the optimum
        model = model.shifted(0.0)
    picture = render(model, viewport.denser(ratio), own, inks, watch, ratio, grain)
    if look.machine_lines and applies("machine_lines", fit.document, own):
        add_machine_lines(picture, model, inks, watch)
    if grey:
        shown = range(len(classes)) if machine is None else model.machines.sides[machine][::-1]
        infos = [None if k == REST else fit.infos[k] for k in shown]
        picture = hatched(picture, [info and (info, colour_of(info)) for info in infos], ratio)
    if model.shift:
        boundary = picture.lines.get(("boundary", ink), [])
        name = threshold_aim(model.settings)
        picture.captions.extend(line_caption(name, boundary, picture.viewport, ratio))
    marks = marks_of(model, fit.data, fit.predicted, machine, watch) if marked else Marks()
    if fit.data is None and fit.predicted is not None:
        marks = marks_among(marks, model, fit.document.X, fit.predicted != fit.document.labels)
    if not look.support:
        marks = Marks(wrong=marks.wrong, geometry=marks.geometry)
    if not (look.margins and look.view == "regions"):
        marks = marks._replace(geometry=None)
    if fit.data and fit.working_pair is not None:
        marks = marks._replace(pair=fit.data.X[fit.working_pair])
    if line:
        bare = _bare_paper(picture.viewport, paper)
        picture = replace(picture, pixels=bare.pixels, colours=bare.colours)
        marks = Marks(marks.free, marks.bounded, pair=marks.pair)
    overlay = overlay_of(fit, own, picture, inks, watch)
    return Scene(picture, marks, faded, smooth_loss, overlay)


def _bare_paper(viewport: Viewport, paper: str) -> Picture:
    shape = (viewport.height, viewport.width)
    pixels = np.full(shape, packed(channels(paper)), np.uint32)
    return Picture(viewport, np.zeros(shape, np.int16), pixels)
