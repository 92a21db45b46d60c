"""Where to write numbers on a picture."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.picture.regions.outlines import Outline
from svmgui.picture.regions.zones import LEVEL_SHIFT
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Floats, Ints

_MOST_CONTOURS = 200


class Caption(NamedTuple):
    """A text, and places for it in pixels, best first. One that hides no point is taken."""

    text: str
    places: list[tuple[float, float]]
    large: bool = False


def area_captions(image: Ints, grain: int, ratio: float) -> list[Caption]:
    """Each zone's level, deep inside every part of it that has room."""
    from scipy import ndimage

    step = max(round(4 * ratio / grain), 1)
    coarse = image[step // 2 :: step, step // 2 :: step]
    inside = np.zeros(coarse.shape, bool)
    middle = coarse[1:-1, 1:-1]
    inside[1:-1, 1:-1] = (middle == coarse[:-2, 1:-1]) & (middle == coarse[2:, 1:-1])
    inside[1:-1, 1:-1] &= (middle == coarse[1:-1, :-2]) & (middle == coarse[1:-1, 2:])
    depth = ndimage.distance_transform_cdt(inside, "taxicab")
    parts = ndimage.label(inside)[0]
    captions = []
    for number, window in enumerate(ndimage.find_objects(parts), 1):
        own = np.where(parts[window] == number, depth[window], 0)
        rows, columns = np.nonzero(own >= max(2, own.max() // 2))
        if len(rows):
            best = np.argsort(-own[rows, columns], kind="stable")[:: max(len(rows) // 40, 1)]
            rows, columns = rows[best] + window[0].start, columns[best] + window[1].start
            places = (np.column_stack([columns, rows]) * step + step // 2) * grain
            level = coarse[rows[0], columns[0]] >> LEVEL_SHIFT
            captions.append(Caption(str(level), list(map(tuple, places.tolist())), own.max() > 5))
    return captions


def line_caption(text: str, lines: list[Floats], viewport: Viewport, ratio: float) -> list[Caption]:
    """One caption on the longest of these lines, if any of it is clear of the picture's rim."""
    if not lines:
        return []
    x, y = points = max(lines, key=lambda line: line.shape[1])
    across, up = (4 * len(text) + 20) * ratio, 20 * ratio
    clear = (across < x) & (x < viewport.width - across) & (up < y) & (y < viewport.height - up)
    off_centre = np.hypot(x - viewport.width / 2, y - viewport.height / 2)[clear]
    spots = points[:, clear].T[off_centre.argsort()].tolist()
    places = [(x, y) for x, y in spots[:: len(spots) // 24 + 1]]
    return [Caption(text, places)] if places else []


def contour_captions(
    contours: list[Outline], viewport: Viewport, ratio: float, spacing: float = 1.0
) -> list[Caption]:
    """The odd tenths, on those of their contours that are long enough. The longest come first.

    Their vertices are `spacing` times as far apart as in an exact picture.
    """
    captions = []
    rim = 20 * ratio
    for sides, points in sorted(contours, key=lambda line: -line.points.shape[1])[:_MOST_CONTOURS]:
        level = max(sides) >> LEVEL_SHIFT
        count = points.shape[1]
        if level % 2 and count * spacing > 22 * math.sqrt(ratio):
            spots = points[:, [count * k // 12 for k in (6, 4, 8, 5, 7, 3, 9, 2, 10, 1, 11)]]
            places = [
                (x, y)
                for x, y in spots.T.tolist()
                if rim < x < viewport.width - rim and rim < y < viewport.height - rim
            ]
            captions.append(Caption(f"{level}0%", places))
    return captions
