"""Free notes on a project."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from svmgui.gui.state.workspace import Workspace
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.dialog import Dialog
from svmgui.runtime.language import tr


class NotesDialog(Dialog):
    """What is typed is kept at once, as one undo step, so no way of closing loses it."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, tr("Notes"))
        self._workspace = workspace
        self._gesture = object()
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setPlainText(workspace.lesson.notes)
        self.editor.moveCursor(self.editor.textCursor().MoveOperation.End)
        self.editor.setAccessibleName(tr("Notes"))
        self.editor.textChanged.connect(self._keep)
        advice = label(tr("Notes are saved with the project, and printed in its report."), "note")
        self.setLayout(column(self.editor, advice, self.buttons, margin=12))
        self.resize(520, 360)

    def _keep(self) -> None:
        workspace = self._workspace
        lesson = workspace.lesson._replace(notes=self.editor.toPlainText())
        workspace.change_lesson(lesson, workspace.place, self._gesture)
