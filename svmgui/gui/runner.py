"""Work in the background, where the newest job wins. This is the only bridge between threads."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import Shiboken

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import tr
from svmgui.runtime.watch import Cancelled, Watch

T = TypeVar("T")
_PAUSE = "pause"


class Progress(NamedTuple):
    """How far a job has come."""

    stage: str = ""  # in English, for the status bar to translate
    fraction: float = 0.0  # of that stage
    seconds: float = 0.0  # since the job began


@dataclass(eq=False)
class _Task:
    """A job, and where its results go for as long as it is wanted."""

    job: Callable[[Watch], Iterable[Any]]
    deliver: Callable[[Any], object]
    refuse: Callable[[str], object]
    watch: Watch = field(default_factory=Watch)
    started: float = 0.0
    wanted: bool = True


class _Bridge(QObject):
    """Carries calls from the workers to the GUI thread.

    It outlives every Runner, since to emit from an object that is being deleted would crash Qt.
    """

    sent = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.sent.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, action: Callable[[], None]) -> None:
        action()


_the_bridge = cache(_Bridge)


class Runner(QObject):
    """Runs jobs on one thread, and delivers their results on the GUI thread.

    A job must touch no widget. A newer job cancels the running job once that has had `patience`
    seconds: during a drag, short jobs must be allowed to finish, or the picture would never move.
    With a patience of None, every job is done, in turn.
    """

    rested = Signal()  # the last job has ended

    def __init__(self, parent: QObject, patience: float | None = 0.0) -> None:
        super().__init__(parent)
        self._patience = patience
        self._thread = ThreadPoolExecutor(1, "svmgui-worker", _give_way)
        self._running: _Task | None = None
        self._waiting: deque[_Task] = deque(maxlen=None if patience is None else 1)
        self._impatience = QTimer(self, singleShot=True)
        self._impatience.timeout.connect(self._interrupt)
        self._bridge = _the_bridge()  # here, so that it is made on the GUI thread

    @property
    def busy(self) -> bool:
        """Whether a job is running. A cancelled job counts until it has ended."""
        return self._running is not None

    @property
    def progress(self) -> Progress:
        """How far the wanted job has come. All is zero if there is no such job."""
        task = self._running
        if task is None or not (task.wanted or self._waiting):
            return Progress()
        return Progress(task.watch.stage, task.watch.fraction, time.monotonic() - task.started)

    def submit(
        self,
        job: Callable[[Watch], Iterable[T]],
        deliver: Callable[[T], object],
        refuse: Callable[[str], object] = lambda reason: None,
    ) -> None:
        """Queue a job. `deliver` gets each result, and `refuse` a line on why the job failed."""
        self._waiting.append(_Task(job, deliver, refuse))
        if self._running is None:
            self._start_next()
        elif self._patience is None:
            return
        elif (left := self._running.started + self._patience - time.monotonic()) > 0:
            self._impatience.start(round(1000 * left))
        else:
            self._interrupt()

    def run(
        self,
        work: Callable[[Watch], T],
        deliver: Callable[[T], object],
        refuse: Callable[[str], object] = lambda reason: None,
    ) -> None:
        """Submit a job that returns a single result."""
        self.submit(lambda watch: [work(watch)], deliver, refuse)

    def cancel(self) -> None:
        """Stop every job, so that nothing that was submitted so far is delivered."""
        self._waiting.clear()
        self._interrupt()

    def close(self, wait: bool = False) -> None:
        """Cancel all, and run no later job. With `wait`, return once the thread has ended."""
        self.cancel()
        self._thread.shutdown(wait)

    def _interrupt(self) -> None:
        if self._running:
            self._running.wanted = False
            self._running.watch.cancel()

    def _start_next(self) -> None:
        self._impatience.stop()
        self._running = self._waiting.popleft() if self._waiting else None
        if self._running:
            self._running.started = time.monotonic()
            try:
                self._thread.submit(self._work, self._running)
            except RuntimeError:  # closed
                self._running = None
        else:
            self.rested.emit()

    def _work(self, task: _Task) -> None:
        def send(action: Callable[..., object], *arguments: object) -> None:
            with suppress(RuntimeError):  # Qt has been shut down
                self._bridge.sent.emit(partial(self._call, action, *arguments))

        try:
            for result in task.job(task.watch):
                send(self._hand_over, task, task.deliver, result)
        except Cancelled:
            pass
        except SvmguiError as error:
            send(self._hand_over, task, task.refuse, str(error))
        except Exception as error:
            send(self._hand_over, task, task.refuse, tr("An unexpected error ended the work."))
            send(_raise, error)
        send(self._start_next)

    def _hand_over(self, task: _Task, receiver: Callable[[Any], object], result: object) -> None:
        if task.wanted:
            receiver(result)

    def _call(self, action: Callable[..., object], *arguments: object) -> None:
        if Shiboken.isValid(self):  # or else its window has gone, or was built again
            action(*arguments)


def pause(parent: QObject, milliseconds: int, work: Callable[[], object]) -> QTimer:
    """A timer that puts work off, so that a burst of changes causes it once."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.setObjectName(_PAUSE)
    timer.timeout.connect(work)
    return timer


def is_idle(window: QObject) -> bool:
    """Whether no work in the window is running, or waiting for a pause to end."""
    waiting = any(timer.isActive() for timer in window.findChildren(QTimer, _PAUSE))
    return not waiting and not any(runner.busy for runner in window.findChildren(Runner))


def end_pauses(window: QObject) -> None:
    """Start at once the work that was put off. This is for slides, where nobody makes changes."""
    for timer in window.findChildren(QTimer, _PAUSE):
        if timer.isActive() and timer.interval():
            timer.start(0)


def _give_way() -> None:
    """Let the window go first when every core is busy. Only Linux can do this for one thread."""
    if sys.platform == "linux":
        os.nice(8)


def _raise(error: Exception) -> None:
    raise error
