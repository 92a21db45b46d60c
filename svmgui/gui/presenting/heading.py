"""The words of a presentation: the heading above the plot, and the notice over it."""

from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel, QWidget

from svmgui.analysis.explanation import explain
from svmgui.drawing.basics.text import with_whole_formulas
from svmgui.gui.state.results import Results
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.passing import PassingMessage
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr


class PresentationHeading(QWidget):
    """The step's title and text. With no step: what is shown, and why a probe gets its class."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = workspace = results.workspace
        self.title = label(kind="headline")
        self.text = label(kind="lead")
        self.setLayout(column(self.title, self.text, spacing=2))
        for signal in (
            results.changed,
            results.previewed,
            workspace.probe_moved,
            workspace.look_changed,
            workspace.lesson_changed,
            workspace.presentation_changed,
        ):
            signal.connect(self._write)

    def _write(self) -> None:
        if not self._workspace.presenting:
            return
        step = self._workspace.step
        self.title.setText(step.shown_title if step else self._headline())
        self.text.setText(with_whole_formulas(step.shown_text) if step else self._answer())

    def _headline(self) -> str:
        if self._results.preview:
            _, title = self._results.preview
            return title
        if self._workspace.look.view == "compare":
            return tr("Side by side")
        fit = self._results.fit
        if fit and len(fit.infos) > 2:
            return tr(fit.model.strategy.title)
        settings = (fit or self._workspace).document.settings
        return tr("{kernel} kernel", kernel=tr(settings.kernel_info.title))

    def _answer(self) -> str:
        fit = self._results.fit
        workspace = self._workspace
        if fit and workspace.pinned and workspace.probe and not workspace.is_solution_hidden:
            with suppress(SvmguiError):
                names = [info.name for info in fit.infos]
                return explain(fit.model, workspace.probe).sentence(names)
        return ""


class Notice(QLabel):
    """A message, a refusal or a preview's title. It lies over the stage, so that nothing moves."""

    def __init__(self, results: Results, stage: QWidget) -> None:
        super().__init__(stage, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._results = results
        self._workspace = workspace = results.workspace
        self._stage = stage
        self._message = PassingMessage(self._workspace, self)
        self._message.changed.connect(self._refresh)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        stage.installEventFilter(self)
        workspace.presentation_changed.connect(self._message.forget)
        for signal in (results.changed, results.previewed):
            signal.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _refresh(self) -> None:
        results = self._results
        text, is_refusal = self._message.current or (results.refusal, True)
        if not text and results.preview and self._workspace.step:  # or else it is the headline
            _, text = results.preview
            is_refusal = False
        self.setVisible(bool(text) and self._workspace.presenting)
        if self.isHidden():
            return
        self.setText(text)
        self.setObjectName("refusal" if is_refusal else "notice")
        self.style().polish(self)
        self._place()
        self.raise_()

    def _place(self) -> None:
        em = self.fontMetrics().height()
        self.setMargin(em // 4)
        whole = self.fontMetrics().horizontalAdvance(self.text()) + 2 * em
        width = min(whole, self._stage.width() - 4 * em)
        left = self._stage.width() - width - em
        self.setGeometry(left, em // 2, width, self.heightForWidth(width))
