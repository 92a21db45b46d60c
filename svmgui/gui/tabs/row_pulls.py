"""On mixed axes, the Explain tab's rows on why a point of the table is where it is."""

from functools import partial

import numpy as np

from svmgui.analysis.explanation import signed
from svmgui.analysis.pulls import Pull, row_pulls
from svmgui.document.document import Document
from svmgui.gui.widgets.figures.sheet import Pen, Row, heading_row
from svmgui.runtime.language import tr

_VALUE_END = 0.58  # as shares of the width
_ACROSS_END = 0.79


def row_near(document: Document, point: tuple[float, float], reach: float) -> int | None:
    """The nearest point on mixed axes, if it is within `reach` scaled units."""
    if not document.has_mixed_axes or document.features is None or not len(document.X):
        return None
    distances = np.hypot(*((document.X - point) / document.scaling.scale).T)
    return int(distances.argmin()) if distances.min() <= reach else None


def pull_rows(document: Document, index: int) -> list[Row]:
    """The columns that move this point most: each one's value, and its push along each axis."""
    assert document.plane is not None
    values = document.rows[index]

    def draw_titles(pen: Pen) -> None:
        for end, title in (
            (_VALUE_END, tr("value")),
            (_ACROSS_END, tr("axis 1")),
            (1, tr("axis 2")),
        ):
            pen.text(end * pen.width, title, pen.theme.muted, right=True)

    def draw(pull: Pull, pen: Pen) -> None:
        pen.text(0, pull.name, room=0.38 * pen.width)
        pen.text(_VALUE_END * pen.width, f"{values[pull.column]:.4g}".replace("-", "−"), right=True)
        pen.text(_ACROSS_END * pen.width, signed(round(pull.across, 2)), right=True)
        pen.text(pen.width, signed(round(pull.up, 2)), right=True)

    return [
        heading_row((0, tr("What puts {row} here", row=document.row_title(index)))),
        Row(draw_titles),
        *(Row(partial(draw, pull)) for pull in row_pulls(document.plane, values, document.scaling)),
    ]
