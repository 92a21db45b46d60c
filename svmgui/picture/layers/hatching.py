"""For grey print: a light ruling takes the place of each class's hue."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmgui.document.classes import ClassInfo
from svmgui.picture.palette import channels
from svmgui.picture.regions.shading import packed
from svmgui.picture.regions.zones import AMBIGUOUS, CLASS_BITS
from svmgui.picture.render import Picture
from svmgui.runtime.arrays import Flags

HUE = "#808080"  # of every class, so that a shade means only margin, votes or probability
RULING = "#a4a4a4"
_SPACING = 7  # points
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


def ruling(style: int, width: int, height: int, ratio: float) -> Flags:
    """(height, width): the pixels of a class's ruling, with `ratio` of them to a point."""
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


def hatched(
    picture: Picture, owners: Sequence[tuple[ClassInfo, str] | None], ratio: float
) -> Picture:
    """`owners` has each of the picture's classes with its usual colour, or None for the rest."""
    height, width = picture.classes.shape
    regions = picture.classes & (CLASS_BITS | AMBIGUOUS)
    colours = set()
    for k, owner in enumerate(owners):
        region = regions == k
        if owner and region.any():
            info, colour = owner
            colours.add(colour)
            ruled = region & ruling(info.style, width, height, ratio)
            picture.pixels[ruled] = packed(channels(RULING))
    # A machine's line has no colours to alternate, so a dash tells it from the boundary.
    picture.lines.pop(("other", HUE), None)
    if machine_lines := picture.lines.pop(("own", HUE), None):
        picture.lines["chain", HUE] = machine_lines
    return replace(picture, colours=frozenset(colours))
