"""The triangle as one figure, for the window and for files."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from svmgui.document.classes import ClassInfo
from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.evaluation.validation import Validation
from svmgui.features.duels.numbers import Outcome, Route, duel_fit, hardest_first, route_of
from svmgui.plot import key
from svmgui.plot.backdrop import Order
from svmgui.plot.figure import Figure
from svmgui.plot.markers import marker
from svmgui.plot.page import Page
from svmgui.plot.paper.files import Drawing
from svmgui.plot.paper.sheet import Content, PageLayout, no_room, page_drawing
from svmgui.plot.scene import scene_of
from svmgui.plot.text import (
    check_letters,
    draw_text,
    line_height,
    short_name,
    small_font,
    text_height,
    wrapped,
)
from svmgui.plot.theme import GREY_PRINT, Theme
from svmgui.plot.viewport import box_around
from svmgui.runtime.arrays import Ints
from svmgui.runtime.language import joined, later, plural, refused, tr
from svmgui.runtime.watch import Watch

MARGIN = 12
_COUNTED = later("A small number counts the duel's mistakes on rows that it was not trained on.")
_HARDEST_COUNTED = later(
    "The hardest duels show their mistakes on rows that they were not trained on."
)
_UNCOUNTED = later("These are the training rows, which a learned plane parts better than new rows.")
_FOLLOWED = later("The cross marks the row. Each frame has the colour of the duel's winner.")
_IN_ORDER = later("The cross marks the row. Frames show the winners, and numbers the order.")
_SOME = later("There is room for {shown:,} of its duels.")
_HARDEST = later("The hardest duel: {first} against {second}")
_NAMES_ALONE = later("{first} against {second}")
_TITLE_PIXELS = 13
_SYMBOL = 14  # the room for a class's marker, beside its name
_NAME_SHARE = 0.17  # of the width, at most, for a name on the edge
_LEAST_TILE = 21  # points: where the triangle's would be smaller, only some duels are listed
_LEAST_FINE_TILE = 17
_ROOMY_TILE = 44  # a smaller tile has less drawn on it
_MOST_SMALL_COUNTS = 15  # of errors, on such tiles
_LISTED_TILE = QSize(88, 62)
_WIDEST = 1.35  # a plot's width over its height
_TALLEST = 1.15  # a tile's height over its width
_FEW_ROWS = 7  # with fewer, the tiles leave a row and a column to the large duel
_AREA_OF_A_POINT = 10  # a tile shows no more points than it has room for
_FADED = 0.62  # how much paper lies over a duel that is not the row's
_LEAST_ROOM = QSize(120, 90)  # for the plots; in less, they are cut off
_LEAST_ON_PAPER = QSize(560, 440)


class Layout(NamedTuple):
    """Where the plots go."""

    tiles: dict[int, QRect]  # by machine
    large: QRect
    name_room: int = 0  # for a name on an edge; 0 if the tiles are a list, and each has its names
    slants: bool = False  # whether the names are too long to stand level under the columns


class Brush(NamedTuple):
    """All that a duel's plot depends on, except the fit and the size."""

    view: str
    theme: Theme
    ratio: float
    vector: bool
    points: bool = True

    def plot(self, fit: Fit, m: int, size: QSize, watch: Watch, *, large: bool) -> Figure:
        """Paint the regions of machine m, and return its figure. Call this in a worker."""
        width, height, theme = size.width(), size.height(), self.theme
        duel = duel_fit(fit, m, watch, None if large else width * height // _AREA_OF_A_POINT)
        document, is_grey = duel.document, theme == GREY_PRINT
        box = box_around(document.X, document.scaling)
        blank = Figure(document, box, theme, width, height, "bare", zoomable=False, stretched=True)
        view = "probability" if self.view == "probability" else "regions"  # a duel is one vote
        look = Look(view, ambiguity=False, arrows=False, points=self.points)
        order = Order(blank.viewport, look, theme, self.ratio, self.vector)
        if large:
            return replace(blank, backdrop=order.paint(duel, watch))
        inks = theme.paper, theme.ink
        scene = scene_of(
            duel, order.viewport, look, *inks, watch, self.ratio, marked=False, grey=is_grey
        )
        return replace(blank, backdrop=order.frame(duel, scene.with_boundary_alone()))


# Draws the plot of a machine, as the large one or not, and returns it if it has been painted.
DrawPlot = Callable[[QPainter, int, bool], Figure | None]


@dataclass(frozen=True, eq=False)
class Triangle:
    """A tile for each duel, and one duel large. The plots are painted apart, by a Brush."""

    fit: Fit
    size: QSize
    theme: Theme
    ranking: list[int]  # the machines, the hardest first
    errors: Ints | None = None  # each machine's, on held-out rows
    route: Route | None = None
    why_uncounted: str = ""  # said in the place of the errors
    is_fine: bool = True  # whether a point has several pixels, so that smaller tiles can be read
    has_points: bool = True

    @property
    def large(self) -> int:
        """The machine that is shown large."""
        return next(iter(self.route.outcomes if self.route else self.ranking))

    @cached_property
    def layout(self) -> Layout:
        """The whole triangle if its tiles can be read, and else as many duels as fit."""
        counted = max(tr(_COUNTED), tr(_HARDEST_COUNTED), self._about_errors(), key=len)
        longest = joined(tr(_IN_ORDER), counted)  # so that picking a row moves no tile
        whole = self._as_triangle(self._below(longest))
        return whole or self._as_list(self._below(joined(tr(_SOME, shown=100), longest)))

    def texts(self) -> tuple[str, str]:
        """Return the line that says what this is, and the notes below it."""
        counted = self._about_errors()
        if self.errors is not None and self.errors[self._uncounted].any():
            counted = tr(_HARDEST_COUNTED)
        count, shown = len(self.ranking), len(self.layout.tiles)
        if route := self.route:
            some = tr(_SOME, shown=shown) if shown < len(route.outcomes) else ""
            is_ordered = any(outcome.turn for outcome in route.outcomes.values())
            return route.sentence, joined(some, tr(_IN_ORDER if is_ordered else _FOLLOWED), counted)
        title = plural(
            "{count:,} duel, on a plane from {columns:,} columns",
            "{count:,} duels on {columns:,} columns, one for each pair of classes",
            count,
            columns=self.fit.model.width,
        )
        some = tr("These are the hardest {shown:,}.", shown=shown) if shown < count else ""
        return title, joined(some, counted)

    def caption(self) -> str:
        """Name the large duel, in the two lines that the layout leaves above it."""
        width, sides = self.layout.large.width(), self.fit.model.machines.sides[self.large]
        wordings = self.route.caption if self.route else _HARDEST, _NAMES_ALONE
        for words, share in product(wordings, (1, 0.6, 0.4, 0.25)):  # of the width, for each name
            first, second = (self._name(k, share * width) for k in sides)
            caption = tr(words, first=first, second=second)
            if len(wrapped(caption, small_font(), width)) <= 2:
                return caption
        return ""

    def describe(self, m: int) -> str:
        """Say in sentences all that the tile of machine m shows."""
        first, second = (self._names[k] for k in self.fit.model.machines.sides[m])
        said = [tr("{first} against {second}.", first=first, second=second)]
        if self.errors is not None:
            count = int(self.errors[m])
            said.append(plural("{count:,} held-out error.", "{count:,} held-out errors.", count))
        winner, turn = (self.route and self.route.outcomes.get(m)) or (None, None)
        if turn:
            said.append(tr("It is the row's duel number {turn}.", turn=turn))
        if winner is not None:
            said.append(tr("{name} wins the row.", name=self._names[winner]))
        return joined(*said)

    def draw(self, painter: QPainter, draw_plot: DrawPlot) -> None:
        """Draw it all, with `draw_plot` for what is within each frame."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_texts(painter)
        self._draw_names(painter)
        tiles, large, uncounted = self.layout.tiles, self.layout.large, set(self._uncounted)
        for m, area in [*tiles.items(), (self.large, large)]:
            painter.save()
            painter.translate(area.topLeft())
            own = QRect(QPoint(), area.size())
            figure = draw_plot(painter, m, area is large)
            if figure is None:
                painter.fillRect(own, QColor(self.theme.panel))
            if area is large or m not in uncounted:
                self._draw_errors(painter, m, own)
            if self.route and area is not large:
                self._draw_outcome(painter, self.route.outcomes.get(m), own)
            if self.route and figure and m in self.route.outcomes:
                _draw_cross(painter, self.route, figure, own)
            painter.restore()
        if not self.route and self.large in tiles:
            draw_frame(painter, tiles[self.large], self.theme.accent)

    @property
    def _uncounted(self) -> list[int]:
        """The machines whose counts of errors would only crowd small tiles."""
        is_roomy = all(map(_is_roomy, self.layout.tiles.values()))
        return [] if is_roomy else self.ranking[_MOST_SMALL_COUNTS:]

    def _about_errors(self) -> str:
        if self.errors is not None:
            return tr(_COUNTED)
        if not len(self.fit.document.X) and self.has_points:
            return tr("The points are the support vectors.")
        return self.why_uncounted

    # The layout.

    @cached_property
    def _infos(self) -> list[ClassInfo]:
        return self.fit.infos

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(info.name for info in self._infos)

    @cached_property
    def _listed(self) -> list[int]:
        """The model's classes, in the window's order."""
        return np.argsort(self.fit.classes).tolist()

    def _below(self, notes: str) -> QRect:
        """Return the room for the plots, below the title and these notes."""
        width = self.size.width() - 2 * MARGIN
        top = line_height(small_font(_TITLE_PIXELS)) + text_height(notes, small_font(), width) + 6
        room = QSize(width, self.size.height() - top).expandedTo(_LEAST_ROOM)
        return QRect(QPoint(MARGIN, top), room)

    def _as_triangle(self, area: QRect) -> Layout | None:
        rows = len(self._listed) - 1
        widest = max(map(QFontMetrics(small_font()).horizontalAdvance, self._names))
        room = min(widest + 2, int(_NAME_SHARE * area.width()))
        left = area.left() + room + _SYMBOL + 3
        shares = rows + (rows < _FEW_ROWS)
        across = (area.right() + 1 - left) // shares
        slants = room + _SYMBOL > across + 2
        foot = key.ROW + (int(0.7 * room) + 6 if slants else 0)
        down = min((area.height() - foot) // shares, int(_TALLEST * across))
        if min(across, down) < (_LEAST_FINE_TILE if self.is_fine else _LEAST_TILE):
            return None
        across = min(across, max(int(_WIDEST * down), 0 if slants else room + _SYMBOL))
        gap = 3 if down >= _ROOMY_TILE else 1
        # Stairs of tiles go down to the right, and the large duel stands on a step, or above all.
        top = area.bottom() + 1 - foot - rows * down
        steps = [
            _plot_within(
                QPoint(left + (step and step * across + MARGIN), area.top()),
                QPoint(area.right(), top + step * down - MARGIN),
            )
            for step in range(rows + 1)
        ]
        large = max(steps, key=lambda plot: min(plot.width() / _WIDEST, plot.height()))
        spare = max(min(top, large.top() - 2 * key.ROW) - area.top(), 0)
        places = np.sort(np.argsort(self._listed)[self.fit.model.machines.sides]).tolist()
        tiles = {
            m: QRect(
                left + column * across, top - spare + (row - 1) * down, across - gap, down - gap
            )
            for m, (column, row) in enumerate(places)
        }
        return Layout(tiles, large.translated(0, -spare), room, slants)

    def _as_list(self, area: QRect) -> Layout:
        columns = max(area.width() // _LISTED_TILE.width(), 2)
        rows = max(area.height() // (_LISTED_TILE.height() + key.ROW), 1)
        across, down = area.width() // columns, area.height() // rows
        cells = [
            QRect(
                area.left() + column * across, area.top() + row * down, across - 4, down - key.ROW
            )
            for row, column in product(range(rows), range(columns))
        ]
        taken = cells[columns // 2].united(cells[columns * min(max(rows // 2, 2), rows) - 1])
        free = [cell for cell in cells if not taken.intersects(cell)]
        wanted = list(self.route.outcomes if self.route else self.ranking)[: len(free)]
        if route := self.route:
            wanted.sort(key=lambda m: route.outcomes[m].turn or 0)
        large = taken.adjusted(0, 2 * key.ROW, 0, 0)
        return Layout(dict(zip(wanted, free, strict=False)), large)

    # The drawing.

    def _draw_texts(self, painter: QPainter) -> None:
        title, notes = self.texts()
        font, width = small_font(_TITLE_PIXELS), self.size.width() - 2 * MARGIN
        title = QFontMetrics(font).elidedText(title, Qt.TextElideMode.ElideRight, width - 2)
        painter.setPen(QColor(self.theme.ink))
        draw_text(painter, QRect(MARGIN, 0, width, 0), title, font)
        painter.setPen(QColor(self.theme.muted))
        draw_text(painter, QRect(MARGIN, line_height(font), width, 0), notes, small_font())
        large, caption = self.layout.large, self.caption()
        height = text_height(caption, small_font(), large.width())
        painter.setPen(QColor(self.theme.ink))
        draw_text(painter, large.translated(0, -height - 3), caption, small_font())

    def _name(self, k: int, room: float) -> str:
        return short_name(self._names[k], self._names, small_font(), room)

    def _draw_names(self, painter: QPainter) -> None:
        """Name the classes along the edges, or in a list, under each tile."""
        tiles, _, room, slants = self.layout
        measure = QFontMetrics(small_font()).horizontalAdvance
        painter.setFont(small_font())

        def write(k: int, room: float, x: float, y: float, share: float, angle: int = 0) -> None:
            """Draw a name and then its marker, with this `share` of their length before (x, y)."""
            name = self._name(k, room)
            painter.save()
            painter.translate(x, y)
            painter.rotate(angle)
            painter.translate(-share * (measure(name) + _SYMBOL), 0)
            painter.setPen(QColor(self.theme.ink))
            painter.drawText(QPointF(0, 4), name)
            painter.translate(measure(name) + _SYMBOL / 2, 0)
            painter.rotate(-angle)  # or a square would be a diamond
            marker(self._infos[k], 4.2, self.theme).draw(painter, 0, 0)
            painter.restore()

        first, last = self._listed[0], self._listed[-1]
        for m, tile in tiles.items():
            one, other = sorted(self.fit.model.machines.sides[m].tolist(), key=self._listed.index)
            centre, below = QRectF(tile).center(), tile.bottom() + key.ROW / 2 + 1
            if not room:
                write(one, tile.width() / 2 - _SYMBOL, centre.x(), below - 1, 1)
                write(other, tile.width() / 2 - _SYMBOL, centre.x() + 2, below - 1, 0)
                continue
            if one == first:
                write(other, room, tile.left() - 2, centre.y(), 1)
            if other == last and slants:
                write(one, room, centre.x() + 5, below - 5, 1, -45)
            elif other == last:
                write(one, max(room, tile.width() - _SYMBOL), centre.x(), below, 0.5)

    def _draw_errors(self, painter: QPainter, m: int, area: QRect) -> None:
        if self.errors is not None and self.errors[m]:
            tag = _tag(painter, str(self.errors[m]), area)
            tag.moveBottomRight(area.bottomRight() - QPoint(1, 1))
            _draw_tag(painter, tag, str(self.errors[m]), self.theme.warning, self.theme.paper)

    def _draw_outcome(self, painter: QPainter, outcome: Outcome | None, area: QRect) -> None:
        """Mark a tile with the winner and the turn, or fade it if the row does not pass there."""
        theme = self.theme
        if outcome is None:
            veil = QColor(theme.paper)
            veil.setAlphaF(_FADED)
            painter.fillRect(area, veil)
            return
        if outcome.winner is not None:
            symbol = marker(self._infos[outcome.winner], 4.2, theme)
            is_grey = theme == GREY_PRINT
            draw_frame(painter, area, theme.ink if is_grey else symbol.fill or "")
            if is_grey or _is_roomy(area):  # colours alone may be alike
                painter.fillRect(area.right() - 13, 2, 12, 12, QColor(theme.paper))
                symbol.draw(painter, area.right() - 7, 8)
        if outcome.turn:
            tag = _tag(painter, str(outcome.turn), area)
            _draw_tag(painter, tag, str(outcome.turn), theme.paper, theme.ink)


def _draw_cross(painter: QPainter, route: Route, figure: Figure, area: QRect) -> None:
    """Mark the row's place on a duel's plot, or the nearest place on its edge."""
    assert figure.document.model is not None
    place = figure.document.model.project(route.values[None])
    size = np.array([area.width(), area.height()])
    pixels = figure.viewport.to_pixels(place)[:, 0] * size / (figure.width, figure.height)
    x, y = pixels.clip(3, size - 3)
    arm = min(2.5 + area.height() / 25, 11)
    for colour, width in ((figure.theme.paper, 3.4), (figure.theme.ink, 1.2)):
        painter.setPen(QPen(QColor(colour), width + arm / 8))
        painter.drawLines([QLineF(x - arm, y, x + arm, y), QLineF(x, y - arm, x, y + arm)])


def _is_roomy(area: QRect) -> bool:
    return min(area.width(), area.height()) >= _ROOMY_TILE


def draw_frame(painter: QPainter, area: QRect, colour: str, width: float = 2.0) -> None:
    """Draw a frame just within the area."""
    painter.setPen(QPen(QColor(colour), width, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(area).adjusted(width / 2, width / 2, -width / 2, -width / 2))


def _tag(painter: QPainter, text: str, area: QRect) -> QRect:
    """Set a font that suits the area, and return the room that the text needs."""
    size = 11 if _is_roomy(area) else 8
    painter.setFont(small_font(size))
    return QRect(0, 0, painter.fontMetrics().horizontalAdvance(text) + size // 3, size + 1)


def _draw_tag(painter: QPainter, tag: QRect, text: str, ink: str, paper: str) -> None:
    painter.fillRect(tag, QColor(paper))
    painter.setPen(QColor(ink))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


def _plot_within(top_left: QPoint, bottom_right: QPoint) -> QRect:
    """Return a plot in this area's lower left corner, with room above it for its caption."""
    room = QRect(top_left + QPoint(0, 2 * key.ROW), bottom_right)
    height = max(min(room.height(), room.width()), 1)
    width = max(min(room.width(), int(1.2 * _WIDEST * height)), 1)
    return QRect(room.left(), room.bottom() + 1 - height, width, height)


def triangle_drawing(
    fit: Fit,
    look: Look,
    validation: Validation | None,
    size: QSize,
    watch: Watch,
    page: Page,
    ratio: float | None,
) -> Drawing:
    """Prepare the triangle for a page. The arguments are those of `project_drawing`."""
    if page.key == "inside":
        raise refused("The key of all the duels goes below or on the right, and not inside a plot.")
    if page.limits:
        raise refused("Each duel has axes of its own, so limits need one duel to be open.")
    check_letters(*(info.name for info in fit.infos))
    errors = validation.duel_errors if validation else None
    ranking, route = hardest_first(fit, errors), route_of(fit, look.row, validation)

    def fill(sheet: PageLayout) -> Content:
        room = sheet.body.size() - QSize(0, MARGIN)
        why = tr(_UNCOUNTED) if look.points else ""
        triangle = Triangle(
            fit, room, sheet.theme, ranking, errors, route, why, has_points=look.points
        )
        brush = Brush(look.view, sheet.theme, ratio or sheet.ratio, vector=True, points=look.points)
        layout = triangle.layout
        if not QRect(QPoint(), room).contains(layout.large):
            raise no_room()
        large = brush.plot(fit, triangle.large, layout.large.size(), watch, large=True)
        tiles = {
            m: brush.plot(fit, m, tile.size(), watch, large=False)
            for m, tile in layout.tiles.items()
        }

        def draw_plot(painter: QPainter, m: int, is_large: bool) -> Figure:
            figure = large if is_large else tiles[m]
            figure.draw(painter, None)
            return figure

        def draw(painter: QPainter) -> None:
            painter.translate(0, MARGIN * 2 // 3)
            triangle.draw(painter, draw_plot)

        rulings = key.class_marks(fit.infos, fit.infos) if page.grey else []
        return Content(draw, [*rulings, *large.mark_entries()])

    return page_drawing(page, size, _LEAST_ON_PAPER, MARGIN, [], fill)
