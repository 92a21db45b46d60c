"""A fresh install, with no machine code, beside a warm one.

xvfb-run python -m benchmarks.first_start [--seed N] [--only WORDS] [TABLE...]
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.datasets import load_digits, make_classification

from benchmarks.common import Case, header, line

WINDOW = """
import os, sys
from svmgui.cli import main
from svmgui.gui.files.chooser import Chooser
from svmgui.gui.stage.canvas import Canvas
def leave(*_):
    os._exit(0)
{}
sys.exit(main(sys.argv[1:]))
"""
FIRST_PICTURE = WINDOW.format("Canvas._receive = leave")
ALL_CARDS = WINDOW.format("Chooser._end = leave")
# The picked card is taken as soon as all the cards are there.
TABLE_PICTURE = WINDOW.format("""
def accept(chooser):
    Canvas._receive = leave
    chooser.accept()
Chooser._end = accept
""")
FIT = """
import sys, svmgui
points = svmgui.read_points(sys.argv[1])
print(f"accuracy {svmgui.SVM().fit(points.X, points.labels).score(points.X, points.labels):.1%}")
"""


def write_tables(folder, seed):
    """Return the files, by their descriptions."""

    def table(rows, columns):
        return make_classification(rows, columns, n_informative=8, random_state=seed)

    tables = {
        "1,000 × 2, clean": Case("moons", 1000, 2, seed=seed).data(),
        "2,000 × 2, overlapping": Case("overlapping", 2000, 2, seed=seed).data(),
        "1,000 × 10": table(1000, 10),
        "2,000 × 60": table(2000, 60),
        "the digits": load_digits(return_X_y=True),
        "20,000 × 20": table(20_000, 20),
    }
    files = {name: f"{folder}/{number}.csv" for number, name in enumerate(tables)}
    for name, (X, y) in tables.items():
        pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(files[name], index=False)
    return files


def jobs_on(files):
    yield "The window's first picture", ["-c", FIRST_PICTURE]
    yield "The chooser's cards, 1,000 × 10", ["-c", ALL_CARDS, files["1,000 × 10"]]
    yield "The cards and the first picture, 1,000 × 10", ["-c", TABLE_PICTURE, files["1,000 × 10"]]
    yield "`svmgui plot moons`", ["-m", "svmgui", "plot", "moons", "-o", "plot.png"]
    for name, file in files.items():
        yield f"`svmgui train`, {name}", ["-m", "svmgui", "train", file, "-o", "model.json"]
    for name in "2,000 × 2, overlapping", "2,000 × 60", "the digits":
        yield f"`fit`, {name}", ["-c", FIT, files[name]]


def run(words, cache):
    """Return the seconds that a new process takes, and the accuracies that it prints."""
    with tempfile.TemporaryDirectory() as home:
        places = {"SVMGUI_CACHE": cache or home, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        places["SVMGUI_COMPILE"] = ""
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *words],
            env=os.environ | places,
            cwd=home,
            check=True,
            capture_output=True,
            text=True,
        )
        found = re.findall(r"^(?:accuracy|cross-validated) +([\d.]+)%", done.stdout, re.MULTILINE)
        return time.perf_counter() - start, list(map(float, found))


def compare(name, words, warm):
    (fresh, found), (usual, expected) = run(words, ""), min(run(words, warm) for _ in range(2))
    assert all(abs(a - b) <= 0.5 for a, b in zip(found, expected, strict=True)), (found, expected)
    line(name, fresh, usual, f"{fresh / usual:.1f}×")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, help="further files to train on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="run the cases whose names hold these words")
    parser.add_argument("--warm", help="a folder of machine code, to save compiling it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = write_tables(folder, arguments.seed)
        files |= {table.name: str(table.resolve()) for table in arguments.tables}
        warm = str(Path(arguments.warm or f"{folder}/code").resolve())
        everything, _ = run(["-m", "svmgui", "prepare"], warm)
        header("Seconds from the start of a process", "What", "Fresh", "Warm", "Ratio")
        for name, words in jobs_on(files):
            if arguments.only in name:
                compare(name, words, warm)
        if not arguments.warm:
            line("Compiling everything", everything, "", "")
