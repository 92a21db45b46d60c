"""The cache of machine code, seen from fresh processes that run a small module of loops."""

import os
import subprocess
import sys

import numpy as np
import pytest

from svmgui.runtime.native import cache
from svmgui.runtime.native.job import job_of
from svmgui.runtime.simd import largest, total

CONSTANTS = """
from typing import NamedTuple
import numpy as np
from svmgui.runtime.compiled import inlined

FACTOR = 2.0
TABLE = np.array([1.0, 10.0])

class Pair(NamedTuple):
    first: float
    second: float

@inlined
def offset():
    return TABLE[1] + 100
"""
LOOPS = """
from constants import FACTOR, Pair, offset
from svmgui.runtime.compiled import compiled

@compiled
def answer(pair: Pair):
    return FACTOR * pair.first + offset()
"""
SCRIPT = "import loops; print(loops.answer(loops.Pair(first=1.0, second=5.0)))"


class Project:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        self.write("constants.py", CONSTANTS)
        self.write("loops.py", LOOPS)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        os.utime(self.folder / name, (1, 1))  # as under Nix

    def start(self, before=""):
        path = f"import sys; sys.path.insert(0, {str(self.folder)!r})"
        settings = {"SVMGUI_CACHE": str(self.cache), "SVMGUI_COMPILE": "always"}
        return subprocess.Popen(
            [sys.executable, "-B", "-c", f"{path}\n{before}\n{SCRIPT}"],
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def answer(self, process=None):
        printed, errors = (process or self.start()).communicate()
        assert errors.decode() == ""
        return float(printed)

    def entries(self):
        return {entry.name: entry.stat().st_mtime_ns for entry in self.cache.iterdir()}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_only_a_change_that_matters_compiles_again_and_the_old_entry_goes(project):
    assert project.answer() == 112
    first = project.entries()
    project.write("loops.py", "# A remark.\n\n" + LOOPS)
    os.utime(project.folder / "constants.py")
    assert project.answer() == 112
    assert project.entries() == first

    swapped = "second: float\n    first: float"
    text = CONSTANTS
    for old, new, expected in [
        ("2.0", "3.0", 113),
        ("10.0", "20.0", 123),
        ("100", "200", 223),
        ("first: float\n    second: float", swapped, 223),
    ]:
        project.write("constants.py", text := text.replace(old, new))
        assert project.answer() == expected
        assert len(project.entries()) == 1


def test_code_from_the_cache_makes_arrays_without_loading_scipy(project):
    project.write("constants.py", CONSTANTS.replace("TABLE[1]", "np.full(1, 11.0)[0]"))
    assert project.answer() == 113
    report = "lambda: 'scipy.linalg' in sys.modules and print('SciPy', file=sys.stderr)"
    assert project.answer(project.start(before=f"import atexit; atexit.register({report})")) == 113


def test_a_damaged_entry_is_rebuilt(project):
    project.answer()
    (entry,) = project.cache.iterdir()
    sound = entry.read_bytes()
    for damaged in b"", sound[:5000], sound[:3000] + b"?" * 64 + sound[3064:]:
        entry.write_bytes(damaged)
        assert project.answer() == 112
        assert len(entry.read_bytes()) > 5000 and entry.read_bytes() != damaged


def test_it_runs_with_no_writable_folder(project):
    project.cache = project.folder / "loops.py" / "cache"
    assert project.answer() == 112


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size to set")
def test_a_full_disk_leaves_nothing_behind(project):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert project.answer(project.start(before=full)) == 112
    assert project.entries() == {}


def test_processes_may_fill_it_at_once(project):
    assert [project.answer(each) for each in [project.start() for _ in range(3)]] == [112] * 3
    assert len(project.entries()) == 1
    assert project.answer() == 112


def test_a_loop_that_has_moved_to_another_module_is_compiled_again(project):
    making = CONSTANTS.replace("inlined", "compiled").replace("TABLE[1]", "np.full(1, 10.0)[0]")
    project.write("constants.py", making)
    assert project.answer() == 112
    first = project.entries()
    project.write("moved.py", making)
    moved = LOOPS.replace("Pair, offset", "Pair\nfrom moved import offset")
    project.write("loops.py", moved)
    assert project.answer() == 112
    assert project.entries() != first


def test_only_the_variables_that_change_the_code_void_it(project, monkeypatch):
    assert project.answer() == 112
    first = project.entries()
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")  # as in a worker of joblib
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(project.folder / "numba"))
    monkeypatch.setenv("NUMBA_THREADING_LAYER", "workqueue")
    assert project.answer() == 112
    assert project.entries() == first
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")
    assert project.answer() == 112
    assert project.entries().keys() != first.keys()


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    """Two jobs, whose entries are in an otherwise empty cache."""
    monkeypatch.setenv("SVMGUI_CACHE", str(tmp_path))
    both = job_of(total, (np.ones(1),)), job_of(largest, (np.ones(1),))
    for job in both:
        cache.write(job, job.function.encode())
    assert list(map(cache.read, both)) == [b"total", b"largest"]
    return both


def test_swapped_entries_are_not_read(jobs, tmp_path):
    first, second = (tmp_path / job.name for job in jobs)
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])
    assert list(map(cache.read, jobs)) == [None, None]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_an_entry_that_others_may_write_is_not_read_and_ours_is_never_one(jobs, tmp_path):
    for job, mode in zip(jobs, [0o664, 0o646], strict=True):
        (tmp_path / job.name).chmod(mode)
        assert cache.read(job) is None
    usual = os.umask(0)
    try:
        cache.write(jobs[0], b"again")
    finally:
        os.umask(usual)
    assert cache.read(jobs[0]) == b"again"


@pytest.mark.skipif(os.name == "nt" or os.geteuid(), reason="only root can give a file away")
def test_another_user_s_entry_is_not_read(jobs, tmp_path):
    os.chown(tmp_path / jobs[0].name, 54321, -1)
    assert list(map(cache.read, jobs)) == [None, b"largest"]
