"""The status bar: the model's figures, and progress with Cancel when work is slow."""

from html import escape

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from svmgui.gui.stage.canvas import Canvas
from svmgui.gui.state import warm_up
from svmgui.gui.state.results import CANCELLED, SLOW, Results
from svmgui.gui.state.runner import Runner
from svmgui.gui.widgets.basics import Line, button, holder, row

_SLOW_SECONDS = 0.3
_TOOL_HELP = {
    "point": "Click adds {name} · drag moves · 1–9 picks a class",
    "brush": "Drag to spray {name} · [ and ] resize",
    "erase": "Drag to erase · [ and ] resize",
    "select": "Drag a box · then drag, Del, or L to make them {name}",
}


class Status(QStatusBar):
    def __init__(self, results: Results, canvas: Canvas, others: list[Runner]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._results, self._workspace, self._canvas, self._others = (
            results,
            results.workspace,
            canvas,
            others,
        )
        self.figures, self.help, self.stage = Line(), Line(), Line()
        self.validate = button("cross-validate", results.validate, SLOW, link=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(110, 10)
        self.cancel = button("Cancel", self._cancel, link=True)
        self.progress = holder(row(self.stage, self.bar, self.cancel))
        self.addWidget(
            holder(row(8, self.figures, self.validate, None, self.help, self.progress, 8)), 1
        )
        self.setFixedHeight(self.cancel.sizeHint().height() + 8)
        self._polling = QTimer(self, interval=100)
        self._polling.timeout.connect(self._show_progress)
        self._polling.start()
        self._show_progress()
        for signal in (results.changed, results.validated, self._workspace.selection_changed):
            signal.connect(self._show_figures)
        for signal in (canvas.tool_changed, self._workspace.class_picked, self._workspace.edited):
            signal.connect(self._show_help)

    def _slow_runner(self) -> Runner | None:
        runners = (self._results.fitting, *self._others, self._results.refining)
        return next((runner for runner in runners if runner.progress[2] > _SLOW_SECONDS), None)

    def _show_progress(self) -> None:
        runner = self._slow_runner()
        self.progress.setVisible(runner is not None)
        self.help.setVisible(runner is None)
        self.figures.setVisible(runner is not self._results.fitting)  # they are of the last model
        if runner:
            stage, fraction, seconds = runner.progress
            compiling = stage == warm_up.STAGE
            slow = ": the first start compiles it, which takes up to a minute" * (
                compiling and seconds > 2.5
            )
            self.stage.setText(f"{stage or 'Working'}{slow}…")
            self.bar.setRange(0, 100 if fraction else 0)
            self.bar.setValue(round(100 * fraction))
            self.cancel.setVisible(not compiling)

    def _cancel(self) -> None:
        runner = self._slow_runner()
        if runner in self._others:
            runner.cancel()
        elif runner:
            self._results.cancel()

    def _show_figures(self) -> None:
        results, workspace = self._results, self._workspace
        fit, document = results.fit, workspace.document
        held = int(document.test.sum())
        count = len(document.X) - held
        parts = (
            []
            if document.model
            else [f"{count:,} point{'s' * (count != 1)}" + f" + {held:,} test" * bool(held)]
        )
        if len(workspace.selection):
            parts.append(f"{len(workspace.selection):,} selected")
        if fit and fit.model.has_support_vectors:
            parts.append(f"{len(fit.model.support):,} support vectors")
        if fit and fit.data:
            parts.append(f"training accuracy {fit.score}")
            if results.validation:
                parts.append(f"cross-validated {results.validation.score}")
            elif results.validation_note not in (SLOW, CANCELLED):
                parts.append(
                    "no cross-validation" if results.validation_note else "cross-validated …"
                )
        if fit and not fit.model.converged:
            parts.append("did not converge")
        self.figures.setText("  ·  ".join(parts))
        self.figures.setToolTip(
            f"<p>{escape(results.validation_note)}</p>" * bool(results.validation_note)
        )
        self.validate.setVisible(results.validation_note in (SLOW, CANCELLED))

    def _show_help(self) -> None:
        document = self._workspace.document
        name = document.classes[self._workspace.current_class].name
        self.help.setText(
            "Drag pans · the wheel zooms"
            if document.model
            else _TOOL_HELP[self._canvas.tool].format(name=name)
        )
