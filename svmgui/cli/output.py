"""Results go to standard output, and notes to standard error."""

import io
import sys
from collections.abc import Iterable

from svmgui.runtime.errors import SvmguiError


def write(text: str) -> None:
    """To standard output, at once."""
    if sys.stdout is None:
        raise SvmguiError("The standard output is closed.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes on every system
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    sys.stdout.write(text)
    sys.stdout.flush()


def note(notes: Iterable[str]) -> None:
    """A line for each, to standard error."""
    for line in notes:
        print(line, file=sys.stderr)
