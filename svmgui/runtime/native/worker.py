"""A process that compiles: jobs arrive from its parent, and machine code goes back."""

import os
import pickle
import threading
from queue import SimpleQueue

from svmgui.runtime.native.job import Job
from svmgui.runtime.processes import parent_pipes


def _take_jobs(jobs: SimpleQueue[Job]) -> None:
    """Queue the parent's jobs. When the parent ends, so does the input, and so this process."""
    try:
        while True:
            jobs.put(pickle.load(parent_pipes().incoming))
    finally:
        os._exit(0)


def _serve() -> None:
    answers = parent_pipes().outgoing
    from svmgui.runtime.native.numba_internals import machine_code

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
