"""`@compiled`: a loop that runs as machine code once there is some, and in Python until then.

Compiling takes seconds, and a small job does not. So the two race: a loop that has cost Python some
time is compiled by another process, while Python goes on. The change-over comes only between calls,
so no call is ever abandoned or repeated. A long call gains as the loops that it calls change over.
SVMGUI_COMPILE may be `always` or `never`.
"""

import atexit
import itertools
import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

import numpy as np

from svmgui.runtime.arrays import Ints
from svmgui.runtime.blas import single_threaded
from svmgui.runtime.native import cache
from svmgui.runtime.native.interpreter import in_python, numpy_floats
from svmgui.runtime.native.job import Job, job_of
from svmgui.runtime.native.loop import Loop
from svmgui.runtime.native.pool import Pool
from svmgui.runtime.watch import Cancelled

P = ParamSpec("P")
R = TypeVar("R")

# Compiling takes about this many seconds to start, and then this many for each loop of the family.
_START_SECONDS, _SECONDS_PER_LOOP = 1.5, 0.12
# When a loop has cost Python these shares of that time, its calls from other loops look for machine
# code too; then another process compiles it; and at last Python waits for that process.
_LOOK, _ORDER, _WAIT = 0.02, 0.15, 2.0
_HANDOVER_SECONDS = 2e-5  # a shorter call would gain nothing from machine code of its own
_BRIEF_SECONDS, _STRIDE = 1e-3, 7  # the clock is slow to read, so one brief call in 7 is timed
_MOST_FLOATS = 200_000  # in the arguments: with more, Python does not even begin

# `for i in each(n)` is `range` for turns that have no `if` statement, and share nothing but sums
# and extremes. Python takes them all at once, as `native/at_once.py` shows.
each = range

_wish = "never" if os.environ.get("NUMBA_DISABLE_JIT") == "1" else os.environ.get("SVMGUI_COMPILE")
_pool = Pool()
_one_at_a_time = threading.RLock()
_explained = threading.Lock()  # the first thread that waits takes it for good


class _ThisThread(threading.local):
    stop: Ints | None = None  # that of the outermost loop which Python is running


_thread = _ThisThread()


class compiled(Loop, Generic[P, R]):
    """The decorator for a loop. The loop checks no bounds, and lets other threads run.

    Call it with positional arguments. A loop that can take long has an argument `stop`, whose one
    element another thread may set.

    A function that is called very often should neither raise nor make an array, and nor should its
    callees. Otherwise Numba counts a reference to each array in its arguments at every call.
    """

    suits_numpy = False

    def __init__(self, source: Callable[P, R]) -> None:
        super().__init__(source)
        self.__doc__ = source.__doc__
        self._call: Callable[..., R] = self._call_without_code
        self._installed: dict[Job, Callable[..., R]] = {}
        self._not_cached: set[Job] = set()
        self._spent = 0.0  # by Python, as a share of the time that compiling takes
        self._looked = 0.0  # what it had spent when a loop's call last looked for machine code
        self._calls, self._stride = itertools.count(), 1  # for its calls from other loops

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if _wish == "never":
            return self._call_in_python(args)
        return self._call(*args, **kwargs)

    @property
    def is_awaited(self) -> bool:
        """True while the loop still runs in Python and other processes compile."""
        return is_compiling() and not self._installed and not _pool.has_compiled(self)

    def _call_without_code(self, *arguments: Any) -> R:
        """Run the loop on arguments for whose types no machine code is installed yet."""
        job = job_of(self, arguments)
        if job not in self._installed:
            code = self._machine_code(job, arguments)
            if code is None:
                return self._call_in_python(arguments)
            with _one_at_a_time:
                if job not in self._installed:
                    self._installed[job] = self._dispatcher.install(code)
                    self._call = self._dispatcher.call
        return self._installed[job](*arguments)

    def _machine_code(self, job: Job, arguments: tuple[Any, ...]) -> bytes | None:
        """Return the job's machine code, or None if this call is better left to Python."""
        if job not in self._not_cached and (code := cache.read(job)):
            return code
        self._not_cached.add(job)
        if _wish == "always":
            return _compile_here(job)
        pool, is_outermost = _pool, _thread.stop is None
        data = tuple(value for name, value in self._by_name(arguments).items() if name != "scratch")
        is_too_large = is_outermost and not self.suits_numpy and _floats_in(data) > _MOST_FLOATS
        must_wait = self._spent > _WAIT or is_too_large
        if must_wait or self._spent > _ORDER:
            pool.order(job, urgency=math.inf if must_wait else self._spent)
        elif is_outermost and pool.is_eager:
            pool.order(job, urgency=0.0)
        return _await(job, pool, self._stop_flag(arguments)) if must_wait else pool.results.get(job)

    def _call_in_python(self, arguments: tuple[Any, ...]) -> R:
        """Run the loop in Python. An outermost call is charged for the time that it takes."""
        if _thread.stop is not None:
            return self._python(*arguments)
        start = time.thread_time()  # which leaves out any wait for an inner loop's machine code
        try:
            _thread.stop = self._stop_flag(arguments)
            with np.errstate(all="ignore"), single_threaded():
                return self._python(*numpy_floats(arguments))
        finally:
            _thread.stop = None
            self._charge(time.thread_time() - start)

    def _call_from_python(self, *arguments: Any) -> Any:
        """Serve a call from a loop that Python runs. Its time counts for both of them."""
        if _thread.stop is not None and _thread.stop[0]:
            raise Cancelled
        is_timed = next(self._calls) % self._stride == 0
        start = time.thread_time() if is_timed else 0.0
        if _wish != "never" and (self._installed or self._spent > self._looked + _LOOK):
            self._looked = self._spent  # a look takes longer than many a call
            result = numpy_floats(self._call(*arguments))
        else:
            result = self._python(*arguments)
        if is_timed:
            seconds = time.thread_time() - start
            self._charge(self._stride * max(seconds - _HANDOVER_SECONDS, 0.0))
            self._stride = _STRIDE if seconds < _BRIEF_SECONDS else 1
        return result

    def _charge(self, seconds: float) -> None:
        """Note time that Python has spent on this loop, which brings its compiling nearer."""
        self._spent += seconds / (_START_SECONDS + _SECONDS_PER_LOOP * len(self.family))

    def _stop_flag(self, arguments: tuple[Any, ...]) -> Ints:
        if _thread.stop is not None:
            return _thread.stop
        stop: Ints = self._by_name(arguments).get("stop", np.zeros(1, np.int64))
        return stop

    def _by_name(self, arguments: tuple[Any, ...]) -> dict[str, Any]:
        return dict(zip(self.source.__code__.co_varnames, arguments, strict=False))

    @cached_property
    def _python(self) -> Callable[..., R]:
        def version_of(callee: Any) -> Any:
            return callee._python if callee.is_inlined else callee._call_from_python

        return in_python(self, version_of)

    @cached_property
    def _dispatcher(self) -> Any:
        from svmgui.runtime.native.numba_internals import Dispatcher

        return Dispatcher(self, otherwise=self._call_without_code)


