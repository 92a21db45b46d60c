"""The lines between zones, right to a small fraction of a pixel, and the places for captions."""

import math
from typing import NamedTuple

import numpy as np

from svmgui.core.sums.field import values_at
from svmgui.plot.regions.grid import Mesh
from svmgui.plot.regions.zones import LEVEL_SHIFT, Zoning, zone_codes
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled, same_as
from svmgui.runtime.watch import Watch

_STRIDE = 6  # pixel edges from one vertex to the next
_BISECTIONS = 4
_DRAFT_STRIDE = 4
_DRAFT_BISECTIONS = 3
_VALUES_IN_CACHE = 2**17


class Outline(NamedTuple):
    """One stretch of the line between two zones."""

    sides: tuple[int, int]  # the zones that it separates
    points: Floats  # (2, n), in pixels


def vertex_spacing(mesh: Mesh) -> float:
    """As a multiple of an exact picture's."""
    return mesh.grain * _DRAFT_STRIDE / _STRIDE if mesh.is_draft else 1.0


def outlines(
    zoning: Zoning, field: Floats, mesh: Mesh, image: Ints, watch: Watch, mask: int = -1
) -> list[Outline]:
    """Wherever the bits in `mask` change."""
    vertices, starts = _trace(image, mask, _DRAFT_STRIDE if mesh.is_draft else _STRIDE)
    inner, outer = vertices[:, :2].T + 0.5, vertices[:, 2:].T + 0.5
    near = image[vertices[:, 1], vertices[:, 0]]
    far = image[vertices[:, 3], vertices[:, 2]]

    def bisect(part: slice) -> Floats:
        points = np.ascontiguousarray(inner[:, part] + outer[:, part]) / 2
        shift = np.ascontiguousarray(outer[:, part] - inner[:, part]) / 4
        for _ in range(_DRAFT_BISECTIONS if mesh.is_draft else _BISECTIONS):
            codes, _lead = zone_codes(zoning, values_at(field, *points / mesh.grains))
            points += np.where((codes ^ near[part]) & mask == 0, shift, -shift)
            shift /= 2
        return points * mesh.grain

    size = _VALUES_IN_CACHE // len(field)
    parts = [slice(start, start + size) for start in range(0, len(vertices) + 1, size)]
    points = np.hstack(watch.map(bisect, parts, quick=len(parts) == 1))
    return [
        Outline((int(near[first]), int(far[first])), points[:, first:end])
        for first, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True)
        if end - first > 1
    ]


@compiled
def _trace(image: Ints, mask: int, stride: int) -> tuple[Ints, Ints]:
    """Follow the edges between unlike pixels.

    A vertex is the two pixels (x, y, x, y) at such an edge. Line k is starts[k] : starts[k + 1].
    """
    height, width = image.shape
    edges = 0
    for y in range(height):
        edges += _count_unlike(image[y], image[y, 1:], mask)
        edges += _count_unlike(image[y], image[min(y + 1, height - 1)], mask)
    vertices, starts = np.empty((3 * edges + 2, 4), np.int64), np.zeros(2 * edges + 1, np.int64)
    seen = np.zeros((height, width), np.uint8)
    lines = 0
    for y in range(height):
        for down in range(2 if y + 1 < height else 1):
            here, there = image[y], (image[y + 1] if down else image[y, 1:])
            for first in range(0, len(there), 64):  # most runs have no edge, which is quick to see
                if not _count_unlike(here[first:], there[first : first + 64], mask):
                    continue
                for x in range(first, min(first + 64, len(there))):
                    if (here[x] ^ there[x]) & mask and not seen[y, x] & (1 + down):
                        for turn in (1, -1):
                            end = _walk(
                                image, mask, seen, x, y, down, turn, stride, vertices, starts[lines]
                            )
                            starts[lines + 1] = end
                            lines += 1
    return vertices[: starts[lines]], starts[: lines + 1]


@same_as(lambda first, second, mask: np.count_nonzero((first[: len(second)] ^ second) & mask))
@compiled
def _count_unlike(first: Ints, second: Ints, mask: int) -> int:
    count = np.int32(0)
    for x in range(len(second)):
        count = np.int32(count + (np.int16(first[x] ^ second[x]) & np.int16(mask) != 0))
    return int(count)


@compiled
def _walk(
    image: Ints,
    mask: int,
    seen: Ints,
    x: int,
    y: int,
    down: int,
    turn: int,
    stride: int,
    vertices: Ints,
    end: int,
) -> int:
    """Go along an edge while the same two zones are on its sides. Returns the new end."""
    height, width = image.shape
    across_x, across_y = 1 - down, down  # from the near pixel (x, y) to the far one
    near, far = image[y, x] & mask, image[y + across_y, x + across_x] & mask
    length = 0
    while True:
        bit = 1 + abs(across_y)
        owner_x, owner_y = min(x, x + across_x), min(y, y + across_y)
        closed = length > 0 and seen[owner_y, owner_x] & bit != 0
        if length == 1 and closed and turn < 0:  # the other direction has closed this loop
            return end
        seen[owner_y, owner_x] |= bit
        vertices[end, 0], vertices[end, 1] = x, y
        vertices[end, 2], vertices[end, 3] = x + across_x, y + across_y

        along_x, along_y = -turn * across_y, turn * across_x
        next_x, next_y = x + along_x, y + along_y
        if closed or not (0 <= next_x < width and 0 <= next_y < height):
            return end + 1
        ahead_near = image[next_y, next_x] & mask
        ahead_far = image[next_y + across_y, next_x + across_x] & mask
        if ahead_near == near and ahead_far == far:
            x, y = next_x, next_y
        elif ahead_near == far:
            across_x, across_y = along_x, along_y
        elif ahead_far == near:
            x, y, across_x, across_y = next_x + across_x, next_y + across_y, -along_x, -along_y
        else:
            return end + 1
        end += length % stride == 0
        length += 1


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
