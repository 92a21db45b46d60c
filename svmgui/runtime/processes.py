"""Another Python process, which runs one of our modules."""

import os
import subprocess
import sys

_QUIET_ON_WINDOWS = 0x08004000  # no console, and a low priority


def start_module(module: str, *, quiet: bool = False) -> subprocess.Popen[bytes]:
    """It imports from where this process does, and has pipes for its input and its output.

    A `quiet` one works in the background, and its errors are not shown.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        process_group=0,  # Ctrl+C is for the caller
        creationflags=_QUIET_ON_WINDOWS if quiet and sys.platform == "win32" else 0,
    )
