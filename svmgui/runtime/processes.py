"""Another Python process, which runs one of our modules."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

_NO_CONSOLE, _LOW_PRIORITY = 0x08000000, 0x00004000  # on Windows


def start_module(
    module: str, *, quiet: bool = False, yielding: bool = False
) -> subprocess.Popen[bytes]:
    """Run a module in another Python, which imports as this one does and is joined by pipes.

    The errors of a `quiet` process are not shown. A `yielding` process has a low priority.
    """
    flags = quiet * _NO_CONSOLE | yielding * _LOW_PRIORITY
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        process_group=0,  # Ctrl+C is for the caller
        creationflags=flags if sys.platform == "win32" else 0,
    )
    if yielding and sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + 10)
    return process


class Pipes(NamedTuple):
    """The two ways between a process and the parent that started it."""

    incoming: BinaryIO
    outgoing: BinaryIO


@cache
def parent_pipes() -> Pipes:
    """In the started process, return its pipes, which then stop being its standard streams.

    On Windows, loading a library waits for any read of the standard input to end. And a stray
    print must not spoil an answer.
    """
    pipes = Pipes(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    return pipes
