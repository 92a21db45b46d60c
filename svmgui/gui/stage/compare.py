"""The Compare view: linked plots of every strategy, kernel or loss, and where they disagree."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from svmgui.analysis.comparison import COMPARABLE, Contender, contend, validated
from svmgui.analysis.validation import FOLDS
from svmgui.core.fitting.dataset import Dataset
from svmgui.document.fit import Fit, fit_of
from svmgui.drawing.backdrop import Backdrop
from svmgui.gui.state.results import PATIENT_SECONDS, Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import Choice, Line, button, column, label, row
from svmgui.gui.widgets.panel import Panel
from svmgui.gui.widgets.plot import Plot
from svmgui.picture.disagreement import disagreement_scene
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_SUBJECTS = {
    "strategy": "the five strategies",
    "kernel": "the four kernels",
    "loss": "the three losses",
}


class Tile(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.contender: Contender | None = None
        self.title, self.answer = Line(kind=""), Line()
        self.plot, self.summary = Plot(workspace, "bare"), label(kind="note")
        self.magnify(1.0)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(
            column(
                row(self.title, self.answer, None),
                self.plot,
                self.summary,
                None,
                spacing=3,
            )
        )

    def magnify(self, factor: float) -> None:
        self.plot.magnification = factor
        for text, size in ((self.title, 12), (self.answer, 12), (self.summary, 11)):
            font = text.font()
            font.setPixelSize(round(size * factor))
            text.setFont(font)
        self.summary.setFixedHeight(round(30 * factor))
        self.plot.refresh()


class CompareView(Panel):
    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.setting = Choice("What to compare", _SUBJECTS, lambda _: self.refresh())
        self.setting.setMinimumContentsLength(15)
        self.validate = button("Cross-validate", self._validate, link=True)
        self._note = Line()
        self._grid, self.tiles = QGridLayout(), [Tile(self.workspace) for _ in range(6)]
        self._differing = Runner(self)
        for tile in self.tiles:
            tile.plot.clicked.connect(lambda tile=tile: self._adopt(tile))
            tile.plot.repainted.connect(
                lambda tile=tile: self._find_disagreement() if tile.contender else None
            )
        layout = column(
            row(label("Compare", wrap=False), self.setting, self._note, None, self.validate),
            margin=10,
        )
        layout.addLayout(self._grid, 1)
        self.setLayout(layout)
        self._arranged = ""
        self.workspace.probe_moved.connect(self._answer_probe)

    @property
    def values(self) -> dict[str, str]:
        return COMPARABLE[str(self.setting.value)]

    @property
    def disagreement(self) -> Tile:
        return self.tiles[len(self.values)]

    def subject(self, fit: Fit) -> object:
        return fit.token, self.setting.value

    def clear(self, reason: str) -> None:
        self._differing.cancel()
        self.validate.hide()
        self._note.setText(reason or "Click a plot to use its settings.")
        rearrange = self._arranged != self.setting.value
        if rearrange:
            self._arrange()
        chosen = getattr(self.workspace.document.settings, self._arranged)
        for tile, value in zip(self.tiles, [*self.values, *[None] * 6], strict=False):
            tile.contender = None
            tile.summary.setText("" if reason else "Working…")
            tile.answer.clear()
            font = tile.title.font()
            font.setBold(value == chosen)
            tile.title.setFont(font)
            if reason or rearrange or self.results.fit is None:
                tile.plot.show_fit(None)

    def compute(self, fit: Fit, data: Dataset) -> None:
        document, setting, values = fit.document, self._arranged, self.values

        def job(watch: Watch) -> Iterator[tuple[Contender, Fit | None]]:
            for value in values:
                contender = contend(data, fit.model.settings, setting, value, watch)
                yield (
                    contender,
                    fit_of(document, contender.model, watch) if contender.model else None,
                )

        self.runner.submit(job, self._receive, self.clear)

    def _arrange(self) -> None:
        self._arranged = str(self.setting.value)
        titles = list(self.values.values())
        columns = 2 if len(titles) == 3 else 3
        for tile in self.tiles:
            self._grid.removeWidget(tile)
            tile.hide()
        for index, (tile, title) in enumerate(
            zip(self.tiles, [*titles, "Where they disagree"], strict=False)
        ):
            self._grid.addWidget(tile, *divmod(index, columns))
            tile.title.setText(title)
            tile.plot.setAccessibleName(title)
            tile.show()
        self._size_plots()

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
        tile.contender = contender
        tile.summary.setText(contender.summary() or contender.refusal)
        tile.summary.setToolTip("" if contender.model else f"<p>{escape(contender.refusal)}</p>")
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
        tiles, target = self.tiles[: len(self.values)], self.disagreement
        plots = [tile.plot for tile in tiles if tile.plot.fit]
        backdrops = [
            p.backdrop
            for p in plots
            if p.backdrop and p.backdrop.fit is p.fit and p.backdrop.order == p.order()
        ]
        if not all(tile.contender for tile in tiles) or len(backdrops) < len(plots) or not plots:
            return
        order, fit, scenes = (
            backdrops[0].order,
            backdrops[0].fit,
            [backdrop.scene for backdrop in backdrops],
        )
        if len({scene.picture.viewport for scene in scenes}) > 1:
            return

        def show(backdrop: Backdrop) -> None:
            target.plot.adopt(backdrop)
            target.summary.setText(backdrop.scene.picture.key[0].text)

        self._differing.run(
            lambda _: order.frame(
                fit, disagreement_scene(scenes, order.theme.paper, order.theme.ink)
            ),
            show,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_plots()

    def magnify(self, factor: float) -> None:
        if factor != self.tiles[0].plot.magnification:
            for tile in self.tiles:
                tile.magnify(factor)
            self._size_plots()

    def _size_plots(self) -> None:
        """To the pixel alike, so that their pictures can be compared."""
        columns = 2 if len(self.values) == 3 else 3
        for tile in self.tiles:
            tile.plot.setFixedSize(
                max((self.width() - 14) // columns - 8, 20),
                max((self.height() - 56) // 2 - 12 - round(44 * tile.plot.magnification), 20),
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
