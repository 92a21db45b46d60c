"""Room for the key inside a plot, where it covers no point."""

from dataclasses import replace
from itertools import product

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize

from svmgui.drawing.figure import Figure
from svmgui.drawing.paper.sheet import KEY_PADDING
from svmgui.picture.viewport import Box
from svmgui.runtime.language import refused

_INSET = 5  # from the plot's edges
_CLEARANCE = 8  # from a point's middle
_WIDENINGS = np.arange(1, 2.6, 0.05)
_SIDES = tuple(product((1, -1), repeat=2))  # 1 is right, and top


def with_key_corner(figure: Figure, key: QSize) -> tuple[Figure, QPoint]:
    """The figure with a corner kept free, and where the key starts in it.

    If every corner has points, the view widens until one has none. Limits never widen.
    """
    view = figure.viewport.box()
    places = np.vstack([figure.document.all_places, *([figure.probe] if figure.probe else [])])
    size = key.grownBy(KEY_PADDING)
    plot = figure.plot
    for factor, (across, up) in product([1.0] if figure.stretched else _WIDENINGS, _SIDES):
        left = plot.width() - _INSET - size.width() if across > 0 else _INSET
        top = _INSET if up > 0 else plot.height() - _INSET - size.height()
        frame = QRect(QPoint(left, top), size)
        box = Box(
            view.x + across * (factor - 1) * view.width / 2,
            view.y + up * (factor - 1) * view.height / 2,
            factor * view.width,
            factor * view.height,
        )
        wider = replace(figure, box=box)
        x, y = wider.viewport.to_pixels(places)
        beside = np.abs(x - frame.center().x()) > size.width() / 2 + _CLEARANCE
        beyond = np.abs(y - frame.center().y()) > size.height() / 2 + _CLEARANCE
        if min(left, top) >= 0 and (beside | beyond).all():
            grid = np.mgrid[left : frame.right() : _CLEARANCE, top : frame.bottom() : _CLEARANCE]
            start = (frame - KEY_PADDING).topLeft() + plot.topLeft()
            return replace(wider, covered=grid.reshape(2, -1).astype(float)), start
    raise refused(
        "The key would cover points in every corner. Choose wider limits, a smaller font "
        "or another place for the key."
    )
