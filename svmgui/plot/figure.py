"""One whole plot: backdrop, points, axes and key."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from svmgui.document.classes import ClassInfo
from svmgui.document.document import Document
from svmgui.exports.rows import NO_CLASS
from svmgui.plot import key
from svmgui.plot.arrows import arrows_of, draw_arrows
from svmgui.plot.backdrop import Backdrop, draw_lines
from svmgui.plot.markers import FULL_RADIUS, dots, draw_dots, marker, ring, stamp, unlabelled_marker
from svmgui.plot.overlays import OverlayDrawing, draw_geometry
from svmgui.plot.palette import ClassMark, KeyEntry, Mark
from svmgui.plot.scene import Scene, colour_of
from svmgui.plot.text import small_font
from svmgui.plot.theme import Theme
from svmgui.plot.viewport import (
    Box,
    Viewport,
    axis_titles,
    log_ticks,
    ticks,
    viewport_filled_by,
    viewport_of,
)
from svmgui.runtime.arrays import Flags, Floats, Ints

LEFT = 46  # for the ticks' numbers
BOTTOM = 20  # likewise
TITLE = 16  # for an axis's title
TICK_SPACING = 62  # the least, where there is room
_MOST_SHIFT = 7  # of the last tick's number, to stay on the page
_ROOM = 3  # pixels: of a class's unlabelled rows that fall in one such square, one is drawn
_MOST_AT_FULL_SIZE = 300  # rows with no label
_SMALLEST_RADIUS = 1.6
Dress = Literal["bare", "axes", "key", "legend"]  # each has all that the one before it has
_MOST_MARKERS = 6000  # more points are drawn as dots
_MOST_RINGS = 500
_USUAL_SIDE = 750  # pixels. On a larger plot the markers are larger, by up to a half
_BELOW_KEY = 7
# The cross is open in the middle, so that a point under it stays in sight.
_PROBE_ARMS = [np.outer((6, 15), way) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))]


@dataclass(frozen=True, eq=False)
class Figure:
    """One plot of a document, which can be drawn on the screen or on paper. It is cheap to make.

    The backdrop may be missing, or of an earlier document or view. The points are always current.
    """

    document: Document
    box: Box
    theme: Theme
    width: int
    height: int
    dress: Dress = "key"
    backdrop: Backdrop | None = None
    selection: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    probe: tuple[float, float] | None = None
    key_rows: int = 1  # kept for the marks
    has_switches: bool = False  # if so, the key leaves their marks to them
    zoomable: bool = True  # False for a picture in a file
    stretched: bool = False  # whether the box fills the plot exactly, at any aspect
    covered: Floats | None = None  # (2, n) pixels under a key, for texts to keep clear of
    default_titles: tuple[str, str] | None = None  # of axes that have no names

    @cached_property
    def plot(self) -> QRect:
        """The area of the plane, within the axes and above the key."""
        if self.dress == "bare":
            return QRect(0, 0, self.width, self.height)
        title = TITLE if self._titles else 0
        left = LEFT + title
        width = max(self.width - left - 10, 1)
        below = BOTTOM + title
        if self.dress != "axes":
            below += self.key_rows * key.ROW + _BELOW_KEY
        if self.dress == "legend":
            below += key.rows_needed(key.class_entries(self.document), width) * key.ROW
        return QRect(left, 4, width, max(self.height - 6 - below, 1))

    @cached_property
    def viewport(self) -> Viewport:
        """The part of the plane that fills `plot`."""
        plot = self.plot
        if self.stretched:
            return viewport_filled_by(self.box, plot.width(), plot.height())
        return viewport_of(self.box, self.document.scaling, plot.width(), plot.height())

    def draw(self, painter: QPainter, ratio: float | None) -> list[QRectF]:
        """Draw it all, and return the areas that texts take within the plot.

        `ratio` is the device's pixels to a point, or None for paths alone.
        """
        taken = self.draw_plot(painter, ratio)
        plot = QRectF(self.plot)
        theme = self.theme
        if self.dress != "bare":
            draw_axes(painter, plot, self.viewport, self._titles, theme, self.document.log_axes)
        if self.dress in ("key", "legend"):
            top = plot.bottom() + BOTTOM + (TITLE if self._titles else 0) + 2
            classes = self.class_entries() if self.dress == "legend" else []
            block = key.in_rows(plot.width(), classes, self.mark_entries())
            block.draw(painter, QPointF(plot.left(), top), theme)
        return taken

    def draw_plot(self, painter: QPainter, ratio: float | None) -> list[QRectF]:
        """As `draw`, but without the axes and the key."""
        plot = QRectF(self.plot)
        viewport = self.viewport
        theme = self.theme
        painter.save()
        painter.translate(plot.topLeft())
        painter.setClipRect(0, 0, viewport.width, viewport.height, Qt.ClipOperation.IntersectClip)
        if self.backdrop:
            self._draw_backdrop(painter, self.backdrop, viewport)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pixels, _ = _placed(self.document, viewport)
        if self.covered is not None:
            pixels = np.hstack([self.covered, pixels])
        overlay = OverlayDrawing(self.backdrop, viewport, theme) if self.backdrop else None
        if overlay:
            overlay.draw_behind(painter, self._radius, ratio)
        taken = self._draw_geometry(painter, pixels)
        if not self.backdrop or self.backdrop.order.look.points:
            self._draw_points(painter, ratio)
        self._draw_unlabelled(painter, ratio)
        self._draw_pair(painter, ratio)
        if self.dress != "bare" and self.backdrop and self.backdrop.order.look.arrows:
            area = QRectF(0, 0, viewport.width, viewport.height)
            arrows = arrows_of(self.document, viewport.stretch(self.document.scaling))
            taken.append(draw_arrows(painter, arrows, area, pixels, theme))
        if overlay:
            overlay.draw_over(painter, pixels, self.probe, taken)
        if overlay and self.dress != "bare":
            overlay.name_regions(painter, pixels, taken)
        self._draw_probe(painter)
        painter.restore()

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plot.adjusted(0.5, 0.5, -0.5, -0.5))
        return taken

    def class_entries(self) -> list[ClassMark]:
        """Return the key to the classes whose points or regions are in view."""
        pointed = _classes_in_view(self.document, self.viewport)
        coloured = self._scene.picture.colours if self._scene else frozenset()
        return [
            entry
            for entry in key.class_entries(self.document)
            if entry.info in pointed or colour_of(entry.info) in coloured
        ]

    def mark_entries(self) -> list[KeyEntry]:
        """Return the key to everything else that is in view."""
        entries: list[KeyEntry] = []
        _, shown = _placed(self.document, self.viewport)
        if not self._dotted and (self.document.test & shown).any():
            entries.append(key.translated(key.TEST_POINT))
        if self._visible(self.document.unlabelled_places).size:
            entries.append(key.translated(key.UNLABELLED))
        if self._scene is None:
            return entries
        if self._visible(self._scene.marks.pair).size:
            entries.append(key.translated(key.PAIR))
        entries += [key.translated(mark) for mark, places in self._rings.items() if places.size]
        if self.zoomable and self._support_in_view and key.FREE not in self._rings:
            entries.append(key.translated(key.ZOOM_IN))
        for entry in self._scene.picture.key:
            is_margin = isinstance(entry, Mark) and entry.kind == "margin"
            entries.append(
                Mark("margin", "f = ±1") if is_margin and self._scene.smooth_loss else entry
            )
        if self.has_switches:
            switched = {mark.kind for mark in key.SWITCHED.values()}
            entries = [e for e in entries if not (isinstance(e, Mark) and e.kind in switched)]
        return [*entries, *self._scene.overlay.key]

    @property
    def _titles(self) -> tuple[str, str] | None:
        return axis_titles(self.document) or self.default_titles

    @property
    def _scene(self) -> Scene | None:
        return self.backdrop.scene if self.backdrop else None

    @cached_property
    def _marked(self) -> dict[Mark, Floats]:
        """The pixels in view that each kind of ring, and the cross, belongs on."""
        if self._scene is None:
            return {}
        marks = self._scene.marks
        places = {key.FREE: marks.free, key.BOUNDED: marks.bounded, key.WRONG: marks.wrong}
        return {mark: self._visible(X) for mark, X in places.items()}

    @property
    def _support_in_view(self) -> int:
        return sum(places.shape[1] for mark, places in self._marked.items() if mark != key.WRONG)

    @property
    def _dotted(self) -> bool:
        pixels, _ = _placed(self.document, self.viewport)
        return pixels.shape[1] > _MOST_MARKERS

    @cached_property
    def _rings(self) -> dict[Mark, Floats]:
        """The rings and crosses that are drawn. Too many of either kind would hide the points."""
        return {
            mark: places
            for mark, places in self._marked.items()
            if (places.shape[1] if mark == key.WRONG else self._support_in_view) <= _MOST_RINGS
            and not self._dotted
        }

    @cached_property
    def _radius(self) -> float:
        """The radius of a marker, which is smaller in a crowd and on a small plot."""
        viewport = self.viewport
        pixels, _ = _placed(self.document, viewport)
        crowding = (pixels.shape[1] + 1) / (viewport.width * viewport.height)
        return round(min(max(0.62 / crowding**0.25, _SMALLEST_RADIUS), self._largest_radius), 1)

    @property
    def _largest_radius(self) -> float:
        width, height = self.viewport.width, self.viewport.height
        growth = min(max((width * height) ** 0.5 / _USUAL_SIDE, 1), 1.5)
        return min(growth * FULL_RADIUS, width / 100 + 0.6)

    def _visible(self, X: Floats) -> Floats:
        pixels = self.viewport.to_pixels(X)
        return pixels.compress(self.viewport.contains(pixels), axis=1)

    def _draw_backdrop(self, painter: QPainter, backdrop: Backdrop, viewport: Viewport) -> None:
        """Put the backdrop where its own view now lies, since that may be an earlier view."""
        picture = backdrop.scene.picture
        own = picture.viewport
        x, y = (own.left - viewport.left) / viewport.dx, (viewport.top - own.top) / viewport.dy
        if not (abs(x) + abs(y) < 1e5 and 1e-3 < own.dx / viewport.dx < 1e3):
            return
        painter.save()
        painter.translate(x, y)
        ordered = backdrop.order.viewport
        if (ordered.dx, ordered.dy) == (viewport.dx, viewport.dy):  # so no pixel is resampled
            painter.scale(1 / backdrop.order.ratio, 1 / backdrop.order.ratio)
        else:
            painter.scale(own.dx / viewport.dx, own.dy / viewport.dy)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, backdrop.order.ratio < 1)
        painter.drawImage(0, 0, backdrop.image)
        if backdrop.order.vector:
            avoided = self.document.X
            if self.covered is not None:
                avoided = np.vstack([avoided, np.column_stack(viewport.to_point(*self.covered))])
            draw_lines(painter, picture, avoided, self.theme, backdrop.order.ratio)
        painter.restore()

    def _draw_pair(self, painter: QPainter, ratio: float | None) -> None:
        """Ring SMO's working pair, on a halo so that the rings stand out in a crowd."""
        if self._scene and len(self._scene.marks.pair):
            places = self._visible(self._scene.marks.pair)
            symbol = ring("pair", FULL_RADIUS, self.theme)
            halo = symbol._replace(edge=self.theme.paper, width=2 * symbol.width)
            stamp(painter, halo, places, ratio)
            stamp(painter, symbol, places, ratio)

    def _draw_probe(self, painter: QPainter) -> None:
        if self.probe:
            centre = self.viewport.to_pixels(np.array([self.probe]))[:, 0]
            arms = [QLineF(*(centre + start), *(centre + end)) for start, end in _PROBE_ARMS]
            for colour, width in ((self.theme.paper, 4.4), (self.theme.ink, 2.2)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawLines(arms)

    def _draw_geometry(self, painter: QPainter, points: Floats) -> list[QRectF]:
        backdrop = self.backdrop
        if self.dress == "bare" or not (backdrop and (geometry := backdrop.scene.marks.geometry)):
            return []
        scaling = backdrop.fit.model.scaling
        street = not backdrop.scene.smooth_loss
        return draw_geometry(
            painter, geometry, scaling, self.viewport, points, self.theme, street=street
        )

    def _draw_points(self, painter: QPainter, ratio: float | None) -> None:
        document = self.document
        viewport = self.viewport
        theme = self.theme
        scene = self._scene
        faded = scene.faded if scene else frozenset()
        radius = self._radius
        selected = self._visible(document.X.take(self.selection, axis=0))
        if selected.shape[1] > _MOST_MARKERS:
            colour = np.array([QColor(theme.accent).rgba()])
            draw_dots(painter, dots(selected, colour, viewport.width, viewport.height, 3))
        else:
            stamp(painter, ring("selected", radius, theme), selected, ratio)
        for mark, places in self._rings.items():
            stamp(painter, ring(mark.kind, radius, theme), places, ratio)

        if self._dotted:
            draw_dots(painter, _dot_image(document, viewport, theme, faded))
            return
        pixels, shown = _placed(document, viewport)
        groups = 2 * document.labels[shown] + document.test[shown]  # the points of one symbol
        present = np.flatnonzero(np.bincount(groups)).tolist()
        for group in sorted(present, key=lambda group: group // 2 not in faded):
            k, is_test = divmod(group, 2)
            info = document.classes[k]
            symbol = marker(info, radius, theme, hollow=bool(is_test), faded=k in faded)
            stamp(painter, symbol, pixels[:, groups == group], ratio)

    def _draw_unlabelled(self, painter: QPainter, ratio: float | None) -> None:
        """Draw the rows with no label, in grey until the fit has classified them.

        A machine's thumbnail leaves them out, since their classes are the whole model's.
        """
        backdrop = self.backdrop
        document = self.document
        is_thumbnail = self.dress == "bare" and backdrop and backdrop.order.look.machine is not None
        if document.unlabelled is None or is_thumbnail:
            return
        pixels = self.viewport.to_pixels(document.unlabelled_places)
        shown = self.viewport.contains(pixels)
        pixels = pixels.compress(shown, axis=1)
        classes = np.full(pixels.shape[1], NO_CLASS)
        infos = {NO_CLASS: ClassInfo("", 0, self.theme.muted)}
        fit = backdrop.fit if backdrop and not backdrop.scene.is_hidden else None
        if fit and fit.classified and fit.document.unlabelled is document.unlabelled:
            classes = fit.classified.classes[shown]
            infos |= dict(enumerate(fit.infos))
        radius = round(self._largest_radius, 1)
        if len(classes) > _MOST_AT_FULL_SIZE:
            shrinking = (_MOST_AT_FULL_SIZE / len(classes)) ** 0.25
            radius = round(max(radius * shrinking, _SMALLEST_RADIUS), 1)
        for k, info in infos.items():
            if (own := pixels.compress(classes == k, axis=1)).size:
                places = _one_to_a_square(own)
                for symbol in unlabelled_marker(info, radius, self.theme):
                    stamp(painter, symbol, places, ratio)


def draw_axes(
    painter: QPainter,
    plot: QRectF,
    viewport: Viewport,
    titles: tuple[str, str] | None,
    theme: Theme,
    log: tuple[bool, bool] = (False, False),
) -> None:
    """Draw the ticks and any `titles` outside `plot`. `log` says which axes are logarithmic."""
    painter.setFont(small_font())
    metrics = QFontMetricsF(small_font())
    painter.setPen(QPen(QColor(theme.muted), 0.8))

    def write(text: str, x: float, y: float, upright: bool = True) -> None:
        """Write a text that is centred on (x, y)."""
        start = QPointF(-metrics.horizontalAdvance(text) / 2, 4)
        if upright:
            painter.drawText(start + QPointF(x, y), text)
        else:
            painter.save()
            painter.translate(x, y)
            painter.rotate(-90)
            painter.drawText(start, text)
            painter.restore()

    def spaced(
        low: float, pixels: int, unit: float, is_log: bool
    ) -> tuple[list[tuple[float, str]], float]:
        ticks_in = log_ticks if is_log else ticks
        least = min(TICK_SPACING, max(pixels / 6, 30))
        marks = ticks_in(low, low + pixels * unit, least * unit)
        widest = max((metrics.horizontalAdvance(text) for _, text in marks), default=0)
        if widest > least - 12:
            marks = ticks_in(low, low + pixels * unit, (widest + 20) * unit)
        return marks, widest

    for value, text in spaced(viewport.left, viewport.width, viewport.dx, log[0])[0]:
        x = plot.left() + (value - viewport.left) / viewport.dx
        painter.drawLine(QPointF(x, plot.bottom()), QPointF(x, plot.bottom() + 3))
        overhang = max(x + metrics.horizontalAdvance(text) / 2 - plot.right() - 8, 0)
        if overhang < _MOST_SHIFT:
            write(text, x - overhang, plot.bottom() + 12)
    marks, widest = spaced(
        viewport.top - viewport.height * viewport.dy, viewport.height, viewport.dy, log[1]
    )
    for value, text in marks:
        y = plot.top() + (viewport.top - value) / viewport.dy
        painter.drawLine(QPointF(plot.left() - 3, y), QPointF(plot.left(), y))
        if widest < LEFT - 8:
            write(text, plot.left() - 6 - metrics.horizontalAdvance(text) / 2, y)
        elif y - metrics.horizontalAdvance(text) / 2 > plot.top() - 4:
            write(text, plot.left() - 12, y, upright=False)
    if titles:
        painter.setPen(QColor(theme.ink))
        cut = Qt.TextElideMode.ElideRight
        below = plot.bottom() + BOTTOM + TITLE / 2
        beside = plot.left() - LEFT - TITLE / 2
        write(metrics.elidedText(titles[0], cut, plot.width()), plot.center().x(), below)
        write(metrics.elidedText(titles[1], cut, plot.height()), beside, plot.center().y(), False)


@lru_cache(2)
def _placed(document: Document, viewport: Viewport) -> tuple[Floats, Flags]:
    """Return the (2, n) pixels of the points that are in view, and which points those are."""
    pixels = viewport.to_pixels(document.X)
    shown = viewport.contains(pixels)
    return pixels.compress(shown, axis=1), shown


@lru_cache(2)
def _classes_in_view(document: Document, viewport: Viewport) -> set[ClassInfo]:
    """Return the classes that have a point in view."""
    _, shown = _placed(document, viewport)
    return {document.classes[k] for k in np.flatnonzero(np.bincount(document.labels[shown]))}


@lru_cache(2)
def _dot_image(
    document: Document, viewport: Viewport, theme: Theme, faded: frozenset[int]
) -> QImage:
    """Make an image with a dot for each point, for when the points are too many for markers."""
    pixels, shown = _placed(document, viewport)
    symbols = [marker(info, 1, theme, faded=k in faded) for k, info in enumerate(document.classes)]
    colours = np.array([QColor(each.fill or "").rgba() for each in symbols], np.uint32)
    roomy = pixels.shape[1] * 6 < viewport.width * viewport.height
    return dots(pixels, colours[document.labels[shown]], viewport.width, viewport.height, 1 + roomy)


def _one_to_a_square(pixels: Floats) -> Floats:
    """Keep the first of the (2, n) pixels in each small square, without sorting them."""
    across, down = pixels.astype(np.int32) // _ROOM
    squares = across * (down.max() + 1) + down
    first = np.full(squares.max() + 1, len(squares))
    np.minimum.at(first, squares, np.arange(len(squares)))
    return pixels.take(first[first < len(squares)], axis=1)
