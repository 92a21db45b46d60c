"""`@compiled`: a loop that runs as machine code once there is some, and in Python until then.

Compiling takes seconds, and a small job does not. So Python runs a loop until that has cost a good
part of what compiling would, and then the result is cached for good. Inside `compiling_elsewhere`,
other processes start on it at once. SVMGUI_COMPILE may be `always` or `never`.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

from svmgui.runtime.native import cache
from svmgui.runtime.native.interpreter import GaveUp, attempt, data_arrays, interpret, stop_flag
from svmgui.runtime.native.job import Job, job_of
from svmgui.runtime.native.loop import Loop
from svmgui.runtime.native.pool import Pool
from svmgui.runtime.watch import Cancelled

P = ParamSpec("P")
R = TypeVar("R")

_LEAST_PATIENCE = 1.5  # seconds: Numba takes about that to start, and to compile the least loop
_PATIENCE_PER_LOOP = 0.03  # of the family: a quarter of what each adds
_MOST_FLOATS = 200_000  # in the arguments: with more, patience would only run out

# `for i in each(n)` is `range` for turns that are independent and do not branch on an element.
# Python takes them all at once, with a slice for i.
each = range

_wish = "never" if os.environ.get("NUMBA_DISABLE_JIT") == "1" else os.environ.get("SVMGUI_COMPILE")
_pool: Pool | None = None
_one_at_a_time = threading.RLock()


class compiled(Loop, Generic[P, R]):
    """Call it with positional arguments. It checks no bounds, and lets other threads run."""

    def __init__(self, source: Callable[P, R]) -> None:
        super().__init__(source)
        self.__doc__ = source.__doc__
        self._call: Callable[..., R] = self._first_call
        self._installed: dict[Job, Callable[..., R]] = {}
        self._seconds_in_python = 0.0

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if _wish == "never":
            return interpret(self, args, lambda: None)  # type: ignore[no-any-return]
        return self._call(*args, **kwargs)

    @property
    def is_awaited(self) -> bool:
        """Whether it still runs in Python, while other processes compile."""
        return is_compiling() and not self._installed

    def _first_call(self, *arguments: Any) -> R:
        """With arguments of types for which no machine code is installed."""
        job = job_of(self, arguments)
        if job not in self._installed and (code := cache.read(job)):
            self._install(job, code)
        if job not in self._installed and _wish != "always":
            with suppress(GaveUp):
                return self._in_python(job, arguments)
        if job not in self._installed:
            self._compile_here(job)
        return self._installed[job](*arguments)

    def _in_python(self, job: Job, arguments: tuple[Any, ...]) -> R:
        """It gives up when it has lost patience, or when the machine code arrives."""
        ordered = _pool.order(job, partial(self._keep, job)) if _pool else None
        stop, start = stop_flag(self, arguments), time.monotonic()
        patience = _LEAST_PATIENCE + _PATIENCE_PER_LOOP * len(self.family)
        if not ordered or ordered.is_set():  # nobody else is at it, so earlier calls count too
            patience -= self._seconds_in_python

        def check() -> None:
            if stop[0]:
                raise Cancelled
            if self._installed.get(job) or time.monotonic() - start > patience:
                raise GaveUp

        try:
            if sum(a.size for a in data_arrays(self, arguments) if a.dtype == float) > _MOST_FLOATS:
                raise GaveUp
            return attempt(self, arguments, check)  # type: ignore[no-any-return]
        except GaveUp:
            if _pool:
                _pool.hurry(job)
            while ordered and not ordered.wait(0.02):
                if stop[0]:
                    raise Cancelled from None
            raise
        finally:
            self._seconds_in_python += time.monotonic() - start

    def _compile_here(self, job: Job) -> None:
        from tqdm import tqdm

        from svmgui.runtime.native.numba_internals import machine_code

        with _one_at_a_time:
            if job in self._installed:
                return
            with tqdm(
                total=len(self.family) + 1,
                desc="Compiling, just this once",
                bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}",
                leave=False,
                disable=not (sys.stderr and sys.stderr.isatty()),
            ) as bar:
                code = machine_code(job, lambda: bar.n + 1 < bar.total and bar.update())
            self._keep(job, code)

    def _keep(self, job: Job, code: bytes) -> None:
        cache.write(job, code)
        self._install(job, code)

    def _install(self, job: Job, code: bytes) -> None:
        with _one_at_a_time:
            if job not in self._installed:
                self._installed[job] = self._dispatcher.install(code)
                self._call = self._dispatcher.call

    @cached_property
    def _dispatcher(self) -> Any:
        from svmgui.runtime.native.numba_internals import Dispatcher

        return Dispatcher(self, otherwise=self._first_call)


class in_place(compiled[P, R]):
    """A compiled function that creates no array, and so need not count references to any."""

    makes_arrays: ClassVar = False


class inlined(in_place[P, R]):
    """An in-place function that is pasted into its callers, so that their loops vectorise."""

    is_inlined: ClassVar = True


def same_as(shortcut: Callable[..., Any]) -> Callable[[compiled[P, R]], compiled[P, R]]:
    """For a loop that only spells out a library's function: Python is to call that instead."""

    def mark(loop: compiled[P, R]) -> compiled[P, R]:
        loop.shortcut = shortcut
        return loop

    return mark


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
    """Meanwhile, other processes compile each loop that is called and has no machine code.

    When they have caught up, `plan_ahead` is called, to call the loops that may be wanted later.
    """
    global _pool
    _pool = pool = Pool(plan_ahead)
    try:
        yield pool
    finally:
        _pool = None
        pool.close()


def is_forbidden() -> bool:
    """Whether the user has asked that nothing be compiled."""
    return _wish == "never"


def is_compiling() -> bool:
    """Whether other processes are at work on machine code."""
    return _pool is not None and _pool.is_busy
