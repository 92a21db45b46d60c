"""When a loop runs in Python, and when as machine code."""

import math
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from svmgui.runtime import blas
from svmgui.runtime import compiled as module
from svmgui.runtime.compiled import compiled, compiling_elsewhere, interpreted, same_as
from svmgui.runtime.native.pool import Pool
from svmgui.runtime.watch import Cancelled


@compiled
def add(counter, ones):
    for _ in range(ones):
        counter[0] += 1


@compiled
def count(counter, turns, ones, stop):
    for _ in range(turns):
        add(counter, ones)


@compiled
def awkward(pair, counter):
    """Plain Python refuses each of these."""
    zero, (one, huge) = 0.0, pair
    counter[0] += 1 + 0 * int(huge * huge)
    return one / zero, len(counter) / float(0), math.sqrt(-one), math.log(zero), huge**2


@pytest.fixture(autouse=True)
def fresh_install(tmp_path, monkeypatch):
    monkeypatch.setenv("SVMGUI_CACHE", str(tmp_path))
    monkeypatch.setattr(module, "_wish", None)
    monkeypatch.setattr(module, "_pool", Pool())
    for name in "add", "count", "awkward":
        monkeypatch.setitem(globals(), name, type(globals()[name])(globals()[name].source))
    yield
    module._pool.close()


def counted(turns, ones, stop=None):
    counter = np.zeros(1, np.int64)
    count(counter, turns, ones, np.zeros(1, np.int64) if stop is None else stop)
    return counter[0]


def cached(folder):
    return [entry.name.partition("-")[0] for entry in folder.iterdir()]


def test_a_small_job_compiles_nothing():
    assert counted(10, 10) == 100
    assert not module._pool.jobs


def test_a_long_call_goes_on_with_the_machine_code_of_its_inner_loop(tmp_path):
    assert counted(10**5, 10**5) == 10**10
    assert cached(tmp_path) == ["add"]


def test_many_small_jobs_add_up_to_a_long_one(tmp_path):
    assert all(counted(1000, 1) == 1000 for _ in range(100_000))
    assert "count" in cached(tmp_path)


def test_python_does_not_begin_a_call_on_large_arrays(monkeypatch):
    monkeypatch.setattr(compiled, "_call_in_python", None)
    add(numbers := np.zeros(10**6), 3)
    assert numbers[0] == 3


def test_a_learned_plane_does_not_wait_because_its_table_is_large():
    script = """
import numpy as np, svmgui
from svmgui.runtime import compiled
compiled._ORDER = compiled._WAIT = 1e9  # however slow this machine is
compiled._await = None
X = np.random.default_rng(0).normal(size=(700, 300))
svmgui.SVM(axes="learned", probability=False).fit(X, X[:, 0] > 0)
"""
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"SVMGUI_COMPILE": ""}, check=True
    )


def test_numpy_keeps_to_one_thread_in_a_loop():
    """Its idle threads would spin on the cores that the job and the compiler need."""
    threads = same_as(lambda: {pool.num_threads for pool in blas._pools()})(compiled(lambda: None))
    with threadpool_limits(2), interpreted():
        assert threads() <= {1}


def test_a_terminal_is_told_once_of_the_wait(monkeypatch, capsys):
    monkeypatch.setattr(module, "_explained", threading.Lock())
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with ThreadPoolExecutor(2) as lanes:
        list(lanes.map(add, np.zeros((2, 10**6)), [1, 1]))
    assert capsys.readouterr().err == "Compiling, just this once.\n"


def test_what_plain_python_refuses_has_the_machine_s_answer(monkeypatch):
    counter, expected = np.zeros(1, np.int64), [np.inf, np.inf, np.nan, -np.inf, np.inf]
    with interpreted():
        np.testing.assert_equal(awkward((1.0, 1e200), counter), expected)
    monkeypatch.setattr(module, "_wish", "always")
    np.testing.assert_equal(awkward((1.0, 1e200), counter), expected)
    assert counter[0] == 2


@pytest.mark.parametrize("patience", [np.inf, 0], ids=["running", "waiting"])
def test_python_stops_when_it_is_told_to(monkeypatch, patience):
    monkeypatch.setattr(module, "_WAIT", patience)
    monkeypatch.setattr(module, "_LOOK", 0)
    monkeypatch.setattr(Pool, "order", lambda *_, urgency: None)
    stop = np.zeros(1, np.int64)
    with ThreadPoolExecutor(1) as other:
        job = other.submit(counted, 10**12, 1000, stop)
        time.sleep(0.2)
        stop[0] = 1
        assert isinstance(job.exception(60), Cancelled)


def test_other_processes_deliver_the_code_even_with_no_cache(monkeypatch):
    monkeypatch.setenv("SVMGUI_CACHE", f"{__file__}/impossible")
    monkeypatch.setattr(module, "_compile_here", lambda _: pytest.fail("compiled here"))
    planned = threading.Event()
    with compiling_elsewhere(lambda: (add(np.zeros(1), 1), planned.set())) as pool:
        assert counted(1, 1) == 1
        assert planned.wait(120)
        assert counted(10**5, 10**5) == 10**10
        assert {job.function for job in pool.jobs} == {"count", "add"}


def test_if_no_process_can_start_it_is_compiled_here(monkeypatch):
    monkeypatch.setattr(sys, "executable", f"{__file__}/impossible")
    monkeypatch.setattr(module, "_WAIT", 0.1)
    assert counted(10**5, 10**5) == 10**10


PARENT = """
import os, time
from svmgui.rehearsal import rehearse
from svmgui.runtime import compiled
compiled._ORDER = -1
rehearse()
while not compiled._pool._processes:
    time.sleep(0.01)
print(*(process.pid for process in list(compiled._pool._processes)), flush=True)
"""


def is_running(pid):
    try:
        if sys.platform == "win32":
            import _winapi

            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, int(pid))
            return _winapi.WaitForSingleObject(process, 0) == _winapi.WAIT_TIMEOUT
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform == "darwin", reason="it has no /proc")
@pytest.mark.parametrize(
    ("ending", "seconds"), [("pass", 0), ("raise KeyboardInterrupt", 0), ("os._exit(0)", 120)]
)
def test_the_processes_end_with_their_parent(ending, seconds):
    parent = subprocess.run(
        [sys.executable, "-c", PARENT + ending],
        env=os.environ | {"SVMGUI_COMPILE": ""},
        capture_output=True,
        text=True,
    )
    pids = parent.stdout.split()
    assert pids, parent.stderr
    deadline = time.monotonic() + seconds
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_processes_end_when_they_have_nothing_to_do(monkeypatch):
    monkeypatch.setattr("svmgui.runtime.native.pool._IDLE_SECONDS", 0.1)
    add(np.zeros(10**6), 1)
    deadline = time.monotonic() + 60
    while module._pool._processes:
        assert time.monotonic() < deadline
        time.sleep(0.05)
