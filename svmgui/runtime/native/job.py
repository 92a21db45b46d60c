"""A loop with the types of its arguments, which is what gets compiled. This needs no Numba."""

import os
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from svmgui.runtime.native.loop import Loop, digest

Layout = Literal["C", "F", "A"]  # by rows, by columns, or any

# Numba's variables that change the machine code. The others, such as NUMBA_CACHE_DIR, do not.
_CODE_SETTINGS = (
    *("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "DISABLE_INTEL_SVML"),
    *("OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "LLVM_REFPRUNE_PASS", "LLVM_REFPRUNE_FLAGS"),
    *("BOUNDSCHECK", "DEBUGINFO", "DEBUG_JIT", "DEBUG_NRT", "EXTEND_VARIABLE_LIFETIMES"),
)


class ArrayType(NamedTuple):
    """All that machine code assumes of an array."""

    dtype: str
    dimensions: int
    layout: Layout
    writable: bool


class TupleType(NamedTuple):
    """A plain or a named tuple."""

    kind: type
    members: tuple[Any, ...]


class Job(NamedTuple):
    """One piece of compiling. A job can be pickled, so another process can do it."""

    module: str
    function: str
    types: tuple[Any, ...]  # each is an ArrayType, a TupleType, or the dtype of a number

    @property
    def loop(self) -> Loop:
        """The loop that the job names."""
        loop: Loop = getattr(import_module(self.module), self.function)
        return loop

    @property
    def slot(self) -> str:
        """The part of the name for the loop and the processor. Slots are kept side by side."""
        return f"{self.function}-{digest(repr((self.module, _machine())))}"

    @property
    def version(self) -> str:
        """The part of the name that changes with the source. It outdates others in its slot."""
        return digest(self.loop.fingerprint + _compiler())

    @property
    def name(self) -> str:
        """The name of the job's entry in the cache. Jobs of one name give the same machine code."""
        return f"{self.slot}-{self.version}-{digest(repr(self.types))}"


def job_of(loop: Loop, arguments: tuple[Any, ...]) -> Job:
    """Return the job that a call of the loop with these arguments needs."""
    return Job(loop.source.__module__, loop.source.__name__, tuple(map(_type_of, arguments)))


def _type_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        flags = value.flags
        layout: Layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return ArrayType(value.dtype.name, value.ndim, layout, flags.writeable)
    if isinstance(value, tuple):
        return TupleType(type(value), tuple(map(_type_of, value)))
    return np.dtype(type(value)).name


@cache
def _machine() -> str:
    """Describe this Python and this processor."""
    from llvmlite import binding

    processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    return repr((sys.implementation.cache_tag, binding.get_process_triple(), processor))


@cache
def _compiler() -> str:
    """Return a digest of the libraries' versions, Numba's settings, and how we use Numba."""
    from importlib.metadata import version

    settings = [os.environ.get(f"NUMBA_{name}") for name in _CODE_SETTINGS]
    ours = Path(__file__).with_name("numba_internals.py").read_text("utf-8")
    return digest(repr((version("numba"), version("llvmlite"), np.__version__, settings, ours)))
