"""Rows that have no label, each in the shape and colour of its predicted class."""

import numpy as np
from PySide6.QtGui import QPainter

from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.drawing.basics.markers import stamp, unlabelled_marker
from svmgui.drawing.basics.theme import Theme
from svmgui.formats.models.predictions import NO_CLASS
from svmgui.runtime.arrays import Flags, Floats

_ROOM = 3  # pixels: of a class's marks that fall in one such square, one is drawn
_MOST_AT_FULL_SIZE = 300
_SMALLEST_RADIUS = 1.6


def draw_unlabelled(
    painter: QPainter,
    document: Document,
    fit: Fit | None,
    in_view: tuple[Floats, Flags],
    radius: float,
    theme: Theme,
    ratio: float | None,
) -> None:
    """`in_view` is their pixels and which rows those are. They are grey until `fit` knows them."""
    pixels, shown = in_view
    classes = np.full(pixels.shape[1], NO_CLASS)
    infos = {NO_CLASS: ClassInfo("", 0, theme.muted)}
    if fit and fit.classified and fit.document.unlabelled is document.unlabelled:
        classes = fit.classified.classes[shown]
        infos |= dict(enumerate(fit.infos))
    if len(classes) > _MOST_AT_FULL_SIZE:
        shrinking = (_MOST_AT_FULL_SIZE / len(classes)) ** 0.25
        radius = round(max(radius * shrinking, _SMALLEST_RADIUS), 1)
    for k, info in infos.items():
        if (own := pixels.compress(classes == k, axis=1)).size:
            places = _one_to_a_square(own)
            for symbol in unlabelled_marker(info, radius, theme):
                stamp(painter, symbol, places, ratio)


def _one_to_a_square(pixels: Floats) -> Floats:
    """The first of the (2, n) pixels in each square that has any. It needs no sorting."""
    across, down = pixels.astype(np.int32) // _ROOM
    squares = across * (down.max() + 1) + down
    first = np.full(squares.max() + 1, len(squares))
    np.minimum.at(first, squares, np.arange(len(squares)))
    return pixels.take(first[first < len(squares)], axis=1)
