"""Progress, cancellation and the use of every core, for one long job."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[str, float], None]

_HELPER = "svmgui-helper"
_MOST_HELPERS = 256  # so many that one job never waits for another's. They start only when needed


class Cancelled(Exception):
    """The job was told to stop."""


class Watch:
    """What a long job carries: it reports progress, can be cancelled, and shares out its tasks.

    `progress(stage, fraction)` is called on the job's own thread, and may raise to end the job.
    """

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress
        self.stop = np.zeros(1, np.int64)  # compiled loops poll this
        self.stage, self.fraction = "", 0.0
        self._work: list[float] = []  # threads add to it at once, which a sum would not survive

    def count(self, nanoseconds: float) -> None:
        """Note work that was counted, not timed, and so is the same on every machine and run."""
        self._work.append(nanoseconds)

    def take_effort(self) -> float:
        """Return the work that was counted since the last call, in about seconds of one core."""
        work, self._work = self._work, []
        return math.fsum(work) / 1e9

    def cancel(self) -> None:
        """Ask the job to stop. Any thread may call this."""
        self.stop[0] = 1

    def check(self) -> None:
        """Report progress, and raise Cancelled if the job should stop. Call this often."""
        if self.stop[0]:
            raise Cancelled
        if self.progress and not is_helper():
            self.progress(self.stage, self.fraction)

    def begin(self, stage: str) -> None:
        """Name the stage that starts."""
        if not is_helper():
            self.stage, self.fraction = stage, 0.0
        self.check()

    def map(self, work: Callable[[T], R], tasks: Sequence[T], *, quick: bool = False) -> list[R]:
        """Call `work` on each task, on all cores, and return the results in order.

        `quick` tasks are not worth handing to other threads, and run on this one.
        """
        with self.sharing(work, tasks, quick=quick) as results:
            return results  # they are filled in as the block ends

    @contextmanager
    def sharing(
        self, work: Callable[[T], R], tasks: Sequence[T], *, quick: bool = False
    ) -> Iterator[list[R]]:
        """Have other threads start on the tasks, and wait for them at the end of the block.

        This thread only waits, so it notices Ctrl+C. A task's own tasks are not shared out again.
        """
        results: list[Any] = [None] * len(tasks)
        unclaimed = iter(range(len(tasks)))
        finished: list[int] = []

        def take_tasks() -> None:
            try:
                for index in unclaimed:
                    self.check()
                    results[index] = work(tasks[index])
                    finished.append(index)
            finally:
                list(unclaimed)  # after an error, no thread starts another task

        count = 0 if quick or is_helper() else min(len(tasks), thread_count())
        helpers: list[Future[None]] = []
        try:
            with suppress(RuntimeError):  # once Python begins to exit, it hands no work to threads
                helpers += (_helpers().submit(take_tasks) for _ in range(count))
            yield results
            while helpers and wait(helpers, timeout=0.02).not_done:
                self.fraction = len(finished) / len(tasks)
                self.check()
        except BaseException:
            self.cancel()
            raise
        for helper in helpers:
            helper.result()
        if not helpers:
            take_tasks()
        self.check()


def is_helper() -> bool:
    """Whether this thread does tasks for another one."""
    return threading.current_thread().name.startswith(_HELPER)


def thread_count() -> int:
    """The number of usable cores, unless SVMGUI_THREADS says otherwise."""
    wanted = os.environ.get("SVMGUI_THREADS", "")
    return int(wanted) if wanted.isdecimal() and int(wanted) else _cores()


@cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST_HELPERS, _HELPER)


if hasattr(os, "register_at_fork"):  # threads do not survive a fork
    os.register_at_fork(after_in_child=_helpers.cache_clear)
