"""A comparison as a grid of plots, for the window and for files."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from svmgui.document.duels import lone_duel_note
from svmgui.document.fit import fit_document
from svmgui.document.look import subject_for
from svmgui.document.project import Project
from svmgui.features.compare.numbers import (
    DISAGREEMENT,
    SEPARATOR,
    contend,
    hardest_duel,
    line_up,
    shared_folds,
    validated,
)
from svmgui.plot.backdrop import Backdrop, Order
from svmgui.plot.figure import Figure
from svmgui.plot.key import class_entries
from svmgui.plot.page import Page
from svmgui.plot.palette import KeyEntry, Mark, Swatch, blend, channels
from svmgui.plot.paper.files import Drawing
from svmgui.plot.paper.sheet import (
    Content,
    PageLayout,
    no_room,
    page_drawing,
)
from svmgui.plot.regions.render import Picture
from svmgui.plot.regions.shading import packed
from svmgui.plot.regions.zones import CLASS_BITS
from svmgui.plot.scene import Marks, Scene
from svmgui.plot.text import draw_text, small_font, text_height
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import Box, box_around
from svmgui.runtime.language import refused, tr
from svmgui.runtime.watch import Watch

_SHADE = 0.62  # of the way from the paper to the ink
_GAP = 8  # between tiles
_LEADING = 3  # between a plot and its texts
_SMALLEST_PLOT = 20
_TITLE_PIXELS = 12
_SUMMARY_PIXELS = 11
_MARGIN = 12
_SMALLEST_ON_PAPER = 48
_LEAST_COMPARISON = QSize(780, 520)


def title_font(scale: float, *, bold: bool = False) -> QFont:
    """The font of a tile's title. It is bold for the setting that is in use."""
    font = small_font(round(_TITLE_PIXELS * scale))
    font.setBold(bold)
    return font


def summary_font(scale: float) -> QFont:
    """The font of the figures below a plot."""
    return small_font(round(_SUMMARY_PIXELS * scale))


@dataclass(frozen=True)
class TileGrid:
    """Tiles that are alike to the pixel, so that their pictures can be compared.

    `title`, `plot` and `summary` are within a tile. `scale` magnifies the texts.
    """

    columns: int
    title: QRect
    plot: QRect
    summary: QRect
    scale: float

    def cell(self, index: int) -> QRect:
        """Where this tile is in the grid."""
        row, column = divmod(index, self.columns)
        size = self.title.united(self.summary).size()
        return QRect(QPoint(column * (size.width() + _GAP), row * (size.height() + _GAP)), size)

    @property
    def refusal(self) -> QRect:
        """Where a tile with no model says why, in the place of its plot."""
        return self.plot.united(self.summary)

    @property
    def swatch(self) -> QRect:
        """A sample of the disagreement's shade, before the words on it."""
        side = QFontMetrics(summary_font(self.scale)).ascent()
        return QRect(self.summary.left(), self.summary.top() + 1, side, side)

    @property
    def beside_swatch(self) -> QRect:
        """The rest of the summary's place."""
        return self.summary.adjusted(self.swatch.width() + 2 * _LEADING, 0, 0, 0)

    def fitting(self, facts: Sequence[Sequence[str]]) -> str:
        """A line for each group of facts. It drops its last ones until it fits, or else wraps."""
        measure = QFontMetrics(summary_font(self.scale)).horizontalAdvance
        lines = []
        for group in facts:
            kept = list(group)
            while len(kept) > 1 and measure(SEPARATOR.join(kept)) >= self.summary.width():
                kept.pop()
            lines.append(SEPARATOR.join(kept))
        return "\n".join(lines)


def tile_grid(
    titles: Sequence[str], facts: str, size: QSize, scale: float = 1.0, aspect: float = 1.0
) -> TileGrid:
    """A tile for each title, each with room for the `facts` below its plot.

    The number of columns gives the roomiest plots of this `aspect`, the width over the height.
    """
    grids = [_grid(titles, facts, size, columns, scale) for columns in range(1, len(titles) + 1)]
    return max(grids, key=lambda grid: min(grid.plot.width() / aspect, grid.plot.height()))


