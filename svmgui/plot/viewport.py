"""What part of the plane is shown, where its points land in pixels, and what its axes say."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from svmgui.core.scaling import Scaling
from svmgui.document.document import Document
from svmgui.runtime.arrays import Flags, Floats
from svmgui.runtime.language import tr

_FEW_POINTS = 12  # so few get much room, for those that are still to be added
_MOST_TICKS = 50
_ROUNDING = 1e-9  # by which a tick at the very end of an axis may seem to lie beyond it
_MULTIPLES = ((1, 2, 3, 5, 7), (1, 2, 5), (1, 3))  # of each power of ten, from the densest
_PLAIN_SPAN = 0.8  # decades: over fewer, evenly spaced values are nearly evenly placed
_PLAIN_POWERS = range(-4, 8)  # those that are written out
_LAST_POWER = 300


class Box(NamedTuple):
    """A rectangle in the user's units, which a view of any shape shows whole."""

    x: float = 0.0  # its centre
    y: float = 0.0
    width: float = 6.0
    height: float = 6.0

    @property
    def centre(self) -> tuple[float, float]:
        """The box's centre, as a point."""
        return self.x, self.y


class Viewport(NamedTuple):
    """Maps the plane to pixels. Pixel (0, 0) has its top left corner at (left, top)."""

    left: float
    top: float
    dx: float  # the user's units in one pixel
    dy: float
    width: int
    height: int

    def to_pixels(self, X: Floats) -> Floats:
        """Convert (n, 2) points to (2, n) pixels, within the range that a painter can take."""
        with np.errstate(over="ignore"):
            pixels = np.array([(X[:, 0] - self.left) / self.dx, (self.top - X[:, 1]) / self.dy])
        return pixels.clip(-1e6, 1e6)

    def contains(self, pixels: Floats) -> Flags:
        """Say which of the (2, n) pixels are in view."""
        x, y = pixels
        return (x >= 0) & (x <= self.width) & (y >= 0) & (y <= self.height)

    def to_point(self, column: float, row: float) -> tuple[float, float]:
        """Convert a place in pixels to the user's units."""
        return self.left + column * self.dx, self.top - row * self.dy

    def box(self) -> Box:
        """Return the rectangle that is in view."""
        x, y = self.to_point(self.width / 2, self.height / 2)
        return Box(x, y, self.width * self.dx, self.height * self.dy)

    def stretch(self, scaling: Scaling) -> float:
        """Return how much longer a scaled unit is upwards than across: 1, unless limits are set."""
        scale_x, scale_y = scaling.scale
        return round((self.dx / scale_x) / (self.dy / scale_y), 12) or 1e-12

    def denser(self, ratio: float) -> "Viewport":
        """Return the same view with `ratio` times as many pixels along each side."""
        width, height = math.ceil(self.width * ratio), math.ceil(self.height * ratio)
        return Viewport(self.left, self.top, self.dx / ratio, self.dy / ratio, width, height)


def viewport_of(box: Box, scaling: Scaling, width: int, height: int) -> Viewport:
    """Fit a box into these pixels, with equal scaled units so that a margin shows its width."""
    width, height = max(width, 1), max(height, 1)
    scale_x, scale_y = scaling.scale
    pixel = max(box.width / scale_x / width, box.height / scale_y / height)
    dx, dy = max(pixel * scale_x, 5e-324), max(pixel * scale_y, 5e-324)
    return Viewport(box.x - dx * width / 2, box.y + dy * height / 2, dx, dy, width, height)


def viewport_filled_by(box: Box, width: int, height: int) -> Viewport:
    """Have the box fill these pixels exactly, whatever that does to the aspect."""
    left = box.x - box.width / 2
    top = box.y + box.height / 2
    return Viewport(left, top, box.width / width, box.height / height, width, height)


def box_around(X: Floats, scaling: Scaling) -> Box:
    """Return a box that holds all the points with some room, even if they have no extent."""
    if not len(X):
        return Box(*scaling.mean, 6 * scaling.scale[0], 6 * scaling.scale[1])
    low, high = np.array([(axis.min(), axis.max()) for axis in X.T]).T
    centre = low / 2 + high / 2
    extent = (high / 2 - low / 2) / scaling.scale * 2
    room = 0.2 * extent.max() if len(X) > _FEW_POINTS else extent.max()
    size = np.maximum((extent + (room or 6.0)) * scaling.scale, 1e-12 * np.abs(centre))
    return Box(*centre.tolist(), *size.tolist())


