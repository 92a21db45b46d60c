"""What is drawn over a plot of one machine: its street, the user's own line, hulls and labels."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmgui.core.scaling import Scaling
from svmgui.plot.backdrop import Backdrop, line_pen
from svmgui.plot.labels import Labels, draw_arrow
from svmgui.plot.markers import Symbol, edge_colour, polygon, ring, stamp
from svmgui.plot.regions.names import LONGEST_NAME, NAME_SIZE
from svmgui.plot.scene import Attempt, Geometry, colour_of
from svmgui.plot.text import short_name, small_font
from svmgui.plot.theme import DARK, GREY_PRINT, Theme
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr

_MOST_SLACKS = 400
_MOST_AVOIDED = 2000  # points that the arrows keep clear of
_STREET_RIM = 45  # pixels along the frame in which no arrow starts
_W_LENGTH = 42
_APART = 70  # the least distance between the two arrows
_AMPLE = 22.0  # pixels between the street's arrow and the nearest point
_HANDLE = 6.5  # the radius of a handle on the user's line
_MOST_CROSSES = 1500
_LEAST_NAMED = 14  # pixels from the user's line: a nearer name would cover it
_RIGHT_ANGLE = 7  # the side of its mark
_AREA_PER_VALUE = 14_000  # square pixels of plot for each α that is written


def draw_geometry(
    painter: QPainter,
    geometry: Geometry,
    scaling: Scaling,
    viewport: Viewport,
    points: Floats,
    theme: Theme,
    *,
    street: bool,
) -> list[QRectF]:
    """Draw a linear machine's slacks, its w and, with `street`, the width of its street.

    The arrows and texts keep clear of the (2, n) `points`. Return the areas that they take.
    """

    def pixels(scaled: Floats) -> Floats:
        return viewport.to_pixels(scaling.undo(*scaled.T))

    w, bias = geometry.w, geometry.bias
    if len(geometry.slack_from) <= _MOST_SLACKS:
        painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DotLine))
        ends = np.vstack([pixels(geometry.slack_from), pixels(geometry.slack_to)])
        painter.drawLines([QLineF(*line) for line in ends.T.tolist()])

    # Work in pixels: find the boundary's emptiest part. Where the axes' scales are unequal, w and
    # the street's width keep their true ends, and so do not look square to the boundary.
    size = np.array([viewport.width, viewport.height])
    norm = float(np.hypot(*w))
    pixel = viewport.dx / scaling.scale[0]
    stretch = viewport.stretch(scaling)
    step = np.array([w[0], -w[1] * stretch]) / norm  # one `pixel` of distance along w
    across = step / np.hypot(*step)
    along = np.array([w[1], w[0] * stretch])
    along /= np.hypot(*along)
    middle = (np.array(viewport.box().centre) - scaling.mean) / scaling.scale
    offset = -step * (middle @ w + bias) / norm / pixel
    foot = size / 2 + offset - along * (offset @ along)
    spots = foot + np.linspace(-0.5, 0.5, 25)[:, None] * size.max() * along
    spots = spots[((spots > _STREET_RIM) & (spots < size - _STREET_RIM)).all(axis=1)]
    if len(spots) < 2:
        return []
    points = points[:, :_MOST_AVOIDED]
    crowd = points[:, :, None] - spots.T[:, None]
    clearance = np.hypot(*crowd).min(axis=0, initial=90.0) - 1e-3 * np.hypot(*(spots - size / 2).T)
    first = spots[clearance.argmax()]
    labels = Labels(painter, viewport.width, viewport.height, points, theme.paper)

    def arrow(tail: Floats, length: float, width: float) -> None:
        painter.setPen(QPen(QColor(theme.ink), width, c=Qt.PenCapStyle.RoundCap))
        labels.taken.append(draw_arrow(painter, QLineF(*tail, *(tail + length * across))))

    labels.write("w", [(first + (_W_LENGTH + 10) * across).tolist()], theme.ink, insist=True)
    arrow(first, _W_LENGTH, 1.4)
    if street and 5 < (half := np.hypot(*step) / norm / pixel) < size.max():
        text = f"2/‖w‖ = {2 / norm:.3g}"
        if scaling != Scaling():
            text = tr("{formula} (scaled)", formula=text)
        # The text goes past either end of the arrow, so that it crosses no line.
        extent = np.array(labels.half_size(text))
        reach = half + 6 + extent @ np.abs(across)
        wanted = np.vstack([spots - reach * across, spots + reach * across])
        places = np.clip(wanted, extent + 4, size - extent - 4)
        aside, beyond = (np.abs(np.tensordot(way, crowd, 1)) for way in (along, across))
        room = np.hypot(aside, np.maximum(beyond - half, 0)).min(axis=0, initial=_AMPLE)
        merit = np.where(np.hypot(*(spots - first).T) > _APART, 20 * room + clearance, -_APART)
        order = np.argsort(4 * np.hypot(*(places - wanted).T) - np.tile(merit, 2), kind="stable")
        chosen = labels.write(text, places[order].tolist(), theme.ink, insist=True)
        if chosen is not None:
            for length in (-half, half):
                arrow(spots[order[chosen] % len(spots)], length, 1.0)
    return labels.taken


def own_colour(theme: Theme) -> str:
    """Return the colour of all that belongs to the user's line."""
    if theme == GREY_PRINT:
        return "#686868"
    return "#c9a0f5" if theme == DARK else "#7a2bb8"


