"""The Compare view as a picture."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QColor, QPainter

from svmgui.analysis.evaluation.comparison import contend, subjects_for, validated, values_of
from svmgui.analysis.evaluation.sweeps import SWEEPS
from svmgui.document.document import Document
from svmgui.document.fit import fit_of
from svmgui.document.look import Look
from svmgui.drawing.backdrop import Order
from svmgui.drawing.basics.text import draw_text
from svmgui.drawing.basics.theme import Theme
from svmgui.drawing.figure import Figure
from svmgui.drawing.paper.picture_files import Drawing
from svmgui.drawing.paper.sheet import (
    Content,
    PageLayout,
    Probe,
    expected_entries,
    no_room,
    page_drawing,
)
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
from svmgui.picture.page import AS_ON_SCREEN, Page
from svmgui.picture.viewport import Box
from svmgui.runtime.language import refused, tr
from svmgui.runtime.watch import Watch

_MARGIN = 12
_SMALLEST_ON_PAPER = 48
_LEAST_COMPARISON = QSize(780, 520)


def comparison_drawing(
    document: Document,
    setting: str | None,
    look: Look,
    box: Box,
    size: QSize,
    watch: Watch,
    probe: Probe = None,
    page: Page = AS_ON_SCREEN,
    ratio: float | None = None,
) -> Drawing:
    """A plot for each value of the setting, or of the usual one. Unless they are a sweep, a last
    plot shows where they disagree. The rest is as for `figure_drawing`.
    """
    if document.training is None:
        raise refused("Comparing needs training points of at least two classes.")
    if look.hidden:
        raise refused("A comparison would give away the solution, which is hidden.")
    if page.key == "inside":
        raise refused("A comparison's key goes below or on the right, and not inside a plot.")
    limits = page.box(document.log_axes, document.scaling)
    data = document.training.data
    settings = document.training.settings
    setting = setting or subjects_for(settings, len(data.classes))[0]
    values = values_of(data, settings, setting, watch)
    is_sweep = setting in SWEEPS
    titles = [*values.values()] if is_sweep else [*values.values(), tr(DISAGREEMENT)]
    contenders = [
        validated(contend(data, settings, setting, value, watch), data, watch) for value in values
    ]
    fits = [fit_of(document, each.model, watch) if each.model else None for each in contenders]

    def fill(sheet: PageLayout) -> Content:
        theme = sheet.theme
        room = sheet.body.size() - QSize(2 * _MARGIN, _MARGIN + _MARGIN // 2)
        grid = tile_grid(titles, room, is_sweep=is_sweep)
        plot = grid.plot
        if page.font_size and min(plot.width(), plot.height()) < _SMALLEST_ON_PAPER:
            raise no_room()
        blank = Figure(document, limits or box, theme, plot.width(), plot.height(), "bare")
        blank = replace(blank, probe=probe, zoomable=False, stretched=limits is not None)
        order = Order(blank.viewport, look.plain(), theme, ratio or sheet.ratio, vector=True)
        tiles = []
        painted = []
        for contender, fit in zip(contenders, fits, strict=True):
            if fit is None:
                tiles.append(_Tile(contender.title, None, contender.refusal))
                continue
            backdrop = order.paint(fit, watch)
            painted.append(backdrop)
            answer = f"→ {fit.answer(probe)}" if probe else ""
            summary = grid.fitting(contender.facts())
            tiles.append(_Tile(contender.title, replace(blank, backdrop=backdrop), summary, answer))
        entries = _joint_key([tile.figure for tile in tiles if tile.figure])
        if painted and not is_sweep:
            scene = disagreement_scene([each.scene for each in painted], theme.paper, theme.ink)
            figure = replace(blank, backdrop=order.frame(painted[0].fit, scene))
            share = share_of(scene)
            tiles.append(_Tile(tr(DISAGREEMENT), figure, share.text, shade=share.colour))
        return Content(lambda painter: _draw_tiles(painter, tiles, grid, theme), entries)

    expected = expected_entries(document, page)
    return page_drawing(page, size, _LEAST_COMPARISON, _MARGIN, expected, fill)


def _draw_tiles(painter: QPainter, tiles: list["_Tile"], grid: TileGrid, theme: Theme) -> None:
    for index, tile in enumerate(tiles):
        painter.save()
        painter.translate(grid.cell(index).topLeft() + QPoint(_MARGIN, _MARGIN))
        tile.draw(painter, grid, theme)
        painter.restore()


class _Tile(NamedTuple):
    """One plot of a comparison."""

    title: str
    figure: Figure | None  # None if there is no model; the summary then says why
    summary: str
    answer: str = ""
    shade: str = ""  # the colour that the summary speaks of

    def draw(self, painter: QPainter, grid: TileGrid, theme: Theme) -> None:
        painter.setPen(QColor(theme.ink))
        draw_text(painter, grid.title, self.title, title_font(grid.scale, bold=True))
        area = grid.summary if self.figure else grid.refusal
        if self.shade:
            painter.fillRect(grid.swatch, QColor(self.shade))
            area = grid.beside_swatch
        painter.setPen(QColor(theme.muted))
        draw_text(painter, area, self.summary, summary_font(grid.scale))
        if self.figure:
            painter.translate(grid.plot.topLeft())
            self.figure.draw(painter, None)
            draw_answer(painter, self.figure.plot, self.answer, grid.scale, theme)


def _joint_key(figures: list[Figure]) -> list[KeyEntry]:
    """All that is in any of the figures. A mark that has several meanings is listed once."""
    classes = dict.fromkeys(entry for figure in figures for entry in figure.class_entries())
    marks: dict[str, Mark] = {}
    for entry in dict.fromkeys(entry for figure in figures for entry in figure.mark_entries()):
        if isinstance(entry, Mark):
            text = entry.text
            if known := marks.get(entry.kind):
                text = tr("{first}; {second}", first=known.text, second=text)
            marks[entry.kind] = Mark(entry.kind, text)
    return [*classes, *marks.values()]
