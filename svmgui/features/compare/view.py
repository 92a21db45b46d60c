"""The Compare view: linked plots of every strategy, kernel or loss, or of a sweep."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmgui.core.fitting.dataset import Dataset
from svmgui.document.document import Document, differ_only_in
from svmgui.document.duels import lone_duel_note
from svmgui.document.fit import Fit
from svmgui.document.look import subject_for, subjects_for
from svmgui.evaluation.validation import FOLDS
from svmgui.features.compare.numbers import (
    SUBJECTS,
    Contender,
    Lineup,
    contend,
    hardest_duel,
    line_up,
    quickest_first,
    shared_folds,
    validated,
)
from svmgui.features.compare.picture import (
    TileGrid,
    disagreement,
    draw_answer,
    summary_font,
    tile_grid,
    title_font,
)
from svmgui.gui.late import Late
from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import (
    Choice,
    Line,
    Paragraph,
    bind,
    bound_note,
    button,
    column,
    holder,
    label,
    plain_tip,
    row,
)
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.widgets.plot import Plot
from svmgui.gui.workspace import NO_ROWS, Workspace
from svmgui.plot.backdrop import Backdrop
from svmgui.plot.figure import Figure
from svmgui.plot.palette import Swatch
from svmgui.plot.viewport import box_around
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_RINGED_WIDTH = 285
_FRAME = 3  # pixels


class _Trained(NamedTuple):
    """How far a comparison has come."""

    lineup: Lineup
    done: list[tuple[Contender, Fit | None]]  # in the order in which they were trained

    @property
    def is_whole(self) -> bool:
        return len(self.done) == len(self.lineup.values)


class _TilePlot(Plot):
    """A tile's plot. While no duel is open, it shows one on a plane that the window knows nothing
    of. So it then stands still, and has no probe.
    """

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.clicked.emit()
        else:
            super().keyPressEvent(event)

    def figure(self) -> Figure:
        figure = super().figure()
        if not self.workspace.shows_triangle:
            return figure
        fit = self.fit or (self.backdrop and self.backdrop.fit)
        points = fit.document if fit else Document()
        box = box_around(points.X, points.scaling)
        return replace(figure, document=points, box=box, selection=NO_ROWS, probe=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.workspace.shows_triangle:
            self.clicked.emit()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.workspace.shows_triangle:
            super().mouseMoveEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.workspace.shows_triangle:
            super().wheelEvent(event)


class Tile(QWidget):
    """Shows a contender, or the share of the view in which the contenders disagree."""

    def __init__(self, parent: QWidget, workspace: Workspace, grid: TileGrid) -> None:
        super().__init__(parent)
        self.contender: Contender | None = None
        self._share: Swatch | None = None
        self._grid = grid
        self.title = Paragraph(self, kind="")
        self.summary = Paragraph(self)
        self.plot = _TilePlot(workspace, "bare")
        self.plot.setParent(self)
        self.plot.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.answer = _Answer(self.plot)

    def place(self, grid: TileGrid, index: int) -> None:
        """Move to this cell of the grid."""
        self._grid = grid
        self.setGeometry(grid.cell(index))
        # Markers grow with the texts, but not so far that the rings would lose their room.
        self.plot.magnification = min(max(grid.plot.width() / _RINGED_WIDTH, 1.0), grid.scale)
        self.plot.setGeometry(grid.plot)
        self.answer.setGeometry(self.plot.rect())
        self._write()
        self.plot.refresh()

    def mark(self, *, chosen: bool) -> None:
        """Say whether this tile's setting is the one in use."""
        self.answer.is_framed = chosen
        self.answer.update()
        self._write()

    def await_result(self, title: str) -> None:
        """Forget the figures."""
        self.contender = None
        self._share = None
        self.title.setText(title)
        self.answer.clear()
        self._write()

    def show_contender(self, contender: Contender) -> None:
        """Show as many of the contender's figures as fit. The tool tip has them all."""
        self.contender = contender
        self._write()

    def show_disagreement(self, found: tuple[Backdrop, Swatch]) -> None:
        """Show what `disagreement` found. The share stands beside a sample of its shade."""
        backdrop, self._share = found
        self.plot.adopt(backdrop)
        self._write()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._share:
            with QPainter(self) as painter:
                painter.fillRect(self._grid.swatch, QColor(self._share.colour))

    def _write(self) -> None:
        grid = self._grid
        contender = self.contender
        if self._share:
            text, area = self._share.text, grid.beside_swatch
        elif contender is None:
            text, area = tr("Working…"), grid.summary
        elif contender.model is None:
            text, area = contender.refusal, grid.refusal
        else:
            facts = contender.facts(brief=self.plot.workspace.presenting)
            text, area = grid.fitting(facts), grid.summary
        self.title.setFont(title_font(grid.scale, bold=self.answer.is_framed))
        self.title.setGeometry(grid.title)
        self.summary.setFont(summary_font(grid.scale))
        self.summary.setGeometry(area)
        self.summary.setText(text)
        self.summary.setToolTip(plain_tip(contender.summary() if contender else ""))
        self.plot.setAccessibleName(f"{self.title.text()}\n{text}")
        self.plot.setVisible(contender is None or contender.model is not None)
        self.update()


