"""One request to another Python process, and its answer.

Qt allows a process one application, on one platform and one thread, for good. So what a user's
program asks of Qt is done elsewhere, and that program stays as it was.
"""

import os
import pickle
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import current_language, refused, use_language
from svmgui.runtime.processes import parent_pipes, start_module
from svmgui.runtime.watch import Cancelled, Watch

_CALLED_OFF = b"x"
_GRACE_SECONDS = 5


class _Report(NamedTuple):
    """How far the other process has come."""

    stage: str
    fraction: float


def ask(module: str, request: object, what: str, watch: Watch | None = None) -> Any:
    """Run the module, and wait until it has ended. An SvmguiError that it answers is raised.

    `what` names the errand, in the present language. The `watch` hears each `report`, and can
    then cancel the errand.
    """
    process = start_module(module)
    assert process.stdin and process.stdout
    answers = []
    with suppress(BrokenPipeError), process:
        try:
            pickle.dump((current_language(), request), process.stdin)
            process.stdin.flush()
            for message in _messages(process.stdout):
                if not isinstance(message, _Report):
                    answers.append(message)
                elif watch:
                    watch.stage, watch.fraction = message
                    watch.check()
        except Cancelled:
            process.kill()
            raise
        except KeyboardInterrupt:
            _call_off(process)
            raise
    if not answers:
        raise refused(
            "{what} ended unexpectedly, with status {status}.", what=what, status=process.returncode
        )
    (result,) = answers
    if isinstance(result, SvmguiError):
        raise result
    return result


def _messages(pipe: IO[bytes]) -> Iterator[Any]:
    """Yield a pipe's messages. A thread reads them, since Windows cannot interrupt that wait."""
    messages: SimpleQueue[Any] = SimpleQueue()

    def read() -> None:
        with suppress(EOFError, ValueError, pickle.UnpicklingError):  # the pipe ended or closed
            while True:
                messages.put(message := pickle.load(pipe))
                if not isinstance(message, _Report):
                    return

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    while reader.is_alive() or not messages.empty():
        reader.join(0.05)
        while not messages.empty():
            yield messages.get()


def _call_off(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    with suppress(OSError, subprocess.TimeoutExpired):
        os.write(process.stdin.fileno(), _CALLED_OFF)
        process.wait(_GRACE_SECONDS)
    process.kill()
    process.wait()


def request() -> Any:
    """In the other process, return what it was asked, and take on the caller's language."""
    language, asked = pickle.load(parent_pipes().incoming)
    use_language(language)
    return asked


def report(stage: str, fraction: float) -> None:
    """In the other process, report progress. This ends the process if the caller has gone."""
    try:
        _send(_Report(stage, fraction))
    except OSError:
        os._exit(1)


def _send(message: object) -> None:
    pipe = parent_pipes().outgoing
    pipe.write(pickle.dumps(message))
    pipe.flush()


def answer(result: object) -> None:
    """In the other process, give the result or a refusal to the caller, if it is still there."""
    with suppress(OSError):
        _send(result)


def wait_for_caller() -> bool:
    """In the other process, wait. Return True if the caller calls it off, False if it dies."""
    return parent_pipes().incoming.read(1) == _CALLED_OFF