def street_colour(theme: Theme) -> QColor:
    """Return the colour of the user's street, which is thin enough to see through."""
    return QColor("#2a" + own_colour(theme)[1:])


def error_cross(radius: float, theme: Theme) -> Symbol:
    """Return the mark of a point on the wrong side of the user's line."""
    return ring("wrong", radius, theme)._replace(edge=own_colour(theme))


class _OwnLineDrawing:
    """The user's line, in pixels. Distances are true in scaled units, even on stretched axes."""

    def __init__(
        self, attempt: Attempt, scaling: Scaling, viewport: Viewport, theme: Theme
    ) -> None:
        self._attempt = attempt
        self._viewport = viewport
        self._theme = theme
        self._colour = own_colour(theme)
        self._pixel = viewport.dx / scaling.scale[0]  # in scaled units
        self._is_scaled = scaling != Scaling()
        line, trial, _ = attempt
        self._handles = viewport.to_pixels(np.array([line.first, line.second])).T
        stretch = viewport.stretch(scaling)
        w1, w2 = trial.w / trial.norm
        self._across = np.array([w1, -w2 * stretch])  # one `_pixel` of distance from the line
        self._gradient = np.array([w1, -w2 / stretch])  # of that distance
        self._along = np.array([w2, w1 * stretch]) / np.hypot(w2, w1 * stretch)
        size = np.array([viewport.width, viewport.height])
        middle = scaling.apply(np.array([viewport.box().centre]))[:, 0]
        offset = float(middle @ trial.w + trial.bias) / trial.norm / self._pixel
        self._centre = size / 2 - self._across * np.clip(offset, -1e6, 1e6)
        self._middle = size / 2
        self._reach = float(np.hypot(*size)) / 2

    def draw_street(self, painter: QPainter, radius: float, ratio: float | None) -> None:
        """Draw all that lies behind the points, whose markers have this `radius`."""
        half = min(self._attempt.trial.width / 2 / self._pixel, 1e6)
        street = np.hstack([self._parallel(half), self._parallel(-half)[:, ::-1]])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(street_colour(self._theme))
        painter.drawPolygon(polygon(street))
        painter.setPen(line_pen("margin", self._colour))
        for offset in self._levels().values():
            painter.drawPolyline(polygon(self._parallel(offset)))
        painter.setPen(QPen(QColor(self._colour), 2.2))
        painter.drawPolyline(polygon(self._parallel(0)))
        if len(self._attempt.wrong) <= _MOST_CROSSES:
            wrong = self._viewport.to_pixels(self._attempt.wrong)
            stamp(painter, error_cross(radius, self._theme), wrong, ratio)

    def draw_handles(self, painter: QPainter) -> list[QRectF]:
        """Draw two rings that turn the line and a dot that moves it. Return their areas."""
        painter.setPen(QPen(QColor(self._colour), 2.2))
        painter.setBrush(QColor(self._theme.paper))
        for handle in self._handles:
            painter.drawEllipse(QPointF(*handle), _HANDLE, _HANDLE)
        middle = self._handles.mean(axis=0)
        painter.setBrush(QColor(self._colour))
        painter.drawEllipse(QPointF(*middle), 3, 3)
        return [
            QRectF(x - _HANDLE, y - _HANDLE, 2 * _HANDLE, 2 * _HANDLE)
            for x, y in (*self._handles, middle)
        ]

    def draw_perpendicular(
        self, painter: QPainter, probe: Floats, labels: Labels, lines: Floats
    ) -> None:
        """Draw the way from the probe's pixel to the line. Its length avoids the `lines`."""
        offset = float((probe - self._centre) @ self._gradient)
        foot = probe - offset * self._across
        painter.setPen(QPen(QColor(self._colour), 1.4))
        painter.drawLine(QLineF(*probe, *foot))
        if (length := np.hypot(*(probe - foot))) > 2 * _RIGHT_ANGLE:
            up = _RIGHT_ANGLE * (probe - foot) / length
            aside = _RIGHT_ANGLE * self._along
            painter.drawPolyline(polygon((foot + np.array([up, up + aside, aside])).T))
        distance = abs(offset) * self._pixel
        if self._is_scaled:
            text = tr("distance {distance:.3g} (scaled)", distance=distance)
        else:
            text = tr("distance {distance:.3g}", distance=distance)
        for place in ((probe + foot) / 2, probe, foot):
            if labels.beside(text, place, self._colour, lines):
                break

    def write_levels(self, labels: Labels) -> None:
        """Name the dashed lines."""
        for text, offset in self._levels().items():
            if abs(offset) > _LEAST_NAMED:
                labels.along(text, self._parallel(offset, 120), self._colour)

    def lines(self) -> Floats:
        """Return (2, n) pixels along the line, for texts to keep clear of."""
        return self._parallel(0, 200)

    def _levels(self) -> dict[str, float]:
        """Say where f = ±1, once the factor has moved those lines off the street's edges."""
        line, trial, _ = self._attempt
        offset = 1 / (line.factor * trial.norm) / self._pixel
        if line.factor == 1 or offset > 1e6:
            return {}
        return {tr("your f = +1"): offset, tr("your f = −1"): -offset}

    def _parallel(self, offset: float, count: int = 2) -> Floats:
        steps = np.linspace(-self._reach, self._reach, count)[:, None]
        start = self._centre + offset * self._across
        nearest = start + self._along * ((self._middle - start) @ self._along)
        return (nearest + steps * self._along).T


