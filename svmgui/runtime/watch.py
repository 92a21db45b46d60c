"""Progress, cancellation and the use of every core, for one long job."""

import math
import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import numpy as np


class Lane(threading.Thread):
    """A worker. A pool of futures would cost more than a small fit does."""

    _idle: list["Lane"] = []  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__(name="svmgui-lane", daemon=True)
        self.jobs: SimpleQueue[
            tuple[Callable[[], None], list[BaseException], SimpleQueue[None]]
        ] = SimpleQueue()
        self.start()

    @classmethod
    def idle_one(cls) -> "Lane":
        """A lane that is free, for the caller alone until its job ends."""
        try:
            return cls._idle.pop()
        except IndexError:
            return cls()

    def run(self) -> None:
        """Each job comes with a list for its error, and a queue on which to say that it ended."""
        while True:
            work, errors, ended = self.jobs.get()
            try:
                work()
            except BaseException as error:
                errors.append(error)
            del work, errors  # an idle lane must not keep a job's arrays alive
            self._idle.append(self)
            ended.put(None)


if hasattr(os, "register_at_fork"):  # threads do not survive a fork
    os.register_at_fork(after_in_child=Lane._idle.clear)


def in_lane() -> bool:
    """Whether this thread is a lane, whose own tasks are not shared out again."""
    return type(threading.current_thread()) is Lane


def thread_count() -> int:
    """All usable cores, unless SVMGUI_THREADS says otherwise."""
    wanted = os.environ.get("SVMGUI_THREADS", "")
    return int(wanted) if wanted.isdecimal() and int(wanted) else _cores()


@cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
