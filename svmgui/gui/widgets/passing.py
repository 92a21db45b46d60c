"""What the user has just been told, for as long as it should stay in sight."""

from PySide6.QtCore import QObject, QTimer, Signal

from svmgui.gui.state.workspace import Workspace

_LIFE_MS = 6000


class PassingMessage(QObject):
    """`current` is the text and whether it is a refusal, until time is up or there is an edit."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.current: tuple[str, bool] | None = None
        self._expiry = QTimer(self, singleShot=True, interval=_LIFE_MS)
        self._expiry.timeout.connect(self.forget)
        workspace.told.connect(self._tell)
        workspace.opened.connect(self.forget)
        workspace.edited.connect(self.forget)

    def forget(self) -> None:
        """Drop it before its time."""
        self.current = None
        self.changed.emit()

    def _tell(self, text: str, refusal: bool) -> None:
        self.current = (text, refusal)
        self._expiry.start()
        self.changed.emit()
