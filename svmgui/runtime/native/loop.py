"""A function that Numba can compile, and a fingerprint of all that its machine code depends on."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any, ClassVar

import numpy as np


class Loop:
    """Plain Python on numbers, arrays and named tuples, which may call other loops by name."""

    is_inlined: ClassVar[bool] = False

    def __init__(self, source: Callable[..., Any]) -> None:
        self.source = source
        self.shortcut: Callable[..., Any] | None = None  # the same, in one call of a library

    @cached_property
    def callees(self) -> dict[str, "Loop"]:
        """The loops that this loop calls, by the names that it uses for them."""
        return {name: value for name, value in self._globals if isinstance(value, Loop)}

    @cached_property
    def family(self) -> set["Loop"]:
        """This loop, and all that it calls, however indirectly."""
        return {self}.union(*(callee.family for callee in self.callees.values()))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the whole family's code, constants, tuples and modules, and of no more."""
        source = self.source
        parts = [type(self).__name__, source.__code__, source.__defaults__, self._globals]
        parts.append(source.__module__)  # machine code imports it by name when it is loaded
        return digest(_content([*parts, list(source.__annotations__.values())]))

    def calling(self, version_of: Callable[["Loop"], Any]) -> Callable[..., Any]:
        """Return a copy of the source, whose calls go to `version_of(callee)`."""
        source = self.source
        scope = source.__globals__ | {name: version_of(loop) for name, loop in self.callees.items()}
        return FunctionType(source.__code__, scope, source.__name__, source.__defaults__)

    @property
    def _globals(self) -> list[tuple[str, Any]]:
        scope = self.source.__globals__
        return [(name, scope[name]) for name in _names(self.source.__code__) if name in scope]


def digest(text: str) -> str:
    """Return a hash of the text that is short enough for a file's name."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _content(value: Any) -> str:
    """Return text that is the same in every process, and differs wherever machine code could."""
    if isinstance(value, Loop):
        return value.fingerprint
    if isinstance(value, CodeType):
        return _content([value.co_argcount, value.co_code, value.co_names, value.co_consts])
    if isinstance(value, list | tuple):
        return f"{type(value).__name__}({', '.join(map(_content, value))})"
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape, value.tobytes()))
    if isinstance(value, type) and hasattr(value, "_fields"):
        fields = [list(value.__annotations__.items()), list(vars(value)["_field_defaults"].items())]
        return f"{value.__module__}.{value.__name__}{_content(fields)}"
    if isinstance(value, ModuleType | FunctionType):
        return value.__name__
    return repr(value)
