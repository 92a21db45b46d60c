"""Hand NumPy's arrays to Qt with no loop in Python. All use of raw pointers is here."""

import numpy as np
import shiboken6
from PySide6.QtGui import QImage, QPainter, QPixmap, QPolygonF

from svmgui.runtime.arrays import Floats, Ints

# QPainter.PixmapFragment, as it lies in memory.
_FRAGMENT = np.dtype(
    [
        ("centre", np.float64, 2),
        ("source", np.float64, 4),  # left, top, width, height
        ("scale", np.float64, 2),
        ("rotation", np.float64),
        ("opacity", np.float64),
    ]
)


def polygon(points: Floats) -> QPolygonF:
    """A copy of (2, n) coordinates."""
    result = QPolygonF()
    if points.size:
        result.resize(points.shape[1])
        size = points.size * np.dtype(np.float64).itemsize
        memory = shiboken6.Shiboken.VoidPtr(result.data(), size, True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points.T  # type: ignore[call-overload]
    return result


def draw_sprites(painter: QPainter, sprite: QPixmap, centres: Floats, scale: float) -> None:
    """The whole sprite at each of the (2, n) centres, in one call."""
    if not centres.size:
        return
    fragments = np.zeros(centres.shape[1], _FRAGMENT)
    fragments["centre"] = centres.T
    fragments["source"] = (0, 0, sprite.width(), sprite.height())
    fragments["scale"] = scale
    fragments["opacity"] = 1
    first = shiboken6.Shiboken.wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    painter.drawPixmapFragments(first, len(fragments), sprite)  # type: ignore[arg-type]


def image_over(pixels: Ints, form: QImage.Format) -> QImage:
    """An image that shares the memory of contiguous 32-bit pixels, which must outlive it."""
    height, width = pixels.shape
    return QImage(pixels.data, width, height, form)
