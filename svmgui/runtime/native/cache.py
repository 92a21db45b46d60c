"""Machine code on disk. Whatever goes wrong here costs time, and nothing else.

Each entry is one file, which is named for its content, written whole and then renamed. So
processes need no lock. A checksum of the name and the code shows any damage or mix-up.
"""

import hashlib
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from svmgui.runtime.native.job import Job
from svmgui.runtime.native.loop import digest

_PACKAGE = Path(__file__).parents[2]
_CHECKSUM_BYTES = 32


def folders() -> Iterator[Path]:
    """Yield the cache's folders: beside the package, for every user, and then this user's own."""
    if chosen := os.environ.get("SVMGUI_CACHE"):
        yield Path(chosen)
        return
    yield _PACKAGE / "__pycache__" / "machine-code"

    from platformdirs import user_cache_path

    yield user_cache_path("svmgui", appauthor=False) / digest(repr(str(_PACKAGE)))


def writable_folder() -> Path | None:
    """Return the folder that new entries go to, or None if none can be written."""
    for folder in folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (trial := folder / uuid4().hex).write_bytes(b"trial")
            trial.unlink()
            return folder
    return None


def read(job: Job) -> bytes | None:
    """Return the job's machine code, if there is a sound copy that no stranger could write."""
    for folder in folders():
        with suppress(OSError), (folder / job.name).open("rb") as entry:
            if _is_trusted(os.fstat(entry.fileno())):
                checksum, code = entry.read(_CHECKSUM_BYTES), entry.read()
                if checksum == _checksum(job, code):
                    return code
    return None


def write(job: Job, code: bytes) -> None:
    """Store the code in the first folder that takes it, and remove the entries that it outdates."""
    for folder in folders():
        draft = folder / f"{job.name}.{uuid4().hex[:8]}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _remove_outdated(folder, job)
            draft.touch(0o644, exist_ok=False)
            draft.write_bytes(_checksum(job, code) + code)
            draft.replace(folder / job.name)
            return
        except OSError:
            with suppress(OSError):
                draft.unlink()


def _checksum(job: Job, code: bytes) -> bytes:
    return hashlib.sha256(job.name.encode() + code).digest()


def _is_trusted(entry: os.stat_result) -> bool:
    """Say whether only those who could change this program could write the entry, which is run."""
    source = Path(__file__).stat()
    if sys.platform == "win32" or source.st_mode & stat.S_IWOTH:  # no permissions to go by
        return True
    is_shared = entry.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return entry.st_uid in (os.geteuid(), source.st_uid, 0) and not is_shared


def _remove_outdated(folder: Path, job: Job) -> None:
    for entry in folder.glob(f"{job.slot}-*"):
        if job.version not in entry.name:
            with suppress(OSError):
                entry.unlink()
