"""Everything that we ask of Numba. Each use of a private part says what it gains.

The figures were measured with Numba 0.68. `tests/runtime/test_numba_internals.py` says which part
a new release has dropped.
"""

import pickle
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba.core import cgutils, codegen, compiler, pythonapi, serialize, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

from svmgui.runtime.native.job import ArrayType, Job, TupleType
from svmgui.runtime.native.loop import Loop

_OPTIONS = {
    "fastmath": {"contract", "reassoc", "nsz"},  # full fastmath would also rule out infinities
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def machine_code(job: Job) -> bytes:
    """Compile the job, which takes seconds, and return bytes that a `Dispatcher` can install.

    Numba has no public way to hand code to another process. With this private way, Python works on
    through the 20 seconds in which the hinge solver compiles. Numba's own cache is no substitute,
    because it does not notice when a callee in another file changes.
    """
    signature = tuple(map(numba_type, job.types))
    with global_compiler_lock:
        function = _entry(job.loop)
        function.compile(signature)
        code: bytes = serialize.dumps(function.overloads[signature]._reduce())
    return code


def numba_type(ours: Any) -> Any:
    """Return Numba's type for one of a job's types."""
    if isinstance(ours, ArrayType):
        return types.Array(numba_type(ours.dtype), ours.dimensions, ours.layout, not ours.writable)
    if isinstance(ours, TupleType):
        return types.containers.BaseTuple.from_types(list(map(numba_type, ours.members)), ours.kind)
    return numba.from_dtype(np.dtype(ours))


class Dispatcher:
    """A loop's installed machine code. `call` picks the version that fits the arguments' types.

    Picking in Python would add 7 to 60 microseconds to every call.
    """

    def __init__(self, loop: Loop, otherwise: Callable[..., Any]) -> None:
        """Arguments that fit no installed version go to `otherwise`."""
        self.call = numba.njit(loop.source)
        self.call._compile_for_args = lambda *arguments: otherwise

    def install(self, code: bytes) -> Callable[..., Any]:
        """Load what `machine_code` made, and return the function for those types."""
        with global_compiler_lock:
            # Finished code needs only Numba's allocator. Numba's own cache would also load the
            # whole compiler and SciPy, which adds 0.2 seconds to the first fit of every process.
            rtsys.initialize(self.call.targetctx)
            result = compiler.CompileResult._rebuild(self.call.targetctx, *pickle.loads(code))
            self.call.add_overload(result)
        function: Callable[..., Any] = result.entry_point
        return function


def _entry(loop: Loop) -> Any:
    """Return the version of the loop that Python calls."""
    return numba.njit(loop.calling(_callee), pipeline_class=_EntryCompiler, **_OPTIONS)


@cache
def _callee(loop: Loop) -> Any:
    """Return the version of the loop that other loops call. It is never run on its own."""
    function = numba.njit(
        loop.calling(_callee),
        pipeline_class=_CalleeCompiler,
        no_cpython_wrapper=True,
        forceinline=loop.is_inlined,
        **_OPTIONS,
    )

    def add_overload(result: Any) -> None:
        result = result._replace(entry_point=object())  # callers only use it as a key
        function.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        function.overloads[tuple(result.signature.args)] = result

    function.add_overload = add_overload
    return function


class _EntryCompiler(compiler.Compiler):
    """Numba's usual passes, with an `_EntryLibrary` and `_InterruptibleBoxing`."""

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = _EntryLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.targetctx.get_python_api = partial(_InterruptibleBoxing, state.targetctx)  # a copy
        return super().define_pipelines()


class _CalleeCompiler(compiler.Compiler):
    """Numba's usual passes, with a `_CalleeLibrary`."""

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = _CalleeLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = True
        return super().define_pipelines()


class _EntryLibrary(codegen.JITCodeLibrary):
    """A loop with all its callees, in which Numba's pruning of reference counts runs first.

    Numba counts each array that a function is given, and later prunes the counts that provably
    cancel. Any call that might raise spoils that proof. Here the whole program is at hand, so LLVM
    can first find out which calls never raise. Without this step, a fit of 1,000 points takes 1.6
    times as long, and a small fit with probabilities 2.2 times.
    """

    def _optimize_functions(self, module: Any) -> None:
        """Wait until the counts are pruned: optimising would merge them beyond recognition."""

    def _optimize_final_module(self) -> None:
        module = self._final_module
        for function in module.functions:
            if function.linkage.name == "linkonce_odr" and function.name.startswith("_ZN"):
                function.linkage = "internal"  # tells LLVM that nothing can replace this callee
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_ipsccp_pass()  # finds the functions whose status is always success
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_refprune_pass()
        passes.run(module, self._codegen._pass_builder())
        super()._optimize_functions(module)
        super()._optimize_final_module()


class _CalleeLibrary(codegen.JITCodeLibrary):
    """Code that is left for its outermost caller to optimise and assemble.

    Numba would do both at every level of calls, and the hinge solver would take 43 seconds to
    compile in place of 21.
    """

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _InterruptibleBoxing(pythonapi.PythonAPI):
    """Makes Python's objects of a result, and returns at once if that raises.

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
