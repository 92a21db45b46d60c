"""When a loop runs in Python, and when as machine code."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from svmgui.runtime import compiled as module
from svmgui.runtime.compiled import compiled, compiling_elsewhere, in_place
from svmgui.runtime.watch import Cancelled


@in_place
def add_one(counter):
    counter[0] += 1


@compiled
def count(counter, turns, stop):
    for _ in range(turns):
        add_one(counter)


@compiled
def ratio(a, b):
    return a / b


@pytest.fixture(autouse=True)
def fresh_install(tmp_path, monkeypatch):
    monkeypatch.setenv("SVMGUI_CACHE", str(tmp_path))
    monkeypatch.setattr(module, "_wish", None)
    for name in "count", "ratio":
        monkeypatch.setitem(globals(), name, compiled(globals()[name].source))


def counted(turns, stop=0):
    counter = np.zeros(1, np.int64)
    count(counter, turns, np.full(1, stop))
    return counter[0]


def test_a_small_job_compiles_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_LEAST_PATIENCE", np.inf)
    assert counted(100) == 100
    assert list(tmp_path.iterdir()) == []


def test_a_long_job_starts_again_as_machine_code(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_LEAST_PATIENCE", 0.01)
    assert counted(10**9) == 10**9
    assert len(list(tmp_path.iterdir())) == 1


def test_many_small_jobs_add_up_to_a_long_one(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_LEAST_PATIENCE", 0.01)
    assert all(counted(100) == 100 for _ in range(20_000))
    assert len(list(tmp_path.iterdir())) == 1


def test_what_only_python_refuses_has_the_machine_s_answer():
    assert ratio(1.0, 0.0) == np.inf


def test_python_stops_when_it_is_told_to():
    with pytest.raises(Cancelled):
        counted(10**12, stop=1)


def test_other_processes_deliver_the_code_even_with_no_cache(monkeypatch):
    monkeypatch.setenv("SVMGUI_CACHE", f"{__file__}/impossible")
    monkeypatch.setattr(compiled, "_compile_here", lambda *_: pytest.fail("compiled here"))
    planned = threading.Event()
    with compiling_elsewhere(lambda: (ratio(1.0, 2.0), planned.set())) as pool:
        assert counted(10**9) == 10**9
        assert planned.wait(120)
        assert ratio(1.0, 0.0) == np.inf
        assert pool.progress[1] == 2


def test_if_no_process_can_start_it_is_compiled_here(monkeypatch):
    monkeypatch.setattr(sys, "executable", f"{__file__}/impossible")
    monkeypatch.setattr(module, "_LEAST_PATIENCE", 0.01)
    with compiling_elsewhere(lambda: None):
        assert counted(10**9) == 10**9


PARENT = """
import os, time
from svmgui.rehearsal import rehearse
from svmgui.runtime.compiled import compiling_elsewhere
with compiling_elsewhere(lambda: None) as pool:
    rehearse()
    while not pool._processes:
        time.sleep(0.01)
    print(*(process.pid for process in pool._processes), flush=True)
    os._exit(0)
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
def test_the_processes_end_when_their_parent_dies():
    parent = subprocess.run(
        [sys.executable, "-c", PARENT],
        env=os.environ | {"SVMGUI_COMPILE": ""},
        capture_output=True,
        text=True,
    )
    pids = parent.stdout.split()
    assert pids, parent.stderr
    deadline = time.monotonic() + 120
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
