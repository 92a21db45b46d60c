"""Figures as files: PNG, SVG and PDF, on white paper, with the classes in the key."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from svmgui.analysis.evaluation.comparison import contend, subjects_for, validated, values_of
from svmgui.analysis.evaluation.sweeps import SWEEPS
from svmgui.document.document import Document
from svmgui.document.fit import Fit, fit_document, fit_of
from svmgui.document.layers import is_solution_hidden
from svmgui.document.look import Look
from svmgui.document.project import Project
from svmgui.drawing import key
from svmgui.drawing.backdrop import Order
from svmgui.drawing.figure import Figure
from svmgui.drawing.text import draw_text
from svmgui.drawing.theme import LIGHT, Theme
from svmgui.drawing.tiles import (
    DISAGREEMENT,
    TileGrid,
    draw_answer,
    summary_font,
    tile_grid,
    title_font,
)
from svmgui.picture.disagreement import disagreement_scene, share_of
from svmgui.picture.key_entries import KeyEntry, Mark
from svmgui.picture.scene import scene_of
from svmgui.picture.viewport import Box, box_around
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

PICTURE_FORMATS = {
    ".png": ("PNG", "An image at twice the screen's size, for slides and web pages."),
    ".svg": ("SVG", "Lines, points and text as shapes that a drawing program can edit."),
    ".pdf": ("PDF", "Lines, points and text as shapes, for LaTeX and print."),
}
_RATIO = 2.0
_MARGIN = 12
_THUMBNAIL_POINTS = 300
_SHORTEST_SIDE = 200
_LONGEST_SIDE = 4000
_USUAL_FIGURE = QSize(720, 580)
_USUAL_COMPARISON = QSize(1080, 700)
# A smaller page gets a scaled-down drawing of this size, since its texts would not fit.
_LEAST_FIGURE = QSize(400, 330)
_LEAST_COMPARISON = QSize(780, 520)
# XML has no way to write these. Unicode has a picture for each control character.
_NOT_XML = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_NOT_XML |= {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}

Drawing = Callable[[QPainter], None]
Probe = tuple[float, float] | None


def figure_drawing(
    fit: Fit, look: Look, box: Box, size: QSize, watch: Watch, probe: Probe = None
) -> Drawing:
    """Does the slow part, so call it in a worker. Drawing the result is quick."""
    if look.view == "probability":
        fit = fit.calibrated(watch)
    sheet = _sheet(fit.document, size, _LEAST_FIGURE)
    blank = Figure(fit.document, box, LIGHT, sheet.width(), sheet.height(), "legend", probe=probe)
    backdrop = Order(blank.viewport, look, LIGHT, _RATIO, vector=True).paint(fit, watch)
    figure = replace(blank, backdrop=backdrop, zoomable=False)
    return _scaled(lambda painter: figure.draw(painter, None), sheet, size)


def comparison_drawing(
    document: Document,
    setting: str | None,
    look: Look,
    box: Box,
    size: QSize,
    watch: Watch,
    probe: Probe = None,
) -> Drawing:
    """A plot for each value of the setting, or of the usual one. Unless they are a sweep, a last
    plot shows where they disagree. Call it in a worker.
    """
    if document.training is None:
        raise SvmguiError("Comparing needs training points of at least two classes.")
    if is_solution_hidden(document, look):
        raise SvmguiError("The solution is hidden, and a comparison would give it away.")
    data = document.training.data
    settings = document.training.settings
    setting = setting or subjects_for(settings, len(data.classes))[0]
    values = values_of(data, settings, setting, watch)
    is_sweep = setting in SWEEPS
    sheet = _sheet(document, size, _LEAST_COMPARISON)
    width = sheet.width() - 2 * _MARGIN
    key_rows = key.rows_needed(key.class_entries(document), width) + key.reserved_rows(
        width, bool(document.unlabelled)
    )
    key_top = sheet.height() - key_rows * key.ROW - _MARGIN // 2
    titles = [*values.values()] if is_sweep else [*values.values(), DISAGREEMENT]
    grid = tile_grid(titles, QSize(width, key_top - _MARGIN - _MARGIN // 2), is_sweep=is_sweep)
    plot = grid.plot
    blank = Figure(
        document, box, LIGHT, plot.width(), plot.height(), "bare", probe=probe, zoomable=False
    )
    regions = look.plain()
    order = Order(blank.viewport, regions, LIGHT, _RATIO, vector=True)
    tiles = []
    painted = []
    for value in values:
        contender = contend(data, settings, setting, value, watch)
        contender = validated(contender, data, watch)
        if contender.model is None:
            tiles.append(_Tile(contender.title, None, contender.refusal))
            continue
        backdrop = order.paint(fit_of(document, contender.model, watch), watch)
        painted.append(backdrop)
        answer = f"→ {backdrop.fit.answer(probe)}" if probe else ""
        summary = grid.fitting(contender.facts())
        tiles.append(_Tile(contender.title, replace(blank, backdrop=backdrop), summary, answer))
    entries = _joint_key([tile.figure for tile in tiles if tile.figure])
    if painted and not is_sweep:
        scene = disagreement_scene([backdrop.scene for backdrop in painted], LIGHT.paper, LIGHT.ink)
        figure = replace(blank, backdrop=order.frame(painted[0].fit, scene))
        share = share_of(scene)
        tiles.append(_Tile(DISAGREEMENT, figure, share.text, shade=share.colour))

    def draw(painter: QPainter) -> None:
        for index, tile in enumerate(tiles):
            painter.save()
            painter.translate(grid.cell(index).topLeft() + QPoint(_MARGIN, _MARGIN))
            tile.draw(painter, grid)
            painter.restore()
        key.draw_key(painter, QRectF(_MARGIN, key_top, width, key_rows * key.ROW), entries, LIGHT)

    return _scaled(draw, sheet, size)


class _Tile(NamedTuple):
    """One plot of a comparison."""

    title: str
    figure: Figure | None  # None if there is no model; the summary then says why
    summary: str
    answer: str = ""
    shade: str = ""  # the colour that the summary speaks of

    def draw(self, painter: QPainter, grid: TileGrid) -> None:
        painter.setPen(QColor(LIGHT.ink))
        draw_text(painter, grid.title, self.title, title_font(grid.scale, bold=True))
        area = grid.summary if self.figure else grid.refusal
        if self.shade:
            painter.fillRect(grid.swatch, QColor(self.shade))
            area = grid.beside_swatch
        painter.setPen(QColor(LIGHT.muted))
        draw_text(painter, area, self.summary, summary_font(grid.scale))
        if self.figure:
            painter.translate(grid.plot.topLeft())
            self.figure.draw(painter, None)
            draw_answer(painter, self.figure.plot, self.answer, grid.scale, LIGHT)


def _joint_key(figures: list[Figure]) -> list[KeyEntry]:
    """All that is in any of the figures. A mark that has several meanings is listed once."""
    classes = dict.fromkeys(entry for figure in figures for entry in figure.class_entries())
    marks: dict[str, Mark] = {}
    for entry in dict.fromkeys(entry for figure in figures for entry in figure.mark_entries()):
        if isinstance(entry, Mark):
            known = marks.get(entry.kind)
            marks[entry.kind] = Mark(entry.kind, f"{known.text}; {entry.text}") if known else entry
    return [*classes, *marks.values()]


def _sheet(document: Document, page: QSize, least: QSize) -> QSize:
    """The page's shape, at a size that has room for the texts and leaves most to the plots."""
    sheet = page * max(1, least.width() / page.width(), least.height() / page.height())
    classes = key.class_entries(document)
    while key.rows_needed(classes, 0.8 * sheet.width()) * key.ROW > sheet.height() / 4:
        sheet = sheet * 1.1
    return sheet


