"""The window that `svmgui.show` opens, in a process of its own."""

import threading

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication

from svmgui.document.document import Document
from svmgui.document.lesson import Lesson
from svmgui.document.project import Project
from svmgui.gui.launch import application, open_in_language, serve
from svmgui.gui.window import Window
from svmgui.runtime import errand
from svmgui.runtime.language import later, tr


class GuestWindow(Window):
    """A window that hands its points back to Python when it closes."""

    _caller_left = Signal(bool)

    def __init__(self, document: Document) -> None:
        super().__init__()
        remark = later("Close the window to give the points back to Python.")
        self.workspace.open(Project(document), tr("From Python"), remark=remark)
        self._caller_left.connect(self._leave)
        threading.Thread(target=self._watch_caller, daemon=True).start()
        self.show()

    @property
    def would_lose_work(self) -> bool:
        """Whether there is unsaved work beyond the points and classes that Python gets back."""
        workspace = self.workspace
        document = workspace.whole
        has_more = workspace.lesson != Lesson() or document.unlabelled or document.test.any()
        return workspace.modified and bool(has_more or workspace.path or workspace.origin.is_table)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if event.isAccepted():
            errand.answer(self.workspace.project_to_save.document)

    def _watch_caller(self) -> None:
        self._caller_left.emit(errand.wait_for_caller())

    def _leave(self, on_purpose: bool) -> None:
        if on_purpose and not self.would_lose_work:
            QApplication.closeAllWindows()
        else:  # nobody can take the work or be asked about it, so the next start offers it
            self.autosave.write_now()
            QApplication.exit(1)


def host(document: Document) -> None:
    """Show the document, and end the process when the window has closed."""
    serve(application(), open_in_language(lambda: [GuestWindow(document)]))
