"""From zones to pixels."""

import numpy as np

from svmgui.picture.palette import channels
from svmgui.picture.zones import AMBIGUOUS
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.compiled import compiled, each


def packed(rgb: Floats) -> Ints:
    """Opaque 0xAARRGGBB."""
    red, green, blue = np.moveaxis(rgb.round().astype(np.uint32), -1, 0)
    return np.uint32(0xFF000000) | red << 16 | green << 8 | blue


def tinted(paper: str, colours: Floats, strength: Floats) -> Ints:
    """Pixels that are `strength` of the way from the paper to each RGB colour."""
    return packed(channels(paper) + (colours - channels(paper)) * strength[..., None])


def stipple(pixels: Ints, where: Flags, colour: int, spacing: int) -> None:
    """Put a grid of dots on the pixels that `where` marks."""
    size = max(round(spacing / 3.5), 1)
    for row in range(size):
        for column in range(size):
            grid = np.s_[row::spacing, column::spacing]
            pixels[grid][where[grid]] = colour


@compiled
def shade(image: Ints, table: Ints, hatch: int, spacing: int, pixels: Ints) -> None:
    """Look up each zone's colour, and rule diagonal lines over the ambiguous ones."""
    thickness = max(1, (spacing + 3) // 7)
    for y in range(len(pixels)):
        codes, row = image[y], pixels[y]
        for x in each(len(row)):
            row[x] = table[np.uint16(codes[x])]
        for k in range(thickness):
            for x in range((k - y) % spacing, len(row), spacing):
                if codes[x] & AMBIGUOUS:
                    row[x] = hatch
