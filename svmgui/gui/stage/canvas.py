"""The main plot, where points are edited, and the tips that say which row a point is."""

import html
import textwrap
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip

from svmgui.analysis.cells import cell_words
from svmgui.core.columns import shown_names
from svmgui.document.document import Document
from svmgui.document.fit import Fit
from svmgui.document.look import Look
from svmgui.document.rows import feature_columns
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.stage.tools import ARROWS, Tools, held_at, nudge
from svmgui.gui.stage.welcome import draw_call_outs
from svmgui.gui.widgets.plot import GRAB_DISTANCE, Gesture, Plot
from svmgui.plot.backdrop import Backdrop
from svmgui.plot.figure import Figure
from svmgui.plot.key import rows_needed
from svmgui.plot.markers import FULL_RADIUS, polygon, ring, stamp
from svmgui.plot.regions.render import duel_outline
from svmgui.plot.viewport import Viewport
from svmgui.runtime.arrays import Floats
from svmgui.runtime.language import tr
from svmgui.tables.rows import Cells

_STRIDE = 10  # pixels that an arrow key moves the cross
_LONG_STRIDE = 50  # with Shift
_MOST_CELLS = 10  # in a tip
_LONGEST_TEXT = 40  # characters of a cell in a tip
_PATIENCE_MS = 15  # for an edit's picture, before the edit is shown over the last one
_SLOW_EFFORT = 0.02  # such a fit is not waited for at all


class _Anchor(NamedTuple):
    """Where the plane lay in the window when the user last pressed on it."""

    area: QRectF  # of the plot, in the window, before any magnification
    viewport: Viewport
    holds_for: object  # the view and the window's layout of that moment


