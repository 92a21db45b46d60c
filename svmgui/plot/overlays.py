"""What is drawn over a plot of one machine: its street, the user's own line, hulls and labels."""

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from svmgui.core.scaling import Scaling
from svmgui.plot.backdrop import Backdrop, line_pen
from svmgui.plot.markers import Symbol, polygon, ring, stamp
from svmgui.plot.scene import Attempt, Geometry
from svmgui.plot.text import small_font
from svmgui.plot.theme import DARK, GREY_PRINT, Theme
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Flags, Floats, Ints
from svmgui.runtime.language import tr

_PADDING = QMarginsF(2, 0, 2, 0)
_RING = 9  # the radius of a point with its ring, in pixels
_TEXT_ROOM = QMarginsF(8, 3, 8, 3)
_RIM = 3
_MOST_AVOIDED = 6000
_MOST_TRIED = 80
_AROUND = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, 1), (1, 1), (-1, -1)])
_LEADERS = np.concatenate([length * _AROUND / np.hypot(*_AROUND.T)[:, None] for length in (20, 36)])


class Labels:
    """Writes one text after another, and leaves out any for which there is no room.

    `points` are never covered, and `lines` as little as can be. Both are (2, n) pixels.
    """

    def __init__(
        self, painter: QPainter, viewport: Viewport, theme: Theme, points: Floats, lines: Floats
    ) -> None:
        self.taken: list[QRectF] = []
        self._painter = painter
        self._theme = theme
        self._size = np.array([viewport.width, viewport.height])
        self._points = points[:, :: points.shape[1] // _MOST_AVOIDED + 1]
        self._lines = lines[:, :: lines.shape[1] // _MOST_AVOIDED + 1]
        self._font = QFont()
        self._font.setPixelSize(12)

    def beside(self, text: str, point: Floats, colour: str) -> bool:
        """Near a point, with a leader that says which. Returns whether there was room."""
        half = self._half_size(text)
        ends = point + _LEADERS
        centres = ends + np.sign(_LEADERS) * half
        crossed = _count_within(self._lines, centres, half + 4)
        is_free = self._is_free(centres, half)
        for k in crossed.argsort(kind="stable"):
            start = point + _LEADERS[k] * (_RING / np.hypot(*_LEADERS[k]))
            leader = QLineF(*start, *ends[k])
            span = QRectF(leader.p1(), leader.p2()).normalized().adjusted(-1, -1, 1, 1)
            is_blocked = any(span.intersects(other) for other in self.taken)
            if is_free[k] and not is_blocked and self._write(text, centres[k], colour):
                self.taken.append(span)
                self._painter.setPen(QPen(QColor(colour), 0.8))
                self._painter.drawLine(leader)
                return True
        return False

    def next_to(self, text: str, point: Floats, colour: str) -> bool:
        """Close by a point. A leader before a number would read as a minus, so it has none."""
        half = self._half_size(text)
        centres = point + _AROUND * (half + _RING + 6)
        free = centres[self._is_free(centres, half)]
        near = _count_within(self._points, free, half + 3 * _RING)  # it could be taken for theirs
        free = free[near.argsort(kind="stable")]
        return any(self._write(text, centre, colour) for centre in free)

    def along(self, text: str, line: Floats, colour: str) -> bool:
        """On one of a line's (2, n) pixels, as high as there is room. Returns whether there was."""
        half = self._half_size(text)
        centres = line.T[self._fits(line.T, half + 10)]
        centres = centres[:: len(centres) // _MOST_TRIED + 1]
        centres = centres[self._is_free(centres, half)]
        return any(self._write(text, centre, colour) for centre in centres[centres[:, 1].argsort()])

    def _half_size(self, text: str) -> Floats:
        metrics = QFontMetricsF(self._font)
        return np.array([metrics.horizontalAdvance(text), metrics.height()]) / 2

    def _fits(self, centres: Floats, half: Floats) -> Flags:
        return ((centres > half + _RIM) & (centres < self._size - half - _RIM)).all(axis=1)

    def _is_free(self, centres: Floats, half: Floats) -> Flags:
        covered = _count_within(self._points, centres, half + _RING + 1)
        return self._fits(centres, half) & (covered == 0)

    def _write(self, text: str, centre: Floats, colour: str) -> bool:
        half = self._half_size(text)
        area = QRectF(QPointF(*(centre - half)), QPointF(*(centre + half)))
        if any((area + _TEXT_ROOM).intersects(other) for other in self.taken):
            return False
        self.taken.append(area)
        self._draw(text, area, colour)
        return True

    def _draw(self, text: str, area: QRectF, colour: str) -> None:
        painter = self._painter
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("#e0" + self._theme.paper[1:]))
        painter.drawRoundedRect(area + _PADDING, 3, 3)
        painter.setFont(self._font)
        painter.setPen(QColor(colour))
        painter.drawText(area.topLeft() + QPointF(0, QFontMetricsF(self._font).ascent()), text)


def _count_within(pixels: Floats, centres: Floats, half: Floats) -> Ints:
    """How many of the (2, n) pixels are in the box round each of the (m, 2) centres."""
    across, down = (np.abs(pixels[axis] - centres[:, axis, None]) < half[axis] for axis in (0, 1))
    return (across & down).sum(axis=1)


_MOST_SLACKS = 400
_MOST_POINTS_AVOIDED = 2000  # points that the arrows keep clear of
_STREET_RIM = 45  # pixels along the frame in which no arrow starts
_W_LENGTH = 42
_APART = 70  # the least distance between the two arrows
_AMPLE = 36.0  # room round a text, which leaves some for the points' own labels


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
    """`points` are (2, n) pixels to keep clear of. Returns the room of its arrows and texts."""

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
    crowd = points[:, :_MOST_POINTS_AVOIDED, None] - spots.T[:, None]
    clearance = np.hypot(*crowd).min(axis=0, initial=90.0) - 1e-3 * np.hypot(*(spots - size / 2).T)
    first = spots[clearance.argmax()]
    taken = [
        _arrow(painter, first, first + _W_LENGTH * across, theme, 1.4),
        _label(painter, first + (_W_LENGTH + 10) * across, "w", theme),
    ]
    if street and 5 < (half := np.hypot(*step) / norm / pixel) < size.max():
        text = f"2/‖w‖ = {2 / norm:.3g}"
        if scaling != Scaling():
            text = tr("{formula} (scaled)", formula=text)
        extent = np.array([QFontMetricsF(_font()).horizontalAdvance(text) / 2, 7])
        # Past either end of the arrow, so that the text crosses no line.
        reach = half + 6 + extent @ np.abs(across)
        wanted = np.vstack([spots - reach * across, spots + reach * across])
        places = np.clip(wanted, extent + 4, size - extent - 4)
        arrow_of_w = np.linspace(first, first + (_W_LENGTH + 10) * across, 5).T
        avoided = np.hstack([points[:, :_MOST_POINTS_AVOIDED], arrow_of_w])
        room = _room_round(places, extent, avoided) - np.hypot(*(places - wanted).T)
        is_apart = np.hypot(*(spots - first).T) > _APART
        merit = np.where(is_apart, np.minimum(clearance, _AMPLE) + clearance / 100, -_AMPLE)
        merit = np.tile(merit, 2)
        best = int((np.minimum(room, merit) + (room + merit) / 10).argmax())
        second = spots[best % len(spots)]
        for side in (-half, half):
            taken.append(_arrow(painter, second, second + side * across, theme, 1.0))
        taken.append(_label(painter, places[best], text, theme))
    return taken


def _room_round(centres: Floats, extent: Floats, points: Floats) -> Floats:
    """From the box round each of the (m, 2) centres to the nearest of the (2, n) points."""
    across, down = (np.abs(points[k] - centres[:, k, None]) - extent[k] for k in (0, 1))
    return np.maximum(across, down).min(axis=1, initial=_AMPLE)


def _font() -> QFont:
    font = small_font()
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # as wide as its halo
    return font


def _arrow(painter: QPainter, tail: Floats, head: Floats, theme: Theme, width: float) -> QRectF:
    shaft = QLineF(QPointF(*head), QPointF(*tail))
    barbs = [
        QLineF.fromPolar(min(7, shaft.length()), shaft.angle() + turn).translated(*head)
        for turn in (-24, 24)
    ]
    painter.setPen(QPen(QColor(theme.ink), width, c=Qt.PenCapStyle.RoundCap))
    painter.drawLines([shaft, *barbs])
    return QRectF(shaft.p1(), shaft.p2()).normalized().adjusted(-1, -1, 1, 1)


def _label(painter: QPainter, centre: Floats, text: str, theme: Theme) -> QRectF:
    """Only the halo is a shape, so that the text can be found in a PDF or an SVG."""
    path = QPainterPath()
    path.addText(0, 0, _font(), text)
    start = QPointF(*centre) - path.boundingRect().center()
    path.translate(start)
    painter.strokePath(path, QPen(QColor(theme.paper), 3, j=Qt.PenJoinStyle.RoundJoin))
    painter.setFont(_font())
    painter.setPen(QColor(theme.ink))
    painter.drawText(start, text)
    return path.boundingRect()


_HANDLE = 6.5  # its radius
_MOST_CROSSES = 1500
_LEAST_NAMED = 14  # pixels from the line: a nearer name would cover it
_RIGHT_ANGLE = 7  # the side of its mark


def own_colour(theme: Theme) -> str:
    """Of all that belongs to the user's line."""
    if theme == GREY_PRINT:
        return "#686868"
    return "#c9a0f5" if theme == DARK else "#7a2bb8"


def street_colour(theme: Theme) -> QColor:
    """`own_colour`, thin enough to see through."""
    return QColor("#2a" + own_colour(theme)[1:])


def error_cross(radius: float, theme: Theme) -> Symbol:
    """For a point on the wrong side of the user's line."""
    return ring("wrong", radius, theme)._replace(edge=own_colour(theme))


class OwnLineDrawing:
    """Works in pixels. Distances are true in scaled units, even where the axes are stretched."""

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
        """All that lies behind the points, whose markers have this `radius`."""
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
        """Two rings that turn the line, and a dot that moves it. Returns the room they take."""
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

    def draw_perpendicular(self, painter: QPainter, probe: Floats, labels: Labels) -> None:
        """From the probe's pixel to the line, with its length."""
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
            if labels.beside(text, place, self._colour):
                break

    def write_levels(self, labels: Labels) -> None:
        """Name the dashed lines."""
        for text, offset in self._levels().items():
            if abs(offset) > _LEAST_NAMED:
                labels.along(text, self._parallel(offset, 120), self._colour)

    def lines(self) -> Floats:
        """(2, n) pixels along the line, for texts to keep clear of."""
        return self._parallel(0, 200)

    def _levels(self) -> dict[str, float]:
        """Where f = ±1, once the factor has moved those lines off the street's edges."""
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


_AREA_PER_VALUE = 14_000  # square pixels of plot for each α that is written


def draw_gap(painter: QPainter, ends: QLineF, theme: Theme) -> None:
    """The segment between the hulls' nearest points."""
    painter.setPen(QPen(QColor(theme.accent), 2))
    painter.setBrush(QColor(theme.accent))
    painter.drawLine(ends)
    for end in (ends.p1(), ends.p2()):
        painter.drawEllipse(end, 2, 2)


class OverlayDrawing:
    """Of a backdrop's overlay, in the present viewport."""

    def __init__(self, backdrop: Backdrop, viewport: Viewport, theme: Theme) -> None:
        self._overlay = backdrop.scene.overlay
        self._picture = backdrop.scene.picture
        self._viewport = viewport
        self._theme = theme
        attempt = self._overlay.attempt
        scaling = backdrop.fit.model.scaling
        self._own = OwnLineDrawing(attempt, scaling, viewport, theme) if attempt else None

    def draw_behind(self, painter: QPainter, radius: float, ratio: float | None) -> None:
        """The hulls, and the user's line with its street. `radius` is that of the points."""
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
        """The handles and the texts, clear of the (2, n) `points` and of what is `taken`."""
        overlay = self._overlay
        viewport = self._viewport
        ink = self._theme.ink
        if not (self._own or overlay.levels or overlay.values or overlay.names):
            return
        probes = viewport.to_pixels(np.array([probe])) if probe else np.empty((2, 0))
        labels = Labels(painter, viewport, self._theme, np.hstack([points, probes]), self._lines())
        labels.taken += taken
        if self._own:
            labels.taken += self._own.draw_handles(painter)
            if probe:
                self._own.draw_perpendicular(painter, probes[:, 0], labels)
            self._own.write_levels(labels)
        for text, places in overlay.levels:
            labels.along(text, viewport.to_pixels(places), ink)
        for text, places in overlay.names:
            labels.next_to(text, viewport.to_pixels(places)[:, 0], ink)
        room = viewport.width * viewport.height // _AREA_PER_VALUE
        for text, places in overlay.values:
            if room and labels.beside(text, viewport.to_pixels(places)[:, 0], ink):
                room -= 1

    def _lines(self) -> Floats:
        picture = self._picture
        drawn = np.hstack([np.empty((2, 0)), *(n for each in picture.lines.values() for n in each)])
        pixels = self._viewport.to_pixels(np.column_stack(picture.viewport.to_point(*drawn)))
        if self._overlay.nearest is not None:
            start, end = self._overlay.nearest
            pixels = np.hstack([pixels, self._viewport.to_pixels(np.linspace(start, end, 40))])
        return np.hstack([pixels, self._own.lines()]) if self._own else pixels
