"""The quiet text above the canvas: a message, a hint with its remedy, or the caption."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmgui.document.document import Document
from svmgui.evaluation.hints import Hint, Remedy
from svmgui.gui.results import Results
from svmgui.gui.widgets.basics import Paragraph, button, scrolling
from svmgui.gui.widgets.panel import PassingMessage
from svmgui.gui.workspace import Workspace
from svmgui.plot.text import line_height
from svmgui.runtime.language import tr

_SIDE = 12  # margin
_TOP = 4
_GAP = 6  # before the remedy
_MOST_LINES = 6  # a longer text scrolls


class _Notice(NamedTuple):
    """What the banner says, and the link beside it."""

    text: str
    is_warning: bool = False
    remedy: str = ""
    act: Callable[[], object] = lambda: None


def duel_title(workspace: Workspace) -> str:
    """Say which duel is open."""
    first, second = (workspace.whole.classes[k].name for k in workspace.look.duel or ())
    return tr("The duel of {first} against {second}", first=first, second=second)


class Banner(QWidget):
    """Wrapping text with a link. The banner keeps any height it grows to, lest the plot bob."""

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
        self._workspace.changed.connect(self._refresh)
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

    def _apply(self, remedy: Remedy) -> None:
        """Apply a hint's remedy, unless the document has changed since the hint was found."""
        workspace = self._workspace
        if workspace.document is not self._hinted:
            return
        if workspace.edit(lambda document: document.remedied(remedy)):
            if remedy.dropped:
                workspace.fit_to_data()
            workspace.tell(tr("{done} Undo takes it back.", done=remedy.done))

    def _notice(self) -> _Notice:
        """Choose the most pressing thing to say."""
        results = self._results
        workspace = self._workspace
        if self._message.current:
            return _Notice(*self._message.current)
        if results.preview:
            return _Notice(results.preview[1])
        if results.cancelled:
            return _Notice(
                tr("The training was cancelled."), False, tr("Train again"), results.refit
            )
        if results.refusal:
            undo = tr("Undo") if workspace.history.can_undo else ""
            return _Notice(results.refusal, True, undo, workspace.undo)
        if workspace.look.duel:  # a hint on one duel would change the settings of all
            back = partial(workspace.open_duel, None)
            return _Notice(duel_title(workspace), False, tr("Show all the duels"), back)
        # A sample may be off on purpose, and its caption says how. So may a lesson's step.
        is_explained = workspace.step or (workspace.caption and workspace.origin.is_sample)
        hint = self._hint
        if hint and results.fit and not (is_explained or workspace.is_solution_hidden):
            return _Notice(hint.text, True, hint.remedy.title, lambda: self._apply(hint.remedy))
        if results.fit and (note := results.fit.document.threshold_note()):
            undo = tr("Put the threshold back") if workspace.editable and not workspace.step else ""
            return _Notice(note, False, undo, lambda: workspace.change_settings(min_recall=None))
        return _Notice(workspace.caption)

    def _refresh(self) -> None:
        text, warning, remedy, self._act = self._notice()
        self.setVisible(not (self._workspace.is_welcoming and text == self._workspace.caption))
        kind = "warning" if warning else "note"
        if (text, remedy, kind) == (self.text.text(), self.remedy.text(), self.text.objectName()):
            return
        if kind != self.text.objectName():
            self.text.setObjectName(kind)
            self.text.style().polish(self.text)
        self.text.setText(text)
        self.remedy.setText(remedy)
        self.remedy.setVisible(bool(remedy))
        self._lay_out()
