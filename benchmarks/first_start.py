"""A fresh install, with no machine code, beside a warm one.

xvfb-run python -m benchmarks.first_start
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from benchmarks.common import header, line

FIRST_PICTURE = """
import os
from svmgui.gui.stage.canvas import Canvas
Canvas._receive = lambda *_: os._exit(0)
from svmgui.cli import main; main([])
"""
SMALL_FIT = """
import numpy as np, svmgui
X = np.random.default_rng(0).normal(size=(200, 2))
svmgui.SVM().fit(X, X[:, 0] * X[:, 1] > 0).predict_proba(X)
"""
JOBS = {
    "The window's first picture": ["-c", FIRST_PICTURE],
    "`svmgui train moons`": ["-m", "svmgui", "train", "moons", "-o", "model.json"],
    "`svmgui train spirals`": ["-m", "svmgui", "train", "spirals", "-o", "model.json"],
    "`svmgui plot moons`": ["-m", "svmgui", "plot", "moons", "-o", "plot.png"],
    "`svmgui plot four-classes`": ["-m", "svmgui", "plot", "four-classes", "-o", "plot.png"],
    "`fit` of 200 points, with probabilities": ["-c", SMALL_FIT],
}


def seconds(words, cache):
    with tempfile.TemporaryDirectory() as home:
        places = {"SVMGUI_CACHE": cache or home, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        places["SVMGUI_COMPILE"] = ""
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, *words],
            env=os.environ | places,
            cwd=home,
            check=True,
            capture_output=True,
        )
        return time.perf_counter() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as warm:
        everything = seconds(["-m", "svmgui", "prepare"], warm)
        header("Seconds from the start of a process", "What", "Fresh", "Warm", "Ratio")
        for name, words in JOBS.items():
            fresh, usual = (median(seconds(words, cache) for _ in range(3)) for cache in ("", warm))
            line(name, fresh, usual, f"{fresh / usual:.1f}×")
        line("Compiling everything", everything, "", "")
