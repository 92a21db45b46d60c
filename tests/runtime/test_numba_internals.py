"""We use parts of Numba that it does not promise to keep. Each failure here names one."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from numba.core import codegen, compiler, cpu, pythonapi, registry
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

from svmgui import SVM
from svmgui.core.kernels import GAUSSIAN, Kernel
from svmgui.core.solvers.dual import empty_dual, new_gram, row_slot
from svmgui.runtime.compiled import compiled, inlined
from svmgui.runtime.native import numba_internals
from svmgui.runtime.native.job import job_of
from tests.problems import blobs

PRIVATE = {
    Dispatcher: ["_compile_for_args", "add_overload"],
    compiler.CompileResult: ["_reduce", "_rebuild", "_replace", "entry_point", "fndesc", "library"],
    type(rtsys): ["initialize"],
    compiler.Compiler: ["define_pipelines"],
    compiler.Flags: ["no_compile"],
    cpu.CPUContext: ["insert_user_function", "codegen", "get_python_api"],
    pythonapi.PythonAPI: ["unserialize", "from_native_value", "get_null_object"],
    codegen.JITCodeLibrary: [
        "_optimize_functions",
        "_optimize_final_module",
        "_finalize_final_module",
        "enable_object_caching",
    ],
    codegen.JITCPUCodegen: ["_pass_builder"],
    registry.cpu_target.options: ["forceinline", "no_cpython_wrapper", "no_cfunc_wrapper"],
}


@pytest.mark.parametrize(
    ("owner", "name"), [(owner, name) for owner, names in PRIVATE.items() for name in names]
)
def test_numba_still_has(owner, name):
    assert hasattr(owner, name), (
        f"Numba {numba.__version__} has dropped {owner.__name__}.{name}, "
        "which svmgui/runtime/native/numba_internals.py uses."
    )


@compiled
def halve(values):
    if len(values) == 0:
        raise NotImplementedError("nothing to halve")
    values[0] /= 2


@compiled
def halved(values):
    values = values.copy()
    halve(values)
    return values


def test_code_goes_through_bytes_and_other_types_go_elsewhere():
    dispatcher = numba_internals.Dispatcher(halved, otherwise=lambda values: "elsewhere")
    assert dispatcher.call(np.ones(2)) == "elsewhere"
    dispatcher.install(numba_internals.machine_code(job_of(halved, (np.ones(2),))))
    assert dispatcher.call(np.ones(2)).tolist() == [0.5, 1]
    assert dispatcher.call(np.ones(4)[::2]) == "elsewhere"
    with pytest.raises(NotImplementedError, match="nothing to halve"):
        dispatcher.call(np.ones(0))


def test_our_types_are_those_that_numba_sees():
    model = SVM().fit(*blobs(30, 3))._model
    frozen = np.frombuffer(b"abcd", np.int16)
    table = np.ones((3, 4), np.uint32)
    values = (model.kernel, model.machines, model.rule, (1.0, 2.0), 1, True, np.True_, np.int16(1))
    values += (frozen, table, table.T, table[:, 1], table[:1], table > 0)
    found = map(numba_internals.numba_type, job_of(halved, values).types)
    assert list(found) == list(map(numba.typeof, values))


@inlined
def second_half(values):
    return values[len(values) // 2 :]


@compiled
def views(values):
    return second_half(values), second_half(values + 1)


def test_a_view_keeps_its_array_alive_and_then_lets_it_go():
    dispatcher = numba_internals.Dispatcher(views, otherwise=None)
    dispatcher.install(numba_internals.machine_code(job_of(views, (np.ones(4),))))
    values = np.arange(4.0)
    references = sys.getrefcount(values)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: dispatcher.call(values), range(500)))
    assert {(*given, *made) for given, made in results} == {(2, 3, 3, 4)}
    assert {made.base.refcount for _, made in results} == {1}
    del results
    assert sys.getrefcount(values) == references


def test_fetching_a_row_of_the_kernel_matrix_counts_no_references():
    """The solvers do this at every step, and counting here can double the time of a small fit."""
    dual = empty_dual(4, 0.0)
    job = job_of(row_slot, (new_gram(Kernel(GAUSSIAN), dual, np.empty(100)), dual, 0))
    function = numba_internals._entry(job.loop)
    function.compile(tuple(map(numba_internals.numba_type, job.types)))
    code = function.overloads[function.signatures[0]].library.get_llvm_str()
    assert "call void @NRT_decref" in code  # Python's arguments are still released
    assert "call void @NRT_incref" not in code
    assert "get_python_api" not in vars(registry.cpu_target.target_context)
