"""A loop run by Python itself: at once, but a few hundred times more slowly.

Python raises at 1 / 0 and at the root of a negative number, where machine code goes on with an
infinity or NaN. So does NumPy, and so here every float is NumPy's, and so is most of `math`.
"""

import math
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from svmgui.runtime.native.at_once import code_at_once
from svmgui.runtime.native.loop import Loop


def in_python(loop: Loop, version_of: Callable[[Loop], Any]) -> Callable[..., Any]:
    """Return the loop as a Python function, whose calls go to `version_of(callee)`."""
    if loop.shortcut:
        return loop.shortcut
    function = loop.calling(version_of)
    scope = {name: numpy_floats(value) for name, value in function.__globals__.items()}
    scope |= {"np": np, "math": _MATH, "float": np.float64, "int": _integer}
    code = code_at_once(function)
    code = code.replace(co_consts=numpy_floats(code.co_consts))
    return FunctionType(code, scope, argdefs=numpy_floats(function.__defaults__))


def numpy_floats(value: Any) -> Any:
    """Return the value with NumPy's floats for Python's, however deep in tuples they are."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(numpy_floats, value))
    return np.float64(value) if type(value) is float else value


def _integer(number: float) -> int:
    """Do as `int` does, but like machine code make some integer even of an infinity or NaN."""
    return int(number) if math.isfinite(number) else 0


_MATH = SimpleNamespace(**{name: getattr(np, name, own) for name, own in vars(math).items()})
_MATH.ceil = lambda number: _integer(np.ceil(number))
_MATH.floor = lambda number: _integer(np.floor(number))
