"""What the dialogs share: messages, questions and the choice of a file."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QPushButton,
    QWidget,
)

from svmgui.gui.runner import Runner
from svmgui.runtime.language import tr


class Dialog(QDialog):
    """Has `buttons` to lay out: `go`, with the verb, and Cancel; or Close. Its jobs end with it."""

    def __init__(self, parent: QWidget, title: str, verb: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel if verb else standard.Close)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        if verb:
            self.go: QPushButton = self.buttons.button(standard.Ok)
            self.go.setText(verb)

    def done(self, result: int) -> None:
        for runner in self.findChildren(Runner):
            runner.close()
        super().done(result)


def message(
    parent: QWidget | None, title: str, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning
) -> QMessageBox:
    """Not yet open, so that buttons can be added."""
    box = QMessageBox(icon, title, text, parent=parent)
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
    """Offer these answers and Cancel. Enter gives the harmless one: Save, or else Cancel."""
    answers = QMessageBox.StandardButton
    box = message(parent, title, text, QMessageBox.Icon.Question)
    for answer in (*follow, answers.Cancel):
        box.addButton(answer)
    for answer, words in (titles or {}).items():
        box.button(answer).setText(words)
    box.setDefaultButton(answers.Save if answers.Save in follow else answers.Cancel)
    box.finished.connect(lambda answer: follow.get(answers(answer), lambda: None)())
    box.open()


def choose_file(
    parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object], save_as: str = ""
) -> None:
    """To open, or with `save_as`, a suggested name, to write."""
    dialog = QFileDialog(parent, title, str(preferences().value("folder", str(Path.cwd()))), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))  # Qt's catalogues lack
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))  # these two
    dialog.setFileMode(
        QFileDialog.FileMode.AnyFile if save_as else QFileDialog.FileMode.ExistingFile
    )
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)

    def finish() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        suffix = Path(save_as).suffix
        if path.suffix.lower() == suffix or not save_as:
            chosen(path)
            return
        path = path.with_name(path.name + suffix)
        if path.exists():  # the dialog has not asked about this one
            text = tr(
                "The name must end in {suffix}, and {name} already exists.",
                suffix=suffix,
                name=path.name,
            )
            message(parent, title, text).open()
        else:
            chosen(path)

    dialog.accepted.connect(finish)
    dialog.open()


def preferences() -> QSettings:
    """What the user's windows remember from one start to the next."""
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "svmgui", "svmgui")
