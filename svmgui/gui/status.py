"""The status bar: counts, advice on the mouse, and progress with Cancel when work is slow."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from svmgui.gui.results import Results
from svmgui.gui.runner import Runner
from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.widgets.basics import Line, bind, button, holder, key_name, row
from svmgui.runtime.compiled import is_compiling
from svmgui.runtime.language import later, plural, tr

_SLOW_SECONDS = 0.3
_GAPS = 50  # pixels between the parts, and at the ends
COMPILING = later("Compiling for this computer…")
_COMPILING_TIP = later("This happens once. Everything works meanwhile, and gets faster as it goes.")
_TOOL_HELP = {
    "point": later("Click to add a point of {name} · drag a point to move it"),
    "brush": later("Drag to spray {name} · [ and ] resize"),
    "erase": later("Drag to erase · [ and ] resize"),
    "select": later("Drag a box to select · {delete} deletes · L changes the class to {name}"),
}


class Status(QStatusBar):
    """The status bar. It shows the progress of the fit and of the `others`, and can cancel them."""

    def __init__(self, results: Results, canvas: Canvas, others: list[Runner]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._results = results
        self._workspace = workspace = results.workspace
        self._canvas = canvas
        self._others = others
        self._runners = (results.fitting, *others, results.calibrating, results.validating.runner)
        self.figures = Line()
        self.help = bind(workspace, Line(), text=self._help)
        self.compiling = Line(tr(COMPILING))
        self.compiling.setToolTip(tr(_COMPILING_TIP))
        self.stage = Line()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(110, 10)
        self.cancel = button(tr("Cancel"), self._cancel, link=True)
        self.progress = holder(row(self.stage, self.bar, self.cancel))
        right = (self.help, self.compiling, self.progress)
        self.addWidget(holder(row(8, self.figures, None, *right, 8)), 1)
        self.setFixedHeight(self.cancel.sizeHint().height() + 8)
        self._polling = QTimer(self, interval=100)
        self._polling.timeout.connect(self._show_progress)
        self._polling.start()
        self._show_progress()
        for runner in self._runners:
            runner.rested.connect(self._end_progress)
        workspace.changed.connect(self._show_figures)

    def _slow_runner(self) -> Runner | None:
        return next((each for each in self._runners if each.progress.seconds > _SLOW_SECONDS), None)

    def _end_progress(self) -> None:
        """Hide the progress as soon as its job ends, and not at the next poll."""
        if not self.progress.isHidden():
            self._show_progress()

    def _show_progress(self) -> None:
        runner = self._slow_runner()
        self.progress.setVisible(runner is not None)
        self.compiling.setVisible(runner is None and is_compiling())
        self.help.setVisible(runner is None and not is_compiling() and self._has_room_for_help())
        self.figures.setVisible(runner is not self._results.fitting)  # they are of the last model
        if runner:
            stage, fraction, _ = runner.progress
            doing = f"{tr(stage)}…" if stage else tr("Working…")
            self.stage.setText(tr(COMPILING) if is_compiling() else doing)
            self.bar.setRange(0, 100 if fraction else 0)
            self.bar.setValue(round(100 * fraction))

    def _has_room_for_help(self) -> bool:
        """The help is hidden whole before any figure is cut short."""
        needed = self.figures.sizeHint().width() + self.help.sizeHint().width()
        return needed + _GAPS <= self.width()

    def _cancel(self) -> None:
        runner = self._slow_runner()
        if runner in self._others:
            runner.cancel()
        elif runner:
            self._results.cancel()

    def _show_figures(self) -> None:
        results = self._results
        workspace = self._workspace
        fit = None if workspace.is_solution_hidden or results.preview else results.fit
        document = workspace.document
        held = int(document.test.sum())
        count = len(document.X) - held
        parts = [tr("This duel alone")] if workspace.look.duel else []
        if not document.model:
            points = plural("{count:,} point", "{count:,} points", count)
            parts.append(
                tr("{points} + {held:,} test", points=points, held=held) if held else points
            )
        if len(workspace.selection):
            parts.append(tr("{count:,} selected", count=len(workspace.selection)))
        if fit and fit.model.has_support_vectors:
            count = len(fit.model.support)
            parts.append(plural("{count:,} support vector", "{count:,} support vectors", count))
        # On axes that were chosen from the points, even noise is perfect in training.
        has_score = fit and fit.data and not (fit.data.has_chosen_axes or fit.model.shift)
        if fit and has_score:
            parts.append(tr("right on its own points: {score}", score=fit.score))
        if fit and not fit.model.converged:
            parts.append(tr("did not converge"))
        self.figures.setText("  ·  ".join(parts))

    def _help(self) -> str:
        """What the mouse does on the canvas at this moment."""
        workspace = self._workspace
        name = workspace.whole.classes[workspace.current_class].name
        is_comparing = workspace.look.view == "compare"
        if workspace.shows_triangle:
            return "" if is_comparing or not self._results.fit else tr("Click a duel to open it")
        if workspace.look.duel:
            return tr("Esc shows all the duels")
        if workspace.is_picking and not is_comparing:
            return tr("Click a point to choose it · drag to move the view")
        if is_comparing or not workspace.editable:
            return tr("Drag to move the view · the wheel zooms")
        if self._canvas.is_keyed:
            return tr("Arrow keys move the cross · Enter clicks there · 1–9 picks a class")
        return tr(_TOOL_HELP[self._canvas.tool], name=name, delete=key_name("Del"))
