"""Python and machine code run the same source, and agree."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest

from svmgui import SVM
from svmgui.core.kernels import KERNELS
from svmgui.core.losses import LOSSES
from svmgui.core.strategies import STRATEGIES
from svmgui.document.look import Look
from svmgui.plot.regions.render import Inks, render
from svmgui.plot.viewport import Viewport
from svmgui.rehearsal import rehearse
from svmgui.runtime import compiled
from svmgui.runtime.compiled import interpreted
from svmgui.runtime.native import cache
from svmgui.runtime.native.pool import Pool
from svmgui.runtime.watch import Watch
from tests.problems import blobs

PROBES = np.random.default_rng(0).normal(0, 1.5, (50, 2))
CHANGES = [
    *({"kernel": kernel, "gamma": 0.1, "C": 1} for kernel in KERNELS),
    *({"strategy": strategy} for strategy in STRATEGIES),
    *({"loss": loss, "strategy": "ovr"} for loss in LOSSES),
    {"C": np.inf, "gamma": 20},
    {"C": 1e4, "kernel": "linear", "class_weight": {0: 3}},
]


@pytest.mark.parametrize("changes", CHANGES, ids=str)
def test_a_fit_is_the_same_to_within_tol(changes):
    def answers():
        svm = SVM(**changes).fit(*blobs(45, 3, seed=1))
        return np.hstack([svm.machine_values(PROBES), svm.predict_proba(PROBES)])

    with interpreted():
        slow = answers()
    assert slow == pytest.approx(answers(), abs=SVM().tol)


def forget_machine_code(monkeypatch):
    """Until the test ends, every loop is as it is in a new process."""
    modules = [module for name, module in sys.modules.items() if name.startswith("svmgui.")]
    values = [value for module in modules for value in vars(module).values()]
    for loop in {value for value in values if isinstance(value, compiled.compiled)}:
        new = vars(type(loop)(loop.source)) | {"shortcut": loop.shortcut}
        monkeypatch.setattr(loop, "__dict__", new | {"_call": loop._call_without_code})


class TimedArrival(Pool):
    """All the code in the cache arrives after this many calls, be they outer or inner ones."""

    def __init__(self, calls):
        super().__init__()
        self.due, self.calls, self.read = calls, itertools.count(), cache.read
        self.changed_within_a_call = False

    def order(self, job, urgency):
        if next(self.calls) >= self.due and job not in self.results:
            self.results[job] = code = self.read(job)
            self.changed_within_a_call |= bool(code) and compiled._thread.stop is not None


def changing_over(calls, work):
    with pytest.MonkeyPatch.context() as patch:
        forget_machine_code(patch)
        patch.setattr(compiled, "_pool", arrival := TimedArrival(calls))
        patch.setattr(cache, "read", lambda job: None)
        for name, value in {"_wish": None, "_LOOK": -1, "_ORDER": -1, "_WAIT": np.inf}.items():
            patch.setattr(compiled, name, value)
        return work(), arrival


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"strategy": "ovr", "kernel": "poly", "degree": 2},
        {"class_weight": "balanced"},
        {"strategy": "weston-watkins"},
        {"loss": "logistic"},
        {"loss": "squared", "strategy": "dag"},
    ],
    ids=str,
)
def test_the_model_is_the_same_whenever_the_change_over_comes(changes, monkeypatch):
    def answers():
        svm = SVM(**changes).fit(*blobs(48, 4, seed=1))
        return np.hstack([svm.machine_values(PROBES), svm.predict_proba(PROBES)])

    # Even so small a job is to be shared among threads, which write to the same arrays.
    monkeypatch.setenv("SVMGUI_THREADS", "3")
    monkeypatch.setattr("svmgui.core.solvers.problem._HEAD_START", 0)
    monkeypatch.setattr("svmgui.core.fitting.calibration._QUICK_DUELS", 0)
    monkeypatch.setattr("svmgui.core.fitting.calibration._MANY_MACHINES", 0)
    rehearse()  # so that the cache has inner loops too
    expected = answers()
    calls = next(changing_over(np.inf, answers)[1].calls)
    within_a_call = []
    for share in 0.01, 0.1, 0.25, 0.5, 0.75, 0.95:
        found, arrival = changing_over(share * calls, answers)
        assert found == pytest.approx(expected, abs=SVM().tol), share
        within_a_call.append(arrival.changed_within_a_call)
    assert any(within_a_call)


def test_the_first_fit_on_a_fresh_install_has_the_usual_probabilities(tmp_path):
    random, y = np.random.default_rng(0), np.repeat([0, 1, 2, 3], [900, 15, 15, 15])
    centres = np.array([[0, 0], [1.5, 0], [-1.5, 1], [0, -1.5]])
    X = centres[y] + random.normal(size=(len(y), 2)) * np.where(y, 0.4, 1)[:, None]
    np.savez(tmp_path / "points", X=X, y=y)
    script = """
