"""Figures as files: PNG, SVG and PDF, on white paper, with the classes in the key."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from svmgui.analysis.formula import COORDINATES
from svmgui.document.fit import Fit, fit_document
from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.features import DRAWINGS, load
from svmgui.plot.backdrop import Order
from svmgui.plot.figure import Figure
from svmgui.plot.page import AS_ON_SCREEN, Page
from svmgui.plot.paper.files import PICTURE_FORMATS, Drawing, as_image, picture_bytes
from svmgui.plot.paper.sheet import (
    Content,
    PageLayout,
    expected_entries,
    page_drawing,
    with_key_corner,
)
from svmgui.plot.scene import scene_of
from svmgui.plot.text import check_letters, load_fonts
from svmgui.plot.theme import LIGHT, Theme
from svmgui.plot.viewport import Box, axis_titles, box_around
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_THUMBNAIL_POINTS = 300
_SHORTEST_SIDE = 200
_LONGEST_SIDE = 4000
_USUAL_FIGURE = QSize(720, 580)
_USUAL_COMPARISON = QSize(1080, 700)
# A smaller page gets a scaled-down drawing of this size, since its texts would not fit.
_LEAST_FIGURE = QSize(400, 330)


def project_drawing(
    project: Project,
    size: QSize,
    watch: Watch,
    fit: Fit | None = None,
    page: Page = AS_ON_SCREEN,
    ratio: float | None = None,
    setting: str | None = None,
) -> Drawing:
    """Prepare the picture of a project's view. This is slow, but drawing the result is quick.

    `size` is the page's, in points. Without a `fit`, the document is fitted. A preview gives a low
    `ratio`, for coarser regions. `setting` is the one to vary, in a view that compares.
    """
    document = project.document
    look = project.look or Look()
    box = Box(*project.box) if project.box else box_around(document.all_places, document.scaling)
    if look.view in DRAWINGS:
        draw = load(DRAWINGS[look.view])
        return draw(project._replace(look=look, box=box), size, watch, page, ratio, setting)
    return _figure_drawing(
        fit or fit_document(document, watch), look, box, project.probe, size, watch, page, ratio
    )


def _figure_drawing(
    fit: Fit,
    look: Look,
    box: Box,
    probe: tuple[float, float] | None,
    size: QSize,
    watch: Watch,
    page: Page,
    ratio: float | None,
) -> Drawing:
    document = fit.document
    check_letters(*axis_titles(document) or ())
    limits = page.box(document.log_axes, document.scaling)
    if look.view == "probability":
        fit = fit.calibrated(watch)
    bare = Figure(document, limits or box, LIGHT, size.width(), size.height(), "axes")
    bare = replace(bare, probe=probe, zoomable=False, stretched=limits is not None)
    if page.mm:  # in print, no axis goes without a name
        bare = replace(bare, default_titles=COORDINATES)

    def fill(sheet: PageLayout) -> Content:
        blank = replace(
            bare, theme=sheet.theme, width=sheet.body.width(), height=sheet.body.height()
        )
        corner = None
        if page.key == "inside":
            blank, corner = with_key_corner(blank, sheet.key_area.size())
        order = Order(blank.viewport, look, sheet.theme, ratio or sheet.ratio, vector=True)
        figure = replace(blank, backdrop=order.paint(fit, watch))
        entries = [*figure.class_entries(), *figure.mark_entries()]
        return Content(lambda painter: figure.draw(painter, None), entries, corner)

    expected = expected_entries(document, page)
    return page_drawing(page, size, _LEAST_FIGURE, bare.plot.left(), expected, fill)


def thumbnail(
    fit: Fit, look: Look, box: Box, theme: Theme, size: QSize, ratio: float, watch: Watch
) -> QImage:
    """Draw the regions, and a few hundred of the points that they were learnt from."""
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
    page: Page = AS_ON_SCREEN,
) -> bytes:
    """Return a `project_drawing` as the content of a file, in a process with no window."""
    if extension not in PICTURE_FORMATS:
        raise SvmguiError(f"A picture's name must end in one of {', '.join(PICTURE_FORMATS)}.")
    if size and page.mm:
        raise SvmguiError("Give the size in points or in mm (which a preset does), but not both.")
    if size and not _SHORTEST_SIDE <= min(size) <= max(size) <= _LONGEST_SIDE:
        raise SvmguiError(
            f"A picture's width and height must be from {_SHORTEST_SIDE} to {_LONGEST_SIDE}."
        )
    load_fonts()
    usual = _USUAL_COMPARISON if project.look and project.look.view in DRAWINGS else _USUAL_FIGURE
    points = size or page.points
    paper = QSize(*points) if points else usual
    drawing = project_drawing(project, paper, watch, fit, page, setting=setting)
    return picture_bytes(drawing, paper, extension, page.dpi)
