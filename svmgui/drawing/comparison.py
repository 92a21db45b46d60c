"""The Compare view as a picture."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, QSize
from PySide6.QtGui import QColor, QPainter

from svmgui.analysis.evaluation.comparison import contend, subjects_for, validated, values_of
from svmgui.analysis.evaluation.sweeps import SWEEPS
from svmgui.document.document import Document
from svmgui.document.fit import fit_of
from svmgui.document.look import Look
from svmgui.drawing import key
from svmgui.drawing.backdrop import Order
from svmgui.drawing.figure import Figure
from svmgui.drawing.picture_files import RATIO, Drawing
from svmgui.drawing.sheet import Probe, scaled, sheet_for
from svmgui.drawing.text import draw_text
from svmgui.drawing.theme import LIGHT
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
from svmgui.picture.viewport import Box
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_MARGIN = 12
_LEAST_COMPARISON = QSize(780, 520)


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
    data = document.training.data
    settings = document.training.settings
    setting = setting or subjects_for(settings, len(data.classes))[0]
    values = values_of(data, settings, setting, watch)
    is_sweep = setting in SWEEPS
    sheet = sheet_for(document, size, _LEAST_COMPARISON)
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
    order = Order(blank.viewport, regions, LIGHT, RATIO, vector=True)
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

    return scaled(draw, sheet, size)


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
