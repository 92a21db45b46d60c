"""Python and machine code run the same source, and agree."""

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
from svmgui.picture.render import Inks, render
from svmgui.picture.viewport import Viewport
from svmgui.runtime.compiled import interpreted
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
compiled._LEAST_PATIENCE = 1e9  # however slow this machine is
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
from tests.test_two_speeds import CHANGES
assert main(["prepare"]) == 0
compiled._in_python = compiled._compile_here = None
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
