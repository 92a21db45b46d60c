"""Saving the project, the question before unsaved work is dropped, and the recent files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from svmgui.document.project import EXTENSION, handout_of, project_text
from svmgui.gui.runner import Runner
from svmgui.gui.widgets.dialog import ask, choose_file, message, preferences
from svmgui.gui.workspace import Workspace
from svmgui.runtime.files import fingerprint, has_changed, refuse_to_overwrite, write_atomically
from svmgui.runtime.language import tr

_MOST_RECENT = 8


class Saving(QObject):
    """Writes in the background. `then` is called only once the work is safely on disk."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window = window
        self._workspace = workspace
        self.runner = Runner(self, patience=None)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        """To the project's own file, but not unasked over what someone else has put there."""
        if self._workspace.path:
            self.write(self._workspace.path, then, only_if_unchanged=True)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None, name: str = "") -> None:
        """Ask for a file, and suggest this name or else the work's own."""
        name = name or Path(self._workspace.path or self._workspace.name).stem
        self._choose(tr("Save the project"), name, lambda path: self.write(path.absolute(), then))

    def hand_out(self) -> None:
        """Ask for a file, and `hand_out_to` it."""
        name = Path(self._workspace.path or self._workspace.name).stem
        self._choose(tr("Hand out"), f"{name}-handout", self.hand_out_to)

    def hand_out_to(self, path: Path) -> None:
        """Write the copy that students play. The work and its own file stay as they are."""
        workspace = self._workspace
        project = handout_of(workspace.lesson)
        files_read = workspace.files_read

        def work(_: object) -> None:
            refuse_to_overwrite(path, *files_read)
            write_atomically(path, project_text(project))

        done = tr(
            "Wrote {name}, with no answers, notes or other cells of the rows.", name=path.name
        )
        self.runner.run(work, lambda _: workspace.tell(done), self._report)

    def write(
        self,
        path: Path,
        then: Callable[[], object] = lambda: None,
        *,
        only_if_unchanged: bool = False,
    ) -> None:
        """Make this the project's file."""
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
                workspace.saved.emit()
                workspace.tell(tr("Saved {name}.", name=path.name))
            if origin.work is not workspace.work:  # other work was opened meanwhile
                return
            if written:
                then()
            else:
                self._ask_about_change(path, then)

        self.runner.run(work, finish, self._report)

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

    def _choose(self, title: str, name: str, chosen: Callable[[Path], object]) -> None:
        kinds = tr("svmgui projects (*{extension})", extension=EXTENSION)
        choose_file(self._window, title, kinds, chosen, name + EXTENSION)

    def _report(self, reason: str) -> None:
        message(self._window, tr("Not saved"), reason).open()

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


def recent_files() -> list[Path]:
    """The newest first. They may no longer exist."""
    return [Path(line) for line in str(preferences().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    """Put this file at the top of Open recent, in every window."""
    paths = [path, *(other for other in recent_files() if other != path)]
    preferences().setValue("recent", "\n".join(map(str, paths[:_MOST_RECENT])))
