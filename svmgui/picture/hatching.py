"""For grey print: a light ruling takes the place of each class's hue."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmgui.document.classes import ClassInfo
from svmgui.picture.palette import channels
from svmgui.picture.render import Picture
from svmgui.picture.shading import packed
from svmgui.picture.zones import AMBIGUOUS, CLASS_BITS
from svmgui.runtime.arrays import Flags

HUE = "#808080"  # of every class, so that a shade means only margin, votes or probability
RULING = "#a4a4a4"
_SPACING = 7  # points
_THICKNESS = 0.5
# Rising diagonals and dots are not among these, since they mark the ambiguous zones.
_RULINGS = (
    (),
    ("level",),
    ("upright",),
    ("falling",),
    ("level", "upright"),
    ("level", "falling"),
    ("upright", "falling"),
)


def ruling(style: int, width: int, height: int, ratio: float) -> Flags:
    """(height, width): the pixels of a class's ruling, with `ratio` of them to a point."""
    spacing = max(round(_SPACING * ratio), 3)
    thickness = max(round(_THICKNESS * ratio), 1)
    row, column = np.indices((spacing, spacing)) + spacing // 2
    across = {"level": row, "upright": column, "falling": column - row}
    tile = np.zeros((spacing, spacing), bool)
    for direction in _RULINGS[style % len(_RULINGS)]:
        tile |= across[direction] % spacing < thickness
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
