"""The commands for notes, and for the report that prints them."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from svmgui.document.fit import fit_document
from svmgui.features.report.paper import Report, report_of
from svmgui.gui.commands import Command, DataCommand, Entries
from svmgui.gui.widgets.basics import column, label
from svmgui.gui.widgets.dialog import Dialog, message, write_file
from svmgui.gui.window import Window
from svmgui.gui.workspace import Workspace
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

_DIALOG_NEEDS_A_PRINTER = sys.platform in ("win32", "darwin")  # without one, it never opens


def join(window: Window) -> None:
    """Add Notes, Report and Print to the File menu."""
    window.commands.add("file", _commands(window), after="export")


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


def _commands(window: Window) -> Entries:
    yield DataCommand(
        "notes", tr("Notes…"), "Ctrl+J", lambda: NotesDialog(window, window.workspace).open()
    )
    yield Command("report", tr("Report…"), "Ctrl+Shift+J", lambda: _write(window))
    yield Command("print", tr("Print the report…"), "Ctrl+P", lambda: _choose_printer(window))


def _maker(window: Window) -> Callable[[Watch], Report]:
    """Return a job that makes the report on the work as it is at this moment."""
    workspace = window.workspace
    project = workspace.project
    name = workspace.name
    results = window.results
    before = results.of_all_duels if project.document.has_duels else results.current
    return lambda watch: report_of(
        project, fit_document(project.document, watch, before), name, watch
    )


def _write(window: Window) -> None:
    workspace = window.workspace
    make = _maker(window)
    write_file(
        window,
        workspace,
        tr("Report"),
        "PDF (*.pdf)",
        f"{Path(workspace.name).stem}-report.pdf",
        lambda watch: make(watch).as_pdf(),
        later("Wrote {name}."),
    )


def _choose_printer(window: Window) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # slow to load, and seldom needed

    printer = QPrinter()
    if _DIALOG_NEEDS_A_PRINTER and printer.outputFormat() == QPrinter.OutputFormat.PdfFormat:
        reason = tr("No printer is installed. File → Report saves the page as a PDF.")
        message(window, tr("Not printed"), reason).open()
        return
    printer.setDocName(window.workspace.name)
    printer.setFullPage(True)  # the report has margins of its own
    make = _maker(window)
    dialog = QPrintDialog(printer, window)
    dialog.accepted.connect(
        lambda: window.workspace.writing.run(
            lambda watch: make(watch).print_on(printer),
            lambda _: window.workspace.tell(tr("The report has gone to the printer.")),
            lambda reason: message(window, tr("Not printed"), reason).open(),
        )
    )
    dialog.finished.connect(dialog.deleteLater)
    QDialog.open(dialog)  # its own `open` wants a slot by name
