"""Figures as files: PNG, SVG and PDF, on white paper, with the classes in the key."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from svmgui.analysis.formula import COORDINATES
from svmgui.document.duels import duel_document
from svmgui.document.fit import Fit, fit_document
from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.evaluation.validation import Validation, cross_validate
from svmgui.features import DRAWINGS, TRIANGLE_DRAWING, load
from svmgui.plot.backdrop import Order
from svmgui.plot.figure import Figure
from svmgui.plot.key import class_entries
from svmgui.plot.page import AS_ON_SCREEN, USUAL_COMPARISON, USUAL_FIGURE, USUAL_TRIANGLE, Page
from svmgui.plot.paper.files import PICTURE_FORMATS, Drawing, as_image, picture_bytes
from svmgui.plot.paper.sheet import (
    Content,
    PageLayout,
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
    validation: Validation | None = None,
) -> Drawing:
    """Prepare the picture of a project's view. This is slow, but drawing the result is quick.

    `size` is the page's, in points. Without a `fit`, the document is fitted. A preview gives a low
    `ratio`, for coarser regions. `setting` is the one to vary, in a view that compares. With a
    `validation`, the triangle of duels shows their held-out errors.

    If a duel is open, the `fit` may be of that duel or of them all.
    """
    document = project.document
    look = project.look or Look()
    if look.duel:
        fit = fit.of_duel(look.duel) if fit and fit.document.has_duels else fit
        document = fit.document if fit else duel_document(document, look.duel)
    box = Box(*project.box) if project.box else box_around(document.all_places, document.scaling)
    if look.view in DRAWINGS:
        draw = load(DRAWINGS[look.view])
        project = project._replace(document=document, look=look, box=box)
        return draw(project, size, watch, page, ratio, setting)
    fit = fit or fit_document(document, watch)
    if look.view == "probability":
        fit = fit.calibrated(watch)
    if document.has_duels:
        return load(TRIANGLE_DRAWING)(fit, look, validation, size, watch, page, ratio)
    return _figure_drawing(fit, look, box, project.probe, size, watch, page, ratio)


def is_triangle(project: Project) -> bool:
    """Say whether the project's picture is of all its duels, each on a plane of its own."""
    look = project.look or Look()
    return project.document.has_duels and not look.duel and look.view not in DRAWINGS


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

    expected = class_entries(document)
    return page_drawing(page, size, _LEAST_FIGURE, bare.plot.left(), expected, fill)


def thumbnail(
    fit: Fit, look: Look, box: Box, theme: Theme, size: QSize, ratio: float, watch: Watch
) -> QImage:
    """Draw the regions, and a few hundred of the points that they were learnt from."""
    document = fit.document
    blank = Figure(document, box, theme, size.width(), size.height(), "bare")
    scene = scene_of(fit, blank.viewport, look, theme.paper, theme.ink, watch, ratio, marked=False)
    backdrop = Order(blank.viewport, look, theme, ratio).frame(fit, scene.with_boundary_alone())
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
    usual = USUAL_COMPARISON if project.look and project.look.view in DRAWINGS else USUAL_FIGURE
    validation = None
    if is_triangle(project):
        usual = USUAL_TRIANGLE
        if fit and fit.data:
            with suppress(SvmguiError):  # too few rows to hold any out
                validation = cross_validate(fit.data, fit.model.settings, watch)
    paper = QSize(*(size or page.points or usual))
    drawing = project_drawing(project, paper, watch, fit, page, None, setting, validation)
    return picture_bytes(drawing, paper, extension, page.dpi)
