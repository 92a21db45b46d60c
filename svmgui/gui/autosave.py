"""A copy of each window's unsaved work, which the next start finds if the window was killed.

A window holds a lock on its copy, so that a copy with no live lock is known to be an orphan.
"""

import uuid
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from svmgui.core.errors import SvmguiError
from svmgui.formats.atomic import read_bytes, write_atomically
from svmgui.formats.project import EXTENSION, parse_project, project_text
from svmgui.gui.runner import Runner
from svmgui.gui.workspace import Workspace


class Slot:
    """One copy's file, and its lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # stale only if its process has gone, however old


def folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data) / "svmgui" / "autosave"


def orphans() -> Iterator[Slot]:
    """Each comes locked, so that no other start takes it too."""
    for path in sorted(folder().glob(f"*{EXTENSION}")):
        if (slot := Slot(path)).lock.tryLock(0):
            yield slot


class Autosave(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._slot = Slot(folder() / f"{uuid.uuid4().hex}{EXTENSION}")
        self._runner = Runner(self, patience=60)
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self.write)
        workspace.edited.connect(self._schedule)
        workspace.saved.connect(self.write)

    def recover(self, slot: Slot) -> None:
        """Open an orphan, and go on using its file. One that cannot be read is set aside."""
        try:
            project = parse_project(read_bytes(slot.path))
        except SvmguiError as error:
            kept = slot.path.replace(slot.path.with_suffix(".unreadable"))
            self._workspace.tell(
                f"Unsaved work could not be recovered from {kept}. {error}", refusal=True
            )
            return
        self._slot = slot
        caption = "This work was not saved when svmgui last stopped. Here it is again."
        self._workspace.open(project, "Recovered", caption=caption, unsaved=True)

    def write(self) -> None:
        self._due.stop()
        slot, project = self._slot, self._workspace.project if self._workspace.modified else None

        def work(_: object) -> None:
            try:
                if project is None:
                    slot.path.unlink(missing_ok=True)
                    return
                slot.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise SvmguiError(f"{slot.path.parent}: {error.strerror}.") from None
            if not slot.lock.isLocked():
                slot.lock.tryLock(0)
            write_atomically(slot.path, project_text(project))

        if project or slot.lock.isLocked():
            self._runner.run(
                work,
                lambda _: None,
                lambda reason: self._workspace.tell(f"Autosave failed. {reason}", refusal=True),
            )

    def close(self) -> None:
        """The work has been saved, or given up."""
        self._due.stop()
        self._runner.close(wait=True)
        if self._slot.lock.isLocked():
            self._slot.path.unlink(missing_ok=True)
            self._slot.lock.unlock()

    def _schedule(self) -> None:
        """Also in the middle of a long gesture; but seldom where writing takes long."""
        if not self._due.isActive():
            self._due.start(700 + len(self._workspace.document.X) // 25)
