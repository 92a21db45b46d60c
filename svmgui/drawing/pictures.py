"""Figures as files: PNG, SVG and PDF, on white paper, with the classes in the key."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from svmgui.document.fit import Fit, fit_document
from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.drawing.backdrop import Order
from svmgui.drawing.comparison import comparison_drawing
from svmgui.drawing.figure import Figure
from svmgui.drawing.picture_files import PICTURE_FORMATS, RATIO, Drawing, as_image, picture_bytes
from svmgui.drawing.sheet import Probe, scaled, sheet_for
from svmgui.drawing.theme import LIGHT, Theme
from svmgui.picture.scene import scene_of
from svmgui.picture.viewport import Box, box_around
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

__all__ = [
    "PICTURE_FORMATS",
    "Drawing",
    "as_image",
    "comparison_drawing",
    "figure_drawing",
    "picture_bytes",
    "plot_bytes",
    "thumbnail",
]

_THUMBNAIL_POINTS = 300
_SHORTEST_SIDE = 200
_LONGEST_SIDE = 4000
_USUAL_FIGURE = QSize(720, 580)
_USUAL_COMPARISON = QSize(1080, 700)
# A smaller page gets a scaled-down drawing of this size, since its texts would not fit.
_LEAST_FIGURE = QSize(400, 330)


def figure_drawing(
    fit: Fit, look: Look, box: Box, size: QSize, watch: Watch, probe: Probe = None
) -> Drawing:
    """Does the slow part, so call it in a worker. Drawing the result is quick."""
    if look.view == "probability":
        fit = fit.calibrated(watch)
    sheet = sheet_for(fit.document, size, _LEAST_FIGURE)
    blank = Figure(fit.document, box, LIGHT, sheet.width(), sheet.height(), "legend", probe=probe)
    backdrop = Order(blank.viewport, look, LIGHT, RATIO, vector=True).paint(fit, watch)
    figure = replace(blank, backdrop=backdrop, zoomable=False)
    return scaled(lambda painter: figure.draw(painter, None), sheet, size)


def thumbnail(
    fit: Fit, look: Look, box: Box, theme: Theme, size: QSize, ratio: float, watch: Watch
) -> QImage:
    """Regions, and a few hundred of the points that they were learnt from."""
    document = fit.document
    blank = Figure(document, box, theme, size.width(), size.height(), "bare")
    scene = scene_of(fit, blank.viewport, look, theme.paper, theme.ink, watch, ratio, marked=False)
    scene.picture.lines.update(
        {(stroke, colour): [] for stroke, colour in scene.picture.lines if stroke != "boundary"}
    )
    backdrop = Order(blank.viewport, look, theme, ratio).frame(fit, scene)
    rows = np.flatnonzero(~np.isin(document.labels, list(scene.faded)))
    rows = rows[:: len(rows) // _THUMBNAIL_POINTS + 1]
    few = replace(
        document, X=document.X[rows], labels=document.labels[rows], test=document.test[rows]
    )
    figure = replace(blank, document=few, backdrop=backdrop)
    return as_image(lambda painter: figure.draw(painter, None), size, ratio)


def plot_bytes(
    project: Project,
    extension: str,
    size: list[int] | None,
    setting: str | None,
    watch: Watch,
    fit: Fit | None = None,
) -> bytes:
    """The whole job, for a process that has no window. Without a `fit`, it makes one."""
    if extension not in PICTURE_FORMATS:
        raise SvmguiError(f"A picture's name must end in one of {', '.join(PICTURE_FORMATS)}.")
    if size and not _SHORTEST_SIDE <= min(size) <= max(size) <= _LONGEST_SIDE:
        raise SvmguiError(
            f"A picture's width and height must be from {_SHORTEST_SIDE} to {_LONGEST_SIDE}."
        )
    if QApplication.instance() is None:
        QApplication(["svmgui"])  # fonts need one
    document = project.document
    look = project.look or Look()
    box = Box(*project.box) if project.box else box_around(document.all_places, document.scaling)
    usual = _USUAL_COMPARISON if look.view == "compare" else _USUAL_FIGURE
    page = QSize(*size) if size else usual
    if look.view == "compare":
        drawing = comparison_drawing(document, setting, look, box, page, watch)
    else:
        drawing = figure_drawing(fit or fit_document(document, watch), look, box, page, watch)
    return picture_bytes(drawing, page, extension)