class _Board(QWidget):
    """The room for the tiles."""

    resized = Signal()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class _Answer(Line):
    """The probe's class and a chosen tile's frame, over a plot. The mouse goes through it."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._workspace = plot.workspace
        self.is_framed = False
        self.setParent(plot)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace = self._workspace
        with QPainter(self) as painter:
            draw_answer(painter, self.rect(), self.text(), workspace.magnification, workspace.theme)
            if self.is_framed:
                width = 2 * _FRAME * workspace.magnification  # half of it falls outside
                painter.setPen(QPen(QColor(workspace.theme.accent), width))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect())


class CompareView(Panel):
    """A tile for each value of the picked setting. Unless they are a sweep, a last one shows where
    they disagree. The tiles stand for as long as only that setting changes.
    """

    needs_one_plane = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.setting = Choice(
            tr("What to compare"), {}, lambda name: self.workspace.change_panels(compared=name)
        )
        self.setting.setMinimumContentsLength(10)
        self._lineup: Lineup | None = None  # that the tiles are arranged for
        self._training: Late[_Trained] = Late(self, self.workspace, self._show_trained)
        self._scoring: Late[Contender] = Late(self, self.workspace, self._show_score)
        self.validate = bind(
            self.workspace,
            button(tr("Cross-validate"), self._scoring.request, link=True),
            visible=lambda: self._scoring.is_on_request,
        )
        self.obstacle = label(kind="note")  # takes the tiles' place when there is nothing to show
        self.obstacle.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.obstacle.setMargin(40)
        self.tiles: list[Tile] = []
        self._spare: list[Tile] = []  # kept, because their runners may still be at work
        self._differing = Runner(self)
        self._board = _Board()
        self._board.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._board.resized.connect(self._place_tiles)
        title = label(tr("Compare"), wrap=False)
        advice = label(tr("Click a plot to use its setting."), "note")
        heading = row(title, self.setting, advice, self.validate, None)
        heading.setStretchFactor(advice, 1)
        self.note = bound_note(self.workspace, self._duel_note)
        self._heading = holder(column(heading, self.note))
        self.setLayout(column(self._heading, self._board, self.obstacle, margin=10))
        self.obstacle.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.workspace.probe_moved.connect(self._answer_probe)
        self.workspace.presentation_changed.connect(self._answer_probe)
        self.workspace.presentation_changed.connect(self._place_tiles)
        leave_out(self.workspace, title, advice)

    @property
    def values(self) -> dict[Any, str]:
        """The values of the compared setting that have tiles, with their titles."""
        return self._lineup.values if self._lineup else {}

    @property
    def disagreement(self) -> Tile:
        """The tile after the contenders', which a sweep lacks."""
        return self.tiles[-1]

    def subject(self, fit: Fit) -> object:
        """The theme is left out: the plots follow it by themselves."""
        return fit.token, self.setting.value

    def refresh(self) -> None:
        """Offer only the settings that apply."""
        if self.isVisible() and (training := self.workspace.document.training):
            settings, classes = training.settings, len(training.classes)
            offered = subjects_for(settings, classes)
            self.setting.offer({name: tr(SUBJECTS[name]) for name in offered})
            self.setting.show_value(subject_for(settings, classes, self.workspace.panels.compared))
        super().refresh()

    def clear(self, reason: str) -> None:
        """Tiles that stand only get their mark again. A reason takes the place of all tiles."""
        if reason:
            self._training.clear(reason)
            self._scoring.clear()
        self._mark_chosen()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Train the contenders, the quickest first, unless their tiles stand. Then score them."""
        document, settings, setting = fit.document, fit.model.settings, self.setting.value
        duel = hardest_duel(fit, self.results.validation) if document.has_duels else None

        def job(watch: Watch) -> Iterator[_Trained]:
            trained = _Trained(line_up(data, settings, setting, watch), [])
            yield trained
            for value in quickest_first(data, settings, trained.lineup):
                contender = contend(data, settings, setting, value, watch)
                shown = contender.shown(document, duel, watch)
                trained = trained._replace(done=[*trained.done, (contender, shown)])
                yield trained

        def stands() -> bool:
            is_same = setting == self.setting.value
            return is_same and differ_only_in(document, self.workspace.document, [setting])

        self._training.start_series(job, stands=stands)
        self._start_scoring()

    def _duel_note(self) -> str:
        """Say which duel the plots show, and whose figures those are."""
        trained = self._training.value
        if not (trained and trained.lineup.has_duels):
            return lone_duel_note(self.workspace.whole, self.workspace.look.duel)
        shown = next((fit for _, fit in trained.done if fit), None)
        return trained.lineup.duel_note(*shown.machine_names()) if shown else ""

    def _show_trained(self) -> None:
        reason = self._training.refusal
        self.obstacle.setText(tr("There is nothing to compare.") + f"\n{reason}")
        self.obstacle.setVisible(bool(reason))
        self._board.setVisible(not reason)
        self._heading.setVisible(not reason or self.results.current is not None)
        trained = self._training.value
        if trained is None:
            self._differing.cancel()
            is_other = not self._lineup or self._lineup.setting != self.setting.value
            for tile in self.tiles:
                tile.await_result("" if is_other else tile.title.text())
                if reason or is_other or self.results.fit is None:
                    tile.plot.show_fit(None)
        elif not trained.done:
            self._arrange(trained.lineup)
            self._lend_canvas_fit(trained.lineup)
        elif (tile := self._tile_of(trained.done[-1][0].value)).contender is None:
            contender, fit = trained.done[-1]
            tile.show_contender(contender)
            tile.plot.show_fit(fit)
            if trained.is_whole:
                self._find_disagreement()
                self._answer_probe()
                self._start_scoring()

    def _lend_canvas_fit(self, lineup: Lineup) -> None:
        """The value in use has been fitted already, so its picture need not wait for its turn."""
        fit = self.results.current
        if fit and not (lineup.is_sweep or lineup.has_duels):
            self._tile_of(getattr(fit.document.settings, lineup.setting)).plot.show_fit(fit)

    def _tile_of(self, value: Any) -> Tile:
        return self.tiles[list(self.values).index(value)]

    def _start_scoring(self) -> None:
        trained, training = self._training.value, self.workspace.document.training
        if trained and trained.is_whole and training:
            contenders = [tile.contender for tile in self.tiles if tile.contender]
            unscored = [each for each in contenders if each.score is None]
            known = self.results.validation

            def job(watch: Watch) -> Iterator[Contender]:
                if any(each.model for each in unscored):
                    folded = shared_folds(training.data, training.settings, watch, known)
                    yield from (validated(each, folded, watch) for each in unscored)

            self._scoring.start_series(
                job,
                seconds=sum(each.effort for each in unscored) * FOLDS,
                stands=lambda: self._training.stands and self._training.value is trained,
            )

    def _show_score(self) -> None:
        if contender := self._scoring.value:
            self._tile_of(contender.value).show_contender(contender)

    def _grid(self, lineup: Lineup) -> TileGrid:
        presenting = self.workspace.presenting  # its facts are brief, and its screen is wide
        facts = lineup.longest_facts(brief=presenting)
        scale, aspect = self.workspace.magnification, 1.6 if presenting else 1.0
        return tile_grid(lineup.titles, facts, self._board.size(), scale, aspect)

    def _mark_chosen(self) -> None:
        if self._lineup:
            chosen = getattr(self.workspace.document.settings, self._lineup.setting)
            values = list(self.values)
            for index, tile in enumerate(self.tiles):
                tile.mark(chosen=index < len(values) and values[index] == chosen)

    def _arrange(self, lineup: Lineup) -> None:
        self._lineup = lineup
        count = len(lineup.titles)
        tiles = self.tiles + self._spare
        tiles += [self._new_tile(lineup) for _ in range(count - len(tiles))]
        for one, following in pairwise([self.validate, *(tile.plot for tile in tiles)]):
            self.setTabOrder(one, following)
        self.tiles = tiles[:count]
        self._spare = tiles[count:]
        self._place_tiles()
        for tile in tiles:
            tile.setVisible(tile in self.tiles)
        for tile, title in zip(self.tiles, lineup.titles, strict=True):
            tile.await_result(title)
        self._mark_chosen()

    def _new_tile(self, lineup: Lineup) -> Tile:
        tile = Tile(self._board, self.workspace, self._grid(lineup))
        tile.plot.clicked.connect(lambda: self._adopt(tile))
        tile.plot.repainted.connect(lambda: self._find_disagreement() if tile.contender else None)
        return tile

    def _place_tiles(self) -> None:
        if self._lineup:
            grid = self._grid(self._lineup)
            for index, tile in enumerate(self.tiles):
                tile.place(grid, index)

    def _find_disagreement(self) -> None:
        """Fill in the last tile, once every plot shows its own model in the same view."""
        if self._lineup is None or not self._lineup.has_disagreement:
            return
        *tiles, target = self.tiles
        plots = [tile.plot for tile in tiles if tile.plot.fit]
        backdrops = [
            p.backdrop
            for p in plots
            if p.backdrop and p.backdrop.fit is p.fit and p.backdrop.order == p.order()
        ]
        if not all(tile.contender for tile in tiles) or len(backdrops) < len(plots) or not plots:
            return
        if len({backdrop.scene.picture.viewport for backdrop in backdrops}) == 1:
            order = backdrops[0].order
            self._differing.run(lambda _: disagreement(backdrops, order), target.show_disagreement)

    def _answer_probe(self) -> None:
        if not self.isVisible():
            return
        workspace = self.workspace
        probe = workspace.probe if workspace.pinned or not workspace.presenting else None
        for tile in self.tiles:
            tile.answer.clear()
            if probe and not workspace.shows_triangle and tile.contender and (fit := tile.plot.fit):
                with suppress(SvmguiError):
                    tile.answer.setText("→ " + fit.answer(probe))

    def _adopt(self, tile: Tile) -> None:
        if self._lineup and tile.contender and tile.contender.model:
            self.workspace.change_settings(**{self._lineup.setting: tile.contender.value})
