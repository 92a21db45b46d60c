"""The one quiet line above the canvas: a message, a hint with its remedy, or the caption."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from svmgui.analysis.hints import Hint, Remedy
from svmgui.document.document import Document
from svmgui.gui.state.results import Results
from svmgui.gui.widgets.basics import Line, button, row


class Banner(QWidget):
    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results, self._workspace = results, results.workspace
        self._message: tuple[str, bool] | None = None
        self._hint: Hint | None = None
        self._hinted: Document | None = None
        self._act: Callable[[], object] = lambda: None
        self._expiry = QTimer(self, singleShot=True, interval=6000)
        self._expiry.timeout.connect(self._forget_message)
        self.text, self.remedy = Line(), button("", lambda: self._act(), link=True)
        layout = row(self.text, self.remedy, None)
        layout.setContentsMargins(12, 4, 10, 0)
        self.setLayout(layout)
        self.setFixedHeight(self.remedy.sizeHint().height() + 4)
        self._workspace.told.connect(self._tell)
        self._workspace.edited.connect(self._forget_message)
        self._workspace.opened.connect(self._find_hint)
        for signal in (results.changed, results.previewed, self._workspace.theme_changed):
            signal.connect(self._refresh)
        results.validated.connect(self._find_hint)

    def _tell(self, text: str, refusal: bool) -> None:
        self._message = (text, refusal)
        self._expiry.start()
        self._refresh()

    def _forget_message(self) -> None:
        self._message = None
        self._refresh()

    def _find_hint(self) -> None:
        fit, validation = self._results.current, self._results.validation
        if fit is None or fit.data is None:
            self._hint = None
        elif validation or self._results.validation_note:  # or else it is on its way
            self._hint = fit.hint(validation.score if validation else None)
            self._hinted = fit.document
        self._refresh()

    def _apply(self, remedy: Remedy) -> None:
        """A hint stays up while the next is found, but it is only for the document that it saw."""
        if self._workspace.document is self._hinted:
            self._workspace.edit(lambda document: document.remedied(remedy))

    def _refresh(self) -> None:
        results, workspace = self._results, self._workspace
        text, warning, remedy = workspace.caption, False, ""
        if self._message:
            text, warning = self._message
        elif results.preview:
            text = results.preview[1]
        elif results.cancelled:
            text, remedy, self._act = "The fit was cancelled.", "Fit again", results.refit
        elif results.refusal:
            text, warning = results.refusal, True
            if workspace.history.can_undo:
                remedy, self._act = "Undo", workspace.undo
        elif (hint := self._hint) and results.fit:
            text, warning, remedy = hint.text, True, hint.remedy.title
            self._act = lambda: self._apply(hint.remedy)
        if (kind := "warning" if warning else "note") != self.text.objectName():
            self.text.setObjectName(kind)
            self.text.style().polish(self.text)
        if text != self.text.text():
            self.text.setText(text)
            self.text.setToolTip(f"<p>{escape(text)}</p>" if text else "")
        self.remedy.setText(remedy)
        self.remedy.setVisible(bool(remedy))
