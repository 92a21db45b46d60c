"""Signed values as colours, for the Gram matrix and a bump."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from svmgui.drawing.basics.memory import image_over
from svmgui.picture.key_entries import Ramp
from svmgui.picture.palette import blend
from svmgui.runtime.arrays import Floats, Ints


def short_number(value: float) -> str:
    """Three digits, with a true minus sign."""
    text = f"{value:,.0f}" if 999 < abs(value) < 1e6 else f"{value:z.3g}"
    return text.replace("-", "−")


class Heat:
    """The paper's colour at 0, deepening in `steps` to each sign's own at the largest value."""

    def __init__(
        self,
        values: Floats,
        negative: str,
        paper: str,
        positive: str,
        steps: int,
        power: float = 1.0,
    ) -> None:
        """A `power` below 1 brings out the small values."""
        self._values = np.where(np.isfinite(values), values, 0.0)
        sizes = np.abs(self._values)
        shares = np.rint(np.sign(self._values) * (sizes / (sizes.max() or 1.0)) ** power * steps)
        self._shades: Ints = shares.astype(np.int64) + steps
        self._colours = [
            blend(paper, positive if step > 0 else negative, abs(step) / steps)
            for step in range(-steps, steps + 1)
        ]

    def image(self) -> QImage:
        """A pixel for each value."""
        table = np.array([QColor(colour).rgb() for colour in self._colours], np.uint32)
        pixels = table[self._shades]
        return image_over(pixels, QImage.Format.Format_RGB32).copy()

    def ramp(self, title: str) -> Ramp:
        """For the key: the colours that are in use."""
        ends = np.array([self._values.min(), self._values.max()])
        low, high = np.where(np.abs(ends) < 1e-3 * np.abs(ends).max(), 0.0, ends)
        return Ramp(
            text=title,
            low=short_number(low),
            high=short_number(high),
            colours=tuple(self._colours[self._shades.min() : self._shades.max() + 1]),
        )