def _floats_in(value: Any) -> int:
    if isinstance(value, tuple):
        return sum(map(_floats_in, value))
    return value.size if isinstance(value, np.ndarray) and value.dtype == float else 0


def _await(job: Job, pool: Pool, stop: Ints) -> bytes:
    """Wait for the pool's code, and compile the job here if the pool has failed."""
    while job not in pool.results:
        if stop[0] or pool.is_closed:
            raise Cancelled
        _explain_the_wait()
        time.sleep(0.02)
    return pool.results[job] or _compile_here(job)


def _explain_the_wait() -> None:
    """Say why nothing happens, but only once and only on a terminal."""
    if sys.stderr and sys.stderr.isatty() and _explained.acquire(blocking=False):
        from tqdm import tqdm

        tqdm.write("Compiling, just this once.", sys.stderr)  # above any progress bar


def _compile_here(job: Job) -> bytes:
    from svmgui.runtime.native.numba_internals import machine_code

    with _one_at_a_time:  # a second thread finds the first one's code
        if not (code := cache.read(job)):
            _explain_the_wait()
            cache.write(job, code := machine_code(job))
    return code


class inlined(compiled[P, R]):
    """A compiled function that is pasted into its callers, so that their loops vectorise."""

    is_inlined: ClassVar = True


def same_as(shortcut: Callable[..., Any]) -> Callable[[compiled[P, R]], compiled[P, R]]:
    """Mark a loop that only spells out a library's function, which Python is to call instead."""

    def mark(loop: compiled[P, R]) -> compiled[P, R]:
        loop.shortcut = shortcut
        return loop

    return mark


def at_any_size(loop: compiled[P, R]) -> compiled[P, R]:
    """Mark a loop whose heavy work is all NumPy's, so that large arrays are no reason to wait."""
    loop.suits_numpy = True
    return loop


@contextmanager
def interpreted() -> Iterator[None]:
    """Run every loop in Python: on a tiny job that is quicker even than loading machine code."""
    global _wish
    usual, _wish = _wish, "never"
    try:
        yield
    finally:
        _wish = usual


@contextmanager
def compiling_elsewhere(plan_ahead: Callable[[], None]) -> Iterator[Pool]:
    """Have other processes start at once on each loop that is called and has no machine code.

    When they have caught up, `plan_ahead` is called, to call the loops that may be wanted later.
    """
    global _pool
    usual, pool = _pool, Pool(plan_ahead)
    _pool = pool
    try:
        yield pool
    finally:
        _pool = usual
        pool.close()


def is_forbidden() -> bool:
    """Say whether the user has asked that nothing be compiled."""
    return _wish == "never"


def is_compiling() -> bool:
    """Say whether other processes are at work on machine code."""
    return _pool.is_busy


def _new_pool() -> None:
    global _pool
    _pool = Pool()


atexit.register(lambda: _pool.close())
if hasattr(os, "register_at_fork"):  # the pool's threads and processes stay with the parent
    os.register_at_fork(after_in_child=_new_pool)
