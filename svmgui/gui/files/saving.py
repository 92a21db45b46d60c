"""Saving the project, the question before unsaved work is dropped, and the recent files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from svmgui.document.lesson import KEYED_QUESTIONS
from svmgui.document.project import EXTENSION, handout_of, project_text
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.dialog import ask, choose_file, message, preferences, write_file
from svmgui.gui.workspace import Workspace
from svmgui.runtime.files import fingerprint, has_changed, refuse_to_overwrite, write_atomically
from svmgui.runtime.language import tr

_MOST_RECENT = 8


class Saving(QObject):
    """Saves the project in the background. A `then` is called only once the work is on disk."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self.runner = Runner(self, patience=None)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        """Save to the project's own file, and ask first if someone else has changed that file."""
        if self._workspace.path:
            self.write(self._workspace.path, then, only_if_unchanged=True)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None, name: str = "") -> None:
        """Ask for a file, and suggest this name or else the work's own."""
        name = name or Path(self._workspace.path or self._workspace.name).stem
        choose_file(
            self._window,
            tr("Save the project"),
            _kinds(),
            lambda path: self.write(path.absolute(), then),
            name + EXTENSION,
            list(self._workspace.work.read_from),
        )

    def hand_out(self) -> None:
        """Write the copy that students play. The work and its own file stay as they are."""
        workspace = self._workspace
        for number, step in enumerate(workspace.lesson.steps, 1):
            if step.question in KEYED_QUESTIONS and not step.key:
                reason = tr("Step {number} needs an answer key first.", number=number)
                message(self._window, tr("Not handed out"), reason).open()
                return
        project = handout_of(workspace.lesson)
        write_file(
            self._window,
            workspace,
            tr("Hand out"),
            _kinds(),
            f"{Path(workspace.path or workspace.name).stem}-handout{EXTENSION}",
            lambda _: project_text(project),
            tr(
                "Send this file to your students. It holds the steps, but none of your answers, "
                "answer keys or notes."
            ),
        )

    def write(
        self,
        path: Path,
        then: Callable[[], object] = lambda: None,
        *,
        only_if_unchanged: bool = False,
    ) -> None:
        """Save the project at `path`, which becomes its own file."""
        workspace = self._workspace
        project = workspace.project_to_save
        origin = workspace.origin

        def work(_: object) -> str | None:
            refuse_to_overwrite(path, *origin.work.read_from)
            content = project_text(project).encode()
            # The fingerprint is looked up this late since an earlier save may have been under way.
            if only_if_unchanged and has_changed(path, origin.work.fingerprint):
                return None
            write_atomically(path, content)
            return fingerprint(content)

        def finish(written: str | None) -> None:
            if written:
                remember(path)
                origin.work.mark_saved(project.document, project.lesson, path, written)
                workspace.announce(workspace.saved)
                workspace.tell(tr("Saved {name}.", name=path.name))
            if origin.work is not workspace.work:  # other work was opened meanwhile
                return
            if written:
                then()
            else:
                self._ask_about_change(path, then)

        self.runner.run(
            work, finish, lambda reason: message(self._window, tr("Not saved"), reason).open()
        )

    def protect(self, action: Callable[[], object]) -> None:
        """Do something that drops the document, once its changes are saved or given up."""
        if not self._workspace.modified:
            action()
            return
        answers = QMessageBox.StandardButton
        name = self._workspace.name
        text = (
            tr("Save the changes to {name}?", name=name)
            if self._workspace.path
            else tr("Save your work on {name} as a project?", name=name)
        )
        follow = {
            answers.Save: lambda: self.save(lambda: self.protect(action)),
            answers.Discard: action,
        }
        ask(self._window, tr("Unsaved changes"), text, follow)

    def _ask_about_change(self, path: Path, then: Callable[[], object]) -> None:
        answers = QMessageBox.StandardButton
        text = tr(
            "{name} was changed by another window or program.\n"
            "Save under another name to keep both versions.",
            name=path.name,
        )
        follow = {
            answers.Save: lambda: self.save_as(then, f"{path.stem} (mine)"),
            answers.Discard: lambda: self.write(path, then),
        }
        titles = {answers.Save: tr("Save as…"), answers.Discard: tr("Overwrite")}
        ask(self._window, tr("The file has changed"), text, follow, titles)


def _kinds() -> str:
    return tr("svmgui projects (*{extension})", extension=EXTENSION)


def recent_files() -> list[Path]:
    """Return the files of Open recent, newest first. Some may no longer exist."""
    return [Path(line) for line in str(preferences().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    """Put this file at the top of Open recent, in every window."""
    paths = [path, *(other for other in recent_files() if other != path)]
    preferences().setValue("recent", "\n".join(map(str, paths[:_MOST_RECENT])))
