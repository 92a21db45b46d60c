"""Dialogs, messages, questions, the choice of a file, and the one way to write a file.

No dialog blocks: each reports back through a callback.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QPushButton,
    QWidget,
)

from svmgui.gui.runner import Runner
from svmgui.gui.workspace import Workspace
from svmgui.runtime.files import is_same_file, refuse_to_overwrite, write_atomically
from svmgui.runtime.language import later, tr
from svmgui.runtime.watch import Watch

_TAKEN = later("The name must end in {suffix}, and {name} already exists.")


class Dialog(QDialog):
    """A dialog whose background jobs end when it closes.

    A subclass lays out `buttons`. With a `verb`, they are `go` and Cancel; without, only Close.
    """

    def __init__(self, parent: QWidget, title: str, verb: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(self)  # with a parent it has the window's style
        self.buttons.setStandardButtons(standard.Ok | standard.Cancel if verb else standard.Close)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        if verb:
            self.go: QPushButton = self.buttons.button(standard.Ok)
            self.go.setText(verb)

    def done(self, result: int) -> None:
        for runner in self.findChildren(Runner):
            runner.close()
        super().done(result)


def message(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    """Return a box with plain text. It is not yet open, so that buttons can be added."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(
    parent: QWidget,
    title: str,
    text: str,
    follow: Mapping[QMessageBox.StandardButton, Callable[[], object]],
    titles: Mapping[QMessageBox.StandardButton, str] | None = None,
) -> None:
    """Ask a question, and call what `follow` holds for the answer. Cancel is always offered.

    Enter gives the harmless answer: Save, or else Cancel. `titles` renames buttons.
    """
    answers = QMessageBox.StandardButton
    box = message(parent, title, text)
    for answer in (*follow, answers.Cancel):
        box.addButton(answer)
    for answer, words in (titles or {}).items():
        box.button(answer).setText(words)
    box.setDefaultButton(answers.Save if answers.Save in follow else answers.Cancel)
    box.finished.connect(lambda answer: follow.get(answers(answer), lambda: None)())
    box.open()


def write_file(
    parent: QWidget,
    workspace: Workspace,
    title: str,
    kinds: str,
    name: str,
    content: Callable[[Watch], bytes | str],
    usage: str = "",
) -> None:
    """Ask for a file, write it in the background, and tell the user where it is.

    The dialog has the `title`, filters by `kinds`, and suggests the `name`. `content` is called
    in the background, so it must touch no widget. `usage` says what to do with the file.
    """
    window = parent.window()

    def write(path: Path, watch: Watch) -> list[str]:
        write_atomically(path, content(watch))
        return [usage] if usage else []

    start = partial(write_in_background, window, workspace, write=write)
    choose_file(window, title, kinds, start, name, workspace.files_read)


def write_in_background(
    window: QWidget, workspace: Workspace, path: Path, write: Callable[[Path, Watch], list[str]]
) -> None:
    """Do the part of `write_file` that follows the dialog. `write` returns notes for the user.

    A file that the work was read from is refused. The window does not close during the write.
    """
    files_read = workspace.files_read

    def work(watch: Watch) -> list[str]:
        refuse_to_overwrite(path, *files_read)
        return write(path, watch)

    def report(notes: list[str]) -> None:
        where = tr("Saved {name} in {folder}", name=path.name, folder=path.absolute().parent)
        workspace.tell(where)
        if notes:
            box = message(window, tr("Saved"), "\n\n".join([where, *notes]))
            close = box.addButton(QMessageBox.StandardButton.Ok)
            box.setDefaultButton(close)
            box.setEscapeButton(close)
            folder = QUrl.fromLocalFile(path.absolute().parent)
            show = box.addButton(tr("Show the folder"), QMessageBox.ButtonRole.ActionRole)
            show.clicked.connect(lambda: QDesktopServices.openUrl(folder))
            box.open()

    workspace.writing.run(
        work, report, lambda reason: message(window, tr("Not exported"), reason).open()
    )


class _FileDialog(QFileDialog):
    """A file dialog that does not offer to replace a file whose replacement will be refused."""

    protected: Sequence[Path | None] = ()

    def accept(self) -> None:
        files = self.selectedFiles()
        is_refused = any(is_same_file(a, b) for a in files for b in self.protected if b)
        self.setOption(QFileDialog.Option.DontConfirmOverwrite, is_refused)
        super().accept()


def choose_file(
    parent: QWidget,
    title: str,
    kinds: str,
    chosen: Callable[[Path], object],
    save_as: str = "",
    protected: Sequence[Path | None] = (),
) -> None:
    """Ask for a file to open, or for a file to write if `save_as` suggests a name.

    With no `kinds`, ask for a folder. `protected` are files that `chosen` will refuse to replace.
    """
    dialog = _FileDialog(parent, title, str(preferences().value("folder", str(Path.cwd()))), kinds)
    dialog.protected = protected
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))  # Qt's catalogues lack
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))  # these two
    dialog.setFileMode(
        QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory
    )
    if save_as:
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)

    def finish() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        suffix = Path(save_as).suffix
        whole = path.with_name(path.name + suffix)
        if path.suffix.lower() == suffix or not save_as:
            chosen(path)
        elif whole.exists():  # the dialog has not asked about this file
            message(parent, title, tr(_TAKEN, suffix=suffix, name=whole.name)).open()
        else:
            chosen(whole)

    dialog.accepted.connect(finish)
    dialog.open()


def preferences() -> QSettings:
    """Return what the user's windows remember from one start to the next."""
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "svmgui", "svmgui")
