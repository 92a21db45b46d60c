"""The Compare view: linked plots of every strategy, kernel or loss, and where they disagree."""

from collections.abc import Iterator
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmgui.analysis.comparison import COMPARABLE, Contender, contend, validated
from svmgui.analysis.validation import FOLDS
from svmgui.core.fitting.dataset import Dataset
from svmgui.document.fit import Fit, fit_of
from svmgui.drawing.backdrop import Backdrop
from svmgui.drawing.tiles import DISAGREEMENT, TileGrid, tile_grid
from svmgui.gui.stage.tile import Tile
from svmgui.gui.state.results import PATIENT_SECONDS, Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import Choice, button, column, holder, label, row
from svmgui.gui.widgets.panel import Panel
from svmgui.picture.disagreement import disagreement_scene, share_of
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_SUBJECTS = {"strategy": "strategies", "kernel": "kernels", "loss": "losses"}


class _Board(QWidget):
    """The room for the tiles."""

    resized = Signal()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class CompareView(Panel):
    """A tile for each value of the picked setting, and a last one of where they disagree."""

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.setting = Choice("What to compare", _SUBJECTS, lambda _: self.refresh())
        self.validate = button("Cross-validate", self._validate, link=True)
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
        advice = label("Click a plot to use it.", "note")
        heading = row(label("Compare", wrap=False), self.setting, advice, self.validate)
        heading.setStretchFactor(advice, 1)
        self._comparison = holder(column(heading, self._board))
        self.setLayout(column(self._comparison, self.obstacle, margin=10))
        self.workspace.probe_moved.connect(self._answer_probe)

    @property
    def values(self) -> dict[str, str]:
        """Of the picked setting, with their titles."""
        return COMPARABLE[str(self.setting.value)]

    @property
    def disagreement(self) -> Tile:
        """The tile after the contenders'."""
        return self.tiles[-1]

    def subject(self, fit: Fit) -> object:
        """The theme is left out: the plots follow it by themselves."""
        return fit.token, self.setting.value

    def clear(self, reason: str) -> None:
        """With a reason, that is all that is shown."""
        self._differing.cancel()
        self.validate.hide()
        self.obstacle.setText(f"There is nothing to compare.\n{reason}")
        self.obstacle.setVisible(bool(reason))
        self._comparison.setVisible(not reason)
        rearrange = self._arranged != self.setting.value
        if rearrange:
            self._arrange()
        chosen = getattr(self.workspace.document.settings, self._arranged)
        for tile, (value, title) in zip(self.tiles, self.values.items(), strict=False):
            tile.await_result(title, chosen=value == chosen)
        self.disagreement.await_result(DISAGREEMENT, chosen=False)
        if reason or rearrange or self.results.fit is None:
            for tile in self.tiles:
                tile.plot.show_fit(None)

    def magnify(self, factor: float) -> None:
        """Enlarge the texts and markers, for a presentation."""
        if factor != self._scale:
            self._scale = factor
            self._place_tiles()

    def compute(self, fit: Fit, data: Dataset) -> None:
        """Train the contenders in turn, and show each as it comes."""
        document = fit.document
        setting = self._arranged
        values = self.values

        def job(watch: Watch) -> Iterator[tuple[Contender, Fit | None]]:
            for value in values:
                contender = contend(data, fit.model.settings, setting, value, watch)
                yield (
                    contender,
                    fit_of(document, contender.model, watch) if contender.model else None,
                )

        self.runner.submit(job, self._receive, self.clear)

    def _grid(self) -> TileGrid:
        return tile_grid([*self.values.values(), DISAGREEMENT], self._board.size(), self._scale)

    def _arrange(self) -> None:
        self._arranged = str(self.setting.value)
        count = len(self.values) + 1
        tiles = self.tiles + self._spare
        tiles += [self._new_tile() for _ in range(count - len(tiles))]
        self.tiles = tiles[:count]
        self._spare = tiles[count:]
        self._place_tiles()
        for tile in tiles:
            tile.setVisible(tile in self.tiles)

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
            self._find_disagreement()
            self._answer_probe()
            effort = sum(tile.contender.effort for tile in self.tiles if tile.contender)
            if effort * FOLDS < PATIENT_SECONDS:
                self._validate()
            else:
                self.validate.show()

    def _describe(self, contender: Contender) -> Tile:
        tile = self.tiles[list(self.values).index(contender.value)]
        tile.show_contender(contender)
        return tile

    def _validate(self) -> None:
        self.validate.hide()
        contenders = [tile.contender for tile in self.tiles if tile.contender]
        if (fit := self.results.current) and (data := fit.data):
            self.runner.submit(
                lambda watch: (validated(each, data, watch) for each in contenders), self._describe
            )

    def _find_disagreement(self) -> None:
        """Once every plot shows its own model in the same view."""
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
        if self.isVisible() and (probe := self.workspace.probe):
            for tile in self.tiles:
                if tile.contender and (fit := tile.plot.fit):
                    with suppress(SvmguiError):
                        tile.answer.setText("→ " + fit.answer(probe))

    def _adopt(self, tile: Tile) -> None:
        if tile.contender and tile.contender.model:
            self.workspace.change_settings(**{self._arranged: tile.contender.value})
