"""Processes that compile while this one gets on with its work. Threads would hold Python's lock."""

import math
import pickle
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress

from svmgui.runtime.native import cache
from svmgui.runtime.native.job import Job
from svmgui.runtime.native.loop import Loop
from svmgui.runtime.processes import start_module
from svmgui.runtime.watch import thread_count

_WORKER = "svmgui.runtime.native.worker"
_MOST_PROCESSES = 3  # the longest job is about a third of all the work
_IDLE_SECONDS = 5  # that a process waits for another job, since a new one is slow to start


class Pool:
    """A queue of jobs, whose processes end soon after the jobs do, or at once with this process."""

    def __init__(self, plan_ahead: Callable[[], None] | None = None) -> None:
        """`plan_ahead` is called once, when a process first runs out of jobs, and may add more.

        Such a pool is eager. It compiles what nobody waits for yet, and so at a low priority.
        """
        self.is_eager = plan_ahead is not None
        self.is_closed = False
        self.jobs: set[Job] = set()  # all that were ordered
        self.results: dict[Job, bytes | None] = {}  # None where no process could make the code
        self._planner = threading.Thread(target=plan_ahead, daemon=True)
        self._lock = threading.Condition()
        self._waiting: dict[Job, float] = {}  # with the urgency of each
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._threads = 0

    @property
    def is_busy(self) -> bool:
        """Whether more machine code is on its way."""
        return len(self.results) < len(self.jobs) or self._planner.is_alive()

    @property
    def progress(self) -> tuple[int, int]:
        """The number of jobs that have ended, and the number that were ordered."""
        return len(self.results), len(self.jobs)

    def has_compiled(self, loop: Loop) -> bool:
        """Say whether the loop's machine code has arrived, for any types."""
        name = loop.source.__name__
        return any(job.function == name and code for job, code in self.results.copy().items())

    def order(self, job: Job, *, urgency: float) -> None:
        """Queue the job, ahead of less urgent ones. Its code will be in `results` and the cache.

        The urgency is the time that Python has spent on the job, as a share of the time that
        compiling takes. Below 1, Python may well finish first, so it keeps a core for itself.
        """
        cores = thread_count() if self.is_eager or urgency >= 1 else max(thread_count() - 1, 1)
        with self._lock:
            if job not in self.jobs or urgency > self._waiting.get(job, math.inf):
                self.jobs.add(job)
                self._waiting[job] = urgency
                self._lock.notify()
            unfinished = len(self.jobs) - len(self.results)
            if self._threads < min(unfinished, cores, _MOST_PROCESSES):
                self._threads += 1
                threading.Thread(target=self._serve, name="svmgui-pool", daemon=True).start()

    def close(self) -> None:
        """End the processes at once."""
        with self._lock:
            self.is_closed = True
            self._lock.notify_all()
            for process in self._processes:
                process.kill()
                process.wait()

    def _serve(self) -> None:
        process = None
        while job := self._next_job():
            try:
                if not (code := cache.read(job)):  # another program may have been quicker
                    process = process or self._start_process()
                    cache.write(job, code := _ask(process, job))
            except Exception:  # whoever needs the code will compile it, and meet any real fault
                self._end_process(process)
                process = code = None
            with self._lock:
                if self.is_closed:
                    break
                if self.is_eager and not self._waiting and self._planner.ident is None:
                    self._planner.start()
                self.results[job] = code
        self._end_process(process)

    def _next_job(self) -> Job | None:
        """Wait for a job, and return None once this thread is to end."""
        with self._lock:
            self._lock.wait_for(lambda: self._waiting or self.is_closed, _IDLE_SECONDS)
            if not self._waiting or self.is_closed:
                self._threads -= 1
                return None
            job = max(self._waiting, key=self._waiting.__getitem__)
            del self._waiting[job]
            return job

    def _start_process(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self.is_closed:
                raise OSError("The pool is closed.")
            process = start_module(_WORKER, quiet=True, yielding=self.is_eager)
            self._processes.add(process)
            return process

    def _end_process(self, process: subprocess.Popen[bytes] | None) -> None:
        if process:
            with suppress(OSError), process:
                process.kill()
            with self._lock:
                self._processes.discard(process)


def _ask(process: subprocess.Popen[bytes], job: Job) -> bytes:
    assert process.stdin and process.stdout
    pickle.dump(job, process.stdin)
    process.stdin.flush()
    name, code = pickle.load(process.stdout)
    if name != job.name:
        raise ImportError("svmgui has changed on disk since this process began.")
    return bytes(code)
