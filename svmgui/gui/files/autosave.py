"""A copy of each window's unsaved work, which the next start finds if the window was killed.

A window holds a lock on its copy, so that a copy with no live lock is known to be an orphan.
"""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from svmgui.document.project import EXTENSION, Home, parse_autosave, project_text
from svmgui.gui.runner import Runner
from svmgui.gui.workspace import RECOVERED, Workspace
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import is_same_file, read_bytes, write_atomically
from svmgui.runtime.language import later, tr

_REMARK = later("This work was not saved when svmgui last stopped. Here it is again.")
_REMARK_ON_PROJECT = later("Unsaved work is back. File → Revert to saved drops it.")
_copy_numbers = count(1)


class Slot:
    """One copy's file, and its lock. Any thread may write it, and the newest copy wins."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # stale only if its process has gone, however old
        self._writing = threading.Lock()
        self._newest = 0
        self._closed = False

    def claim(self) -> bool:
        """Take the lock, unless a running window has it."""
        # A crash can leave the lock's text empty or misleading. The system knows better: it does
        # not let a lock file be removed while its process lives.
        return self.lock.tryLock(0) or (self.lock.removeStaleLockFile() and self.lock.tryLock(0))

    def store(self, number: int, text: str | None) -> None:
        """Keep copy `number`, unless a later one has been kept. None means that all is saved."""
        with self._writing:
            if self._closed or number < self._newest:
                return
            self._newest = number
            try:
                if text is None:
                    self.path.unlink(missing_ok=True)
                    return
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise SvmguiError(f"{self.path.parent}: {error.strerror}.") from None
            if not self.lock.isLocked():
                self.claim()
            write_atomically(self.path, text)

    def discard(self) -> None:
        """Remove the copy, and keep no later one."""
        with self._writing:
            self._closed = True
            with suppress(OSError):  # a copy too many must not keep a window from closing
                self.path.unlink()
            self.lock.unlock()


def folder() -> Path:
    """Return the folder that holds the copies of all windows."""
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data) / "svmgui" / "autosave"


def orphans() -> Iterator[Slot]:
    """Yield the copies that no window holds. Each comes locked, so that no other start takes it."""
    for path in sorted(folder().glob(f"*{EXTENSION}")):
        slot = Slot(path)
        if slot.claim() and path.exists():  # its window may have closed just now
            yield slot


def orphan_of(project: Path) -> Slot | None:
    """Find the unsaved work that a killed window left on this project."""
    for slot in orphans():
        with suppress(SvmguiError):  # the next start reports it
            _, home = parse_autosave(read_bytes(slot.path))
            if home and home.path and is_same_file(home.path, project):
                return slot
        slot.lock.unlock()
    return None


class Autosave(QObject):
    """Keeps one window's copy up to date."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.slot = Slot(folder() / f"{uuid.uuid4().hex}{EXTENSION}")
        self._runner = Runner(self, patience=60)
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self._write_soon)
        workspace.edited.connect(self._schedule)
        workspace.lesson_changed.connect(self._schedule)
        workspace.saved.connect(self._write_soon)

    def recover(self, slot: Slot) -> None:
        """Open an orphan, and go on using its file. One that cannot be read is set aside."""
        try:
            project, home = parse_autosave(read_bytes(slot.path))
        except SvmguiError as error:
            kept = slot.path.replace(slot.path.with_suffix(".unreadable"))
            self._workspace.tell(
                tr(
                    "Unsaved work could not be recovered from {path}. {reason}",
                    path=kept,
                    reason=error,
                ),
                refusal=True,
            )
            return
        self.take_over(slot)
        home = home or Home(RECOVERED)
        self._workspace.open(
            project,
            home.name,
            remark=_REMARK_ON_PROJECT if home.path else _REMARK,
            path=home.path,
            fingerprint=home.fingerprint,
            unsaved=True,
        )

    def take_over(self, slot: Slot) -> None:
        """Go on with a copy that exists. It stays on disk until a newer one has replaced it."""
        self.slot.discard()
        self.slot = slot

    def write_now(self) -> None:
        """Write the copy and wait until it is on disk, since the process may be about to end."""
        try:
            self._writer()()
        except SvmguiError as error:
            self._report(str(error))

    def close(self) -> None:
        """Remove the copy, since the work has been saved or given up."""
        self._due.stop()
        self.slot.discard()

    def _write_soon(self) -> None:
        write = self._writer()
        self._runner.run(lambda _: write(), lambda _: None, self._report)

    def _writer(self) -> Callable[[], None]:
        """Return a function that stores the work as it is at this moment, on any thread."""
        self._due.stop()
        slot = self.slot
        number = next(_copy_numbers)
        work = self._workspace.work
        if not self._workspace.modified:
            return lambda: slot.store(number, None)
        project = self._workspace.project
        home = Home(self._workspace.name, work.path, work.fingerprint)
        return lambda: slot.store(number, project_text(project, home))

    def _report(self, reason: str) -> None:
        self._workspace.tell(tr("Autosave failed. {reason}", reason=reason), refusal=True)

    def _schedule(self) -> None:
        """Write soon, even in the middle of a gesture. The more rows, the longer the wait."""
        if not self._due.isActive():
            document = self._workspace.whole
            self._due.start(700 + (len(document.X) + len(document.unlabelled or ())) // 25)
