"""One request to another Python process, and its answer.

Qt allows a process one application, on one platform and one thread, for good. So what a user's
program asks of Qt is done elsewhere, and that program stays as it was.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any

from svmgui.runtime.errors import SvmguiError

_CALLED_OFF = b"x"
_GRACE_SECONDS = 5


def ask(module: str, request: object, what: str) -> Any:
    """Run the module, and wait until it has ended. An SvmguiError that it answers is raised."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        process_group=0,  # Ctrl+C is for the caller
    )
    assert process.stdin and process.stdout
    content = b""
    with suppress(BrokenPipeError), process:
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            content = process.stdout.read()
        except KeyboardInterrupt:
            _call_off(process)
            raise
    if not content:
        raise SvmguiError(f"{what} ended unexpectedly, with status {process.returncode}.")
    result = pickle.loads(content)
    if isinstance(result, SvmguiError):
        raise result
    return result


def _call_off(process: subprocess.Popen[bytes]) -> None:
    try:
        process.communicate(_CALLED_OFF, _GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def request() -> Any:
    """In the other process: what it was asked."""
    return pickle.load(sys.stdin.buffer)


def answer(result: object) -> None:
    """In the other process: give the result, or a refusal, to the caller if it is still there."""
    with suppress(OSError):
        sys.stdout.buffer.write(pickle.dumps(result))
        sys.stdout.buffer.flush()


def wait_for_caller() -> bool:
    """In the other process: True once the caller calls the errand off, and False if it dies."""
    return sys.stdin.buffer.read(1) == _CALLED_OFF
