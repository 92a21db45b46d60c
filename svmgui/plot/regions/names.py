"""The places at which a region can carry the name of its class."""

import math

import numpy as np

from svmgui.plot.regions.render import Picture
from svmgui.plot.regions.zones import AMBIGUOUS, CLASS_BITS
from svmgui.runtime.arrays import Floats

NAME_SIZE = 18  # of the font. All lengths here are in points
LONGEST_NAME = 130
_STEP = 16  # between the places that are tried
_MOST_PLACES = 12


def places_for_names(picture: Picture, names: list[str], ratio: float) -> list[Floats]:
    """Return (n, 2) places for the name of each of the picture's classes, in the user's units.

    The whole name is within its region there. The places farthest from the centre come first,
    since those change least while a point is dragged.
    """
    viewport = picture.viewport
    step = _STEP * ratio
    xs, ys = (np.arange(step / 2, side, step) for side in (viewport.width, viewport.height))
    rows = (ys * len(picture.classes) / viewport.height).astype(int)
    columns = (xs * picture.classes.shape[1] / viewport.width).astype(int)
    zones = picture.classes[np.ix_(rows, columns)] & (CLASS_BITS | AMBIGUOUS)
    distances = np.hypot(xs - viewport.width / 2, ys[:, None] - viewport.height / 2)
    cores: dict[int, np.ndarray] = {}  # by the reach
    places: list[Floats] = []
    for k, name in enumerate(names):
        width = min(NAME_SIZE * len(name) * (0.65 if name.isascii() else 1), LONGEST_NAME)
        reach = math.ceil(width / 2 / _STEP + 0.5)
        if reach not in cores:
            cores[reach] = _core_of(zones, reach)
        down, across = np.nonzero(cores[reach] == k)
        order = np.argsort(-distances[down, across], kind="stable")
        order = order[:: len(order) // _MOST_PLACES + 1]
        pixels = np.array([xs[across[order]], ys[down[order]]])
        places.append(np.column_stack(viewport.to_point(*pixels)))
    return places


def _core_of(zones: np.ndarray, reach: int) -> np.ndarray:
    """Keep the cells whose zone goes on for `reach` cells sideways and one up and down."""
    core = zones.copy()
    padded = np.pad(zones, ((1, 1), (reach, reach)), constant_values=-1)
    height, width = zones.shape
    for down in (0, 2):
        for across in range(2 * reach + 1):
            core[padded[down : down + height, across : across + width] != zones] = -1
    return core
