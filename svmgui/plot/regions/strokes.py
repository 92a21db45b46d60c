"""Smooth lines, put straight into a draft's pixels. Qt's are finer, but take ten times as long."""

import math
from collections.abc import Sequence

import numpy as np

from svmgui.plot.palette import channels
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.compiled import compiled


def stroke_lines(
    pixels: Ints, lines: list[Floats], colour: str, width: float, dashes: Sequence[float] = ()
) -> None:
    """Each line is (2, n), in pixels. `dashes` has the lengths of a dash and a gap, in widths."""
    if not lines:
        return
    dash, gap = dashes or (1.0, 0.0)
    ends = np.cumsum([line.shape[1] for line in lines])
    x, y = np.ascontiguousarray(np.concatenate(lines, axis=1))
    rgb = int.from_bytes(bytes(channels(colour).astype(np.uint8)))
    draw_strokes(pixels.ravel(), pixels.shape[1], x, y, ends, rgb, width, dash * width, gap * width)


@compiled
def draw_strokes(
    pixels: Ints,
    columns: int,
    x: Floats,
    y: Floats,
    ends: Ints,
    rgb: int,
    width: float,
    dash: float,
    gap: float,
) -> None:
    """Step along the axis that a segment follows most, and shade the pixels across it."""
    rows = len(pixels) // columns
    start = 0
    for end in ends:
        travelled = 0.0
        for k in range(start, end - 1):
            if abs(x[k + 1] - x[k]) >= abs(y[k + 1] - y[k]):
                along, steps, stride = x, columns, 1
                across, room, sideways = y, rows, columns
            else:
                along, steps, stride = y, rows, columns
                across, room, sideways = x, columns, 1
            run, rise = along[k + 1] - along[k], across[k + 1] - across[k]
            if run == 0:
                continue
            length = math.sqrt(run * run + rise * rise)
            slant = length / abs(run)
            reach = width / 2 * slant
            first = max(math.ceil(min(along[k], along[k + 1]) - 0.5), 0)
            for i in range(first, min(math.ceil(max(along[k], along[k + 1]) - 0.5), steps)):
                share = (i + 0.5 - along[k]) / run
                ink = _inked(travelled + share * length, slant, dash, gap) if gap else 1.0
                middle = across[k] + share * rise
                for j in range(max(int(middle - reach), 0), min(int(middle + reach) + 1, room)):
                    cover = max(min(j + 1.0, middle + reach) - max(float(j), middle - reach), 0.0)
                    place = i * stride + j * sideways
                    pixels[place] = _mixed(int(pixels[place]), rgb, int(256 * ink * cover))
            travelled += length
        start = end


@compiled
def _inked(start: float, length: float, dash: float, gap: float) -> float:
    """The share of a short stretch of a dashed line that lies on a dash."""
    phase = start % (dash + gap)
    return (min(max(dash - phase, 0.0), length) + max(phase + length - dash - gap, 0.0)) / length


@compiled
def _mixed(pixel: int, rgb: int, amount: int) -> int:
    """`amount` 256ths of the way to the colour. Red and blue lie apart, and so mix at once."""
    red_blue = ((pixel & 0xFF00FF) * (256 - amount) + (rgb & 0xFF00FF) * amount) >> 8
    green = ((pixel & 0xFF00) * (256 - amount) + (rgb & 0xFF00) * amount) >> 8
    return 0xFF000000 | red_blue & 0xFF00FF | green & 0xFF00
