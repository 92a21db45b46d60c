"""Bumps: one support vector's term, and f at the probe as the sum of them all."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QRect, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QIcon, QImage, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from svmgui.analysis.formula import COORDINATES
from svmgui.analysis.rounding import short_number
from svmgui.core.fitting.dataset import Dataset
from svmgui.core.machines import REST
from svmgui.core.model import Model
from svmgui.document.fit import Fit
from svmgui.exports.latex import LatexTable, Maths
from svmgui.features.theory.bumps.numbers import Sum, bump, largest_term, sum_at, written_sum
from svmgui.features.theory.topic import Topic, TopicFigure, TopicPaper, heat_map
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Line, holder, row
from svmgui.gui.widgets.offer import offer_table
from svmgui.gui.widgets.painted import pixel_ratio
from svmgui.gui.widgets.panel import leave_out
from svmgui.gui.workspace import NO_ROWS, Workspace
from svmgui.plot import figure as axes
from svmgui.plot import key
from svmgui.plot.markers import FULL_RADIUS, class_icon, marker, ring, stamp
from svmgui.plot.palette import Ramp, blend
from svmgui.plot.paper.plate import Legend, class_key
from svmgui.plot.scene import colour_of
from svmgui.plot.viewport import Box, Viewport, axis_titles, box_around, place_text, viewport_of
from svmgui.runtime.arrays import Floats, Ints
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, refused, tr, tr_in
from svmgui.runtime.watch import Watch

_BANDS = 10
_EDGE = 8
_MOST_MARKERS = 1500
_MOST_PIXELS = 300_000
_LISTED = 5
_LISTED_IN_A_PRESENTATION = 2
_FACTORS = ("αy", "K", "αyK")  # the columns after the point's
_SOURCE = Qt.ItemDataRole.UserRole


@dataclass(frozen=True, eq=False)
class BumpFigure(TopicFigure):
    """Term `source` of machine m, in the colour of the side that it speaks for."""

    fit: Fit
    m: int
    source: int
    box: Box

    @cached_property
    def plot(self) -> QRect:
        """The area of the plane: all but the axes and a row for the key."""
        left = axes.LEFT + axes.TITLE
        width = self.size.width() - left - _EDGE
        height = self.size.height() - _EDGE - axes.BOTTOM - axes.TITLE - key.ROW
        return QRect(left, _EDGE, max(width, 1), max(height, 1))

    @cached_property
    def viewport(self) -> Viewport:
        """The part of the plane that the plot shows."""
        return viewport_of(self.box, self.fit.model.scaling, self.plot.width(), self.plot.height())

    @cached_property
    def pixels(self) -> Floats:
        """(2, n): where the machine's support vectors are drawn, within the plot."""
        assert self.fit.data is not None
        return self.viewport.to_pixels(self.fit.data.X[self.rows])

    def draw(self, painter: QPainter) -> None:
        """Shade the term over the plane, and mark the support vectors."""
        assert self.fit.data is not None
        theme = self.theme
        viewport = self.viewport
        plot = QRectF(0, 0, viewport.width, viewport.height)
        ratio = pixel_ratio(painter)
        image, ramp = self._shading()
        painter.save()
        painter.translate(self.plot.topLeft())
        painter.setClipRect(plot)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(plot, image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stride = len(self.rows) // _MOST_MARKERS + 1
        labels = self.fit.data.labels[self.rows]
        for k, info in enumerate(self.fit.infos):
            own = self.pixels[:, labels == k]
            stamp(painter, marker(info, 3.4, theme), own[:, ::stride], ratio)
        picked = self.pixels[:, [self.source]]
        stamp(painter, marker(self.fit.infos[labels[self.source]], 5, theme), picked, ratio)
        stamp(painter, ring("pair", FULL_RADIUS, theme), picked, ratio)
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(plot.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.restore()
        document = self.fit.document
        titles = axis_titles(document) or COORDINATES
        axes.draw_axes(painter, QRectF(self.plot), viewport, titles, theme, document.log_axes)
        below = QRectF(6, self.size.height() - key.ROW, self.size.width(), key.ROW)
        key.draw_key(painter, below, [ramp], theme)

    @property
    def rows(self) -> Ints:
        """The row of the training set for each of the machine's terms."""
        machines = self.fit.model.machines
        return machines.rows[machines.span(self.m)]

    def _shading(self) -> tuple[QImage, Ramp]:
        model = self.fit.model
        theme = self.theme
        viewport = self.viewport
        grid = viewport.denser(min((_MOST_PIXELS / (viewport.width * viewport.height)) ** 0.5, 2))
        x, y = np.meshgrid(
            grid.left + (np.arange(grid.width) + 0.5) * grid.dx,
            grid.top - (np.arange(grid.height) + 0.5) * grid.dy,
        )
        values = bump(model, self.m, self.source, np.column_stack([x.ravel(), y.ravel()]))
        positive, negative = (
            blend(theme.paper, theme.muted if k == REST else colour_of(self.fit.infos[k]), 0.7)
            for k in model.machines.sides[self.m]
        )
        return heat_map(values.reshape(x.shape), "αyK", (negative, theme.paper, positive), _BANDS)


class BumpView(TopicPaper[BumpFigure]):
    """A click picks the nearest support vector."""

    picked = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, tr("One term over the plane"), 200, 0.95)

    @property
    def probe(self) -> tuple[float, float]:
        """The canvas's probe, or until there is one, the middle of the picture."""
        assert self.figure is not None
        return self.workspace.probe or self.figure.box.centre

    def draw_marks(self, painter: QPainter, figure: BumpFigure) -> None:
        """Draw a cross at the probe."""
        painter.setClipRect(figure.plot)
        painter.translate(figure.plot.topLeft())
        painter.setPen(QPen(QColor(figure.theme.ink), 1.6))
        x, y = figure.viewport.to_pixels(np.array([self.probe]))[:, 0]
        for near, far in ((6, 13), (-6, -13)):  # open in the middle, for a point under it
            painter.drawLine(QLineF(x + near, y, x + far, y))
            painter.drawLine(QLineF(x, y + near, x, y + far))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.figure and event.button() == Qt.MouseButton.LeftButton:
            x, y = self.figure.pixels
            place = self.place_of(event) - self.figure.plot.topLeft()
            self.picked.emit(int(np.hypot(x - place.x(), y - place.y()).argmin()))


def _box_to_draw(model: Model, data: Dataset, m: int, watch: Watch) -> Box:
    """Find the part of the plane to draw. The terms themselves follow the probe."""
    if not len(model.machines.terms(m).coef):
        raise refused("This classifier has w = 0: its terms cancel, and f is b everywhere.")
    return box_around(data.X, model.scaling)


class BumpsTopic(Topic[Box]):
    """Draws the largest term at the probe, or one picked in the list, the picture or the canvas.

    A pick holds until the pinned probe is moved.
    """

    find_numbers = staticmethod(_box_to_draw)

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self._rows: Ints = NO_ROWS  # the document's row of each term
        self._picked_row = -1  # the user's own pick, which is kept from one fit to the next
        self.view = BumpView(self.workspace)
        self.view.picked.connect(self._pick)
        self.title = Line(kind="")
        self.terms = QTreeWidget()
        self.terms.setRootIsDecorated(False)
        self.terms.setAccessibleName(tr("Terms of f at the cross"))
        self.terms.setHeaderLabels([tr_in("column", "Point"), *_FACTORS])
        self.terms.setObjectName("terms")
        header = self.terms.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        _align_numbers(self.terms.headerItem())
        self.terms.itemSelectionChanged.connect(self._follow_list)
        offer = offer_table(
            self.terms, self.workspace, tr("Terms of f"), self.terms.topLevelItemCount, self._table
        )
        self.lay_out(self.title, self.view, self.terms, holder(row(None, offer.button)))
        leave_out(self.workspace, self.title)
        self.workspace.probe_moved.connect(self._follow_probe)
        self.workspace.presentation_changed.connect(self._show_sum)
        self.workspace.selection_changed.connect(self._follow_selection)

    def present(self, fit: Fit, found: Box) -> Legend:
        """Draw the term that was picked, or else the largest at the probe."""
        assert fit.document.training is not None
        figure = BumpFigure(fit, self.machine, 0, found)
        self._rows = fit.document.training.rows[figure.rows]
        self.view.show_figure(figure)
        advice = tr("Click one, here or on the plot, to see its own.")
        self.note.setText(joined(_what_is_added(fit.model), advice))
        self._show_term(self._wanted_term(figure))
        return self._legend(figure)

    def blank(self, reason: str) -> None:
        """Also empty the list, and put out the light on the canvas."""
        super().blank(reason)
        self.title.clear()
        self.terms.clear()
        self.workspace.light(NO_ROWS)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.found.clear()  # a hidden page must not follow the probe, or light a point
        self.forget()

    def _wanted_term(self, figure: BumpFigure) -> int:
        kept = np.flatnonzero(self._rows == self._picked_row)
        if len(kept):
            return int(kept[0])
        return largest_term(figure.fit.model, figure.m, self.view.probe)

    def _follow_probe(self) -> None:
        if self.workspace.pinned:
            self._picked_row = -1
        figure = self.view.figure
        if figure and (source := self._wanted_term(figure)) != figure.source:
            self._show_term(source)
        else:
            self._show_sum()

    def _pick(self, source: int) -> None:
        self._picked_row = int(self._rows[source])
        self._show_term(source)

    def _show_term(self, source: int) -> None:
        if figure := self.view.figure:
            self.view.show_figure(replace(figure, source=source))
            self.title.setText(tr("The term of point {number}", number=self._rows[source] + 1))
            self.view.legend = self._legend(figure)
            self.workspace.light(self._rows[[source]])
            self._show_sum()

    def _legend(self, figure: BumpFigure) -> Legend:
        drawn = np.unique(figure.fit.document.labels[self._rows])
        return Legend(
            self.titled(self.title.text(), figure.fit),
            class_key([figure.fit.document.classes[k] for k in drawn]),
            tr("The markers are the classifier's points that have a term. This one is ringed."),
        )

    def _table(self) -> tuple[Legend, LatexTable]:
        assert self.view.figure is not None
        fit = self.view.figure.fit
        items = map(self.terms.topLevelItem, range(self.terms.topLevelItemCount()))
        numbers = range(1, len(_FACTORS) + 1)
        rows = [[item.text(0), *(Maths(item.text(k)) for k in numbers)] for item in items if item]
        rows[-1][0] = tr("sum")  # on paper there is no cross
        viewport = self.view.figure.viewport
        x, y = map(place_text, self.view.probe, (viewport.dx, viewport.dy), fit.document.log_axes)
        legend = Legend(
            self.titled(tr("The terms at ({x}, {y})", x=x, y=y), fit), caption=self.facts.text()
        )
        return legend, LatexTable([tr_in("column", "Point"), *map(Maths, _FACTORS)], rows)

    def _follow_list(self) -> None:
        for item in self.terms.selectedItems():
            self._pick(item.data(0, _SOURCE))

    def _follow_selection(self) -> None:
        selection = self.workspace.selection
        if self.view.figure and len(selection) == 1:
            sources = np.flatnonzero(self._rows == selection[0])
            if len(sources):
                self._pick(int(sources[0]))
            else:
                self.workspace.tell(tr("This point has no term in this classifier: its α is 0."))

    def _show_sum(self) -> None:
        if (figure := self.view.figure) is None:
            return
        self.view.update()
        listed = _LISTED_IN_A_PRESENTATION if self.workspace.presenting else _LISTED
        with QSignalBlocker(self.terms):
            try:
                found = sum_at(figure.fit.model, figure.m, self.view.probe, listed, figure.source)
                self._list(figure, found)
            except SvmguiError as error:
                self.terms.clear()
                self.facts.setText(str(error))

    def _list(self, figure: BumpFigure, found: Sum) -> None:
        """List the terms. The items are reused, since a click on one may be under way."""
        document = figure.fit.document
        is_score = figure.fit.model.strategy.is_joint
        value = tr("score") if is_score else "f"
        whole = tr("score at the cross") if is_score else tr("f at the cross")
        parts, factors = found
        brief = self.workspace.presenting
        texts, total = written_sum(list(parts.values()), brief=brief)
        lines = [*zip(parts, texts, strict=True), (whole, total)]
        while self.terms.topLevelItemCount() > len(lines):
            self.terms.takeTopLevelItem(len(lines))
        for index, (part, text) in enumerate(lines):
            item = self.terms.topLevelItem(index) or QTreeWidgetItem(self.terms)
            _align_numbers(item)
            if isinstance(part, str):
                cells = [part, "", "", text]
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setIcon(0, QIcon())
            else:
                item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                row = self._rows[part]
                coef, kernel = (_factor(each, brief) for each in factors[part])
                cells = [tr("point {number}", number=row + 1), coef, kernel, text]
                item.setIcon(0, class_icon(document.classes[document.labels[row]], figure.theme))
                item.setData(0, _SOURCE, part)
                if part == figure.source:
                    self.terms.setCurrentItem(item)
            for place, cell in enumerate(cells):
                item.setText(place, cell)
        rows = self.terms.sizeHintForRow(0) * len(lines)
        self.terms.setFixedHeight(rows + self.terms.header().sizeHint().height() + 4)
        self.facts.setText(f"{value} = Σ αyK + b = {total}")


def _what_is_added(model: Model) -> str:
    is_bump = model.settings.kernel_info.is_local
    if not model.has_support_vectors:
        return tr("Each point adds a bump, αyK.") if is_bump else tr("Each point adds a term, αyK.")
    if is_bump:
        return tr("Each support vector adds a bump, αyK.")
    return tr("Each support vector adds a term, αyK.")


def _factor(value: float, brief: bool) -> str:
    return f"{value:z.3f}".replace("-", "−") if brief and abs(value) < 100 else short_number(value)


def _align_numbers(item: QTreeWidgetItem) -> None:
    for place in range(1, len(_FACTORS) + 1):
        item.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
