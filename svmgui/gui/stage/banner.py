"""The quiet text above the canvas: a message, a hint with its remedy, or the caption."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.document.document import Document
from svmgui.evaluation.hints import Hint, Remedy
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Paragraph, button, scrolling
from svmgui.gui.widgets.panel import PassingMessage
from svmgui.plot.text import line_height
from svmgui.runtime.language import tr

_SIDE = 12  # margin
_TOP = 4
_GAP = 6  # before the remedy
_MOST_LINES = 6  # a longer text scrolls


class Banner(QWidget):
    """Its text wraps. It keeps the height that it grew to, so that the plot does not bob."""

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results
        self._workspace = results.workspace
        self._message = PassingMessage(self._workspace, self)
        self._message.changed.connect(self._refresh)
        self._hint: Hint | None = None
        self._hinted: Document | None = None
        self._act: Callable[[], object] = lambda: None
        self.text = Paragraph(self)
        self._area = scrolling(self.text)
        self._area.setParent(self)
        for part in (self.text, self._area.viewport()):
            part.setAutoFillBackground(False)
        self.remedy = button("", lambda: self._act(), link=True)
        self.remedy.setParent(self)
        self.remedy.hide()
        self._least_height = self.remedy.sizeHint().height() + _TOP
        self._grown_height = 0
        self.setFixedHeight(self._least_height)
        self._workspace.opened.connect(self._forget_height)
        self._workspace.opened.connect(self._find_hint)
        for signal in (results.changed, results.previewed, self._workspace.theme_changed):
            signal.connect(self._refresh)
        self._workspace.lesson_changed.connect(self._refresh)
        self._workspace.preparing_changed.connect(self._refresh)
        results.validated.connect(self._find_hint)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._forget_height()

    def _forget_height(self) -> None:
        self._grown_height = 0
        self._lay_out()

    def _lay_out(self) -> None:
        link = self.remedy.sizeHint()
        room = self.width() - 2 * _SIDE - (link.width() + _GAP if self.remedy.text() else 0)
        width = max(min(self.text.fontMetrics().horizontalAdvance(self.text.text()) + 2, room), 1)
        height = self.text.height_at(width)
        most = _MOST_LINES * line_height(self.text.font())
        bar = self._area.verticalScrollBar().sizeHint().width()
        self.text.setFixedHeight(self.text.height_at(width - bar) if height > most else height)
        height = min(height, most)
        line = self._least_height - _TOP
        padding = (line - line_height(self.text.font())) // 2
        self._area.setGeometry(_SIDE, _TOP + padding, width, height)
        self.remedy.setGeometry(_SIDE + width + _GAP, _TOP, link.width(), line)
        self._grown_height = max(self._grown_height, _TOP + 2 * padding + height)
        self.setFixedHeight(max(self._least_height, self._grown_height))

    def _find_hint(self) -> None:
        fit = self._results.current
        validation = self._results.validation
        if fit is None or fit.data is None:
            self._hint = None
        elif validation or self._results.validation_note:  # or else it is on its way
            self._hint = fit.hint(validation.score if validation else None)
            self._hinted = fit.document
        self._refresh()

    def _apply(self, remedy: Remedy) -> None:
        """A hint stays up while the next is found, but it is only for the document that it saw."""
        workspace = self._workspace
        if workspace.document is not self._hinted:
            return
        if workspace.edit(lambda document: document.remedied(remedy)):
            if remedy.dropped:
                workspace.fit_to_data()
            workspace.tell(tr("{done} Undo takes it back.", done=remedy.done))

    def _refresh(self) -> None:
        results = self._results
        workspace = self._workspace
        text = workspace.caption
        warning = False
        remedy = ""
        # A sample may be off on purpose, and its caption says how.
        explained = bool(text) and workspace.origin.is_sample
        explained = explained or workspace.step is not None  # and so may a lesson's step
        if self._message.current:
            text, warning = self._message.current
        elif results.preview:
            _, text = results.preview
        elif results.cancelled:
            text = tr("The fit was cancelled.")
            remedy = tr("Fit again")
            self._act = results.refit
        elif results.refusal:
            text = results.refusal
            warning = True
            if workspace.history.can_undo:
                remedy = tr("Undo")
                self._act = workspace.undo
        elif (
            (hint := self._hint) and results.fit and not (explained or workspace.is_solution_hidden)
        ):
            text = hint.text
            warning = True
            remedy = hint.remedy.title
            self._act = lambda: self._apply(hint.remedy)
        elif results.fit and (note := results.fit.document.threshold_note()):
            text = note
            remedy = tr("Put it back") if workspace.editable and not workspace.step else ""
            self._act = lambda: workspace.change_settings(min_recall=None)
        kind = "warning" if warning else "note"
        if (text, remedy, kind) == (self.text.text(), self.remedy.text(), self.text.objectName()):
            return  # as at every step of a drag
        if kind != self.text.objectName():
            self.text.setObjectName(kind)
            self.text.style().polish(self.text)
        self.text.setText(text)
        self.remedy.setText(remedy)
        self.remedy.setVisible(bool(remedy))
        self._lay_out()
