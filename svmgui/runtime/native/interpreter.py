"""A loop run by Python itself: at once, but a few hundred times more slowly."""

import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from svmgui.runtime.native.loop import Loop


class GaveUp(Exception):
    """The arguments are as they were, and the call is left to machine code."""


_this_thread = threading.local()


def interpret(loop: Loop, arguments: tuple[Any, ...], check: Callable[[], None]) -> Any:
    """`check` is called as each loop begins, and may raise."""
    _this_thread.check = check
    with np.errstate(all="ignore"):
        return _in_python(loop)(*arguments)


def attempt(loop: Loop, arguments: tuple[Any, ...], check: Callable[[], None]) -> Any:
    """The same, but it can give up: if `check` does, or if only Python refuses, as at 1 / 0."""
    changeable = [array for array in data_arrays(loop, arguments) if array.flags.writeable]
    copies = [array.copy() for array in changeable]
    try:
        return interpret(loop, arguments, check)
    except (GaveUp, ArithmeticError, ValueError):
        for array, copy in zip(changeable, copies, strict=True):
            if array.tobytes() != copy.tobytes():
                array[...] = copy
        raise GaveUp from None


def stop_flag(loop: Loop, arguments: tuple[Any, ...]) -> np.ndarray:
    """A loop that can take long has an argument `stop`, which another thread may set."""
    return _by_name(loop, arguments).get("stop", np.zeros(1))


def data_arrays(loop: Loop, arguments: tuple[Any, ...]) -> Iterator[np.ndarray]:
    """However deep in tuples they are. `stop` and `scratch` are no data."""
    named = _by_name(loop, arguments)
    return _arrays_in(tuple(named[name] for name in named if name not in ("stop", "scratch")))


def _by_name(loop: Loop, arguments: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(loop.source.__code__.co_varnames, arguments, strict=False))


def _arrays_in(values: tuple[Any, ...]) -> Iterator[np.ndarray]:
    for value in values:
        if isinstance(value, tuple):
            yield from _arrays_in(value)
        elif isinstance(value, np.ndarray):
            yield value


def _all_at_once(count: int) -> list[slice]:
    return [slice(count)]


@cache
def _in_python(loop: Loop) -> Callable[..., Any]:
    function = loop.shortcut or loop.calling(_in_python, each=_all_at_once)
    if loop.is_inlined:
        return function

    def checked(*arguments: Any) -> Any:
        _this_thread.check()
        return function(*arguments)

    return checked
