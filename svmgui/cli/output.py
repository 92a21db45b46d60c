"""Results go to standard output. Notes, and a progress bar for long work, go to standard error."""

import io
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from svmgui.exports.latex import LatexTable
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.watch import Watch

_QUIET_SECONDS = 1.0


def write(text: str) -> None:
    """Write to standard output, at once."""
    if sys.stdout is None:
        raise SvmguiError("The standard output is closed.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes on every system
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    sys.stdout.write(text)
    sys.stdout.flush()


def note(notes: Iterable[str]) -> None:
    """Print each note as a line on standard error."""
    for line in notes:
        print(line, file=sys.stderr)


def table_lines(table: LatexTable) -> list[str]:
    """Set a table in columns, with the numbers aligned to the right."""
    columns = []
    for place, cells in enumerate(zip(table.header, *table.rows, strict=True)):
        align, width = str.rjust if table.is_numeric(place) else str.ljust, max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return ["  ".join(line) for line in zip(*columns, strict=True)]


@contextmanager
def watched() -> Iterator[Watch]:
    """Give a command a `Watch`, which shows a progress bar if standard error is a terminal."""
    start = time.monotonic()
    bar: Any = None

    def show(stage: str, fraction: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start > _QUIET_SECONDS:
            from tqdm import tqdm

            bar = tqdm(
                total=1.0,
                leave=False,
                miniters=0,
                delay=0.01,  # or it draws while half built, where Ctrl+C leaves a traceback
                bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}",
            )
        if bar is not None:
            bar.set_description_str(stage, refresh=False)
            bar.update(fraction - bar.n)

    try:
        yield Watch(show if sys.stderr.isatty() else None)
    finally:
        if bar is not None:
            bar.close()
