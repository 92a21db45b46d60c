"""Progress, cancellation and the use of every core, for one long job."""

import math
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import numpy as np

from svmgui.runtime.threads import Lane, in_lane, thread_count

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, float], None]


class Cancelled(Exception):
    """The job was told to stop."""


class Watch:
    """`progress(stage, fraction)` is called on the job's own thread, and may raise to end it."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress
        self.stop = np.zeros(1, np.int64)  # compiled loops poll this
        self.stage, self.fraction = "", 0.0
        self._work: list[float] = []  # lanes add to it at once, which a sum would not survive

    def count(self, nanoseconds: float) -> None:
        """Note work that was counted, not timed, and so is the same on every machine and run."""
        self._work.append(nanoseconds)

    def take_effort(self) -> float:
        """The work counted since the last call, in about seconds of one core."""
        work, self._work = self._work, []
        return math.fsum(work) / 1e9

    def cancel(self) -> None:
        """Safe to call from any thread."""
        self.stop[0] = 1

    def check(self) -> None:
        """Call it often: it raises Cancelled once the job should stop, and reports progress."""
        if self.stop[0]:
            raise Cancelled
        if self.progress and not in_lane():
            self.progress(self.stage, self.fraction)

    def begin(self, stage: str) -> None:
        """Name the stage that starts."""
        if not in_lane():
            self.stage, self.fraction = stage, 0.0
        self.check()

    def map(
        self,
        work: Callable[[T], R],
        tasks: Sequence[T],
        *,
        quick: bool = False,
        meanwhile: Callable[[], object] | None = None,
    ) -> list[R]:
        """Do the tasks on all cores. This thread waits for them, and so it still notices Ctrl+C.

        It first does `meanwhile`, which must be short.
        `quick` tasks are not worth the hand-over, and run here. So do a task's own tasks.
        """
        results: list[Any] = [None] * len(tasks)
        unclaimed = iter(range(len(tasks)))
        finished: list[int] = []
        errors: list[BaseException] = []

        def take_tasks() -> None:
            for index in unclaimed:
                if not errors:
                    self.check()
                    results[index] = work(tasks[index])
                    finished.append(index)

        lanes = 0 if quick or in_lane() else min(len(tasks), thread_count())
        if lanes:
            self._in_lanes(take_tasks, lanes, meanwhile, errors, lambda: len(finished) / len(tasks))
        else:
            if meanwhile:
                meanwhile()
            take_tasks()
        self.check()
        return results

    def _in_lanes(
        self,
        work: Callable[[], None],
        count: int,
        meanwhile: Callable[[], object] | None,
        errors: list[BaseException],
        done: Callable[[], float],
    ) -> None:
        ended: SimpleQueue[None] = SimpleQueue()
        try:
            for _ in range(count):
                Lane.idle_one().jobs.put((work, errors, ended))
            if meanwhile:
                meanwhile()
            while count:
                try:
                    ended.get(timeout=0.02)
                    count -= 1
                except Empty:
                    self.fraction = done()
                    self.check()
        except BaseException:
            self.cancel()
            raise
        if errors:
            raise errors[0]
