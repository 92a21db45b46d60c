"""The Compare view: linked plots of every strategy, kernel or loss, or of a sweep."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmgui.analysis.evaluation.comparison import (
    SUBJECTS,
    Contender,
    contend,
    subject_for,
    subjects_for,
    validated,
    values_of,
)
from svmgui.analysis.evaluation.sweeps import SWEEPS
from svmgui.analysis.evaluation.validation import FOLDS
from svmgui.core.fitting.dataset import Dataset
from svmgui.document.document import Document
from svmgui.document.fit import Fit, fit_of
from svmgui.document.likeness import differ_only_in
from svmgui.drawing.backdrop import Backdrop
from svmgui.drawing.tiles import DISAGREEMENT, TileGrid, tile_grid
from svmgui.gui.stage.tile import Tile
from svmgui.gui.state.results import PATIENT_SECONDS, Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import Choice, button, column, holder, label, row
from svmgui.gui.widgets.offstage import leave_out
from svmgui.gui.widgets.panel import Panel
from svmgui.picture.disagreement import disagreement_scene, share_of
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch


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
