"""Whole files in and out: reads with a size limit, and writes that never leave half a file."""

import errno
import hashlib
import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import later, refused, tr

MAX_BYTES = 200_000_000
_TOO_LARGE = later("{name} is larger than the limit of {limit} MB.")
_OBJECT_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_FORMAT_FIELD = re.compile(rb'"format"\s*:\s*"svmgui-(model|project)"')
_FORMAT_LINE = re.compile(rb"(?m)^\W{0,20}format\W{1,20}svmgui-(model|project)")  # with any slip
_READ_ONLY = later("the file is read-only")
_USUAL_CAUSES = (
    _READ_ONLY,
    later("No such file or directory"),
    later("Permission denied"),
    later("No space left on device"),
    later("Read-only file system"),
    later("File name too long"),
    later("Is a directory"),
)


def check_size(size: int, refusal: str, **values: object) -> None:
    """Refuse more bytes than can be read back. `refusal` is a marked text with a {limit} in MB."""
    if size > MAX_BYTES:
        raise refused(refusal, limit=MAX_BYTES // 10**6, **values)


def cause_of(error: OSError) -> str:
    """Return the system's words for an error. The usual causes are translated."""
    return tr(error.strerror) if error.strerror in _USUAL_CAUSES else error.strerror or str(error)


def read_bytes(source: str | Path) -> bytes:
    """Return the content of a file, or of standard input for "-"."""
    name = "Standard input" if str(source) == "-" else repr(str(source))
    try:
        if str(source) == "-":
            if sys.stdin is None:
                raise SvmguiError("The standard input is closed.")
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        elif Path(source).is_dir():
            raise refused("{name} is a folder, not a file.", name=name)
        else:
            size = Path(source).stat().st_size
            check_size(size, _TOO_LARGE, name=name)
            with Path(source).open("rb") as stream:
                data = stream.read(size or MAX_BYTES + 1)  # A pipe has no size, and may not end.
    except OSError as error:
        raise refused("Cannot read {name}: {cause}.", name=name, cause=cause_of(error)) from error
    check_size(len(data), _TOO_LARGE, name=name)
    return data


def stored_kind(data: bytes) -> str | None:
    """Return "model" or "project" if the content claims to be such a file, however damaged."""
    found = _FORMAT_LINE.search(data[:2000].replace(b"\0", b""))  # also in UTF-16
    found = found or (_FORMAT_FIELD.search(data) if _OBJECT_START.match(data) else None)
    return found[1].decode() if found else None


def write_atomically(path: str | Path, data: bytes | str) -> None:
    """Replace the file at once, or leave it as it was. Text is written as UTF-8."""
    content = data.encode() if isinstance(data, str) else data
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(content)  # A pipe or a device must not be renamed over.
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        cause = tr("its folder does not exist") if error.errno == errno.ENOENT else cause_of(error)
        raise refused("Cannot write {name!r}: {cause}.", name=str(path), cause=cause) from error


def _replace(target: Path, content: bytes) -> None:
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    # Renaming needs only the folder's permission, so the file's own is checked here.
    if mode is not None and not (mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, _READ_ONLY)
    temporary = target.with_name(f".svmgui-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            if mode is not None:
                with suppress(OSError):  # Some file systems have no permissions to keep.
                    temporary.chmod(mode)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def fingerprint(content: bytes) -> str:
    """Return a hash that tells one content from another, where a file's time and size may not."""
    return hashlib.sha256(content).hexdigest()


def has_changed(path: Path, known: str | None) -> bool:
    """Whether writing here would destroy anything but the content with this fingerprint."""
    try:
        mode = path.stat().st_mode
    except OSError:  # Nothing is there, or else the write will say what is wrong.
        return False
    return not stat.S_ISREG(mode) or fingerprint(read_bytes(path)) != known


def is_same_file(first: str | Path, second: str | Path) -> bool:
    """Whether both paths lead to one existing file, under any spelling or link."""
    try:
        return Path(first).samefile(second)
    except OSError:
        return False


def refuse_to_overwrite(path: str | Path, *read: str | Path | None) -> None:
    """Refuse to write over a file that was `read`, since it may hold more than was read."""
    if any(is_same_file(path, file) for file in read if file):
        raise refused(
            "{name} is the file that was read. Choose another name.", name=Path(path).name
        )
