"""From zones to pixels."""

import numpy as np

from svmgui.plot.palette import channels
from svmgui.plot.regions.zones import AMBIGUOUS
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, each, same_as


def packed(rgb: Floats) -> Ints:
    """Opaque 0xAARRGGBB."""
    red, green, blue = np.moveaxis(rgb.round().astype(np.uint32), -1, 0)
    return np.uint32(0xFF000000) | red << 16 | green << 8 | blue


def tinted(paper: str, colours: Floats, strength: Floats) -> Ints:
    """Pixels that are `strength` of the way from the paper to each RGB colour."""
    return packed(channels(paper) + (colours - channels(paper)) * strength[..., None])


def stipple(pixels: Ints, where: Flags, grain: int, colour: int, spacing: int) -> None:
    """Put a grid of dots on the squares, of `grain` pixels a side, that `where` marks."""
    ys, xs = (np.arange(count) // grain for count in pixels.shape)
    size = max(round(spacing / 3.5), 1)
    for row in range(size):
        for column in range(size):
            marked = where[ys[row::spacing]][:, xs[column::spacing]]
            pixels[row::spacing, column::spacing][marked] = colour


@compiled
def shade(image: Ints, doublings: int, table: Ints, hatch: int, spacing: int, pixels: Ints) -> None:
    """Look up each zone's colour, and rule diagonal lines over the ambiguous ones.

    Each entry of the image covers 2 ** `doublings` pixels each way.
    """
    thickness = max(1, (spacing + 3) // 7)
    grain = 1 << doublings
    colours = np.empty(image.shape[1] * grain, np.uint32)
    for j, codes in enumerate(image):
        for k in range(grain):
            _look_up(codes, table, colours[k::grain])
        is_hatched = _has_ambiguous(codes)
        for y in range(j * grain, min((j + 1) * grain, len(pixels))):
            row = pixels[y]
            for x in each(len(row)):
                row[x] = colours[x]
            for k in range(thickness if is_hatched else 0):
                for x in range((k - y) % spacing, len(row), spacing):
                    if codes[x >> doublings] & AMBIGUOUS:
                        row[x] = hatch


@compiled
def _look_up(codes: Ints, table: Ints, colours: Ints) -> None:
    for x in each(len(codes)):
        colours[x] = table[np.uint16(codes[x])]


@same_as(lambda codes: (codes & AMBIGUOUS).any())
@compiled
def _has_ambiguous(codes: Ints) -> bool:
    bits = np.int16(0)
    for x in range(len(codes)):
        bits = np.int16(bits | codes[x])
    return bool(bits & AMBIGUOUS)
