"""Where several models of the same points give different classes."""

import numpy as np

from svmgui.picture.key_entries import Swatch
from svmgui.picture.layers.marks import Marks
from svmgui.picture.palette import blend, channels
from svmgui.picture.regions.shading import packed
from svmgui.picture.regions.zones import CLASS_BITS
from svmgui.picture.render import Picture
from svmgui.picture.scene import Scene
from svmgui.runtime.language import tr

_SHADE = 0.62  # of the way from the paper to the ink


def disagreement_scene(scenes: list[Scene], paper: str, ink: str) -> Scene:
    """The first scene's boundaries, shaded wherever the scenes differ. Its key is one Swatch."""
    first = scenes[0].picture
    differs = np.zeros(first.classes.shape, bool)
    for scene in scenes[1:]:
        differs |= (scene.picture.classes ^ first.classes) & CLASS_BITS != 0
    shade = blend(paper, ink, _SHADE)
    pixels = np.where(differs, packed(channels(shade)), packed(channels(paper)))
    share = Swatch(shade, tr("{share:.1%} of this view", share=differs.mean()))
    picture = Picture(first.viewport, first.classes, pixels, key=[share])
    picture.lines["fine", shade] = first.lines.get(("boundary", ink), [])
    return Scene(picture, Marks(), frozenset(), False)


def share_of(disagreement: Scene) -> Swatch:
    """The shade of a `disagreement_scene`, and how much of the view it covers."""
    (share,) = disagreement.picture.key
    assert isinstance(share, Swatch)
    return share