def zoomed(box: Box, scaling: Scaling, factor: float, about: tuple[float, float]) -> Box:
    """Make a box `factor` times as large about a fixed point, unless the digits would run out."""
    width, height = box.width * factor, box.height * factor
    too_small = width < 1e-11 * abs(box.x) or height < 1e-11 * abs(box.y)
    extent = max(width / scaling.scale[0], height / scaling.scale[1])
    if (too_small or extent < 1e-9) if factor < 1 else (extent > 1e12 or width + height > 1e305):
        return box
    x, y = about
    return Box(x + (box.x - x) * factor, y + (box.y - y) * factor, width, height)


def round_step(least: float) -> float:
    """Return the smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(max(least, 1e-307)))
    return next(power * size for size in (1, 2, 5, 10, 20) if power * size >= least)


def ticks(low: float, high: float, least_step: float) -> list[tuple[float, str]]:
    """List round values in the range, at least `least_step` apart, each with its text."""
    step = round_step(least_step)
    places = range(math.ceil(low / step - _ROUNDING), math.floor(high / step + _ROUNDING) + 1)
    return [(k * step, number_text(k * step, step)) for k in places[:_MOST_TICKS]]


def number_text(value: float, resolution: float) -> str:
    """Write a value with the digits that the resolution warrants, and with a true minus sign."""
    last = math.floor(math.log10(resolution) + 1e-9)
    if -7 < last < 6 or value == 0:
        text = f"{value:z.{-last if -7 < last < 0 else 0}f}"
    else:
        text = f"{value:.{max(math.floor(math.log10(abs(value)) + 1e-9) - last, 0)}e}"
    return text.replace("-", "−")


def log_ticks(low: float, high: float, least_step: float) -> list[tuple[float, str]]:
    """As `ticks`, for an axis whose places are the logarithms of the user's values."""
    if high - low < _PLAIN_SPAN and max(-low, high) < _LAST_POWER:
        values = ticks(10**low, 10**high, _slope(high) * least_step)
        return [(math.log10(value), text) for value, text in values]
    for multiples in _MULTIPLES:
        if min(math.log10(b / a) for a, b in pairwise((*multiples, 10))) >= least_step:
            marks = (
                (power + math.log10(multiple), _round_text(multiple, power))
                for power in range(math.floor(low), math.ceil(high) + 1)
                for multiple in multiples
            )
            return [
                (place, text)
                for place, text in marks
                if low - _ROUNDING <= place <= high + _ROUNDING
            ]
    powers = ticks(low, high, round_step(max(least_step, 1)))
    return [(power, _round_text(1, round(power))) for power, _ in powers]


def place_text(place: float, resolution: float, is_log: bool) -> str:
    """Write the user's value at a place on an axis, with the digits that `resolution` warrants."""
    if not is_log:
        return number_text(place, resolution)
    if abs(place) > _LAST_POWER:
        return _round_text(1, round(place))
    return number_text(10**place, max(_slope(place) * min(resolution, 0.1), 1e-307))


def rounded_place(place: float, resolution: float) -> float:
    """Round a place on a log axis, so that its value has the digits that `resolution` warrants."""
    if abs(place) > _LAST_POWER:
        return place
    digits = max(math.ceil(-math.log10(resolution)), 0)
    return math.log10(float(f"{10**place:.{digits}e}"))


def _slope(place: float) -> float:
    """Return how many of the user's units one unit of a log axis spans at this place."""
    return 10**place * math.log(10)


def _round_text(multiple: int, power: int) -> str:
    if power in _PLAIN_POWERS:
        return number_text(multiple * 10.0**power, 10.0**power)
    return f"{multiple}e{power}".replace("-", "−")


def axis_titles(document: Document) -> tuple[str, str] | None:
    """Return the titles across and up, or None if the columns have no names of their own."""
    across, up, _ = document.columns
    plane = document.plane
    if plane is None:
        return None if (across, up) == ("x", "y") else (across, up)
    titles = map(tr, plane.titles) if plane.is_mixed else plane.titles  # or they are the user's
    named = zip(titles, plane.log_axes, strict=True)
    across, up = (tr("{name} (log scale)", name=name) if is_log else name for name, is_log in named)
    moves = (plane.weights, *plane.steps.values())
    return across, up if any(np.nan_to_num(each[:, 1]).any() for each in moves) else ""


def names_in(document: Document) -> list[str]:
    """List the user's words that a picture may show: the names of the axes and of the classes."""
    return [*(axis_titles(document) or ()), *(info.name for info in document.classes)]
