"""We use parts of Numba that it does not promise to keep. Each failure here names one."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from numba.core import codegen, compiler, cpu, pythonapi, registry
from numba.core.dispatcher import Dispatcher

from svmgui import SVM
from svmgui.runtime.compiled import compiled, in_place
from svmgui.runtime.native import numba_internals
from svmgui.runtime.native.job import job_of
from tests.problems import blobs

PRIVATE = {
    Dispatcher: ["_compile_for_args", "add_overload"],
    compiler.CompileResult: ["_reduce", "_rebuild", "_replace", "entry_point", "fndesc", "library"],
    compiler.Compiler: ["define_pipelines"],
    compiler.Flags: ["no_compile"],
    cpu.CPUContext: ["insert_user_function", "refresh", "codegen", "get_python_api"],
    pythonapi.PythonAPI: ["unserialize", "from_native_value", "get_null_object"],
    codegen.JITCodeLibrary: [
        "_optimize_final_module",
        "_finalize_final_module",
        "add_ir_module",
        "create_ir_module",
        "enable_object_caching",
        "get_function",
    ],
    registry.cpu_target.options: ["_nrt", "forceinline", "no_cpython_wrapper", "no_cfunc_wrapper"],
}


@pytest.mark.parametrize(
    ("owner", "name"), [(owner, name) for owner, names in PRIVATE.items() for name in names]
)
def test_numba_still_has(owner, name):
    assert hasattr(owner, name), (
        f"Numba {numba.__version__} has dropped {owner.__name__}.{name}, "
        "which svmgui/runtime/native/numba_internals.py uses."
    )


@in_place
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


@compiled
def second_half(values):
    rest = values
    for _ in range(200):
        rest = halved(values)[len(values) // 2 :] if rest[0] < 0 else values[len(values) // 2 :]
    return rest


def test_threads_never_share_a_count_of_references():
    """Our counts are not atomic, so each call must make its own, even for an array of Numba's."""
    dispatcher = numba_internals.Dispatcher(second_half, otherwise=None)
    dispatcher.install(numba_internals.machine_code(job_of(second_half, (np.ones(4),))))
    shared = numba.njit(lambda: np.arange(4.0))()
    count, references = shared.base.refcount, sys.getrefcount(shared)
    view = dispatcher.call(shared)
    assert view.tolist() == [2, 3]
    assert shared.base.refcount == count
    del view
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _, x=shared: dispatcher.call(x)[0], range(2000))) == {2}
    assert shared.base.refcount == count
    assert sys.getrefcount(shared) == references


def test_our_counting_is_private_and_not_atomic():
    options = numba_internals.OPTIONS | {"pipeline_class": numba_internals._EntryCompiler}
    function = numba.njit(lambda x: x.copy()[1:], **options)
    assert function(np.arange(3.0)).tolist() == [1, 2]
    library = function.overloads[function.signatures[0]].library
    counter = library.get_function("NRT_decref")
    assert counter.linkage.name == "internal"
    assert "atomic" not in str(counter)
    assert "get_python_api" not in vars(registry.cpu_target.target_context)