def _scaled(drawing: Drawing, sheet: QSize, page: QSize) -> Drawing:
    def draw(painter: QPainter) -> None:
        painter.scale(page.width() / sheet.width(), page.height() / sheet.height())
        drawing(painter)

    return draw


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


def as_image(drawing: Drawing, size: QSize, ratio: float = _RATIO) -> QImage:
    """On white paper, with `ratio` pixels to a point."""
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        drawing(painter)
    return image


def picture_bytes(drawing: Drawing, size: QSize, extension: str) -> bytes:
    """`size` is in points, of 1/72 inch. A PNG has two pixels to a point."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if extension == ".png":
        as_image(drawing, size).save(buffer, "PNG")  # type: ignore[call-overload]
    elif extension == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the first with clipping
        svg.setOutputDevice(buffer)
        svg.setSize(size)
        svg.setViewBox(QRect(0, 0, size.width(), size.height()))
        svg.setDescription("")
        _draw_page(svg, drawing, size)
    elif extension == ".pdf":
        pdf = QPdfWriter(buffer)
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(QSizeF(size), QPageSize.Unit.Point, "", exactly))
        pdf.setPageMargins(QMarginsF())
        _draw_page(pdf, drawing, size)
    else:
        raise NotImplementedError(f"no writer for {extension}")
    content = bytes(buffer.data().data())
    return _portable(content) if extension == ".svg" else content


def _draw_page(device: QSvgGenerator | QPdfWriter, drawing: Drawing, size: QSize) -> None:
    device.setTitle("svmgui")
    device.setResolution(72)
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(0, 0, size.width(), size.height(), QColor(LIGHT.paper))
        drawing(painter)


def _portable(svg: bytes) -> bytes:
    """Qt writes any character as it is, and names a font that only this computer may know."""
    text = svg.decode().translate(_NOT_XML)
    return re.sub(r'font-family="[^"]*"', 'font-family="sans-serif"', text).encode()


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