def _grid(titles: Sequence[str], facts: str, size: QSize, columns: int, scale: float) -> TileGrid:
    rows = math.ceil(len(titles) / columns)
    width = max((size.width() + _GAP) // columns - _GAP, _SMALLEST_PLOT)
    height = (size.height() + _GAP) // rows - _GAP
    head = max(text_height(title, title_font(scale, bold=True), width) for title in titles)
    foot = text_height(facts, summary_font(scale), width)
    plot_height = max(height - head - foot - 2 * _LEADING, _SMALLEST_PLOT)
    plot = QRect(0, head + _LEADING, width, plot_height)
    summary = QRect(0, plot.top() + plot_height + _LEADING, width, foot)
    return TileGrid(columns, QRect(0, 0, width, head), plot, summary, scale)


def draw_answer(painter: QPainter, plot: QRect, text: str, scale: float, theme: Theme) -> None:
    """The probe's class, as a tag in the plot's corner, so that it takes no room from the title."""
    if not text:
        return
    font = summary_font(scale)
    metrics = QFontMetrics(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, plot.width() - 4 * _LEADING)
    size = QSize(metrics.horizontalAdvance(text) + 3 * _LEADING, metrics.height() + _LEADING)
    tag = QRect(plot.topLeft() + QPoint(1, 1), size)
    painter.fillRect(tag, QColor(theme.paper))
    painter.setFont(font)
    painter.setPen(QColor(theme.ink))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def comparison_drawing(
    project: Project,
    size: QSize,
    watch: Watch,
    page: Page,
    ratio: float | None,
    setting: str | None,
) -> Drawing:
    """Prepare a plot for each value of the setting, or of the one that the project compares.

    Unless the values are a sweep, a last plot shows where they disagree. The arguments are those
    of `project_drawing`, which has filled in the project's look and box.
    """
    assert project.look and project.box
    document, look, box, probe = project.document, project.look, Box(*project.box), project.probe
    if document.training is None:
        raise refused("Comparing needs training points of at least two classes.")
    if look.hidden:
        raise refused("A comparison would give away the solution, which is hidden.")
    if page.key == "inside":
        raise refused("A comparison's key goes below or on the right, and not inside a plot.")
    whole = fit_document(document, watch) if document.has_duels else None  # it learns the planes
    data = (whole and whole.data) or document.training.data
    settings = document.training.settings
    wanted = project.panels.compared if project.panels else None
    setting = setting or subject_for(settings, len(data.classes), wanted)
    lineup = line_up(data, settings, setting, watch)
    folded = shared_folds(data, settings, watch)
    contenders = [
        validated(contend(data, settings, setting, value, watch), folded, watch)
        for value in lineup.values
    ]
    duel, note = None, lone_duel_note(document, look.duel)
    if whole:
        duel = hardest_duel(whole, folded.validate(settings, watch) if folded else None)
        alone = whole.of_duel(duel)
        document, probe = alone.document, None
        box = box_around(document.X, document.scaling)
        note = lineup.duel_note(*alone.machine_names())
    fits = [each.shown(project.document, duel, watch) for each in contenders]
    limits = page.box(document.log_axes, document.scaling)

    def fill(sheet: PageLayout) -> Content:
        theme = sheet.theme
        room = sheet.body.size() - QSize(2 * _MARGIN, _MARGIN + _MARGIN // 2)
        head = QSize(0, text_height(note, summary_font(1), room.width()) + _GAP if note else 0)
        grid = tile_grid(lineup.titles, lineup.longest_facts(), room - head)
        plot = grid.plot
        if page.font_size and min(plot.width(), plot.height()) < _SMALLEST_ON_PAPER:
            raise no_room()
        blank = Figure(document, limits or box, theme, plot.width(), plot.height(), "bare")
        blank = replace(blank, probe=probe, zoomable=False, stretched=limits is not None)
        order = Order(blank.viewport, look.plain(), theme, ratio or sheet.ratio, vector=True)
        tiles = []
        painted = []
        for title, contender, fit in zip(lineup.values.values(), contenders, fits, strict=True):
            if fit is None:
                tiles.append(_Tile(title, None, contender.refusal))
                continue
            painted.append(order.paint(fit, watch))
            answer = f"→ {fit.answer(probe)}" if probe else ""
            summary = grid.fitting(contender.facts())
            tiles.append(_Tile(title, replace(blank, backdrop=painted[-1]), summary, answer))
        entries = _joint_key([tile.figure for tile in tiles if tile.figure])
        if painted and lineup.has_disagreement:
            backdrop, share = disagreement(painted, order)
            figure = replace(blank, backdrop=backdrop)
            tiles.append(_Tile(tr(DISAGREEMENT), figure, share.text, shade=share.colour))

        def draw(painter: QPainter) -> None:
            painter.setPen(QColor(theme.ink))
            draw_text(painter, QRect(QPoint(_MARGIN, _MARGIN), room), note, summary_font(1))
            painter.translate(0, head.height())
            _draw_tiles(painter, tiles, grid, theme)

        return Content(draw, entries)

    expected = class_entries(document)
    return page_drawing(page, size, _LEAST_COMPARISON, _MARGIN, expected, fill)


class _Tile(NamedTuple):
    """One plot of a comparison."""

    title: str
    figure: Figure | None  # None if there is no model; the summary then says why
    summary: str
    answer: str = ""
    shade: str = ""  # the colour that the summary speaks of


def _draw_tiles(painter: QPainter, tiles: list[_Tile], grid: TileGrid, theme: Theme) -> None:
    for index, (title, figure, summary, answer, shade) in enumerate(tiles):
        painter.save()
        painter.translate(grid.cell(index).topLeft() + QPoint(_MARGIN, _MARGIN))
        painter.setPen(QColor(theme.ink))
        draw_text(painter, grid.title, title, title_font(grid.scale, bold=True))
        area = grid.summary if figure else grid.refusal
        if shade:
            painter.fillRect(grid.swatch, QColor(shade))
            area = grid.beside_swatch
        painter.setPen(QColor(theme.muted))
        draw_text(painter, area, summary, summary_font(grid.scale))
        if figure:
            painter.translate(grid.plot.topLeft())
            figure.draw(painter, None)
            draw_answer(painter, figure.plot, answer, grid.scale, theme)
        painter.restore()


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


def disagreement(backdrops: list[Backdrop], order: Order) -> tuple[Backdrop, Swatch]:
    """The first backdrop's boundaries, shaded wherever the backdrops' classes differ.

    The Swatch has that shade, and says how much of the view it covers.
    """
    first, *others = (backdrop.scene.picture for backdrop in backdrops)
    differs = np.zeros(first.classes.shape, bool)
    for other in others:
        differs |= (other.classes ^ first.classes) & CLASS_BITS != 0
    paper, ink = order.theme.paper, order.theme.ink
    shade = blend(paper, ink, _SHADE)
    pixels = np.where(differs, packed(channels(shade)), packed(channels(paper)))
    share = Swatch(shade, tr("{share:.1%} of this view", share=differs.mean()))
    picture = Picture(first.viewport, first.classes, pixels, key=[share])
    picture.lines["fine", shade] = first.lines.get(("boundary", ink), [])
    return order.frame(backdrops[0].fit, Scene(picture, Marks(), frozenset(), False)), share
