"""Saving the project, the question before unsaved work is dropped, and the recent files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from svmgui.formats.atomic import refuse_to_overwrite, write_atomically
from svmgui.formats.project import EXTENSION, project_text
from svmgui.gui.dialogs.dialog import choose_file, message, preferences
from svmgui.gui.runner import Runner
from svmgui.gui.workspace import Workspace

_MOST_RECENT = 8


class Saving(QObject):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.runner = Runner(self, patience=None)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self._workspace.path:
            self.write(self._workspace.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if self._workspace.document.model:
            self._workspace.tell(
                "An opened model is no project. Export writes it in any format.", refusal=True
            )
            return
        name = Path(self._workspace.name).stem + EXTENSION
        kinds = f"svmgui projects (*{EXTENSION})"
        choose_file(
            self._window, "Save the project", kinds, lambda path: self.write(path, then), name
        )

    def write(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        workspace = self._workspace
        project, history, source = workspace.project, workspace.history, workspace.source

        def work(_: object) -> None:
            refuse_to_overwrite(path, source and source.path)
            write_atomically(path, project_text(project))

        def saved(_: None) -> None:
            remember(path)
            if history is workspace.history:
                workspace.mark_saved(project.document, path)
                then()

        self.runner.run(
            work, saved, lambda reason: message(self._window, "Not saved", reason).open()
        )

    def protect(self, action: Callable[[], object]) -> None:
        """Do something that drops the document, once its changes are saved or given up."""
        if not self._workspace.modified:
            action()
            return
        answers = QMessageBox.StandardButton
        name = self._workspace.name
        text = (
            f"Save the changes to {name}?"
            if self._workspace.path
            else f"Save your work on {name} as a project?"
        )
        box = message(self._window, "Unsaved changes", text, QMessageBox.Icon.Question)
        box.setStandardButtons(answers.Save | answers.Discard | answers.Cancel)
        box.setDefaultButton(answers.Save)
        follow = {
            answers.Save: lambda: self.save(lambda: self.protect(action)),
            answers.Discard: action,
        }
        box.finished.connect(lambda answer: follow.get(answers(answer), lambda: None)())
        box.open()


def recent_files() -> list[Path]:
    return [Path(line) for line in str(preferences().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    paths = [path, *(other for other in recent_files() if other != path)]
    preferences().setValue("recent", "\n".join(map(str, paths[:_MOST_RECENT])))
