"""Everything that we ask of Numba, much of which is not in its public interface.

`tests/runtime/test_numba_internals.py` says which part a new release has dropped.
"""

import pickle
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, pythonapi, registry, serialize, types
from numba.core.compiler_lock import global_compiler_lock

from svmgui.runtime.native.job import ArrayType, Job, TupleType
from svmgui.runtime.native.loop import Loop

# Full fastmath would also assume that there are no infinities.
OPTIONS = {
    "fastmath": {"contract", "reassoc", "nsz"},
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_COUNTING = {"NRT_incref": 1, "NRT_decref": -1}


class Dispatcher:
    """A loop's machine code, for each list of types that was installed. `call` picks among them."""

    def __init__(self, loop: Loop, otherwise: Callable[..., Any]) -> None:
        """Arguments of any other types go to `otherwise`."""
        self.call = numba.njit(loop.source)
        self.call._compile_for_args = lambda *arguments: otherwise

    def install(self, code: bytes) -> Callable[..., Any]:
        """Take what `machine_code` made. Returns the function for those types."""
        with global_compiler_lock:
            registry.cpu_target.target_context.refresh()  # loads the libraries that code needs
            result = compiler.CompileResult._rebuild(self.call.targetctx, *pickle.loads(code))
            self.call.add_overload(result)
        function: Callable[..., Any] = result.entry_point
        return function


def machine_code(job: Job) -> bytes:
    """Compile it, which takes seconds."""
    signature = tuple(map(numba_type, job.types))
    with global_compiler_lock:
        function = numba.njit(job.loop.calling(_callee), pipeline_class=_EntryCompiler, **OPTIONS)
        function.compile(signature)
        code: bytes = serialize.dumps(function.overloads[signature]._reduce())
    return code


def numba_type(ours: Any) -> Any:
    """For one of a job's types."""
    if isinstance(ours, ArrayType):
        return types.Array(numba_type(ours.dtype), ours.dimensions, ours.layout, not ours.writable)
    if isinstance(ours, TupleType):
        return types.containers.BaseTuple.from_types(list(map(numba_type, ours.members)), ours.kind)
    return numba.from_dtype(np.dtype(ours))


@cache
def _callee(loop: Loop) -> Any:
    """The version that other loops call. It is never run on its own."""
    function = numba.njit(
        loop.calling(_callee),
        pipeline_class=_CalleeCompiler,
        no_cpython_wrapper=True,
        forceinline=loop.is_inlined,
        _nrt=loop.makes_arrays,
        **OPTIONS,
    )

    def add_overload(result: Any) -> None:
        result = result._replace(entry_point=object())  # callers only use it as a key
        function.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        function.overloads[tuple(result.signature.args)] = result

    function.add_overload = add_overload
    return function


class _CalleeLibrary(codegen.JITCodeLibrary):
    """Left for its outermost caller to optimise and assemble.

    Numba would do both at every level of calls, which takes twice as long for the same code.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _CalleeCompiler(compiler.Compiler):
    """Numba's usual passes, into a `_CalleeLibrary`."""

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = _CalleeLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = True
        return super().define_pipelines()


class _EntryLibrary(codegen.JITCodeLibrary):
    """It counts the references to arrays without Numba's atomic instructions, which are slow.

    That is safe, since no two threads share a count: each call makes its own for the arrays that it
    is given, even for those that came from compiled code, and it starts no thread.
    """

    def add_own_counting(self) -> None:
        """These take the place of Numba's functions, whose names its optimiser knows."""
        module = self.create_ir_module("counting")
        word = ir.IntType(8 * np.dtype(np.intp).itemsize)
        signature = ir.FunctionType(ir.VoidType(), [ir.IntType(8).as_pointer()])
        free = ir.Function(module, signature, "NRT_MemInfo_call_dtor")
        for name, change in _COUNTING.items():
            function = ir.Function(module, signature, name)
            function.attributes.add("noinline")
            builder, (owner,) = ir.IRBuilder(function.append_basic_block()), function.args
            with builder.if_then(builder.icmp_unsigned("!=", owner, owner.type(None))):
                place = builder.bitcast(owner, word.as_pointer())  # the count comes first
                count = builder.add(builder.load(place), word(change))
                builder.store(count, place)
                if change < 0:
                    with builder.if_then(builder.icmp_unsigned("==", count, word(0))):
                        builder.call(free, [owner])
            builder.ret_void()
        self.add_ir_module(module)

    def _optimize_final_module(self) -> None:
        super()._optimize_final_module()
        for name in _COUNTING:  # so that other users of Numba keep the atomic ones
            self.get_function(name).linkage = "internal"


class _InterruptibleBoxing(pythonapi.PythonAPI):
    """It makes Python's objects of a result, and returns at once if that raises.

    Making an array or a named tuple runs some Python, so that is where Ctrl+C is raised if it came
    during the loop. Numba would carry on with a null pointer, and crash.
    """

    def unserialize(self, *arguments: Any) -> Any:
        return self._or_return(super().unserialize(*arguments))

    def from_native_value(self, *arguments: Any) -> Any:
        return self._or_return(super().from_native_value(*arguments))

    def _or_return(self, made: Any) -> Any:
        with cgutils.if_unlikely(self.builder, cgutils.is_null(self.builder, made)):
            self.builder.ret(self.get_null_object())
        return made


class _EntryCompiler(compiler.Compiler):
    """Numba's usual passes, into an `_EntryLibrary`."""

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = _EntryLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.library.add_own_counting()
        state.targetctx.get_python_api = partial(_InterruptibleBoxing, state.targetctx)  # a copy
        return super().define_pipelines()