class Canvas(Plot):
    """Shows the latest fit, or a preview in its place, and starts the tool's gestures."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.workspace, "key")
        self.tools = Tools(self)
        self._anchor: _Anchor | None = None
        self._results = results
        self.lit: list[Floats] = []  # the line of the duel under the pointer in the Explain tab
        self._pointer: QPointF | None = None
        self.is_keyed = False  # whether it was the keyboard, and not the mouse, that came last
        self._had_line = False
        self._lighting = Runner(self)
        self._impatience = QTimer(self, singleShot=True)
        self._impatience.timeout.connect(self.update)
        self.setAccessibleName(tr("Plot"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._choose_cursor()
        self.setMinimumSize(320, 160)
        results.order = lambda: self.order() if self.isVisible() else None
        results.painted.connect(self._adopt_unless_previewing)
        results.changed.connect(self._show_results)
        results.previewed.connect(self._show_results)
        results.settled.connect(self._follow_rest)
        results.validated.connect(self._follow_rest)
        self.workspace.edited.connect(self.tools.take_first_tool)
        self.workspace.opened.connect(self._choose_cursor)
        self.workspace.box_changed.connect(self._renew_anchor)
        self.workspace.look_changed.connect(self._follow_line)
        self.workspace.duel_lit.connect(self._light)
        self.workspace.changed.connect(self.update)
        self.workspace.lit_changed.connect(self.update)
        self.workspace.staged.connect(self._shrink_key)
        self.repainted.connect(self._grow_key)

    @property
    def tool(self) -> str:
        """The name of the tool that a press would use."""
        return self.tools.tool

    def look(self) -> Look:
        """Return the window's whole look, with its view and picked machine."""
        return self.workspace.look

    def figure(self) -> Figure:
        """Return the figure. From a press until the pointer leaves, the plane keeps its place.

        A text or a key that grows meanwhile covers the plot's edge, and does not shrink the plot.
        """
        figure = super().figure()
        anchor = self._anchor
        if anchor is None or anchor.holds_for != self._circumstances():
            return figure
        area = self._area_of(figure)
        if area == anchor.area:
            return figure
        corner = area.topLeft() - anchor.area.topLeft()
        left, top = anchor.viewport.to_point(corner.x(), corner.y())
        width, height = figure.plot.width(), figure.plot.height()
        rest = anchor.viewport._replace(left=left, top=top, width=width, height=height)
        return replace(figure, box=rest.box())

    def begin(self, event: QMouseEvent, place: QPointF) -> Gesture:
        """Return the gesture of the tool in hand."""
        is_right = event.button() == Qt.MouseButton.RightButton
        extends = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        is_double = event.type() == QEvent.Type.MouseButtonDblClick
        return self.tools.begin(place, right=is_right, extend=extends, is_double=is_double)

    def draw_overlay(self, painter: QPainter, figure: Figure, taken: list[QRectF]) -> None:
        """Draw the grid, what is lit, the tool's reach, and any advice or call-outs."""
        theme = figure.theme
        document = figure.document
        viewport = figure.viewport
        if self.tools.snap and self.workspace.editable:
            self.tools.draw_grid(painter, figure)
        for colour, width in ((theme.paper, 6), (theme.accent, 3)):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            for line in self.lit:
                painter.drawPolyline(polygon(line))
        if len(self.workspace.lit):
            places = viewport.to_pixels(document.X[self.workspace.lit])
            stamp(painter, ring("pair", FULL_RADIUS, theme), places, None)
        if self._pointer and (reach := self.tools.reach) and self.workspace.editable:
            painter.setPen(QPen(QColor(theme.muted), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._pointer, reach, reach)
        if self.workspace.is_welcoming:
            draw_call_outs(painter, figure, taken)
        if document.training is None and document.model is None:
            text = _advice(document, self.workspace.current_class)
            area = QRectF(12, 24, viewport.width - 24, viewport.height - 48)
            place = Qt.AlignmentFlag.AlignTop if len(document.X) else Qt.AlignmentFlag.AlignVCenter
            painter.setFont(self.font())
            painter.setPen(QColor(theme.muted))
            painter.drawText(
                area, place | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, text
            )

    def event(self, event: QEvent) -> bool:
        """Show a tip with the row of the point that the pointer rests on."""
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        figure = self.figure()
        place = self._within_plot(QPointF(event.pos()))
        tip = ""
        if self._inside(place) and not self.gesture:
            fit = None if self.workspace.is_solution_hidden else self.fit
            tip = _tip_at(figure.document, fit, figure.viewport, place)
        while_within = QRect(event.x() - 4, event.y() - 4, 9, 9)
        QToolTip.showText(event.globalPos(), tip, self, while_within)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._anchor is None or self._anchor.holds_for != self._circumstances():
            self._drop_anchor()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._pointer = self._place(event)
        self._note_keys(False)
        if self.tools.reach:
            self.update()
        if not self.gesture:
            self._choose_cursor()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys move the user's line or else the cross, and Enter clicks at the cross."""
        place = self.place_of(self.workspace.cross)
        has_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if nudge(self, event):
            return
        if event.key() in ARROWS:
            self._move_cross(place + ARROWS[event.key()] * (_LONG_STRIDE if has_shift else _STRIDE))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._inside(place):
            self._note_keys(True)
            self.tools.begin(place, extend=has_shift, is_double=True).finish()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._note_keys(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.key_rows = 1
        super().resizeEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self._renew_anchor()

    def _move_cross(self, place: QPointF) -> None:
        plot = self.figure().plot
        x, y = np.clip(place.toTuple(), 1, (plot.width() - 1, plot.height() - 1)).tolist()
        self._note_keys(True)
        self.workspace.move_probe(self.point_at(QPointF(x, y)), pinned=self.workspace.pinned)
        self.voice.speak()

    def _note_keys(self, is_keyed: bool) -> None:
        if is_keyed != self.is_keyed:
            self.is_keyed = is_keyed
            self.workspace.announce(soon=True)

    def _shows_probe(self) -> bool:
        return self.is_keyed or super()._shows_probe()

    def _shrink_key(self) -> None:
        self.key_rows = 1
        self.refresh()

    def _grow_key(self) -> None:
        """Give the key the rows that it needs. Taking some back would make the plot jump."""
        figure = self.figure()
        needed = rows_needed(figure.mark_entries(), figure.plot.width())
        if needed > self.key_rows:
            self.key_rows = needed
            self.refresh()

    def _circumstances(self) -> object:
        """Return what only the user's own wish for another view would change."""
        workspace = self.workspace
        return workspace.box, self.window().size(), self.width(), len(workspace.document.classes)

    def _area_of(self, figure: Figure) -> QRectF:
        corner = self.mapTo(self.window(), QPointF()) / self.magnification
        return QRectF(figure.plot).translated(corner)

    def _drop_anchor(self) -> None:
        figure = super().figure()
        self._anchor = _Anchor(self._area_of(figure), figure.viewport, self._circumstances())

    def _renew_anchor(self) -> None:
        """Let the plot fit the room that it has now."""
        self._anchor = None
        if self.gesture:
            self._drop_anchor()
        self.refresh()

    def _choose_cursor(self) -> None:
        """Where nothing can be edited, a drag only pans."""
        shapes = Qt.CursorShape
        shape = shapes.CrossCursor if self.workspace.editable else shapes.OpenHandCursor
        if self._pointer and held_at(self, self._pointer):
            shape = shapes.SizeAllCursor
        if shape != self.cursor().shape():
            self.setCursor(shape)

    def _follow_line(self) -> None:
        """Take the focus when the user's line appears, so that the arrow keys move that line."""
        has_line = self.workspace.look.line is not None
        if has_line and not self._had_line:
            self.setFocus()
        self._had_line = has_line

    def _adopt_unless_previewing(self, backdrop: Backdrop) -> None:
        if not self._results.preview:
            self.adopt(backdrop)

    def _follow_rest(self) -> None:
        """Replace a draft once the edits pause. A draft of probabilities waits for calibration."""
        results = self._results
        if results.current and not (results.is_calibrating and self.look().view == "probability"):
            self.finish_draft()

    def _show_results(self) -> None:
        results = self._results
        fit = results.fit
        if results.preview:
            fit, _ = results.preview
        if fit and fit.document.has_duels:  # they have no one plane
            fit = None
        self._light(None)
        if fit is None or fit is not self.fit:
            self._impatience.stop()
            self.show_fit(fit)
        elif not self._impatience.isActive():
            # An edit. Its picture is usually a frame away, and painting twice would delay that.
            if results.current is None:
                self._sharpening.cancel()
            self._impatience.start(0 if fit.effort > _SLOW_EFFORT else _PATIENCE_MS)

    def _light(self, pair: tuple[int, int] | None) -> None:
        self._lighting.cancel()
        self._show_lit([])
        is_shown = not (self.workspace.is_solution_hidden or self.workspace.shows_triangle)
        if pair and is_shown and (fit := self._results.current):
            viewport = self.figure().viewport
            self._lighting.run(
                lambda watch: duel_outline(fit.model, viewport, pair, watch), self._show_lit
            )

    def _show_lit(self, lines: list[Floats]) -> None:
        if lines or self.lit:
            self.lit = lines
            self.update()


def _advice(document: Document, current_class: int) -> str:
    """Say what to do next, while there are too few points for a model."""
    if len(document.classes) == 1:
        return tr("A classifier needs two classes: add one on the left.")
    if document.counts.any():
        return tr("Now pick a second class on the left,\nand click to add its points.")
    return tr(
        "Click to add points of class {name}.\nThen pick another class on the left, and "
        "add points of that class.",
        name=document.classes[current_class].name,
    )


def _tip_at(document: Document, fit: Fit | None, viewport: Viewport, place: QPointF) -> str:
    """Return rich text about the nearest point, if one is near and came from a table."""
    x, y = viewport.to_pixels(np.concatenate([document.X, document.unlabelled_places]))
    distances = np.hypot(x - place.x(), y - place.y())
    near = np.flatnonzero(distances < GRAB_DISTANCE)
    if not len(near):
        return ""
    row = int(near[distances[near].argmin()])
    if row >= len(document.X):
        return _of_unlabelled(document, fit, row - len(document.X))
    if not (document.cells and document.cells.title(row)):
        return ""
    about = document.classes[document.labels[row]].name
    if document.test[row]:
        about = tr("{name}, a test point", name=about)
    inputs, features = feature_columns(document)
    values = [
        (name, cell_words(inputs, column, features[row, column]))
        for column, name in enumerate(shown_names(inputs.names or ()))
    ]
    return _tip(document.row_title(row), [about], _named_cells(document.cells, row) + values)


def _of_unlabelled(document: Document, fit: Fit | None, row: int) -> str:
    assert document.unlabelled is not None
    cells = document.unlabelled.cells
    about = [tr("no label")]
    if fit and fit.document is document and fit.classified:
        about = [tr("predicted {name}", name=fit.infos[fit.classified.classes[row]].name)]
        if far := fit.classified.far_columns(row):
            about.append(tr("Far outside the training data in {columns}", columns=_short(far)))
        about += textwrap.wrap(fit.classified.unknowns(row), _LONGEST_TEXT)
    return _tip(cells.title(row) or tr("A row"), about, _named_cells(cells, row))


def _named_cells(cells: Cells, row: int) -> list[tuple[str, str]]:
    named = [(name, cells.cell(row, column).strip()) for column, name in enumerate(cells.names)]
    return [(name, cell) for name, cell in named if cell and name != cells.id_name]


def _tip(title: str, about: list[str], cells: list[tuple[str, str]]) -> str:
    rows = [
        f"<tr><td>{_plain(name)}&nbsp;&nbsp;</td><td>{_plain(cell)}</td></tr>"
        for name, cell in cells[:_MOST_CELLS]
    ]
    if len(cells) > _MOST_CELLS:
        more = tr("and {count:,} more", count=len(cells) - _MOST_CELLS)
        rows.append(f"<tr><td colspan=2>{more}</td></tr>")
    heading = f"<b>{_plain(title)}</b> · " + "<br>".join(map(html.escape, about))
    return f'<div style="white-space:pre">{heading}<table>{"".join(rows)}</table></div>'


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TEXT else line[: _LONGEST_TEXT - 1] + "…"


def _plain(text: str) -> str:
    return html.escape(_short(text))
