"""The Compare view: linked plots of every strategy, kernel or loss, or of a sweep."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmgui.core.fitting.dataset import Dataset
from svmgui.document.document import Document, differ_only_in
from svmgui.document.fit import Fit, fit_of
from svmgui.evaluation.comparison import (
    SUBJECTS,
    SWEEPS,
    Contender,
    contend,
    subject_for,
    subjects_for,
    validated,
    values_of,
)
from svmgui.evaluation.validation import FOLDS
from svmgui.features.compare.picture import (
    DISAGREEMENT,
    TileGrid,
    disagreement_scene,
    draw_answer,
    share_of,
    summary_font,
    tile_grid,
    title_font,
)
from svmgui.gui.results import PATIENT_SECONDS, Results
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.basics import Choice, Line, Paragraph, button, column, holder, label, row
from svmgui.gui.widgets.panel import Panel, leave_out
from svmgui.gui.widgets.plot import Plot
from svmgui.gui.workspace import Workspace
from svmgui.plot.backdrop import Backdrop
from svmgui.plot.palette import Swatch
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch

_RINGED_WIDTH = 285
_FRAME = 3  # pixels


class Answer(Line):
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


class Tile(QWidget):
    """Shows a contender, or the share of the view in which the contenders disagree."""

    def __init__(self, parent: QWidget, workspace: Workspace, grid: TileGrid) -> None:
        super().__init__(parent)
        self.contender: Contender | None = None
        self._share: Swatch | None = None
        self._chosen = False
        self._grid = grid
        self.title = Paragraph(self, kind="")
        self.summary = Paragraph(self)
        self.plot = Plot(workspace, "bare")
        self.plot.setParent(self)
        self.answer = Answer(self.plot)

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
        self._chosen = chosen
        self.answer.is_framed = chosen
        self.answer.update()
        self._write()

    def await_result(self, title: str) -> None:
        """Forget the figures."""
        self.contender = None
        self._share = None
        self.title.setText(title)
        self.plot.setAccessibleName(title)
        self.answer.clear()
        self._write()

    def show_contender(self, contender: Contender) -> None:
        """As many of its figures as fit. The tool tip has them all."""
        self.contender = contender
        self._write()

    def show_share(self, share: Swatch) -> None:
        """Beside a sample of its shade, which is dark in one theme and light in the other."""
        self._share = share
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
            facts = contender.brief_facts() if self.plot.workspace.presenting else contender.facts()
            text, area = grid.fitting(facts), grid.summary
        self.title.setFont(title_font(grid.scale, bold=self._chosen))
        self.title.setGeometry(grid.title)
        self.summary.setFont(summary_font(grid.scale))
        self.summary.setGeometry(area)
        self.summary.setText(text)
        tip = escape(contender.summary()).replace("\n", "<br>") if contender else ""
        self.summary.setToolTip(f"<p>{tip}</p>" if tip else "")
        self.plot.setVisible(contender is None or contender.model is not None)
        self.update()


class _Board(QWidget):
    """The room for the tiles."""

    resized = Signal()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class CompareView(Panel):
    """A tile for each value of the picked setting. Unless they are a sweep, a last one shows where
    they disagree. The tiles stand for as long as only that setting changes.
    """

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.setting = Choice(tr("What to compare"), {}, self._pick)
        self.setting.setMinimumContentsLength(10)
        self.values: dict[Any, str] = {}  # of the compared setting, with their titles
        self._compared: Document | None = None  # once all its tiles have their models
        self.validate = button(tr("Cross-validate"), self._validate, link=True)
        self.obstacle = label(kind="note")  # takes the tiles' place when there is nothing to show
        self.obstacle.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.obstacle.setMargin(40)
        self.tiles: list[Tile] = []
        self._spare: list[Tile] = []  # kept, because their runners may still be at work
        self._arranged = ""
        self._scale = 1.0
        self._differing = Runner(self)
        self._board = _Board()
        self._board.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._board.resized.connect(self._place_tiles)
        title = label(tr("Compare"), wrap=False)
        advice = label(tr("Click one to use it."), "note")
        heading = row(title, self.setting, advice, self.validate, None)
        heading.setStretchFactor(advice, 1)
        self._heading = holder(heading)
        self.setLayout(column(self._heading, self._board, self.obstacle, margin=10))
        self.obstacle.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.workspace.probe_moved.connect(self._answer_probe)
        self.workspace.presentation_changed.connect(self._answer_probe)
        self.workspace.panels_changed.connect(self.refresh)
        leave_out(self.workspace, title, advice)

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
        """With a reason, that is all that is shown."""
        self.validate.hide()
        self.obstacle.setText(tr("There is nothing to compare.") + f"\n{reason}")
        self.obstacle.setVisible(bool(reason))
        self._board.setVisible(not reason)
        self._heading.setVisible(not reason or self.results.current is not None)
        if self._stands() and not reason:
            self._mark_chosen()
            return
        self._compared = None
        self._differing.cancel()
        is_other = self._arranged != self.setting.value
        for tile in self.tiles:
            tile.await_result("" if is_other else tile.title.text())
            if reason or is_other or self.results.fit is None:
                tile.plot.show_fit(None)

    def magnify(self, factor: float) -> None:
        """Enlarge the texts and markers, for a presentation."""
        if factor != self._scale:
            self._scale = factor
            self._place_tiles()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Find the values to compare, unless their tiles stand."""
        if self._stands():
            self._validate_if_quick()
            return
        setting = self.setting.value
        self.runner.run(
            lambda watch: values_of(data, fit.model.settings, setting, watch),
            lambda values: self._contend(fit, data, setting, values),
            self.clear,
        )

    def _pick(self, setting: str) -> None:
        self.workspace.change_panels(compared=setting)

    def _stands(self) -> bool:
        if self._compared is None or self._arranged != self.setting.value:
            return False
        return differ_only_in(self._compared, self.workspace.document, [self._arranged])

    def _contend(self, fit: Fit, data: Dataset, setting: str, values: dict[Any, str]) -> None:
        """Train the contenders in turn, and show each as it comes."""
        document = fit.document
        self._arrange(setting, values)

        def job(watch: Watch) -> Iterator[tuple[Contender, Fit | None]]:
            for value in values:
                contender = contend(data, fit.model.settings, setting, value, watch)
                yield (
                    contender,
                    fit_of(document, contender.model, watch) if contender.model else None,
                )

        self.runner.submit(job, self._receive, self.clear)

    def _titles(self) -> list[str]:
        titles = list(self.values.values())
        return titles if self._arranged in SWEEPS else [*titles, tr(DISAGREEMENT)]

    def _grid(self) -> TileGrid:
        if self.workspace.presenting:  # its facts are brief, and its screen is wide
            return tile_grid(self._titles(), self._board.size(), self._scale, aspect=1.6)
        is_sweep = self._arranged in SWEEPS
        return tile_grid(self._titles(), self._board.size(), self._scale, is_sweep=is_sweep)

    def _mark_chosen(self) -> None:
        chosen = getattr(self.workspace.document.settings, self._arranged)
        values = list(self.values)
        for index, tile in enumerate(self.tiles):
            tile.mark(chosen=index < len(values) and values[index] == chosen)

    def _arrange(self, setting: str, values: dict[Any, str]) -> None:
        self._arranged = setting
        self.values = values
        count = len(self._titles())
        tiles = self.tiles + self._spare
        tiles += [self._new_tile() for _ in range(count - len(tiles))]
        self.tiles = tiles[:count]
        self._spare = tiles[count:]
        self._place_tiles()
        for tile in tiles:
            tile.setVisible(tile in self.tiles)
        for tile, title in zip(self.tiles, self._titles(), strict=True):
            tile.await_result(title)
        self._mark_chosen()

    def _new_tile(self) -> Tile:
        tile = Tile(self._board, self.workspace, self._grid())
        tile.plot.clicked.connect(lambda: self._adopt(tile))
        tile.plot.repainted.connect(lambda: self._find_disagreement() if tile.contender else None)
        return tile

    def _place_tiles(self) -> None:
        grid = self._grid()
        for index, tile in enumerate(self.tiles):
            tile.place(grid, index)

    def _receive(self, result: tuple[Contender, Fit | None]) -> None:
        contender, fit = result
        tile = self._describe(contender)
        tile.plot.show_fit(fit)
        if tile is self.tiles[len(self.values) - 1]:
            self._compared = self.workspace.document
            self._find_disagreement()
            self._answer_probe()
            self._validate_if_quick()

    def _unscored(self) -> list[Contender]:
        contenders = [tile.contender for tile in self.tiles if tile.contender]
        return [each for each in contenders if each.score is None]

    def _validate_if_quick(self) -> None:
        effort = sum(each.effort for each in self._unscored()) * FOLDS
        if effort < PATIENT_SECONDS or self.workspace.printing:
            self._validate()
        else:
            self.validate.show()

    def _describe(self, contender: Contender) -> Tile:
        tile = self.tiles[list(self.values).index(contender.value)]
        tile.show_contender(contender)
        return tile

    def _validate(self) -> None:
        self.validate.hide()
        contenders = self._unscored()
        if (fit := self.results.current) and (data := fit.data):
            self.runner.submit(
                lambda watch: (validated(each, data, watch) for each in contenders), self._describe
            )

    def _find_disagreement(self) -> None:
        """Once every plot shows its own model in the same view."""
        if self._arranged in SWEEPS:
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
        order = backdrops[0].order
        fit = backdrops[0].fit
        scenes = [backdrop.scene for backdrop in backdrops]
        if len({scene.picture.viewport for scene in scenes}) > 1:
            return

        def show(backdrop: Backdrop) -> None:
            target.plot.adopt(backdrop)
            target.show_share(share_of(backdrop.scene))

        self._differing.run(
            lambda _: order.frame(
                fit, disagreement_scene(scenes, order.theme.paper, order.theme.ink)
            ),
            show,
        )

    def _answer_probe(self) -> None:
        if not self.isVisible():
            return
        workspace = self.workspace
        probe = workspace.probe if workspace.pinned or not workspace.presenting else None
        for tile in self.tiles:
            tile.answer.clear()
            if probe and tile.contender and (fit := tile.plot.fit):
                with suppress(SvmguiError):
                    tile.answer.setText("→ " + fit.answer(probe))

    def _adopt(self, tile: Tile) -> None:
        if tile.contender and tile.contender.model:
            self.workspace.change_settings(**{self._arranged: tile.contender.value})
