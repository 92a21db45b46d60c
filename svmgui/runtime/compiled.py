"""`@compiled`: a loop that Numba turns into machine code when it is first called.

The source stays plain Python on NumPy arrays, and runs as such under `NUMBA_DISABLE_JIT=1`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, update_wrapper
from pathlib import Path
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

# Full fastmath would also assume that there are no infinities.
_OPTIONS = {
    "fastmath": {"contract", "reassoc", "nsz"},
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_interpreting = False


class compiled(Generic[P, R]):
    """Like `numba.njit`, but Numba itself is imported only by the first call."""

    options: ClassVar[dict[str, bool]] = {"_nrt": True}

    def __init__(self, source: Callable[P, R]) -> None:
        self.source = source
        update_wrapper(self, source)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return (self.source if _interpreting else self.native)(*args, **kwargs)

    @cached_property
    def native(self) -> Any:
        """The version that Python calls. It is cached on disk, with its callees inside it."""
        # Numba's cache notices edits to this function's file, but not to those of its callees.
        self.source.__qualname__ = f"{self.source.__name__}_{self._last_edit:x}"
        return self._jit(cache=True)

    @cached_property
    def _callee(self) -> Any:
        """The version that other compiled functions call. With no wrapper, it compiles sooner."""
        return self._jit(no_cpython_wrapper=True, **self.options)

    def _jit(self, **options: bool) -> Any:
        import numba.extending

        numba.extending.typeof_impl.register(compiled, lambda f, _: numba.typeof(f._callee))
        return numba.njit(self.source, **_OPTIONS, **options)

    @cached_property
    def _last_edit(self) -> int:
        code, scope = self.source.__code__, self.source.__globals__
        callees = (scope[name] for name in code.co_names if isinstance(scope.get(name), compiled))
        return max([int(Path(code.co_filename).stat().st_mtime), *(f._last_edit for f in callees)])


class in_place(compiled[P, R]):
    """A compiled function that creates no array, and so need not count references to any."""

    options: ClassVar = {"_nrt": False}


class inlined(compiled[P, R]):
    """An in-place function that is pasted into its callers, so that their loops vectorise."""

    options: ClassVar = {"forceinline": True, "_nrt": False}


@contextmanager
def interpreted() -> Iterator[None]:
    """Run the loops as plain Python: on a tiny job that is quicker than loading Numba."""
    global _interpreting
    _interpreting = True
    try:
        yield
    finally:
        _interpreting = False
