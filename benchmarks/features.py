"""The other features, through Python and the command line, on a small and a large input.

python -m benchmarks.features [--seed N] [--python-only]
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from pypdf import PdfReader
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import pairwise_distances
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import svmgui
from benchmarks.common import Case, describe_machine, header, line, milliseconds
from svmgui.features.lessons.course import COURSE


def table(rows, columns, random):
    """Three classes that differ along a few directions."""
    labels = random.integers(3, size=rows)
    centres = random.normal(0, 2 / columns**0.5, (3, columns))
    return centres[labels] + random.normal(size=(rows, columns)), labels


def halves(X, y):
    return (X[::2].copy(), y[::2].copy()), (X[1::2], y[1::2])


def laplacian(A, B):
    return np.exp(-3 * pairwise_distances(A, B))


def in_python(seed):
    accuracies = ("Its accuracy on new rows", "Ours")
    header("Python", "Work", "scikit-learn (ms)", "svmgui (ms)", "Ratio", *accuracies)

    def race(title, theirs, ours, data, unseen, may_lose=0.005):
        for model in (theirs, ours):  # so that no import is timed
            model.fit(*(part[:200] for part in data))
        times = [milliseconds(partial(model.fit, *data)) for model in (theirs, ours)]
        scores = [model.score(*unseen) for model in (theirs, ours)]
        if may_lose is not None:  # or else the peer's model is of another kind
            assert scores[1] >= scores[0] - may_lose, (title, scores)
        line(title, *times, f"{times[0] / times[1]:.1f}×", *(f"{score:.1%}" for score in scores))

    plain = partial(svmgui.SVM, probability=False, standardize=False)
    for points in (300, 10_000):
        data = halves(*Case("moons", 2 * points, 2, seed=seed).data())
        typed = plain(kernel="formula", gamma=3)
        race(f"Typed kernel, {points:,} points", SVC(C=10, kernel=laplacian), typed, *data)
    for rows, columns in ((300, 10), (2000, 1000), (10_000, 50)):
        data = halves(*table(2 * rows, columns, np.random.default_rng(seed)))
        ours = svmgui.SVM(axes="learned", probability=False)
        title = f"Learned axes, {rows:,} × {columns:,}"
        plane = make_pipeline(LinearDiscriminantAnalysis("eigen", shrinkage="auto"), SVC())
        race(f"{title}, against Fisher's", plane, ours, *data, may_lose=0.05)
        race(f"{title}, against all columns", SVC(), ours, *data, may_lose=None)


def on_the_command_line(seed, folder):
    header("The command line", "Command", "Seconds")
    for name, rows in (("small", 300), ("large", 100_000)):
        X, labels = table(rows, 10, np.random.default_rng(seed))
        frame = pd.DataFrame(X.round(4)).add_prefix("v").assign(label=labels)
        frame.to_csv(folder / f"{name}.csv", index=False)
    for command in (
        "train small.csv --axes learned -o small.json",
        "train large.csv --axes learned -o large.json",
        "predict small.json small.csv --keep",
        "predict large.json large.csv --keep",
        "train moons --nu 0.3 --kernel formula",
        "report large.csv --axes learned -o large.pdf",
        "slides margins -o margins.pdf",
    ):
        words = [sys.executable, "-m", "svmgui", *command.split()]
        run = partial(subprocess.run, words, cwd=folder, check=True, capture_output=True)
        line(f"`{command}`", milliseconds(run) / 1000)
    for name in ("small", "large"):
        check_predictions(folder, name)
    for name, pages in (("large", 1), ("margins", len(COURSE["margins"].project().lesson.steps))):
        assert len(PdfReader(folder / f"{name}.pdf").pages) == pages


def check_predictions(folder, name):
    """The commands give what Python does."""
    words = [sys.executable, "-m", "svmgui", "predict", f"{name}.json", f"{name}.csv", "--keep"]
    written = pd.read_csv(BytesIO(subprocess.check_output(words, cwd=folder)))
    rows = pd.read_csv(folder / f"{name}.csv")
    X = rows.drop(columns="label")
    svm = svmgui.SVM(axes="learned", probability=False).fit(X, rows["label"])
    assert (written["predicted"] == svm.predict(X)).mean() > 0.999


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--python-only", action="store_true")
    chosen = parser.parse_args()
    describe_machine()
    in_python(chosen.seed)
    if not chosen.python_only:
        with tempfile.TemporaryDirectory() as home:
            on_the_command_line(chosen.seed, Path(home))
