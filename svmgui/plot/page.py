"""What a user chooses about an exported picture, in the window, a command or a program."""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from svmgui.core.scaling import Scaling
from svmgui.plot.viewport import Box, place_text
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused

MM_PER_POINT = 25.4 / 72
KEY_PLACES = {
    "below": later("Below"),
    "right": later("On the right"),
    "inside": later("In a corner"),
    "none": later("None"),
}
PRINT_DPI = 300
USUAL_FIGURE = (720, 580)  # points, where no size is given
USUAL_COMPARISON = (1080, 700)
USUAL_TRIANGLE = (900, 760)
_FINE_DPI = 600
_LONGEST_FINE = 200  # mm: a larger PNG has PRINT_DPI
_SIDES = (30, 500)  # mm
_FONT_SIZES = (4, 48)
_LONGEST_TITLE = 500


class Preset(NamedTuple):
    """A usual size, with the type that suits it."""

    title: str
    mm: tuple[float, float] | None
    font_size: float | None


PRESETS = {
    "screen": Preset(later("As on screen"), None, None),
    "slide": Preset(later("Slide, 16:9"), (338.7, 190.5), 18),
    "column": Preset(later("Journal column"), (85, 80), 8),
    "full": Preset(later("Journal, full width"), (175, 120), 9),
}


class Page(NamedTuple):
    """The choices for a picture. The defaults match the screen, and `page_of` checks a user's."""

    mm: tuple[float, float] | None = None  # width and height
    font_size: float | None = None  # of the ticks and the key, in points; None is 11, or what fits
    title: str = ""
    limits: tuple[float, float, float, float] | None = None  # x0, x1, y0, y1 in the user's units
    key: str = "below"  # one of KEY_PLACES
    grey: bool = False

    @property
    def points(self) -> tuple[int, int] | None:
        """The size in whole points, which is how Qt sizes a PDF or an SVG."""
        if self.mm is None:
            return None
        width, height = self.mm
        return round(width / MM_PER_POINT), round(height / MM_PER_POINT)

    @property
    def dpi(self) -> int | None:
        """The resolution of a PNG, or None if the picture is meant for a screen."""
        if self.mm is None:
            return None
        return _FINE_DPI if max(self.mm) <= _LONGEST_FINE else PRINT_DPI

    def box(self, log_axes: tuple[bool, bool], scaling: Scaling) -> Box | None:
        """Return the limits, if any, as a box on the plane, where a log axis holds logarithms."""
        if self.limits is None:
            return None
        x0, x1, y0, y1 = self.limits
        x, width = _span(x0, x1, log_axes[0], scaling.mean[0], scaling.scale[0])
        y, height = _span(y0, y1, log_axes[1], scaling.mean[1], scaling.scale[1])
        return Box(x, y, width, height)


AS_ON_SCREEN = Page()


def page_of(
    preset: Any = None,
    mm: Any = None,
    font_size: Any = None,
    title: Any = "",
    limits: Any = None,
    key: Any = "below",
    grey: Any = False,
) -> Page:
    """Make a Page of a user's values, or refuse them. `mm` and `font_size` override the preset."""
    if preset not in (None, *PRESETS):
        raise SvmguiError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    if key not in tuple(KEY_PLACES):
        raise SvmguiError(f"The key's place must be one of {', '.join(KEY_PLACES)}, not {key!r}.")
    if not isinstance(title, str) or len(title) > _LONGEST_TITLE:
        raise refused("The title must be a text of at most {most} characters.", most=_LONGEST_TITLE)
    usual = PRESETS[preset or "screen"]
    return Page(
        usual.mm if mm is None else _checked_mm(mm),
        usual.font_size if font_size is None else _checked_font_size(font_size),
        title.strip(),
        None if limits is None else _checked_limits(limits),
        key,
        bool(grey),
    )


def limit_texts(box: Box, log_axes: tuple[bool, bool]) -> list[str]:
    """Write a box's edges as limits, in the user's units and with few digits."""
    spans = zip(box.centre, (box.width, box.height), log_axes, strict=True)
    return [
        place_text(middle + side * length / 2, length / 20, is_log)
        for middle, length, is_log in spans
        for side in (-1, 1)
    ]


def _numbers(values: Any) -> list[float]:
    """Return the values as floats, or no values unless all are finite numbers."""
    given = list(values) if np.iterable(values) else []
    are_numbers = all(isinstance(value, Real) and math.isfinite(value) for value in given)
    return [float(value) for value in given] if are_numbers else []


def _checked_mm(mm: Any) -> tuple[float, float]:
    least, most = _SIDES
    match _numbers(mm):
        case [width, height] if least <= width <= most and least <= height <= most:
            return width, height
    raise refused(
        "The width and the height must be numbers from {least} to {most} mm.",
        least=least,
        most=most,
    )


def _checked_font_size(font_size: Any) -> float:
    least, most = _FONT_SIZES
    if isinstance(font_size, Real) and least <= float(font_size) <= most:
        return float(font_size)
    raise refused(
        "The font size must be a number from {least} to {most} points.", least=least, most=most
    )


def _checked_limits(limits: Any) -> tuple[float, float, float, float]:
    match _numbers(limits):
        case [x0, x1, y0, y1] if x0 < x1 and y0 < y1:
            return x0, x1, y0, y1
        case [_, _, _, _]:
            raise refused("Each axis's first limit must be less than its second.")
    raise refused("The limits must be four finite numbers: two for x, and then two for y.")


def _span(low: float, high: float, is_log: bool, mean: float, scale: float) -> tuple[float, float]:
    """Return the middle and the length of one axis's limits."""
    if is_log:
        if low <= 0:
            raise refused("The limits of a log axis must be above 0, and {low:g} is not.", low=low)
        low = math.log10(low)
        high = math.log10(high)
    middle = low / 2 + high / 2
    length = high - low
    if length < max(1e-11 * abs(middle), 1e-9 * scale):
        raise refused("The limits are too close together to draw.")
    if length + abs(middle - mean) > 1e12 * scale:
        raise refused("The limits are too far from the points to draw.")
    return middle, length
