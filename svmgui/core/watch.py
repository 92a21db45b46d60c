"""Progress, cancellation and the use of every core, for one long job."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from functools import cache
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, float], None]
_thread = threading.local()


class Cancelled(Exception):
    """The job was told to stop."""


class Watch:
    """`progress(stage, fraction)` is called on the job's own thread, and may raise to end it."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress
        self.stop = np.zeros(1, np.int64)  # compiled loops poll this
        self.stage, self.fraction = "", 0.0

    def cancel(self) -> None:
        """Safe to call from any thread."""
        self.stop[0] = 1

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled
        if self.progress and not in_lane():
            self.progress(self.stage, self.fraction)

    def begin(self, stage: str) -> None:
        if not in_lane():
            self.stage, self.fraction = stage, 0.0
        self.check()

    def map(self, work: Callable[[T], R], tasks: Sequence[T], *, quick: bool = False) -> list[R]:
        """Do the tasks on all cores. This thread only waits, and so it still notices Ctrl+C.

        `quick` tasks are not worth the hand-over, and run here.
        """
        results: list[Any] = [None] * len(tasks)
        unclaimed = iter(range(len(tasks)))
        finished: list[int] = []

        def lane() -> None:
            for index in unclaimed:
                self.check()
                results[index] = work(tasks[index])
                finished.append(index)

        if quick or in_lane():
            lane()
        else:
            self._wait_for(
                lane, min(len(tasks), thread_count()), lambda: len(finished) / len(tasks)
            )
        self.check()
        return results

    def _wait_for(self, lane: Callable[[], None], count: int, done: Callable[[], float]) -> None:
        running = {_pool(os.getpid()).submit(lane) for _ in range(count)}
        try:
            while running:
                ended, running = wait(running, timeout=0.02, return_when=FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                self.fraction = done()
                self.check()
        except BaseException:
            self.cancel()
            raise


def in_lane() -> bool:
    return getattr(_thread, "in_lane", False)


def thread_count() -> int:
    """All usable cores, unless SVMGUI_THREADS says otherwise."""
    wanted = os.environ.get("SVMGUI_THREADS", "")
    return int(wanted) if wanted.isdecimal() and int(wanted) else _cores()


@cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork. Several jobs can run at once."""
    return ThreadPoolExecutor(8 * _cores(), "svmgui", lambda: setattr(_thread, "in_lane", True))
