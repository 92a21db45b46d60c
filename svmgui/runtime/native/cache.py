"""Machine code on disk. Whatever goes wrong here costs time, and nothing else.

Each entry is one file, which is named for its content, written whole and then renamed. So
processes need no lock, and a checksum shows any damage.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from svmgui.runtime.native.job import Job
from svmgui.runtime.native.loop import digest

_PACKAGE = Path(__file__).parents[2]
_CHECKSUM_BYTES = 32


def folders() -> Iterator[Path]:
    """Beside the package, where it serves every user; or else among this user's caches."""
    if chosen := os.environ.get("SVMGUI_CACHE"):
        yield Path(chosen)
        return
    yield _PACKAGE / "__pycache__" / "machine-code"

    from platformdirs import user_cache_path

    yield user_cache_path("svmgui", appauthor=False) / digest(repr(str(_PACKAGE)))


def writable_folder() -> Path | None:
    """The one that new entries go to."""
    for folder in folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (trial := folder / uuid4().hex).write_bytes(b"trial")
            trial.unlink()
            return folder
    return None


def read(job: Job) -> bytes | None:
    """Its machine code, if a sound copy is there."""
    for folder in folders():
        with suppress(OSError):
            content = (folder / job.name).read_bytes()
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(code).digest():
                return code
    return None


def write(job: Job, code: bytes) -> None:
    """In the first folder that takes it. The entries that it outdates go."""
    for folder in folders():
        draft = folder / f"{job.name}.{uuid4().hex[:8]}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _remove_outdated(folder, job)
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(folder / job.name)
            return
        except OSError:
            with suppress(OSError):
                draft.unlink()


def _remove_outdated(folder: Path, job: Job) -> None:
    for entry in folder.glob(f"{job.slot}-*"):
        if job.version not in entry.name:
            with suppress(OSError):
                entry.unlink()
