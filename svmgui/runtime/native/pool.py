"""Processes that compile while this one gets on with its work. Threads could not share that."""

import pickle
import subprocess
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from svmgui.runtime.native.job import Job
from svmgui.runtime.processes import start_module
from svmgui.runtime.threads import thread_count

_MOST_PROCESSES = 3  # the longest job is about a third of all the work

Deliver = Callable[[bytes], object]


class Pool:
    """It has processes only while it has jobs. They end with this one."""

    def __init__(self, plan_ahead: Callable[[], None]) -> None:
        """`plan_ahead` is called once, when a process first runs out of jobs, and may add more."""
        self._plan_ahead: Callable[[], None] | None = plan_ahead
        self._lock = threading.Condition()
        self._waiting: deque[tuple[Job, Deliver]] = deque()
        self._ended: dict[Job, threading.Event] = {}
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._threads = 0
        self._is_planning = self._is_closed = False

    @property
    def is_busy(self) -> bool:
        """Whether more machine code is on its way."""
        return self._threads > 0

    @property
    def jobs(self) -> list[Job]:
        """All that were ordered."""
        return list(self._ended)

    @property
    def progress(self) -> tuple[int, int]:
        """The jobs that have ended, and all of them so far."""
        events = list(self._ended.values())
        return sum(event.is_set() for event in events), len(events)

    def order(self, job: Job, deliver: Deliver) -> threading.Event:
        """The event is set once the code has been delivered, on another thread, or cannot be."""
        with self._lock:
            if job not in self._ended:
                self._ended[job] = threading.Event()
                self._waiting.append((job, deliver))
                self._lock.notify()
                if self._threads < min(thread_count(), _MOST_PROCESSES):
                    self._threads += 1
                    threading.Thread(target=self._serve, name="svmgui-pool", daemon=True).start()
            return self._ended[job]

    def hurry(self, job: Job) -> None:
        """Somebody is waiting for it, so it goes next."""
        with self._lock:
            self._waiting = deque(sorted(self._waiting, key=lambda task: task[0] != job))

    def close(self) -> None:
        """End the processes, now."""
        with self._lock:
            self._is_closed = True
            for process in self._processes:
                process.kill()
                process.wait()

    def _serve(self) -> None:
        process = None
        while task := self._next_task():
            job, deliver = task
            try:
                process = process or self._start_process()
                deliver(_ask(process, job))
            except Exception:  # whoever needs the code will compile it, and meet any real fault
                self._end_process(process)
                process = None
            self._ended[job].set()
        self._end_process(process)

    def _next_task(self) -> tuple[Job, Deliver] | None:
        """None once no more can be expected."""
        with self._lock:
            if not self._waiting and self._plan_ahead and not self._is_closed:
                self._is_planning = True
                threading.Thread(target=self._plan, args=[self._plan_ahead], daemon=True).start()
                self._plan_ahead = None
            self._lock.wait_for(lambda: self._waiting or not self._is_planning)
            if self._waiting:
                return self._waiting.popleft()
            self._threads -= 1
            return None

    def _plan(self, plan_ahead: Callable[[], None]) -> None:
        try:
            plan_ahead()
        finally:
            with self._lock:
                self._is_planning = False
                self._lock.notify_all()

    def _start_process(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise OSError("The pool is closed.")
            process = start_module("svmgui.runtime.native.worker", quiet=True)
            self._processes.add(process)
            return process

    def _end_process(self, process: subprocess.Popen[bytes] | None) -> None:
        if process:
            with self._lock:
                self._processes.discard(process)
            with suppress(OSError), process:
                process.kill()


def _ask(process: subprocess.Popen[bytes], job: Job) -> bytes:
    assert process.stdin and process.stdout
    pickle.dump(job, process.stdin)
    process.stdin.flush()
    name, code = pickle.load(process.stdout)
    if name != job.name:
        raise ImportError("svmgui has changed on disk since this process began.")
    return bytes(code)
