"""Lanes: the threads that share out a job among the cores."""

import os
import threading
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue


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
