"""How the notes, and the report that prints them, join the window."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from svmgui.document.fit import fit_document
from svmgui.features.report.paper import report_of
from svmgui.gui.commands import DataCommand
from svmgui.gui.files.export_dialog import Format
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.dialog import Dialog, write_file
from svmgui.gui.window import Window
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Watch


def join(window: Window) -> None:
    """Add Notes to the File menu, and the report to Export."""

    def edit_notes() -> None:
        NotesDialog(window, window.workspace).open()

    def formats() -> Iterator[Format]:
        purpose = tr("The settings, the picture and the accuracy, or your answers to homework.")
        yield Format("paper", tr("Report") + " (.pdf)", purpose, lambda: _write(window))

    window.commands.add(
        "file", [DataCommand("notes", tr("Notes…"), "", edit_notes)], after="revert"
    )
    window.exporting.sources.append(formats)


class NotesDialog(Dialog):
    """Edits the notes. What is typed is kept at once, as one undo step, so closing loses none."""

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


def _write(window: Window) -> None:
    """Ask for a file, and write the report on the work as it is at this moment."""
    workspace, results = window.workspace, window.results
    project, name = workspace.project, workspace.name
    before = results.of_all_duels if project.document.has_duels else results.current

    def report(watch: Watch) -> bytes:
        fit = fit_document(project.document, watch, before)
        return report_of(project, fit, name, watch).as_pdf()

    file = f"{Path(name).stem}-report.pdf"
    usage = tr("Open the file in a PDF viewer to read or print it.")
    write_file(window, workspace, tr("Report"), "PDF (*.pdf)", file, report, usage)
