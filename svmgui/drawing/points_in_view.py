"""Which of a document's points a viewport shows, kept from one frame to the next."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.drawing.basics.markers import dots, marker
from svmgui.drawing.basics.theme import Theme
from svmgui.picture.viewport import Viewport
from svmgui.runtime.arrays import Flags, Floats


def in_view(pixels: Floats, viewport: Viewport) -> Flags:
    """Which of the (2, n) pixels are on the plot."""
    x, y = pixels
    return (x >= 0) & (x <= viewport.width) & (y >= 0) & (y <= viewport.height)


@lru_cache(2)
def placed(document: Document, viewport: Viewport) -> tuple[Floats, Flags]:
    """The pixels of the points that are in view, and which those are."""
    pixels = viewport.to_pixels(document.X)
    shown = in_view(pixels, viewport)
    return pixels.compress(shown, axis=1), shown


@lru_cache(2)
def classes_in_view(document: Document, viewport: Viewport) -> set[ClassInfo]:
    """Those that have a point on the plot."""
    _, shown = placed(document, viewport)
    return {document.classes[k] for k in np.flatnonzero(np.bincount(document.labels[shown]))}


@lru_cache(2)
def dot_image(
    document: Document, viewport: Viewport, theme: Theme, faded: frozenset[int]
) -> QImage:
    """A dot for each point, for when they are too many for markers."""
    pixels, shown = placed(document, viewport)
    symbols = [marker(info, 1, theme, faded=k in faded) for k, info in enumerate(document.classes)]
    colours = np.array([QColor(each.fill or "").rgba() for each in symbols], np.uint32)
    roomy = pixels.shape[1] * 6 < viewport.width * viewport.height
    return dots(pixels, colours[document.labels[shown]], viewport.width, viewport.height, 1 + roomy)
