"""A process that compiles: jobs arrive on its standard input, and machine code goes out."""

import os
import pickle
import sys
import threading
from queue import SimpleQueue

from svmgui.runtime.native.job import Job


def _take_jobs(jobs: SimpleQueue[Job]) -> None:
    """The input ends when the parent does, however it does, and so then does this process."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not spoil an answer

    # Before the thread: on Windows, loading a library waits for any read of the standard input.
    from svmgui.runtime.native.numba_internals import load_libraries, machine_code

    load_libraries()
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_take_jobs, args=[jobs], daemon=True).start()
    while True:
        job = jobs.get()
        pickle.dump((job.name, machine_code(job)), answers)
        answers.flush()


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(1)