def draw_gap(painter: QPainter, ends: QLineF, theme: Theme) -> None:
    """Draw the segment between the hulls' nearest points."""
    painter.setPen(QPen(QColor(theme.accent), 2))
    painter.setBrush(QColor(theme.accent))
    painter.drawLine(ends)
    for end in (ends.p1(), ends.p2()):
        painter.drawEllipse(end, 2, 2)


class OverlayDrawing:
    """Draws a backdrop's overlay in the present viewport, partly behind the points."""

    def __init__(self, backdrop: Backdrop, viewport: Viewport, theme: Theme) -> None:
        self._overlay = backdrop.scene.overlay
        self._picture = backdrop.scene.picture
        self._viewport = viewport
        self._theme = theme
        attempt = self._overlay.attempt
        scaling = backdrop.fit.model.scaling
        self._own = _OwnLineDrawing(attempt, scaling, viewport, theme) if attempt else None

    def draw_behind(self, painter: QPainter, radius: float, ratio: float | None) -> None:
        """Draw the hulls, and the user's line with its street. `radius` is that of the points."""
        for colour, corners in self._overlay.hulls:
            painter.setPen(QPen(QColor(colour), 1.2, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(QColor("#38" + colour[1:]))
            painter.drawPolygon(polygon(self._viewport.to_pixels(corners)))
        if self._own:
            self._own.draw_street(painter, radius, ratio)
        if self._overlay.nearest is not None:
            start, end = self._viewport.to_pixels(self._overlay.nearest).T
            draw_gap(painter, QLineF(QPointF(*start), QPointF(*end)), self._theme)

    def draw_over(
        self,
        painter: QPainter,
        points: Floats,
        probe: tuple[float, float] | None,
        taken: list[QRectF],
    ) -> None:
        """Draw the handles, and the texts clear of the (2, n) `points` and of what is `taken`."""
        overlay = self._overlay
        viewport = self._viewport
        ink = self._theme.ink
        if not (self._own or overlay.levels or overlay.values or overlay.names):
            return
        probes = viewport.to_pixels(np.array([probe])) if probe else np.empty((2, 0))
        avoided = np.hstack([points, probes])
        labels = Labels(painter, viewport.width, viewport.height, avoided, self._theme.paper)
        lines = self._lines()
        labels.taken = taken
        if self._own:
            labels.taken += self._own.draw_handles(painter)
            if probe:
                self._own.draw_perpendicular(painter, probes[:, 0], labels, lines)
            self._own.write_levels(labels)
        for text, places in overlay.levels:
            labels.along(text, viewport.to_pixels(places), ink)
        for text, places in overlay.names:
            labels.next_to(text, viewport.to_pixels(places)[:, 0], ink)
        room = viewport.width * viewport.height // _AREA_PER_VALUE
        for text, places in overlay.values:
            if room and labels.beside(text, viewport.to_pixels(places)[:, 0], ink, lines):
                room -= 1

    def name_regions(self, painter: QPainter, points: Floats, taken: list[QRectF]) -> None:
        """Write each class's name in its region, if there is room beside the (2, n) `points`."""
        viewport, theme = self._viewport, self._theme
        if not self._overlay.regions:
            return
        labels = Labels(painter, viewport.width, viewport.height, points, None)
        labels.taken, labels.font_size = taken, NAME_SIZE
        names = tuple(info.name for info, _ in self._overlay.regions)
        for info, places in self._overlay.regions:
            name = short_name(info.name, names, small_font(NAME_SIZE), LONGEST_NAME)
            colour = theme.ink if theme == GREY_PRINT else edge_colour(colour_of(info), theme)
            labels.write(name, viewport.to_pixels(places).T.tolist(), colour)

    def _lines(self) -> Floats:
        picture = self._picture
        drawn = np.hstack([np.empty((2, 0)), *(n for each in picture.lines.values() for n in each)])
        pixels = self._viewport.to_pixels(np.column_stack(picture.viewport.to_point(*drawn)))
        if self._overlay.nearest is not None:
            start, end = self._overlay.nearest
            pixels = np.hstack([pixels, self._viewport.to_pixels(np.linspace(start, end, 40))])
        return np.hstack([pixels, self._own.lines()]) if self._own else pixels