import numpy as np, svmgui
X, y = np.load("points.npz").values()
np.save("found", svmgui.SVM(gamma=8).fit(X, y).predict_proba(X))
"""
    fresh = os.environ | {"SVMGUI_CACHE": str(tmp_path / "cache"), "SVMGUI_COMPILE": ""}
    subprocess.run([sys.executable, "-c", script], env=fresh, cwd=tmp_path, check=True)
    expected = SVM(gamma=8).fit(X, y).predict_proba(X)
    assert np.load(tmp_path / "found.npy") == pytest.approx(expected, abs=SVM().tol)


def test_a_large_sum_on_the_lattice_is_the_same():
    X, y = blobs(3000, 2, spread=3)
    svm = SVM(probability=False).fit(X, y)
    with interpreted():
        slow = svm.machine_values(X)
    assert slow == pytest.approx(svm.machine_values(X), abs=1e-9)


@pytest.mark.parametrize("view", ["regions", "votes", "probability"])
@pytest.mark.parametrize("strategy", ["ovr", "vote", "eliminate"])
def test_a_picture_is_the_same(view, strategy):
    model = SVM(strategy=strategy).fit(*blobs(60, 4))._model
    inks = Inks(("#ff0000", "#00ff00", "#0000ff", "#ff00ff"), "#ffffff", "#000000")
    order = model, Viewport(-4.0, 3.0, 0.05, 0.05, 160, 120), Look(view=view), inks, Watch()
    with interpreted():
        slow = render(*order)
    fast = render(*order)
    assert (slow.pixels == fast.pixels).all()
    assert slow.lines.keys() == fast.lines.keys()
    for style, lines in fast.lines.items():
        assert np.hstack(slow.lines[style]) == pytest.approx(np.hstack(lines), abs=0.1)


def test_a_small_command_on_a_fresh_install_needs_no_compiler(tmp_path):
    script = """
import sys
from svmgui.cli import main
from svmgui.runtime import compiled
compiled._ORDER = compiled._WAIT = 1e9  # however slow this machine is
assert main(["train", "moons", "-o", "model.json"]) == main(["plot", "moons", "-o", "a.png"]) == 0
assert "numba" not in sys.modules
"""
    fresh = os.environ | {"SVMGUI_CACHE": str(tmp_path / "cache"), "SVMGUI_COMPILE": ""}
    done = subprocess.run(
        [sys.executable, "-c", script], env=fresh, cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.png", "model.json"]


def test_prepare_refuses_when_compiling_is_turned_off(tmp_path):
    never = os.environ | {"SVMGUI_CACHE": str(tmp_path), "SVMGUI_COMPILE": "never"}
    command = [sys.executable, "-m", "svmgui", "prepare"]
    done = subprocess.run(command, env=never, capture_output=True, text=True)
    assert done.returncode != 0
    assert "SVMGUI_COMPILE=never" in done.stderr
    assert not done.stdout


def test_after_prepare_nothing_is_left_to_compile():
    script = """
import numpy as np, svmgui
from svmgui.cli import main
from svmgui.runtime.compiled import compiled
from tests.problems import blobs
from tests.runtime.test_two_speeds import CHANGES
assert main(["prepare"]) == 0
compiled._call_in_python = None
X, y = blobs(6000, 3)
for changes in CHANGES:
    svm = svmgui.SVM(**changes).fit(X[:45], y[:45], np.ones(45))
    svm.predict(X), svm.predict_proba(X), svm.vote_counts(X), svm.decision_function(X)
    svm.predict_grid(np.linspace(-3, 3, 300), np.linspace(-3, 3, 300))
"""
    environment = os.environ | {"SVMGUI_COMPILE": ""}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
