"""The tooltip that says which row a point is."""

import html

import numpy as np
from PySide6.QtCore import QPointF

from svmgui.core.plane import shown_names
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.tables.points_files import feature_columns
from svmgui.formats.tables.rows import Cells
from svmgui.gui.widgets.plot import GRAB_DISTANCE
from svmgui.picture.viewport import Viewport
from svmgui.runtime.language import tr

_MOST_CELLS = 10
_LONGEST_TEXT = 40


def tip_at(document: Document, fit: Fit | None, viewport: Viewport, place: QPointF) -> str:
    """Qt's rich text for the nearest point. Empty if none is near, or it came from no table."""
    x, y = viewport.to_pixels(np.concatenate([document.X, document.unlabelled_places]))
    distances = np.hypot(x - place.x(), y - place.y())
    near = np.flatnonzero(distances < GRAB_DISTANCE)
    if not len(near):
        return ""
    row = int(near[distances[near].argmin()])
    if row >= len(document.X):
        return _of_unlabelled(document, fit, row - len(document.X))
    if not (document.cells and document.cells.title(row)):
        return ""
    about = document.classes[document.labels[row]].name
    if document.test[row]:
        about = tr("{name}, a test point", name=about)
    names, features = feature_columns(document)
    values = [
        (name, f"{value:.6g}")
        for name, value in zip(shown_names(tuple(names)), features[row], strict=True)
    ]
    return _tip(document.row_title(row), [about], _named_cells(document.cells, row) + values)


def _of_unlabelled(document: Document, fit: Fit | None, row: int) -> str:
    assert document.unlabelled is not None
    cells = document.unlabelled.cells
    about = [tr("no label")]
    if fit and fit.document is document and fit.classified:
        about = [tr("predicted {name}", name=fit.infos[fit.classified.classes[row]].name)]
        if far := fit.classified.placed.far_columns(row):
            about.append(tr("Far outside the training data in {columns}", columns=_short(far)))
    return _tip(cells.title(row) or tr("A row"), about, _named_cells(cells, row))


def _named_cells(cells: Cells, row: int) -> list[tuple[str, str]]:
    named = [(name, cells.cell(row, column).strip()) for column, name in enumerate(cells.names)]
    return [(name, cell) for name, cell in named if cell and name != cells.id_name]


def _tip(title: str, about: list[str], cells: list[tuple[str, str]]) -> str:
    rows = [
        f"<tr><td>{_plain(name)}&nbsp;&nbsp;</td><td>{_plain(cell)}</td></tr>"
        for name, cell in cells[:_MOST_CELLS]
    ]
    if len(cells) > _MOST_CELLS:
        more = tr("and {count:,} more", count=len(cells) - _MOST_CELLS)
        rows.append(f"<tr><td colspan=2>{more}</td></tr>")
    heading = f"<b>{_plain(title)}</b> · " + "<br>".join(map(html.escape, about))
    return f'<div style="white-space:pre">{heading}<table>{"".join(rows)}</table></div>'


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 1] + "…"


def _plain(text: str) -> str:
    return html.escape(_short(text))
